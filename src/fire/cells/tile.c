/* Finding, activating and packing tiles. */
#include "fire/cells/cells.h"

static tw__fire_tile** bucket_of(const tw__fire* fire, uint32_t key) {
    return &fire->buckets.items[(uint64_t)(key * 0x9E3779B1U) * fire->buckets.count >> 32];
}

static void link_tile(tw__fire* fire, tw__fire_tile* tile) {
    tw__fire_tile** bucket = bucket_of(fire, tile->key);
    tile->next_in_bucket = *bucket;
    *bucket = tile;
}

static bool make_room(tw__memory* memory, tw__fire* fire) {
    if (!TW__RESERVE(memory, &fire->tiles, fire->tiles.count + 1)) {
        return false;
    }
    if (2 * fire->tiles.count < fire->buckets.count) {
        return true;
    }
    const uint32_t count = 4 * fire->tiles.count + 128;
    if (!TW__RESERVE(memory, &fire->buckets, count)) {
        return false;
    }
    fire->buckets.count = count;
    memset(fire->buckets.items, 0, count * sizeof *fire->buckets.items);
    for (uint32_t i = 0; i < fire->tiles.count; i++) {
        link_tile(fire, fire->tiles.items[i]);
    }
    return true;
}

tw__fire_tile* tw__fire_tile_find(const tw_world* world, uint32_t layer, int32_t tile_x, int32_t tile_z) {
    const tw__fire* fire = world->fire;
    if (fire->tiles.count == 0 || !tw__tiles_contain(&fire->packed_tiles[0], tile_x, tile_z)) {
        return NULL;
    }
    const uint32_t key = tw__tile_key(layer, tile_x, tile_z);
    tw__fire_tile* tile = *bucket_of(fire, key);
    while (tile && tile->key != key) {
        tile = tile->next_in_bucket;
    }
    return tile;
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
    tw__fire_tile* tile = make_room(memory, fire) ? tw__allocate(memory, sizeof *tile) : NULL;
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
    fire->tiles.items[fire->tiles.count++] = tile;
    link_tile(fire, tile);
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
    tw__fire_tile* tile = fire->tiles.items[index];
    tw__fire_tile** link = bucket_of(fire, tile->key);
    while (*link != tile) {
        link = &(*link)->next_in_bucket;
    }
    *link = tile->next_in_bucket;
    fire->tiles.items[index] = fire->tiles.items[--fire->tiles.count];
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
    const tw__fire_tile* tile = world->fire->tiles.items[index];
    tw__tiles* packed_tiles = &world->fire->packed_tiles[tile->layer];
    if (!tw__store_bed(world, packed_tiles, tile->key, &tile->data->bed, last_change(world, tile->data))) {
        tw__defer_work(world);
        return false;
    }
    tw__fire_tile_drop(world, index);
    return true;
}
