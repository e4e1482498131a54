/* Reads the tiles that may have changed, and compares them with their texel tiles to find what is dirty. */
#include "base/math/random.h"
#include "fire/cells/reading.h"
#include "fire/query/looks.h"
#include "view/maps/burn_map.h"

#include <string.h>

/* Each square of 2 to this many texels a side has at most one dirty rectangle. */
enum { DIRTY_BITS = 5 };

static tw__cell_rect whole_map(const tw_burn_map* map) {
    return (tw__cell_rect){0, 0, (int32_t)map->def.width, (int32_t)map->def.height};
}

/* A texel tile never straddles two squares, because they are counted from the ground's corner, as tiles are. */
static void mark_dirty(tw_burn_map* map, tw__cell_rect changed) {
    const int32_t square_x = (changed.x0 + (int32_t)(map->def.column >> map->texel_bits)) >> DIRTY_BITS;
    const int32_t square_z = (changed.z0 + (int32_t)(map->def.row >> map->texel_bits)) >> DIRTY_BITS;
    const uint64_t key = tw__grid_key(square_x, square_z);
    uint32_t index = tw__map_get(&map->dirty_map, key);
    if (index != TW__ABSENT) {
        const tw_texel_rect before = map->dirty.items[index];
        changed = (tw__cell_rect){tw__mini(changed.x0, (int32_t)before.x), tw__mini(changed.z0, (int32_t)before.y),
                                  tw__maxi(changed.x1, (int32_t)(before.x + before.width)),
                                  tw__maxi(changed.z1, (int32_t)(before.y + before.height))};
    } else {
        index = map->dirty.count;
        if (!TW__PUSH(&map->memory, &map->dirty, (tw_texel_rect){0}) ||
            !tw__map_put(&map->memory, &map->dirty_map, key, index)) {
            map->is_all_dirty = true;
            return;
        }
    }
    map->dirty.items[index] = (tw_texel_rect){(uint32_t)changed.x0, (uint32_t)changed.z0,
                                              (uint32_t)(changed.x1 - changed.x0), (uint32_t)(changed.z1 - changed.z0)};
}

static void replace_texels(tw_burn_map* map, tw__texel_tile* texel_tile, const tw_burn_texel* fresh) {
    const int32_t side = map->tile_side;
    int32_t first[2];
    const tw__cell_rect part = tw__tile_texels(map, texel_tile->tile_x, texel_tile->tile_z, whole_map(map), first);
    tw__cell_rect changed = {part.x1, part.z1, part.x0, part.z0};
    for (int32_t z = part.z0; z < part.z1; z++) {
        const int32_t start = (z - first[1]) * side + part.x0 - first[0];
        tw_burn_texel* row = texel_tile->texels + start;
        int32_t from = 0;
        int32_t to = part.x1 - part.x0;
        if (memcmp(row, fresh + start, (size_t)to * sizeof *row) == 0) {
            continue;
        }
        while (memcmp(row + from, fresh + start + from, sizeof *row) == 0) {
            from++;
        }
        while (memcmp(row + to - 1, fresh + start + to - 1, sizeof *row) == 0) {
            to--;
        }
        memcpy(row + from, fresh + start + from, (size_t)(to - from) * sizeof *row);
        changed = (tw__cell_rect){tw__mini(changed.x0, part.x0 + from), tw__mini(changed.z0, z),
                                  tw__maxi(changed.x1, part.x0 + to), z + 1};
    }
    if (!tw__rect_is_empty(changed) && !map->is_all_dirty) {
        mark_dirty(map, changed);
    }
}

static void interleave(const tw__tile_looks* restrict looks, tw_burn_texel* restrict texels) {
    for (uint32_t cell = 0; cell < TW__TILE_CELLS; cell++) {
        texels[cell].heat = looks->heat[cell];
        texels[cell].charred = looks->charred[cell];
        texels[cell].wetness = looks->wetness[cell];
        texels[cell].flame = looks->flame[cell];
    }
}

/* Some rows of a tile folded into one. Whole rows at a time is the order that compilers vectorize. */
typedef struct folded_rows {
    uint8_t heat[TW__TILE], flame[TW__TILE];
    uint16_t charred[TW__TILE], wetness[TW__TILE];
} folded_rows;

static void fold_rows(const tw__tile_looks* restrict looks, size_t first, size_t count, folded_rows* restrict fold) {
    memset(fold, 0, sizeof *fold);
    for (size_t start = first * TW__TILE; start < (first + count) * TW__TILE; start += TW__TILE) {
        for (size_t x = 0; x < TW__TILE; x++) {
            const uint8_t heat = looks->heat[start + x];
            const uint8_t flame = looks->flame[start + x];
            fold->heat[x] = heat > fold->heat[x] ? heat : fold->heat[x];
            fold->flame[x] = flame > fold->flame[x] ? flame : fold->flame[x];
            fold->charred[x] = (uint16_t)(fold->charred[x] + looks->charred[start + x]);
            fold->wetness[x] = (uint16_t)(fold->wetness[x] + looks->wetness[start + x]);
        }
    }
}

