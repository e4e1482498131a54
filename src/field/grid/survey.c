#include "field/grid/survey.h"

#include "space/ground/paint.h"
#include "space/ground/terrain.h"
#include "space/objects/solid.h"

tw__cell_rect tw__cells_of_columns(const tw_world* world, tw__coords first, int32_t side) {
    const double size = TW__COLUMN_SIZE / world->def.cell_size;
    return (tw__cell_rect){tw__floor(first.x * size), tw__floor(first.z * size), -tw__floor(-(first.x + side) * size),
                           -tw__floor(-(first.z + side) * size)};
}

/* Along one axis, a bit for each spot whose center lies in the cell, or for the one that holds a smaller cell's. */
static uint32_t spots_along(const tw_world* world, int32_t column, int32_t cell) {
    const double size = world->def.cell_size / TW__SPOT_SIZE;
    const int32_t first = size < 1 ? tw__floor((cell + 0.5) * size) : tw__floor(cell * size + 0.5);
    const int32_t end = size < 1 ? first + 1 : tw__floor((cell + 1) * size + 0.5);
    return (1U << tw__clampi(end - 4 * column, 0, 4)) - (1U << tw__clampi(first - 4 * column, 0, 4));
}

uint32_t tw__spots_of_cell(const tw_world* world, tw__coords column, int32_t x, int32_t z) {
    const uint32_t rows = spots_along(world, column.z, z);
    return spots_along(world, column.x, x) * ((rows & 1) | (rows & 2) << 3 | (rows & 4) << 6 | (rows & 8) << 9);
}

uint32_t tw__floor_spots(const tw_world* world, uint32_t layer, tw__coords column, const uint32_t* mask) {
    if (!tw__rect_may_have_floor(world, layer, tw__cells_of_columns(world, column, 1))) {
        return 0;
    }
    int32_t cells[2][4];
    for (int32_t i = 0; i < 4; i++) {
        cells[0][i] = tw__cell_of(world, 0, tw__spot_center(world, 0, 4 * column.x + i));
        cells[1][i] = tw__cell_of(world, 1, tw__spot_center(world, 1, 4 * column.z + i));
    }
    uint8_t codes[16];
    tw__sample_codes(world, layer, cells[0], cells[1], codes);
    uint32_t spots = 0;
    for (uint32_t bit = 0; bit < 16; bit++) {
        const int32_t x = cells[0][bit % 4];
        const int32_t z = cells[1][bit / 4];
        const uint8_t code = codes[bit];
        if (code != 0 && (!mask || (tw__material_of(world, code)->mask & *mask)) &&
            (layer == 0 || !tw__has_burnt_away(world, layer, x, z, code))) {
            spots |= 1U << bit;
        }
    }
    return spots;
}

static bool search_solids(const tw__column_survey* survey, tw__coords first, int32_t side, tw__solid_fn* visit,
                          void* user) {
    const double* origin = survey->world->def.origin;
    const double least[2] = {origin[0] + first.x * TW__COLUMN_SIZE, origin[1] + first.z * TW__COLUMN_SIZE};
    const double most[2] = {least[0] + side * TW__COLUMN_SIZE, least[1] + side * TW__COLUMN_SIZE};
    return tw__solids_search(survey->world, least, most, survey->mask, visit, user);
}

static bool note_solid(void* user, const tw__solid* solid) {
    tw__column_survey* survey = user;
    const double reach[2] = {(double)solid->extent[0] + 1e-3, (double)solid->extent[2] + 1e-3};
    const tw__coords first =
        tw__column_of_spot(tw__spot_at(survey->world, solid->center[0] - reach[0], solid->center[2] - reach[1]));
    const tw__coords last =
        tw__column_of_spot(tw__spot_at(survey->world, solid->center[0] + reach[0], solid->center[2] + reach[1]));
    const uint32_t row = (1U << tw__clampi(last.x + 1 - survey->first.x, 0, TW__SURVEY_SIDE)) -
                         (1U << tw__clampi(first.x - survey->first.x, 0, TW__SURVEY_SIDE));
    for (int32_t z = tw__maxi(first.z - survey->first.z, 0); z <= last.z - survey->first.z && z < TW__SURVEY_SIDE;
         z++) {
        survey->solid_rows[z] |= row;
    }
    return false;
}

