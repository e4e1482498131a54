/* Burnt ground grows back. An active tile is checked in its upkeep, and a packed one when a scheduled review is due. */
#include "fire/cells/cells.h"

#include "space/ground/paint.h"

#define REGROWTH_VARIATION 0.2F

enum {
    REVIEWS_A_STEP = 2,
    BACKLOG_SHARE = 256, /* a long list is worked through faster */
    REVIEWS_A_REGROWTH = 32
};

static bool book_review(tw_world* world, tw__timestamp timestamp, uint32_t key) {
    tw__fire* fire = world->fire;
    const uint64_t review = (uint64_t)timestamp << 32 | key;
    if (!TW__PUSH(tw__memory_of(world), &fire->reviews, review)) {
        return false;
    }
    uint64_t* heap = fire->reviews.items;
    uint32_t slot = fire->reviews.count - 1;
    for (; slot > 0 && heap[(slot - 1) / 2] > review; slot = (slot - 1) / 2) {
        heap[slot] = heap[(slot - 1) / 2];
    }
    heap[slot] = review;
    return true;
}

static void drop_first_review(tw__fire* fire) {
    uint64_t* heap = fire->reviews.items;
    const uint32_t count = --fire->reviews.count;
    uint32_t slot = 0;
    for (uint32_t child = 1; child < count; child = 2 * slot + 1) {
        child += child + 1 < count && heap[child + 1] < heap[child];
        if (heap[child] >= heap[count]) {
            break;
        }
        heap[slot] = heap[child];
        slot = child;
    }
    heap[slot] = heap[count];
}

bool tw__anything_regrows(const tw_world* world) {
    for (uint32_t code = 1; code <= tw__material_count(world); code++) {
        if (tw__material_of(world, (uint8_t)code)->regrow_time > 0) {
            return true;
        }
    }
    return false;
}

/* Finds the cells whose time has come. Returns when the next is worth a look, or 0. */
static tw__timestamp find_regrown(const tw_world* world, uint32_t key, const tw__fuel_bed* bed,
                                  uint32_t ready[TW__TILE]) {
    const tw__tile_address address = tw__tile_of_key(key);
    const uint64_t now = tw__timestamp_now(world);
    uint64_t next = UINT32_MAX;
    uint8_t codes[TW__TILE_CELLS];
    tw__material_codes(world, address.layer, address.x, address.z, codes);
    memset(ready, 0, TW__TILE * sizeof *ready);
    for (uint32_t cell = 0; cell < TW__TILE_CELLS; cell++) {
        const tw_material_def* material = tw__material_of(world, codes[cell]);
        if (bed->fuel[cell] > 0 || bed->lit[cell] == 0 || !material || material->regrow_time == 0) {
            continue;
        }
        const uint64_t bits =
            tw__cell_random(world, (uint64_t)key * TW__TILE_CELLS + cell, TW__PURPOSE('g', 'r', 'o', 'w'));
        const float seconds = material->regrow_time * (1 + REGROWTH_VARIATION * tw__random_signed(bits));
        const uint64_t due = bed->lit[cell] + (uint64_t)((material->burn_time + seconds) * TW__TIMESTAMP_RATE);
        const uint64_t batched = now + 1 + (uint64_t)(material->regrow_time * TW__TIMESTAMP_RATE / REVIEWS_A_REGROWTH);
        const uint64_t look = due > batched ? due : batched;
        tw__mask_set(ready, cell, due <= now);
        next = look < next ? look : next;
    }
    return next == UINT32_MAX ? 0 : (tw__timestamp)next;
}

void tw__regrow_tile(tw_world* world, tw__fire_tile* tile) {
    uint32_t ready[TW__TILE];
    find_regrown(world, tile->key, &tile->data->bed, ready);
    if (tw__mask_is_empty(ready) || !tw__fire_tile_own(world, tile)) {
        return;
    }
    TW__MASK_EACH (ready, cell) {
        const tw__cell_ref ref = {tile, cell};
        tile->data->bed.fuel[cell] = TW__FULL_FUEL;
        tile->data->changed[cell] = (uint32_t)(world->step + 1);
        world->fire->burnt--;
        tw__mark_cell_dirty(world, ref);
        tw__note_breach(world, ref);
    }
    tw__note_tile_change(world, tile->key);
    tw__announce_breaches(world, tile);
}

tw__fuel_bed* tw__scratch_bed(tw_world* world) {
    tw__fire* fire = world->fire;
    fire->bed = fire->bed ? fire->bed : tw__allocate(tw__memory_of(world), sizeof *fire->bed);
    return fire->bed;
}

