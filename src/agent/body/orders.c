/* Walks and turns. A body keeps its goal up to date and tells the tree only when an order ends. */
#include "agent/body/body.h"
#include "field/hazard/hazard.h"
#include "space/query/water.h"

/* m that a fleeing agent's goal lies ahead of it. */
#define FLEE_LOOKAHEAD 4.0

/* m that it runs before it looks for the way of escape again. */
#define FLEE_REPLAN_DISTANCE 0.4

/* m within which two places are the same. */
#define SAME_PLACE 1e-3

/* The cosine of the angle beyond which a body turns before it walks. */
#define TURNS_ON_THE_SPOT 0.5F

enum { PREFETCH_LEAD = 8 }; /* agents */

static void aim_along(const tw_world* world, const tw__agent* agent, tw__walk_order* walk, tw__vec2 direction,
                      double length) {
    walk->point[0] = tw__clamp(agent->def.position[0] + (double)direction.x * length, -TW__REACH, TW__REACH);
    walk->point[2] = tw__clamp(agent->def.position[2] + (double)direction.z * length, -TW__REACH, TW__REACH);
    walk->point[1] = tw__agent_ground_height(world, &agent->def, walk->point[0], walk->point[2]);
}

static TW__NOINLINE uint32_t aim_at_safety(const tw_world* world, const tw__agent* agent, tw__walk_order* walk) {
    const double seconds = tw__min(TW__HAZARD_SAMPLE_INTERVAL, FLEE_REPLAN_DISTANCE / tw__max((double)walk->speed, 1));
    if (walk->steps % tw__steps_for(world, seconds) != 0) {
        return TW__ORDER_UNDER_WAY;
    }
    tw__vec2 escape;
    const float level = tw__agent_hazard_at(world, agent, agent->def.position[0], agent->def.position[2], &escape);
    aim_along(world, agent, walk, escape, FLEE_LOOKAHEAD);
    return level <= agent->def.hazard_calm ? TW__ORDER_DONE : TW__ORDER_UNDER_WAY;
}

static TW__NOINLINE uint32_t aim_at_flames(const tw_world* world, const tw__agent* agent, tw__walk_order* walk) {
    const double* position = agent->def.position;
    const bool seems_there = tw__distance_on_map(position, walk->point) <= (double)walk->order.tolerance;
    if (!seems_there && walk->steps % tw__steps_for(world, TW__HAZARD_PERIOD) != 0) {
        return TW__ORDER_UNDER_WAY;
    }
    tw_hazard_flames flames;
    if (!world->agents->perception.sees_flames ||
        !tw__hazard_find_flames(world, agent->def.layer, position[0], position[2], walk->search_range, &flames)) {
        return TW__ORDER_FAILED;
    }
    aim_along(world, agent, walk, (tw__vec2){flames.direction[0], flames.direction[1]}, (double)flames.distance);
    const bool is_there =
        flames.distance <= walk->order.tolerance && tw__agent_reaches_point(world, agent, flames.point);
    return is_there ? TW__ORDER_DONE : TW__ORDER_UNDER_WAY;
}

/* Whether no barrier stands between an agent and a goal that is within its tolerance on the map. */
static TW__NOINLINE bool reaches_goal(const tw_world* world, const tw__agent* agent, const tw__walk_order* walk,
                                      double distance) {
    switch (walk->order.goal) {
    case TW__GOAL_TARGET:
        return tw__agent_reaches_agent(world, agent, tw__target_of(world, agent),
                                       walk->order.tolerance + (float)SAME_PLACE);
    case TW__GOAL_LAST_SEEN:
        return tw__agent_reaches_place(world, agent, walk->point);
    default:
        return distance <= SAME_PLACE ||
               tw__agent_reaches_point(world, agent, (double[]){walk->point[0], walk->point[2]});
    }
}

/* Brings the point of a walk up to date, and returns the status that the walk now has. */
TW__INLINE uint32_t aim_walk(const tw_world* world, const tw__agent* agent, tw__walk_order* walk) {
    const tw__agent* target = tw__target_of(world, agent);
    switch (walk->order.goal) {
    case TW__GOAL_SAFETY:
        return aim_at_safety(world, agent, walk);
    case TW__GOAL_FLAMES:
        return aim_at_flames(world, agent, walk);
    case TW__GOAL_TARGET:
        if (!target) {
            return TW__ORDER_FAILED;
        }
        memcpy(walk->point, target->def.position, sizeof walk->point);
        break;
    case TW__GOAL_LAST_SEEN:
        if (agent->seen_stamp == 0) {
            return TW__ORDER_FAILED;
        }
        memcpy(walk->point, agent->seen_position, sizeof walk->point);
        break;
    default:
        break;
    }
    const double distance = tw__distance_on_map(agent->def.position, walk->point);
    const bool is_there =
        distance <= (double)walk->order.tolerance + SAME_PLACE && reaches_goal(world, agent, walk, distance);
    return is_there ? TW__ORDER_DONE : TW__ORDER_UNDER_WAY;
}

