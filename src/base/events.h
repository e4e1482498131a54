/* A system's outgoing events, which are public structs. What is raised in a step, or by a call before it, can be read
 * from the end of that step until the next step, or an advance that runs none. */
#ifndef TW_BASE_EVENTS_H
#define TW_BASE_EVENTS_H

#include "base/math/random.h"
#include "base/serial/archive.h"

typedef struct tw__events {
    tw__bytes list; /* counted in events: first the readable ones, then those raised since */
    uint32_t event_size;
    uint32_t readable;
    uint32_t dropped;  /* events lost in the steps that are readable */
    uint32_t dropping; /* events lost since */
} tw__events;

void tw__events_init(tw__events* events, uint32_t event_size);
void tw__events_free(tw__memory* memory, tw__events* events);

/* Appends an event, or counts it as dropped if `limit` are already waiting or memory has run out. */
bool tw__events_raise(tw_world* world, tw__events* events, const void* event, uint32_t limit);

/* For a system's `publish_events`. */
void tw__events_publish(const tw_world* world, tw__events* events);

/* The body of a public `_read_events`. */
tw_result tw__events_read(const tw_world* world, const tw__events* events, uint32_t first, uint32_t capacity, void* out,
                          uint32_t event_size, uint32_t* out_count);

/* How many are missing from those that can be read. */
uint32_t tw__events_dropped(const tw_world* world, const tw__events* events);

/* For `transfer_working`. */
void tw__archive_events(tw__archive* archive, tw__events* events);

/* Format 1 stored a default of 65,536 for `max_events`, which nobody chose. A load gives it today's default. */
static inline void tw__lift_event_limit(const tw__archive* archive, uint32_t* max_events) {
    if (archive->version == 1 && *max_events == 65536) {
        *max_events = UINT32_MAX;
    }
}

/* An event's identity comes from what happened and not from its place in the list, so that it is the same after a
 * rollback even if other events differ. */
static inline uint64_t tw__event_identity_at(uint64_t step, uint32_t kind, uint64_t subject) {
    return tw__combine(tw__combine(step, kind), subject);
}

static inline uint64_t tw__event_identity(const tw_world* world, uint32_t kind, uint64_t subject) {
    return tw__event_identity_at(world->step, kind, subject);
}

#endif
