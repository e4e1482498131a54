#version 450
// Gives each member its cell's key and its rank in that cell, which counts the cell's members too.
#include "common.glsl"
#include "grid.glsl"

layout(std430, binding = GPU_BINDING_MEMBERS) readonly restrict buffer Members { vec4 members[]; };
layout(std430, binding = GPU_BINDING_SCRATCH) writeonly restrict buffer Places { uvec2 places[]; };
layout(std430, binding = GPU_BINDING_COUNTS) restrict buffer Counts { uint counts[]; };

void main() {
    const uint index = gl_GlobalInvocationID.x;
    if (index < flock.count) {
        const uint key = key_of(cell_of(pack_position(shifted(members[index].xyz))), next_strides);
        places[index] = uvec2(key, atomicAdd(counts[key], 1u));
    }
}
