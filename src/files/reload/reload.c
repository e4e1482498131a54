/* Hot reload. The files are read into a world of their own, which validates them. Only then does the running world
 * get the differences between that plan and the edition that it follows. */
#include "files/reload/reload.h"

typedef struct reload {
    tw_scene* scene;
    tw__edit* edit;
    tw__scene_reader* reader;
    tw_world* world;
} reload;

/* Warns of each row of the world's definition that differs. The cells are the same unless `out_is_other_ground`. */
static tw_result compare_worlds(const reload* change, bool* out_is_other_ground) {
    static const char* const rows[] = {"origin", "size", "cell_size", "step_rate", "seed"};
    tw_world_def running;
    tw_world_get_def(change->world, &running, sizeof running);
    tw_result result = TW_OK;
    *out_is_other_ground = false;
    for (uint32_t i = 0; i < TW__LENGTH(rows); i++) {
        if (!tw__same_param("world", rows[i], &running, &change->reader->plan->world)) {
            *out_is_other_ground |= i < 3;
            tw__warning(change->reader->loader, (tw__location){change->reader->path, 0, 0},
                        "%s cannot change while the world runs%s; load the scene anew", rows[i],
                        i < 3 ? ", so nothing was applied" : "");
            result = TW_PARTIAL;
        }
    }
    return result;
}

static bool accepted(const reload* change, tw_result result) {
    return tw__accepted(change->reader, change->world, (tw__location){change->reader->path, 0, 0}, result);
}

static void copy_heights(const reload* change) {
    tw_terrain_info info = {0};
    tw_terrain_get_info(change->reader->world, &info, sizeof info);
    const uint32_t columns = info.columns ? info.columns : 2;
    const uint32_t rows = info.rows ? info.rows : 2;
    float* heights = tw__loader_take(change->reader->loader, (size_t)columns * rows * sizeof *heights);
    if (heights && info.columns) {
        tw_terrain_read(change->reader->world, 0, 0, columns, rows, heights, 0);
    }
    if (heights) {
        accepted(change, tw_terrain_set(change->world, columns, rows, heights, 0));
    }
}

/* Protected zones, urgent keys and shared blackboard entries. */
static void update_setup_calls(const reload* change) {
    const tw__plan* plan = change->reader->plan;
    const tw__plan* previous = change->edit->previous;
    bool has_undone = false;
    for (const tw__setup_call* old = previous->setup_calls; old; old = old->next) {
        if (!tw__lookup_get(&plan->done, old->digest)) {
            tw__apply_calls(change->reader, change->world, old->undo, (tw__location){change->reader->path, 0, 0});
            has_undone |= old->key[0] == 0;
        }
    }
    /* Undoing one protected zone may have cut into another. */
    for (const tw__setup_call* setup = plan->setup_calls; setup; setup = setup->next) {
        const bool is_entry = setup->key[0] != 0;
        if (!tw__lookup_get(&previous->done, setup->digest) || (has_undone && !is_entry)) {
            if (is_entry) { /* so that it takes the file's type */
                tw__apply_calls(change->reader, change->world, setup->undo, setup->place);
            }
            tw__apply_calls(change->reader, change->world, setup->calls, setup->place);
        }
    }
}

static tw_result apply_changes(const reload* change) {
    const tw__plan* plan = change->reader->plan;
    const tw__plan* previous = change->edit->previous;
    if (plan->terrain != previous->terrain) {
        copy_heights(change);
    }
    tw__update_floors(change->edit, change->world);
    const tw_result result = tw__update_objects(change->edit, change->world);
    tw__update_ground(change->edit, change->world);
    update_setup_calls(change);
    if (plan->timeline != previous->timeline &&
        accepted(change, tw_timeline_clear_track(change->world, TW_TRACK_SCENE))) {
        tw__install_timeline(change->reader, change->world);
    }
    return result;
}

/* The running world can refuse valid files, such as when it is full. A snapshot then undoes the partial reload. */
static tw_result apply_or_restore(const reload* change) {
    uint64_t size = 0;
    if (!accepted(change, tw_snapshot_save(change->world, NULL, 0, &size))) {
        return TW_OK;
    }
    void* snapshot = tw__loader_take(change->reader->loader, (size_t)size);
    if (!snapshot || !accepted(change, tw_snapshot_save(change->world, snapshot, size, &size))) {
        return TW_OK;
    }
    const tw_result result = apply_changes(change);
    if (tw__loader_error_count(change->reader->loader) > 0 ||
        !tw__adopt_edition(change->scene, change->reader, change->world)) {
        accepted(change, tw_snapshot_load(change->world, snapshot, size));
    }
    return result;
}

tw_result tw_scene_reload(tw_scene* scene, tw_loader* loader, tw_world* world) {
    if (!scene || !loader || !world) {
        return TW_ERROR_ARGUMENT;
    }
    uint32_t was_quiet = 0;
    tw_world_set_quiet(world, 1, &was_quiet);
    tw__loader_begin(loader);
    tw__edit edit;
    const reload change = {scene, &edit, &edit.reader, world};
    tw_result result = TW_OK;
    if (tw__edit_read(&edit, scene, loader, world)) {
        bool is_other_ground = false;
        result = compare_worlds(&change, &is_other_ground);
        if (!is_other_ground && apply_or_restore(&change) == TW_PARTIAL) {
            result = TW_PARTIAL;
        }
    }
    tw__edit_free(&edit);
    tw_world_set_quiet(world, was_quiet, NULL);
    const tw_result failure = tw__loader_end(loader);
    return failure < 0 ? failure : result;
}
