/* Making burn maps, and reading them. */
#include "view/maps/burn_map.h"

#include "base/params/output.h"
#include "world/view_tables.h"

#include <string.h>

tw_result tw_burn_map_def_init(tw_burn_map_def* def, uint32_t size) {
    return tw__def_init(&tw__burn_map_table, def, size);
}

tw_result tw_burn_map_def_fit(const tw_world* world, uint32_t max_side, tw_burn_map_def* def, uint32_t size) {
    TW__TRY(tw__require(world, def, "def"));
    TW__TRY(tw__require_ground(world));
    const uint32_t columns = (uint32_t)world->columns;
    const uint32_t longer = tw__maxu(columns, (uint32_t)world->rows);
    const uint32_t least_side = (longer - 1) / TW__MAX_CELLS_PER_TEXEL + 1;
    if (max_side < least_side) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "max_side is %u; for this ground it must be at least %u", max_side,
                        least_side);
    }
    tw_burn_map_def fitted = {.struct_size = sizeof fitted, .cells_per_texel = 1};
    while ((longer - 1) / fitted.cells_per_texel >= tw__minu(max_side, TW_MAX_BURN_MAP_SIDE)) {
        fitted.cells_per_texel *= 2;
    }
    fitted.width = (columns - 1) / fitted.cells_per_texel + 1;
    fitted.height = ((uint32_t)world->rows - 1) / fitted.cells_per_texel + 1;
    return tw__def_give(world, &tw__burn_map_table, &fitted, def, size);
}

static void free_texel_tiles(tw_burn_map* map) {
    const uint64_t size = (uint64_t)(map->tile_side * map->tile_side) * sizeof(tw_burn_texel);
    for (uint32_t index = 0; index < map->tiles.count; index++) {
        tw__free(&map->memory, map->tiles.items[index].texels, size);
    }
    map->tiles.count = 0;
    tw__map_clear(&map->tile_map);
}

static void start_over(tw_burn_map* map, const tw_burn_map_def* def) {
    free_texel_tiles(map);
    map->def = *def;
    map->texel_bits = (int32_t)tw__highest_bit(def->cells_per_texel);
    map->tile_side = tw__maxi(TW__TILE >> map->texel_bits, 1);
    map->updates = 0;
    map->dirty.count = 0;
    map->is_all_dirty = true;
}

tw_result tw_burn_map_create(const tw_world* world, const tw_burn_map_def* def, tw_burn_map** out_map) {
    TW__TRY(tw__require(world, out_map, "out_map"));
    *out_map = NULL;
    tw_burn_map_def accepted;
    TW__TRY(tw__def_accept(world, &tw__burn_map_table, def, &accepted));
    tw_burn_map* map = tw__owner_create(world, sizeof *map);
    if (!map) {
        return tw__out_of_memory(world);
    }
    map->world = world;
    start_over(map, &accepted);
    *out_map = map;
    return TW_OK;
}

void tw_burn_map_destroy(tw_burn_map* map) {
    if (!map) {
        return;
    }
    free_texel_tiles(map);
    TW__ARRAY_FREE(&map->memory, &map->tiles);
    TW__ARRAY_FREE(&map->memory, &map->dirty);
    tw__map_free(&map->memory, &map->tile_map);
    tw__map_free(&map->memory, &map->dirty_map);
    tw__owner_destroy(&map->memory, sizeof *map);
}

tw_result tw_burn_map_get_def(const tw_burn_map* map, tw_burn_map_def* def, uint32_t size) {
    return map ? tw__def_give(map->world, &tw__burn_map_table, &map->def, def, size) : TW_ERROR_ARGUMENT;
}

tw_result tw_burn_map_set_def(tw_burn_map* map, const tw_burn_map_def* def) {
    if (!map) {
        return TW_ERROR_ARGUMENT;
    }
    tw_burn_map_def accepted;
    TW__TRY(tw__require(map->world, def, "def"));
    TW__TRY(tw__def_accept(map->world, &tw__burn_map_table, def, &accepted));
    if (memcmp(&accepted, &map->def, sizeof accepted) != 0) {
        start_over(map, &accepted);
    }
    return TW_OK;
}

tw_result tw_burn_map_read_dirty(const tw_burn_map* map, uint32_t first, uint32_t capacity, tw_texel_rect* rects,
                                 uint32_t rect_size, uint32_t* out_count) {
    if (!map) {
        return TW_ERROR_ARGUMENT;
    }
    const tw_texel_rect all = {0, 0, map->def.width, map->def.height};
    return tw__give_items(map->world, map->is_all_dirty ? &all : map->dirty.items,
                          map->is_all_dirty ? 1 : map->dirty.count, sizeof all, first, capacity, rects, rect_size,
                          out_count);
}

tw__cell_rect tw__tile_texels(const tw_burn_map* map, int32_t tile_x, int32_t tile_z, tw__cell_rect within,
                              int32_t out_first[2]) {
    const int32_t x = (tile_x * TW__TILE >> map->texel_bits) - (int32_t)(map->def.column >> map->texel_bits);
    const int32_t z = (tile_z * TW__TILE >> map->texel_bits) - (int32_t)(map->def.row >> map->texel_bits);
    out_first[0] = x;
    out_first[1] = z;
    return (tw__cell_rect){tw__maxi(x, within.x0), tw__maxi(z, within.z0), tw__mini(x + map->tile_side, within.x1),
                           tw__mini(z + map->tile_side, within.z1)};
}

