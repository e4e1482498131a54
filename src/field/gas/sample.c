/* Gas at a point and along a ray. */
#include "field/gas/state.h"
#include "space/ground/terrain.h"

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
static float height_above(float height, float ground) {
    return height - ground > -1 ? tw__maxf(height - ground, 0) : height - ground;
}

static float height_above_terrain(const tw_world* world, const double position[3]) {
    const float ground =
        tw__terrain_is_flat(world) ? tw__terrain_range(world).lowest : tw__height_at(world, position[0], position[2]);
    return height_above((float)position[1], ground);
}

static float density_of(const tw__gas_tile* tile, uint32_t column, float height) {
    return tile && height >= tile->bases[column] && height <= tile->tops[column] ? tw__column_density(tile, column) : 0;
}

bool tw__gas_may_be_in(const tw_world* world, const double least[2], const double most[2]) {
    for (uint32_t gas = 0; gas < tw__gas_count(world); gas++) {
        if (tw__plots_search(world, &world->gases->fields[gas], least, most, NULL, NULL)) {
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
    double start[2];   /* x and z, in plots from the world's origin */
    double way[2];     /* likewise */
    double strides[2]; /* the fraction of the line that crosses one plot, by axis */
} sight_line;

static sight_line line_between(const tw_world* world, const double from[3], const double to[3]) {
    sight_line line = {.world = world, .from = from, .span = {to[0] - from[0], to[1] - from[1], to[2] - from[2]}};
    for (int axis = 0; axis < 2; axis++) {
        line.start[axis] = (from[2 * axis] - world->def.origin[axis]) / TW__PLOT_SIZE;
        line.way[axis] = line.span[2 * axis] / TW__PLOT_SIZE;
        line.strides[axis] = 1 / tw__max(fabs(line.way[axis]), 1e-12);
    }
    return line;
}

/* The part of a line that lies in one plot, in columns from the plot's corner. Its own fractions run from 0 to 1. */
typedef struct passage {
    const tw_world* world;
    const tw__plots* field;
    const tw__plot* plot;
    float start[2];
    float way[2];
    float height; /* m at its start, in the world */
    float climb;  /* m to its end */
} passage;

/* The density in a column, times the share of the heights from `low` to `high` that lie between its base and its top.
 * The margin makes that all or nothing for a level line, without a branch. */
TW__INLINE float density_between(const tw__gas_tile* tile, uint32_t column, float low, float high) {
    const float margin = 1e-3F;
    const float base = tile->bases[column];
    const float top = tile->tops[column];
    const float overlap = tw__minf(high, top) - tw__maxf(low, base) + margin;
    const float inside = 0.5F * (overlap + fabsf(overlap));
    return tile->depths[column] * inside / ((high - low + margin) * tw__maxf(top - base, TW__THINNEST_GAS));
}

/* Over hills or among walls, a place's gas takes more finding. */
static TW__NOINLINE float density_with_care(const passage* part, float fraction, float half_climb) {
    const float last = TW__PLOT - 1e-3F;
    const float x = tw__clampf(part->start[0] + part->way[0] * fraction, 0, last);
    const float z = tw__clampf(part->start[1] + part->way[1] * fraction, 0, last);
    const float height = part->height + part->climb * fraction;
    const tw__coords place = part->plot->place;
    const tw__coords spot = {place.x * TW__PLOT_SPOTS + (int32_t)(4 * x), place.z * TW__PLOT_SPOTS + (int32_t)(4 * z)};
    uint32_t column = 0;
    const tw__gas_tile* tile = find_gas_in(part->field, part->plot, spot, &column);
    if (!tile) {
        return 0;
    }
    const double* origin = part->world->def.origin;
    const double position[3] = {origin[0] + place.x * TW__PLOT_SIZE + (double)x * TW__COLUMN_SIZE, (double)height,
                                origin[1] + place.z * TW__PLOT_SIZE + (double)z * TW__COLUMN_SIZE};
    const float above = height_above_terrain(part->world, position);
    return density_between(tile, column, above - half_climb, above + half_climb);
}

/* A passage along one axis. Fractions are whole numbers here, since compilers keep a choice of those free of branches.
 */
enum { WHOLE_WAY = 1 << 24 };

typedef struct axis_walk {
    int32_t column;
    int32_t direction;
    int32_t crossing; /* the fraction at which it enters the next column */
    int32_t stride;
} axis_walk;

/* Rounding may carry either end of a passage over the plot's edge. */
static int32_t within_plot(int32_t column) {
    return tw__clampi(column, 0, TW__PLOT - 1);
}

TW__INLINE axis_walk begin_axis(float start, float way) {
    const int32_t column = within_plot((int32_t)start);
    const int32_t goes_on = way >= 0;
    const float stride = WHOLE_WAY / (fabsf(way) + 1e-9F);
    const float crossing = fabsf((float)(column + goes_on) - start) * stride;
    return (axis_walk){column, 2 * goes_on - 1, (int32_t)tw__minf(crossing, WHOLE_WAY),
                       (int32_t)tw__minf(stride, WHOLE_WAY) + 1};
}

TW__INLINE void walk_to(axis_walk* walk, int32_t fraction) {
    const int32_t crosses = -(int32_t)(walk->crossing == fraction);
    walk->crossing += walk->stride & crosses;
    walk->column += walk->direction & crosses;
}

/* A row of a tile is a line of the cache in each array, and the walk would wait for them one by one. */
TW__INLINE void prefetch_rows(const passage* part, int32_t first_row) {
    const tw__gas_tile* tile = part->plot->tile;
    const int32_t last_row = within_plot((int32_t)(part->start[1] + part->way[1]));
    const int32_t column = within_plot((int32_t)(part->start[0] + 0.5F * part->way[0]));
    for (int32_t row = tw__mini(first_row, last_row); row <= tw__maxi(first_row, last_row); row++) {
        TW__PREFETCH(&tile->depths[row * TW__PLOT + column]);
        TW__PREFETCH(&tile->bases[row * TW__PLOT + column]);
        TW__PREFETCH(&tile->tops[row * TW__PLOT + column]);
    }
}

/* The mean density along a passage. */
static float cross_plot(const passage* part) {
    const bool is_plain = !part->plot->barrier && tw__terrain_is_flat(part->world);
    const float ground = tw__terrain_range(part->world).lowest;
    axis_walk x = begin_axis(part->start[0], part->way[0]);
    axis_walk z = begin_axis(part->start[1], part->way[1]);
    prefetch_rows(part, z.column);
    float sum = 0;
    for (int32_t from = 0; from < WHOLE_WAY;) {
        const int32_t to = tw__mini(tw__mini(x.crossing, z.crossing), WHOLE_WAY);
        const float share = (float)(to - from) * (1.0F / WHOLE_WAY);
        const float middle = (float)(from + to) * (0.5F / WHOLE_WAY);
        const float half_climb = 0.5F * fabsf(part->climb) * share;
        if (is_plain) {
            const float height = height_above(part->height + part->climb * middle, ground);
            const uint32_t column = (uint32_t)(within_plot(z.column) * TW__PLOT + within_plot(x.column));
            sum += share * density_between(part->plot->tile, column, height - half_climb, height + half_climb);
        } else {
            sum += share * density_with_care(part, middle, half_climb);
        }
        walk_to(&x, to);
        walk_to(&z, to);
        from = to;
    }
    return sum;
}

static passage passage_of(const sight_line* line, const tw__plots* field, const tw__plot* plot, double from,
                          double to) {
    const int32_t place[2] = {plot->place.x, plot->place.z};
    passage part = {
        .world = line->world,
        .field = field,
        .plot = plot,
        .height = (float)(line->from[1] + line->span[1] * from),
        .climb = (float)(line->span[1] * (to - from)),
    };
    for (int axis = 0; axis < 2; axis++) {
        part.start[axis] = (float)((line->start[axis] + line->way[axis] * from - place[axis]) * TW__PLOT);
        part.way[axis] = (float)(line->way[axis] * (to - from) * TW__PLOT);
    }
    return part;
}

/* The mean density along the line. It may stop once that passes `enough`. */
static float cross_field(const sight_line* line, const tw__plots* field, float enough) {
    int32_t place[2];
    double crossings[2];
    for (int axis = 0; axis < 2; axis++) {
        place[axis] = tw__floor(line->start[axis]);
        const double within = line->start[axis] - place[axis];
        crossings[axis] = (line->way[axis] < 0 ? within : 1 - within) * line->strides[axis];
    }
    float sum = 0;
    for (double from = 0; from < 1 && sum < enough;) {
        const int axis = crossings[1] < crossings[0];
        const double to = tw__min(crossings[axis], 1);
        const tw__plot* plot = tw__plot_find(field, (tw__coords){place[0], place[1]});
        if (plot) {
            const passage part = passage_of(line, field, plot, from, to);
            sum += (float)(to - from) * cross_plot(&part);
        }
        crossings[axis] += line->strides[axis];
        place[axis] += line->way[axis] < 0 ? -1 : 1;
        from = to;
    }
    return sum;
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

float tw__gas_transmittance(const tw_world* world, const double from[3], const double to[3]) {
    float optical_depth = 0;
    for (uint32_t gas = 0; gas < tw__gas_count(world); gas++) {
        const tw__plots* field = &world->gases->fields[gas];
        if (field->list.count == 0 || is_plainly_clear(world, field, from, to)) {
            continue;
        }
        const float scale = tw__gas_def_of(world, gas)->opacity * tw__length3(tw__offset3(to, from));
        if (scale > 1e-12F) {
            const sight_line line = line_between(world, from, to);
            optical_depth += scale * cross_field(&line, field, 2 * OPAQUE / scale);
        }
    }
    if (optical_depth <= 0) {
        return 1;
    }
    return optical_depth < OPAQUE ? (float)tw__exp((double)-optical_depth) : 0;
}
