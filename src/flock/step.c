/* One step of all flocks: plan each, sort in parallel, steer in parallel, and gather their boxes. */
#include "flock/step.h"

#include "flock/members/members.h"
#include "flock/senses/search.h"
#include "flock/steering/threat.h"
#include "flock/system.h"

enum {
    MEMBERS_PER_SORT_PART = 4096, /* at least */
    MEMBERS_WORTH_THREADS = 1024  /* fewer take less time than waking a thread */
};

static tw__flock_kernel kernel_for(uint32_t simd) {
#if defined(TW__X64)
    if (simd == TW_SIMD_AVX2) {
        return tw__flock_kernel_avx2;
    }
#endif
    return simd == TW_SIMD_SCALAR ? tw__flock_kernel_scalar : tw__flock_kernel_four;
}

static void fill_bit_lists(tw__bit_lists* lists) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        for (uint32_t bits = byte; bits != 0; bits &= bits - 1) {
            lists->places[byte][lists->counts[byte]++] = (uint8_t)(2 * tw__lowest_bit(bits));
        }
    }
}

static bool reserve_work(tw_world* world) {
    tw__memory* memory = tw__memory_of(world);
    if (!world->flocks->work) {
        world->flocks->work = tw__allocate_zeroed(memory, sizeof(tw__flock_work));
    }
    tw__flock_work* work = world->flocks->work;
    for (uint32_t i = 0; work && i < world->host->tasks.thread_count; i++) {
        if (!work->scratch[i]) {
            work->scratch[i] = tw__allocate_zeroed(memory, sizeof(tw__flock_scratch));
            if (!work->scratch[i]) {
                return false;
            }
            fill_bit_lists(&work->scratch[i]->bit_lists);
        }
    }
    return work != NULL;
}

void tw__flock_work_free(tw__memory* memory, tw__flock_work* work) {
    if (!work) {
        return;
    }
    for (uint32_t i = 0; i < TW_MAX_THREADS; i++) {
        tw__free(memory, work->scratch[i], sizeof(tw__flock_scratch));
    }
    TW__ARRAY_FREE(memory, &work->plans);
    TW__ARRAY_FREE(memory, &work->sorts);
    TW__ARRAY_FREE(memory, &work->chunks);
    tw__free(memory, work, sizeof *work);
}

/* The members are still nearly in order, so those at even intervals tell where to cut. */
static void add_sort_tasks(tw__flock_work* work, const tw__flock_plan* plan, uint32_t thread_count) {
    const tw__flock* flock = plan->flock;
    const uint32_t parts =
        tw__minu(tw__minu(thread_count, TW__MAX_SORT_PARTS), flock->count / MEMBERS_PER_SORT_PART + 1);
    uint32_t first_slab = 0;
    for (uint32_t i = 1; i <= parts; i++) {
        const float z = flock->members.position[2][(flock->count - 1) / parts * i];
        const uint32_t nearest = ((tw__grid_offset(&plan->grid, 2, z) >> (BOIDS_ROW_BITS - 1)) + 1) / 2;
        const uint32_t end_slab = i < parts ? nearest : plan->grid.slabs;
        if (end_slab > first_slab) {
            work->sorts.items[work->sorts.count++] = (tw__sort_task){work->plans.count, {first_slab, end_slab, 0, 0}};
            first_slab = end_slab;
        }
    }
}

static bool add_flock(tw_world* world, tw__flock_work* work, tw__flock* flock) {
    tw__memory* memory = tw__memory_of(world);
    if (!tw__members_reserve(world, flock, flock->count) || !tw__sorted_reserve(world, flock) ||
        !TW__RESERVE(memory, &work->plans, work->plans.count + 1) ||
        !TW__RESERVE(memory, &work->sorts, work->sorts.count + TW__MAX_SORT_PARTS) ||
        !TW__RESERVE(memory, &work->chunks, work->chunks.count + flock->count / TW__CHUNK + 1)) {
        return false;
    }
    tw__flock_plan* plan = &work->plans.items[work->plans.count];
    tw__flock_plan_step(world, flock, plan);
    add_sort_tasks(work, plan, world->host->tasks.thread_count);
    for (uint32_t first = 0; first < flock->count; first += TW__CHUNK) {
        work->chunks.items[work->chunks.count++] = (tw__chunk_task){.plan = work->plans.count, .first = first};
    }
    work->plans.count++;
    return true;
}

static void plan_flocks(tw_world* world, tw__flock_work* work) {
    work->plans.count = work->sorts.count = work->chunks.count = 0;
    TW__BIT_SET_EACH (&world->flocks->awake, slot) {
        tw__flock* flock = tw__pool_at(&world->flocks->flocks, slot);
        if (flock->is_loose) {
            tw__members_measure(world, flock, 0);
        }
    }
    TW__BIT_SET_EACH (&world->flocks->awake, slot) {
        tw__flock* flock = tw__pool_at(&world->flocks->flocks, slot);
        tw__flock_notice_water(world, flock);
        if (flock->count > 0 && !flock->is_external && !add_flock(world, work, flock)) {
            tw__defer_work(world);
        }
    }
    for (uint32_t index = 0; index < work->plans.count; index++) {
        const tw__flock_plan* plan = &work->plans.items[index];
        tw__sorted_of(world, plan->flock)->plan = plan;
    }
}

