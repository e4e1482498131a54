/* Creating and destroying a world. */
#include "world/world.h"

#include "agent/system.h"
#include "base/params/output.h"
#include "burnable/system.h"
#include "field/gas/system.h"
#include "field/hazard/system.h"
#include "fire/system.h"
#include "flock/system.h"
#include "leaves/system.h"
#include "pattern/system.h"
#include "space/ground/changes.h"
#include "tree/system.h"

const tw__system* const tw__systems[TW__SYSTEM_COUNT] = {
    &tw__space_system,     &tw__gases_system,    &tw__hazard_system, &tw__fire_system,
    &tw__burnables_system, &tw__patterns_system, &tw__flocks_system, &tw__trees_system,
    &tw__agents_system,    &tw__leaves_system,   &tw__world_system,
};

#define ROW(key, kind, text) TW__ROW(#key, kind, tw_world_def, key, text), .flags = TW_PARAM_IS_FIXED

static const tw__row rows[] = {
    {ROW(step_rate, UINT32, "Steps in a second."), .unit = "Hz", .minimum = 1, .maximum = 1000, .initial = {60}},
    {ROW(seed, UINT64, "All randomness comes from it."), .initial = {1}},
    {ROW(origin, DOUBLE, "The ground's corner of least x and z."), .unit = "m", .minimum = -TW__REACH,
     .maximum = TW__REACH},
    {ROW(size, DOUBLE, "The ground's extent along x and z, or zeros for no ground."), .unit = "m",
     .maximum = 2 * TW__REACH},
    {ROW(cell_size, DOUBLE, "The width of a cell."), .unit = "m", .minimum = 0.05, .maximum = 100, .initial = {0.5}},
};

static tw_result check(const tw_world* world, const void* given) {
    const tw_world_def* def = given;
    if (def->size[0] == 0 && def->size[1] == 0) {
        return TW_OK;
    }
    for (int axis = 0; axis < 2; axis++) {
        const double most = tw__min(TW__MAX_CELLS_A_SIDE * def->cell_size, TW__REACH - def->origin[axis]);
        if (def->size[axis] < 0.01 || def->size[axis] > most) {
            return tw__fail(world, TW_ERROR_ARGUMENT,
                            "world size is %.10g along %c; it must be from 0.01 to %.10g m, for at most %d cells of %g "
                            "m that end within %g m of 0",
                            def->size[axis], "xz"[axis], most, TW__MAX_CELLS_A_SIDE, def -> cell_size, TW__REACH);
        }
    }
    return TW_OK;
}

const tw__table tw__world_table = {TW__TABLE("world", tw_world_def, rows, "What a world is built on."), .check = check};

tw_result tw_world_def_init(tw_world_def* def, uint32_t size) {
    return tw__def_init(&tw__world_table, def, size);
}

static bool is_size_of_hooks(uint32_t size) {
    return size >= offsetof(tw_world_hooks, allocate) && size <= sizeof(tw_world_hooks) && size % sizeof(void*) == 0;
}

tw_result tw_world_hooks_init(tw_world_hooks* hooks, uint32_t size) {
    const tw_world_hooks defaults = {.struct_size = size, .thread_count = 1};
    return is_size_of_hooks(size) ? tw__give_struct(NULL, &defaults, sizeof defaults, hooks, size) : TW_ERROR_ARGUMENT;
}

