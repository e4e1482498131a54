/* A heightmap, as a PNG or as raw samples, with a fire on it. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    run_terrain_with(loader_with_picture("hills.raw", bytes, size), "heightmap: hills.raw, height_range: [-50, 50]");
    return 0;
}
