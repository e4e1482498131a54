/* Fire, smoke, flocks and agents on an 8 km map, on one thread: each alone, all together, and with rollback.
 *
 * Every run goes over the same steps several times from a snapshot, and keeps the least time of each step. The steps do
 * the same work each time, so this leaves out only what other programs on the machine add. */
#include "stage.h"
#include "timing.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { STEPS = 600, SETTLING_STEPS = 30, PASSES = 6, MOST_PHASES = 24, BURNING_AT_START = 9000, ROLLBACKS = 200 };

typedef struct run {
    const char* name;
    unsigned parts;
    tw_world* world;
    void* snapshot;
    uint64_t snapshot_size;
    double steps[STEPS]; /* ms */
    double phases[MOST_PHASES][STEPS];
    double rollbacks[ROLLBACKS];   /* ms for a save and a restore */
    double saved_steps[ROLLBACKS]; /* ms for a step that follows a save, and so copies the tiles that it changes */
    double burning;                /* cells, on average */
} run;

enum { FIRE, FLOCKS, AGENTS, WHOLE, SCARRED, WOODED, RUNS };

static tw_fire_stats fire_of(const tw_world* world) {
    tw_fire_stats stats;
    stage_require(world, tw_fire_get_stats(world, &stats, sizeof stats));
    return stats;
}

static void step_on(tw_world* world, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        stage_require(world, tw_world_step(world));
    }
}

/* The steps that the fire takes to grow to its size. */
static uint32_t find_lead_in(void) {
    tw_world* world = stage_create(STAGE_FIRE);
    uint32_t steps = 0;
    for (; fire_of(world).burning < BURNING_AT_START && steps < 60000; steps++) {
        step_on(world, 1);
    }
    tw_world_destroy(world);
    return steps;
}

static void prepare(run* job, uint32_t lead_in) {
    job->world = stage_create(job->parts);
    step_on(job->world, lead_in);
    stage_require(job->world, tw_snapshot_save(job->world, NULL, 0, &job->snapshot_size));
    job->snapshot = malloc(job->snapshot_size);
    stage_require(job->world, tw_snapshot_save(job->world, job->snapshot, job->snapshot_size, &job->snapshot_size));
}

static void rewind_run(const run* job) {
    stage_require(job->world, tw_snapshot_load(job->world, job->snapshot, job->snapshot_size));
    step_on(job->world, SETTLING_STEPS);
}

static void keep_least(double* least, double seconds, int pass) {
    *least = pass == 0 ? 1000 * seconds : fmin(*least, 1000 * seconds);
}

static uint32_t read_phases(const tw_world* world, tw_phase_time phases[MOST_PHASES]) {
    uint32_t count = 0;
    stage_require(world, tw_world_read_profile(world, 0, MOST_PHASES, phases, sizeof *phases, &count));
    return count;
}

static void time_steps(run* job, int pass) {
    rewind_run(job);
    job->burning = 0;
    for (int i = 0; i < STEPS; i++) {
        const double start = bench_thread_seconds();
        step_on(job->world, 1);
        keep_least(&job->steps[i], bench_thread_seconds() - start, pass);
        tw_phase_time phases[MOST_PHASES];
        for (uint32_t phase = read_phases(job->world, phases); phase-- > 0;) {
            keep_least(&job->phases[phase][i], phases[phase].seconds, pass);
        }
        job->burning += (double)fire_of(job->world).burning / STEPS;
    }
}

/* The three separate worlds, stepped in turn. They share the CPU's caches as the whole does, but not its coupling. */
static void time_in_turn(const run runs[RUNS], double steps[STEPS], int pass) {
    for (int part = FIRE; part <= AGENTS; part++) {
        rewind_run(&runs[part]);
    }
    for (int i = 0; i < STEPS; i++) {
        const double start = bench_thread_seconds();
        for (int part = FIRE; part <= AGENTS; part++) {
            step_on(runs[part].world, 1);
        }
        keep_least(&steps[i], bench_thread_seconds() - start, pass);
    }
}

/* Saves, steps, restores and steps again, as a peer does whose every guess is wrong. */
static void time_rollbacks(run* job, int pass) {
    rewind_run(job);
    for (int i = 0; i < ROLLBACKS; i++) {
        const double start = bench_thread_seconds();
        stage_require(job->world, tw_checkpoint_save(job->world, 0));
        const double saved = bench_thread_seconds();
        step_on(job->world, 1);
        const double stepped = bench_thread_seconds();
        stage_require(job->world, tw_checkpoint_restore(job->world, 0));
        keep_least(&job->rollbacks[i], bench_thread_seconds() - stepped + saved - start, pass);
        keep_least(&job->saved_steps[i], stepped - saved, pass);
        step_on(job->world, 1);
    }
    stage_require(job->world, tw_checkpoint_clear(job->world, 0));
}

