/* probe SNAPSHOT LAST_STEP OUTPUT [THREADS [SIMD]]
 * Steps a snapshot on to a step with the core alone, saves it, and prints its hash. It builds for every platform. */
#include <tinderwild/tinderwild.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_message(uint32_t level, const char* message, void* user) {
    (void)level;
    (void)user;
    (void)fprintf(stderr, "%s\n", message);
}

static void require(int condition, const char* what) {
    if (!condition) {
        (void)fprintf(stderr, "probe: %s\n", what);
        exit(1);
    }
}

static tw_world* create_world(const char* threads, const char* simd) {
    tw_world_hooks hooks;
    tw_world_hooks_init(&hooks, sizeof hooks);
    hooks.log = print_message;
    hooks.thread_count = (uint32_t)strtoul(threads, NULL, 10);
    while (tw_simd_name(hooks.simd) && strcmp(tw_simd_name(hooks.simd), simd) != 0) {
        hooks.simd++;
    }
    tw_world* world = NULL;
    tw_error error = {{0}};
    require(tw_world_create(NULL, &hooks, &world, &error) == TW_OK, error.message);
    return world;
}

static void load(tw_world* world, const char* path) {
    FILE* file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, "the snapshot cannot be opened");
    const size_t size = (size_t)ftell(file);
    void* bytes = malloc(size);
    require(bytes && fseek(file, 0, SEEK_SET) == 0 && fread(bytes, 1, size, file) == size, "it cannot be read");
    require(fclose(file) == 0 && tw_snapshot_load(world, bytes, size) == TW_OK, "it does not load");
    free(bytes);
}

static void save(tw_world* world, const char* path) {
    uint64_t size = 0;
    tw_snapshot_save(world, NULL, 0, &size);
    void* bytes = malloc((size_t)size);
    require(bytes && tw_snapshot_save(world, bytes, size, NULL) == TW_OK, "the world cannot be saved");
    FILE* file = fopen(path, "wb");
    require(file && fwrite(bytes, 1, (size_t)size, file) == size && fclose(file) == 0, "the output cannot be written");
    free(bytes);
}

int main(int count, char** arguments) {
    require(count >= 4, "usage: probe SNAPSHOT LAST_STEP OUTPUT [THREADS [SIMD]]");
    tw_world* world = create_world(count > 4 ? arguments[4] : "1", count > 5 ? arguments[5] : "auto");
    load(world, arguments[1]);
    tw_world_stats stats;
    tw_world_get_stats(world, &stats, sizeof stats);
    for (uint64_t step = stats.step; step < strtoull(arguments[2], NULL, 10); step++) {
        require(tw_world_step(world) == TW_OK, "a step failed");
    }
    save(world, arguments[3]);
    uint64_t hash = 0;
    tw_world_hash(world, &hash);
    printf("%016" PRIx64 "\n", hash);
    tw_world_destroy(world);
    return 0;
}
