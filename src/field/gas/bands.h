/* Sorts the parcels of a tile's open columns into bands of height, each of which moves as one sheet. */
#ifndef TW_FIELD_GAS_BANDS_H
#define TW_FIELD_GAS_BANDS_H

#include "field/gas/flow.h"

enum { TW__MAX_BANDS = 8 };

/* The extremes among a band's parcels. */
typedef struct tw__band_limits {
    float lowest_base;
    float highest_base;
    float lowest_top;
} tw__band_limits;

typedef struct tw__gas_bands {
    uint32_t count;
    uint32_t latest; /* the one that took the last parcel, and will mostly take the next */
    tw__band_limits limits[TW__MAX_BANDS];
    tw__moving_sheet sheets[TW__MAX_BANDS];
} tw__gas_bands;

/* Widens a band for a parcel, unless that would not merge with all of the band's. */
TW__INLINE bool tw__band_admits(tw__band_limits* limits, tw__gas_parcel parcel, float slack) {
    const tw__band_limits wider = {tw__minf(limits->lowest_base, parcel.base),
                                   tw__maxf(limits->highest_base, parcel.base),
                                   tw__minf(limits->lowest_top, parcel.top)};
    if (!tw__parcels_merge((tw__gas_parcel){.base = wider.lowest_base, .top = wider.lowest_top},
                           (tw__gas_parcel){.base = wider.highest_base, .top = wider.lowest_top}, slack)) {
        return false;
    }
    *limits = wider;
    return true;
}

/* Makes `latest` the first band that admits a parcel, or a new one. False if there is no room for that. */
static inline bool tw__find_band(tw__gas_bands* bands, tw__gas_parcel parcel, float slack) {
    uint32_t band = 0;
    while (band < bands->count && !tw__band_admits(&bands->limits[band], parcel, slack)) {
        band++;
    }
    if (band == TW__MAX_BANDS) {
        return false;
    }
    if (band == bands->count) {
        bands->limits[bands->count++] = (tw__band_limits){parcel.base, parcel.base, parcel.top};
        memset(&bands->sheets[band], 0, sizeof bands->sheets[band]);
    }
    bands->latest = band;
    return true;
}

/* Adds a parcel to a slot. False if no band can take it. */
TW__INLINE bool tw__bands_add(tw__gas_bands* bands, uint32_t slot, tw__gas_parcel parcel, float slack) {
    const tw__band_limits* limits = &bands->limits[bands->latest];
    const bool is_within = bands->count > 0 && parcel.base >= limits->lowest_base &&
                           parcel.base <= limits->highest_base && parcel.top >= limits->lowest_top;
    if (!is_within && !tw__find_band(bands, parcel, slack)) {
        return false;
    }
    tw__moving_sheet* sheet = &bands->sheets[bands->latest];
    sheet->moments[TW__DEPTH][slot] += parcel.depth;
    sheet->moments[TW__BASE_MOMENT][slot] += parcel.depth * parcel.base;
    sheet->moments[TW__TOP_MOMENT][slot] += parcel.depth * parcel.top;
    return true;
}

/* Adds the parcel that has some moments to a stack, unless it is so slight that they have lost its heights. */
TW__INLINE void tw__stack_add_moments(tw__gas_stack* stack, float depth, float base_moment, float top_moment,
                                      float slack) {
    if (depth > 1e-20F) {
        tw__stack_add(stack, (tw__gas_parcel){depth, base_moment / depth, top_moment / depth, TW__ALL_SPOTS}, slack);
    }
}

/* Moves all that the bands have in a column to a stack. */
static inline void tw__bands_take(tw__gas_bands* bands, uint32_t column, tw__gas_stack* stack, float slack) {
    for (uint32_t band = 0; band < bands->count; band++) {
        float(*moments)[TW__GAS_SLOTS] = bands->sheets[band].moments;
        tw__stack_add_moments(stack, moments[TW__DEPTH][column], moments[TW__BASE_MOMENT][column],
                              moments[TW__TOP_MOMENT][column], slack);
        moments[TW__DEPTH][column] = moments[TW__BASE_MOMENT][column] = moments[TW__TOP_MOMENT][column] = 0;
    }
}

#endif
