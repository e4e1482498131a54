/* The timeline: journals that are applied when their step comes. This file also defines the world's own system. */
#include "world/view_tables.h"
#include "world/world.h"

#include "base/params/object.h"
#include "base/sync/replica.h"

enum { MOST_ENTRIES = 1 << 20 };

typedef struct entry {
    void* journal; /* a shared block; first, as the heap's pages require */
    uint64_t step;
    uint64_t order;
    uint32_t track;
    uint32_t padding;
} entry;

typedef struct tw__timeline {
    TW__ARRAY(entry) heap; /* the earliest is first */
    tw__pages pages;
    uint64_t added;
} tw__timeline;

static bool is_before(const entry* first, const entry* second) {
    if (first->step != second->step) {
        return first->step < second->step;
    }
    return first->track != second->track ? first->track < second->track : first->order < second->order;
}

static void put(tw__timeline* timeline, uint32_t place, entry item) {
    timeline->heap.items[place] = item;
    tw__pages_touch(&timeline->pages, place);
}

static void push(tw__timeline* timeline, entry added) {
    const entry* heap = timeline->heap.items;
    uint32_t place = timeline->heap.count++;
    for (; place > 0 && is_before(&added, &heap[(place - 1) / 2]); place = (place - 1) / 2) {
        put(timeline, place, heap[(place - 1) / 2]);
    }
    put(timeline, place, added);
}

static entry pop(tw__timeline* timeline) {
    const entry* heap = timeline->heap.items;
    const entry earliest = heap[0];
    const uint32_t count = --timeline->heap.count;
    uint32_t place = 0;
    for (uint32_t child = 1; child < count; child = 2 * place + 1) {
        child += child + 1 < count && is_before(&heap[child + 1], &heap[child]);
        if (!is_before(&heap[child], &heap[count])) {
            break;
        }
        put(timeline, place, heap[child]);
        place = child;
    }
    put(timeline, place, heap[count]);
    return earliest;
}

static tw__reader reader_of(const void* journal) {
    return (tw__reader){journal, journal ? tw__shared_size(journal) : 0};
}

void tw__timeline_step(tw_world* world) {
    tw__timeline* timeline = world->timeline;
    while (timeline->heap.count > 0 && timeline->heap.items[0].step <= world->step) {
        const entry due = pop(timeline);
        tw__reader journal = reader_of(due.journal);
        tw__value arguments[TW__MAX_PARAMETERS];
        const tw__call_type* type = NULL;
        while ((type = tw__journal_next(world, &journal, arguments)) != NULL) {
            if (tw__call_inside(world, type, arguments, NULL) == TW_ERROR_MEMORY) {
                tw__defer_work(world);
            }
        }
        tw__shared_release(tw__memory_of(world), due.journal);
    }
}

static tw_result check_journal(const tw_world* world, const tw__value* arguments) {
    uint64_t steps = 0;
    return tw__journal_check(world, (tw__reader){arguments[1].data, arguments[1].count}, true, &steps);
}

static tw_result schedule(tw_world* world, const tw__value* arguments, uint32_t track) {
    tw__timeline* timeline = world->timeline;
    tw__memory* memory = tw__memory_of(world);
    if (arguments[1].count == 0) {
        return TW_OK;
    }
    if (timeline->heap.count >= MOST_ENTRIES) {
        return tw__fail(world, TW_ERROR_LIMIT, "a timeline may have at most %d entries", MOST_ENTRIES);
    }
    void* journal = TW__RESERVE(memory, &timeline->heap, timeline->heap.count + 1)
                        ? tw__shared_create(memory, arguments[1].count)
                        : NULL;
    if (!journal) {
        return tw__out_of_memory(world);
    }
    memcpy(journal, arguments[1].data, arguments[1].count);
    const uint64_t step = tw__steps_for(world, arguments[0].real);
    push(timeline, (entry){journal, step > world->step ? step : world->step, timeline->added++, track, 0});
    return TW_OK;
}

static tw_result add(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    return schedule(world, arguments, TW_TRACK_GAME);
}

static tw_result add_to_track(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    return schedule(world, arguments, (uint32_t)arguments[2].integer);
}

/* The heap is built again in place: a push never writes past the entry that was just read. */
static tw_result clear_track(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    tw__timeline* timeline = world->timeline;
    const uint32_t count = timeline->heap.count;
    timeline->heap.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const entry item = timeline->heap.items[i];
        if (item.track == arguments[0].integer) {
            tw__shared_release(tw__memory_of(world), item.journal);
        } else {
            push(timeline, item);
        }
    }
    return TW_OK;
}

static void empty(tw_world* world) {
    tw__timeline* timeline = world->timeline;
    while (timeline->heap.count > 0) {
        tw__shared_release(tw__memory_of(world), timeline->heap.items[--timeline->heap.count].journal);
    }
    timeline->added = 0;
}

static tw_result clear(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)arguments;
    (void)out_id;
    empty(world);
    return TW_OK;
}

const tw__call_type tw__timeline_add_call = {
    .name = "tw_timeline_add",
    .run = add,
    .check = check_journal,
    .parameters = {TW__REAL("time", 0, 1e9), TW__BYTES("bytes", 1)},
};

