/* Saving a world: portable snapshots, in-memory checkpoints for rollback, and replays. */
#ifndef TINDERWILD_SNAPSHOT_H
#define TINDERWILD_SNAPSHOT_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Slots of one world. */
enum { TW_MAX_CHECKPOINTS = 4096 };

/* Writes the whole world as versioned, checksummed bytes that load on every platform. `out_size` gets their size; with
 * a null buffer that is all it does, and with too small a one the result is TW_ERROR_LIMIT. */
TW_API tw_result tw_snapshot_save(tw_world* world, void* bytes, uint64_t capacity, uint64_t* out_size);

/* Replaces the whole world, its definition included, with a snapshot or a baked scene. Hooks and checkpoints stay, and
 * a recording ends. A damaged or newer snapshot is refused, and the world is left as it was. */
TW_API tw_result tw_snapshot_load(tw_world* world, const void* bytes, uint64_t size);

/* Attachments of one world. */
enum { TW_MAX_ATTACHMENTS = 64 };

/* Keeps a copy of your own bytes in the world, under a name of 1 to 63 bytes, in place of any that had that name. A
 * size of 0 removes them. They go with snapshots, checkpoints and replays, and are no part of the hash. Names that
 * start with "tinderwild." are the library's. */
TW_API tw_result tw_world_set_attachment(tw_world* world, const char* name, const void* bytes, uint64_t size);

/* Copies out the attachment of a name, with sizes as in tw_snapshot_save. If there is none, its size is 0. */
TW_API tw_result tw_world_get_attachment(const tw_world* world, const char* name, void* bytes, uint64_t capacity,
                                         uint64_t* out_size);

/* Saves the world in memory, in a slot below TW_MAX_CHECKPOINTS. What has not changed is shared, not copied. */
TW_API tw_result tw_checkpoint_save(tw_world* world, uint32_t slot);

/* Puts the world back as it was in a slot, which stays filled. A recording is cut back to that moment. While a
 * replay is being recorded, a slot from before it, or from a part that was cut off, gives TW_ERROR_STATE. */
TW_API tw_result tw_checkpoint_restore(tw_world* world, uint32_t slot);

/* Empties a slot. */
TW_API tw_result tw_checkpoint_clear(tw_world* world, uint32_t slot);

/* How far a replay has been played. */
typedef struct tw_replay_info {
    uint64_t first_step; /* the step of the world where the replay starts, and where it ends */
    uint64_t last_step;
    uint64_t hashes_checked;
    uint64_t diverged_step;   /* the first step after which a hash differed */
    char diverged_system[24]; /* the first system whose hash differed; empty if none has */
    uint32_t is_finished;     /* 1 once all of it has been played */
    uint32_t is_exact;        /* 0 if another simulation version wrote it: it plays, but hashes are not checked */
} tw_replay_info;

/* Starts recording a replay: a snapshot of now, every call from here on, and each system's hash after every
 * `hash_interval` steps (0 for none). tw_journal_stop ends it. */
TW_API tw_result tw_replay_record(tw_world* world, uint32_t hash_interval);

/* Writes what has been recorded so far, with sizes as in tw_snapshot_save. The recording goes on. TW_PARTIAL
 * means that it has given way (see tw_journal_set_limit), so the replay ends early. */
TW_API tw_result tw_replay_save(tw_world* world, void* bytes, uint64_t capacity, uint64_t* out_size);

/* Replaces the world with the start of a replay, and keeps a copy of the rest for tw_replay_step. */
TW_API tw_result tw_replay_open(tw_world* world, const void* bytes, uint64_t size);

/* Plays the open replay through its next step. The first hash that differs gives TW_ERROR_DIVERGED. TW_PARTIAL
 * is as in tw_journal_apply. */
TW_API tw_result tw_replay_step(tw_world* world);

/* Copies out how far the open replay has come. */
TW_API tw_result tw_replay_get_info(const tw_world* world, tw_replay_info* info, uint32_t size);

#ifdef __cplusplus
}
#endif
#endif
