/* What all agents share: the budget of sight rays and who casts them, focus points, and the coupling to other systems.
 */
#ifndef TINDERWILD_PERCEPTION_H
#define TINDERWILD_PERCEPTION_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What an agent knows of a line of sight. It is unknown until its first ray. */
enum { TW_SIGHT_UNKNOWN, TW_SIGHT_HIDDEN, TW_SIGHT_VISIBLE };

/* Who casts sight rays. */
enum { TW_TRACER_BUILT_IN, TW_TRACER_HOST };

/* Limits. */
enum {
    TW_MAX_SIGHT_CHECKS = 64, /* different sight nodes in one tree */
    TW_MAX_FOCUSES = 256
};

/* Table "perception", of which a world has one. Every coupling is on by default. */
typedef struct tw_perception_def {
    uint32_t struct_size;
    uint32_t tracer;         /* TW_TRACER_*, default built in */
    uint32_t ray_budget;     /* the most sight rays in a step, 1 or more, default 2048; the oldest results go first */
    float teleport_distance; /* m, default 5; a longer jump between the host's poses discards held sight */
    float far_interval;      /* s, 0 to 60, default 0.5; the longest wait between ticks, far from every focus point */
    float heat_interval;     /* s, 0 to 60, default 0.25; between an agent's heat events */
    uint32_t max_events;     /* the most agent events in a step, default UINT32_MAX; the rest count as dropped */
    uint32_t gas_dims_sight; /* coupling: gas dims sight, and agents notice that they stand in it */
    uint32_t sees_flames;    /* coupling: agents see and find flames */
    uint32_t feels_hazard;   /* coupling: hazard alarms agents, and they keep out of it */
    uint32_t feels_heat;     /* coupling: agents raise heat events */
    uint32_t affects_flocks; /* coupling: agents are threats and attractors */
    uint32_t affects_fire;   /* coupling: the leaves Douse and Ignite have their effect */
    uint32_t reserved;
} tw_perception_def;

/* Table "focus": a place that the game cares about, such as a player. While there is any, an agent beyond the radius of
 * all of them is ticked less often: every 4th step at twice the radius, every 16th at four times, and so on up to the
 * perception's `far_interval`. Bodies and senses go on in every step. */
typedef struct tw_focus_def {
    uint32_t struct_size;
    float radius;            /* m, 0.1 to 100,000, default 50 */
    char name[TW_NAME_SIZE]; /* unique, or empty */
    double position[3];      /* m */
} tw_focus_def;

/* A ray for the host's physics. */
typedef struct tw_sight_request {
    uint64_t token; /* goes back with the answer */
    tw_id agent;    /* who looks, and at whom: leave both bodies out of the cast */
    tw_id target;   /* 0 for flames */
    double from[3]; /* m */
    double to[3];
    uint32_t mask;
    uint32_t reserved;
} tw_sight_request;

/* The host's answer to a request. */
typedef struct tw_sight_answer {
    uint64_t token;
    uint32_t is_blocked; /* 0 if nothing solid is in the way; we add the effect of gas */
    uint32_t reserved;
} tw_sight_answer;

/* A check that passed the tests of range and cone in the last step, for debugging. */
typedef struct tw_sight_line {
    tw_id agent;
    tw_id target;   /* 0 for flames */
    double from[3]; /* m */
    double to[3];
    float age;         /* s since the ray of its held result */
    float clarity;     /* 0 to 1, the share of light that passed along that ray */
    uint32_t sight;    /* TW_SIGHT_* */
    uint32_t was_cast; /* 1 if it had a ray in the last step */
} tw_sight_line;

/* Casts one step's rays, and sets `is_blocked` in each answer, whose token is filled in. Requests lie `request_size`
 * bytes apart. It runs at the end of tw_world_step on that thread, but not while a journal is played, which holds the
 * answers. It may read the world, and must not change it. */
typedef void tw_sight_fn(const tw_sight_request* requests, uint32_t request_size, uint32_t count,
                         tw_sight_answer* answers, void* user);

/* Fill a definition with its defaults, copy out the world's, and replace it. */
TW_API tw_result tw_perception_def_init(tw_perception_def* def, uint32_t size);
TW_API tw_result tw_perception_get_def(const tw_world* world, tw_perception_def* def, uint32_t size);
TW_API tw_result tw_perception_set_def(tw_world* world, const tw_perception_def* def);

/* The usual calls of a table, as base.h describes them. */
TW_API tw_result tw_focus_def_init(tw_focus_def* def, uint32_t size);
TW_API tw_result tw_focus_create(tw_world* world, const tw_focus_def* def, tw_id* out_id);
TW_API tw_result tw_focus_get_def(const tw_world* world, tw_id focus, tw_focus_def* def, uint32_t size);
TW_API tw_result tw_focus_set_def(tw_world* world, tw_id focus, const tw_focus_def* def);
TW_API tw_result tw_focus_destroy(tw_world* world, tw_id focus);

/* Puts it at three doubles. */
TW_API tw_result tw_focus_move(tw_world* world, tw_id focus, const double* position);

/* With TW_TRACER_HOST, copies out the rays that the last step asked for, or all the steps of a tw_world_advance. */
TW_API tw_result tw_sight_read_requests(const tw_world* world, uint32_t first, uint32_t capacity,
                                        tw_sight_request* requests, uint32_t request_size, uint32_t* out_count);

/* Gives answers, which apply in the next step. They may come late and in any order. One that is overtaken by a newer
 * answer, a new target, a teleport or the agent's end is ignored, and a ray with no answer is asked for again. */
TW_API tw_result tw_sight_answer_requests(tw_world* world, const tw_sight_answer* answers, uint32_t stride,
                                          uint32_t count);

/* With TW_TRACER_HOST, has a function answer each step's rays; null removes it. It is not saved, and outlasts a load.
 */
TW_API tw_result tw_sight_set_hook(tw_world* world, tw_sight_fn* cast, void* user);

/* Copies out the lines of sight that agents are watching. */
TW_API tw_result tw_sight_read_lines(const tw_world* world, uint32_t first, uint32_t capacity, tw_sight_line* lines,
                                     uint32_t line_size, uint32_t* out_count);

#ifdef __cplusplus
}
#endif
#endif
