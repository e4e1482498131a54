/* The cells' part of a packet of changes. Times are in 1/32 s before or after the server's present. Format 1 has only
 * the tiles.
 *
 *     the server's present
 *     for each ending: its event + 1, its fire, the cell's key, and the burn's age; 0
 *     for each tile: key + 1; for each run of like cells: 1 + cells skipped, a tag, and what the tag calls for; 0
 *     0
 */
#ifndef TW_FIRE_SYNC_CHANGES_H
#define TW_FIRE_SYNC_CHANGES_H

#include "base/sync/replica.h"
#include "fire/cells/reading.h"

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

/* Timestamps by which a packet may overtake another. */
enum { TW__OVERTAKING = TW__TIMESTAMP_RATE / 2 };

/* The state of a cell. It has no padding, so two can be compared as bytes. */
typedef struct tw__cell_change {
    uint64_t fire;
    uint32_t tag; /* without TW__CHANGE_RUN and TW__CHANGE_NEW_FIRE */
    uint32_t age;
    uint32_t burn_left;
    uint32_t fuel;
    uint32_t wet_left;
    uint32_t reserved;
} tw__cell_change;

tw__cell_change tw__change_of_cell(const tw_world* world, const tw__tile_view* view, uint32_t cell);

/* How a cell's last burn stands, as far as its state shows. */
static inline uint32_t tw__phase_of_change(const tw__cell_change* change) {
    if (change->tag & TW__CHANGE_BURNING) {
        return TW__CAUGHT;
    }
    return !(change->tag & TW__CHANGE_LIT) ? TW__NOT_LIT : change->fuel == 0 ? TW__BURNT_OUT : TW__PUT_OUT;
}

static inline uint32_t tw__phase_after(uint32_t event) {
    return event == TW_FIRE_EVENT_BURNT_OUT ? TW__BURNT_OUT : TW__PUT_OUT;
}

/* The tile of a cell's key, with the cell's index in it. */
static inline uint32_t tw__tile_of_cell_key(uint64_t key, uint32_t* out_cell) {
    const uint32_t x = (uint32_t)key % TW__MAX_CELLS_A_SIDE;
    const uint32_t z = (uint32_t)(key / TW__MAX_CELLS_A_SIDE) % TW__MAX_CELLS_A_SIDE;
    *out_cell = z % TW__TILE * TW__TILE + x % TW__TILE;
    return tw__tile_key((uint32_t)(key >> 36), (int32_t)(x / TW__TILE), (int32_t)(z / TW__TILE));
}

static inline bool tw__region_holds(tw__cell_region region, uint32_t tile_key, uint32_t cell) {
    const tw__tile_address address = tw__tile_of_key(tile_key);
    const int32_t x = address.x * TW__TILE + (int32_t)(cell % TW__TILE);
    const int32_t z = address.z * TW__TILE + (int32_t)(cell / TW__TILE);
    return (region.layers >> address.layer & 1) && x >= region.cells.x0 && x < region.cells.x1 &&
           z >= region.cells.z0 && z < region.cells.z1;
}

void tw__cells_export(tw__packet_writer* packet, tw__cell_region region);

/* Leaves the ends of the burning cells to the server. False means out of memory. */
bool tw__cells_adopt(tw__packet_reader* packet);

/* `region` is that of a complete packet. */
void tw__cells_apply(tw__packet_reader* packet, tw__cell_region region);

/* ---- stand_ins.c: a client's fires, which stand for the server's and never spread */

void tw__fires_adopt(tw_world* world);

/* Fills the reader's map, which has room for every fire. */
void tw__stand_ins_list(tw__packet_reader* in);

/* The list of the fires that have ended, whose stand-ins then end as soon as nothing burns in their name. */
void tw__fire_ends_export(tw__packet_writer* out);
void tw__fire_ends_apply(tw__packet_reader* in);

#endif
