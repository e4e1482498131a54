/* A sparse grid of tiles, each a shared block of any size. It is a tree of 16 x 16 branches that is copied on write, so
 * a checkpoint costs one reference, and a rollback or a hash touches only the tiles that changed. */
#ifndef TW_BASE_MEMORY_TILES_H
#define TW_BASE_MEMORY_TILES_H

#include "base/serial/archive.h"

typedef struct tw__tiles {
    void* root;
    int32_t columns; /* tiles along x */
    int32_t rows;    /* tiles along z */
    int32_t depth;   /* levels of branches */
} tw__tiles;

void tw__tiles_init(tw__tiles* tiles, int32_t columns, int32_t rows);
void tw__tiles_free(tw__memory* memory, tw__tiles* tiles);

/* A second grid with the same tiles. Edit it and swap it in to make a change that is all or nothing. */
tw__tiles tw__tiles_share(const tw__tiles* tiles);

static inline bool tw__tiles_contain(const tw__tiles* tiles, int32_t x, int32_t z) {
    return (uint32_t)x < (uint32_t)tiles->columns && (uint32_t)z < (uint32_t)tiles->rows;
}

static inline uint32_t tw__tiles_branch(int32_t x, int32_t z, int32_t level) {
    return (uint32_t)((z >> 4 * level & 15) << 4 | (x >> 4 * level & 15));
}

/* The tile, or null if there is none or the place is outside the grid. */
static inline const void* tw__tiles_read(const tw__tiles* tiles, int32_t x, int32_t z) {
    const void* node = tw__tiles_contain(tiles, x, z) ? tiles->root : NULL;
    for (int32_t level = tiles->depth - 1; node && level >= 0; level--) {
        node = ((void* const*)node)[tw__tiles_branch(x, z, level)];
    }
    return node;
}

/* The tile, safe to change until the next checkpoint or hash: ask again in each step or call. An absent one is made,
 * zeroed, with `size` bytes. Null means out of memory. The place must be inside the grid. */
void* tw__tiles_write(tw__memory* memory, tw__tiles* tiles, int32_t x, int32_t z, uint32_t size);

/* Puts a shared block in a place, or null to empty it, and takes over its reference. False means out of memory, and
 * the block has been released. */
bool tw__tiles_put(tw__memory* memory, tw__tiles* tiles, int32_t x, int32_t z, void* tile);

/* A square of level n is 16^n tiles a side, and one of level 0 is a tile. */
enum { TW__SQUARE_BITS = 4 };

/* A shared block for a square of the next level, all of whose parts are `part`. Null means out of memory. */
void* tw__tiles_repeat(tw__memory* memory, void* part);

/* The block of the square of a level that holds a place inside the grid, or null if it has no tile. */
void* tw__tiles_read_square(const tw__tiles* tiles, int32_t x, int32_t z, int32_t level);

/* As tw__tiles_put, for a square that lies inside the grid and begins at a multiple of its side. */
bool tw__tiles_put_square(tw__memory* memory, tw__tiles* tiles, int32_t x, int32_t z, int32_t level, void* square);

/* Visits the tiles in an order that depends only on their places. The grid must not be changed meanwhile. */
typedef void tw__tile_fn(void* user, int32_t x, int32_t z, const void* tile);
void tw__tiles_visit(const tw__tiles* tiles, tw__tile_fn* visit, void* user);

/* Transfers each tile as tw__archive_shared does. On a load, `transfer` must check the tile's size first. */
void tw__archive_tiles(tw__archive* archive, tw__tiles* tiles, uint32_t size_limit, tw__transfer_fn* transfer);

#endif
