/* The public reads of gas. */
#include "base/params/output.h"
#include "field/gas/state.h"
#include "space/ground/terrain.h"

tw_result tw_gas_get_density(const tw_world* world, tw_id gas, const double* position, float* out_density) {
    uint32_t index = 0;
    TW__TRY(tw__gas_index(world, gas, &index));
    TW__TRY(tw__check_point(world, position, 3, "position"));
    TW__TRY(tw__require(world, out_density, "out_density"));
    *out_density = tw__gas_density_at(world, index, position);
    return TW_OK;
}

tw_result tw_gas_sample(const tw_world* world, tw_id gas, const double* origin, const float* positions, uint32_t stride,
                        uint32_t count, float* densities) {
    uint32_t index = 0;
    TW__TRY(tw__gas_index(world, gas, &index));
    TW__TRY(tw__check_points(world, origin, positions, 3, &stride, count));
    TW__TRY(count > 0 ? tw__require(world, densities, "densities") : TW_OK);
    for (uint32_t i = 0; i < count; i++) {
        double position[3];
        tw__point_at(origin, positions, 3, stride, i, position);
        densities[i] = tw__gas_density_at(world, index, position);
    }
    return TW_OK;
}

tw_result tw_gas_get_transmittance(const tw_world* world, const double* from, const double* to,
                                   float* out_transmittance) {
    TW__TRY(tw__require(world, out_transmittance, "out_transmittance"));
    TW__TRY(tw__check_point(world, from, 3, "from"));
    TW__TRY(tw__check_point(world, to, 3, "to"));
    *out_transmittance = tw__gas_transmittance(world, from, to);
    return TW_OK;
}

/* m, over one spot, or for TW__ALL_SPOTS on average over the column. */
static float depth_of(const tw__grid* grid, tw__coords column, uint32_t spots) {
    const tw__grid_tile* tile = tw__grid_find(grid, 0, tw__tile_of_column(column));
    const uint32_t slot = tw__column_in_tile(column);
    float depth = 0;
    if (tile) {
        TW__EACH_SHEET (tile, slot, sheet) {
            const tw__gas_parcel parcel = tw__parcel_in(sheet, slot);
            depth += spots == TW__ALL_SPOTS ? parcel.depth : parcel.spots & spots ? tw__parcel_depth(parcel) : 0;
        }
    }
    return depth;
}

/* Bilinear between the columns' centers, except where that would carry gas through a wall. */
static float smooth_depth(const tw_world* world, const tw__grid* grid, double x, double z) {
    const tw__coords spot = tw__spot_at(world, x, z);
    const tw__grid_tile* tile = tw__grid_find(grid, 0, tw__tile_of_spot(spot));
    if (!tile) {
        return 0;
    }
    const tw__coords first = tw__column_of_spot((tw__coords){spot.x - 2, spot.z - 2});
    bool minds_walls = false;
    float depths[4];
    for (int32_t i = 0; i < 4; i++) {
        const tw__coords column = {first.x + i % 2, first.z + i / 2};
        depths[i] = depth_of(grid, column, TW__ALL_SPOTS);
        minds_walls |= !tw__is_all_air(tile->barrier, tw__column_in_apron_of(tw__grid_place(tile), column));
    }
    const float own = minds_walls ? depth_of(grid, tw__column_of_spot(spot), tw__spot_bit(spot)) : 0;
    const float along_x = (float)((x - tw__column_center(world, 0, first.x)) / TW__COLUMN_SIZE);
    const float along_z = (float)((z - tw__column_center(world, 1, first.z)) / TW__COLUMN_SIZE);
    const float depth =
        tw__lerpf(tw__lerpf(depths[0], depths[1], along_x), tw__lerpf(depths[2], depths[3], along_x), along_z);
    return minds_walls ? tw__clampf(depth, own / 1.5F, own * 1.5F) : tw__maxf(depth, 0);
}