bool tw__begin_column_survey(tw__column_survey* survey, const tw_world* world, tw__coords tile, uint32_t mask) {
    *survey = (tw__column_survey){
        .world = world, .first = {tile.x * TW__GRID_SIDE - 2, tile.z * TW__GRID_SIDE - 2}, .mask = mask};
    const tw__cell_rect cells = tw__cells_of_columns(world, survey->first, TW__SURVEY_SIDE);
    for (uint32_t layers = tw__layers(world); layers != 0; layers &= layers - 1) {
        const uint32_t layer = tw__lowest_bit(layers);
        const bool is_floor = layer > 0 && (tw__solid_layers(world) >> layer & 1);
        survey->walls[layer] = tw__bounds_of_walls(world, layer, cells);
        survey->floors[layer] = is_floor ? tw__bounds_of_floor(world, layer, cells) : TW__NO_CELLS;
        survey->wall_layers |= (uint32_t)tw__has_cells(survey->walls[layer]) << layer;
        survey->floor_layers |= (uint32_t)tw__has_cells(survey->floors[layer]) << layer;
    }
    search_solids(survey, survey->first, TW__SURVEY_SIDE, note_solid, survey);
    uint32_t found = survey->wall_layers | survey->floor_layers;
    for (int32_t z = 0; z < TW__SURVEY_SIDE; z++) {
        found |= survey->solid_rows[z];
    }
    return found != 0;
}

/* The spans of one column as they are gathered. */
typedef struct profile {
    const tw__column_survey* survey;
    tw__coords column;
    tw__column_span* spans;
    uint32_t count;
} profile;

/* Ends a span at a height, if there is room for one more. Returns the index of the span that reaches that height. */
static uint32_t split_at(profile* column, float height) {
    uint32_t index = 0;
    while (index + 1 < column->count && column->spans[index].top < height - TW__HEIGHT_MARGIN) {
        index++;
    }
    tw__column_span* span = &column->spans[index];
    if (height > TW__HEIGHT_MARGIN && span->top > height + TW__HEIGHT_MARGIN && column->count < TW__MAX_SPANS) {
        memmove(span + 1, span, (column->count++ - index) * sizeof *span);
        span->top = height;
        span->roofed = 0;
    }
    return index;
}

static void block(profile* column, uint32_t spots, float low, float high) {
    if (spots == 0 || high <= low + TW__HEIGHT_MARGIN) {
        return;
    }
    const uint32_t below = split_at(column, low);
    const uint32_t last = split_at(column, high);
    for (uint32_t i = below + (column->spans[below].top <= low + TW__HEIGHT_MARGIN); i <= last; i++) {
        column->spans[i].open &= (uint16_t)~spots;
    }
}

static void add_floor(profile* column, uint32_t layer, tw__cell_rect cells) {
    if (!tw__has_cells(tw__common_cells(cells, column->survey->floors[layer]))) {
        return;
    }
    const tw_world* world = column->survey->world;
    const uint32_t spots = tw__floor_spots(world, layer, column->column, &column->survey->mask);
    if (spots != 0 && tw__elevation(world, layer) > TW__HEIGHT_MARGIN) {
        column->spans[split_at(column, tw__elevation(world, layer))].roofed |= (uint16_t)spots;
    }
}

static void add_walls(profile* column, uint32_t layer, tw__cell_rect cells) {
    const tw_world* world = column->survey->world;
    cells = tw__common_cells(cells, column->survey->walls[layer]);
    if (!tw__has_cells(cells) || !tw__rect_may_have_walls(world, layer, cells)) {
        return;
    }
    const float base = tw__elevation(world, layer);
    for (int32_t z = cells.z0; z < cells.z1; z++) {
        for (int32_t x = cells.x0; x < cells.x1; x++) {
            const tw_material_def* wall = tw__wall_at(world, layer, x, z, column->survey->mask);
            if (wall) {
                block(column, tw__spots_of_cell(world, column->column, x, z), base, base + wall->height);
            }
        }
    }
}

