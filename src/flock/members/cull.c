/* Which flocks the cameras see. */
#include "base/params/output.h"
#include "flock/state.h"

#define ROW(key, kind, text) TW__ROW(#key, kind, tw_flock_camera, key, text)

static const tw__row rows[] = {
    {ROW(distance, FLOAT, "Nothing farther is seen."), .unit = "m", .minimum = 1e-3, .maximum = 1e9, .initial = {1000}},
    {ROW(position, DOUBLE, "Where it is."), .unit = "m", .minimum = -TW__REACH, .maximum = TW__REACH},
    {ROW(forward, FLOAT, "Where it looks."), .minimum = -1e6, .maximum = 1e6, .initial = {0, 0, 1}},
    {ROW(up, FLOAT, "Toward the top of its picture."), .minimum = -1e6, .maximum = 1e6, .initial = {0, 1, 0}},
    {ROW(field_of_view, FLOAT, "From the bottom edge to the top; 0 sees all around."), .unit = "radians",
     .maximum = 3.14, .flags = TW_PARAM_IS_ANGLE},
    {ROW(aspect, FLOAT, "Width over height."), .minimum = 1e-3, .maximum = 1e3, .initial = {16.0 / 9}},
};

const tw__table tw__flock_camera_table = {
    TW__TABLE("flock_camera", tw_flock_camera, rows, "What one camera sees, for culling flocks."),
};

typedef struct frustum {
    tw_flock_camera camera;
    tw__vec3 inward[4]; /* the normals of its sides; all 0 if it sees all around */
} frustum;

static tw_result make_frustum(const tw_world* world, const void* camera, frustum* out) {
    *out = (frustum){.camera.distance = 0};
    TW__TRY(tw__def_accept(world, &tw__flock_camera_table, camera, &out->camera));
    if (out->camera.field_of_view == 0) {
        return TW_OK;
    }
    const tw__vec3 none = {0, 0, 0};
    const tw__vec3 forward = tw__normalize3(tw__vector_of(out->camera.forward), none);
    const tw__vec3 side = tw__normalize3(tw__cross3(forward, tw__vector_of(out->camera.up)), none);
    if (tw__length3(side) == 0) {
        return tw__fail(world, TW_ERROR_ARGUMENT,
                        "flock_camera forward and up must have a length, and not be parallel");
    }
    const tw__vec3 up = tw__cross3(side, forward);
    const double half = (double)out->camera.field_of_view / 2;
    const tw__vec3 tall = tw__scale3(forward, (float)(tw__sin(half) / tw__cos(half)));
    const tw__vec3 wide = tw__scale3(tall, out->camera.aspect);
    out->inward[0] = tw__add3(tall, up);
    out->inward[1] = tw__subtract3(tall, up);
    out->inward[2] = tw__add3(wide, side);
    out->inward[3] = tw__subtract3(wide, side);
    return TW_OK;
}

static bool sees(const frustum* view, const tw__flock* flock) {
    double corners[6];
    tw__flock_world_box(flock, corners);
    const float margin = flock->def.size * (1 + flock->def.size_variation);
    tw__flock_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.least[axis] = (float)(corners[axis] - view->camera.position[axis]) - margin;
        box.most[axis] = (float)(corners[3 + axis] - view->camera.position[axis]) + margin;
    }
    for (uint32_t i = 0; i < TW__COUNT(view->inward); i++) {
        const tw__vec3 normal = view->inward[i];
        const tw__vec3 innermost = {normal.x < 0 ? box.least[0] : box.most[0],
                                    normal.y < 0 ? box.least[1] : box.most[1],
                                    normal.z < 0 ? box.least[2] : box.most[2]};
        if (tw__dot3(normal, innermost) < 0) {
            return false;
        }
    }
    return tw__box_gap_squared(&box, (tw__vec3){0, 0, 0}) <= view->camera.distance * view->camera.distance;
}

tw_result tw_flock_camera_init(tw_flock_camera* camera, uint32_t size) {
    return tw__def_init(&tw__flock_camera_table, camera, size);
}

static const void* camera_at(const tw_flock_camera* cameras, uint32_t index) {
    return (const uint8_t*)cameras + (size_t)index * cameras->struct_size;
}

static void mark_hidden(tw_world* world, const frustum* views, uint32_t count) {
    tw__pool* pool = &world->flocks->flocks;
    TW__POOL_EACH (pool, index) {
        tw__flock* flock = tw__pool_at(pool, index);
        bool is_hidden = true;
        for (uint32_t i = 0; is_hidden && i < count; i++) {
            is_hidden = !sees(&views[i], flock);
        }
        if (is_hidden != flock->is_hidden) {
            flock->is_hidden = is_hidden;
            tw__pool_touch(pool, index);
            tw__flock_reindex(world, flock);
        }
    }
}

tw_result tw_flock_cull(tw_world* world, const tw_flock_camera* cameras, uint32_t camera_count) {
    TW__TRY(tw__require_idle(world));
    TW__TRY(camera_count > 0 ? tw__require(world, cameras, "cameras") : TW_OK);
    TW__ARRAY(frustum) views = {0};
    tw_result result = TW__RESERVE(tw__memory_of(world), &views, camera_count) ? TW_OK : tw__out_of_memory(world);
    for (uint32_t i = 0; result == TW_OK && i < camera_count; i++) {
        result = make_frustum(world, camera_at(cameras, i), &views.items[i]);
    }
    if (result == TW_OK) {
        mark_hidden(world, views.items, camera_count);
    }
    TW__ARRAY_FREE(tw__memory_of(world), &views);
    return result;
}

tw_result tw_flock_list_visible(const tw_world* world, uint32_t first, uint32_t capacity, tw_id* ids,
                                uint32_t* out_count) {
    tw__listing page;
    TW__TRY(tw__require(world, world, "world"));
    TW__TRY(tw__listing_begin(world, &page, first, capacity, ids, sizeof *ids, sizeof *ids));
    const tw__pool* pool = &world->flocks->flocks;
    TW__POOL_EACH (pool, index) {
        if (!((const tw__flock*)tw__pool_at(pool, index))->is_hidden) {
            const tw_id id = tw__pool_id(pool, index);
            tw__listing_offer(&page, &id);
        }
    }
    return tw__listing_finish(&page, out_count);
}
