/* Applying a server's cells. Their events are raised on its word alone, and never from the client's own timers. */
#include "fire/front/front.h"
#include "fire/sync/changes.h"

enum { LONGEST_TIMESTAMPS = TW__LONGEST_WAIT / TW__TICKS_PER_TIMESTAMP };

typedef struct parser {
    tw__packet_reader* packet;
    tw_world* world;
    tw__timestamp present;  /* the server's */
    tw__cell_change change; /* carries the age from run to run */

    /* The tile that is being read. */
    uint32_t key;
    tw__record_page* page; /* null in format 1 */
    tw__fire_tile* tile;   /* null until a cell needs it */
    bool was_packed;
    uint32_t touched[TW__TILE];
} parser;

/* Returns whether its cells are to be applied. */
static bool begin_tile(parser* in, uint32_t key) {
    const tw__tile_address address = tw__tile_of_key(key);
    in->packet->wire.is_damaged |= !(tw__layers(in->world) >> address.layer & 1) ||
                                   !tw__tiles_contain(in->world->fire->packed_tiles, address.x, address.z);
    if (!in->packet->applies) {
        return false;
    }
    in->key = key;
    in->tile = NULL;
    in->page = in->packet->serial != 0 ? tw__open_page(in->packet, key) : NULL;
    memset(in->touched, 0, sizeof in->touched);
    return in->page || in->packet->serial == 0;
}

/* A client that joins late gets all of the burnt ground, which must not be active all at once. */
static void end_tile(parser* in) {
    tw__fire_tile* tile = in->tile;
    if (!tile) {
        return;
    }
    tw__announce_breaches(in->world, tile);
    for (uint32_t z = 0; z < TW__TILE; z++) {
        const int32_t row = tile->z * TW__TILE + (int32_t)z;
        if (in->touched[z] != 0) {
            tw__mark_dirty(in->world,
                           (tw__cell_rect){tile->x * TW__TILE + (int32_t)tw__lowest_bit(in->touched[z]), row,
                                           tile->x * TW__TILE + (int32_t)tw__highest_bit(in->touched[z]) + 1, row + 1});
        }
    }
    if (in->was_packed && tile->burning == 0) {
        tw__fire_tile_pack(in->world, tw__fire_tile_count(in->world->fire) - 1);
    }
    in->tile = NULL;
}

static bool is_news(const parser* in, uint32_t cell) {
    if (!in->page) {
        return true;
    }
    const tw__replica* replica = in->world->replica;
    tw__cell_region complete = {.layers = replica->complete_layers};
    memcpy(&complete.cells, replica->complete_cells, sizeof complete.cells);
    return tw__is_news(in->packet, in->page, &in->page->records[cell]) &&
           (in->packet->serial >= replica->complete_serial || !tw__region_holds(complete, in->key, cell));
}

/* False means out of memory. */
static bool activate(parser* in) {
    if (!in->tile) {
        const tw__tile_address address = tw__tile_of_key(in->key);
        in->was_packed = !tw__fire_tile_find(in->world, address.layer, address.x, address.z);
        in->tile = tw__fire_tile_activate(in->world, address.layer, address.x, address.z);
        in->packet->is_partial |= !in->tile;
    }
    return in->tile != NULL;
}

static tw_id stand_in(const parser* in, uint32_t cell, uint32_t burn_left) {
    const tw__cell_ref ref = {in->tile, cell};
    const double origin[2] = {tw__cell_center(in->world, 0, tw__ref_x(ref)),
                              tw__cell_center(in->world, 1, tw__ref_z(ref))};
    return tw__fire_stand_in(in->packet, origin, (double)burn_left / TW__TIMESTAMP_RATE);
}

static uint32_t take_report(const parser* in, uint32_t cell, tw__burn_report report) {
    const tw__tile_view view = {.tile = in->tile};
    const tw__cell_change own = tw__change_of_cell(in->world, &view, cell);
    const uint32_t local = tw__phase_of_change(&own);
    const bool is_relit = local == TW__PUT_OUT && report.lit > in->tile->data->bed.lit[cell];
    return tw__take_report(in->world, &in->page->records[cell], report, is_relit ? TW__NOT_LIT : local);
}

/* `fire` is 0 if the packet does not name it, and then it is the one that the burn began with. */
static void raise_events(const parser* in, uint32_t cell, uint32_t events, tw_id fire) {
    tw_world* world = in->world;
    tw__burn_record* record = &in->page->records[cell];
    if (fire != 0 || (events & TW__CAUGHT)) {
        record->fire = fire != 0 ? (uint16_t)tw__id_index(fire) : TW__NO_FIRE;
    }
    const uint32_t index = tw__fire_stand_in_at(world, record->fire) ? record->fire : TW__NO_FIRE;
    const tw__cell_ref ref = {in->tile, cell};
    if (events & TW__CAUGHT) {
        tw__count_ignition(world, index);
        tw__raise_cell_event(world, TW_FIRE_EVENT_IGNITED, ref, index, record->lit);
    }
    if (events & (TW__BURNT_OUT | TW__PUT_OUT)) {
        const uint32_t kind = events & TW__BURNT_OUT ? TW_FIRE_EVENT_BURNT_OUT : TW_FIRE_EVENT_EXTINGUISHED;
        tw__raise_cell_event(world, kind, ref, index, record->lit);
    }
}

