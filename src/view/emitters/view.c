#include "view/emitters/view.h"

#include "base/params/output.h"
#include "world/view_tables.h"

#include <string.h>

/* s after which the flicker's clock starts again, long before its noise would run out of range. */
#define CLOCK_PERIOD 1e6F

tw_result tw_view_def_init(tw_view_def* def, uint32_t size) {
    return tw__def_init(&tw__view_table, def, size);
}

static bool make_slots(tw_view* view) {
    tw__memory* memory = &view->memory;
    if (!TW__RESERVE(memory, &view->emitters, view->def.max_emitters) ||
        !TW__RESERVE(memory, &view->stopped, view->def.max_emitters) ||
        !TW__RESERVE(memory, &view->lights, view->def.max_lights)) {
        return false;
    }
    while (view->emitters.count < view->def.max_emitters) {
        view->emitters.items[view->emitters.count++] = (tw__emitter_slot){0};
    }
    while (view->lights.count < view->def.max_lights) {
        view->lights.items[view->lights.count++] = (tw__light_slot){0};
    }
    return true;
}

tw_result tw_view_create(const tw_world* world, const tw_view_def* def, tw_view** out_view) {
    TW__TRY(tw__require(world, out_view, "out_view"));
    *out_view = NULL;
    tw_view_def accepted;
    TW__TRY(tw__def_accept(world, &tw__view_table, def, &accepted));
    tw_view* view = tw__owner_create(world, sizeof *view);
    if (!view) {
        return tw__out_of_memory(world);
    }
    view->world = world;
    view->def = accepted;
    if (!make_slots(view)) {
        tw_view_destroy(view);
        return tw__out_of_memory(world);
    }
    *out_view = view;
    return TW_OK;
}

void tw_view_destroy(tw_view* view) {
    if (!view) {
        return;
    }
    tw__memory* memory = &view->memory;
    TW__ARRAY_FREE(memory, &view->burnables);
    TW__ARRAY_FREE(memory, &view->flames);
    TW__ARRAY_FREE(memory, &view->clusters);
    TW__ARRAY_FREE(memory, &view->requests);
    TW__ARRAY_FREE(memory, &view->emitters);
    TW__ARRAY_FREE(memory, &view->stopped);
    TW__ARRAY_FREE(memory, &view->light_clusters);
    TW__ARRAY_FREE(memory, &view->lights);
    TW__ARRAY_FREE(memory, &view->order);
    tw__map_free(memory, &view->cluster_map);
    tw__map_free(memory, &view->request_map);
    tw__map_free(memory, &view->light_cluster_map);
    tw__owner_destroy(memory, sizeof *view);
}

tw_result tw_view_get_def(const tw_view* view, tw_view_def* def, uint32_t size) {
    return view ? tw__def_give(view->world, &tw__view_table, &view->def, def, size) : TW_ERROR_ARGUMENT;
}

tw_result tw_view_set_def(tw_view* view, const tw_view_def* def) {
    if (!view) {
        return TW_ERROR_ARGUMENT;
    }
    tw_view_def accepted;
    TW__TRY(tw__require(view->world, def, "def"));
    TW__TRY(tw__def_accept(view->world, &tw__view_table, def, &accepted));
    if (accepted.max_emitters != view->def.max_emitters || accepted.max_lights != view->def.max_lights) {
        return tw__fail(view->world, TW_ERROR_ARGUMENT,
                        "view: max_emitters and max_lights are fixed, at %u and %u; create another view to change them",
                        view->def.max_emitters, view->def.max_lights);
    }
    view->def = accepted;
    return TW_OK;
}

static void forget_changes(tw_view* view) {
    view->stopped.count = 0;
    for (uint32_t slot = 0; slot < view->emitters.count; slot++) {
        view->emitters.items[slot].shown.change = TW_CHANGE_NONE;
    }
}

