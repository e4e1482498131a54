/* The public reads of hazard. */
#include "base/params/output.h"
#include "field/hazard/state.h"

static tw_result check_layer(const tw_world* world, uint32_t layer) {
    if (!world) {
        return TW_ERROR_ARGUMENT;
    }
    return layer == 0 ? TW_OK : tw__require_layer(world, layer);
}

static tw_result give_sample(const tw_world* world, uint32_t layer, const double point[2], void* out, uint32_t size) {
    tw__vec2 escape;
    const float level = tw__hazard_at(world, layer, point[0], point[1], &escape);
    const tw_hazard_info sample = {level, {escape.x, escape.z}};
    return tw__give_struct(world, &sample, sizeof sample, out, size);
}

tw_result tw_hazard_get_info(const tw_world* world, double x, double z, uint32_t layer, tw_hazard_info* info,
                             uint32_t size) {
    const double point[2] = {x, z};
    TW__TRY(check_layer(world, layer));
    TW__TRY(tw__check_point(world, point, 2, "the point"));
    return give_sample(world, layer, point, info, size);
}

tw_result tw_hazard_sample(const tw_world* world, const double* origin, const float* points, uint32_t stride,
                           uint32_t count, uint32_t layer, tw_hazard_info* infos, uint32_t info_size) {
    TW__TRY(check_layer(world, layer));
    TW__TRY(tw__check_points(world, origin, points, 2, &stride, count));
    TW__TRY(count > 0 ? tw__require(world, infos, "infos") : TW_OK);
    for (uint32_t i = 0; i < count; i++) {
        double point[2];
        tw__point_at(origin, points, 2, stride, i, point);
        TW__TRY(give_sample(world, layer, point, (uint8_t*)infos + (size_t)i * info_size, info_size));
    }
    return TW_OK;
}

tw_result tw_hazard_find_flames(const tw_world* world, double x, double z, uint32_t layer, float max_distance,
                                tw_hazard_flames* flames, uint32_t size) {
    const double point[2] = {x, z};
    TW__TRY(check_layer(world, layer));
    TW__TRY(tw__check_point(world, point, 2, "the point"));
    TW__TRY(tw__require(world, flames, "flames"));
    if (!(max_distance >= 0)) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "max_distance is %g; it must be 0 or more", (double)max_distance);
    }
    tw_hazard_flames found;
    if (!tw__hazard_find_flames(world, layer, x, z, max_distance, &found)) {
        return TW_ERROR_NO_MATCH;
    }
    return tw__give_struct(world, &found, sizeof found, flames, size);
}

tw_result tw_hazard_read_costs(const tw_world* world, const double* origin, double spacing, uint32_t columns,
                               uint32_t rows, uint32_t layer, uint8_t* costs, uint32_t row_stride) {
    TW__TRY(check_layer(world, layer));
    TW__TRY(tw__require(world, costs, "costs"));
    origin = tw__origin_or_zero(origin);
    TW__TRY(tw__check_raster(world, origin, spacing, columns, rows, sizeof *costs, &row_stride));
    for (uint32_t z = 0; z < rows; z++) {
        for (uint32_t x = 0; x < columns; x++) {
            const float level = tw__hazard_at(world, layer, origin[0] + x * spacing, origin[1] + z * spacing, NULL);
            costs[(size_t)z * row_stride + x] = (uint8_t)(level * 255 + 0.5F);
        }
    }
    return TW_OK;
}
