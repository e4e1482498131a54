// Turns a member toward its steering force, and sets its pace. src/flock/kernel/move.h explains each part.

float arousal() {
    return min(max(4.0 * fear, drive), 1.0);
}

// 1 - exp(-x), to within 0.02 at any x.
float approach(float x) {
    const float grown = x * (x * (x / 6.0 + 0.5) + 1.0);
    return grown / (grown + 1.0);
}

vec3 unit(vec3 vector) {
    return vector / length_of(vector);
}

vec3 bend_if_opposed(vec3 way, float pressure) {
    const float along = dot(way, heading);
    const vec3 side = vec3(heading.z + 0.5 * heading.y, 0.0, -heading.x);
    return along < (pressure > 0.0 ? 0.0 : -0.98) ? unit(way - heading * along + side * 0.001) : way;
}

vec3 limit_pitch(vec3 way) {
    if (flock.pitch_sine >= 1.0 || abs(way.y) <= flock.pitch_sine) {
        return way;
    }
    const vec3 level = unit(vec3(way.x + 1e-7, 0.0, way.z)) * flock.pitch_cosine;
    return vec3(level.x, clamp(way.y, -flock.pitch_sine, flock.pitch_sine), level.z);
}

vec3 turned_heading() {
    const vec3 climbs = vec3(1.0, walks() ? 0.0 : 1.0, 1.0);
    const float pressure = max(urgency, speedup);
    const vec3 swerving = avoid * (BOIDS_AVOID_WEIGHT * max(length_of(desired * climbs), 1e-6));
    const vec3 way = bend_if_opposed(unit((desired + swerving) * climbs), pressure);
    float rate = flock.turn_rate * boost(fear, flock.fear_turn_rate) * boost(pressure, flock.avoid_turn_rate);
    rate *= walks() ? max(max(arousal(), pressure), 0.2) : 1.0;
    const vec3 turned = mix(heading, way, approach(rate * flock.seconds));
    return limit_pitch(dot(turned, turned) < 1e-10 ? heading : unit(turned));
}

float eased_speed() {
    float wanted = flock.speed * (1.0 + trait_of(id, BOIDS_TRAIT_SPEED) * flock.speed_variation);
    if (walks()) {
        const float strolls = clamp(1.0 + 2.0 * wave(id * BOIDS_TRAIT_PHASE + flock.graze_phase), 0.0, 2.0);
        wanted = mix(strolls * flock.graze_speed, wanted, arousal());
    }
    wanted *= boost(fear, flock.fear_speed) * boost(speedup, flock.avoid_speed);
    const float eased = mix(speed, wanted, flock.speed_rise);
    return eased < 1e-6 ? 0.0 : eased;
}

uint next_motion(uint motion, vec3 new_heading, float new_speed) {
    const uint beat = uint(clamp(new_speed * flock.seconds * (65536.0 / flock.beat_length) + 0.5, 0.0, 65535.0));
    const float balance = cross(heading, new_heading).y * new_speed / (BOIDS_BANK_GRAVITY * flock.seconds);
    const float wanted = clamp(balance, -flock.max_bank, flock.max_bank) * BOIDS_BANK_PER_RADIAN;
    const int bank = flock.max_bank > 0.0 ? int(mix(float(int(motion) >> 16), wanted, flock.bank_rise)) : 0;
    return ((motion + beat) & 0xFFFFu) | uint(bank) << 16;
}
