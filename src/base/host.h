/* The side of a world that is never saved: memory, log, tasks, the journal being written and the host's callbacks.
 * It stays put while a load or a rollback swaps the state, so systems may keep pointers to it. */
#ifndef TW_BASE_HOST_H
#define TW_BASE_HOST_H

#include "base/memory/memory.h"
#include "base/platform/tasks.h"
#include "base/serial/journal.h"
#include "base/sync/history.h"

enum { TW__BINDING_SIZE = 128, TW__ENDED_NAMES = 64 };

/* Host code bound under a name, such as a custom node. The state holds only the name. */
typedef struct tw__binding {
    uint64_t key;
    uint64_t data[TW__BINDING_SIZE / 8];
} tw__binding;

typedef struct tw__host {
    tw__memory memory;
    uint64_t paged_arrays; /* the last serial number given to one */
    tw__tasks tasks;
    uint32_t simd; /* TW_SIMD_*, never AUTO */

    tw_log_fn* log;
    void* log_user;
    bool is_quiet; /* errors are not printed for lack of a log hook */
    tw_error last_error;
    tw__atomic error_lock; /* many readers may fail at once */

    tw__journal recorded;
    tw__journal deferred;
    uint32_t recording_limit; /* bytes */
    bool is_busy;             /* inside a call or a step, where hooks may read the world but not change it */
    bool is_replaying;  /* a journal is driving the steps, and holds the answers that input callbacks would give */
    bool keeps_events;  /* a step has run in this advance or journal, and the next adds to its events */
    bool hides_events;  /* the last advance ran no step, so the game has had the readable events already */
    bool is_hashed;     /* a hash has been asked for, so checkpoints keep its caches fresh */
    bool deferred_work; /* this step put work off */
    const char* limit_reached; /* the message of a limit for which it did, or null if it ran out of memory */
    uint64_t restores;
    uint64_t ground_changes;
    uint64_t revision; /* of space, which keeps one for each tile in `revisions` */
    struct tw__revision_node* revisions;
    tw__history history;

    TW__ARRAY(tw__binding) bindings;
    uint32_t binding_changes; /* lets a system notice that what it looked up is out of date */

    /* The names of the last objects to end. A call holds only a name's hash, so an error message looks it up here. */
    char ended_names[TW__ENDED_NAMES][TW_NAME_SIZE];
    uint32_t ended_count;
} tw__host;

/* Copies up to TW__BINDING_SIZE bytes under a category and a name. Null data removes the binding. */
tw_result tw__bind(tw_world* world, const char* category, const char* name, const void* data, size_t size);

/* The bound bytes, valid until the next tw__bind, or null. */
const void* tw__find_binding(const tw_world* world, const char* category, const char* name);

/* Writes a line to standard error, where there is one. */
void tw__print(uint32_t level, const char* message);

/* Logs a message, keeps it for tw_world_get_error, and returns `result`. Say the place, the cause and the range. */
tw_result tw__fail(const tw_world* world, tw_result result, const char* format, ...) TW__PRINTF(3, 4);
tw_result tw__out_of_memory(const tw_world* world);
void tw__warn(const tw_world* world, const char* format, ...) TW__PRINTF(2, 3);

/* Writes a message to `error`, which may be null, and returns `result`. For functions that have no world. */
tw_result tw__describe(tw_error* error, tw_result result, const char* format, ...) TW__PRINTF(3, 4);

/* Notes that a step put work off for lack of memory, so that it returns TW_PARTIAL. */
void tw__defer_work(tw_world* world);

/* Names a limit as the reason why work is put off, and warns of it once in a step. The message must last. */
void tw__reach_limit(tw_world* world, const char* message);

/* The result of a step. If it put work off, tw_world_get_error gets the reason. */
tw_result tw__result_of_step(tw_world* world);

/* For a change that is not journaled: refuses a null world, or one that is inside a step. */
tw_result tw__require_idle(const tw_world* world);

#endif
