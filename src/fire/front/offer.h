/* Rays and links both only offer an idle cell a time of arrival, and the soonest drives its heat. Every offer is a path
 * that fire could really take, so an error makes the front late and never carries it through a wall. */
#ifndef TW_FIRE_FRONT_OFFER_H
#define TW_FIRE_FRONT_OFFER_H

#include "fire/cells/site.h"

/* The sides of a cell. */
enum { TW__TO_HIGH_X, TW__TO_LOW_X, TW__TO_HIGH_Z, TW__TO_LOW_Z, TW__SIDES };

/* A heading is the point where a way from the center leaves the cell: a side, and a place along it. */
enum { TW__HEADINGS_A_SIDE = 63, TW__HEADING_VERTICAL = 255 };

typedef struct tw__offer {
    tw__tick start;
    tw__tick due;
    tw__tick until;
    uint16_t fire;
    uint8_t heading;
} tw__offer;

/* `along` runs from -0.5 to 0.5. */
static inline uint8_t tw__heading_of(uint32_t side, float along) {
    const float place = tw__clampf(along + 0.5F, 0, 1) * (TW__HEADINGS_A_SIDE - 1) + 0.5F;
    return (uint8_t)(side * TW__HEADINGS_A_SIDE + (uint32_t)(int32_t)place);
}

static inline tw__vec2 tw__heading_vector(uint32_t heading) {
    const uint32_t side = heading / TW__HEADINGS_A_SIDE;
    const float out = side % 2 ? -0.5F : 0.5F;
    const float along = (float)(heading % TW__HEADINGS_A_SIDE) / (TW__HEADINGS_A_SIDE - 1) - 0.5F;
    return side < TW__TO_HIGH_Z ? (tw__vec2){out, along} : (tw__vec2){along, out};
}

/* An offer that would arrive too late is kept for want of a better one, since the wind may yet turn. */
static inline bool tw__offer_is_best(const tw__cell* cell, tw__tick due, tw__tick until) {
    const bool holds = tw__ticks_after(due, until) <= 0;
    const bool held = tw__ticks_after(cell->due, cell->until) <= 0;
    const bool is_sooner = tw__ticks_after(due, cell->due) < 0;
    const bool is_better = (holds > held) | ((holds == held) & is_sooner);
    const uint32_t phase = tw__phase(cell);
    return (phase == TW__IDLE) | ((phase == TW__OFFERED) & is_better);
}

static inline void tw__take_offer(tw__place place, tw__offer offer) {
    tw__cell* cell = tw__cell_at(place);
    cell->since = tw__phase(cell) == TW__IDLE ? offer.start : tw__sooner(cell->since, offer.start);
    cell->due = offer.due;
    cell->until = offer.until;
    cell->fire = offer.fire;
    cell->heading = offer.heading;
    cell->flags = (uint8_t)((cell->flags & TW__TOUCHED) | TW__OFFERED);
    tw__set_timer(place, tw__sooner(offer.due, offer.until));
}

/* Offers a fresh cell a way from a burning one, which takes `ticks` from `start` or from when the cell is dry. */
void tw__link(tw_world* world, const tw__cell* from, tw__place to, tw__tick start, float ticks, uint8_t heading);

#endif
