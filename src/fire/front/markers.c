/* Markers give the front its shape. Each runs straight through a cell, and proposes to every idle cell that it enters a
 * time of arrival at the center. The first marker into a cell splits in two, and one that is of no use for a while is
 * dropped. */
#include "fire/front/candidate.h"

enum { FAN = 16, BATCH = 128 };

/* A marker dies after this many useless cells in a row, times its ellipse's ratio, since the flanks of a long one need
 * more markers. It trades cost for accuracy. */
#define MISSES_FOR_A_RATIO 2.01F

#define CHILD_TURN 0.4F /* radians at most, in the frame where the ellipse is a circle */

typedef enum outcome { GOES_ON, HAS_CHILD, DIES, LEAVES } outcome;

/* For each side: the step to the next cell, and the cells of a tile that have none beyond it. */
static const struct {
    int32_t x, z;
    uint32_t edge_mask, edge;
    tw__vec2 flip;
} sides[TW__SIDES] = {
    {1, 0, TW__TILE - 1, TW__TILE - 1, {-1, 1}},
    {-1, 0, TW__TILE - 1, 0, {-1, 1}},
    {0, 1, TW__TILE_CELLS - TW__TILE, TW__TILE_CELLS - TW__TILE, {1, -1}},
    {0, -1, TW__TILE_CELLS - TW__TILE, 0, {1, -1}},
};

static float time_to_edge(float position, float velocity) {
    return (0.5F - position * copysignf(1, velocity)) / (fabsf(velocity) + 1e-20F);
}

/* Runs a marker from where and when it now is to its cell's edge. */
TW__INLINE void aim(tw__front_marker* marker, const tw__ellipse* ellipse) {
    const tw__vec2 velocity = tw__front_velocity(ellipse, marker->normal);
    const float to_x = time_to_edge(marker->exit.x, velocity.x);
    const float to_z = time_to_edge(marker->exit.z, velocity.z);
    const float time = tw__maxf(tw__minf(to_x, to_z), 0); /* rounding can leave it just outside */
    const uint32_t exits_z = to_z <= to_x;
    const uint32_t backward = (uint32_t)(velocity.x < 0) | (uint32_t)(velocity.z < 0) << 1;
    const float speed = 1 / ellipse->ticks_per_cell;
    marker->side = (uint16_t)(2 * exits_z + (backward >> exits_z & 1));
    marker->velocity = (tw__vec2){velocity.x * speed, velocity.z * speed};
    marker->exit = (tw__vec2){marker->exit.x + velocity.x * time, marker->exit.z + velocity.z * time};
    marker->due += tw__whole_ticks(time * ellipse->ticks_per_cell);
}

static tw__vec2 unit(tw__vec2 vector) {
    const float scale = 1 / sqrtf(vector.x * vector.x + vector.z * vector.z);
    return (tw__vec2){vector.x * scale, vector.z * scale};
}

/* A copy of a marker that has just entered a cell, with its normal turned a little. */
static tw__front_marker child_of(const tw_world* world, tw__cell_ref ref, tw__front_marker marker,
                                 const tw__ellipse* ellipse) {
    const float draw = tw__random_signed(tw__cell_random(world, tw__ref_key(ref), TW__PURPOSE('r', 'a', 'y', 's')));
    const tw__vec2 round = tw__round_normal(ellipse, marker.normal);
    const float turn = CHILD_TURN * draw * (round.x * round.x + round.z * round.z) / ellipse->ratio;
    marker.normal =
        unit((tw__vec2){marker.normal.x - turn * marker.normal.z, marker.normal.z + turn * marker.normal.x});
    return marker;
}

/* Whether a marker can be in a cell with known properties. A cell that burns in the marker's own fire becomes what
 * drives it. */
TW__INLINE bool passes(const tw_world* world, tw__cell_ref ref, tw__front_marker* marker) {
    const tw__burn_state* cell = tw__burn_state_at(ref);
    const tw__cell_properties* properties = &ref.tile->data->properties[ref.cell];
    const uint32_t is_own = cell->fire == marker->fire;
    const uint32_t phase = tw__cell_phase(cell);
    const uint32_t drives = 0U - ((phase == TW__BURNING) & is_own);
    marker->until ^= (marker->until ^ cell->until) & drives;
    /* A bit for each phase that stops it, without a branch: a cell that waits, or burns in another fire. */
    const uint32_t stopping = 1U << TW__WAITING | (is_own ^ 1) << TW__BURNING;
    const uint32_t is_stopped = (stopping >> phase | (cell->flags / TW__REFUSED & is_own)) & 1;
    return !is_stopped && properties->ticks_per_cell > 0 && !tw__is_wet(world, ref);
}

