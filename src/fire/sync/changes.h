/* The bytes that carry changed cells from a server to a client. After the envelope, all numbers are 7 bits to a byte,
 * least first, and all times are in 1/32 s from the server's present.
 *
 *     columns, rows
 *     for each tile: key + 1; for each run of like cells: 1 + cells skipped, a tag, and what the tag calls for; 0
 *     0
 */
#ifndef TW_FIRE_SYNC_CHANGES_H
#define TW_FIRE_SYNC_CHANGES_H

#include "base/serial/envelope.h"

/* The bits of a tag, in the order of the numbers that they call for. The common ones come first, to fit one byte. */
enum {
    TW__CHANGE_LIT = 1,         /* its age, less that of the run before, with the sign in the lowest bit */
    TW__CHANGE_BURNING = 2,     /* the time that it has left */
    TW__CHANGE_NO_FUEL = 4,     /* nothing */
    TW__CHANGE_SOME_FUEL = 8,   /* the fuel; with neither bit it is full */
    TW__CHANGE_WET = 16,        /* the time until it is dry */
    TW__CHANGE_RUN = 32,        /* how many more cells are the same */
    TW__CHANGE_NEW_FIRE = 64,   /* the id and the owner of the fire, from here on */
    TW__CHANGE_PROTECTED = 128, /* nothing */
    TW__CHANGE_ALL_BITS = 255
};

/* The state of a cell. It has no padding, so two can be compared as bytes. */
typedef struct tw__cell_change {
    uint64_t fire;
    uint64_t owner;
    uint32_t tag; /* without TW__CHANGE_RUN and TW__CHANGE_NEW_FIRE */
    uint32_t age;
    uint32_t burn_left;
    uint32_t fuel;
    uint32_t wet_left;
    uint32_t reserved;
} tw__cell_change;

extern const tw__blob_kind tw__cell_changes_kind;

#endif
