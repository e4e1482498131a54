#version 450
// Sums each member's neighbors, in the whole numbers of src/flock/kernel/neighbors.h, so that the order within a cell
// does not matter. A workgroup stages the three rows of one slab at a time in shared memory, and each member goes
// through its own part of them.
#include "common.glsl"
#include "grid.glsl"

layout(std430, binding = GPU_BINDING_SORTED) readonly restrict buffer Sorted { vec4 sorted[]; };
layout(std430, binding = GPU_BINDING_SCRATCH) writeonly restrict buffer Sums { vec4 sums[]; };

const int TILE = 224;       // members of one row that are staged: a workgroup's own length, and room for a denser row

struct Candidate {
    ivec4 position_and_heading; // the last has x and y of the heading
    int heading_and_fear;
};

shared ivec4 tile_first_parts[3 * TILE];
shared int tile_second_parts[3 * TILE];
shared int span_begins[9];
shared int span_ends[9];

ivec3 own_position;
ivec3 own_heading;
int cone;

ivec3 offsets = ivec3(0);
ivec3 crowding = ivec3(0);
ivec3 headings = ivec3(0);
int neighbors = 0;
int fear = 0;
ivec3 fear_offset = ivec3(0); // of the most frightened neighbor

// A key that has run off an end of the table gives an index that has run as far off the members.
int wrapped_start(int key) {
    const int laps = key < 0 ? -1 : int(key >= int(flock.cell_count));
    return int(start_of(uint(key) & (flock.cell_count - 1u))) + laps * int(flock.count);
}

// The candidates in one of the nine rows around a key.
ivec2 run_of(int key, int row) {
    const int middle = key + (row % 3 - 1) * int(strides.x) + (row / 3 - 1) * int(strides.y);
    return ivec2(wrapped_start(middle - X_REACH), wrapped_start(middle + X_REACH + 1));
}

Candidate load_candidate(int index) {
    const int count = int(flock.count);
    index += index < 0 ? count : index >= count ? -count : 0;
    const ivec4 rest = ivec4(sorted[count + index] * float(BOIDS_UNIT));
    return Candidate(ivec4(pack_position(sorted[index].xyz), bitfieldInsert(rest.x, rest.y, 16, 16)),
                     bitfieldInsert(rest.z, rest.w, 16, 16));
}

ivec3 heading_of(Candidate one) {
    return ivec3(bitfieldExtract(one.position_and_heading.w, 0, 16), one.position_and_heading.w >> 16,
                 bitfieldExtract(one.heading_and_fear, 0, 16));
}

// Both sides are signed squares, which saves the root.
bool is_in_view(ivec3 offset, int closeness) {
    const ivec3 products = (offset * own_heading) >> 16;
    const int ahead = (products.x + products.y + products.z) << 3;
    return (ahead * abs(ahead)) >> 16 >= (((BOIDS_RADIUS_SQUARED - closeness) << 4) * cone) >> 16;
}

void meet(Candidate other) {
    const ivec3 offset = other.position_and_heading.xyz - own_position;
    const uvec3 near = min(uvec3(abs(offset)), uvec3(1 << BOIDS_ROW_BITS));
    const uvec3 squares = (near * near) >> 16;
    const int closeness = BOIDS_RADIUS_SQUARED - int(squares.x + squares.y + squares.z);
    if (closeness > 0 && (flock.has_view == 0u || is_in_view(offset, closeness))) {
        offsets += offset;
        crowding += offset * ((closeness * closeness) >> 11);
        headings += heading_of(other);
        neighbors++;
        fear_offset = other.heading_and_fear >> 16 > fear ? offset : fear_offset;
        fear = max(fear, other.heading_and_fear >> 16);
    }
}

void stage_row(int row) {
    const int staged = min(span_ends[row] - span_begins[row], TILE);
    for (int i = int(gl_LocalInvocationIndex); i < staged; i += int(GPU_GROUP)) {
        const Candidate one = load_candidate(span_begins[row] + i);
        tile_first_parts[row % 3 * TILE + i] = one.position_and_heading;
        tile_second_parts[row % 3 * TILE + i] = one.heading_and_fear;
    }
}

// Meets every `stride`th candidate of a run, in 256ths, from `phase` on. Returns the phase for the next run.
uint meet_run(ivec2 run, int row, uint stride, uint phase) {
    const int staged_end = min(run.y, span_begins[row] + TILE);
    const int to_tile = row % 3 * TILE - span_begins[row];
    const uint staged = uint(max(staged_end - run.x, 0)) << 8;
    for (; phase < staged; phase += stride) {
        const int slot = run.x + to_tile + int(phase >> 8);
        meet(Candidate(tile_first_parts[slot], tile_second_parts[slot]));
    }
    const uint whole = uint(run.y - run.x) << 8;
    for (; phase < whole; phase += stride) {
        meet(load_candidate(run.x + int(phase >> 8)));
    }
    return phase - whole;
}

uint scramble(uint bits) {
    bits = (bits ^ (bits >> 16)) * BOIDS_TRAIT_HEIGHT;
    bits = (bits ^ (bits >> 15)) * BOIDS_TRAIT_RING;
    return bits ^ (bits >> 16);
}

// Counts a member's candidates. The first and the last member of the workgroup mark the spans that hold all its runs.
uint survey_runs(int key) {
    uint total = 0u;
    for (int row = 0; row < 9; row++) {
        const ivec2 run = run_of(key, row);
        total += uint(run.y - run.x);
        if (gl_LocalInvocationIndex == 0u) {
            span_begins[row] = run.x;
        }
        if (gl_LocalInvocationIndex == GPU_GROUP - 1u) {
            span_ends[row] = run.y;
        }
    }
    return total;
}

void store_sums(uint index, float weight) {
    const float per_offset = weight / float(1 << BOIDS_ROW_BITS);
    sums[index] = vec4(vec3(offsets) * per_offset, float(neighbors) * weight);
    sums[flock.count + index] = vec4(vec3(crowding) * (per_offset / 512.0), float(fear) / float(BOIDS_UNIT));
    // Three signed bytes, with the bit that keeps the word an ordinary float.
    const uint way = packSnorm4x8(vec4(vec3(fear_offset) / float(1 << BOIDS_ROW_BITS), 0.0)) | 1u << 30;
    sums[2u * flock.count + index] = vec4(vec3(headings) * (weight / float(BOIDS_UNIT)), uintBitsToFloat(way));
}

void main() {
    // Invocations past the end repeat the last member, since all must reach the barriers.
    const uint index = min(gl_GlobalInvocationID.x, flock.count - 1u);
    const Candidate self = load_candidate(int(index));
    own_position = self.position_and_heading.xyz;
    own_heading = heading_of(self);
    cone = int(flock.view_cosine * abs(flock.view_cosine) * float(BOIDS_UNIT));
    const int key = int(key_of(cell_of(own_position), strides));

    // In a clump, take candidates at even strides from a random start. The first ones alone would pull toward a corner.
    const uint stride = max(((survey_runs(key) << 8) + flock.max_candidates - 1u) / flock.max_candidates, 256u);
    uint phase = scramble(index + flock.seed * BOIDS_TRAIT_SPEED) % stride;
    for (int slab = 0; slab < 9; slab += 3) {
        barrier();
        for (int row = slab; row < slab + 3; row++) {
            stage_row(row);
        }
        barrier();
        for (int row = slab; row < slab + 3; row++) {
            phase = meet_run(run_of(key, row), row, stride, phase);
        }
    }
    if (gl_GlobalInvocationID.x < flock.count) {
        store_sums(index, float(stride) / 256.0);
    }
}
