/* Actions that walk, turn and wait. Each gives the body an order, and lets the agent sleep until that ends. */
#include "agent/body/body.h"
#include "agent/senses/sight.h"
#include "leaves/leaves.h"

enum { WANDER_ATTEMPTS = 8 };

/* Every walk begins with these ports. */
enum { SPEED, WITHIN, FIRST_OWN_PORT };

#define SPEED_PORT TW__PORT("speed", REAL, "In m/s; the agent's own if left out."), .maximum = 100
#define WITHIN_PORT(text, meters) TW__PORT("within", REAL, text), .initial = (meters), .maximum = TW__MAX_SIGHT_RANGE
#define PLACE_PORT(key, text) TW__PORT(key, VECTOR, text), .minimum = -TW__REACH, .maximum = TW__REACH

static uint32_t status_of_order(const tw_node_call* call, uint32_t status) {
    if (status == TW__ORDER_UNDER_WAY) {
        tw_node_wait(call, 0);
        return TW_STATUS_RUNNING;
    }
    return tw__status_of(status == TW__ORDER_DONE);
}

/* False once another node has taken the body over, as in a Parallel. */
static bool owns(const tw_node_call* call, const tw__order* order) {
    return order->status != TW__ORDER_NONE && order->node == call->node;
}

static void cancel_order(const tw_world* world, const tw_node_call* call, tw__order* order) {
    if (owns(call, order)) {
        tw__agent_touch(world, tw__calling_agent(world, call));
        order->status = TW__ORDER_NONE;
    }
}

static uint32_t await_order(const tw_world* world, const tw_node_call* call, tw__order* order) {
    const uint32_t status = owns(call, order) ? order->status : TW__ORDER_FAILED;
    if (status != TW__ORDER_UNDER_WAY) {
        cancel_order(world, call, order);
    }
    return status_of_order(call, status);
}

static void halt_walk(tw_world* world, const tw_node_call* call) {
    cancel_order(world, call, &tw__calling_agent(world, call)->walk.order);
}

static void halt_turn(tw_world* world, const tw_node_call* call) {
    cancel_order(world, call, &tw__calling_agent(world, call)->turn.order);
}

static uint32_t fail_walk(tw_world* world, const tw_node_call* call) {
    halt_walk(world, call);
    return TW_STATUS_FAILURE;
}

/* Starts a walk or goes on with it. `point` is null unless the goal is fixed. */
static uint32_t walk_to(tw_world* world, const tw_node_call* call, uint32_t goal, const double* point, double range) {
    tw__agent* agent = tw__calling_agent(world, call);
    double speed = (double)agent->def.speed;
    double within = 0;
    if (!tw__optional_number(call, SPEED, &speed) ||
        (goal != TW__GOAL_SAFETY && !tw__optional_number(call, WITHIN, &within))) {
        return fail_walk(world, call);
    }
    tw__walk_order walk = {
        .order = {.node = call->node, .goal = goal, .tolerance = (float)within},
        .speed = (float)speed,
        .search_range = (float)range,
    };
    if (point) {
        memcpy(walk.point, point, sizeof walk.point);
    }
    if (call->is_starting) {
        return status_of_order(call, tw__agent_walk(world, agent, walk));
    }
    if (owns(call, &agent->walk.order)) {
        tw__agent_amend_walk(world, agent, &walk);
    }
    return await_order(world, call, &agent->walk.order);
}

static const tw__port move_ports[] = {
    {SPEED_PORT},
    {WITHIN_PORT("It is there this many meters away.", "0.25")},
    {PLACE_PORT("goal", "Where to go, as x;y;z. Its home if left out.")},
};

static uint32_t move_to(tw_world* world, const tw_node_call* call) {
    double goal[3];
    memcpy(goal, tw__calling_agent(world, call)->home, sizeof goal);
    return tw__optional_point(call, FIRST_OWN_PORT, goal) ? walk_to(world, call, TW__GOAL_FIXED, goal, 0)
                                                          : fail_walk(world, call);
}

static const tw__port chase_ports[] = {{SPEED_PORT}, {WITHIN_PORT("It is there this many meters away.", "1")}};

static uint32_t move_to_target(tw_world* world, const tw_node_call* call) {
    return walk_to(world, call, TW__GOAL_TARGET, NULL, 0);
}

static uint32_t move_to_last_seen(tw_world* world, const tw_node_call* call) {
    return walk_to(world, call, TW__GOAL_LAST_SEEN, NULL, 0);
}

