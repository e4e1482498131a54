/* Fires as objects: their owners, their limits and their end. */
#include "fire/query/reading.h"

#include "base/params/output.h"
#include "space/ground/terrain.h"

#define LOBE_SIZE 5.0 /* cells across one tongue of a fire that is dying down */

#define ROW(key, kind, text) TW__ROW(#key, kind, tw_fire_def, key, text)

static const tw__row rows[] = {
    {TW__NAME_ROW(tw_fire_def)},
    {ROW(stops_at_walls, BOOL, "Whether a shape lights only what its center, or a line's start, can see."),
     .initial = {1}},
    {ROW(owner, UINT64, "Yours. Events and queries give it back.")},
    {ROW(heat, FLOAT, "The heat added to each cell of its first shape, or 0 to light them at once."),
     .maximum = TW_MAX_HEAT},
    {ROW(max_distance, FLOAT, "How far it may spread from its first shape's center, or 0 for no limit."), .unit = "m",
     .maximum = 1e6},
    {ROW(max_area, FLOAT, "How much it may light in all, or 0 for no limit."), .unit = "m2", .maximum = 1e11},
    {ROW(max_time, FLOAT, "For how long it may light cells, or 0 for no limit."), .unit = "s", .maximum = 1e7},
    {ROW(fade, FLOAT, "The last share of a limit, over which it dies down raggedly."), .maximum = 1, .initial = {0.3}},
};

static tw__pool* pool_of(const tw_world* world) {
    return &world->fire->blazes;
}

static tw_result create(tw_world* world, tw_id id, void* item) {
    tw__blaze* blaze = item;
    (void)id;
    blaze->started = world->fire->clock;
    blaze->kept_until = world->step;
    return TW_OK;
}

static double area_of(const tw_world* world, uint64_t cells) {
    return (double)cells * world->def.cell_size * world->def.cell_size;
}

static void announce_end(tw_world* world, uint32_t index) {
    const tw__blaze* blaze = tw__blaze_at(world, index);
    const tw_id id = tw__blaze_id(world, index);
    const tw_fire_event event = {
        .identity = tw__event_identity(world, TW_FIRE_EVENT_ENDED, id),
        .fire = id,
        .owner = blaze->def.owner,
        .position = {blaze->origin[0], (double)tw__height_at(world, blaze->origin[0], blaze->origin[1]),
                     blaze->origin[1]},
        .kind = TW_FIRE_EVENT_ENDED,
        .value = (float)area_of(world, blaze->lit_cells),
    };
    tw__fire_raise(world, &event);
}

static void end(tw_world* world, uint32_t index) {
    announce_end(world, index);
    tw__object_drop(world, &tw__fire_table, index);
}

static bool is_spent(const tw_world* world, const tw__blaze* blaze) {
    return blaze->burning == 0 && blaze->pending == 0 && blaze->kept_until <= world->step;
}

void tw__blazes_end(tw_world* world) {
    const tw__pool* blazes = pool_of(world);
    bool has_looked_for_heat = false;
    if (blazes->live_count == 0) {
        return;
    }
    TW__POOL_EACH (blazes, index) {
        if (!has_looked_for_heat && is_spent(world, tw__pool_at(blazes, index))) {
            tw__keep_heating_fires(world);
            has_looked_for_heat = true;
        }
        if (is_spent(world, tw__pool_at(blazes, index))) {
            end(world, index);
        }
    }
}

static bool is_looser(float limit, float before) {
    return before > 0 && (limit == 0 || limit > before);
}

/* A front that has died down at a limit goes on from the cells that still burn. */
static tw_result change(tw_world* world, void* item, const void* given) {
    const tw_fire_def* before = item;
    const tw_fire_def* def = given;
    if (is_looser(def->max_distance, before->max_distance) || is_looser(def->max_area, before->max_area) ||
        is_looser(def->max_time, before->max_time) || def->fade < before->fade) {
        tw__mark_fire_stale(world,
                            (uint32_t)((const tw__blaze*)item - (const tw__blaze*)tw__pool_at(pool_of(world), 0)));
    }
    return TW_OK;
}

static tw_result remove_blaze(tw_world* world, tw_id id, void* item) {
    (void)item;
    TW__TRY(tw__clear_fire(world, tw__id_index(id)));
    announce_end(world, tw__id_index(id));
    return TW_OK;
}

const tw__table tw__fire_table = {
    TW__TABLE("fire", tw_fire_def, rows, "One fire, with all that spreads from it."),
    .pool = pool_of,
    .limit = TW_MAX_FIRES,
    .create = create,
    .change = change,
    .remove = remove_blaze,
};

/* How much of its nearest limit a fire would use by lighting a cell. */
static double used_share(const tw_world* world, const tw__blaze* blaze, int32_t x, int32_t z, tw__tick time) {
    const tw_fire_def* def = &blaze->def;
    double share = 0;
    if (def->max_distance > 0) {
        const double along_x = tw__cell_center(world, 0, x) - blaze->origin[0];
        const double along_z = tw__cell_center(world, 1, z) - blaze->origin[1];
        share = sqrt(along_x * along_x + along_z * along_z) / (double)def->max_distance;
    }
    if (def->max_area > 0) {
        share = tw__max(share, area_of(world, blaze->lit_cells + 1) / (double)def->max_area);
    }
    if (def->max_time > 0) {
        const double age = ((double)tw__clock_of(world, time) - (double)blaze->started) / TW__TICK_RATE;
        share = tw__max(share, age / (double)def->max_time);
    }
    return share;
}

