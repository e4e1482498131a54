/* The scheduling of sight rays. Checks with the same interval form a group, which casts an even share of its number in
 * each step, oldest first. Nothing here depends on ids or on when a check began, so a crowd that spawns at once is
 * spread over one interval, and the gaps that others leave are filled by going early. */
#include "agent/senses/sight.h"

#include "base/math/sort.h"

/* From its top bit down, a key holds the interval, the urgency, the time left, the agent and the check. */
enum {
    NAME_BITS = TW__AGENT_BITS + TW__CHECK_BITS,
    TIME_BITS = 19,
    URGENCY_SHIFT = NAME_BITS + TIME_BITS,
    INTERVAL_SHIFT = URGENCY_SHIFT + 2
};
enum { SEARCHING, DUE, NEW, CAN_WAIT };

/* A group may exceed its share by one part in this many to answer new checks sooner. */
enum { BURST_RATIO = 20 };

static uint64_t time_left(const tw_world* world, uint64_t step, uint32_t bits) {
    const uint64_t middle = 1ULL << (bits - 1);
    const uint64_t distance = step >= world->step ? step - world->step : world->step - step;
    const uint64_t bounded = distance < middle ? distance : middle - 1;
    return step >= world->step ? middle + bounded : middle - bounded;
}

uint64_t tw__sight_key(const tw_world* world, const tw__sight_check* check, uint32_t place) {
    const uint64_t urgency = check->is_searching            ? SEARCHING
                             : check->due_at <= world->step ? DUE
                             : check->asked_stamp == 0      ? NEW
                                                            : CAN_WAIT;
    return (uint64_t)check->query.interval << INTERVAL_SHIFT | urgency << URGENCY_SHIFT |
           time_left(world, check->due_at, TIME_BITS) << NAME_BITS | (uint64_t)check->agent << TW__CHECK_BITS | place;
}

tw__sight_check* tw__sight_check_of_key(const tw_world* world, uint64_t key) {
    const tw__agent* agent = tw__agent_at(world, (uint32_t)(key >> TW__CHECK_BITS) & ((1U << TW__AGENT_BITS) - 1));
    return &world->agents->sight->checks.items[agent->first_check + (key & ((1U << TW__CHECK_BITS) - 1))];
}

static uint64_t differing_bits(const uint64_t* keys, uint32_t count) {
    uint64_t bits = 0;
    for (uint32_t i = 1; i < count; i++) {
        bits |= keys[i] ^ keys[0];
    }
    return bits;
}

/* Moves the `wanted` least of some distinct keys to the front. */
static void select_least(uint64_t* keys, uint32_t count, uint32_t wanted) {
    while (wanted > 0 && wanted < count) {
        const uint32_t low = tw__partition_keys(keys, count, tw__highest_bit(differing_bits(keys, count)));
        if (wanted <= low) {
            count = low;
        } else {
            keys += low;
            count -= low;
            wanted -= low;
        }
    }
}

static uint32_t share_of_group(const tw_world* world, const uint64_t* keys, uint32_t count) {
    uint32_t tally[4] = {0};
    for (uint32_t i = 0; i < count; i++) {
        tally[keys[i] >> URGENCY_SHIFT & 3]++;
    }
    const uint64_t interval = keys[0] >> INTERVAL_SHIFT;
    const uint64_t members = count - tally[SEARCHING];
    /* Over any `interval` steps in a row these shares add up to the group's size, and small groups take different
     * steps. */
    const uint64_t phase = (world->step + tw__mix(interval) % interval) % interval;
    const uint32_t even = (uint32_t)(members * (phase + 1) / interval - members * phase / interval);
    const uint32_t burst = (uint32_t)((members + interval - 1) / interval + members / interval / BURST_RATIO);
    return tally[SEARCHING] + tw__maxu(tw__maxu(even, tally[DUE]), tw__minu(tally[DUE] + tally[NEW], burst));
}

/* Moves the chosen keys of each group to the front, and returns how many they are. It nests once for each bit of an
 * interval at most. */
static uint32_t choose(const tw_world* world, uint64_t* keys, uint32_t count) {
    const uint64_t interval_bits = differing_bits(keys, count) >> INTERVAL_SHIFT;
    if (interval_bits == 0) {
        const uint32_t share = share_of_group(world, keys, count);
        select_least(keys, count, share);
        return share;
    }
    const uint32_t low = tw__partition_keys(keys, count, INTERVAL_SHIFT + tw__highest_bit(interval_bits));
    const uint32_t from_low = choose(world, keys, low);
    const uint32_t from_high = choose(world, keys + low, count - low);
    memmove(keys + from_low, keys + low, from_high * sizeof *keys);
    return from_low + from_high;
}

uint32_t tw__sight_schedule(tw_world* world, uint64_t* keys, uint32_t count, uint32_t budget) {
    const uint32_t chosen = count > 0 ? choose(world, keys, count) : 0;
    if (chosen <= budget) {
        return chosen;
    }
    for (uint32_t i = 0; i < chosen; i++) {
        const tw__sight_check* check = tw__sight_check_of_key(world, keys[i]);
        const uint64_t waiting_since = time_left(world, check->due_at, 32) - check->query.interval + (1ULL << 16);
        keys[i] = waiting_since << NAME_BITS | (keys[i] & ((1U << NAME_BITS) - 1));
    }
    select_least(keys, chosen, budget);
    world->agents->stats.rays_put_off = chosen - budget;
    return budget;
}
