/* A heightmap with keys that state its form. The first three bytes choose those, and the rest is the file. */
#include "files/image/heightmap.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    if (size < 3) {
        return 0;
    }
    const char* format = TW__HEIGHT_FORMAT_NAMES;
    for (int i = 0; i < bytes[0] % 16 && strchr(format, ' '); i++) {
        format = strchr(format, ' ') + 1;
    }
    char stated_size[48] = "";
    if (bytes[1] > 0) {
        snprintf(stated_size, sizeof stated_size, ", heightmap_size: [%u, %u]", bytes[1], bytes[2]);
    }
    char keys[256];
    snprintf(keys, sizeof keys, "heightmap: hills.raw, heightmap_format: %.*s, %s%s%s", (int)strcspn(format, ","),
             format, bytes[0] & 16 ? "height_range: [-50, 50]" : "height_scale: 1e5",
             bytes[0] & 32 ? ", missing_height: 1" : "", stated_size);
    run_terrain_with(loader_with_picture("hills.raw", bytes + 3, size - 3), keys);
    return 0;
}
