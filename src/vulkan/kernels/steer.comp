#version 450
// Steers and moves each member, from the sorted copy back into the flock, in the order of src/flock/kernel/kernel.h.
#include "common.glsl"
#include "member.glsl"
#include "avoid.glsl"
#include "habitat.glsl"
#include "sweep.glsl"
#include "ground.glsl"
#include "move.glsl"
#include "routes.glsl"
#include "rules.glsl"
#include "collide.glsl"

layout(std430, binding = GPU_BINDING_MEMBERS) writeonly restrict buffer Members { uvec4 members[]; };
layout(std430, binding = GPU_BINDING_SORTED) readonly restrict buffer Sorted { uvec4 sorted[]; };
layout(std430, binding = GPU_BINDING_SCRATCH) readonly restrict buffer Sums { vec4 sums[]; };

void sum_steering(uvec3 rows, float fear_before) {
    const vec4 offsets_and_count = sums[rows.x];
    const vec4 crowding_and_fear = sums[rows.y];
    apply_influences();
    if (HAS_GROUND && flock.has_hazard != 0u) {
        flee_fire();
    }
    if (HAS_GROUND && flock.smoke_columns > 0u) {
        avoid_smoke();
    }
    const vec3 frightened = position + unpackSnorm4x8(floatBitsToUint(sums[rows.z].w)).xyz * flock.neighbor_radius;
    const bool catches = crowding_and_fear.w * flock.fear_contagion > max(fear_before, alarm);
    update_fear(fear_before,
                catches && !is_hidden(frightened + vec3(0.0, eye_height(), 0.0)) ? crowding_and_fear.w : 0.0);
    follow_neighbors(offsets_and_count.xyz, crowding_and_fear.xyz, sums[rows.z].xyz, offsets_and_count.w);
    if (flock.vortex_radius > 0.0) {
        circle_vortex();
    }
    if (flock.wander_weight > 0.0) {
        wander();
    }
}

void main() {
    if (gl_GlobalInvocationID.x >= flock.count) {
        return;
    }
    const uvec3 rows = gl_GlobalInvocationID.x + uvec3(0u, 1u, 2u) * flock.count;
    const vec4 position_and_speed = uintBitsToFloat(sorted[rows.x]);
    const vec4 heading_and_fear = uintBitsToFloat(sorted[rows.y]);
    const uvec4 words = sorted[rows.z];
    position = position_and_speed.xyz;
    speed = position_and_speed.w;
    heading = heading_and_fear.xyz;
    id = words.x;
    layer = HAS_GROUND && flock.layer > 0u ? walked_layer() : 0u;

    const uint route = flock.route_count > 0u ? follow_route(distribute(words.z)) : 0u;
    sum_steering(rows, heading_and_fear.w);
    avoid_bounds();
    const float room = avoid_solids();
    avoid_ground();

    vec3 new_heading = turned_heading();
    float new_speed = eased_speed();
    const uint motion = next_motion(words.y, new_heading, new_speed);
    const Place place = collide(new_heading, new_speed, room);
    if (walks()) {
        new_heading.y = dot(new_heading.xz, place.slope);
        new_heading = unit_or(new_heading, vec3(1.0, 0.0, 0.0));
    }
    members[rows.x] = floatBitsToUint(vec4(place.point, new_speed));
    members[rows.y] = floatBitsToUint(vec4(new_heading, fear));
    members[rows.z] = uvec4(id, motion, route, 0u);
}
