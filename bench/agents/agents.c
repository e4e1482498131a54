/* What senses and bodies cost on one thread, among hills and walls. Sliced sight is set beside a ray in every step. */
#include "timing.h"

#include <tinderwild/tinderwild.h>

#include <math.h>
#include <stdio.h>

enum { SIDE = 512, SAMPLES = 257, STEPS = 240 };

static void require(tw_result result) {
    if (result < 0) {
        fprintf(stderr, "a call failed: %s\n", tw_result_name(result));
        exit(1);
    }
}

static tw_world* make_land(void) {
    static float heights[SAMPLES][SAMPLES];
    tw_world_def def;
    tw_world* world = NULL;
    require(tw_world_def_init(&def, sizeof def));
    def.size[0] = SIDE;
    def.size[1] = SIDE;
    require(tw_world_create(&def, NULL, &world, NULL));
    for (int z = 0; z < SAMPLES; z++) {
        for (int x = 0; x < SAMPLES; x++) {
            heights[z][x] = (float)(4 * sin(x * 0.07) * cos(z * 0.05));
        }
    }
    require(tw_terrain_set(world, SAMPLES, SAMPLES, heights[0], 0));
    for (int i = 0; i < 600; i++) {
        const double x = i * 197 % SIDE;
        const double z = (i * i * 31 + i * 59) % SIDE;
        tw_shape wall;
        require(tw_shape_line(&wall, sizeof wall, x, z, x + 8 * cos(i), z + 8 * sin(i), 0.5));
        require(tw_ground_paint(world, &wall, tw_id_from_name("stone_wall")));
    }
    return world;
}

static tw_id add_tree(tw_world* world, const char* first, const char* second) {
    tw_tree_builder* builder = NULL;
    tw_id tree = 0;
    require(tw_tree_builder_create(world, &builder));
    require(tw_tree_builder_begin_tree(builder, "Main"));
    require(tw_tree_builder_begin_node(builder, "ReactiveSequence"));
    require(tw_tree_builder_begin_node(builder, first));
    require(tw_tree_builder_end_node(builder));
    require(tw_tree_builder_begin_node(builder, second));
    require(tw_tree_builder_end_node(builder));
    require(tw_tree_builder_end_node(builder));
    require(tw_tree_create(world, NULL, builder, NULL, &tree));
    tw_tree_builder_destroy(builder);
    return tree;
}

static tw_agent_def agent_with(tw_id tree) {
    tw_agent_def def;
    require(tw_agent_def_init(&def, sizeof def));
    def.tree = tree;
    def.sight_cone = (float)(2 * M_PI);
    return def;
}

static void spawn(tw_world* world, tw_agent_def def, double radius, uint32_t count) {
    tw_shape circle;
    require(tw_shape_circle(&circle, sizeof circle, SIDE / 2.0, SIDE / 2.0, radius));
    require(tw_agent_spawn(world, &def, &circle, (float)M_PI, count, NULL));
}

/* Prints a line, destroys the world, and returns the seconds of a mean step. */
static double measure(const char* name, tw_world* world) {
    double seconds[STEPS];
    tw_agent_stats stats;
    require(tw_world_step(world));
    for (int i = 0; i < STEPS; i++) {
        const double start = bench_thread_seconds();
        require(tw_world_step(world));
        seconds[i] = bench_thread_seconds() - start;
    }
    require(tw_agent_get_stats(world, &stats, sizeof stats));
    tw_world_destroy(world);
    const double mean = bench_mean(seconds, STEPS);
    printf("%-40s %9.3f %9.3f %9.1f %9.1f %9u\n", name, mean * 1e3, bench_percentile(seconds, STEPS, 0.99) * 1e3,
           mean * 1e9 / stats.agents, (double)stats.rays / (STEPS + 1), stats.most_rays_in_step);
    return mean;
}

static tw_world* make_guards(uint32_t count, float interval) {
    tw_world* world = make_land();
    tw_agent_def intruder = agent_with(add_tree(world, "AlwaysSuccess", "Wander"));
    tw_agent_def guard = agent_with(add_tree(world, "CanSeeTarget", "Wait"));
    intruder.position[0] = SIDE / 2.0;
    intruder.position[2] = SIDE / 2.0;
    guard.sight_interval = interval;
    require(tw_agent_create(world, &intruder, &guard.target));
    spawn(world, guard, 29, count);
    return world;
}

static tw_world* make_crowd(uint32_t count, const char* action, uint32_t picks) {
    tw_world* world = make_land();
    tw_agent_def def = agent_with(add_tree(world, "AlwaysSuccess", action));
    def.picks_target = picks;
    for (def.team = 1; def.team <= 2; def.team++) {
        spawn(world, def, SIDE / 2.0 - 12, count / 2);
    }
    return world;
}

/* One team in close order, with its enemy out of sight. */
static tw_world* make_army(uint32_t count) {
    tw_world* world = make_land();
    tw_agent_def def = agent_with(add_tree(world, "AlwaysSuccess", "Wait"));
    def.picks_target = 1;
    def.team = 2;
    require(tw_agent_create(world, &def, NULL));
    def.team = 1;
    spawn(world, def, 60, count);
    return world;
}

int main(void) {
    printf("%-40s %9s %9s %9s %9s %9s\n", "", "mean ms", "p99 ms", "ns/agent", "rays", "most rays");
    const double sliced = measure("600 guards at 10 Hz", make_guards(600, 0.1F));
    const double unsliced = measure("600 guards, a ray each in every step", make_guards(600, 0));
    measure("10,000 guards at 10 Hz", make_guards(10000, 0.1F));
    measure("10,000 that wander", make_crowd(10000, "Wander", 0));
    measure("10,000 that wander and pick targets", make_crowd(10000, "Wander", 1));
    measure("10,000 in one army that look for enemies", make_army(10000));
    measure("100,000 that wait", make_crowd(100000, "Wait", 0));
    printf("Slicing is %.1f times faster. Target for 600 guards: at least 95 rays a step, and never more than 110.\n",
           unsliced / sliced);
    return 0;
}
