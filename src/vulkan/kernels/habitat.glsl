// Looking up the terrain, the walls, the hazard and the smoke, as in src/flock/habitat.c.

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

// False for a NaN too, which must not become an index: a device may fault on a read that is out of bounds.
bool is_inside(vec2 at, vec2 size) {
    return all(greaterThanEqual(at, vec2(0.0))) && all(lessThan(at, size));
}

Terrain terrain_under(vec3 point) {
    if (!has_hills()) {
        return Terrain(flock.flat_ground, vec2(0.0));
    }
    const vec2 last = vec2(flock.terrain_columns - 1u, flock.terrain_rows - 1u);
    const vec2 at = clamp(place_in(flock.terrain_frame, point), vec2(0.0), last);
    const uvec2 corner = min(uvec2(at), uvec2(flock.terrain_columns, flock.terrain_rows) - 2u);
    const vec2 within = at - vec2(corner);
    const uint first = GPU_FIRST_HEIGHT + corner.y * flock.terrain_columns + corner.x;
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

// The height of a cell's wall, GPU_WATER, or 0. Rows are padded to whole words.
float barrier_in(uvec2 cell, uint layer) {
    const uint first = GPU_FIRST_HEIGHT + flock.terrain_columns * flock.terrain_rows;
    const uint row = layer * flock.cell_rows + cell.y;
    const uint word = ground_words[first + row * ((flock.cell_columns + 3u) / 4u) + cell.x / 4u];
    return uintBitsToFloat(ground_words[bitfieldExtract(word, int(cell.x % 4u) * 8, 8)]);
}

// What stops the member at a point: above 0 a wall, below 0 water, and 0 nothing.
float barrier_at(vec3 point) {
    const vec2 at = place_in(flock.cell_frame, point);
    if (!has_barriers() || !is_inside(at, vec2(flock.cell_columns, flock.cell_rows))) {
        return 0.0;
    }
    if (walks()) {
        return barrier_in(uvec2(at), 0u);
    }
    for (uint layer = 0u; layer < flock.layer_count; layer++) {
        const float wall = barrier_in(uvec2(at), layer);
        if (wall > 0.0) {
            const float height = point.y - terrain_under(point).height - flock.elevations[layer / 4u][layer % 4u];
            if ((layer == 0u || height >= 0.0) && height < wall) {
                return wall;
            }
        }
    }
    return 0.0;
}

// The haze of a sample of smoke, and the heights of its base and its top in the world. Past the edge, that of the edge.
vec3 smoke_in(ivec2 place) {
    const uvec2 at = uvec2(clamp(place, ivec2(0), ivec2(flock.smoke_columns, flock.smoke_rows) - 1));
    const uint first = GPU_FIRST_SMOKE + (at.y * flock.smoke_columns + at.x) * GPU_SMOKE_SIZE;
    return uintBitsToFloat(uvec3(ground_words[first], ground_words[first + 1u], ground_words[first + 2u]));
}

// The way to safety along x and z, and the level.
vec3 hazard_at(vec3 point) {
    const vec2 at = place_in(flock.hazard_frame, point);
    if (!is_inside(at, vec2(GPU_MAP_SIDE - 1u))) {
        return vec3(0.0);
    }
    const uint first = GPU_MATERIALS + uint(at.y) * GPU_MAP_SIDE + uint(at.x);
    const uint second = first + GPU_MAP_SIDE;
    const vec4 near = mix(unpackSnorm4x8(ground_words[first]), unpackSnorm4x8(ground_words[first + 1u]), fract(at.x));
    const vec4 far = mix(unpackSnorm4x8(ground_words[second]), unpackSnorm4x8(ground_words[second + 1u]), fract(at.x));
    const vec4 found = mix(near, far, fract(at.y));
    return vec3(unit_or(vec3(found.xy, 0.0), vec3(0.0)).xy, found.z);
}
