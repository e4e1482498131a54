// What the cells stop, by the rules of src/space/query. A member is a point here.

const uint MOST_SWEPT_CELLS = 2048u; // a longer way ends there, as at a wall

// What counts, besides walls and floors.
const uint BY_WATER = 1u;
const uint BY_TERRAIN = 2u;
const uint AS_RAY = 4u; // it does not walk, whatever the flock does

struct Hit {
    float fraction; // of the way, or 1 if it met nothing
    vec3 normal;
    bool is_water;
};

uint own_rules() {
    return flock.minds_water != 0u ? BY_WATER : 0u;
}

bool bars_walker(ivec2 cell, uint rules) {
    const Terrain terrain = terrain_under(center_of(cell));
    const float feet = elevation_of(layer);
    for (uint level = 0u; level < flock.layer_count; level++) {
        const vec2 material = material_in(cell, level);
        const float base = elevation_of(level) - feet;
        const bool is_wall =
            material.x > 0.0 && base + material.x > flock.step_height && (level == 0u || base < flock.height);
        const bool is_ceiling =
            is_solid(level) && material.y == GPU_FLOOR_STOPS && base > flock.step_height && base < flock.height;
        if (is_wall || is_ceiling) {
            return true;
        }
    }
    const vec2 own = material_in(cell, layer);
    const bool is_wet = own.x < 0.0 || terrain.height + feet < flock.water;
    return (layer > 0u && own.y == 0.0) || (is_wet && (rules & BY_WATER) != 0u) ||
           (is_off_limits(terrain) && (rules & BY_TERRAIN) != 0u);
}

// The part of a way over one cell.
struct Crossing {
    float from; // the height at which the whole way begins
    float rise; // over the whole way
    vec2 span;  // fractions
    vec3 normal; // of the side by which it entered
};

// Meets the part of the cell between two heights, unless the way begins in it.
void meet_column(Crossing way, float bottom, float top, bool is_water, inout Hit hit) {
    const float height = way.from + way.rise * way.span.x;
    const bool is_level = height >= bottom && height <= top;
    const float edge = height < bottom ? bottom : top;
    const float fraction = is_level                           ? way.span.x
                           : (edge - height) * way.rise > 0.0 ? (edge - way.from) / way.rise
                                                              : 2.0;
    if (fraction <= way.span.y && fraction < hit.fraction && !(is_level && way.normal == vec3(0.0))) {
        hit = Hit(fraction, is_level ? way.normal : vec3(0.0, -sign(way.rise), 0.0), is_water);
    }
}

// A floor or the terrain follows the hills, so the way is measured against it at both ends of the crossing.
void meet_surface(Crossing way, vec2 heights, inout Hit hit) {
    const vec2 gaps = way.from + way.rise * way.span - heights;
    const float fraction = mix(way.span.x, way.span.y, gaps.x / (gaps.x - gaps.y));
    if ((gaps.x < 0.0) != (gaps.y < 0.0) && fraction < hit.fraction) {
        hit = Hit(fraction, vec3(0.0, gaps.x < 0.0 ? -1.0 : 1.0, 0.0), false);
    }
}

void meet_cell(ivec2 cell, vec3 from, vec3 move, Crossing way, uint rules, inout Hit hit) {
    const vec3 center = center_of(cell);
    const float ground = terrain_under(center).height;
    const vec2 ends =
        vec2(terrain_under(from + move * way.span.x).height, terrain_under(from + move * way.span.y).height);
    const bool by_water = (rules & BY_WATER) != 0u;
    for (uint level = 0u; level < flock.layer_count; level++) {
        const vec2 material = material_in(cell, level);
        const float base = ground + elevation_of(level);
        if (material.x > 0.0 || (material.x < 0.0 && by_water && !swims())) {
            meet_column(way, level == 0u ? -1e30 : base, base + abs(material.x), material.x < 0.0, hit);
        }
        if (is_solid(level) && material.y == GPU_FLOOR_STOPS) {
            meet_surface(way, ends + elevation_of(level), hit);
        }
    }
    if (by_water && flock.has_banks != 0u) {
        meet_column(way, water_under(vec3(center.x, from.y, center.z)).y, 1e30, true, hit);
    }
    if ((rules & BY_TERRAIN) != 0u) {
        meet_surface(way, ends - BOIDS_FREE_MARGIN, hit);
    }
}

Hit sweep(vec3 from, vec3 to, uint rules) {
    Hit hit = Hit(1.0, vec3(0.0), false);
    if (!has_barriers() && !(has_hills() && (rules & BY_TERRAIN) != 0u)) {
        return hit;
    }
    const vec3 move = to - from;
    const vec2 start = place_in(flock.cell_frame, from);
    const vec2 across = move.xz * flock.cell_frame.zw;
    const ivec2 direction = ivec2(sign(across));
    ivec2 cell = cell_of(from);
    Crossing way = Crossing(from.y, move.y, vec2(0.0), vec3(0.0));
    for (uint i = 0u; i < MOST_SWEPT_CELLS; i++) {
        const vec2 exits =
            mix((vec2(cell + max(direction, 0)) - start) / across, vec2(2.0), equal(direction, ivec2(0)));
        way.span.y = clamp(min(exits.x, exits.y), way.span.x, 1.0);
        if (!walks() || (rules & AS_RAY) != 0u) {
            meet_cell(cell, from, move, way, rules, hit);
        } else if (i > 0u && bars_walker(cell, rules)) {
            hit = Hit(way.span.x, way.normal, false);
        }
        if (hit.fraction < 1.0 || way.span.y >= 1.0) {
            return hit;
        }
        const ivec2 next = exits.x <= exits.y ? ivec2(direction.x, 0) : ivec2(0, direction.y);
        cell += next;
        way.span.x = way.span.y;
        way.normal = -vec3(next.x, 0.0, next.y);
    }
    return Hit(way.span.x, way.normal, false);
}

bool fits_cells(vec3 point, uint rules) {
    if (!has_barriers()) {
        return true;
    }
    const ivec2 cell = cell_of(point);
    if (walks()) {
        return !bars_walker(cell, rules);
    }
    const float height = point.y - terrain_under(center_of(cell)).height;
    for (uint level = 0u; level < flock.layer_count; level++) {
        const float above = height - elevation_of(level);
        if ((level == 0u || above >= 0.0) && above < material_in(cell, level).x && material_in(cell, level).x > 0.0) {
            return false;
        }
    }
    return (rules & BY_WATER) == 0u || swims() == point.y <= water_under(point).y;
}

// Where a threat is seen.
vec3 raised_to_eyes(vec3 point) {
    if (flock.layer_count > 0u || walks()) {
        const float ground = terrain_under(point).height;
        const float base = ground + elevation_of(layer_under(cell_of(point), point.y - ground));
        point.y = max(point.y, base + BOIDS_EYE_SHARE * flock.height);
    }
    return point;
}

// Whether anything lies between the member's eyes and a point, which is seen out of a solid that it is in.
bool is_hidden(vec3 point) {
    const vec3 eye = position + vec3(0.0, eye_height(), 0.0);
    const float apart = distance(point, eye);
    for (uint i = 0u; i < flock.solid_count; i++) {
        if (is_near_solid(i, point, apart) && ray_meets_solid(i, point, eye)) {
            return true;
        }
    }
    return sweep(point, eye, BY_TERRAIN | AS_RAY).fraction < 1.0;
}
