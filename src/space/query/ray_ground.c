/* Rays against walls, the terrain and floors. Both walk a grid square by square, and leap over tiles that cannot stop
 * the ray. */
#include "space/ground/paint.h"
#include "space/ground/terrain.h"
#include "space/query/ray_trace.h"

/* m that a ray may dip into the terrain, so that one along the ground is not stopped by rounding. */
#define TERRAIN_SKIN 1e-3

/* A way across a grid, in the grid's units. It changes one axis at a time, so it cannot slip through a corner. */
typedef struct grid_walk {
    double start[2];
    double way[2];
    double inverse[2];
    int32_t direction[2];
    int32_t size[2];
    int32_t square[2];
    int axis;     /* that it came into this square along */
    double enter; /* the fraction where it did */
    double end;
} grid_walk;

static double walk_coordinate(const grid_walk* walk, int axis, double fraction) {
    return walk->start[axis] + walk->way[axis] * fraction;
}

/* False if the ray misses the grid. */
static bool walk_begin(grid_walk* walk, const tw__trace* trace, const double per_meter[2], const int32_t size[2]) {
    double span[2] = {0, trace->reach};
    walk->axis = 0;
    for (int axis = 0; axis < 2; axis++) {
        const double before = span[0];
        walk->start[axis] = (trace->from[2 * axis] - trace->world->def.origin[axis]) * per_meter[axis];
        walk->way[axis] = trace->way[2 * axis] * per_meter[axis];
        walk->direction[axis] = fabs(walk->way[axis]) < 1e-12 ? 0 : walk->way[axis] > 0 ? 1 : -1;
        walk->inverse[axis] = walk->direction[axis] ? 1 / walk->way[axis] : 0;
        walk->size[axis] = size[axis];
        if (!tw__clip_span(walk->start[axis], walk->way[axis], 0, size[axis], span)) {
            return false;
        }
        walk->axis = span[0] > before ? axis : walk->axis;
    }
    walk->enter = span[0];
    walk->end = span[1];
    for (int axis = 0; axis < 2; axis++) {
        walk->square[axis] = (int32_t)tw__clamp(walk_coordinate(walk, axis, span[0]), 0, size[axis] - 1);
    }
    return true;
}

/* The fraction at which the walk leaves its block of 2^bits squares along an axis. */
TW__INLINE double walk_crossing(const grid_walk* walk, int axis, int bits) {
    const int32_t edge = ((walk->square[axis] >> bits) + (walk->direction[axis] > 0)) << bits;
    return walk->direction[axis] ? (edge - walk->start[axis]) * walk->inverse[axis] : 2;
}

TW__INLINE double walk_exit(const grid_walk* walk, int bits) {
    return tw__min(tw__min(walk_crossing(walk, 0, bits), walk_crossing(walk, 1, bits)), walk->end);
}

/* Goes on to the first square past the present block. False at the end of the way. */
TW__INLINE bool walk_leave(grid_walk* walk, int bits) {
    const double crossings[2] = {walk_crossing(walk, 0, bits), walk_crossing(walk, 1, bits)};
    const int axis = crossings[1] < crossings[0];
    const int32_t last_in_block = (1 << bits) - 1;
    if (crossings[axis] >= walk->end) {
        return false;
    }
    walk->enter = tw__max(walk->enter, crossings[axis]);
    walk->axis = axis;
    if (bits > 0) {
        const int32_t first = walk->square[!axis] & ~last_in_block;
        const int32_t last = tw__mini(first + last_in_block, walk->size[!axis] - 1);
        walk->square[!axis] = (int32_t)tw__clamp(walk_coordinate(walk, !axis, walk->enter), first, last);
    }
    walk->square[axis] = walk->direction[axis] > 0 ? (walk->square[axis] | last_in_block) + 1
                                                   : (walk->square[axis] & ~last_in_block) - 1;
    return (uint32_t)walk->square[axis] < (uint32_t)walk->size[axis];
}

/* Whether the square that the walk has just entered is its first in a tile. */
static bool walk_entered_tile(const grid_walk* walk) {
    return (walk->square[walk->axis] & (TW__TILE - 1)) == (walk->direction[walk->axis] > 0 ? 0 : TW__TILE - 1);
}

static void keep_hit(tw__trace* trace, double fraction, uint32_t kind, uint32_t layer, uint8_t code, tw__vec3 normal) {
    trace->reach = fraction;
    trace->hit = (tw_ray_hit){
        .kind = kind,
        .layer = layer,
        .object = code ? tw__pool_id(&trace->world->space->materials, code - 1U) : 0,
        .normal = {normal.x, normal.y, normal.z},
    };
}

static bool hits_wall_cell(tw__trace* trace, const grid_walk* walk, uint32_t layer, uint8_t code) {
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
    double span[2] = {walk->enter, walk_exit(walk, 0)};
    if (!tw__clip_span(trace->from[1], trace->way[1], bottom, base + (double)material->height, span) || span[0] <= 0 ||
        tw__has_burnt_away(trace->world, layer, walk->square[0], walk->square[1], code)) {
        return false;
    }
    const float side = (float)-walk->direction[walk->axis];
    tw__vec3 normal = {walk->axis == 0 ? side : 0, 0, walk->axis == 1 ? side : 0};
    if (span[0] > walk->enter) {
        normal = (tw__vec3){0, trace->way[1] < 0 ? 1.0F : -1.0F, 0};
    }
    keep_hit(trace, span[0], TW_HIT_WALL, layer, code, normal);
    return true;
}

