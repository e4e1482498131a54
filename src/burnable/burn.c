/* The life of a burnable: warming, catching, burning, and being put out or blowing up. */
#include "base/events.h"
#include "burnable/state.h"
#include "burnable/system.h"
#include "field/gas/gas.h"
#include "space/query/water.h"

#define FLAME_HEAT 2.0F
#define COOLING_SECONDS 4.0F /* from nearly catching to cold */
#define GROWING_SECONDS 2.0F /* from catching to full flame */
#define LEAST_FLAME 0.05F
#define FIRST_WARMTH 1e-3F
#define BLAST_SMOKE 4.0F /* m3 for each m2 within its radius */

void tw__burnable_raise(tw_world* world, uint32_t index, uint32_t kind, tw_id fire, uint32_t burn) {
    const tw_burnable_def* def = &tw__burnable_at(world, index)->def;
    const tw_id id = tw__pool_id(&world->burnables->pool, index);
    const float height = tw__surface_at(world, def->layer, def->point[0], def->point[1]);
    const tw_fire_event event = {
        .identity = tw__event_identity(world, kind, tw__combine(id, TW__PURPOSE('b', 'u', 'r', 'n')) + burn),
        .fire = fire,
        .owner = tw__fire_owner(world, fire),
        .object = id,
        .user = def->user,
        .position = {def->point[0], (double)height, def->point[1]},
        .kind = kind,
        .layer = def->layer,
        .value = kind == TW_FIRE_EVENT_EXPLODED ? def->blast_radius : 0,
    };
    tw__fire_raise(world, &event);
}

static void raise_event(tw_world* world, uint32_t index, uint32_t kind) {
    if (kind != TW_FIRE_EVENT_OBJECT_IGNITED) {
        tw__burnable_note_ending(world, index, kind);
    }
    if (!tw__burnable_is_told(world, index)) {
        tw__burnable_raise(world, index, kind, tw__burnable_at(world, index)->fire, 0);
    }
}

static void become(tw_world* world, uint32_t index, uint32_t state, uint64_t due) {
    tw__burnable* burnable = tw__burnable_write(world, index);
    if (burnable->state == TW_BURNABLE_STATE_BURNING && state != TW_BURNABLE_STATE_EXPLODED) {
        tw__burnable_cool(world, &burnable->def);
    }
    burnable->state = state;
    burnable->due = due;
    burnable->warmth = 0;
    burnable->fire = state == TW_BURNABLE_STATE_BURNING ? burnable->fire : 0;
    tw__burnable_place(world, index);
    tw__burnable_note_change(world, index);
}

float tw__burnable_flame(const tw__burnable* burnable) {
    if (burnable->state != TW_BURNABLE_STATE_BURNING) {
        return 0;
    }
    const float growing = burnable->progress * tw__maxf(burnable->def.burn_time / GROWING_SECONDS, 10) + 0.25F;
    return tw__clampf(tw__minf(growing, 2 - 2 * burnable->progress), LEAST_FLAME, 1);
}

/* Water soaks it once half of its height is under. */
static float wetness_under(const tw_world* world, const tw_burnable_def* def) {
    const float depth = tw__water_depth(world, def->layer, def->point[0], def->point[1]);
    if (depth > 0 && depth >= def->height / 2) {
        return 1;
    }
    return tw__fire_wetness(world, def->layer, tw__cell_of(world, 0, def->point[0]),
                            tw__cell_of(world, 1, def->point[1]));
}

static bool can_catch(const tw_world* world, const tw__burnable* burnable, tw_id fire) {
    const tw_burnable_def* def = &burnable->def;
    return tw__burnable_state(world, burnable) == TW_BURNABLE_STATE_IDLE && wetness_under(world, def) < 1 &&
           tw__fire_may_light(world, fire, def->layer, tw__cell_of(world, 0, def->point[0]),
                              tw__cell_of(world, 1, def->point[1]));
}

static void catch_fire(tw_world* world, uint32_t index, tw_id fire) {
    tw__burnable_write(world, index)->fire = fire;
    become(world, index, TW_BURNABLE_STATE_BURNING, world->step);
    tw__fire_keep(world, fire, 2 * TW__BURNABLE_PERIOD);
    raise_event(world, index, TW_FIRE_EVENT_OBJECT_IGNITED);
}

