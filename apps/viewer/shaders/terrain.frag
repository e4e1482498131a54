#version 450
#include "light.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec3 fire;
layout(location = 0) out vec4 result;

vec3 ground_color(vec3 painted, vec3 normal, vec4 broad, vec4 middle, vec4 fine) {
    vec3 color = painted * mix(vec3(0.72, 0.84, 0.7), vec3(1.15, 1.04, 0.95), smoothstep(0.3, 0.7, broad.r));
    color = mix(color, vec3(0.17, 0.15, 0.13), smoothstep(0.22, 0.34, 1.0 - normal.y - (middle.g - 0.5) * 0.3));
    float shore = 1.0 - smoothstep(0.1, 0.5, position.y - frame.water_level + (middle.r - 0.5));
    float ripples = sin((position.x + position.z * 0.4 + middle.b * 2.0 + broad.g * 30.0) * 5.0) * fine.g;
    color = mix(color, vec3(0.4, 0.35, 0.24) * (0.85 + 0.2 * ripples), shore);
    return color * (0.5 + 0.5 * middle.b + 0.5 * fine.r);
}

void main() {
    vec4 broad = texture(noise_map, position.xz / 128.0);
    vec4 middle = texture(noise_map, position.xz / 32.0 + broad.br * 0.3);
    vec4 fine = texture(noise_map, position.xz / 4.0 + broad.gb * 1.5 + middle.rg * 0.2);
    // From afar the repeats would show, so a larger pattern takes over.
    float range = distance(position, frame.eye);
    broad = mix(broad, texture(noise_map, position.xz / 1024.0), smoothstep(200.0, 900.0, range));
    vec2 exact = map_uv(position.xz);
    // Straying by a texel hides the squares of the cells.
    vec2 uv = exact + (middle.rg + fine.gb - 1.0) * 2.0 / vec2(textureSize(burn_map, 0));
    // Beyond its edge the map is mirrored, as the hills are, and blurred so that its roads and ponds do not repeat.
    vec2 beyond = max(abs(exact - 0.5) - 0.5, 0.0) * vec2(textureSize(material_map, 0));
    vec2 footprint = fwidth(exact) * vec2(textureSize(material_map, 0));
    float blur = log2(1e-3 + length(beyond) * 0.3 + length(footprint) * 0.5);
    vec4 material = textureLod(material_map, 1.0 - abs(1.0 - mod(uv, 2.0)), blur);
    float inside = on_map(exact);
    vec4 burn = texture(burn_map, uv) * inside;

    vec3 normal = normalize(in_normal + vec3(middle.r + fine.g - 1.0, 0.0, middle.g + fine.b - 1.0) * 0.35);
    float order = clamp(0.5 + (fine.b - 0.5) * 1.6 + (middle.g - 0.5) * 0.7, 0.0, 1.0);
    vec3 albedo = tw_burn_albedo(ground_color(from_srgb(material.rgb), normal, broad, middle, fine), burn, order);

    // A blurred burn map lights the ground along the whole front, where the pooled lights cannot all be.
    float flicker = tw_burn_flicker(position.xz, frame.time);
    vec3 spill = vec3(2.4, 0.5, 0.06) * textureLod(burn_map, uv, 3.0).w * flicker * inside;
    vec3 sun = sunlight_at(position, in_normal) * max(dot(normal, frame.sun), 0.0);
    vec3 color = albedo * (sun + ambient_light(normal) + fire + spill);
    color += tw_burn_glow(burn, order) * flicker * 0.7;
    color += tw_burn_distant(burn, position.xz, frame.time, range, frame.glow_distance);

    float painted_water = smoothstep(0.4, 0.6, material.a) * step(frame.water_level, position.y);
    vec4 mirrored = water_reflection(position);
    color = mix(color, mix(color * 0.3, mirrored.rgb, mirrored.a) + fire * 0.05, painted_water);

    vec4 overlay = textureLod(overlay_map, exact, 0.0) * (frame.overlay * inside);
    result = vec4(mix(seen_from_eye(color, position), from_srgb(overlay.rgb), overlay.a), 1.0);
}
