// Tinderwild: char, glowing edges, shrinking and distant flicker. Colors are linear, and glow may exceed 1.
//
// `burn` is a texel of a tw_burn_map, each part from 0 to 1: x is heat, y char, z wetness and w flame. For a burnable
// object, pass its own heat, progress, wetness and flame in the same order.
// `order`, from 0 to 1, is the object's mask for char: where it is low, the surface blackens first. Any noise will do.
// `fuel`, from 0 to 1, is its mask for shrinking: 1 for leaves that burn away, and 0 for a trunk that stays.
#ifndef TW_BURN_INCLUDED
#define TW_BURN_INCLUDED

// Where to sample the map for a point on the ground. `corner` is the map's least x and z, and `size` its meters.
vec2 tw_burn_uv(vec2 point_xz, vec2 corner, vec2 size) {
    return (point_xz - corner) / size;
}

// How far the char has gone past this point of the surface: below 0 it has not arrived. All is black by half burnt.
float tw_burn_depth(vec4 burn, float order) {
    return burn.y * 2.4 - 0.1 - order;
}

// 0 on clean surface and 1 on char.
float tw_burn_char(vec4 burn, float order) {
    return smoothstep(-0.1, 0.1, tw_burn_depth(burn, order));
}

// The surface's color, darkened by water, browned by heat, blackened by char and at last flecked with ash.
vec3 tw_burn_albedo(vec3 albedo, vec4 burn, float order) {
    vec3 scorched = albedo * mix(vec3(1.0, 1.0, 1.0), vec3(0.7, 0.48, 0.3), burn.x);
    float ash = smoothstep(0.8, 1.0, burn.y) * smoothstep(0.5, 0.95, order);
    vec3 coal = mix(vec3(0.014, 0.012, 0.011), vec3(0.085, 0.08, 0.075), ash);
    return mix(scorched, coal, tw_burn_char(burn, order)) * (1.0 - 0.45 * burn.z);
}

// The color of something as hot as `temperature`: black at 0, then red and orange, and yellow at 1.
vec3 tw_burn_color(float temperature) {
    float t = clamp(temperature, 0.0, 1.0);
    return vec3(4.0 * t, 1.5 * t * t * t + 0.22 * t, 0.22 * t * t * t * t * t * t);
}

// About 1, wavering by up to a third over time, differently from place to place. `seconds` is any running clock.
float tw_burn_flicker(vec2 point_xz, float seconds) {
    float slow = sin(seconds * 5.1 + point_xz.x * 0.71 + 2.0 * sin(point_xz.y * 0.43 + seconds * 1.3));
    float fast = sin(seconds * 11.7 + point_xz.y * 1.13 + 2.0 * sin(point_xz.x * 0.59 - seconds * 2.1));
    return 1.0 + 0.2 * slow + 0.13 * fast;
}

// Light to add: a bright edge where the char advances, and embers behind it for as long as there are flames.
vec3 tw_burn_glow(vec4 burn, float order) {
    float depth = tw_burn_depth(burn, order);
    float edge = 1.0 - smoothstep(0.0, 0.14, abs(depth));
    float embers = smoothstep(0.0, 0.1, depth) * (1.0 - smoothstep(0.05, 0.42, order));
    float alive = smoothstep(0.0, 0.35, burn.w);
    return tw_burn_color(max(0.8 * edge, embers * (0.35 + 0.35 * burn.w)) * alive);
}

// Light to add where flames are too far for particles. It fades in from half of `glow_distance`, which is the view's.
vec3 tw_burn_distant(vec4 burn, vec2 point_xz, float seconds, float eye_distance, float glow_distance) {
    float share = smoothstep(0.5 * glow_distance, glow_distance, eye_distance);
    return tw_burn_color(0.7 * burn.w * tw_burn_flicker(point_xz, seconds)) * share;
}

// For a vertex shader: draws a vertex toward `anchor`, such as the nearest point of the trunk, as its fuel goes.
vec3 tw_burn_shrink(vec3 position, vec3 anchor, vec4 burn, float fuel) {
    return mix(position, anchor, fuel * smoothstep(0.2, 0.95, burn.y));
}

#endif