void tw__burnable_wet(tw_world* world, uint32_t index, double seconds) {
    const tw__burnable* burnable = tw__burnable_at(world, index);
    if (burnable->state == TW_BURNABLE_STATE_BURNING) {
        raise_event(world, index, TW_FIRE_EVENT_EXTINGUISHED);
    }
    if (burnable->state < TW_BURNABLE_STATE_BURNT) {
        const uint64_t dry_at = world->step + tw__steps_for(world, seconds);
        const bool is_wetter = burnable->state == TW_BURNABLE_STATE_COOLING && burnable->due > dry_at;
        become(world, index, TW_BURNABLE_STATE_COOLING, is_wetter ? burnable->due : dry_at);
    }
}

/* `dose` is heat times seconds. */
static void warm(tw_world* world, uint32_t index, tw_id fire, float dose) {
    tw__burnable* burnable = tw__burnable_write(world, index);
    burnable->warmth = tw__minf(burnable->warmth + dose / FLAME_HEAT / tw__maxf(burnable->def.ignition_time, 1e-6F), 1);
    burnable->fire = fire;
    tw__burnable_update_sleep(world, index);
    if (burnable->warmth == 1) {
        catch_fire(world, index, fire);
    }
}

void tw__burnable_light(tw_world* world, uint32_t index, tw_id fire, float heat) {
    if (!can_catch(world, tw__burnable_at(world, index), fire)) {
        return;
    }
    if (heat > 0) {
        warm(world, index, fire, heat);
    } else {
        catch_fire(world, index, fire);
    }
}

void tw__burnable_ignite(tw_world* world, tw_id burnable, tw_id fire) {
    tw__burnable_light(world, tw__id_index(burnable), fire, 0);
}

static void warm_or_cool(tw_world* world, uint32_t index, float seconds) {
    tw__burnable* burnable = tw__burnable_write(world, index);
    const tw__hottest cell = tw__burnable_sense(world, index);
    if (cell.fire != 0 && can_catch(world, burnable, cell.fire)) {
        const float dryness = 1 - wetness_under(world, &burnable->def);
        warm(world, index, cell.fire, seconds * dryness * tw__maxf(cell.heat, 1));
        return;
    }
    burnable->warmth = tw__maxf(burnable->warmth - seconds / COOLING_SECONDS, 0);
    burnable->fire = burnable->warmth > 0 ? burnable->fire : 0;
    tw__burnable_update_sleep(world, index);
}

void tw__burnable_add_blast_smoke(tw_world* world, const tw_burnable_def* def) {
    const float base = tw__elevation(world, def->layer);
    tw__gas_add(world, TW__SMOKE, def->point[0], def->point[1], base, base + 2 + def->blast_radius,
                BLAST_SMOKE * (float)TW__PI * def->blast_radius * def->blast_radius);
}

static void explode(tw_world* world, uint32_t index) {
    tw__burnable* burnable = tw__burnable_write(world, index);
    const tw_burnable_def* def = &burnable->def;
    const tw_id fire = burnable->fire;
    raise_event(world, index, TW_FIRE_EVENT_EXPLODED);
    burnable->progress = 1;
    become(world, index, TW_BURNABLE_STATE_EXPLODED, 0);
    if (tw__fire_status_of(world, fire) == TW__FIRE_SPREADING) {
        tw__burnable_blast(world, index, fire);
    }
    if (!tw__fire_is_forecast(world)) {
        tw__burnable_add_blast_smoke(world, def);
    }
}

static bool is_smothered(const tw_world* world, const tw_burnable_def* def) {
    return wetness_under(world, def) >= 1 ||
           tw__fire_is_protected(world, def->layer, tw__cell_of(world, 0, def->point[0]),
                                 tw__cell_of(world, 1, def->point[1]));
}

typedef struct step_clock {
    uint32_t period; /* steps between two updates of one burnable */
    uint32_t phase;  /* of this step in that period */
    float seconds;   /* in a period */
    uint32_t blasts; /* so far in this step */
} step_clock;

static bool is_fuse_spent(const tw_world* world, const tw__burnable* burnable) {
    return burnable->def.blast_radius > 0 && world->step > burnable->due &&
           world->step - burnable->due >= tw__steps_for(world, (double)burnable->def.blast_fuse);
}

