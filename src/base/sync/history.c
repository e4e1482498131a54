#include "base/sync/history.h"

#include "base/math/random.h"
#include "base/state.h"

#include <string.h>

enum { MOST_ENDINGS = 1 << 17 };

/* The origin never reaches the simulation, so it may come from the time and an address. */
void tw__history_init(tw__history* history) {
    const double now = tw__nonce();
    const uint64_t noise = tw__hash_bytes((uint64_t)(uintptr_t)history, &now, sizeof now);
    const uint32_t top_bit = 1U << (TW__ORIGIN_BITS - 1);
    *history = (tw__history){.origin = top_bit | (uint32_t)(noise % top_bit), .serial = 1};
}

static void free_keys(tw__memory* memory, tw__recent_keys* recent) {
    TW__ARRAY_FREE(memory, &recent->keys);
    tw__map_free(memory, &recent->places);
    recent->newest = 0;
}

void tw__history_free(tw__memory* memory, tw__history* history) {
    free_keys(memory, &history->tiles);
    free_keys(memory, &history->burnables);
    TW__ARRAY_FREE(memory, &history->endings);
}

void tw__note_any_key(const tw__history* history, tw__recent_keys* recent) {
    recent->complete_since = history->moment + 1;
}

/* The key's index, with the key out of the order, or TW__ABSENT for lack of memory. It must not be the newest. */
static uint32_t take_out(tw__memory* memory, tw__recent_keys* recent, uint32_t key) {
    const uint32_t index = tw__map_get(&recent->places, key);
    if (index == TW__ABSENT) {
        const bool fits = TW__RESERVE(memory, &recent->keys, recent->keys.count + 1ULL) &&
                          tw__map_put(memory, &recent->places, key, recent->keys.count);
        return fits ? recent->keys.count++ : TW__ABSENT;
    }
    const tw__recent_key entry = recent->keys.items[index];
    recent->keys.items[entry.newer - 1].older = entry.older;
    if (entry.older != 0) {
        recent->keys.items[entry.older - 1].newer = entry.newer;
    }
    return index;
}

void tw__note_key(tw_world* world, tw__recent_keys* recent, uint32_t key) {
    const tw__history* history = &world->host->history;
    if (world->is_copy) {
        return;
    }
    if (recent->newest != 0 && recent->keys.items[recent->newest - 1].key == key) {
        recent->keys.items[recent->newest - 1].moment = history->moment;
        return;
    }
    const uint32_t index = take_out(tw__memory_of(world), recent, key);
    if (index == TW__ABSENT) {
        tw__note_any_key(history, recent);
        return;
    }
    recent->keys.items[index] = (tw__recent_key){history->moment, key, recent->newest, 0};
    if (recent->newest != 0) {
        recent->keys.items[recent->newest - 1].newer = index + 1;
    }
    recent->newest = index + 1;
}

void tw__note_ending(tw_world* world, tw__ending ending) {
    tw__history* history = &world->host->history;
    if (!history->is_served || world->is_copy) {
        return;
    }
    if (history->endings.count == MOST_ENDINGS) {
        history->endings.count /= 2;
        memcpy(history->endings.items, history->endings.items + MOST_ENDINGS / 2, MOST_ENDINGS / 2 * sizeof ending);
    }
    ending.moment = history->moment;
    (void)TW__PUSH(tw__memory_of(world), &history->endings, ending);
}

uint32_t tw__first_ending(const tw__history* history, uint64_t moment) {
    uint32_t first = history->endings.count;
    while (first > 0 && history->endings.items[first - 1].moment >= moment) {
        first--;
    }
    return first;
}

static void note_restore(const tw_world* world, uint64_t step) {
    tw__history* history = &world->host->history;
    history->serial++;
    history->restored_moment = ++history->moment;
    history->restored_step = step;
    history->undone_step = world->step > history->undone_step ? world->step : history->undone_step;
}

/* To undo a change is to change again. */
static void undo_keys(const tw__history* history, tw__recent_keys* recent, uint64_t moment) {
    TW__EACH_RECENT_KEY(recent, moment, entry) {
        entry->moment = history->moment;
    }
    if (recent->complete_since > moment) {
        recent->complete_since = history->moment;
    }
}

void tw__history_roll_back(tw_world* world, uint64_t step, uint64_t moment) {
    tw__history* history = &world->host->history;
    note_restore(world, step);
    undo_keys(history, &history->tiles, moment);
    undo_keys(history, &history->burnables, moment);
    history->endings.count = tw__first_ending(history, moment);
}

/* A baked scene that starts a world is what its clients start from too, so its burnables are no news to them. */
void tw__history_load(tw_world* world, uint64_t step) {
    tw__history* history = &world->host->history;
    const bool is_start = history->moment == 0 && step == 0;
    note_restore(world, step);
    history->endings.count = 0;
    free_keys(tw__memory_of(world), &history->tiles);
    tw__note_any_key(history, &history->tiles);
    if (!is_start) {
        free_keys(tw__memory_of(world), &history->burnables);
        tw__note_any_key(history, &history->burnables);
    }
}
