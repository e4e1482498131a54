/* Snapshots and baked scenes, past the checksum. */
#include "stored.h"

size_t LLVMFuzzerMutate(uint8_t* bytes, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t* bytes, size_t size, size_t most, unsigned seed);

enum { MOST_PARTS = 64, WINDOW = 8 };

/* Where each system's state and working state begin and end. */
static size_t find_parts(const uint8_t* bytes, size_t size, size_t parts[MOST_PARTS][2]) {
    size_t count = 0;
    size_t place = sizeof(tw__envelope) + sizeof(tw_world_def) + 8;
    for (int part = 0; part < MOST_PARTS && place + 12 < size; part++) {
        uint32_t length = 0;
        place += part % 2 == 0 ? 8 : 0;
        memcpy(&length, bytes + place, sizeof length);
        parts[count][0] = place + 4;
        parts[count][1] = length;
        place += 4 + (size_t)length;
        count += length > WINDOW && place <= size;
    }
    return count;
}

/* A change of length only fails the first check, and most bytes are tiles. So this changes a few bytes in place, in a
 * part that is picked without regard to its size, and more often near a part's start and near bytes that are not 0. */
size_t LLVMFuzzerCustomMutator(uint8_t* bytes, size_t size, size_t most, unsigned seed) {
    size_t parts[MOST_PARTS][2];
    const size_t count = find_parts(bytes, size, parts);
    if (count == 0 || rand_r(&seed) % 50 == 0) {
        return LLVMFuzzerMutate(bytes, size, most);
    }
    const size_t* part = parts[(size_t)rand_r(&seed) % count];
    size_t place = 0;
    for (int tries = 0; tries < 4 && (place == 0 || bytes[place] == 0); tries++) {
        const size_t reach = rand_r(&seed) % 3 == 0 && part[1] > 600 ? 512 : part[1] - WINDOW;
        place = rand_r(&seed) % 20 == 0 ? 12 + (size_t)rand_r(&seed) % 76 : part[0] + (size_t)rand_r(&seed) % reach;
    }
    LLVMFuzzerMutate(bytes + place, WINDOW, WINDOW);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    tw_world* world = create_world();
    uint8_t* snapshot = resealed(bytes, size);
    const bool is_taken = tw_snapshot_load(world, snapshot, size) >= 0;
    free(snapshot);
    if (is_taken) {
        use_and_destroy(world);
    } else {
        tw_world_destroy(world);
    }
    return 0;
}
