/* The cells that a flowing splash gets to: a flood fill from its source, a row of a tile at a time. */
#include "space/query/reach_trace.h"

#include "space/ground/terrain.h"
#include "space/query/passage.h"

#define CLIFF 1.5F      /* rise over run that it does not cross */
#define LINE_DETOUR 2.0 /* m that it may leave a line, so that one rock or tree does not cut the line short */

enum { LAST = TW__TILE - 1, SEED_REACH = 2 };

/* A fill costs its area, so a wider splash than this covers its shape. A line's tiles are few. */
enum { MOST_CELLS = 8192 * 8192 };

typedef struct flow_tile {
    tw__reached_tile open; /* until the fill ends, its rows are the cells that it may enter */
    uint32_t flooded[TW__TILE];
    struct flow_tile* next; /* in the list of tiles to fill */
    bool is_listed;
} flow_tile;

typedef struct flood {
    const tw_world* world;
    tw__splash* splash;
    flow_tile* listed;
    bool meets_cliffs;
} flood;

/* The area that it may flow through: the shape with a margin, and all that a ring encloses. */
static tw_shape outline_of(const tw_world* world, tw_shape shape) {
    const double margin = world->def.cell_size;
    if (shape.kind == TW_SHAPE_CIRCLE) {
        shape.radii[0] += margin;
    } else if (shape.kind == TW_SHAPE_LINE) {
        shape.width += 2 * tw__max(LINE_DETOUR, 2 * margin);
    } else if (shape.kind == TW_SHAPE_RING) {
        const double growth = shape.width / 2 + 2 * margin;
        shape.width = tw__min(shape.radii[0], shape.radii[1]) + growth;
        shape.radii[0] += growth - shape.width / 2;
        shape.radii[1] += growth - shape.width / 2;
    }
    for (int axis = 0; axis < 2 && shape.kind == TW_SHAPE_RECT; axis++) {
        const double outward = shape.end[axis] < shape.point[axis] ? -margin : margin;
        shape.point[axis] -= outward;
        shape.end[axis] += outward;
    }
    return shape;
}

static flow_tile* tile_at(const flood* job, int32_t tile_x, int32_t tile_z) {
    return tw__active_find(&job->splash->reached, (tw__tile_address){tile_x, tile_z, 0});
}

/* Floods some cells of a row, as far as they are open. The tile may be null. */
static void pour(flood* job, flow_tile* tile, int32_t row, uint32_t cells) {
    if (!tile || (cells & tile->open.rows[row] & ~tile->flooded[row]) == 0) {
        return;
    }
    tile->flooded[row] |= cells & tile->open.rows[row];
    if (!tile->is_listed) {
        tile->is_listed = true;
        tile->next = job->listed;
        job->listed = tile;
    }
}

/* Spreads some cells both ways along a row, in strides that double. */
static uint32_t fill_row(uint32_t cells, uint32_t open) {
    uint32_t upward = open;
    uint32_t downward = open;
    for (uint32_t stride = 1; stride < TW__TILE; stride *= 2) {
        cells |= (cells << stride & upward) | (cells >> stride & downward);
        upward &= upward << stride;
        downward &= downward >> stride;
    }
    return cells;
}

static void fill_tile(flow_tile* tile) {
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (int32_t i = 0; i < 2 * TW__TILE; i++) {
            const int32_t row = i < TW__TILE ? i : 2 * TW__TILE - 1 - i;
            const uint32_t open = tile->open.rows[row];
            const uint32_t before = tile->flooded[row];
            const uint32_t beside = tile->flooded[tw__maxi(row - 1, 0)] | tile->flooded[tw__mini(row + 1, LAST)];
            tile->flooded[row] = before == open ? open : fill_row((before | beside) & open, open);
            has_grown |= tile->flooded[row] != before;
        }
    }
}

static void spill_over(flood* job, const flow_tile* tile) {
    const tw__tile_address here = tile->open.address;
    flow_tile* sides[2] = {tile_at(job, here.x - 1, here.z), tile_at(job, here.x + 1, here.z)};
    pour(job, tile_at(job, here.x, here.z - 1), LAST, tile->flooded[0]);
    pour(job, tile_at(job, here.x, here.z + 1), 0, tile->flooded[LAST]);
    for (int32_t row = 0; row < TW__TILE; row++) {
        pour(job, sides[0], row, tile->flooded[row] << LAST);
        pour(job, sides[1], row, tile->flooded[row] >> LAST);
    }
}

/* The source's own cell may be blocked by a thin solid, so it starts from the cells nearby that it sees. */
static void pour_at_source(flood* job, const int32_t source[2]) {
    for (int32_t z = source[1] - SEED_REACH; z <= source[1] + SEED_REACH; z++) {
        for (int32_t x = source[0] - SEED_REACH; x <= source[0] + SEED_REACH; x++) {
            if (tw__splash_sees_cell(job->world, job->splash, x, z, 0)) {
                pour(job, tile_at(job, x >> TW__TILE_BITS, z >> TW__TILE_BITS), z & LAST, 1U << (x & LAST));
            }
        }
    }
}

