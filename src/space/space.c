/* Space as a system of the world. */
#include "space/space.h"

#include "space/ground/material.h"
#include "space/ground/paint.h"
#include "space/ground/shape.h"
#include "space/ground/terrain.h"
#include "space/ground/wind.h"
#include "space/objects/obstacle.h"

/* A last cell that hangs over the edge counts, unless only rounding puts it there. */
static int32_t cells_along(const tw_world_def* def, int axis) {
    return def->size[axis] > 0 ? tw__maxi(-tw__floor(1e-6 - def->size[axis] / def->cell_size), 1) : 0;
}

static tw_result create(tw_world* world) {
    tw__space* space = tw__allocate_zeroed(tw__memory_of(world), sizeof *space);
    if (!space) {
        return tw__out_of_memory(world);
    }
    world->space = space;
    space->columns = cells_along(&world->def, 0);
    space->rows = cells_along(&world->def, 1);
    space->cells_per_meter = 1 / world->def.cell_size;
    tw_ground_def_init(&space->ground, sizeof space->ground);
    tw_wind_def_init(&space->wind.def, sizeof space->wind.def);
    tw__pool_init(&space->materials, "material", sizeof(tw_material_def));
    tw__pool_init(&space->floors, "floor", sizeof(tw_floor_def));
    tw__pool_init(&space->obstacles, "obstacle", sizeof(tw_obstacle_def));
    for (uint32_t layer = 0; layer < TW_MAX_LAYERS; layer++) {
        tw__cell_tiles_init(world, &space->paint[layer]);
    }
    tw__tiles_init(&space->terrain.tiles, 0, 0);
    tw__space_refresh(world);
    return TW_OK;
}

static void destroy(tw_world* world) {
    tw__space* space = world->space;
    tw__memory* memory = tw__memory_of(world);
    if (!space) {
        return;
    }
    tw__pool_free(memory, &space->materials);
    tw__pool_free(memory, &space->floors);
    tw__pool_free(memory, &space->obstacles);
    for (uint32_t layer = 0; layer < TW_MAX_LAYERS; layer++) {
        tw__tiles_free(memory, &space->paint[layer]);
    }
    tw__tiles_free(memory, &space->terrain.tiles);
    TW__ARRAY_FREE(memory, &space->presences);
    tw__free(memory, space, sizeof *space);
}

static void refresh_walls(tw__space* space) {
    memset(space->wall_codes, 0, sizeof space->wall_codes);
    space->tallest_wall = 0;
    space->has_flammable_walls = false;
    TW__POOL_EACH (&space->materials, index) {
        const tw_material_def* material = tw__pool_at(&space->materials, index);
        if (material->blocks) {
            space->wall_codes[(index + 1) >> 6] |= 1ULL << ((index + 1) & 63);
            space->tallest_wall = tw__maxf(space->tallest_wall, material->height);
            space->has_flammable_walls |= material->flammable != 0;
        }
    }
}

void tw__space_refresh(tw_world* world) {
    tw__space* space = world->space;
    space->ground_code = (uint8_t)(tw__id_index(space->ground.material) + 1);
    space->layers = 1;
    space->solid_layers = 0;
    TW__POOL_EACH (&space->floors, index) {
        const tw_floor_def* floor = tw__pool_at(&space->floors, index);
        space->layers |= 1U << floor->layer;
        space->solid_layers |= floor->solid << floor->layer;
        space->elevations[floor->layer] = floor->elevation;
    }
    refresh_walls(space);
}

void tw__space_announce(tw_world* world, const tw__ground_change* change) {
    if (change->cells.x0 >= change->cells.x1) {
        return;
    }
    world->host->ground_changes++;
    for (uint32_t i = 0; i < world->system_count; i++) {
        if (world->systems[i]->ground_changed) {
            world->systems[i]->ground_changed(world, change);
        }
    }
}

void tw__space_breached(tw_world* world, uint32_t layer, tw__cell_rect cells) {
    const tw__ground_change change = {.kind = TW__GROUND_BREACHED, .layer = layer, .cells = cells};
    if (world->space->has_flammable_walls || (world->space->solid_layers >> layer & 1)) {
        tw__space_announce(world, &change);
    }
}

void tw__space_redefined(tw_world* world) {
    const tw__ground_change change = {.kind = TW__GROUND_REDEFINED,
                                      .cells = {0, 0, world->space->columns, world->space->rows}};
    tw__space_refresh(world);
    tw__space_announce(world, &change);
}

void tw__space_step(tw_world* world) {
    world->space->presences.count = 0;
    tw__wind_step(world);
    tw__obstacles_step(world);
}

static bool materials_are_sound(const tw__space* space) {
    const tw__pool* materials = &space->materials;
    return materials->live_count > 0 && materials->live_count == materials->slots.count &&
           (space->ground.material == 0 || tw__pool_has(materials, space->ground.material));
}

static void transfer_state(tw_world* world, tw__archive* archive) {
    tw__archive_objects(archive, &tw__material_table, NULL);
    tw__archive_objects(archive, &tw__floor_table, NULL);
    tw__archive_objects(archive, &tw__obstacle_table, NULL);
    tw__archive_def(archive, &tw__ground_table, &world->space->ground);
    if (!tw__archive_require(archive, materials_are_sound(world->space), "a material is missing")) {
        return;
    }
    if (tw__archive_loads(archive)) {
        tw__space_refresh(world);
    }
    tw__archive_wind(archive);
    tw__archive_terrain(archive);
    tw__archive_paint(archive);
    if (tw__archive_is_checkpoint(archive)) {
        TW__ARCHIVE_ARRAY(archive, &world->space->presences, NULL);
    }
}

static const tw__table* const tables[] = {
    &tw__ground_table,   &tw__material_table, &tw__floor_table,      &tw__wind_table,
    &tw__obstacle_table, &tw__shape_table,    &tw__cell_block_table, NULL,
};

static const tw__call_type* const calls[] = {
    &tw__paint_call,          &tw__paint_cells_call,   &tw__terrain_set_call,
    &tw__terrain_update_call, &tw__obstacle_move_call, NULL,
};

const tw__system tw__space_system = {
    .name = "space",
    .tables = tables,
    .calls = calls,
    .create = create,
    .populate = tw__add_built_in_materials,
    .destroy = destroy,
    .transfer_state = transfer_state,
};
