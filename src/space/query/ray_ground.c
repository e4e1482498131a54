/* Rays against walls, the terrain and floors. Both walk a grid square by square, and leap over tiles that cannot stop
 * the ray. */
#include "space/ground/paint.h"
#include "space/ground/terrain.h"
#include "space/query/trace.h"
#include "space/query/walk.h"
#include "space/state.h"

/* m that a ray may dip into the terrain, so that one along the ground is not stopped by rounding. */
#define TERRAIN_SKIN 1e-3

static bool hits_wall_cell(tw__trace* trace, const tw__grid_walk* walk, uint32_t layer, uint8_t code) {
    const tw_world* world = trace->world;
    const tw_material_def* material = tw__material_of(world, code);
    if (!(material->mask & trace->mask)) {
        return false;
    }
    const double x = tw__cell_center(world, 0, walk->square[0]);
    const double z = tw__cell_center(world, 1, walk->square[1]);
    const double base = (double)(tw__height_at(world, x, z) + world->space->elevations[layer]);
    /* On a slope the ground falls away from the cell's center, and a wall reaches down to it. */
    const double bottom = layer == 0 ? -2 * TW__REACH : base;
    double span[2] = {walk->enter, tw__walk_exit(walk, 0)};
    if (!tw__clip_span(trace->from[1], trace->way[1], bottom, base + (double)material->height, span) || span[0] <= 0 ||
        tw__has_burnt_away(trace->world, layer, walk->square[0], walk->square[1], code)) {
        return false;
    }
    const float side = (float)-walk->direction[walk->axis];
    tw__vec3 normal = {walk->axis == 0 ? side : 0, 0, walk->axis == 1 ? side : 0};
    if (span[0] > walk->enter) {
        normal = (tw__vec3){0, trace->way[1] < 0 ? 1.0F : -1.0F, 0};
    }
    tw__trace_keep(trace, span[0], TW_HIT_WALL, layer, tw__material_id(world, code), normal);
    return true;
}

/* Walks to the far side of a tile. False if the way ends in it, at a wall or not. */
static bool passes_wall_tile(tw__trace* trace, tw__grid_walk* walk, uint32_t layer) {
    const tw_world* world = trace->world;
    const int32_t tile_x = walk->square[0] >> TW__TILE_BITS;
    const int32_t tile_z = walk->square[1] >> TW__TILE_BITS;
    if (!tw__tile_may_have_walls(world, layer, tile_x, tile_z)) {
        return tw__walk_on(walk, TW__TILE_BITS);
    }
    const tw__paint_tile* tile = tw__tiles_read(&world->space->paint[layer], tile_x, tile_z);
    const uint8_t unpainted = tw__unpainted_code(world->space, layer);
    const uint64_t mixed = tile ? tile->mixed : 0;
    do {
        const uint8_t code = tw__code_in_tile(tile, unpainted, walk->square[0], walk->square[1]);
        const bool blocks = tw__code_is_in(&world->space->wall_codes, code);
        if (blocks && hits_wall_cell(trace, walk, layer, code)) {
            return false;
        }
        const bool can_leap = !blocks && !(mixed >> tw__mixed_square(walk->square[0], walk->square[1]) & 1);
        if (!(can_leap ? tw__walk_on(walk, TW__MIXED_BITS) : tw__walk_on(walk, 0))) {
            return false;
        }
    } while (!tw__walk_entered_block(walk, TW__TILE_BITS));
    return true;
}

void tw__trace_walls(tw__trace* trace) {
    const tw__space* space = trace->world->space;
    for (uint32_t layers = space->layers; layers != 0; layers &= layers - 1) {
        const uint32_t layer = tw__lowest_bit(layers);
        const bool may_have_walls =
            space->paint[layer].root || (layer == 0 && tw__code_is_in(&space->wall_codes, space->ground_code));
        tw__grid_walk walk;
        bool goes_on =
            may_have_walls && tw__walk_begin_on_cells(&walk, trace->world, trace->from, trace->way, trace->reach);
        while (goes_on) {
            goes_on = passes_wall_tile(trace, &walk, layer);
        }
    }
}

