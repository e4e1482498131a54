#version 450
// Turns the scene's light into the colors of a screen.
#include "frame.glsl"

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

// A toe and a shoulder for each channel, so that the hottest orange turns yellow, as on film.
vec3 film(vec3 light) {
    vec3 shouldered = 1.0 - exp(-light * 1.35);
    return shouldered * (shouldered + 0.04) / (shouldered + 0.16) * 1.115;
}

void main() {
    vec2 quarter = draw.pixel * 0.25;
    // Averaging after the curve keeps the edges of flames smooth.
    vec3 bloom = textureLod(bloom_map, uv, 0.0).rgb * 0.22;
    vec3 color = film(textureLod(scene_map, uv + quarter, 0.0).rgb + bloom);
    color += film(textureLod(scene_map, uv - quarter, 0.0).rgb + bloom);
    color += film(textureLod(scene_map, uv + vec2(quarter.x, -quarter.y), 0.0).rgb + bloom);
    color += film(textureLod(scene_map, uv - vec2(quarter.x, -quarter.y), 0.0).rgb + bloom);
    float vignette = 1.0 - 0.55 * dot(uv - 0.5, uv - 0.5);
    result = vec4(pow(color * 0.25 * vignette, vec3(1.0 / 2.2)), 1.0);
}
