/* A material map, painted at the start and again by the timeline, and then as a splat map and with blended colors. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    run_scene_with(
        loader_with_picture("land.png", bytes, size),
        "terrain: {size: [16, 16]}\n"
        "fire: {areas: [{image: land.png, tolerance: 200, key: &key {'000': oil, 'fff': keep}}]}\n"
        "timeline: [{at: 0, paint: {image: land.png, rect: [[-3, 2], [9, 30]], tolerance: 255, key: *key}}]\n",
        1);
    run_scene_with(loader_with_picture("land.png", bytes, size),
                   "terrain: {size: [16, 16]}\n"
                   "fire: {areas: [{image: land.png, channels: [hay, keep, oil, none]},\n"
                   "               {image: land.png, key: {'000': oil, 'f00': hay, 'fff': keep}}]}\n",
                   0);
    return 0;
}
