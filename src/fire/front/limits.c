/* What a fire may light, and how long it lasts. */
#include "fire/front/front.h"

#define LOBE_SIZE 5.0 /* cells across one tongue of a fire that is dying down */

/* How much of its nearest limit a fire would use by lighting a cell. */
static double used_share(const tw_world* world, const tw__fire_record* record, int32_t x, int32_t z,
                         tw__fire_time time) {
    const tw_fire_def* def = &record->def;
    double share = 0;
    if (def->max_distance > 0) {
        const double along_x = tw__cell_center(world, 0, x) - record->origin[0];
        const double along_z = tw__cell_center(world, 1, z) - record->origin[1];
        share = sqrt(along_x * along_x + along_z * along_z) / (double)def->max_distance;
    }
    if (def->max_area > 0) {
        share = tw__max(share, tw__area_of_cells(world, record->lit_cells + 1) / (double)def->max_area);
    }
    if (def->max_time > 0) {
        const double age = ((double)tw__clock_of(world, time) - (double)record->started) / TW__TICK_RATE;
        share = tw__max(share, age / (double)def->max_time);
    }
    return share;
}

bool tw__may_have_met_limit(const tw_world* world, const tw__fire_record* record) {
    const tw__cell_rect bounds = record->bounds;
    for (int corner = 0; corner < 4; corner++) {
        const int32_t x = corner % 2 ? bounds.x1 : bounds.x0 - 1;
        const int32_t z = corner / 2 ? bounds.z1 : bounds.z0 - 1;
        if (used_share(world, record, x, z, tw__fire_now(world)) >= 1 - (double)record->def.fade) {
            return true;
        }
    }
    return false;
}

bool tw__fire_allows(const tw_world* world, const tw__fire_record* record, int32_t x, int32_t z, tw__fire_time time,
                     bool is_ragged) {
    const double spare = 1 - used_share(world, record, x, z, time);
    if (record->is_stopped || world->replica || spare < 0) {
        return false;
    }
    if (!is_ragged || spare >= (double)record->def.fade) {
        return true;
    }
    /* Each cell gives up at a share of its own: in tongues from the noise, with a frayed edge from the draw. */
    const uint64_t seed = tw__random(world->def.seed, record->started, 0, TW__PURPOSE('f', 'a', 'd', 'e'));
    const float tongue = tw__noise(seed, x / LOBE_SIZE, 0.5, z / LOBE_SIZE);
    const float fray = tw__random_signed(tw__combine(seed, tw__cell_key(0, x, z)));
    return spare >= (double)(record->def.fade * tw__clampf(0.45F + tongue + 0.2F * fray, 0, 1));
}

uint32_t tw__fire_mask(const tw_world* world) {
    return world->fire->settings.mask;
}

void tw__fire_keep(tw_world* world, tw_id fire, double seconds) {
    tw__fire_record* record = tw__pool_get(&world->fire->records, fire);
    const uint64_t step = world->step + 2 + tw__steps_for(world, seconds);
    if (record && record->kept_until < step) {
        record->kept_until = step;
    }
}

tw__fire_status tw__fire_status_of(const tw_world* world, tw_id fire) {
    const tw__fire_record* record = tw__pool_get(&world->fire->records, fire);
    if (!record) {
        return TW__FIRE_ENDED;
    }
    return record->is_stopped ? TW__FIRE_STOPPED : TW__FIRE_SPREADING;
}

bool tw__fire_may_light(const tw_world* world, tw_id fire, uint32_t layer, int32_t x, int32_t z) {
    const tw__fire_record* record = tw__pool_get(&world->fire->records, fire);
    return record && tw__fire_allows(world, record, x, z, tw__fire_now(world), false) &&
           !tw__fire_is_protected(world, layer, x, z);
}
