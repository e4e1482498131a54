#include "commands/commands.h"
#include "gpu.h"
#include "map/map.h"
#include "platform.h"
#include "results.h"
#include "session.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#define MOST_STEPS 4000000000u

typedef struct run {
    const arguments* given;
    session active;
    double seconds;
    uint64_t steps;
    uint64_t hash_interval;
    map_options map_options;
    map_recorder* map;
    gpu_flocks* gpu;
    step_times times;
} run;

static bool read_region(const char* text, double region[4]) {
    for (int i = 0; i < 4; i++) {
        const char* end = tw__scan_signed(text + strspn(text, " "), &region[i]);
        if (!end || *end != (i < 3 ? ',' : 0) || !(fabs(region[i]) <= MAP_REACH)) {
            return false;
        }
        text = end + 1;
    }
    return region[2] - region[0] >= MAP_LEAST_REGION && region[3] - region[1] >= MAP_LEAST_REGION;
}

static int read_map_options(const arguments* given, map_options* options) {
    const char* region = option_of(given, "--map-region");
    uint64_t size = 0;
    if (!integer_option(given, "--map-size", MAP_LEAST_SIZE, MAP_MOST_SIZE, &size)) {
        return STATUS_USAGE;
    }
    *options = (map_options){.path = option_of(given, "--map"), .size = (uint32_t)size, .has_region = region != NULL};
    if (options->path ? !map_path_is_known(options->path) : region || size) {
        return bad_usage(given, "a map needs --map with a file whose name ends in .png or .gif");
    }
    if (region && !read_region(region, options->region)) {
        return bad_usage(given,
                         "--map-region is '%s'; it must be X0,Z0,X1,Z1 within 100,000 m, with the lesser corner first",
                         region);
    }
    return STATUS_OK;
}

/* The file that a word of the command line asks for, or null. */
static const char* output_of(const argument* item) {
    if (!item->name) {
        return NULL;
    }
    if (strcmp(item->name, "--save-pose") == 0) {
        return strchr(item->value, '=') ? strchr(item->value, '=') + 1 : "";
    }
    const bool is_output =
        strcmp(item->name, "--save") == 0 || strcmp(item->name, "--record") == 0 || strcmp(item->name, "--map") == 0;
    return is_output ? item->value : NULL;
}

static int check_output_name(const arguments* given, const argument* item) {
    const char* path = output_of(item);
    if (!path[0]) {
        return bad_usage(given, "%s is '%s'; it must be FLOCK=FILE", item->name, item->value);
    }
    for (const argument* earlier = given->items; earlier < item; earlier++) {
        if (output_of(earlier) && tw__disk_inspect(path, NULL) != TW__FILE_DEVICE &&
            tw__disk_is_same_file(output_of(earlier), path)) {
            return bad_usage(given, "%s and %s both write '%s'", earlier->name, item->name, path);
        }
    }
    const char* loaded = option_of(given, "--load");
    if (loaded && strcmp(item->name, "--save") != 0 && tw__disk_is_same_file(loaded, path)) {
        return bad_usage(given, "%s would overwrite '%s', which --load reads", item->name, path);
    }
    return would_overwrite_source(given, path) ? STATUS_USAGE : STATUS_OK;
}

static int read_options(run* job) {
    const arguments* given = job->given;
    job->hash_interval = 1;
    if (option_of(given, "--seconds") && option_of(given, "--steps")) {
        return bad_usage(given, "give --seconds or --steps, not both");
    }
    if (option_of(given, "--hash-every") && !option_of(given, "--record")) {
        return bad_usage(given, "--hash-every needs --record");
    }
    for (const argument* item = given->items; item < given->items + given->count; item++) {
        if (output_of(item) && check_output_name(given, item) != STATUS_OK) {
            return STATUS_USAGE;
        }
    }
    const bool are_good = session_read_options(&job->active, given) &&
                          real_option(given, "--seconds", 0, 1e9, &job->seconds) &&
                          integer_option(given, "--steps", 0, MOST_STEPS, &job->steps) &&
                          integer_option(given, "--hash-every", 0, UINT32_MAX, &job->hash_interval);
    return are_good ? read_map_options(given, &job->map_options) : STATUS_USAGE;
}

