/* Hazard at a point, and the nearest flames. */
#include "space/hazard_field.h"

/* A point with the column that it belongs to. */
typedef struct site {
    double point[2];
    tw__place spot;
    tw__place column;
    const tw__patch* patch; /* the column's */
} site;

static bool is_near_flames(const tw__patch* patch) {
    return patch && ((const tw__hazard_tile*)patch->tile)->is_near;
}

/* False if there is no hazard there. */
TW__INLINE bool find_site(const tw_world* world, uint32_t layer, double x, double z, site* here) {
    const tw__patches* field = &world->hazard->layers[tw__hazard_layer(world, layer)];
    here->point[0] = x;
    here->point[1] = z;
    here->spot = tw__spot_at(world, x, z);
    here->patch = tw__patch_find(field, tw__patch_of_spot(here->spot));
    if (!is_near_flames(here->patch)) {
        return false;
    }
    here->column = tw__owner_of(here->patch->barrier, here->spot);
    if (!tw__same_place(tw__patch_of_column(here->column), here->patch->place)) {
        here->patch = tw__patch_find(field, tw__patch_of_column(here->column));
    }
    return is_near_flames(here->patch);
}

/* A reader that finds another at work does the same work for itself, so that none waits. */
static const tw__hazard_map* map_of(const tw__patch* patch, tw__hazard_map* spare) {
    tw__hazard_tile* tile = patch->tile;
    if (tw__atomic_load(&tile->progress) == TW__SOLVED) {
        return &tile->map;
    }
    if (!tw__atomic_swap_if(&tile->progress, TW__UNSOLVED, TW__SOLVING)) {
        tw__hazard_solve(&tile->outlook, spare);
        return spare;
    }
    tw__hazard_solve(&tile->outlook, &tile->map);
    tw__atomic_swap_if(&tile->progress, TW__SOLVING, TW__SOLVED);
    return &tile->map;
}

static tw__vec2 unit(float x, float z) {
    const tw__vec3 direction = tw__normalize3((tw__vec3){x, 0, z}, (tw__vec3){0, 0, 0});
    return (tw__vec2){direction.x, direction.z};
}

/* The direction in which to walk, around any wall, to reach a neighboring column. */
static tw__vec2 direction_to(const tw_world* world, const site* here, tw__offset neighbor) {
    const tw__place target = {here->column.x + neighbor.x, here->column.z + neighbor.z};
    tw__place next;
    if (tw__same_place(target, here->column) || !here->patch->barrier ||
        !tw__next_spot(here->patch->barrier, here->spot, here->column, target, &next)) {
        return unit(neighbor.x, neighbor.z);
    }
    return unit((float)(tw__spot_center(world, 0, next.x) - here->point[0]),
                (float)(tw__spot_center(world, 1, next.z) - here->point[1]));
}

/* Bilinear between the columns' centers, from 0 to 255. */
static float smooth_level(const tw_world* world, const site* here, const uint8_t* own, tw__vec2* out_downhill) {
    const float x = (float)((here->point[0] - tw__column_center(world, 0, here->column.x)) / TW__COLUMN_SIZE);
    const float z = (float)((here->point[1] - tw__column_center(world, 1, here->column.z)) / TW__COLUMN_SIZE);
    const uint8_t* first = own - (x < 0 ? 1 : 0) - (z < 0 ? TW__APRON : 0);
    const float along_x = x < 0 ? x + 1 : x;
    const float along_z = z < 0 ? z + 1 : z;
    const float before = tw__lerpf(first[0], first[1], along_x);
    const float after = tw__lerpf(first[TW__APRON], first[TW__APRON + 1], along_x);
    out_downhill->x =
        tw__lerpf((float)(first[0] - first[1]), (float)(first[TW__APRON] - first[TW__APRON + 1]), along_z);
    out_downhill->z = before - after;
    return tw__clampf(tw__lerpf(before, after, along_z), 0, 255);
}

static TW__NOINLINE float read_site(const tw_world* world, const site* here, tw__vec2* out_escape) {
    tw__hazard_map spare;
    const tw__hazard_map* map = map_of(here->patch, &spare);
    const tw__hazard_column* column = &map->columns[tw__column_in_patch(here->column)];
    const uint8_t* own = &map->levels[tw__column_in_apron(here->column)];
    const bool is_smooth =
        !column->is_beside_wall && *own < 255 && tw__same_place(here->column, tw__column_of_spot(here->spot));
    tw__vec2 direction = {0, 0};
    const float level = is_smooth ? smooth_level(world, here, own, &direction) : (float)*own;
    if (out_escape && level > 0) {
        if (column->is_beside_wall) {
            *out_escape = direction_to(world, here, column->escape);
        } else {
            *out_escape = *own > 0 ? unit(column->escape.x, column->escape.z) : unit(direction.x, direction.z);
        }
    }
    return level / 255;
}

float tw__hazard_at(const tw_world* world, uint32_t layer, double x, double z, tw__vec2* out_escape) {
    if (out_escape) {
        *out_escape = (tw__vec2){0, 0};
    }
    site here;
    return find_site(world, layer, x, z, &here) ? read_site(world, &here, out_escape) : 0;
}

float tw__hazard_range(const tw_world* world) {
    return world->hazard->def.range;
}

bool tw__hazard_may_be_in(const tw_world* world, uint32_t layer, const double least[2], const double most[2]) {
    return tw__patches_overlap(world, &world->hazard->layers[tw__hazard_layer(world, layer)], least, most,
                               is_near_flames);
}

