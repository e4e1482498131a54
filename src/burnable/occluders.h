/* What may cast a shadow near a source of heat. Finding that once spares the rays to most of the cells around it. */
#ifndef TW_BURNABLE_OCCLUDERS_H
#define TW_BURNABLE_OCCLUDERS_H

#include "space/objects/solid.h"
#include "space/query/reach.h"

enum { TW__MOST_OCCLUDERS = 12 };

typedef struct tw__occluders {
    double source[3];
    double radius;
    bool is_cluttered; /* by walls, cliffs or many solids, so that any cell may be hidden */
    bool is_enclosed;  /* the source is inside a solid that it does not ignore, and that is not listed */
    tw_id ignored;
    uint32_t count;
    struct {
        tw__vec2 offset; /* m from the source to the center of a disc that holds a solid */
        float radius;
        tw__solid solid;
    } solids[TW__MOST_OCCLUDERS];
} tw__occluders;

/* Finds those within some meters of a splash's source. The result depends only on what a snapshot holds. */
void tw__find_occluders(const tw_world* world, const tw__splash* splash, double radius, tw__occluders* out_occluders);

static inline bool tw__has_occluders(const tw__occluders* occluders) {
    return occluders->is_cluttered || occluders->count > 0;
}

/* False only if nothing hides a cell of the source's own layer that is within the radius. */
bool tw__may_hide_cell(const tw_world* world, const tw__occluders* occluders, int32_t x, int32_t z);

/* Whether the listed solids are all that can stop a ray from the source, or from a point above it. */
static inline bool tw__lists_all_occluders(const tw__occluders* occluders) {
    return !occluders->is_cluttered && !occluders->is_enclosed;
}

/* As tw__splash_sees, for such a ray to a point within the radius. */
bool tw__sees_past_occluders(const tw__occluders* occluders, const double from[3], const double to[3], tw_id target);

#endif
