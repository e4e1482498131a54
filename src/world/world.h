/* The world's owner, which holds all that outlives a load or a rollback, and what the files of this folder share. */
#ifndef TW_WORLD_WORLD_H
#define TW_WORLD_WORLD_H

#include "base/params/call.h"
#include "base/serial/archive.h"
#include "base/serial/record.h"

#include <tinderwild/journal.h>
#include <tinderwild/snapshot.h>

enum { TW__SYSTEM_COUNT = 11, TW__PHASE_COUNT = 11, TW__CALL_PLACES = 512 };

typedef struct tw__checkpoint {
    tw__image image;
    uint64_t recording;       /* the serial number of the recording that it was saved during */
    uint32_t recorded_length; /* bytes of that recording at the time */
    bool had_given_way;
    bool hid_events;
    uint32_t played_length; /* bytes of the open replay that had been played */
    uint64_t playing;       /* that replay's serial number */
    tw_replay_info replay_status;
    uint64_t ground_changes; /* the host's count when this was last saved or restored */
    uint64_t revision;       /* space's revision at that time */
    uint64_t moment;         /* of the history when this was saved */
} tw__checkpoint;

typedef struct tw__recording {
    uint64_t serial; /* changes whenever the journal's earlier bytes are gone */
    tw__bytes start; /* the snapshot that a replay begins with; empty for a plain journal */
    uint32_t hash_interval;
} tw__recording;

typedef struct tw__playback {
    uint64_t serial;
    bool is_open;
    tw__bytes journal;
    uint32_t played_length;
    tw_replay_info status;
} tw__playback;

typedef struct tw__world_owner {
    tw__host host; /* first, so that a world's host leads here */
    tw_world world;
    double spare_steps; /* the part of a step that tw_world_advance has not run yet */
    double phase_seconds[TW__PHASE_COUNT];
    uint32_t call_keys[TW__CALL_PLACES]; /* a hash table of every call */
    const tw__call_type* calls[TW__CALL_PLACES];
    TW__ARRAY(tw__checkpoint*) checkpoints;
    tw__image spare_image;
    tw__recording recording;
    tw__playback playback;
} tw__world_owner;

static inline tw__world_owner* tw__world_owner_of(const tw_world* world) {
    return (tw__world_owner*)world->host;
}

extern const tw__system* const tw__systems[TW__SYSTEM_COUNT];
extern const tw__system tw__world_system;
extern const tw__table tw__world_table;
extern const tw__call_type tw__step_call, tw__hashes_call, tw__timeline_add_call, tw__timeline_clear_call;
extern const tw__call_type tw__track_add_call, tw__track_clear_call, tw__set_attachment_call, tw__empty_advance_call;

/* Ends the world's state and puts `fresh` in its place, from a checkpoint or, if that is null, from a snapshot. */
void tw__world_replace(tw_world* world, const tw_world* fresh, tw__checkpoint* restored);

/* For calls that cannot be deferred: refuses a null or busy world, or one with a deferred journal open. */
tw_result tw__require_direct(const tw_world* world, const char* function);

/* The most bytes that a shared block can have in an archive, which keeps a damaged size from asking for much memory. */
static inline uint32_t tw__most_block_bytes(const tw__archive* archive) {
    const uint64_t most = tw__archive_checks(archive) ? archive->input_left : TW__MAX_ARRAY_BYTES;
    return most < INT32_MAX ? (uint32_t)most : INT32_MAX;
}

/* attachments.c */
void tw__attachments_transfer(tw_world* world, tw__archive* archive);
void tw__attachments_free(tw_world* world);

/* hash.c */
void tw__system_hashes(tw_world* world, uint64_t hashes[TW__SYSTEM_COUNT]);

/* journal.c */
void tw__index_calls(tw__world_owner* owner);
void tw__recording_end(tw_world* world);

/* Checks the form of a whole journal, and counts its steps. `is_timed` refuses what a timeline may not hold. */
tw_result tw__journal_check(const tw_world* world, tw__reader journal, bool is_timed, uint64_t* out_steps);

/* Reads the next call of a journal. Null at its end, or where it is malformed. */
const tw__call_type* tw__journal_next(const tw_world* world, tw__reader* journal,
                                      tw__value arguments[TW__MAX_PARAMETERS]);

/* Makes one call of a journal. The host's input callbacks are not called, since the journal holds their answers. */
tw_result tw__journal_call(tw_world* world, const tw__call_type* type, const tw__value* arguments);

/* changes.c */
extern const tw__call_type tw__apply_changes_call;

/* Fills in the frame of a packet. */
void tw__packet_seal(uint8_t* packet, uint64_t size);

/* timeline.c */
void tw__timeline_step(tw_world* world);

/* snapshot.c */
tw_result tw__snapshot_write(tw_world* world, tw__bytes* output);
tw_result tw__snapshot_read(tw_world* world, tw__reader bytes, tw_world* fresh);

/* checkpoint.c */
void tw__checkpoints_trim(tw_world* world);
void tw__checkpoints_free(tw__world_owner* owner);

/* replay.c */
void tw__replay_note_step(tw_world* world);
void tw__playback_end(tw_world* world);

#endif
