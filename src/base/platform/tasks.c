#include "base/platform/tasks.h"

#include "base/math/math.h"

/* The chunks that one worker starts with. They lie side by side and are the same in every step, so their data tends to
 * be in that worker's cache. */
typedef struct share {
    tw__atomic next;
    uint32_t end;
    uint32_t worker;
    struct chunk_job* job;
    uint8_t cache_line_gap[56];
} share;

typedef struct chunk_job {
    tw__chunk_fn* run;
    void* data;
    uint32_t workers;
    share* shares;
} chunk_job;

/* Runs a worker's own share, and then helps with the others. */
static void drain(void* task) {
    const uint32_t worker = ((const share*)task)->worker;
    const chunk_job job = *((const share*)task)->job;
    const uint64_t mode = tw__float_mode_enter();
    for (uint32_t i = 0; i < job.workers; i++) {
        share* from = &job.shares[(worker + i) % job.workers];
        uint32_t chunk = 0;
        while ((chunk = (uint32_t)tw__atomic_add(&from->next, 1)) < from->end) {
            job.run(job.data, chunk, worker);
        }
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
    share shares[TW_MAX_THREADS];
    chunk_job whole = {run, job, workers, shares};
    for (uint32_t i = 0; i < workers; i++) {
        const uint64_t first = (uint64_t)chunk_count * i / workers;
        const uint64_t end = (uint64_t)chunk_count * (i + 1) / workers;
        shares[i] = (share){.next = {(int32_t)first}, .end = (uint32_t)end, .worker = i, .job = &whole};
    }
    void* tickets[TW_MAX_THREADS];
    for (uint32_t i = 1; i < workers; i++) {
        tickets[i] = tasks->start(drain, &shares[i], tasks->user);
    }
    drain(&shares[0]);
    for (uint32_t i = 1; i < workers; i++) {
        if (tickets[i]) {
            tasks->wait(tickets[i], tasks->user);
        }
    }
}
