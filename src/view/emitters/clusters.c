/* Sorts sources into squares, and works out the emitters that the squares call for. */
#include "base/math/random.h"
#include "space/ground/terrain.h"
#include "view/emitters/view.h"

enum { MOST_LEVEL = 23, MOST_CROWDING = 20 };

/* Bits of a key above those of its place. */
enum { LEVEL_SHIFT = 48, LAYER_SHIFT = 53, KIND_SHIFT = 56, OBJECT_SHIFT = 58 };

/* Each step of crowding scales the merge distance by this, and so the emitters of a wide fire by its square. */
#define CROWDING_STEP 0.8
#define ROOMY_SHARE 0.55

/* Smoke and embers are diffuse, so they make do with squares this many levels larger. */
static const uint32_t extra_levels[TW__CHANNELS] = {[TW_EMITTER_SMOKE] = 1, [TW_EMITTER_EMBERS] = 2};

tw__graded_grid tw__graded_grid_for(const tw_view* view, double unit, double merge_distance) {
    const tw_world* world = view->world;
    tw__graded_grid grid = {.origin = {world->def.origin[0], world->def.origin[1]},
                            .unit = unit,
                            .units_per_meter = 1 / unit,
                            .merge_distance = merge_distance,
                            .camera = {view->camera[0], view->camera[2]}};
    const double rise = view->camera[1] - (double)tw__height_at(world, view->camera[0], view->camera[2]);
    for (uint32_t layer = 0; layer < TW_MAX_LAYERS; layer++) {
        grid.rises[layer] = rise - (double)tw__elevation(world, layer);
    }
    return grid;
}

static uint64_t square_key(int32_t x, int32_t z, uint32_t level, uint32_t layer) {
    return tw__grid_key(x, z) | (uint64_t)level << LEVEL_SHIFT | (uint64_t)layer << LAYER_SHIFT;
}

static double squared_distance(const tw__graded_grid* grid, uint32_t layer, int32_t x, int32_t z, uint32_t level) {
    const double side = tw__square_side(grid, level);
    const double gap_x = tw__max(fabs(grid->origin[0] + (x + 0.5) * side - grid->camera[0]) - side / 2, 0);
    const double gap_z = tw__max(fabs(grid->origin[1] + (z + 0.5) * side - grid->camera[1]) - side / 2, 0);
    return gap_x * gap_x + gap_z * gap_z + grid->rises[layer] * grid->rises[layer];
}

static int32_t unit_of(const tw__graded_grid* grid, int axis, double coordinate) {
    return tw__floor((tw__clamp(coordinate, -2 * TW__REACH, 2 * TW__REACH) - grid->origin[axis]) *
                     grid->units_per_meter);
}

/* If a square is far enough to be used whole, so are its quarters, and so every point of it ends at the same one. */
tw__square tw__square_at(const tw__graded_grid* grid, uint32_t layer, double x, double z) {
    tw__square square = {.x = unit_of(grid, 0, x), .z = unit_of(grid, 1, z), .layer = layer};
    double limit = grid->merge_distance * grid->merge_distance;
    while (square.level < MOST_LEVEL &&
           squared_distance(grid, layer, square.x >> 1, square.z >> 1, square.level + 1) >= limit) {
        square.x >>= 1;
        square.z >>= 1;
        square.level++;
        limit *= 4;
    }
    square.key = square_key(square.x, square.z, square.level, layer);
    square.distance = (float)sqrt(squared_distance(grid, layer, square.x, square.z, square.level));
    return square;
}

static bool is_object(uint64_t key) {
    return key >> OBJECT_SHIFT & 1;
}

/* An object that is not much smaller than its square keeps emitters of its own, which follow it when it moves. */
static tw__square square_for(const tw_view* view, const tw__anchor* anchor, float area) {
    tw__square square = tw__square_at(&view->grid, anchor->layer, anchor->x, anchor->z);
    if (anchor->object && view->crowding < MOST_CROWDING / 2 &&
        tw__square_side(&view->grid, square.level) <= 2 * tw__max(sqrt((double)area), view->grid.unit)) {
        square.key = tw__grid_key(0, 0) | 1ULL << OBJECT_SHIFT | tw__mix(anchor->object) >> (64 - KIND_SHIFT);
    }
    return square;
}

