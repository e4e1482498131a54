#include "trial.h"

#include "cache.h"
#include "timing.h"

#include <math.h>
#include <string.h>

/* A world is made of squares that all hold the same objects in the same places. So a larger one has the same density,
 * and the same encounters between two kinds. */
enum { SQUARE_SIDE = 144, STEPS = 4, LIST_PAGE = 8 };

/* The objects of one kind. */
typedef struct group {
    subject current;
    uint64_t def[TW_MAX_DEF_SIZE / 8];
    uint32_t count;
    tw_id* ids;
    uint32_t columns; /* of squares */
    uint32_t moves;   /* each edit puts an object a little farther along */
} group;

typedef struct trial {
    tw_world* world;
    tw_loader* loader;
    timings result;
    double lap_start;
} trial;

/* Adds the time since the last lap to a phase, or drops it if the name is null. */
static void lap(trial* run, const char* name) {
    const double seconds = bench_thread_seconds() - run->lap_start;
    timings* result = &run->result;
    uint32_t phase = 0;
    while (name && phase < result->count && strcmp(result->names[phase], name) != 0) {
        phase++;
    }
    if (name) {
        result->count += phase == result->count;
        result->names[phase] = name;
        result->seconds[phase] += seconds;
    }
    evict_caches();
    run->lap_start = bench_thread_seconds();
}

/* The squares make a rectangle that is as near to a square as their number allows. */
static uint32_t columns_for(uint32_t scale) {
    uint32_t columns = (uint32_t)sqrt(scale);
    while (scale % columns != 0) {
        columns--;
    }
    return columns;
}

static void open_group(group* objects, const trial* run, const kind* which, uint32_t scale) {
    *objects = (group){
        .current = {.world = run->world, .loader = run->loader, .kind = which, .def = objects->def},
        .count = which->count > 1 ? which->count * scale : 1,
        .columns = columns_for(scale),
    };
    objects->ids = calloc(objects->count, sizeof *objects->ids);
    if (which->table) {
        fill_def(which->table, which->settings, objects->def);
    }
}

/* Steps by the inverse powers of the plastic number cover a square evenly, whatever the count. */
static void place(group* objects, uint32_t index) {
    subject* it = &objects->current;
    const uint32_t square = index / it->kind->count;
    const uint32_t corner[2] = {square % objects->columns * SQUARE_SIDE, square / objects->columns * SQUARE_SIDE};
    const double number = index % it->kind->count + 0.37 * (double)(it->kind - kinds);
    it->position[0] =
        corner[0] + 2 + fmod(0.5 + number * 0.7548776662, 1) * (SQUARE_SIDE - 12) + objects->moves % 16 * 0.25;
    it->position[2] = corner[1] + 2 + fmod(0.5 + number * 0.5698402910, 1) * (SQUARE_SIDE - 12);
    if (it->kind->place) {
        const bool is_flat = strcmp(it->kind->place, "point") == 0;
        const tw_param_value value = {{it->position[0], is_flat ? it->position[2] : 0, it->position[2]},
                                      .count = is_flat ? 2 : 3};
        require(it->world, tw_def_set_param(it->kind->table, it->def, it->kind->place, &value, NULL));
    }
}

static void call_one(group* objects, const call* which, uint32_t index) {
    subject* it = &objects->current;
    place(objects, index);
    it->index = index;
    it->id = objects->ids[index];
    it->previous = index > 0 ? objects->ids[index - 1] : 0;
    const tw_result result = which->make(it);
    /* An object may have ended by itself, as a fire does that finds no fuel. */
    require(it->world, result == TW_ERROR_NOT_FOUND && which != &it->kind->create ? TW_OK : result);
    objects->ids[index] = it->id;
}

/* The step is part of the cost, since a call may leave work for it. */
static void call_all(trial* run, group* objects, const call* which) {
    objects->moves++;
    for (uint32_t index = 0; index < objects->count; index++) {
        call_one(objects, which, index);
    }
    lap(run, which->name);
    require(run->world, tw_world_step(run->world));
    lap(run, which->name);
}

