/* The life of a burnable: warming, catching, burning, and being put out or blowing up. */
#include "base/events.h"
#include "burnable/state.h"
#include "burnable/system.h"
#include "field/gas/gas.h"
#include "space/ground/paint.h"
#include "space/ground/shape.h"
#include "space/ground/terrain.h"
#include "space/query/water.h"

#define FLAME_HEAT 2.0F
#define COOLING_SECONDS 4.0F /* from nearly catching to cold */
#define GROWING_SECONDS 2.0F /* from catching to full flame */
#define LEAST_FLAME 0.05F
#define FIRST_WARMTH 1e-3F
#define BLAST_SMOKE 4.0F /* m3 for each m2 within its radius */

static void raise_event(tw_world* world, uint32_t index, uint32_t kind, float value) {
    const tw__burnable* burnable = tw__burnable_at(world, index);
    const tw_burnable_def* def = &burnable->def;
    const tw_id id = tw__pool_id(&world->burnables->pool, index);
    const float height = tw__surface_at(world, def->layer, def->point[0], def->point[1]);
    const tw_fire_event event = {
        .identity = tw__event_identity(world, kind, tw__combine(id, TW__PURPOSE('b', 'u', 'r', 'n'))),
        .fire = burnable->fire,
        .owner = tw__fire_owner(world, burnable->fire),
        .object = id,
        .user = def->user,
        .position = {def->point[0], (double)height, def->point[1]},
        .kind = kind,
        .layer = def->layer,
        .value = value,
    };
    tw__fire_raise(world, &event);
}

static void become(tw_world* world, uint32_t index, uint32_t state, uint64_t due) {
    tw__burnable* burnable = tw__burnable_at(world, index);
    if (burnable->state == TW_BURNABLE_STATE_BURNING && state != TW_BURNABLE_STATE_EXPLODED) {
        tw__burnable_cool(world, &burnable->def);
    }
    burnable->state = state;
    burnable->due = due;
    burnable->warmth = 0;
    burnable->fire = state == TW_BURNABLE_STATE_BURNING ? burnable->fire : 0;
    tw__burnable_settle(world, index);
}

float tw__burnable_flame(const tw__burnable* burnable) {
    if (burnable->state != TW_BURNABLE_STATE_BURNING) {
        return 0;
    }
    const float growing = burnable->progress * tw__maxf(burnable->def.burn_time / GROWING_SECONDS, 10) + 0.25F;
    return tw__clampf(tw__minf(growing, 2 - 2 * burnable->progress), LEAST_FLAME, 1);
}

static bool is_submerged(const tw_world* world, const tw_burnable_def* def) {
    const float above_terrain = tw__elevation(world, def->layer) + def->height;
    return tw__height_at(world, def->point[0], def->point[1]) + above_terrain < tw__water_level(world);
}

static float wetness_under(const tw_world* world, const tw_burnable_def* def) {
    const int32_t x = tw__cell_of(world, 0, def->point[0]);
    const int32_t z = tw__cell_of(world, 1, def->point[1]);
    const tw_material_def* material = tw__material_of(world, tw__material_code(world, def->layer, x, z));
    return (material && material->is_water) || is_submerged(world, def) ? 1 : tw__fire_wetness(world, def->layer, x, z);
}

static bool can_catch(const tw_world* world, const tw__burnable* burnable, tw_id fire) {
    const tw_burnable_def* def = &burnable->def;
    return tw__burnable_state(world, burnable) == TW_BURNABLE_STATE_IDLE && wetness_under(world, def) < 1 &&
           tw__fire_may_light(world, fire, def->layer, tw__cell_of(world, 0, def->point[0]),
                              tw__cell_of(world, 1, def->point[1]));
}

static void catch_fire(tw_world* world, uint32_t index, tw_id fire) {
    tw__burnable_at(world, index)->fire = fire;
    become(world, index, TW_BURNABLE_STATE_BURNING, world->step);
    tw__fire_keep(world, fire, 2 * TW__BURNABLE_PERIOD);
    raise_event(world, index, TW_FIRE_EVENT_OBJECT_IGNITED, 0);
}

