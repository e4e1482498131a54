/* Bodies: their poses, the orders that leaves give them, and the steering that carries those out. */
#ifndef TW_AGENT_BODY_BODY_H
#define TW_AGENT_BODY_BODY_H

#include "agent/agent.h"
#include "space/query/body.h"

/* The same angle from -pi to pi. It must lie within 1e9 either way. */
float tw__wrap_angle(double angle);

/* The heading of a vector that is not 0, as good as a float can hold and much sooner than by tw__atan2. */
float tw__heading_of(tw__vec2 way);

static inline tw__vec2 tw__heading_vector(float heading) {
    return (tw__vec2){(float)tw__sin((double)heading), (float)tw__cos((double)heading)};
}

static inline double tw__distance_on_map(const double from[3], const double to[3]) {
    return sqrt((to[0] - from[0]) * (to[0] - from[0]) + (to[2] - from[2]) * (to[2] - from[2]));
}

/* What space needs to know of its body. `steepest` is `max_slope` as rise over run, which an agent keeps. */
tw__body tw__agent_body(const tw_agent_def* def, float steepest);

/* The heading from an agent to a point, or its present one if it stands there. */
float tw__heading_toward(const tw__agent* agent, const double point[3]);

/* The height of the terrain or of its floor at a point, or its present one in a world without ground. */
static inline double tw__agent_ground_height(const tw_world* world, const tw_agent_def* def, double x, double z) {
    return tw__has_ground(world) ? tw__clamp((double)tw__surface_at(world, def->layer, x, z), -TW__REACH, TW__REACH)
                                 : def->position[1];
}

/* Moves it, at the height given, as part of the step `world->step`, or ahead of it. Either way trees notice at their
 * next tick. Returns whether the pose changed, and then the caller must publish it. */
bool tw__agent_move(tw_world* world, tw__agent* agent, const double position[3], float heading, bool is_after_ticks);
void tw__agent_teleport(tw_world* world, tw__agent* agent, const double position[3], float heading);

/* Makes the pose agree with the definition and the ground, after either changed. */
void tw__agent_settle(tw_world* world, tw__agent* agent);

/* Has the next step see whether a body with built-in movement still has a floor and room. */
static inline void tw__agent_unsettle(tw_world* world, const tw__agent* agent) {
    tw__agent_set_member(world, agent, TW__AGENTS_UNSETTLED, agent->def.movement == TW_MOVEMENT_BUILT_IN);
}

void tw__agents_ground_changed(tw_world* world, const tw__ground_change* change);

/* Before agents sense: drops those that have lost their floor, and frees those that something has closed over. */
void tw__agents_make_room(tw_world* world);

/* Whether the water in the cell where it stands is deeper than it wades. */
bool tw__agent_is_too_deep(const tw_world* world, const tw__agent* agent);

/* Whether no barrier stands between an agent and its target, which must also be within a distance if it is on another
 * layer. */
bool tw__agent_reaches_agent(const tw_world* world, const tw__agent* agent, const tw__agent* target, float distance);

/* Whether no barrier stands between an agent and a place at foot level. The wall cell or the solid that holds the place
 * does not count. */
bool tw__agent_reaches_place(const tw_world* world, const tw__agent* agent, const double place[3]);

/* The same for a point of x and z on its own layer. */
bool tw__agent_reaches_point(const tw_world* world, const tw__agent* agent, const double point[2]);

/* Whether its reach toward such a point meets a barrier. If so it gives the position `depth` meters past the face. */
bool tw__agent_meets_face(const tw_world* world, const tw__agent* agent, const double point[2], double depth,
                          double out_position[3]);

/* For bulk calls: check the ids and the poses, then read them. A pose gives its heading as the result. */
tw_result tw__check_agents(const tw_world* world, const tw__value* ids);
tw__agent* tw__listed_agent(const tw_world* world, const tw__value* ids, uint32_t index);
tw_result tw__check_poses(const tw_world* world, const double origin[3], const tw__value* poses);
float tw__pose_at(const double origin[3], const tw__value* poses, uint32_t index, double out_position[3]);

static inline bool tw__agent_has_orders(const tw__agent* agent) {
    return agent->is_wading_out || agent->walk.order.status == TW__ORDER_UNDER_WAY ||
           agent->turn.order.status == TW__ORDER_UNDER_WAY;
}

/* Each returns a TW__ORDER_*. An order that is under way takes the place of the last; one that is done or has failed
 * at once leaves that alone. */
uint32_t tw__agent_walk(tw_world* world, tw__agent* agent, tw__walk_order walk);
uint32_t tw__agent_turn(tw_world* world, tw__agent* agent, tw__turn_order turn);

/* Takes the speed, the limits and any fixed goal of `walk` into the one that it has. */
void tw__agent_amend_walk(tw_world* world, tw__agent* agent, const tw__walk_order* walk);

/* Before the trees tick: brings each goal up to date, and ends the orders that are done. */
void tw__agents_update_orders(tw_world* world);

/* After they have: carries the orders out for one step. */
void tw__agents_move(tw_world* world);

/* Turns `direction`, a unit vector toward the goal of its walk, to one in which it can go `stride` meters. `distance`
 * is how far it has left to go. False if it should give up. */
bool tw__agent_steer(tw_world* world, tw__agent* agent, float distance, float stride, tw__vec2* direction);

#endif
