/* The cost of fire beside a plain sweep of the grid: calm, in gusts, on threads, in memory and in a rollback.
 * An argument runs only the parts whose names hold it. */
#include "sweep.h"
#include "timing.h"

#include <tinderwild/tinderwild.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define CELL 0.5
#define SPEED 1.1
#define PI 3.14159265358979

enum { RATE = 60, RADIUS = 450, SAMPLES = 600, REPEATS = 3 };

typedef struct costs {
    double mean; /* microseconds */
    double p99;
    unsigned long long burning; /* after the last step */
    uint64_t hash;
} costs;

static void check(tw_result result) {
    if (result != TW_OK) {
        fprintf(stderr, "a call failed: %s\n", tw_result_name(result));
        exit(1);
    }
}

static const char* verdict(bool is_met) {
    return is_met ? "met" : "MISSED";
}

/* A square of the default material, with its middle at 0. */
static tw_world* make_field(int side, uint32_t threads, float smoke) {
    tw_world_def def;
    tw_world_hooks hooks;
    tw_world* world = NULL;
    check(tw_world_def_init(&def, sizeof def));
    check(tw_world_hooks_init(&hooks, sizeof hooks));
    def.size[0] = def.size[1] = side * CELL;
    def.origin[0] = def.origin[1] = -side * CELL / 2;
    hooks.thread_count = threads;
    check(tw_world_create(&def, &hooks, &world, NULL));

    tw_material_def material;
    tw_ground_def ground;
    check(tw_material_def_init(&material, sizeof material));
    check(tw_ground_def_init(&ground, sizeof ground));
    material.smoke = smoke;
    check(tw_material_create(world, &material, &ground.material));
    check(tw_ground_set_def(world, &ground));
    return world;
}

static void run(tw_world* world, double seconds) {
    for (long i = lround(seconds * RATE); i > 0; i--) {
        check(tw_world_step(world));
    }
}

/* Lights the middle, and runs until the fire is this many cells in radius. */
static void grow_fire(tw_world* world, double radius) {
    tw_shape shape;
    check(tw_shape_point(&shape, sizeof shape, 0, 0));
    check(tw_fire_ignite(world, &shape, NULL, NULL));
    run(world, radius * CELL / SPEED);
}

static void blow(tw_world* world, float speed, float gust) {
    tw_wind_def wind;
    check(tw_wind_def_init(&wind, sizeof wind));
    wind.velocity[0] = speed;
    wind.gust = gust;
    check(tw_wind_set_def(world, &wind));
}

static tw_fire_stats fire_stats(const tw_world* world) {
    tw_fire_stats stats;
    check(tw_fire_get_stats(world, &stats, sizeof stats));
    return stats;
}

static double bytes_in_use(const tw_world* world) {
    tw_world_stats stats;
    check(tw_world_get_stats(world, &stats, sizeof stats));
    return (double)stats.bytes_in_use;
}

typedef struct setup {
    int side;
    uint32_t threads;
    bool has_gusts;
    bool has_scar;
} setup;

/* Every run does the same work in each step, so the least of a few runs leaves out what other programs added. */
static costs time_steps(tw_world* (*make)(setup), setup how, double (*clock)(void)) {
    double samples[SAMPLES];
    costs found = {0};
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        tw_world* world = make(how);
        for (int i = 0; i < SAMPLES; i++) {
            const double start = clock();
            check(tw_world_step(world));
            const double micros = (clock() - start) * 1e6;
            samples[i] = repeat == 0 ? micros : fmin(samples[i], micros);
        }
        found.burning = fire_stats(world).burning;
        check(tw_world_hash(world, &found.hash));
        tw_world_destroy(world);
    }
    found.mean = bench_mean(samples, SAMPLES);
    found.p99 = bench_percentile(samples, SAMPLES, 0.99);
    return found;
}

/* The timed steps of a calm fire lie evenly around the radius. */
static tw_world* make_large_fire(setup how) {
    tw_world* world = make_field(how.side, how.threads, 0);
    grow_fire(world, RADIUS - SAMPLES / 2.0 / RATE * SPEED / CELL);
    if (how.has_gusts) {
        blow(world, 3, 0.5F);
        run(world, 10);
    }
    return world;
}

static void calm_on(int side, double target) {
    const costs step = time_steps(make_large_fire, (setup){.side = side, .threads = 1}, bench_thread_seconds);
    double sweep = INFINITY;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        sweep = fmin(sweep, sweep_step_seconds(side, RADIUS) * 1e6);
    }
    printf("calm, radius %d on %d x %d (%llu burning): %.0f us a step, the sweep %.0f us: %.1f times faster, "
           "target %.0f: %s\n",
           RADIUS, side, side, step.burning, step.mean, sweep, sweep / step.mean, target,
           verdict(sweep / step.mean >= target));
}

static void calm(void) {
    calm_on(1024, 5);
    calm_on(4096, 50);
}

