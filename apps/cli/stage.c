#include "stage.h"

#include "platform.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_DEFAULT_THREADS = 8, MOST_LOG_LINES = 20, BAR_WIDTH = 30, BAR_LINE_WIDTH = 70 };

static void print_log(uint32_t level, const char* message, void* user) {
    (void)level;
    stage* set = user;
    if (!set->prints_log || set->logged > MOST_LOG_LINES) {
        return;
    }
    progress_erase(set);
    fprintf(stderr, "tinderwild: warning: at %.2f s: %s\n", set->log_time,
            ++set->logged > MOST_LOG_LINES ? "further warnings are left out" : message);
}

static bool read_simd(const arguments* given, uint32_t* out_simd) {
    const char* name = option_of(given, "--simd");
    for (*out_simd = TW_SIMD_AUTO; name && *out_simd <= TW_SIMD_NEON; ++*out_simd) {
        if (strcmp(name, tw_simd_name(*out_simd)) == 0) {
            return true;
        }
    }
    return !name || bad_usage(given, "--simd is '%s'; it must be auto, scalar, sse2, avx2 or neon", name) == STATUS_OK;
}

bool stage_read_options(stage* set, const arguments* given) {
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
    tw_world_hooks_init(&set->hooks, sizeof set->hooks);
    set->hooks.log = print_log;
    set->hooks.log_user = set;
    const bool is_good = integer_option(given, "--threads", 1, TW_MAX_THREADS, &threads) &&
                         integer_option(given, "--seed", 0, UINT64_MAX, &seed) && read_simd(given, &set->hooks.simd);
    set->hooks.thread_count = (uint32_t)threads;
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

bool stage_load_scene(stage* set, const arguments* given, const char* path) {
    tw_loader* loader = NULL;
    tw_scene* scene = NULL;
    if (tw_loader_create(NULL, &loader) < 0 || tw_scene_create(path, &scene) < 0 || !add_overrides(scene, given)) {
        complain("out of memory");
    } else {
        tw_scene_load(scene, loader, &set->hooks, &set->world);
        tw_scene_get_info(scene, &set->info, sizeof set->info);
        print_messages(loader);
    }
    tw_scene_destroy(scene);
    tw_loader_destroy(loader);
    return set->world != NULL;
}

bool stage_create_empty(stage* set) {
    tw_error error;
    return tw_world_create(NULL, &set->hooks, &set->world, &error) == TW_OK || complain("%s", error.message);
}

bool stage_read_file(stage* set, const char* path, world_reader* read) {
    buffer contents = {0};
    bool is_read = load_file(path, &contents);
    if (is_read && read(set->world, contents.bytes, contents.size) < 0) {
        tw_error error;
        tw_world_get_error(set->world, &error);
        fprintf(stderr, "%s: error: %s\n", path, error.message);
        is_read = false;
    }
    buffer_free(&contents);
    return is_read;
}

bool stage_write_file(stage* set, const char* path, world_writer* write) {
    buffer contents = {0};
    uint64_t size = 0;
    bool is_made = write(set->world, NULL, 0, &size) >= 0;
    if (is_made && buffer_add(&contents, NULL, (size_t)size)) {
        is_made = write(set->world, contents.bytes, size, &size) >= 0;
    }
    const bool is_saved = is_made ? save_file(path, &contents) : complain_of_world(set->world);
    buffer_free(&contents);
    return is_saved;
}

void stage_close(stage* set) {
    progress_erase(set);
    tw_world_destroy(set->world);
    set->world = NULL;
}

progress progress_begin(stage* set, uint64_t total) {
    const double now = platform_seconds();
    return (progress){set, total, now, platform_errors_reach_terminal() ? now + 0.3 : 1e300};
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
    bar->set->has_progress_bar = true;
}

void progress_erase(stage* set) {
    if (set->has_progress_bar) {
        fprintf(stderr, "\r%*s\r", BAR_LINE_WIDTH, "");
        set->has_progress_bar = false;
    }
}
