/* Moves one tile of gas on by a period. Along each axis in turn, every column hands a share of its gas to each of its
 * two neighbors. The shares have the mean that the wind asks for and the variance that diffusion asks for, or the least
 * that the mean allows, so nothing is lost and nothing goes below 0. */
#include "field/gas/state.h"
#include "space/ground/wind.h"

#define SPREADING_DENSITY 1e-3F /* thinner gas does not start a tile */
#define LASTING_DENSITY 5e-4F   /* a tile with nothing thicker is dropped */
#define LEAST_DEPTH 1e-6F
#define MOST_VARIANCE 0.5F /* columns squared in one pass; more would leave a checkerboard */
#define MOST_DRIFT 0.95F   /* columns in one pass */
#define WALL_MARGIN 0.01F  /* m, so that rounding cannot lift gas over a wall of its own height */

enum { COLUMNS = TW__PLOT_COLUMNS, HALF = TW__PLOT / 2, BACK = 0, FORWARD = 1 };

typedef struct flow {
    const tw_world* world;
    const tw_gas_def* def;
    const tw__plot* plot;
    float seconds;
    uint32_t passes;
    float moments[TW__MOMENTS][COLUMNS];
    float drifts[2][COLUMNS]; /* columns in a period, by axis */
    tw__gas_edge departures[2][2];
} flow;

/* A value for each column in each direction, with room on both ends for the neighbors of the first and last rows. */
typedef struct handover {
    float values[2][TW__PLOT + COLUMNS + TW__PLOT];
} handover;

static uint32_t column_at(int axis, uint32_t along, uint32_t across) {
    return axis == 0 ? across * TW__PLOT + along : along * TW__PLOT + across;
}

static int32_t apron_index(uint32_t column) {
    return (int32_t)((column / TW__PLOT + 1) * TW__APRON + column % TW__PLOT + 1);
}

/* m, the lowest floor that a column's gas lies wholly under, or 0. */
static float ceiling_over(const flow* job, uint32_t column, float top) {
    for (uint32_t floors = job->plot->barrier->floors[apron_index(column)]; floors != 0; floors &= floors - 1) {
        const float elevation = tw__elevation(job->world, tw__lowest_bit(floors));
        if (top <= elevation + WALL_MARGIN) {
            return elevation;
        }
    }
    return 0;
}

static void fill_drifts(float* drifts, const float samples[9]) {
    float lines[3][TW__PLOT];
    for (int32_t i = 0; i < 3 * TW__PLOT; i++) {
        const int32_t x = i % TW__PLOT;
        const float* left = &samples[i / TW__PLOT * 3 + x / HALF];
        lines[i / TW__PLOT][x] = tw__lerpf(left[0], left[1], ((float)(x % HALF) + 0.5F) / HALF);
    }
    for (int32_t z = 0; z < TW__PLOT; z++) {
        const float fraction = ((float)(z % HALF) + 0.5F) / HALF;
        for (int32_t x = 0; x < TW__PLOT; x++) {
            drifts[z * TW__PLOT + x] = tw__lerpf(lines[z / HALF][x], lines[z / HALF + 1][x], fraction);
        }
    }
}

/* Samples the wind every half tile. Returns the greatest drift. */
static float sample_wind(flow* job) {
    const float scale = job->def->wind_response * job->seconds / (float)TW__COLUMN_SIZE;
    float samples[2][9];
    float greatest = 0;
    for (int32_t i = 0; i < 9; i++) {
        const int32_t half_x = 2 * job->plot->place.x + i % 3;
        const int32_t half_z = 2 * job->plot->place.z + i / 3;
        const tw__vec2 wind = tw__wind_at(job->world, job->world->def.origin[0] + half_x * (TW__PLOT_SIZE / 2),
                                          job->world->def.origin[1] + half_z * (TW__PLOT_SIZE / 2));
        samples[0][i] = wind.x * scale;
        samples[1][i] = wind.z * scale;
        greatest = tw__maxf(greatest, tw__maxf(fabsf(samples[0][i]), fabsf(samples[1][i])));
    }
    fill_drifts(job->drifts[0], samples[0]);
    fill_drifts(job->drifts[1], samples[1]);
    return greatest;
}

static float variance_of(const flow* job) {
    return 2 * job->def->diffusion * job->seconds / (float)(TW__COLUMN_SIZE * TW__COLUMN_SIZE);
}

static void begin(flow* job) {
    const tw__gas_tile* tile = job->plot->tile;
    for (uint32_t i = 0; i < COLUMNS; i++) {
        job->moments[TW__DEPTH][i] = tile->depths[i];
        job->moments[TW__BASE_MOMENT][i] = tile->depths[i] * tile->bases[i];
        job->moments[TW__TOP_MOMENT][i] = tile->depths[i] * tile->tops[i];
    }
    memset(job->departures, 0, sizeof job->departures);
    const float drift = sample_wind(job);
    job->passes = 1 + (uint32_t)tw__clampf(drift / MOST_DRIFT + variance_of(job) / MOST_VARIANCE, 0, 1000);
    for (uint32_t i = 0; job->plot->barrier && i < COLUMNS; i++) {
        if (ceiling_over(job, i, tile->tops[i]) > 0) {
            job->drifts[0][i] = 0;
            job->drifts[1][i] = 0;
        }
    }
}

