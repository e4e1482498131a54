/* The optional pool: one mailbox per thread. A thread spins briefly between the bursts of one step, then sleeps. */
#include "base/platform/tasks.h"

#if defined(TW__WASM) || defined(TW_NO_THREADS)

tw_result tw__thread_pool_start(tw__memory* memory, tw__tasks* tasks) {
    (void)memory;
    tasks->thread_count = 1;
    return TW_OK;
}

void tw__thread_pool_stop(tw__memory* memory, tw__tasks* tasks) {
    (void)memory;
    (void)tasks;
}

#else
#include "base/platform/threads.h"

/* How long a thread spins before it sleeps. The short time is about what waking it would cost. The long one applies
 * while other tasks are still open, since more work often follows at once. */
#define SPIN_SECONDS 60e-6
#define LONGEST_SPIN_SECONDS 400e-6

enum { IDLE, POSTED, RUNNING, QUITTING };

typedef struct worker {
    tw__atomic state;
    tw_task_fn* run;
    void* task;
    tw__atomic* open_tickets;
    tw__signal changed;
    tw__thread thread;
    uint8_t cache_line_gap[64];
} worker;

struct tw__thread_pool {
    uint32_t count;
    tw__atomic open_tickets; /* tasks that have been posted and not yet waited for */
    worker workers[];
};

static bool move_state(worker* self, int32_t from, int32_t to) {
    const bool moved = tw__atomic_swap_if(&self->state, from, to);
    if (moved) {
        tw__signal_wake(&self->changed);
    }
    return moved;
}

static void wait_while(worker* self, int32_t state) {
    const double start = tw__clock();
    double last_busy = start;
    while (tw__atomic_load(&self->state) == state) {
        const double now = tw__clock();
        last_busy = tw__atomic_load(self->open_tickets) > 0 ? now : last_busy;
        if (now > last_busy + SPIN_SECONDS || now > start + LONGEST_SPIN_SECONDS) {
            tw__signal_wait_while(&self->changed, &self->state, state);
        }
        tw__thread_relax();
    }
}

static TW__THREAD_RESULT serve(void* argument) {
    worker* self = argument;
    while (tw__atomic_load(&self->state) != QUITTING) {
        wait_while(self, IDLE);
        if (tw__atomic_swap_if(&self->state, POSTED, RUNNING)) {
            self->run(self->task);
            move_state(self, RUNNING, IDLE);
        }
    }
    return 0;
}

/* Only the world's writer posts, so a mailbox that reads as idle stays so until it is filled. */
static void* start_task(tw_task_fn* run, void* task, void* user) {
    tw__thread_pool* pool = user;
    for (uint32_t i = 0; i < pool->count; i++) {
        worker* candidate = &pool->workers[i];
        if (tw__atomic_load(&candidate->state) == IDLE) {
            candidate->run = run;
            candidate->task = task;
            tw__atomic_add(&pool->open_tickets, 1);
            move_state(candidate, IDLE, POSTED);
            return candidate;
        }
    }
    run(task);
    return NULL;
}

static void wait_task(void* ticket, void* user) {
    worker* owner = ticket;
    (void)user;
    if (tw__atomic_swap_if(&owner->state, POSTED, IDLE)) {
        /* Its thread has not woken yet, and running the task here is quicker than waiting for it. */
        owner->run(owner->task);
    }
    wait_while(owner, RUNNING);
    tw__atomic_add(owner->open_tickets, -1);
}

static uint64_t pool_size(const tw__tasks* tasks) {
    return sizeof(tw__thread_pool) + (uint64_t)(tasks->thread_count - 1) * sizeof(worker);
}

tw_result tw__thread_pool_start(tw__memory* memory, tw__tasks* tasks) {
    tw__thread_pool* pool = tw__allocate_zeroed(memory, pool_size(tasks));
    if (!pool) {
        return TW_ERROR_MEMORY;
    }
    *tasks = (tw__tasks){start_task, wait_task, pool, pool, tasks->thread_count};
    /* If the system refuses a thread, the others take its share. */
    while (pool->count + 1 < tasks->thread_count) {
        worker* next = &pool->workers[pool->count];
        next->open_tickets = &pool->open_tickets;
        tw__signal_init(&next->changed);
        if (!tw__thread_start(&next->thread, serve, next)) {
            tw__signal_destroy(&next->changed);
            break;
        }
        pool->count++;
    }
    return TW_OK;
}

void tw__thread_pool_stop(tw__memory* memory, tw__tasks* tasks) {
    tw__thread_pool* pool = tasks->own_pool;
    if (!pool) {
        return;
    }
    for (uint32_t i = 0; i < pool->count; i++) {
        move_state(&pool->workers[i], IDLE, QUITTING);
        tw__thread_join(pool->workers[i].thread);
        tw__signal_destroy(&pool->workers[i].changed);
    }
    tw__free(memory, pool, pool_size(tasks));
    tasks->own_pool = NULL;
}
#endif
