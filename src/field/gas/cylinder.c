/* Fills the cylinder of a puff or an emitter, as far as it can be seen from its axis. */
#include "field/gas/state.h"
#include "space/ground/terrain.h"
#include "space/objects/solid.h"

#define CLEARANCE 0.02 /* m between a solid and a source that has been moved out of it */

enum { MOST_SLICES = 4 };

typedef struct filling {
    tw__gas_writer* writer;
    const tw__gas_cylinder* cylinder;
    tw__coords axis; /* the open spot that the gas comes from */
    float base;
    float top;
    bool casts_rays;
    float scale;  /* the depth of a parcel that is 1 m high and fills its column; 0 only measures */
    float volume; /* of what has been reached, in such parcels */
} filling;

/* It reaches one more column on each side, for an axis that has been moved out of a wall. */
static tw__cell_rect columns_of(const tw_world* world, const tw__gas_cylinder* cylinder) {
    const double reach = (double)cylinder->radius + TW__COLUMN_SIZE + TW__SPOT_SIZE;
    const double* point = cylinder->point;
    const tw__coords first = tw__column_of_spot(tw__spot_at(world, point[0] - reach, point[1] - reach));
    const tw__coords last = tw__column_of_spot(tw__spot_at(world, point[0] + reach, point[1] + reach));
    return (tw__cell_rect){first.x, first.z, last.x + 1, last.z + 1};
}

tw__cell_rect tw__gas_cylinder_tiles(const tw_world* world, const tw__gas_cylinder* cylinder) {
    const tw__cell_rect columns = columns_of(world, cylinder);
    return (tw__cell_rect){columns.x0 >> 4, columns.z0 >> 4, ((columns.x1 - 1) >> 4) + 1, ((columns.z1 - 1) >> 4) + 1};
}

/* The search for the side of a solid that a position lies on or just behind. */
typedef struct surface_search {
    double position[3];
    double depth;
    tw__vec3 normal;
    tw_id owner;
} surface_search;

static bool weigh_surface(void* user, const tw__solid* solid) {
    surface_search* search = user;
    tw__vec3 normal;
    const double depth = CLEARANCE - tw__solid_distance(solid, search->position, &normal);
    const bool is_deeper = depth > search->depth || (depth == search->depth && solid->owner < search->owner);
    if (is_deeper && depth < TW__SPOT_SIZE / 2 && fabsf(normal.y) < 0.7F) {
        search->depth = depth;
        search->normal = normal;
        search->owner = solid->owner;
    }
    return false;
}

/* A ray passes out of a solid that it starts on, to either side, so a point where a grenade has hit is moved off it. */
static void step_off_solids(const tw__gas_writer* writer, float height, double point[2]) {
    const tw_world* world = writer->world;
    surface_search search = {
        .position = {point[0], (double)(tw__height_at(world, point[0], point[1]) + height), point[1]}};
    tw__solids_search(world, (double[]){point[0] - CLEARANCE, point[1] - CLEARANCE},
                      (double[]){point[0] + CLEARANCE, point[1] + CLEARANCE}, writer->grid->mask, weigh_surface,
                      &search);
    point[0] += 1.5 * search.depth * (double)search.normal.x;
    point[1] += 1.5 * search.depth * (double)search.normal.z;
}

/* A source in a wall or a solid moves to its nearest side, or from deep inside to its top. It ends at its ceiling. */
static bool place_axis(filling* job) {
    tw__gas_writer* writer = job->writer;
    double point[2] = {job->cylinder->point[0], job->cylinder->point[1]};
    step_off_solids(writer, tw__source_height(job->cylinder->parcel), point);
    job->axis = tw__spot_at(writer->world, point[0], point[1]);
    if (!tw__gas_open_tile(writer, tw__tile_of_spot(job->axis))) {
        return false;
    }
    const float top = tw__minf(job->top, tw__gas_ceiling(writer->tile, job->axis, job->base));
    const float height = tw__source_height((tw__gas_parcel){.base = job->base, .top = top});
    const float clearing = tw__gas_clearing(writer->tile, job->axis, height);
    tw__coords exits[TW__SIDES];
    if (tw__gas_find_exits(writer->world, writer->grid, writer->tile, point, height, TW__EXIT_REACH, exits) > 0) {
        job->axis = exits[0];
    } else if (clearing < TW__SKY) {
        job->top += clearing - job->base;
        job->base = clearing;
    }
    job->top = tw__minf(job->top, tw__gas_ceiling(writer->tile, job->axis, job->base));
    return true;
}

static void add_piece(filling* job, tw__coords column, uint32_t spots, float base, float top) {
    const float volume = (top - base) * (float)tw__spot_count(spots) / 16;
    job->volume += volume;
    tw__gas_pour_at(job->writer, column, (tw__gas_parcel){job->scale * volume, base, top, spots});
}

