/* Behavior trees on the combat workload, on one thread, beside npm's mistreevous. Times are medians of rounds, and
 * include drawing the inputs, writing them and the world's whole step. With an argument it leaves the baseline out. */
#include "combat.h"
#include "timing.h"

#include <stdio.h>
#include <unistd.h>

enum { AGENTS = 10000, MANY_AGENTS = 100000, WARM_UP = 60, ROUNDS = 15, REPEATS = 5, BASELINE_ROUNDS = 5 };

typedef struct figures {
    double nanoseconds; /* these four for each agent and step */
    double starts;
    double ticks;
    double evaluations;
    uint64_t history;
    uint64_t hash;
    uint32_t bytes;
} figures;

static figures measure(uint32_t count, bool caches, bool uses_code) {
    combat fight;
    combat_begin(&fight, count, caches, uses_code);
    for (int step = 0; step < WARM_UP; step++) {
        combat_step(&fight);
    }
    fight.starts = 0;
    figures found = {0};
    double samples[ROUNDS];
    const double share = 1.0 / count / COMBAT_PERIOD;
    for (int round = 0; round < ROUNDS; round++) {
        const double start = bench_thread_seconds();
        for (int step = 0; step < COMBAT_PERIOD; step++) {
            tw_tree_stats stats;
            combat_step(&fight);
            tw_tree_get_stats(fight.world, &stats, sizeof stats);
            found.ticks += (double)stats.ticks * share / ROUNDS;
            found.evaluations += (double)stats.evaluations * share / ROUNDS;
        }
        samples[round] = (bench_thread_seconds() - start) * 1e9 * share;
    }
    tw_tree_info info;
    tw_tree_get_info(fight.world, fight.tree, &info, sizeof info);
    tw_world_hash(fight.world, &found.hash);
    found.nanoseconds = bench_percentile(samples, ROUNDS, 0.5);
    found.starts = (double)fight.starts * share / ROUNDS;
    found.history = fight.history;
    found.bytes = info.agent_bytes;
    combat_end(&fight);
    return found;
}

/* Runs with caching are short, so the two sizes take turns, and a noisy moment cannot fall on only one of them. */
static void measure_cached(figures* few, figures* many) {
    double samples[2][REPEATS];
    for (int i = 0; i < REPEATS; i++) {
        *few = measure(AGENTS, true, false);
        *many = measure(MANY_AGENTS, true, false);
        samples[0][i] = few->nanoseconds;
        samples[1][i] = many->nanoseconds;
    }
    few->nanoseconds = bench_percentile(samples[0], REPEATS, 0.5);
    many->nanoseconds = bench_percentile(samples[1], REPEATS, 0.5);
}

static figures measure_baseline(void) {
    char command[200];
    snprintf(command, sizeof command,
             "{ test -d node_modules || npm install --no-audit --no-fund --silent >&2; } && node baseline.js %d %d %d",
             AGENTS, BASELINE_ROUNDS, COMBAT_PERIOD);
    figures found = {0};
    FILE* output = chdir(BASELINE_FOLDER) == 0 ? popen(command, "r") : NULL;
    if (!output || fscanf(output, "%lf %lf", &found.nanoseconds, &found.starts) != 2) {
        fprintf(stderr, "the baseline did not run; it needs Debian's nodejs and npm\n");
    }
    if (output) {
        pclose(output);
    }
    return found;
}

static void print_row(const char* label, figures row, figures baseline, const char* target) {
    printf("%-36s %9.1f %9.4f %7.3f %12.3f", label, row.nanoseconds, row.starts, row.ticks, row.evaluations);
    if (baseline.nanoseconds > 0) {
        printf(" %7.0fx %s", baseline.nanoseconds / row.nanoseconds, target);
    }
    printf("\n");
    fflush(stdout);
}

int main(int count, char** words) {
    (void)words;
    const figures none = {0};
    const figures baseline = count > 1 ? none : measure_baseline();
    printf("Combat trees, for each agent and step       ns   actions   ticks  evaluations  speed-up\n");
    if (baseline.nanoseconds > 0) {
        printf("%-36s %9.1f %9.4f\n", "mistreevous, 10,000", baseline.nanoseconds, baseline.starts);
    }
    const figures uncached = measure(AGENTS, false, false);
    print_row("caching off, 10,000", uncached, baseline, "(target 60x)");
    figures cached;
    figures many_cached;
    measure_cached(&cached, &many_cached);
    print_row("caching on, 10,000", cached, baseline, "(target 300x)");
    const figures many_uncached = measure(MANY_AGENTS, false, false);
    print_row("caching off, 100,000", many_uncached, none, "");
    print_row("caching on, 100,000", many_cached, none, "");
    const figures coded_uncached = measure(AGENTS, false, true);
    print_row("caching off, 10,000, conditions in C", coded_uncached, baseline, "");
    const figures coded_cached = measure(AGENTS, true, true);
    print_row("caching on, 10,000, conditions in C", coded_cached, baseline, "");

    printf("Cost at 100,000 against 10,000: %.2f with caching off, %.2f with it on (target at most 1.5)\n",
           many_uncached.nanoseconds / uncached.nanoseconds, many_cached.nanoseconds / cached.nanoseconds);
    printf("Tree and blackboard state: %u bytes an agent (target at most 256)\n", cached.bytes);
    const bool agrees = cached.history == uncached.history && cached.hash == uncached.hash &&
                        many_cached.history == many_uncached.history && coded_cached.history == cached.history &&
                        coded_uncached.history == cached.history;
    printf("Starts, finishes and halts with caching on and off: %s\n", agrees ? "the same" : "DIFFERENT");
    return agrees ? 0 : 1;
}
