/* An ESRI ASCII grid, as meters and as shares of a range. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    run_terrain_with(loader_with("hills.asc", bytes, size),
                     size % 2 ? "heightmap: hills.asc, height_scale: 2, missing_height: 0"
                              : "heightmap: hills.asc, height_range: [-50, 50]");
    return 0;
}
