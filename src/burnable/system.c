/* The table of burnables, their calls, and the life of their system. */
#include "burnable/system.h"

#include "base/params/output.h"
#include "burnable/state.h"

static const tw__row rows[] = {
    {TW__NAME_ROW(tw_burnable_def)},
    {TW__ROW("kind", CHOICE, tw_burnable_def, kind, "What it is. Buildings and the trunks of trees are solid."),
     .choices = "crate, tree, barrel, cart, building, other"},
    {TW__ROW("user", UINT64, tw_burnable_def, user, "A number of the host's, which events give back.")},
    {TW__ROW("point", DOUBLE, tw_burnable_def, point, "The x and z of its center."), .unit = "m", .minimum = -TW__REACH,
     .maximum = TW__REACH},
    {TW__ROW("layer", UINT32, tw_burnable_def, layer, "The floor that it stands on; 0 is the ground."),
     .maximum = TW_MAX_LAYERS - 1},
    {TW__ROW("radius", FLOAT, tw_burnable_def, radius, "The radius of a round footprint."), .unit = "m", .maximum = 20,
     .initial = {0.5}},
    {TW__ROW("half_size", FLOAT, tw_burnable_def, half_size, "If above 0, half the sides of a rectangular footprint."),
     .unit = "m", .maximum = 20},
    {TW__ROW("rotation", FLOAT, tw_burnable_def, rotation, "How far it is turned, from +z toward +x."), .unit = "rad",
     .minimum = -TW__MOST_TURN, .maximum = TW__MOST_TURN, .flags = TW_PARAM_IS_ANGLE},
    {TW__ROW("height", FLOAT, tw_burnable_def, height, "How high it is solid, and takes and gives heat."), .unit = "m",
     .maximum = 200, .initial = {1}},
    {TW__ROW("velocity", FLOAT, tw_burnable_def, velocity, "It rolls by this along x and z until burnt or stopped."),
     .unit = "m/s", .minimum = -TW__FASTEST_ROLL, .maximum = TW__FASTEST_ROLL},
    {TW__ROW("ignition_time", FLOAT, tw_burnable_def, ignition_time, "The time among flames until it catches."),
     .unit = "s", .maximum = 3600, .initial = {1.5}},
    {TW__ROW("burn_time", FLOAT, tw_burnable_def, burn_time, "How long it burns."), .unit = "s", .minimum = 0.1,
     .maximum = 1e5, .initial = {20}},
    {TW__ROW("heat", FLOAT, tw_burnable_def, heat, "The heat of the cells under it; dry grass catches at 1."),
     .maximum = TW_MAX_HEAT, .initial = {3}},
    {TW__ROW("reach", FLOAT, tw_burnable_def, reach, "How far beyond its footprint that heat falls to 0."), .unit = "m",
     .maximum = 20, .initial = {1.5}},
    {TW__ROW("smoke", FLOAT, tw_burnable_def, smoke, "The smoke from each square meter of its footprint."),
     .unit = "m3/s", .maximum = 100, .initial = {5}},
    {TW__ROW("blast.radius", FLOAT, tw_burnable_def, blast_radius, "If above 0 it explodes, and lights all this near."),
     .unit = "m", .maximum = 50},
    {TW__ROW("blast.fuse", FLOAT, tw_burnable_def, blast_fuse, "The time from catching to exploding."), .unit = "s",
     .maximum = 3600, .initial = {2}},
    {TW__ROW("trunk_radius", FLOAT, tw_burnable_def, trunk_radius,
             "The radius of a tree's solid trunk; 0 is a fifth of its footprint's."),
     .unit = "m", .maximum = 20},
    {TW__ROW("mask", UINT32, tw_burnable_def, mask, "A building or a trunk stops whatever shares a bit with this."),
     .initial = {1}},
    {TW__ROW("roll_mask", UINT32, tw_burnable_def, roll_mask,
             "Walls and solids that share a bit with this stop its rolling."),
     .initial = {UINT32_MAX}},
};

static tw__pool* burnable_pool(const tw_world* world) {
    return &world->burnables->pool;
}

