// Looking up the terrain, the walls and the hazard, as in src/flock/habitat.c.

// A pipeline without it drops all of this code, and the registers that it needs.
layout(constant_id = 0) const bool HAS_GROUND = false;

layout(std430, binding = GPU_BINDING_GROUND) readonly restrict buffer Ground { uint ground_words[]; };

struct Terrain {
    float height;
    vec2 slope; // rise over run along x and z
};

bool has_hills() {
    return HAS_GROUND && flock.terrain_columns > 0u;
}

bool has_barriers() {
    return HAS_GROUND && flock.cell_columns > 0u;
}

vec2 place_in(vec4 frame, vec3 point) {
    return (point.xz - frame.xy) * frame.zw;
}

Terrain terrain_under(vec3 point) {
    if (!has_hills()) {
        return Terrain(flock.flat_ground, vec2(0.0));
    }
    const vec2 last = vec2(flock.terrain_columns - 1u, flock.terrain_rows - 1u);
    const vec2 at = clamp(place_in(flock.terrain_frame, point), vec2(0.0), last);
    const vec2 corner = min(floor(at), last - 1.0);
    const vec2 within = at - corner;
    const uint first = GPU_FIRST_HEIGHT + uint(corner.y) * flock.terrain_columns + uint(corner.x);
    const uint second = first + flock.terrain_columns;
    const vec2 near = uintBitsToFloat(uvec2(ground_words[first], ground_words[second])) - flock.origin_height;
    const vec2 far = uintBitsToFloat(uvec2(ground_words[first + 1u], ground_words[second + 1u])) - flock.origin_height;
    const vec2 rises = far - near;
    const vec2 heights = near + rises * within.x;
    const vec2 slope = vec2(mix(rises.x, rises.y, within.y), heights.y - heights.x) * flock.terrain_frame.zw;
    return Terrain(heights.x + (heights.y - heights.x) * within.y, slope);
}

// Too high to pass over, or for a herd wet or steep.
bool is_off_limits(Terrain terrain) {
    if (!walks()) {
        return terrain.height > flock.most.y;
    }
    return terrain.height < flock.water || dot(terrain.slope, terrain.slope) > flock.steepest * flock.steepest;
}

// What stops the member at a point: above 0 a wall, below 0 water, and 0 nothing.
float barrier_at(vec3 point) {
    const vec2 at = place_in(flock.cell_frame, point);
    if (!has_barriers() || any(lessThan(at, vec2(0.0))) || at.x >= flock.cell_columns || at.y >= flock.cell_rows) {
        return 0.0;
    }
    const uint cell = uint(at.y) * flock.cell_columns + uint(at.x);
    const uint word = ground_words[GPU_FIRST_HEIGHT + flock.terrain_columns * flock.terrain_rows + cell / 4u];
    const float height = uintBitsToFloat(ground_words[bitfieldExtract(word, int(cell % 4u) * 8, 8)]);
    if (walks() || height == 0.0) {
        return height;
    }
    return height > 0.0 && point.y - terrain_under(point).height < height ? height : 0.0;
}

// The way to safety along x and z, and the level.
vec3 hazard_at(vec3 point) {
    const vec2 at = place_in(flock.hazard_frame, point);
    if (any(lessThan(at, vec2(0.0))) || any(greaterThanEqual(at, vec2(GPU_HAZARD_SIDE - 1u)))) {
        return vec3(0.0);
    }
    const uint first = GPU_MATERIALS + uint(at.y) * GPU_HAZARD_SIDE + uint(at.x);
    const uint second = first + GPU_HAZARD_SIDE;
    const vec4 near = mix(unpackSnorm4x8(ground_words[first]), unpackSnorm4x8(ground_words[first + 1u]), fract(at.x));
    const vec4 far = mix(unpackSnorm4x8(ground_words[second]), unpackSnorm4x8(ground_words[second + 1u]), fract(at.x));
    const vec4 found = mix(near, far, fract(at.y));
    return vec3(unit_or(vec3(found.xy, 0.0), vec3(0.0)).xy, found.z);
}
