/* The state of the tree system. Agents' blocks lie in one flat array for each tree, and hold no pointers.
 *
 * Whoever changes an agent's block, location, record, timer or store calls tw__touch_instance, so that checkpoints and
 * hashes can skip the others. */
#ifndef TW_TREE_BLACKBOARD_INSTANCES_H
#define TW_TREE_BLACKBOARD_INSTANCES_H

#include "base/events.h"
#include "base/memory/pages.h"
#include "tree/blackboard/inputs.h"
#include "tree/blackboard/store.h"
#include "tree/blackboard/value.h"

/* A tree and its instances: one block for each agent that runs it. */
typedef struct tw__tree_instances {
    tw_tree_def def;
    uint32_t stride;
    const tw__program* program;
    tw__bytes blocks; /* counted in blocks */
    tw__pages block_pages;
    /* A row for each block, as far as any has started a host action, with a tw__run_origin for each declared action. */
    tw__bytes origins;
    tw__pages origin_pages;
    /* Only while a snapshot of format 1 loads: the keys that every block had a slot for, after the program's. */
    const char* old_keys;
    uint32_t old_key_count;
} tw__tree_instances;

enum { TW__DETACHED, TW__TREELESS, TW__FIRST_TREE };

/* Where an agent's block is. It is kept small because every write and tick reads it. */
typedef struct tw__instance_location {
    uint32_t id_high;
    uint32_t block_index;
    uint16_t tree; /* TW__TREELESS, or TW__FIRST_TREE more than its tree's index */
    uint16_t padding;
} tw__instance_location;

/* An agent's state that does not depend on its tree. Its watchers are the agents whose trees read its entries as their
 * target's. Links are an agent's index plus 1, or 0 for none. */
typedef struct tw__instance_record {
    tw__entry_store* store;
    tw_id target;
    uint32_t runs; /* how many host actions it has started */
    uint32_t first_watcher;
    uint32_t next_watcher;
    uint32_t previous_watcher; /* the first one links to itself, so this is 0 only outside any list */
    /* Filters of the keys whose next change must invalidate, or force, any watcher. */
    uint32_t keys_to_wake;
    uint32_t keys_to_force;
} tw__instance_record;

/* The flags of 64 agents, one bit each. Timers hold the low 32 bits of a step, at most TW__MAX_SLEEP steps ahead. */
typedef struct tw__wake_group {
    uint64_t awake;
    uint64_t forced;
    uint64_t touched;  /* changed since the pages were last marked */
    uint64_t unhashed; /* changed since the last hash */
    uint64_t reads_shared;
    uint32_t next_timer;
    uint32_t shared_filter; /* the tw__key_bit of at least every shared key that these agents read */
} tw__wake_group;

enum { TW__MAX_SLEEP = 1 << 30 };

/* It is empty unless `first` is below `end`. */
typedef struct tw__group_range {
    uint32_t first;
    uint32_t end;
} tw__group_range;

/* A shared key that some tree names, whether or not it has a value. */
typedef struct tw__subscription {
    uint64_t hash;
    uint64_t changed_at; /* on the shared clock */
    /* Where the readers are that have run since a write last woke them, or forced them. */
    tw__group_range to_wake;
    tw__group_range to_force;
    uint32_t is_watched; /* by an update node, which also sees writes that change nothing */
    uint32_t is_named;   /* scratch for dropping those that no tree names any more */
} tw__subscription;

typedef struct tw__leaf_observer {
    tw_leaf_observer_fn* observe;
    void* user;
} tw__leaf_observer;

typedef struct tw__trees {
    tw_tree_settings settings;
    tw__pool pool; /* of tw__tree_instances */
    tw__tree_instances treeless;

    TW__ARRAY(tw__instance_location) locations; /* these four by agent index, in whole groups */
    TW__ARRAY(tw__instance_record) records;
    TW__ARRAY(uint32_t) timers;
    TW__ARRAY(uint64_t) hashes; /* a cache, which grows only when the world is hashed */
    tw__pages location_pages;
    tw__pages record_pages;
    tw__pages timer_pages;
    tw__pages hash_pages;
    uint64_t hash_sum;
    TW__ARRAY(tw__wake_group) groups;
    uint32_t agent_count;
    uint32_t watcher_count;

    tw__entry_store* shared;
    uint32_t shared_stamp; /* counts writes to shared entries, and skips 0 */
    uint64_t shared_clock; /* counts the writes that any tree must hear of */
    TW__ARRAY(tw__subscription) subscriptions;
    tw__map subscribed;
    uint32_t subscription_limit;     /* past this many, the unused ones are dropped */
    TW__ARRAY(uint64_t) urgent_keys; /* by tw__input_key, sorted */

    tw__events events;
    uint32_t open_runs; /* running host actions; the event list always has room to report their halts */
    uint32_t bindings_seen;
    tw__leaf_observer observer; /* a cache of the host's binding */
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

static inline void tw__touch_instance(const tw__trees* trees, uint32_t agent) {
    trees->groups.items[agent / 64].touched |= 1ULL << agent % 64;
}

/* How a run of a host action began: its step plus 1, above 16 bits for the node's index then. 0 if that is unknown. */
typedef uint64_t tw__run_origin;

static inline size_t tw__origin_row_size(const tw__tree_instances* instances) {
    return tw__maxu(instances->program->action_count, 1) * sizeof(tw__run_origin);
}

/* Null if the block has no row yet. */
static inline tw__run_origin* tw__origin_row(const tw__tree_instances* instances, uint32_t block_index) {
    return block_index < instances->origins.count
               ? (tw__run_origin*)(void*)(instances->origins.items + block_index * tw__origin_row_size(instances))
               : NULL;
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
/* These make room for this many blocks, and add zeroed rows of origins up to this many. */
bool tw__instances_reserve(tw__memory* memory, tw__tree_instances* instances, uint32_t count);
bool tw__instances_grow_origins(tw__memory* memory, tw__tree_instances* instances, uint32_t count);

/* Fills a block's place with the last block. */
void tw__instances_remove(tw__trees* trees, tw__tree_instances* instances, uint32_t block_index);

/* Grows the arrays by agent index to at least this many. */
bool tw__reserve_agent_indexes(tw_world* world, uint32_t count);

static inline void tw__wake_instance(const tw__trees* trees, uint32_t agent) {
    trees->groups.items[agent / 64].awake |= 1ULL << agent % 64;
}

/* Makes the agent tick in the next step with no cached result, as tw_agent_invalidate does. */
static inline void tw__force_instance(const tw__trees* trees, uint32_t agent) {
    trees->groups.items[agent / 64].forced |= 1ULL << agent % 64;
}

#endif
