#include "burnable/occluders.h"

#include "space/ground/paint.h"
#include "space/ground/terrain.h"
#include "space/query/trace.h"

/* Over the few meters that heat reaches, ground that is gentler or smoother than this hides nothing from flames. */
#define HIDING_SLOPE 1.0F /* rise over run */
#define HIDING_BUMP 1.0F  /* m */

/* Of a larger square, the terrain is sampled with a stride. */
enum { MOST_SAMPLES_A_SIDE = 32 };

static bool has_wall_cell(const tw_world* world, uint32_t layer, tw__cell_rect cells, uint32_t mask) {
    for (int32_t z = cells.z0; z < cells.z1; z++) {
        for (int32_t x = cells.x0; x < cells.x1; x++) {
            if (tw__wall_at(world, layer, x, z, mask)) {
                return true;
            }
        }
    }
    return false;
}

static bool has_walls(const tw_world* world, uint32_t layer, tw__cell_rect cells, uint32_t mask) {
    for (int32_t z = cells.z0 / TW__TILE; z * TW__TILE < cells.z1; z++) {
        for (int32_t x = cells.x0 / TW__TILE; x * TW__TILE < cells.x1; x++) {
            if (tw__tile_may_have_walls(world, layer, x, z) &&
                has_wall_cell(world, layer, tw__common_cells(cells, tw__cells_of_tile(x, z)), mask)) {
                return true;
            }
        }
    }
    return false;
}

/* A steep hillside hides nothing as long as it is nearly a plane, since rays run well above it. */
static bool has_rough_terrain(const tw_world* world, const tw__occluders* around, tw__cell_rect cells) {
    if (!tw__may_be_steeper(world, cells, HIDING_SLOPE)) {
        return false;
    }
    const double* source = around->source;
    tw__vec2 slope;
    const float center = tw__height_and_slope_at(world, source[0], source[2], &slope);
    tw__height_range off_plane = {0, 0};
    const int32_t stride = 1 + (int32_t)(2 * around->radius * world->cells_per_meter) / MOST_SAMPLES_A_SIDE;
    for (int32_t z = cells.z0; z < cells.z1; z += stride) {
        for (int32_t x = cells.x0; x < cells.x1; x += stride) {
            const double way[2] = {tw__cell_center(world, 0, x) - source[0], tw__cell_center(world, 1, z) - source[2]};
            if (way[0] * way[0] + way[1] * way[1] <= around->radius * around->radius) {
                const float plane = center + slope.x * (float)way[0] + slope.z * (float)way[1];
                const float off = tw__height_at(world, source[0] + way[0], source[2] + way[1]) - plane;
                off_plane = (tw__height_range){tw__minf(off_plane.lowest, off), tw__maxf(off_plane.highest, off)};
            }
        }
    }
    return off_plane.highest - off_plane.lowest > HIDING_BUMP;
}

/* A ray passes out of a solid that it starts in, so that casts no shadow. */
static bool add_solid(void* user, const tw__solid* solid) {
    tw__occluders* around = user;
    const tw__vec3 offset = tw__offset3(solid->center, around->source);
    const bool is_round = solid->shape != TW__SOLID_BOX && solid->half.x == 0 && solid->half.z == 0;
    const float radius = is_round ? solid->radius : tw__length3((tw__vec3){solid->extent[0], 0, solid->extent[2]});
    tw__vec3 normal;
    if ((double)(tw__length3((tw__vec3){offset.x, 0, offset.z}) - radius) > around->radius ||
        (double)(fabsf(offset.x) - solid->extent[0]) >= around->radius ||
        (double)(fabsf(offset.z) - solid->extent[2]) >= around->radius) {
        return false;
    }
    if (tw__solid_distance(solid, around->source, &normal) < 0) {
        around->is_enclosed |= solid->owner != around->ignored;
        return false;
    }
    if (around->count == TW__MOST_OCCLUDERS) {
        return true;
    }
    around->solids[around->count].solid = *solid;
    around->solids[around->count].offset = (tw__vec2){offset.x, offset.z};
    around->solids[around->count++].radius = radius;
    return false;
}

void tw__find_occluders(const tw_world* world, const tw__splash* splash, double radius, tw__occluders* out_occluders) {
    const double least[2] = {splash->source[0] - radius, splash->source[2] - radius};
    const double most[2] = {splash->source[0] + radius, splash->source[2] + radius};
    const tw__cell_rect cells = tw__common_cells(tw__cells_over(world, least, most), tw__all_cells(world));
    memcpy(out_occluders->source, splash->source, sizeof splash->source);
    out_occluders->radius = radius;
    out_occluders->is_enclosed = false;
    out_occluders->ignored = splash->ignored;
    out_occluders->count = 0;
    bool is_cluttered = tw__solids_search(world, least, most, splash->mask, add_solid, out_occluders) ||
                        has_rough_terrain(world, out_occluders, cells);
    for (uint32_t layers = tw__layers(world); layers != 0 && !is_cluttered; layers &= layers - 1) {
        is_cluttered = has_walls(world, tw__lowest_bit(layers), cells, splash->mask);
    }
    out_occluders->is_cluttered = is_cluttered;
}

bool tw__may_hide_cell(const tw_world* world, const tw__occluders* occluders, int32_t x, int32_t z) {
    if (occluders->is_cluttered) {
        return true;
    }
    const float way[2] = {(float)(tw__cell_center(world, 0, x) - occluders->source[0]),
                          (float)(tw__cell_center(world, 1, z) - occluders->source[2])};
    const float squared = tw__maxf(way[0] * way[0] + way[1] * way[1], 1e-12F);
    for (uint32_t i = 0; i < occluders->count; i++) {
        const tw__vec2 offset = occluders->solids[i].offset;
        const float along = tw__clampf((offset.x * way[0] + offset.z * way[1]) / squared, 0, 1);
        const float miss[2] = {offset.x - along * way[0], offset.z - along * way[1]};
        if (miss[0] * miss[0] + miss[1] * miss[1] <= occluders->solids[i].radius * occluders->solids[i].radius) {
            return true;
        }
    }
    return false;
}

bool tw__sees_past_occluders(const tw__occluders* occluders, const double from[3], const double to[3], tw_id target) {
    tw__trace trace = tw__trace_between(NULL, from, to, 0);
    for (uint32_t i = 0; i < occluders->count; i++) {
        const tw__solid* solid = &occluders->solids[i].solid;
        const double fraction = tw__solid_entry(solid, trace.from, trace.way);
        if (fraction > 0 && solid->owner != occluders->ignored && tw__trace_improves(&trace, fraction, solid->owner)) {
            trace.reach = fraction;
            trace.hit.object = solid->owner;
        }
    }
    return trace.hit.object == 0 || trace.hit.object == target;
}
