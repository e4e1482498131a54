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

static float depth_of(const tw__plots* field, tw__coords column) {
    const tw__plot* plot = tw__plot_find(field, tw__plot_of_column(column));
    return plot ? ((const tw__gas_tile*)plot->tile)->depths[tw__column_in_plot(column)] : 0;
}

static bool is_beside_wall(const tw__barrier* barrier, tw__coords column) {
    const uint32_t* rows = &barrier->walled[column.z & (TW__PLOT - 1)];
    return ((rows[0] | rows[1] | rows[2]) >> (column.x & (TW__PLOT - 1)) & 7) != 0;
}

/* Bilinear between the columns' centers, except where that would carry gas through a wall. */
static float smooth_depth(const tw_world* world, const tw__plots* field, double x, double z) {
    const tw__coords spot = tw__spot_at(world, x, z);
    const tw__plot* plot = tw__plot_find(field, tw__plot_of_spot(spot));
    if (!plot) {
        return 0;
    }
    const tw__coords first = tw__column_of_spot((tw__coords){spot.x - 2, spot.z - 2});
    const bool minds_walls = plot->barrier && is_beside_wall(plot->barrier, tw__column_of_spot(spot));
    const float own = minds_walls ? depth_of(field, tw__owner_of(plot->barrier, spot)) : 0;
    float depths[4];
    for (int32_t i = 0; i < 4; i++) {
        const tw__coords column = {first.x + i % 2, first.z + i / 2};
        depths[i] = depth_of(field, column);
    }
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
    TW__TRY(tw__check_grid(world, origin, spacing, columns, rows, sizeof *depths, &row_stride));
    for (uint32_t z = 0; z < rows; z++) {
        uint8_t* row = (uint8_t*)depths + (size_t)z * row_stride;
        for (uint32_t x = 0; x < columns; x++) {
            const float depth =
                smooth_depth(world, &world->gases->fields[index], origin[0] + x * spacing, origin[1] + z * spacing);
            memcpy(row + x * sizeof depth, &depth, sizeof depth);
        }
    }
    return TW_OK;
}

static void offer_columns(const tw_world* world, const tw__plot* plot, float least_density, tw__listing* page) {
    const tw__gas_tile* tile = plot->tile;
    for (uint32_t i = 0; i < TW__PLOT_COLUMNS; i++) {
        const float density = tw__column_density(tile, i);
        if (density > least_density) {
            const double x = tw__column_center(world, 0, plot->place.x * TW__PLOT + (int32_t)(i % TW__PLOT));
            const double z = tw__column_center(world, 1, plot->place.z * TW__PLOT + (int32_t)(i / TW__PLOT));
            const tw_gas_column column = {
                {x, (double)(tw__height_at(world, x, z) + tile->bases[i]), z}, tile->tops[i] - tile->bases[i], density};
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
    const tw__plots* field = &world->gases->fields[index];
    for (uint32_t i = 0; i < field->list.count; i++) {
        offer_columns(world, &field->list.items[i], least_density, &page);
    }
    return tw__listing_finish(&page, out_count);
}

static double amount_in(const tw__gas_tile* tile) {
    double depth = 0;
    for (uint32_t i = 0; i < TW__PLOT_COLUMNS; i++) {
        depth += (double)tile->depths[i];
    }
    for (uint32_t i = 0; i < 4 * TW__PLOT; i++) {
        depth += (double)tile->arrivals[i % 2][i / 2 % 2].moments[TW__DEPTH][i / 4];
    }
    return depth * TW__COLUMN_SIZE * TW__COLUMN_SIZE;
}

tw_result tw_gas_get_stats(const tw_world* world, tw_id gas, tw_gas_stats* stats, uint32_t size) {
    uint32_t index = 0;
    TW__TRY(tw__gas_index(world, gas, &index));
    const tw__plots* field = &world->gases->fields[index];
    tw_gas_stats totals = {.tiles = field->list.count};
    for (uint32_t i = 0; i < field->list.count; i++) {
        const tw__plot* plot = &field->list.items[i];
        totals.amount += amount_in(plot->tile);
        for (int axis = 0; axis < 2; axis++) {
            const double side = world->def.origin[axis] + (axis == 0 ? plot->place.x : plot->place.z) * TW__PLOT_SIZE;
            totals.least[axis] = i == 0 ? side : tw__min(totals.least[axis], side);
            totals.most[axis] = i == 0 ? side + TW__PLOT_SIZE : tw__max(totals.most[axis], side + TW__PLOT_SIZE);
        }
    }
    return tw__give_struct(world, &totals, sizeof totals, stats, size);
}
