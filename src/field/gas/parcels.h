/* The gas in one column. It is a stack of parcels, each of one density between a base and a top. Among walls, a parcel
 * fills one part of one span. Two merge only if they overlap and their bases are about level. */
#ifndef TW_FIELD_GAS_PARCELS_H
#define TW_FIELD_GAS_PARCELS_H

#include "field/gas/barrier.h"

#define TW__THINNEST_GAS 0.5F /* m from base to top, where there is room */
#define TW__DEEPEST_GAS 1e9F
#define TW__LEAST_DEPTH 1e-6F

enum { TW__MAX_PARCELS = 16 };

/* Tiles move in different steps. What crosses into one waits at its edge until its own turn, or seams would show. So a
 * tile has a slot for each column, and then one for the arrivals at each column of each side. */
enum { TW__EDGE_SLOTS = TW__SIDES * TW__GRID_SIDE, TW__GAS_SLOTS = TW__GRID_COLUMNS + TW__EDGE_SLOTS };

static inline uint32_t tw__arrival_slot(uint32_t side, uint32_t across) {
    return TW__GRID_COLUMNS + side * TW__GRID_SIDE + across;
}

/* The column that lies at one side of a tile. */
static inline uint32_t tw__edge_column(uint32_t side, uint32_t across) {
    const uint32_t along = side & 1 ? TW__GRID_SIDE - 1 : 0;
    return side < TW__NORTH ? across * TW__GRID_SIDE + along : along * TW__GRID_SIDE + across;
}

typedef struct tw__gas_parcel {
    float depth; /* m, its amount over the area of a whole column */
    float base;  /* m above the terrain */
    float top;
    uint32_t spots;
} tw__gas_parcel;

typedef struct tw__gas_stack {
    uint32_t count;
    tw__gas_parcel parcels[TW__MAX_PARCELS];
} tw__gas_stack;

/* A tile's data is an array of these, mostly of one: sheet n has parcel n of each slot. An empty slot is all zeros, and
 * is empty in the later sheets too. */
typedef struct tw__gas_sheet {
    float depths[TW__GAS_SLOTS];
    float bases[TW__GAS_SLOTS];
    float tops[TW__GAS_SLOTS];
    uint16_t lacking[TW__GAS_SLOTS]; /* the spots that a parcel does not fill */
} tw__gas_sheet;

static inline uint32_t tw__sheet_count(const tw__grid_tile* tile) {
    const uint32_t size = tw__shared_size(tile->data);
    return size == sizeof(tw__gas_sheet) ? 1 : size / (uint32_t)sizeof(tw__gas_sheet);
}

/* Loops over the sheets of a tile that have a parcel in a slot. */
#define TW__EACH_SHEET(tile, slot, sheet)                                                           \
    for (const tw__gas_sheet *sheet = (tile)->data, *sheet##_end = (sheet) + tw__sheet_count(tile); \
         (sheet) < sheet##_end && (sheet)->depths[slot] > 0; (sheet)++)

static inline tw__gas_parcel tw__parcel_in(const tw__gas_sheet* sheet, uint32_t slot) {
    return (tw__gas_parcel){sheet->depths[slot], sheet->bases[slot], sheet->tops[slot],
                            sheet->lacking[slot] ^ (uint32_t)TW__ALL_SPOTS};
}

static inline void tw__put_parcel(tw__gas_sheet* sheet, uint32_t slot, tw__gas_parcel parcel) {
    sheet->depths[slot] = parcel.depth;
    sheet->bases[slot] = parcel.base;
    sheet->tops[slot] = parcel.top;
    sheet->lacking[slot] = (uint16_t)~parcel.spots;
}

static inline float tw__parcel_height(tw__gas_parcel parcel) {
    return tw__maxf(parcel.top - parcel.base, TW__HEIGHT_MARGIN);
}

/* m, density times height over the spots that it fills. */
static inline float tw__parcel_depth(tw__gas_parcel parcel) {
    return parcel.spots == TW__ALL_SPOTS ? parcel.depth : parcel.depth * 16 / (float)tw__spot_count(parcel.spots);
}

/* `slack` is the meters by which two bases on the ground may differ; see tw__gas_slack. */
TW__INLINE bool tw__parcels_merge(tw__gas_parcel a, tw__gas_parcel b, float slack) {
    const float lower = tw__minf(a.base, b.base);
    const float higher = tw__maxf(a.base, b.base);
    return a.spots == b.spots && higher <= 1.25F * lower + slack && higher < tw__minf(a.top, b.top) - TW__HEIGHT_MARGIN;
}

/* Each height is the mean of the two, weighted by their amounts. */
TW__INLINE tw__gas_parcel tw__merged_parcel(tw__gas_parcel a, tw__gas_parcel b) {
    const float depth = a.depth + b.depth;
    const float share = b.depth / depth;
    return (tw__gas_parcel){tw__minf(depth, TW__DEEPEST_GAS), tw__lerpf(a.base, b.base, share),
                            tw__lerpf(a.top, b.top, share), a.spots};
}

/* Adds a parcel's amount to the nearest one of a full stack. */
void tw__stack_overflow(tw__gas_stack* stack, const tw__gas_parcel* parcel);

/* Adds a parcel that fits its column. */
TW__INLINE void tw__stack_add(tw__gas_stack* stack, tw__gas_parcel parcel, float slack) {
    if (!(parcel.depth > 0)) {
        return;
    }
    for (tw__gas_parcel* present = stack->parcels; present < stack->parcels + stack->count; present++) {
        if (tw__parcels_merge(*present, parcel, slack)) {
            *present = tw__merged_parcel(*present, parcel);
            return;
        }
    }
    if (stack->count < TW__MAX_PARCELS) {
        stack->parcels[stack->count] = parcel;
        stack->parcels[stack->count++].depth = tw__minf(parcel.depth, TW__DEEPEST_GAS);
    } else {
        tw__stack_overflow(stack, &(tw__gas_parcel){parcel.depth, parcel.base, parcel.top, parcel.spots});
    }
}

/* Adds any parcel, divided among the parts and spans of a column that it overlaps. One that is wholly inside walls or
 * solids stays as it is. */
void tw__stack_fit(tw__gas_stack* stack, tw__gas_parcel parcel, const tw__gas_barrier* barrier, int32_t column,
                   float slack);

void tw__read_stack(const tw__grid_tile* tile, uint32_t slot, tw__gas_stack* out_stack);

/* Adds a parcel to a slot, and in a column fits it to the barrier. The tile must be safe to change. False means that
 * memory ran out, and it is as it was. */
bool tw__pour_into_stack(tw_world* world, tw__grid_tile* tile, uint32_t slot, tw__gas_parcel parcel, float slack);

/* The same, with a shortcut for the common single parcel in the open. */
TW__INLINE bool tw__pour(tw_world* world, tw__grid_tile* tile, uint32_t slot, tw__gas_parcel parcel, float slack) {
    const tw__gas_parcel present = tw__parcel_in(tile->data, slot);
    if (tw__has_spans(tile->barrier) || (present.depth > 0 && !tw__parcels_merge(present, parcel, slack))) {
        return tw__pour_into_stack(world, tile, slot, parcel, slack);
    }
    tw__put_parcel(tile->data, slot,
                   tw__merged_parcel(present.depth > 0 ? present : (tw__gas_parcel){.spots = parcel.spots}, parcel));
    return true;
}

static inline int32_t tw__slot_in_apron(uint32_t column) {
    return (int32_t)((column / TW__GRID_SIDE + 1) * TW__APRON + column % TW__GRID_SIDE + 1);
}

#endif
