/* What a frame's render data costs beside the step that it shows, with about 10,000 burning cells. */
#include "timing.h"

#include <tinderwild/tinderwild.h>

#include <stdio.h>

enum { FRAMES = 200, TEXELS = 1024 };

typedef struct costs {
    double step, view, burn_map, after_rollback; /* s, the mean of a frame */
    tw_fire_stats fire;
} costs;

static void run_steps(tw_world* world, int count) {
    for (int step = 0; step < count; step++) {
        tw_world_step(world);
    }
}

static tw_world* make_fire(double size, int has_scar) {
    tw_world_def def;
    tw_world_def_init(&def, sizeof def);
    def.size[0] = def.size[1] = size;
    tw_world* world = NULL;
    tw_world_create(&def, NULL, &world, NULL);
    tw_shape shape;
    if (has_scar) {
        tw_fire_def limited;
        tw_fire_def_init(&limited, sizeof limited);
        limited.max_time = 1;
        tw_shape_rect(&shape, sizeof shape, 1000, 1000, 1500, 1500);
        tw_fire_ignite(world, &shape, &limited, NULL);
        run_steps(world, 1500);
    }
    tw_shape_ring(&shape, sizeof shape, 120, 120, 32, 32, 0.5);
    tw_fire_ignite(world, &shape, NULL, NULL);
    run_steps(world, 400);
    return world;
}

static double lap(double* start) {
    const double before = *start;
    *start = bench_thread_seconds();
    return (*start - before) / FRAMES;
}

static costs measure(double size, int has_scar) {
    tw_world* world = make_fire(size, has_scar);
    tw_view* view = NULL;
    tw_burn_map* map = NULL;
    tw_burn_map_def def;
    tw_view_create(world, NULL, &view);
    tw_burn_map_def_fit(world, TEXELS, &def, sizeof def);
    tw_burn_map_create(world, &def, &map);
    tw_burn_map_update(map);
    costs sum = {0};
    for (int frame = 0; frame < FRAMES; frame++) {
        double start = bench_thread_seconds();
        tw_world_step(world);
        sum.step += lap(&start);
        tw_view_update(view, (double[]){75 + 0.05 * frame, 2, 120}, 1.0F / 60);
        sum.view += lap(&start);
        tw_burn_map_update(map);
        sum.burn_map += lap(&start);
    }
    tw_fire_get_stats(world, &sum.fire, sizeof sum.fire);
    for (int frame = 0; frame < FRAMES; frame++) {
        tw_checkpoint_save(world, 0);
        tw_checkpoint_restore(world, 0);
        tw_world_step(world);
        double start = bench_thread_seconds();
        tw_burn_map_update(map);
        sum.after_rollback += lap(&start);
    }
    tw_burn_map_destroy(map);
    tw_view_destroy(view);
    tw_world_destroy(world);
    return sum;
}

static void report(const char* name, costs cost) {
    printf("%-18s %8llu %9llu %8.3f %8.3f %9.3f %15.3f\n", name, (unsigned long long)cost.fire.burning,
           (unsigned long long)cost.fire.burnt, 1e3 * cost.step, 1e3 * cost.view, 1e3 * cost.burn_map,
           1e3 * cost.after_rollback);
}

int main(void) {
    printf("Milliseconds a frame, one thread. The burn map covers the whole ground in at most %d texels a side.\n",
           TEXELS);
    printf("%-18s %8s %9s %8s %8s %9s %15s\n", "ground", "burning", "burnt", "step", "view", "burn map",
           "after rollback");
    report("256 m", measure(256, 0));
    report("8 km", measure(8000, 0));
    report("8 km, with a scar", measure(8000, 1));
    return 0;
}
