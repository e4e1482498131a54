/* The cells that a flying splash sees. Whatever may cast a shadow is sorted into sectors around the source first, so
 * that only the cells behind something need a ray. */
#include "space/query/reach_trace.h"

#include "space/ground/terrain.h"
#include "space/objects/solid.h"
#include "space/query/passage.h"

enum {
    SECTORS = 256,
    FEW_CELLS = 64,      /* so few that rays cost less than the sorting */
    SLOPE_BLOCK = 8,     /* cells across a block whose slope is tested as one */
    TERRAIN_DETAIL = 32, /* the terrain's shadows are drawn in blocks of up to their distance over this */
};

/* For each sector, the squared distance in cells from which a shadow may fall. */
typedef struct shadow_map {
    const tw_world* world;
    const tw__splash* splash;
    double source[2]; /* in cells */
    float barriers[SECTORS];
    float slopes[SECTORS];
} shadow_map;

/* A rectangle as the source sees it. */
typedef struct wedge {
    int32_t first, last; /* sectors, to be taken modulo SECTORS */
    float nearest;       /* squared distances in cells */
    float farthest;
} wedge;

/* From 0 to SECTORS around the circle. It rises with the angle, though not evenly. */
static double bearing_of(double x, double z) {
    const double share = z / (fabs(x) + fabs(z));
    return (x < 0 ? 2 - share : z < 0 ? 4 + share : share) * SECTORS / 4;
}

static wedge wedge_of(const shadow_map* map, tw__cell_rect cells) {
    const double hair = 1e-3;
    const double x[2] = {cells.x0 - map->source[0] - hair, cells.x1 - map->source[0] + hair};
    const double z[2] = {cells.z0 - map->source[1] - hair, cells.z1 - map->source[1] + hair};
    const double least[2] = {tw__clamp(0, x[0], x[1]), tw__clamp(0, z[0], z[1])};
    const double most[2] = {tw__max(-x[0], x[1]), tw__max(-z[0], z[1])};
    wedge seen = {0, SECTORS - 1, (float)(least[0] * least[0] + least[1] * least[1]),
                  (float)(most[0] * most[0] + most[1] * most[1])};
    if (seen.nearest == 0) {
        return seen;
    }
    const bool wraps = x[0] > 0 && z[0] < 0 && z[1] >= 0;
    seen.first = 2 * SECTORS;
    seen.last = 0;
    for (int corner = 0; corner < 4; corner++) {
        const int32_t sector = (int32_t)bearing_of(x[corner % 2], z[corner / 2]) + (wraps && corner >= 2 ? SECTORS : 0);
        seen.first = tw__mini(seen.first, sector);
        seen.last = tw__maxi(seen.last, sector);
    }
    return seen;
}

static void add_occluder(const shadow_map* map, float sectors[SECTORS], tw__cell_rect cells) {
    const wedge seen = wedge_of(map, cells);
    for (int32_t i = seen.first; i <= seen.last; i++) {
        sectors[i % SECTORS] = tw__minf(sectors[i % SECTORS], seen.nearest);
    }
}

static bool may_be_shaded(const float sectors[SECTORS], wedge seen) {
    for (int32_t i = seen.first; i <= seen.last; i++) {
        if (sectors[i % SECTORS] <= seen.farthest) {
            return true;
        }
    }
    return false;
}

static bool add_solid(void* user, const tw__solid* solid) {
    shadow_map* map = user;
    const double* center = solid->center;
    const double half[2] = {(double)solid->extent[0], (double)solid->extent[2]};
    if (solid->owner != map->splash->ignored) {
        add_occluder(map, map->barriers,
                     tw__cells_over(map->world, (double[]){center[0] - half[0], center[2] - half[1]},
                                    (double[]){center[0] + half[0], center[2] + half[1]}));
    }
    return false;
}

static void add_tile(shadow_map* map, int32_t tile_x, int32_t tile_z) {
    const tw__slice any_height = {0, -1, TW__REACH, map->splash->mask, 0};
    const tw__cell_rect tile = tw__cells_of_tile(tile_x, tile_z);
    uint32_t walls[TW__TILE] = {0};
    tw__mark_walls(map->world, &any_height, tile_x, tile_z, walls);
    TW__MASK_EACH (walls, cell) {
        const int32_t x = tile.x0 + (int32_t)(cell % TW__TILE);
        const int32_t z = tile.z0 + (int32_t)(cell / TW__TILE);
        add_occluder(map, map->barriers, (tw__cell_rect){x, z, x + 1, z + 1});
    }
    for (int32_t z = tile.z0; z < tile.z1; z += SLOPE_BLOCK) {
        for (int32_t x = tile.x0; x < tile.x1; x += SLOPE_BLOCK) {
            const tw__cell_rect block = {x, z, x + SLOPE_BLOCK, z + SLOPE_BLOCK};
            if (tw__may_be_steeper(map->world, block, TW__SHADOWING_SLOPE)) {
                add_occluder(map, map->slopes, block);
            }
        }
    }
}

