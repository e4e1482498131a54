// Generated from tw_flock.glsl by make_hlsl.cmake. Do not edit.
// Tinderwild: reads a tw_flock_instance in a vertex shader. A model faces +z with +y up.
#ifndef TW_FLOCK_INCLUDED
#define TW_FLOCK_INCLUDED

// Which texture a member wears, from 0 to its flock's variant_count - 1.
uint tw_flock_variant(uint look) {
    return look & 0xffffu;
}

// What to multiply the model's size by.
float tw_flock_scale(uint look) {
    return float(look >> 16u) / 1024.0;
}

// How far it is through a beat, from 0 to 1. It advances with the member's own speed.
float tw_flock_phase(uint motion) {
    return float(motion & 0xffffu) / 65536.0;
}

// Radians by which the model's +y tips toward its +x.
float tw_flock_bank(uint motion) {
    return float(int(motion) >> 16) * (3.14159265 / 32768.0);
}

// Turns a position or a normal of the model to face along `heading`, which has length 1.
float3 tw_flock_orient(float3 v, float3 heading, float bank) {
    // The small term gives a member that points straight up or down a side.
    float3 side = normalize(float3(heading.z + 1e-12, 0.0, -heading.x));
    float3 up = cross(heading, side);
    float s = sin(bank);
    float c = cos(bank);
    return side * (v.x * c + v.y * s) + up * (v.y * c - v.x * s) + heading * v.z;
}

#endif
