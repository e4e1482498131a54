#version 450
#include "light.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

vec3 clouded_sky(vec3 direction) {
    vec2 place = direction.xz / (max(direction.y, 0.0) + 0.12) * 0.07 + frame.time * 0.0006;
    float cloud = coarse_noise(place).r * 0.75 + coarse_noise(place * 3.7).g * 0.25;
    float shaded = coarse_noise(place + frame.sun.xz * 0.012).r - coarse_noise(place).r;
    float cover = smoothstep(0.5, 0.72, cloud) * smoothstep(0.01, 0.14, direction.y);
    vec3 lit = mix(frame.zenith, frame.horizon, 0.5) * 0.8 + frame.sunlight * clamp(0.12 - shaded * 1.6, 0.0, 0.3);
    float closeness = 1.0 - dot(direction, frame.sun);
    float disc = 1.0 - smoothstep(0.0001, 0.00016, closeness) + 0.05 / (1.0 + 500.0 * closeness);
    return mix(sky_color(direction) + frame.sunlight * disc * 8.0, lit, cover * 0.85);
}

void main() {
    vec2 offset = (uv * 2.0 - 1.0) * vec2(frame.half_width, -frame.half_height);
    vec3 direction = normalize(frame.forward + frame.right * offset.x + frame.up * offset.y);
    result = vec4(frame.underwater > 0.0 ? sea_color(direction) : clouded_sky(direction), 1.0);
}
