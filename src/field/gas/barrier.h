/* What stands in the way of a gas in one tile. */
#ifndef TW_FIELD_GAS_BARRIER_H
#define TW_FIELD_GAS_BARRIER_H

#include "field/grid/survey.h"
#include "field/grid/tiles.h"

#define TW__CLIMB_UNIT 0.125F /* m */

typedef struct tw__gas_barrier {
    uint16_t has_climbs;
    uint16_t first[TW__APRON_COLUMNS + 1];       /* each column's first span; one that is all air has none */
    uint8_t climbs[TW__SIDES][TW__GRID_COLUMNS]; /* the height of the steep bank that rises from a column */
    tw__column_span spans[];
} tw__gas_barrier;

enum { TW__MOST_BARRIER_SIZE = sizeof(tw__gas_barrier) + sizeof(tw__column_span) * TW__APRON_COLUMNS * TW__MAX_SPANS };

bool tw__gas_build_barrier(tw_world* world, tw__tile_address address, uint32_t mask, void** out_barrier);
void tw__gas_transfer_barrier(tw__archive* archive, void* item);

/* Whether any wall, floor or solid counts. A barrier may be null, here and below. */
static inline bool tw__has_spans(const tw__gas_barrier* barrier) {
    return barrier && barrier->first[TW__APRON_COLUMNS] > 0;
}

/* Columns are named by their index in the apron. */
static inline bool tw__is_all_air(const tw__gas_barrier* barrier, int32_t column) {
    return !barrier || barrier->first[column] == barrier->first[column + 1];
}

/* A place in a column's spans. The last of them ends at TW__SKY. */
typedef struct tw__span_cursor {
    const tw__column_span* span;
    float base; /* m above the terrain; 0 only in the first */
} tw__span_cursor;

/* Moves up a span, if there is one that begins below a height. */
static inline bool tw__next_span(tw__span_cursor* cursor, float below) {
    if (cursor->span->top >= tw__minf(below, TW__SKY)) {
        return false;
    }
    cursor->base = cursor->span++->top;
    return true;
}

/* The span that lies just over a height. */
static inline tw__span_cursor tw__span_over(const tw__gas_barrier* barrier, int32_t column, float height) {
    static const tw__column_span air = {TW__SKY, TW__ALL_SPOTS, 0};
    tw__span_cursor cursor = {tw__is_all_air(barrier, column) ? &air : &barrier->spans[barrier->first[column]], 0};
    while (tw__next_span(&cursor, height + TW__HEIGHT_MARGIN)) {
    }
    return cursor;
}

/* Those of some spots from which gas can pass between a span and the one above it. */
static inline uint32_t tw__spots_through(const tw__column_span* lower, uint32_t spots) {
    return spots & lower[0].open & lower[1].open & ~(uint32_t)lower->roofed;
}

/* These take a spot in a tile or its apron. Its ceiling is the height at which a floor or the underside of something
 * covers it. Its clearing is the height at which it opens, or TW__SKY if it is open already or a floor comes first. */
float tw__gas_ceiling(const tw__grid_tile* tile, tw__coords spot, float height);
float tw__gas_clearing(const tw__grid_tile* tile, tw__coords spot, float height);

/* As tw__find_exits, for a point in a tile. */
uint32_t tw__gas_find_exits(const tw_world* world, const tw__grid* grid, const tw__grid_tile* tile,
                            const double point[2], float height, int32_t reach, tw__coords out_exits[TW__SIDES]);

#endif
