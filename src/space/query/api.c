/* The public rays, and the public questions about surfaces and bodies. */
#include "base/params/output.h"
#include "space/ground/paint.h"
#include "space/ground/terrain.h"
#include "space/query/body.h"
#include "space/query/ray.h"
#include "space/query/walk.h"
#include "space/query/water.h"

enum { FARTHEST_ROOM = 1000 };

static tw_result give_hit(const tw_world* world, const double* from, const double* to, uint32_t mask, void* hit,
                          uint32_t size) {
    const uint64_t mode = tw__float_mode_enter();
    tw_ray_hit found;
    tw__ray_cast(world, from, to, mask, 0, &found);
    tw__float_mode_leave(mode);
    return tw__give_struct(world, &found, sizeof found, hit, size);
}

tw_result tw_ray_cast(const tw_world* world, const double* from, const double* to, uint32_t mask, tw_ray_hit* hit,
                      uint32_t size) {
    TW__TRY(tw__require(world, hit, "hit"));
    TW__TRY(tw__check_point(world, from, 3, "from"));
    TW__TRY(tw__check_point(world, to, 3, "to"));
    return give_hit(world, from, to, mask, hit, size);
}

tw_result tw_ray_cast_many(const tw_world* world, const double* origin, const float* rays, uint32_t stride,
                           uint32_t count, uint32_t mask, tw_ray_hit* hits, uint32_t hit_size) {
    TW__TRY(world ? TW_OK : TW_ERROR_ARGUMENT);
    TW__TRY(tw__check_stride(world, &stride, 6 * sizeof *rays));
    if (count == 0) {
        return TW_OK;
    }
    TW__TRY(tw__require(world, hits, "hits"));
    TW__TRY(tw__require(world, rays, "rays"));
    TW__TRY(tw__check_points(world, origin, rays, 3, &stride, count));
    TW__TRY(tw__check_points(world, origin, rays + 3, 3, &stride, count));
    for (uint32_t i = 0; i < count; i++) {
        double from[3];
        double to[3];
        tw__point_at(origin, rays, 3, stride, i, from);
        tw__point_at(origin, rays + 3, 3, stride, i, to);
        TW__TRY(give_hit(world, from, to, mask, (uint8_t*)hits + (size_t)i * hit_size, hit_size));
    }
    return TW_OK;
}

tw_result tw_space_get_surface(const tw_world* world, const double* position, tw_surface* surface, uint32_t size) {
    TW__TRY(tw__require(world, surface, "surface"));
    TW__TRY(tw__check_point(world, position, 3, "position"));
    const uint64_t mode = tw__float_mode_enter();
    const double x = position[0];
    const double z = position[2];
    const uint32_t layer = tw__layer_under(world, position);
    const tw__vec3 normal = tw__terrain_normal(world, x, z);
    const tw_surface found = {
        .material =
            tw__material_id(world, tw__material_code(world, layer, tw__cell_of(world, 0, x), tw__cell_of(world, 1, z))),
        .height = tw__surface_at(world, layer, x, z),
        .water_depth = tw__water_depth(world, layer, x, z),
        .normal = {normal.x, normal.y, normal.z},
        .layer = layer,
    };
    tw__float_mode_leave(mode);
    return tw__give_struct(world, &found, sizeof found, surface, size);
}

#define ROW(key, kind, text) TW__ROW(#key, kind, tw_body_def, key, text)

static const tw__row body_rows[] = {
    {ROW(medium, CHOICE, "Where it moves."), .choices = "land, air, water"},
    {ROW(mask, UINT32, "The walls, floors and solids that share a bit with this stop it."), .initial = {1}},
    {ROW(radius, FLOAT, "How far it keeps from what stops it."), .unit = "m", .maximum = 20, .initial = {0.3}},
    {ROW(layer, UINT32, "The ground or the floor that it walks on."), .maximum = TW_MAX_LAYERS - 1},
    {ROW(height, FLOAT, "It walks under what is higher."), .unit = "m", .maximum = 100, .initial = {1.4}},
    {ROW(step_height, FLOAT, "It steps over what is no higher."), .unit = "m", .maximum = 100,
     .initial = {TW__DEFAULT_STEP_HEIGHT}},
    {ROW(max_slope, FLOAT, "The steepest ground that it walks on."), .unit = "rad", .maximum = TW__PI / 2,
     .initial = {TW__DEFAULT_MAX_SLOPE * TW__PI / 180}, .flags = TW_PARAM_IS_ANGLE},
    {ROW(wading_depth, FLOAT, "The deepest water that it walks in."), .unit = "m", .maximum = 1000},
};

