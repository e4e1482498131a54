/* The flames that patterns and hosts place. */
#include "base/params/output.h"
#include "burnable/burnable.h"
#include "burnable/occluders.h"
#include "field/hazard/hazard.h"
#include "pattern/state.h"
#include "space/ground/paint.h"
#include "space/objects/solid.h"
#include "space/query/passage.h"
#include "space/query/water.h"

enum { MOST_CELLS_ACROSS_RADIUS = 32 };

static const tw__row flame_rows[] = {
    {TW__ROW("point", DOUBLE, tw_flame_def, point, "Its x and z."), .unit = "m", .minimum = -TW__REACH,
     .maximum = TW__REACH},
    {TW__ROW("layer", UINT32, tw_flame_def, layer, "The floor that it stands on; 0 is the ground."),
     .maximum = TW_MAX_LAYERS - 1},
    {TW__ROW("owner", UINT64, tw_flame_def, owner, "The owner of the fire that it starts.")},
    {TW__ROW("fire", ID, tw_flame_def, fire, "A fire to join; with none it starts one."), .refers = "fire"},
    {TW__ROW("lifetime", FLOAT, tw_flame_def, lifetime, "How long it burns."), .unit = "s", .minimum = 0.01,
     .maximum = 1e5, .initial = {6}},
    {TW__ROW("radius", FLOAT, tw_flame_def, radius, "Its radius."), .unit = "m", .maximum = 10, .initial = {0.5}},
    {TW__ROW("lights_fuel", BOOL, tw_flame_def, lights_fuel, "Whether it lights the cells under it."), .initial = {1}},
};

static const tw__row settings_rows[] = {
    {TW__ROW("max_flames", UINT32, tw_flame_settings, max_flames,
             "The most flames at once; past it the oldest go out."),
     .minimum = 1, .maximum = TW_MAX_FLAMES, .initial = {1024}},
};

static tw_result check_flame(const tw_world* world, const void* item) {
    const double* point = ((const tw_flame_def*)item)->point;
    TW__TRY(tw__require_ground(world));
    if (!tw__cell_exists(world, tw__cell_of(world, 0, point[0]), tw__cell_of(world, 1, point[1]))) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "flame point (%g, %g) is off the ground", point[0], point[1]);
    }
    return TW_OK;
}

static void* settings_of(const tw_world* world) {
    return &world->patterns->settings;
}

static void settings_changed(tw_world* world, void* item) {
    (void)item;
    tw__flames_trim(world);
}

const tw__table tw__flame_table = {
    TW__TABLE("flame", tw_flame_def, flame_rows, "A flame that is placed by hand."),
    .check = check_flame,
};

const tw__table tw__flame_settings_table = {
    TW__TABLE("flame_settings", tw_flame_settings, settings_rows, "The budget of the flames that patterns place."),
    .single = settings_of,
    .changed = settings_changed,
};

static bool holds_position(void* position, const tw__solid* solid) {
    tw__vec3 normal;
    return solid->kind == TW_HIT_OBSTACLE && tw__solid_distance(solid, position, &normal) < 0;
}

static bool is_in_obstacle(const tw_world* world, uint32_t layer, const double point[2]) {
    double position[3] = {point[0], (double)(tw__surface_at(world, layer, point[0], point[1]) + TW__ARM_CLEARANCE),
                          point[1]};
    return tw__solids_search(world, point, point, tw__fire_mask(world), holds_position, position);
}

bool tw__flame_can_stand(tw_world* world, uint32_t layer, const double point[2]) {
    const int32_t x = tw__cell_of(world, 0, point[0]);
    const int32_t z = tw__cell_of(world, 1, point[1]);
    const tw__slice slice = {layer, TW__ARM_CLEARANCE, TW__ARM_CLEARANCE, tw__fire_mask(world), 0};
    return tw__has_floor(world, layer, x, z) && tw__water_depth(world, layer, point[0], point[1]) <= 0 &&
           !tw__wall_in_slice(world, &slice, x, z, NULL) && !tw__fire_is_protected(world, layer, x, z) &&
           (!tw__has_solids(world) || !is_in_obstacle(world, layer, point) ||
            tw__burnable_under_flame(world, layer, point, 0) != 0);
}

/* Asked first, since lighting a cell makes the fire take up its tile. */
static bool has_fuel(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    const tw_material_def* material = tw__material_of(world, tw__material_code(world, layer, x, z));
    return material && material->flammable;
}

/* A wide flame lights only some of its cells, and the fire spreads to the rest. */
static void light_cells(tw_world* world, const tw_flame* flame) {
    const int32_t center[2] = {tw__cell_of(world, 0, flame->position[0]), tw__cell_of(world, 1, flame->position[2])};
    const int32_t reach = (int32_t)((double)flame->radius / world->def.cell_size) + 1;
    const int32_t stride = 1 + reach / MOST_CELLS_ACROSS_RADIUS;
    tw__splash eye = {.shape.layer = flame->layer,
                      .source = {flame->position[0], flame->position[1] + TW__SPLASH_HEIGHT, flame->position[2]},
                      .mask = tw__fire_mask(world)};
    tw__occluders around;
    tw__find_occluders(world, &eye, (double)flame->radius + world->def.cell_size, &around);
    const bool sees_all = !tw__has_occluders(&around);
    if (!sees_all) {
        eye = tw__splash_from(world, &eye.shape, eye.source, eye.mask, 0);
    }
    for (int32_t z = center[1] - reach / stride * stride; z <= center[1] + reach; z += stride) {
        for (int32_t x = center[0] - reach / stride * stride; x <= center[0] + reach; x += stride) {
            const double cell[3] = {tw__cell_center(world, 0, x), flame->position[1], tw__cell_center(world, 1, z)};
            const bool is_under =
                (x == center[0] && z == center[1]) || tw__length3(tw__offset3(cell, flame->position)) <= flame->radius;
            if (is_under && has_fuel(world, flame->layer, x, z) &&
                (sees_all || tw__splash_sees_cell(world, &eye, x, z, 0))) {
                tw__fire_light(world, flame->fire, flame->layer, x, z);
            }
        }
    }
}