static tw__coords spot_nearest_axis(const filling* job, tw__coords column, uint32_t spots) {
    tw__coords nearest = job->axis;
    int32_t least = INT32_MAX;
    for (; spots != 0; spots &= spots - 1) {
        const tw__coords spot = tw__spot_in_column(column, tw__lowest_bit(spots));
        const int32_t x = spot.x - job->axis.x;
        const int32_t z = spot.z - job->axis.z;
        nearest = x * x + z * z < least ? spot : nearest;
        least = tw__mini(x * x + z * z, least);
    }
    return nearest;
}

/* Casts a ray for each of a few slices, so that the gas over a low wall goes on and that behind it does not. */
static void fill_part(filling* job, tw__coords column, uint32_t part, float base, float top) {
    const tw_world* world = job->writer->world;
    const tw__coords target = spot_nearest_axis(job, column, part);
    const int32_t count = tw__clampi((int32_t)((top - base) / TW__THINNEST_GAS), 1, MOST_SLICES);
    float start = base;
    for (int32_t i = 0; i < count; i++) {
        const tw__gas_parcel slice = {.base = tw__lerpf(base, top, (float)i / (float)count),
                                      .top = i + 1 < count ? tw__lerpf(base, top, (float)(i + 1) / (float)count) : top};
        if (tw__spot_is_hidden(world, tw__spot_center(world, 0, job->axis.x), tw__spot_center(world, 1, job->axis.z),
                               target, tw__source_height(slice), job->writer->grid->mask)) {
            add_piece(job, column, part, start, slice.base);
            start = slice.top;
        }
    }
    add_piece(job, column, part, start, top);
}

static void fill_column(filling* job, tw__coords column) {
    if (!job->casts_rays) {
        add_piece(job, column, TW__ALL_SPOTS, job->base, job->top);
        return;
    }
    if (!tw__gas_open_tile(job->writer, tw__tile_of_column(column))) {
        return;
    }
    tw__span_cursor cursor = tw__span_over(job->writer->tile->barrier, tw__column_in_apron(column), job->base);
    do {
        TW__EACH_PART (TW__ALL_SPOTS, cursor.span->open, part) {
            fill_part(job, column, part, tw__maxf(job->base, cursor.base), tw__minf(job->top, cursor.span->top));
        }
    } while (tw__next_span(&cursor, job->top - 2 * TW__HEIGHT_MARGIN));
}

static void fill_columns(filling* job) {
    const tw_world* world = job->writer->world;
    const tw__gas_cylinder* cylinder = job->cylinder;
    const tw__cell_rect columns = columns_of(world, cylinder);
    job->volume = 0;
    for (tw__coords column = {0, columns.z0}; column.z < columns.z1; column.z++) {
        const double z = tw__column_center(world, 1, column.z) - cylinder->point[1];
        for (column.x = columns.x0; column.x < columns.x1; column.x++) {
            const double x = tw__column_center(world, 0, column.x) - cylinder->point[0];
            if (x * x + z * z <= (double)(cylinder->radius * cylinder->radius) ||
                tw__same_coords(column, tw__column_of_spot(job->axis))) {
                fill_column(job, column);
            }
        }
    }
}

/* Opens the tiles under the cylinder, and returns whether any has a barrier. */
static bool meets_barriers(tw__gas_writer* writer, const tw__gas_cylinder* cylinder) {
    const double* point = cylinder->point;
    const double radius = (double)cylinder->radius;
    const tw__cell_rect tiles = tw__grid_tiles_over(writer->world, (double[]){point[0] - radius, point[1] - radius},
                                                    (double[]){point[0] + radius, point[1] + radius});
    bool meets = false;
    for (tw__coords place = {0, tiles.z0}; place.z < tiles.z1; place.z++) {
        for (place.x = tiles.x0; place.x < tiles.x1; place.x++) {
            meets |= tw__gas_open_tile(writer, place) && writer->tile->barrier;
        }
    }
    return meets;
}

void tw__gas_fill_cylinder(tw__gas_writer* writer, const tw__gas_cylinder* cylinder) {
    writer->is_news = true;
    filling job = {
        .writer = writer,
        .cylinder = cylinder,
        .axis = tw__spot_at(writer->world, cylinder->point[0], cylinder->point[1]),
        .base = cylinder->parcel.base,
        .top = cylinder->parcel.top,
        .casts_rays = meets_barriers(writer, cylinder),
    };
    if (writer->has_failed || (job.casts_rays && !place_axis(&job))) {
        return;
    }
    if (cylinder->is_spread) {
        fill_columns(&job);
    }
    const float volume = cylinder->is_spread ? job.volume : tw__parcel_height(cylinder->parcel);
    if (volume > 0) {
        job.scale = cylinder->parcel.depth / volume;
        fill_columns(&job);
    }
    if (job.volume == 0) {
        /* It is shut inside something, and its gas waits there. */
        const tw__gas_parcel parcel = {cylinder->parcel.depth, job.base, job.top, tw__spot_bit(job.axis)};
        tw__gas_pour_at(writer, tw__column_of_spot(job.axis), parcel);
    }
}
