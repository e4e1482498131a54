/* The life and the step of the hazard system. */
#include "field/hazard/system.h"

#include "field/hazard/state.h"

static const tw__row rows[] = {
    {TW__ROW("enabled", BOOL, tw_hazard_def, enabled, "Whether flames write hazard; without it nothing notices them."),
     .initial = {1}},
    {TW__ROW("range", FLOAT, tw_hazard_def, range, "The distance from flames at which the level reaches 0."),
     .unit = "m", .minimum = 2, .maximum = 24, .initial = {16}},
};

static void* hazard_def(const tw_world* world) {
    return &world->hazard->def;
}

static void free_layers(tw_world* world) {
    for (uint32_t layer = 0; layer < TW_MAX_LAYERS; layer++) {
        tw__plots_free(world, &world->hazard->layers[layer]);
    }
}

static void changed(tw_world* world, void* item) {
    if (!((const tw_hazard_def*)item)->enabled) {
        free_layers(world);
    }
}

const tw__table tw__hazard_table = {
    TW__TABLE("hazard", tw_hazard_def, rows, "How far the danger of flames is felt."),
    .single = hazard_def,
    .changed = changed,
};

tw_result tw_hazard_def_init(tw_hazard_def* def, uint32_t size) {
    return tw__def_init(&tw__hazard_table, def, size);
}

tw_result tw_hazard_get_def(const tw_world* world, tw_hazard_def* def, uint32_t size) {
    return tw__object_get_def(world, &tw__hazard_table, 0, def, size);
}

tw_result tw_hazard_set_def(tw_world* world, const tw_hazard_def* def) {
    return tw__object_set_def(world, &tw__hazard_table, 0, def, NULL);
}

/* A row of a plot and its apron, moved to its place in the outlook. */
static uint64_t place_row(uint32_t row, int32_t plot_x) {
    return (uint64_t)row << plot_x * TW__PLOT >> 1 & ((1ULL << TW__OUTLOOK) - 1);
}

static void copy_flames(tw__outlook* outlook, const tw__hazard_tile* tile, int32_t plot_x, int32_t plot_z) {
    for (int32_t row = 0; row < TW__APRON; row++) {
        const int32_t z = plot_z * TW__PLOT + row - 1;
        if (z >= 0 && z < TW__OUTLOOK) {
            outlook->flames[z] |= place_row(tile->marks[0].owners[row] | tile->marks[1].owners[row], plot_x);
        }
    }
}

static void copy_walls(tw__outlook* outlook, const tw__barrier* barrier, int32_t plot_x, int32_t plot_z) {
    for (int32_t row = 1; row <= TW__PLOT; row++) {
        const int32_t z = plot_z * TW__PLOT + row - 1;
        outlook->walled[z] |= place_row(barrier->walled[row], plot_x);
        outlook->cut[0][z] |= place_row(barrier->cut[0][row], plot_x);
        outlook->cut[1][z] |= place_row(barrier->cut[1][row], plot_x);
    }
}

/* Whether any flames are within some columns of the middle plot. */
static bool has_flames_within(const tw__outlook* outlook, int32_t margin) {
    uint64_t flames = 0;
    for (int32_t z = TW__PLOT - margin; z < 2 * TW__PLOT + margin; z++) {
        flames |= outlook->flames[z];
    }
    return (flames >> (TW__PLOT - margin) & ((1ULL << (TW__PLOT + 2 * margin)) - 1)) != 0;
}

/* Returns whether any of the plots around has marks. */
static bool look_around(const tw_world* world, const tw__plots* field, tw__coords place, tw__outlook* outlook) {
    bool has_marks = false;
    memset(outlook, 0, sizeof *outlook);
    for (int32_t i = 0; i < 9; i++) {
        const tw__plot* plot = tw__plot_find(field, (tw__coords){place.x + i % 3 - 1, place.z + i / 3 - 1});
        if (plot && tw__has_marks(plot->tile)) {
            copy_flames(outlook, plot->tile, i % 3, i / 3);
            has_marks = true;
        }
        if (plot && plot->barrier) {
            copy_walls(outlook, plot->barrier, i % 3, i / 3);
        }
    }
    const int32_t range = (int32_t)(world->hazard->def.range * (TW__SIDE_STEP / (float)TW__COLUMN_SIZE) + 0.5F);
    outlook->range = has_marks && has_flames_within(outlook, range / TW__SIDE_STEP + 1) ? (uint64_t)range : 0;
    return has_marks;
}

