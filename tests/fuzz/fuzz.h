/* What the fuzz targets share. scripts/fuzz makes a libFuzzer program of each C file of this folder. */
#ifndef TW_TESTS_FUZZ_H
#define TW_TESTS_FUZZ_H

#include <tinderwild/files.h>
#include <tinderwild/tinderwild.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size);

static inline void require(bool holds) {
    if (!holds) {
        abort();
    }
}

static inline void* allocate_from_budget(uint64_t size, uint32_t alignment, void* user) {
    uint64_t* budget = user;
    void* memory = NULL;
    if (size > *budget || posix_memalign(&memory, alignment < sizeof(void*) ? sizeof(void*) : alignment, size) != 0) {
        return NULL;
    }
    *budget -= size;
    return memory;
}

static inline void free_to_budget(void* memory, uint64_t size, void* user) {
    *(uint64_t*)user += size;
    free(memory);
}

/* A few good bytes can ask for a huge world. With a budget that is a refusal, and not a long wait. */
static inline tw_world_hooks hooks_with_budget(uint64_t* budget) {
    *budget = 16 << 20;
    return (tw_world_hooks){.struct_size = sizeof(tw_world_hooks),
                            .thread_count = 1,
                            .allocate = allocate_from_budget,
                            .free = free_to_budget,
                            .memory_user = budget};
}

/* A loader that has one file, and never looks on the disk. */
static inline tw_loader* loader_with(const char* path, const void* bytes, size_t size) {
    const tw_loader_def def = {.struct_size = sizeof def, .flags = TW_LOADER_NO_DISK};
    tw_loader* loader = NULL;
    require(tw_loader_create(&def, &loader) == TW_OK && tw_loader_add_file(loader, path, bytes, size) == TW_OK);
    tw_loader_set_quiet(loader, 1, NULL);
    return loader;
}

/* A call fails exactly when it has reported an error. */
static inline void check_outcome(const tw_loader* loader, tw_result result) {
    tw_loader_stats stats;
    uint64_t size = 0;
    require(tw_loader_get_stats(loader, &stats, sizeof stats) == TW_OK && (result < 0) == (stats.error_count > 0));
    require(tw_loader_format_messages(loader, NULL, 0, &size) == TW_OK);
}

/* However a world came to be, its snapshot must load with the same hash, unless memory runs out. */
static inline void require_snapshot_loads(tw_world* world) {
    static uint8_t snapshot[1 << 20];
    uint64_t size = 0;
    uint64_t hashes[2] = {0, 0};
    if (tw_snapshot_save(world, snapshot, sizeof snapshot, &size) < 0) {
        return;
    }
    tw_world_hash(world, &hashes[0]);
    const tw_result result = tw_snapshot_load(world, snapshot, size);
    if (result < 0 && result != TW_ERROR_MEMORY) {
        tw_error error;
        tw_world_get_error(world, &error);
        (void)fprintf(stderr, "%s\n", error.message);
        abort();
    }
    tw_world_hash(world, &hashes[1]);
    require(hashes[0] == hashes[1]);
}

/* Loads a fixed scene that names the loader's files, steps it, and destroys the loader. */
static inline void run_scene_with(tw_loader* loader, const char* text, uint32_t steps) {
    uint64_t budget = 0;
    const tw_world_hooks hooks = hooks_with_budget(&budget);
    tw_scene* scene = NULL;
    tw_world* world = NULL;
    require(tw_loader_add_file(loader, "scene.yaml", text, strlen(text)) == TW_OK);
    require(tw_scene_create("scene.yaml", &scene) == TW_OK);
    check_outcome(loader, tw_scene_load(scene, loader, &hooks, &world));
    for (uint32_t i = 0; world && i < steps; i++) {
        require(tw_world_step(world) >= 0);
    }
    if (world) {
        require_snapshot_loads(world);
    }
    tw_world_destroy(world);
    tw_scene_destroy(scene);
    tw_loader_destroy(loader);
}

/* The same loader, with the checksum of each chunk of a PNG made right so that a changed one is still read. */
static inline tw_loader* loader_with_picture(const char* path, const uint8_t* bytes, size_t size) {
    uint8_t* copy = memcpy(malloc(size + 1), bytes, size);
    for (size_t start = 8; size >= 8 && memcmp(copy, "\x89PNG", 4) == 0 && start + 12 <= size;) {
        const size_t length = (size_t)copy[start + 2] << 8 | copy[start + 3];
        const uLong checksum = length <= size - start - 12 ? crc32(0, copy + start + 4, (uInt)length + 4) : 0;
        for (size_t i = 0; checksum != 0 && i < 4; i++) {
            copy[start + 8 + length + i] = (uint8_t)(checksum >> (24 - 8 * i));
        }
        start += length + 12;
    }
    tw_loader* loader = loader_with(path, copy, size);
    free(copy);
    return loader;
}

/* Loads a scene whose terrain has some keys, with a fire on it. */
static inline void run_terrain_with(tw_loader* loader, const char* keys) {
    char text[512];
    snprintf(text, sizeof text,
             "step_rate: 2\nterrain: {size: [16, 16], %s}\ntimeline: [{at: 0, ignite: {point: [8, 8]}}]\n", keys);
    run_scene_with(loader, text, 2);
}

#endif