/* What a flame does when it lands, and again in each period. Returns the burnable that it touches. */
static tw_id act(tw_world* world, const tw__flame* flame) {
    const tw_flame* shown = &flame->shown;
    const double point[2] = {shown->position[0], shown->position[2]};
    tw__fire_keep(world, shown->fire, 2 * TW__HAZARD_PERIOD);
    tw__hazard_mark_disc(world, shown->layer, point[0], point[1], shown->radius);
    if (flame->lights_fuel) {
        light_cells(world, shown);
    }
    const tw_id burnable = tw__burnable_under_flame(world, shown->layer, point, shown->radius);
    if (burnable != 0) {
        tw__burnable_ignite(world, burnable, shown->fire);
    }
    return burnable;
}

tw_id tw__flame_add(tw_world* world, const tw_flame_def* def, tw_id pattern) {
    tw__patterns* patterns = world->patterns;
    const float height = tw__surface_at(world, def->layer, def->point[0], def->point[1]);
    tw__flame made = {.ends_at = world->step + tw__steps_for(world, (double)def->lifetime),
                      .lights_fuel = def->lights_fuel};
    made.shown = (tw_flame){
        .id = ++patterns->last_flame,
        .pattern = pattern,
        .fire = def->fire,
        .owner = tw__fire_owner(world, def->fire),
        .position = {def->point[0], (double)height, def->point[1]},
        .born_at = tw__time(world),
        .lifetime = def->lifetime,
        .radius = def->radius,
        .layer = def->layer,
    };
    tw__flame* flame = tw__flames_append(world, &made);
    flame->shown.burnable = act(world, flame);
    const tw_burnable_def* burnable = tw__pool_get(tw__burnable_table.pool(world), flame->shown.burnable);
    if (burnable) {
        flame->shown.kind = burnable->kind == TW_BURNABLE_TREE ? TW_FLAME_TREE : TW_FLAME_OBJECT;
    }
    return flame->shown.id;
}

/* It falls if its floor is gone. False if it cannot stand where it then is. */
static bool follow_ground(tw_world* world, tw__flame* flame) {
    tw_flame* shown = &flame->shown;
    const double point[2] = {shown->position[0], shown->position[2]};
    const uint32_t layer =
        tw__resting_layer(world, shown->layer, tw__cell_of(world, 0, point[0]), tw__cell_of(world, 1, point[1]));
    const double height = (double)tw__surface_at(world, layer, point[0], point[1]);
    if (layer != shown->layer || height != shown->position[1]) {
        tw__flame_touch(world, flame);
        shown->layer = layer;
        shown->position[1] = height;
    }
    return tw__flame_can_stand(world, layer, point);
}

void tw__flames_step(tw_world* world) {
    const tw__patterns* patterns = world->patterns;
    const uint32_t period = (uint32_t)tw__steps_for(world, TW__HAZARD_PERIOD);
    const uint32_t phase = (uint32_t)(world->step % period);
    for (uint32_t i = patterns->oldest; i < patterns->flames.count; i++) {
        tw__flame* flame = &patterns->flames.items[i];
        if (flame->is_out) {
            continue;
        }
        const bool is_due = (uint32_t)flame->shown.id % period == phase;
        if (world->step >= flame->ends_at || tw__fire_status_of(world, flame->shown.fire) == TW__FIRE_ENDED ||
            (is_due && !follow_ground(world, flame))) {
            tw__flame_put_out(world, flame);
        } else if (is_due) {
            act(world, flame);
        }
    }
}

static tw_result place(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    tw_flame_def def = *(const tw_flame_def*)arguments[0].data;
    TW__TRY(tw__require_layer(world, def.layer));
    if (!tw__flame_can_stand(world, def.layer, def.point)) {
        return TW_PARTIAL;
    }
    if (!tw__flames_reserve(world, 1)) {
        return tw__out_of_memory(world);
    }
    TW__TRY(tw__join_or_begin_fire(world, def.owner, def.point, &def.fire));
    *out_id = tw__flame_add(world, &def, 0);
    tw__flames_trim(world);
    return TW_OK;
}

tw_result tw__join_or_begin_fire(tw_world* world, uint64_t owner, const double point[2], tw_id* fire) {
    tw_fire_def def;
    tw_fire_def_init(&def, sizeof def);
    def.owner = owner;
    return *fire != 0 ? TW_OK : tw__fire_begin(world, &def, point, fire);
}

static tw_result remove_flame(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    tw__flame* flame = tw__flame_find(world, arguments[0].integer);
    if (!flame) {
        return tw__fail(world, TW_ERROR_NOT_FOUND, "no flame has the id %llu; it may have gone out",
                        (unsigned long long)arguments[0].integer);
    }
    tw__flame_put_out(world, flame);
    return TW_OK;
}

const tw__call_type tw__flame_place_call = {
    .name = "tw_flame_place",
    .run = place,
    .parameters = {TW__DEF("def", &tw__flame_table)},
};

const tw__call_type tw__flame_remove_call = {
    .name = "tw_flame_remove",
    .run = remove_flame,
    .parameters = {TW__ID("flame", NULL)},
};
