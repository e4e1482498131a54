/* Gas at a point and along a ray. */
#include "space/gas_field.h"
#include "space/terrain.h"

#define OPAQUE 12.0F /* the optical depth past which no light is left */

/* The tile that holds the gas of a spot, or null, and the column in it. */
TW__INLINE const tw__gas_tile* find_gas_in(const tw__plots* field, const tw__plot* plot, tw__coords spot,
                                           uint32_t* out_column) {
    const tw__coords column = tw__owner_of(plot->barrier, spot);
    if (!tw__same_coords(tw__plot_of_column(column), plot->place)) {
        plot = tw__plot_find(field, tw__plot_of_column(column));
    }
    *out_column = tw__column_in_plot(column);
    const tw__gas_tile* tile = plot ? plot->tile : NULL;
    return tile && tile->depths[*out_column] > 0 ? tile : NULL;
}

TW__INLINE const tw__gas_tile* find_gas(const tw__plots* field, tw__coords spot, uint32_t* out_column) {
    const tw__plot* plot = tw__plot_find(field, tw__plot_of_spot(spot));
    return plot ? find_gas_in(field, plot, spot, out_column) : NULL;
}

/* What lies under the terrain counts as on it, so that a point at someone's feet is in a gas that hugs the ground. */
static float height_above_terrain(const tw_world* world, const double position[3]) {
    const float ground =
        tw__terrain_is_flat(world) ? world->space->terrain.info.lowest : tw__height_at(world, position[0], position[2]);
    const float height = (float)position[1] - ground;
    return height > -1 ? tw__maxf(height, 0) : height;
}

static float density_of(const tw__gas_tile* tile, uint32_t column, float height) {
    return tile && height >= tile->bases[column] && height <= tile->tops[column] ? tw__column_density(tile, column) : 0;
}

bool tw__gas_may_be_in(const tw_world* world, const double least[2], const double most[2]) {
    for (uint32_t gas = 0; gas < tw__gas_count(world); gas++) {
        if (tw__plots_overlap(world, &world->gases->fields[gas], least, most, NULL)) {
            return true;
        }
    }
    return false;
}

float tw__gas_density_at(const tw_world* world, uint32_t gas, const double position[3]) {
    if (gas >= TW_MAX_GASES) {
        return 0;
    }
    uint32_t column = 0;
    const tw__gas_tile* tile =
        find_gas(&world->gases->fields[gas], tw__spot_at(world, position[0], position[2]), &column);
    return tile ? density_of(tile, column, height_above_terrain(world, position)) : 0;
}

/* Compares the depths two columns away on each side, which sees past the grain of a plume. It stays within the tile. */
static tw__vec2 find_thinning(const tw__gas_tile* tile, uint32_t column) {
    const int32_t x = (int32_t)(column % TW__PLOT);
    const int32_t z = (int32_t)(column / TW__PLOT);
    const float* along_x = &tile->depths[z * TW__PLOT + tw__clampi(x, 2, TW__PLOT - 3)];
    const float* along_z = &tile->depths[tw__clampi(z, 2, TW__PLOT - 3) * TW__PLOT + x];
    return (tw__vec2){along_x[-2] - along_x[2], along_z[-2 * TW__PLOT] - along_z[2 * TW__PLOT]};
}

float tw__haze_at(const tw_world* world, const double position[3], tw__vec2* out_away) {
    const tw__coords spot = tw__spot_at(world, position[0], position[2]);
    tw__vec3 away = {0, 0, 0};
    float haze = 0;
    for (uint32_t gas = 0; gas < tw__gas_count(world); gas++) {
        uint32_t column = 0;
        const tw__gas_tile* tile = find_gas(&world->gases->fields[gas], spot, &column);
        if (!tile) {
            continue;
        }
        const float opacity = tw__gas_def_of(world, gas)->opacity;
        const float height = height_above_terrain(world, position);
        const float density = density_of(tile, column, height);
        haze += opacity * density;
        if (out_away && density > 0) {
            const tw__vec2 thinning = find_thinning(tile, column);
            away = tw__add3(away, (tw__vec3){opacity * thinning.x, 0, opacity * thinning.z});
        }
    }
    if (out_away) {
        away = haze > 0 ? tw__normalize3(away, (tw__vec3){0, 0, 0}) : away;
        *out_away = (tw__vec2){away.x, away.z};
    }
    return haze;
}

typedef struct sight_line {
    const tw_world* world;
    const double* from;
    double span[3];
} sight_line;

/* Walks the squares of a grid that a line crosses. A stretch runs between two fractions of the line. */
typedef struct stretch {
    double start;
    double end;
    double crossings[2]; /* the fraction at which it next meets a side, by axis */
    double strides[2];
} stretch;

TW__INLINE stretch begin_walk(const sight_line* line, double size, double start) {
    stretch walk = {start, start, {2, 2}, {0, 0}};
    for (int axis = 0; axis < 2; axis++) {
        const double span = line->span[2 * axis] / size;
        const double at = (line->from[2 * axis] - line->world->def.origin[axis]) / size + span * start;
        if (fabs(span) > 1e-9) {
            walk.strides[axis] = 1 / fabs(span);
            walk.crossings[axis] =
                start + (span > 0 ? tw__floor(at) + 1 - at : at - tw__floor(at)) * walk.strides[axis];
        }
    }
    return walk;
}

