/* The public definitions and reads of burnables. */
#include "base/params/output.h"
#include "burnable/state.h"
#include "space/ground/terrain.h"

tw_result tw_burnable_def_init(tw_burnable_def* def, uint32_t size) {
    return tw__def_init(&tw__burnable_table, def, size);
}

tw_result tw_burnable_create(tw_world* world, const tw_burnable_def* def, tw_id* out_id) {
    return tw__object_create(world, &tw__burnable_table, def, out_id);
}

tw_result tw_burnable_get_def(const tw_world* world, tw_id burnable, tw_burnable_def* def, uint32_t size) {
    return tw__object_get_def(world, &tw__burnable_table, burnable, def, size);
}

tw_result tw_burnable_set_def(tw_world* world, tw_id burnable, const tw_burnable_def* def) {
    return tw__object_set_def(world, &tw__burnable_table, burnable, def, NULL);
}

tw_result tw_burnable_destroy(tw_world* world, tw_id burnable) {
    return tw__object_destroy(world, &tw__burnable_table, burnable);
}

static tw_burnable_info info_of(const tw_world* world, uint32_t index) {
    const tw__burnable* burnable = tw__burnable_at(world, index);
    const tw_burnable_def* def = &burnable->def;
    const float height = tw__surface_at(world, def->layer, def->point[0], def->point[1]);
    return (tw_burnable_info){
        .id = tw__pool_id(&world->burnables->pool, index),
        .user = def->user,
        .fire = burnable->fire,
        .owner = tw__fire_owner(world, burnable->fire),
        .position = {def->point[0], (double)height, def->point[1]},
        .kind = def->kind,
        .state = tw__burnable_state(world, burnable),
        .layer = def->layer,
        .radius = tw__burnable_is_box(def) ? 0 : def->radius,
        .half_size = {def->half_size[0], def->half_size[1]},
        .rotation = def->rotation,
        .height = def->height,
        .warmth = burnable->state == TW_BURNABLE_STATE_BURNING ? 1 : burnable->warmth,
        .flame = tw__burnable_flame(burnable),
        .progress = burnable->progress,
    };
}

tw_result tw_burnable_get_info(const tw_world* world, tw_id burnable, tw_burnable_info* info, uint32_t size) {
    TW__TRY(tw__require(world, info, "info"));
    if (!tw__object_require(world, &tw__burnable_table, &burnable)) {
        return TW_ERROR_NOT_FOUND;
    }
    const tw_burnable_info found = info_of(world, tw__id_index(burnable));
    return tw__give_struct(world, &found, sizeof found, info, size);
}

static void list_all(const tw_world* world, tw__listing* page) {
    const tw__pool* pool = &world->burnables->pool;
    for (uint32_t index = tw__listing_seek(page, pool); tw__listing_wants(page, pool);
         index = tw__pool_next(pool, index + 1)) {
        const tw_burnable_info info = info_of(world, index);
        tw__listing_offer(page, &info);
    }
}

static void list_awake(const tw_world* world, tw__listing* page) {
    tw_burnable_info info = {0};
    for (uint32_t index = tw__next_awake_burnable(world, 0); index != UINT32_MAX;
         index = tw__next_awake_burnable(world, index + 1)) {
        if (page->offered >= page->first && page->offered - page->first < page->capacity) {
            info = info_of(world, index);
        }
        tw__listing_offer(page, &info);
    }
}

tw_result tw_burnable_read(const tw_world* world, uint32_t which, uint32_t first, uint32_t capacity,
                           tw_burnable_info* infos, uint32_t info_size, uint32_t* out_count) {
    TW__TRY(tw__require(world, world, "world"));
    if (which > TW_BURNABLES_ACTIVE) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "which is %u; it must be TW_BURNABLES_ALL or TW_BURNABLES_ACTIVE",
                        which);
    }
    tw__listing page;
    TW__TRY(tw__listing_begin(world, &page, first, capacity, infos, info_size, sizeof *infos));
    if (which == TW_BURNABLES_ALL) {
        list_all(world, &page);
    } else {
        list_awake(world, &page);
    }
    return tw__listing_finish(&page, out_count);
}

tw_result tw_burnable_read_progress(const tw_world* world, const tw_id* burnables, uint32_t count, float* progress,
                                    uint32_t stride) {
    TW__TRY(tw__require(world, count > 0 ? (const void*)burnables : world, "burnables"));
    TW__TRY(tw__require(world, count > 0 ? (const void*)progress : world, "progress"));
    TW__TRY(tw__check_stride(world, &stride, sizeof *progress));
    for (uint32_t i = 0; i < count; i++) {
        tw_id id = burnables[i];
        const tw__burnable* burnable = tw__object_require(world, &tw__burnable_table, &id);
        if (!burnable) {
            return TW_ERROR_NOT_FOUND;
        }
        memcpy((uint8_t*)progress + (size_t)i * stride, &burnable->progress, sizeof *progress);
    }
    return TW_OK;
}
