// Swerving from the terrain, walls, fire and smoke. src/flock/ground.c and danger.c explain each.

const float MOST_PROBES = 48.0;
const float THICK_HAZE = 0.1;
const int SHORE_RINGS = 16;
const vec2 SHORE_WAYS[8] = vec2[](vec2(1.0, 0.0), vec2(-1.0, 0.0), vec2(0.0, 1.0), vec2(0.0, -1.0),
                                  vec2(0.7, 0.7), vec2(-0.7, 0.7), vec2(0.7, -0.7), vec2(-0.7, -0.7));
const vec2 TURNS[4] = vec2[](vec2(0.5, 0.866), vec2(0.866, 0.5), vec2(1.0, 0.0), vec2(0.707, -0.707)); // sine, cosine

void flee_fire() {
    const vec3 hazard = hazard_at(position);
    const float height = position.y - terrain_under(position).height;
    const float share = walks() ? 1.0 : saturate(1.0 - height / flock.fear_hazard_height);
    const float felt = flock.fear_hazard * min(2.0 * hazard.z, 1.0) * share;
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
    if (smoke.x > GPU_THIN_HAZE && height >= smoke.y && height <= smoke.z) {
        const vec3 thinning = vec3(smoke_depth(place - ivec2(1, 0)) - smoke_depth(place + ivec2(1, 0)), 0.0,
                                   smoke_depth(place - ivec2(0, 1)) - smoke_depth(place + ivec2(0, 1)));
        const float share = saturate((smoke.x - GPU_THIN_HAZE) / (THICK_HAZE - GPU_THIN_HAZE));
        desired += (unit_or(thinning, vec3(0.0)) + vec3(0.0, 0.3, 0.0)) * (share * flock.avoid_smoke);
    }
}

void avoid_terrain(Terrain below, Terrain ahead, float look) {
    const float gap = position.y - below.height;
    const float gap_ahead = position.y + heading.y * look - ahead.height;
    const float amount = saturate(1.0 - gap / (max(gap - gap_ahead, 0.0) + flock.avoid_clearance + 1e-6));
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

void avoid_bad_footing(Terrain below, float look) {
    if (!is_bad_way(heading, look)) {
        return;
    }
    if (is_off_limits(below)) {
        const vec2 slope = below.height < flock.water ? below.slope : -below.slope;
        swerve(unit_or(vec3(slope.x, 0.0, slope.y), heading), 0.8);
        drive = 1.0;
        return;
    }
    for (uint i = 0u; i < 8u; i++) {
        const vec2 turn = TURNS[i / 2u] * vec2((i + id) % 2u == 1u ? 1.0 : -1.0, 1.0);
        const vec3 way = vec3(heading.x * turn.y + heading.z * turn.x, 0.0, heading.z * turn.y - heading.x * turn.x);
        if (!is_bad_way(way, look)) {
            swerve(way, 0.8);
            return;
        }
    }
    swerve(-heading, 0.8);
}

vec3 away_from_barriers(vec3 point) {
    vec3 away = heading * (-0.5 * flock.cell_size);
    for (int i = 0; i < 9; i++) {
        const vec3 offset = vec3(i % 3 - 1, 0.0, i / 3 - 1) * flock.cell_size;
        away -= barrier_at(point + offset) != 0.0 ? offset : vec3(0.0);
    }
    const float side = away.z * heading.x - away.x * heading.z < 0.0 ? -0.7 : 0.7;
    return unit_or(vec3(away.x + side * away.z, walks() ? 0.0 : flock.cell_size, away.z - side * away.x), -heading);
}

void wade_ashore() {
    drive = 1.0;
    for (int i = 0; i < 8 * SHORE_RINGS; i++) {
        const vec3 way = vec3(SHORE_WAYS[i % 8].x, 0.0, SHORE_WAYS[i % 8].y);
        const float ring = float(i / 8 + 1);
        const vec3 point = position + way * (flock.cell_size * ring * ring);
        if (barrier_at(clamp(point, flock.least.xyz, flock.most.xyz)) == 0.0) {
            swerve(way, 0.8);
            return;
        }
    }
}

void avoid_barriers(float look) {
    const float probes = floor(min(look / flock.cell_size * 1.5 + 1.0, MOST_PROBES));
    const float spacing = look / probes;
    float probe = 0.0;
    while (probe < probes && barrier_at(position + heading * (spacing * (probe + 1.0))) == 0.0) {
        probe++;
    }
    if (probe == 0.0 && barrier_at(position) != 0.0) {
        wade_ashore();
    } else if (probe < probes) {
        const float amount = 1.0 - probe / probes;
        swerve(away_from_barriers(position + heading * (spacing * probe)), amount);
        speedup = max(speedup, amount);
    }
}

void avoid_ground() {
    const float look = speed * flock.avoid_look_ahead;
    const Terrain below = terrain_under(position);
    const Terrain ahead = terrain_under(position + heading * look);
    if (has_hills() && walks()) {
        avoid_bad_footing(below, look + flock.avoid_clearance);
    } else if (has_hills()) {
        avoid_terrain(below, ahead, look);
    }
    if (has_barriers()) {
        avoid_barriers(look + flock.avoid_clearance);
    }
    if (flock.kind == KIND_BIRD) {
        hold_altitude(max(below.height, flock.water), max(ahead.height, flock.water), look);
    }
}
