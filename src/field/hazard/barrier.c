/* Hazard spreads, and the way out leads, where a body of the default size can walk. */
#include "field/grid/survey.h"
#include "field/hazard/state.h"
#include "space/ground/paint.h"
#include "space/ground/terrain.h"
#include "space/query/body.h"

#define BODY_HEIGHT 1.4F
#define STEEPEST 1.1917536F /* the tangent of TW__DEFAULT_MAX_SLOPE */
_Static_assert(TW__DEFAULT_MAX_SLOPE == 50, "as STEEPEST says");

uint32_t tw__layer_under_crowns(const tw_world* world, uint32_t layer, double x, double z) {
    const uint32_t below = tw__highest_bit((tw__solid_layers(world) | 1) & ((1U << layer) - 1));
    return below == 0 ? 0 : tw__resting_layer(world, below, tw__cell_of(world, 0, x), tw__cell_of(world, 1, z));
}

uint32_t tw__list_parts(uint32_t open, uint16_t out_parts[TW__MAX_PARTS]) {
    uint32_t count = 0;
    memset(out_parts, 0, TW__MAX_PARTS * sizeof *out_parts);
    TW__EACH_PART (open, open, part) {
        out_parts[count++] = (uint16_t)part;
    }
    return count;
}

bool tw__is_cliff(const tw_world* world, int32_t x, int32_t z) {
    return tw__cell_exists(world, x, z) && tw__cell_is_steeper(world, x, z, STEEPEST);
}

static uint32_t cliff_spots(const tw_world* world, tw__coords column) {
    const tw__cell_rect cells = tw__cells_of_columns(world, column, 1);
    uint32_t spots = 0;
    if (tw__may_be_steeper(world, cells, STEEPEST)) {
        for (int32_t z = cells.z0; z < cells.z1; z++) {
            for (int32_t x = cells.x0; x < cells.x1; x++) {
                spots |= tw__is_cliff(world, x, z) ? tw__spots_of_cell(world, column, x, z) : 0;
            }
        }
    }
    return spots;
}

/* The spots in which nothing stands between the height of a step and that of the head. */
static uint32_t clear_spots(const tw__column_survey* survey, int32_t index, float elevation) {
    tw__column_span spans[TW__MAX_SPANS];
    const uint32_t count = tw__survey_column(survey, index, spans);
    uint32_t open = TW__ALL_SPOTS;
    for (uint32_t i = 0; i < count && (i == 0 || spans[i - 1].top < elevation + BODY_HEIGHT); i++) {
        open &= spans[i].top > elevation + (float)TW__DEFAULT_STEP_HEIGHT + TW__HEIGHT_MARGIN ? spans[i].open : open;
    }
    return open;
}

/* Lone trunks and posts turn nobody aside, so a tile that has nothing else goes without a barrier. */
static bool holds_anything(bool has_walls, const uint16_t* open) {
    enum { FEWEST_SPOTS_BY_A_POST = 12 };
    for (int32_t i = 0; i < TW__APRON_COLUMNS; i++) {
        const uint16_t* column = &open[tw__apron_in_survey(i)];
        if (*column != TW__ALL_SPOTS && (has_walls || tw__spot_count(*column) < FEWEST_SPOTS_BY_A_POST ||
                                         !tw__is_porous(column, TW__SURVEY_SIDE))) {
            return true;
        }
    }
    return false;
}

/* Leaves out the floors, and the walls that lie wholly above or below a body on one layer. */
static void narrow_survey(tw__column_survey* survey, float elevation) {
    survey->floor_layers = 0;
    for (uint32_t layers = survey->wall_layers; layers != 0; layers &= layers - 1) {
        const float base = tw__elevation(survey->world, tw__lowest_bit(layers));
        if (base > elevation + BODY_HEIGHT || base + tw__tallest_wall(survey->world) <= elevation) {
            survey->wall_layers &= ~(1U << tw__lowest_bit(layers));
        }
    }
}

bool tw__hazard_build_barrier(tw_world* world, tw__tile_address address, uint32_t mask, void** out_barrier) {
    tw__column_survey survey;
    const bool has_obstacles = tw__begin_column_survey(&survey, world, (tw__coords){address.x, address.z}, mask);
    const bool is_steep =
        tw__may_be_steeper(world, tw__cells_of_columns(world, survey.first, TW__SURVEY_SIDE), STEEPEST);
    if (!has_obstacles && !is_steep && address.layer == 0) {
        return true;
    }
    const bool has_walls = survey.wall_layers != 0;
    narrow_survey(&survey, tw__elevation(world, address.layer));
    uint16_t open[TW__SURVEY_COLUMNS];
    for (int32_t i = 0; i < TW__SURVEY_COLUMNS; i++) {
        const tw__coords column = tw__surveyed_column(&survey, i);
        uint32_t spots = address.layer > 0 ? tw__floor_spots(world, address.layer, column, NULL) : TW__ALL_SPOTS;
        spots &= spots != 0 ? clear_spots(&survey, i, tw__elevation(world, address.layer)) : 0;
        open[i] = (uint16_t)(spots != 0 && is_steep ? spots & ~cliff_spots(world, column) : spots);
    }
    if (!holds_anything(has_walls, open)) {
        return true;
    }
    tw__hazard_barrier* barrier = tw__shared_create(tw__memory_of(world), sizeof *barrier);
    for (int32_t i = 0; barrier && i < TW__APRON_COLUMNS; i++) {
        barrier->open[i] = open[tw__apron_in_survey(i)];
    }
    *out_barrier = barrier;
    return barrier != NULL;
}
