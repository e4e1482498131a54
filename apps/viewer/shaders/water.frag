#version 450
// Only the surface: the color of the depths comes from medium().
#include "light.glsl"

layout(location = 0) in vec3 position;
layout(location = 0) out vec4 result;

// From below, the sky shows through the waves that tilt toward the eye, and the others mirror the deep.
vec4 underside() {
    vec2 swell = texture(noise_map, position.xz * 0.03 + frame.time * 0.012).rg - 0.5;
    float crests = texture(noise_map, position.xz * vec2(0.06, 0.09) + swell * 0.35 - frame.time * 0.02).a;
    vec3 direction = normalize(position - frame.eye);
    float steepness = direction.y + swell.x * 0.5;
    float shine = smoothstep(0.2, 0.9, steepness) * (0.6 - 0.5 * smoothstep(0.0, 0.35, crests));
    vec3 through;
    vec3 added;
    medium(position, through, added);
    return vec4(vec3(0.22, 0.6, 0.8) * shine * through, 0.0);
}

void main() {
    if (frame.underwater > 0.0) {
        result = underside();
        return;
    }
    vec4 mirrored = water_reflection(position);
    result = vec4(seen_from_eye(mirrored.rgb, position), 1.0) * mirrored.a;
}
