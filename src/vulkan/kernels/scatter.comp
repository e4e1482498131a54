#version 450
// Copies each member to its sorted place. Members are still nearly in order from the last step, so writes stay close.
#include "common.glsl"
#include "grid.glsl"

layout(std430, binding = GPU_BINDING_MEMBERS) readonly restrict buffer Members { uvec4 members[]; };
layout(std430, binding = GPU_BINDING_SORTED) writeonly restrict buffer Sorted { uvec4 sorted[]; };
layout(std430, binding = GPU_BINDING_SCRATCH) readonly restrict buffer Places { uvec2 places[]; };

void main() {
    const uint from = gl_GlobalInvocationID.x;
    if (from < flock.count) {
        const uvec2 place = places[from];
        const uint to = start_of(place.x) + place.y;
        const uvec4 first = members[from];
        sorted[to] = uvec4(floatBitsToUint(shifted(uintBitsToFloat(first.xyz))), first.w);
        sorted[flock.count + to] = members[flock.count + from];
        sorted[2u * flock.count + to] = members[2u * flock.count + from];
    }
}
