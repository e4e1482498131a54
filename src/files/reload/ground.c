/* Brings a running world's cells from the previous edition to the file. The areas of each are painted on a canvas, a
 * world that has nothing else, and only the cells in which those two differ are touched. So all others keep their fire,
 * their scars and what the game has painted. */
#include "files/reload/reload.h"

#include <stdlib.h>
#include <string.h>

enum { STRIP_ROWS = 64 };

#define KEEP_FUEL (-1.0F)

typedef struct canvas {
    tw_world* world;
    tw_id materials[TW_PAINT_KEEP + 1]; /* by a cell's byte, each standing for its name in the file; 0 if unpainted */
    tw_id ground;                       /* the material of unpainted ground, likewise */
    const tw__area* areas;
    size_t area_count;
} canvas;

typedef struct repaint {
    tw__scene_reader* reader;
    tw_world* world;
    canvas before;
    canvas after;
} repaint;

/* The materials are plain ones, in which fuel can be read back whatever the real ones are. */
static void add_materials(canvas* ground, const tw__plan* plan, bool is_previous) {
    const tw__declaration* single = tw__plan_find(plan, "ground", "");
    const tw_id own = single ? ((const tw_ground_def*)single->def)->material : 0;
    const tw__declaration* material = tw__plan_list(plan, "material")->first;
    tw_material_def def;
    tw_material_def_init(&def, sizeof def);
    for (uint32_t count = 0; material && count < TW_MAX_MATERIALS; material = material->next) {
        if (material->def) {
            const tw__declaration* named = is_previous ? material->match : material;
            snprintf(def.name, sizeof def.name, "%s", material->name);
            tw_object_put(ground->world, "material", &def, NULL, NULL);
            ground->materials[count] = named ? tw_id_from_name(named->name) : UINT64_MAX;
            ground->ground = count == 0 || own == tw_id_from_name(def.name) ? ground->materials[count] : ground->ground;
            count++;
        }
    }
    /* One more stands for unpainted ground. If there is no room for it, the ground's own does. */
    tw_id blank = 0;
    uint8_t index = TW_PAINT_KEEP;
    def.name[0] = 0;
    blank = tw_material_create(ground->world, &def, &blank) == TW_OK ? blank : own;
    tw_ground_set_def(ground->world, &(tw_ground_def){.struct_size = sizeof(tw_ground_def), .material = blank});
    tw_ground_read_cells(ground->world, &(tw_cell_block){sizeof(tw_cell_block), 0, 0, 0, 1, 1}, &index, 0);
    ground->materials[index] = 0;
}

static bool paint_canvas(const repaint* job, canvas* ground, const tw__plan* plan) {
    if (tw_world_create(&job->reader->plan->world, NULL, &ground->world, NULL) < 0) {
        return tw__loader_out_of_memory(job->reader->loader);
    }
    tw_world_set_quiet(ground->world, 1, NULL);
    add_materials(ground, plan, plan != job->reader->plan);
    for (const tw__declaration* floor = tw__plan_list(plan, "floor")->first; floor; floor = floor->next) {
        if (floor->def) {
            tw_object_put(ground->world, "floor", floor->def, NULL, NULL);
        }
    }
    bool is_going = true;
    for (size_t i = 0; is_going && i < ground->area_count; i++) {
        is_going = tw__apply_calls(job->reader, ground->world, ground->areas[i].calls,
                                   (tw__location){job->reader->path, 0, 0});
    }
    return is_going;
}

static double edge_of(const repaint* job, int axis, double cell) {
    const tw_world_def* def = &job->reader->plan->world;
    return def->origin[axis] + cell * def->cell_size;
}

static tw_cell_block block_of(const repaint* job, const tw__area* area) {
    const double margin = 2 * job->reader->plan->world.cell_size;
    const double bounds[4] = {area->bounds[0] - margin, area->bounds[1] - margin, area->bounds[2] + margin,
                              area->bounds[3] + margin};
    return tw__cells_within(job->world, bounds, area->layer);
}

static tw_fire_cell cell_of(const repaint* job, const tw_world* world, const tw_cell_block* strip, size_t index) {
    const size_t row = strip->row + index / strip->columns;
    tw_fire_cell cell = {.ignited_at = -1};
    tw_fire_get_cell(world, edge_of(job, 0, (double)(strip->column + index % strip->columns) + 0.5),
                     edge_of(job, 1, (double)row + 0.5), strip->layer, &cell, sizeof cell);
    return cell;
}

static bool is_unburnt(const repaint* job, const tw_cell_block* strip, size_t index) {
    const tw_fire_cell cell = cell_of(job, job->world, strip, index);
    return cell.state == TW_CELL_IDLE || cell.ignited_at < 0;
}

/* Paint gives fresh fuel, so a cell that has burned is spared unless it really becomes another material. */
static bool needs_paint(const repaint* job, const tw_cell_block* strip, size_t index, tw_id before, tw_id after) {
    if (before == after) {
        return false;
    }
    const bool looks_same =
        strip->layer == 0 && (before ? before : job->before.ground) == (after ? after : job->after.ground);
    return !looks_same || is_unburnt(job, strip, index);
}

static float fuel_to_set(const repaint* job, const tw_cell_block* strip, size_t index, bool is_painted) {
    const float fuel = cell_of(job, job->after.world, strip, index).fuel;
    const float present = is_painted ? 1 : cell_of(job, job->before.world, strip, index).fuel;
    return fuel != present && (is_painted || is_unburnt(job, strip, index)) ? fuel : KEEP_FUEL;
}

static bool accepted(const repaint* job, tw_result result) {
    return tw__accepted(job->reader, job->world, (tw__location){job->reader->path, 0, 0}, result);
}