static tw_result take_hooks(const tw_world_hooks* given, tw_world_hooks* hooks, tw_error* error) {
    tw_world_hooks_init(hooks, sizeof *hooks);
    if (given && !is_size_of_hooks(given->struct_size)) {
        return tw__describe(error, TW_ERROR_ARGUMENT, "hooks struct_size is %u: fill it with tw_world_hooks_init first",
                            given->struct_size);
    }
    if (given) {
        memcpy(hooks, given, given->struct_size);
    }
    if (hooks->thread_count < 1 || hooks->thread_count > TW_MAX_THREADS) {
        return tw__describe(error, TW_ERROR_ARGUMENT, "hooks thread_count is %u; it must be from 1 to %d",
                            hooks->thread_count, TW_MAX_THREADS);
    }
    if (!hooks->allocate != !hooks->free || !hooks->start_task != !hooks->wait_task) {
        return tw__describe(error, TW_ERROR_ARGUMENT,
                            "hooks come in pairs: allocate and free, start_task and wait_task");
    }
    if (!tw_simd_name(hooks->simd)) {
        return tw__describe(error, TW_ERROR_ARGUMENT, "hooks simd is %u; it must be from 0 to %d", hooks->simd,
                            TW_SIMD_WASM);
    }
    if (hooks->simd != TW_SIMD_AUTO && !tw__simd_is_supported(hooks->simd)) {
        return tw__describe(error, TW_ERROR_UNSUPPORTED, "this CPU or build has no %s", tw_simd_name(hooks->simd));
    }
    return TW_OK;
}

static uint32_t widest_simd(void) {
    uint32_t simd = TW_SIMD_WASM;
    while (simd > TW_SIMD_SCALAR && !tw__simd_is_supported(simd)) {
        simd--;
    }
    return simd;
}

static tw__world_owner* create_owner(const tw_world_hooks* hooks) {
    tw__memory memory;
    tw__memory_init(&memory, hooks->allocate, hooks->free, hooks->memory_user);
    tw__world_owner* owner = tw__allocate_zeroed(&memory, sizeof *owner);
    if (!owner) {
        return NULL;
    }
    owner->host.memory = memory;
    owner->host.tasks = (tw__tasks){hooks->start_task, hooks->wait_task, hooks->task_user, NULL, hooks->thread_count};
    owner->host.simd = hooks->simd == TW_SIMD_AUTO ? widest_simd() : hooks->simd;
    owner->host.log = hooks->log;
    owner->host.log_user = hooks->log_user;
    owner->host.is_quiet = true;
    owner->host.recording_limit = TW_DEFAULT_RECORDING_LIMIT;
    owner->world = (tw_world){.host = &owner->host, .systems = tw__systems};
    tw__history_init(&owner->host.history);
    tw__index_calls(owner);
    return owner;
}

static tw_result build(tw_world* world, const tw_world_def* given) {
    if (!tw__arithmetic_is_portable()) {
        return tw__fail(world, TW_ERROR_UNSUPPORTED,
                        "this build fuses or reorders arithmetic, so its hashes would match no other: compile the "
                        "library with -ffp-contract=off and without fast-math");
    }
    tw_world_def def;
    TW__TRY(tw__def_accept(world, &tw__world_table, given, &def));
    tw__tasks* tasks = &world->host->tasks;
    if (!tasks->start && tasks->thread_count > 1) {
        const tw_result result = tw__thread_pool_start(tw__memory_of(world), tasks);
        if (result < 0) {
            return tw__fail(world, result, "%u threads could not be started", tasks->thread_count);
        }
    }
    const tw_world model = *world;
    TW__TRY(tw__state_create(&model, TW__SYSTEM_COUNT, &def, world));
    for (uint32_t i = 0; i < TW__SYSTEM_COUNT; i++) {
        TW__TRY(tw__systems[i]->populate ? tw__systems[i]->populate(world) : TW_OK);
    }
    return TW_OK;
}

static tw_result create(const tw_world_def* def, const tw_world_hooks* hooks, tw_world** out_world, tw_error* error) {
    if (!out_world) {
        return tw__describe(error, TW_ERROR_ARGUMENT, "out_world is null");
    }
    *out_world = NULL;
    tw_world_hooks whole;
    TW__TRY(take_hooks(hooks, &whole, error));
    tw__world_owner* owner = create_owner(&whole);
    if (!owner) {
        return tw__describe(error, TW_ERROR_MEMORY, "out of memory");
    }
    const uint64_t mode = tw__float_mode_enter();
    const tw_result result = build(&owner->world, def);
    tw__float_mode_leave(mode);
    if (result < 0) {
        tw_world_get_error(&owner->world, error);
        tw_world_destroy(&owner->world);
        return result;
    }
    owner->host.is_quiet = false;
    *out_world = &owner->world;
    return TW_OK;
}