static const tw__port flee_ports[] = {{SPEED_PORT}};

static uint32_t flee_hazard(tw_world* world, const tw_node_call* call) {
    return walk_to(world, call, TW__GOAL_SAFETY, NULL, 0);
}

static const tw__port flames_ports[] = {
    {SPEED_PORT},
    {WITHIN_PORT("It stops this many meters from the flames.", "3")},
    {TW__PORT("range", REAL, "How far away flames may be, in meters."), .initial = "40",
     .maximum = TW__MAX_SIGHT_RANGE},
};

static uint32_t go_to_flames(tw_world* world, const tw_node_call* call) {
    double range = 0;
    return tw__optional_number(call, FIRST_OWN_PORT, &range) ? walk_to(world, call, TW__GOAL_FLAMES, NULL, range)
                                                             : fail_walk(world, call);
}

static const tw__port wander_ports[] = {
    {SPEED_PORT},
    {WITHIN_PORT("It is there this many meters away.", "0.25")},
    {TW__PORT("radius", REAL, "How far from the center it strays, in meters."), .initial = "10", .maximum = 1e4},
    {PLACE_PORT("center", "As x;y;z. Its home if left out.")},
};

/* 2 for a place that it can walk straight to, 1 for one behind a barrier, and 0 for one that is no good. */
static uint32_t rate_place(const tw_world* world, const tw__agent* agent, const double point[3]) {
    const tw__body body = tw__agent_body(&agent->def, agent->steepest);
    tw_ray_hit hit;
    if (!tw__can_stand(world, &body, point) ||
        tw__agent_hazard_at(world, agent, point[0], point[2], NULL) > agent->def.hazard_calm) {
        return 0;
    }
    return tw__sweep(world, &body, agent->def.position, point, TW__MEETS_ALL, &hit) ? 1 : 2;
}

static bool pick_place(const tw_world* world, const tw_node_call* call, double out_point[3]) {
    const tw__agent* agent = tw__calling_agent(world, call);
    double center[3] = {agent->home[0], agent->home[1], agent->home[2]};
    double radius = 0;
    if (!tw__optional_number(call, FIRST_OWN_PORT, &radius) || !tw__optional_point(call, FIRST_OWN_PORT + 1, center)) {
        return false;
    }
    uint32_t best = 0;
    for (uint32_t attempt = 0; attempt < WANDER_ATTEMPTS && best < 2; attempt++) {
        double turn = 0;
        double area = 0;
        tw_node_random(call, &turn);
        tw_node_random(call, &area);
        double point[3];
        point[0] = tw__clamp(center[0] + radius * sqrt(area) * tw__sin(2 * TW__PI * turn), -TW__REACH, TW__REACH);
        point[2] = tw__clamp(center[2] + radius * sqrt(area) * tw__cos(2 * TW__PI * turn), -TW__REACH, TW__REACH);
        point[1] = tw__agent_ground_height(world, &agent->def, point[0], point[2]);
        const uint32_t rating = rate_place(world, agent, point);
        if (rating > best) {
            best = rating;
            memcpy(out_point, point, sizeof point);
        }
    }
    return best > 0;
}

static uint32_t wander(tw_world* world, const tw_node_call* call) {
    double point[3];
    memcpy(point, tw__calling_agent(world, call)->walk.point, sizeof point);
    if (call->is_starting && !pick_place(world, call, point)) {
        return TW_STATUS_FAILURE;
    }
    return walk_to(world, call, TW__GOAL_FIXED, point, 0);
}

static uint32_t start_turn(tw_world* world, const tw_node_call* call, uint32_t goal, double heading, double degrees) {
    const tw__turn_order turn = {
        .order = {.node = call->node, .goal = goal, .tolerance = (float)(degrees * TW__RADIANS_PER_DEGREE)},
        .heading = tw__wrap_angle(heading),
    };
    return status_of_order(call, tw__agent_turn(world, tw__calling_agent(world, call), turn));
}

enum { FACE_WITHIN, FACE_HEADING, FACE_POINT, FACE_BY };

