/* Time-sliced sight. An agent has a check for each different sight node of its tree, which is kept fresh whether or
 * not the node is ticked. So a node finds its answer ready, and neither caching nor sleep can change a ray. */
#ifndef TW_AGENT_SENSES_SIGHT_H
#define TW_AGENT_SENSES_SIGHT_H

#include "agent/agent.h"

#define TW__MAX_SIGHT_RANGE 1e4
#define TW__MAX_SIGHT_INTERVAL 60

/* An agent's checks and its index both fit in a few bits of a key or a token. */
enum { TW__CHECK_BITS = 7, TW__AGENT_BITS = 20 };

/* The last two are searches: they try one candidate in each step, from the nearest on, until one is visible. */
enum { TW__SIGHT_TARGET, TW__SIGHT_FLAMES, TW__SIGHT_ENEMY };

/* The parameters of a check. It has no padding, so equal ones have equal bytes. */
typedef struct tw__sight_query {
    uint32_t kind;     /* TW__SIGHT_* */
    uint32_t interval; /* steps, 1 or more */
    uint32_t mask;
    float range;
    float cone; /* radians */
    float eye_height;
    float target_height; /* below 0 for the target's own */
    float clarity;
} tw__sight_query;

typedef struct tw__sight_check {
    tw__sight_query query;
    uint32_t agent; /* UINT32_MAX once it is dropped */
    float cone_limit;
    uint64_t due_at;       /* the step by which it must have its next ray */
    uint64_t valid_from;   /* rays of earlier steps count for nothing */
    uint64_t asked_stamp;  /* 1 + the step of its last ray, or 0 if it has had none since `valid_from` */
    uint64_t cast_stamp;   /* the same, but a search may take its turn and need no ray */
    uint64_t taken_stamp;  /* 1 + the step in which `held` came in */
    uint64_t result_stamp; /* 1 + the step of the ray of `held` */
    uint64_t answer_stamp; /* the same for the host's answer that waits for the next step */
    float clarity;         /* along the ray of `held` */
    uint8_t held;          /* TW_SIGHT_*, by the rays alone */
    uint8_t sight;         /* TW_SIGHT_*, as nodes see it in this step */
    bool is_open;          /* it passed the tests of range and cone, so it needs a ray */
    bool is_blocked;       /* the host's answer */
    bool is_stale;         /* the agent was forced since its last ray, so the next node to read it casts one */

    /* For searches. */
    bool is_searching;
    bool is_waiting;    /* for the host to answer */
    uint64_t candidate; /* the rank of the candidate that was tried last */
    tw_id enemy;
    double flames[3]; /* the candidate */
    double seen_flames[3];
} tw__sight_check;

/* Cached for a step: who stands for a pile of agents in a search for an enemy. */
typedef struct tw__pile {
    uint64_t stamp;
    uint32_t number;
    uint32_t leaders[2]; /* the first that has a team and the first of another team, or UINT32_MAX */
    bool is_level;       /* or else its agents stand at different heights, and each counts */
} tw__pile;

typedef struct tw__sight {
    TW__ARRAY(tw__sight_check) checks; /* a run for each agent */
    tw__pages check_pages;
    uint32_t dropped_checks;
    tw__events requests;
    uint32_t new_requests; /* those of the last step, which end the readable ones */

    /* Scratch. */
    TW__ARRAY(uint64_t) keys;
    TW__ARRAY(const tw__sight_check*) watching; /* the open checks of targets */
    TW__ARRAY(tw_sight_answer) answers;
    TW__ARRAY(tw__pile) piles;
} tw__sight;

extern const tw__call_type tw__sight_answer_call;

static inline tw__sight_check* tw__sight_checks_of(const tw_world* world, const tw__agent* agent) {
    return agent->check_count > 0 ? &world->agents->sight->checks.items[agent->first_check] : NULL;
}

static inline void tw__sight_touch(const tw_world* world, const tw__sight_check* check) {
    tw__pages_touch(&world->agents->sight->check_pages, (uint32_t)(check - world->agents->sight->checks.items));
}

/* The query that an agent's definition gives. */
tw__sight_query tw__default_sight_query(const tw_world* world, const tw__agent* agent, uint32_t kind);
uint32_t tw__sight_steps(const tw_world* world, double seconds);

/* Gives it a check for each of at most TW_MAX_SIGHT_CHECKS different queries, and for those that its definition calls
 * for. The ones that it had keep their results. False means out of memory, and nothing has changed. */
bool tw__sight_plan(tw_world* world, tw__agent* agent, const tw__sight_query* queries, uint32_t count);
void tw__sight_drop_checks(tw_world* world, tw__agent* agent);

/* Its check of that query, or null. */
const tw__sight_check* tw__sight_find_check(const tw_world* world, const tw__agent* agent,
                                            const tw__sight_query* query);

/* Throws away a check's result, and any pending answer from the host. */
void tw__sight_discard(const tw_world* world, tw__sight_check* check);
void tw__sight_forget_target(const tw_world* world, const tw__agent* agent);

/* Notes that the ray of the step `stamp` - 1 showed its target. */
void tw__agent_remember(tw_world* world, tw__agent* agent, uint64_t stamp);

/* The clarity of its newest ray to the target. */
float tw__sight_clarity(const tw_world* world, const tw__agent* agent);

void tw__sight_step(tw_world* world);

/* For a node that is about to read an agent's checks of some kind: casts the rays of the stale ones. With a query, only
 * that check counts. */
void tw__sight_refresh(tw_world* world, tw__agent* agent, uint32_t kind, const tw__sight_query* query);

/* After the trees have ticked: adds the step's rays to the totals. */
void tw__sight_count_rays(tw_world* world);

/* A key names an open check that waits for a ray. */
uint64_t tw__sight_key(const tw_world* world, const tw__sight_check* check, uint32_t place);

/* Moves to the front the keys whose turn it is, within a budget, and returns how many they are. */
uint32_t tw__sight_schedule(tw_world* world, uint64_t* keys, uint32_t count, uint32_t budget);
tw__sight_check* tw__sight_check_of_key(const tw_world* world, uint64_t key);

/* The two ends of a check's ray. False if what it looks at has ended. */
bool tw__sight_ray_ends(const tw_world* world, const tw__sight_check* check, double from[3], double to[3]);

/* Casts its ray or asks the host to. A search first moves on to its next candidate, and may end with none. */
void tw__sight_cast(tw_world* world, tw__sight_check* check);

/* Takes the outcome of the ray of the step `stamp` - 1. */
void tw__sight_take_result(tw_world* world, tw__sight_check* check, bool is_blocked, uint64_t stamp);

/* Move a search on to its next candidate. False if there is none. */
bool tw__next_enemy(tw_world* world, tw__sight_check* check);
bool tw__next_flames(const tw_world* world, tw__sight_check* check);

/* Appends a request for the host. */
void tw__sight_request(tw_world* world, const tw__sight_check* check, const double from[3], const double to[3]);

/* Has the host's function answer the last step's requests. The world is idle. */
void tw__sight_run_hook(tw_world* world);

#endif