tw_result tw_gas_read_depths(const tw_world* world, tw_id gas, const double* origin, double spacing, uint32_t columns,
                             uint32_t rows, float* depths, uint32_t row_stride) {
    uint32_t index = 0;
    TW__TRY(tw__gas_index(world, gas, &index));
    TW__TRY(tw__require(world, depths, "depths"));
    origin = tw__origin_or_zero(origin);
    TW__TRY(tw__check_raster(world, origin, spacing, columns, rows, sizeof *depths, &row_stride));
    for (uint32_t z = 0; z < rows; z++) {
        uint8_t* row = (uint8_t*)depths + (size_t)z * row_stride;
        for (uint32_t x = 0; x < columns; x++) {
            const float depth =
                smooth_depth(world, &world->gases->grids[index], origin[0] + x * spacing, origin[1] + z * spacing);
            memcpy(row + x * sizeof depth, &depth, sizeof depth);
        }
    }
    return TW_OK;
}

static void list_column(const tw_world* world, const tw__grid_tile* tile, uint32_t slot, float least_density,
                        tw__listing* page) {
    TW__EACH_SHEET (tile, slot, sheet) {
        const tw__gas_parcel parcel = tw__parcel_in(sheet, slot);
        const float height = tw__parcel_height(parcel);
        if (parcel.depth / height > least_density) {
            const double x =
                tw__column_center(world, 0, tile->address.x * TW__GRID_SIDE + (int32_t)(slot % TW__GRID_SIDE));
            const double z =
                tw__column_center(world, 1, tile->address.z * TW__GRID_SIDE + (int32_t)(slot / TW__GRID_SIDE));
            const tw_gas_column column = {
                {x, (double)(tw__height_at(world, x, z) + parcel.base), z}, height, parcel.depth / height};
            tw__listing_offer(page, &column);
        }
    }
}

tw_result tw_gas_read_columns(const tw_world* world, tw_id gas, float least_density, uint32_t first, uint32_t capacity,
                              tw_gas_column* columns, uint32_t column_size, uint32_t* out_count) {
    uint32_t index = 0;
    TW__TRY(tw__gas_index(world, gas, &index));
    if (!(least_density >= 0)) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "least_density is %g; it must be 0 or more", (double)least_density);
    }
    tw__listing page;
    TW__TRY(tw__listing_begin(world, &page, first, capacity, columns, column_size, sizeof *columns));
    const tw__grid* grid = &world->gases->grids[index];
    for (uint32_t i = 0; i < tw__grid_count(grid) * TW__GRID_COLUMNS; i++) {
        list_column(world, tw__grid_at(grid, i / TW__GRID_COLUMNS), i % TW__GRID_COLUMNS, least_density, &page);
    }
    return tw__listing_finish(&page, out_count);
}

static double amount_in(const tw__grid_tile* tile) {
    const tw__gas_sheet* sheets = tile->data;
    double depth = 0;
    for (const tw__gas_sheet* sheet = sheets; sheet < sheets + tw__sheet_count(tile); sheet++) {
        for (uint32_t slot = 0; slot < TW__GAS_SLOTS; slot++) {
            depth += (double)sheet->depths[slot];
        }
    }
    return depth * TW__COLUMN_SIZE * TW__COLUMN_SIZE;
}

tw_result tw_gas_get_stats(const tw_world* world, tw_id gas, tw_gas_stats* stats, uint32_t size) {
    uint32_t index = 0;
    TW__TRY(tw__gas_index(world, gas, &index));
    const tw__grid* grid = &world->gases->grids[index];
    tw_gas_stats totals = {.tiles = tw__grid_count(grid)};
    for (uint32_t i = 0; i < tw__grid_count(grid); i++) {
        const tw__grid_tile* tile = tw__grid_at(grid, i);
        totals.amount += amount_in(tile);
        for (int axis = 0; axis < 2; axis++) {
            const double side =
                world->def.origin[axis] + (axis == 0 ? tile->address.x : tile->address.z) * TW__GRID_TILE_SIZE;
            totals.least[axis] = i == 0 ? side : tw__min(totals.least[axis], side);
            totals.most[axis] =
                i == 0 ? side + TW__GRID_TILE_SIZE : tw__max(totals.most[axis], side + TW__GRID_TILE_SIZE);
        }
    }
    return tw__give_struct(world, &totals, sizeof totals, stats, size);
}
