/* Work spread over the host's tasks or over our own threads. */
#ifndef TW_BASE_PLATFORM_TASKS_H
#define TW_BASE_PLATFORM_TASKS_H

#include "base/memory/memory.h"

typedef struct tw__thread_pool tw__thread_pool;

typedef struct tw__tasks {
    tw_task_start_fn* start;
    tw_task_wait_fn* wait;
    void* user;
    tw__thread_pool* own_pool;
    uint32_t thread_count;
} tw__tasks;

/* `worker` is below the thread count and only picks scratch memory: results must not depend on it. */
typedef void tw__chunk_fn(void* job, uint32_t chunk, uint32_t worker);

/* Runs every chunk once, in any order, and returns when all have ended. Chunks must not allocate, log or nest this. */
void tw__run_chunks(const tw__tasks* tasks, uint32_t chunk_count, tw__chunk_fn* run, void* job);

/* Starts a pool for `tasks->thread_count` and points the hooks at it. Where there are no threads, the count becomes 1.
 */
tw_result tw__thread_pool_start(tw__memory* memory, tw__tasks* tasks);
void tw__thread_pool_stop(tw__memory* memory, tw__tasks* tasks);

#endif
