/* Fires as objects: their owners, their limits and their end. */
#include "fire/control/control.h"

#include "base/params/output.h"
#include "space/ground/terrain.h"

#define ROW(key, kind, text) TW__ROW(#key, kind, tw_fire_def, key, text)

static const tw__row rows[] = {
    {TW__NAME_ROW(tw_fire_def)},
    {ROW(stops_at_walls, BOOL, "Whether a shape lights only what its center, or a line's start, can reach."),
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
    return &world->fire->records;
}

static tw_result create(tw_world* world, tw_id id, void* item) {
    tw__fire_record* record = item;
    (void)id;
    record->started = world->fire->clock;
    record->kept_until = world->step;
    return TW_OK;
}

static void announce_end(tw_world* world, uint32_t index) {
    const tw__fire_record* record = tw__fire_record_at(world, index);
    const tw_id id = tw__fire_id(world, index);
    const tw_fire_event event = {
        .identity = tw__event_identity(world, TW_FIRE_EVENT_ENDED, id),
        .fire = id,
        .owner = record->def.owner,
        .position = {record->origin[0], (double)tw__height_at(world, record->origin[0], record->origin[1]),
                     record->origin[1]},
        .kind = TW_FIRE_EVENT_ENDED,
        .value = (float)tw__area_of_cells(world, record->lit_cells),
    };
    tw__note_ending(world, (tw__ending){.fire = id, .kind = TW__ENDING_OF_FIRE});
    /* A fire that a client begins by itself lights nothing, and the server's own is announced in its place. */
    if (!world->replica || record->remote != 0) {
        tw__fire_raise(world, &event);
    }
}

static void end(tw_world* world, uint32_t index) {
    announce_end(world, index);
    tw__object_drop(world, &tw__fire_table, index);
}

static bool is_spent(const tw_world* world, const tw__fire_record* record) {
    return record->burning == 0 && record->pending == 0 && record->kept_until <= world->step;
}

void tw__end_spent_fires(tw_world* world) {
    const tw__pool* records = pool_of(world);
    bool has_looked_for_heat = world->replica != NULL; /* a client's own heat keeps no fire that has ended */
    if (records->live_count == 0) {
        return;
    }
    TW__POOL_EACH (records, index) {
        if (!has_looked_for_heat && is_spent(world, tw__pool_at(records, index))) {
            tw__keep_heating_fires(world);
            has_looked_for_heat = true;
        }
        if (is_spent(world, tw__pool_at(records, index)) &&
            (!world->replica || tw__clear_fire(world, index) == TW_OK)) {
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
    if ((is_looser(def->max_distance, before->max_distance) || is_looser(def->max_area, before->max_area) ||
         is_looser(def->max_time, before->max_time) || def->fade < before->fade) &&
        tw__may_have_met_limit(world, item)) {
        tw__mark_fire_dirty(
            world, (uint32_t)((const tw__fire_record*)item - (const tw__fire_record*)tw__pool_at(pool_of(world), 0)));
    }
    return TW_OK;
}

static tw_result remove_fire(tw_world* world, tw_id id, void* item) {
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
    .remove = remove_fire,
};

tw_result tw__fire_begin(tw_world* world, const tw_fire_def* def, const double origin[2], tw_id* out_id) {
    tw_fire_def whole;
    TW__TRY(tw__def_accept(world, &tw__fire_table, def, &whole));
    TW__TRY(tw__object_add(world, &tw__fire_table, &whole, out_id));
    tw__fire_record* record = tw__pool_get(pool_of(world), *out_id);
    record->origin[0] = tw__clamp(origin[0], -TW__REACH, TW__REACH);
    record->origin[1] = tw__clamp(origin[1], -TW__REACH, TW__REACH);
    record->has_origin = true;
    return TW_OK;
}

static tw_result stop(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    tw__fire_record* record = arguments[0].item;
    (void)world;
    (void)out_id;
    record->is_stopped = true;
    return TW_OK;
}

static tw_result put_out(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    const uint32_t fire = arguments[0].item ? tw__id_index(arguments[0].integer) : TW__NO_FIRE;
    (void)out_id;
    TW__TRY(tw__clear_fire(world, fire));
    if (fire != TW__NO_FIRE) {
        end(world, fire);
        return TW_OK;
    }
    TW__POOL_EACH (pool_of(world), index) {
        end(world, index);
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
    const tw__fire_record* record = tw__object_require(world, &tw__fire_table, &fire);
    if (!record) {
        return TW_ERROR_NOT_FOUND;
    }
    const tw_fire_info found = {
        .origin = {record->origin[0], record->origin[1]},
        .started_at = (double)record->started / TW__TICK_RATE,
        .area = tw__area_of_cells(world, record->lit_cells),
        .burning = record->burning,
        .is_stopped = record->is_stopped,
    };
    return tw__give_struct(world, &found, sizeof found, info, size);
}