/* A caller that takes the message reports it itself. */
tw_result tw_world_create(const tw_world_def* def, const tw_world_hooks* hooks, tw_world** out_world, tw_error* error) {
    tw_error unread;
    const tw_result result = create(def, hooks, out_world, error ? error : &unread);
    const bool has_log = hooks && is_size_of_hooks(hooks->struct_size) &&
                         hooks->struct_size > offsetof(tw_world_hooks, log) && hooks->log;
    if (result < 0 && !error && !has_log) {
        tw__print(TW_LOG_ERROR, unread.message);
    }
    return result;
}

void tw_world_destroy(tw_world* world) {
    if (tw__require_idle(world) < 0) {
        return;
    }
    tw__world_owner* owner = tw__world_owner_of(world);
    tw__host* host = &owner->host;
    tw__state_destroy(world);
    tw__checkpoints_free(owner);
    tw__recording_end(world);
    tw__playback_end(world);
    tw__journal_free(&host->memory, &host->deferred);
    TW__ARRAY_FREE(&host->memory, &host->bindings);
    tw__revisions_free(host);
    tw__history_free(&host->memory, &host->history);
    tw__thread_pool_stop(&host->memory, &host->tasks);
    tw__memory memory = host->memory;
    tw__free(&memory, owner, sizeof *owner);
    tw__memory_trim(&memory);
}

/* A game may roll back in every frame, and should have to read again only the ground that differs. */
void tw__world_replace(tw_world* world, const tw_world* fresh, tw__checkpoint* restored) {
    tw__host* host = world->host;
    if (restored) {
        tw__history_roll_back(world, fresh->step, restored->moment);
    } else {
        tw__history_load(world, fresh->step);
    }
    tw__state_destroy(world);
    *world = *fresh;
    host->restores++;
    host->hides_events = restored && restored->hid_events;
    host->ground_changes += !restored || restored->ground_changes != host->ground_changes;
    if (restored) {
        tw__revisions_roll_back(world, restored->revision);
        restored->ground_changes = host->ground_changes;
        restored->revision = host->revision;
    } else {
        tw__revisions_reset(world);
    }
}

tw_result tw__require_direct(const tw_world* world, const char* function) {
    TW__TRY(tw__require_idle(world));
    if (world->host->deferred.is_open) {
        return tw__fail(world, TW_ERROR_STATE, "%s cannot be deferred: stop the deferred journal first", function);
    }
    return TW_OK;
}

tw_result tw_world_get_def(const tw_world* world, tw_world_def* def, uint32_t size) {
    TW__TRY(tw__require(world, def, "def"));
    return tw__def_give(world, &tw__world_table, &world->def, def, size);
}

tw_result tw_world_get_stats(const tw_world* world, tw_world_stats* stats, uint32_t size) {
    TW__TRY(tw__require(world, stats, "stats"));
    const tw__host* host = world->host;
    const tw_world_stats whole = {
        .step = world->step,
        .time = tw__time(world),
        .bytes_in_use = host->memory.bytes_in_use,
        .bytes_cached = host->memory.bytes_cached,
        .allocations = host->memory.allocations,
        .restores = host->restores,
        .ground_changes = host->ground_changes,
        .thread_count = host->tasks.thread_count,
        .simd = host->simd,
    };
    return tw__give_struct(world, &whole, sizeof whole, stats, size);
}

tw_result tw_world_trim(tw_world* world) {
    TW__TRY(tw__require_idle(world));
    tw__checkpoints_trim(world);
    tw__memory_trim(tw__memory_of(world));
    return TW_OK;
}