static void follow_camera(tw_view* view, const double* camera) {
    if (!view->has_camera || tw__length3(tw__offset3(camera, view->camera)) > view->def.emitter_spacing / 2) {
        memcpy(view->camera, camera, sizeof view->camera);
        view->has_camera = true;
    }
}

tw_result tw_view_update(tw_view* view, const double* camera, float seconds) {
    if (!view) {
        return TW_ERROR_ARGUMENT;
    }
    TW__TRY(tw__check_point(view->world, camera, 3, "camera"));
    if (!(seconds >= 0 && seconds <= CLOCK_PERIOD)) {
        return tw__fail(view->world, TW_ERROR_ARGUMENT, "seconds is %g; it must be from 0 to %g", (double)seconds,
                        (double)CLOCK_PERIOD);
    }
    const double start = tw__clock();
    forget_changes(view);
    follow_camera(view, camera);
    view->lacks_memory = !tw__view_read_objects(view);
    tw__view_make_requests(view);
    tw__view_find_light_clusters(view);
    if (view->lacks_memory ||
        !TW__RESERVE(&view->memory, &view->order, tw__maxu(view->requests.count, view->light_clusters.count))) {
        return tw__out_of_memory(view->world);
    }
    tw__view_match_emitters(view);
    tw__view_move_lights(view, seconds);
    view->clock = view->clock < (double)CLOCK_PERIOD ? view->clock + (double)seconds : 0;
    view->stats.update_seconds = (float)(tw__clock() - start);
    return TW_OK;
}

static tw_result list_emitters(const tw_view* view, bool only_changes, uint32_t first, uint32_t capacity,
                               tw_emitter* emitters, uint32_t emitter_size, uint32_t* out_count) {
    if (!view) {
        return TW_ERROR_ARGUMENT;
    }
    tw__listing page;
    TW__TRY(tw__listing_begin(view->world, &page, first, capacity, emitters, emitter_size, sizeof *emitters));
    for (uint32_t index = 0; only_changes && index < view->stopped.count; index++) {
        tw__listing_offer(&page, &view->stopped.items[index]);
    }
    for (uint32_t slot = 0; slot < view->emitters.count; slot++) {
        const tw__emitter_slot* emitter = &view->emitters.items[slot];
        if (emitter->key != 0 && (!only_changes || emitter->shown.change != TW_CHANGE_NONE)) {
            tw__listing_offer(&page, &emitter->shown);
        }
    }
    return tw__listing_finish(&page, out_count);
}

tw_result tw_view_read_emitters(const tw_view* view, uint32_t first, uint32_t capacity, tw_emitter* emitters,
                                uint32_t emitter_size, uint32_t* out_count) {
    return list_emitters(view, false, first, capacity, emitters, emitter_size, out_count);
}

tw_result tw_view_read_changes(const tw_view* view, uint32_t first, uint32_t capacity, tw_emitter* emitters,
                               uint32_t emitter_size, uint32_t* out_count) {
    return list_emitters(view, true, first, capacity, emitters, emitter_size, out_count);
}

tw_result tw_view_read_lights(const tw_view* view, uint32_t first, uint32_t capacity, tw_light* lights,
                              uint32_t light_size, uint32_t* out_count) {
    if (!view) {
        return TW_ERROR_ARGUMENT;
    }
    tw__listing page;
    TW__TRY(tw__listing_begin(view->world, &page, first, capacity, lights, light_size, sizeof *lights));
    for (uint32_t slot = 0; slot < view->lights.count; slot++) {
        if (view->lights.items[slot].level > 0) {
            const tw_light light = tw__view_show_light(view, slot);
            tw__listing_offer(&page, &light);
        }
    }
    return tw__listing_finish(&page, out_count);
}

tw_result tw_view_get_stats(const tw_view* view, tw_view_stats* stats, uint32_t size) {
    if (!view) {
        return TW_ERROR_ARGUMENT;
    }
    tw_view_stats now = view->stats;
    now.bytes_in_use = view->memory.bytes_in_use;
    return tw__give_struct(view->world, &now, sizeof now, stats, size);
}
