// What every shader of the viewer can read. It mirrors frame_constants in render/frame.h.
const int MAX_LIGHTS = 32;

layout(set = 0, binding = 0) uniform Frame {
    mat4 to_screen;
    mat4 to_shadow;
    vec3 eye;
    float time;
    vec3 right;
    float half_width; // tangents of half the field of view
    vec3 up;
    float half_height;
    vec3 forward;
    float haze; // 1/m
    vec3 sun;   // toward it
    float shadow_texel;
    vec3 sunlight;
    float water_level;
    vec3 zenith;
    float underwater;
    vec3 horizon;
    float glow_distance;
    vec2 map_corner;
    vec2 map_size;
    vec2 wind;
    float overlay;
    int light_count;
    vec4 light_places[MAX_LIGHTS]; // position and range
    vec4 light_colors[MAX_LIGHTS];
} frame;

layout(set = 0, binding = 1) uniform sampler2D noise_map;
layout(set = 0, binding = 2) uniform sampler2D material_map;
layout(set = 0, binding = 3) uniform sampler2D burn_map;
layout(set = 0, binding = 4) uniform sampler2D overlay_map;
layout(set = 0, binding = 5) uniform sampler2D font_map;
layout(set = 0, binding = 6) uniform sampler2DShadow shadow_map;
layout(set = 0, binding = 7) uniform sampler2D scene_map;
layout(set = 0, binding = 8) uniform sampler2D bloom_map;

// Mirrors draw_constants in render/pipelines.h.
layout(push_constant) uniform Draw {
    vec2 pixel; // the size of one, as a share of the target
    uint for_shadow;
    uint species;
    uint shows_fear;
} draw;

vec4 project(vec3 position) {
    return (draw.for_shadow != 0u ? frame.to_shadow : frame.to_screen) * vec4(position, 1.0);
}

vec3 from_srgb(vec3 color) {
    return color * (color * (color * 0.305 + 0.682) + 0.013);
}

// For a vertex shader, or where the texture is never seen small.
vec4 coarse_noise(vec2 place) {
    return textureLod(noise_map, place, 0.0);
}