const tw__table tw__body_table = {TW__TABLE("body", tw_body_def, body_rows, "What a query of space asks about.")};

tw_result tw_body_def_init(tw_body_def* def, uint32_t size) {
    return tw__def_init(&tw__body_table, def, size);
}

static tw_result take_body(const tw_world* world, const tw_body_def* given, const double* position, const char* name,
                           tw__body* out_body) {
    tw_body_def def;
    TW__TRY(tw__require(world, given, "body"));
    TW__TRY(tw__def_accept(world, &tw__body_table, given, &def));
    TW__TRY(tw__require_layer(world, def.layer));
    TW__TRY(tw__check_point(world, position, 3, name));
    const uint64_t mode = tw__float_mode_enter();
    *out_body = (tw__body){
        .medium = def.medium,
        .mask = def.mask,
        .radius = def.radius,
        .layer = def.layer,
        .height = def.height,
        .step_height = def.step_height,
        .steepest = tw__rise_over_run(def.max_slope),
        .wading_depth = def.wading_depth,
    };
    tw__float_mode_leave(mode);
    return TW_OK;
}

tw_result tw_space_can_stand(const tw_world* world, const tw_body_def* body, const double* position,
                             uint32_t* out_has_room) {
    tw__body taken;
    TW__TRY(tw__require(world, out_has_room, "out_has_room"));
    TW__TRY(take_body(world, body, position, "position", &taken));
    const uint64_t mode = tw__float_mode_enter();
    *out_has_room = tw__can_stand(world, &taken, position);
    tw__float_mode_leave(mode);
    return TW_OK;
}

tw_result tw_space_find_room(const tw_world* world, const tw_body_def* body, const double* position, float max_distance,
                             double* out_position) {
    tw__body taken;
    TW__TRY(tw__require(world, out_position, "out_position"));
    TW__TRY(take_body(world, body, position, "position", &taken));
    if (!(max_distance >= 0 && max_distance <= FARTHEST_ROOM)) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "max_distance is %g; it must be from 0 to %d m", (double)max_distance,
                        FARTHEST_ROOM);
    }
    const uint64_t mode = tw__float_mode_enter();
    const bool has_found = tw__find_room(world, &taken, position, max_distance, NULL, NULL, out_position);
    tw__float_mode_leave(mode);
    return has_found ? TW_OK : TW_ERROR_NO_MATCH;
}

tw_result tw_space_sweep(const tw_world* world, const tw_body_def* body, const double* from, const double* to,
                         tw_ray_hit* hit, uint32_t size) {
    tw__body taken;
    TW__TRY(tw__require(world, hit, "hit"));
    TW__TRY(take_body(world, body, from, "from", &taken));
    TW__TRY(tw__check_point(world, to, 3, "to"));
    const uint64_t mode = tw__float_mode_enter();
    tw_ray_hit found;
    tw__sweep(world, &taken, from, to, TW__MEETS_ALL, &found);
    tw__float_mode_leave(mode);
    return tw__give_struct(world, &found, sizeof found, hit, size);
}

tw_result tw_space_read_crossings(const tw_world* world, const double* from, const double* to, uint32_t first,
                                  uint32_t capacity, tw_cell_crossing* crossings, uint32_t crossing_size,
                                  uint32_t* out_count) {
    tw__listing page;
    TW__TRY(world ? tw__check_point(world, from, 3, "from") : TW_ERROR_ARGUMENT);
    TW__TRY(tw__check_point(world, to, 3, "to"));
    TW__TRY(tw__listing_begin(world, &page, first, capacity, crossings, crossing_size, sizeof *crossings));
    const uint64_t mode = tw__float_mode_enter();
    const double way[3] = {to[0] - from[0], 0, to[2] - from[2]};
    tw__grid_walk walk;
    for (bool goes_on = tw__walk_begin_on_cells(&walk, world, from, way, 1); goes_on; goes_on = tw__walk_on(&walk, 0)) {
        const tw_cell_crossing crossing = {(uint32_t)walk.square[0], (uint32_t)walk.square[1], (float)walk.enter,
                                           (float)tw__max(tw__walk_exit(&walk, 0), walk.enter)};
        tw__listing_offer(&page, &crossing);
    }
    tw__float_mode_leave(mode);
    return tw__listing_finish(&page, out_count);
}
