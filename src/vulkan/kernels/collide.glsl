// Holds a member that has moved out of obstacles, walls and the ground. src/flock/settle.c explains each part.

const float MOST_CROSSINGS = 256.0;
const int MOST_PUSHES = 4;
const int MOST_APPROACHES = 6;
const int ESCAPE_SHELLS = 36;

struct Place {
    vec3 point;
    vec2 slope;
    bool is_off_limits;
};

Place place_at(vec3 point) {
    Place at = Place(clamp(point, flock.least.xyz, flock.most.xyz), vec2(0.0), false);
    if (has_hills()) {
        const Terrain terrain = terrain_under(at.point);
        at.point.y = walks() ? terrain.height : max(at.point.y, terrain.height);
        at.slope = terrain.slope;
        at.is_off_limits = is_off_limits(terrain);
    }
    return at;
}

float skin_of(uint obstacle, vec3 point) {
    return 1e-3 + 1e-6 * (length(point) + obstacle_part(obstacle, 0u).w);
}

// The way out of an obstacle that a point is in. False if it is in none.
bool find_way_out(vec3 point, out vec3 way) {
    way = vec3(0.0);
    for (uint i = 0u; i < flock.obstacle_count; i++) {
        if (is_near_obstacle(i, point, FREE_MARGIN)) {
            const Surface surface = surface_of(i, point);
            if (surface.gap < 0.0) {
                way = surface.normal * (skin_of(i, point) - surface.gap);
                return true;
            }
        }
    }
    return false;
}

// Each half cell is taken along x and then along z. A member that is in the water already may wade.
bool crosses_barrier(vec3 to) {
    const vec3 move = to - position;
    const float steps = floor(min(2.0 * max(abs(move.x), abs(move.z)) / flock.cell_size + 1.0, MOST_CROSSINGS));
    const bool wades = barrier_at(position) != 0.0;
    float last_z = position.z;
    for (float i = 1.0; i <= steps; i++) {
        const vec3 next = i == steps ? to : position + move * (i / steps);
        const vec2 found = vec2(barrier_at(next), barrier_at(vec3(next.xy, last_z)));
        if (wades ? max(found.x, found.y) > 0.0 : found != vec2(0.0)) {
            return true;
        }
        last_z = next.z;
    }
    return false;
}

bool may_go(Place start, Place to) {
    return (!to.is_off_limits || start.is_off_limits) && !(has_barriers() && crosses_barrier(to.point));
}

// The whole move, or else the part of it that is left without one axis.
Place slide_along_ground(Place start, vec3 to) {
    const bvec3 kept[5] = bvec3[](bvec3(1, 1, 1), bvec3(1, 0, 1), bvec3(1, 1, 0), bvec3(0, 1, 1), bvec3(0, 1, 0));
    for (int i = 0; i < 5; i++) {
        const Place choice = place_at(mix(position, to, kept[i]));
        if (may_go(start, choice)) {
            return choice;
        }
    }
    return start;
}

vec3 slide_along_obstacle(uint obstacle, vec3 to) {
    const float skin = skin_of(obstacle, position);
    vec3 from = position;
    for (int i = 1; i <= MOST_APPROACHES; i++) {
        const Surface surface = surface_of(obstacle, from);
        const float gap = surface.gap - skin;
        const float closing = dot(surface.normal, from - to);
        if (closing <= gap || gap < -2.0 * skin) {
            break;
        }
        if (gap < skin || i == MOST_APPROACHES) {
            return to + surface.normal * (closing - gap);
        }
        from += (to - from) * (gap / closing);
    }
    return to;
}

// False if sliding and pushing find no free place.
bool pass_obstacles(Place start, inout Place to) {
    const float travel = distance(position, to.point);
    vec3 point = to.point;
    for (uint i = 0u; i < flock.obstacle_count; i++) {
        if (is_near_obstacle(i, position, travel + FREE_MARGIN)) {
            point = slide_along_obstacle(i, point);
        }
    }
    bool is_inside = true;
    for (int push = 0; is_inside && push < MOST_PUSHES; push++) {
        vec3 way;
        to = place_at(point);
        is_inside = find_way_out(to.point, way);
        point = to.point + way;
    }
    return !is_inside && may_go(start, to);
}

// Tries the 26 directions of a cube at growing distances. If all is solid, the member stays.
Place escape(Place start) {
    const float span = distance(flock.least.xyz, flock.most.xyz);
    float reach = 0.05;
    for (int i = 0; i < 27 * ESCAPE_SHELLS && reach < 2.0 * span; i++) {
        const Place choice = place_at(position + reach * vec3((ivec3(i, i / 9, i / 3) + 1) % 3 - 1));
        vec3 way;
        if (barrier_at(choice.point) <= 0.0 && !find_way_out(choice.point, way)) {
            return choice;
        }
        reach *= i % 27 == 26 ? 1.5 : 1.0;
    }
    return start;
}

Place collide(vec3 moved, float room) {
    const Place start = place_at(position);
    Place to = has_hills() || has_barriers() ? slide_along_ground(start, moved) : place_at(moved);
    bool is_free = true;
    if (flock.obstacle_count > 0u && distance(position, to.point) >= room) {
        is_free = pass_obstacles(start, to);
    }
    if (!is_free || barrier_at(to.point) > 0.0) {
        to = escape(start);
    }
    return to;
}
