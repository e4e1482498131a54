/* Agents: characters with a body, senses, a target and a behavior tree. A heading is in radians, from +z toward +x. */
#ifndef TINDERWILD_AGENT_H
#define TINDERWILD_AGENT_H

#include "base.h"
#include "perception.h"
#include "shape.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In one world. */
enum { TW_MAX_AGENTS = 1048576 };

/* Who moves a body. Under the host, the built-in leaves only say where it wants to go and to face. */
enum { TW_MOVEMENT_BUILT_IN, TW_MOVEMENT_HOST };

/* What flocks make of an agent. */
enum { TW_PRESENCE_NONE, TW_PRESENCE_THREAT, TW_PRESENCE_ATTRACTOR };

/* Table "agent". The position, the heading and the target are the present ones; setting the position is a teleport. */
typedef struct tw_agent_def {
    uint32_t struct_size;
    char name[TW_NAME_SIZE];  /* unique, or empty */
    char group[TW_NAME_SIZE]; /* a label that many may share, such as the scene's entry that spawned it */
    uint32_t team;            /* default 0, which is nobody's enemy and has none */
    uint64_t user;            /* any number of yours, given back in infos and events */
    tw_id tree;               /* default 0, none; changing it halts what runs */
    tw_id target;             /* another agent, or 0 */
    double position[3];       /* m, of its feet; built-in movement keeps them on the terrain or the floor */
    float heading;            /* radians, default 0 */
    uint32_t layer;           /* the floor that it stands on; default 0, the ground */
    uint32_t movement;        /* TW_MOVEMENT_*, default built in */
    float speed;              /* m/s, 0 to 100, default 1.5; of the leaves that name no other */
    float turn_rate;          /* radians/s, 1 to 100,000 degrees; default 360 degrees */
    float radius;             /* m, 0 to 20, default 0.3; it keeps this far from walls and solids */
    uint32_t mask;            /* the walls and solids that share a bit with this stop it and its reach; default 1 */
    float height;            /* m, 0 to 100, default 1.4; it walks under what is higher, and others aim at this point */
    float eye_height;        /* m, 0 to 100, default 1.6 */
    float sight_range;       /* m, 0 to 10,000, default 40; at 0 it is blind, and casts no rays */
    float sight_cone;        /* radians, the whole angle on the map; default 120 degrees */
    float sight_interval;    /* s from one ray to the next, 0 to 60, default 0.1; at least a step */
    uint32_t sight_mask;     /* what stops its sight; default 1 */
    float sight_clarity;     /* 0 to 1, default 0.25; it sees through gas that lets this share of the light pass */
    uint32_t picks_target;   /* default 0; with 1 it takes the nearest visible agent of another team */
    float memory;            /* s, default 5; it forgets a target this long out of sight, and drops it if it picks */
    float hazard_alarm;      /* 0 to 1, default 0.5; it is alarmed from this level of hazard on */
    float hazard_calm;       /* 0 to 1, default 0.2; its alarm ends here, and it avoids ground above this level */
    uint32_t presence;       /* TW_PRESENCE_*, default none */
    float presence_radius;   /* m, 0 to 10,000, default 10; how far away flocks notice it */
    float presence_strength; /* 0 to 1, default 1 */
    uint32_t presence_mask;  /* flocks whose mask shares a bit with this notice it; default 1 */
    float step_height;       /* m, 0 to 100, default 0.25; it steps over walls and solids that are no higher */
    float max_slope;         /* radians, 0 to 90 degrees, default 50 degrees; the steepest ground that it walks on */
    float wading_depth;      /* m, 0 to 1000, default 0; the deepest water that it walks in */
    uint32_t reserved;
} tw_agent_def;

/* One element of the bulk calls. */
typedef struct tw_agent_pose {
    float position[3]; /* m from the call's origin */
    float heading;     /* radians */
} tw_agent_pose;

/* The bits of an agent's `flags`. */
enum {
    TW_AGENT_WALKING = 1,     /* a leaf wants it at `goal` */
    TW_AGENT_TURNING = 2,     /* a leaf wants it to face `goal_heading` */
    TW_AGENT_ALARMED = 4,     /* hazard has reached its alarm level and not yet its calm one; only if its tree asks */
    TW_AGENT_HAS_SEEN = 8,    /* it has seen its present target */
    TW_AGENT_SEES_FLAMES = 16 /* it sees flames; only if its tree asks */
};

/* An agent as it is now. */
typedef struct tw_agent_info {
    tw_id id;
    uint64_t user;
    tw_id target;
    double position[3];           /* m */
    double goal[3];               /* m, with TW_AGENT_WALKING */
    double last_seen_position[3]; /* m, where it last saw its target, with TW_AGENT_HAS_SEEN */
    double last_seen_time;        /* s, when it last saw its target */
    float velocity[3];            /* m/s over the last step */
    float heading;                /* radians, from -pi to pi */
    float goal_speed;             /* m/s, with TW_AGENT_WALKING */
    float goal_heading;           /* radians, with TW_AGENT_TURNING */
    float target_distance;        /* m between their feet; 0 with no target */
    float clarity;                /* 0 to 1, the share of light that passed along its last ray to the target */
    uint32_t sight;               /* TW_SIGHT_*, of its target; visible if any of its checks says so */
    uint32_t flags;               /* TW_AGENT_* bits */
    uint32_t team;
    uint32_t layer;
} tw_agent_info;

