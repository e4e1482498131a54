#version 450
#include "light.glsl"
#include "species.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec4 body;
layout(location = 3) in vec4 paint;
layout(location = 4) flat in uint variant; // or its fear in 65,535ths, while that is shown
layout(location = 0) out vec4 result;

float spot(vec2 center, float radius) {
    return 1.0 - smoothstep(radius * 0.8, radius, distance(body.zy, center));
}

// A color and, in alpha, how much it shines.
vec4 fish_skin() {
    const vec3 backs[4] = {{0.01, 0.05, 0.11}, {0.015, 0.08, 0.09}, {0.02, 0.04, 0.08}, {0.05, 0.08, 0.06}};
    const vec3 fins[4] = {{0.3, 0.4, 0.5}, {0.8, 0.55, 0.05}, {0.35, 0.4, 0.42}, {0.9, 0.62, 0.05}};
    uint kind = variant % 4u;
    float height = body.y + 0.5 * (body.z - 0.15) * (body.z - 0.15) * 0.5;
    float back = smoothstep(0.025, 0.085, height);
    vec3 color = mix(vec3(0.74, 0.78, 0.8), backs[kind], back);
    float bars = smoothstep(0.2, 0.8, sin(body.z * 75.0 + body.y * 30.0)) * smoothstep(-0.01, 0.04, height);
    float stripe = 1.0 - smoothstep(0.006, 0.016, abs(height - 0.03));
    color = mix(color, kind % 2u == 1u ? fins[kind] : backs[kind], kind == 2u ? bars * 0.8 : stripe * 0.7);
    color *= 1.0 - 0.5 * (spot(vec2(0.42, 0.0), 0.135) - spot(vec2(0.42, 0.0), 0.12));
    color = mix(color, vec3(0.9), spot(vec2(0.405, 0.016), 0.03));
    float pupil = spot(vec2(0.405, 0.016), 0.02);
    return mix(vec4(color, 1.0 - 0.6 * back) * (1.0 - pupil), vec4(fins[kind], 0.6), body.w);
}

vec4 shark_skin() {
    float belly = smoothstep(0.008, 0.022, -body.y - 0.004 * sin(body.z * 40.0)) * (1.0 - body.w);
    float gills = step(0.8, sin(body.z * 330.0)) * step(abs(body.z - 0.3), 0.04) * step(abs(body.y), 0.03);
    vec3 color = mix(vec3(0.085, 0.105, 0.125), vec3(0.8), belly);
    return vec4(color * (1.0 - 0.6 * gills) * (1.0 - spot(vec2(0.43, 0.01), 0.008)), 0.2);
}

vec4 plumage() {
    const vec3 colors[4] = {{0.025, 0.025, 0.035}, {0.06, 0.04, 0.03}, {0.04, 0.045, 0.055}, {0.11, 0.085, 0.06}};
    float breast = smoothstep(0.0, 0.08, -body.y);
    return vec4(colors[variant % 4u] * (1.0 + 2.5 * breast) * (1.2 - 0.8 * abs(body.x)), 0.03);
}

vec4 hide() {
    const vec3 colors[4] = {{0.3, 0.13, 0.045}, {0.22, 0.11, 0.05}, {0.38, 0.2, 0.08}, {0.16, 0.09, 0.05}};
    float belly = (1.0 - smoothstep(0.42, 0.48, body.y)) * (1.0 - body.w);
    float pale = max(belly, smoothstep(0.33, 0.4, -body.z) * step(0.45, body.y));
    return vec4(mix(colors[variant % 4u], vec3(0.65, 0.58, 0.46), pale) * (0.45 + body.y), 0.0);
}

vec4 markings() {
    switch (draw.species) {
    case FISH:
        return fish_skin();
    case SHARK:
        return shark_skin();
    case BIRD:
        return plumage();
    default:
        return hide();
    }
}

void main() {
    vec3 direction = normalize(position - frame.eye);
    vec3 normal = normalize(in_normal);
    normal = body.w > 0.5 ? faceforward(normal, direction, normal) : normal;
    vec4 skin = mix(vec4(from_srgb(paint.rgb), 0.15), markings(), paint.a);

    vec3 sun = sunlight_at(position, normal);
    vec3 light = sun * max(dot(normal, frame.sun) * 0.8 + 0.2, 0.0) + ambient_light(normal);
    // Scales mirror the bright water above, so a school flashes as it turns.
    vec3 mirrored = reflect(direction, normal);
    vec3 shine = ambient_light(mirrored) * (0.4 + 2.0 * smoothstep(-0.1, 0.9, mirrored.y));
    shine += frame.sunlight * 0.55 * smoothstep(-0.35, 0.5, mirrored.y);
    shine += sun * pow(max(dot(mirrored, frame.sun), 0.0), 10.0) * 1.5;
    vec3 color = skin.rgb * light * (1.0 - 0.5 * skin.a) + shine * (skin.rgb * 0.6 + 0.08) * skin.a;

    if (draw.shows_fear != 0u) {
        float fear = float(variant) / 65535.0;
        color = mix(vec3(0.03, 0.25, 0.9), vec3(2.0, 0.08, 0.02), sqrt(fear)) * (0.7 + 0.3 * normal.y);
    }
    result = vec4(seen_from_eye(color, position), 1.0);
}