void tw__burnable_wet(tw_world* world, uint32_t index, double seconds) {
    const tw__burnable* burnable = tw__burnable_at(world, index);
    if (burnable->state == TW_BURNABLE_STATE_BURNING) {
        raise_event(world, index, TW_FIRE_EVENT_EXTINGUISHED, 0);
    }
    if (burnable->state < TW_BURNABLE_STATE_BURNT) {
        const uint64_t dry_at = world->step + tw__steps_for(world, seconds);
        const bool is_wetter = burnable->state == TW_BURNABLE_STATE_COOLING && burnable->due > dry_at;
        become(world, index, TW_BURNABLE_STATE_COOLING, is_wetter ? burnable->due : dry_at);
    }
}

/* `dose` is heat times seconds. */
static void warm(tw_world* world, uint32_t index, tw_id fire, float dose) {
    tw__burnable* burnable = tw__burnable_at(world, index);
    burnable->warmth = tw__minf(burnable->warmth + dose / FLAME_HEAT / tw__maxf(burnable->def.ignition_time, 1e-6F), 1);
    burnable->fire = fire;
    tw__burnable_settle(world, index);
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

static void warm_or_cool(tw_world* world, uint32_t index, float seconds) {
    tw__burnable* burnable = tw__burnable_at(world, index);
    const tw__hottest cell = tw__burnable_sense(world, &burnable->def);
    if (cell.fire != 0 && can_catch(world, burnable, cell.fire)) {
        const float dryness = 1 - wetness_under(world, &burnable->def);
        warm(world, index, cell.fire, seconds * dryness * tw__maxf(cell.heat, 1));
        return;
    }
    burnable->warmth = tw__maxf(burnable->warmth - seconds / COOLING_SECONDS, 0);
    burnable->fire = burnable->warmth > 0 ? burnable->fire : 0;
    tw__burnable_settle(world, index);
}

static void explode(tw_world* world, uint32_t index) {
    tw__burnable* burnable = tw__burnable_at(world, index);
    const tw_burnable_def* def = &burnable->def;
    const tw_id fire = burnable->fire;
    raise_event(world, index, TW_FIRE_EVENT_EXPLODED, def->blast_radius);
    burnable->progress = 1;
    become(world, index, TW_BURNABLE_STATE_EXPLODED, 0);
    tw_shape blast;
    tw_shape_circle(&blast, sizeof blast, def->point[0], def->point[1], (double)def->blast_radius);
    blast.layer = def->layer;
    const tw__cell_rect cells = tw__shape_cells(world, &blast);
    if (tw__fire_status_of(world, fire) == TW__FIRE_SPREADING && cells.x0 < cells.x1 && cells.z0 < cells.z1) {
        const tw__value arguments[] = {{.integer = fire}, {.data = &blast}, {.real = 0}};
        if (tw__call_inside(world, &tw__fire_extend_call, arguments, NULL) == TW_ERROR_MEMORY) {
            tw__defer_work(world);
        }
    }
    if (!tw__fire_is_forecast(world)) {
        const float base = tw__elevation(world, def->layer);
        tw__gas_add(world, TW__SMOKE, def->point[0], def->point[1], base, base + 2 + def->blast_radius,
                    BLAST_SMOKE * (float)TW__PI * def->blast_radius * def->blast_radius);
    }
}

static bool is_smothered(const tw_world* world, const tw_burnable_def* def) {
    return wetness_under(world, def) >= 1 ||
           tw__fire_is_protected(world, def->layer, tw__cell_of(world, 0, def->point[0]),
                                 tw__cell_of(world, 1, def->point[1]));
}

typedef struct pace {
    uint32_t period; /* steps */
    uint32_t turn;
    float seconds; /* in a period */
    uint32_t blasts;
} pace;

static void burn(tw_world* world, uint32_t index, bool is_due, pace* clock) {
    tw__burnable* burnable = tw__burnable_at(world, index);
    const tw_burnable_def* def = &burnable->def;
    if (tw__fire_status_of(world, burnable->fire) == TW__FIRE_ENDED || (is_due && is_smothered(world, def))) {
        tw__burnable_wet(world, index, 0);
        return;
    }
    if (is_due) {
        tw__fire_keep(world, burnable->fire, 2 * (double)clock->seconds);
        tw__burnable_radiate(world, burnable, clock->seconds);
        burnable->progress = tw__minf(burnable->progress + clock->seconds / def->burn_time, 1);
    }
    if (def->blast_radius > 0) {
        const uint64_t fuse = tw__steps_for(world, (double)def->blast_fuse);
        if (world->step > burnable->due && world->step - burnable->due >= fuse &&
            clock->blasts < TW_MAX_BLASTS_PER_STEP) {
            clock->blasts++;
            explode(world, index);
        }
    } else if (burnable->progress == 1) {
        raise_event(world, index, TW_FIRE_EVENT_BURNT_OUT, 0);
        become(world, index, TW_BURNABLE_STATE_BURNT, 0);
    }
}

/* Whether its center would meet a wall or leave the ground. */
static bool is_stopped(const tw_world* world, const tw_burnable_def* def, const double next[2]) {
    const int32_t from[2] = {tw__cell_of(world, 0, def->point[0]), tw__cell_of(world, 1, def->point[1])};
    const int32_t to[2] = {tw__cell_of(world, 0, next[0]), tw__cell_of(world, 1, next[1])};
    return (tw__cell_exists(world, from[0], from[1]) && !tw__cell_exists(world, to[0], to[1])) ||
           tw__wall_between(world, def->layer, from, to, true);
}

static void roll(tw_world* world, uint32_t index) {
    tw_burnable_def* def = &tw__burnable_at(world, index)->def;
    tw_burnable_def moved = *def;
    for (int axis = 0; axis < 2; axis++) {
        moved.point[axis] =
            tw__clamp(def->point[axis] + (double)def->velocity[axis] / world->def.step_rate, -TW__REACH, TW__REACH);
    }
    if (is_stopped(world, def, moved.point)) {
        memset(def->velocity, 0, sizeof def->velocity);
        tw__burnable_settle(world, index);
    } else if (tw__burnable_refile(world, index, &moved)) {
        *def = moved;
    } else {
        tw__defer_work(world);
    }
}

static void rouse(tw_world* world, uint32_t index, void* user) {
    (void)user;
    tw__burnable* burnable = tw__burnable_at(world, index);
    if (burnable->warmth == 0 && tw__burnable_state(world, burnable) == TW_BURNABLE_STATE_IDLE) {
        burnable->fire = tw__burnable_sense(world, &burnable->def).fire;
        burnable->warmth = burnable->fire != 0 ? FIRST_WARMTH : 0;
        tw__burnable_settle(world, index);
    }
}

typedef struct wake_round {
    tw_world* world;
    const pace* clock;
} wake_round;

static void rouse_near_tile(void* user, uint32_t layer, int32_t tile_x, int32_t tile_z) {
    const wake_round* job = user;
    if ((uint32_t)(tile_x + 4 * tile_z) % job->clock->period != job->clock->turn) {
        return;
    }
    tw_world* world = job->world;
    const double least[2] = {tw__cell_center(world, 0, tile_x * TW__TILE - 1),
                             tw__cell_center(world, 1, tile_z * TW__TILE - 1)};
    const double most[2] = {tw__cell_center(world, 0, (tile_x + 1) * TW__TILE),
                            tw__cell_center(world, 1, (tile_z + 1) * TW__TILE)};
    tw__burnables_visit(world, layer, least, most, rouse, NULL);
}

void tw__burnables_step(tw_world* world) {
    if (world->burnables->pool.live_count == 0) {
        return;
    }
    pace clock = {.period = (uint32_t)tw__steps_for(world, TW__BURNABLE_PERIOD)};
    clock.turn = (uint32_t)(world->step % clock.period);
    clock.seconds = (float)clock.period * world->step_seconds;
    wake_round job = {world, &clock};
    tw__fire_visit_hot_tiles(world, rouse_near_tile, &job);
    for (uint32_t index = tw__next_awake(world, 0); index != UINT32_MAX; index = tw__next_awake(world, index + 1)) {
        const tw__burnable* burnable = tw__burnable_at(world, index);
        const bool is_due = index % clock.period == clock.turn;
        if (tw__burnable_rolls(burnable)) {
            roll(world, index);
        }
        if (burnable->state == TW_BURNABLE_STATE_BURNING) {
            burn(world, index, is_due, &clock);
        } else if (is_due) {
            warm_or_cool(world, index, clock.seconds);
        }
    }
}