/* The kinds of agent event. */
enum {
    TW_AGENT_EVENT_HEAT,          /* it stands in heat */
    TW_AGENT_EVENT_TARGET_PICKED, /* it chose a target by itself, or dropped that and has none */
    TW_AGENT_EVENT_TARGET_SEEN,   /* its target came into sight */
    TW_AGENT_EVENT_TARGET_LOST,   /* its target went out of sight, or was destroyed while in sight */
    TW_AGENT_EVENT_FELL           /* its floor is gone, and it now stands on the layer beneath */
};

/* Something that happened to an agent. */
typedef struct tw_agent_event {
    uint64_t identity; /* the same when a step is run again after a rollback */
    uint64_t step;
    tw_id agent;
    uint64_t user;      /* the agent's */
    tw_id target;       /* the agent's */
    tw_id fire;         /* for heat: the fire, or 0 if it is not known */
    uint64_t owner;     /* for heat: that fire's owner */
    double position[3]; /* m, of the agent */
    float heat;         /* for heat: 0.1 or more, where grass catches at 1 and its flames have 2 */
    float seconds;      /* for heat: the time that this event stands for, by which to scale damage */
    uint32_t kind;      /* TW_AGENT_EVENT_* */
    float fall_height;  /* for a fall: m, by which to scale damage */
} tw_agent_event;

/* Counts over all agents. */
typedef struct tw_agent_stats {
    uint64_t rays;  /* sight rays cast or requested since the world began */
    uint64_t facts; /* times that derived facts were worked out since the world began */
    uint32_t agents;
    uint32_t rays_last_step;
    uint32_t most_rays_in_step; /* in any step since the world began */
    uint32_t rays_put_off;      /* in the last step, by the budget */
    float oldest_result;        /* s, the age of the oldest held result in use in the last step */
    uint32_t dropped_events;    /* of the steps whose events can be read */
} tw_agent_stats;

/* The usual calls of a table, as base.h describes them. */
TW_API tw_result tw_agent_def_init(tw_agent_def* def, uint32_t size);
TW_API tw_result tw_agent_create(tw_world* world, const tw_agent_def* def, tw_id* out_id);
TW_API tw_result tw_agent_get_def(const tw_world* world, tw_id agent, tw_agent_def* def, uint32_t size);
TW_API tw_result tw_agent_set_def(tw_world* world, tw_id agent, const tw_agent_def* def);

/* Halts what it runs. Those whose target it was drop it in the next step, and their infos show none at once. */
TW_API tw_result tw_agent_destroy(tw_world* world, tw_id agent);

/* Creates `count` agents from one definition, all or none. `poses`, against `origin` (three doubles), may be null for
 * the definition's own. More than one cannot have a name. `out_ids` may be null, and gets zeros if the call is
 * deferred. */
TW_API tw_result tw_agent_create_many(tw_world* world, const tw_agent_def* def, const double* origin,
                                      const tw_agent_pose* poses, uint32_t stride, uint32_t count, tw_id* out_ids);

/* Creates `count` agents at random places in a shape, on its layer and clear of walls, solids and water where it has
 * room. Their headings lie within `heading_spread` (0 to pi) to either side of the definition's. */
TW_API tw_result tw_agent_spawn(tw_world* world, const tw_agent_def* def, const tw_shape* shape, float heading_spread,
                                uint32_t count, tw_id* out_ids);

/* Destroys all of them, or none if an id is stale. */
TW_API tw_result tw_agent_destroy_many(tw_world* world, const tw_id* agents, uint32_t count);

/* Gives it a target, or none with 0. A new target discards what it has seen and remembers. */
TW_API tw_result tw_agent_set_target(tw_world* world, tw_id agent, tw_id target);

/* Puts it at three doubles. That discards its held sight, and that of all who look at it. */
TW_API tw_result tw_agent_teleport(tw_world* world, tw_id agent, const double* position, float heading);

/* Moves `count` agents, all or none, against `origin` (three doubles). An equal pose wakes nobody, and a jump of more
 * than the perception's `teleport_distance` is a teleport. */
TW_API tw_result tw_agent_write_poses(tw_world* world, const tw_id* agents, uint32_t count, const double* origin,
                                      const tw_agent_pose* poses, uint32_t stride);

/* Copies out their poses, `fraction` (0 to 1) of the way through the last step; 1 gives the present ones. */
TW_API tw_result tw_agent_read_poses(const tw_world* world, const tw_id* agents, uint32_t count, const double* origin,
                                     float fraction, tw_agent_pose* poses, uint32_t stride);

/* Copy out one agent, or all of them in the order of tw_object_list. */
TW_API tw_result tw_agent_get_info(const tw_world* world, tw_id agent, tw_agent_info* info, uint32_t size);
TW_API tw_result tw_agent_read(const tw_world* world, uint32_t first, uint32_t capacity, tw_agent_info* infos,
                               uint32_t info_size, uint32_t* out_count);

/* Copy out the events of the last step or of all the steps of a tw_world_advance, and the counters. */
TW_API tw_result tw_agent_read_events(const tw_world* world, uint32_t first, uint32_t capacity, tw_agent_event* events,
                                      uint32_t event_size, uint32_t* out_count);
TW_API tw_result tw_agent_get_stats(const tw_world* world, tw_agent_stats* stats, uint32_t size);

#ifdef __cplusplus
}
#endif
#endif
