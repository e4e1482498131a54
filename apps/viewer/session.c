#include "session.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

void session_notify(session* run, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(run->notice, sizeof run->notice, format, arguments);
    va_end(arguments);
    run->notices++;
}

bool session_check(session* run, tw_result result) {
    if (result < 0) {
        tw_error error;
        tw_world_get_error(run->world, &error);
        session_notify(run, "%s", error.message);
    }
    return result >= 0;
}

static uint64_t stamp_of(const char* path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return 0;
    }
    const uint64_t nanoseconds = (uint64_t)status.st_mtim.tv_sec * 1000000000U + (uint64_t)status.st_mtim.tv_nsec;
    return (nanoseconds * 31 + (uint64_t)status.st_size) * 31 + status.st_ino;
}

/* Keeps the messages of the loader's last call, and prints them. */
static void take_messages(session* run) {
    uint64_t size = 1;
    tw_loader_format_messages(run->loader, NULL, 0, &size);
    ARRAY_RESIZE(run->messages, (uint32_t)size);
    run->messages.items[0] = '\0';
    tw_loader_format_messages(run->loader, run->messages.items, size, &size);
    fputs(run->messages.items, stderr);
}

/* A file that was watched already keeps its stamp from before the reading, so that an edit during it is not missed. */
static void watch_what_was_read(session* run) {
    ARRAY(tw_loader_path) paths = {0};
    READ_LIST(paths, tw_loader_read_paths, run->loader);
    const uint32_t known = run->files.count;
    ARRAY_RESIZE(run->files, paths.count);
    for (uint32_t index = 0; index < paths.count; index++) {
        watched_file* file = &run->files.items[index];
        if (index >= known || strcmp(file->name.path, paths.items[index].path) != 0) {
            *file = (watched_file){paths.items[index], stamp_of(paths.items[index].path)};
        }
    }
    free(paths.items);
}

static void after_reading(session* run, tw_result result) {
    take_messages(run);
    run->has_errors = result < 0;
    watch_what_was_read(run);
    if (result >= 0) {
        tw_scene_get_info(run->scene, &run->info, sizeof run->info);
        run->edits++;
    }
}

static tw_world* load(session* run) {
    tw_world_hooks hooks;
    tw_world_hooks_init(&hooks, sizeof hooks);
    hooks.thread_count = run->chosen->threads;
    tw_world* world = NULL;
    const tw_result result = tw_scene_load(run->scene, run->loader, &hooks, &world);
    tw_world_set_quiet(world, 1, NULL); /* errors are shown as notices */
    after_reading(run, result);
    return result >= 0 ? world : NULL;
}

bool session_open(session* run, const options* chosen) {
    *run = (session){.chosen = chosen, .paused = chosen->paused, .speed = chosen->speed, .fraction = 1};
    if (tw_loader_create(NULL, &run->loader) != TW_OK || tw_scene_create(chosen->scene, &run->scene) != TW_OK) {
        fail("cannot open '%s': a path has from 1 to %d bytes", chosen->scene, TW_PATH_SIZE - 1);
    }
    tw_loader_set_quiet(run->loader, 1, NULL);
    if (tw_loader_set_root(run->loader, chosen->root) != TW_OK) {
        fail("--root must have at most %d bytes", TW_PATH_SIZE - 1);
    }
    for (uint32_t index = 0; index < chosen->overrides.count; index++) {
        if (tw_scene_override(run->scene, chosen->overrides.items[index]) != TW_OK) {
            fail("--set takes KEY.PATH=VALUE, not '%s'", chosen->overrides.items[index]);
        }
    }
    run->world = load(run);
    return run->world != NULL;
}

void session_close(session* run) {
    tw_world_destroy(run->world);
    tw_scene_destroy(run->scene);
    tw_loader_destroy(run->loader);
    history_free(&run->past);
    free(run->tuned.values.items);
    free(run->files.items);
    free(run->messages.items);
}

