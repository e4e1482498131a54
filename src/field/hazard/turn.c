/* A tile's turn: it copies its neighborhood, and ages its marks. */
#include "field/hazard/state.h"

enum { SIDE = TW__GRID_SIDE };

static void copy_flames(tw__neighborhood* around, const tw__hazard_tile* tile, tw__coords corner) {
    for (int32_t z = 0; z < SIDE; z++) {
        around->flames[corner.z + z] |= (uint64_t)(tile->marks[0].columns[z] | tile->marks[1].columns[z]) << corner.x;
    }
}

static void copy_walls(tw__neighborhood_walls* walls, const tw__grid_tile* tile, tw__coords corner) {
    const tw__hazard_barrier* barrier = tile->barrier;
    const tw__flame_marks* marks = ((const tw__hazard_tile*)tile->data)->marks;
    for (int32_t z = 0; z < SIDE; z++) {
        uint16_t* open = &walls->open[(corner.z + z) * TW__NEIGHBORHOOD + corner.x];
        if (barrier) {
            memcpy(open, &barrier->open[(z + 1) * TW__APRON + 1], SIDE * sizeof *open);
        }
        for (uint32_t bits = marks[0].columns[z] | marks[1].columns[z]; bits != 0; bits &= bits - 1) {
            const int32_t x = (int32_t)tw__lowest_bit(bits);
            const uint32_t spots = marks[0].spots[z * SIDE + x] | marks[1].spots[z * SIDE + x];
            uint16_t parts[TW__MAX_PARTS];
            for (uint32_t part = tw__list_parts(open[x], parts); part-- > 0;) {
                walls->flames[part][corner.z + z] |= (uint64_t)((parts[part] & spots) != 0) << (corner.x + x);
            }
        }
    }
}

/* Whether any flames are within some columns of the middle tile. */
static bool has_flames_within(const tw__neighborhood* around, int32_t margin) {
    uint64_t flames = 0;
    for (int32_t z = SIDE - margin; z < 2 * SIDE + margin; z++) {
        flames |= around->flames[z];
    }
    return (flames >> (SIDE - margin) & ((1ULL << (SIDE + 2 * margin)) - 1)) != 0;
}

static tw__coords corner_of(int32_t neighbor) {
    return (tw__coords){neighbor % 3 * SIDE, neighbor / 3 * SIDE};
}

/* Finds the 3 x 3 tiles, which may be null, and returns whether any has marks. */
static bool gather_flames(const tw_world* world, tw__tile_address address, tw__grid_tile* tiles[9],
                          tw__neighborhood* around) {
    bool has_marks = false;
    memset(around, 0, sizeof *around);
    for (int32_t i = 0; i < 9; i++) {
        tiles[i] = tw__grid_find(&world->hazard->grid, address.layer,
                                 (tw__coords){address.x + i % 3 - 1, address.z + i / 3 - 1});
        if (tiles[i] && tw__has_marks(tiles[i]->data)) {
            copy_flames(around, tiles[i]->data, corner_of(i));
            has_marks = true;
        }
    }
    const int32_t range = (int32_t)(world->hazard->def.range * (TW__SIDE_STEP / (float)TW__COLUMN_SIZE) + 0.5F);
    around->range = has_marks && has_flames_within(around, range / TW__SIDE_STEP + 1) ? (uint64_t)range : 0;
    return has_marks;
}

/* Returns whether any of the tiles has a barrier. If none has, `walls` is left alone. */
static bool gather_walls(tw_world* world, tw__grid_tile* const tiles[9], tw__neighborhood_walls* walls) {
    bool has_walls = false;
    for (int32_t i = 0; i < 9; i++) {
        if (tiles[i] && !tw__grid_renew(world, &world->hazard->grid, tiles[i])) {
            tw__defer_work(world);
        }
        has_walls |= tiles[i] && tiles[i]->barrier;
    }
    if (has_walls) {
        memset(walls->flames, 0, sizeof walls->flames);
        memset(walls->open, 0xFF, sizeof walls->open);
    }
    for (int32_t i = 0; has_walls && i < 9; i++) {
        if (tiles[i]) {
            copy_walls(walls, tiles[i], corner_of(i));
        }
    }
    return has_walls;
}

/* `walls` is null if there are none. */
static bool differs(const tw__grid_tile* tile, const tw__neighborhood* around, const tw__neighborhood_walls* walls) {
    const tw__hazard_tile* before = tile->data;
    const tw__walled_tile* walled = tw__walled_data(tile->data);
    return (around->range != 0 || before->is_near) &&
           (memcmp(around, &before->around, sizeof *around) != 0 || !walls != !walled ||
            (walls && memcmp(walls, &walled->walls, sizeof *walls) != 0));
}

static bool keep(tw_world* world, tw__grid_tile* tile, const tw__neighborhood* around,
                 const tw__neighborhood_walls* walls) {
    if (!tw__grid_resize(world, tile, walls ? sizeof(tw__walled_tile) : sizeof(tw__hazard_tile))) {
        return false;
    }
    tw__hazard_tile* data = tile->data;
    data->around = *around;
    data->is_near = around->range != 0;
    data->progress.value = TW__UNSOLVED;
    if (walls) {
        tw__walled_data(data)->walls = *walls;
    }
    return true;
}

bool tw__hazard_take_turn(tw_world* world, tw__grid_tile* tile, bool is_due) {
    tw__grid_tile* tiles[9];
    tw__neighborhood around;
    if (!gather_flames(world, tile->address, tiles, &around)) {
        return false;
    }
    /* Its barrier may be renewed once more, by whichever tile first needs it. */
    tile->was_renewed &= !is_due;
    tw__neighborhood_walls storage;
    const tw__neighborhood_walls* walls = around.range != 0 && gather_walls(world, tiles, &storage) ? &storage : NULL;
    const bool has_changed = differs(tile, &around, walls);
    const bool ages_marks = is_due && tw__has_marks(tile->data);
    if (((has_changed || ages_marks) &&
         !tw__grid_write(world, &world->hazard->grid, tile->address.layer, tw__grid_place(tile))) ||
        (has_changed && !keep(world, tile, &around, walls))) {
        tw__defer_work(world);
        return true;
    }
    if (ages_marks) {
        tw__hazard_tile* data = tile->data;
        data->marks[1] = data->marks[0];
        memset(&data->marks[0], 0, sizeof data->marks[0]);
    }
    tile->is_urgent = false;
    return true;
}
