/* The memory that a step of all flocks works in. */
#ifndef TW_FLOCK_STEP_H
#define TW_FLOCK_STEP_H

#include "flock/steering/plan.h"

typedef struct tw__sort_task {
    uint32_t plan;
    tw__sort_part part;
} tw__sort_task;

typedef struct tw__chunk_task {
    uint32_t plan;
    uint32_t first;
    tw__flock_box box; /* this and the next are filled by the task */
    float highest_fear;
} tw__chunk_task;

typedef struct tw__flock_work {
    tw__flock_kernel kernel;
    TW__ARRAY(tw__flock_plan) plans;
    TW__ARRAY(tw__sort_task) sorts;
    TW__ARRAY(tw__chunk_task) chunks;
    tw__flock_scratch* scratch[TW_MAX_THREADS];
} tw__flock_work;

/* Plans the step of every flock and sorts its members, which leaves the chunks to steer. Null if there are none. */
tw__flock_work* tw__flocks_prepare(tw_world* world);

/* Points a thread's scratch at a chunk, and sums its neighbors. */
tw__flock_chunk* tw__flocks_begin_chunk(const tw__flock_work* work, uint32_t index, uint32_t worker);

void tw__flock_work_free(tw__memory* memory, tw__flock_work* work);

#endif
