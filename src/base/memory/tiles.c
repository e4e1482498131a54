#include "base/memory/tiles.h"

#include "base/math/random.h"

#include <string.h>

enum { BRANCHES = 256, MOST_LEVELS = 8 };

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
    const void* last_saved;
    void* squares[MOST_LEVELS]; /* the last tile loaded, and squares of it by level; each a reference of its own */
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

/* A record begins with 1 + the level of a square that is all one tile, or with 0 at the end. With this bit, that tile
 * is the one of the record before. */
enum { REPEATS = 0x80 };

/* The one block that fills all of a node, or null. */
static const void* only_tile(const void* node, int32_t levels) {
    void* const* children = node;
    if (!node || levels == 0) {
        return node;
    }
    const bool is_even = memcmp(children, children + 1, (BRANCHES - 1) * sizeof *children) == 0;
    return is_even ? only_tile(children[0], levels - 1) : NULL;
}

static void save_node(tile_transfer* job, const void* node, int32_t levels, int32_t x, int32_t z) {
    void* tile = (void*)only_tile(node, levels);
    for (int32_t i = 0; node && !tile && i < BRANCHES; i++) {
        const int32_t side = 1 << TW__SQUARE_BITS * (levels - 1);
        save_node(job, ((void* const*)node)[i], levels - 1, x + i % 16 * side, z + i / 16 * side);
    }
    if (!tile) {
        return;
    }
    uint8_t kind = (uint8_t)((1 + levels) | (tile == job->last_saved ? REPEATS : 0));
    tw__archive_u8(job->archive, &kind);
    tw__archive_i32(job->archive, &x);
    tw__archive_i32(job->archive, &z);
    if (tile != job->last_saved) {
        tw__archive_shared(job->archive, &tile, job->size_limit, job->transfer);
    }
    job->last_saved = tile;
}

static void release_squares(tw__memory* memory, tile_transfer* job) {
    for (int32_t level = 0; level < MOST_LEVELS; level++) {
        tw__shared_release(memory, job->squares[level]);
        job->squares[level] = NULL;
    }
}

/* A run of equal tiles, such as a field of one material, takes one block, as it did when it was made. */
static void keep_unless_repeated(tw__memory* memory, tile_transfer* job, void* tile) {
    const void* last = job->squares[0];
    if (tile && last && tw__shared_size(tile) == tw__shared_size(last) &&
        memcmp(tile, last, tw__shared_size(tile)) == 0) {
        tw__shared_release(memory, tile);
    } else {
        release_squares(memory, job);
        job->squares[0] = tile;
    }
}

static bool holds_square(const tw__tiles* tiles, int32_t x, int32_t z, int32_t level) {
    if (level < 0 || level > tiles->depth || !tw__tiles_contain(tiles, x, z)) {
        return false;
    }
    const int32_t last = (1 << TW__SQUARE_BITS * level) - 1;
    return ((x | z) & last) == 0 && tw__tiles_contain(tiles, x + last, z + last);
}

/* A reference to a square of the last tile, or null if memory has run out. */
static void* square_of(tw__memory* memory, tile_transfer* job, int32_t level) {
    for (int32_t i = 1; i <= level && job->squares[i - 1]; i++) {
        job->squares[i] = job->squares[i] ? job->squares[i] : tw__tiles_repeat(memory, job->squares[i - 1]);
    }
    return tw__shared_retain(job->squares[level]);
}

static bool load_square(tile_transfer* job, tw__tiles* tiles) {
    tw__archive* archive = job->archive;
    tw__memory* memory = tw__memory_of(archive->world);
    uint8_t kind = 0;
    tw__archive_u8(archive, &kind);
    if (kind == 0) {
        return false;
    }
    const int32_t level = (kind & ~REPEATS) - 1;
    int32_t x = 0;
    int32_t z = 0;
    tw__archive_i32(archive, &x);
    tw__archive_i32(archive, &z);
    if (!(kind & REPEATS)) {
        void* tile = NULL;
        tw__archive_shared(archive, &tile, job->size_limit, job->transfer);
        keep_unless_repeated(memory, job, tile);
    }
    if (!tw__archive_require(archive, job->squares[0] && holds_square(tiles, x, z, level),
                             "a tile is empty, or lies outside the ground")) {
        return false;
    }
    void* square = square_of(memory, job, level);
    return tw__archive_allocated(archive, square && tw__tiles_put_square(memory, tiles, x, z, level, square));
}

void tw__archive_tiles(tw__archive* archive, tw__tiles* tiles, uint32_t size_limit, tw__transfer_fn* transfer) {
    tile_transfer job = {archive, size_limit, transfer, NULL, {NULL}};
    if (tw__archive_is_checkpoint(archive)) {
        tw__archive_shared(archive, &tiles->root, 0, NULL);
    } else if (tw__archive_hashes(archive)) {
        archive->hash = tw__combine(archive->hash, tiles->root ? hash_node(&job, tiles->root, tiles->depth) : 0);
    } else if (tw__archive_loads(archive)) {
        while (load_square(&job, tiles)) {
        }
        release_squares(tw__memory_of(archive->world), &job);
    } else {
        save_node(&job, tiles->root, tiles->depth, 0, 0);
        tw__archive_u8(archive, &(uint8_t){0});
    }
}
