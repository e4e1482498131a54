/* Walls and floors that have burnt away. Each announcement makes other systems rebuild something, so all the cells that
 * a tile loses together are announced as one. */
#include "fire/cells/cells.h"

#include "space/ground/paint.h"

static bool is_wall_or_floor(const tw_world* world, uint32_t layer, uint8_t code) {
    return layer > 0 || tw__code_blocks(world, code);
}

void tw__note_breach(const tw_world* world, tw__cell_ref ref) {
    const uint8_t code = tw__properties_at(world, ref)->code;
    if (is_wall_or_floor(world, ref.tile->layer, code)) {
        ref.tile->breached[0] |= 1U << ref.cell % TW__TILE;
        ref.tile->breached[1] |= 1U << ref.cell / TW__TILE;
    }
}

void tw__announce_breaches(tw_world* world, tw__fire_tile* tile) {
    const uint32_t columns = tile->breached[0];
    const uint32_t rows = tile->breached[1];
    if (columns == 0) {
        return;
    }
    const int32_t x = tile->x * TW__TILE;
    const int32_t z = tile->z * TW__TILE;
    const tw__cell_rect cells = {x + (int32_t)tw__lowest_bit(columns), z + (int32_t)tw__lowest_bit(rows),
                                 x + (int32_t)tw__highest_bit(columns) + 1, z + (int32_t)tw__highest_bit(rows) + 1};
    memset(tile->breached, 0, sizeof tile->breached);
    tw__space_breached(world, tile->layer, cells);
}

void tw__announce_regrowth(tw_world* world, tw__tile_address address, const uint32_t rows[TW__TILE]) {
    TW__MASK_EACH (rows, cell) {
        const int32_t x = address.x * TW__TILE + (int32_t)(cell % TW__TILE);
        const int32_t z = address.z * TW__TILE + (int32_t)(cell / TW__TILE);
        if (is_wall_or_floor(world, address.layer, tw__material_code(world, address.layer, x, z))) {
            tw__space_breached(world, address.layer, tw__cells_of_tile(address.x, address.z));
            return;
        }
    }
}
