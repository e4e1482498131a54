/* What an agent can reach. It reaches out at its `height`, so over a low wall but not through a high one. */
#include "agent/body/body.h"
#include "space/query/ray.h"

#define LEAST_HEIGHT 0.1F /* m, so that a reach does not graze the ground */

static void raise_to_height(const tw_agent_def* def, const double feet[3], double out_position[3]) {
    const float height = tw__maxf(tw__maxf(def->height, def->step_height), LEAST_HEIGHT);
    out_position[0] = feet[0];
    out_position[1] = tw__min(feet[1] + (double)height, TW__REACH);
    out_position[2] = feet[2];
}

bool tw__agent_reaches_agent(const tw_world* world, const tw__agent* agent, const tw__agent* target, float distance) {
    double from[3];
    double to[3];
    raise_to_height(&agent->def, agent->def.position, from);
    raise_to_height(&target->def, target->def.position, to);
    return (target->def.layer == agent->def.layer ||
            tw__length3(tw__offset3(target->def.position, agent->def.position)) <= distance) &&
           !tw__ray_is_blocked(world, from, to, agent->def.mask, 0);
}

/* The ray starts at the place, since a ray passes out of what it starts in. */
bool tw__agent_reaches_place(const tw_world* world, const tw__agent* agent, const double place[3]) {
    double from[3];
    double to[3];
    raise_to_height(&agent->def, place, from);
    raise_to_height(&agent->def, agent->def.position, to);
    return !tw__ray_is_blocked(world, from, to, agent->def.mask, 0);
}

bool tw__agent_reaches_point(const tw_world* world, const tw__agent* agent, const double point[2]) {
    const double height = tw__agent_ground_height(world, &agent->def, point[0], point[1]);
    return tw__agent_reaches_place(world, agent, (double[]){point[0], height, point[1]});
}

bool tw__agent_meets_face(const tw_world* world, const tw__agent* agent, const double point[2], double depth,
                          double out_position[3]) {
    const double height = tw__agent_ground_height(world, &agent->def, point[0], point[1]);
    double from[3];
    double to[3];
    tw_ray_hit hit;
    raise_to_height(&agent->def, agent->def.position, from);
    raise_to_height(&agent->def, (double[]){point[0], height, point[1]}, to);
    if (!tw__ray_cast(world, from, to, agent->def.mask, 0, &hit)) {
        return false;
    }
    const double share =
        tw__max((double)hit.distance + depth, 0) / tw__max((double)tw__length3(tw__offset3(to, from)), 1e-6);
    for (int axis = 0; axis < 3; axis++) {
        out_position[axis] = tw__clamp(from[axis] + (to[axis] - from[axis]) * share, -TW__REACH, TW__REACH);
    }
    return true;
}
