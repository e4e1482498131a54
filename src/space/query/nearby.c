/* The public search for nearby objects. A reader may not allocate, so it keeps the nearest as a heap in the caller's
 * own buffer. */
#include "base/params/output.h"
#include "space/space.h"

enum { SKIPPED_AT_ONCE = 256 };

typedef struct selection {
    tw__nearby_search search; /* first, so that its `offer` finds the rest */
    tw_nearby after;          /* only what comes after this counts */
    uint8_t* heap;            /* the farthest is first; null only to count */
    uint32_t item_size;
    uint32_t capacity;
    uint32_t count;
    bool has_more;
} selection;

static bool comes_before(tw_nearby one, tw_nearby other) {
    return one.distance != other.distance ? one.distance < other.distance : one.object < other.object;
}

static tw_nearby item_at(const selection* job, uint32_t index) {
    tw_nearby item;
    memcpy(&item, job->heap + (size_t)index * job->item_size, sizeof item);
    return item;
}

static void put_at(const selection* job, uint32_t index, tw_nearby item) {
    memcpy(job->heap + (size_t)index * job->item_size, &item, sizeof item);
}

static void replace_farthest(const selection* job, uint32_t count, tw_nearby item) {
    uint32_t index = 0;
    for (uint32_t child = 1; child < count; child = 2 * index + 1) {
        child += child + 1 < count && comes_before(item_at(job, child), item_at(job, child + 1));
        if (!comes_before(item, item_at(job, child))) {
            break;
        }
        put_at(job, index, item_at(job, child));
        index = child;
    }
    put_at(job, index, item);
}

static void offer(tw__nearby_search* search, tw_id object, double distance) {
    selection* job = (selection*)search;
    const tw_nearby item = {object, (float)tw__max(distance, 0), 0};
    if (distance > search->radius || !comes_before(job->after, item)) {
        return;
    }
    if (job->count < job->capacity) {
        uint32_t index = job->count++;
        for (; job->heap && index > 0 && comes_before(item_at(job, (index - 1) / 2), item); index = (index - 1) / 2) {
            put_at(job, index, item_at(job, (index - 1) / 2));
        }
        if (job->heap) {
            put_at(job, index, item);
        }
        return;
    }
    job->has_more = true;
    if (job->count > 0 && comes_before(item, item_at(job, 0))) {
        replace_farthest(job, job->count, item);
    }
    /* The margin keeps those that tie with the farthest once they are rounded. */
    search->radius = job->count > 0 ? tw__min(search->radius, (double)item_at(job, 0).distance * 1.000001) : 0;
}

static void select_nearest(const tw_world* world, const tw__table* table, selection* job) {
    table->search_nearby(world, &job->search);
    for (uint32_t left = job->heap ? job->count : 0; left > 1; left--) {
        const tw_nearby last = item_at(job, left - 1);
        put_at(job, left - 1, item_at(job, 0));
        replace_farthest(job, left - 1, last);
    }
}

/* Moves `after` past the first of the nearest. */
static void skip(const tw_world* world, const tw__table* table, selection* job, uint32_t first) {
    tw_nearby skipped[SKIPPED_AT_ONCE];
    for (bool has_more = true; first > 0 && has_more;) {
        selection part = {job->search, job->after, (uint8_t*)skipped, sizeof *skipped, 0, 0, false};
        part.capacity = tw__minu(first, SKIPPED_AT_ONCE);
        select_nearest(world, table, &part);
        job->after = part.count > 0 ? skipped[part.count - 1] : job->after;
        first -= part.count;
        has_more = part.has_more;
    }
}

tw_result tw_space_read_nearby(const tw_world* world, const char* table, const double* position, float radius,
                               uint32_t first, uint32_t capacity, tw_nearby* objects, uint32_t object_size,
                               uint32_t* out_count) {
    tw__listing page;
    TW__TRY(tw__require(world, table, "table"));
    TW__TRY(tw__check_point(world, position, 3, "position"));
    TW__TRY(tw__listing_begin(world, &page, first, capacity, objects, object_size, sizeof *objects));
    const tw__table* found = tw__find_table(world->systems, world->system_count, table);
    if (!found || !found->search_nearby) {
        return tw__fail(world, TW_ERROR_NOT_FOUND,
                        "table is '%.80s'; it must be obstacle, burnable, agent, flock, threat or attractor", table);
    }
    if (!(radius >= 0) || (objects && object_size < sizeof *objects)) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "radius is %g and object_size %u; they must be at least 0 and %u",
                        (double)radius, object_size, (uint32_t)sizeof *objects);
    }
    selection job = {
        .search = {{position[0], position[1], position[2]}, (double)radius, offer},
        .after = {.distance = -1},
        .heap = (uint8_t*)objects,
        .item_size = object_size,
        .capacity = objects ? capacity : UINT32_MAX,
    };
    const uint64_t mode = tw__float_mode_enter();
    skip(world, found, &job, first);
    select_nearest(world, found, &job);
    tw__float_mode_leave(mode);
    if (out_count) {
        *out_count = job.count;
    }
    return job.has_more ? TW_PARTIAL : TW_OK;
}
