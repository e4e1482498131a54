/* Embers fly downwind and start spot fires, and debris falls from a floor that has burned through. */
#include "fire/front/front.h"

#include "base/params/output.h"
#include "space/ground/paint.h"

#define RANGE_WIND 10.0F     /* m/s in which an ember flies its material's range */
#define SCATTER 0.25F        /* of the wind's speed, and as many m/s again in calm air */
#define LOFT 0.2F            /* the height of an ember's arc, as a share of its length */
#define LEAST_CLEARANCE 3.0F /* m of wall that even the shortest flight passes over */

enum { MOST_FROM_A_CELL = 16, MOST_DEBRIS = 1 << 20 };

static void launch(tw_world* world, tw__ember ember, uint32_t limit) {
    tw__fire* fire = world->fire;
    if (fire->embers.count >= limit) {
        return;
    }
    if (TW__PUSH(tw__memory_of(world), &fire->embers, ember)) {
        tw__fire_record_at(world, ember.fire)->pending++;
    } else {
        tw__defer_work(world);
    }
}

static tw__ember ember_from(tw__cell_ref from, uint32_t fire, tw__fire_time time, float seconds) {
    const int32_t x = tw__ref_x(from);
    const int32_t z = tw__ref_z(from);
    const tw__fire_time lands = time + tw__maxu(tw__whole_ticks(seconds * TW__TICK_RATE), 1);
    return (tw__ember){{x, z}, {x, z}, time, lands, (uint16_t)fire, (uint8_t)from.tile->layer, 0};
}

static void throw_ember(tw_world* world, tw__cell_ref from, tw__fire_time time, float range, uint64_t bits) {
    const tw__vec2 wind = tw__wind_in_tile(from.tile, from.cell);
    const float speed = sqrtf(wind.x * wind.x + wind.z * wind.z);
    const float seconds = range / RANGE_WIND * (0.2F + 0.8F * tw__random_unit(bits));
    const tw__vec3 stray = tw__scale3(tw__random_direction(tw__mix(bits)), SCATTER * (speed + 1));
    /* Straying must not add to the range. */
    const float cells = seconds * (float)world->cells_per_meter / (1 + SCATTER * (1 + 1 / RANGE_WIND));
    tw__ember ember = ember_from(from, tw__burn_state_at(from)->fire, time, seconds);
    ember.to[0] += tw__floorf((wind.x + stray.x) * cells + 0.5F);
    ember.to[1] += tw__floorf((wind.z + stray.z) * cells + 0.5F);
    launch(world, ember, world->fire->settings.max_embers);
}

void tw__throw_embers(tw_world* world, tw__cell_ref from, tw__fire_time time) {
    const tw__cell_properties* properties = tw__properties_at(world, from);
    const tw_material_def* material = tw__material_of(world, properties->code);
    if (properties->flags & TW__CELL_IS_SHELTERED) {
        return;
    }
    uint64_t bits = tw__random(world->def.seed, world->step, tw__ref_key(from), TW__PURPOSE('e', 'm', 'b', 'r'));
    const float expected = material->embers * (float)(world->def.cell_size * world->def.cell_size);
    const int32_t count = tw__floorf(tw__minf(expected, MOST_FROM_A_CELL) + tw__random_unit(bits));
    for (int32_t i = 0; i < count; i++) {
        bits = tw__combine(bits, (uint64_t)i);
        throw_ember(world, from, time, material->ember_range, bits);
    }
}

void tw__drop_debris(tw_world* world, tw__cell_ref from, uint32_t fire, tw__fire_time time) {
    const uint32_t below = tw__layer_below(world, from.tile->layer, tw__ref_x(from), tw__ref_z(from));
    const float drop = tw__elevation(world, from.tile->layer) - tw__elevation(world, below);
    tw__ember debris = ember_from(from, fire, time, drop / world->fire->settings.descent_speed);
    debris.is_debris = 1;
    if (!tw__fire_record_at(world, fire)->is_stopped) {
        launch(world, debris, MOST_DEBRIS);
    }
}

/* An ember comes down on the highest thing there. */
static uint32_t landing_layer(const tw_world* world, const tw__ember* ember) {
    const uint32_t above = ember->is_debris ? tw__maxu(ember->layer, 1) : TW_MAX_LAYERS;
    return tw__layer_below(world, above, ember->to[0], ember->to[1]);
}

/* m, the height of its arc. */
static float loft_of(const tw__ember* ember, tw__vec3 way) {
    return ember->is_debris ? 0 : 1 + LOFT * sqrtf(way.x * way.x + way.z * way.z);
}

/* An ember that comes down on a solid burnable lights it. */
static void land_on_solid(tw_world* world, const tw__ember* ember, uint32_t layer, const double above[3]) {
    const tw_shape spot = {.kind = TW_SHAPE_POINT, .point = {above[0], above[2]}, .layer = layer};
    tw__splash splash = tw__splash_from(world, &spot, above, tw__fire_mask(world), 0);
    if (tw__splash_trace(world, &splash)) {
        tw__call_lit_hooks(world, &splash, tw__fire_id(world, ember->fire), 0);
    } else {
        tw__defer_work(world);
    }
    tw__splash_free(world, &splash);
}

