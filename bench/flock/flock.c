/* Flocks against their targets. Members start evenly spread with about 20 neighbors each, and move slowly enough to
 * stay so. Whatever is compared takes turns, so that both sides meet the same noise. Each figure is a median.
 *
 * Usage: flock [sizes | features | threads | many | memory | widths | drawing]... */
#include "baseline.h"
#include "timing.h"

#include <tinderwild/tinderwild.h>

#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define NEIGHBORS 20.0
#define MOST_SAMPLES 256
#define TURN 4 /* steps of one side in a row, so that most of them find the cache their own */

static void require(tw_result result, const char* what) {
    if (result < 0) {
        fprintf(stderr, "flock: %s failed: %s\n", what, tw_result_name(result));
        exit(1);
    }
}

static double side_for(uint32_t count) {
    return cbrt(count * (4 * M_PI / 3) / NEIGHBORS);
}

static tw_world* make_world(uint32_t threads, uint32_t simd) {
    tw_world_hooks hooks;
    tw_world_hooks_init(&hooks, sizeof hooks);
    hooks.thread_count = threads;
    hooks.simd = simd;
    tw_world* world = NULL;
    const tw_result result = tw_world_create(NULL, &hooks, &world, &(tw_error){{0}});
    require(result == TW_ERROR_UNSUPPORTED ? TW_OK : result, "creating a world");
    return world;
}

/* The baseline's flock: the same cube, speed and turn rate. */
static tw_flock_def cube_flock(uint32_t count, double x) {
    tw_flock_def def;
    tw_flock_def_init(&def, sizeof def);
    def.count = count;
    def.speed = 0.2F;
    def.turn_rate = 3;
    def.spawn_shape = TW_SPAWN_BOX;
    for (int axis = 0; axis < 3; axis++) {
        def.home[axis] = axis == 0 ? x : 0;
        def.spawn_box[axis] = def.home[axis] - side_for(count) / 2;
        def.spawn_box[3 + axis] = def.home[axis] + side_for(count) / 2;
    }
    return def;
}

static tw_world* plain_world(uint32_t count, uint32_t threads, uint32_t simd) {
    tw_world* world = make_world(threads, simd);
    const tw_flock_def def = cube_flock(count, 0);
    require(world ? tw_flock_create(world, &def, NULL) : TW_OK, "creating a flock");
    return world;
}

static double time_step(tw_world* world, double (*clock)(void)) {
    const double start = clock();
    require(tw_world_step(world), "a step");
    return clock() - start;
}

/* Steps two worlds in turn, and gives the seconds for a step of each. It destroys them. */
static void race(tw_world* first, tw_world* second, uint32_t steps, double (*clock)(void), double seconds[2]) {
    tw_world* worlds[2] = {first, second};
    double samples[2][MOST_SAMPLES];
    for (uint32_t i = 0; i < 2 * steps; i++) {
        const uint32_t side = i / TURN % 2;
        samples[side][i / (2 * TURN) * TURN + i % TURN] = time_step(worlds[side], clock);
    }
    for (int side = 0; side < 2; side++) {
        seconds[side] = bench_percentile(samples[side], steps, 0.5);
        tw_world_destroy(worlds[side]);
    }
}

static const char* verdict(bool is_met) {
    return is_met ? "met" : "MISSED";
}

static void compare_with_baseline(uint32_t count, uint32_t steps) {
    tw_world* world = plain_world(count, 1, TW_SIMD_AUTO);
    baseline_flock* baseline = baseline_create(count, (float)side_for(count));
    double ours[MOST_SAMPLES];
    double theirs[MOST_SAMPLES];
    for (uint32_t turn = 0; turn < steps; turn += TURN) {
        for (uint32_t i = turn; i < turn + TURN; i++) {
            ours[i] = time_step(world, bench_thread_seconds);
        }
        for (uint32_t i = turn; i < turn + TURN; i++) {
            const double start = bench_thread_seconds();
            baseline_step(baseline);
            theirs[i] = bench_thread_seconds() - start;
        }
    }
    const double our_time = bench_percentile(ours, steps, 0.5);
    const double their_time = bench_percentile(theirs, steps, 0.5);
    printf("%9u members  %6.1f ns a member, nanoflann %6.0f: %5.1f times faster (at least 13: %s)\n", count,
           our_time / count * 1e9, their_time / count * 1e9, their_time / our_time,
           verdict(their_time >= 13 * our_time));
    baseline_destroy(baseline);
    tw_world_destroy(world);
}

