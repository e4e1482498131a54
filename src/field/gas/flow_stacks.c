/* Moves gas that lies in several layers or among walls, floors and solids. In and beside a column that has spans it
 * goes parcel by parcel, and elsewhere in bands. */
#include "field/gas/bands.h"

#define FAINT_DENSITY 1e-4F /* too thin to see, and a fifth of what keeps a tile */

enum { SIDE = TW__GRID_SIDE, COLUMNS = TW__GRID_COLUMNS };

struct tw__gas_scratch {
    tw__gas_stack columns[2][COLUMNS]; /* before and after a pass */
    tw__gas_stack arrivals[TW__EDGE_SLOTS];
    tw__gas_stack departures[TW__SIDES][SIDE];
    tw__gas_bands bands;
};

void tw__gas_free_scratch(tw_world* world) {
    tw__free(tw__memory_of(world), world->gases->scratch, sizeof(tw__gas_scratch));
}

static void empty_all(tw__gas_stack* stacks, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        stacks[i].count = 0;
    }
}

/* The column in the apron that a slot's gas is in, or arrives in. */
static int32_t column_of_slot(uint32_t slot) {
    return tw__slot_in_apron(slot < COLUMNS ? slot : tw__edge_column((slot - COLUMNS) / SIDE, slot % SIDE));
}

/* Sorts a sheet into bands and stacks, and returns whether any is in stacks. The barrier may have changed since the gas
 * came. */
static bool take_in(const tw__gas_flow* flow, const tw__gas_sheet* sheet, tw__gas_scratch* scratch) {
    const tw__gas_barrier* barrier = flow->tile->barrier;
    const bool has_spans = tw__has_spans(barrier);
    const float slack = flow->slack;
    bool has_stacks = false;
    for (uint32_t slot = 0; slot < TW__GAS_SLOTS; slot++) {
        if (sheet->depths[slot] > 0 && ((has_spans && !tw__is_all_air(barrier, column_of_slot(slot))) ||
                                        !tw__bands_add(&scratch->bands, slot, tw__parcel_in(sheet, slot), slack))) {
            tw__gas_stack* stack = slot < COLUMNS ? &scratch->columns[0][slot] : &scratch->arrivals[slot - COLUMNS];
            tw__stack_fit(stack, tw__parcel_in(sheet, slot), barrier, column_of_slot(slot), slack);
            has_stacks = true;
        }
    }
    return has_stacks;
}

/* Whether a floor lies over most of some spots, above a span. */
static bool is_covered(tw__span_cursor cursor, uint32_t spots) {
    uint32_t exposed = spots;
    do {
        exposed &= ~(uint32_t)cursor.span->roofed;
    } while (tw__next_span(&cursor, TW__SKY));
    return 2 * tw__spot_count(exposed) < tw__spot_count(spots);
}

/* A bit for each straight line of spots across a column, along an axis, that is open all the way. */
static uint32_t lanes_of(uint32_t open, uint32_t axis) {
    return axis == 0 ? open & open >> 1 & open >> 2 & open >> 3 & TW__WEST_SPOTS
                     : open & open >> 4 & open >> 8 & open >> 12;
}

/* Under a floor, wind blows only along a straight way that nothing blocks and that leads into the open, as under a
 * bridge. Such a way is followed to the edge of the apron. */
static TW__NOINLINE bool is_sheltered(const tw__gas_barrier* barrier, int32_t column, uint32_t axis,
                                      tw__gas_parcel parcel) {
    if (!is_covered(tw__span_over(barrier, column, parcel.base), parcel.spots)) {
        return false;
    }
    const int32_t along = axis == 0 ? column % TW__APRON : column / TW__APRON;
    uint32_t lanes = lanes_of(parcel.spots, axis);
    bool leads_out = false;
    for (int32_t step = -1; step <= 1; step += 2) {
        bool is_out = false;
        for (int32_t i = step; lanes != 0 && !is_out && (uint32_t)(along + i) < TW__APRON; i += step) {
            const tw__span_cursor cursor =
                tw__span_over(barrier, column + i * (axis == 0 ? 1 : TW__APRON), parcel.base);
            lanes &= lanes_of(cursor.span->open, axis);
            is_out = !is_covered(cursor, TW__ALL_SPOTS);
        }
        leads_out |= is_out;
    }
    return lanes == 0 || !leads_out;
}

