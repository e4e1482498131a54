/* Moves a single layer of gas in the open, in loops that a compiler turns into vector code. */
#include "base/math/simd.h"
#include "field/gas/flow.h"

enum { SIDE = TW__GRID_SIDE, COLUMNS = TW__GRID_COLUMNS };

/* A value for each column in both directions of an axis, with a row to spare on each end. */
typedef struct handover {
    float values[2][SIDE + COLUMNS + SIDE];
} handover;

static void climb_banks(const tw__gas_flow* flow, const tw__moving_sheet* gas, uint32_t side,
                        float* TW__RESTRICT shares) {
    const tw__gas_barrier* barrier = flow->tile->barrier;
    for (uint32_t i = 0; i < COLUMNS; i++) {
        const float bank = TW__CLIMB_UNIT * (float)barrier->climbs[side][i] * gas->moments[TW__DEPTH][i];
        shares[i] = flow->shares[side][i] *
                    tw__share_above(gas->moments[TW__BASE_MOMENT][i], gas->moments[TW__TOP_MOMENT][i], bank);
    }
}

/* Swaps what leaves the tile at one side for what arrives there. */
TW__INLINE void cross_edge(tw__moving_sheet* gas, uint32_t moment, uint32_t side, float part, handover* moved) {
    for (uint32_t across = 0; across < SIDE; across++) {
        const uint32_t column = tw__edge_column(side, across);
        gas->departures[moment][side * SIDE + across] += moved->values[side & 1][SIDE + column];
        moved->values[side & 1][SIDE + column] = 0;
        gas->moments[moment][column] += gas->moments[moment][tw__arrival_slot(side, across)] * part;
    }
}

TW__INLINE void pass(const tw__gas_flow* flow, tw__moving_sheet* TW__RESTRICT gas, uint32_t axis) {
    const tw__gas_barrier* barrier = flow->tile->barrier;
    const float* shares[2];
    float climbing[2][COLUMNS];
    handover moved;
    for (uint32_t end = 0; end < 2; end++) {
        shares[end] = flow->shares[2 * axis + end];
        if (barrier && barrier->has_climbs) {
            climb_banks(flow, gas, 2 * axis + end, climbing[end]);
            shares[end] = climbing[end];
        }
    }
    memset(&moved.values[0][SIDE + COLUMNS], 0, SIDE * sizeof(float));
    memset(moved.values[1], 0, SIDE * sizeof(float));
    const float* from_ahead = &moved.values[0][SIDE + (axis == 0 ? 1 : SIDE)];
    const float* from_behind = &moved.values[1][SIDE - (axis == 0 ? 1 : SIDE)];
    for (uint32_t moment = 0; moment < TW__MOMENTS; moment++) {
        float* values = gas->moments[moment];
        TW__UNROLL
        for (uint32_t i = 0; i < COLUMNS; i++) {
            const float value = values[i];
            const float back = shares[0][i];
            const float forth = shares[1][i];
            moved.values[0][SIDE + i] = value * back;
            moved.values[1][SIDE + i] = value * forth;
            values[i] = value * (1 - (back + forth));
        }
        cross_edge(gas, moment, 2 * axis, 1 / (float)flow->passes, &moved);
        cross_edge(gas, moment, 2 * axis + 1, 1 / (float)flow->passes, &moved);
        TW__UNROLL
        for (uint32_t i = 0; i < COLUMNS; i++) {
            values[i] += from_ahead[i] + from_behind[i];
        }
    }
}

void tw__move_sheet(const tw__gas_flow* flow, tw__moving_sheet* gas, uint32_t axis) {
    /* A constant axis gives each its own code. */
    if (axis == 0) {
        pass(flow, gas, 0);
    } else {
        pass(flow, gas, 1);
    }
}

