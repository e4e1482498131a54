#version 450
// Fills tw_flock_instance, between the sorted copy that the last step started from and the flock as it is now.
#include "common.glsl"

layout(push_constant) uniform Frame { gpu_frame frame; };
layout(std430, binding = GPU_BINDING_MEMBERS) readonly restrict buffer Members { uvec4 members[]; };
layout(std430, binding = GPU_BINDING_SORTED) readonly restrict buffer Sorted { uvec4 sorted[]; };
layout(std430, binding = GPU_BINDING_INSTANCES) writeonly restrict buffer Instances { uvec4 instances[]; };

const float SCALE_ONE = 1024.0;

vec3 between(uint row) {
    const vec3 end = uintBitsToFloat(members[row].xyz);
    return end + (uintBitsToFloat(sorted[row].xyz) - end) * (1.0 - frame.fraction);
}

// The phase only moves forward, and wraps.
uint motion_between(uint from, uint to) {
    const uint phase = from + uint(float((to - from) & 0xFFFFu) * frame.fraction);
    const int bank = int(mix(float(int(from) >> 16), float(int(to) >> 16), frame.fraction));
    return (phase & 0xFFFFu) | uint(bank) << 16;
}

uint look_of(uint id) {
    uint variant;
    uint rest;
    umulExtended(id * BOIDS_TRAIT_VARIANT, frame.variant_count, variant, rest);
    const float size = frame.size * (1.0 + frame.size_variation * trait_of(id, BOIDS_TRAIT_SIZE));
    return variant | uint(size * SCALE_ONE + 0.5) << 16;
}

void main() {
    const uint index = gl_GlobalInvocationID.x;
    if (index < frame.count) {
        const uvec3 rows = index + uvec3(0u, 1u, 2u) * frame.count;
        const uvec4 words = members[rows.z];
        const vec3 heading = unit_or(between(rows.y), uintBitsToFloat(members[rows.y].xyz));
        instances[2u * index] = uvec4(floatBitsToUint(between(rows.x) + frame.shift.xyz), look_of(words.x));
        instances[2u * index + 1u] = uvec4(floatBitsToUint(heading), motion_between(sorted[rows.z].y, words.y));
    }
}