/* From a source off the ground it comes in over the edge. */
static void pour_at_edge(flood* job, flow_tile* tile) {
    const tw__cell_rect inner = {1, 1, job->world->columns - 1, job->world->rows - 1};
    uint32_t inland[TW__TILE] = {0};
    tw__rect_mask(inner, tile->open.address.x, tile->open.address.z, inland);
    for (int32_t row = 0; row < TW__TILE; row++) {
        pour(job, tile, row, ~inland[row]);
    }
}

static void mark_cliffs(const tw_world* world, tw__tile_address tile, uint32_t rows[TW__TILE]) {
    const tw__cell_rect cells = tw__cells_of_tile(tile.x, tile.z);
    for (int32_t z = cells.z0; z < cells.z1; z++) {
        if (tw__may_be_steeper(world, (tw__cell_rect){cells.x0, z, cells.x1, z + 1}, CLIFF)) {
            for (int32_t x = cells.x0; x < cells.x1; x++) {
                rows[z & LAST] |= (uint32_t)tw__cell_is_steeper(world, x, z, CLIFF) << (x & LAST);
            }
        }
    }
}

static void close_blocked_cells(const flood* job, tw__reached_tile* tile) {
    const tw__splash* splash = job->splash;
    const tw__slice slice = {splash->shape.layer, TW__SPLASH_HEIGHT, TW__SPLASH_HEIGHT, splash->mask, splash->ignored};
    uint32_t blocked[TW__TILE] = {0};
    tw__mark_walls(job->world, &slice, tile->address.x, tile->address.z, blocked);
    tw__mark_solids(job->world, &slice, tile->address.x, tile->address.z, blocked);
    if (job->meets_cliffs) {
        mark_cliffs(job->world, tile->address, blocked);
    }
    for (int32_t row = 0; row < TW__TILE; row++) {
        tile->rows[row] &= ~blocked[row];
    }
}

/* The cells of a row that are flooded or beside one that is, given its tile and the two beside it. */
static uint32_t widened_row(const flow_tile* const tiles[3], int32_t row) {
    const uint32_t own = tiles[1] ? tiles[1]->flooded[row] : 0;
    return own | own << 1 | own >> 1 | (tiles[0] ? tiles[0]->flooded[row] >> LAST : 0) |
           (tiles[2] ? tiles[2]->flooded[row] << LAST : 0);
}

/* Leaves the shape's cells that are flooded, and the blocked ones that touch the flood. */
static void keep_reached(const flood* job, flow_tile* tile) {
    const tw__tile_address here = tile->open.address;
    const flow_tile* around[3][3];
    uint32_t shape[TW__TILE];
    tw__shape_mask(job->world, &job->splash->shape, here.x, here.z, shape);
    for (int32_t i = 0; i < 9; i++) {
        around[i / 3][i % 3] = tile_at(job, here.x + i % 3 - 1, here.z + i / 3 - 1);
    }
    for (int32_t row = 0; row < TW__TILE; row++) {
        const uint32_t blocked = shape[row] & ~tile->open.rows[row];
        uint32_t touched = 0;
        for (int32_t other = row - 1; blocked != 0 && other <= row + 1; other++) {
            touched |= widened_row(around[1 + (other >> TW__TILE_BITS)], other & LAST);
        }
        tile->open.rows[row] = (shape[row] & tile->flooded[row]) | (blocked & touched);
    }
}

bool tw__trace_flow(const tw_world* world, tw__splash* splash) {
    const tw_shape outline = outline_of(world, splash->shape);
    const tw__cell_rect cells = tw__shape_cells(world, &outline);
    const int32_t source[2] = {tw__cell_of(world, 0, splash->source[0]), tw__cell_of(world, 1, splash->source[2])};
    /* One that lands on a cliff runs over it both ways. */
    const bool meets_cliffs =
        tw__may_be_steeper(world, cells, CLIFF) && !tw__cell_is_steeper(world, source[0], source[1], CLIFF);
    if ((outline.kind != TW_SHAPE_LINE && tw__cell_count(cells) > MOST_CELLS) ||
        !(meets_cliffs || tw__splash_may_meet(world, splash, cells))) {
        return true;
    }
    tw__active_tiles_init(&splash->reached, sizeof(flow_tile));
    if (!tw__splash_add_tiles(world, splash, &outline)) {
        return false;
    }
    flood job = {world, splash, NULL, meets_cliffs};
    for (uint32_t i = 0; i < tw__active_count(&splash->reached); i++) {
        close_blocked_cells(&job, tw__active_at(&splash->reached, i));
        if (!tw__cell_exists(world, source[0], source[1])) {
            pour_at_edge(&job, tw__active_at(&splash->reached, i));
        }
    }
    pour_at_source(&job, source);
    while (job.listed) {
        flow_tile* tile = job.listed;
        job.listed = tile->next;
        tile->is_listed = false;
        fill_tile(tile);
        spill_over(&job, tile);
    }
    for (uint32_t i = 0; i < tw__active_count(&splash->reached); i++) {
        keep_reached(&job, tw__active_at(&splash->reached, i));
    }
    return true;
}