static void measure_sizes(void) {
    compare_with_baseline(3000, 40);
    compare_with_baseline(100000, 16);
    compare_with_baseline(1000000, 8);
}

/* A vortex, a threat whose fear spreads, and 16 obstacles of all three shapes inside the flock. */
static tw_world* world_with_features(uint32_t count) {
    const float side = (float)side_for(count);
    tw_world* world = make_world(1, TW_SIMD_AUTO);
    for (uint32_t i = 0; i < 16; i++) {
        tw_obstacle_def obstacle;
        tw_obstacle_def_init(&obstacle, sizeof obstacle);
        obstacle.kind = i % 3;
        obstacle.radius = side / 24;
        obstacle.half_size[0] = obstacle.half_size[1] = obstacle.half_size[2] = side / 30;
        obstacle.position[0] = side / 3 * cos(i * 2.4);
        obstacle.position[1] = side * (i - 7.5) / 20;
        obstacle.position[2] = side / 3 * sin(i * 2.4);
        require(tw_obstacle_create(world, &obstacle, NULL), "creating an obstacle");
    }
    tw_flock_def def = cube_flock(count, 0);
    def.vortex_radius = side / 3;
    def.vortex_height = side;
    def.vortex_thickness = side / 2;
    def.fear_contagion = 0.9F;
    def.avoid_look_ahead = 14; /* as far in meters as at the default speed */
    require(tw_flock_create(world, &def, NULL), "creating a flock");
    tw_threat_def threat;
    tw_threat_def_init(&threat, sizeof threat);
    threat.radius = side / 3;
    require(tw_threat_create(world, &threat, NULL), "creating a threat");
    return world;
}

static void measure_features(void) {
    const uint32_t counts[] = {3000, 100000};
    for (int i = 0; i < 2; i++) {
        double seconds[2];
        race(plain_world(counts[i], 1, TW_SIMD_AUTO), world_with_features(counts[i]), 32, bench_thread_seconds,
             seconds);
        printf("%9u members  fear, a vortex and 16 obstacles: %.2f times the plain cost (at most 1.5: %s)\n", counts[i],
               seconds[1] / seconds[0], verdict(seconds[1] <= 1.5 * seconds[0]));
    }
}

static void* step_a_turn(void* world) {
    for (int i = 0; i < TURN; i++) {
        require(tw_world_step(world), "a step");
    }
    return NULL;
}

/* A turn of one world, while another takes its own on a second thread if it is given. */
static double time_turn(tw_world* world, tw_world* beside) {
    pthread_t thread;
    const double start = bench_wall_seconds();
    require(beside && pthread_create(&thread, NULL, step_a_turn, beside) != 0 ? TW_ERROR_MEMORY : TW_OK, "a thread");
    step_a_turn(world);
    if (beside) {
        pthread_join(thread, NULL);
    }
    return bench_wall_seconds() - start;
}

/* Two worlds that share nothing show how much of a second core the machine gives. */
static void measure_threads(void) {
    enum { COUNT = 100000, ROUNDS = 32 };
    tw_world* serial = plain_world(COUNT, 1, TW_SIMD_AUTO);
    tw_world* other = plain_world(COUNT, 1, TW_SIMD_AUTO);
    tw_world* parallel = plain_world(COUNT, 2, TW_SIMD_AUTO);
    double gains[ROUNDS];
    double ceilings[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        const double alone = time_turn(serial, NULL);
        gains[i] = alone / time_turn(parallel, NULL);
        ceilings[i] = 2 * alone / time_turn(serial, other);
        /* So that all three stay at the same step. */
        step_a_turn(parallel);
        step_a_turn(other);
    }
    const double gain = bench_percentile(gains, ROUNDS, 0.5);
    printf("%9d members  two threads: %.2f times one (at least 1.7: %s); two separate worlds gain %.2f\n", COUNT, gain,
           verdict(gain >= 1.7), bench_percentile(ceilings, ROUNDS, 0.5));
    tw_world_destroy(serial);
    tw_world_destroy(other);
    tw_world_destroy(parallel);
}