/* How far a ray is above the terrain over a span, as a quadratic in the fraction past the span's start. */
typedef struct clearance {
    double span[2];
    double constant, linear, square;
} clearance;

/* The fractions in the span at which the clearance passes a level, in order. Returns how many there are. */
static int find_crossings(const clearance* curve, double level, double out_fractions[2]) {
    const double constant = curve->constant - level;
    const double discriminant = curve->linear * curve->linear - 4 * curve->square * constant;
    if (discriminant <= 0) {
        return 0;
    }
    /* This form of the roots loses no digits when the square term is small. */
    const double pivot = -0.5 * (curve->linear + (curve->linear < 0 ? -sqrt(discriminant) : sqrt(discriminant)));
    const double near_root = constant / pivot;
    const double far_root = fabs(curve->square) > 1e-30 ? pivot / curve->square : -2;
    const double roots[2] = {tw__min(near_root, far_root), tw__max(near_root, far_root)};
    int count = 0;
    for (int i = 0; i < 2; i++) {
        /* Spans overlap by a hair, so that a crossing on their common edge is not lost to rounding. */
        if (roots[i] > -1e-10 && roots[i] < curve->span[1] - curve->span[0] + 1e-10) {
            out_fractions[count++] = curve->span[0] + roots[i];
        }
    }
    return count;
}

static uint8_t floor_code_at(const tw_world* world, uint32_t layer, double x, double z) {
    const int32_t column = tw__cell_of(world, 0, x);
    const int32_t row = tw__cell_of(world, 1, z);
    const uint8_t code = tw__material_code(world, layer, column, row);
    return code != 0 && tw__has_burnt_away(world, layer, column, row, code) ? 0 : code;
}

/* Layer 0 is the terrain. */
static void cross_surface(tw__trace* trace, const clearance* curve, uint32_t layer) {
    const tw_world* world = trace->world;
    double fractions[2];
    const int count = find_crossings(curve, layer ? (double)world->space->elevations[layer] : -TERRAIN_SKIN, fractions);
    for (int i = 0; i < count; i++) {
        const double x = tw__trace_at(trace, 0, fractions[i]);
        const double z = tw__trace_at(trace, 2, fractions[i]);
        const bool descends = curve->linear + 2 * curve->square * (fractions[i] - curve->span[0]) < 0;
        const uint8_t code = layer ? floor_code_at(world, layer, x, z) : 0;
        const bool is_solid = layer ? code && (tw__material_of(world, code)->mask & trace->mask) : descends;
        if (is_solid && fractions[i] > 0 && fractions[i] < trace->reach) {
            const tw__vec3 up = tw__terrain_normal(world, x, z);
            tw__trace_keep(trace, fractions[i], layer ? TW_HIT_FLOOR : TW_HIT_TERRAIN, layer,
                           tw__material_id(world, code), descends ? up : tw__scale3(up, -1));
        }
    }
}

/* A bit for the terrain and for each solid floor that the ray can meet in a span, given the terrain's heights there. */
static uint32_t surfaces_within(const tw__trace* trace, double from, double to, float lowest, float highest) {
    const double heights[2] = {tw__trace_at(trace, 1, from), tw__trace_at(trace, 1, to)};
    return tw__surfaces_between(trace->world, tw__min(heights[0], heights[1]), tw__max(heights[0], heights[1]),
                                (tw__height_range){lowest, highest});
}

static void cross_surfaces(tw__trace* trace, const clearance* curve, uint32_t layers) {
    for (; layers; layers &= layers - 1) {
        cross_surface(trace, curve, tw__lowest_bit(layers));
    }
}