static bool walk_on(stretch* walk, double limit) {
    const double next = tw__min(walk->crossings[0], walk->crossings[1]);
    walk->start = walk->end;
    walk->end = tw__min(next, limit);
    for (int axis = 0; axis < 2; axis++) {
        walk->crossings[axis] += walk->crossings[axis] == next ? walk->strides[axis] : 0;
    }
    return walk->start < limit;
}

static void point_along(const sight_line* line, const stretch* walk, double out_point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        out_point[axis] = line->from[axis] + line->span[axis] * (walk->start + walk->end) / 2;
    }
}

/* The density in a column, times the fraction of the line that runs through it between its base and its top. */
static float cross_column(const sight_line* line, const tw__plots* field, const tw__plot* plot, const stretch* walk) {
    double middle[3];
    point_along(line, walk, middle);
    uint32_t column = 0;
    const tw__coords spot = tw__spot_at(line->world, middle[0], middle[2]);
    const bool is_inside =
        tw__same_coords(tw__plot_of_spot(spot), plot->place); /* rounding may say otherwise at an edge */
    const tw__gas_tile* tile = is_inside ? find_gas_in(field, plot, spot, &column) : NULL;
    if (!tile) {
        return 0;
    }
    const float fraction = (float)(walk->end - walk->start);
    const float height = height_above_terrain(line->world, middle);
    const float climb = fabsf((float)line->span[1]) * fraction;
    if (climb < 0.01F) {
        return density_of(tile, column, height) * fraction;
    }
    const float inside =
        tw__minf(height + climb / 2, tile->tops[column]) - tw__maxf(height - climb / 2, tile->bases[column]);
    return tw__column_density(tile, column) * fraction * tw__maxf(inside, 0) / climb;
}

/* A row of a tile is a line of the cache in each array, and the walk would wait for them one by one. */
TW__INLINE void prefetch_rows(const sight_line* line, const stretch* walk, const tw__plot* plot) {
    const tw__gas_tile* tile = plot->tile;
    const double from = line->from[2] - line->world->def.origin[1] - plot->place.z * TW__PLOT_SIZE;
    const int32_t entry = (int32_t)((from + line->span[2] * walk->start) / TW__COLUMN_SIZE);
    const int32_t exit = (int32_t)((from + line->span[2] * walk->end) / TW__COLUMN_SIZE);
    const int32_t last = tw__mini(tw__maxi(entry, exit), TW__PLOT - 1);
    for (int32_t row = tw__maxi(tw__mini(entry, exit), 0); row <= last; row++) {
        TW__PREFETCH(&tile->depths[row * TW__PLOT + TW__PLOT / 2]);
        TW__PREFETCH(&tile->bases[row * TW__PLOT + TW__PLOT / 2]);
        TW__PREFETCH(&tile->tops[row * TW__PLOT + TW__PLOT / 2]);
    }
}

/* Most lines are short and far from any gas, which shows at their two ends sooner than by a walk. */
static bool is_plainly_clear(const tw_world* world, const tw__plots* field, const double from[3], const double to[3]) {
    const tw__coords first = tw__plot_of_spot(tw__spot_at(world, from[0], from[2]));
    const tw__coords last = tw__plot_of_spot(tw__spot_at(world, to[0], to[2]));
    const int32_t across_x = last.x - first.x;
    const int32_t across_z = last.z - first.z;
    return across_x * across_x + across_z * across_z <= 1 && !tw__plot_find(field, first) &&
           !tw__plot_find(field, last);
}

/* The mean density along the line. It may stop once that passes `enough`. */
static float cross_field(const sight_line* line, const tw__plots* field, float enough) {
    float sum = 0;
    for (stretch plots = begin_walk(line, TW__PLOT_SIZE, 0); sum < enough && walk_on(&plots, 1);) {
        double middle[3];
        point_along(line, &plots, middle);
        const tw__plot* plot = tw__plot_find(field, tw__plot_of_spot(tw__spot_at(line->world, middle[0], middle[2])));
        if (!plot) {
            continue;
        }
        prefetch_rows(line, &plots, plot);
        for (stretch columns = begin_walk(line, TW__COLUMN_SIZE, plots.start); walk_on(&columns, plots.end);) {
            sum += cross_column(line, field, plot, &columns);
        }
    }
    return sum;
}

float tw__gas_transmittance(const tw_world* world, const double from[3], const double to[3]) {
    const sight_line line = {world, from, {to[0] - from[0], to[1] - from[1], to[2] - from[2]}};
    float optical_depth = 0;
    for (uint32_t gas = 0; gas < tw__gas_count(world); gas++) {
        const tw__plots* field = &world->gases->fields[gas];
        if (field->list.count == 0 || is_plainly_clear(world, field, from, to)) {
            continue;
        }
        const float scale = tw__gas_def_of(world, gas)->opacity * tw__length3(tw__offset3(to, from));
        if (scale > 1e-12F) {
            optical_depth += scale * cross_field(&line, field, 2 * OPAQUE / scale);
        }
    }
    if (optical_depth <= 0) {
        return 1;
    }
    return optical_depth < OPAQUE ? (float)tw__exp((double)-optical_depth) : 0;
}
