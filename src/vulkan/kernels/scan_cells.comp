#version 450
// Turns the counts of one block of cells into starts within it, and clears them for the next step.
#include "common.glsl"
#include "scan.glsl"

layout(std430, binding = GPU_BINDING_COUNTS) restrict buffer Counts { uvec4 counts[]; };

// The grid, four cells at a time.
layout(std430, binding = GPU_BINDING_GRID) writeonly restrict buffer Grid {
    uvec4 all_strides;
    uvec4 starts[];
};

uint total_of(uvec4 values) {
    return values.x + values.y + values.z + values.w;
}

uvec4 running_sums(uint first, uvec4 values) {
    return first + uvec4(0u, values.x, values.x + values.y, values.x + values.y + values.z);
}

void main() {
    const uint index = 2u * gl_GlobalInvocationID.x;
    const uvec4 low = counts[index];
    const uvec4 high = counts[index + 1u];
    counts[index] = uvec4(0u);
    counts[index + 1u] = uvec4(0u);

    const uint own = total_of(low) + total_of(high);
    const uint before = sum_before(own);
    starts[index] = running_sums(before, low);
    starts[index + 1u] = running_sums(before + total_of(low), high);
    if (gl_LocalInvocationIndex == GPU_GROUP - 1u) {
        starts[(flock.cell_count + gl_WorkGroupID.x) / 4u][gl_WorkGroupID.x % 4u] = before + own;
    }
}
