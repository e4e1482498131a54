/* The life of a cell: it catches, waits for room if it must, burns, and burns out or is put out. */
#include "fire/cells/site.h"
#include "fire/query/reading.h"

#include "space/ground/paint.h"

#define LEFTOVER_HEAT 0.95F /* of the ignition heat, in a cell that was about to burn or has been put out */

enum { LATEST_ARRIVAL = 2 * TW__TICK_RATE }; /* an offer that is handled later than this counts from then */

static void raise_event(tw_world* world, uint32_t kind, tw__place place, uint32_t fire) {
    if (!world->fire->settings.cell_events || world->fire->is_forecast) {
        return;
    }
    const tw__blaze* blaze = tw__blaze_at(world, fire);
    tw_fire_event event = {
        .identity = tw__event_identity(world, kind, tw__place_key(place)),
        .fire = tw__blaze_id(world, fire),
        .owner = blaze ? blaze->def.owner : 0,
        .kind = kind,
        .layer = place.patch->layer,
    };
    tw__cell_position(world, event.layer, tw__place_x(place), tw__place_z(place), event.position);
    tw__fire_raise(world, &event);
}

/* The one place where phases change for good, so that the counts and masks follow them. */
static void set_phase(tw_world* world, tw__place place, uint32_t phase, uint32_t fire) {
    tw__cell* cell = tw__cell_at(place);
    if (tw__phase(cell) == TW__BURNING) {
        tw__blaze_at(world, cell->fire)->burning--;
        place.patch->burning--;
        world->fire->burning--;
    } else if (tw__phase(cell) == TW__WAITING) {
        tw__blaze_at(world, cell->fire)->pending--;
        place.patch->waiting--;
        world->fire->waiting--;
    }
    if (phase == TW__BURNING) {
        tw__blaze_at(world, fire)->burning++;
        place.patch->burning++;
        world->fire->burning++;
    } else if (phase == TW__WAITING) {
        tw__blaze_at(world, fire)->pending++;
        place.patch->waiting++;
        world->fire->waiting++;
    }
    *cell = (tw__cell){.fire = (uint16_t)fire, .flags = (uint8_t)phase};
    tw__mask_set(place.patch->data->burning, place.cell, phase == TW__BURNING);
    tw__mask_set(place.patch->data->timed, place.cell, phase == TW__BURNING);
}

static const tw_material_def* material_at(const tw_world* world, tw__place place) {
    return tw__material_of(world, tw__site_at(world, place)->code);
}

bool tw__is_fresh(const tw_world* world, tw__place place) {
    return tw__phase(tw__cell_at(place)) < TW__WAITING && tw__site_at(world, place)->pace > 0;
}

bool tw__would_catch(const tw_world* world, tw__place place, uint32_t fire, tw__tick time, bool is_ragged) {
    const tw__blaze* blaze = tw__blaze_at(world, fire);
    return blaze && world->fire->settings.moisture < 1 && !tw__is_rained_out(world, place) &&
           tw__blaze_allows(world, blaze, tw__place_x(place), tw__place_z(place), time, is_ragged);
}

/* A cell must outlast the front's way to the next, or a slow fire or a coarse grid would stall. */
static uint32_t burn_ticks(const tw_world* world, tw__place place) {
    const tw_material_def* material = material_at(world, place);
    const float draw = tw__random_signed(tw__cell_luck(world, tw__place_key(place), TW__PURPOSE('b', 'u', 'r', 'n')));
    const float load = (float)place.patch->data->sheet.fuel[place.cell] / TW__FULL_FUEL;
    const float seconds = material->burn_time * (1 + material->burn_variation * draw) * load;
    const tw__site* site = &place.patch->data->sites[place.cell];
    const float crossing = site->pace * (1 + (float)site->shortcut / TW__SHARE_SCALE) * (1 - material->moisture);
    return tw__whole_ticks(tw__maxf(seconds * TW__TICK_RATE, 2 * crossing));
}

void tw__set_burning(tw_world* world, tw__place place, uint32_t fire, tw__tick since, tw__tick due) {
    tw__patch* patch = place.patch;
    tw__cell* cell = tw__cell_at(place);
    const tw_material_def* material = material_at(world, place); /* a client may lack what its server has */
    const bool is_new = tw__phase(cell) != TW__BURNING;
    set_phase(world, place, TW__BURNING, fire);
    cell->flags |= TW__TOUCHED;
    cell->since = since;
    cell->due = due;
    cell->until = due;
    tw__set_timer(place, due);
    patch->data->sheet.lit[place.cell] = tw__moment_of(tw__clock_of(world, since));
    patch->is_smoky |= material && material->smoke > 0;
    if (patch->is_warm) {
        tw__set_heat(place, 0);
    }
    tw__note_change(world, place);
    if (is_new) {
        tw__blaze_at(world, fire)->lit_cells++;
        world->fire->ignitions++;
        raise_event(world, TW_FIRE_EVENT_IGNITED, place, fire);
    }
    if (patch->burning == 1) {
        tw__mark_hazard(world, patch);
    }
}

static void ignite(tw_world* world, tw__place place, tw__tick time) {
    const tw__cell* cell = tw__cell_at(place);
    const bool has_rays = cell->flags & TW__TOUCHED;
    tw__set_burning(world, place, cell->fire, time, time + burn_ticks(world, place));
    tw__spread(world, place, time, !has_rays);
    if (material_at(world, place)->embers > 0) {
        tw__throw_embers(world, place, time);
    }
}

