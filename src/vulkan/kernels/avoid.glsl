// Swerving from bounds, obstacles and the edges of a band of altitude. src/flock/kernel/avoid.h explains each.

const float BAND_PULL = 0.5;
const float FREE_MARGIN = 0.01;

struct Surface {
    float gap;   // m, below 0 inside
    vec3 normal; // out of the obstacle
};

float urgency_of(float gap, float closing_speed) {
    return saturate(1.0 - gap / (max(closing_speed, 0.0) * flock.avoid_look_ahead + (flock.avoid_clearance + 1e-6)));
}

void avoid_plane(vec3 normal, float gap) {
    const float toward = saturate(-2.0 * dot(heading, normal));
    swerve(normal, max(urgency_of(gap, speed) * toward, urgency_of(gap, 0.0)));
}

void avoid_bounds() {
    for (int axis = 0; axis < 3; axis++) {
        if (axis != 1 || !walks()) {
            const vec3 normal = vec3(equal(ivec3(0, 1, 2), ivec3(axis)));
            avoid_plane(normal, position[axis] - flock.least[axis]);
            avoid_plane(-normal, flock.most[axis] - position[axis]);
        }
    }
}

void hold_altitude(float ground, float ground_ahead, float look) {
    const float margin = max((flock.highest_altitude - flock.lowest_altitude) / 8.0, 0.1);
    const float gain = heading.y * look - (ground_ahead - ground);
    const float altitude = position.y - ground;
    const float climb = saturate(1.0 - (altitude - flock.lowest_altitude) / (max(-gain, 0.0) + margin));
    const float sink = saturate(1.0 - (flock.highest_altitude - altitude) / (max(gain, 0.0) + margin));
    avoid.y += 0.5 * (climb - sink);

    const float off_middle = (altitude - (flock.lowest_altitude + flock.highest_altitude) / 2.0) * (0.25 / margin);
    desired.y -= flock.vortex_radius > 0.0 ? 0.0 : clamp(off_middle, -1.0, 1.0) * (1.0 - on_route) * BAND_PULL;
}

vec4 obstacle_part(uint obstacle, uint part) {
    return inputs[flock.first_obstacle + obstacle * GPU_OBSTACLE_SIZE + part];
}

bool is_near_obstacle(uint obstacle, vec3 point, float within) {
    const vec4 sphere = obstacle_part(obstacle, 0u);
    const vec3 offset = point - sphere.xyz;
    return dot(offset, offset) < (sphere.w + within) * (sphere.w + within);
}

Surface surface_of(uint obstacle, vec3 point) {
    const mat3x4 parts = mat3x4(obstacle_part(obstacle, 1u), obstacle_part(obstacle, 2u), obstacle_part(obstacle, 3u));
    const mat3 axes = mat3(parts);
    const vec3 local = (point - obstacle_part(obstacle, 0u).xyz) * axes;
    const vec3 beyond = abs(local) - vec3(parts[0].w, parts[1].w, parts[2].w);
    const float most = max(beyond.x, max(beyond.y, beyond.z));
    const vec3 face = most == beyond.x ? vec3(1, 0, 0) : most == beyond.y ? vec3(0, 1, 0) : vec3(0, 0, 1);
    const vec3 outside = max(beyond, 0.0);
    const vec3 side = mix(vec3(1.0), vec3(-1.0), lessThan(local, vec3(0.0)));
    const float gap = (most > 0.0 ? length(outside) : most) - obstacle_part(obstacle, 4u).w;
    return Surface(gap, axes * (side * unit_or(outside, face)));
}

// Returns how far the member can move without meeting one.
float avoid_obstacles() {
    const float seconds = max(flock.avoid_look_ahead, 2.0 * flock.seconds);
    const float look = speed * seconds + flock.avoid_clearance + 2.0 * FREE_MARGIN;
    float room = look;
    for (uint i = 0u; i < flock.obstacle_count; i++) {
        if (is_near_obstacle(i, position, look)) {
            const Surface surface = surface_of(i, position);
            const vec3 closing = obstacle_part(i, 4u).xyz - heading * speed;
            const float amount = urgency_of(surface.gap, dot(surface.normal, closing));
            avoid += surface.normal * amount;
            speedup = max(speedup, amount);
            room = min(room, surface.gap);
        }
    }
    return room - FREE_MARGIN;
}