/* Solids are rounded outward to fixed slabs, so that their order cannot matter: 0.25 m thick up to 16 m, 1 m thick up
 * to 48 m, and ever thicker from there to the sky. */
enum { FINE_SLABS = 64, COARSE_SLABS = 32, SLABS = 128 };

static float slab_base(int32_t slab) {
    const int32_t high = tw__maxi(slab - FINE_SLABS - COARSE_SLABS, 0);
    return 0.25F * (float)tw__mini(slab, FINE_SLABS) + (float)tw__maxi(slab - FINE_SLABS, 0) +
           0.1196F * (float)(high * high * high);
}

typedef struct slabs {
    const profile* column;
    uint16_t blocked[SLABS + 1];
    int32_t end; /* of those that have any */
} slabs;

/* Within a column a solid counts as upright, from its lowest point there to its highest. */
static bool add_solid(void* user, const tw__solid* solid) {
    slabs* job = user;
    const tw_world* world = job->column->survey->world;
    uint32_t spots = 0;
    float low = TW__SKY;
    float high = 0;
    for (uint32_t bit = 0; bit < 16; bit++) {
        const tw__coords spot = tw__spot_in_column(job->column->column, bit);
        const double x = tw__spot_center(world, 0, spot.x);
        const double z = tw__spot_center(world, 1, spot.z);
        double span[2];
        if (!tw__solid_span(solid, x, z, TW__SPOT_SIZE / 2, span)) {
            continue;
        }
        const double ground = (double)tw__height_at(world, x, z);
        if (span[1] - ground > (double)TW__HEIGHT_MARGIN) {
            spots |= 1U << bit;
            low = tw__minf(low, (float)(span[0] - ground));
            high = tw__maxf(high, (float)(span[1] - ground));
        }
    }
    /* A plate without thickness still takes a slab. */
    low = tw__minf(low + TW__HEIGHT_MARGIN, high - 2 * TW__HEIGHT_MARGIN);
    for (int32_t slab = 0; slab < SLABS && slab_base(slab) < high - TW__HEIGHT_MARGIN; slab++) {
        job->blocked[slab] |= (uint16_t)(slab_base(slab + 1) > low ? spots : 0);
        job->end = tw__maxi(job->end, slab + 1);
    }
    return false;
}

static void add_solids(profile* column) {
    slabs job = {.column = column};
    search_solids(column->survey, column->column, 1, add_solid, &job);
    for (int32_t first = 0, slab = 1; slab <= job.end; slab++) {
        if (job.blocked[slab] != job.blocked[first]) {
            block(column, job.blocked[first], slab_base(first), slab_base(slab));
            first = slab;
        }
    }
}

static uint32_t join_alike(tw__column_span* spans, uint32_t count) {
    uint32_t last = 0;
    for (uint32_t i = 1; i < count; i++) {
        last += spans[last].open != spans[i].open || spans[last].roofed != 0;
        spans[last] = spans[i];
    }
    return last + 1;
}

uint32_t tw__survey_column(const tw__column_survey* survey, int32_t index, tw__column_span spans[TW__MAX_SPANS]) {
    const tw_world* world = survey->world;
    profile column = {survey, tw__surveyed_column(survey, index), spans, 1};
    spans[0] = (tw__column_span){TW__SKY, TW__ALL_SPOTS, 0};
    if (survey->floor_layers | survey->wall_layers) {
        const tw__cell_rect cells = tw__cells_of_columns(world, column.column, 1);
        for (uint32_t layers = survey->floor_layers; layers != 0; layers &= layers - 1) {
            add_floor(&column, tw__lowest_bit(layers), cells);
        }
        for (uint32_t layers = survey->wall_layers; layers != 0; layers &= layers - 1) {
            add_walls(&column, tw__lowest_bit(layers), cells);
        }
    }
    if (survey->solid_rows[index / TW__SURVEY_SIDE] >> index % TW__SURVEY_SIDE & 1) {
        add_solids(&column);
    }
    return join_alike(spans, column.count);
}
