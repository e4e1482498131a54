/* Sets up a tile's turn, and chooses how to move its gas. */
#include "field/gas/flow.h"

#include "space/ground/wind.h"

#define MOST_VARIANCE 0.5F /* columns squared in one pass; more would leave a checkerboard */
#define MOST_DRIFT 0.95F   /* columns in one pass */

enum { HALF = TW__GRID_SIDE / 2 };

/* The samples are drifts, in columns in one pass. */
static void fill_shares(tw__gas_flow* flow, uint32_t axis, const float samples[9]) {
    const float variance = flow->variance;
    float lines[3][TW__GRID_SIDE];
    for (int32_t i = 0; i < 3 * TW__GRID_SIDE; i++) {
        const int32_t x = i % TW__GRID_SIDE;
        const float* left = &samples[i / TW__GRID_SIDE * 3 + x / HALF];
        lines[i / TW__GRID_SIDE][x] = tw__lerpf(left[0], left[1], ((float)(x % HALF) + 0.5F) / HALF);
    }
    float(*shares)[TW__GRID_COLUMNS] = &flow->shares[2 * axis];
    for (int32_t z = 0; z < TW__GRID_SIDE; z++) {
        const float fraction = ((float)(z % HALF) + 0.5F) / HALF;
        for (int32_t x = 0; x < TW__GRID_SIDE; x++) {
            const float drift = tw__lerpf(lines[z / HALF][x], lines[z / HALF + 1][x], fraction);
            shares[0][z * TW__GRID_SIDE + x] = tw__share_toward(-drift, variance);
            shares[1][z * TW__GRID_SIDE + x] = tw__share_toward(drift, variance);
        }
    }
}

/* Samples the wind every half tile, and divides the turn into as many passes as the wind and diffusion need. */
static void plan_passes(tw__gas_flow* flow, const tw_gas_def* def, float seconds) {
    const tw_world* world = flow->world;
    const float scale = def->wind_response * seconds / (float)TW__COLUMN_SIZE;
    const float variance = 2 * def->diffusion * seconds / (float)(TW__COLUMN_SIZE * TW__COLUMN_SIZE);
    float samples[2][9];
    float greatest = 0;
    for (int32_t i = 0; i < 9; i++) {
        const int32_t half_x = 2 * flow->place.x + i % 3;
        const int32_t half_z = 2 * flow->place.z + i / 3;
        const tw__vec2 wind = tw__wind_at(world, world->def.origin[0] + half_x * (TW__GRID_TILE_SIZE / 2),
                                          world->def.origin[1] + half_z * (TW__GRID_TILE_SIZE / 2));
        samples[0][i] = wind.x * scale;
        samples[1][i] = wind.z * scale;
        greatest = tw__maxf(greatest, tw__maxf(fabsf(samples[0][i]), fabsf(samples[1][i])));
    }
    flow->passes = 1 + (uint32_t)tw__clampf(greatest / MOST_DRIFT + variance / MOST_VARIANCE, 0, 1000);
    const float part = 1 / (float)flow->passes;
    flow->variance = variance * part;
    for (uint32_t axis = 0; axis < 2; axis++) {
        for (int32_t i = 0; i < 9; i++) {
            samples[axis][i] *= part;
        }
        fill_shares(flow, axis, samples[axis]);
    }
}

/* Whether every parcel of a sheet fills its column and would merge with every other. */
static bool is_one_layer(const tw__gas_sheet* sheet, float slack) {
    uint32_t lacking = 0;
    uint32_t is_raised = 0;
    for (uint32_t i = 0; i < TW__GAS_SLOTS; i++) {
        lacking |= sheet->lacking[i];
        is_raised |= sheet->bases[i] > 0;
    }
    if (lacking != 0 || !is_raised) {
        return lacking == 0;
    }
    tw__gas_parcel lowest = {.base = TW__SKY, .top = TW__SKY};
    tw__gas_parcel highest = {.top = TW__SKY};
    for (uint32_t i = 0; i < TW__GAS_SLOTS; i++) {
        if (sheet->depths[i] > 0) {
            lowest.base = tw__minf(lowest.base, sheet->bases[i]);
            lowest.top = tw__minf(lowest.top, sheet->tops[i]);
            highest.base = tw__maxf(highest.base, sheet->bases[i]);
        }
    }
    return tw__parcels_merge(lowest, highest, slack);
}

tw__grid_tile* tw__flow_receiver(const tw__gas_flow* flow, uint32_t side, bool has_any, bool has_thick) {
    const tw__coords place = tw__step_to(flow->place, side);
    if (!has_thick && !(has_any && tw__grid_find(flow->grid, 0, place))) {
        return NULL;
    }
    tw__grid_tile* tile = tw__grid_write(flow->world, flow->grid, 0, place);
    if (!tile) {
        tw__defer_work(flow->world);
    }
    return tile;
}

bool tw__gas_take_turn(tw_world* world, uint32_t gas, tw__coords place) {
    const tw_gas_def* def = tw__gas_def_of(world, gas);
    const float seconds = (float)tw__gas_period(world) * world->step_seconds;
    tw__gas_flow flow;
    flow.world = world;
    flow.grid = &world->gases->grids[gas];
    flow.tile = tw__grid_write(world, flow.grid, 0, place);
    if (!flow.tile || !tw__grid_begin_turn(world, flow.grid, flow.tile)) {
        tw__defer_work(world);
        return true;
    }
    flow.place = place;
    flow.fade = (float)tw__pow(0.5, (double)(seconds / def->half_life));
    flow.rise = def->rise * seconds;
    flow.lift = def->lift * seconds;
    flow.slack = tw__gas_slack(def);
    plan_passes(&flow, def, seconds);
    const bool is_plain = tw__sheet_count(flow.tile) == 1 && !tw__has_spans(flow.tile->barrier) &&
                          is_one_layer(flow.tile->data, flow.slack);
    return is_plain ? tw__flow_one_sheet(&flow) : tw__flow_stacks(&flow);
}
