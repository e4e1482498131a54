/* The counters of every system, as one list. */
#include "base/params/output.h"

#include <tinderwild/tinderwild.h>

#include <string.h>

enum { PAGE = 256 };

static void offer(tw__listing* page, const char* name, uint64_t value) {
    tw_debug_counter counter = {.value = value};
    memcpy(counter.name, name, strlen(name) + 1);
    tw__listing_offer(page, &counter);
}

static uint32_t count_of(const tw_world* world, const char* table) {
    uint32_t count = 0;
    tw_object_list(world, table, 0, 0, NULL, &count);
    return count;
}

static void offer_fire(const tw_world* world, tw__listing* page) {
    tw_fire_stats stats = {0};
    uint32_t active = 0;
    uint32_t flames = 0;
    tw_fire_get_stats(world, &stats, sizeof stats);
    tw_burnable_read(world, TW_BURNABLES_ACTIVE, 0, 0, NULL, 0, &active);
    tw_flame_read(world, 0, 0, NULL, 0, &flames);
    offer(page, "fire.fires", stats.fires);
    offer(page, "fire.burning", stats.burning);
    offer(page, "fire.burnt", stats.burnt);
    offer(page, "fire.waiting", stats.waiting);
    offer(page, "fire.tiles", stats.active_tiles);
    offer(page, "fire.rays", stats.rays);
    offer(page, "fire.embers", stats.embers);
    offer(page, "burnables.active", active);
    offer(page, "patterns.flames", flames);
}

static void offer_gases(const tw_world* world, tw__listing* page) {
    tw_id ids[TW_MAX_GASES];
    uint32_t count = 0;
    uint64_t tiles = 0;
    tw_object_list(world, "gas", 0, TW_MAX_GASES, ids, &count);
    for (uint32_t index = 0; index < count; index++) {
        tw_gas_stats stats = {0};
        tw_gas_get_stats(world, ids[index], &stats, sizeof stats);
        tiles += stats.tiles;
    }
    offer(page, "gases.tiles", tiles);
}

static void offer_flocks(const tw_world* world, tw__listing* page) {
    uint64_t members = 0;
    uint64_t asleep = 0;
    tw_id ids[PAGE];
    const uint32_t total = count_of(world, "flock");
    for (uint32_t first = 0; first < total; first += PAGE) {
        uint32_t count = 0;
        tw_object_list(world, "flock", first, PAGE, ids, &count);
        for (uint32_t index = 0; index < count; index++) {
            tw_flock_info info = {0};
            tw_flock_get_info(world, ids[index], &info, sizeof info);
            members += info.member_count;
            asleep += info.is_asleep;
        }
    }
    offer(page, "flocks.count", total);
    offer(page, "flocks.asleep", asleep);
    offer(page, "flocks.members", members);
}

static void offer_agents(const tw_world* world, tw__listing* page) {
    tw_agent_stats stats = {0};
    tw_agent_get_stats(world, &stats, sizeof stats);
    offer(page, "agents.count", stats.agents);
    offer(page, "agents.rays", stats.rays_last_step);
    offer(page, "agents.rays_put_off", stats.rays_put_off);
}

static void offer_trees(const tw_world* world, tw__listing* page) {
    tw_tree_stats stats = {0};
    tw_tree_get_stats(world, &stats, sizeof stats);
    offer(page, "trees.ticks", stats.ticks);
    offer(page, "trees.evaluations", stats.evaluations);
    offer(page, "trees.errors", stats.errors);
}

tw_result tw_debug_read_counters(const tw_world* world, uint32_t first, uint32_t capacity, tw_debug_counter* counters,
                                 uint32_t counter_size, uint32_t* out_count) {
    TW__TRY(tw__require(world, world, "world"));
    tw__listing page;
    TW__TRY(tw__listing_begin(world, &page, first, capacity, counters, counter_size, sizeof *counters));
    offer(&page, "world.bytes", tw__memory_of(world)->bytes_in_use);
    offer(&page, "world.allocations", tw__memory_of(world)->allocations);
    offer_fire(world, &page);
    offer_gases(world, &page);
    offer_flocks(world, &page);
    offer_agents(world, &page);
    offer_trees(world, &page);
    return tw__listing_finish(&page, out_count);
}
