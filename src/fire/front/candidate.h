/* Markers and links propose times of arrival to an idle cell, and the soonest of these candidates lights it. Each is a
 * path that fire could really take, so an error makes the front late and never carries it through a wall. */
#ifndef TW_FIRE_FRONT_CANDIDATE_H
#define TW_FIRE_FRONT_CANDIDATE_H

#include "fire/front/front.h"

/* The sides of a cell. */
enum { TW__TO_HIGH_X, TW__TO_LOW_X, TW__TO_HIGH_Z, TW__TO_LOW_Z, TW__SIDES };

/* A heading is the point where a way from the center leaves the cell: a side, and a place along it. */
enum { TW__HEADINGS_A_SIDE = 63, TW__HEADING_VERTICAL = 255 };

typedef struct tw__arrival_candidate {
    tw__fire_time start;
    tw__fire_time due;
    tw__fire_time until;
    uint16_t fire;
    uint8_t heading;
} tw__arrival_candidate;

/* `along` runs from -0.5 to 0.5. */
static inline uint8_t tw__heading_of(uint32_t side, float along) {
    const float position = tw__clampf(along + 0.5F, 0, 1) * (TW__HEADINGS_A_SIDE - 1) + 0.5F;
    return (uint8_t)(side * TW__HEADINGS_A_SIDE + (uint32_t)(int32_t)position);
}

static inline tw__vec2 tw__vector_of_heading(uint32_t heading) {
    const uint32_t side = heading / TW__HEADINGS_A_SIDE;
    const float out = side % 2 ? -0.5F : 0.5F;
    const float along = (float)(heading % TW__HEADINGS_A_SIDE) / (TW__HEADINGS_A_SIDE - 1) - 0.5F;
    return side < TW__TO_HIGH_Z ? (tw__vec2){out, along} : (tw__vec2){along, out};
}

/* A candidate that would arrive too late is kept for want of a better one, since the wind may yet turn. */
static inline bool tw__candidate_is_best(const tw__burn_state* cell, tw__fire_time due, tw__fire_time until) {
    const bool holds = tw__ticks_after(due, until) <= 0;
    const bool held = tw__ticks_after(cell->due, cell->until) <= 0;
    const bool is_sooner = tw__ticks_after(due, cell->due) < 0;
    const bool is_better = (holds > held) | ((holds == held) & is_sooner);
    const uint32_t phase = tw__cell_phase(cell);
    return (phase == TW__IDLE) | ((phase == TW__PREHEATING) & is_better);
}

static inline void tw__take_candidate(tw__cell_ref ref, tw__arrival_candidate candidate) {
    tw__burn_state* cell = tw__burn_state_at(ref);
    cell->since = tw__cell_phase(cell) == TW__IDLE ? candidate.start : tw__sooner(cell->since, candidate.start);
    cell->due = candidate.due;
    cell->until = candidate.until;
    cell->fire = candidate.fire;
    cell->heading = candidate.heading;
    cell->flags = (uint8_t)((cell->flags & TW__TOUCHED) | TW__PREHEATING);
    tw__set_timer(ref, tw__sooner(candidate.due, candidate.until));
}

/* Proposes an arrival at a fresh cell from a burning one, `ticks` after `start` or after the cell has dried. */
void tw__link_cells(tw_world* world, const tw__burn_state* from, tw__cell_ref to, tw__fire_time start, float ticks,
                    uint8_t heading);

#endif