static void find_shares(const flow* job, int axis, handover* shares) {
    const float part = 1 / (float)job->passes;
    const float variance = variance_of(job) * part;
    for (uint32_t i = 0; i < COLUMNS; i++) {
        const float drift = job->drifts[axis][i] * part;
        const float leaving = tw__maxf(variance + drift * drift, fabsf(drift));
        shares->values[BACK][i] = 0.5F * (leaving - drift);
        shares->values[FORWARD][i] = 0.5F * (leaving + drift);
    }
}

/* Lets only the gas above a wall pass, and notes the wall's height. */
static void hold_back(const flow* job, uint32_t column, int side, float wall, handover* shares, handover* walls) {
    const float top = job->moments[TW__TOP_MOMENT][column];
    const float above = top - (wall + WALL_MARGIN) * job->moments[TW__DEPTH][column];
    const float whole = top - job->moments[TW__BASE_MOMENT][column];
    shares->values[side][column] *= above > 0 && whole > 0 ? tw__minf(above / whole, 1) : 0;
    walls->values[side][column] = wall;
}

static void mind_walls(const flow* job, int axis, handover* shares, handover* walls) {
    const tw__barrier* barrier = job->plot->barrier;
    memset(walls, 0, sizeof *walls);
    for (uint32_t z = 0; z <= TW__PLOT; z++) {
        for (uint32_t cut = barrier->cut[axis][z]; cut != 0; cut &= cut - 1) {
            const uint32_t x = tw__lowest_bit(cut);
            const uint32_t along = axis == 0 ? x : z;
            const uint32_t across = axis == 0 ? z : x;
            const float* heights = &barrier->heights[z * TW__APRON + x];
            const float wall = tw__maxf(heights[0], heights[axis == 0 ? 1 : TW__APRON]);
            if (across > 0 && along > 0) {
                hold_back(job, column_at(axis, along - 1, across - 1), FORWARD, wall, shares, walls);
            }
            if (across > 0 && along < TW__PLOT) {
                hold_back(job, column_at(axis, along, across - 1), BACK, wall, shares, walls);
            }
        }
    }
}

/* Gas that has come over a wall has its base no lower than the wall's top. */
static void raise_bases(const flow* job, const handover* shares, const handover* walls, handover* moved) {
    for (int side = BACK; side <= FORWARD; side++) {
        for (uint32_t i = 0; i < COLUMNS; i++) {
            const float least = job->moments[TW__DEPTH][i] * shares->values[side][i] * walls->values[side][i];
            moved->values[side][TW__PLOT + i] = tw__maxf(moved->values[side][TW__PLOT + i], least);
        }
    }
}

/* Swaps what leaves the tile for what arrives from its neighbors. */
static void cross_edges(flow* job, int axis, uint32_t moment, handover* moved) {
    const tw__gas_tile* tile = job->plot->tile;
    const float part = 1 / (float)job->passes;
    for (int side = BACK; side <= FORWARD; side++) {
        for (uint32_t across = 0; across < TW__PLOT; across++) {
            const uint32_t column = column_at(axis, side == BACK ? 0 : TW__PLOT - 1, across);
            job->departures[axis][side].moments[moment][across] += moved->values[side][TW__PLOT + column];
            moved->values[side][TW__PLOT + column] = 0;
            job->moments[moment][column] += tile->arrivals[axis][side].moments[moment][across] * part;
        }
    }
}

static void pass(flow* job, int axis) {
    handover shares;
    handover walls;
    handover moved = {{{0}}};
    find_shares(job, axis, &shares);
    if (job->plot->barrier) {
        mind_walls(job, axis, &shares, &walls);
    }
    const float* from_ahead = &moved.values[BACK][TW__PLOT + column_at(axis, 1, 0)];
    const float* from_behind = &moved.values[FORWARD][TW__PLOT - column_at(axis, 1, 0)];
    /* The depths go last, as raise_bases needs them as they were. */
    for (uint32_t moment = TW__MOMENTS; moment-- > 0;) {
        float* values = job->moments[moment];
        for (uint32_t i = 0; i < COLUMNS; i++) {
            moved.values[BACK][TW__PLOT + i] = values[i] * shares.values[BACK][i];
            moved.values[FORWARD][TW__PLOT + i] = values[i] * shares.values[FORWARD][i];
            values[i] *= 1 - (shares.values[BACK][i] + shares.values[FORWARD][i]);
        }
        if (moment == TW__BASE_MOMENT && job->plot->barrier) {
            raise_bases(job, &shares, &walls, &moved);
        }
        cross_edges(job, axis, moment, &moved);
        for (uint32_t i = 0; i < COLUMNS; i++) {
            values[i] += from_ahead[i] + from_behind[i];
        }
    }
}

