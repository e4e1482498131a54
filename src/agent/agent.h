/* Agents as their own system and the leaves see them. Each phase of a step visits only the agents in its set, so one
 * that neither moves nor looks costs nothing. Agents and their checks are paged: touch what you write. */
#ifndef TW_AGENT_AGENT_H
#define TW_AGENT_AGENT_H

#include "base/events.h"
#include "space/objects/index.h"
#include "space/space.h"
#include "tree/runtime.h"

#include <tinderwild/agent.h>

/* s from one of an agent's samples of hazard to the next. */
#define TW__HAZARD_SAMPLE_INTERVAL 0.1

/* The outside inputs of trees. */
enum {
    TW__INPUT_TARGET = 1,
    TW__INPUT_POSES = 2, /* the agent's own, or its target's */
    TW__INPUT_SIGHT = 4,
    TW__INPUT_FLAMES = 8,
    TW__INPUT_ORDERS = 16, /* a walk or a turn ended */
    TW__INPUT_HAZARD = 32,
    TW__INPUT_GAS = 64,
    TW__INPUT_MEMORY = 128,      /* where it last saw its target */
    TW__INPUT_HAZARD_LEVEL = 256 /* any change of it; read it together with TW__INPUT_HAZARD */
};

typedef enum tw__agent_set {
    TW__AGENTS_UNPLANNED, /* whose senses must be worked out again from their definition and their tree */
    TW__AGENTS_TARGETING,
    TW__AGENTS_LOOKING,
    TW__AGENTS_UNRESOLVED, /* whose sight may have changed since their trees were last told */
    TW__AGENTS_READING_HAZARD,
    TW__AGENTS_READING_GAS,
    TW__AGENTS_EXPOSED, /* whose last sample found hazard or gas, or may be out of date */
    TW__AGENTS_MOVING,
    TW__AGENTS_PRESENT,   /* to flocks */
    TW__AGENTS_UNSETTLED, /* that may have lost their floor or their room */
    TW__AGENTS_TRAPPED,   /* that wait for a search for room */
    TW__AGENTS_WADING,    /* below the water level, but not too deep */
    TW__AGENT_SET_COUNT
} tw__agent_set;

enum { TW__ORDER_NONE, TW__ORDER_UNDER_WAY, TW__ORDER_DONE, TW__ORDER_FAILED };
enum { TW__GOAL_FIXED, TW__GOAL_TARGET, TW__GOAL_LAST_SEEN, TW__GOAL_SAFETY, TW__GOAL_FLAMES };

/* What a leaf has asked of the body, which carries it out while the tree sleeps. */
typedef struct tw__order {
    uint32_t status; /* TW__ORDER_* */
    uint32_t node;   /* that gave it */
    uint32_t goal;   /* TW__GOAL_* */
    float tolerance; /* m for a walk, and radians for a turn */
} tw__order;

typedef struct tw__walk_order {
    tw__order order;
    double point[3];
    float speed;
    float search_range;    /* m, for flames */
    uint32_t steps;        /* since it began */
    double blocked_at[3];  /* where the detour began */
    uint32_t detour_steps; /* since the straight way was first barred */
    uint32_t clear_steps;  /* since it last was */
    int32_t side;          /* 1 or -1 on a detour, and otherwise 0 */
    int32_t bearing;       /* of the detour, in sixteenths of a turn */
} tw__walk_order;

typedef struct tw__turn_order {
    tw__order order;
    float heading;
} tw__turn_order;

/* Cached: what may stop a walker in a square around it. A false positive only costs extra tests, so this is not saved.
 */
typedef struct tw__surroundings {
    double center[2];
    uint64_t revision; /* of space, up to which it is known to hold */
    float reach;       /* m from the center to each side; 0 if it is unknown */
    uint32_t kinds;    /* TW__MEETS_* bits */
} tw__surroundings;

/* Derived facts. A cosine is kept times its own magnitude, which needs no root and orders the same. */
typedef struct tw__target_facts {
    double distance_squared; /* to the target */
    float facing;            /* of the angle from its heading to the target */
    float target_facing;     /* of the angle from the target's heading to it */
} tw__target_facts;

/* A stamp is 1 + the index of the first step that notices something, or 0 for never. What each step reads comes first.
 */