static tw__timestamp next_review(const tw_world* world, uint32_t key, const tw__fuel_bed* bed,
                                 const tw__packed_tile* packed) {
    uint32_t ready[TW__TILE];
    const tw__timestamp regrows =
        packed->lit.first && tw__anything_regrows(world) ? find_regrown(world, key, bed, ready) : 0;
    const tw__timestamp dries = packed->planes & TW__PLANE_DRY ? packed->wet_until : 0;
    return tw__minu(regrows - 1, dries - 1) + 1;
}

/* `booked` is a review that the tile already has, or 0. */
static bool store(tw_world* world, tw__tiles* packed_tiles, uint32_t key, const tw__fuel_bed* bed, uint32_t changed,
                  tw__timestamp booked) {
    tw__memory* memory = tw__memory_of(world);
    const tw__tile_address address = tw__tile_of_key(key);
    tw__packed_tile* packed = tw__pack_bed(memory, bed, tw__timestamp_now(world));
    if (!packed) {
        return false;
    }
    packed->stamp = world->step + 1;
    packed->changed = changed;
    packed->review_at = next_review(world, key, bed, packed);
    if (booked > tw__timestamp_now(world) && booked <= packed->review_at) {
        packed->review_at = booked;
    } else if (packed->review_at != 0 && !book_review(world, packed->review_at, key)) {
        tw__shared_release(memory, packed);
        return false;
    }
    return tw__tiles_put(memory, packed_tiles, address.x, address.z, packed);
}

bool tw__store_bed(tw_world* world, tw__tiles* packed_tiles, uint32_t key, const tw__fuel_bed* bed, uint32_t changed) {
    const tw__tile_address address = tw__tile_of_key(key);
    const tw__packed_tile* before = tw__tiles_read(packed_tiles, address.x, address.z);
    return store(world, packed_tiles, key, bed, changed, before ? before->review_at : 0);
}

/* A review booked for timestamp 0 stands in for one that was lost. False means out of memory. */
static bool review(tw_world* world, uint64_t booking) {
    const uint32_t key = (uint32_t)booking;
    const tw__tile_address address = tw__tile_of_key(key);
    tw__tiles* packed_tiles = &world->fire->packed_tiles[address.layer];
    const tw__packed_tile* packed = tw__tiles_read(packed_tiles, address.x, address.z);
    if (!packed) {
        return true;
    }
    const bool is_active = tw__fire_tile_find(world, address.layer, address.x, address.z);
    if (is_active && booking >> 32 != 0) {
        return true;
    }
    tw__fuel_bed* bed = tw__scratch_bed(world);
    if (!bed) {
        return false;
    }
    uint32_t ready[TW__TILE] = {0};
    uint32_t regrown = 0;
    tw__unpack_bed(packed, bed);
    if (!is_active) {
        find_regrown(world, key, bed, ready);
    }
    TW__MASK_EACH (ready, cell) {
        bed->fuel[cell] = TW__FULL_FUEL;
        regrown++;
    }
    const uint32_t changed = regrown > 0 ? (uint32_t)(world->step + 1) : packed->changed;
    if (!store(world, packed_tiles, key, bed, changed, booking >> 32 ? packed->review_at : 0)) {
        return false;
    }
    world->fire->burnt -= regrown;
    if (regrown > 0) {
        tw__note_tile_change(world, key);
        tw__mark_dirty(world, tw__cells_of_tile(address.x, address.z)); /* for the flames beside it, and under a roof */
        tw__announce_regrowth(world, address, ready);
    }
    return true;
}

void tw__review_packed_tiles(tw_world* world) {
    tw__fire* fire = world->fire;
    for (uint32_t left = REVIEWS_A_STEP + fire->reviews.count / BACKLOG_SHARE; left > 0; left--) {
        if (fire->reviews.count == 0 || fire->reviews.items[0] >> 32 > tw__timestamp_now(world)) {
            return;
        }
        /* What a review books lies in the future, so this one stays first until it is taken. */
        if (!review(world, fire->reviews.items[0])) {
            tw__defer_work(world);
            return;
        }
        drop_first_review(fire);
    }
}

typedef struct booking_job {
    tw_world* world;
    uint32_t layer;
    bool has_failed;
} booking_job;

static void book_now(void* user, int32_t tile_x, int32_t tile_z, const void* tile) {
    booking_job* job = user;
    const tw__packed_tile* packed = tile;
    if (packed->lit.first != 0 || packed->review_at != 0) {
        job->has_failed |= !book_review(job->world, 0, tw__tile_key(job->layer, tile_x, tile_z));
    }
}

bool tw__review_all_soon(tw_world* world) {
    booking_job job = {.world = world};
    world->fire->reviews.count = 0;
    for (; job.layer < TW_MAX_LAYERS; job.layer++) {
        tw__tiles_visit(&world->fire->packed_tiles[job.layer], book_now, &job);
    }
    return !job.has_failed;
}
