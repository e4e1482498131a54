#include "base/memory/tiles.h"

#include "base/math/random.h"

#include <string.h>

enum { BRANCHES = 256 };

void tw__tiles_init(tw__tiles* tiles, int32_t columns, int32_t rows) {
    *tiles = (tw__tiles){.columns = columns, .rows = rows, .depth = 1};
    while (1 << 4 * tiles->depth < tw__maxi(columns, rows)) {
        tiles->depth++;
    }
}

void tw__tiles_free(tw__memory* memory, tw__tiles* tiles) {
    tw__shared_release(memory, tiles->root);
    tiles->root = NULL;
}

tw__tiles tw__tiles_share(const tw__tiles* tiles) {
    tw__shared_retain(tiles->root);
    return *tiles;
}

static void** create_node(tw__memory* memory) {
    void** node = tw__shared_create(memory, BRANCHES * sizeof(void*));
    if (node) {
        tw__shared_header_of(node)->child_count = BRANCHES;
    }
    return node;
}

void* tw__tiles_repeat(tw__memory* memory, void* part) {
    void** node = create_node(memory);
    for (uint32_t i = 0; node && i < BRANCHES; i++) {
        node[i] = tw__shared_retain(part);
    }
    return node;
}

/* Copies any shared node on the path to a place, and returns the branch that holds its square of a level. */
static void** own_path(tw__memory* memory, tw__tiles* tiles, int32_t x, int32_t z, int32_t last_level) {
    void** branch = &tiles->root;
    for (int32_t level = tiles->depth - 1; level >= last_level; level--) {
        void** node = *branch ? tw__shared_write(memory, *branch) : create_node(memory);
        if (!node) {
            return NULL;
        }
        *branch = node;
        branch = &node[tw__tiles_branch(x, z, level)];
    }
    return branch;
}

void* tw__tiles_write(tw__memory* memory, tw__tiles* tiles, int32_t x, int32_t z, uint32_t size) {
    void** branch = own_path(memory, tiles, x, z, 0);
    if (!branch) {
        return NULL;
    }
    void* tile = *branch ? tw__shared_write(memory, *branch) : tw__shared_create(memory, size);
    if (tile) {
        *branch = tile;
    }
    return tile;
}

void* tw__tiles_read_square(const tw__tiles* tiles, int32_t x, int32_t z, int32_t level) {
    void* node = tiles->root;
    for (int32_t above = tiles->depth - 1; node && above >= level; above--) {
        node = ((void**)node)[tw__tiles_branch(x, z, above)];
    }
    return node;
}

bool tw__tiles_put_square(tw__memory* memory, tw__tiles* tiles, int32_t x, int32_t z, int32_t level, void* square) {
    void** branch = own_path(memory, tiles, x, z, level);
    tw__shared_release(memory, branch ? *branch : square);
    if (branch) {
        *branch = square;
    }
    return branch != NULL;
}

bool tw__tiles_put(tw__memory* memory, tw__tiles* tiles, int32_t x, int32_t z, void* tile) {
    return (!tile && !tw__tiles_read(tiles, x, z)) || tw__tiles_put_square(memory, tiles, x, z, 0, tile);
}

static void visit_node(const void* node, int32_t levels, int32_t x, int32_t z, tw__tile_fn* visit, void* user) {
    if (levels == 0) {
        visit(user, x, z, node);
        return;
    }
    for (int32_t i = 0; i < BRANCHES; i++) {
        const void* child = ((void* const*)node)[i];
        if (child) {
            visit_node(child, levels - 1, x * 16 + i % 16, z * 16 + i / 16, visit, user);
        }
    }
}

void tw__tiles_visit(const tw__tiles* tiles, tw__tile_fn* visit, void* user) {
    if (tiles->root) {
        visit_node(tiles->root, tiles->depth, 0, 0, visit, user);
    }
}

typedef struct tile_transfer {
    tw__archive* archive;
    uint32_t size_limit;
    tw__transfer_fn* transfer;
    void* last_loaded; /* a reference of its own */
} tile_transfer;

/* A node without tiles hashes to 0, like an absent one, because a snapshot does not keep it. */
static uint64_t hash_node(const tile_transfer* job, void* node, int32_t levels) {
    if (levels == 0) {
        tw__archive inner = tw__archive_for_hashing(job->archive->world);
        tw__archive_shared(&inner, &node, job->size_limit, job->transfer);
        return inner.hash;
    }
    tw__shared_header* header = tw__shared_header_of(node);
    if (header->hash == 0) {
        for (uint32_t i = 0; i < BRANCHES; i++) {
            void* child = ((void**)node)[i];
            const uint64_t hash = child ? hash_node(job, child, levels - 1) : 0;
            header->hash += hash ? tw__combine(hash, i) : 0;
        }
    }
    return header->hash;
}

static void save_tile(void* user, int32_t x, int32_t z, const void* tile) {
    const tile_transfer* job = user;
    bool follows = true;
    void* block = (void*)tile;
    tw__archive_bool(job->archive, &follows);
    tw__archive_i32(job->archive, &x);
    tw__archive_i32(job->archive, &z);
    tw__archive_shared(job->archive, &block, job->size_limit, job->transfer);
}

/* A run of equal tiles, such as a field of one material, takes one block, as it did when it was made. */
static void* share_if_repeated(tw__memory* memory, tile_transfer* job, void* tile) {
    const bool is_repeated = tile && job->last_loaded && tw__shared_size(tile) == tw__shared_size(job->last_loaded) &&
                             memcmp(tile, job->last_loaded, tw__shared_size(tile)) == 0;
    tw__shared_release(memory, is_repeated ? tile : job->last_loaded);
    job->last_loaded = is_repeated ? job->last_loaded : tile;
    return tw__shared_retain(job->last_loaded);
}

static bool load_tile(tile_transfer* job, tw__tiles* tiles) {
    tw__archive* archive = job->archive;
    tw__memory* memory = tw__memory_of(archive->world);
    bool follows = false;
    tw__archive_bool(archive, &follows);
    if (!follows) {
        return false;
    }
    int32_t x = 0;
    int32_t z = 0;
    void* tile = NULL;
    tw__archive_i32(archive, &x);
    tw__archive_i32(archive, &z);
    tw__archive_shared(archive, &tile, job->size_limit, job->transfer);
    if (!tw__archive_require(archive, tw__tiles_contain(tiles, x, z), "a tile lies outside the ground")) {
        tw__shared_release(memory, tile);
        return false;
    }
    return tw__archive_allocated(archive, tw__tiles_put(memory, tiles, x, z, share_if_repeated(memory, job, tile)));
}

void tw__archive_tiles(tw__archive* archive, tw__tiles* tiles, uint32_t size_limit, tw__transfer_fn* transfer) {
    tile_transfer job = {archive, size_limit, transfer, NULL};
    if (tw__archive_is_checkpoint(archive)) {
        tw__archive_shared(archive, &tiles->root, 0, NULL);
    } else if (tw__archive_hashes(archive)) {
        archive->hash = tw__combine(archive->hash, tiles->root ? hash_node(&job, tiles->root, tiles->depth) : 0);
    } else if (tw__archive_loads(archive)) {
        while (load_tile(&job, tiles)) {
        }
        tw__shared_release(tw__memory_of(archive->world), job.last_loaded);
    } else {
        bool follows = false;
        tw__tiles_visit(tiles, save_tile, &job);
        tw__archive_bool(archive, &follows);
    }
}
