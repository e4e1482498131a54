/* Searches the marks for the nearest flames, as the crow flies. */
#include "field/hazard/state.h"

/* A search for the marked spot nearest to another. Distances are squared, in spots. */
typedef struct mark_search {
    tw__coords from;
    tw__coords nearest;
    int64_t distance;
    bool has_found;
    const tw__grid_tile* first; /* the nearest tile with marks */
    int64_t first_distance;
} mark_search;

static int64_t distance_to_square(tw__coords from, tw__coords corner, int32_t size) {
    const int64_t x = from.x - tw__clampi(from.x, corner.x, corner.x + size - 1);
    const int64_t z = from.z - tw__clampi(from.z, corner.z, corner.z + size - 1);
    return x * x + z * z;
}

static void search_column(mark_search* job, tw__coords corner, uint32_t spots) {
    for (; spots != 0; spots &= spots - 1) {
        const int32_t bit = (int32_t)tw__lowest_bit(spots);
        const tw__coords spot = {corner.x + bit % 4, corner.z + bit / 4};
        const int64_t distance = distance_to_square(job->from, spot, 1);
        if (distance < job->distance) {
            job->nearest = spot;
            job->distance = distance;
            job->has_found = true;
        }
    }
}

static void search_tile(mark_search* job, const tw__grid_tile* tile) {
    const tw__flame_marks* marks = ((const tw__hazard_tile*)tile->data)->marks;
    for (int32_t z = 0; z < TW__GRID_SIDE; z++) {
        for (uint32_t bits = marks[0].columns[z] | marks[1].columns[z]; bits != 0; bits &= bits - 1) {
            const int32_t x = (int32_t)tw__lowest_bit(bits);
            const tw__coords corner = {tile->address.x * TW__GRID_SPOTS + 4 * x,
                                       tile->address.z * TW__GRID_SPOTS + 4 * z};
            if (distance_to_square(job->from, corner, 4) < job->distance) {
                search_column(job, corner,
                              marks[0].spots[z * TW__GRID_SIDE + x] | marks[1].spots[z * TW__GRID_SIDE + x]);
            }
        }
    }
}

static int64_t distance_to_tile(tw__coords from, const tw__grid_tile* tile) {
    const tw__coords corner = {tile->address.x * TW__GRID_SPOTS, tile->address.z * TW__GRID_SPOTS};
    return distance_to_square(from, corner, TW__GRID_SPOTS);
}

static bool weigh_as_first(void* user, void* item) {
    const tw__grid_tile* tile = item;
    mark_search* job = user;
    const int64_t distance = distance_to_tile(job->from, tile);
    if (distance < job->first_distance && tw__has_marks(tile->data)) {
        job->first = tile;
        job->first_distance = distance;
    }
    return false;
}

static bool search_other(void* user, void* item) {
    const tw__grid_tile* tile = item;
    mark_search* job = user;
    if (tile != job->first && distance_to_tile(job->from, tile) < job->distance && tw__has_marks(tile->data)) {
        search_tile(job, tile);
    }
    return false;
}

/* Visits the tiles that could hold a nearer mark than the nearest so far. */
static void visit_nearer(const tw_world* world, uint32_t layer, mark_search* job, tw__active_fn* visit) {
    const double reach = sqrt((double)job->distance) * TW__SPOT_SIZE;
    const double center[2] = {tw__spot_center(world, 0, job->from.x), tw__spot_center(world, 1, job->from.z)};
    const double least[2] = {center[0] - reach, center[1] - reach};
    const double most[2] = {center[0] + reach, center[1] + reach};
    tw__active_search(&world->hazard->grid.tiles, 1U << layer, tw__grid_tiles_over(world, least, most), visit, job);
}

/* The nearest tile goes first, so that most of the others need no look. */
bool tw__nearest_mark(const tw_world* world, uint32_t layer, tw__coords from, float reach, double out_point[2]) {
    const double spots = tw__clamp((double)reach, 0, 4 * TW__REACH) / TW__SPOT_SIZE + 1;
    const int64_t limit = (int64_t)(spots * spots) + 1;
    mark_search job = {.from = from, .distance = limit, .first_distance = limit};
    visit_nearer(world, layer, &job, weigh_as_first);
    if (!job.first) {
        return false;
    }
    search_tile(&job, job.first);
    visit_nearer(world, layer, &job, search_other);
    out_point[0] = tw__spot_center(world, 0, job.nearest.x);
    out_point[1] = tw__spot_center(world, 1, job.nearest.z);
    return job.has_found;
}