static uint32_t aim_turn(const tw_world* world, const tw__agent* agent, tw__turn_order* turn) {
    if (turn->order.goal == TW__GOAL_TARGET) {
        const tw__agent* target = tw__target_of(world, agent);
        if (!target) {
            return TW__ORDER_FAILED;
        }
        turn->heading = tw__heading_toward(agent, target->def.position);
    }
    const float left = tw__wrap_angle((double)(turn->heading - agent->def.heading));
    return fabsf(left) <= turn->order.tolerance + 1e-5F ? TW__ORDER_DONE : TW__ORDER_UNDER_WAY;
}

float tw__heading_toward(const tw__agent* agent, const double point[3]) {
    const double x = point[0] - agent->def.position[0];
    const double z = point[2] - agent->def.position[2];
    return x * x + z * z > 1e-12 ? tw__heading_of((tw__vec2){(float)x, (float)z}) : agent->def.heading;
}

static void notify_replaced(tw_world* world, const tw__agent* agent, const tw__order* old) {
    if (old->status != TW__ORDER_NONE) {
        tw__agent_notify(world, agent, TW__INPUT_ORDERS);
    }
}

uint32_t tw__agent_walk(tw_world* world, tw__agent* agent, tw__walk_order walk) {
    walk.order.status = aim_walk(world, agent, &walk);
    if (walk.order.status == TW__ORDER_UNDER_WAY) {
        notify_replaced(world, agent, &agent->walk.order);
        tw__agent_touch(world, agent);
        agent->walk = walk;
        tw__agent_set_member(world, agent, TW__AGENTS_MOVING, true);
    }
    return walk.order.status;
}

void tw__agent_amend_walk(tw_world* world, tw__agent* agent, const tw__walk_order* walk) {
    tw__walk_order* own = &agent->walk;
    const bool has_widened = walk->order.tolerance > own->order.tolerance && own->order.status == TW__ORDER_UNDER_WAY;
    tw__agent_touch(world, agent);
    own->speed = walk->speed;
    own->order.tolerance = walk->order.tolerance;
    own->search_range = walk->search_range;
    if (walk->order.goal == TW__GOAL_FIXED && memcmp(own->point, walk->point, sizeof own->point) != 0) {
        memcpy(own->point, walk->point, sizeof own->point);
        own->order.status = aim_walk(world, agent, own);
        tw__agent_set_member(world, agent, TW__AGENTS_MOVING, true);
    } else if (has_widened) {
        own->order.status = aim_walk(world, agent, own);
    }
}

uint32_t tw__agent_turn(tw_world* world, tw__agent* agent, tw__turn_order turn) {
    turn.order.status = aim_turn(world, agent, &turn);
    if (turn.order.status == TW__ORDER_UNDER_WAY) {
        notify_replaced(world, agent, &agent->turn.order);
        tw__agent_touch(world, agent);
        agent->turn = turn;
        tw__agent_set_member(world, agent, TW__AGENTS_MOVING, true);
    }
    return turn.order.status;
}

static float turned_toward(const tw_world* world, const tw__agent* agent, float heading) {
    const float most = agent->def.turn_rate * world->step_seconds;
    const float left = tw__wrap_angle((double)(heading - agent->def.heading));
    return fabsf(left) <= most ? heading : tw__wrap_angle((double)(agent->def.heading + (left < 0 ? -most : most)));
}

/* Takes one step of a walk, and turns that way unless a turn is under way. False if the walk must be given up. */
static bool take_stride(tw_world* world, tw__agent* agent, double position[3], float* heading) {
    const tw__walk_order* walk = &agent->walk;
    const double distance = tw__distance_on_map(position, walk->point);
    /* A walk that is within its tolerance and not done has a barrier before its goal, and must go all the way. */
    const float tolerance = distance > (double)walk->order.tolerance ? walk->order.tolerance : 0;
    const float left = tw__maxf((float)distance - tolerance, 0);
    /* It goes well inside the tolerance, so that a target that walks away cannot keep just outside. */
    const float stride = tw__minf(walk->speed * world->step_seconds, (float)distance - tolerance / 2);
    if (distance < SAME_PLACE) {
        return walk->order.goal == TW__GOAL_SAFETY;
    }
    tw__vec2 way = {(float)((walk->point[0] - position[0]) / distance),
                    (float)((walk->point[2] - position[2]) / distance)};
    if (!tw__agent_steer(world, agent, left, stride, &way)) {
        /* Somebody who is trapped by fire keeps trying. */
        return walk->order.goal == TW__GOAL_SAFETY;
    }
    const float ahead = agent->forward.x * way.x + agent->forward.z * way.z;
    if (agent->turn.order.status != TW__ORDER_UNDER_WAY && ahead < 0.999999F) {
        const float wanted = tw__heading_of(way);
        *heading = turned_toward(world, agent, wanted);
        if (*heading != wanted && ahead < TURNS_ON_THE_SPOT) {
            return true;
        }
    }
    position[0] = tw__clamp(position[0] + (double)(way.x * stride), -TW__REACH, TW__REACH);
    position[2] = tw__clamp(position[2] + (double)(way.z * stride), -TW__REACH, TW__REACH);
    return true;
}