/* A client may be given a burnable only after it has caught, so it is told again at doubling intervals. */
static void remind_clients(tw_world* world, uint32_t index, const step_clock* clock) {
    const uint64_t periods = (world->step - tw__burnable_at(world, index)->due) / clock->period;
    if (periods >= 2 && (periods & (periods - 1)) == 0) {
        tw__burnable_note_change(world, index);
    }
}

static void burn(tw_world* world, uint32_t index, bool is_due, step_clock* clock) {
    const tw__burnable* burnable = tw__burnable_at(world, index);
    const tw_burnable_def* def = &burnable->def;
    const bool may_end = !tw__burnable_is_told(world, index);
    const bool explodes = may_end && clock->blasts < TW_MAX_BLASTS_PER_STEP && is_fuse_spent(world, burnable);
    if (tw__fire_status_of(world, burnable->fire) == TW__FIRE_ENDED ||
        (may_end && (is_due || explodes) && is_smothered(world, def))) {
        tw__burnable_wet(world, index, 0);
        return;
    }
    if (is_due) {
        tw__fire_keep(world, burnable->fire, 2 * (double)clock->seconds);
        tw__burnable_radiate(world, index, clock->seconds);
        remind_clients(world, index, clock);
        tw__burnable_write(world, index)->progress = tw__minf(burnable->progress + clock->seconds / def->burn_time, 1);
    }
    if (explodes) {
        clock->blasts++;
        explode(world, index);
    } else if (may_end && def->blast_radius == 0 && burnable->progress == 1) {
        raise_event(world, index, TW_FIRE_EVENT_BURNT_OUT);
        become(world, index, TW_BURNABLE_STATE_BURNT, 0);
    }
}

static void wake_if_heated(tw_world* world, uint32_t index, void* user) {
    (void)user;
    const tw__burnable* burnable = tw__burnable_at(world, index);
    const bool is_cold = burnable->warmth == 0 && tw__burnable_state(world, burnable) == TW_BURNABLE_STATE_IDLE;
    const tw_id fire = is_cold ? tw__burnable_sense(world, index).fire : 0;
    if (fire != 0) {
        tw__burnable* woken = tw__burnable_write(world, index);
        woken->fire = fire;
        woken->warmth = FIRST_WARMTH;
        tw__burnable_update_sleep(world, index);
    }
}

typedef struct waking {
    tw_world* world;
    const step_clock* clock;
} waking;

static void wake_near_tile(void* user, uint32_t layer, int32_t tile_x, int32_t tile_z) {
    const waking* job = user;
    (void)layer;
    if ((uint32_t)(tile_x + 4 * tile_z) % job->clock->period != job->clock->phase) {
        return;
    }
    const tw__cell_rect tile = tw__cells_of_tile(tile_x, tile_z);
    tw__burnable_area area = {.layers = ~0U};
    tw__bounds_of_cells(job->world, (tw__cell_rect){tile.x0 - 1, tile.z0 - 1, tile.x1 + 1, tile.z1 + 1}, area.least,
                        area.most);
    tw__burnables_search(job->world, &area, wake_if_heated, NULL);
}

static void step_burnable(tw_world* world, uint32_t index, step_clock* clock) {
    const tw__burnable* burnable = tw__burnable_at(world, index);
    const bool is_due = index % clock->period == clock->phase;
    if (tw__burnable_rolls(burnable) || burnable->def.layer > 0) {
        tw__burnable_move(world, index);
    }
    if (burnable->state == TW_BURNABLE_STATE_BURNING) {
        burn(world, index, is_due, clock);
    } else if (is_due) {
        warm_or_cool(world, index, clock->seconds);
    }
}

void tw__burnables_step(tw_world* world) {
    if (world->burnables->pool.live_count == 0) {
        return;
    }
    step_clock clock = {.period = (uint32_t)tw__steps_for(world, TW__BURNABLE_PERIOD)};
    clock.phase = (uint32_t)(world->step % clock.period);
    clock.seconds = (float)clock.period * world->step_seconds;
    tw__fire_visit_hot_tiles(world, wake_near_tile, &(waking){world, &clock});
    for (uint32_t index = tw__next_awake_burnable(world, 0); index != UINT32_MAX;
         index = tw__next_awake_burnable(world, index + 1)) {
        step_burnable(world, index, &clock);
    }
}
