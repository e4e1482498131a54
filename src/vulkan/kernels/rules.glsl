// The rules that say where a member would like to go. src/flock/kernel/rules.h explains each.

void flee_threat(vec3 away, float radius, float strength) {
    const float apart = length_of(away);
    const float felt = saturate(2.0 - 2.0 * apart / radius) * strength;
    alarm = max(alarm, felt);
    desired += away * (felt * flock.fear_flee / apart);
}

void circle_attractor(vec3 toward, float radius, float inner_radius, float strength) {
    const float apart = length_of(toward);
    const float reach = saturate(4.0 - 4.0 * apart / radius);
    const float pull = clamp(apart / max(inner_radius, 1e-3) - 1.0, -1.0, 1.0);
    const vec3 around = vec3(-toward.z, 0.0, toward.x);
    desired += (toward * pull + around * (0.5 * (1.0 - max(pull, 0.0)))) * (reach * strength / apart);
    drive = max(drive, reach * pull);
}

void apply_influences() {
    const float range_squared = flock.hunt_range * flock.hunt_range;
    float prey_squared = range_squared;
    vec3 to_prey = vec3(0.0);
    for (uint i = 0u; i < flock.influence_count; i++) {
        const vec4 sphere = inputs[i * GPU_INFLUENCE_SIZE];
        const vec4 effect = inputs[i * GPU_INFLUENCE_SIZE + 1u];
        const vec3 toward = sphere.xyz - position;
        const float squared = dot(toward, toward);
        if (uint(effect.z) == GPU_INFLUENCE_PREY) {
            to_prey = squared < prey_squared ? toward : to_prey;
            prey_squared = min(squared, prey_squared);
        } else if (squared >= sphere.w * sphere.w) {
            continue;
        } else if (uint(effect.z) == GPU_INFLUENCE_THREAT) {
            flee_threat(-toward, sphere.w, is_hidden(raised_to_eyes(sphere.xyz)) ? 0.0 : effect.y);
        } else {
            circle_attractor(toward, sphere.w, effect.x, effect.y);
        }
    }
    if (prey_squared < range_squared && !is_hidden(raised_to_eyes(position + to_prey))) {
        desired += to_prey * (flock.hunt_weight / length_of(to_prey));
        drive = 1.0;
    }
}

void update_fear(float before, float neighbors_fear) {
    const float cause = max(alarm, neighbors_fear * (flock.fear_contagion * flock.fear_decay));
    const float risen = min(cause, mix(before, cause, flock.fear_rise));
    const float faded = max(risen, before * flock.fear_decay);
    fear = max(faded, cause) < BOIDS_FAINTEST_FEAR ? 0.0 : faded;
}

vec3 way_home() {
    const vec3 way = (flock.home.xyz - position) * vec3(1.0, flock.kind >= GPU_KIND_BIRD ? 0.0 : 1.0, 1.0);
    const float share = (1.0 - on_route) * max(1.0 - flock.home_radius / length_of(way), 0.0);
    return way * (share / flock.neighbor_radius);
}

void follow_neighbors(vec3 offsets, vec3 crowding, vec3 headings, float neighbors) {
    const bool has_vortex = flock.vortex_radius > 0.0;
    const float home_weight = has_vortex ? 0.0 : flock.home_weight;
    const float vortex_share = has_vortex ? mix(BOIDS_VORTEX_COHESION, 1.0, max(fear, on_route)) : 1.0;
    const float cohesion = boost(fear, flock.fear_cohesion) * flock.cohesion_weight * vortex_share;
    const vec3 to_others = offsets * cohesion;
    const vec3 to_home = way_home() * home_weight;
    const float home_say = dot(to_home, to_home);
    const float home_share = home_say / (home_say + dot(to_others, to_others) + 1e-20);
    const float per_neighbor = 1.0 / max(neighbors, 1.0);
    const float softness = cohesion * per_neighbor * BOIDS_COHESION_SOFTNESS;
    const vec3 sum = to_others + to_home;
    desired +=
        sum * (mix(cohesion, home_weight, home_share) * inversesqrt(dot(sum, sum) + softness * softness + 1e-20));
    desired += headings * (per_neighbor * flock.alignment_weight) - crowding * flock.separation_weight;
}

void circle_vortex() {
    const vec3 axis = flock.vortex_axis.xyz;
    const float turn_rate = max(flock.turn_rate, 1e-3);
    const float stiffness = min(turn_rate / flock.speed, 2.0 / flock.neighbor_radius);
    const float lean = (flock.vortex_weight + flock.alignment_weight) / turn_rate;
    const vec3 offset = position - flock.home.xyz;
    const float height = dot(offset, axis);
    const vec3 radial = offset - axis * height + flock.vortex_side.xyz * (1e-4 * flock.vortex_radius);
    const float apart = length_of(radial);

    const float level = trait_of(id, BOIDS_TRAIT_HEIGHT);
    const float ring = (1.0 + level * flock.vortex_flare) * flock.vortex_radius +
                       trait_of(id, BOIDS_TRAIT_RING) * flock.vortex_thickness / 2.0;
    const float outward = clamp((ring - apart) * stiffness, -3.0, 3.0);
    const float upward = clamp((level * flock.vortex_height / 2.0 - height) * stiffness, -2.0, 2.0);
    const float lag = speed * lean / max(max(ring, apart), 1e-3);

    const float share = boost(min(2.0 * fear, 1.0), BOIDS_VORTEX_PANIC) * (1.0 - on_route);
    const float weight = share * flock.vortex_weight;
    const float inward = min(lag, 4.0) * share * min(flock.vortex_weight * 10.0, 1.0);
    desired += (cross(axis, radial) * (weight * flock.vortex_sense) + radial * (outward * weight - inward)) / apart;
    desired += axis * (upward * weight);
    drive = max(drive, share);
}

void wander() {
    const uvec3 at = uvec3(ivec3(clamp((position - flock.home.xyz) * flock.wander_scale, -2e9, 2e9))) << 20;
    const uvec3 own = id * uvec3(BOIDS_TRAIT_PHASE, BOIDS_TRAIT_ANGLE, BOIDS_TRAIT_VARIANT);
    for (int axis = 0; axis < 3; axis++) {
        const uvec3 phases = flock.wander_phases[axis].xyz + uvec3(at[(axis + 1) % 3], at[(axis + 2) % 3], own[axis]);
        desired[axis] += (wave(phases.x) + wave(phases.y) + wave(phases.z)) * (flock.wander_weight / 2.0);
    }
}
