#include "results.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>

#define SHORTEST_TIME 1e-8
#define BUCKETS_PER_DOUBLING 128.0

typedef struct report {
    tw_world_stats world;
    tw_fire_stats fire;
    tw_agent_stats agents;
    char hash[17];
    uint32_t flock_count;
    uint64_t member_count;
    double cell_area;
    double mean_ms;
    double p99_ms;
    double max_ms;
} report;

void step_times_add(step_times* times, double seconds) {
    const double bucket = log2(fmax(seconds / SHORTEST_TIME, 1)) * BUCKETS_PER_DOUBLING;
    times->buckets[(size_t)fmin(bucket, TIME_BUCKETS - 1)]++;
    times->count++;
    times->total += seconds;
    times->longest = fmax(times->longest, seconds);
}

static double percentile_99(const step_times* times) {
    uint64_t longer = 0;
    size_t bucket = TIME_BUCKETS - 1;
    while (bucket > 0 && (longer += times->buckets[bucket]) <= times->count / 100) {
        bucket--;
    }
    return fmin(SHORTEST_TIME * exp2((double)(bucket + 1) / BUCKETS_PER_DOUBLING), times->longest);
}

const tw_id* list_objects(const tw_world* world, const char* table, tw__buffer* ids, uint32_t* out_count) {
    *out_count = 0;
    tw_object_list(world, table, 0, 0, NULL, out_count);
    tw_id* listed = tw__buffer_add(ids, NULL, *out_count * sizeof *listed);
    if (!listed || tw_object_list(world, table, 0, *out_count, listed, out_count) < 0) {
        *out_count = 0;
    }
    return listed;
}

static report gather(tw_world* world, const step_times* times) {
    report figures = {.mean_ms = times->count ? 1000 * times->total / (double)times->count : 0,
                      .p99_ms = 1000 * percentile_99(times),
                      .max_ms = 1000 * times->longest};
    tw_world_def def;
    uint64_t hash = 0;
    tw_world_get_def(world, &def, sizeof def);
    tw_world_hash(world, &hash);
    tw_world_get_stats(world, &figures.world, sizeof figures.world);
    tw_fire_get_stats(world, &figures.fire, sizeof figures.fire);
    tw_agent_get_stats(world, &figures.agents, sizeof figures.agents);
    snprintf(figures.hash, sizeof figures.hash, "%016" PRIx64, hash);
    figures.cell_area = def.cell_size * def.cell_size;
    tw__buffer ids = {0};
    const tw_id* flocks = list_objects(world, "flock", &ids, &figures.flock_count);
    for (uint32_t i = 0; i < figures.flock_count; i++) {
        tw_flock_info info = {0};
        tw_flock_get_info(world, flocks[i], &info, sizeof info);
        figures.member_count += info.member_count;
    }
    tw__buffer_free(&ids);
    return figures;
}

static const char* plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static void print_summary(const report* figures, const char* device) {
    const tw_world_stats* world = &figures->world;
    const tw_fire_stats* fire = &figures->fire;
    printf("time    %.2f s, after %" PRIu64 " step%s\n", world->time, world->step, plural(world->step));
    printf("step    %.3f ms mean, %.3f p99, %.3f max (%s, %u thread%s%s%s)\n", figures->mean_ms, figures->p99_ms,
           figures->max_ms, tw_simd_name(world->simd), world->thread_count, plural(world->thread_count),
           device ? ", " : "", device ? device : "");
    if (fire->ignitions > 0) {
        printf("fire    %" PRIu64 " cell%s burning and %" PRIu64 " burnt, %.0f m2 in all\n", fire->burning,
               plural(fire->burning), fire->burnt, (double)(fire->burning + fire->burnt) * figures->cell_area);
    }
    if (figures->flock_count > 0) {
        printf("flocks  %" PRIu64 " member%s in %u flock%s\n", figures->member_count, plural(figures->member_count),
               figures->flock_count, plural(figures->flock_count));
    }
    if (figures->agents.agents > 0) {
        printf("agents  %u, with %" PRIu64 " sight ray%s, at most %u in a step\n", figures->agents.agents,
               figures->agents.rays, plural(figures->agents.rays), figures->agents.most_rays_in_step);
    }
    printf("hash    %s\n", figures->hash);
}

static double rounded(double milliseconds) {
    return round(milliseconds * 1e4) / 1e4;
}

static bool print_json(const report* figures, const char* device) {
    const tw_world_stats* world = &figures->world;
    /* clang-format off */
    json_t* object = json_pack(
        "{sI sf ss ss si ss* s{sfsfsf} s{sIsIsi} s{sIsi} s{si} s{sIsi} sI}",
        "steps", (json_int_t)world->step,
        "time", world->time,
        "hash", figures->hash,
        "simd", tw_simd_name(world->simd),
        "threads", (int)world->thread_count,
        "gpu", device,
        "step_ms", "mean", rounded(figures->mean_ms), "p99", rounded(figures->p99_ms),
                   "max", rounded(figures->max_ms),
        "fire", "burning", (json_int_t)figures->fire.burning, "burnt", (json_int_t)figures->fire.burnt,
                "fires", (int)figures->fire.fires,
        "flocks", "members", (json_int_t)figures->member_count, "count", (int)figures->flock_count,
        "agents", "count", (int)figures->agents.agents,
        "rays", "total", (json_int_t)figures->agents.rays, "max_per_step", (int)figures->agents.most_rays_in_step,
        "memory_bytes", (json_int_t)world->bytes_in_use);
    /* clang-format on */
    return print_json_and_free(object);
}

bool print_report(tw_world* world, const step_times* times, const char* device, bool as_json) {
    const report figures = gather(world, times);
    if (as_json) {
        return print_json(&figures, device);
    }
    print_summary(&figures, device);
    return true;
}
