// What every kernel starts with.
#include "../../flock/constants.h"
#include "../layout.h"

layout(local_size_x = GPU_GROUP) in;

layout(std140, binding = GPU_BINDING_STEP) uniform Step {
    gpu_step flock;
};

// From -1 to 1.
float trait_of(uint id, uint trait) {
    return float(int(id * trait)) * (1.0 / 2147483648.0);
}

vec3 unit_or(vec3 vector, vec3 fallback) {
    const float squared = dot(vector, vector);
    return squared > 1e-20 ? vector * inversesqrt(squared) : fallback;
}
