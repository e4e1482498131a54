// What every kernel starts with.
#include "../layout.h"

layout(local_size_x = GPU_GROUP) in;

layout(std140, binding = GPU_BINDING_STEP) uniform Step {
    gpu_step flock;
};

// What is fixed by a member's id, as in src/flock/state.h.
const uint TRAIT_HEIGHT = 0x9E3779B9u;
const uint TRAIT_SPEED = 0x6A09E667u;
const uint TRAIT_RING = 0xBB67AE85u;
const uint TRAIT_SIZE = 0xA54FF53Bu;
const uint TRAIT_VARIANT = 0x510E527Fu;
const uint TRAIT_ROUTE = 0x9B05688Du;
const uint TRAIT_PHASE = 0x5BE0CD19u;
const uint TRAIT_ANGLE = 0xCBBB9D5Du;

// From -1 to 1.
float trait_of(uint id, uint trait) {
    return float(int(id * trait)) * (1.0 / 2147483648.0);
}

vec3 unit_or(vec3 vector, vec3 fallback) {
    const float squared = dot(vector, vector);
    return squared > 1e-20 ? vector * inversesqrt(squared) : fallback;
}
