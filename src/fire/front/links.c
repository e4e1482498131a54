/* Links join a burning cell to its 8 neighbors, so that fire always finds the next cell. */
#include "fire/front/candidate.h"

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

/* A cell in the next tile, which is activated only if `activates`. */
static tw__cell_ref cell_beyond(tw_world* world, tw__cell_ref center, uint32_t neighbor, bool activates) {
    const uint32_t layer = center.tile->layer;
    const int32_t x = tw__ref_x(center) + offset_x(neighbor);
    const int32_t z = tw__ref_z(center) + offset_z(neighbor);
    if (!tw__cell_exists(world, x, z) ||
        (!activates && !tw__fire_tile_find(world, layer, x / TW__TILE, z / TW__TILE))) {
        return (tw__cell_ref){0};
    }
    const tw__cell_ref ref = tw__activate_cell(world, layer, x, z);
    if (!ref.tile) {
        tw__mark_tile_dirty(world, center.tile); /* out of memory: the repair tries the links again */
    }
    return ref;
}

TW__INLINE tw__cell_ref cell_beside(tw_world* world, tw__cell_ref center, uint32_t neighbor, bool activates) {
    const uint32_t x = (uint32_t)((int32_t)(center.cell % TW__TILE) + offset_x(neighbor));
    const uint32_t z = (uint32_t)((int32_t)(center.cell / TW__TILE) + offset_z(neighbor));
    if ((x | z) < TW__TILE) {
        return (tw__cell_ref){center.tile, z * TW__TILE + x};
    }
    return cell_beyond(world, center, neighbor, activates);
}

static uint32_t bit_if_barrier(const tw_world* world, tw__cell_ref ref, uint32_t neighbor) {
    return ref.tile && (tw__properties_at(world, ref)->flags & TW__CELL_IS_BARRIER) ? 1U << neighbor : 0;
}

/* Two barriers close a diagonal. Bare or wet cells do not, or a diagonal trail would not burn. */
static bool is_closed(uint32_t barriers, uint32_t neighbor) {
    const uint32_t between = 1U << (3 + neighbor % 3) | 1U << (neighbor / 3 * 3 + 1);
    return neighbor % 2 == 0 && (barriers & between) == between;
}

TW__INLINE void link_cells(tw_world* world, const tw__burn_state* from, tw__cell_ref to, tw__fire_time start,
                           float ticks, uint8_t heading) {
    if (tw__is_wet(world, to)) {
        const uint32_t timestamps = to.tile->data->bed.dry[to.cell] - tw__timestamp_now(world);
        start = tw__fire_now(world) + tw__whole_ticks((float)timestamps * TW__TICKS_PER_TIMESTAMP);
        if (tw__ticks_after(start, from->until) >= 0) {
            return;
        }
    }
    const tw__fire_time due = start + tw__maxu(tw__whole_ticks(ticks), 1);
    if (tw__candidate_is_best(tw__burn_state_at(to), due, from->until)) {
        tw__take_candidate(to, (tw__arrival_candidate){start, due, from->until, from->fire, heading});
    }
}

void tw__link_cells(tw_world* world, const tw__burn_state* from, tw__cell_ref to, tw__fire_time start, float ticks,
                    uint8_t heading) {
    link_cells(world, from, to, start, ticks, heading);
}

/* From center to center, half of the way in each cell. */
TW__INLINE float link_ticks(const tw__ellipse* from, tw__cell_ref to, uint32_t neighbor) {
    const tw__vec2 move = {(float)offset_x(neighbor), (float)offset_z(neighbor)};
    const tw__ellipse there = tw__ellipse_at(to);
    return 0.5F * (tw__travel_time(from, move) + tw__travel_time(&there, move));
}

void tw__spread(tw_world* world, tw__cell_ref from, tw__fire_time time, bool throws_markers) {
    tw__cell_ref refs[AROUND];
    uint32_t barriers = 0;
    uint32_t fresh = 0;
    for (uint32_t i = 0; i < AROUND; i++) {
        refs[i] = cell_beside(world, from, i, true);
        if (refs[i].tile) {
            const tw__cell_properties* properties = tw__properties_at(world, refs[i]);
            barriers |= (uint32_t)((properties->flags & TW__CELL_IS_BARRIER) != 0) << i;
            fresh |= (uint32_t)((properties->ticks_per_cell > 0) &
                                (tw__cell_phase(tw__burn_state_at(refs[i])) < TW__WAITING))
                     << i;
        }
    }
    const tw__ellipse ellipse = tw__ellipse_at(from);
    for (uint32_t left = fresh; left; left &= left - 1) {
        const uint32_t i = tw__lowest_bit(left);
        if (!barriers || !is_closed(barriers, i)) {
            link_cells(world, tw__burn_state_at(from), refs[i], time, link_ticks(&ellipse, refs[i], i), heading_to(i));
        }
    }
    if (throws_markers && fresh) {
        tw__throw_markers(world, from, time, fresh);
    }
    if (tw__layers(world) > 1) {
        tw__spread_to_floors(world, from, time);
    }
}

static bool can_drive(const tw_world* world, tw__cell_ref from, tw__cell_ref to) {
    const tw__burn_state* cell = from.tile ? tw__burn_state_at(from) : NULL;
    return cell && tw__cell_phase(cell) == TW__BURNING && tw__ticks_after(cell->until, tw__fire_now(world)) > 0 &&
           tw__properties_at(world, from)->ticks_per_cell > 0 &&
           tw__would_catch(world, to, cell->fire, tw__fire_now(world), true);
}

void tw__relink(tw_world* world, tw__cell_ref to) {
    tw__cell_ref refs[AROUND];
    uint32_t barriers = 0;
    for (uint32_t i = 0; i < AROUND; i++) {
        refs[i] = cell_beside(world, to, i, i % 2 == 1);
        barriers |= bit_if_barrier(world, refs[i], i);
    }
    for (uint32_t i = 0; i < AROUND && tw__is_fresh(world, to); i++) {
        if (i != CENTER && !is_closed(barriers, i) && can_drive(world, refs[i], to)) {
            const uint32_t back = AROUND - 1 - i;
            const tw__burn_state* from = tw__burn_state_at(refs[i]);
            const tw__ellipse ellipse = tw__ellipse_at(refs[i]);
            /* That neighbor has been heating the cell since it caught. */
            const float spent = (float)tw__ticks_after(tw__fire_now(world), from->since);
            link_cells(world, from, to, tw__fire_now(world), link_ticks(&ellipse, to, back) - spent, heading_to(back));
        }
    }
}