static void read_endings(parser* in) {
    tw__wire_reader* wire = &in->packet->wire;
    for (uint64_t event = 0; (event = tw__wire_get(wire, TW_FIRE_EVENT_EXTINGUISHED + 1)) > 0;) {
        uint32_t cell = 0;
        tw__get_fire(in->packet, tw__wire_get(wire, 1));
        const uint32_t key = tw__tile_of_cell_key(tw__wire_get(wire, tw__cell_key(TW_MAX_LAYERS, 0, 0) - 1), &cell);
        const uint32_t age = (uint32_t)tw__wire_get(wire, in->present - 1);
        wire->is_damaged |= in->packet->fire == 0;
        if (in->tile && key != in->key) {
            end_tile(in);
        }
        if ((in->tile || begin_tile(in, key)) && is_news(in, cell) && activate(in)) {
            const tw__burn_report report = {in->present - age, tw__phase_after((uint32_t)event - 1), true};
            const uint32_t events = take_report(in, cell, report);
            raise_events(in, cell, events, events != 0 ? stand_in(in, cell, 0) : 0);
        }
    }
    end_tile(in);
}

static void set_cell(tw_world* world, tw__cell_ref ref, const tw__cell_change* change, tw_id fire) {
    const bool was_burning = tw__cell_phase(tw__burn_state_at(ref)) == TW__BURNING;
    if (was_burning && change->fuel == 0) {
        tw__burn_out(world, ref);
    } else if (!was_burning || fire == 0) {
        tw__extinguish(world, ref);
    }
    tw__fuel_bed* bed = &ref.tile->data->bed;
    const tw__timestamp now = tw__timestamp_now(world);
    const bool was_burnt = tw__is_burnt(tw__read_bed(bed, ref.cell));
    bed->lit[ref.cell] = change->tag & TW__CHANGE_LIT ? now - tw__minu(change->age, now - 1) : 0;
    bed->dry[ref.cell] = change->wet_left ? now + change->wet_left : 0;
    bed->fuel[ref.cell] = (uint8_t)change->fuel;
    tw__mask_set(bed->protection, ref.cell, change->tag & TW__CHANGE_PROTECTED);
    if (tw__is_burnt(tw__read_bed(bed, ref.cell)) != was_burnt) {
        world->fire->burnt += was_burnt ? UINT64_MAX : 1;
        tw__note_breach(world, ref);
    }
    if (bed->lit[ref.cell] == 0 && ref.tile->is_warm) {
        tw__set_heat(ref, 0);
    }
    ref.tile->data->properties[ref.cell].flags = 0;
    tw__note_change(world, ref);
    if (fire != 0) {
        const tw__fire_time since =
            tw__fire_now(world) - tw__minu(change->age, LONGEST_TIMESTAMPS) * TW__TICKS_PER_TIMESTAMP;
        const tw__fire_time due = tw__fire_now(world) + change->burn_left * TW__TICKS_PER_TIMESTAMP;
        tw__set_burning(world, ref, tw__id_index(fire), since, due);
    }
}

static void apply_to_cell(parser* in, uint32_t cell) {
    const tw__cell_change* change = &in->change;
    if (!is_news(in, cell) || !activate(in)) {
        return;
    }
    const tw__burn_report report = {in->present - change->age, tw__phase_of_change(change), false};
    const tw_id fire = report.phase == TW__CAUGHT ? stand_in(in, cell, change->burn_left) : 0;
    if (report.phase == TW__CAUGHT && fire == 0) {
        return;
    }
    if (in->page) {
        /* Dry and with all its fuel, it may have grown back, so a burn that was never seen has no known ending. */
        const uint32_t events = take_report(in, cell, report);
        const bool is_unclear =
            events == (TW__CAUGHT | TW__PUT_OUT) && change->fuel == TW__FULL_FUEL && change->wet_left == 0;
        raise_events(in, cell, is_unclear ? 0 : events, fire);
        in->page->records[cell].serial = (uint32_t)in->packet->serial;
    }
    set_cell(in->world, (tw__cell_ref){in->tile, cell}, change, fire);
    tw__mask_set(in->touched, cell, true);
}