/* Fades and lifts the gas as it goes back into the tile. Returns whether any is thick enough to keep. */
static bool finish(const flow* job) {
    tw__gas_tile* tile = job->plot->tile;
    const float fade = (float)tw__pow(0.5, (double)(job->seconds / job->def->half_life));
    const float rise = job->def->rise * job->seconds;
    const float lift = job->def->lift * job->seconds;
    float limits[COLUMNS];
    for (uint32_t i = 0; i < COLUMNS; i++) {
        const float inverse = 1 / (job->moments[TW__DEPTH][i] + 1e-20F);
        tile->depths[i] = tw__minf(job->moments[TW__DEPTH][i] * fade, TW__DEEPEST_GAS);
        tile->bases[i] = job->moments[TW__BASE_MOMENT][i] * inverse + lift;
        tile->tops[i] = job->moments[TW__TOP_MOMENT][i] * inverse;
        limits[i] = TW__HIGHEST_GAS;
    }
    for (uint32_t i = 0; job->plot->barrier && i < COLUMNS; i++) {
        const float ceiling = ceiling_over(job, i, tile->tops[i]);
        limits[i] = ceiling > 0 ? ceiling : limits[i];
    }
    for (uint32_t i = 0; i < COLUMNS; i++) {
        const float wanted = tw__maxf(tile->tops[i] + rise, tile->bases[i] + TW__THINNEST_GAS);
        tile->tops[i] = tw__maxf(tw__minf(wanted, limits[i]), TW__THINNEST_GAS);
    }
    uint32_t lasting = 0;
    for (uint32_t i = 0; i < COLUMNS; i++) {
        const float base = tw__maxf(tw__minf(tile->bases[i], tile->tops[i] - TW__THINNEST_GAS), 0);
        const float kept = tile->depths[i] > LEAST_DEPTH ? 1.0F : 0.0F;
        lasting += tile->depths[i] > LASTING_DENSITY * (tile->tops[i] - base);
        tile->depths[i] *= kept;
        tile->bases[i] = base * kept;
        tile->tops[i] *= kept;
    }
    memset(tile->arrivals, 0, sizeof tile->arrivals);
    return lasting > 0;
}

/* Density is depth over height, and height is the difference of the moments over the depth. */
static bool is_thicker(const tw__gas_edge* edge, float density) {
    bool is_thick = false;
    for (uint32_t i = 0; i < TW__PLOT; i++) {
        const float depth = edge->moments[TW__DEPTH][i];
        const float volume = edge->moments[TW__TOP_MOMENT][i] - edge->moments[TW__BASE_MOMENT][i];
        is_thick |= depth > LEAST_DEPTH && depth * depth > density * volume;
    }
    return is_thick;
}

static void send(tw_world* world, tw__plots* field, tw__coords place, int axis, int side, const tw__gas_edge* edge) {
    const int32_t step = side == BACK ? -1 : 1;
    const tw__coords next = {place.x + (axis == 0 ? step : 0), place.z + (axis == 1 ? step : 0)};
    if (!is_thicker(edge, tw__plot_find(field, next) ? 0 : SPREADING_DENSITY)) {
        return;
    }
    const tw__plot* plot = tw__plot_write(world, field, next, sizeof(tw__gas_tile));
    if (!plot) {
        tw__defer_work(world);
        return;
    }
    tw__gas_edge* arrivals = &((tw__gas_tile*)plot->tile)->arrivals[axis][1 - side];
    for (uint32_t moment = 0; moment < TW__MOMENTS; moment++) {
        for (uint32_t i = 0; i < TW__PLOT; i++) {
            arrivals->moments[moment][i] =
                tw__clampf(arrivals->moments[moment][i] + edge->moments[moment][i], 0, 1e20F);
        }
    }
}

bool tw__gas_flow(tw_world* world, uint32_t gas, tw__coords place) {
    tw__plots* field = &world->gases->fields[gas];
    tw__plot* plot = tw__plot_write(world, field, place, sizeof(tw__gas_tile));
    if (plot && plot->is_stale) {
        tw__plot_renew(world, field, plot);
    }
    if (!plot || plot->is_stale) {
        tw__defer_work(world);
        return true;
    }
    flow job;
    job.world = world;
    job.def = tw__gas_def_of(world, gas);
    job.plot = plot;
    job.seconds = (float)tw__gas_period(world) * world->step_seconds;
    begin(&job);
    for (uint32_t i = 0; i < 2 * job.passes; i++) {
        pass(&job, (int)(i % 2));
    }
    const bool lasts = finish(&job);
    for (int i = 0; i < 4; i++) {
        send(world, field, place, i / 2, i % 2, &job.departures[i / 2][i % 2]);
    }
    return lasts;
}
