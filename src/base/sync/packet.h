/* A packet of changes from a server, as the systems that write and read their parts of it see it.
 *
 * It holds states and not differences. A client keeps the latest that it has heard of each cell and burnable, so
 * packets may come twice or in any order, and one since an earlier moment makes up for those that were lost. */
#ifndef TW_BASE_SYNC_PACKET_H
#define TW_BASE_SYNC_PACKET_H

#include "base/memory/map.h"
#include "base/sync/wire.h"

/* What a client lacks, from least to most. */
typedef enum tw__packet_scope {
    TW__SCOPE_CHANGES,   /* what has changed since a step */
    TW__SCOPE_ROLLBACK,  /* whole tiles, since the server has gone back and their cells' own dates prove nothing */
    TW__SCOPE_EVERYTHING /* and what the packet leaves out is untouched */
} tw__packet_scope;

typedef struct tw__packet_writer {
    tw__wire_writer wire;
    const tw_world* world;
    tw__packet_scope scope;
    uint64_t since; /* a moment of the history; later than any for a client that has nothing */
    uint64_t steps; /* since then; only for TW__SCOPE_CHANGES */
    tw_id fire;     /* the last one named */
} tw__packet_writer;

/* A packet is read once to check it, and again to apply it. */
typedef struct tw__packet_reader {
    tw__wire_reader wire;
    tw_world* world;
    bool applies;
    bool is_partial;
    bool is_complete; /* of TW__SCOPE_EVERYTHING */
    bool is_latest;   /* no later packet has been applied */
    uint32_t origin;
    uint64_t serial; /* 0 in format 1, whose packets have no order */
    tw_id fire;      /* the last one named, by its id on the server */
    uint64_t owner;
    tw__map stand_ins; /* the indexes of our fires, by their ids on the server */
} tw__packet_reader;

/* Names the fire of what follows, in one byte if it is the last one again. */
static inline void tw__put_fire(tw__packet_writer* out, tw_id fire, uint64_t owner) {
    tw__wire_put(&out->wire, fire != out->fire);
    if (fire != out->fire) {
        tw__wire_put(&out->wire, fire);
        tw__wire_put(&out->wire, owner);
        out->fire = fire;
    }
}

static inline void tw__get_fire(tw__packet_reader* in, bool is_named) {
    if (is_named) {
        in->fire = tw__wire_get(&in->wire, UINT64_MAX);
        in->owner = tw__wire_get(&in->wire, UINT64_MAX);
    }
}

#endif
