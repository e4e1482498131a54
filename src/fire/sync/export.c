/* Writing the cells that a client lacks. It allocates nothing, so it counts as a reader. */
#include "fire/sync/changes.h"

typedef struct writer {
    tw__packet_writer* packet;
    tw__cell_region region;
    uint32_t age; /* of the last run that was lit */
} writer;

static uint32_t age_of(const tw_world* world, tw__timestamp lit) {
    return lit != 0 && lit < tw__timestamp_now(world) ? tw__timestamp_now(world) - lit : 0;
}

tw__cell_change tw__change_of_cell(const tw_world* world, const tw__tile_view* view, uint32_t cell) {
    const tw__bed_cell stored = tw__view_bed_cell(view, cell);
    const tw__timestamp now = tw__timestamp_now(world);
    tw__cell_change change = {
        .age = age_of(world, stored.lit),
        .fuel = stored.fuel,
        .wet_left = stored.dry > now ? stored.dry - now : 0,
    };
    change.tag = (stored.lit ? TW__CHANGE_LIT : 0U) | (stored.fuel == 0 ? TW__CHANGE_NO_FUEL : 0U) |
                 (stored.fuel % TW__FULL_FUEL ? TW__CHANGE_SOME_FUEL : 0U) | (change.wet_left ? TW__CHANGE_WET : 0U) |
                 (stored.is_protected ? TW__CHANGE_PROTECTED : 0U);
    if (view->tile && tw__mask_has(view->tile->data->burning, cell)) {
        const tw__burn_state* burn = &view->tile->data->cells[cell];
        change.tag |= TW__CHANGE_BURNING;
        change.burn_left =
            (uint32_t)tw__maxi(tw__ticks_after(burn->due, tw__fire_now(world)), 0) / TW__TICKS_PER_TIMESTAMP + 1;
        change.fire = tw__fire_id(world, burn->fire);
    }
    return change;
}

static tw__tile_view view_of(const tw_world* world, uint32_t key) {
    const tw__tile_address address = tw__tile_of_key(key);
    return tw__view_tile(world, address.layer, address.x, address.z);
}

/* The cell's state is enough if it still shows this ending, and the client has seen the burn begin. */
static bool needs_telling(const writer* out, const tw__ending* ending) {
    const tw_world* world = out->packet->world;
    uint32_t cell = 0;
    const uint32_t key = tw__tile_of_cell_key(ending->subject, &cell);
    if (!tw__region_holds(out->region, key, cell)) {
        return false;
    }
    const tw__tile_view view = view_of(world, key);
    const tw__cell_change change = tw__change_of_cell(world, &view, cell);
    const uint64_t unseen = out->packet->steps * TW__TIMESTAMP_RATE / world->def.step_rate + TW__OVERTAKING;
    return out->packet->scope != TW__SCOPE_CHANGES || change.age <= unseen ||
           change.age != age_of(world, ending->lit) || tw__phase_of_change(&change) != tw__phase_after(ending->event);
}

static void write_endings(const writer* out) {
    tw__packet_writer* packet = out->packet;
    const tw__history* history = &packet->world->host->history;
    for (uint32_t i = tw__first_ending(history, packet->since); i < history->endings.count; i++) {
        const tw__ending* ending = &history->endings.items[i];
        const bool is_of_cell = ending->kind == TW__ENDING_OF_CELL;
        if (is_of_cell && needs_telling(out, ending)) {
            tw__wire_put(&packet->wire, ending->event + 1U);
            tw__put_fire(packet, ending->fire, ending->owner);
            tw__wire_put(&packet->wire, ending->subject);
            tw__wire_put(&packet->wire, age_of(packet->world, ending->lit));
        }
    }
}