static void run_tasks(const tw_world* world, tw__flock_work* work, uint32_t count, tw__chunk_fn* run) {
    uint32_t members = 0;
    for (uint32_t i = 0; i < work->plans.count && members < MEMBERS_WORTH_THREADS; i++) {
        members += work->plans.items[i].flock->count;
    }
    tw__tasks tasks = world->host->tasks;
    tasks.thread_count = members < MEMBERS_WORTH_THREADS ? 1 : tasks.thread_count;
    tw__run_chunks(&tasks, count, run, work);
}

static void run_sort(void* job, uint32_t index, uint32_t worker) {
    tw__flock_work* work = job;
    tw__sort_task* task = &work->sorts.items[index];
    work->kernel.sort(&work->plans.items[task->plan], &task->part, work->scratch[worker]);
}

/* Joins the rows that each part listed, and ends the list with a row past all others. */
static void join_rows(tw__flock_work* work) {
    for (uint32_t index = 0; index < work->sorts.count; index++) {
        const tw__sort_task* task = &work->sorts.items[index];
        tw__flock_plan* plan = &work->plans.items[task->plan];
        uint64_t* rows = plan->grid.rows;
        if (!rows) {
            continue;
        }
        memmove(rows + plan->grid.row_count, rows + task->part.first_member, task->part.row_count * sizeof *rows);
        plan->grid.row_count += task->part.row_count;
        if (task->part.end_slab == plan->grid.slabs) {
            rows[plan->grid.row_count] = UINT64_MAX << TW__INDEX_BITS | plan->flock->count;
        }
    }
}

tw__flock_work* tw__flocks_prepare(tw_world* world) {
    if (tw__bit_set_next(&world->flocks->awake, 0) == UINT32_MAX) {
        return NULL;
    }
    if (!reserve_work(world)) {
        tw__defer_work(world);
        return NULL;
    }
    tw__flock_work* work = world->flocks->work;
    work->kernel = kernel_for(world->host->simd);
    plan_flocks(world, work);
    if (work->plans.count == 0) {
        return NULL;
    }
    run_tasks(world, work, work->sorts.count, run_sort);
    join_rows(work);
    return work;
}

tw__flock_chunk* tw__flocks_begin_chunk(const tw__flock_work* work, uint32_t index, uint32_t worker) {
    const tw__chunk_task* task = &work->chunks.items[index];
    tw__flock_chunk* chunk = &work->scratch[worker]->chunk;
    chunk->plan = &work->plans.items[task->plan];
    chunk->first = task->first;
    chunk->count = tw__minu(TW__CHUNK, chunk->plan->flock->count - task->first);
    chunk->from = tw__members_from(&chunk->plan->sorted.members, task->first);
    chunk->to = tw__members_from(&chunk->plan->flock->members, task->first);
    work->kernel.sum_neighbors(work->scratch[worker]);
    if (chunk->plan->is_too_wide) {
        tw__sum_far_neighbors(chunk);
    }
    return chunk;
}

static void run_chunk(void* job, uint32_t index, uint32_t worker) {
    tw__flock_work* work = job;
    tw__flock_chunk* chunk = tw__flocks_begin_chunk(work, index, worker);
    work->kernel.steer(chunk);
    work->chunks.items[index].box = chunk->box;
    work->chunks.items[index].highest_fear = chunk->highest_fear;
}

static void gather_boxes(const tw__flock_work* work) {
    for (uint32_t index = 0; index < work->chunks.count; index++) {
        const tw__chunk_task* task = &work->chunks.items[index];
        tw__flock* flock = work->plans.items[task->plan].flock;
        if (task->first == 0) {
            flock->box = task->box;
            flock->highest_fear = 0;
        }
        flock->box = tw__joined_boxes(&flock->box, &task->box);
        flock->highest_fear = tw__maxf(flock->highest_fear, task->highest_fear);
    }
}

static void finish_flocks(tw_world* world, const tw__flock_work* work) {
    for (uint32_t index = 0; index < work->plans.count; index++) {
        const tw__flock_plan* plan = &work->plans.items[index];
        tw__sorted* sorted = tw__sorted_of(world, plan->flock);
        sorted->count = plan->flock->count;
        sorted->entries = 0;
        sorted->plan = NULL;
        tw__flock_reindex(world, plan->flock);
    }
}

void tw__flocks_step(tw_world* world) {
    tw__threats_move(world);
    tw__flock_work* work = tw__flocks_prepare(world);
    if (work) {
        run_tasks(world, work, work->chunks.count, run_chunk);
        gather_boxes(work);
        finish_flocks(world, work);
    }
    tw__threats_expire(world);
}
