#version 450
// The halo of what is bright, from the smaller levels of the scene.
#include "frame.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

void main() {
    vec3 sum = vec3(0.0);
    float finest = log2(float(textureSize(scene_map, 0).y) / 135.0);
    for (int level = 0; level < 3; level++) {
        float lod = max(finest, 0.0) + 1.3 * float(level);
        vec2 reach = exp2(lod) * 1.2 / vec2(textureSize(scene_map, 0));
        for (int tap = 0; tap < 6; tap++) {
            float angle = 1.0472 * float(tap) + 0.5 * float(level);
            vec3 color = textureLod(scene_map, uv + vec2(cos(angle), sin(angle)) * reach, lod).rgb;
            sum += color * smoothstep(0.3, 1.6, max(color.r, color.g));
        }
    }
    result = vec4(sum / 18.0, 1.0);
}
