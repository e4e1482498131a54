#version 450
#include "light.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec4 albedo;
layout(location = 3) in vec4 burn;
layout(location = 4) in vec3 fire;
layout(location = 5) in vec3 grain;
layout(location = 6) in float ragged;
layout(location = 0) out vec4 result;

// One plane of noise would streak where the surface is edge on to it, so tops and sides each have their own.
vec4 solid_noise(vec3 place) {
    vec4 side = texture(noise_map, vec2(place.x - 0.7 * place.z, place.y * 1.3 + 0.2 * place.z));
    return mix(side, texture(noise_map, place.xz), albedo.a > 0.9 ? 0.45 : smoothstep(0.5, 0.7, abs(in_normal.y)));
}

void main() {
    vec4 mottle = solid_noise(grain);
    vec4 specks = solid_noise(grain * 2.7);
    float order = clamp(0.5 + (mottle.g - 0.5) * 1.6 + (specks.g - 0.5), 0.0, 1.0);
    float leafy = step(0.9, albedo.a);
    // Foliage is ragged at its outline, and opens into holes as it burns.
    float rim = 1.0 - abs(dot(normalize(in_normal), normalize(position - frame.eye)));
    if (leafy * burn.y > 0.35 + 0.6 * order || (ragged > 0.0 && rim * rim > specks.r * 2.4 - 0.55)) {
        discard;
    }
    vec3 normal = normalize(in_normal + (specks.rgb - 0.5) * (0.5 + 1.3 * leafy));
    vec3 color = albedo.rgb * (1.0 + (mottle.r + specks.b - 1.0) * (0.6 + 0.6 * leafy));
    // Leaves let some sun through to their far side.
    float facing = max(mix(dot(normal, frame.sun), 1.0, 0.2 * leafy), 0.0);
    vec3 light = sunlight_at(position, in_normal) * facing + ambient_light(normal) + fire;
    color = tw_burn_albedo(color, burn, order) * light;
    color += tw_burn_glow(burn, order) * tw_burn_flicker(position.xz, frame.time) * 0.7;
    result = vec4(seen_from_eye(color, position), 1.0);
}