/* Emitters aim for a random spot of each square, or they would stand in rows. */
static tw__cluster empty_cluster(const tw__graded_grid* grid, tw__square square) {
    const double side = tw__square_side(grid, square.level);
    const uint64_t bits = tw__mix(square.key);
    return (tw__cluster){
        .square = square,
        .aim = {grid->origin[0] + (square.x + 0.5 + 0.3 * (double)tw__random_signed(bits)) * side,
                grid->origin[1] + (square.z + 0.5 + 0.3 * (double)tw__random_signed(bits << 24)) * side},
    };
}

uint32_t tw__view_cluster_for(tw_view* view, const tw__anchor* anchor, float area) {
    const tw__square square = square_for(view, anchor, area);
    const uint32_t known = tw__map_get(&view->cluster_map, square.key);
    if (known != TW__ABSENT) {
        return known;
    }
    const uint32_t index = view->clusters.count;
    if (view->lacks_memory || !TW__PUSH(&view->memory, &view->clusters, empty_cluster(&view->grid, square)) ||
        !tw__map_put(&view->memory, &view->cluster_map, square.key, index)) {
        view->lacks_memory = true;
        return TW__ABSENT;
    }
    return index;
}

static void add_request(tw_view* view, const tw__cluster* cluster, uint32_t channel, uint32_t kind) {
    const tw__square* square = &cluster->square;
    const tw__source_sum* sum = &cluster->sums[channel];
    const uint32_t extra = extra_levels[channel];
    uint64_t key = square->key;
    if (!is_object(key)) {
        key = square_key(square->x >> extra, square->z >> extra, square->level + extra, square->layer);
    }
    key |= (uint64_t)kind << KIND_SHIFT;
    uint32_t index = tw__map_get(&view->request_map, key);
    if (index == TW__ABSENT) {
        index = view->requests.count;
        const float side =
            is_object(key) ? (float)TW__REACH : (float)tw__square_side(&view->grid, square->level + extra);
        const tw__emitter_request request = {.key = key, .distance = square->distance, .side = side, .kind = kind};
        if (!TW__PUSH(&view->memory, &view->requests, request) ||
            !tw__map_put(&view->memory, &view->request_map, key, index)) {
            view->lacks_memory = true;
            return;
        }
    }
    tw__emitter_request* request = &view->requests.items[index];
    tw__source_sum_add(&request->sum, &sum->anchor, sum->miss, sum->area, sum->power);
    request->sum.anchor.object = is_object(key) ? sum->anchor.object : 0;
    request->distance = tw__minf(request->distance, square->distance);
}

static void add_requests_of(tw_view* view, const tw__cluster* cluster) {
    if (cluster->square.distance > view->def.max_distance) {
        return;
    }
    const bool is_far = cluster->square.distance > view->def.glow_distance;
    for (uint32_t channel = 0; channel < TW__CHANNELS; channel++) {
        const uint32_t kind = is_far ? TW_EMITTER_GLOW : channel;
        const bool is_drawn = (view->def.kinds >> kind & 1) && (!is_far || channel == TW_EMITTER_FLAME);
        if (is_drawn && cluster->sums[channel].area > 0) {
            add_request(view, cluster, channel, kind);
        }
    }
}

static void make_requests_at_present_crowding(tw_view* view) {
    const double cell = view->world->def.cell_size;
    view->cells_per_unit = tw__maxi(tw__floor((double)view->def.emitter_spacing / cell + 0.5), 1);
    const double merge_distance = (double)view->def.merge_distance * tw__pow(CROWDING_STEP, view->crowding);
    view->grid = tw__graded_grid_for(view, cell * view->cells_per_unit, merge_distance);
    view->stats.merge_distance = (float)merge_distance;
    view->stats.sources = 0;
    view->clusters.count = 0;
    view->requests.count = 0;
    tw__map_clear(&view->cluster_map);
    tw__map_clear(&view->request_map);
    tw__view_gather_sources(view);
    for (uint32_t index = 0; index < view->clusters.count && !view->lacks_memory; index++) {
        add_requests_of(view, &view->clusters.items[index]);
    }
}

void tw__view_make_requests(tw_view* view) {
    const uint32_t room = view->def.max_emitters;
    if (view->crowding > 0 && view->requests.count < ROOMY_SHARE * room) {
        view->crowding--;
    }
    make_requests_at_present_crowding(view);
    while (room > 0 && view->requests.count > room && view->crowding < MOST_CROWDING && !view->lacks_memory) {
        /* Far too many call for several steps at once. */
        for (double left = view->requests.count; left > room && view->crowding < MOST_CROWDING; view->crowding++) {
            left *= CROWDING_STEP * CROWDING_STEP;
        }
        make_requests_at_present_crowding(view);
    }
}
