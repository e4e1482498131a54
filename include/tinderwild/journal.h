/* The journal: calls that change a world, as opaque, portable bytes. Timelines, lockstep peers and replays all apply
 * journals. */
#ifndef TINDERWILD_JOURNAL_H
#define TINDERWILD_JOURNAL_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The modes of a journal. */
enum {
    TW_JOURNAL_RECORD, /* each call is applied and written down, steps included */
    TW_JOURNAL_DEFER   /* each call has its arguments checked and is written down, but is not applied */
};

/* Starts an empty journal in one of the modes above. A deferred journal may be started and stopped inside a recorded
 * one or a replay, which then goes on. A deferred call that creates a named object gives tw_id_from_name of it. */
TW_API tw_result tw_journal_start(tw_world* world, uint32_t mode);

/* Copies out the bytes of the innermost journal and empties it. With a null buffer it only gives their size.
 * TW_PARTIAL means that the recording has given way, and lacks the later calls. */
TW_API tw_result tw_journal_take(tw_world* world, void* bytes, uint64_t capacity, uint64_t* out_size);

/* Bytes of calls that a recording holds by default: 256 MB. */
enum { TW_DEFAULT_RECORDING_LIMIT = 268435456 };

/* Sets the most bytes of calls, up to 2 GB, that a recorded journal or a replay holds. Past that, or if memory runs
 * out, the recording gives way: it keeps what it has, warns once and takes no more. The calls themselves go on. */
TW_API tw_result tw_journal_set_limit(tw_world* world, uint64_t size);

/* Ends the innermost journal, and drops what was not taken. */
TW_API tw_result tw_journal_stop(tw_world* world);

/* Makes the calls of a journal in order. Journals may be joined end to end. Malformed bytes are refused before any
 * call is made; TW_PARTIAL means that some call was itself refused or done in part, as it is on every peer unless
 * memory ran out. The events of all its steps can be read afterward. */
TW_API tw_result tw_journal_apply(tw_world* world, const void* bytes, uint64_t size);

/* The tracks of the timeline, which let each author replace its own entries. Any higher number is also yours. */
enum {
    TW_TRACK_SCENE, /* the entries of a scene's file, which a reload replaces */
    TW_TRACK_GAME   /* those of tw_timeline_add */
};

/* Schedules a journal for the start of the first step whose time is not before `time`, in seconds. Entries of one step
 * apply by track, the lowest first, and then in the order they were added. The journal may hold no step and no change
 * to the timeline. */
TW_API tw_result tw_timeline_add(tw_world* world, double time, const void* bytes, uint64_t size);

/* Schedules a journal as tw_timeline_add does, on a track of your choice. */
TW_API tw_result tw_timeline_add_to_track(tw_world* world, uint32_t track, double time, const void* bytes,
                                          uint64_t size);

/* Drops the entries that are still to come, of every track. */
TW_API tw_result tw_timeline_clear(tw_world* world);

/* Drops the entries of one track that are still to come. */
TW_API tw_result tw_timeline_clear_track(tw_world* world, uint32_t track);

#ifdef __cplusplus
}
#endif
#endif
