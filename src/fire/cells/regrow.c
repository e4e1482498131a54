/* Burnt ground grows back. A patch sees to its own, and a scar is reviewed when it has something due. */
#include "fire/state.h"

#include "space/ground/paint.h"

#define REGROWTH_VARIATION 0.2F

enum {
    REVIEWS_A_STEP = 2,
    BACKLOG_SHARE = 256, /* a long list is worked through faster */
    REVIEWS_A_REGROWTH = 32
};

static bool book_review(tw_world* world, tw__moment moment, uint32_t key) {
    tw__fire* fire = world->fire;
    const uint64_t review = (uint64_t)moment << 32 | key;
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
static tw__moment find_regrown(const tw_world* world, uint32_t key, const tw__sheet* sheet, uint32_t ready[TW__TILE]) {
    const tw__tile_place tile = tw__tile_of_key(key);
    const uint64_t now = tw__this_moment(world);
    uint64_t next = UINT32_MAX;
    uint8_t codes[TW__TILE_CELLS];
    tw__material_codes(world, tile.layer, tile.x, tile.z, codes);
    memset(ready, 0, TW__TILE * sizeof *ready);
    for (uint32_t cell = 0; cell < TW__TILE_CELLS; cell++) {
        const tw_material_def* material = tw__material_of(world, codes[cell]);
        if (sheet->fuel[cell] > 0 || sheet->lit[cell] == 0 || !material || material->regrow_time == 0) {
            continue;
        }
        const uint64_t bits =
            tw__cell_luck(world, (uint64_t)key * TW__TILE_CELLS + cell, TW__PURPOSE('g', 'r', 'o', 'w'));
        const float seconds = material->regrow_time * (1 + REGROWTH_VARIATION * tw__random_signed(bits));
        const uint64_t due = sheet->lit[cell] + (uint64_t)((material->burn_time + seconds) * TW__MOMENT_RATE);
        const uint64_t batched = now + 1 + (uint64_t)(material->regrow_time * TW__MOMENT_RATE / REVIEWS_A_REGROWTH);
        const uint64_t look = due > batched ? due : batched;
        tw__mask_set(ready, cell, due <= now);
        next = look < next ? look : next;
    }
    return next == UINT32_MAX ? 0 : (tw__moment)next;
}

void tw__regrow_patch(tw_world* world, tw__patch* patch) {
    uint32_t ready[TW__TILE];
    find_regrown(world, patch->key, &patch->data->sheet, ready);
    if (tw__mask_is_empty(ready) || !tw__patch_own(world, patch)) {
        return;
    }
    TW__MASK_EACH (ready, cell) {
        const tw__place place = {patch, cell};
        patch->data->sheet.fuel[cell] = TW__FULL_FUEL;
        patch->data->changed[cell] = (uint32_t)(world->step + 1);
        world->fire->burnt--;
        tw__mark_cell_stale(world, place);
        tw__note_breach(world, place);
    }
    tw__announce_breaches(world, patch);
}

tw__sheet* tw__scratch_sheet(tw_world* world) {
    tw__fire* fire = world->fire;
    fire->sheet = fire->sheet ? fire->sheet : tw__allocate(tw__memory_of(world), sizeof *fire->sheet);
    return fire->sheet;
}

static tw__moment next_review(const tw_world* world, uint32_t key, const tw__sheet* sheet, const tw__scar* scar) {
    uint32_t ready[TW__TILE];
    const tw__moment regrows =
        scar->lit.first && tw__anything_regrows(world) ? find_regrown(world, key, sheet, ready) : 0;
    const tw__moment dries = scar->planes & TW__PLANE_DRY ? scar->wet_until : 0;
    return tw__minu(regrows - 1, dries - 1) + 1;
}

/* `booked` is a review that the tile already has, or 0. */
static bool store(tw_world* world, tw__tiles* scars, uint32_t key, const tw__sheet* sheet, uint32_t changed,
                  tw__moment booked) {
    tw__memory* memory = tw__memory_of(world);
    const tw__tile_place tile = tw__tile_of_key(key);
    tw__scar* scar = tw__scar_pack(memory, sheet, tw__this_moment(world));
    if (!scar) {
        return false;
    }
    scar->stamp = world->step + 1;
    scar->changed = changed;
    scar->review_at = next_review(world, key, sheet, scar);
    if (booked > tw__this_moment(world) && booked <= scar->review_at) {
        scar->review_at = booked;
    } else if (scar->review_at != 0 && !book_review(world, scar->review_at, key)) {
        tw__shared_release(memory, scar);
        return false;
    }
    return tw__tiles_put(memory, scars, tile.x, tile.z, scar);
}

bool tw__store_scar(tw_world* world, tw__tiles* scars, uint32_t key, const tw__sheet* sheet, uint32_t changed) {
    const tw__tile_place tile = tw__tile_of_key(key);
    const tw__scar* before = tw__tiles_read(scars, tile.x, tile.z);
    return store(world, scars, key, sheet, changed, before ? before->review_at : 0);
}

/* A review booked for moment 0 stands in for one that was lost. False means out of memory. */
static bool review(tw_world* world, uint64_t booking) {
    const uint32_t key = (uint32_t)booking;
    const tw__tile_place tile = tw__tile_of_key(key);
    tw__tiles* scars = &world->fire->scars[tile.layer];
    const tw__scar* scar = tw__tiles_read(scars, tile.x, tile.z);
    if (!scar) {
        return true;
    }
    const bool is_awake = tw__patch_find(world, tile.layer, tile.x, tile.z);
    if (is_awake && booking >> 32 != 0) {
        return true;
    }
    tw__sheet* sheet = tw__scratch_sheet(world);
    if (!sheet) {
        return false;
    }
    uint32_t ready[TW__TILE] = {0};
    uint32_t regrown = 0;
    tw__scar_unpack(scar, sheet);
    if (!is_awake) {
        find_regrown(world, key, sheet, ready);
    }
    TW__MASK_EACH (ready, cell) {
        sheet->fuel[cell] = TW__FULL_FUEL;
        regrown++;
    }
    const uint32_t changed = regrown > 0 ? (uint32_t)(world->step + 1) : scar->changed;
    if (!store(world, scars, key, sheet, changed, booking >> 32 ? scar->review_at : 0)) {
        return false;
    }
    world->fire->burnt -= regrown;
    if (regrown > 0) {
        tw__mark_stale(world, tw__cells_of_tile(tile.x, tile.z)); /* for the flames beside it, and under a roof */
        tw__announce_regrowth(world, tile, ready);
    }
    return true;
}

void tw__review_scars(tw_world* world) {
    tw__fire* fire = world->fire;
    for (uint32_t left = REVIEWS_A_STEP + fire->reviews.count / BACKLOG_SHARE; left > 0; left--) {
        if (fire->reviews.count == 0 || fire->reviews.items[0] >> 32 > tw__this_moment(world)) {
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
    const tw__scar* scar = tile;
    if (scar->lit.first != 0 || scar->review_at != 0) {
        job->has_failed |= !book_review(job->world, 0, tw__tile_key(job->layer, tile_x, tile_z));
    }
}

bool tw__review_all_soon(tw_world* world) {
    booking_job job = {.world = world};
    world->fire->reviews.count = 0;
    for (; job.layer < TW_MAX_LAYERS; job.layer++) {
        tw__tiles_visit(&world->fire->scars[job.layer], book_now, &job);
    }
    return !job.has_failed;
}