/* Hands over what fits through the openings toward a neighbor, and returns its depth. An opening passes gas by its
 * width, so that densities level out, but no faster than the smaller of the two parts can bear. */
static TW__NOINLINE float hand_over(const tw__gas_flow* flow, tw__gas_parcel parcel, uint32_t side, int32_t neighbor,
                                    tw__gas_stack* target) {
    const tw__gas_barrier* barrier = flow->tile->barrier;
    const uint32_t facing = tw__facing_spots(parcel.spots, side);
    const uint32_t area = tw__spot_count(parcel.spots);
    const float density = parcel.depth / (tw__parcel_height(parcel) * (float)area);
    float handed = 0;
    tw__span_cursor cursor = tw__span_over(barrier, neighbor, parcel.base);
    do {
        const float base = tw__maxf(parcel.base, cursor.base);
        const float top = tw__minf(parcel.top, cursor.span->top);
        TW__EACH_PART (top > base + 2 * TW__HEIGHT_MARGIN ? facing : 0, cursor.span->open, part) {
            const uint32_t opening = tw__minu(4 * tw__spot_count(part & facing), tw__minu(area, tw__spot_count(part)));
            const float depth = density * (top - base) * (float)opening;
            tw__stack_add(target, (tw__gas_parcel){depth, base, top, part}, flow->slack);
            handed += depth;
        }
    } while (tw__next_span(&cursor, parcel.top));
    return handed;
}

/* Moves a share of a parcel toward one side, and returns the depth that has gone. */
TW__INLINE float move_share(const tw__gas_flow* flow, tw__gas_parcel parcel, bool feels_wind, uint32_t column,
                            uint32_t side, tw__gas_stack* after) {
    const tw__gas_barrier* barrier = flow->tile->barrier;
    const int32_t step = side & 1 ? 1 : -1;
    const bool is_along_x = side < TW__NORTH;
    parcel.depth *= feels_wind ? flow->shares[side][column] : tw__share_toward(0, flow->variance);
    if (barrier && barrier->climbs[side][column] > 0) {
        parcel.depth *= tw__share_above(parcel.base, parcel.top, TW__CLIMB_UNIT * (float)barrier->climbs[side][column]);
    }
    if (!(parcel.depth > TW__LEAST_DEPTH)) {
        return 0;
    }
    const uint32_t across = is_along_x ? column / SIDE : column % SIDE;
    const int32_t neighbor = tw__slot_in_apron(column) + step * (is_along_x ? 1 : TW__APRON);
    tw__gas_stack* target = column == tw__edge_column(side, across)
                                ? &flow->world->gases->scratch->departures[side][across]
                                : &after[(int32_t)column + step * (is_along_x ? 1 : SIDE)];
    if (parcel.spots != TW__ALL_SPOTS || !tw__is_all_air(barrier, neighbor)) {
        return hand_over(flow, parcel, side, neighbor, target);
    }
    tw__stack_add(target, parcel, flow->slack);
    return parcel.depth;
}

TW__INLINE void move_parcel(const tw__gas_flow* flow, tw__gas_parcel parcel, uint32_t column, uint32_t axis,
                            tw__gas_stack* after) {
    const tw__gas_barrier* barrier = flow->tile->barrier;
    const int32_t in_apron = tw__slot_in_apron(column);
    const bool feels_wind = tw__is_all_air(barrier, in_apron) || !is_sheltered(barrier, in_apron, axis, parcel);
    const float gone = move_share(flow, parcel, feels_wind, column, 2 * axis, after);
    parcel.depth -= gone + move_share(flow, parcel, feels_wind, column, 2 * axis + 1, after);
    tw__stack_add(&after[column], parcel, flow->slack);
}

