#include "base/events.h"

#include "base/params/output.h"

#include <string.h>

void tw__events_init(tw__events* events, uint32_t event_size) {
    *events = (tw__events){.event_size = event_size};
}

void tw__events_free(tw__memory* memory, tw__events* events) {
    tw__array_free(memory, &events->list, events->event_size);
}

bool tw__events_raise(tw_world* world, tw__events* events, const void* event, uint32_t limit) {
    tw__bytes* list = &events->list;
    if (list->count - events->readable >= limit) {
        events->dropping++;
        return false;
    }
    if (list->count == list->capacity &&
        !tw__array_grow(tw__memory_of(world), list, events->event_size, list->count + 1ULL)) {
        tw__defer_work(world);
        events->dropping++;
        return false;
    }
    memcpy(list->items + (size_t)list->count++ * events->event_size, event, events->event_size);
    return true;
}

void tw__events_publish(const tw_world* world, tw__events* events) {
    tw__bytes* list = &events->list;
    if (!world->host->keeps_events) {
        list->count -= events->readable;
        if (list->count > 0) {
            memmove(list->items, list->items + (size_t)events->readable * events->event_size,
                    (size_t)list->count * events->event_size);
        }
        events->dropped = 0;
    }
    events->readable = list->count;
    events->dropped += events->dropping;
    events->dropping = 0;
}

tw_result tw__events_read(const tw_world* world, const tw__events* events, uint32_t first, uint32_t capacity, void* out,
                          uint32_t event_size, uint32_t* out_count) {
    const uint32_t count = world->host->hides_events ? 0 : events->readable;
    return tw__give_items(world, events->list.items, count, events->event_size, first, capacity, out, event_size,
                          out_count);
}

uint32_t tw__events_dropped(const tw_world* world, const tw__events* events) {
    return world->host->hides_events ? 0 : events->dropped;
}

void tw__archive_events(tw__archive* archive, tw__events* events) {
    tw__archive_array(archive, &events->list, events->event_size, NULL);
    tw__archive_u32(archive, &events->readable);
    tw__archive_u32(archive, &events->dropped);
    tw__archive_u32(archive, &events->dropping);
    tw__archive_require(archive, events->readable <= events->list.count, "it has fewer events than it says");
}
