/* A host for the tests: a device with the validation layers on, synchronization included, and one world on it. */
#ifndef TW_TESTS_VULKAN_RIG_H
#define TW_TESTS_VULKAN_RIG_H

#include "flock/flocking.h"

#include <tinderwild/vulkan.h>

enum { GROUND_SIZE = 128, ALOFT = 100 /* m, a height at which the ground is of no concern */ };

typedef struct test_rig {
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkCommandPool pool;
    tw_gpu_def def; /* has the device */
    tw_world* world;
    tw_gpu* gpu;
    uint32_t complaints; /* warnings and errors of the layers */
} test_rig;

extern test_rig rig;

/* Fixtures of a group. Building the kernels is slow on a software device, so its tests share them. */
int open_rig(void** state);
int close_rig(void** state);

/* Removes all flocks from the GPU, empties the world, and fails if the layers have said anything. */
int reset_rig(void** state);

#define RIG_TEST(name) cmocka_unit_test_teardown(name, reset_rig)

/* Makes the rig's world a copy of another, and destroys that. */
void load_into_rig(tw_world* other);

/* A cosmetic flock that spawns about its home, in the middle of the ground at a height. */
tw_flock_def cosmetic_flock(uint32_t kind, uint32_t count, double height);

tw_id add_route(tw_id flock, uint32_t mode, float share, const double* points, uint32_t count);
void add_to_gpu(tw_id flock);

/* Steps the world and the GPU together. */
void run_on_gpu(uint32_t steps);

/* Removes a flock from the GPU, and reads it as read_school does. */
school take_from_gpu(tw_id flock, int slot);

#endif
