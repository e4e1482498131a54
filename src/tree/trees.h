/* The state of the tree system. Agents' blocks lie in one flat array for each tree, and hold no pointers. */
#ifndef TW_TREE_TREES_H
#define TW_TREE_TREES_H

#include "base/events.h"
#include "tree/program.h"
#include "tree/value.h"

/* A key that the host has written but the tree does not name. Its cell follows the program's. */
typedef struct tw__extra_key {
    uint64_t hash;
    char name[TW_NAME_SIZE];
} tw__extra_key;

/* A tree and the agents that run it. */
typedef struct tw__brood {
    tw_tree_def def;
    uint32_t stride;
    const tw__program* program;
    tw__bytes blocks; /* counted in blocks */
    TW__ARRAY(tw__extra_key) extras;
} tw__brood;

enum { TW__DETACHED, TW__TREELESS, TW__FIRST_TREE };

/* Where an agent's block is: all that a write or a tick needs to find it. */
typedef struct tw__member {
    uint32_t id_high;
    uint32_t slot;
    uint16_t brood;   /* TW__TREELESS, or TW__FIRST_TREE more than its tree's index */
    bool is_watching; /* it is in its target's list of watchers */
    uint8_t padding;
} tw__member;

/* The rest of an agent. Links are 1 more than an index, or 0. */
typedef struct tw__ties {
    tw_id target;
    uint32_t runs; /* of host actions so far */
    uint32_t first_watcher;
    uint32_t next_watcher;
    uint32_t previous_watcher;
} tw__ties;

/* Sixty-four agents, a bit each. Steps are kept by their low bits, and a timer is never further than TW__FAR. */
typedef struct tw__group {
    uint64_t awake;
    uint64_t forced;
    uint64_t reads_shared;
    uint32_t next_timer;
    uint32_t padding;
} tw__group;

enum { TW__FAR = 1 << 30 };

typedef struct tw__shared_entry {
    tw__extra_key key;
    uint64_t changed_at; /* on the shared clock */
    uint32_t writes;
    tw__cell cell;
    bool is_read; /* by some tree, ever; until then a write wakes nobody */
    bool is_watched;
} tw__shared_entry;

typedef struct tw__trees {
    tw_tree_settings settings;
    tw__pool pool; /* of tw__brood */
    tw__brood treeless;

    TW__ARRAY(tw__member) members; /* these three by agent index, in whole groups */
    TW__ARRAY(tw__ties) ties;
    TW__ARRAY(uint32_t) timers;
    TW__ARRAY(tw__group) groups;
    uint32_t agent_count;
    uint32_t watcher_count;

    TW__ARRAY(tw__shared_entry) shared;
    tw__map shared_keys;
    uint64_t shared_clock; /* counts changes to shared entries */
    uint32_t first_drowsy; /* outside these groups, all who read shared entries are awake */
    uint32_t drowsy_end;
    TW__ARRAY(uint64_t) urgent_keys; /* by tw__input_key */

    tw__bytes heap; /* vectors, texts and queues */
    uint32_t garbage;

    tw__events events;
    uint32_t open_runs; /* of host actions; the events always have room for their halts */
    uint32_t bindings_seen;
    tw_tree_stats stats;

    const tw__node_library* libraries[TW__MAX_LIBRARIES];
    uint32_t library_count;
    tw_value* stack; /* scratch for scripts, there once any tree is */
} tw__trees;

extern const tw__table tw__tree_table;
extern const tw__program tw__empty_program;

static inline tw__brood* tw__brood_at(const tw__trees* trees, uint32_t number) {
    return number == TW__TREELESS ? (tw__brood*)&trees->treeless : tw__pool_at(&trees->pool, number - TW__FIRST_TREE);
}

/* The number of the next brood, or 0. Start from 0. */
static inline uint32_t tw__next_brood(const tw__trees* trees, uint32_t number) {
    if (number == 0) {
        return TW__TREELESS;
    }
    const uint32_t index = tw__pool_next(&trees->pool, number + 1 - TW__FIRST_TREE);
    return index < trees->pool.slots.count ? index + TW__FIRST_TREE : 0;
}

static inline uint8_t* tw__block_at(const tw__brood* brood, uint32_t slot) {
    return brood->blocks.items + (size_t)slot * brood->stride;
}

static inline tw__block_header* tw__header_of(uint8_t* block) {
    return (tw__block_header*)(void*)block;
}

static inline bool tw__is_attached(const tw__trees* trees, tw_id agent) {
    const uint32_t index = tw__id_index(agent);
    return index < trees->members.count && trees->members.items[index].brood != TW__DETACHED &&
           trees->members.items[index].id_high == agent >> 32;
}

