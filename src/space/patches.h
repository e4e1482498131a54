/* The grid of gas and hazard, which is the same at any cell size: spots of 0.5 m, columns of 4 x 4 spots, and patches
 * of 16 x 16 columns, all counted from the world's origin. Only the patches that hold something exist. */
#ifndef TW_SPACE_PATCHES_H
#define TW_SPACE_PATCHES_H

#include "space/space.h"

#define TW__SPOT_SIZE 0.5
#define TW__COLUMN_SIZE 2.0
#define TW__PATCH_SIZE 32.0

enum { TW__PATCH = 16, TW__PATCH_COLUMNS = TW__PATCH * TW__PATCH, TW__PATCH_SPOTS = 4 * TW__PATCH };

/* A patch with its apron, which is one more column on every side. */
enum { TW__APRON = TW__PATCH + 2, TW__APRON_COLUMNS = TW__APRON * TW__APRON };

enum { TW__MAX_PATCHES = 1 << 16, TW__FARTHEST_PATCH = 1 << 13 };

typedef struct tw__barrier tw__barrier;

/* A spot, a column or a patch. */
typedef struct tw__place {
    int32_t x, z;
} tw__place;

typedef struct tw__patch {
    tw__place place;
    void* tile;                 /* a shared block of the owner's */
    const tw__barrier* barrier; /* a shared block; null where there is no wall or floor */
    bool is_stale;              /* memory ran out while the barrier was being renewed */
    bool is_urgent;             /* the owner wants to visit it before its turn */
} tw__patch;

/* All zeros is an empty set for layer 0. Adding and removing move the items. */
typedef struct tw__patches {
    TW__ARRAY(tw__patch) list;
    uint32_t* slots; /* a hash table of 1 + an index */
    uint32_t slot_count;
    uint32_t layer; /* whose walls the barriers hold */
} tw__patches;

static inline tw__place tw__spot_at(const tw_world* world, double x, double z) {
    return (tw__place){tw__floor((x - world->def.origin[0]) / TW__SPOT_SIZE),
                       tw__floor((z - world->def.origin[1]) / TW__SPOT_SIZE)};
}

static inline double tw__spot_center(const tw_world* world, int axis, int32_t spot) {
    return world->def.origin[axis] + (spot + 0.5) * TW__SPOT_SIZE;
}

static inline double tw__column_center(const tw_world* world, int axis, int32_t column) {
    return world->def.origin[axis] + (column + 0.5) * TW__COLUMN_SIZE;
}

static inline tw__place tw__column_of_spot(tw__place spot) {
    return (tw__place){spot.x >> 2, spot.z >> 2};
}

static inline tw__place tw__patch_of_column(tw__place column) {
    return (tw__place){column.x >> 4, column.z >> 4};
}

static inline tw__place tw__patch_of_spot(tw__place spot) {
    return (tw__place){spot.x >> 6, spot.z >> 6};
}

static inline bool tw__same_place(tw__place a, tw__place b) {
    return a.x == b.x && a.z == b.z;
}

/* A spot's bit in the mask of its column. */
static inline uint32_t tw__spot_bit(tw__place spot) {
    return 1U << ((spot.z & 3) * 4 + (spot.x & 3));
}

static inline uint32_t tw__column_in_patch(tw__place column) {
    return (uint32_t)((column.z & (TW__PATCH - 1)) * TW__PATCH + (column.x & (TW__PATCH - 1)));
}

static inline int32_t tw__column_in_apron(tw__place column) {
    return ((column.z & (TW__PATCH - 1)) + 1) * TW__APRON + (column.x & (TW__PATCH - 1)) + 1;
}

/* From 0 to count - 1. The factors are those of Roberts's R2 sequence, so that neighbors are spread evenly. */
static inline uint32_t tw__scatter(tw__place place, uint32_t count) {
    const uint32_t bits = (uint32_t)place.x * 0xC13FA9A9U + (uint32_t)place.z * 0x91E10DA5U;
    return (uint32_t)((uint64_t)bits * count >> 32);
}

/* The patch, or null. */
static inline tw__patch* tw__patch_find(const tw__patches* patches, tw__place place) {
    if (patches->list.count == 0) {
        return NULL;
    }
    uint32_t slot = tw__scatter(place, patches->slot_count);
    for (; patches->slots[slot] != 0; slot = (slot + 1) & (patches->slot_count - 1)) {
        tw__patch* patch = &patches->list.items[patches->slots[slot] - 1];
        if (tw__same_place(patch->place, place)) {
            return patch;
        }
    }
    return NULL;
}

/* The patch with a tile that is safe to change; an absent one is added, with `size` bytes of zeros. Null means that
 * memory ran out or a limit was reached. */
tw__patch* tw__patch_write(tw_world* world, tw__patches* patches, tw__place place, uint32_t size);

/* The last patch takes its index. */
void tw__patch_remove(tw_world* world, tw__patches* patches, uint32_t index);
void tw__patches_free(tw_world* world, tw__patches* patches);

/* Whether a patch that overlaps a rectangle passes a test. A null test passes all. */
typedef bool tw__patch_test_fn(const tw__patch* patch);
bool tw__patches_overlap(const tw_world* world, const tw__patches* patches, const double least[2], const double most[2],
                         tw__patch_test_fn* test);

/* Works a barrier out again, and those of all the patches that a change touches. */
void tw__patch_renew(tw_world* world, const tw__patches* patches, tw__patch* patch);
void tw__patches_ground_changed(tw_world* world, tw__patches* patches, const tw__ground_change* change);

/* Transfers tiles of exactly `size` bytes. */
void tw__archive_patches(tw__archive* archive, tw__patches* patches, uint32_t size, tw__transfer_fn* transfer);

/* For the public reads of a grid: refuses null pointers, a short stride, and samples that are not within TW__REACH. */
tw_result tw__check_grid(const tw_world* world, const double* origin, double spacing, uint32_t columns, uint32_t rows,
                         uint32_t sample_size, uint32_t* row_stride);

#endif
