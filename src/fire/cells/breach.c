/* Walls and floors that have burnt away. Space asks for them cell by cell, but gas and hazard keep barriers, which are
 * costly to build and so are renewed once for all the cells that a patch loses together. */
#include "fire/cells/site.h"
#include "fire/query/reading.h"

#include "field/grid/barrier.h"
#include "space/ground/paint.h"

static bool is_burnt(const tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    return tw__mark_is_burnt(tw__mark_at(world, layer, x, z));
}

const tw__fuel_hooks tw__fire_fuel_hooks = {.is_burnt = is_burnt, .refuel = tw__refuel_painted};

static bool is_in_barriers(const tw_world* world, uint32_t layer, int32_t x, int32_t z, uint8_t code) {
    const bool is_solid = tw__solid_layers(world) >> layer & 1;
    return tw__code_blocks(world, code) || (is_solid && tw__barrier_reads_floor_at(world, x, z));
}

/* A forecast has no use for barriers, and shares the host's count of changes with its world. */
static void announce(tw_world* world, uint32_t layer, tw__cell_rect cells) {
    if (!world->fire->is_forecast) {
        tw__space_breached(world, layer, cells);
    }
}

void tw__note_breach(const tw_world* world, tw__place place) {
    const uint8_t code = tw__site_at(world, place)->code;
    if (is_in_barriers(world, place.patch->layer, tw__place_x(place), tw__place_z(place), code)) {
        place.patch->breached[0] |= 1U << place.cell % TW__TILE;
        place.patch->breached[1] |= 1U << place.cell / TW__TILE;
    }
}

void tw__announce_breaches(tw_world* world, tw__patch* patch) {
    const uint32_t columns = patch->breached[0];
    const uint32_t rows = patch->breached[1];
    if (columns == 0) {
        return;
    }
    const int32_t x = patch->x * TW__TILE;
    const int32_t z = patch->z * TW__TILE;
    const tw__cell_rect cells = {x + (int32_t)tw__lowest_bit(columns), z + (int32_t)tw__lowest_bit(rows),
                                 x + (int32_t)tw__highest_bit(columns) + 1, z + (int32_t)tw__highest_bit(rows) + 1};
    memset(patch->breached, 0, sizeof patch->breached);
    announce(world, patch->layer, cells);
}

void tw__announce_regrowth(tw_world* world, tw__tile_place tile, const uint32_t rows[TW__TILE]) {
    TW__MASK_EACH (rows, cell) {
        const int32_t x = tile.x * TW__TILE + (int32_t)(cell % TW__TILE);
        const int32_t z = tile.z * TW__TILE + (int32_t)(cell / TW__TILE);
        if (is_in_barriers(world, tile.layer, x, z, tw__material_code(world, tile.layer, x, z))) {
            announce(world, tile.layer, tw__cells_of_tile(tile.x, tile.z));
            return;
        }
    }
}
