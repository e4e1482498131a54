/* Finds burnables by place, and keeps track of those that are awake. Both keep the order of the indexes, so a load can
 * rebuild them exactly. */
#include "burnable/state.h"

#define BUCKET_SIZE 16.0

enum { MOST_BUCKETS_A_SIDE = 1 << 14 };

typedef struct bucket {
    uint32_t count;
    uint32_t indexes[];
} bucket;

typedef struct bucket_place {
    int32_t x, z;
} bucket_place;

static int32_t bucket_along(double offset, int32_t count) {
    return tw__floor(tw__clamp(offset / BUCKET_SIZE, 0, count - 1));
}

/* What lies off the ground goes to the bucket at its edge. */
static bucket_place place_of(const tw_world* world, double x, double z) {
    const tw__tiles* buckets = &world->burnables->buckets;
    return (bucket_place){bucket_along(x - world->def.origin[0], buckets->columns),
                          bucket_along(z - world->def.origin[1], buckets->rows)};
}

static bucket_place place_of_def(const tw_world* world, const tw_burnable_def* def) {
    return place_of(world, def->point[0], def->point[1]);
}

void tw__buckets_init(tw_world* world) {
    tw__tiles_init(&world->burnables->buckets, bucket_along(world->def.size[0], MOST_BUCKETS_A_SIDE) + 1,
                   bucket_along(world->def.size[1], MOST_BUCKETS_A_SIDE) + 1);
}

static bucket* write_bucket(tw_world* world, bucket_place place) {
    return tw__tiles_write(tw__memory_of(world), &world->burnables->buckets, place.x, place.z, 8 * sizeof(uint32_t));
}

static bool insert(tw_world* world, bucket_place place, uint32_t index) {
    bucket* list = write_bucket(world, place);
    if (list && (list->count + 1) * sizeof index == tw__shared_size(list)) {
        bucket* larger = tw__shared_create(tw__memory_of(world), 2ULL * tw__shared_size(list));
        if (!larger) {
            return false;
        }
        memcpy(larger, list, tw__shared_size(list));
        list =
            tw__tiles_put(tw__memory_of(world), &world->burnables->buckets, place.x, place.z, larger) ? larger : NULL;
    }
    if (!list) {
        return false;
    }
    uint32_t at = list->count++;
    for (; at > 0 && list->indexes[at - 1] > index; at--) {
        list->indexes[at] = list->indexes[at - 1];
    }
    list->indexes[at] = index;
    return true;
}

static void erase(bucket* list, uint32_t index) {
    uint32_t at = --list->count;
    while (list->indexes[at] != index) {
        at--;
    }
    memmove(&list->indexes[at], &list->indexes[at + 1], (list->count - at) * sizeof index);
}

static void note_reach(tw_world* world, const tw_burnable_def* def) {
    world->burnables->longest_reach = tw__maxf(world->burnables->longest_reach, tw__burnable_reach(def));
}

static void set_awake(tw__burnables* burnables, uint32_t index, bool is_awake) {
    uint64_t* word = &burnables->awake.items[index / 64];
    if ((*word >> index % 64 & 1) != is_awake) {
        *word ^= 1ULL << index % 64;
        burnables->awake_count += is_awake ? 1 : UINT32_MAX;
    }
}

bool tw__burnable_enter(tw_world* world, uint32_t index) {
    const tw_burnable_def* def = &tw__burnable_at(world, index)->def;
    while (world->burnables->awake.count <= index / 64) {
        if (!TW__PUSH(tw__memory_of(world), &world->burnables->awake, 0)) {
            return false;
        }
    }
    if (!insert(world, place_of_def(world, def), index)) {
        return false;
    }
    note_reach(world, def);
    tw__burnable_settle(world, index);
    return true;
}

bool tw__burnable_leave(tw_world* world, uint32_t index) {
    bucket* list = write_bucket(world, place_of_def(world, &tw__burnable_at(world, index)->def));
    if (list) {
        erase(list, index);
        set_awake(world->burnables, index, false);
    }
    return list != NULL;
}

bool tw__burnable_refile(tw_world* world, uint32_t index, const tw_burnable_def* def) {
    const bucket_place from = place_of_def(world, &tw__burnable_at(world, index)->def);
    const bucket_place to = place_of_def(world, def);
    if (from.x != to.x || from.z != to.z) {
        bucket* list = write_bucket(world, from);
        if (!list || !insert(world, to, index)) {
            return false;
        }
        erase(list, index);
    }
    note_reach(world, def);
    return true;
}

void tw__burnable_settle(tw_world* world, uint32_t index) {
    const tw__burnable* burnable = tw__burnable_at(world, index);
    set_awake(world->burnables, index,
              burnable->state == TW_BURNABLE_STATE_BURNING || burnable->warmth > 0 || tw__burnable_rolls(burnable));
}

uint32_t tw__next_awake(const tw_world* world, uint32_t index) {
    const tw__burnables* burnables = world->burnables;
    for (; burnables->awake_count > 0 && index / 64 < burnables->awake.count; index = (index | 63) + 1) {
        const uint64_t rest = burnables->awake.items[index / 64] >> index % 64;
        if (rest != 0) {
            return index + tw__lowest_bit(rest);
        }
    }
    return UINT32_MAX;
}

static bool may_overlap(const tw_burnable_def* def, const double least[2], const double most[2]) {
    const double reach = (double)tw__burnable_reach(def);
    return def->point[0] + reach >= least[0] && def->point[0] - reach <= most[0] && def->point[1] + reach >= least[1] &&
           def->point[1] - reach <= most[1];
}

typedef struct tour {
    tw_world* world;
    uint32_t layer;
    const double* least;
    const double* most;
    tw__burnable_fn* visit;
    void* user;
} tour;

static void offer(const tour* job, uint32_t index) {
    const tw_burnable_def* def = &tw__burnable_at(job->world, index)->def;
    if (def->layer == job->layer && may_overlap(def, job->least, job->most)) {
        job->visit(job->world, index, job->user);
    }
}

void tw__burnables_visit(tw_world* world, uint32_t layer, const double least[2], const double most[2],
                         tw__burnable_fn* visit, void* user) {
    const tw__burnables* burnables = world->burnables;
    const tour job = {world, layer, least, most, visit, user};
    /* The rectangle alone decides which way is taken, since they give different orders. */
    if ((most[0] - least[0] + BUCKET_SIZE) * (most[1] - least[1] + BUCKET_SIZE) > 4096 * BUCKET_SIZE * BUCKET_SIZE) {
        TW__POOL_EACH (&burnables->pool, index) {
            offer(&job, index);
        }
        return;
    }
    const double margin = (double)burnables->longest_reach;
    const bucket_place first = place_of(world, least[0] - margin, least[1] - margin);
    const bucket_place last = place_of(world, most[0] + margin, most[1] + margin);
    for (int32_t z = first.z; burnables->pool.live_count > 0 && z <= last.z; z++) {
        for (int32_t x = first.x; x <= last.x; x++) {
            const bucket* list = tw__tiles_read(&burnables->buckets, x, z);
            for (uint32_t i = 0; list && i < list->count; i++) {
                offer(&job, list->indexes[i]);
            }
        }
    }
}
