#version 450
#include "frame.glsl"
#include "species.glsl"
#include "tw_flock.glsl"
#include "tw_swim.glsl"

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec4 in_color;
layout(location = 3) in float in_limb;
layout(location = 4) in vec3 place;
layout(location = 5) in uint look;
layout(location = 6) in vec3 heading;
layout(location = 7) in uint motion;

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec4 body; // the unbent position, and whether it is a limb
layout(location = 3) out vec4 paint;
layout(location = 4) flat out uint variant;

void animate(float phase) {
    float beat = 6.2831853 * phase;
    if (draw.species == FISH) {
        tw_swim(position, normal, phase, TW_SWIM_WEIGHTS, 0.8);
    } else if (draw.species == SHARK) {
        tw_swim(position, normal, phase, vec4(0.005, 0.05, 0.09, 0.12), 0.6);
    } else if (draw.species == BIRD) {
        tw_flap(position, normal, phase, vec3(0.75, 1.3, 0.04));
    } else if (draw.species == DIVER) {
        position.y += in_limb * sign(position.x) * sin(beat + position.z * 3.0) * min(position.z, 0.0) * 0.25;
    } else {
        // A deer trots on diagonal pairs of legs.
        float pair = sign(position.x * position.z);
        position.z += in_limb * pair * sin(beat) * max(0.5 - position.y, 0.0) * 0.5;
    }
}

void main() {
    position = in_position;
    normal = in_normal;
    animate(tw_flock_phase(motion));
    float bank = tw_flock_bank(motion);
    position = place + tw_flock_orient(position, heading, bank) * tw_flock_scale(look);
    normal = tw_flock_orient(normal, heading, bank);
    body = vec4(in_position, in_limb);
    paint = in_color;
    variant = tw_flock_variant(look);
    gl_Position = project(position);
}
