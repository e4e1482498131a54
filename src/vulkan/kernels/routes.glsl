// Sharing members out among routes, and following them, as in src/flock/steering/route.c and route_following.c.

const uint UNDER_WAY = GPU_UNDER_WAY << BOIDS_ROUTE_FLAGS_SHIFT;
const uint RETURNING = GPU_RETURNING << BOIDS_ROUTE_FLAGS_SHIFT;
const uint ASSIGNED = GPU_ASSIGNED << BOIDS_ROUTE_FLAGS_SHIFT;
const uint WAYPOINT = 0xFFFFu;
const uint NUMBER = 15u << BOIDS_ROUTE_SHIFT;

uint number_of(uint word) {
    return (word & NUMBER) >> BOIDS_ROUTE_SHIFT;
}

// It changes nothing unless the routes have changed.
uint distribute(uint word) {
    uint drawn = 0u;
    for (uint number = flock.route_count; number > 0u; number--) {
        if (flock.routes[number].has_share != 0u && id * BOIDS_TRAIT_ROUTE <= flock.routes[number].last_draw) {
            drawn = number;
        }
    }
    const uint number = number_of(word);
    word &= flock.routes[number].restarts != 0u ? NUMBER | ASSIGNED : ~0u;
    const bool stays = (word & ASSIGNED) != 0u || number == drawn;
    return stays && (word & WAYPOINT) < flock.routes[number].point_count ? word : drawn << BOIDS_ROUTE_SHIFT;
}

// Returns the member's new route word.
uint follow_route(uint word) {
    if (number_of(word) == 0u) {
        return 0u;
    }
    const gpu_route route = flock.routes[number_of(word)];
    const uint waypoint = word & WAYPOINT;
    const uint last = route.point_count - 1u;
    const vec3 target = inputs[route.first_point + waypoint].xyz;
    const vec3 way = (target - position) * vec3(1.0, walks() ? 0.0 : 1.0, 1.0);
    const float apart = length(way) + 1e-9;
    const bool is_end = waypoint == last && (route.mode == GPU_ROUTE_ONCE || last == 0u);
    drive = is_end ? saturate(apart / (route.radius + 1e-3) - 1.0) : 1.0;
    desired += way * (flock.route_weight * drive / apart);
    on_route = 1.0;

    const bool goes_both_ways = route.mode == GPU_ROUTE_BACK_AND_FORTH;
    const bool is_returning = goes_both_ways && (word & RETURNING) != 0u;
    const uint previous = (waypoint + (is_returning ? 1u : last)) % route.point_count;
    const vec3 start = (word & UNDER_WAY) != 0u ? inputs[route.first_point + previous].xyz : flock.home.xyz;
    if (is_end || (apart > route.radius && dot(way, target - start) >= 0.0)) {
        return word;
    }
    const bool returns = goes_both_ways && (waypoint == last || (waypoint > 0u && is_returning));
    const uint next = returns ? waypoint - 1u : (waypoint + 1u) % route.point_count;
    return next | (word & (NUMBER | ASSIGNED)) | UNDER_WAY | (returns ? RETURNING : 0u);
}
