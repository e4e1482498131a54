#version 450
// Turns the counts of one block of cells into starts within it, and clears them for the next step.
#include "common.glsl"
#include "scan.glsl"

layout(std430, binding = GPU_BINDING_COUNTS) restrict buffer Counts { uvec4 counts[]; };

// As single words, since some drivers store a part of a vector by rewriting all of it, and workgroups would race.
layout(std430, binding = GPU_BINDING_GRID) writeonly restrict buffer Grid {
    uvec4 all_strides;
    uint starts[];
};

uint total_of(uvec4 values) {
    return values.x + values.y + values.z + values.w;
}

void store_starts(uint first_cell, uint start, uvec4 sizes) {
    for (uint i = 0u; i < 4u; i++) {
        starts[first_cell + i] = start;
        start += sizes[i];
    }
}

void main() {
    const uint index = 2u * gl_GlobalInvocationID.x;
    const uvec4 low = counts[index];
    const uvec4 high = counts[index + 1u];
    counts[index] = uvec4(0u);
    counts[index + 1u] = uvec4(0u);

    const uint own = total_of(low) + total_of(high);
    const uint before = sum_before(own);
    store_starts(4u * index, before, low);
    store_starts(4u * index + 4u, before + total_of(low), high);
    if (gl_LocalInvocationIndex == GPU_GROUP - 1u) {
        starts[flock.cell_count + gl_WorkGroupID.x] = before + own;
    }
}