static uint32_t index_of(const tw_world* world, const void* item) {
    return (uint32_t)((const tw__burnable*)item - tw__burnable_at(world, 0));
}

static tw_result check(const tw_world* world, const void* item) {
    const tw_burnable_def* def = item;
    if ((def->half_size[0] > 0) != (def->half_size[1] > 0)) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "burnable half_size is %g by %g; both must be above 0, or both 0",
                        (double)def->half_size[0], (double)def->half_size[1]);
    }
    return tw__require_ground(world);
}

static bool enter(tw_world* world, uint32_t index) {
    if (!tw__burnable_reserve(world, index) ||
        !tw__burnable_reserve_solid(world, &tw__burnable_at(world, index)->def)) {
        return false;
    }
    tw__burnable_place(world, index);
    return true;
}

static tw_result create_burnable(tw_world* world, tw_id id, void* item) {
    TW__TRY(tw__require_layer(world, ((const tw_burnable_def*)item)->layer));
    return enter(world, tw__id_index(id)) ? TW_OK : tw__out_of_memory(world);
}

static tw_result change(tw_world* world, void* item, const void* def) {
    TW__TRY(tw__require_layer(world, ((const tw_burnable_def*)def)->layer));
    const bool has_solid = ((const tw__burnable*)item)->solid != 0;
    return has_solid || tw__burnable_reserve_solid(world, def) ? TW_OK : tw__out_of_memory(world);
}

static void changed(tw_world* world, void* item) {
    tw__burnable_place(world, index_of(world, item));
    tw__burnable_note_change(world, index_of(world, item));
}

static tw_result remove_burnable(tw_world* world, tw_id id, void* item) {
    const uint32_t solid = ((const tw__burnable*)item)->solid;
    tw__burnable_unlist(world, tw__id_index(id));
    if (solid != 0) {
        tw__solid_remove(world, solid);
    }
    return TW_OK;
}

const tw__table tw__burnable_table = {
    TW__TABLE("burnable", tw_burnable_def, rows, "A thing that burns as a whole, such as a crate, a tree or a barrel."),
    .check = check,
    .pool = burnable_pool,
    .limit = TW_MAX_BURNABLES,
    .create = create_burnable,
    .change = change,
    .changed = changed,
    .remove = remove_burnable,
    .search_nearby = tw__burnables_search_nearby,
};

static tw_result move(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    tw_burnable_def* def = arguments[0].item;
    def->point[0] = arguments[1].real;
    def->point[1] = arguments[2].real;
    def->rotation = (float)arguments[3].real;
    changed(world, def);
    return TW_OK;
}

static tw_result ignite(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    const tw__burnable* burnable = arguments[0].item;
    const tw_fire_def* def = arguments[1].data;
    TW__TRY(tw__fire_begin(world, def, burnable->def.point, out_id));
    tw__burnable_light(world, index_of(world, burnable), *out_id, def->heat);
    return TW_OK;
}

static tw_result douse(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    tw__burnable_wet(world, index_of(world, arguments[0].item), arguments[1].real);
    return TW_OK;
}

static const tw__call_type move_call = {
    .name = "tw_burnable_move",
    .run = move,
    .parameters = {TW__ID("burnable", &tw__burnable_table), TW__REAL("x", -TW__REACH, TW__REACH),
                   TW__REAL("z", -TW__REACH, TW__REACH), TW__REAL("rotation", -TW__MOST_TURN, TW__MOST_TURN)},
};

static const tw__call_type ignite_call = {
    .name = "tw_burnable_ignite",
    .run = ignite,
    .parameters = {TW__ID("burnable", &tw__burnable_table), TW__OPTIONAL_DEF("def", &tw__fire_table)},
};

static const tw__call_type douse_call = {
    .name = "tw_burnable_douse",
    .run = douse,
    .parameters = {TW__ID("burnable", &tw__burnable_table), TW__REAL("wet_time", 0, 3600)},
};