static void add_arrivals(const tw__gas_flow* flow, uint32_t side, tw__gas_stack* after) {
    for (uint32_t across = 0; across < SIDE; across++) {
        const tw__gas_stack* arrivals = &flow->world->gases->scratch->arrivals[side * SIDE + across];
        for (uint32_t i = 0; i < arrivals->count; i++) {
            tw__gas_parcel parcel = arrivals->parcels[i];
            parcel.depth /= (float)flow->passes;
            tw__stack_add(&after[tw__edge_column(side, across)], parcel, flow->slack);
        }
    }
}

/* Moves the gas that may meet a span in this pass, which it takes out of the bands, and gives them the rest. */
TW__INLINE void move_stacks(const tw__gas_flow* flow, uint32_t axis, tw__gas_scratch* scratch) {
    const tw__gas_barrier* barrier = flow->tile->barrier;
    const int32_t step = axis == 0 ? 1 : TW__APRON;
    tw__gas_stack* after = scratch->columns[!axis];
    empty_all(after, COLUMNS);
    for (uint32_t column = 0; column < COLUMNS; column++) {
        tw__gas_stack* before = &scratch->columns[axis][column];
        const int32_t in_apron = tw__slot_in_apron(column);
        const bool is_clear = tw__is_all_air(barrier, in_apron - step) && tw__is_all_air(barrier, in_apron) &&
                              tw__is_all_air(barrier, in_apron + step);
        if (!is_clear) {
            tw__bands_take(&scratch->bands, column, before, flow->slack);
        }
        for (uint32_t i = 0; i < before->count; i++) {
            if (!is_clear || !tw__bands_add(&scratch->bands, column, before->parcels[i], flow->slack)) {
                move_parcel(flow, before->parcels[i], column, axis, after);
            }
        }
    }
    add_arrivals(flow, 2 * axis, after);
    add_arrivals(flow, 2 * axis + 1, after);
}

TW__INLINE void pass(const tw__gas_flow* flow, uint32_t axis, bool has_stacks, tw__gas_scratch* scratch) {
    if (has_stacks) {
        move_stacks(flow, axis, scratch);
    }
    for (uint32_t band = 0; band < scratch->bands.count; band++) {
        tw__move_sheet(flow, &scratch->bands.sheets[band], axis);
    }
}

/* Moves the share of a parcel that has risen or sunk `overshoot` meters past the end of its span into `beyond`, as far
 * as `beyond.spots` let it through. */
static void spill(const tw__gas_flow* flow, tw__gas_parcel* parcel, float overshoot, tw__gas_parcel beyond,
                  int32_t column, tw__gas_stack* after) {
    const float opening = (float)tw__spot_count(beyond.spots) / (float)tw__spot_count(parcel->spots);
    beyond.depth = parcel->depth * opening * overshoot / (overshoot + tw__parcel_height(*parcel));
    if (beyond.depth > TW__LEAST_DEPTH) {
        parcel->depth -= beyond.depth;
        tw__stack_fit(after, beyond, flow->tile->barrier, column, flow->slack);
    }
}