/* Proposes the arrival of a marker that has just entered a cell. True if it is the best so far. */
TW__INLINE bool propose_arrival(tw__cell_ref ref, const tw__front_marker* marker, const tw__ellipse* ellipse) {
    const tw__vec2 inward = {-marker->exit.x, -marker->exit.z};
    const tw__fire_time due = marker->due + tw__whole_ticks(tw__travel_time(ellipse, inward));
    if (!tw__candidate_is_best(tw__burn_state_at(ref), due, marker->until)) {
        return false;
    }
    const uint8_t heading = tw__heading_of(marker->side, marker->side < TW__TO_HIGH_Z ? inward.z : inward.x);
    tw__take_candidate(ref, (tw__arrival_candidate){marker->due, due, marker->until, marker->fire, heading});
    return true;
}

/* Takes a marker over its side into a cell, and gives the ellipse to aim it by. */
TW__INLINE outcome enter(const tw_world* world, tw__cell_ref ref, tw__front_marker* marker, tw__ellipse* out_ellipse) {
    tw__properties_at(world, ref);
    if (!passes(world, ref, marker)) {
        return DIES;
    }
    marker->cell = (uint16_t)ref.cell;
    marker->exit = (tw__vec2){marker->exit.x * sides[marker->side].flip.x, marker->exit.z * sides[marker->side].flip.z};
    *out_ellipse = tw__ellipse_at(ref);
    tw__burn_state* cell = tw__burn_state_at(ref);
    const uint8_t misses = marker->misses;
    marker->misses = propose_arrival(ref, marker, out_ellipse) ? 0 : misses + 1;
    if (!(cell->flags & TW__TOUCHED)) {
        cell->flags |= TW__TOUCHED;
        marker->misses = 0;
        ref.tile->head_ticks = tw__minf(ref.tile->head_ticks, tw__head_ticks(out_ellipse));
        return HAS_CHILD;
    }
    return (float)marker->misses < MISSES_FOR_A_RATIO * out_ellipse->ratio ? GOES_ON : DIES;
}

TW__INLINE outcome cross(const tw_world* world, tw__fire_tile* tile, tw__front_marker* marker,
                         tw__ellipse* out_ellipse) {
    if (!passes(world, (tw__cell_ref){tile, marker->cell}, marker) || tw__ticks_after(marker->due, marker->until) > 0) {
        return DIES;
    }
    if ((marker->cell & sides[marker->side].edge_mask) == sides[marker->side].edge) {
        return LEAVES;
    }
    const int32_t next = marker->cell + sides[marker->side].x + sides[marker->side].z * TW__TILE;
    return enter(world, (tw__cell_ref){tile, (uint32_t)next}, marker, out_ellipse);
}

/* Markers move a batch at a time, in stages, so that the long arithmetic of one overlaps with that of the next and no
 * branch waits on it. */
typedef struct batch {
    uint32_t count;
    uint32_t indexes[BATCH];
    tw__ellipse ellipses[BATCH];
} batch;

/* Crosses each marker of `due`, and lists in `entered` those that go on, and their children. */
static void cross_batch(const tw_world* world, tw__fire_tile* tile, uint32_t room, const uint32_t* due, uint32_t count,
                        batch* entered) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        tw__front_marker* marker = &tile->markers[due[i]];
        const outcome result = cross(world, tile, marker, &entered->ellipses[kept]);
        marker->outcome = (uint8_t)result;
        entered->indexes[kept] = due[i];
        kept += result <= HAS_CHILD;
        if (result == HAS_CHILD && tile->marker_count < room && kept + (count - i) < BATCH) {
            entered->ellipses[kept] = entered->ellipses[kept - 1];
            entered->indexes[kept] = tile->marker_count;
            tile->markers[tile->marker_count++] =
                child_of(world, (tw__cell_ref){tile, marker->cell}, *marker, &entered->ellipses[kept]);
            kept++;
        }
    }
    entered->count = kept;
}

/* Returns how many are still due, and lists them. */
static uint32_t aim_batch(tw__front_marker* markers, const batch* entered, tw__fire_time now, uint32_t* due) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < entered->count; i++) {
        aim(&markers[entered->indexes[i]], &entered->ellipses[i]);
    }
    for (uint32_t i = 0; i < entered->count; i++) {
        due[count] = entered->indexes[i];
        count += tw__ticks_after(markers[entered->indexes[i]].due, now) <= 0;
    }
    return count;
}

/* Drops the dead, and puts those that leave after the rest. */
static void sort_out(tw__fire_tile* tile) {
    tw__front_marker* markers = tile->markers;
    for (uint32_t i = tile->marker_count; i-- > 0;) {
        if (markers[i].outcome > HAS_CHILD) {
            const tw__front_marker marker = markers[i];
            markers[i] = markers[--tile->marker_count];
            markers[tile->marker_count] =
                marker.outcome == LEAVES ? marker : markers[tile->marker_count + tile->leaving];
            tile->leaving += marker.outcome == LEAVES;
        }
    }
}

TW__INLINE void prefetch_crossing(const tw__fire_tile_data* data, const tw__front_marker* marker) {
    const uint32_t next =
        (uint32_t)(marker->cell + sides[marker->side].x + sides[marker->side].z * TW__TILE) % TW__TILE_CELLS;
    TW__PREFETCH(&data->cells[marker->cell]);
    TW__PREFETCH(&data->properties[marker->cell]);
    TW__PREFETCH(&data->cells[next]);
    TW__PREFETCH(&data->properties[next]);
}