static const tw__texel_tile* find_texel_tile(const tw_burn_map* map, int32_t tile_x, int32_t tile_z) {
    const uint32_t index = tw__map_get(&map->tile_map, tw__grid_key(tile_x, tile_z));
    return index == TW__ABSENT ? NULL : &map->tiles.items[index];
}

/* A texel wider than a tile, from all the tiles that it shares with one. */
static tw_burn_texel combine_tiles(const tw_burn_map* map, const tw__texel_tile* one) {
    const int32_t side_bits = map->texel_bits - TW__TILE_BITS;
    const int32_t side = 1 << side_bits;
    tw__texel_sum sum = {0};
    for (int32_t index = 0; index < side * side; index++) {
        const tw__texel_tile* texel_tile =
            find_texel_tile(map, (one->tile_x & -side) + index % side, (one->tile_z & -side) + index / side);
        if (texel_tile) {
            const tw_burn_texel texel = texel_tile->texels[0];
            tw__texel_sum_add(&sum, (tw__texel_sum){texel.heat, texel.charred, texel.wetness, texel.flame});
        }
    }
    return tw__texel_sum_finish(sum, side_bits);
}

/* Where a read puts its texels. */
typedef struct target {
    tw__cell_rect rect;
    uint8_t* bytes;
    size_t row_stride;
} target;

static void copy_texel_tile(const tw_burn_map* map, const tw__texel_tile* texel_tile, const target* to) {
    int32_t first[2];
    const tw__cell_rect part = tw__tile_texels(map, texel_tile->tile_x, texel_tile->tile_z, to->rect, first);
    if (tw__rect_is_empty(part)) {
        return;
    }
    const bool is_wide = map->texel_bits > TW__TILE_BITS;
    const tw_burn_texel wide = is_wide ? combine_tiles(map, texel_tile) : texel_tile->texels[0];
    const tw_burn_texel* texels = is_wide ? &wide : texel_tile->texels;
    for (int32_t z = part.z0; z < part.z1; z++) {
        memcpy(to->bytes + (size_t)(z - to->rect.z0) * to->row_stride + (size_t)(part.x0 - to->rect.x0) * sizeof wide,
               texels + (z - first[1]) * map->tile_side + part.x0 - first[0],
               (size_t)(part.x1 - part.x0) * sizeof wide);
    }
}

/* Looks up the tiles under the target, or goes through the texel tiles if they are fewer. */
static void copy_texel_tiles(const tw_burn_map* map, const target* to) {
    const int32_t column = (int32_t)map->def.column;
    const int32_t row = (int32_t)map->def.row;
    const int32_t x0 = (column + (to->rect.x0 << map->texel_bits)) >> TW__TILE_BITS;
    const int32_t z0 = (row + (to->rect.z0 << map->texel_bits)) >> TW__TILE_BITS;
    const int32_t x1 = (column + (to->rect.x1 << map->texel_bits) + TW__TILE - 1) >> TW__TILE_BITS;
    const int32_t z1 = (row + (to->rect.z1 << map->texel_bits) + TW__TILE - 1) >> TW__TILE_BITS;
    if ((int64_t)(x1 - x0) * (z1 - z0) > map->tiles.count) {
        for (uint32_t index = 0; index < map->tiles.count; index++) {
            copy_texel_tile(map, &map->tiles.items[index], to);
        }
        return;
    }
    for (int32_t z = z0; z < z1; z++) {
        for (int32_t x = x0; x < x1; x++) {
            const tw__texel_tile* texel_tile = find_texel_tile(map, x, z);
            if (texel_tile) {
                copy_texel_tile(map, texel_tile, to);
            }
        }
    }
}

tw_result tw_burn_map_read(const tw_burn_map* map, const tw_texel_rect* rect, tw_burn_texel* texels,
                           uint32_t row_stride) {
    if (!map) {
        return TW_ERROR_ARGUMENT;
    }
    TW__TRY(tw__require(map->world, texels, "texels"));
    const tw_texel_rect part = rect ? *rect : (tw_texel_rect){0, 0, map->def.width, map->def.height};
    if ((uint64_t)part.x + part.width > map->def.width || (uint64_t)part.y + part.height > map->def.height) {
        return tw__fail(map->world, TW_ERROR_ARGUMENT,
                        "rect is %u x %u texels at (%u, %u); it must lie inside the map's %u x %u", part.width,
                        part.height, part.x, part.y, map->def.width, map->def.height);
    }
    const uint32_t row_size = part.width * (uint32_t)sizeof *texels;
    TW__TRY(tw__check_stride(map->world, &row_stride, row_size));
    const target to = {
        .rect = {(int32_t)part.x, (int32_t)part.y, (int32_t)(part.x + part.width), (int32_t)(part.y + part.height)},
        .bytes = (uint8_t*)texels,
        .row_stride = row_stride};
    for (uint32_t y = 0; y < part.height; y++) {
        memset(to.bytes + y * to.row_stride, 0, row_size);
    }
    copy_texel_tiles(map, &to);
    return TW_OK;
}
