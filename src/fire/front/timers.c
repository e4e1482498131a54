/* Finds the cells whose time has come. A tile has only one or two in a step, and little of it is still in the cache,
 * so tiles are taken a group at a time, in stages that each ask for the memory of the next. */
#include "fire/front/front.h"

enum { GROUP = 16, MOST_READY = 2 * TW__TILE_CELLS };

/* A tile's cells are all listed before any of them runs. A `row_due` that is too soon therefore never changes their
 * order, and a snapshot need not keep it. */
typedef struct group {
    tw__fire_tile* tiles[GROUP];
    uint32_t count;
    uint16_t ready[MOST_READY]; /* a place in `tiles` times TW__TILE_CELLS, plus a cell */
} group;

static bool is_due(const tw__fire_tile* tile, tw__fire_time now) {
    return tw__ticks_after(tile->due, now) <= 0;
}

static uint32_t ready_rows(const tw__fire_tile_data* data, tw__fire_time now) {
    uint32_t ready = 0;
    for (uint32_t row = 0; row < TW__TILE; row++) {
        ready |= (uint32_t)(tw__ticks_after(data->row_due[row], now) <= 0) << row;
    }
    return ready;
}

TW__INLINE void prefetch_timers(const tw__fire_tile_data* data) {
    TW__PREFETCH(tw__shared_header_of(data));
    tw__prefetch_range(data->timed, sizeof data->timed);
    tw__prefetch_range(data->row_due, sizeof data->row_due);
}

TW__INLINE void prefetch_rows(const tw__fire_tile_data* data, tw__fire_time now) {
    for (uint32_t left = ready_rows(data, now); left; left &= left - 1) {
        const uint32_t row = tw__lowest_bit(left);
        if (data->timed[row] != 0) {
            const uint32_t first = tw__lowest_bit(data->timed[row]);
            const uint32_t count = tw__highest_bit(data->timed[row]) - first + 1;
            tw__prefetch_range(&data->cells[row * TW__TILE + first], (count + 3) * sizeof(tw__burn_state));
        }
    }
}

TW__INLINE void prefetch_cell(const tw__fire_tile_data* data, uint32_t cell) {
    TW__PREFETCH(&data->properties[cell]);
    TW__PREFETCH(&data->bed.fuel[cell]);
    TW__PREFETCH(&data->changed[cell]);
    TW__PREFETCH(&data->burning[cell / TW__TILE]);
    if (tw__cell_phase(&data->cells[cell]) == TW__BURNING) {
        return;
    }
    TW__PREFETCH(&data->bed.lit[cell]);
    for (uint32_t i = 0; i < 6; i++) {
        const uint32_t corner = (cell + (i / 2 - 1) * TW__TILE + i % 2 * 2 - 1) % TW__TILE_CELLS;
        TW__PREFETCH(&data->cells[corner]);
        TW__PREFETCH(&data->properties[corner]);
    }
}

/* Returns a bit for each cell that is due, and leaves the row's time at the soonest of the others. */
static uint32_t scan_row(tw__fire_tile_data* data, uint32_t row, tw__fire_time now) {
    int32_t least_wait = TW__FAR_AHEAD;
    uint32_t ready = 0;
    for (uint32_t left = data->timed[row]; left; left &= left - 1) {
        const uint32_t x = tw__lowest_bit(left);
        const tw__burn_state* cell = &data->cells[row * TW__TILE + x];
        const int32_t wait = tw__ticks_after(tw__sooner(cell->due, cell->until), now);
        ready |= (uint32_t)(wait <= 0) << x;
        least_wait = tw__mini(least_wait, wait > 0 ? wait : TW__FAR_AHEAD);
    }
    data->row_due[row] = now + (uint32_t)least_wait;
    return ready;
}

static void list_ready(group* work, uint32_t member, tw__fire_time now) {
    tw__fire_tile* tile = work->tiles[member];
    for (uint32_t rows = ready_rows(tile->data, now); rows; rows &= rows - 1) {
        const uint32_t row = tw__lowest_bit(rows);
        for (uint32_t ready = scan_row(tile->data, row, now); ready; ready &= ready - 1) {
            const uint32_t cell = row * TW__TILE + tw__lowest_bit(ready);
            prefetch_cell(tile->data, cell);
            work->ready[work->count++] = (uint16_t)(member * TW__TILE_CELLS + cell);
        }
    }
    int32_t least_wait = TW__FAR_AHEAD;
    for (uint32_t row = 0; row < TW__TILE; row++) {
        least_wait = tw__mini(least_wait, tw__ticks_after(tile->data->row_due[row], now));
    }
    tile->due = now + (uint32_t)least_wait;
}

static void run_ready(tw_world* world, group* work) {
    for (uint32_t i = 0; i < work->count; i++) {
        const uint32_t member = work->ready[i] / TW__TILE_CELLS;
        tw__run_timer(world, (tw__cell_ref){work->tiles[member], work->ready[i] % TW__TILE_CELLS});
        if (i + 1 == work->count || work->ready[i + 1] / TW__TILE_CELLS != member) {
            tw__announce_breaches(world, work->tiles[member]);
        }
    }
    work->count = 0;
}

TW__INLINE void prefetch_group(const tw__fire* fire, uint32_t first, tw__fire_time now) {
    for (uint32_t i = first; i < tw__minu(first + GROUP, tw__fire_tile_count(fire)); i++) {
        if (is_due(tw__fire_tile_at(fire, i), now)) {
            prefetch_timers(tw__fire_tile_at(fire, i)->data);
        }
    }
}

/* Returns whether any of its tiles was due. */
static bool run_group(tw_world* world, uint32_t first) {
    const tw__fire* fire = world->fire;
    const tw__fire_time now = tw__fire_now(world);
    const uint32_t size = tw__minu(tw__fire_tile_count(fire) - first, GROUP);
    bool has_run = false;
    group work;
    work.count = 0;
    for (uint32_t member = 0; member < size; member++) {
        work.tiles[member] = tw__fire_tile_at(fire, first + member);
        if (is_due(work.tiles[member], now)) {
            prefetch_rows(work.tiles[member]->data, now);
        }
    }
    for (uint32_t member = 0; member < size; member++) {
        if (is_due(work.tiles[member], now) && tw__fire_tile_own(world, work.tiles[member])) {
            list_ready(&work, member, now);
            has_run = true;
        }
        if (work.count > MOST_READY - TW__TILE_CELLS) {
            run_ready(world, &work);
        }
    }
    prefetch_group(fire, first + GROUP, now);
    run_ready(world, &work);
    return has_run;
}

/* An ignition can make another due within the same step, in any tile. */
void tw__run_timers(tw_world* world) {
    for (bool has_run = true; has_run;) {
        has_run = false;
        prefetch_group(world->fire, 0, tw__fire_now(world));
        for (uint32_t first = 0; first < tw__fire_tile_count(world->fire); first += GROUP) {
            has_run |= run_group(world, first);
        }
    }
}
