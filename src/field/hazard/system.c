/* The life and the step of the hazard system. */
#include "field/hazard/system.h"

#include "field/hazard/state.h"
#include "space/ground/paint.h"

static const tw__row rows[] = {
    {TW__ROW("enabled", BOOL, tw_hazard_def, enabled, "Whether flames write hazard; without it nothing notices them."),
     .initial = {1}},
    {TW__ROW("range", FLOAT, tw_hazard_def, range, "The distance from flames at which the level reaches 0."),
     .unit = "m", .minimum = 2, .maximum = 24, .initial = {16}},
    {TW__ROW("mask", UINT32, tw_hazard_def, mask, "It goes around the walls and solids that share a bit with this."),
     .initial = {UINT32_MAX}},
};

static void* hazard_def(const tw_world* world) {
    return &world->hazard->def;
}

static void changed(tw_world* world, void* item) {
    const tw_hazard_def* def = item;
    tw__grid_set_mask(&world->hazard->grid, def->mask);
    if (!def->enabled) {
        tw__grid_clear(world, &world->hazard->grid);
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

/* A turn comes every two periods of the marks, so that late ones leave no gap. */
void tw__hazard_step(tw_world* world) {
    tw__grid* grid = &world->hazard->grid;
    if (tw__grid_count(grid) == 0) {
        return;
    }
    const uint32_t period = 2 * (uint32_t)tw__steps_for(world, TW__HAZARD_PERIOD);
    const uint32_t turn = (uint32_t)(world->step % period);
    for (uint32_t i = tw__grid_count(grid); i-- > 0;) {
        tw__grid_tile* tile = tw__grid_at(grid, i);
        const bool is_due = tw__scatter_tile(tile->address, period) == turn;
        if ((is_due || tile->is_urgent) && !tw__hazard_take_turn(world, tile, is_due)) {
            tw__grid_remove(world, grid, i);
        }
    }
}

static void transfer_tile(tw__archive* archive, void* item) {
    tw__hazard_tile* tile = item;
    tw__walled_tile* walled = tw__walled_data(item);
    if (!tw__archive_require(archive, walled || tw__shared_size(tile) == sizeof *tile,
                             "a tile of hazard has the wrong size")) {
        return;
    }
    tw__archive_bytes(archive, tile->marks, sizeof tile->marks);
    tw__archive_bytes(archive, &tile->around, sizeof tile->around);
    if (walled) {
        tw__archive_bytes(archive, &walled->walls, sizeof walled->walls);
    }
    if (tw__archive_loads(archive)) {
        tw__archive_require(archive, tile->around.range <= TW__LONGEST_RANGE, "the hazard's range is too long");
        tile->is_near = tile->around.range != 0;
    }
}

static void transfer_barrier(tw__archive* archive, void* item) {
    if (tw__archive_require(archive, tw__shared_size(item) == sizeof(tw__hazard_barrier),
                            "a barrier of hazard has the wrong size")) {
        tw__archive_bytes(archive, item, sizeof(tw__hazard_barrier));
    }
}

static const tw__grid_type grid_type = {
    .data_size = sizeof(tw__hazard_tile),
    .most_data_size = sizeof(tw__walled_tile),
    .most_barrier_size = sizeof(tw__hazard_barrier),
    .transfer_data = transfer_tile,
    .transfer_barrier = transfer_barrier,
    .build_barrier = tw__hazard_build_barrier,
};

static tw_result create(tw_world* world) {
    world->hazard = tw__allocate_zeroed(tw__memory_of(world), sizeof *world->hazard);
    if (!world->hazard) {
        return tw__out_of_memory(world);
    }
    tw__grid_init(&world->hazard->grid, &grid_type);
    return tw_hazard_def_init(&world->hazard->def, sizeof world->hazard->def);
}

static void destroy(tw_world* world) {
    if (world->hazard) {
        tw__grid_clear(world, &world->hazard->grid);
        tw__free(tw__memory_of(world), world->hazard, sizeof *world->hazard);
    }
}

static void transfer_state(tw_world* world, tw__archive* archive) {
    tw__archive_def(archive, &tw__hazard_table, &world->hazard->def);
    if (tw__archive_loads(archive)) {
        tw__grid_set_mask(&world->hazard->grid, world->hazard->def.mask);
    }
}

/* There is nothing to rebuild in its place: whatever burns marks itself again within a period. */
static void transfer_working(tw_world* world, tw__archive* archive) {
    tw__archive_grid(archive, &world->hazard->grid);
    tw__archive_barriers(archive, &world->hazard->grid);
}

static void ground_changed(tw_world* world, const tw__ground_change* change) {
    uint32_t layers = change->kind == TW__GROUND_SOLID ? tw__layers(world) : (1U << TW_MAX_LAYERS) - 1;
    if (change->kind == TW__GROUND_BREACHED && !tw__rect_may_have_walls(world, change->layer, change->cells)) {
        layers = 1U << change->layer; /* a hole in a floor matters only on that floor */
    }
    tw__grid_ground_changed(world, &world->hazard->grid, layers, change);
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
