/* What the fuzz targets of stored formats share. */
#ifndef TW_TESTS_FUZZ_STORED_H
#define TW_TESTS_FUZZ_STORED_H

#include "base/serial/envelope.h"
#include "fuzz.h"

static inline tw_world* create_world(void) {
    static uint64_t budget;
    const tw_world_hooks hooks = hooks_with_budget(&budget);
    tw_world* world = NULL;
    require(tw_world_create(NULL, &hooks, &world, NULL) == TW_OK);
    return world;
}

/* A running world with every system in it, from the snapshot that TW_SAMPLE names. */
static inline tw_world* create_sample_world(void) {
    static uint8_t sample[1 << 21];
    static uint64_t size;
    require(size > 0 || tw_file_load(getenv("TW_SAMPLE"), sample, sizeof sample, &size, NULL) == TW_OK);
    tw_world* world = create_world();
    require(tw_snapshot_load(world, sample, size) == TW_OK);
    return world;
}

/* A copy to free, whose size and checksum are made right so that the reader gets past them. */
static inline uint8_t* resealed(const uint8_t* bytes, size_t size) {
    uint8_t* copy = memcpy(malloc(size), bytes, size);
    const uint64_t contents = size - sizeof(tw__envelope);
    if (size >= sizeof(tw__envelope)) {
        memcpy(copy + offsetof(tw__envelope, size), &contents, sizeof contents);
        tw__envelope_checksum(copy, size);
    }
    return copy;
}

/* Whatever a world has accepted, it must be able to step, save, roll back, read and draw. */
static inline void use_and_destroy(tw_world* world) {
    const double camera[3] = {20, 10, 20};
    uint64_t hash = 0;
    uint32_t count = 0;
    tw_view* view = NULL;
    tw_world_hash(world, &hash);
    tw_checkpoint_save(world, 0);
    require(tw_world_advance(world, 10, 7, NULL, NULL) >= 0);
    require_snapshot_loads(world);
    tw_checkpoint_restore(world, 0);
    tw_view_create(world, NULL, &view);
    tw_view_update(view, camera, 0.1F);
    tw_view_destroy(view);
    tw_fire_read_scar(world, NULL, 0, 0, NULL, 0, &count);
    tw_fire_put_out(world, 0);
    tw_agent_destroy(world, tw_id_from_name("player"));
    require(tw_world_step(world) >= 0);
    tw_world_destroy(world);
}

#endif
