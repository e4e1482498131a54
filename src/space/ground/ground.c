/* The definitions of the ground and of its floors. */
#include "space/state.h"

static void announce_everywhere(tw_world* world, uint32_t layer) {
    const tw__ground_change change = {.kind = TW__GROUND_REDEFINED,
                                      .layer = layer,
                                      .cells = tw__all_cells(world),
                                      .changes = TW_REVISION_MATERIALS | TW_REVISION_WALLS | TW_REVISION_WATER};
    tw__space_refresh(world);
    tw__space_announce(world, &change);
}

static tw_result change_ground(tw_world* world, void* item, const void* def) {
    (void)def;
    world->space->replaced.ground = *(const tw_ground_def*)item;
    return TW_OK;
}

static void ground_changed(tw_world* world, void* item) {
    const tw_ground_def before = world->space->replaced.ground;
    if (tw__id_index(before.material) != tw__id_index(((const tw_ground_def*)item)->material)) {
        announce_everywhere(world, 0);
    }
    tw__announce_water_level(world, &before);
}

static const tw__row ground_rows[] = {
    {TW__ROW("material", ID, tw_ground_def, material, "The material of unpainted ground. None means dry_grass."),
     .refers = "material"},
    {TW__ROW("has_water", BOOL, tw_ground_def, has_water, "Whether water covers the ground below the water level.")},
    {TW__ROW("water_level", FLOAT, tw_ground_def, water_level, "The height of the water's surface."), .unit = "m",
     .minimum = -TW__REACH, .maximum = TW__REACH},
};

static void* ground_of(const tw_world* world) {
    return &world->space->ground;
}

const tw__table tw__ground_table = {
    TW__TABLE("ground", tw_ground_def, ground_rows, "What lies where nothing is painted, and the water."),
    .single = ground_of,
    .change = change_ground,
    .changed = ground_changed,
};

tw_result tw_ground_def_init(tw_ground_def* def, uint32_t size) {
    return tw__def_init(&tw__ground_table, def, size);
}

tw_result tw_ground_get_def(const tw_world* world, tw_ground_def* def, uint32_t size) {
    return tw__object_get_def(world, &tw__ground_table, 0, def, size);
}

tw_result tw_ground_set_def(tw_world* world, const tw_ground_def* def) {
    return tw__object_set_def(world, &tw__ground_table, 0, def, NULL);
}

static const tw__row floor_rows[] = {
    {TW__NAME_ROW(tw_floor_def)},
    {TW__ROW("layer", UINT32, tw_floor_def, layer, "The number by which shapes name it."), .minimum = 1,
     .maximum = TW_MAX_LAYERS - 1, .initial = {1}, .flags = TW_PARAM_IS_FIXED},
    {TW__ROW("elevation", FLOAT, tw_floor_def, elevation, "Its height above the terrain."), .unit = "m", .minimum = 0.1,
     .maximum = 1000, .initial = {3}},
    {TW__ROW("solid", BOOL, tw_floor_def, solid, "Whether it stops sight and shelters what is under it."),
     .initial = {1}},
};

static tw__pool* floors_of(const tw_world* world) {
    return &world->space->floors;
}

static tw_result check_order(tw_world* world, void* item, const void* def) {
    const tw_floor_def* floor = def;
    TW__POOL_EACH (&world->space->floors, index) {
        const tw_floor_def* other = tw__pool_at(&world->space->floors, index);
        if (other == item) {
            continue;
        }
        if (other->layer == floor->layer) {
            return tw__fail(world, TW_ERROR_ARGUMENT, "floor layer is %u, which already has a floor", floor->layer);
        }
        const bool is_above = floor->layer > other->layer;
        if (is_above ? floor->elevation <= other->elevation : floor->elevation >= other->elevation) {
            return tw__fail(world, TW_ERROR_ARGUMENT, "floor elevation is %g; it must be %s the %g m of layer %u",
                            (double)floor->elevation, is_above ? "above" : "below", (double)other->elevation,
                            other->layer);
        }
    }
    return TW_OK;
}

static tw_result create_floor(tw_world* world, tw_id id, void* item) {
    (void)id;
    TW__TRY(check_order(world, item, item));
    announce_everywhere(world, ((const tw_floor_def*)item)->layer);
    return TW_OK;
}

static tw_result change_floor(tw_world* world, void* item, const void* def) {
    world->space->replaced.floor = *(const tw_floor_def*)item;
    return check_order(world, item, def);
}

static void floor_changed(tw_world* world, void* item) {
    const tw_floor_def* before = &world->space->replaced.floor;
    const tw_floor_def* floor = item;
    if (floor->elevation != before->elevation || floor->solid != before->solid) {
        announce_everywhere(world, floor->layer);
    }
}

uint32_t tw__layers(const tw_world* world) {
    return world->space->layers;
}

uint32_t tw__solid_layers(const tw_world* world) {
    return world->space->solid_layers;
}

float tw__elevation(const tw_world* world, uint32_t layer) {
    return world->space->elevations[layer];
}

static tw_result keep_floor(tw_world* world, tw_id id, void* item) {
    (void)id;
    (void)item;
    return tw__fail(world, TW_ERROR_STATE, "a floor lasts as long as its world; paint it with material 0 to clear it");
}

const tw__table tw__floor_table = {
    TW__TABLE("floor", tw_floor_def, floor_rows, "A layer of cells above the ground: a story, a roof or tree crowns."),
    .pool = floors_of,
    .limit = TW_MAX_LAYERS - 1,
    .create = create_floor,
    .change = change_floor,
    .changed = floor_changed,
    .remove = keep_floor,
};

tw_result tw_floor_def_init(tw_floor_def* def, uint32_t size) {
    return tw__def_init(&tw__floor_table, def, size);
}

tw_result tw_floor_create(tw_world* world, const tw_floor_def* def, tw_id* out_id) {
    return tw__object_create(world, &tw__floor_table, def, out_id);
}

tw_result tw_floor_get_def(const tw_world* world, tw_id floor, tw_floor_def* def, uint32_t size) {
    return tw__object_get_def(world, &tw__floor_table, floor, def, size);
}

tw_result tw_floor_set_def(tw_world* world, tw_id floor, const tw_floor_def* def) {
    return tw__object_set_def(world, &tw__floor_table, floor, def, NULL);
}