/* Sets the fuel of one row, a run of equal cells at a time. Open air has none. */
static bool refuel_row(const repaint* job, const tw_cell_block* strip, uint32_t row, const uint32_t reach[2],
                       const uint8_t* after, const uint8_t* painted) {
    float run_fuel = KEEP_FUEL;
    uint32_t run_start = 0;
    bool is_going = true;
    for (uint32_t column = 0; is_going && column <= strip->columns; column++) {
        const size_t index = (size_t)row * strip->columns + column;
        const bool is_reached =
            column < strip->columns && strip->column + column >= reach[0] && strip->column + column < reach[1];
        const float fuel = is_reached && after[index] != TW_PAINT_KEEP
                               ? fuel_to_set(job, strip, index, painted[index] != TW_PAINT_KEEP)
                               : KEEP_FUEL;
        if (fuel != run_fuel && run_fuel != KEEP_FUEL) {
            tw_shape run;
            tw_shape_rect(&run, sizeof run, edge_of(job, 0, strip->column + run_start),
                          edge_of(job, 1, strip->row + row), edge_of(job, 0, strip->column + column),
                          edge_of(job, 1, strip->row + row + 1));
            run.layer = strip->layer;
            is_going = accepted(job, tw_fire_set_fuel(job->world, &run, run_fuel));
        }
        run_start = fuel != run_fuel ? column : run_start;
        run_fuel = fuel;
    }
    return is_going;
}

/* Reading fuel is slow, so it is compared only in the columns of a strip that some area with fuel reaches. */
static void widen_to_fuel(const repaint* job, const canvas* ground, const tw_cell_block* strip, uint32_t columns[2]) {
    for (const tw__area* area = ground->areas; ground->areas && area < ground->areas + ground->area_count; area++) {
        const tw_cell_block block = area->has_fuel ? block_of(job, area) : (tw_cell_block){0};
        if (block.layer == strip->layer && block.row < strip->row + strip->rows &&
            strip->row < block.row + block.rows) {
            columns[0] = block.column < columns[0] ? block.column : columns[0];
            columns[1] = block.column + block.columns > columns[1] ? block.column + block.columns : columns[1];
        }
    }
}

static void read_canvas(const canvas* ground, const tw_cell_block* strip, uint8_t* cells) {
    if (tw_ground_read_cells(ground->world, strip, cells, 0) < 0) {
        memset(cells, TW_PAINT_KEEP, (size_t)strip->columns * strip->rows); /* it has no such floor */
    }
}

static bool repaint_strip(const repaint* job, const tw_cell_block* strip, uint8_t* cells) {
    const size_t count = (size_t)strip->columns * strip->rows;
    uint8_t* after = cells + count;
    read_canvas(&job->before, strip, cells);
    read_canvas(&job->after, strip, after);
    bool differs = false;
    for (size_t i = 0; i < count; i++) {
        const bool is_painted =
            needs_paint(job, strip, i, job->before.materials[cells[i]], job->after.materials[after[i]]);
        const uint8_t index = after[i] == TW_PAINT_KEEP ? TW_MAX_MATERIALS : after[i];
        cells[i] = is_painted ? index : TW_PAINT_KEEP;
        differs |= is_painted;
    }
    bool is_going = !differs || accepted(job, tw_ground_paint_cells(job->world, strip, cells, 0, job->after.materials,
                                                                    TW_MAX_MATERIALS + 1));
    uint32_t reach[2] = {UINT32_MAX, 0};
    widen_to_fuel(job, &job->before, strip, reach);
    widen_to_fuel(job, &job->after, strip, reach);
    for (uint32_t row = 0; is_going && reach[0] < reach[1] && row < strip->rows; row++) {
        is_going = refuel_row(job, strip, row, reach, after, cells);
    }
    return is_going;
}

static void repaint_area(const repaint* job, const tw__area* area) {
    const tw_cell_block block = block_of(job, area);
    uint8_t* cells = malloc(2 * (size_t)block.columns * STRIP_ROWS + 1);
    bool is_going = cells || tw__loader_out_of_memory(job->reader->loader);
    for (tw_cell_block strip = {0}; cells && is_going && tw__next_strip(&block, STRIP_ROWS, &strip);) {
        is_going = repaint_strip(job, &strip, cells);
    }
    free(cells);
}

static bool is_same_area(const tw__area* one, const tw__area* other) {
    return one->calls.size == other->calls.size &&
           (one->calls.size == 0 || memcmp(one->calls.bytes, other->calls.bytes, one->calls.size) == 0);
}

static canvas canvas_for(const tw__plan* plan) {
    return (canvas){.areas = (const void*)plan->areas.bytes, .area_count = plan->areas.size / sizeof(tw__area)};
}

void tw__update_ground(tw__edit* edit, tw_world* world) {
    repaint job = {&edit->reader, world, canvas_for(edit->previous), canvas_for(edit->reader.plan)};
    const tw__area* before = job.before.areas;
    const tw__area* after = job.after.areas;
    size_t before_end = job.before.area_count;
    size_t after_end = job.after.area_count;
    while (before_end > 0 && after_end > 0 && is_same_area(&before[before_end - 1], &after[after_end - 1])) {
        before_end--;
        after_end--;
    }
    const bool is_ready = before_end + after_end > 0 && paint_canvas(&job, &job.before, edit->previous) &&
                          paint_canvas(&job, &job.after, edit->reader.plan);
    for (size_t i = 0; is_ready && (i < before_end || i < after_end); i++) {
        if (i < before_end && i < after_end && is_same_area(&before[i], &after[i])) {
            continue;
        }
        if (i < before_end) {
            repaint_area(&job, &before[i]);
        }
        if (i < after_end) {
            repaint_area(&job, &after[i]);
        }
    }
    tw_world_destroy(job.before.world);
    tw_world_destroy(job.after.world);
}
