#include "session.h"

#include "platform.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_DEFAULT_THREADS = 8, MOST_LOG_LINES = 20, BAR_WIDTH = 30, BAR_LINE_WIDTH = 70 };

static void print_log(uint32_t level, const char* message, void* user) {
    (void)level;
    session* active = user;
    if (!active->prints_log || active->logged > MOST_LOG_LINES) {
        return;
    }
    progress_erase(active);
    fprintf(stderr, "tinderwild: warning: at %.2f s: %s\n", active->log_time,
            ++active->logged > MOST_LOG_LINES ? "further warnings are left out" : message);
}

static bool read_simd(const arguments* given, uint32_t* out_simd) {
    const char* name = option_of(given, "--simd");
    for (*out_simd = TW_SIMD_AUTO; name && *out_simd <= TW_SIMD_NEON; ++*out_simd) {
        if (tw__is_same_name(name, tw_simd_name(*out_simd))) {
            return true;
        }
    }
    return !name || bad_usage(given, "--simd is '%s'; it must be auto, scalar, sse2, avx2 or neon", name) == STATUS_OK;
}

bool session_read_options(session* active, const arguments* given) {
    const char* assignment = NULL;
    for (int i = 0; (assignment = option_at(given, "--set", i)) != NULL; i++) {
        if (!strchr(assignment, '=') || assignment[0] == '=') {
            bad_usage(given, "--set is '%s'; it must be KEY.PATH=VALUE, such as flocks.fish.count=500", assignment);
            return false;
        }
    }
    const uint32_t processors = platform_processor_count();
    uint64_t threads = processors < MOST_DEFAULT_THREADS ? processors : MOST_DEFAULT_THREADS;
    uint64_t seed = 0;
    tw_world_hooks_init(&active->hooks, sizeof active->hooks);
    active->hooks.log = print_log;
    active->hooks.log_user = active;
    const bool is_good = integer_option(given, "--threads", 1, TW_MAX_THREADS, &threads) &&
                         integer_option(given, "--seed", 0, UINT64_MAX, &seed) && read_simd(given, &active->hooks.simd);
    active->hooks.thread_count = (uint32_t)threads;
    return is_good;
}

static bool add_overrides(tw_scene* scene, const arguments* given) {
    bool are_added = true;
    const char* assignment = NULL;
    for (int i = 0; (assignment = option_at(given, "--set", i)) != NULL; i++) {
        are_added &= tw_scene_override(scene, assignment) == TW_OK;
    }
    uint64_t seed = 0;
    if (option_of(given, "--seed") && integer_option(given, "--seed", 0, UINT64_MAX, &seed)) {
        char text[32];
        snprintf(text, sizeof text, "seed=%" PRIu64, seed);
        are_added &= tw_scene_override(scene, text) == TW_OK;
    }
    return are_added;
}

bool session_load_scene(session* active, const arguments* given, const char* path) {
    tw_scene* scene = NULL;
    active->loader = create_loader(given);
    if (!active->loader) {
        return false;
    }
    if (tw_scene_create(path, &scene) < 0 || !add_overrides(scene, given)) {
        complain("out of memory");
    } else {
        tw_scene_load(scene, active->loader, &active->hooks, &active->world);
        tw_scene_get_info(scene, &active->info, sizeof active->info);
        print_messages(active->loader);
    }
    tw_scene_destroy(scene);
    return active->world != NULL;
}

bool session_create_empty(session* active) {
    tw_error error;
    return tw_world_create(NULL, &active->hooks, &active->world, &error) == TW_OK || complain("%s", error.message);
}

bool session_complain_of_step(session* active, tw_result result) {
    progress_erase(active);
    if (result == TW_PARTIAL) {
        tw_error reason;
        tw_world_get_error(active->world, &reason);
        return complain("a step could not do all its work: %s", reason.message);
    }
    return complain_of_world(active->world);
}

bool session_read_file(session* active, const char* path, world_reader* read) {
    tw__buffer contents = {0};
    bool is_read = load_file(path, &contents);
    if (is_read && read(active->world, contents.bytes, contents.size) < 0) {
        tw_error error;
        tw_world_get_error(active->world, &error);
        fprintf(stderr, "%s: error: %s\n", path, error.message);
        is_read = false;
    }
    tw__buffer_free(&contents);
    return is_read;
}

bool session_write_file(session* active, tw__batch* files, const char* path, world_writer* write) {
    tw__buffer contents = {0};
    uint64_t size = 0;
    bool is_made = write(active->world, NULL, 0, &size) >= 0;
    if (is_made && tw__buffer_add(&contents, NULL, (size_t)size)) {
        is_made = write(active->world, contents.bytes, size, &size) >= 0;
    }
    const bool is_saved = is_made ? batch_add(files, path, &contents) : complain_of_world(active->world);
    tw__buffer_free(&contents);
    return is_saved;
}

bool session_save_snapshot(session* active, const char* path) {
    tw__batch files = batch_begin();
    return batch_finish(&files, session_write_file(active, &files, path, tw_snapshot_save));
}

bool session_check_output(const session* active, const char* path) {
    tw_loader_path source;
    uint32_t count = 0;
    for (uint32_t i = 0;
         path && tw_loader_read_paths(active->loader, i, 1, &source, sizeof source, &count) >= 0 && count > 0; i++) {
        if (tw__disk_is_same_file(source.path, path)) {
            return complain("cannot write '%s': the scene is read from it", path);
        }
    }
    return !path || check_destination(path);
}

void session_close(session* active) {
    progress_erase(active);
    tw_world_destroy(active->world);
    tw_loader_destroy(active->loader);
    active->world = NULL;
    active->loader = NULL;
}

progress progress_begin(session* active, uint64_t total) {
    const double now = platform_seconds();
    return (progress){active, total, now, platform_errors_reach_terminal() ? now + 0.3 : 1e300};
}

void progress_show(progress* bar, uint64_t done, double now) {
    if (now < bar->next_draw || done == 0) {
        return;
    }
    bar->next_draw = now + 0.1;
    const double share = (double)done / (double)bar->total;
    char cells[BAR_WIDTH + 1] = {0};
    for (int i = 0; i < BAR_WIDTH; i++) {
        cells[i] = i < share * BAR_WIDTH ? '#' : '-';
    }
    char line[BAR_LINE_WIDTH + 1];
    snprintf(line, sizeof line, "[%s] %3.0f%%  %.0f s left", cells, 100 * share,
             (now - bar->started_at) * (1 - share) / share);
    fprintf(stderr, "\r%-*s", BAR_LINE_WIDTH, line);
    bar->active->has_progress_bar = true;
}

void progress_erase(session* active) {
    if (active->has_progress_bar) {
        fprintf(stderr, "\r%*s\r", BAR_LINE_WIDTH, "");
        active->has_progress_bar = false;
    }
}
