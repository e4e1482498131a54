/* A world that a command works on, made under the options that several commands share. */
#ifndef TW_CLI_SESSION_H
#define TW_CLI_SESSION_H

#include "batch.h"

/* clang-format off */
#define SCENE_OPTIONS                                                                               \
    {"--seed", "N", "use this seed in place of the scene's", false},                                \
    {"--set", "KEY.PATH=VALUE", "override a key of the scene; may be repeated", true}
#define MACHINE_OPTIONS                                                                             \
    {"--threads", "N", "threads to step on; the default is one for each processor, up to 8", false}, \
    {"--simd", "KIND", "auto, scalar, sse2, avx2 or neon; none changes a result", false}
/* clang-format on */

/* Start it zeroed, and do not move it: its world's log points to it. */
typedef struct session {
    tw_world_hooks hooks;
    tw_world* world;
    tw_scene_info info;
    tw_loader* loader;     /* which read the scene, if there is one */
    bool prints_log;       /* set it around steps, whose refusals nobody else reports */
    double log_time;       /* s, the world's time at the start of that step */
    bool has_progress_bar; /* on the last line of the terminal */
    uint32_t logged;
} session;

/* Reads --threads, --simd and --seed. False for bad usage, which is reported. */
bool session_read_options(session* active, const arguments* given);

/* Each makes the world, or prints why not. A scene is read under --seed and --set. */
bool session_load_scene(session* active, const arguments* given, const char* path);
bool session_create_empty(session* active);

/* Prints why a step gave a result other than TW_OK, and gives false. */
bool session_complain_of_step(session* active, tw_result result);

/* Replaces the world with a file's, through tw_snapshot_load or tw_replay_open. */
typedef tw_result world_reader(tw_world* world, const void* bytes, uint64_t size);
bool session_read_file(session* active, const char* path, world_reader* read);

/* Makes a file's contents through tw_snapshot_save or tw_replay_save. */
typedef tw_result world_writer(tw_world* world, void* bytes, uint64_t capacity, uint64_t* out_size);
bool session_write_file(session* active, tw__batch* files, const char* path, world_writer* write);

/* Writes a snapshot by itself. */
bool session_save_snapshot(session* active, const char* path);

/* Whether a path, which may be null, can be written and is none of the files that the scene was read from. */
bool session_check_output(const session* active, const char* path);

/* Call it even if nothing was loaded. */
void session_close(session* active);

/* A bar on standard error, drawn only on a terminal and only once the work has taken a moment. */
typedef struct progress {
    session* active;
    uint64_t total;
    double started_at;
    double next_draw;
} progress;

progress progress_begin(session* active, uint64_t total);
void progress_show(progress* bar, uint64_t done, double now);
void progress_erase(session* active);

#endif
