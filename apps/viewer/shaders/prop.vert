#version 450
#include "light.glsl"

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec4 in_color;
layout(location = 3) in float in_fuel;
layout(location = 4) in vec4 place; // and 1 if it burns as the ground under it does
layout(location = 5) in vec4 scale; // and how much it sways
layout(location = 6) in vec4 rotation;
layout(location = 7) in vec4 tint;
layout(location = 8) in vec4 own_burn;

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec4 albedo; // and its fuel
layout(location = 3) out vec4 burn;
layout(location = 4) out vec3 fire;
layout(location = 5) out vec3 grain;
layout(location = 6) out float ragged;

vec3 turn(vec3 v) {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

vec3 sway(float height) {
    float swing = sin(frame.time * 1.4 + place.x * 0.35 + place.z * 0.23 - height * 2.0);
    vec2 lean = frame.wind / (1.0 + 0.1 * length(frame.wind)) * (0.1 + 0.05 * swing) + vec2(0.1, 0.06) * swing;
    return vec3(lean.x, 0.0, lean.y) * (scale.w * scale.y * height * height);
}

void main() {
    vec2 uv = map_uv(place.xz);
    burn = max(own_burn, textureLod(burn_map, uv, 0.0) * place.w * on_map(uv));
    // Foliage withers toward the trunk, and everything else slumps.
    bool leafy = in_fuel > 0.9;
    vec3 anchor = in_position * (leafy ? vec3(0.0, 0.85, 0.0) : vec3(0.85, -0.3, 0.85));
    vec3 shrunk = tw_burn_shrink(in_position, anchor, burn, in_fuel);

    position = place.xyz + turn(shrunk * scale.xyz) + sway(shrunk.y) * (1.0 - burn.y);
    normal = normalize(turn(scale.w > 0.0 ? in_normal : in_normal / scale.xyz));
    albedo = vec4(from_srgb(in_color.rgb) * mix(vec3(1.0), from_srgb(tint.rgb), in_color.a), in_fuel);
    fire = draw.for_shadow != 0u ? vec3(0.0) : firelight(position, normal);
    grain = in_position * scale.xyz * 0.16 + tint.a * 7.3;
    ragged = leafy && scale.w < 0.2 ? 1.0 : 0.0; // grass and kelp sway more, and are too thin to fray
    gl_Position = project(position);
}
