/* The hash of the state: what each system would save, less its working state. */
#include "world/world.h"

#include "base/math/random.h"
#include "base/params/output.h"

void tw__system_hashes(tw_world* world, uint64_t hashes[TW__SYSTEM_COUNT]) {
    const uint64_t mode = tw__float_mode_enter();
    for (uint32_t i = 0; i < TW__SYSTEM_COUNT; i++) {
        tw__archive archive = tw__archive_for_hashing(world);
        if (world->systems[i]->transfer_state) {
            world->systems[i]->transfer_state(world, &archive);
        }
        hashes[i] = archive.hash;
    }
    tw__float_mode_leave(mode);
}

tw_result tw_world_hash(tw_world* world, uint64_t* out_hash) {
    TW__TRY(tw__require(world, out_hash, "out_hash"));
    TW__TRY(tw__require_idle(world));
    uint64_t hashes[TW__SYSTEM_COUNT];
    tw__system_hashes(world, hashes);
    *out_hash = tw__hash_bytes(0, hashes, sizeof hashes);
    return TW_OK;
}

tw_result tw_world_read_hashes(tw_world* world, uint32_t first, uint32_t capacity, tw_system_hash* hashes,
                               uint32_t hash_size, uint32_t* out_count) {
    TW__TRY(tw__require_idle(world));
    uint64_t values[TW__SYSTEM_COUNT];
    tw_system_hash named[TW__SYSTEM_COUNT] = {0};
    tw__system_hashes(world, values);
    for (uint32_t i = 0; i < TW__SYSTEM_COUNT; i++) {
        memcpy(named[i].name, world->systems[i]->name, strlen(world->systems[i]->name));
        named[i].hash = values[i];
    }
    return tw__give_items(world, named, TW__SYSTEM_COUNT, sizeof *named, first, capacity, hashes, hash_size, out_count);
}