void tw__burn_out(tw_world* world, tw__place place) {
    tw__patch_data* data = place.patch->data;
    const tw__cell cell = data->cells[place.cell];
    set_phase(world, place, TW__IDLE, TW__NO_FIRE);
    if (tw__has_flammable_walls(world) || place.patch->layer > 0) {
        tw__note_breach(world, place);
    }
    data->sheet.fuel[place.cell] = 0;
    data->sites[place.cell].pace = 0;
    data->sites[place.cell].flags &= (uint8_t)~TW__SITE_WALL;
    world->fire->burnt++;
    tw__note_change(world, place);
    tw__cool_surroundings(world, place);
    raise_event(world, TW_FIRE_EVENT_BURNT_OUT, place, cell.fire);
    if (place.patch->layer > 0) {
        tw__burn_through(world, place, cell.fire, cell.due);
    }
}

static void leave_heat(const tw_world* world, tw__place place, float share) {
    const tw_material_def* material = material_at(world, place);
    const float heat = material ? share * LEFTOVER_HEAT * material->ignition_heat : 0;
    tw__set_heat(place, tw__maxf(place.patch->data->heat[place.cell], heat));
}

void tw__extinguish(tw_world* world, tw__place place) {
    tw__patch_data* data = place.patch->data;
    const tw__cell cell = data->cells[place.cell];
    set_phase(world, place, TW__IDLE, TW__NO_FIRE);
    if (tw__phase(&cell) == TW__BURNING) {
        const float left = (float)data->sheet.fuel[place.cell] * (1 - tw__progress(world, &cell));
        data->sheet.fuel[place.cell] = (uint8_t)tw__maxf(left + 0.5F, 1);
        leave_heat(world, place, 1);
        data->sites[place.cell].flags = 0;
        tw__note_change(world, place);
        raise_event(world, TW_FIRE_EVENT_EXTINGUISHED, place, cell.fire);
    }
}

/* Its offer has come to nothing, so it takes another from a neighbor, or cools. */
static void drop_offer(tw_world* world, tw__place place, bool was_refused) {
    tw__cell* cell = tw__cell_at(place);
    const tw__cell dropped = *cell;
    set_phase(world, place, TW__IDLE, dropped.fire);
    tw__relink(world, place);
    if (tw__phase(cell) == TW__OFFERED) {
        cell->since = tw__is_wet(world, place) ? cell->since : tw__sooner(cell->since, dropped.since);
        return;
    }
    cell->flags = was_refused ? TW__REFUSED : 0;
    leave_heat(world, place, tw__progress(world, &dropped));
}

static bool has_room(const tw__fire* fire) {
    return fire->settings.max_burning == 0 || fire->burning < fire->settings.max_burning;
}

void tw__enqueue(tw_world* world, tw__place place, uint32_t fire) {
    if (TW__PUSH(tw__memory_of(world), &world->fire->queue, (tw__waiter){place.patch->key, place.cell})) {
        set_phase(world, place, TW__WAITING, fire);
        return;
    }
    /* Out of memory, so it tries again as an offer for the next step. */
    const tw__tick again = (tw__tick)tw__clock_at(world, world->step + 1) + 1;
    *tw__cell_at(place) = (tw__cell){again, again, tw__now(world), (uint16_t)fire, TW__OFFERED, UINT8_MAX};
    tw__set_timer(place, again);
    tw__fire_keep(world, tw__blaze_id(world, fire), 0);
    tw__defer_work(world);
}

static bool catches(const tw_world* world, tw__place place, tw__tick time, bool is_ragged) {
    return tw__site_at(world, place)->pace > 0 &&
           tw__would_catch(world, place, tw__cell_at(place)->fire, time, is_ragged);
}

static void admit(tw_world* world, tw__place place) {
    if (catches(world, place, tw__now(world), false)) {
        ignite(world, place, tw__now(world));
    } else {
        set_phase(world, place, TW__IDLE, TW__NO_FIRE);
        tw__relink(world, place);
    }
}

void tw__drain_queue(tw_world* world) {
    tw__fire* fire = world->fire;
    for (; fire->queue_head < fire->queue.count && has_room(fire); fire->queue_head++) {
        const tw__waiter waiter = fire->queue.items[fire->queue_head];
        const tw__tile_place tile = tw__tile_of_key(waiter.key);
        const tw__place place = {tw__patch_find(world, tile.layer, tile.x, tile.z), waiter.cell % TW__TILE_CELLS};
        if (place.patch && tw__phase(tw__cell_at(place)) == TW__WAITING) {
            if (!tw__patch_own(world, place.patch)) {
                break;
            }
            admit(world, place);
        }
    }
    if (fire->queue_head > fire->queue.count / 2) {
        fire->queue.count -= fire->queue_head;
        memmove(fire->queue.items, fire->queue.items + fire->queue_head, fire->queue.count * sizeof(tw__waiter));
        fire->queue_head = 0;
    }
}

static void arrive(tw_world* world, tw__place place) {
    const tw__cell* cell = tw__cell_at(place);
    const tw__tick time = tw__later(cell->due, tw__now(world) - LATEST_ARRIVAL);
    if (!catches(world, place, time, true)) {
        drop_offer(world, place, true);
    } else if (has_room(world->fire) && world->fire->waiting == 0) {
        ignite(world, place, time);
    } else {
        tw__enqueue(world, place, cell->fire);
    }
}

void tw__run_timer(tw_world* world, tw__place place) {
    const tw__cell* cell = tw__cell_at(place);
    if (tw__ticks_after(tw__sooner(cell->due, cell->until), tw__now(world)) > 0) {
        return; /* a neighbor has just made an offer that holds, in place of one that did not */
    }
    if (tw__phase(cell) == TW__BURNING) {
        tw__burn_out(world, place);
    } else if (tw__ticks_after(cell->due, cell->until) <= 0) {
        arrive(world, place);
    } else {
        drop_offer(world, place, false);
    }
}