/* Takes it level through the top of its arc, and then down. Returns whether it gets to its cell. */
static bool fly(tw_world* world, const tw__ember* ember, uint32_t layer) {
    double from[3];
    double to[3];
    tw__cell_position(world, ember->layer, ember->from[0], ember->from[1], from);
    tw__cell_position(world, layer, ember->to[0], ember->to[1], to);
    if (ember->is_debris) {
        return !tw__is_under_solid(world, layer, ember->to[0], ember->to[1], (float)(from[1] - to[1]));
    }
    const double top =
        tw__max(from[1], to[1]) + (double)tw__maxf(loft_of(ember, tw__offset3(to, from)), LEAST_CLEARANCE);
    const double above[3] = {to[0], top, to[2]};
    if (tw__is_under_solid(world, ember->layer, ember->from[0], ember->from[1], (float)(top - from[1])) ||
        !tw__splash_sees(world, (double[]){from[0], top, from[2]}, above, tw__fire_mask(world), 0, 0)) {
        return false;
    }
    const bool hits_solid = tw__is_under_solid(world, layer, ember->to[0], ember->to[1], (float)(top - to[1]));
    if (hits_solid) {
        land_on_solid(world, ember, layer, above);
    }
    return !hits_solid;
}

static void land(tw_world* world, const tw__ember* ember) {
    const int32_t x = ember->to[0];
    const int32_t z = ember->to[1];
    const uint32_t layer = landing_layer(world, ember);
    const tw_material_def* material = tw__material_of(world, tw__material_code(world, layer, x, z));
    if (!material || !material->flammable || tw__bed_cell_at(world, layer, x, z).fuel == 0) {
        return;
    }
    const tw__fire* fire = world->fire;
    const float dryness = (1 - material->moisture) * (1 - fire->settings.moisture) * (1 - (float)fire->soak);
    const uint64_t bits =
        tw__random(world->def.seed, world->step, tw__cell_key(layer, x, z), TW__PURPOSE('l', 'a', 'n', 'd'));
    const bool takes = ember->is_debris || tw__random_unit(bits) < dryness * tw__minf(1 / material->ignition_heat, 1);
    if (takes && tw__fire_allows(world, tw__fire_record_at(world, ember->fire), x, z, tw__fire_now(world), true) &&
        fly(world, ember, layer)) {
        const tw__cell_ref ref = tw__activate_cell(world, layer, x, z);
        if (ref.tile) {
            tw__light_cell(world, ref, ember->fire);
        }
    }
}

void tw__land_embers(tw_world* world) {
    tw__fire* fire = world->fire;
    for (uint32_t i = fire->embers.count; i-- > 0;) {
        const tw__ember ember = fire->embers.items[i];
        if (tw__ticks_after(ember.lands, tw__fire_now(world)) <= 0) {
            fire->embers.items[i] = fire->embers.items[--fire->embers.count];
            tw__fire_record_at(world, ember.fire)->pending--;
            land(world, &ember);
        }
    }
}

static tw_ember describe(const tw_world* world, const tw__ember* ember) {
    double from[3];
    double to[3];
    tw__cell_position(world, ember->layer, ember->from[0], ember->from[1], from);
    tw__cell_position(world, landing_layer(world, ember), ember->to[0], ember->to[1], to);
    const tw__vec3 way = tw__offset3(to, from);
    const float seconds = tw__maxf((float)tw__ticks_after(ember->lands, ember->thrown), 1) / TW__TICK_RATE;
    const float flown = (float)tw__ticks_after(tw__fire_now(world), ember->thrown) / TW__TICK_RATE;
    const float progress = tw__clampf(flown / seconds, 0, 1);
    const float loft = loft_of(ember, way);
    const float height = way.y * progress + 4 * loft * progress * (1 - progress);
    return (tw_ember){
        .position = {from[0] + (double)(way.x * progress), from[1] + (double)height,
                     from[2] + (double)(way.z * progress)},
        .fire = tw__fire_id(world, ember->fire),
        .velocity = {way.x / seconds, (way.y + 4 * loft * (1 - 2 * progress)) / seconds, way.z / seconds},
        .progress = progress,
    };
}

tw_result tw_fire_read_embers(const tw_world* world, uint32_t first, uint32_t capacity, tw_ember* embers,
                              uint32_t ember_size, uint32_t* out_count) {
    tw__listing page;
    TW__TRY(tw__require(world, world, "world"));
    TW__TRY(tw__listing_begin(world, &page, first, capacity, embers, ember_size, sizeof *embers));
    page.offered = first;
    for (uint32_t i = first; i < world->fire->embers.count && i - first < page.capacity; i++) {
        const tw_ember ember = describe(world, &world->fire->embers.items[i]);
        tw__listing_offer(&page, &ember);
    }
    page.offered = world->fire->embers.count;
    return tw__listing_finish(&page, out_count);
}
