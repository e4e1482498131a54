/* The burnables' part of a packet of changes. A client's burnables never catch, go out, explode or fall by themselves.
 *
 *     for each: index + 1, generation, a tag, its point, and what the tag and its state call for; 0
 */
#include "base/sync/replica.h"
#include "burnable/state.h"
#include "burnable/system.h"

/* A tag is a state and these bits. An ending tells of a burn that is over, and comes before the present state. */
enum { STATE_BITS = 7, IS_ENDING = 8, IS_TURNED = 16, ROLLS = 32, IS_RAISED = 64, IS_SPENT = 128, ALL_BITS = 255 };

enum { MOST_EARLY_REPORTS = 16384 };

typedef struct report {
    tw_id id;
    uint32_t tag;
    uint32_t lit;   /* for one that is wet, the server's step, so that no burn of its is later */
    uint32_t steps; /* that it has burned, or that it stays wet */
    float progress;
    double point[2];
    float rotation;
    float velocity[2];
    uint32_t layer;
} report;

static uint32_t lit_of(const tw__burnable* burnable) {
    return (uint32_t)burnable->due + 1;
}

void tw__burnable_note_ending(tw_world* world, uint32_t index, uint32_t event) {
    const tw__burnable* burnable = tw__burnable_at(world, index);
    tw__note_ending(world, (tw__ending){.subject = tw__pool_id(&world->burnables->pool, index),
                                        .fire = burnable->fire,
                                        .owner = tw__fire_owner(world, burnable->fire),
                                        .lit = lit_of(burnable),
                                        .kind = TW__ENDING_OF_BURNABLE,
                                        .event = (uint8_t)event});
}

static uint32_t state_after(uint32_t event) {
    if (event == TW_FIRE_EVENT_EXTINGUISHED) {
        return TW_BURNABLE_STATE_COOLING;
    }
    return event == TW_FIRE_EVENT_EXPLODED ? TW_BURNABLE_STATE_EXPLODED : TW_BURNABLE_STATE_BURNT;
}

/* One that stands off the ground counts as at its edge. */
static bool is_in(const tw_world* world, const tw_burnable_def* def, tw__cell_rect cells, uint32_t layers) {
    const int32_t x = tw__clampi(tw__cell_of(world, 0, def->point[0]), 0, world->columns - 1);
    const int32_t z = tw__clampi(tw__cell_of(world, 1, def->point[1]), 0, world->rows - 1);
    /* It may have fallen from the block's floor. */
    return layers >> def->layer != 0 && x >= cells.x0 && x < cells.x1 && z >= cells.z0 && z < cells.z1;
}

static void write_pose(tw__wire_writer* wire, const tw_burnable_def* def, uint32_t tag) {
    tw__wire_put_bytes(wire, def->point, sizeof def->point);
    tw__wire_put_bytes(wire, &def->rotation, tag & IS_TURNED ? sizeof def->rotation : 0);
    tw__wire_put_bytes(wire, def->velocity, tag & ROLLS ? sizeof def->velocity : 0);
    tw__wire_put_if(wire, tag & IS_RAISED, def->layer);
}

typedef struct writer {
    tw__packet_writer* packet;
    tw__cell_rect cells;
    uint32_t layers;
} writer;

/* `ending` may be null. */
static void write_burnable(const writer* out, uint32_t index, const tw__ending* ending) {
    const tw_world* world = out->packet->world;
    tw__wire_writer* wire = &out->packet->wire;
    const tw__pool* pool = &world->burnables->pool;
    if (!tw__pool_is_live(pool, index) || !is_in(world, &tw__burnable_at(world, index)->def, out->cells, out->layers)) {
        return;
    }
    const tw__burnable* burnable = tw__burnable_at(world, index);
    const tw_burnable_def* def = &burnable->def;
    const uint32_t tag = (ending ? state_after(ending->event) | IS_ENDING : burnable->state) |
                         (def->rotation != 0 ? IS_TURNED : 0U) | (def->layer > 0 ? IS_RAISED : 0U) |
                         (def->velocity[0] != 0 || def->velocity[1] != 0 ? ROLLS : 0U) |
                         (burnable->progress > 0 && !ending ? IS_SPENT : 0U);
    tw__wire_put(wire, index + 1);
    tw__wire_put(wire, tw__pool_id(pool, index) >> 32);
    tw__wire_put(wire, tag);
    write_pose(wire, def, tag);
    tw__wire_put_bytes(wire, &burnable->progress, tag & IS_SPENT ? sizeof burnable->progress : 0);
    if (ending) {
        tw__put_fire(out->packet, ending->fire, ending->owner);
        tw__wire_put(wire, ending->lit);
    } else if (burnable->state == TW_BURNABLE_STATE_BURNING) {
        tw__put_fire(out->packet, burnable->fire, tw__fire_owner(world, burnable->fire));
        tw__wire_put(wire, lit_of(burnable));
        tw__wire_put(wire, (uint32_t)(world->step - burnable->due));
    } else if (burnable->state == TW_BURNABLE_STATE_COOLING) {
        tw__wire_put(wire, (uint32_t)world->step);
        tw__wire_put(wire, (uint32_t)(burnable->due > world->step ? burnable->due - world->step : 0));
    }
}