static void shrink(const tw__tile_looks* looks, int32_t side_bits, tw_burn_texel* texels) {
    const uint32_t side = 1U << side_bits;
    for (uint32_t z = 0; z < TW__TILE; z += side) {
        folded_rows fold;
        fold_rows(looks, z, side, &fold);
        for (uint32_t first = 0; first < TW__TILE; first += side) {
            tw__texel_sum sum = {0};
            for (uint32_t x = first; x < first + side; x++) {
                tw__texel_sum_add(&sum, (tw__texel_sum){fold.heat[x], fold.charred[x], fold.wetness[x], fold.flame[x]});
            }
            *texels++ = tw__texel_sum_finish(sum, side_bits);
        }
    }
}

static void read_texel_tile(tw_burn_map* map, tw__texel_tile* texel_tile) {
    tw__tile_looks looks;
    tw_burn_texel fresh[TW__TILE_CELLS];
    tw__fire_read_tile(map->world, map->def.layer, texel_tile->tile_x, texel_tile->tile_z, &looks);
    if (map->texel_bits == 0) {
        interleave(&looks, fresh);
    } else {
        shrink(&looks, tw__mini(map->texel_bits, TW__TILE_BITS), fresh);
    }
    replace_texels(map, texel_tile, fresh);
}

static bool add_texel_tile(tw_burn_map* map, int32_t tile_x, int32_t tile_z) {
    tw__memory* memory = &map->memory;
    const uint64_t size = (uint64_t)(map->tile_side * map->tile_side) * sizeof(tw_burn_texel);
    const tw__texel_tile texel_tile = {.texels = tw__allocate_zeroed(memory, size), .tile_x = tile_x, .tile_z = tile_z};
    if (!texel_tile.texels || !TW__RESERVE(memory, &map->tiles, map->tiles.count + 1) ||
        !tw__map_put(memory, &map->tile_map, tw__grid_key(tile_x, tile_z), map->tiles.count)) {
        tw__free(memory, texel_tile.texels, size);
        return false;
    }
    map->tiles.items[map->tiles.count++] = texel_tile;
    return true;
}

/* Most of a large packed is the same after a rollback, and hashing a tile at rest is far quicker than reading it. */
static uint64_t fingerprint_of(const tw_burn_map* map, int32_t tile_x, int32_t tile_z) {
    const tw__packed_tile* packed = tw__view_tile(map->world, map->def.layer, tile_x, tile_z).packed;
    if (!packed || packed->wet_until > tw__timestamp_now(map->world)) {
        return 0;
    }
    return tw__hash_bytes(0, packed, tw__shared_size(packed));
}

static void visit_tile(void* user, int32_t tile_x, int32_t tile_z, uint64_t stamp) {
    tw_burn_map* map = user;
    int32_t first[2];
    if (tw__rect_is_empty(tw__tile_texels(map, tile_x, tile_z, whole_map(map), first))) {
        return;
    }
    uint32_t index = tw__map_get(&map->tile_map, tw__grid_key(tile_x, tile_z));
    if (index == TW__ABSENT) {
        index = map->tiles.count;
        if (!add_texel_tile(map, tile_x, tile_z)) {
            map->lacks_memory = true;
            return;
        }
    }
    tw__texel_tile* texel_tile = &map->tiles.items[index];
    const bool is_new = texel_tile->visited_in == 0 || texel_tile->visited_in + 1 != map->updates;
    if (is_new || map->was_restored || stamp > map->step) {
        const uint64_t fingerprint = fingerprint_of(map, tile_x, tile_z);
        if (is_new || fingerprint == 0 || fingerprint != texel_tile->fingerprint) {
            read_texel_tile(map, texel_tile);
        }
        texel_tile->fingerprint = fingerprint;
    }
    texel_tile->visited_in = map->updates;
}

/* A tile goes when a rollback takes its fire away, or its ground is as new. */
static void clear_lost_texel_tiles(tw_burn_map* map) {
    static const tw_burn_texel blank[TW__TILE_CELLS] = {{0}};
    for (uint32_t index = 0; index < map->tiles.count; index++) {
        if (map->tiles.items[index].visited_in + 1 == map->updates) {
            replace_texels(map, &map->tiles.items[index], blank);
        }
    }
}

tw_result tw_burn_map_update(tw_burn_map* map) {
    if (!map) {
        return TW_ERROR_ARGUMENT;
    }
    const tw_world* world = map->world;
    map->is_all_dirty = map->updates == 0;
    map->was_restored = map->restores != world->host->restores;
    map->updates++;
    map->lacks_memory = false;
    map->dirty.count = 0;
    tw__map_clear(&map->dirty_map);
    if (tw__has_ground(world)) {
        tw__fire_visit_tiles(world, map->def.layer, visit_tile, map);
    }
    clear_lost_texel_tiles(map);
    map->step = world->step;
    map->restores = world->host->restores;
    return map->lacks_memory ? TW_PARTIAL : TW_OK;
}
