/* The life of a cell: it catches, waits for room if it must, burns, and burns out or is put out. */
#include "fire/front/front.h"

#include "base/sync/replica.h"
#include "space/ground/paint.h"

#define LEFTOVER_HEAT 0.95F /* of the ignition heat, in a cell that was about to burn or has been put out */

enum { LATEST_ARRIVAL = 2 * TW__TICK_RATE }; /* a candidate that is handled later than this counts from then */

/* The cap is for single cells, which must not crowd out the end of a fire or an explosion. */
void tw__fire_raise(tw_world* world, const tw_fire_event* event) {
    tw__fire* fire = world->fire;
    const bool is_of_cell = event->object == 0 && event->kind != TW_FIRE_EVENT_ENDED;
    if (!fire->is_forecast) {
        tw_fire_event dated = *event;
        dated.step = world->step;
        tw__events_raise(world, &fire->events, &dated, is_of_cell ? fire->settings.max_events : UINT32_MAX);
    }
}

void tw__raise_cell_event(tw_world* world, uint32_t kind, tw__cell_ref ref, uint32_t fire, uint32_t burn) {
    if (!world->fire->settings.cell_events || world->fire->is_forecast) {
        return;
    }
    const tw__fire_record* record = tw__fire_record_at(world, fire);
    tw_fire_event event = {
        .identity = tw__event_identity(world, kind, tw__ref_key(ref) ^ (uint64_t)burn << 40),
        .fire = tw__fire_id(world, fire),
        .owner = record ? record->def.owner : 0,
        .kind = kind,
        .layer = ref.tile->layer,
    };
    tw__cell_position(world, event.layer, tw__ref_x(ref), tw__ref_z(ref), event.position);
    tw__fire_raise(world, &event);
}

void tw__count_ignition(const tw_world* world, uint32_t fire) {
    if (fire != TW__NO_FIRE) {
        tw__fire_record_at(world, fire)->lit_cells++;
    }
    world->fire->ignitions++;
}

/* Once a server has spoken of a cell, its events come from that alone. */
static bool is_told(const tw_world* world, tw__cell_ref ref) {
    return world->replica && tw__find_record(world, ref.tile->key, ref.cell);
}

static void announce_ending(tw_world* world, uint32_t kind, tw__cell_ref ref, uint32_t fire) {
    if (world->host->history.is_served) {
        const tw_id id = tw__fire_id(world, fire);
        tw__note_ending(world, (tw__ending){.subject = tw__ref_key(ref),
                                            .fire = id,
                                            .owner = tw__fire_owner(world, id),
                                            .lit = ref.tile->data->bed.lit[ref.cell],
                                            .kind = TW__ENDING_OF_CELL,
                                            .event = (uint8_t)kind});
    }
    if (!is_told(world, ref)) {
        tw__raise_cell_event(world, kind, ref, fire, 0);
    }
}

/* The one place where phases change for good, so that the counts and masks follow them. */
static void set_phase(tw_world* world, tw__cell_ref ref, uint32_t phase, uint32_t fire) {
    tw__burn_state* cell = tw__burn_state_at(ref);
    if (tw__cell_phase(cell) == TW__BURNING) {
        tw__fire_record_at(world, cell->fire)->burning--;
        ref.tile->burning--;
        world->fire->burning--;
    } else if (tw__cell_phase(cell) == TW__WAITING) {
        tw__fire_record_at(world, cell->fire)->pending--;
        ref.tile->waiting--;
        world->fire->waiting--;
    }
    if (phase == TW__BURNING) {
        tw__fire_record_at(world, fire)->burning++;
        ref.tile->burning++;
        world->fire->burning++;
    } else if (phase == TW__WAITING) {
        tw__fire_record_at(world, fire)->pending++;
        ref.tile->waiting++;
        world->fire->waiting++;
    }
    if (phase >= TW__WAITING) {
        tw__grow_fire_bounds(world, fire, ref.tile->x, ref.tile->z);
    }
    *cell = (tw__burn_state){.fire = (uint16_t)fire, .flags = (uint8_t)phase};
    tw__mask_set(ref.tile->data->burning, ref.cell, phase == TW__BURNING);
    tw__mask_set(ref.tile->data->timed, ref.cell, phase == TW__BURNING);
}