void tw__burnables_export(tw__packet_writer* packet, tw__cell_rect cells, uint32_t layers) {
    const tw__history* history = &packet->world->host->history;
    const tw__pool* pool = &packet->world->burnables->pool;
    const writer out = {packet, cells, layers};
    for (uint32_t i = tw__first_ending(history, packet->since); i < history->endings.count; i++) {
        const tw__ending* ending = &history->endings.items[i];
        if (ending->kind == TW__ENDING_OF_BURNABLE && tw__pool_has(pool, ending->subject)) {
            write_burnable(&out, tw__id_index(ending->subject), ending);
        }
    }
    const uint64_t since = packet->scope == TW__SCOPE_EVERYTHING ? 0 : packet->since;
    if (since < history->burnables.complete_since) {
        TW__POOL_EACH (pool, index) {
            write_burnable(&out, index, NULL);
        }
    } else {
        TW__EACH_RECENT_KEY(&history->burnables, since, entry) {
            write_burnable(&out, entry->key, NULL);
        }
    }
    tw__wire_put(&packet->wire, 0);
}

static report read_report(tw__packet_reader* in, uint32_t index) {
    tw__wire_reader* wire = &in->wire;
    report told = {.id = tw__wire_get(wire, UINT32_MAX) << 32 | index};
    told.tag = (uint32_t)tw__wire_get(wire, ALL_BITS);
    for (int axis = 0; axis < 2; axis++) {
        told.point[axis] = tw__wire_get_double(wire, -TW__REACH, TW__REACH);
    }
    told.rotation = told.tag & IS_TURNED ? tw__wire_get_float(wire, (float)-TW__MOST_TURN, (float)TW__MOST_TURN) : 0;
    for (int axis = 0; axis < 2 && (told.tag & ROLLS); axis++) {
        told.velocity[axis] = tw__wire_get_float(wire, -TW__FASTEST_ROLL, TW__FASTEST_ROLL);
    }
    told.layer = tw__wire_get_if(wire, told.tag & IS_RAISED, TW_MAX_LAYERS - 1);
    told.progress = told.tag & IS_SPENT ? tw__wire_get_float(wire, 0, 1) : 0;
    const uint32_t state = told.tag & STATE_BITS;
    const bool is_ending = told.tag & IS_ENDING;
    if (is_ending || state == TW_BURNABLE_STATE_BURNING) {
        tw__get_fire(in, tw__wire_get(wire, 1));
        told.lit = (uint32_t)tw__wire_get(wire, UINT32_MAX);
        wire->is_damaged |= in->fire == 0;
    } else if (state == TW_BURNABLE_STATE_COOLING) {
        told.lit = (uint32_t)tw__wire_get(wire, UINT32_MAX);
    }
    const bool is_timed = state == TW_BURNABLE_STATE_BURNING || state == TW_BURNABLE_STATE_COOLING;
    told.steps = tw__wire_get_if(wire, is_timed && !is_ending, UINT32_MAX);
    wire->is_damaged |= state > TW_BURNABLE_STATE_EXPLODED || (is_ending && state < TW_BURNABLE_STATE_COOLING);
    return told;
}

static uint32_t phase_of(uint32_t state) {
    static const uint32_t phases[] = {TW__NOT_LIT, TW__CAUGHT, TW__PUT_OUT, TW__BURNT_OUT, TW__BURNT_OUT};
    return phases[state];
}

static uint32_t page_of(uint32_t index) {
    return TW__FIRST_BURNABLE_PAGE + index / TW__PAGE_RECORDS;
}

