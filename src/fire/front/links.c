/* Links join a burning cell to its 8 neighbors, so that fire always finds the next cell. */
#include "fire/front/offer.h"

#include "space/ground/paint.h"

enum { AROUND = 9, CENTER = 4 };

static int32_t offset_x(uint32_t neighbor) {
    return (int32_t)(neighbor % 3) - 1;
}

static int32_t offset_z(uint32_t neighbor) {
    return (int32_t)(neighbor / 3) - 1;
}

/* The heading from the center to each neighbor. */
static uint8_t heading_to(uint32_t neighbor) {
    if (offset_x(neighbor) == 0) {
        return tw__heading_of(offset_z(neighbor) > 0 ? TW__TO_HIGH_Z : TW__TO_LOW_Z, 0);
    }
    return tw__heading_of(offset_x(neighbor) > 0 ? TW__TO_HIGH_X : TW__TO_LOW_X, 0.5F * (float)offset_z(neighbor));
}

/* A cell in the next tile, which is woken only if `wakes`. */
static tw__place place_beyond(tw_world* world, tw__place center, uint32_t neighbor, bool wakes) {
    const uint32_t layer = center.patch->layer;
    const int32_t x = tw__place_x(center) + offset_x(neighbor);
    const int32_t z = tw__place_z(center) + offset_z(neighbor);
    if (!tw__cell_exists(world, x, z) || (!wakes && !tw__patch_find(world, layer, x / TW__TILE, z / TW__TILE))) {
        return (tw__place){0};
    }
    const tw__place place = tw__place_wake(world, layer, x, z);
    if (!place.patch) {
        tw__mark_patch_stale(world, center.patch); /* out of memory: settling tries the links again */
    }
    return place;
}

TW__INLINE tw__place place_beside(tw_world* world, tw__place center, uint32_t neighbor, bool wakes) {
    const uint32_t x = (uint32_t)((int32_t)(center.cell % TW__TILE) + offset_x(neighbor));
    const uint32_t z = (uint32_t)((int32_t)(center.cell / TW__TILE) + offset_z(neighbor));
    if ((x | z) < TW__TILE) {
        return (tw__place){center.patch, z * TW__TILE + x};
    }
    return place_beyond(world, center, neighbor, wakes);
}

static uint32_t bit_if_wall(const tw_world* world, tw__place place, uint32_t neighbor) {
    return place.patch && (tw__site_at(world, place)->flags & TW__SITE_WALL) ? 1U << neighbor : 0;
}

/* Two walls close a diagonal. Bare or wet cells do not, or a diagonal trail would not burn. */
static bool is_closed(uint32_t walls, uint32_t neighbor) {
    const uint32_t between = 1U << (3 + neighbor % 3) | 1U << (neighbor / 3 * 3 + 1);
    return neighbor % 2 == 0 && (walls & between) == between;
}

void tw__link(tw_world* world, const tw__cell* from, tw__place to, tw__tick start, float ticks, uint8_t heading) {
    if (tw__is_wet(world, to)) {
        const uint32_t moments = to.patch->data->sheet.dry[to.cell] - tw__this_moment(world);
        start = tw__now(world) + tw__whole_ticks((float)moments * TW__TICKS_A_MOMENT);
        if (tw__ticks_after(start, from->until) >= 0) {
            return;
        }
    }
    const tw__tick due = start + tw__maxu(tw__whole_ticks(ticks), 1);
    if (tw__offer_is_best(tw__cell_at(to), due, from->until)) {
        tw__take_offer(to, (tw__offer){start, due, from->until, from->fire, heading});
    }
}

/* From center to center, half of the way in each cell. */
static float link_ticks(const tw__ellipse* from, tw__place to, uint32_t neighbor) {
    const tw__vec2 move = {(float)offset_x(neighbor), (float)offset_z(neighbor)};
    const tw__ellipse there = tw__ellipse_at(to);
    return 0.5F * (tw__travel_time(from, move) + tw__travel_time(&there, move));
}

void tw__spread(tw_world* world, tw__place from, tw__tick time, bool throws_rays) {
    tw__place places[AROUND];
    uint32_t walls = 0;
    uint32_t fresh = 0;
    for (uint32_t i = 0; i < AROUND; i++) {
        places[i] = place_beside(world, from, i, true);
        if (places[i].patch) {
            const tw__site* site = tw__site_at(world, places[i]);
            walls |= (uint32_t)((site->flags & TW__SITE_WALL) != 0) << i;
            fresh |= (uint32_t)((site->pace > 0) & (tw__phase(tw__cell_at(places[i])) < TW__WAITING)) << i;
        }
    }
    const tw__ellipse ellipse = tw__ellipse_at(from);
    for (uint32_t left = fresh; left; left &= left - 1) {
        const uint32_t i = tw__lowest_bit(left);
        if (!walls || !is_closed(walls, i)) {
            tw__link(world, tw__cell_at(from), places[i], time, link_ticks(&ellipse, places[i], i), heading_to(i));
        }
    }
    if (throws_rays && fresh) {
        tw__throw_rays(world, from, time, fresh);
    }
    if (tw__layers(world) > 1) {
        tw__spread_to_floors(world, from, time);
    }
}

static bool can_drive(const tw_world* world, tw__place from, tw__place to) {
    const tw__cell* cell = from.patch ? tw__cell_at(from) : NULL;
    return cell && tw__phase(cell) == TW__BURNING && tw__ticks_after(cell->until, tw__now(world)) > 0 &&
           tw__site_at(world, from)->pace > 0 && tw__would_catch(world, to, cell->fire, tw__now(world), true);
}

void tw__relink(tw_world* world, tw__place to) {
    tw__place places[AROUND];
    uint32_t walls = 0;
    for (uint32_t i = 0; i < AROUND; i++) {
        places[i] = place_beside(world, to, i, i % 2 == 1);
        walls |= bit_if_wall(world, places[i], i);
    }
    for (uint32_t i = 0; i < AROUND && tw__is_fresh(world, to); i++) {
        if (i != CENTER && !is_closed(walls, i) && can_drive(world, places[i], to)) {
            const uint32_t back = AROUND - 1 - i;
            const tw__cell* from = tw__cell_at(places[i]);
            const tw__ellipse ellipse = tw__ellipse_at(places[i]);
            /* That neighbor has been heating the cell since it caught. */
            const float spent = (float)tw__ticks_after(tw__now(world), from->since);
            tw__link(world, from, to, tw__now(world), link_ticks(&ellipse, to, back) - spent, heading_to(back));
        }
    }
}