const tw__call_type tw__timeline_clear_call = {.name = "tw_timeline_clear", .run = clear};

const tw__call_type tw__track_add_call = {
    .name = "tw_timeline_add_to_track",
    .run = add_to_track,
    .check = check_journal,
    .parameters = {TW__REAL("time", 0, 1e9), TW__BYTES("bytes", 1), TW__INTEGER("track", 0, UINT32_MAX)},
};

const tw__call_type tw__track_clear_call = {
    .name = "tw_timeline_clear_track",
    .run = clear_track,
    .parameters = {TW__INTEGER("track", 0, UINT32_MAX)},
};

static tw_result call_add(tw_world* world, const tw__call_type* type, uint32_t track, double time, const void* bytes,
                          uint64_t size) {
    if (size > TW__MAX_ARRAY_BYTES) {
        return tw__fail(world, TW_ERROR_LIMIT, "%s: a journal may have at most 2 GB", type->name);
    }
    const tw__value arguments[] = {{.real = time}, {.data = bytes, .count = (uint32_t)size}, {.integer = track}};
    return tw__call(world, type, arguments, NULL);
}

tw_result tw_timeline_add(tw_world* world, double time, const void* bytes, uint64_t size) {
    return call_add(world, &tw__timeline_add_call, TW_TRACK_GAME, time, bytes, size);
}

tw_result tw_timeline_add_to_track(tw_world* world, uint32_t track, double time, const void* bytes, uint64_t size) {
    return call_add(world, &tw__track_add_call, track, time, bytes, size);
}

tw_result tw_timeline_clear_track(tw_world* world, uint32_t track) {
    return tw__call(world, &tw__track_clear_call, &(tw__value){.integer = track}, NULL);
}

tw_result tw_timeline_clear(tw_world* world) {
    return tw__call(world, &tw__timeline_clear_call, NULL, NULL);
}

static tw_result create(tw_world* world) {
    world->timeline = tw__allocate_zeroed(tw__memory_of(world), sizeof *world->timeline);
    if (!world->timeline) {
        return tw__out_of_memory(world);
    }
    world->timeline->pages.holds_blocks = true;
    return TW_OK;
}

static void destroy(tw_world* world) {
    tw__attachments_free(world);
    tw__replica_destroy(world);
    if (world->timeline) {
        empty(world);
        TW__ARRAY_FREE(tw__memory_of(world), &world->timeline->heap);
        tw__pages_free(tw__memory_of(world), &world->timeline->pages);
        tw__free(tw__memory_of(world), world->timeline, sizeof *world->timeline);
    }
}

static void transfer_journal(tw__archive* archive, void* journal) {
    uint64_t steps = 0;
    tw__archive_bytes(archive, journal, tw__shared_size(journal));
    if (tw__archive_checks(archive) && tw__archive_ok(archive)) {
        tw__archive_require(archive, tw__journal_check(archive->world, reader_of(journal), true, &steps) == TW_OK,
                            "an entry of the timeline is malformed");
    }
}

static void transfer_entry(tw__archive* archive, void* item) {
    entry* timed = item;
    tw__archive_u64(archive, &timed->step);
    tw__archive_u64(archive, &timed->order);
    tw__archive_shared(archive, &timed->journal, tw__most_block_bytes(archive), transfer_journal);
    /* Format 1 had no tracks, and its entries join the scene's. A scene hashes as the same calls made in C do. */
    if (archive->version >= 2 && !tw__archive_hashes(archive)) {
        tw__archive_u32(archive, &timed->track);
    }
}

static void transfer_state(tw_world* world, tw__archive* archive) {
    tw__timeline* timeline = world->timeline;
    if (tw__archive_hashes(archive)) {
        tw__archive_def(archive, &tw__world_table, &world->def);
        tw__archive_u64(archive, &world->step);
    }
    tw__archive_u64(archive, &timeline->added);
    TW__ARCHIVE_PAGED(archive, &timeline->heap, &timeline->pages, transfer_entry);
    tw__archive_require(archive, timeline->heap.count <= MOST_ENTRIES, "the timeline has too many entries");
    if (archive->version >= 2 && !tw__archive_hashes(archive)) {
        tw__attachments_transfer(world, archive);
    }
}

static const tw__table* const tables[] = {&tw__world_table, &tw__view_table, &tw__burn_map_table, &tw__debug_table,
                                          NULL};

static const tw__call_type* const calls[] = {
    &tw__step_call,           &tw__empty_advance_call,  &tw__apply_changes_call,
    &tw__hashes_call,         &tw__timeline_add_call,   &tw__timeline_clear_call,
    &tw__object_create_call,  &tw__object_set_def_call, &tw__object_put_call,
    &tw__object_destroy_call, &tw__object_rename_call,  &tw__track_add_call,
    &tw__track_clear_call,    &tw__set_attachment_call, NULL,
};

const tw__system tw__world_system = {
    .name = "world",
    .tables = tables,
    .calls = calls,
    .create = create,
    .destroy = destroy,
    .transfer_state = transfer_state,
    .transfer_working = tw__replica_transfer,
};