/* Walks to the far side of a tile. False if the way ends in it, at a wall or not. */
static bool passes_wall_tile(tw__trace* trace, grid_walk* walk, uint32_t layer) {
    const tw_world* world = trace->world;
    const int32_t tile_x = walk->square[0] >> TW__TILE_BITS;
    const int32_t tile_z = walk->square[1] >> TW__TILE_BITS;
    if (!tw__tile_may_have_walls(world, layer, tile_x, tile_z)) {
        return walk_leave(walk, TW__TILE_BITS);
    }
    const tw__paint_tile* tile = tw__tiles_read(&world->space->paint[layer], tile_x, tile_z);
    const uint8_t unpainted = layer == 0 ? world->space->ground_code : 0;
    const uint64_t mixed = tile ? tile->mixed : 0;
    do {
        const uint8_t stored =
            tile ? tile->cells[tw__cell_in_tile(walk->square[0], walk->square[1]) & tile->index_mask] : 0;
        const uint8_t code = stored ? stored : unpainted;
        const bool blocks = tw__code_blocks(world, code);
        if (blocks && hits_wall_cell(trace, walk, layer, code)) {
            return false;
        }
        const bool can_leap = !blocks && !(mixed >> tw__mixed_square(walk->square[0], walk->square[1]) & 1);
        if (!(can_leap ? walk_leave(walk, TW__MIXED_BITS) : walk_leave(walk, 0))) {
            return false;
        }
    } while (!walk_entered_tile(walk));
    return true;
}

void tw__trace_walls(tw__trace* trace) {
    const tw__space* space = trace->world->space;
    const double per_meter[2] = {space->cells_per_meter, space->cells_per_meter};
    const int32_t size[2] = {space->columns, space->rows};
    for (uint32_t layer = 0; layer < TW_MAX_LAYERS; layer++) {
        const bool may_have_walls =
            space->paint[layer].root || (layer == 0 && tw__code_blocks(trace->world, space->ground_code));
        grid_walk walk;
        bool goes_on = may_have_walls && walk_begin(&walk, trace, per_meter, size);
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
            tw__vec2 slope;
            tw__height_and_slope_at(world, x, z, &slope);
            const tw__vec3 up = tw__normalize3((tw__vec3){-slope.x, 1, -slope.z}, (tw__vec3){0, 1, 0});
            keep_hit(trace, fractions[i], layer ? TW_HIT_FLOOR : TW_HIT_TERRAIN, layer, code,
                     descends ? up : tw__scale3(up, -1));
        }
    }
}

/* A bit for the terrain and for each solid floor that the ray can meet in a span, given the terrain's heights there. */
static uint32_t surfaces_within(const tw__trace* trace, double from, double to, float lowest, float highest) {
    const tw__space* space = trace->world->space;
    const double heights[2] = {tw__trace_at(trace, 1, from), tw__trace_at(trace, 1, to)};
    const double least = tw__min(heights[0], heights[1]) - (double)highest;
    const double most = tw__max(heights[0], heights[1]) - (double)lowest;
    uint32_t layers = least <= 0;
    for (uint32_t left = space->solid_layers & ~1U; left; left &= left - 1) {
        const uint32_t layer = tw__lowest_bit(left);
        layers |= (uint32_t)(least <= (double)space->elevations[layer] && most >= (double)space->elevations[layer])
                  << layer;
    }
    return layers;
}

static void cross_surfaces(tw__trace* trace, const clearance* curve, uint32_t layers) {
    for (; layers; layers &= layers - 1) {
        cross_surface(trace, curve, tw__lowest_bit(layers));
    }
}

static void cross_square(tw__trace* trace, const grid_walk* walk, const tw__height_tile* tile) {
    const float* near_row =
        &tile->heights[(walk->square[1] & (TW__TILE - 1)) * TW__HEIGHT_SIDE + (walk->square[0] & (TW__TILE - 1))];
    const float* far_row = near_row + TW__HEIGHT_SIDE;
    const float lowest = tw__minf(tw__minf(near_row[0], near_row[1]), tw__minf(far_row[0], far_row[1]));
    const float highest = tw__maxf(tw__maxf(near_row[0], near_row[1]), tw__maxf(far_row[0], far_row[1]));
    const double leave = walk_exit(walk, 0);
    const uint32_t layers = surfaces_within(trace, walk->enter, leave, lowest, highest);
    if (layers == 0) {
        return;
    }
    const double x = walk_coordinate(walk, 0, walk->enter) - walk->square[0];
    const double z = walk_coordinate(walk, 1, walk->enter) - walk->square[1];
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
static bool passes_height_tile(tw__trace* trace, grid_walk* walk) {
    const tw__height_tile* tile = tw__tiles_read(&trace->world->space->terrain.tiles, walk->square[0] >> TW__TILE_BITS,
                                                 walk->square[1] >> TW__TILE_BITS);
    if (!tile || !surfaces_within(trace, walk->enter, walk_exit(walk, TW__TILE_BITS), tile->lowest, tile->highest)) {
        return walk_leave(walk, TW__TILE_BITS);
    }
    do {
        cross_square(trace, walk, tile);
        walk->end = tw__min(walk->end, trace->reach);
        if (!walk_leave(walk, 0)) {
            return false;
        }
    } while (!walk_entered_tile(walk));
    return true;
}

static void trace_flat_surfaces(tw__trace* trace, uint32_t layers) {
    const tw_world* world = trace->world;
    const double per_meter[2] = {1 / world->def.size[0], 1 / world->def.size[1]};
    const int32_t size[2] = {1, 1};
    grid_walk walk;
    if (walk_begin(&walk, trace, per_meter, size)) {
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
    const int32_t size[2] = {(int32_t)terrain->info.columns - 1, (int32_t)terrain->info.rows - 1};
    grid_walk walk;
    bool goes_on = walk_begin(&walk, trace, terrain->samples_per_meter, size);
    while (goes_on) {
        goes_on = passes_height_tile(trace, &walk);
    }
}
