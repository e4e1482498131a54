#include "field/gas/parcels.h"

static float gap_between(tw__gas_parcel a, tw__gas_parcel b) {
    return fabsf(a.base - b.base) + (a.spots == b.spots ? 0 : TW__SKY);
}

void tw__stack_overflow(tw__gas_stack* stack, const tw__gas_parcel* parcel) {
    tw__gas_parcel* nearest = stack->parcels;
    for (uint32_t i = 1; i < stack->count; i++) {
        nearest =
            gap_between(stack->parcels[i], *parcel) < gap_between(*nearest, *parcel) ? &stack->parcels[i] : nearest;
    }
    nearest->depth = tw__minf(nearest->depth + parcel->depth, TW__DEEPEST_GAS);
}

/* Adds the pieces with `scale` times their volume as their depth, unless that is 0. Returns the sum of the volumes. */
static float divide(tw__gas_stack* stack, tw__gas_parcel parcel, tw__span_cursor cursor, float scale, float slack) {
    float volume = 0;
    do {
        const float base = tw__maxf(parcel.base, cursor.base);
        const float top = tw__minf(parcel.top, cursor.span->top);
        TW__EACH_PART (top > base ? parcel.spots : 0, cursor.span->open, part) {
            const float piece = (top - base) * (float)tw__spot_count(part & parcel.spots);
            volume += piece;
            tw__stack_add(stack, (tw__gas_parcel){scale * piece, base, top, part}, slack);
        }
    } while (tw__next_span(&cursor, parcel.top - TW__HEIGHT_MARGIN));
    return volume;
}

void tw__stack_fit(tw__gas_stack* stack, tw__gas_parcel parcel, const tw__gas_barrier* barrier, int32_t column,
                   float slack) {
    if (tw__is_all_air(barrier, column)) {
        parcel.spots = TW__ALL_SPOTS;
        tw__stack_add(stack, parcel, slack);
        return;
    }
    const tw__span_cursor cursor = tw__span_over(barrier, column, parcel.base);
    const uint32_t open_spots = parcel.spots & cursor.span->open;
    const uint32_t part = open_spots != 0 ? tw__part_with(open_spots, cursor.span->open) : 0;
    const tw__gas_parcel whole = {parcel.depth, tw__maxf(parcel.base, cursor.base),
                                  tw__minf(parcel.top, cursor.span->top), part};
    if (part != 0 && (open_spots & ~part) == 0 && whole.top > whole.base &&
        parcel.top - TW__HEIGHT_MARGIN <= whole.top) {
        tw__stack_add(stack, whole, slack); /* It lies in one part of one span, as most do. */
        return;
    }
    const float volume = divide(stack, parcel, cursor, 0, slack);
    if (volume > 1e-6F) {
        divide(stack, parcel, cursor, parcel.depth / volume, slack);
    } else {
        tw__stack_add(stack, parcel, slack);
    }
}

void tw__read_stack(const tw__grid_tile* tile, uint32_t slot, tw__gas_stack* out_stack) {
    out_stack->count = 0;
    TW__EACH_SHEET (tile, slot, sheet) {
        out_stack->parcels[out_stack->count++] = tw__parcel_in(sheet, slot);
    }
}

static bool write_stack(tw_world* world, tw__grid_tile* tile, uint32_t slot, const tw__gas_stack* stack) {
    if (stack->count > tw__sheet_count(tile) &&
        !tw__grid_resize(world, tile, stack->count * (uint32_t)sizeof(tw__gas_sheet))) {
        return false;
    }
    for (uint32_t i = 0; i < stack->count; i++) {
        tw__put_parcel((tw__gas_sheet*)tile->data + i, slot, stack->parcels[i]);
    }
    return true;
}

bool tw__pour_into_stack(tw_world* world, tw__grid_tile* tile, uint32_t slot, tw__gas_parcel parcel, float slack) {
    tw__gas_stack stack;
    tw__read_stack(tile, slot, &stack);
    if (slot < TW__GRID_COLUMNS) {
        tw__stack_fit(&stack, parcel, tile->barrier, tw__slot_in_apron(slot), slack);
    } else {
        tw__stack_add(&stack, parcel, slack);
    }
    return write_stack(world, tile, slot, &stack);
}
