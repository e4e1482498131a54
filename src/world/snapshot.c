/* A snapshot: an envelope, the definition, the step, and sections in any order. A section is the hash of a system's
 * name, its state and its working state. Each of those two begins with its size, so that it can be skipped. */
#include "world/world.h"

#include "base/math/random.h"
#include "base/params/output.h"
#include "base/serial/envelope.h"

/* 30 years at 1,000 Hz. Adding the longest timer to it cannot overflow. */
#define LAST_STEP 1000000000000ULL

static const tw__blob_kind snapshot_kind = {"TWSNAP\r\n", "snapshot"};

typedef void transfer_fn(tw_world* world, tw__archive* archive);

static void write_part(tw__archive* archive, transfer_fn* transfer) {
    uint32_t size = 0;
    tw__archive_u32(archive, &size);
    const uint64_t start = archive->size;
    if (transfer && tw__archive_ok(archive)) {
        transfer(archive->world, archive);
    }
    if (archive->size <= archive->capacity) {
        size = (uint32_t)(archive->size - start);
        memcpy(archive->buffer + start - sizeof size, &size, sizeof size);
    }
}

/* With a null buffer it only gives the size, which is the capacity to pass the second time. */
static tw_result write_snapshot(tw_world* world, void* bytes, uint64_t capacity, uint64_t* out_size) {
    const uint64_t mode = tw__float_mode_enter();
    tw__archive archive = tw__archive_for_buffer(world, bytes, capacity);
    archive.size = sizeof(tw__envelope);
    tw__archive_def(&archive, &tw__world_table, &world->def);
    tw__archive_u64(&archive, &world->step);
    for (uint32_t i = 0; i < TW__SYSTEM_COUNT; i++) {
        uint64_t key = tw__hash_text(world->systems[i]->name);
        tw__archive_u64(&archive, &key);
        write_part(&archive, world->systems[i]->transfer_state);
        write_part(&archive, world->systems[i]->transfer_working);
    }
    tw__float_mode_leave(mode);
    TW__TRY(archive.result);
    if (archive.size > INT32_MAX) {
        return tw__fail(world, TW_ERROR_LIMIT, "the snapshot would have %llu bytes; it may have at most 2 GB",
                        (unsigned long long)archive.size);
    }
    if (bytes && archive.size != capacity) {
        return tw__fail(world, TW_ERROR_STATE, "the snapshot was measured at %llu bytes, but has %llu",
                        (unsigned long long)capacity, (unsigned long long)archive.size);
    }
    if (bytes) {
        tw__envelope_seal(&snapshot_kind, bytes, archive.size);
    }
    *out_size = archive.size;
    return TW_OK;
}

tw_result tw__snapshot_write(tw_world* world, tw__bytes* output) {
    uint64_t size = 0;
    TW__TRY(write_snapshot(world, NULL, 0, &size));
    if (!TW__RESERVE(tw__memory_of(world), output, size)) {
        return tw__out_of_memory(world);
    }
    TW__TRY(write_snapshot(world, output->items, size, &size));
    output->count = (uint32_t)size;
    return TW_OK;
}

/* Gives the next part an archive of its own, so that a system cannot read past it. */
static tw__archive split_part(tw__archive* archive) {
    const uint32_t size = tw__archive_count(archive, 0, UINT32_MAX, 1);
    tw__archive part = *archive;
    part.input_left = size;
    archive->input += size;
    archive->input_left -= size;
    return part;
}

static tw_result read_part(tw__archive part, transfer_fn* transfer) {
    if (transfer && tw__archive_ok(&part)) {
        transfer(part.world, &part);
    }
    tw__archive_require(&part, part.input_left == 0, "it has bytes left over");
    return part.result;
}

typedef struct section {
    bool is_present;
    tw__archive state;
    tw__archive working;
} section;