static void time_listing(trial* run, const char* table) {
    tw_id ids[LIST_PAGE];
    for (uint32_t first = 0; tw_object_list(run->world, table, first, LIST_PAGE, ids, NULL) == TW_PARTIAL;) {
        first += LIST_PAGE;
    }
    lap(run, "list");
}

static void time_snapshot(trial* run) {
    uint64_t size = 0;
    require(run->world, tw_snapshot_save(run->world, NULL, 0, &size));
    void* bytes = malloc(size);
    require(run->world, tw_snapshot_save(run->world, bytes, size, NULL));
    lap(run, "save");
    require(run->world, tw_snapshot_load(run->world, bytes, size));
    free(bytes);
    /* Every agent wakes up in the first step after a load. */
    require(run->world, tw_world_step(run->world));
    lap(run, "load");
}

static void time_rollback(trial* run, group* objects, const call* edit, uint32_t index) {
    uint64_t hash = 0;
    require(run->world, tw_checkpoint_save(run->world, 0));
    lap(run, edit ? "idle-checkpoint" : "checkpoint");
    const tw_id id = objects->ids[index];
    if (edit) {
        call_one(objects, edit, index);
    }
    require(run->world, tw_world_step(run->world));
    lap(run, edit ? "idle-step" : NULL);
    require(run->world, tw_world_hash(run->world, &hash));
    lap(run, edit ? "idle-hash" : "hash");
    require(run->world, tw_checkpoint_restore(run->world, 0));
    objects->ids[index] = id;
    lap(run, edit ? "idle-restore" : "restore");
}

/* Among idle objects the number of frames grows too, so a frame that costs what the world holds shows as 100 times. */
static void time_saving(trial* run, group* objects) {
    const kind* which = objects->current.kind;
    time_snapshot(run);
    time_rollback(run, objects, NULL, 0);
    objects->moves++;
    for (uint32_t index = 0; (which->flags & IS_IDLE) && index < objects->count; index += 20) {
        time_rollback(run, objects, which->edits[0].make ? &which->edits[0] : &which->create, index);
    }
    require(run->world, tw_checkpoint_clear(run->world, 0));
    lap(run, NULL);
}

static void time_life(trial* run, group* objects, bool is_alone) {
    const kind* which = objects->current.kind;
    call_all(run, objects, &which->create);
    for (uint32_t step = 0; step < STEPS; step++) {
        require(run->world, tw_world_step(run->world));
        lap(run, "step");
    }
    if (is_alone && objects->count > 1) {
        if (which->table) {
            time_listing(run, which->table);
        }
        time_saving(run, objects);
    }
    for (const call* edit = which->edits; edit->make; edit++) {
        call_all(run, objects, edit);
    }
    if (which->end.make) {
        call_all(run, objects, &which->end);
    }
}

timings run_trial(const kind* timed, const kind* beside, uint32_t scale) {
    trial run = {0};
    tw_world_def def;
    tw_world_def_init(&def, sizeof def);
    const uint32_t rows = scale / columns_for(scale);
    def.size[0] = SQUARE_SIDE * columns_for(scale);
    def.size[1] = SQUARE_SIDE * rows;
    const tw_world_hooks hooks = evictable_hooks();
    require(NULL, tw_world_create(&def, &hooks, &run.world, NULL));
    require(NULL, tw_loader_create(NULL, &run.loader));
    prepare_world(run.world, run.loader, def.size);
    group objects;
    if (beside) {
        open_group(&objects, &run, beside, scale);
        call_all(&run, &objects, &beside->create);
        free(objects.ids);
    }
    open_group(&objects, &run, timed, scale);
    run.result = (timings){0};
    lap(&run, NULL);
    time_life(&run, &objects, !beside);
    free(objects.ids);
    tw_loader_destroy(run.loader);
    tw_world_destroy(run.world);
    return run.result;
}
