/* One turn of a tile of gas. Along each axis in turn, every column hands a share of its gas to each of its two
 * neighbors. The shares have the mean that the wind asks for and the variance that diffusion asks for, or the least
 * that the mean allows, so nothing is lost and nothing goes below 0. */
#ifndef TW_FIELD_GAS_FLOW_H
#define TW_FIELD_GAS_FLOW_H

#include "field/gas/state.h"

#define TW__LASTING_DENSITY 5e-4F /* a tile with nothing thicker is dropped */

typedef struct tw__gas_flow {
    tw_world* world;
    tw__grid* grid;
    tw__grid_tile* tile; /* good until gas is sent */
    tw__coords place;
    uint32_t passes;
    float variance; /* columns squared in one pass */
    float fade;     /* the share that is left after the turn */
    float rise;     /* m in the turn */
    float lift;
    float slack;
    float shares[TW__SIDES][TW__GRID_COLUMNS]; /* of a column's gas, that go toward each side in a pass in the open */
} tw__gas_flow;

/* The share of a column's gas that goes toward one side in a pass, given the drift toward that side. */
static inline float tw__share_toward(float drift, float variance) {
    return 0.5F * (tw__maxf(variance + drift * drift, fabsf(drift)) + drift);
}

/* The share of some gas that is high enough to climb a bank. The heights may all have one factor. */
static inline float tw__share_above(float base, float top, float bank) {
    return tw__clampf((top - bank) / (top - base + 1e-30F), 0, 1);
}

/* What moves with the gas and adds up when two parcels merge: its depth, and that times its base and its top. */
enum { TW__DEPTH, TW__BASE_MOMENT, TW__TOP_MOMENT, TW__MOMENTS };

/* Parcels in the open that would all merge with each other, so that they can move without any test. */
typedef struct tw__moving_sheet {
    float moments[TW__MOMENTS][TW__GAS_SLOTS];
    float departures[TW__MOMENTS][TW__EDGE_SLOTS];
} tw__moving_sheet;

/* One pass along an axis, which heeds banks but no spans. */
void tw__move_sheet(const tw__gas_flow* flow, tw__moving_sheet* gas, uint32_t axis);

/* Fades and lifts the gas into a sheet, whose `lacking` is left alone. Returns whether any is thick enough to keep. */
bool tw__settle_sheet(const tw__gas_flow* flow, const tw__moving_sheet* gas, tw__gas_sheet* TW__RESTRICT sheet);

/* Each moves the gas and returns whether any is thick enough to keep. The first is faster, and serves a tile that
 * has no spans and whose parcels all merge. */
bool tw__flow_one_sheet(tw__gas_flow* flow);
bool tw__flow_stacks(tw__gas_flow* flow);

static inline bool tw__parcel_is_thicker(tw__gas_parcel parcel, float density) {
    return parcel.depth > TW__LEAST_DEPTH && parcel.depth > density * (parcel.top - parcel.base);
}

/* The neighbor on one side, ready for arrivals, or null if none of the parcels that leave is worth sending. */
tw__grid_tile* tw__flow_receiver(const tw__gas_flow* flow, uint32_t side, bool has_any, bool has_thick);

#define TW__SPREADING_DENSITY 1e-3F /* thinner gas does not start a tile */

#endif
