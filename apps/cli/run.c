#include "commands.h"
#include "gpu.h"
#include "map.h"
#include "platform.h"
#include "results.h"
#include "stage.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_STEPS 4000000000u

typedef struct run {
    const arguments* given;
    stage set;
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
        char* end = NULL;
        region[i] = strtod(text, &end);
        if (end == text || *end != (i < 3 ? ',' : 0) || !(fabs(region[i]) <= 1e6)) {
            return false;
        }
        text = end + 1;
    }
    return region[0] < region[2] && region[1] < region[3];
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
        return bad_usage(given, "--map-region is '%s'; it must be X0,Z0,X1,Z1, with the lesser corner first", region);
    }
    return STATUS_OK;
}

static int read_options(run* job) {
    const arguments* given = job->given;
    job->hash_interval = 1;
    if (option_of(given, "--seconds") && option_of(given, "--steps")) {
        return bad_usage(given, "give --seconds or --steps, not both");
    }
    const char* pose = NULL;
    for (int i = 0; (pose = option_at(given, "--save-pose", i)) != NULL; i++) {
        if (!strchr(pose, '=') || !strchr(pose, '=')[1]) {
            return bad_usage(given, "--save-pose is '%s'; it must be FLOCK=FILE", pose);
        }
        if (would_overwrite_source(given, strchr(pose, '=') + 1)) {
            return STATUS_USAGE;
        }
    }
    if (would_overwrite_source(given, option_of(given, "--save")) ||
        would_overwrite_source(given, option_of(given, "--record"))) {
        return STATUS_USAGE;
    }
    const bool are_good = stage_read_options(&job->set, given) &&
                          real_option(given, "--seconds", 0, 1e9, &job->seconds) &&
                          integer_option(given, "--steps", 0, MOST_STEPS, &job->steps) &&
                          integer_option(given, "--hash-every", 0, UINT32_MAX, &job->hash_interval);
    return are_good ? read_map_options(given, &job->map_options) : STATUS_USAGE;
}

/* A long run must not end in a file that could never have been written. */
static bool check_destination(const char* path) {
    if (!path) {
        return true;
    }
    size_t length = strlen(path);
    while (length > 0 && path[length - 1] != '/' && path[length - 1] != '\\') {
        length--;
    }
    buffer folder = {0};
    buffer_print(&folder, "%.*s.", (int)length, path);
    const bool has_folder = folder.has_failed || platform_is_folder(folder.bytes);
    buffer_free(&folder);
    if (!has_folder || platform_is_folder(path)) {
        return complain("cannot write '%s': %s", path, has_folder ? "it is a folder" : "its folder does not exist");
    }
    return true;
}

static bool prepare_destinations(const arguments* given) {
    const char* folder = option_of(given, "--dump");
    if (folder && !platform_make_folders(folder)) {
        return complain("cannot create the folder '%s': %s", folder, strerror(errno));
    }
    bool are_good = check_destination(option_of(given, "--save")) && check_destination(option_of(given, "--record")) &&
                    check_destination(option_of(given, "--map"));
    const char* pose = NULL;
    for (int i = 0; are_good && (pose = option_at(given, "--save-pose", i)) != NULL; i++) {
        are_good = check_destination(strchr(pose, '=') + 1);
    }
    return are_good;
}

static bool load_world(run* job) {
    const arguments* given = job->given;
    const char* snapshot = option_of(given, "--load");
    if (is_tree_file(operand_at(given, 0))) {
        return complain("'%s' is a tree, and run takes a scene; try 'tinderwild trace'", operand_at(given, 0));
    }
    if (!stage_load_scene(&job->set, given, operand_at(given, 0)) ||
        (snapshot && !stage_read_file(&job->set, snapshot, tw_snapshot_load))) {
        return false;
    }
    if (snapshot && (option_of(given, "--seed") || option_of(given, "--set"))) {
        fprintf(stderr,
                "tinderwild: warning: a snapshot holds its whole world, which --seed and --set do not change\n");
    }
    if (!option_of(given, "--steps")) {
        tw_world_def def;
        tw_world_get_def(job->set.world, &def, sizeof def);
        const double seconds = option_of(given, "--seconds") ? job->seconds : job->set.info.duration;
        job->steps = (uint64_t)ceil(fmax(seconds * def.step_rate - 1e-4, 0));
    }
    return job->steps <= MOST_STEPS || complain("a run may have at most %u steps", MOST_STEPS);
}

static bool begin_outputs(run* job) {
    tw_world* world = job->set.world;
    tw_error error;
    job->map_options.step_count = job->steps;
    if (job->map_options.path && !(job->map = map_begin(world, &job->map_options, &error))) {
        return complain("%s", error.message);
    }
    if (option_of(job->given, "--record") && tw_replay_record(world, (uint32_t)job->hash_interval) < 0) {
        return complain_of_world(world);
    }
    return !option_of(job->given, "--gpu") || (job->gpu = gpu_begin(world)) != NULL;
}

static bool take_step(run* job, progress* bar) {
    tw_world_stats stats;
    tw_world_get_stats(job->set.world, &stats, sizeof stats);
    job->set.log_time = stats.time;
    job->set.prints_log = true;
    const double start = platform_seconds();
    const tw_result result = tw_world_step(job->set.world);
    const bool is_gpu_good = !job->gpu || gpu_after_step(job->gpu);
    const double end = platform_seconds();
    job->set.prints_log = false;
    step_times_add(&job->times, end - start);
    progress_show(bar, job->times.count, end);
    tw_error error;
    const bool is_map_good = !job->map || map_after_step(job->map, &error);
    if (result == TW_OK && is_map_good) {
        return is_gpu_good;
    }
    progress_erase(&job->set);
    if (result == TW_OK) {
        return complain("%s", error.message);
    }
    return result == TW_PARTIAL ? complain("out of memory in a step") : complain_of_world(job->set.world);
}

static bool simulate(run* job) {
    progress bar = progress_begin(&job->set, job->steps);
    bool is_going = true;
    while (is_going && job->times.count < job->steps) {
        is_going = take_step(job, &bar);
    }
    progress_erase(&job->set);
    return is_going && (!job->gpu || gpu_finish(job->gpu));
}

/* One file that cannot be written does not cost the others. */
static bool write_outputs(run* job) {
    const arguments* given = job->given;
    tw_world* world = job->set.world;
    const char* snapshot = option_of(given, "--save");
    const char* replay = option_of(given, "--record");
    const char* folder = option_of(given, "--dump");
    tw_error error;
    bool are_written = !snapshot || stage_write_file(&job->set, snapshot, tw_snapshot_save);
    are_written &= !replay || stage_write_file(&job->set, replay, tw_replay_save);
    are_written &= !folder || dump_world(world, folder);
    are_written &= !job->map || map_finish(job->map, &error) || complain("%s", error.message);
    const char* pose = NULL;
    for (int i = 0; (pose = option_at(given, "--save-pose", i)) != NULL; i++) {
        are_written &= save_pose(world, pose);
    }
    const char* device = job->gpu ? gpu_device_name(job->gpu) : NULL;
    return are_written && print_report(world, &job->times, device, option_of(given, "--json") != NULL);
}

static int run_scene(const arguments* given) {
    run job = {.given = given};
    if (read_options(&job) != STATUS_OK) {
        return STATUS_USAGE;
    }
    const bool is_done =
        load_world(&job) && prepare_destinations(given) && begin_outputs(&job) && simulate(&job) && write_outputs(&job);
    gpu_destroy(job.gpu);
    map_destroy(job.map);
    stage_close(&job.set);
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
