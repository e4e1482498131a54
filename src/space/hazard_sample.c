/* Hazard at a point, and the nearest flames. */
#include "space/hazard_field.h"

/* A point with the column that it belongs to. */
typedef struct site {
    double point[2];
    tw__coords spot;
    tw__coords column;
    const tw__plot* plot; /* the column's */
} site;

static bool is_near_flames(const tw__plot* plot) {
    return plot && ((const tw__hazard_tile*)plot->tile)->is_near;
}

/* False if there is no hazard there. */
TW__INLINE bool find_site(const tw_world* world, uint32_t layer, double x, double z, site* here) {
    const tw__plots* field = &world->hazard->layers[tw__hazard_layer(world, layer)];
    here->point[0] = x;
    here->point[1] = z;
    here->spot = tw__spot_at(world, x, z);
    here->plot = tw__plot_find(field, tw__plot_of_spot(here->spot));
    if (!is_near_flames(here->plot)) {
        return false;
    }
    here->column = tw__owner_of(here->plot->barrier, here->spot);
    if (!tw__same_coords(tw__plot_of_column(here->column), here->plot->place)) {
        here->plot = tw__plot_find(field, tw__plot_of_column(here->column));
    }
    return is_near_flames(here->plot);
}

/* A reader that finds another at work does the same work for itself, so that none waits. */
static const tw__hazard_map* map_of(const tw__plot* plot, tw__hazard_map* spare) {
    tw__hazard_tile* tile = plot->tile;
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
    const tw__coords target = {here->column.x + neighbor.x, here->column.z + neighbor.z};
    tw__coords next;
    if (tw__same_coords(target, here->column) || !here->plot->barrier ||
        !tw__next_spot(here->plot->barrier, here->spot, here->column, target, &next)) {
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
    const tw__hazard_map* map = map_of(here->plot, &spare);
    const tw__hazard_column* column = &map->columns[tw__column_in_plot(here->column)];
    const uint8_t* own = &map->levels[tw__column_in_apron(here->column)];
    const bool is_smooth =
        !column->is_beside_wall && *own < 255 && tw__same_coords(here->column, tw__column_of_spot(here->spot));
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
    return tw__plots_overlap(world, &world->hazard->layers[tw__hazard_layer(world, layer)], least, most,
                             is_near_flames);
}

/* A search for the marked spot nearest to another. Distances are squared, in spots. */
typedef struct hunt {
    tw__coords from;
    tw__coords nearest;
    int64_t distance;
    bool has_found;
} hunt;

static int64_t distance_to_square(tw__coords from, tw__coords corner, int32_t size) {
    const int64_t x = from.x - tw__clampi(from.x, corner.x, corner.x + size - 1);
    const int64_t z = from.z - tw__clampi(from.z, corner.z, corner.z + size - 1);
    return x * x + z * z;
}

static void search_column(hunt* job, tw__coords corner, uint32_t spots) {
    for (; spots != 0; spots &= spots - 1) {
        const int32_t bit = (int32_t)tw__lowest_bit(spots);
        const tw__coords spot = {corner.x + bit % 4, corner.z + bit / 4};
        const int64_t distance = distance_to_square(job->from, spot, 1);
        if (distance < job->distance) {
            *job = (hunt){job->from, spot, distance, true};
        }
    }
}

static void search_plot(hunt* job, const tw__plot* plot) {
    const tw__flame_marks* marks = ((const tw__hazard_tile*)plot->tile)->marks;
    for (int32_t z = 0; z < TW__PLOT; z++) {
        for (uint32_t bits = marks[0].columns[z] | marks[1].columns[z]; bits != 0; bits &= bits - 1) {
            const int32_t x = (int32_t)tw__lowest_bit(bits);
            const tw__coords corner = {plot->place.x * TW__PLOT_SPOTS + 4 * x, plot->place.z * TW__PLOT_SPOTS + 4 * z};
            if (distance_to_square(job->from, corner, 4) < job->distance) {
                search_column(job, corner, marks[0].spots[z * TW__PLOT + x] | marks[1].spots[z * TW__PLOT + x]);
            }
        }
    }
}

static int64_t distance_to_plot(tw__coords from, const tw__plot* plot) {
    const tw__coords corner = {plot->place.x * TW__PLOT_SPOTS, plot->place.z * TW__PLOT_SPOTS};
    return distance_to_square(from, corner, TW__PLOT_SPOTS);
}

/* The nearest plot goes first, so that most of the others need no look. */
static bool find_nearest(const tw_world* world, const tw__plots* field, tw__coords from, float reach,
                         double out_point[2]) {
    const double spots = tw__clamp((double)reach, 0, 4 * TW__REACH) / TW__SPOT_SIZE + 1;
    hunt job = {from, from, (int64_t)(spots * spots) + 1, false};
    const tw__plot* first = NULL;
    int64_t least = job.distance;
    for (uint32_t i = 0; i < field->list.count; i++) {
        const tw__plot* plot = &field->list.items[i];
        if (distance_to_plot(from, plot) < least && tw__has_marks(plot->tile)) {
            first = plot;
            least = distance_to_plot(from, plot);
        }
    }
    if (!first) {
        return false;
    }
    search_plot(&job, first);
    for (uint32_t i = 0; i < field->list.count; i++) {
        const tw__plot* plot = &field->list.items[i];
        if (plot != first && distance_to_plot(from, plot) < job.distance && tw__has_marks(plot->tile)) {
            search_plot(&job, plot);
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
static void go_around_walls(const tw_world* world, const tw__plots* field, const site* here, tw_hazard_flames* flames) {
    tw__hazard_map spare;
    const tw__hazard_map* map = map_of(here->plot, &spare);
    const tw__hazard_column* column = &map->columns[tw__column_in_plot(here->column)];
    const uint8_t level = map->levels[tw__column_in_apron(here->column)];
    const tw__coords source = {(here->column.x + column->source.x) * 4 + 2,
                               (here->column.z + column->source.z) * 4 + 2};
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
    const tw__plots* field = &world->hazard->layers[tw__hazard_layer(world, layer)];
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