static void add_occluders(shadow_map* map, tw__cell_rect cells) {
    double least[2];
    double most[2];
    for (int32_t i = 0; i < SECTORS; i++) {
        map->barriers[i] = map->slopes[i] = (float)TW__MISS;
    }
    tw__bounds_of_cells(map->world, cells, least, most);
    tw__solids_search(map->world, least, most, map->splash->mask, add_solid, map);
    cells = tw__common_cells(cells, tw__all_cells(map->world));
    for (int32_t z = cells.z0 / TW__TILE; z * TW__TILE < cells.z1; z++) {
        for (int32_t x = cells.x0 / TW__TILE; x * TW__TILE < cells.x1; x++) {
            add_tile(map, x, z);
        }
    }
}

/* Takes the cells in shadow out of a square of a tile. */
static void shade(const shadow_map* map, int32_t x, int32_t z, int32_t side, uint32_t rows[TW__TILE]) {
    const uint32_t columns = UINT32_MAX >> (TW__TILE - side) << x % TW__TILE;
    uint32_t* first_row = &rows[z % TW__TILE];
    uint32_t any = 0;
    for (int32_t row = 0; row < side; row++) {
        any |= first_row[row] & columns;
    }
    if (any == 0) {
        return;
    }
    const wedge seen = wedge_of(map, (tw__cell_rect){x, z, x + side, z + side});
    const bool is_behind_barrier = may_be_shaded(map->barriers, seen);
    if (!is_behind_barrier && !may_be_shaded(map->slopes, seen)) {
        return;
    }
    const bool is_far = (float)(side * side * TERRAIN_DETAIL * TERRAIN_DETAIL) <= seen.nearest;
    if (side > 1 && (is_behind_barrier || !is_far)) {
        for (int32_t part = 0; part < 4; part++) {
            shade(map, x + part % 2 * side / 2, z + part / 2 * side / 2, side / 2, rows);
        }
    } else if (!tw__splash_sees_cell(map->world, map->splash, x + side / 2, z + side / 2, 0)) {
        for (int32_t row = 0; row < side; row++) {
            first_row[row] &= ~columns;
        }
    }
}

/* Whether the ground or a solid floor lies between the source and the shape's layer. */
static bool crosses_surface(const tw_world* world, const tw__splash* splash) {
    const double from = splash->source[1] - (double)tw__height_at(world, splash->source[0], splash->source[2]);
    const double to = (double)tw__elevation(world, splash->shape.layer) + TW__SPLASH_HEIGHT;
    return tw__surfaces_between(world, tw__min(from, to), tw__max(from, to), (tw__height_range){0, 0}) != 0;
}

/* The cells that hold the shape and the source. */
static tw__cell_rect bounds_of(const tw_world* world, const tw__splash* splash) {
    const int32_t x = tw__cell_of(world, 0, splash->source[0]);
    const int32_t z = tw__cell_of(world, 1, splash->source[2]);
    return tw__cells_holding(tw__shape_cells(world, &splash->shape), (tw__cell_rect){x, z, x + 1, z + 1});
}

static bool may_be_stopped(const tw_world* world, const tw__splash* splash) {
    const tw__cell_rect cells = bounds_of(world, splash);
    return crosses_surface(world, splash) || tw__splash_may_meet(world, splash, cells) ||
           tw__may_be_steeper(world, tw__common_cells(cells, tw__all_cells(world)), TW__SHADOWING_SLOPE);
}

bool tw__trace_shadows(const tw_world* world, tw__splash* splash) {
    if (!may_be_stopped(world, splash)) {
        return true;
    }
    tw__active_tiles_init(&splash->reached, sizeof(tw__reached_tile));
    if (!tw__splash_add_tiles(world, splash, &splash->shape)) {
        return false;
    }
    /* Left at zeros, the map casts a ray to every cell. That also suits a thin shape with wide bounds. */
    shadow_map map = {world, splash,
                      .source = {(splash->source[0] - world->def.origin[0]) * world->cells_per_meter,
                                 (splash->source[2] - world->def.origin[1]) * world->cells_per_meter}};
    const uint32_t tile_count = tw__active_count(&splash->reached);
    const tw__cell_rect cells = bounds_of(world, splash);
    const int64_t area = tw__cell_count(cells);
    if (!crosses_surface(world, splash) && area > FEW_CELLS && area <= 16 * (int64_t)tile_count * TW__TILE_CELLS) {
        add_occluders(&map, cells);
    }
    for (uint32_t i = 0; i < tile_count; i++) {
        tw__reached_tile* tile = tw__active_at(&splash->reached, i);
        shade(&map, tile->address.x * TW__TILE, tile->address.z * TW__TILE, TW__TILE, tile->rows);
    }
    return true;
}