static inline tw_id tw__agent_id(const tw__trees* trees, uint32_t agent) {
    return (uint64_t)trees->members.items[agent].id_high << 32 | agent;
}

static inline tw_id tw__tree_of(const tw__trees* trees, uint32_t agent) {
    const uint32_t brood = trees->members.items[agent].brood;
    return brood < TW__FIRST_TREE ? 0 : tw__pool_id(&trees->pool, brood - TW__FIRST_TREE);
}

/* The program's cells, and then the extra ones. */
static inline uint32_t tw__cell_count(const tw__brood* brood) {
    return brood->program->cell_count + brood->extras.count;
}

static inline tw__cell* tw__cell_at(const tw__brood* brood, uint8_t* block, uint32_t index) {
    return (tw__cell*)(block + brood->program->cells_offset) + index;
}

/* One agent, opened for a tick, a halt or a look at its entries. */
struct tw__mind {
    uint8_t* block;
    const tw__program* program;
    tw_world* world;
    tw__trees* trees;
    tw__brood* brood;
    uint32_t agent;
    uint32_t evaluations;
    bool caches;
    bool is_running; /* or else it is only being read, perhaps by many threads */

    /* What this tick has found. */
    bool is_forced;
    bool is_busy;      /* it wrote, drew, yielded, or ran code that promises nothing */
    bool is_restless;  /* the next tick would take another path, even with the same inputs */
    bool has_switched; /* an action started or was halted */
    uint8_t reason;
    uint16_t reason_node;
    uint32_t draws;
    uint64_t wake_step;
};

tw__mind tw__mind_of(const tw_world* world, uint32_t agent);

/* The index of an agent by its id or its name, or an error with a message. */
tw_result tw__require_agent(const tw_world* world, tw_id id, uint32_t* out_agent);

/* members.c */
void tw__brood_init(tw__brood* brood, const tw__program* program);
void tw__brood_free(tw__memory* memory, tw__brood* brood);
bool tw__reserve_stack(tw_world* world);
/* Moves a brood's agents to another program, whose reference it takes even if it fails. */
tw_result tw__brood_replace(tw_world* world, uint32_t number, const tw__program* program);
/* Adds a zeroed block and makes it the agent's, or gives null. */
uint8_t* tw__member_add(tw_world* world, tw_id agent, uint32_t number);
/* Gives all the brood's agents a cell for a key that they lack, which moves their blocks. */
tw_result tw__brood_add_key(tw_world* world, tw__brood* brood, const char* name);

/* wake.c */
static inline void tw__wake(tw__trees* trees, uint32_t agent) {
    trees->groups.items[agent / 64].awake |= 1ULL << agent % 64;
}

/* Zeroes the memos that depend on an input, and says whether any was set. */
static inline bool tw__forget(const tw__program* program, const tw__input* input, uint8_t* block) {
    const uint32_t* memo = program->dependents + input->memos.first;
    uint32_t any = 0;
    for (const uint32_t* end = memo + input->memos.count; memo < end; memo++) {
        any |= block[*memo];
        block[*memo] = 0;
    }
    return any != 0;
}

bool tw__is_urgent(const tw__trees* trees, tw__input_kind kind, uint64_t hash);
/* Tell all who depend on it that an entry was written. `input` is null for an extra key. */
void tw__own_entry_written(const tw__mind* mind, const tw__input* input, uint64_t hash, bool has_changed);
void tw__shared_entry_written(tw_world* world, tw__shared_entry* entry, bool has_changed);
/* Shared entries do not visit every agent when they change, so each agent catches up before it runs. */
void tw__catch_up_with_shared(const tw__mind* mind);
/* Enter and leave the list of the target's watchers, as the agent's program needs. */
void tw__watch_target(tw__trees* trees, uint32_t agent);
void tw__unwatch_target(tw__trees* trees, uint32_t agent);
void tw__dismiss_watchers(tw_world* world, uint32_t agent);
/* As tw_agent_invalidate. */
void tw__trees_force(tw_world* world, uint32_t agent);
void tw__wake_everyone(tw_world* world);
/* For when any of the agent's entries may have changed without a write. */
void tw__wake_watchers(tw_world* world, uint32_t agent);

/* tick.c */
void tw__halt_agent(tw_world* world, uint32_t agent);

/* node_calls.c */
void tw__program_bind(const tw_world* world, const tw__program* program);
/* Looks up the host's code again if it has been bound anew. */
void tw__catch_up_with_bindings(tw_world* world);

/* actions.c */
bool tw__reserve_halts(tw_world* world, uint32_t extra_runs);

/* transfer.c */
void tw__trees_transfer_state(tw_world* world, tw__archive* archive);
void tw__trees_transfer_working(tw_world* world, tw__archive* archive);
tw_result tw__trees_rebuild_working(tw_world* world);

#endif
