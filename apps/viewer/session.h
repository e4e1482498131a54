/* The running scene: loading it, stepping it, following its files and saving what was tuned. */
#ifndef VIEWER_SESSION_H
#define VIEWER_SESSION_H

#include "history.h"
#include "options.h"
#include "tuning.h"

#include <tinderwild/files.h>

typedef struct watched_file {
    tw_loader_path name;
    uint64_t stamp; /* changes when the file does; 0 while it is missing */
} watched_file;

typedef struct session {
    const options* chosen;
    tw_loader* loader;
    tw_scene* scene;
    tw_world* world;
    tw_scene_info info;
    history past;
    tuning tuned;
    uint32_t followed; /* the value of `reloads` that the world is up to */
    ARRAY(watched_file) files;
    bool files_changed;   /* at the last look */
    ARRAY(char) messages; /* of the last load or reload, with a final zero */
    bool has_errors;      /* the world is then older than its files */
    char notice[TW_MESSAGE_SIZE];
    uint32_t notices; /* counts them, so that each can be shown for a while */
    uint32_t reloads;
    uint32_t edits; /* counts the changes that may have altered the ground's shape or paint */
    bool paused;
    double speed;
    float fraction; /* of the way into the next step */
} session;

/* Loads the scene, or prints why not and returns false. Close it either way. The struct must not move. */
bool session_open(session* run, const options* chosen);
void session_close(session* run);

/* Starts over from the files. Returns the old world to destroy, or null if the files have errors and it goes on. */
tw_world* session_restart(session* run);

double session_time(const session* run);
double session_step_length(const session* run);

/* Runs so much time, in at most `max_steps` steps. */
void session_advance(session* run, double seconds, uint32_t max_steps);
void session_rewind(session* run, double time);

/* Reloads if the files have changed and then stayed as they are since the call before. Call it a few times a second. */
void session_watch(session* run);

/* Changes a parameter of an object, or of its whole group, in a way that survives a rewind. */
void session_tune(session* run, const char* table, tw_id object, const char* name, const tw_param_value* value);
void session_save_tuned(session* run);
bool session_save_snapshot(session* run, const char* path, tw_error* error);

/* Shows a line for a few seconds. */
void session_notify(session* run, const char* format, ...) __attribute__((format(printf, 2, 3)));

/* Shows the world's message if a call failed. Returns whether it succeeded. */
bool session_check(session* run, tw_result result);

#endif