bool tw__burnable_is_told(const tw_world* world, uint32_t index) {
    const tw__burn_record* record =
        world->replica ? tw__find_record(world, page_of(index), index % TW__PAGE_RECORDS) : NULL;
    return record && record->generation == (uint8_t)(tw__pool_id(&world->burnables->pool, index) >> 32);
}

bool tw__burnables_adopt(tw__packet_reader* in) {
    const tw__pool* pool = &in->world->burnables->pool;
    TW__POOL_EACH (pool, index) {
        const tw__burnable* burnable = tw__burnable_at(in->world, index);
        if (burnable->state == TW_BURNABLE_STATE_BURNING || burnable->state == TW_BURNABLE_STATE_COOLING) {
            tw__burn_record* record =
                tw__adopt_burn(in, page_of(index), index % TW__PAGE_RECORDS, tw__id_index(burnable->fire));
            if (!record) {
                return false;
            }
            record->generation = (uint8_t)(tw__pool_id(pool, index) >> 32);
            record->flags = (uint8_t)phase_of(burnable->state);
            record->lit = burnable->state == TW_BURNABLE_STATE_COOLING ? (uint32_t)burnable->due : 0;
        }
    }
    return true;
}

/* Once a burn is over, only its ending says when it began. */
static uint32_t take_report(tw_world* world, const report* told, tw__burn_record* record) {
    tw__burn_report burn = {told->lit, phase_of(told->tag & STATE_BITS), told->tag & IS_ENDING};
    if (burn.is_ending && tw__has_burnt_out(record)) {
        return 0;
    }
    if (!burn.is_ending && burn.phase == TW__PUT_OUT && told->lit < record->lit) {
        return 0; /* the server has gone back to before the burn */
    }
    if (!burn.is_ending && burn.phase != TW__CAUGHT) {
        burn.lit = burn.phase == TW__BURNT_OUT ? tw__last_lit(record) : record->lit;
    }
    const uint32_t local = phase_of(tw__burnable_at(world, tw__id_index(told->id))->state);
    /* To be wet says nothing of a burn that began after it had dried. */
    const bool is_only_wet = local == TW__PUT_OUT && (burn.phase == TW__BURNT_OUT || burn.lit > record->lit);
    return tw__take_report(world, record, burn, is_only_wet ? TW__NOT_LIT : local);
}

static void raise_events(tw_world* world, const report* told, const tw__burn_record* record, uint32_t events) {
    const uint32_t index = tw__id_index(told->id);
    const tw_id fire = tw__fire_stand_in_at(world, record->fire);
    if (events & TW__CAUGHT) {
        tw__burnable_raise(world, index, TW_FIRE_EVENT_OBJECT_IGNITED, fire, record->lit);
    }
    if (events & TW__PUT_OUT) {
        tw__burnable_raise(world, index, TW_FIRE_EVENT_EXTINGUISHED, fire, record->lit);
    } else if ((events & TW__BURNT_OUT) && (told->tag & STATE_BITS) == TW_BURNABLE_STATE_EXPLODED) {
        tw__burnable_raise(world, index, TW_FIRE_EVENT_EXPLODED, fire, record->lit);
        tw__burnable_add_blast_smoke(world, &tw__burnable_at(world, index)->def);
    } else if (events & TW__BURNT_OUT) {
        tw__burnable_raise(world, index, TW_FIRE_EVENT_BURNT_OUT, fire, record->lit);
    }
}

static void set_pose(tw_burnable_def* def, const report* told) {
    memcpy(def->point, told->point, sizeof def->point);
    memcpy(def->velocity, told->velocity, sizeof def->velocity);
    def->rotation = told->rotation;
    def->layer = told->layer;
}

static void set_state(tw_world* world, tw__burnable* burnable, const report* told, tw_id fire) {
    const uint32_t state = told->tag & STATE_BITS;
    burnable->state = state;
    burnable->fire = fire;
    burnable->warmth = 0;
    burnable->progress = told->progress;
    burnable->due = state == TW_BURNABLE_STATE_COOLING ? world->step + told->steps : 0;
    if (state == TW_BURNABLE_STATE_BURNING && told->steps < world->step) {
        burnable->due = world->step - told->steps;
    }
}

