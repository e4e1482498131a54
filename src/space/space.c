/* Space as a system of the world. */
#include "space/ground/shape.h"
#include "space/objects/presence.h"
#include "space/objects/solid.h"
#include "space/state.h"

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
    world->columns = cells_along(&world->def, 0);
    world->rows = cells_along(&world->def, 1);
    world->cells_per_meter = 1 / world->def.cell_size;
    tw_ground_def_init(&space->ground, sizeof space->ground);
    tw_wind_def_init(&space->wind.def, sizeof space->wind.def);
    tw__pool_init(&space->materials, "material", sizeof(tw_material_def));
    tw__pool_init(&space->floors, "floor", sizeof(tw_floor_def));
    tw__obstacles_init(world);
    tw__pool_init_paged(&space->solids, "solid", sizeof(tw__solid));
    tw__pool_init_paged(&space->presences, "presence", sizeof(tw__presence));
    for (uint32_t layer = 0; layer < TW_MAX_LAYERS; layer++) {
        tw__cell_tiles_init(world, &space->paint[layer]);
    }
    tw__tiles_init(&space->terrain.tiles, 0, 0);
    tw__space_refresh(world);
    return tw__revisions_create(world);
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
    tw__pool_free(memory, &space->solids);
    tw__index_free(memory, &space->solid_index);
    TW__ARRAY_FREE(memory, &space->moving_obstacles);
    tw__pool_free(memory, &space->presences);
    tw__index_free(memory, &space->presence_index);
    tw__free(memory, space, sizeof *space);
}

static void refresh_materials(tw__space* space) {
    space->wall_codes = (tw__code_set){{0}};
    space->water_codes = space->wall_codes;
    space->deepest_paint = 0;
    space->tallest_wall = 0;
    space->has_flammable_walls = false;
    TW__POOL_EACH (&space->materials, index) {
        const tw_material_def* material = tw__pool_at(&space->materials, index);
        if (material->blocks) {
            tw__code_add(&space->wall_codes, index + 1);
            space->tallest_wall = tw__maxf(space->tallest_wall, material->height);
            space->has_flammable_walls |= material->flammable != 0;
        }
        if (material->is_water) {
            tw__code_add(&space->water_codes, index + 1);
            space->deepest_paint = tw__maxf(space->deepest_paint, tw__depth_of_paint(material));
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
    refresh_materials(space);
}

void tw__set_fuel_hooks(tw_world* world, const tw__fuel_hooks* hooks) {
    world->space->fuel = hooks;
}

void tw__space_step(tw_world* world) {
    tw__wind_step(world);
    tw__obstacles_step(world);
}

static bool materials_are_sound(const tw__space* space) {
    const tw__pool* materials = &space->materials;
    return materials->live_count > 0 && materials->live_count == materials->slots.count &&
           (space->ground.material == 0 || tw__pool_has(materials, space->ground.material));
}

static void transfer_state(tw_world* world, tw__archive* archive) {
    tw__archive_materials(archive);
    tw__archive_objects(archive, &tw__floor_table, NULL);
    tw__archive_obstacles(archive);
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
        tw__archive_pool(archive, &world->space->solids, UINT32_MAX, NULL);
        tw__archive_index(archive, &world->space->solid_index);
        TW__ARCHIVE_ARRAY(archive, &world->space->moving_obstacles, NULL);
        tw__archive_pool(archive, &world->space->presences, UINT32_MAX, NULL);
        tw__archive_index(archive, &world->space->presence_index);
    }
}

static const tw__table* const tables[] = {
    &tw__ground_table,     &tw__material_table, &tw__floor_table,
    &tw__wind_table,       &tw__obstacle_table, &tw__shape_table,
    &tw__cell_block_table, &tw__body_table,     NULL,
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