static void report_evenness(const char* name, costs step) {
    printf("%s (%llu burning): %.0f us a step, 99th percentile %.0f us: %.2f times the mean, target 2 at most: %s\n",
           name, step.burning, step.mean, step.p99, step.p99 / step.mean, verdict(step.p99 <= 2 * step.mean));
}

static void gusts(void) {
    const setup how = {.side = 4096, .threads = 1, .has_gusts = true};
    report_evenness("gusts on the same fire", time_steps(make_large_fire, how, bench_thread_seconds));
}

static void threads(void) {
    for (int has_gusts = 0; has_gusts < 2; has_gusts++) {
        const costs one = time_steps(make_large_fire, (setup){4096, 1, has_gusts, false}, bench_wall_seconds);
        const costs two = time_steps(make_large_fire, (setup){4096, 2, has_gusts, false}, bench_wall_seconds);
        printf("threads, %s: %.0f us on one and %.0f us on two: %.2f times faster, with the same hash: %s\n",
               has_gusts ? "in gusts" : "calm", one.mean, two.mean, one.mean / two.mean, verdict(one.hash == two.hash));
    }
}

/* A square with so many cells along its side, lit at once and left to burn out and rest. */
static void burn_square(tw_world* world, double corner, int side) {
    tw_shape shape;
    tw_id fire = 0;
    check(tw_shape_rect(&shape, sizeof shape, corner, corner, corner + side * CELL, corner + side * CELL));
    check(tw_fire_ignite(world, &shape, NULL, &fire));
    check(tw_fire_stop(world, fire));
    while (fire_stats(world).active_tiles > 0) {
        run(world, 1);
    }
}

static void memory(void) {
    tw_world* world = make_field(16384, 1, 0);
    const double empty = bytes_in_use(world);
    tw_fire_settings settings;
    check(tw_fire_settings_init(&settings, sizeof settings));
    settings.cell_events = 0;
    check(tw_fire_set_settings(world, &settings));
    grow_fire(world, RADIUS);
    settings.moisture = 1;
    check(tw_fire_set_settings(world, &settings));
    run(world, 30);
    const double each = (bytes_in_use(world) - empty) / (double)fire_stats(world).burnt;
    const double start = bench_thread_seconds();
    run(world, 10);
    const double idle = (bench_thread_seconds() - start) * 1e6 / (10 * RATE);
    printf("an 8 km map: %.0f KB empty; %llu burnt cells take %.2f bytes each, target 4 at most: %s; a step then takes "
           "%.1f us\n",
           empty / 1024, (unsigned long long)fire_stats(world).burnt, each, verdict(each <= 4), idle);
    tw_world_destroy(world);
}

static tw_world* make_smoky_fire(setup how) {
    tw_world* world = make_field(16384, 1, 0.3F);
    if (how.has_scar) {
        burn_square(world, 100, 1000);
        run(world, 120);
    }
    grow_fire(world, 10000 / (2 * PI * 6 * SPEED / CELL) - 10);
    blow(world, 1, 0.5F);
    run(world, 3);
    return world;
}

static void smoke(void) {
    report_evenness("smoke and gusts", time_steps(make_smoky_fire, (setup){0}, bench_thread_seconds));
}

static void rollback_with(setup how) {
    enum { SAVE, STEP, RESTORE, STEP_AGAIN, HASH, PARTS };
    static double samples[PARTS][SAMPLES];
    double medians[PARTS];
    tw_world* world = make_smoky_fire(how);
    for (int i = 0; i < SAMPLES * PARTS; i++) {
        const int part = i % PARTS;
        uint64_t hash = 0;
        const double start = bench_thread_seconds();
        check(part == SAVE      ? tw_checkpoint_save(world, 0)
              : part == RESTORE ? tw_checkpoint_restore(world, 0)
              : part == HASH    ? tw_world_hash(world, &hash)
                                : tw_world_step(world));
        samples[part][i / PARTS] = (bench_thread_seconds() - start) * 1e6;
    }
    for (int part = 0; part < PARTS; part++) {
        medians[part] = bench_percentile(samples[part], SAMPLES, 0.5);
    }
    printf("rollback of that fire%s: a save and a restore %.0f us, a step that copies the tiles it shares %.0f us, "
           "a hash after it %.0f us\n",
           how.has_scar ? " beside a million burnt cells" : "", medians[SAVE] + medians[RESTORE], medians[STEP],
           medians[HASH]);
    tw_world_destroy(world);
}

static void rollback(void) {
    rollback_with((setup){.has_scar = false});
    rollback_with((setup){.has_scar = true});
}

int main(int count, char** arguments) {
    static const struct {
        const char* name;
        void (*run)(void);
    } parts[] = {{"calm", calm},     {"gusts", gusts}, {"threads", threads},
                 {"memory", memory}, {"smoke", smoke}, {"rollback", rollback}};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (count < 2 || strstr(parts[i].name, arguments[1])) {
            parts[i].run();
            fflush(stdout);
        }
    }
    return 0;
}
