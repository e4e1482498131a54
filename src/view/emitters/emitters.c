/* Gives each request a slot, the same one as before if it had one, and notes what changed. */
#include "base/math/sort.h"
#include "space/ground/wind.h"
#include "view/emitters/view.h"

/* Changes below these are held back: of intensity, of a size as a share of it, and in m/s and m. */
#define SEEN_INTENSITY 0.03F
#define SEEN_SHARE 0.1F
#define SEEN_WIND 0.25F
#define SEEN_MOVE 0.001

/* A request's slot, when there is no room for it. */
#define DROPPED (TW__ABSENT - 1)

static void drop_the_farthest(tw_view* view) {
    const uint32_t count = view->requests.count;
    view->stats.dropped = count - tw__minu(count, view->emitters.count);
    for (uint32_t index = 0; index < count; index++) {
        view->requests.items[index].slot = TW__ABSENT;
        view->order.items[index] = (uint64_t)tw__float_order(view->requests.items[index].distance) << 32 | index;
    }
    if (view->stats.dropped > 0) {
        tw__sort_keys(view->order.items, count);
        for (uint32_t rank = view->emitters.count; rank < count; rank++) {
            view->requests.items[(uint32_t)view->order.items[rank]].slot = DROPPED;
        }
    }
}

static tw_emitter emitter_for(const tw_world* world, const tw__emitter_request* request) {
    const tw__source_sum* sum = &request->sum;
    const tw__vec2 wind = tw__wind_at(world, sum->anchor.x, sum->anchor.z);
    tw_emitter emitter = {
        .object = sum->anchor.object,
        .slot = request->slot,
        .kind = request->kind,
        .layer = sum->anchor.layer,
        .intensity = tw__minf(sum->power / sum->area, 1),
        .area = sum->area,
        .height = sum->anchor.height,
        .wind = {wind.x, wind.z},
    };
    tw__anchor_position(world, &sum->anchor, emitter.position);
    const float radius = tw__minf(sqrtf(sum->area / (float)TW__PI), request->side / 2);
    emitter.radius = tw__clear_radius(world, emitter.layer, emitter.position, radius);
    return emitter;
}

static bool sizes_differ(float shown, float wanted) {
    return fabsf(shown - wanted) > SEEN_SHARE * shown;
}

static bool looks_different(const tw_emitter* shown, const tw_emitter* wanted) {
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(shown->position[axis] - wanted->position[axis]) > SEEN_MOVE) {
            return true;
        }
    }
    /* A radius that shrinks is never held back, since a wall may be the cause. */
    return fabsf(shown->intensity - wanted->intensity) > SEEN_INTENSITY || sizes_differ(shown->area, wanted->area) ||
           wanted->radius < shown->radius || sizes_differ(shown->radius, wanted->radius) ||
           sizes_differ(shown->height, wanted->height) || shown->layer != wanted->layer ||
           fabsf(shown->wind[0] - wanted->wind[0]) + fabsf(shown->wind[1] - wanted->wind[1]) > SEEN_WIND;
}

static void keep_or_stop(tw_view* view, uint32_t slot) {
    tw__emitter_slot* running = &view->emitters.items[slot];
    const uint32_t index = tw__map_get(&view->request_map, running->key);
    if (index == TW__ABSENT || view->requests.items[index].slot == DROPPED) {
        running->shown.change = TW_CHANGE_STOPPED;
        view->stopped.items[view->stopped.count++] = running->shown;
        *running = (tw__emitter_slot){0};
        return;
    }
    view->requests.items[index].slot = slot;
    const tw_emitter wanted = emitter_for(view->world, &view->requests.items[index]);
    if (looks_different(&running->shown, &wanted)) {
        running->shown = wanted;
        running->shown.change = TW_CHANGE_UPDATED;
    }
}

static void start_the_rest(tw_view* view) {
    uint32_t slot = 0;
    for (uint32_t index = 0; index < view->requests.count; index++) {
        tw__emitter_request* request = &view->requests.items[index];
        if (request->slot != TW__ABSENT) {
            continue;
        }
        while (view->emitters.items[slot].key != 0) {
            slot++;
        }
        request->slot = slot;
        view->emitters.items[slot] = (tw__emitter_slot){emitter_for(view->world, request), request->key};
        view->emitters.items[slot].shown.change = TW_CHANGE_STARTED;
    }
}

void tw__view_match_emitters(tw_view* view) {
    drop_the_farthest(view);
    for (uint32_t slot = 0; slot < view->emitters.count; slot++) {
        if (view->emitters.items[slot].key != 0) {
            keep_or_stop(view, slot);
        }
    }
    start_the_rest(view);
    view->stats.emitters = view->requests.count - view->stats.dropped;
}