static void cross_square(tw__trace* trace, const tw__grid_walk* walk, const tw__height_tile* tile) {
    const float* near_row =
        &tile->heights[(walk->square[1] & (TW__TILE - 1)) * TW__HEIGHT_SIDE + (walk->square[0] & (TW__TILE - 1))];
    const float* far_row = near_row + TW__HEIGHT_SIDE;
    const float lowest = tw__minf(tw__minf(near_row[0], near_row[1]), tw__minf(far_row[0], far_row[1]));
    const float highest = tw__maxf(tw__maxf(near_row[0], near_row[1]), tw__maxf(far_row[0], far_row[1]));
    const double leave = tw__walk_exit(walk, 0);
    const double least = tw__min(tw__trace_at(trace, 1, walk->enter), tw__trace_at(trace, 1, leave));
    const bool is_clear = trace->world->space->solid_layers == 0 && least > (double)highest;
    const uint32_t layers = is_clear ? 0 : surfaces_within(trace, walk->enter, leave, lowest, highest);
    if (layers == 0) {
        return;
    }
    const double x = tw__walk_coordinate(walk, 0, walk->enter) - walk->square[0];
    const double z = tw__walk_coordinate(walk, 1, walk->enter) - walk->square[1];
    const double rise_x = (double)near_row[1] - (double)near_row[0];
    const double rise_z = (double)far_row[0] - (double)near_row[0];
    const double twist = (double)far_row[1] - (double)far_row[0] - rise_x;
    const clearance curve = {
        .span = {walk->enter, leave},
        .constant = tw__trace_at(trace, 1, walk->enter) - ((double)near_row[0] + rise_x * x + (rise_z + twist * x) * z),
        .linear = trace->way[1] - (rise_x + twist * z) * walk->way[0] - (rise_z + twist * x) * walk->way[1],
        .square = -twist * walk->way[0] * walk->way[1],
    };
    cross_surfaces(trace, &curve, layers);
}

/* Walks to the far side of a tile. False if the way ends in it. */
static bool passes_height_tile(tw__trace* trace, tw__grid_walk* walk) {
    const tw__height_tile* tile = tw__tiles_read(&trace->world->space->terrain.tiles, walk->square[0] >> TW__TILE_BITS,
                                                 walk->square[1] >> TW__TILE_BITS);
    if (!tile ||
        !surfaces_within(trace, walk->enter, tw__walk_exit(walk, TW__TILE_BITS), tile->lowest, tile->highest)) {
        return tw__walk_on(walk, TW__TILE_BITS);
    }
    do {
        cross_square(trace, walk, tile);
        walk->end = tw__min(walk->end, trace->reach);
        if (!tw__walk_on(walk, 0)) {
            return false;
        }
    } while (!tw__walk_entered_block(walk, TW__TILE_BITS));
    return true;
}

static void trace_flat_surfaces(tw__trace* trace, uint32_t layers) {
    const tw_world* world = trace->world;
    const double per_meter[2] = {1 / world->def.size[0], 1 / world->def.size[1]};
    tw__grid_walk walk;
    if (tw__walk_begin_in_world(&walk, world, trace->from, trace->way, trace->reach, per_meter,
                                (tw__cell_rect){0, 0, 1, 1})) {
        const clearance line = {
            .span = {walk.enter, walk.end},
            .constant = tw__trace_at(trace, 1, walk.enter) - (double)world->space->terrain.info.lowest,
            .linear = trace->way[1],
        };
        cross_surfaces(trace, &line, layers);
    }
}

void tw__trace_surfaces(tw__trace* trace) {
    const tw__terrain* terrain = &trace->world->space->terrain;
    const uint32_t layers = surfaces_within(trace, 0, trace->reach, terrain->info.lowest, terrain->info.highest);
    if (layers == 0) {
        return;
    }
    if (tw__terrain_is_flat(trace->world)) {
        trace_flat_surfaces(trace, layers);
        return;
    }
    const tw__cell_rect squares = {0, 0, (int32_t)terrain->info.columns - 1, (int32_t)terrain->info.rows - 1};
    tw__grid_walk walk;
    bool goes_on = tw__walk_begin_in_world(&walk, trace->world, trace->from, trace->way, trace->reach,
                                           terrain->samples_per_meter, squares);
    while (goes_on) {
        goes_on = passes_height_tile(trace, &walk);
    }
}
