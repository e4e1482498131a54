#version 450
// Only the surface: the color of the depths comes from medium().
#include "light.glsl"

layout(location = 0) in vec3 position;
layout(location = 0) out vec4 result;

// From below, the sky shows through the waves that tilt toward the eye, and the others mirror the deep.
vec4 underside() {
    vec2 slope = texture(noise_map, position.xz * 0.021 + frame.time * 0.012).rg;
    slope += texture(noise_map, position.xz * 0.053 - frame.time * 0.02).gb - 1.0;
    vec3 direction = normalize(position - frame.eye);
    float steepness = dot(direction, normalize(vec3(slope.x, 0.75, slope.y)));
    vec3 through;
    vec3 added;
    medium(position, through, added);
    return vec4(vec3(0.5, 1.0, 1.1) * smoothstep(0.4, 0.95, steepness) * through, 0.0);
}

void main() {
    if (frame.underwater > 0.0) {
        result = underside();
        return;
    }
    vec4 mirrored = water_reflection(position);
    result = vec4(seen_from_eye(mirrored.rgb, position), 1.0) * mirrored.a;
}
