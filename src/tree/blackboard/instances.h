/* The state of the tree system. Agents' blocks lie in one flat array for each tree, and hold no pointers. */
#ifndef TW_TREE_BLACKBOARD_INSTANCES_H
#define TW_TREE_BLACKBOARD_INSTANCES_H

#include "base/events.h"
#include "tree/blackboard/inputs.h"
#include "tree/blackboard/program.h"
#include "tree/blackboard/value.h"

/* A key that the host has written but the tree does not name. Its slot follows the program's. */
typedef struct tw__extra_key {
    uint64_t hash;
    char name[TW_NAME_SIZE];
} tw__extra_key;

/* A tree and its instances: one block for each agent that runs it. */
typedef struct tw__tree_instances {
    tw_tree_def def;
    uint32_t stride;
    const tw__program* program;
    tw__bytes blocks; /* counted in blocks */
    TW__ARRAY(tw__extra_key) extras;
} tw__tree_instances;

enum { TW__DETACHED, TW__TREELESS, TW__FIRST_TREE };

/* Where an agent's block is. It is kept small because every write and tick reads it. */
typedef struct tw__instance_location {
    uint32_t id_high;
    uint32_t block_index;
    uint16_t tree;    /* TW__TREELESS, or TW__FIRST_TREE more than its tree's index */
    bool is_watching; /* it is in its target's list of watchers */
    uint8_t padding;
} tw__instance_location;

/* An agent's state that does not depend on its tree. Watcher links are an agent's index plus 1, or 0 for none. */
typedef struct tw__instance_record {
    tw_id target;
    uint32_t runs; /* how many host actions it has started */
    uint32_t first_watcher;
    uint32_t next_watcher;
    uint32_t previous_watcher;
} tw__instance_record;

/* The wake state of 64 agents, one bit each. Timers hold the low 32 bits of a step, at most TW__MAX_SLEEP steps ahead.
 */
typedef struct tw__wake_group {
    uint64_t awake;
    uint64_t forced;
    uint64_t reads_shared;
    uint32_t next_timer;
    uint32_t padding;
} tw__wake_group;

enum { TW__MAX_SLEEP = 1 << 30 };

typedef struct tw__shared_entry {
    tw__extra_key key;
    uint64_t changed_at; /* on the shared clock */
    uint32_t writes;
    tw__entry_slot slot;
    bool is_read; /* some tree has read it; until then a write need not wake anyone */
    bool is_watched;
} tw__shared_entry;

typedef struct tw__trees {
    tw_tree_settings settings;
    tw__pool pool; /* of tw__tree_instances */
    tw__tree_instances treeless;

    TW__ARRAY(tw__instance_location) locations; /* these three by agent index, in whole groups */
    TW__ARRAY(tw__instance_record) records;
    TW__ARRAY(uint32_t) timers;
    TW__ARRAY(tw__wake_group) groups;
    uint32_t agent_count;
    uint32_t watcher_count;

    TW__ARRAY(tw__shared_entry) shared;
    tw__map shared_keys;
    uint64_t shared_clock;   /* counts changes to shared entries */
    uint32_t first_sleeping; /* the range of groups that may hold sleeping readers of shared entries */
    uint32_t sleeping_end;
    TW__ARRAY(uint64_t) urgent_keys; /* by tw__input_key */

    tw__bytes heap; /* vectors, texts and queues */
    uint32_t garbage;

    tw__events events;
    uint32_t open_runs; /* running host actions; the event list always has room to report their halts */
    uint32_t bindings_seen;
    tw_tree_stats stats;

    const tw__node_library* libraries[TW__MAX_LIBRARIES];
    uint32_t library_count;
    tw_value* stack; /* scratch for scripts, there once any tree is */
} tw__trees;

extern const tw__program tw__empty_program;

static inline tw__tree_instances* tw__instances_at(const tw__trees* trees, uint32_t number) {
    return number == TW__TREELESS ? (tw__tree_instances*)&trees->treeless
                                  : tw__pool_at(&trees->pool, number - TW__FIRST_TREE);
}

/* Iterates over tree numbers: pass 0 to get the first. Returns 0 after the last. */
static inline uint32_t tw__next_tree(const tw__trees* trees, uint32_t number) {
    if (number == 0) {
        return TW__TREELESS;
    }
    const uint32_t index = tw__pool_next(&trees->pool, number + 1 - TW__FIRST_TREE);
    return index < trees->pool.slots.count ? index + TW__FIRST_TREE : 0;
}

