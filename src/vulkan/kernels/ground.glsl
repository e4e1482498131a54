// Swerving from the terrain, walls, floors, water, fire and smoke. src/flock/steering/ground.c and senses/danger.c
// explain each.

const float TURNS[8] = float[](BOIDS_SLOPE_TURNS);

void flee_fire() {
    const vec3 hazard = hazard_at(position);
    const float height = position.y - terrain_under(position).height;
    const bool is_upstairs = !walks() && layer_under(cell_of(position), height) > 0u;
    const float share = walks() ? float(layer == flock.layer) : saturate(1.0 - height / flock.fear_hazard_height);
    const float felt = flock.fear_hazard * min(2.0 * hazard.z, 1.0) * (is_upstairs ? 0.0 : share);
    alarm = max(alarm, felt);
    desired.xz += hazard.xy * (felt * flock.fear_flee);
}

float smoke_depth(ivec2 place) {
    const vec3 smoke = smoke_in(place);
    return smoke.x * (smoke.z - smoke.y);
}

void avoid_smoke() {
    const vec3 ahead = position + heading * (speed * flock.avoid_look_ahead);
    const vec2 at = place_in(flock.smoke_frame, ahead);
    if (!is_inside(at, vec2(flock.smoke_columns, flock.smoke_rows))) {
        return;
    }
    const ivec2 place = ivec2(at);
    const vec3 smoke = smoke_in(place);
    const float height = ahead.y + flock.origin_height;
    if (smoke.x > BOIDS_THIN_HAZE && height >= smoke.y && height <= smoke.z) {
        const vec3 thinning = vec3(smoke_depth(place - ivec2(1, 0)) - smoke_depth(place + ivec2(1, 0)), 0.0,
                                   smoke_depth(place - ivec2(0, 1)) - smoke_depth(place + ivec2(0, 1)));
        const float share = saturate((smoke.x - BOIDS_THIN_HAZE) / (BOIDS_THICK_HAZE - BOIDS_THIN_HAZE));
        desired += (unit_or(thinning, vec3(0.0)) + vec3(0.0, BOIDS_SMOKE_RISE, 0.0)) * (share * flock.avoid_smoke);
    }
}

float urgency_ahead(float gap, float gap_ahead) {
    return saturate(1.0 - gap / (max(gap - gap_ahead, 0.0) + flock.avoid_clearance + 1e-6));
}

void avoid_terrain(Terrain below, Terrain ahead, float look) {
    const float amount = urgency_ahead(position.y - below.height, position.y + heading.y * look - ahead.height);
    swerve(normalize(vec3(-ahead.slope.x, 1.0, -ahead.slope.y)), amount);
}

bool is_bad_way(vec3 way, float look) {
    const vec3 distances = vec3(look, look / 3.0, 1.5 * speed * flock.seconds);
    for (int i = 0; i < 3; i++) {
        if (is_off_limits(terrain_under(position + way * distances[i]))) {
            return true;
        }
    }
    return false;
}

void avoid_slopes(Terrain below, float look) {
    if (!is_bad_way(heading, look)) {
        return;
    }
    if (is_off_limits(below)) {
        swerve(unit_or(-vec3(below.slope.x, 0.0, below.slope.y), heading), BOIDS_SLOPE_URGENCY);
        drive = 1.0;
        return;
    }
    for (uint i = 0u; i < 8u; i++) {
        const vec2 turn = vec2((i + id) % 2u == 1u ? TURNS[i & ~1u] : -TURNS[i & ~1u], TURNS[i | 1u]);
        const vec3 way = vec3(heading.x * turn.y + heading.z * turn.x, 0.0, heading.z * turn.y - heading.x * turn.x);
        if (!is_bad_way(way, look)) {
            swerve(way, BOIDS_SLOPE_URGENCY);
            return;
        }
    }
    swerve(-heading, BOIDS_SLOPE_URGENCY);
}

// Returns whether it is in a pond.
bool keep_depth(Terrain below, float rise) {
    const vec2 water = water_under(position);
    const float depth = max(water.y - position.y, 0.0);
    swerve(vec3(0.0, -1.0, 0.0), urgency_ahead(depth, depth - rise));
    if (water.x > below.height + BOIDS_FREE_MARGIN) {
        swerve(vec3(0.0, 1.0, 0.0), urgency_ahead(position.y - water.x, position.y - water.x + rise));
    }
    return water.y > flock.water;
}

vec3 away_from_wall(vec3 normal, float look) {
    const vec3 along =
        vec3(normal.z, 0.0, -normal.x) * (normal.z * heading.x - normal.x * heading.z < 0.0 ? -1.0 : 1.0);
    const vec3 aside = along * (look / 2.0 + 0.008);
    const float open = sweep(position, position + aside, own_rules()).fraction;
    const bool is_corner =
        open < 1.0 && sweep(position, position - aside, own_rules()).fraction > BOIDS_CORNER_RATIO * open;
    const vec3 away = normal + along * (is_corner ? -1.0 : BOIDS_WALL_FOLLOWING);
    return normalize(vec3(away.x, walks() || swims() ? 0.0 : BOIDS_WALL_RISE, away.z));
}

void avoid_barriers(Terrain below, float look) {
    vec3 way = heading * (look + flock.avoid_clearance);
    way.y = walks() || (flock.has_banks != 0u && keep_depth(below, heading.y * look)) ? 0.0 : way.y;
    const Hit hit = sweep(position, position + way, own_rules());
    const bool is_upright = hit.normal.y == 0.0;
    if (hit.fraction == 1.0 || (hit.is_water && !is_upright && swims())) {
        return;
    }
    // The CPU sweeps a ball of 1 cm, which stops a little sooner.
    const float amount = min(1.0 - hit.fraction + 0.009 / abs(dot(hit.normal, way)), 1.0);
    swerve(is_upright ? away_from_wall(hit.normal, look + flock.avoid_clearance) : hit.normal, amount);
    speedup = max(speedup, is_upright ? amount : 0.0);
}

void avoid_ground() {
    const float look = speed * flock.avoid_look_ahead;
    const Terrain below = terrain_under(position);
    const Terrain ahead = terrain_under(position + heading * look);
    if (has_hills() && walks()) {
        avoid_slopes(below, look + flock.avoid_clearance);
    } else if (has_hills()) {
        avoid_terrain(below, ahead, look);
    }
    if (has_barriers()) {
        avoid_barriers(below, look);
    }
    if (flock.kind == GPU_KIND_BIRD) {
        hold_altitude(max(below.height, flock.water), max(ahead.height, flock.water), look);
    }
}
