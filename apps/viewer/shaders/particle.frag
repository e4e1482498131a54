#version 450
// Colors leave here multiplied by their alpha, so that one blend serves both light and smoke.
#include "frame.glsl"
#include "particle.glsl"
#include "tw_burn.glsl"

layout(location = 0) in vec3 corner;
layout(location = 1) flat in vec4 color;
layout(location = 2) flat in vec3 traits;
layout(location = 3) flat in vec3 through;
layout(location = 4) flat in vec3 added;
layout(location = 0) out vec4 result;

// A teardrop that rising noise bends and tears into tongues. Red is its heat, and green how fine its tongues are.
vec4 flame(float seed, float age) {
    // Interpolation may stray below 0, and the root of that would be a NaN for the bloom to spread.
    float height = max(corner.y * 0.5 + 0.5, 0.0);
    vec2 place = vec2(corner.x * 0.13, height * 0.3) * color.g + vec2(seed * 7.0, seed * 3.0 - age * 0.35);
    vec4 swirl = coarse_noise(place) - 0.5;
    float x = corner.x + swirl.r * 2.0 * height * (1.0 - 0.6 * abs(corner.x));
    vec2 licks = vec2(x * 0.3, height * 0.32) * color.g + vec2(seed * 5.0, -age * 0.5) + swirl.gb * 0.2;
    float lick = coarse_noise(licks).g - 0.5;
    float width = 0.95 * sqrt(min(height * 5.0, 1.0)) * (1.0 - 0.5 * height) + 1e-3;
    float shape = (1.0 - x * x / (width * width)) * 0.62 - height * 0.62 + lick * (1.2 + 1.2 * height) + 0.03;
    shape *= (1.0 - smoothstep(0.8, 1.0, height)) * (1.0 - smoothstep(0.8, 1.0, abs(corner.x)));
    float cover = smoothstep(0.0, 0.14, shape) * smoothstep(0.0, 0.2, height) * color.a;
    float temperature = (0.24 + 1.05 * max(shape, 0.0)) * color.r;
    return vec4(tw_burn_color(temperature) * (0.55 + temperature) * cover, cover * 0.85);
}

// A ragged ball, brighter on the side of the sun. The color is that of its shaded side.
vec4 smoke(float seed, float age) {
    vec2 place = corner.xy * 0.19 + vec2(seed * 9.0, seed * 5.0 - age * 0.012);
    vec2 sun = vec2(dot(frame.sun, frame.right), dot(frame.sun, frame.up) + 0.5);
    float billow = coarse_noise(place).b;
    float relief = (billow - coarse_noise(place + sun * 0.03).b) * 4.5 + dot(corner.xy, sun) * 0.9;
    float falloff = max(1.0 - dot(corner.xy, corner.xy), 0.0);
    float cover = smoothstep(0.15, 0.55, falloff * (billow * 2.2 - 0.3)) * smoothstep(0.0, 0.5, corner.z) * color.a;
    vec3 lit = color.rgb * (0.65 + frame.sunlight / frame.sunlight.r * clamp(0.25 + relief, 0.0, 1.6) * 1.3);
    return vec4(lit, 1.0) * cover;
}

vec4 spark() {
    float falloff = max(1.0 - dot(corner.xy, corner.xy), 0.0);
    return vec4(color.rgb * falloff * falloff * color.a, 0.0);
}

void main() {
    int kind = int(traits.x);
    vec4 own;
    if (kind == FLAME) {
        own = flame(traits.y, traits.z);
    } else if (kind == SMOKE) {
        own = smoke(traits.y, traits.z);
    } else {
        own = spark();
    }
    result = vec4(own.rgb * through + added * own.a, own.a);
}
