// Holds a member that has moved out of solids, walls, the ground and the wrong element, as src/flock/steering/collide.c
// does.

const int MOST_APPROACHES = 6;
const int ESCAPE_SHELLS = 36;
const int SHORE_RINGS = 32;

struct Place {
    vec3 point;
    vec2 slope;
    bool is_off_limits;
};

Place place_at(vec3 point) {
    Place at = Place(clamp(point, flock.least.xyz, flock.most.xyz), vec2(0.0), false);
    if (has_hills() || (HAS_GROUND && flock.layer > 0u)) {
        const Terrain terrain = terrain_under(at.point);
        at.point.y = walks() ? terrain.height + elevation_of(layer) : max(at.point.y, terrain.height);
        at.slope = terrain.slope;
        at.is_off_limits = is_off_limits(terrain);
    }
    return at;
}

float skin_of(uint solid, vec3 point) {
    return (walks() ? BOIDS_HERD_RADIUS : BOIDS_FREE_MARGIN) + 1e-6 * (length(point) + solid_part(solid, 0u).w);
}

// The way out of an solid that a point is in. False if it is in none.
bool find_way_out(vec3 point, out vec3 way) {
    way = vec3(0.0);
    for (uint i = 0u; i < flock.solid_count; i++) {
        if (is_near_solid(i, point, BOIDS_FREE_MARGIN)) {
            const Surface surface = surface_of(i, point);
            if (surface.gap < 0.0) {
                way = surface.normal * (skin_of(i, point) - surface.gap);
                return true;
            }
        }
    }
    return false;
}

Hit sweep_to(Place start, Place to, uint rules) {
    const bool is_long = !start.is_off_limits && distance(start.point, to.point) > flock.short_move;
    return sweep(start.point, to.point, rules | (is_long ? BY_TERRAIN : 0u));
}

// The whole move, or else its part along one axis, that does not end on forbidden terrain.
Place skirt_terrain(Place start, vec3 to) {
    const bvec3 kept[4] = bvec3[](bvec3(1, 1, 1), bvec3(1, 1, 0), bvec3(0, 1, 1), bvec3(0, 1, 0));
    for (int i = 0; i < 4; i++) {
        const Place choice = place_at(mix(start.point, to, kept[i]));
        if (!choice.is_off_limits || start.is_off_limits) {
            return choice;
        }
    }
    return start;
}

Place slide(Place start, vec3 to, uint rules) {
    for (int i = 0; i <= BOIDS_MOST_SLIDES; i++) {
        const Place choice = skirt_terrain(start, to);
        const Hit hit = sweep_to(start, choice, rules);
        if (hit.fraction == 1.0) {
            return choice;
        }
        const float depth = dot(hit.normal, start.point - choice.point) * (1.0 - hit.fraction);
        to = choice.point + hit.normal * (depth + BOIDS_FREE_MARGIN);
    }
    return start;
}

vec3 slide_along_solid(uint solid, vec3 to) {
    const float skin = skin_of(solid, position);
    vec3 from = position;
    for (int i = 1; i <= MOST_APPROACHES; i++) {
        const Surface surface = surface_of(solid, from);
        const float gap = surface.gap - skin;
        const float closing = dot(surface.normal, from - to);
        if (closing <= gap || surface.gap < 0.0) {
            break;
        }
        if (gap < 1e-3 || i == MOST_APPROACHES) {
            return to + surface.normal * (closing - gap);
        }
        from += (to - from) * (gap / closing);
    }
    return to;
}

// False if sliding and pushing find no free place.
bool pass_solids(Place start, inout Place to, uint rules) {
    const float travel = distance(position, to.point);
    vec3 point = to.point;
    for (uint i = 0u; i < flock.solid_count; i++) {
        if (is_near_solid(i, position, travel + BOIDS_FREE_MARGIN)) {
            point = slide_along_solid(i, point);
        }
    }
    bool is_inside = true;
    for (int push = 0; is_inside && push < BOIDS_MOST_PUSHES; push++) {
        vec3 way;
        to = place_at(point);
        is_inside = find_way_out(to.point, way);
        point = to.point + way;
    }
    return !is_inside && (!to.is_off_limits || start.is_off_limits) && sweep_to(start, to, rules).fraction == 1.0;
}

// Tries the place itself, and then the 26 directions of a cube at growing distances. If all is solid, the member stays.
Place escape(Place start) {
    const float span = distance(flock.least.xyz, flock.most.xyz);
    float reach = 0.05;
    for (int i = 0; i < 27 * ESCAPE_SHELLS && reach < 2.0 * span; i++) {
        const Place choice = place_at(position + reach * vec3((ivec3(i, i / 9, i / 3) + 1) % 3 - 1));
        vec3 way;
        if (fits_cells(choice.point, 0u) && !find_way_out(choice.point, way)) {
            return choice;
        }
        reach *= i % 27 == 26 ? 1.5 : 1.0;
    }
    return start;
}

// Toward the nearest place in its own element, in one of eight directions, or 0.
vec3 way_to_shore() {
    for (int i = 0; i < 8 * SHORE_RINGS; i++) {
        const float angle = float(i % 8) * (3.14159265 / 4.0);
        const float ring = float(i / 8 + 1) / float(SHORE_RINGS);
        const vec3 way = vec3(sin(angle), 0.0, cos(angle));
        vec3 point = clamp(position + way * (BOIDS_SHORE_SEARCH * ring * ring), flock.least.xyz, flock.most.xyz);
        const vec2 water = water_under(point);
        point.y = water.x + 2.0 * BOIDS_WATER_MARGIN;
        if (fits_cells(point, BY_WATER)) {
            return way;
        }
    }
    return vec3(0.0);
}

// A bird rises out of water, and a herd wades ashore. A fish drops into the water under it, or flops over the land.
vec3 leave_wrong_element(inout vec3 new_heading, inout float new_speed, vec3 to) {
    const vec2 water = water_under(position);
    if (!walks() && !swims()) {
        return vec3(to.x, max(to.y, water.y + BOIDS_WATER_MARGIN), to.z);
    }
    const float under = min(position.y, water.y) - BOIDS_WATER_MARGIN;
    if (swims() && under > water.x + BOIDS_WATER_MARGIN) {
        return vec3(position.x, under, position.z);
    }
    const vec3 way = way_to_shore();
    new_heading = unit_or(vec3(heading.x, 0.0, heading.z) * (1.0 - BOIDS_SHORE_TURN) + way * BOIDS_SHORE_TURN,
                          vec3(1.0, 0.0, 0.0));
    new_speed = flock.speed * (walks() ? 1.0 : BOIDS_STRANDED_SPEED) * length(way);
    to = position + new_heading * (new_speed * flock.seconds);
    return vec3(to.x, water.x + BOIDS_WATER_MARGIN / 2.0, to.z);
}

Place collide(inout vec3 new_heading, inout float new_speed, float room) {
    const Place start = place_at(position);
    vec3 moved = position + new_heading * (new_speed * flock.seconds);
    uint rules = own_rules();
    bool is_free = fits_cells(start.point, 0u);
    if (is_free && !fits_cells(start.point, rules)) {
        rules = 0u;
        moved = leave_wrong_element(new_heading, new_speed, moved);
    }
    Place to = has_hills() || has_barriers() ? slide(start, moved, rules) : place_at(moved);
    if (is_free && flock.solid_count > 0u && distance(position, to.point) >= room) {
        is_free = pass_solids(start, to, rules);
    }
    return is_free ? to : escape(start);
}
