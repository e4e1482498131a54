// The member that an invocation steers, and what the rules ask of it.

layout(std430, binding = GPU_BINDING_INPUTS) readonly restrict buffer Inputs { vec4 inputs[]; };

// As the step found it.
vec3 position;
vec3 heading;
float speed;
uint id;
uint layer = 0u; // that it walks on

vec3 desired = vec3(0.0);  // where it would like to go, weighted
vec3 avoid = vec3(0.0); // away from what it is about to hit
float urgency = 0.0;    // 0 to 1, turns harder
float speedup = 0.0;      // 0 to 1, speeds up
float alarm = 0.0;      // 0 to 1, the fear that it has cause for
float fear = 0.0;       // after this step
float on_route = 0.0;   // 1 frees it from home and the vortex
float drive = 0.0;      // 0 to 1, stops a herd from grazing

bool walks() {
    return flock.kind == GPU_KIND_HERD;
}

bool swims() {
    return flock.medium == GPU_MEDIUM_WATER;
}

float eye_height() {
    return walks() ? BOIDS_EYE_SHARE * flock.height : 0.0;
}

// Never quite 0, so that it can divide.
float length_of(vec3 vector) {
    return sqrt(dot(vector, vector) + 1e-20);
}

float saturate(float value) {
    return clamp(value, 0.0, 1.0);
}

// From 1 at a level of 0 to `factor` at a level of 1.
float boost(float level, float factor) {
    return 1.0 + level * (factor - 1.0);
}

// Within 0.06 of the sine of a phase in 2^32ths of a turn.
float wave(uint phase) {
    const float half_turns = float(int(phase)) * (1.0 / 2147483648.0);
    return 4.0 * half_turns * (1.0 - abs(half_turns));
}

void swerve(vec3 away, float amount) {
    avoid += away * amount;
    urgency = max(urgency, amount);
}
