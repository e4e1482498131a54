#version 450
// One workgroup turns the blocks' totals into their starts, and fits the next step's grid to a sample of the members.
#define GRID_ACCESS
#include "common.glsl"
#include "grid.glsl"
#include "scan.glsl"

layout(std430, binding = GPU_BINDING_MEMBERS) readonly restrict buffer Members { vec4 members[]; };

const uint SAMPLES_EACH = 4u;

shared int least_cell[3];
shared int most_cell[3];

void scan_totals(uint lane) {
    const uint blocks = flock.cell_count / GPU_SCAN_BLOCK;
    const uint each = (blocks + GPU_GROUP - 1u) / GPU_GROUP;
    const uint first = flock.cell_count + min(lane * each, blocks);
    const uint end = flock.cell_count + min((lane + 1u) * each, blocks);
    uint own = 0u;
    for (uint i = first; i < end; i++) {
        own += starts[i];
    }
    uint start = sum_before(own);
    for (uint i = first; i < end; i++) {
        const uint total = starts[i];
        starts[i] = start;
        start += total;
    }
}

void measure_sample(uint lane) {
    ivec3 least = ivec3(1 << 30);
    ivec3 most = -least;
    for (uint i = 0u; i < SAMPLES_EACH; i++) {
        uint index;
        uint fraction;
        umulExtended((lane * SAMPLES_EACH + i) * BOIDS_TRAIT_HEIGHT, flock.count, index, fraction);
        const ivec3 cell = cell_of(pack_position(members[index].xyz));
        least = min(least, cell);
        most = max(most, cell);
    }
    for (int axis = 0; axis < 3; axis++) {
        atomicMin(least_cell[axis], least[axis]);
        atomicMax(most_cell[axis], most[axis]);
    }
}

// A box that does not fit the table is folded along its longest sides. No side gets so short that two of a member's
// nine runs could overlap.
uvec2 fit_strides() {
    vec3 size = vec3(most_cell[0] - least_cell[0], most_cell[1] - least_cell[1], most_cell[2] - least_cell[2]);
    size += vec3(4 * X_REACH + 1, 4, 4);
    while (size.x * size.y * size.z > float(flock.cell_count)) {
        const vec3 radii = size / vec3(X_REACH, 1, 1);
        const float longest = max(radii.x, max(radii.y, radii.z));
        size = mix(size, floor(size * 0.875), greaterThanEqual(radii, vec3(longest)));
    }
    return uvec2(size.x, size.x * size.y);
}

void main() {
    const uint lane = gl_LocalInvocationIndex;
    if (lane < 3u) {
        least_cell[lane] = 1 << 30;
        most_cell[lane] = -(1 << 30);
    }
    scan_totals(lane);
    barrier();
    measure_sample(lane);
    barrier();
    if (lane == 0u) {
        strides = next_strides;
        next_strides = fit_strides();
    }
}