/* False if the plot is no longer needed. */
static bool take_turn(tw_world* world, tw__plots* field, tw__plot* plot, bool ages_marks) {
    if (plot->is_stale) {
        tw__plot_renew(world, field, plot);
    }
    tw__outlook outlook;
    if (!look_around(world, field, plot->place, &outlook)) {
        return false;
    }
    const tw__hazard_tile* before = plot->tile;
    const bool differs =
        (outlook.range != 0 || before->is_near) && memcmp(&outlook, &before->outlook, sizeof outlook) != 0;
    ages_marks &= tw__has_marks(before);
    if ((differs || ages_marks) && !tw__plot_write(world, field, plot->place, sizeof *before)) {
        tw__defer_work(world);
        return true;
    }
    tw__hazard_tile* tile = plot->tile;
    if (differs) {
        tile->outlook = outlook;
        tile->is_near = outlook.range != 0;
        tile->progress.value = TW__UNSOLVED;
    }
    if (ages_marks) {
        tile->marks[1] = tile->marks[0];
        memset(&tile->marks[0], 0, sizeof tile->marks[0]);
    }
    plot->is_urgent = false;
    return true;
}

/* A turn comes every two periods of the marks, so that late ones leave no gap. */
static void step_layer(tw_world* world, tw__plots* field) {
    const uint32_t period = 2 * (uint32_t)tw__steps_for(world, TW__HAZARD_PERIOD);
    const uint32_t turn = (uint32_t)(world->step % period);
    for (uint32_t i = field->list.count; i-- > 0;) {
        tw__plot* plot = &field->list.items[i];
        const bool is_due = tw__scatter(plot->place, period) == turn;
        if ((is_due || plot->is_urgent) && !take_turn(world, field, plot, is_due)) {
            tw__plot_remove(world, field, i);
        }
    }
}

void tw__hazard_step(tw_world* world) {
    for (uint32_t layer = 0; layer < TW_MAX_LAYERS; layer++) {
        if (world->hazard->layers[layer].list.count > 0) {
            step_layer(world, &world->hazard->layers[layer]);
        }
    }
}

static tw_result create(tw_world* world) {
    world->hazard = tw__allocate_zeroed(tw__memory_of(world), sizeof *world->hazard);
    if (!world->hazard) {
        return tw__out_of_memory(world);
    }
    for (uint32_t layer = 0; layer < TW_MAX_LAYERS; layer++) {
        world->hazard->layers[layer].layer = layer;
    }
    return tw_hazard_def_init(&world->hazard->def, sizeof world->hazard->def);
}

static void destroy(tw_world* world) {
    if (world->hazard) {
        free_layers(world);
        tw__free(tw__memory_of(world), world->hazard, sizeof *world->hazard);
    }
}

static void transfer_state(tw_world* world, tw__archive* archive) {
    tw__archive_def(archive, &tw__hazard_table, &world->hazard->def);
}

static void transfer_tile(tw__archive* archive, void* item) {
    tw__hazard_tile* tile = item;
    if (!tw__archive_require(archive, tw__shared_size(tile) == sizeof *tile, "a tile of hazard has the wrong size")) {
        return;
    }
    tw__archive_bytes(archive, tile->marks, sizeof tile->marks);
    tw__archive_bytes(archive, &tile->outlook, sizeof tile->outlook);
    if (tw__archive_loads(archive)) {
        tw__archive_require(archive, tile->outlook.range <= TW__LONGEST_RANGE, "the hazard's range is too long");
        tile->is_near = tile->outlook.range != 0;
    }
}

/* There is nothing to rebuild in its place: whatever burns marks itself again within a period. */
static void transfer_working(tw_world* world, tw__archive* archive) {
    for (uint32_t layer = 0; layer < TW_MAX_LAYERS; layer++) {
        tw__archive_plots(archive, &world->hazard->layers[layer], sizeof(tw__hazard_tile), transfer_tile);
    }
}

static void ground_changed(tw_world* world, const tw__ground_change* change) {
    for (uint32_t layer = 0; layer < TW_MAX_LAYERS; layer++) {
        tw__plots_ground_changed(world, &world->hazard->layers[layer], change);
    }
}

static const tw__table* const tables[] = {&tw__hazard_table, NULL};

const tw__system tw__hazard_system = {
    .name = "hazard",
    .tables = tables,
    .create = create,
    .destroy = destroy,
    .transfer_state = transfer_state,
    .transfer_working = transfer_working,
    .ground_changed = ground_changed,
};