static void apply_report(tw__packet_reader* in, const report* told) {
    tw_world* world = in->world;
    const uint32_t index = tw__id_index(told->id);
    const bool was_told = tw__burnable_is_told(world, index);
    tw__record_page* page = tw__open_page(in, page_of(index));
    if (!page || !tw__burnable_reserve_solid(world, &tw__burnable_at(world, index)->def)) {
        in->is_partial = true;
        return;
    }
    tw__burn_record* record = &page->records[index % TW__PAGE_RECORDS];
    if (!was_told) {
        *record = (tw__burn_record){.fire = UINT16_MAX, .generation = (uint8_t)(told->id >> 32)};
    }
    if (!tw__is_news(in, page, record)) {
        return;
    }
    const bool burns = (told->tag & STATE_BITS) == TW_BURNABLE_STATE_BURNING;
    tw_id fire = burns ? tw__fire_stand_in(in, told->point, 0) : 0;
    if (burns && fire == 0) {
        return;
    }
    const uint32_t events = take_report(world, told, record);
    fire = events != 0 && (told->tag & IS_ENDING) ? tw__fire_stand_in(in, told->point, 0) : fire;
    if (fire != 0 || (events & TW__CAUGHT)) {
        record->fire = fire != 0 ? (uint16_t)tw__id_index(fire) : UINT16_MAX;
    }
    tw__burnable* burnable = tw__burnable_write(world, index);
    set_pose(&burnable->def, told);
    if (!(told->tag & IS_ENDING)) {
        set_state(world, burnable, told, fire);
        record->serial = (uint32_t)in->serial;
    }
    tw__burnable_place(world, index);
    raise_events(world, told, record, events);
}

static bool can_apply(const tw_world* world, const report* told) {
    return tw__pool_has(&world->burnables->pool, told->id) && (tw__layers(world) >> told->layer & 1);
}

/* The call that creates a burnable travels apart from the packets, which may overtake it and are not sent again.
 * `start` is the reader as it was before the report. */
static void keep_report(tw__packet_reader* in, const tw__packet_reader* start, tw_id subject) {
    tw__replica* replica = in->world->replica;
    if (replica->early_reports.count >= MOST_EARLY_REPORTS) {
        replica->early_reports.count = MOST_EARLY_REPORTS / 2;
        memcpy(replica->early_reports.items, replica->early_reports.items + MOST_EARLY_REPORTS / 2,
               MOST_EARLY_REPORTS / 2 * sizeof(tw__early_report));
    }
    tw__early_report early = {subject, in->serial, start->fire, start->owner, {0}};
    const uint32_t size = (uint32_t)(start->wire.input.size - in->wire.input.size);
    memcpy(early.bytes, start->wire.input.bytes, tw__minu(size, sizeof early.bytes));
    in->is_partial |= !TW__PUSH(tw__memory_of(in->world), &replica->early_reports, early);
}

/* Gives whether the report is done with. It may come from a snapshot, so it is checked again. */
static bool apply_early_report(tw__packet_reader* in, const tw__early_report* early) {
    if (!tw__pool_has(&in->world->burnables->pool, early->subject)) {
        return false;
    }
    tw__packet_reader earlier = *in;
    earlier.wire = (tw__wire_reader){.input = {early->bytes, sizeof early->bytes}};
    earlier.serial = early->serial;
    earlier.fire = early->fire;
    earlier.owner = early->owner;
    earlier.is_partial = false;
    const report told = read_report(&earlier, tw__id_index(early->subject));
    if (!earlier.wire.is_damaged && can_apply(in->world, &told)) {
        apply_report(&earlier, &told);
    }
    in->stand_ins = earlier.stand_ins;
    in->is_partial |= earlier.is_partial;
    return !earlier.is_partial;
}

static void apply_early_reports(tw__packet_reader* in) {
    tw__replica* replica = in->world->replica;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < replica->early_reports.count; i++) {
        if (!apply_early_report(in, &replica->early_reports.items[i])) {
            replica->early_reports.items[kept++] = replica->early_reports.items[i];
        }
    }
    replica->early_reports.count = kept;
}

void tw__burnables_apply(tw__packet_reader* in) {
    if (in->applies) {
        apply_early_reports(in);
    }
    for (uint64_t link = 0; (link = tw__wire_get(&in->wire, TW_MAX_BURNABLES)) > 0;) {
        const tw__packet_reader start = *in;
        const report told = read_report(in, (uint32_t)link - 1);
        if (in->applies && can_apply(in->world, &told)) {
            apply_report(in, &told);
        } else if (in->applies && !tw__pool_has(&in->world->burnables->pool, told.id)) {
            keep_report(in, &start, told.id);
        }
    }
}
