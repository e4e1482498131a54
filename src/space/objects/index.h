/* The spatial index: finds numbered items by their rectangles of x and z. It is a loose quadtree, which divides only
 * where items are, so its cost follows what is near at any scale and density.
 *
 * Searches may give a few items too many, and their order depends on the index's history, which a snapshot does not
 * keep. So no result may depend on that order: sort what is found, or break ties by number. */
#ifndef TW_SPACE_OBJECTS_INDEX_H
#define TW_SPACE_OBJECTS_INDEX_H

#include "base/memory/pages.h"

/* A search finds the items whose tags share a bit with its own. This one finds all, also those without a tag. */
#define TW__ANY_TAGS (1ULL << 32)

/* All zeros is an empty one. */
typedef struct tw__index {
    TW__ARRAY(struct tw__index_entry) entries; /* by item */
    TW__ARRAY(struct tw__index_node) nodes;
    uint32_t first_free; /* of a group of four nodes, or 0 */
    uint32_t top;        /* the smallest node that holds every item, where searches begin */
    uint32_t top_corner[2];
    uint32_t top_shift;
    tw__pages entry_pages;
    tw__pages node_pages;
} tw__index;

void tw__index_free(tw__memory* memory, tw__index* index);

/* Makes room for the items numbered below `count`. False means out of memory. */
bool tw__index_reserve(tw__memory* memory, tw__index* index, uint32_t count);

/* Adds or moves an item that there is room for, which cannot fail. A short move costs a few nanoseconds. */
void tw__index_put(tw__memory* memory, tw__index* index, uint32_t item, double x, double z, float half_x, float half_z,
                   uint32_t tags);

/* Moves an item that is in, and keeps its size and its tags. */
void tw__index_move(tw__memory* memory, tw__index* index, uint32_t item, double x, double z);

/* Takes an item out, if it is in. */
void tw__index_remove(tw__index* index, uint32_t item);

/* Visit the items over a rectangle, or within a margin of a line, until `visit` is true. They return whether it was. */
typedef bool tw__found_fn(void* user, uint32_t item);
bool tw__index_search(const tw__index* index, const double least[2], const double most[2], uint64_t tags,
                      tw__found_fn* visit, void* user);
bool tw__index_search_along(const tw__index* index, const double from[2], const double to[2], double margin,
                            uint64_t tags, tw__found_fn* visit, void* user);

/* Visits the items within a radius of a point, the nearer ones mostly first. `visit` returns the radius to go on with,
 * so a search for the nearest few stays cheap in a dense crowd. */
typedef double tw__nearer_fn(void* user, uint32_t item);
void tw__index_search_nearest(const tw__index* index, double x, double z, double radius, uint64_t tags,
                              tw__nearer_fn* visit, void* user);

/* Visits at least the items whose centers lie in a region of any shape. `may_overlap` is false only for a rectangle
 * that is outside it, and is not asked about squares under `least_side` meters. */
typedef bool tw__region_fn(void* user, const double least[2], const double most[2]);
void tw__index_search_region(const tw__index* index, tw__region_fn* may_overlap, double least_side, tw__found_fn* visit,
                             void* user);

/* A search for the items whose centers lie in a sector of a ring, the nearer ones mostly first. */
typedef struct tw__sector_search {
    double center[2];
    double radii[2];   /* inner and outer; the functions below may lower the outer one */
    double forward[2]; /* of length 1 */
    double cosine;     /* of half of the sector's angle */
    uint32_t tags;
    void (*visit)(struct tw__sector_search* query, uint32_t item);

    /* Gets a pile in place of its items: more than TW__PILE_ITEMS centers in a square of about 6 cm. The number tells
     * it from other piles until the index changes. */
    void (*visit_pile)(struct tw__sector_search* query, uint32_t pile);
} tw__sector_search;

enum { TW__PILE_ITEMS = 16 };

void tw__index_search_sector(const tw__index* index, tw__sector_search* query);

/* Visits the items of a pile until `visit` is true. */
void tw__index_search_pile(const tw__index* index, uint32_t pile, tw__found_fn* visit, void* user);

/* For a checkpoint only. After a snapshot, put the items in again. */
void tw__archive_index(tw__archive* archive, tw__index* index);

#endif