static void set_status(tw_world* world, const tw__agent* agent, tw__order* order, uint32_t status) {
    order->status = status;
    if (status != TW__ORDER_UNDER_WAY) {
        tw__agent_notify(world, agent, TW__INPUT_ORDERS);
    }
}

/* Takes one step straight toward its refuge. If that way has closed, it will look for another. */
static TW__NOINLINE void wade_out(tw_world* world, tw__agent* agent, double position[3], float* heading) {
    const bool is_walking = agent->walk.order.status == TW__ORDER_UNDER_WAY;
    const double stride =
        (double)(tw__maxf(agent->def.speed, is_walking ? agent->walk.speed : 0) * world->step_seconds);
    const double distance = tw__distance_on_map(position, agent->refuge);
    const double share = distance > stride ? stride / distance : 1;
    const double to[3] = {position[0] + (agent->refuge[0] - position[0]) * share, position[1],
                          position[2] + (agent->refuge[2] - position[2]) * share};
    const tw__body body = tw__body_on_any_ground(tw__agent_body(&agent->def, agent->steepest));
    tw_ray_hit hit;
    if (tw__sweep(world, &body, position, to, TW__MEETS_ALL, &hit) || share == 1) {
        agent->is_wading_out = false;
        tw__agent_unsettle(world, agent);
    }
    *heading = turned_toward(world, agent, tw__heading_toward(agent, agent->refuge));
    memcpy(position, hit.position, sizeof hit.position);
}

static void move_body(tw_world* world, tw__agent* agent) {
    double position[3] = {agent->def.position[0], agent->def.position[1], agent->def.position[2]};
    float heading = agent->def.heading;
    if (agent->turn.order.status == TW__ORDER_UNDER_WAY) {
        heading = turned_toward(world, agent, agent->turn.heading);
    }
    tw__agent_touch(world, agent);
    if (agent->is_wading_out) {
        wade_out(world, agent, position, &heading);
    } else if (agent->walk.order.status == TW__ORDER_UNDER_WAY && !take_stride(world, agent, position, &heading)) {
        set_status(world, agent, &agent->walk.order, TW__ORDER_FAILED);
    }
    tw__agent_move(world, agent, position, heading, true);
}

TW__INLINE void prefetch_ahead(const tw_world* world, const tw__agent* agent) {
    if (tw__agent_index(world, agent) + PREFETCH_LEAD < world->agents->pool.slots.count) {
        TW__PREFETCH(agent[PREFETCH_LEAD].def.position);
        tw__prefetch_range(&agent[PREFETCH_LEAD].turn, sizeof agent->turn + offsetof(tw__walk_order, blocked_at));
    }
}

void tw__agents_update_orders(tw_world* world) {
    TW__AGENTS_EACH (world, TW__AGENTS_MOVING, agent) {
        prefetch_ahead(world, agent);
        tw__agent_touch(world, agent);
        if (agent->walk.order.status == TW__ORDER_UNDER_WAY) {
            agent->walk.steps++;
            set_status(world, agent, &agent->walk.order, aim_walk(world, agent, &agent->walk));
        }
        if (agent->turn.order.status == TW__ORDER_UNDER_WAY) {
            set_status(world, agent, &agent->turn.order, aim_turn(world, agent, &agent->turn));
        }
        if (!tw__agent_has_orders(agent)) {
            tw__agent_set_member(world, agent, TW__AGENTS_MOVING, false);
        }
    }
}

static void publish_move(tw_world* world, const tw__agent* agent) {
    tw__agent_publish_position(world, agent);
    if (agent->def.wading_depth > 0) {
        tw__agent_set_member(world, agent, TW__AGENTS_WADING, agent->def.position[1] < (double)tw__water_level(world));
    }
}

/* Heights are set in a separate loop, so that the CPU can overlap the reads of the terrain. */
static void move_block(tw_world* world, uint32_t block) {
    tw__agent* moved[64];
    uint32_t count = 0;
    for (uint64_t bits = world->agents->blocks.items[block].sets[TW__AGENTS_MOVING]; bits != 0; bits &= bits - 1) {
        tw__agent* agent = tw__agent_at(world, block << 6 | tw__lowest_bit(bits));
        if (agent->def.movement == TW_MOVEMENT_BUILT_IN) {
            move_body(world, agent);
            moved[count++] = agent;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        double* position = moved[i]->def.position;
        position[1] = tw__agent_ground_height(world, &moved[i]->def, position[0], position[2]);
    }
    for (uint32_t i = 0; i < count; i++) {
        publish_move(world, moved[i]);
    }
}

void tw__agents_move(tw_world* world) {
    for (uint32_t block = 0; world->agents->set_sizes[TW__AGENTS_MOVING] > 0 && block < world->agents->blocks.count;
         block++) {
        move_block(world, block);
    }
}