static inline uint8_t* tw__instance_block(const tw__tree_instances* instances, uint32_t block_index) {
    return instances->blocks.items + (size_t)block_index * instances->stride;
}

static inline tw__block_header* tw__block_header_of(uint8_t* block) {
    return (tw__block_header*)(void*)block;
}

static inline bool tw__is_attached(const tw__trees* trees, tw_id agent) {
    const uint32_t index = tw__id_index(agent);
    return index < trees->locations.count && trees->locations.items[index].tree != TW__DETACHED &&
           trees->locations.items[index].id_high == agent >> 32;
}

static inline tw_id tw__instance_agent_id(const tw__trees* trees, uint32_t agent) {
    return (uint64_t)trees->locations.items[agent].id_high << 32 | agent;
}

static inline tw_id tw__tree_of(const tw__trees* trees, uint32_t agent) {
    const uint32_t number = trees->locations.items[agent].tree;
    return number < TW__FIRST_TREE ? 0 : tw__pool_id(&trees->pool, number - TW__FIRST_TREE);
}

/* The program's slots, and then the extra ones. */
static inline uint32_t tw__slot_count(const tw__tree_instances* instances) {
    return instances->program->slot_count + instances->extras.count;
}

static inline tw__entry_slot* tw__slot_at(const tw__tree_instances* instances, uint8_t* block, uint32_t index) {
    return (tw__entry_slot*)(block + instances->program->slots_offset) + index;
}

/* The context for ticking or halting one agent's tree, or for reading its blackboard. */
struct tw__tick_context {
    uint8_t* block;
    const tw__program* program;
    tw_world* world;
    tw__trees* trees;
    tw__tree_instances* instances;
    uint32_t agent;
    uint32_t evaluations;
    bool caches;
    bool is_running; /* false during a read-only query, which many threads may run at once */

    /* What this tick has found. */
    bool is_forced;
    bool is_busy;      /* it wrote an entry, drew a random number, yielded, or ran uncached code */
    bool is_unsettled; /* the next tick would take another path, even with the same inputs */
    bool has_switched; /* an action started or was halted */
    uint8_t reason;
    uint16_t reason_node;
    uint32_t draws;
    uint64_t wake_step;
};

tw__tick_context tw__tick_context_of(const tw_world* world, uint32_t agent);

/* The index of an agent by its id or its name, or an error with a message. */
tw_result tw__require_agent(const tw_world* world, tw_id id, uint32_t* out_agent);

void tw__instances_init(tw__tree_instances* instances, const tw__program* program);
void tw__instances_free(tw__memory* memory, tw__tree_instances* instances);
/* Adds a slot for a new key to every instance of the tree. This moves their blocks. */
tw_result tw__instances_add_key(tw_world* world, tw__tree_instances* instances, const char* name);

static inline void tw__wake_instance(tw__trees* trees, uint32_t agent) {
    trees->groups.items[agent / 64].awake |= 1ULL << agent % 64;
}

/* Zeroes the memos that depend on an input, and says whether any was set. */
static inline bool tw__invalidate_memos(const tw__program* program, const tw__tree_input* input, uint8_t* block) {
    const uint32_t* memo = program->dependents + input->memos.first;
    uint32_t any = 0;
    for (const uint32_t* end = memo + input->memos.count; memo < end; memo++) {
        any |= block[*memo];
        block[*memo] = 0;
    }
    return any != 0;
}

bool tw__is_urgent(const tw__trees* trees, tw__input_kind kind, uint64_t hash);
/* These two notify the dependents of an entry that was written. `input` is null for an extra key. */
void tw__own_entry_written(const tw__tick_context* context, const tw__tree_input* input, uint64_t hash,
                           bool has_changed);
void tw__shared_entry_written(tw_world* world, tw__shared_entry* entry, bool has_changed);
/* Invalidates the memos that depend on changed shared entries. Each agent does this before it runs, so that a write
 * need not visit every reader. */
void tw__sync_shared_entries(const tw__tick_context* context);
/* Add the agent to its target's list of watchers, if its tree reads the target's entries, and remove it again. */
void tw__watch_target(tw__trees* trees, uint32_t agent);
void tw__unwatch_target(tw__trees* trees, uint32_t agent);
void tw__clear_watchers(tw_world* world, uint32_t agent);
/* Drops the agent's cached results and makes it tick in the next step, as tw_agent_invalidate does. */
void tw__trees_force(tw_world* world, uint32_t agent);
void tw__wake_all_instances(tw_world* world);
/* Wakes the agents that target this one. Call it when its entries may have changed without a write. */
void tw__wake_watchers(tw_world* world, uint32_t agent);

#endif