static const tw_material_def* material_at(const tw_world* world, tw__cell_ref ref) {
    return tw__material_of(world, tw__properties_at(world, ref)->code);
}

bool tw__is_fresh(const tw_world* world, tw__cell_ref ref) {
    return tw__cell_phase(tw__burn_state_at(ref)) < TW__WAITING && tw__properties_at(world, ref)->ticks_per_cell > 0;
}

bool tw__would_catch(const tw_world* world, tw__cell_ref ref, uint32_t fire, tw__fire_time time, bool is_ragged) {
    const tw__fire_record* record = tw__fire_record_at(world, fire);
    return record && world->fire->settings.moisture < 1 && !tw__is_rained_out(world, ref) &&
           tw__fire_allows(world, record, tw__ref_x(ref), tw__ref_z(ref), time, is_ragged);
}

/* A cell must outlast the front's way to the next, or a slow fire or a coarse grid would stall. */
static uint32_t burn_ticks(const tw_world* world, tw__cell_ref ref) {
    const tw_material_def* material = material_at(world, ref);
    const float draw = tw__random_signed(tw__cell_random(world, tw__ref_key(ref), TW__PURPOSE('b', 'u', 'r', 'n')));
    const float load = (float)ref.tile->data->bed.fuel[ref.cell] / TW__FULL_FUEL;
    const float seconds = material->burn_time * (1 + material->burn_variation * draw) * load;
    const tw__cell_properties* properties = &ref.tile->data->properties[ref.cell];
    const float crossing =
        properties->ticks_per_cell * (1 + (float)properties->shortcut / TW__SHARE_SCALE) * (1 - material->moisture);
    return tw__whole_ticks(tw__maxf(seconds * TW__TICK_RATE, 2 * crossing));
}

void tw__set_burning(tw_world* world, tw__cell_ref ref, uint32_t fire, tw__fire_time since, tw__fire_time due) {
    tw__fire_tile* tile = ref.tile;
    tw__burn_state* cell = tw__burn_state_at(ref);
    const tw_material_def* material = material_at(world, ref); /* a client may lack what its server has */
    const bool is_new = tw__cell_phase(cell) != TW__BURNING;
    set_phase(world, ref, TW__BURNING, fire);
    cell->flags |= TW__TOUCHED;
    cell->since = since;
    cell->due = due;
    cell->until = due;
    tw__set_timer(ref, due);
    tile->data->bed.lit[ref.cell] = tw__timestamp_of(tw__clock_of(world, since));
    tile->is_smoky |= material && material->smoke > 0;
    if (tile->is_warm) {
        tw__set_heat(ref, 0);
    }
    tw__note_change(world, ref);
    if (is_new && !is_told(world, ref)) {
        tw__count_ignition(world, fire);
        tw__raise_cell_event(world, TW_FIRE_EVENT_IGNITED, ref, fire, 0);
    }
    if (tile->burning == 1) {
        tw__mark_hazard(world, tile);
    }
}

static void ignite(tw_world* world, tw__cell_ref ref, tw__fire_time time) {
    const tw__burn_state* cell = tw__burn_state_at(ref);
    const bool has_markers = cell->flags & TW__TOUCHED;
    tw__set_burning(world, ref, cell->fire, time, time + burn_ticks(world, ref));
    tw__spread(world, ref, time, !has_markers);
    if (material_at(world, ref)->embers > 0) {
        tw__throw_embers(world, ref, time);
    }
}