/* Returns the length of the run. */
static uint32_t read_change(parser* in) {
    tw__wire_reader* wire = &in->packet->wire;
    tw__cell_change* change = &in->change;
    const uint32_t tag = (uint32_t)tw__wire_get(wire, TW__CHANGE_ALL_BITS);
    change->tag = tag;
    change->age += tw__unfold_sign(tw__wire_get_if(wire, tag & TW__CHANGE_LIT, UINT32_MAX));
    change->burn_left = tw__minu(tw__wire_get_if(wire, tag & TW__CHANGE_BURNING, UINT32_MAX), LONGEST_TIMESTAMPS);
    change->fuel = tw__wire_get_if(wire, tag & TW__CHANGE_SOME_FUEL, TW__FULL_FUEL);
    change->fuel = tag & (TW__CHANGE_SOME_FUEL | TW__CHANGE_NO_FUEL) ? change->fuel : TW__FULL_FUEL;
    change->wet_left = tw__minu(tw__wire_get_if(wire, tag & TW__CHANGE_WET, UINT32_MAX), LONGEST_TIMESTAMPS);
    const uint32_t length = 1 + tw__wire_get_if(wire, tag & TW__CHANGE_RUN, TW__TILE_CELLS);
    tw__get_fire(in->packet, tag & TW__CHANGE_NEW_FIRE);
    wire->is_damaged |= (tag & TW__CHANGE_BURNING) && (in->packet->fire == 0 || change->fuel == 0);
    return length;
}

static void read_tile(parser* in, uint32_t key) {
    tw__wire_reader* wire = &in->packet->wire;
    const bool applies = begin_tile(in, key);
    for (uint32_t end = 0, gap = 0; (gap = (uint32_t)tw__wire_get(wire, TW__TILE_CELLS)) > 0;) {
        const uint32_t first = end + gap - 1;
        end = first + read_change(in);
        wire->is_damaged |= end > TW__TILE_CELLS;
        for (uint32_t cell = first; applies && cell < end; cell++) {
            apply_to_cell(in, cell);
        }
    }
    end_tile(in);
}

typedef struct listing {
    tw__packet_reader* packet;
    TW__ARRAY(uint32_t) keys;
} listing;

static void list_tile(void* user, const tw__tile_view* view, const uint32_t rows[TW__TILE]) {
    listing* job = user;
    (void)rows;
    job->packet->is_partial |=
        !TW__PUSH(tw__memory_of(job->packet->world), &job->keys, tw__tile_key(view->layer, view->x, view->z));
}

/* The cells that a complete packet has named are no news a second time, which leaves those that it lacks. */
static void clear_the_rest(parser* in, tw__cell_region region) {
    listing job = {.packet = in->packet};
    tw__visit_region(in->world, region, true, list_tile, &job);
    in->change = (tw__cell_change){.fuel = TW__FULL_FUEL};
    for (uint32_t i = 0; i < job.keys.count; i++) {
        const bool applies = begin_tile(in, job.keys.items[i]);
        for (uint32_t cell = 0; applies && cell < TW__TILE_CELLS; cell++) {
            if (tw__region_holds(region, in->key, cell)) {
                apply_to_cell(in, cell);
            }
        }
        end_tile(in);
    }
    TW__ARRAY_FREE(tw__memory_of(in->world), &job.keys);
    tw__replica* replica = in->world->replica;
    if (in->packet->serial >= replica->complete_serial) {
        replica->complete_serial = in->packet->serial;
        replica->complete_layers = region.layers;
        memcpy(replica->complete_cells, &region.cells, sizeof region.cells);
    }
}

bool tw__cells_adopt(tw__packet_reader* packet) {
    for (uint32_t i = 0; i < tw__fire_tile_count(packet->world->fire); i++) {
        const tw__fire_tile* tile = tw__fire_tile_at(packet->world->fire, i);
        const uint32_t* burning = tile->data->burning;
        for (uint32_t cell = tw__mask_next(burning, 0); cell < TW__TILE_CELLS;
             cell = tw__mask_next(burning, cell + 1)) {
            if (!tw__adopt_burn(packet, tile->key, cell, tile->data->cells[cell].fire)) {
                return false;
            }
        }
    }
    return true;
}

void tw__cells_apply(tw__packet_reader* packet, tw__cell_region region) {
    parser in = {.packet = packet, .world = packet->world};
    if (packet->serial != 0) {
        in.present = (tw__timestamp)tw__wire_get(&packet->wire, UINT32_MAX);
        read_endings(&in);
    }
    for (uint64_t key = 0; (key = tw__wire_get(&packet->wire, tw__tile_key(TW_MAX_LAYERS, 0, 0))) > 0;) {
        read_tile(&in, (uint32_t)key - 1);
    }
    if (packet->applies && packet->is_complete && !packet->is_partial) {
        clear_the_rest(&in, region);
    }
    if (packet->applies) {
        tw__repair_front(packet->world);
    }
}
