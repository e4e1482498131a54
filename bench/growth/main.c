/* growth [CASE]... times every kind of object, alone and beside every other kind, in a small world and in one with ten
 * times the area and the objects. It prints how many times as much each phase costs there, and fails if any is over 15.
 * A case is `crate`, or `crate+fire` for crates among fires. Patterns such as `crate*` and `*+fire` select several. */
#include "trial.h"

#include <fnmatch.h>
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SCALE = 10, MOST_RATIO = 15, SMALL_REPEATS = 2, MOST_LARGE_REPEATS = 4, SIZE_ALONE = 3 };

/* Below this a ratio says more about the clock and the caches than about the work. */
static const double least_seconds = 20e-6;

static void keep_least(timings* least, timings other) {
    for (uint32_t i = 0; i < other.count; i++) {
        least->seconds[i] = fmin(least->seconds[i], other.seconds[i]);
    }
}

static bool is_over(const timings* small, const timings* large, uint32_t phase) {
    return large->seconds[phase] > MOST_RATIO * fmax(small->seconds[phase], least_seconds);
}

static uint32_t count_over(const timings* small, const timings* large) {
    uint32_t over = 0;
    for (uint32_t phase = 0; phase < small->count; phase++) {
        over += is_over(small, large, phase);
    }
    return over;
}

/* Noise only adds time, so the large world runs again only while it seems too slow. */
static bool run_case(const char* name, const kind* timed, const kind* beside) {
    const uint32_t size = beside ? 1 : SIZE_ALONE;
    timings small = run_trial(timed, beside, size);
    for (uint32_t repeat = 1; repeat < SMALL_REPEATS; repeat++) {
        keep_least(&small, run_trial(timed, beside, size));
    }
    timings large = run_trial(timed, beside, size * SCALE);
    for (uint32_t repeat = 1; repeat < MOST_LARGE_REPEATS && count_over(&small, &large) > 0; repeat++) {
        keep_least(&large, run_trial(timed, beside, size * SCALE));
    }
    const bool passes = count_over(&small, &large) == 0;
    printf("%-4s %-30s", passes ? "ok" : "OVER", name);
    for (uint32_t phase = 0; phase < small.count; phase++) {
        printf("  %s %.1f", small.names[phase], large.seconds[phase] / small.seconds[phase]);
        if (is_over(&small, &large, phase)) {
            printf(" (!, %.1f ms)", large.seconds[phase] * 1e3);
        }
    }
    printf("\n");
    fflush(stdout);
    return passes;
}

static bool is_selected(const char* name, char** patterns) {
    bool matches = !patterns[0];
    for (; *patterns; patterns++) {
        matches = matches || fnmatch(*patterns, name, 0) == 0;
    }
    return matches;
}

static bool covers_every_table(void) {
    bool covers = true;
    tw_table_info table;
    uint32_t count = 0;
    for (uint32_t first = 0; tw_table_list(first, 1, &table, sizeof table, &count) >= 0 && count > 0; first++) {
        uint32_t i = 0;
        while (i < kind_count && !(kinds[i].table && strcmp(kinds[i].table, table.name) == 0)) {
            i++;
        }
        if (i == kind_count) {
            printf("The table '%s' has no row in bench/growth/kinds.c\n", table.name);
            covers = false;
        }
    }
    return covers;
}

static bool meet(const kind* timed, const kind* beside) {
    return timed != beside && beside->count > 1 && !(beside->flags & IS_QUERY) &&
           !((timed->flags | beside->flags) & IS_ALONE);
}

int main(int argument_count, char** arguments) {
    (void)argument_count;
    /* Otherwise only the large world would pay for fresh pages from the system. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
    uint32_t cases = 0;
    uint32_t failures = 0;
    for (uint32_t other = 0; other <= kind_count; other++) {
        const kind* beside = other > 0 ? &kinds[other - 1] : NULL;
        for (const kind* timed = kinds; timed < kinds + kind_count; timed++) {
            char name[64];
            snprintf(name, sizeof name, "%s%s%s", timed->name, beside ? "+" : "", beside ? beside->name : "");
            if ((!beside || meet(timed, beside)) && is_selected(name, arguments + 1)) {
                cases++;
                failures += !run_case(name, timed, beside);
            }
        }
    }
    printf("%u of %u cases cost over %d times as much at %d times the size\n", failures, cases, MOST_RATIO, SCALE);
    return covers_every_table() && cases > 0 && failures == 0 ? 0 : 1;
}