bool tw__settle_sheet(const tw__gas_flow* flow, const tw__moving_sheet* gas, tw__gas_sheet* TW__RESTRICT sheet) {
    const float fade = flow->fade;
    const float rise = flow->rise;
    const float lift = flow->lift;
    for (uint32_t i = 0; i < COLUMNS; i++) {
        const float inverse = 1 / (gas->moments[TW__DEPTH][i] + 1e-20F);
        sheet->depths[i] = tw__minf(gas->moments[TW__DEPTH][i] * fade, TW__DEEPEST_GAS);
        sheet->bases[i] = gas->moments[TW__BASE_MOMENT][i] * inverse + lift;
        sheet->tops[i] = gas->moments[TW__TOP_MOMENT][i] * inverse + rise;
    }
    for (uint32_t i = 0; i < COLUMNS; i++) {
        const float wanted = tw__maxf(sheet->tops[i], sheet->bases[i] + TW__THINNEST_GAS);
        sheet->tops[i] = tw__maxf(tw__minf(wanted, TW__SKY), TW__THINNEST_GAS);
    }
    uint32_t lasting = 0;
    for (uint32_t i = 0; i < COLUMNS; i++) {
        const float base = tw__maxf(tw__minf(sheet->bases[i], sheet->tops[i] - TW__THINNEST_GAS), 0);
        const float kept = sheet->depths[i] > TW__LEAST_DEPTH ? 1.0F : 0.0F;
        lasting += sheet->depths[i] > TW__LASTING_DENSITY * (sheet->tops[i] - base);
        sheet->depths[i] *= kept;
        sheet->bases[i] = base * kept;
        sheet->tops[i] *= kept;
    }
    for (uint32_t i = COLUMNS; i < TW__GAS_SLOTS; i++) {
        sheet->depths[i] = sheet->bases[i] = sheet->tops[i] = 0;
    }
    return lasting > 0;
}

/* The neighbor has mostly taken in the last arrivals, so the new ones are simply copied. */
static void deliver(const tw__gas_flow* flow, tw__grid_tile* receiver, uint32_t first_slot, float edge[3][SIDE]) {
    tw__gas_sheet* sheet = receiver->data;
    uint32_t is_waiting = 0;
    for (uint32_t i = 0; i < SIDE; i++) {
        is_waiting |= sheet->depths[first_slot + i] > 0;
    }
    if (!is_waiting) {
        memcpy(&sheet->depths[first_slot], edge[0], sizeof edge[0]);
        memcpy(&sheet->bases[first_slot], edge[1], sizeof edge[1]);
        memcpy(&sheet->tops[first_slot], edge[2], sizeof edge[2]);
    }
    for (uint32_t i = 0; is_waiting && i < SIDE; i++) {
        const tw__gas_parcel parcel = {edge[0][i], edge[1][i], edge[2][i], TW__ALL_SPOTS};
        if (!tw__pour_into_stack(flow->world, receiver, first_slot + i, parcel, flow->slack)) {
            tw__defer_work(flow->world);
        }
    }
}

static void send(const tw__gas_flow* flow, const tw__moving_sheet* gas, uint32_t side) {
    float edge[3][SIDE]; /* depths, bases and tops */
    uint32_t has_any = 0;
    uint32_t has_thick = 0;
    for (uint32_t i = 0; i < SIDE; i++) {
        const float depth = gas->departures[TW__DEPTH][side * SIDE + i];
        const float kept = depth > TW__LEAST_DEPTH ? 1.0F : 0.0F;
        const float inverse = kept / (fabsf(depth) + 1e-20F);
        edge[0][i] = fabsf(depth) * kept;
        edge[1][i] = fabsf(gas->departures[TW__BASE_MOMENT][side * SIDE + i]) * inverse;
        edge[2][i] = fabsf(gas->departures[TW__TOP_MOMENT][side * SIDE + i]) * inverse;
    }
    for (uint32_t i = 0; i < SIDE; i++) {
        edge[0][i] = tw__minf(edge[0][i], TW__DEEPEST_GAS);
        has_any |= edge[0][i] > 0;
        has_thick |= edge[0][i] > TW__SPREADING_DENSITY * (edge[2][i] - edge[1][i]);
    }
    tw__grid_tile* receiver = tw__flow_receiver(flow, side, has_any, has_thick);
    if (receiver) {
        deliver(flow, receiver, tw__arrival_slot(side ^ 1, 0), edge);
    }
}

bool tw__flow_one_sheet(tw__gas_flow* flow) {
    tw__gas_sheet* sheet = flow->tile->data;
    tw__moving_sheet gas;
    for (uint32_t i = 0; i < TW__GAS_SLOTS; i++) {
        gas.moments[TW__DEPTH][i] = sheet->depths[i];
        gas.moments[TW__BASE_MOMENT][i] = sheet->depths[i] * sheet->bases[i];
        gas.moments[TW__TOP_MOMENT][i] = sheet->depths[i] * sheet->tops[i];
    }
    memset(gas.departures, 0, sizeof gas.departures);
    for (uint32_t i = 0; i < 2 * flow->passes; i++) {
        tw__move_sheet(flow, &gas, i % 2);
    }
    const bool lasts = tw__settle_sheet(flow, &gas, sheet);
    for (uint32_t side = 0; side < TW__SIDES; side++) {
        send(flow, &gas, side);
    }
    return lasts;
}
