// The grid of the counting sort. A cell is half a neighbor radius along x and a whole one along y and z. Its key is
// x + y * row + z * slab, wrapped to the size of the table, so the grid has no edges, and the candidates of a run of
// sorted members are nine runs of sorted members. The strides only decide how often far cells share a key.

const int X_REACH = 2;      // cells along x in a radius

#ifndef GRID_ACCESS
#define GRID_ACCESS readonly
#endif

// `starts` has each cell's start within its block, and then each block's start.
layout(std430, binding = GPU_BINDING_GRID) GRID_ACCESS restrict buffer Grid {
    uvec2 strides;
    uvec2 next_strides;
    uint starts[];
};

// Every kernel must find the same key for a member, so the compiler may not rearrange these two.
vec3 shifted(vec3 position) {
    precise vec3 sum = position + flock.shift.xyz;
    return sum;
}

ivec3 pack_position(vec3 position) {
    precise vec3 scaled = position * flock.packing_scale;
    return ivec3(clamp(scaled, -2.147e9, 2.147e9));
}

ivec3 cell_of(ivec3 packed_position) {
    return packed_position >> ivec3(BOIDS_ROW_BITS - 1, BOIDS_ROW_BITS, BOIDS_ROW_BITS);
}

uint key_of(ivec3 cell, uvec2 row_and_slab) {
    return (uint(cell.x) + uint(cell.y) * row_and_slab.x + uint(cell.z) * row_and_slab.y) & (flock.cell_count - 1u);
}

uint start_of(uint key) {
    return starts[key] + starts[flock.cell_count + key / GPU_SCAN_BLOCK];
}