void tw__burn_out(tw_world* world, tw__cell_ref ref) {
    tw__fire_tile_data* data = ref.tile->data;
    const tw__burn_state cell = data->cells[ref.cell];
    set_phase(world, ref, TW__IDLE, TW__NO_FIRE);
    if (tw__has_flammable_walls(world) || ref.tile->layer > 0) {
        tw__note_breach(world, ref);
    }
    if (tw__layers(world) > 1 && (data->properties[ref.cell].flags & TW__CELL_IS_BARRIER)) {
        tw__mark_cell_dirty(world, ref); /* the wall may have passed through other layers */
    }
    data->bed.fuel[ref.cell] = 0;
    data->properties[ref.cell].ticks_per_cell = 0;
    data->properties[ref.cell].flags &= (uint8_t)~TW__CELL_IS_BARRIER;
    world->fire->burnt++;
    tw__note_change(world, ref);
    tw__cool_surroundings(world, ref);
    announce_ending(world, TW_FIRE_EVENT_BURNT_OUT, ref, cell.fire);
    if (ref.tile->layer > 0) {
        tw__burn_through(world, ref, cell.fire, cell.due);
    }
}

static void leave_heat(const tw_world* world, tw__cell_ref ref, float share) {
    const tw_material_def* material = material_at(world, ref);
    const float heat = material ? share * LEFTOVER_HEAT * material->ignition_heat : 0;
    tw__set_heat(ref, tw__maxf(ref.tile->data->heat[ref.cell], heat));
}

void tw__extinguish(tw_world* world, tw__cell_ref ref) {
    tw__fire_tile_data* data = ref.tile->data;
    const tw__burn_state cell = data->cells[ref.cell];
    set_phase(world, ref, TW__IDLE, TW__NO_FIRE);
    if (tw__cell_phase(&cell) == TW__BURNING) {
        const float left = (float)data->bed.fuel[ref.cell] * (1 - tw__cell_progress(world, &cell));
        data->bed.fuel[ref.cell] = (uint8_t)tw__maxf(left + 0.5F, 1);
        leave_heat(world, ref, 1);
        data->properties[ref.cell].flags = 0;
        tw__note_change(world, ref);
        announce_ending(world, TW_FIRE_EVENT_EXTINGUISHED, ref, cell.fire);
    }
}

/* Its candidate has come to nothing, so it takes another from a neighbor, or cools. */
static void drop_candidate(tw_world* world, tw__cell_ref ref, bool was_refused) {
    tw__burn_state* cell = tw__burn_state_at(ref);
    const tw__burn_state dropped = *cell;
    set_phase(world, ref, TW__IDLE, dropped.fire);
    tw__relink(world, ref);
    if (tw__cell_phase(cell) == TW__PREHEATING) {
        cell->since = tw__is_wet(world, ref) ? cell->since : tw__sooner(cell->since, dropped.since);
        return;
    }
    cell->flags = was_refused ? TW__REFUSED : 0;
    leave_heat(world, ref, tw__cell_progress(world, &dropped));
}

static bool has_room(const tw__fire* fire) {
    return fire->settings.max_burning == 0 || fire->burning < fire->settings.max_burning;
}

void tw__enqueue_cell(tw_world* world, tw__cell_ref ref, uint32_t fire) {
    if (TW__PUSH(tw__memory_of(world), &world->fire->queue, (tw__queued_cell){ref.tile->key, ref.cell})) {
        set_phase(world, ref, TW__WAITING, fire);
        return;
    }
    /* Out of memory, so it tries again as a candidate for the next step. */
    const tw__fire_time again = (tw__fire_time)tw__clock_at(world, world->step + 1) + 1;
    *tw__burn_state_at(ref) =
        (tw__burn_state){again, again, tw__fire_now(world), (uint16_t)fire, TW__PREHEATING, UINT8_MAX};
    tw__set_timer(ref, again);
    tw__fire_keep(world, tw__fire_id(world, fire), 0);
    tw__defer_work(world);
}

static bool catches(const tw_world* world, tw__cell_ref ref, tw__fire_time time, bool is_ragged) {
    return tw__properties_at(world, ref)->ticks_per_cell > 0 &&
           tw__would_catch(world, ref, tw__burn_state_at(ref)->fire, time, is_ragged);
}

