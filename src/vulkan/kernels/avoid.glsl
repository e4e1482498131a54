// Swerving from bounds, solids and the edges of a band of altitude. src/flock/kernel/avoid.h explains each.

struct Surface {
    float gap;   // m, below 0 inside
    vec3 normal; // out of the solid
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
    desired.y -= flock.vortex_radius > 0.0 ? 0.0 : clamp(off_middle, -1.0, 1.0) * (1.0 - on_route) * BOIDS_BAND_PULL;
}

vec4 solid_part(uint solid, uint part) {
    return inputs[flock.first_solid + solid * GPU_SOLID_SIZE + part];
}

bool is_near_solid(uint solid, vec3 point, float within) {
    const vec4 sphere = solid_part(solid, 0u);
    const vec3 offset = point - sphere.xyz;
    within += walks() ? flock.height + BOIDS_HERD_RADIUS : 0.0;
    return dot(offset, offset) < (sphere.w + within) * (sphere.w + within);
}

mat3x4 axes_of(uint solid) {
    return mat3x4(solid_part(solid, 1u), solid_part(solid, 2u), solid_part(solid, 3u));
}

Surface surface_at(uint solid, vec3 point) {
    const mat3x4 parts = axes_of(solid);
    const float rounding = solid_part(solid, 4u).w;
    const vec3 offset = point - solid_part(solid, 0u).xyz;
    mat3 axes = mat3(parts);
    if (rounding < 0.0) { // a cylinder is a box that is turned toward the point
        axes[0] = unit_or(vec3(offset.x, 0.0, offset.z), axes[0]);
        axes[2] = cross(axes[0], axes[1]);
    }
    const vec3 local = offset * axes;
    const vec3 beyond = abs(local) - vec3(parts[0].w, parts[1].w, parts[2].w);
    const float most = max(beyond.x, max(beyond.y, beyond.z));
    const vec3 face = most == beyond.x ? vec3(1, 0, 0) : most == beyond.y ? vec3(0, 1, 0) : vec3(0, 0, 1);
    const vec3 outside = max(beyond, 0.0);
    const vec3 side = mix(vec3(1.0), vec3(-1.0), lessThan(local, vec3(0.0)));
    const float gap = (most > 0.0 ? length(outside) : most) - max(rounding, 0.0);
    return Surface(gap, axes * (side * unit_or(outside, face)));
}

// The same for a member, which if it walks pays no heed to what it steps over or passes under.
Surface surface_of(uint solid, vec3 point) {
    if (walks()) {
        const mat3x4 parts = axes_of(solid);
        const float middle = solid_part(solid, 0u).y - point.y;
        const float half_height = abs(parts[0].y) * parts[0].w + abs(parts[1].y) * parts[1].w +
                                  abs(parts[2].y) * parts[2].w + max(solid_part(solid, 4u).w, 0.0);
        if (middle + half_height <= flock.step_height + 1e-4 || middle - half_height >= flock.height) {
            return Surface(1e9, vec3(0.0));
        }
        point.y += clamp(middle, flock.step_height, max(flock.height, flock.step_height));
    }
    return surface_at(solid, point);
}

// A solid is convex, so going on to each tangent plane closes in on its surface as Newton's method does.
bool ray_meets_solid(uint solid, vec3 from, vec3 to) {
    for (int i = 0; i < 8; i++) {
        const Surface surface = surface_at(solid, from);
        const float closing = dot(surface.normal, from - to);
        if (closing <= surface.gap || surface.gap < 1e-4) {
            return i > 0 && surface.gap < 1e-4;
        }
        from += (to - from) * (surface.gap / closing);
    }
    return true;
}

// Returns how far the member can move without meeting one.
float avoid_solids() {
    const float seconds = max(flock.avoid_look_ahead, 2.0 * flock.seconds);
    const float look = speed * seconds + flock.avoid_clearance + 2.0 * BOIDS_FREE_MARGIN;
    float room = look;
    for (uint i = 0u; i < flock.solid_count; i++) {
        if (is_near_solid(i, position, look)) {
            const Surface surface = surface_of(i, position);
            const vec3 closing = solid_part(i, 4u).xyz - heading * speed;
            const float amount = urgency_of(surface.gap, dot(surface.normal, closing));
            avoid += surface.normal * amount;
            speedup = max(speedup, amount);
            room = min(room, surface.gap);
        }
    }
    return room - BOIDS_FREE_MARGIN - (walks() ? BOIDS_HERD_RADIUS : BOIDS_FREE_MARGIN);
}
