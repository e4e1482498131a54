/* A replay: an envelope, the size of a snapshot, the snapshot, and a journal in which hashes follow some steps. */
#include "world/world.h"

#include "base/params/output.h"
#include "base/serial/envelope.h"

static const tw__blob_kind replay_kind = {"TWPLAY\r\n", "replay"};

static tw_result ignore_hashes(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)world;
    (void)arguments;
    (void)out_id;
    return TW_OK;
}

/* A record that only tw_replay_step acts on. */
const tw__call_type tw__hashes_call = {.name = "hashes", .run = ignore_hashes, .parameters = {TW__BYTES("hashes", 8)}};

void tw__replay_note_step(tw_world* world) {
    const uint32_t interval = tw__world_owner_of(world)->recording.hash_interval;
    if (interval == 0 || world->host->recorded.has_given_way || world->step % interval != 0) {
        return;
    }
    uint64_t hashes[TW__SYSTEM_COUNT];
    tw__system_hashes(world, hashes);
    const tw__value arguments[] = {{.data = hashes, .count = TW__SYSTEM_COUNT, .size = 8, .stride = 8}};
    tw__record_call(world, &tw__hashes_call, arguments);
}

tw_result tw_replay_record(tw_world* world, uint32_t hash_interval) {
    TW__TRY(tw_journal_start(world, TW_JOURNAL_RECORD));
    tw__recording* recording = &tw__world_owner_of(world)->recording;
    recording->hash_interval = hash_interval;
    const tw_result result = tw__snapshot_write(world, &recording->start);
    if (result < 0) {
        tw__recording_end(world);
    }
    return result;
}

tw_result tw_replay_save(tw_world* world, void* bytes, uint64_t capacity, uint64_t* out_size) {
    TW__TRY(tw__require_idle(world));
    const tw__bytes* start = &tw__world_owner_of(world)->recording.start;
    const tw__journal* journal = &world->host->recorded;
    if (start->count == 0) {
        return tw__fail(world, TW_ERROR_STATE, "no replay is being recorded: call tw_replay_record first");
    }
    const uint64_t journal_offset = sizeof(tw__envelope) + sizeof start->count + (uint64_t)start->count;
    const uint64_t size = journal_offset + journal->size;
    TW__TRY(tw__give_size(world, size, bytes, capacity, out_size));
    uint8_t* blob = bytes;
    if (blob) {
        memcpy(blob + sizeof(tw__envelope), &start->count, sizeof start->count);
        memcpy(blob + sizeof(tw__envelope) + sizeof start->count, start->items, start->count);
        tw__journal_copy(journal, blob + journal_offset);
        tw__envelope_seal(&replay_kind, blob, size);
    }
    return journal->has_given_way ? TW_PARTIAL : TW_OK;
}

void tw__playback_end(tw_world* world) {
    tw__playback* playback = &tw__world_owner_of(world)->playback;
    TW__ARRAY_FREE(tw__memory_of(world), &playback->journal);
    *playback = (tw__playback){.serial = playback->serial + 1};
}

static tw_result split_contents(tw_world* world, tw__reader contents, tw__reader* out_start, tw__reader* out_journal) {
    tw__archive archive = tw__archive_for_loading(world, contents.bytes, contents.size);
    archive.section = "replay";
    const uint32_t size = tw__archive_count(&archive, 0, UINT32_MAX, 1);
    *out_start = (tw__reader){archive.input, size};
    *out_journal = (tw__reader){archive.input + size, archive.input_left - size};
    return archive.result;
}

