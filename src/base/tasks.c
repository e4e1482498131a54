#include "base/tasks.h"

#include "base/math.h"

typedef struct chunk_queue {
    tw__chunk_fn* run;
    void* job;
    uint32_t count;
    tw__atomic next_chunk;
    tw__atomic next_worker;
} chunk_queue;

static void drain(void* task) {
    chunk_queue* queue = task;
    const uint64_t mode = tw__float_mode_enter();
    const uint32_t worker = (uint32_t)tw__atomic_add(&queue->next_worker, 1);
    uint32_t chunk = 0;
    while ((chunk = (uint32_t)tw__atomic_add(&queue->next_chunk, 1)) < queue->count) {
        queue->run(queue->job, chunk, worker);
    }
    tw__float_mode_leave(mode);
}

void tw__run_chunks(const tw__tasks* tasks, uint32_t chunk_count, tw__chunk_fn* run, void* job) {
    const uint32_t workers = tw__minu(tasks->thread_count, chunk_count);
    if (workers <= 1) {
        for (uint32_t chunk = 0; chunk < chunk_count; chunk++) {
            run(job, chunk, 0);
        }
        return;
    }
    chunk_queue queue = {.run = run, .job = job, .count = chunk_count};
    void* tickets[TW_MAX_THREADS];
    for (uint32_t i = 1; i < workers; i++) {
        tickets[i] = tasks->start(drain, &queue, tasks->user);
    }
    drain(&queue);
    for (uint32_t i = 1; i < workers; i++) {
        if (tickets[i]) {
            tasks->wait(tickets[i], tasks->user);
        }
    }
}