static void admit(tw_world* world, tw__cell_ref ref) {
    if (catches(world, ref, tw__fire_now(world), false)) {
        ignite(world, ref, tw__fire_now(world));
    } else {
        set_phase(world, ref, TW__IDLE, TW__NO_FIRE);
        tw__relink(world, ref);
    }
}

/* Makes a tile's cells in the backlog wait as any others do. False means out of memory. */
static bool unpack_backlog(tw_world* world, tw__backlog_tile* held) {
    tw__active_tiles* backlog = &world->fire->backlog;
    const tw__tile_address address = held->address;
    if (!tw__mask_is_empty(held->rows) && !tw__fire_record_at(world, held->fire)->is_stopped) {
        tw__fire_tile* tile = tw__fire_tile_activate(world, address.layer, address.x, address.z);
        if (!tile) {
            return false;
        }
        TW__MASK_EACH (held->rows, cell) {
            const tw__cell_ref ref = {tile, cell};
            if (tw__is_fresh(world, ref) && !tw__is_wet(world, ref)) {
                set_phase(world, ref, TW__WAITING, held->fire);
            }
        }
    }
    tw__backlog_release(world, held, held->rows);
    tw__active_remove(backlog, (uint32_t)(held - (tw__backlog_tile*)tw__active_at(backlog, 0)));
    return true;
}

/* Returns whether it is done with the entry. */
static bool admit_entry(tw_world* world, tw__queued_cell queued) {
    const tw__tile_address address = tw__tile_of_key(queued.key);
    const bool is_whole_tile = queued.cell >= TW__TILE_CELLS;
    tw__backlog_tile* held = is_whole_tile ? tw__active_find(&world->fire->backlog, address) : NULL;
    if (held && !unpack_backlog(world, held)) {
        return false;
    }
    tw__cell_ref ref = {tw__fire_tile_find(world, address.layer, address.x, address.z),
                        is_whole_tile ? 0 : queued.cell};
    for (const uint32_t end = is_whole_tile ? TW__TILE_CELLS : ref.cell + 1; ref.tile && ref.cell < end; ref.cell++) {
        if (tw__cell_phase(tw__burn_state_at(ref)) == TW__WAITING) {
            if (!has_room(world->fire) || !tw__fire_tile_own(world, ref.tile)) {
                return false;
            }
            admit(world, ref);
        }
    }
    return true;
}

void tw__drain_queue(tw_world* world) {
    tw__fire* fire = world->fire;
    while (fire->queue_head < fire->queue.count && has_room(fire) &&
           admit_entry(world, fire->queue.items[fire->queue_head])) {
        fire->queue_head++;
    }
    if (fire->queue_head > fire->queue.count / 2) {
        fire->queue.count -= fire->queue_head;
        memmove(fire->queue.items, fire->queue.items + fire->queue_head, fire->queue.count * sizeof(tw__queued_cell));
        fire->queue_head = 0;
    }
}

static void arrive(tw_world* world, tw__cell_ref ref) {
    const tw__burn_state* cell = tw__burn_state_at(ref);
    const tw__fire_time time = tw__later(cell->due, tw__fire_now(world) - LATEST_ARRIVAL);
    if (!catches(world, ref, time, true)) {
        drop_candidate(world, ref, true);
    } else if (has_room(world->fire) && world->fire->waiting == 0) {
        ignite(world, ref, time);
    } else {
        tw__enqueue_cell(world, ref, cell->fire);
    }
}

void tw__run_timer(tw_world* world, tw__cell_ref ref) {
    const tw__burn_state* cell = tw__burn_state_at(ref);
    if (tw__ticks_after(tw__sooner(cell->due, cell->until), tw__fire_now(world)) > 0) {
        return; /* a neighbor has just made a candidate that holds, in place of one that did not */
    }
    if (tw__cell_phase(cell) == TW__BURNING) {
        tw__burn_out(world, ref);
    } else if (tw__ticks_after(cell->due, cell->until) <= 0) {
        arrive(world, ref);
    } else {
        drop_candidate(world, ref, false);
    }
}
