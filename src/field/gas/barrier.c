#include "field/gas/barrier.h"

#include "space/ground/terrain.h"

#define GENTLE_SLOPE 0.7F /* rise over run, about 35 degrees; gas follows the terrain freely up to this */

enum { LOOK_AHEAD = 16, LINE_SAMPLES = TW__GRID_SPOTS + 2 * LOOK_AHEAD }; /* in spots */

/* How much more than a gentle slope the ground rises before the next column, and on from there while it stays steep. */
static uint8_t climb_from(const float* heights, int32_t step) {
    float climb = 0;
    for (int32_t i = 0; i < LOOK_AHEAD; i++) {
        const float excess = heights[(i + 1) * step] - heights[i * step] - GENTLE_SLOPE * (float)TW__SPOT_SIZE;
        if (excess <= 0 && i >= 3) {
            break;
        }
        climb += tw__maxf(excess, 0);
    }
    return (uint8_t)tw__minf(climb / TW__CLIMB_UNIT, UINT8_MAX);
}

static void measure_line(const tw_world* world, tw__coords tile, int axis, int32_t across, tw__gas_barrier* barrier) {
    const int32_t first[2] = {tile.x * TW__GRID_SIDE, tile.z * TW__GRID_SIDE};
    float heights[LINE_SAMPLES];
    double point[2];
    point[!axis] = tw__column_center(world, !axis, first[!axis] + across);
    for (int32_t i = 0; i < LINE_SAMPLES; i++) {
        point[axis] = tw__column_center(world, axis, first[axis]) + (i - LOOK_AHEAD) * TW__SPOT_SIZE;
        heights[i] = tw__height_at(world, point[0], point[1]);
    }
    for (int32_t i = 0; i < 2 * TW__GRID_SIDE; i++) {
        const int32_t along = i / 2;
        const uint8_t climb = climb_from(&heights[LOOK_AHEAD + 4 * along], i % 2 ? 1 : -1);
        barrier->climbs[2 * axis + i % 2][axis == 0 ? across * TW__GRID_SIDE + along : along * TW__GRID_SIDE + across] =
            climb;
        barrier->has_climbs |= climb > 0;
    }
}

typedef TW__ARRAY(tw__column_span) span_list;

typedef struct findings {
    span_list spans;
    uint16_t first[TW__SURVEY_COLUMNS + 1];
    uint16_t shafts[TW__SURVEY_COLUMNS];
} findings;

/* The spots that are open from the ground to the sky, or 0 if a column has a floor or is divided at any height. */
static uint32_t shaft_of(const tw__column_span* spans, uint32_t count) {
    uint32_t shaft = TW__ALL_SPOTS;
    for (uint32_t i = 0; i < count; i++) {
        shaft &=
            spans[i].roofed == 0 && tw__part_with(spans[i].open, spans[i].open) == spans[i].open ? spans[i].open : 0;
    }
    return shaft;
}

static bool survey_all(tw__memory* memory, const tw__column_survey* survey, findings* found) {
    for (int32_t i = 0; i < TW__SURVEY_COLUMNS; i++) {
        if (!TW__RESERVE(memory, &found->spans, found->spans.count + TW__MAX_SPANS)) {
            return false;
        }
        tw__column_span* spans = &found->spans.items[found->spans.count];
        const uint32_t count = tw__survey_column(survey, i, spans);
        found->shafts[i] = (uint16_t)shaft_of(spans, count);
        found->spans.count += found->shafts[i] == TW__ALL_SPOTS ? 0 : count;
        found->first[i + 1] = (uint16_t)found->spans.count;
    }
    return true;
}

/* A porous column counts as all air, so that gas in a forest costs what it does in the open. */
static void count_spans(const findings* found, tw__gas_barrier* barrier) {
    for (int32_t i = 0; i < TW__APRON_COLUMNS; i++) {
        const int32_t column = tw__apron_in_survey(i);
        const int32_t count = found->first[column + 1] - found->first[column];
        const bool counts = count > 0 && !tw__is_porous(&found->shafts[column], TW__SURVEY_SIDE);
        barrier->first[i + 1] = (uint16_t)(barrier->first[i] + (counts ? count : 0));
    }
}

