/* The flames that patterns and hosts place. */
#include "base/params/output.h"
#include "burnable/burnable.h"
#include "field/hazard/hazard.h"
#include "pattern/state.h"
#include "space/ground/paint.h"
#include "space/ground/shape.h"
#include "space/ground/terrain.h"
#include "space/query/water.h"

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

bool tw__flame_can_stand(const tw_world* world, uint32_t layer, const double point[2]) {
    const int32_t x = tw__cell_of(world, 0, point[0]);
    const int32_t z = tw__cell_of(world, 1, point[1]);
    return tw__has_floor(world, layer, x, z) && tw__water_depth(world, layer, point[0], point[1]) == 0 &&
           !tw__is_wall(world, layer, x, z) && !tw__fire_is_protected(world, layer, x, z);
}

static void light_cells(tw_world* world, const tw_flame* flame) {
    const int32_t center[2] = {tw__cell_of(world, 0, flame->position[0]), tw__cell_of(world, 1, flame->position[2])};
    const int32_t reach = (int32_t)((double)flame->radius / world->def.cell_size) + 1;
    const int32_t stride = 1 + reach / 32;
    const tw__cell_rect cells = {center[0] - reach, center[1] - reach, center[0] + reach + 1, center[1] + reach + 1};
    const bool minds_walls = tw__rect_may_have_walls(world, flame->layer, cells);
    tw__fire_light(world, flame->fire, flame->layer, center[0], center[1]);
    for (int32_t z = cells.z0; z < cells.z1; z += stride) {
        for (int32_t x = cells.x0; x < cells.x1; x += stride) {
            const double cell_center[3] = {tw__cell_center(world, 0, x), flame->position[1],
                                           tw__cell_center(world, 1, z)};
            const int32_t cell[2] = {x, z};
            if (tw__length3(tw__offset3(cell_center, flame->position)) <= flame->radius &&
                !(minds_walls && tw__wall_between(world, flame->layer, center, cell, false))) {
                tw__fire_light(world, flame->fire, flame->layer, x, z);
            }
        }
    }
}

/* What a flame does when it lands, and again in each of its turns. Returns the burnable that it touches. */
static tw_id act(tw_world* world, const tw__flame* flame) {
    const tw_flame* shown = &flame->shown;
    const double point[2] = {shown->position[0], shown->position[2]};
    tw__fire_keep(world, shown->fire, 2 * TW__HAZARD_PERIOD);
    tw__hazard_mark_disc(world, shown->layer, point[0], point[1], shown->radius);
    if (flame->lights_fuel) {
        light_cells(world, shown);
    }
    return tw__burnables_touch(world, shown->fire, shown->layer, point, shown->radius);
}

tw_id tw__flame_add(tw_world* world, const tw_flame_def* def, tw_id pattern) {
    tw__patterns* patterns = world->patterns;
    const float height = tw__surface_at(world, def->layer, def->point[0], def->point[1]);
    tw__flame* flame = &patterns->flames.items[patterns->flames.count++];
    *flame = (tw__flame){.ends_at = world->step + tw__steps_for(world, (double)def->lifetime),
                         .lights_fuel = def->lights_fuel};
    flame->shown = (tw_flame){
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
    flame->shown.burnable = act(world, flame);
    const tw_burnable_def* burnable = tw__pool_get(tw__burnable_table.pool(world), flame->shown.burnable);
    if (burnable) {
        flame->shown.kind = burnable->kind == TW_BURNABLE_TREE ? TW_FLAME_TREE : TW_FLAME_OBJECT;
    }
    return flame->shown.id;
}

typedef bool flame_test_fn(const tw_world* world, const tw__flame* flame, const void* user);

static void remove_if(tw_world* world, flame_test_fn* goes, const void* user) {
    tw__flame* flames = world->patterns->flames.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->patterns->flames.count; i++) {
        if (goes(world, &flames[i], user)) {
            tw__pattern* pattern = tw__pool_get(&world->patterns->pool, flames[i].shown.pattern);
            if (pattern) {
                pattern->info.burning--;
            }
        } else if (kept++ != i) {
            flames[kept - 1] = flames[i];
        }
    }
    world->patterns->flames.count = kept;
}

static bool has_ended(const tw_world* world, const tw__flame* flame, const void* user) {
    (void)user;
    return world->step >= flame->ends_at || tw__fire_status_of(world, flame->shown.fire) == TW__FIRE_ENDED;
}

static bool is_before(const tw_world* world, const tw__flame* flame, const void* other) {
    (void)world;
    return flame < (const tw__flame*)other;
}

static bool has_id(const tw_world* world, const tw__flame* flame, const void* id) {
    (void)world;
    return flame->shown.id == *(const tw_id*)id;
}