tw_world* session_restart(session* run) {
    tw_world* fresh = load(run);
    if (fresh == NULL) {
        return NULL;
    }
    tw_world* old = run->world;
    run->world = fresh;
    history_free(&run->past);
    run->tuned.values.count = 0;
    run->followed = run->reloads;
    return old;
}

double session_time(const session* run) {
    return world_stats(run->world).time;
}

double session_step_length(const session* run) {
    tw_world_def def;
    tw_world_get_def(run->world, &def, sizeof def);
    return 1.0 / def.step_rate;
}

void session_advance(session* run, double seconds, uint32_t max_steps) {
    if (run->chosen->output == OUTPUT_WINDOW) {
        history_note(&run->past, run->world, (progress){run->tuned.serial, run->followed});
    }
    session_check(run, tw_world_advance(run->world, seconds, max_steps, NULL, &run->fraction));
}

/* The world is brought up to the files by a reload of its own, since its objects may be others than they were later. */
void session_rewind(session* run, double time) {
    const moment* reached = history_go_to(&run->past, run->world, time);
    if (reached == NULL) {
        return;
    }
    run->followed = reached->edited.reloads;
    if (run->followed != run->reloads && !run->has_errors &&
        tw_scene_reload(run->scene, run->loader, run->world) >= 0) {
        run->followed = run->reloads;
    }
    tuning_apply(&run->tuned, run->world, reached->edited.tuning);
    run->fraction = 1;
    run->edits++;
}

static void reload(session* run) {
    tuning_begin_reload(&run->tuned, run->world);
    const tw_result result = tw_scene_reload(run->scene, run->loader, run->world);
    after_reading(run, result);
    if (result >= 0) {
        tuning_end_reload(&run->tuned, run->world);
        run->followed = ++run->reloads;
        session_notify(run, result == TW_PARTIAL ? "Reloaded in part: restart for the rest" : "Reloaded");
    }
}

void session_watch(session* run) {
    bool changed = false;
    for (uint32_t index = 0; index < run->files.count; index++) {
        watched_file* file = &run->files.items[index];
        const uint64_t stamp = stamp_of(file->name.path);
        changed = changed || stamp != file->stamp;
        file->stamp = stamp;
    }
    /* An editor may still be writing, and the first part of a scene can be a valid one. */
    if (run->files_changed && !changed) {
        reload(run);
    }
    run->files_changed = changed;
}

void session_tune(session* run, const char* table, tw_id object, const char* name, const tw_param_value* value) {
    session_check(run, tuning_set(&run->tuned, run->world, table, object, name, value));
    run->edits++;
}

void session_save_tuned(session* run) {
    if (run->has_errors || run->files_changed) {
        session_notify(run, "Not saved: the files have errors or are being changed");
        return;
    }
    uint64_t size = 0;
    tw_result result = tw_scene_write_tuned(run->scene, run->loader, run->world, NULL, 0, &size);
    char* text = allocate(size, 1);
    if (result >= 0) {
        result = tw_scene_write_tuned(run->scene, run->loader, run->world, text, size, &size);
    }
    take_messages(run);
    tw_error error = {"see the messages"};
    if (result >= 0 && tw_file_save(run->chosen->scene, text, size, &error) == TW_OK) {
        session_notify(run, "Saved %s%s", run->chosen->scene, run->messages.items[0] ? ", with warnings" : "");
    } else {
        session_notify(run, "Not saved: %s", error.message);
    }
    free(text);
}

bool session_save_snapshot(session* run, const char* path, tw_error* error) {
    uint64_t size = 0;
    tw_snapshot_save(run->world, NULL, 0, &size);
    void* bytes = allocate(size, 1);
    bool saved = tw_snapshot_save(run->world, bytes, size, &size) == TW_OK;
    if (saved) {
        saved = tw_file_save(path, bytes, size, error) == TW_OK;
    } else {
        tw_world_get_error(run->world, error);
    }
    free(bytes);
    return saved;
}