/* Fades a parcel, and lets it rise or sink within its span and through the openings at that span's ends. */
static void lift_parcel(const tw__gas_flow* flow, tw__gas_parcel parcel, int32_t column, tw__gas_stack* after) {
    const tw__span_cursor cursor = tw__span_over(flow->tile->barrier, column, parcel.base);
    const tw__column_span* span = cursor.span;
    const float thinnest = tw__minf(tw__minf(tw__parcel_height(parcel), TW__THINNEST_GAS), span->top - cursor.base);
    const float base = parcel.base + flow->lift;
    const float top = tw__maxf(parcel.top + flow->rise, base + thinnest);
    parcel.depth *= flow->fade;
    parcel.top = tw__clampf(top, cursor.base + thinnest, span->top);
    parcel.base = tw__maxf(tw__minf(base, parcel.top - thinnest), cursor.base);
    if (top > span->top && span->top < TW__SKY && (flow->rise > 0 || flow->lift > 0)) {
        const float end = tw__minf(tw__maxf(top, span->top + TW__THINNEST_GAS), span[1].top);
        const tw__gas_parcel above = {0, span->top, end, tw__spots_through(span, parcel.spots)};
        spill(flow, &parcel, top - span->top, above, column, after);
    }
    if (base < cursor.base && cursor.base > 0 && flow->lift < 0) {
        const float least = tw__span_over(flow->tile->barrier, column, cursor.base - 2 * TW__HEIGHT_MARGIN).base;
        const float end = tw__maxf(tw__minf(base, cursor.base - TW__THINNEST_GAS), least);
        const tw__gas_parcel below = {0, end, cursor.base, tw__spots_through(span - 1, parcel.spots)};
        spill(flow, &parcel, cursor.base - base, below, column, after);
    }
    if (parcel.depth > TW__LEAST_DEPTH) {
        tw__stack_add(after, parcel, flow->slack);
    }
}

/* The parcel of a stack with the most gas among those that overlap one of them, which may be that one. */
static tw__gas_parcel* deepest_around(tw__gas_stack* stack, tw__gas_parcel* parcel) {
    tw__gas_parcel* deepest = parcel;
    for (tw__gas_parcel* other = stack->parcels; other < stack->parcels + stack->count; other++) {
        const bool overlaps = (other->spots == parcel->spots) & (tw__maxf(other->base, parcel->base) <
                                                                 tw__minf(other->top, parcel->top) - TW__HEIGHT_MARGIN);
        deepest = (overlaps & (other->depth > deepest->depth)) ? other : deepest;
    }
    return deepest;
}

/* Every roof and wall starts a layer, whose faint remains would cost as much as thick smoke all the way downwind. So a
 * faint parcel gives its gas to a deeper one that it overlaps. */
static void absorb_faint(tw__gas_stack* stack) {
    for (uint32_t i = stack->count; i-- > 0 && stack->count > 1;) {
        tw__gas_parcel* parcel = &stack->parcels[i];
        const bool is_faint = tw__parcel_depth(*parcel) < FAINT_DENSITY * (parcel->top - parcel->base);
        tw__gas_parcel* deepest = is_faint ? deepest_around(stack, parcel) : parcel;
        if (deepest != parcel) {
            deepest->depth = tw__minf(deepest->depth + parcel->depth, TW__DEEPEST_GAS);
            *parcel = stack->parcels[--stack->count];
        }
    }
}

/* Fades and lifts a band, and adds it to the stacks that are stored and sent. */
static void settle_band(const tw__gas_flow* flow, const tw__moving_sheet* band, tw__gas_scratch* scratch) {
    const float slack = flow->slack;
    tw__gas_sheet sheet;
    tw__settle_sheet(flow, band, &sheet);
    for (uint32_t i = 0; i < COLUMNS; i++) {
        tw__stack_add(&scratch->columns[1][i],
                      (tw__gas_parcel){sheet.depths[i], sheet.bases[i], sheet.tops[i], TW__ALL_SPOTS}, slack);
    }
    for (uint32_t i = 0; i < TW__EDGE_SLOTS; i++) {
        if (band->departures[TW__DEPTH][i] > TW__LEAST_DEPTH) {
            tw__stack_add_moments(&scratch->departures[i / SIDE][i % SIDE], band->departures[TW__DEPTH][i],
                                  band->departures[TW__BASE_MOMENT][i], band->departures[TW__TOP_MOMENT][i], slack);
        }
    }
}