static bool pack(tw__memory* memory, const tw__gas_barrier* head, const findings* found, void** out_barrier) {
    if (!head->has_climbs && !tw__has_spans(head)) {
        return true;
    }
    tw__gas_barrier* barrier =
        tw__shared_create(memory, sizeof *head + head->first[TW__APRON_COLUMNS] * sizeof(tw__column_span));
    if (!barrier) {
        return false;
    }
    memcpy(barrier, head, sizeof *head);
    for (int32_t i = 0; i < TW__APRON_COLUMNS; i++) {
        if (!tw__is_all_air(head, i)) {
            memcpy(&barrier->spans[head->first[i]], &found->spans.items[found->first[tw__apron_in_survey(i)]],
                   (size_t)(head->first[i + 1] - head->first[i]) * sizeof(tw__column_span));
        }
    }
    *out_barrier = barrier;
    return true;
}

bool tw__gas_build_barrier(tw_world* world, tw__tile_address address, uint32_t mask, void** out_barrier) {
    const tw__coords tile = {address.x, address.z};
    tw__column_survey survey;
    const bool has_obstacles = tw__begin_column_survey(&survey, world, tile, mask);
    const bool is_steep =
        tw__may_be_steeper(world, tw__cells_of_columns(world, survey.first, TW__SURVEY_SIDE), GENTLE_SLOPE);
    if (!has_obstacles && !is_steep) {
        return true;
    }
    tw__gas_barrier head = {0};
    for (int32_t i = 0; is_steep && i < 2 * TW__GRID_SIDE; i++) {
        measure_line(world, tile, i % 2, i / 2, &head);
    }
    findings found = {0};
    bool is_built = !has_obstacles || survey_all(tw__memory_of(world), &survey, &found);
    if (is_built) {
        count_spans(&found, &head);
        is_built = pack(tw__memory_of(world), &head, &found, out_barrier);
    }
    TW__ARRAY_FREE(tw__memory_of(world), &found.spans);
    return is_built;
}

static bool is_well_formed(const tw__gas_barrier* barrier, uint32_t size) {
    if (size < sizeof *barrier ||
        size != sizeof *barrier + barrier->first[TW__APRON_COLUMNS] * sizeof(tw__column_span)) {
        return false;
    }
    for (int32_t i = 0; i < TW__APRON_COLUMNS; i++) {
        if (barrier->first[i] > barrier->first[i + 1] || barrier->first[i + 1] > barrier->first[TW__APRON_COLUMNS]) {
            return false;
        }
        float base = 0;
        for (uint32_t span = barrier->first[i]; span < barrier->first[i + 1]; span++) {
            if (!(barrier->spans[span].top >= base + TW__HEIGHT_MARGIN / 2)) {
                return false;
            }
            base = barrier->spans[span].top;
        }
        if (base != 0 && base != TW__SKY) {
            return false;
        }
    }
    return true;
}

void tw__gas_transfer_barrier(tw__archive* archive, void* item) {
    tw__archive_bytes(archive, item, tw__shared_size(item));
    if (tw__archive_checks(archive)) {
        tw__archive_require(archive, is_well_formed(item, tw__shared_size(item)), "a gas has a malformed barrier");
    }
}

static tw__span_cursor span_at(const tw__grid_tile* tile, tw__coords spot, float height) {
    const int32_t column = tw__column_in_apron_of(tw__grid_place(tile), tw__column_of_spot(spot));
    return tw__span_over(tile->barrier, column, height);
}

float tw__gas_ceiling(const tw__grid_tile* tile, tw__coords spot, float height) {
    const tw__column_span* span = span_at(tile, spot, height).span;
    while (span->top < TW__SKY && !((span->roofed | (span->open & ~span[1].open)) & tw__spot_bit(spot))) {
        span++;
    }
    return span->top;
}

float tw__gas_clearing(const tw__grid_tile* tile, tw__coords spot, float height) {
    const tw__column_span* span = span_at(tile, spot, height).span;
    for (; span->top < TW__SKY && !((span->open | span->roofed) & tw__spot_bit(spot)); span++) {
        if (span[1].open & tw__spot_bit(spot)) {
            return span->top;
        }
    }
    return TW__SKY;
}

typedef struct level_view {
    const tw__grid_tile* tile;
    float height;
} level_view;

static bool is_open_in_view(const void* user, tw__coords spot) {
    const level_view* view = user;
    return span_at(view->tile, spot, view->height).span->open & tw__spot_bit(spot);
}

uint32_t tw__gas_find_exits(const tw_world* world, const tw__grid* grid, const tw__grid_tile* tile,
                            const double point[2], float height, int32_t reach, tw__coords out_exits[TW__SIDES]) {
    const level_view view = {tile, height};
    const tw__exit_search search = {point[0], point[1], height, grid->mask, reach, is_open_in_view, &view, NULL};
    return tw__find_exits(world, &search, out_exits);
}
