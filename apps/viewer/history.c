#include "history.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_MOMENTS = 240 };

static const double interval = 0.5;            /* s */
static const uint64_t memory_limit = 1U << 30; /* bytes of the whole world, past which no more moments pile up */

void history_free(history* past) {
    free(past->moments.items);
    *past = (history){0};
}

static void drop(history* past, tw_world* world, uint32_t index) {
    moment* dropped = &past->moments.items[index];
    tw_checkpoint_clear(world, dropped->slot);
    past->moments.count--;
    memmove(dropped, dropped + 1, (past->moments.count - index) * sizeof *dropped);
}

static const moment* latest(const history* past) {
    return &past->moments.items[past->moments.count - 1];
}

void history_note(history* past, tw_world* world, progress edited) {
    const tw_world_stats stats = world_stats(world);
    while (past->moments.count > 1 && latest(past)->time > stats.time) {
        drop(past, world, past->moments.count - 1);
    }
    if (past->moments.count > 0 && stats.time < latest(past)->time + interval) {
        return;
    }
    if (past->moments.count == MAX_MOMENTS || (past->moments.count > 2 && stats.bytes_in_use > memory_limit)) {
        drop(past, world, 1);
    }
    /* Slot 0 is the start's, and the others go round. */
    const uint32_t slot = past->moments.count == 0 ? 0 : latest(past)->slot % MAX_MOMENTS + 1;
    if (tw_checkpoint_save(world, slot) == TW_OK) {
        *ARRAY_ADD(past->moments, 1) = (moment){stats.time, slot, edited};
    }
}

const moment* history_go_to(const history* past, tw_world* world, double time) {
    if (past->moments.count == 0) {
        return NULL;
    }
    const moment* chosen = latest(past);
    while (chosen > past->moments.items && chosen->time > time) {
        chosen--;
    }
    return tw_checkpoint_restore(world, chosen->slot) == TW_OK ? chosen : NULL;
}