void tw__move_markers(const tw_world* world, tw__fire_tile* tile) {
    const tw__fire_time now = tw__fire_now(world);
    const uint32_t room = tw__marker_room(tile);
    const uint32_t end = tile->marker_count;
    uint32_t due[BATCH];
    uint32_t count = 0;
    batch entered;
    tw__prefetch_range(tile->markers, end * sizeof *tile->markers);
    for (uint32_t next = 0; next < end || count > 0;) {
        for (; next < end && count < BATCH / 2; next++) {
            due[count] = next;
            count += tw__ticks_after(tile->markers[next].due, now) <= 0;
        }
        for (uint32_t i = 0; i < count; i++) {
            prefetch_crossing(tile->data, &tile->markers[due[i]]);
        }
        cross_batch(world, tile, room, due, count, &entered);
        count = aim_batch(tile->markers, &entered, now, due);
    }
    sort_out(tile);
}

/* The markers that are leaving come after the others, so the first of them moves to the end. */
static void add_marker(tw__fire_tile* tile, tw__front_marker marker, const tw__ellipse* ellipse) {
    if (tile->leaving > 0) {
        tile->markers[tile->marker_count + tile->leaving] = tile->markers[tile->marker_count];
    }
    marker.outcome = GOES_ON;
    aim(&marker, ellipse);
    tile->markers[tile->marker_count++] = marker;
}

void tw__hand_over_marker(tw_world* world, const tw__fire_tile* from, tw__front_marker marker) {
    const int32_t x = (int32_t)(marker.cell % TW__TILE) + sides[marker.side].x;
    const int32_t z = (int32_t)(marker.cell / TW__TILE) + sides[marker.side].z;
    const tw__cell_ref to = tw__activate_cell(world, from->layer, from->x * TW__TILE + x, from->z * TW__TILE + z);
    if (!to.tile || !tw__own_markers(world, to.tile, to.tile->marker_count + to.tile->leaving + 2)) {
        return;
    }
    tw__grow_fire_bounds(world, marker.fire, to.tile->x, to.tile->z);
    tw__ellipse ellipse;
    const outcome result = enter(world, to, &marker, &ellipse);
    if (result != DIES) {
        add_marker(to.tile, marker, &ellipse);
    }
    if (result == HAS_CHILD) {
        add_marker(to.tile, child_of(world, to, marker, &ellipse), &ellipse);
    }
}

/* Keeping the normal is what makes gusts add up correctly. */
void tw__aim_markers(const tw_world* world, tw__fire_tile* tile) {
    const tw__fire_time now = tw__fire_now(world);
    for (uint32_t i = 0; i < tile->marker_count; i++) {
        tw__front_marker* marker = &tile->markers[i];
        const tw__cell_ref ref = {tile, marker->cell};
        if (tw__properties_at(world, ref)->ticks_per_cell == 0) {
            continue;
        }
        const float left = (float)tw__ticks_after(marker->due, now);
        const tw__ellipse ellipse = tw__ellipse_at(ref);
        marker->exit.x = tw__clampf(marker->exit.x - marker->velocity.x * left, -0.5F, 0.5F);
        marker->exit.z = tw__clampf(marker->exit.z - marker->velocity.z * left, -0.5F, 0.5F);
        marker->due = now;
        aim(marker, &ellipse);
    }
}

/* They are evenly spaced around the ellipse, and the first is exactly the head. */
void tw__throw_markers(tw_world* world, tw__cell_ref from, tw__fire_time time, uint32_t fresh) {
    static const float cosines[FAN] = {
        1,  0.92387953F,  0.70710678F,  0.38268343F,  0, -0.38268343F, -0.70710678F, -0.92387953F,
        -1, -0.92387953F, -0.70710678F, -0.38268343F, 0, 0.38268343F,  0.70710678F,  0.92387953F};
    tw__fire_tile* tile = from.tile;
    if (!tw__own_markers(world, tile, tile->marker_count + FAN)) {
        return;
    }
    const tw__burn_state* cell = tw__burn_state_at(from);
    const tw__ellipse ellipse = tw__ellipse_at(from);
    tile->head_ticks = tw__minf(tile->head_ticks, tw__head_ticks(&ellipse));
    for (uint32_t i = 0; i < FAN; i++) {
        const float sine = cosines[(i + 3 * FAN / 4) % FAN];
        tw__front_marker marker = {.due = time, .until = cell->until, .cell = (uint16_t)from.cell, .fire = cell->fire};
        marker.normal = unit(tw__from_axis(&ellipse, cosines[i], ellipse.ratio * sine));
        const int32_t faced = (int32_t)(marker.normal.z + 1.5F) * 3 + (int32_t)(marker.normal.x + 1.5F);
        if (fresh >> faced & 1) {
            add_marker(tile, marker, &ellipse);
        }
    }
}