static bool prepare_dump(const char* folder) {
    if (!tw__disk_make_folders(folder)) {
        return complain("cannot create the folder '%s': %s", folder, strerror(errno));
    }
    tw__buffer path = {0};
    tw__buffer_print(&path, "%s/fire.csv", folder);
    const bool is_good = path.has_failed ? complain("out of memory") : check_destination(path.bytes);
    tw__buffer_free(&path);
    return is_good;
}

/* A long run must not end in a file that could never have been written. A pose may replace the one it started from. */
static bool prepare_destinations(const run* job) {
    const arguments* given = job->given;
    bool are_good = !option_of(given, "--dump") || prepare_dump(option_of(given, "--dump"));
    for (const argument* item = given->items; are_good && item < given->items + given->count; item++) {
        if (item->name && strcmp(item->name, "--save-pose") == 0) {
            warn_of_absent_flock(job->active.world, item->value);
            are_good = check_destination(output_of(item));
        } else {
            are_good = session_check_output(&job->active, output_of(item));
        }
    }
    return are_good;
}

static bool load_world(run* job) {
    const arguments* given = job->given;
    const char* snapshot = option_of(given, "--load");
    if (is_tree_file(operand_at(given, 0))) {
        return complain("'%s' is a tree, and run takes a scene; try 'tinderwild trace'", operand_at(given, 0));
    }
    if (!session_load_scene(&job->active, given, operand_at(given, 0)) ||
        (snapshot && !session_read_file(&job->active, snapshot, tw_snapshot_load))) {
        return false;
    }
    if (snapshot && (option_of(given, "--seed") || option_of(given, "--set"))) {
        fprintf(stderr,
                "tinderwild: warning: a snapshot holds its whole world, which --seed and --set do not change\n");
    }
    if (!option_of(given, "--steps")) {
        tw_world_def def;
        tw_world_get_def(job->active.world, &def, sizeof def);
        const double seconds = option_of(given, "--seconds") ? job->seconds : job->active.info.duration;
        job->steps = (uint64_t)ceil(fmax(seconds * def.step_rate - 1e-4, 0));
    }
    return job->steps <= MOST_STEPS || complain("a run may have at most %u steps", MOST_STEPS);
}

static bool begin_outputs(run* job) {
    tw_world* world = job->active.world;
    tw_error error;
    job->map_options.step_count = job->steps;
    if (job->map_options.path && !(job->map = map_begin(world, &job->map_options, &error))) {
        return complain("%s", error.message);
    }
    tw_journal_set_limit(world, 2000000000); /* the replay is what was asked for, and there is no game to spare */
    if (option_of(job->given, "--record") && tw_replay_record(world, (uint32_t)job->hash_interval) < 0) {
        return complain_of_world(world);
    }
    return !option_of(job->given, "--gpu") || (job->gpu = gpu_begin(world)) != NULL;
}

static bool take_step(run* job, progress* bar) {
    tw_world_stats stats;
    tw_world_get_stats(job->active.world, &stats, sizeof stats);
    job->active.log_time = stats.time;
    job->active.prints_log = true;
    const double start = platform_seconds();
    const tw_result result = tw_world_step(job->active.world);
    const bool is_gpu_good = !job->gpu || gpu_after_step(job->gpu);
    const double end = platform_seconds();
    job->active.prints_log = false;
    step_times_add(&job->times, end - start);
    progress_show(bar, job->times.count, end);
    tw_error error;
    const bool is_map_good = !job->map || map_after_step(job->map, &error);
    if (result != TW_OK) {
        return session_complain_of_step(&job->active, result);
    }
    if (!is_map_good) {
        progress_erase(&job->active);
        return complain("%s", error.message);
    }
    return is_gpu_good;
}