static void measure_many(void) {
    tw_world* many = make_world(1, TW_SIMD_AUTO);
    for (uint32_t i = 0; i < 200; i++) {
        const tw_flock_def def = cube_flock(50, 20.0 * i);
        require(tw_flock_create(many, &def, NULL), "creating a flock");
    }
    double seconds[2];
    race(plain_world(10000, 1, TW_SIMD_AUTO), many, 40, bench_thread_seconds, seconds);
    printf("200 flocks of 50   %.2f times the cost of one of 10,000 (at most 2: %s)\n", seconds[1] / seconds[0],
           verdict(seconds[1] <= 2 * seconds[0]));
}

static double bytes_in_use(tw_world* world) {
    tw_world_stats stats;
    require(tw_world_step(world), "a step");
    require(tw_world_get_stats(world, &stats, sizeof stats), "reading the counters");
    tw_world_destroy(world);
    return (double)stats.bytes_in_use;
}

static void measure_memory(void) {
    const double empty = bytes_in_use(make_world(1, TW_SIMD_AUTO));
    for (uint32_t count = 3000; count <= 1000000; count = count < 100000 ? 100000 : count * 10) {
        const double each = (bytes_in_use(plain_world(count, 1, TW_SIMD_AUTO)) - empty) / count;
        printf("%9u members  %.0f bytes a member (at most 160: %s)\n", count, each, verdict(each <= 160));
    }
}

static void measure_widths(void) {
    for (uint32_t simd = TW_SIMD_SCALAR; tw_simd_name(simd); simd++) {
        tw_world* world = plain_world(100000, 1, simd);
        double samples[9];
        for (int i = 0; world && i < 9; i++) {
            samples[i] = time_step(world, bench_thread_seconds);
        }
        if (world) {
            printf("%9u members  %6.1f ns a member with %s\n", 100000, bench_percentile(samples, 9, 0.5) * 1e4,
                   tw_simd_name(simd));
        }
        tw_world_destroy(world);
    }
}

static void measure_drawing(void) {
    enum { COUNT = 100000, ROUNDS = 15 };
    tw_world* world = plain_world(COUNT, 1, TW_SIMD_AUTO);
    void* buffer = malloc((size_t)COUNT * 12 * sizeof(float));
    tw_id flock = 0;
    require(tw_object_list(world, "flock", 0, 1, &flock, NULL), "finding the flock");
    require(tw_world_step(world), "a step");
    double samples[2][ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        const double start = bench_thread_seconds();
        require(tw_flock_read_instances(world, flock, NULL, 0.5F, 0, COUNT, buffer, 0, NULL), "reading instances");
        const double middle = bench_thread_seconds();
        require(tw_flock_read_matrices(world, flock, NULL, 0.5F, 0, COUNT, buffer, 0, NULL), "reading matrices");
        samples[0][i] = middle - start;
        samples[1][i] = bench_thread_seconds() - middle;
    }
    printf("%9u members  %6.1f ns an instance, %.1f ns a matrix\n", COUNT,
           bench_percentile(samples[0], ROUNDS, 0.5) / COUNT * 1e9,
           bench_percentile(samples[1], ROUNDS, 0.5) / COUNT * 1e9);
    free(buffer);
    tw_world_destroy(world);
}

int main(int argc, char** argv) {
    static const struct {
        const char* name;
        void (*run)(void);
    } parts[] = {{"sizes", measure_sizes},    {"features", measure_features}, {"threads", measure_threads},
                 {"many", measure_many},      {"memory", measure_memory},     {"widths", measure_widths},
                 {"drawing", measure_drawing}};
    int matched = 0;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        bool is_wanted = argc == 1;
        for (int k = 1; k < argc; k++) {
            is_wanted |= strcmp(argv[k], parts[i].name) == 0;
        }
        if (is_wanted) {
            parts[i].run();
            fflush(stdout);
            matched++;
        }
    }
    if (matched < argc - 1) {
        fprintf(stderr, "usage: flock [sizes | features | threads | many | memory | widths | drawing]...\n");
        return 2;
    }
    return 0;
}
