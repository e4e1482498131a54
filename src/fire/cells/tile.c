/* Finding, activating and packing tiles. */
#include "fire/cells/cells.h"

tw__fire_tile* tw__fire_tile_find(const tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z) {
    const tw__fire_tile_entry* entry = tw__active_find(&world->fire->tiles, (tw__tile_address){tile_x, tile_z, layer});
    return entry ? entry->tile : NULL;
}

typedef struct tile_search {
    tw__fire_tile_fn* visit;
    void* user;
} tile_search;

static bool visit_entry(void* user, void* entry) {
    const tile_search* job = user;
    return job->visit(job->user, ((tw__fire_tile_entry*)entry)->tile);
}

bool tw__fire_tiles_search(const tw_world* world, uint32_t layers, tw__cell_rect cells, tw__fire_tile_fn* visit,
                           void* user) {
    return tw__has_cells(cells) && tw__active_search(&world->fire->tiles, layers, tw__tiles_holding(cells), visit_entry,
                                                     &(tile_search){visit, user});
}

bool tw__fire_tile_copy(tw_world* world, tw__fire_tile* tile) {
    tw__fire_tile_data* data = tw__shared_write(tw__memory_of(world), tile->data);
    if (!data) {
        tw__defer_work(world);
        return false;
    }
    tile->data = data;
    return true;
}

bool tw__own_markers(tw_world* world, tw__fire_tile* tile, uint32_t count) {
    const tw__shared_header* header = tile->markers ? tw__shared_header_of(tile->markers) : NULL;
    if (header && header->references == 1 && header->size / sizeof(tw__front_marker) >= count) {
        return true;
    }
    const uint32_t kept = tile->marker_count + tile->leaving;
    const uint64_t capacity = tw__maxu(count, kept) + (uint64_t)count / 4 + 16;
    tw__front_marker* markers = tw__shared_create(tw__memory_of(world), capacity * sizeof *markers);
    if (!markers) {
        tw__defer_work(world);
        return false;
    }
    if (tile->markers) {
        memcpy(markers, tile->markers, kept * sizeof *markers);
    }
    tw__shared_release(tw__memory_of(world), tile->markers);
    tile->markers = markers;
    return true;
}

tw__fire_tile* tw__fire_tile_add(tw_world* world, uint32_t key) {
    tw__memory* memory = tw__memory_of(world);
    tw__fire* fire = world->fire;
    const bool has_room = tw__active_reserve(memory, &fire->tiles, 1) &&
                          TW__RESERVE(memory, &fire->dirty, 2 * (tw__fire_tile_count(fire) + 1));
    tw__fire_tile* tile = has_room ? tw__allocate(memory, sizeof *tile) : NULL;
    if (!tile) {
        return NULL;
    }
    const tw__tile_address address = tw__tile_of_key(key);
    *tile = (tw__fire_tile){
        .due = tw__fire_now(world) + TW__FAR_AHEAD,
        .key = key,
        .layer = address.layer,
        .x = address.x,
        .z = address.z,
        .head_ticks = TW__LONGEST_WAIT,
        .last_freedom = 1,
        .last_shape = tw__ellipse_in((tw__vec2){0, 0}),
    };
    ((tw__fire_tile_entry*)tw__active_add(memory, &fire->tiles, address))->tile = tile;
    return tile;
}

static void fill_from_packed(tw__fire_tile* tile, const tw__packed_tile* packed) {
    tw__fire_tile_data* data = tile->data;
    tw__unpack_bed(packed, &data->bed);
    for (uint32_t cell = 0; packed && cell < TW__TILE_CELLS; cell++) {
        data->changed[cell] = packed->changed;
    }
    for (uint32_t row = 0; row < TW__TILE; row++) {
        data->row_due[row] = tile->due;
    }
}

tw__fire_tile* tw__fire_tile_activate(tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z) {
    const tw__tiles* packed_tiles = &world->fire->packed_tiles[layer];
    tw__fire_tile* tile = tw__fire_tile_find(world, layer, tile_x, tile_z);
    if (tile || !tw__tiles_contain(packed_tiles, tile_x, tile_z)) {
        return tile && tw__fire_tile_own(world, tile) ? tile : NULL;
    }
    tw__fire_tile_data* data = tw__shared_create(tw__memory_of(world), sizeof *data);
    tile = data ? tw__fire_tile_add(world, tw__tile_key(layer, tile_x, tile_z)) : NULL;
    if (!tile) {
        tw__shared_release(tw__memory_of(world), data);
        tw__defer_work(world);
        return NULL;
    }
    tile->data = data;
    fill_from_packed(tile, tw__tiles_read(packed_tiles, tile_x, tile_z));
    tw__weather_init(world, tile);
    tw__find_cover(world, layer, tw__cells_of_tile(tile_x, tile_z), tile->covered, tile->roofed);
    return tile;
}

tw__cell_ref tw__activate_cell(tw_world* world, uint32_t layer, int32_t x, int32_t z) {
    if (!tw__cell_exists(world, x, z)) {
        return (tw__cell_ref){0};
    }
    return (tw__cell_ref){tw__fire_tile_activate(world, layer, x / TW__TILE, z / TW__TILE), tw__cell_in_tile(x, z)};
}

void tw__fire_tile_drop(tw_world* world, uint32_t index) {
    tw__memory* memory = tw__memory_of(world);
    tw__fire* fire = world->fire;
    tw__fire_tile* tile = tw__fire_tile_at(fire, index);
    for (uint32_t i = 0; tile->is_dirty && i < fire->dirty.count; i++) {
        if (fire->dirty.items[i] == tile->key) {
            fire->dirty.items[i] = fire->dirty.items[--fire->dirty.count];
        }
    }
    tw__active_remove(&fire->tiles, index);
    tw__shared_release(memory, tile->data);
    tw__shared_release(memory, tile->markers);
    tw__free(memory, tile, sizeof *tile);
}

static uint32_t last_change(const tw_world* world, const tw__fire_tile_data* data) {
    const uint32_t now = (uint32_t)(world->step + 1);
    uint32_t least_age = UINT32_MAX;
    for (uint32_t cell = 0; cell < TW__TILE_CELLS; cell++) {
        least_age = tw__minu(least_age, data->changed[cell] ? now - data->changed[cell] : UINT32_MAX);
    }
    return least_age == UINT32_MAX ? 0 : now - least_age;
}

bool tw__fire_tile_pack(tw_world* world, uint32_t index) {
    const tw__fire_tile* tile = tw__fire_tile_at(world->fire, index);
    tw__tiles* packed_tiles = &world->fire->packed_tiles[tile->layer];
    if (!tw__store_bed(world, packed_tiles, tile->key, &tile->data->bed, last_change(world, tile->data))) {
        tw__defer_work(world);
        return false;
    }
    tw__fire_tile_drop(world, index);
    return true;
}