bool tw__blaze_allows(const tw_world* world, const tw__blaze* blaze, int32_t x, int32_t z, tw__tick time,
                      bool is_ragged) {
    const double spare = 1 - used_share(world, blaze, x, z, time);
    if (blaze->is_stopped || spare < 0) {
        return false;
    }
    if (!is_ragged || spare >= (double)blaze->def.fade) {
        return true;
    }
    /* Each cell gives up at a share of its own: in tongues from the noise, with a frayed edge from the draw. */
    const uint64_t seed = tw__random(world->def.seed, blaze->started, 0, TW__PURPOSE('f', 'a', 'd', 'e'));
    const float tongue = tw__noise(seed, x / LOBE_SIZE, 0.5, z / LOBE_SIZE);
    const float fray = tw__random_signed(tw__combine(seed, tw__cell_key(0, x, z)));
    return spare >= (double)(blaze->def.fade * tw__clampf(0.45F + tongue + 0.2F * fray, 0, 1));
}

tw_result tw__fire_begin(tw_world* world, const tw_fire_def* def, const double origin[2], tw_id* out_id) {
    tw_fire_def whole;
    TW__TRY(tw__def_accept(world, &tw__fire_table, def, &whole));
    TW__TRY(tw__object_add(world, &tw__fire_table, &whole, out_id));
    tw__blaze* blaze = tw__pool_get(pool_of(world), *out_id);
    blaze->origin[0] = tw__clamp(origin[0], -TW__REACH, TW__REACH);
    blaze->origin[1] = tw__clamp(origin[1], -TW__REACH, TW__REACH);
    blaze->has_origin = true;
    return TW_OK;
}

void tw__fire_keep(tw_world* world, tw_id fire, double seconds) {
    tw__blaze* blaze = tw__pool_get(pool_of(world), fire);
    const uint64_t step = world->step + 2 + tw__steps_for(world, seconds);
    if (blaze && blaze->kept_until < step) {
        blaze->kept_until = step;
    }
}

tw__fire_status tw__fire_status_of(const tw_world* world, tw_id fire) {
    const tw__blaze* blaze = tw__pool_get(pool_of(world), fire);
    if (!blaze) {
        return TW__FIRE_ENDED;
    }
    return blaze->is_stopped ? TW__FIRE_STOPPED : TW__FIRE_SPREADING;
}

uint64_t tw__fire_owner(const tw_world* world, tw_id fire) {
    const tw__blaze* blaze = tw__pool_get(pool_of(world), fire);
    return blaze ? blaze->def.owner : 0;
}

bool tw__fire_may_light(const tw_world* world, tw_id fire, uint32_t layer, int32_t x, int32_t z) {
    const tw__blaze* blaze = tw__pool_get(pool_of(world), fire);
    return blaze && tw__blaze_allows(world, blaze, x, z, tw__now(world), false) &&
           !tw__fire_is_protected(world, layer, x, z);
}

static tw_result stop(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    tw__blaze* blaze = arguments[0].item;
    (void)world;
    (void)out_id;
    blaze->is_stopped = true;
    return TW_OK;
}

static tw_result put_out(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    const uint32_t fire = arguments[0].item ? tw__id_index(arguments[0].integer) : TW__NO_FIRE;
    (void)out_id;
    TW__TRY(tw__clear_fire(world, fire));
    TW__POOL_EACH (pool_of(world), index) {
        if (fire == TW__NO_FIRE || index == fire) {
            end(world, index);
        }
    }
    return TW_OK;
}

const tw__call_type tw__fire_stop_call = {
    .name = "tw_fire_stop",
    .run = stop,
    .parameters = {TW__ID("fire", &tw__fire_table)},
};

const tw__call_type tw__fire_put_out_call = {
    .name = "tw_fire_put_out",
    .run = put_out,
    .parameters = {TW__OPTIONAL_ID("fire", &tw__fire_table)},
};

tw_result tw_fire_def_init(tw_fire_def* def, uint32_t size) {
    return tw__def_init(&tw__fire_table, def, size);
}

tw_result tw_fire_stop(tw_world* world, tw_id fire) {
    const tw__value arguments[] = {{.integer = fire}};
    return tw__call(world, &tw__fire_stop_call, arguments, NULL);
}

tw_result tw_fire_put_out(tw_world* world, tw_id fire) {
    const tw__value arguments[] = {{.integer = fire}};
    return tw__call(world, &tw__fire_put_out_call, arguments, NULL);
}

tw_result tw_fire_get_def(const tw_world* world, tw_id fire, tw_fire_def* def, uint32_t size) {
    return tw__object_get_def(world, &tw__fire_table, fire, def, size);
}

tw_result tw_fire_set_def(tw_world* world, tw_id fire, const tw_fire_def* def) {
    return tw__object_set_def(world, &tw__fire_table, fire, def, NULL);
}

tw_result tw_fire_get_info(const tw_world* world, tw_id fire, tw_fire_info* info, uint32_t size) {
    TW__TRY(tw__require(world, info, "info"));
    const tw__blaze* blaze = tw__object_require(world, &tw__fire_table, &fire);
    if (!blaze) {
        return TW_ERROR_NOT_FOUND;
    }
    const tw_fire_info found = {
        .origin = {blaze->origin[0], blaze->origin[1]},
        .started_at = (double)blaze->started / TW__TICK_RATE,
        .area = area_of(world, blaze->lit_cells),
        .burning = blaze->burning,
        .is_stopped = blaze->is_stopped,
    };
    return tw__give_struct(world, &found, sizeof found, info, size);
}