tw_result tw_burnable_move(tw_world* world, tw_id burnable, double x, double z, float rotation) {
    const tw__value arguments[] = {{.integer = burnable}, {.real = x}, {.real = z}, {.real = (double)rotation}};
    return tw__call(world, &move_call, arguments, NULL);
}

tw_result tw_burnable_ignite(tw_world* world, tw_id burnable, const tw_fire_def* def, tw_id* out_fire) {
    const tw__value arguments[] = {{.integer = burnable}, {.data = def}};
    return tw__call(world, &ignite_call, arguments, out_fire);
}

tw_result tw_burnable_douse(tw_world* world, tw_id burnable, float wet_time) {
    const tw__value arguments[] = {{.integer = burnable}, {.real = (double)wet_time}};
    return tw__call(world, &douse_call, arguments, NULL);
}

static tw_result create(tw_world* world) {
    world->burnables = tw__allocate_zeroed(tw__memory_of(world), sizeof *world->burnables);
    if (!world->burnables) {
        return tw__out_of_memory(world);
    }
    tw__pool_init_paged(&world->burnables->pool, tw__burnable_table.name, sizeof(tw__burnable));
    return TW_OK;
}

static void destroy(tw_world* world) {
    tw__burnables* burnables = world->burnables;
    tw__memory* memory = tw__memory_of(world);
    if (burnables) {
        tw__objects_free(world, &tw__burnable_table);
        tw__index_free(memory, &burnables->index);
        TW__ARRAY_FREE(memory, &burnables->awake);
        tw__pages_free(memory, &burnables->awake_pages);
        TW__ARRAY_FREE(memory, &burnables->awake_words);
        TW__ARRAY_FREE(memory, &burnables->found);
        tw__free(memory, burnables, sizeof *burnables);
    }
}

static void transfer_burnable(tw__archive* archive, void* item) {
    tw__burnable* burnable = item;
    tw__archive_u64(archive, &burnable->fire);
    tw__archive_u64(archive, &burnable->due);
    tw__archive_floats(archive, &burnable->warmth, 1, 1);
    tw__archive_floats(archive, &burnable->progress, 1, 1);
    tw__archive_u32(archive, &burnable->state);
    if (tw__archive_checks(archive) && tw__archive_require(archive,
                                                           burnable->state <= TW_BURNABLE_STATE_EXPLODED &&
                                                               burnable->warmth >= 0 && burnable->progress >= 0,
                                                           "a burnable has no valid state")) {
        tw__archive_allocated(archive, enter(archive->world, index_of(archive->world, item)));
    }
}

/* Loading a snapshot rebuilds the index and the awake set. A checkpoint keeps them. */
static void transfer_state(tw_world* world, tw__archive* archive) {
    tw__burnables* burnables = world->burnables;
    tw__archive_fixed_size_objects(archive, &tw__burnable_table, transfer_burnable);
    if (tw__archive_is_checkpoint(archive)) {
        tw__archive_index(archive, &burnables->index);
        TW__ARCHIVE_PAGED(archive, &burnables->awake, &burnables->awake_pages, NULL);
        TW__ARCHIVE_ARRAY(archive, &burnables->awake_words, NULL);
    }
}

/* Only now is it known which floors have burnt away. */
static tw_result finish_load(tw_world* world) {
    TW__POOL_EACH (&world->burnables->pool, index) {
        tw__burnable_update_sleep(world, index);
        if (world->step == 0 && tw__burnable_at(world, index)->state != TW_BURNABLE_STATE_IDLE) {
            tw__burnable_note_change(world, index);
        }
    }
    return TW_OK;
}

static const tw__table* const tables[] = {&tw__burnable_table, NULL};
static const tw__call_type* const calls[] = {&move_call, &ignite_call, &douse_call, NULL};

const tw__system tw__burnables_system = {
    .name = "burnables",
    .tables = tables,
    .calls = calls,
    .create = create,
    .destroy = destroy,
    .splash_lit = tw__burnables_light,
    .splash_doused = tw__burnables_douse,
    .transfer_state = transfer_state,
    .finish_load = finish_load,
    .ground_changed = tw__burnables_ground_changed,
};