static bool simulate(run* job) {
    progress bar = progress_begin(&job->active, job->steps);
    bool is_going = true;
    while (is_going && job->times.count < job->steps) {
        is_going = take_step(job, &bar);
    }
    progress_erase(&job->active);
    return is_going && (!job->gpu || gpu_finish(job->gpu));
}

static bool write_files(run* job, tw__batch* files) {
    const arguments* given = job->given;
    const char* snapshot = option_of(given, "--save");
    const char* replay = option_of(given, "--record");
    const char* folder = option_of(given, "--dump");
    bool are_written = (!snapshot || session_write_file(&job->active, files, snapshot, tw_snapshot_save)) &&
                       (!replay || session_write_file(&job->active, files, replay, tw_replay_save)) &&
                       (!folder || dump_world(job->active.world, files, folder));
    const char* pose = NULL;
    for (int i = 0; are_written && (pose = option_at(given, "--save-pose", i)) != NULL; i++) {
        are_written = save_pose(job->active.world, files, pose);
    }
    tw_error error;
    return are_written && (!job->map || map_finish(job->map, files, &error) || complain("%s", error.message));
}

/* The files go into place last, since even printing the report can fail. */
static bool write_outputs(run* job) {
    const char* device = job->gpu ? gpu_device_name(job->gpu) : NULL;
    const char* folder = option_of(job->given, "--dump");
    tw__batch files = batch_begin();
    const bool is_done =
        write_files(job, &files) && !platform_is_interrupted() &&
        print_report(job->active.world, &job->times, device, option_of(job->given, "--json") != NULL) &&
        batch_can_finish() && (!folder || move_stale_tables(&files, folder));
    return batch_finish(&files, is_done);
}

static int run_scene(const arguments* given) {
    run job = {.given = given};
    if (read_options(&job) != STATUS_OK) {
        return STATUS_USAGE;
    }
    const bool is_done =
        load_world(&job) && prepare_destinations(&job) && begin_outputs(&job) && simulate(&job) && write_outputs(&job);
    gpu_destroy(job.gpu);
    map_destroy(job.map);
    session_close(&job.active);
    return is_done ? STATUS_OK : STATUS_FAILED;
}

const command run_scene_command = {
    .name = "run",
    .operands = "SCENE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Simulate a scene, and report on it.",
    .details = "It runs for the scene's duration, unless --seconds or --steps says otherwise.\n",
    .examples = "tinderwild run scenes/wildfire.yaml --map wildfire.gif\n"
                "tinderwild run scene.yaml --set 'wind.velocity=[0, 8]' --seconds 20 --json\n"
                "tinderwild run scene.yaml --steps 600 --save middle.snapshot\n"
                "tinderwild run scene.yaml --load middle.snapshot --steps 600 --dump tables\n",
    .options = {{"--seconds", "S", "run this long", false},
                {"--steps", "N", "run this many steps", false},
                SCENE_OPTIONS,
                ROOT_OPTION,
                MACHINE_OPTIONS,
                {"--gpu", NULL, "step cosmetic flocks on the GPU", false},
                {"--load", "SNAPSHOT", "go on from a snapshot or a baked scene", false},
                {"--save", "SNAPSHOT", "write a snapshot at the end", false},
                {"--record", "REPLAY", "write a replay, for 'tinderwild replay'", false},
                {"--hash-every", "N", "steps between the hashes in the replay; the default is 1", false},
                {"--save-pose", "FLOCK=FILE", "write a flock's pose at the end; may be repeated", true},
                {"--json", NULL, "print the report as one JSON object", false},
                {"--dump", "DIR", "write cells, members, agents and burnables as CSV files", false},
                {"--map", "FILE", "draw the world from above: the end as .png, or the whole run as .gif", false},
                {"--map-size", "PIXELS", "the longer side of the map", false},
                {"--map-region", "X0,Z0,X1,Z1", "what the map shows; by default it frames what happens", false}},
    .run = run_scene,
};