/* A section that no system claims is refused, since to skip it would lose what it holds. */
static tw_result find_sections(tw__archive* archive, section sections[TW__SYSTEM_COUNT]) {
    while (tw__archive_ok(archive) && archive->input_left > 0) {
        uint64_t key = 0;
        tw__archive_u64(archive, &key);
        uint32_t i = 0;
        while (i < TW__SYSTEM_COUNT && tw__hash_text(tw__systems[i]->name) != key) {
            i++;
        }
        if (tw__archive_require(archive, i < TW__SYSTEM_COUNT, "it has a section that this release does not know") &&
            tw__archive_require(archive, !sections[i].is_present, "it has a section twice")) {
            archive->section = tw__systems[i]->name;
            sections[i].is_present = true;
            sections[i].state = split_part(archive);
            sections[i].working = split_part(archive);
        }
    }
    return archive->result;
}

/* A system without a section starts as it does in a new world. */
static tw_result read_state(tw_world* world, const tw__system* system, const section* found) {
    if (found->is_present) {
        return read_part(found->state, system->transfer_state);
    }
    return system->populate ? system->populate(world) : TW_OK;
}

static tw_result read_working(tw_world* world, const tw__system* system, const section* found, bool is_exact) {
    if (found->is_present && is_exact) {
        return read_part(found->working, system->transfer_working);
    }
    return system->rebuild_working ? system->rebuild_working(world) : TW_OK;
}

/* All state goes before any working state, which may depend on what higher systems have put into space. */
static tw_result read_systems(tw__archive* archive, bool is_exact) {
    tw_world* world = archive->world;
    section sections[TW__SYSTEM_COUNT] = {0};
    TW__TRY(find_sections(archive, sections));
    world->is_loading = true;
    for (uint32_t i = 0; i < TW__SYSTEM_COUNT; i++) {
        TW__TRY(read_state(world, tw__systems[i], &sections[i]));
    }
    for (uint32_t i = 0; i < TW__SYSTEM_COUNT; i++) {
        TW__TRY(read_working(world, tw__systems[i], &sections[i], is_exact));
    }
    for (uint32_t i = 0; i < TW__SYSTEM_COUNT; i++) {
        TW__TRY(tw__systems[i]->finish_load ? tw__systems[i]->finish_load(world) : TW_OK);
    }
    world->is_loading = false;
    return TW_OK;
}

static tw_result read_contents(tw_world* world, tw__reader contents, const tw__envelope* envelope, tw_world* fresh) {
    tw__archive archive = tw__archive_for_loading(world, contents.bytes, contents.size);
    archive.version = envelope->format_version;
    tw_world_def def;
    uint64_t step = 0;
    tw__archive_def(&archive, &tw__world_table, &def);
    tw__archive_u64(&archive, &step);
    tw__archive_require(&archive, step <= LAST_STEP, "its step is out of range");
    TW__TRY(archive.result);
    TW__TRY(tw__state_create(world, TW__SYSTEM_COUNT, &def, fresh));
    fresh->step = step;
    archive.world = fresh;
    const tw_result result = read_systems(&archive, envelope->simulation_version == TW__SIMULATION_VERSION);
    if (result < 0) {
        tw__state_destroy(fresh);
    }
    return result;
}

tw_result tw__snapshot_read(tw_world* world, tw__reader bytes, tw_world* fresh) {
    tw__envelope envelope;
    TW__TRY(tw__envelope_open(world, &snapshot_kind, &bytes, &envelope));
    const uint64_t mode = tw__float_mode_enter();
    const tw_result result = read_contents(world, bytes, &envelope, fresh);
    tw__float_mode_leave(mode);
    return result;
}

/* It measures first, so that a buffer that is too small is left as it was. */
tw_result tw_snapshot_save(tw_world* world, void* bytes, uint64_t capacity, uint64_t* out_size) {
    TW__TRY(tw__require_idle(world));
    uint64_t size = 0;
    TW__TRY(write_snapshot(world, NULL, 0, &size));
    TW__TRY(tw__give_size(world, size, bytes, capacity, out_size));
    return bytes ? write_snapshot(world, bytes, size, &size) : TW_OK;
}

tw_result tw_snapshot_load(tw_world* world, const void* bytes, uint64_t size) {
    TW__TRY(tw__require_direct(world, "tw_snapshot_load"));
    tw_world fresh;
    TW__TRY(tw__snapshot_read(world, (tw__reader){bytes, size}, &fresh));
    tw__recording_end(world);
    tw__playback_end(world);
    tw__world_replace(world, &fresh, NULL);
    return TW_OK;
}
