/* A heightmap, as a PNG or as raw samples, with a fire on it. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    run_scene_with(loader_with_picture("hills.raw", bytes, size),
                   "step_rate: 2\n"
                   "terrain: {size: [16, 16], heightmap: hills.raw, height_range: [-50, 50]}\n"
                   "timeline: [{at: 0, ignite: {point: [8, 8]}}]\n",
                   2);
    return 0;
}