typedef struct tw__agent {
    tw_agent_def def;
    float steepest;   /* `max_slope` as rise over run */
    tw__vec2 forward; /* the heading as a unit vector */
    uint64_t moved_stamp;
    uint64_t teleported_stamp;
    uint64_t facts_stamp;
    tw__target_facts facts;
    uint64_t seen_stamp;
    uint32_t first_check;
    uint32_t check_count;
    uint32_t sight;   /* TW_SIGHT_*, over all its checks of the target */
    uint32_t inputs;  /* that its tree uses */
    float hazard;     /* the level at its last sample */
    bool has_contact; /* its last event of this target was that it saw it */
    bool remembers;   /* it saw its target within its `memory` */
    bool sees_flames;
    bool is_alarmed;
    bool reads_level;   /* a node reads the distance to flames, so any change of level must wake the tree */
    bool is_in_gas;     /* or at least near some */
    bool is_wading_out; /* it is in too deep, and heads for `refuge` before it follows any walk */
    uint32_t presence;  /* its handle in space, or 0 */

    tw__turn_order turn;
    tw__walk_order walk;
    tw__surroundings surroundings;
    float previous_heading;
    double previous[3]; /* its pose before the step `previous_stamp` - 1, for interpolation */
    uint64_t previous_stamp;

    double seen_position[3];
    uint64_t targeted_at; /* the step when it got its target */
    double home[3];       /* where it was created, or last teleported to */
    double refuge[3];
} tw__agent;

typedef struct tw__agent_block {
    uint64_t sets[TW__AGENT_SET_COUNT];
} tw__agent_block;

typedef struct tw__agents {
    tw__pool pool;                     /* of tw__agent */
    TW__ARRAY(tw__agent_block) blocks; /* one for each 64 indexes, or more */
    tw__pages block_pages;
    uint32_t set_sizes[TW__AGENT_SET_COUNT];
    tw__index bodies;  /* by index, with the tags of tw__team_tags */
    double heights[2]; /* m; no agent's feet are below the first or above the second */
    float water_level; /* as the last step found it */
    tw_perception_def perception;
    tw__pool focuses; /* of tw_focus_def */
    struct tw__sight* sight;
    tw__events events;
    tw_agent_stats stats;

    /* Scratch. */
    bool are_poses_fixed;   /* from when agents sense until they move */
    uint32_t hazard_period; /* steps */
    uint32_t hazard_turn;   /* the remainder of the indexes that sample hazard in this step */
    tw__index focus_index;
    float widest_focus;       /* m */
    uint32_t longest_period;  /* steps between the ticks of the farthest agents */
    TW__ARRAY(tw_id) created; /* by the last bulk call */
} tw__agents;

extern const tw__table tw__agent_table, tw__perception_table, tw__focus_table;
extern const tw__call_type tw__agent_create_many_call, tw__agent_spawn_call, tw__agent_destroy_many_call,
    tw__agent_set_target_call, tw__agent_teleport_call, tw__agent_write_poses_call, tw__focus_move_call;

static inline tw__agent* tw__agent_at(const tw_world* world, uint32_t index) {
    return (tw__agent*)world->agents->pool.items.items + index;
}

static inline uint32_t tw__agent_index(const tw_world* world, const tw__agent* agent) {
    return (uint32_t)(agent - tw__agent_at(world, 0));
}

static inline tw_id tw__agent_id(const tw_world* world, const tw__agent* agent) {
    return tw__pool_id(&world->agents->pool, tw__agent_index(world, agent));
}

/* Null if it has none, or if that has ended. */
static inline tw__agent* tw__target_of(const tw_world* world, const tw__agent* agent) {
    return tw__pool_get(&world->agents->pool, agent->def.target);
}

static inline void tw__agent_touch(const tw_world* world, const tw__agent* agent) {
    tw__pool_touch(&world->agents->pool, tw__agent_index(world, agent));
}

static inline bool tw__agent_is_member(const tw_world* world, const tw__agent* agent, tw__agent_set set) {
    const uint32_t index = tw__agent_index(world, agent);
    return world->agents->blocks.items[index >> 6].sets[set] >> (index & 63) & 1;
}

static inline void tw__agent_set_member(tw_world* world, const tw__agent* agent, tw__agent_set set, bool is_member) {
    if (is_member != tw__agent_is_member(world, agent, set)) {
        const uint32_t index = tw__agent_index(world, agent);
        world->agents->blocks.items[index >> 6].sets[set] ^= 1ULL << (index & 63);
        world->agents->set_sizes[set] += is_member ? 1 : UINT32_MAX;
        tw__pages_touch(&world->agents->block_pages, index >> 6);
    }
}

/* The first member of a set at or after an index, or null. */
static inline tw__agent* tw__first_agent_from(const tw_world* world, tw__agent_set set, uint32_t from) {
    const uint32_t end = world->agents->set_sizes[set] > 0 ? world->agents->blocks.count : 0;
    uint64_t wanted = UINT64_MAX << (from & 63);
    for (uint32_t block = from >> 6; block < end; block++) {
        const uint64_t bits = world->agents->blocks.items[block].sets[set] & wanted;
        if (bits) {
            return tw__agent_at(world, block << 6 | tw__lowest_bit(bits));
        }
        wanted = UINT64_MAX;
    }
    return NULL;
}