static bool is_of_pattern(const tw_world* world, const tw__flame* flame, const void* pattern) {
    (void)world;
    return flame->shown.pattern == *(const tw_id*)pattern;
}

static bool is_in_shape(const tw_world* world, const tw__flame* flame, const void* splash) {
    const double* position = flame->shown.position;
    return flame->shown.layer == ((const tw__splash*)splash)->shape.layer &&
           tw__splash_reaches_cell(world, splash, tw__cell_of(world, 0, position[0]),
                                   tw__cell_of(world, 1, position[2]), 0);
}

void tw__flames_trim(tw_world* world) {
    const tw__patterns* patterns = world->patterns;
    if (patterns->flames.count > patterns->settings.max_flames) {
        remove_if(world, is_before, &patterns->flames.items[patterns->flames.count - patterns->settings.max_flames]);
    }
}

void tw__flames_remove_pattern(tw_world* world, tw_id pattern) {
    remove_if(world, is_of_pattern, &pattern);
}

void tw__patterns_douse(tw_world* world, const tw__splash* splash, float wet_time) {
    (void)wet_time;
    remove_if(world, is_in_shape, splash);
}

void tw__flames_step(tw_world* world) {
    const tw__patterns* patterns = world->patterns;
    remove_if(world, has_ended, NULL);
    const uint32_t period = (uint32_t)tw__steps_for(world, TW__HAZARD_PERIOD);
    const uint32_t turn = (uint32_t)(world->step % period);
    for (uint32_t i = 0; i < patterns->flames.count; i++) {
        if ((uint32_t)patterns->flames.items[i].shown.id % period == turn) {
            act(world, &patterns->flames.items[i]);
        }
    }
}

bool tw__has_pattern_flames(const tw_world* world) {
    return world->patterns->flames.count > 0;
}

const tw_flame* tw__flame_near(const tw_world* world, uint32_t layer, const double point[2], double radius) {
    for (uint32_t i = world->patterns->flames.count; i-- > 0;) {
        const tw_flame* flame = &world->patterns->flames.items[i].shown;
        const double x = flame->position[0] - point[0];
        const double z = flame->position[2] - point[1];
        const double reach = radius + (double)flame->radius;
        if (x * x + z * z <= reach * reach && flame->layer == layer) {
            return flame;
        }
    }
    return NULL;
}

static tw_result place(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    tw_flame_def def = *(const tw_flame_def*)arguments[0].data;
    TW__TRY(tw__require_layer(world, def.layer));
    if (!tw__flame_can_stand(world, def.layer, def.point)) {
        return TW_PARTIAL;
    }
    if (!TW__RESERVE(tw__memory_of(world), &world->patterns->flames, world->patterns->flames.count + 1)) {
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
    const uint32_t count = world->patterns->flames.count;
    remove_if(world, has_id, &arguments[0].integer);
    if (world->patterns->flames.count == count) {
        return tw__fail(world, TW_ERROR_NOT_FOUND, "no flame has the id %llu; it may have gone out",
                        (unsigned long long)arguments[0].integer);
    }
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

static void transfer_flame(tw__archive* archive, void* item) {
    tw__flame* flame = item;
    tw_flame* shown = &flame->shown;
    tw_id* const integers[] = {&shown->id,   &shown->pattern, &shown->burnable,
                               &shown->fire, &shown->owner,   &flame->ends_at};
    for (uint32_t i = 0; i < TW__COUNT(integers); i++) {
        tw__archive_u64(archive, integers[i]);
    }
    tw__archive_doubles(archive, shown->position, 3, 1e9);
    tw__archive_doubles(archive, &shown->born_at, 1, 1e20);
    tw__archive_floats(archive, &shown->lifetime, 1, 1e5F);
    tw__archive_floats(archive, &shown->radius, 1, 10);
    tw__archive_u32(archive, &shown->kind);
    tw__archive_u32(archive, &shown->layer);
    tw__archive_u32(archive, &flame->lights_fuel);
    tw__archive_require(archive,
                        fabs(shown->position[0]) <= TW__REACH && fabs(shown->position[2]) <= TW__REACH &&
                            shown->radius >= 0 && shown->kind <= TW_FLAME_OBJECT && shown->layer < TW_MAX_LAYERS,
                        "a flame is out of range");
}

void tw__archive_flames(tw__archive* archive) {
    tw__patterns* patterns = archive->world->patterns;
    tw__archive_def(archive, &tw__flame_settings_table, &patterns->settings);
    tw__archive_u64(archive, &patterns->last_flame);
    TW__ARCHIVE_ARRAY(archive, &patterns->flames, transfer_flame);
    tw__archive_require(archive, patterns->flames.count <= patterns->settings.max_flames, "there are too many flames");
}