/* A search for the marked spot nearest to another. Distances are squared, in spots. */
typedef struct hunt {
    tw__place from;
    tw__place nearest;
    int64_t distance;
    bool has_found;
} hunt;

static int64_t distance_to_square(tw__place from, tw__place corner, int32_t size) {
    const int64_t x = from.x - tw__clampi(from.x, corner.x, corner.x + size - 1);
    const int64_t z = from.z - tw__clampi(from.z, corner.z, corner.z + size - 1);
    return x * x + z * z;
}

static void search_column(hunt* job, tw__place corner, uint32_t spots) {
    for (; spots != 0; spots &= spots - 1) {
        const int32_t bit = (int32_t)tw__lowest_bit(spots);
        const tw__place spot = {corner.x + bit % 4, corner.z + bit / 4};
        const int64_t distance = distance_to_square(job->from, spot, 1);
        if (distance < job->distance) {
            *job = (hunt){job->from, spot, distance, true};
        }
    }
}

static void search_patch(hunt* job, const tw__patch* patch) {
    const tw__flame_marks* marks = ((const tw__hazard_tile*)patch->tile)->marks;
    for (int32_t z = 0; z < TW__PATCH; z++) {
        for (uint32_t bits = marks[0].columns[z] | marks[1].columns[z]; bits != 0; bits &= bits - 1) {
            const int32_t x = (int32_t)tw__lowest_bit(bits);
            const tw__place corner = {patch->place.x * TW__PATCH_SPOTS + 4 * x,
                                      patch->place.z * TW__PATCH_SPOTS + 4 * z};
            if (distance_to_square(job->from, corner, 4) < job->distance) {
                search_column(job, corner, marks[0].spots[z * TW__PATCH + x] | marks[1].spots[z * TW__PATCH + x]);
            }
        }
    }
}

static int64_t distance_to_patch(tw__place from, const tw__patch* patch) {
    const tw__place corner = {patch->place.x * TW__PATCH_SPOTS, patch->place.z * TW__PATCH_SPOTS};
    return distance_to_square(from, corner, TW__PATCH_SPOTS);
}

/* The nearest patch goes first, so that most of the others need no look. */
static bool find_nearest(const tw_world* world, const tw__patches* field, tw__place from, float reach,
                         double out_point[2]) {
    const double spots = tw__clamp((double)reach, 0, 4 * TW__REACH) / TW__SPOT_SIZE + 1;
    hunt job = {from, from, (int64_t)(spots * spots) + 1, false};
    const tw__patch* first = NULL;
    int64_t least = job.distance;
    for (uint32_t i = 0; i < field->list.count; i++) {
        const tw__patch* patch = &field->list.items[i];
        if (distance_to_patch(from, patch) < least && tw__has_marks(patch->tile)) {
            first = patch;
            least = distance_to_patch(from, patch);
        }
    }
    if (!first) {
        return false;
    }
    search_patch(&job, first);
    for (uint32_t i = 0; i < field->list.count; i++) {
        const tw__patch* patch = &field->list.items[i];
        if (patch != first && distance_to_patch(from, patch) < job.distance && tw__has_marks(patch->tile)) {
            search_patch(&job, patch);
        }
    }
    out_point[0] = tw__spot_center(world, 0, job.nearest.x);
    out_point[1] = tw__spot_center(world, 1, job.nearest.z);
    return job.has_found;
}

static void aim(tw_hazard_flames* flames, double x, double z) {
    const tw__vec3 offset = {(float)(flames->point[0] - x), 0, (float)(flames->point[1] - z)};
    const tw__vec2 direction = unit(offset.x, offset.z);
    flames->distance = tw__length3(offset);
    flames->direction[0] = direction.x;
    flames->direction[1] = direction.z;
}

/* Changes to the flames that are nearest on foot, if the map knows of a way to any. */
static void go_around_walls(const tw_world* world, const tw__patches* field, const site* here,
                            tw_hazard_flames* flames) {
    tw__hazard_map spare;
    const tw__hazard_map* map = map_of(here->patch, &spare);
    const tw__hazard_column* column = &map->columns[tw__column_in_patch(here->column)];
    const uint8_t level = map->levels[tw__column_in_apron(here->column)];
    const tw__place source = {(here->column.x + column->source.x) * 4 + 2, (here->column.z + column->source.z) * 4 + 2};
    double point[2];
    if (level == 0 || level == 255 || !find_nearest(world, field, source, 2 * (float)TW__COLUMN_SIZE, point)) {
        return;
    }
    memcpy(flames->point, point, sizeof point);
    aim(flames, here->point[0], here->point[1]);
    const tw__vec2 direction = direction_to(world, here, column->approach);
    flames->distance = tw__maxf(flames->distance, (float)(255 - level) / 255 * tw__hazard_range(world));
    flames->direction[0] = direction.x;
    flames->direction[1] = direction.z;
}

bool tw__hazard_find_flames(const tw_world* world, uint32_t layer, double x, double z, float max_distance,
                            tw_hazard_flames* out_flames) {
    const tw__patches* field = &world->hazard->layers[tw__hazard_layer(world, layer)];
    tw_hazard_flames flames = {0};
    if (!find_nearest(world, field, tw__spot_at(world, x, z), max_distance, flames.point)) {
        return false;
    }
    aim(&flames, x, z);
    site here;
    if (find_site(world, layer, x, z, &here) &&
        tw__wall_between_points(world, field->layer, here.point, flames.point)) {
        go_around_walls(world, field, &here, &flames);
    }
    *out_flames = flames;
    return flames.distance <= max_distance;
}