tw_result tw_replay_open(tw_world* world, const void* bytes, uint64_t size) {
    TW__TRY(tw__require_direct(world, "tw_replay_open"));
    tw__reader contents = {bytes, size};
    tw__envelope envelope;
    tw__reader start;
    tw__reader journal;
    uint64_t steps = 0;
    tw_world fresh;
    TW__TRY(tw__envelope_open(world, &replay_kind, &contents, &envelope));
    TW__TRY(split_contents(world, contents, &start, &journal));
    TW__TRY(tw__journal_check(world, journal, false, &steps));
    TW__TRY(tw__snapshot_read(world, start, &fresh));
    tw__bytes copy = {0};
    if (!tw__bytes_append(tw__memory_of(world), &copy, journal.bytes, journal.size)) {
        tw__state_destroy(&fresh);
        return tw__out_of_memory(world);
    }
    tw__recording_end(world);
    tw__playback_end(world);
    tw__world_replace(world, &fresh, NULL);
    tw__playback* playback = &tw__world_owner_of(world)->playback;
    playback->is_open = true;
    playback->journal = copy;
    playback->status = (tw_replay_info){
        .first_step = world->step,
        .last_step = world->step + steps,
        .is_finished = copy.count == 0,
        .is_exact = envelope.simulation_version == TW__SIMULATION_VERSION,
    };
    return TW_OK;
}

static tw_result check_hashes(tw_world* world, const tw__value* recorded) {
    tw_replay_info* status = &tw__world_owner_of(world)->playback.status;
    if (!status->is_exact || status->diverged_system[0]) {
        return TW_OK;
    }
    uint64_t hashes[TW__SYSTEM_COUNT];
    tw__system_hashes(world, hashes);
    status->hashes_checked++;
    for (uint32_t i = 0; i < TW__SYSTEM_COUNT; i++) {
        if (i >= recorded->count || memcmp((const uint8_t*)recorded->data + i * sizeof *hashes, &hashes[i], 8) != 0) {
            status->diverged_step = world->step;
            memcpy(status->diverged_system, world->systems[i]->name, strlen(world->systems[i]->name));
            return tw__fail(world, TW_ERROR_DIVERGED, "the replay diverges after step %llu, first in %s",
                            (unsigned long long)world->step, status->diverged_system);
        }
    }
    return TW_OK;
}

static tw_result require_playback(const tw_world* world) {
    if (!tw__world_owner_of(world)->playback.is_open) {
        return tw__fail(world, TW_ERROR_STATE, "no replay is open: call tw_replay_open first");
    }
    return TW_OK;
}

/* Plays up to and including the next step and its hashes. The last step also plays the calls that follow it. */
tw_result tw_replay_step(tw_world* world) {
    TW__TRY(tw__require_direct(world, "tw_replay_step"));
    TW__TRY(require_playback(world));
    tw__playback* playback = &tw__world_owner_of(world)->playback;
    if (playback->status.is_finished) {
        return tw__fail(world, TW_ERROR_STATE, "the replay has ended");
    }
    tw__reader journal = {playback->journal.items + playback->played_length,
                          playback->journal.count - playback->played_length};
    tw_result result = TW_OK;
    bool has_stepped = false;
    world->host->keeps_events = false;
    tw__value arguments[TW__MAX_PARAMETERS];
    const tw__call_type* type = NULL;
    while ((type = tw__journal_next(world, &journal, arguments)) != NULL) {
        if (has_stepped && type != &tw__hashes_call && world->step < playback->status.last_step) {
            break;
        }
        const tw_result made =
            type == &tw__hashes_call ? check_hashes(world, arguments) : tw__journal_call(world, type, arguments);
        if (made != TW_OK && result != TW_ERROR_DIVERGED) {
            result = made == TW_ERROR_DIVERGED ? made : TW_PARTIAL;
        }
        has_stepped = has_stepped || type == &tw__step_call;
        playback->played_length = playback->journal.count - (uint32_t)journal.size;
    }
    playback->status.is_finished = playback->played_length == playback->journal.count;
    return result;
}

tw_result tw_replay_get_info(const tw_world* world, tw_replay_info* info, uint32_t size) {
    TW__TRY(tw__require(world, info, "info"));
    TW__TRY(require_playback(world));
    return tw__give_struct(world, &tw__world_owner_of(world)->playback.status, sizeof *info, info, size);
}
