// Runs one function of the includes on each probe. probe.h says what goes in and what comes out.
struct Probe {
    vec4 position;
    vec4 normal;
    vec4 weights;
    uint function;
    float phase;
    uint look;
    uint motion;
};

Probe run(Probe probe) {
    vec3 position = probe.position.xyz;
    vec3 normal = probe.normal.xyz;
    vec4 weights = probe.weights;
    float phase = probe.phase + tw_flock_phase(probe.motion);
    if (probe.function == 0u) {
        tw_swim(position, normal, phase, weights, 0.8);
    } else if (probe.function == 1u) {
        tw_swim(position, normal, phase, TW_SWIM_WEIGHTS, 0.8);
    } else if (probe.function == 2u) {
        tw_flap(position, normal, phase, weights.xyz);
    } else if (probe.function == 3u) {
        position = tw_flock_orient(position, normal, tw_flock_bank(probe.motion)) * tw_flock_scale(probe.look);
        probe.look = tw_flock_variant(probe.look);
    } else if (probe.function == 4u) {
        position = tw_burn_albedo(position, weights, phase);
        normal = tw_burn_glow(weights, phase);
    } else if (probe.function == 5u) {
        position = tw_burn_shrink(position, normal, weights, phase);
    } else {
        position = tw_burn_distant(weights, position.xz, phase, position.y, 200.0);
        normal.xy = tw_burn_uv(normal.xz, vec2(-10.0, 20.0), vec2(100.0, 50.0));
    }
    probe.position = vec4(position, 0.0);
    probe.normal = vec4(normal, 0.0);
    return probe;
}
