// Looking up the terrain, the cells, the hazard and the smoke, as in src/flock/steering/habitat.c.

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

// Too high to pass over, or for a herd too steep.
bool is_off_limits(Terrain terrain) {
    return walks() ? dot(terrain.slope, terrain.slope) > flock.steepest * flock.steepest
                   : terrain.height > flock.most.y;
}

float elevation_of(uint level) {
    return flock.elevations[level / 4u][level % 4u];
}

bool is_solid(uint level) {
    return (flock.solid_layers >> level & 1u) != 0u;
}

ivec2 cell_of(vec3 point) {
    return ivec2(floor(clamp(place_in(flock.cell_frame, point), -1e9, 1e9)));
}

vec3 center_of(ivec2 cell) {
    const vec2 center = flock.cell_frame.xy + (vec2(cell) + 0.5) * flock.cell_size;
    return vec3(center.x, 0.0, center.y);
}

// The two numbers of a cell's material, or zeros outside the copy. Rows are padded to whole words.
vec2 material_in(ivec2 cell, uint level) {
    if (!has_barriers() || uint(cell.x) >= flock.cell_columns || uint(cell.y) >= flock.cell_rows) {
        return vec2(0.0);
    }
    const uint first = GPU_FIRST_HEIGHT + flock.terrain_columns * flock.terrain_rows;
    const uint row = level * flock.cell_rows + uint(cell.y);
    const uint word = ground_words[first + row * ((flock.cell_columns + 3u) / 4u) + uint(cell.x) / 4u];
    const uint material = bitfieldExtract(word, cell.x % 4 * 8, 8);
    return uintBitsToFloat(uvec2(ground_words[2u * material], ground_words[2u * material + 1u]));
}

// The highest solid floor of a cell that is at most some height above the terrain, or else the ground.
uint layer_under(ivec2 cell, float height) {
    uint found = 0u;
    for (uint level = 1u; HAS_GROUND && level < flock.layer_count; level++) {
        const bool carries = is_solid(level) && elevation_of(level) <= height + 1e-3;
        found = carries && material_in(cell, level).y != 0.0 ? level : found;
    }
    return found;
}

// The heights of the bed and of the surface of the water around or under a point.
vec2 water_under(vec3 point) {
    const float ground = terrain_under(point).height;
    const uint level = layer_under(cell_of(point), point.y - ground);
    const float bed = ground + elevation_of(level);
    const float depth = -material_in(cell_of(point), level).x;
    return vec2(bed, depth > 0.0 ? max(bed + depth, flock.water) : flock.water);
}

// A walker is on its flock's floor, unless it is below that or the floor is gone.
uint walked_layer() {
    const float height = position.y - terrain_under(position).height + 0.5;
    const ivec2 cell = cell_of(position);
    const bool is_carried = height >= elevation_of(flock.layer) && material_in(cell, flock.layer).y != 0.0;
    return is_carried ? flock.layer : layer_under(cell, min(height, elevation_of(flock.layer)));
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
    const uint first = GPU_FIRST_HAZARD + uint(at.y) * GPU_MAP_SIDE + uint(at.x);
    const uint second = first + GPU_MAP_SIDE;
    const vec4 near = mix(unpackSnorm4x8(ground_words[first]), unpackSnorm4x8(ground_words[first + 1u]), fract(at.x));
    const vec4 far = mix(unpackSnorm4x8(ground_words[second]), unpackSnorm4x8(ground_words[second + 1u]), fract(at.x));
    const vec4 found = mix(near, far, fract(at.y));
    return vec3(unit_or(vec3(found.xy, 0.0), vec3(0.0)).xy, found.z);
}
