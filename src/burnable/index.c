/* Finds burnables by place, and keeps track of those that are awake. */
#include "base/math/sort.h"
#include "burnable/state.h"

bool tw__burnable_reserve(tw_world* world, uint32_t index) {
    tw__burnables* burnables = world->burnables;
    tw__memory* memory = tw__memory_of(world);
    while (burnables->awake_words.count <= index / 64 / 64) {
        if (!TW__PUSH(memory, &burnables->awake_words, 0)) {
            return false;
        }
    }
    while (burnables->awake.count <= index / 64) {
        if (!TW__PUSH(memory, &burnables->awake, 0)) {
            return false;
        }
        tw__pages_touch(&burnables->awake_pages, burnables->awake.count - 1);
    }
    return tw__index_reserve(memory, &burnables->index, index + 1);
}

static void set_awake(tw__burnables* burnables, uint32_t index, bool is_awake) {
    const uint32_t word = index / 64;
    uint64_t* bits = &burnables->awake.items[word];
    if ((*bits >> index % 64 & 1) != is_awake) {
        uint64_t* summary = &burnables->awake_words.items[word / 64];
        *bits ^= 1ULL << index % 64;
        *summary = (*summary & ~(1ULL << word % 64)) | (uint64_t)(*bits != 0) << word % 64;
        tw__pages_touch(&burnables->awake_pages, word);
    }
}

void tw__burnable_unlist(tw_world* world, uint32_t index) {
    tw__index_remove(&world->burnables->index, index);
    set_awake(world->burnables, index, false);
}

void tw__burnable_update_sleep(tw_world* world, uint32_t index) {
    const tw__burnable* burnable = tw__burnable_at(world, index);
    set_awake(world->burnables, index,
              burnable->state == TW_BURNABLE_STATE_BURNING || burnable->warmth > 0 || tw__burnable_rolls(burnable) ||
                  tw__burnable_resting_layer(world, &burnable->def) != burnable->def.layer);
}

/* The first set bit at or after `bit`, or UINT32_MAX. */
static uint32_t next_bit(const uint64_t* words, uint32_t word_count, uint32_t bit) {
    for (; bit / 64 < word_count; bit = (bit | 63) + 1) {
        const uint64_t rest = words[bit / 64] >> bit % 64;
        if (rest != 0) {
            return bit + tw__lowest_bit(rest);
        }
    }
    return UINT32_MAX;
}

uint32_t tw__next_awake_burnable(const tw_world* world, uint32_t index) {
    const tw__burnables* burnables = world->burnables;
    const uint32_t in_word = next_bit(burnables->awake.items, tw__minu(index / 64 + 1, burnables->awake.count), index);
    if (in_word != UINT32_MAX) {
        return in_word;
    }
    const uint32_t word = next_bit(burnables->awake_words.items, burnables->awake_words.count, index / 64 + 1);
    return word == UINT32_MAX ? word : word * 64 + tw__lowest_bit(burnables->awake.items[word]);
}

static bool may_overlap(const tw_burnable_def* def, const tw__burnable_area* area) {
    const double reach = (double)tw__burnable_reach(def);
    return (area->layers >> def->layer & 1) && def->point[0] + reach >= area->least[0] &&
           def->point[0] - reach <= area->most[0] && def->point[1] + reach >= area->least[1] &&
           def->point[1] - reach <= area->most[1];
}

typedef struct area_search {
    tw_world* world;
    const tw__burnable_area* area;
    tw__burnable_fn* visit;
    void* user;
} area_search;

/* The index may give a few too many, and which ones depends on its history. */
static bool offer(void* user, uint32_t index) {
    const area_search* job = user;
    if (may_overlap(&tw__burnable_at(job->world, index)->def, job->area)) {
        job->visit(job->world, index, job->user);
    }
    return false;
}

void tw__burnables_search(tw_world* world, const tw__burnable_area* area, tw__burnable_fn* visit, void* user) {
    tw__index_search(&world->burnables->index, area->least, area->most, area->layers, offer,
                     &(area_search){world, area, visit, user});
}

static void collect(tw_world* world, uint32_t index, void* user) {
    bool* has_all = user;
    *has_all = *has_all && TW__PUSH(tw__memory_of(world), &world->burnables->found, index);
}

/* Visits may nest, so each uses only the end of the scratch. Without memory, a scan gives the same order. */
void tw__burnables_visit(tw_world* world, const tw__burnable_area* area, tw__burnable_fn* visit, void* user) {
    tw__burnables* burnables = world->burnables;
    const uint32_t first = burnables->found.count;
    bool has_all = true;
    tw__burnables_search(world, area, collect, &has_all);
    if (!has_all) {
        TW__POOL_EACH (&burnables->pool, index) {
            offer(&(area_search){world, area, visit, user}, index);
        }
    } else if (burnables->found.count > first) {
        tw__sort_keys(burnables->found.items + first, burnables->found.count - first);
        for (uint32_t i = first; i < burnables->found.count; i++) {
            visit(world, (uint32_t)burnables->found.items[i], user);
        }
    }
    burnables->found.count = first;
}

typedef struct nearby_job {
    const tw_world* world;
    tw__nearby_search* search;
} nearby_job;

/* Its shape is its footprint, up to its height. */
static double offer_nearby(void* user, uint32_t index) {
    const nearby_job* job = user;
    const double* position = job->search->position;
    const tw_burnable_def* def = &tw__burnable_at(job->world, index)->def;
    const tw__footprint footprint = tw__footprint_of(job->world, def);
    const double rise = position[1] - (double)tw__surface_at(job->world, def->layer, def->point[0], def->point[1]);
    const double across = tw__max((double)tw__footprint_gap(&footprint, position[0], position[2]), 0);
    const double up = rise - tw__clamp(rise, 0, (double)def->height);
    job->search->offer(job->search, tw__pool_id(&job->world->burnables->pool, index), sqrt(across * across + up * up));
    return job->search->radius;
}

void tw__burnables_search_nearby(const tw_world* world, tw__nearby_search* search) {
    tw__index_search_nearest(&world->burnables->index, search->position[0], search->position[2], search->radius,
                             TW__ANY_TAGS, offer_nearby, &(nearby_job){world, search});
}
