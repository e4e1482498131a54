/* 3,000 fish form a tornado. A game that draws at 144 Hz copies them into its instance buffer in each frame. */
#include "example.h"

#include <math.h>

enum { FISH = 3000, FRAME_RATE = 144 };

static tw_id create_tornado(tw_world* world) {
    tw_flock_def def;
    tw_flock_def_preset(&def, sizeof def, TW_FLOCK_FISH);
    def.count = FISH;
    def.vortex_radius = 8;
    def.vortex_height = 12;
    tw_id flock = 0;
    tw_flock_create(world, &def, &flock);
    return flock;
}

int main(void) {
    static tw_flock_instance instances[FISH]; /* in a game, this is mapped GPU memory */
    tw_world* world = create_world(0);
    const tw_id flock = create_tornado(world);

    uint32_t count = 0;
    for (int frame = 0; frame < 20 * FRAME_RATE; frame++) {
        float fraction = 0;
        tw_world_advance(world, 1.0 / FRAME_RATE, 4, NULL, &fraction);
        tw_flock_read_instances(world, flock, NULL, fraction, 0, FISH, instances, 0, &count);
    }
    tw_world_destroy(world);

    float radius = 0;
    for (uint32_t i = 0; i < count; i++) {
        radius += hypotf(instances[i].position[0], instances[i].position[2]) / FISH;
    }
    printf("%u fish circle at %.1f m from the axis\n", count, (double)radius);
    return fabsf(radius - 8) < 1 ? 0 : 1;
}