/* Loops over a set in order of index. Members may come and go meanwhile. */
#define TW__AGENTS_EACH(world, set, agent)                              \
    for (tw__agent* agent = tw__first_agent_from(world, set, 0); agent; \
         (agent) = tw__first_agent_from(world, set, tw__agent_index(world, agent) + 1))

/* Tags for the index, such that each team has a bit that any other lacks. Team 0 has none, and very high ones all. */
static inline uint32_t tw__team_tags(uint32_t team) {
    uint32_t ones = 0;
    for (uint32_t bits = team; bits != 0; bits &= bits - 1) {
        ones++;
    }
    return team == 0 ? 0 : team >> 27 ? UINT32_MAX : team | (27 - ones) << 27;
}

/* Makes sure that the sets and the index of bodies have room for this many indexes. */
bool tw__agents_reserve(tw_world* world, uint32_t slot_count);

/* Gives it a presence in space if a definition calls for one and it has none. False means out of memory. */
bool tw__agent_reserve_presence(tw_world* world, tw__agent* agent, const tw_agent_def* def);

/* Brings the index of bodies and its presence up to date with its definition. */
void tw__agent_publish(tw_world* world, const tw__agent* agent);

/* Does so after only its position has changed. */
void tw__agent_publish_position(tw_world* world, const tw__agent* agent);

/* Takes it out of both. */
void tw__agent_unpublish(tw_world* world, tw__agent* agent);

void tw__agents_search_nearby(const tw_world* world, tw__nearby_search* search);

/* Puts an agent in the sets that its definition and its state call for. */
void tw__agent_update_sets(tw_world* world, const tw__agent* agent);

/* Tells its tree that some TW__INPUT_* changed. A new tree has read nothing yet, so `inputs` may be the last one's. */
static inline void tw__agent_notify(tw_world* world, const tw__agent* agent, uint32_t inputs) {
    if (agent->inputs & inputs) {
        tw__trees_inputs_changed(world, tw__agent_index(world, agent), inputs);
    }
}

/* Whether its tick is forced in this step, so that it must sense at once and not in its turn. */
bool tw__agent_is_forced(const tw_world* world, const tw__agent* agent);

/* Fills in the fields of an event that come from the agent, and raises it. */
void tw__agent_raise(tw_world* world, const tw__agent* agent, tw_agent_event event);

/* Changes its target to a live agent other than itself, or to 0. The same one again does nothing. */
void tw__agent_retarget(tw_world* world, tw__agent* agent, tw_id target);

/* Drops its target if that has ended. */
void tw__agent_drop_ended_target(tw_world* world, tw__agent* agent);

/* Drops a target that has ended, or tells the tree if it has moved since the last step. */
void tw__agent_follow_target(tw_world* world, tw__agent* agent);

/* Does so for the agents that do not look. Sight does it for the others, while it has them in the cache. */
void tw__agents_follow_targets(tw_world* world);

/* Worked out at most once a step, on demand. The agent must have a target. */
const tw__target_facts* tw__target_facts_of(tw_world* world, tw__agent* agent);

/* As tw__target_facts has it, for a way; straight ahead if that is straight up or down. */
static inline float tw__facing_along(tw__vec2 forward, tw__vec3 way) {
    const float length_squared = way.x * way.x + way.z * way.z;
    const float ahead = forward.x * way.x + forward.z * way.z;
    return length_squared > 1e-12F ? tw__clampf(ahead * fabsf(ahead) / length_squared, -1, 1) : 1;
}

static inline float tw__facing(tw__vec2 forward, const double from[3], const double to[3]) {
    return tw__facing_along(forward, tw__offset3(to, from));
}

/* The least `facing` inside a cone of this whole angle. */
float tw__cone_limit(double angle);

/* Samples hazard and gas for the agents whose trees read them. */
void tw__agents_sample_fields(tw_world* world);

/* The level where it stands, or 0 if that coupling is off. `out_escape` may be null. */
float tw__agent_hazard_at(const tw_world* world, const tw__agent* agent, double x, double z, tw__vec2* out_escape);

/* The position of its eyes, where it also breathes. */
void tw__agent_head(const tw__agent* agent, double out_position[3]);

/* Ticks the trees, those of agents far from every focus point less often. */
void tw__agents_tick(tw_world* world);

void tw__archive_agents(tw_world* world, tw__archive* archive);
void tw__archive_agents_working(tw_world* world, tw__archive* archive);

#endif
