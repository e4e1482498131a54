/* Hot reload. The files are read into a world of their own, which validates them. Only then does the running world
 * get the differences between that plan and the one before. */
#include "files/scene/reader.h"

#include <stdlib.h>
#include <string.h>

enum { STRIP_ROWS = 64 };

typedef struct reload {
    tw__scene_reader* reader;
    const tw__plan* previous;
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

/* The materials of the new world in their order, and where each is in the running world's. */
typedef struct palette {
    tw_id ids[TW_MAX_MATERIALS + 1]; /* in the running world; the last, and the ground's own, are 0, which erases */
    uint8_t running_places[256];
    uint32_t count;
} palette;

static void match_materials(const reload* change, uint32_t layer, palette* materials) {
    const tw_world* fresh = change->reader->world;
    tw_id running[TW_MAX_MATERIALS];
    uint32_t running_count = 0;
    tw_ground_def ground;
    tw_ground_get_def(fresh, &ground, sizeof ground);
    tw_object_list(change->world, "material", 0, TW_MAX_MATERIALS, running, &running_count);
    tw_object_list(fresh, "material", 0, TW_MAX_MATERIALS, materials->ids, &materials->count);
    memset(materials->running_places, TW_PAINT_KEEP, sizeof materials->running_places);
    for (uint32_t i = 0; i < materials->count; i++) {
        const bool is_ground = layer == 0 && (ground.material ? materials->ids[i] == ground.material : i == 0);
        tw_material_def def;
        tw_material_get_def(fresh, materials->ids[i], &def, sizeof def);
        tw_object_find(change->world, "material", def.name, &materials->ids[i]);
        for (uint32_t place = 0; place < running_count; place++) {
            materials->running_places[i] =
                running[place] == materials->ids[i] ? (uint8_t)place : materials->running_places[i];
        }
        materials->ids[i] = is_ground ? 0 : materials->ids[i];
    }
    materials->ids[materials->count] = 0;
}

static bool repaint_strip(const reload* change, const palette* materials, const tw_cell_block* strip, uint8_t* wanted) {
    const size_t count = (size_t)strip->columns * strip->rows;
    uint8_t* present = wanted + count;
    if (tw_ground_read_cells(change->reader->world, strip, wanted, 0) < 0) {
        memset(wanted, TW_PAINT_KEEP, count); /* its floor is gone */
    }
    if (tw_ground_read_cells(change->world, strip, present, 0) < 0) {
        return false;
    }
    bool differs = false;
    for (size_t i = 0; i < count; i++) {
        const bool is_same = materials->running_places[wanted[i]] == present[i];
        const uint8_t index = wanted[i] == TW_PAINT_KEEP ? (uint8_t)materials->count : wanted[i];
        wanted[i] = is_same ? TW_PAINT_KEEP : index;
        differs |= !is_same;
    }
    return !differs || accepted(change, tw_ground_paint_cells(change->world, strip, wanted, 0, materials->ids,
                                                              materials->count + 1));
}

/* Only cells whose material differs are painted, so that the others keep their fire and stay burnt. */
static void repaint(const reload* change, const tw__area* area) {
    const double margin = 2 * change->reader->plan->world.cell_size;
    const double bounds[4] = {area->bounds[0] - margin, area->bounds[1] - margin, area->bounds[2] + margin,
                              area->bounds[3] + margin};
    const tw_cell_block block = tw__cells_within(change->world, bounds, area->layer);
    palette materials;
    match_materials(change, area->layer, &materials);
    uint8_t* cells = malloc(2 * (size_t)block.columns * STRIP_ROWS + 1);
    bool is_going = cells || tw__loader_out_of_memory(change->reader->loader);
    for (tw_cell_block strip = {0}; is_going && tw__next_strip(&block, STRIP_ROWS, &strip);) {
        is_going = repaint_strip(change, &materials, &strip, cells);
    }
    free(cells);
}

static void repaint_changed_areas(const reload* change) {
    const tw__area* before = (const void*)change->previous->areas.bytes;
    const tw__area* after = (const void*)change->reader->plan->areas.bytes;
    size_t before_end = change->previous->areas.size / sizeof *before;
    size_t after_end = change->reader->plan->areas.size / sizeof *after;
    while (before_end > 0 && after_end > 0 && before[before_end - 1].digest == after[after_end - 1].digest) {
        before_end--;
        after_end--;
    }
    for (size_t i = 0; i < before_end || i < after_end; i++) {
        if (i < before_end && i < after_end && before[i].digest == after[i].digest) {
            continue;
        }
        if (i < before_end) {
            repaint(change, &before[i]);
        }
        if (i < after_end) {
            repaint(change, &after[i]);
            tw__read_area_fuel(change->reader, change->world, after[i].node);
        }
    }
}

static tw_result apply_changes(const reload* change) {
    const tw__plan* plan = change->reader->plan;
    if (plan->terrain != change->previous->terrain) {
        copy_heights(change);
    }
    const tw_result result = tw__install_declarations(change->reader, change->world, change->previous);
    repaint_changed_areas(change);
    tw__install_setup_calls(change->reader, change->world, change->previous);
    if (plan->timeline != change->previous->timeline && accepted(change, tw_timeline_clear(change->world))) {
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
    if (tw__loader_error_count(change->reader->loader) > 0) {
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
    tw__scene_reader reader = {0};
    const reload change = {&reader, scene->plan, world};
    tw_result result = TW_OK;
    if (!scene->plan) {
        tw__error_of(loader, TW_ERROR_STATE, (tw__location){0}, "a scene must be loaded before it is reloaded");
    } else if (tw__build_scene(&reader, scene, loader, NULL)) {
        bool is_other_ground = false;
        result = compare_worlds(&change, &is_other_ground);
        if (!is_other_ground && apply_or_restore(&change) == TW_PARTIAL) {
            result = TW_PARTIAL;
        }
        if (!is_other_ground && tw__loader_error_count(loader) == 0) {
            tw__adopt_plan(scene, &reader);
        }
    }
    tw__scene_reader_free(&reader);
    tw_world_set_quiet(world, was_quiet, NULL);
    const tw_result failure = tw__loader_end(loader);
    return failure < 0 ? failure : result;
}
