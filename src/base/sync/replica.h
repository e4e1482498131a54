/* What a client has heard from its server: for each cell and burnable, how recent the last word was, and which events
 * of its burns have been raised. A world has a replica from its first packet on. */
#ifndef TW_BASE_SYNC_REPLICA_H
#define TW_BASE_SYNC_REPLICA_H

#include "base/memory/tiles.h"
#include "base/sync/packet.h"

/* A burn's events, and how it stands. */
enum { TW__NOT_LIT = 0, TW__CAUGHT = 1, TW__BURNT_OUT = 2, TW__PUT_OUT = 4 };

typedef struct tw__burn_report {
    uint32_t lit;   /* when it caught by the server's clock, which tells one burn from another */
    uint32_t phase; /* one of the above */
    bool is_ending; /* the server says that the burn ended so; otherwise that is what its state looks like */
} tw__burn_report;

typedef struct tw__burn_record {
    uint32_t serial; /* the low bits of the packet's */
    uint32_t lit;
    uint32_t other;     /* the number of another of its burns among the replica's, or 0 */
    uint16_t fire;      /* the index of its fire's stand-in */
    uint8_t flags;      /* 0 until the server has spoken of it */
    uint8_t generation; /* the low bits of a burnable's */
} tw__burn_record;

enum { TW__PAGE_RECORDS = 1024 };

/* A shared block, for a tile of cells or a range of burnables. */
typedef struct tw__record_page {
    uint64_t serial; /* of the latest packet that has touched it */
    uint64_t origin;
    tw__burn_record records[TW__PAGE_RECORDS];
} tw__record_page;

/* A tile's page goes by its key, and those of burnables follow. */
enum { TW__FIRST_BURNABLE_PAGE = 1 << 30 };

/* A report on a burnable that the client does not have yet, as the packet had it. */
typedef struct tw__early_report {
    tw_id subject;
    uint64_t serial;
    tw_id fire; /* the last one named before it */
    uint64_t owner;
    uint8_t bytes[80];
} tw__early_report;

typedef struct tw__replica {
    tw__tiles pages;
    TW__ARRAY(tw__early_report) early_reports;
    TW__ARRAY(tw__burn_record) other_burns; /* that gave way to another burn; a rollback may bring them back */
    uint32_t forgotten_burns;               /* they are numbered from 1, and the oldest are dropped */
    uint64_t former_origin;                 /* of the server before this one, whose packets may still be on their way */
    uint64_t origin;                        /* these three are of the latest packet */
    uint64_t serial;
    uint64_t checksum;

    /* The last complete packet, which also speaks for the untouched ground in its region. */
    uint64_t complete_serial;
    int32_t complete_cells[4];
    uint32_t complete_layers;
} tw__replica;

/* False means out of memory. */
bool tw__replica_create(tw_world* world);
void tw__replica_destroy(tw_world* world);
void tw__replica_transfer(tw_world* world, tw__archive* archive);

/* The record, or null if the server has not spoken of it. The world must have a replica. */
const tw__burn_record* tw__find_record(const tw_world* world, uint32_t page, uint32_t index);

/* A page that is safe to change. Null means out of memory, and the packet is marked as partial. */
tw__record_page* tw__open_page(tw__packet_reader* in, uint32_t page);

/* Whether a packet is later than the last word on a record of a page that it has opened. */
bool tw__is_news(const tw__packet_reader* in, const tw__record_page* page, const tw__burn_record* record);

/* Leaves the end of a burn that began before the first packet to the server. Null means out of memory. */
tw__burn_record* tw__adopt_burn(tw__packet_reader* in, uint32_t page, uint32_t index, uint32_t fire);

/* Takes a report in, and returns the events to raise. On the first, `local` is how that burn stands here: the client
 * has raised those events by itself. */
uint32_t tw__take_report(tw_world* world, tw__burn_record* record, tw__burn_report report, uint32_t local);

/* The `lit` to assume for a burn that has used all its fuel, if the server no longer knows. */
uint32_t tw__last_lit(const tw__burn_record* record);

/* Whether the burn that the record is of has been announced as burnt out. */
static inline bool tw__has_burnt_out(const tw__burn_record* record) {
    return record->flags & TW__BURNT_OUT;
}

#endif
