/* The time of each kernel of a flock on the GPU, from the device's timestamps. The flock is that of the CPU's
 * benchmark: members start evenly spread with about 20 neighbors each, and move slowly enough to stay so. Each figure
 * is a median.
 *
 * Usage: gpu [MEMBERS]... */
#include "timing.h"

#include <tinderwild/tinderwild.h>
#include <tinderwild/vulkan.h>

#include <math.h>
#include <stdio.h>

#define NEIGHBORS 20.0
#define AIM_MEMBERS 1000000

enum { MOST_PHASES = 16, MOST_SAMPLES = 200, SOFTWARE_SAMPLES = 5 };

static tw_error error;

static void require(tw_result result, const char* what) {
    if (result < 0) {
        fprintf(stderr, "gpu: %s failed: %s\n", what, error.message[0] ? error.message : tw_result_name(result));
        exit(1);
    }
}

static tw_id add_cube(tw_world* world, uint32_t count) {
    const double side = cbrt(count * (4 * M_PI / 3) / NEIGHBORS);
    tw_flock_def def;
    tw_id flock = 0;
    tw_flock_def_init(&def, sizeof def);
    def.count = count;
    def.cosmetic = 1;
    def.speed = 0.2F;
    def.turn_rate = 3;
    def.spawn_shape = TW_SPAWN_BOX;
    for (int axis = 0; axis < 3; axis++) {
        def.spawn_box[axis] = -side / 2;
        def.spawn_box[3 + axis] = side / 2;
    }
    require(tw_flock_create(world, &def, &flock), "creating a flock");
    return flock;
}

/* Steps, fills the instances without copying any back, and returns the number of phases. */
static uint32_t run_frame(tw_world* world, tw_gpu* gpu, tw_id flock, tw_phase_time phases[MOST_PHASES]) {
    uint32_t count = 0;
    require(tw_world_step(world), "a step");
    require(tw_gpu_run_steps(gpu, 1, &error), "a step");
    require(tw_gpu_read_instances(gpu, flock, NULL, 0.5F, 0, 0, NULL, 0, &count, &error), "filling instances");
    require(tw_gpu_read_profile(gpu, 0, MOST_PHASES, phases, sizeof *phases, &count, &error), "reading timestamps");
    return count;
}

static void measure(tw_world* world, tw_gpu* gpu, uint32_t members) {
    static double samples[MOST_PHASES + 1][MOST_SAMPLES];
    tw_phase_time phases[MOST_PHASES];
    tw_gpu_info info;
    const tw_id flock = add_cube(world, members);
    require(tw_gpu_add_flock(gpu, flock, &error), "adding a flock");
    tw_gpu_get_info(gpu, &info, sizeof info);

    /* The first steps put the members in order, fit the grid and raise the device's clock. */
    const int sample_count = info.is_software ? SOFTWARE_SAMPLES : MOST_SAMPLES;
    uint32_t phase_count = 0;
    for (int i = -sample_count / 2; i < sample_count; i++) {
        const int sample = i < 0 ? 0 : i;
        phase_count = run_frame(world, gpu, flock, phases);
        samples[MOST_PHASES][sample] = 0;
        for (uint32_t k = 0; k < phase_count; k++) {
            samples[k][sample] = phases[k].seconds * 1e3;
            samples[MOST_PHASES][sample] += samples[k][sample];
        }
    }

    printf("\n%u members, %.0f bytes each on the device\n", members, (double)info.device_bytes / members);
    for (uint32_t k = 0; k < phase_count; k++) {
        printf("  %-12s %10.3f ms\n", phases[k].name, bench_percentile(samples[k], sample_count, 0.5));
    }
    printf("  %-12s %10.3f ms%s\n", "all", bench_percentile(samples[MOST_PHASES], sample_count, 0.5),
           members == AIM_MEMBERS ? "   (the aim on an H100-class card is under 1 ms)" : "");
    require(tw_flock_destroy(world, flock), "destroying a flock");
    require(tw_gpu_remove_flock(gpu, flock, &error), "removing a flock");
}

int main(int argc, char** argv) {
    tw_world* world = NULL;
    tw_gpu* gpu = NULL;
    tw_gpu_def def;
    tw_gpu_info info;
    tw_gpu_def_init(&def, sizeof def);
    def.profile = 1;
    require(tw_world_create(NULL, NULL, &world, &error), "creating a world");
    require(tw_gpu_create(world, &def, &gpu, &error), "opening a device");
    tw_gpu_get_info(gpu, &info, sizeof info);
    printf("Device: %s%s\n", info.device_name,
           info.is_software ? "\nThis device is software on the CPU. These are not the figures of a GPU." : "");

    for (uint32_t members = AIM_MEMBERS / 100; argc == 1 && members <= AIM_MEMBERS; members *= 10) {
        measure(world, gpu, members);
    }
    for (int i = 1; i < argc; i++) {
        char* end = NULL;
        const unsigned long members = strtoul(argv[i], &end, 10);
        if (*end || members == 0 || members > TW_MAX_FLOCK_MEMBERS) {
            fprintf(stderr, "gpu: '%s' is not a number of members from 1 to %d\n", argv[i], TW_MAX_FLOCK_MEMBERS);
            return 2;
        }
        measure(world, gpu, (uint32_t)members);
    }
    tw_gpu_destroy(gpu);
    tw_world_destroy(world);
    return 0;
}