static void write_run(writer* out, const tw__cell_change* change, uint32_t skipped, uint32_t length) {
    tw__wire_writer* wire = &out->packet->wire;
    const bool has_new_fire = (change->tag & TW__CHANGE_BURNING) && change->fire != out->packet->fire;
    const uint32_t tag = change->tag | (length > 1 ? TW__CHANGE_RUN : 0U) | (has_new_fire ? TW__CHANGE_NEW_FIRE : 0U);
    tw__wire_put(wire, 1 + skipped);
    tw__wire_put(wire, tag);
    tw__wire_put_if(wire, tag & TW__CHANGE_LIT, tw__fold_sign(change->age - out->age));
    tw__wire_put_if(wire, tag & TW__CHANGE_BURNING, change->burn_left);
    tw__wire_put_if(wire, tag & TW__CHANGE_SOME_FUEL, change->fuel);
    tw__wire_put_if(wire, tag & TW__CHANGE_WET, change->wet_left);
    tw__wire_put_if(wire, tag & TW__CHANGE_RUN, length - 1);
    if (has_new_fire) {
        tw__wire_put(wire, change->fire);
        tw__wire_put(wire, tw__fire_owner(out->packet->world, change->fire));
        out->packet->fire = change->fire;
    }
    out->age = tag & TW__CHANGE_LIT ? change->age : out->age;
}

static bool is_recent(const tw__packet_writer* packet, uint32_t changed) {
    return (changed != 0) & ((uint32_t)(packet->world->step + 1) - changed <= packet->steps);
}

/* A packed tile knows only when any of its cells last changed. */
static bool find_changed(const tw__packet_writer* packet, const tw__tile_view* view, const uint32_t wanted[TW__TILE],
                         uint32_t rows[TW__TILE]) {
    if (packet->scope != TW__SCOPE_CHANGES || !view->tile) {
        memcpy(rows, wanted, TW__TILE * sizeof *rows);
        return packet->scope != TW__SCOPE_CHANGES || (view->packed && is_recent(packet, view->packed->changed));
    }
    for (uint32_t z = 0; z < TW__TILE; z++) {
        rows[z] = 0;
        for (uint32_t x = 0; x < TW__TILE; x++) {
            rows[z] |= (uint32_t)is_recent(packet, view->tile->data->changed[z * TW__TILE + x]) << x;
        }
        rows[z] &= wanted[z];
    }
    return !tw__mask_is_empty(rows);
}

static void write_tile(void* user, const tw__tile_view* view, const uint32_t wanted[TW__TILE]) {
    writer* out = user;
    const tw_world* world = out->packet->world;
    uint32_t rows[TW__TILE];
    if (!find_changed(out->packet, view, wanted, rows)) {
        return;
    }
    tw__wire_put(&out->packet->wire, tw__tile_key(view->layer, view->x, view->z) + 1);
    for (uint32_t end = 0, first = tw__mask_next(rows, 0); first < TW__TILE_CELLS; first = tw__mask_next(rows, end)) {
        const tw__cell_change change = tw__change_of_cell(world, view, first);
        const uint32_t skipped = first - end;
        for (end = first + 1; end < TW__TILE_CELLS && tw__mask_has(rows, end); end++) {
            const tw__cell_change next = tw__change_of_cell(world, view, end);
            if (memcmp(&next, &change, sizeof change) != 0) {
                break;
            }
        }
        write_run(out, &change, skipped, end - first);
    }
    tw__wire_put(&out->packet->wire, 0);
}

static void write_tiles(writer* out) {
    const tw_world* world = out->packet->world;
    const tw__recent_keys* recent = &world->host->history.tiles;
    if (out->packet->scope == TW__SCOPE_EVERYTHING || out->packet->since < recent->complete_since) {
        tw__visit_region(world, out->region, true, write_tile, out);
        return;
    }
    TW__EACH_RECENT_KEY(recent, out->packet->since, entry) {
        const tw__tile_address address = tw__tile_of_key(entry->key);
        uint32_t wanted[TW__TILE];
        if ((out->region.layers >> address.layer & 1) &&
            tw__rect_mask(out->region.cells, address.x, address.z, wanted)) {
            const tw__tile_view view = view_of(world, entry->key);
            write_tile(out, &view, wanted);
        }
    }
}

void tw__cells_export(tw__packet_writer* packet, tw__cell_region region) {
    writer out = {packet, region, 0};
    tw__wire_put(&packet->wire, tw__timestamp_now(packet->world));
    write_endings(&out);
    tw__wire_put(&packet->wire, 0);
    write_tiles(&out);
    tw__wire_put(&packet->wire, 0);
}