static double mean_step(const run* job) {
    return bench_mean(job->steps, STEPS);
}

static double mean_rollback(const run* job) {
    return bench_mean(job->rollbacks, ROLLBACKS);
}

static void print_runs(run runs[RUNS]) {
    printf("%-28s %8s %8s %8s %10s %10s %9s %9s\n", "ms, on one thread", "mean", "p99", "max", "rollback", "saved step",
           "burning", "burnt");
    for (run* job = runs; job < runs + RUNS; job++) {
        const double p99 = bench_percentile(job->steps, STEPS, 0.99);
        printf("%-28s %8.3f %8.3f %8.3f %10.3f %10.3f %9.0f %9llu\n", job->name, mean_step(job), p99,
               job->steps[STEPS - 1], mean_rollback(job), bench_mean(job->saved_steps, ROLLBACKS), job->burning,
               (unsigned long long)fire_of(job->world).burnt);
    }
}

static void print_phases(const run runs[RUNS]) {
    tw_phase_time phases[MOST_PHASES];
    const uint32_t count = read_phases(runs[WHOLE].world, phases);
    printf("\n%-28s %8s %8s\n", "mean ms of each phase", "alone", "together");
    for (uint32_t phase = 0; phase < count; phase++) {
        double alone = 0;
        for (int i = FIRE; i <= AGENTS; i++) {
            alone += bench_mean(runs[i].phases[phase], STEPS);
        }
        printf("%-28s %8.3f %8.3f\n", phases[phase].name, alone, bench_mean(runs[WHOLE].phases[phase], STEPS));
    }
}

static void print_target(const char* name, double measured, double target) {
    printf("%-58s %8.2f %8.2f  %s\n", name, measured, target, measured <= target ? "met" : "MISSED");
}

static void print_targets(run runs[RUNS]) {
    const double whole = mean_step(&runs[WHOLE]);
    const double sum = mean_step(&runs[FIRE]) + mean_step(&runs[FLOCKS]) + mean_step(&runs[AGENTS]);
    printf("\n%-58s %8s %8s\n", "target", "measured", "at most");
    print_target("the whole step over the sum of the three alone", whole / sum, 1.25);
    print_target("its 99th percentile over its mean", bench_percentile(runs[WHOLE].steps, STEPS, 0.99) / whole, 2);
    print_target("a save and a restore over a step", mean_rollback(&runs[WHOLE]) / whole, 1);
    print_target("the same with a million burnt cells, over without",
                 mean_rollback(&runs[SCARRED]) / mean_rollback(&runs[WHOLE]), 1.2);
    print_target("the whole step in ms", whole, 2);
}

int main(void) {
    static run runs[RUNS] = {
        {.name = "fire and smoke", .parts = STAGE_FIRE},
        {.name = "10,000 flock members", .parts = STAGE_FLOCKS},
        {.name = "1,000 agents", .parts = STAGE_AGENTS},
        {.name = "all three", .parts = STAGE_WHOLE},
        {.name = "all, a million burnt cells", .parts = STAGE_WHOLE | STAGE_SCAR},
        {.name = "fire, 10,000 idle trees", .parts = STAGE_FIRE | STAGE_TREES},
    };
    const uint32_t lead_in = find_lead_in();
    for (int i = 0; i < RUNS; i++) {
        prepare(&runs[i], lead_in);
    }
    static double in_turn[STEPS];
    for (int pass = 0; pass < PASSES; pass++) {
        time_in_turn(runs, in_turn, pass);
        for (int i = 0; i < RUNS; i++) {
            time_rollbacks(&runs[i], pass);
            time_steps(&runs[i], pass);
        }
    }
    print_runs(runs);
    print_phases(runs);
    print_targets(runs);
    printf("\nThe three alone, stepped in turn so that they share the caches, take %.3f ms; the whole is %.2f times "
           "that.\n",
           bench_mean(in_turn, STEPS), mean_step(&runs[WHOLE]) / bench_mean(in_turn, STEPS));
    for (int i = 0; i < RUNS; i++) {
        tw_world_destroy(runs[i].world);
        free(runs[i].snapshot);
    }
    return 0;
}