/* FaceTarget has only the first. */
static const tw__port face_ports[] = {
    {TW__PORT("within", REAL, "It is done this many degrees off."), .initial = "1", .maximum = 180},
    {TW__PORT("heading", REAL, "Degrees from +z toward +x."), .minimum = -1e6, .maximum = 1e6},
    {PLACE_PORT("point", "A place to face, as x;y;z, in place of a heading.")},
    {TW__PORT("by", REAL, "Degrees to add to either, or to its present heading."), .initial = "0", .minimum = -180,
     .maximum = 180},
};

static uint32_t face(tw_world* world, const tw_node_call* call) {
    tw__agent* agent = tw__calling_agent(world, call);
    if (!call->is_starting) {
        return await_order(world, call, &agent->turn.order);
    }
    double point[3] = {agent->def.position[0], agent->def.position[1], agent->def.position[2]};
    double within = 0;
    double by = 0;
    if (!tw__optional_number(call, FACE_WITHIN, &within) || !tw__optional_point(call, FACE_POINT, point) ||
        !tw__optional_number(call, FACE_BY, &by)) {
        return TW_STATUS_FAILURE;
    }
    double degrees = (double)tw__heading_toward(agent, point) / TW__RADIANS_PER_DEGREE;
    if (!tw__port_is_set(call, FACE_POINT) && !tw__optional_number(call, FACE_HEADING, &degrees)) {
        return TW_STATUS_FAILURE;
    }
    return start_turn(world, call, TW__GOAL_FIXED, (degrees + by) * TW__RADIANS_PER_DEGREE, within);
}

static uint32_t face_target(tw_world* world, const tw_node_call* call) {
    double within = 0;
    if (!call->is_starting) {
        return await_order(world, call, &tw__calling_agent(world, call)->turn.order);
    }
    return tw__optional_number(call, FACE_WITHIN, &within) ? start_turn(world, call, TW__GOAL_TARGET, 0, within)
                                                           : TW_STATUS_FAILURE;
}

static const tw__port wait_ports[] = {
    {TW__PORT("seconds", REAL, "How long; for good if left out."), .maximum = 1e9},
    {TW__PORT("spread", REAL, "Up to this many seconds more, at random."), .initial = "0", .maximum = 1e9},
};

/* Its state is the step in which it ends, or UINT64_MAX. */
static uint32_t wait_for_time(tw_world* world, const tw_node_call* call) {
    uint64_t* end = call->state;
    if (call->is_starting) {
        double seconds = -1;
        double spread = 0;
        double share = 0;
        if (!tw__optional_number(call, 0, &seconds) || !tw__optional_number(call, 1, &spread)) {
            return TW_STATUS_FAILURE;
        }
        if (spread > 0) {
            tw_node_random(call, &share);
        }
        *end = seconds < 0 ? UINT64_MAX : world->step + tw__steps_for(world, seconds + spread * share);
    }
    if (world->step >= *end) {
        return TW_STATUS_SUCCESS;
    }
    tw_node_wait(call, *end == UINT64_MAX ? 0 : *end);
    return TW_STATUS_RUNNING;
}

#define WALK(key, function, port_array, text) \
    TW__ACTION(key, function, text), TW__PORTS(port_array), .inputs = TW__INPUT_ORDERS, .halt = halt_walk

static const tw__leaf_type leaves[] = {
    {WALK("MoveTo", move_to, move_ports, "Walks to a place, or home.")},
    {WALK("MoveToTarget", move_to_target, chase_ports, "Follows the target, seen or not, until it is near.")},
    {WALK("MoveToLastSeen", move_to_last_seen, chase_ports, "Walks to where the agent last saw its target.")},
    {WALK("Wander", wander, wander_ports, "Walks to one random place near a center.")},
    {WALK("FleeHazard", flee_hazard, flee_ports, "Follows the way of escape until the agent is calm.")},
    {WALK("GoToFlames", go_to_flames, flames_ports, "Walks up to the nearest flames.")},
    {TW__ACTION("Face", face, "Turns to a heading, to a place, or by an angle."), TW__PORTS(face_ports),
     .inputs = TW__INPUT_ORDERS, .halt = halt_turn},
    {TW__ACTION("FaceTarget", face_target, "Turns to the target."), .ports = face_ports, .port_count = 1,
     .inputs = TW__INPUT_ORDERS, .halt = halt_turn},
    {TW__ACTION("Wait", wait_for_time, "Does nothing for a time."), TW__PORTS(wait_ports),
     .state_size = sizeof(uint64_t)},
};

const tw__node_library tw__movement_leaves = {.leaves = leaves, .leaf_count = TW__COUNT(leaves)};