/* Fades and lifts all the gas into the second set of columns. Returns the most parcels in any of them. */
static uint32_t lift_all(const tw__gas_flow* flow, tw__gas_scratch* scratch) {
    const tw__gas_stack* before = scratch->columns[0];
    tw__gas_stack* after = scratch->columns[1];
    for (uint32_t column = 0; column < COLUMNS; column++) {
        after[column].count = 0;
        for (uint32_t i = 0; i < before[column].count; i++) {
            lift_parcel(flow, before[column].parcels[i], tw__slot_in_apron(column), &after[column]);
        }
    }
    for (uint32_t band = 0; band < scratch->bands.count; band++) {
        settle_band(flow, &scratch->bands.sheets[band], scratch);
    }
    uint32_t most = 0;
    for (uint32_t column = 0; column < COLUMNS; column++) {
        absorb_faint(&after[column]);
        most = tw__maxu(most, after[column].count);
    }
    return most;
}

static bool has_thicker(const tw__gas_stack* stacks, uint32_t count, float density) {
    for (const tw__gas_stack* stack = stacks; stack < stacks + count; stack++) {
        for (uint32_t i = 0; i < stack->count; i++) {
            if (tw__parcel_is_thicker(stack->parcels[i], density)) {
                return true;
            }
        }
    }
    return false;
}

static void send(const tw__gas_flow* flow, uint32_t side, const tw__gas_stack edge[SIDE]) {
    tw__grid_tile* receiver =
        tw__flow_receiver(flow, side, has_thicker(edge, SIDE, 0), has_thicker(edge, SIDE, TW__SPREADING_DENSITY));
    for (uint32_t across = 0; receiver && across < SIDE; across++) {
        for (uint32_t i = 0; i < edge[across].count; i++) {
            const uint32_t slot = tw__arrival_slot(side ^ 1, across);
            if (!tw__pour_into_stack(flow->world, receiver, slot, edge[across].parcels[i], flow->slack)) {
                tw__defer_work(flow->world);
            }
        }
    }
}

/* False means that memory ran out, and the tile is as it was. */
static bool store(const tw__gas_flow* flow, const tw__gas_stack* stacks, uint32_t most_parcels) {
    const uint32_t size = tw__maxu(most_parcels, 1) * (uint32_t)sizeof(tw__gas_sheet);
    if (!tw__grid_resize(flow->world, flow->tile, size)) {
        return false;
    }
    memset(flow->tile->data, 0, size);
    for (uint32_t column = 0; column < COLUMNS; column++) {
        for (uint32_t i = 0; i < stacks[column].count; i++) {
            tw__put_parcel((tw__gas_sheet*)flow->tile->data + i, column, stacks[column].parcels[i]);
        }
    }
    return true;
}

bool tw__flow_stacks(tw__gas_flow* flow) {
    tw__gases* gases = flow->world->gases;
    gases->scratch = gases->scratch ? gases->scratch : tw__allocate(tw__memory_of(flow->world), sizeof *gases->scratch);
    if (!gases->scratch) {
        tw__defer_work(flow->world);
        return true;
    }
    tw__gas_scratch* scratch = gases->scratch;
    for (uint32_t side = 0; side < TW__SIDES; side++) {
        empty_all(scratch->departures[side], SIDE);
    }
    empty_all(scratch->columns[0], COLUMNS);
    empty_all(scratch->arrivals, TW__EDGE_SLOTS);
    scratch->bands.count = scratch->bands.latest = 0;
    bool has_stacks = tw__has_spans(flow->tile->barrier);
    for (uint32_t i = 0; i < tw__sheet_count(flow->tile); i++) {
        has_stacks |= take_in(flow, (const tw__gas_sheet*)flow->tile->data + i, scratch);
    }
    for (uint32_t i = 0; i < flow->passes; i++) {
        pass(flow, 0, has_stacks, scratch);
        pass(flow, 1, has_stacks, scratch);
    }
    if (!store(flow, scratch->columns[1], lift_all(flow, scratch))) {
        tw__defer_work(flow->world);
        return true;
    }
    for (uint32_t side = 0; side < TW__SIDES; side++) {
        send(flow, side, scratch->departures[side]);
    }
    return has_thicker(scratch->columns[1], COLUMNS, TW__LASTING_DENSITY);
}
