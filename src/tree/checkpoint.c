/* Checkpoints and the hash. Besides one pass over the groups of 64, both visit only the agents that were touched. */
#include "tree/objects.h"

#include "tree/blackboard/wake.h"

/* A touch is one bit, so that ticks and columns stay fast. Here it is passed on to the pages of each array. */
static void mark_touched_pages(tw__trees* trees) {
    for (uint32_t i = 0; i < trees->groups.count; i++) {
        tw__wake_group* group = &trees->groups.items[i];
        if (group->touched == 0) {
            continue;
        }
        const uint32_t first = i * 64 + tw__lowest_bit(group->touched);
        const uint32_t count = i * 64 + tw__highest_bit(group->touched) + 1 - first;
        tw__pages_touch_range(&trees->location_pages, first, count);
        tw__pages_touch_range(&trees->record_pages, first, count);
        tw__pages_touch_range(&trees->timer_pages, first, count);
        group->unhashed |= group->touched;
        for (uint64_t bits = group->touched; bits != 0; bits &= bits - 1) {
            const tw__instance_location location = trees->locations.items[i * 64 + tw__lowest_bit(bits)];
            if (location.tree != TW__DETACHED) {
                const tw__tree_instances* instances = tw__instances_at(trees, location.tree);
                tw__pages_touch(&instances->block_pages, location.block_index);
                tw__pages_touch(&instances->origin_pages, location.block_index);
            }
        }
        group->touched = 0;
    }
}

/* Entries are summed, so that neither their order nor empty slots affect the result. */
static uint64_t hash_entries(const tw__trees* trees, const tw__blackboard* board, uint32_t first, uint32_t end) {
    uint64_t sum = 0;
    for (uint32_t i = first; i < end; i++) {
        const tw__entry_ref entry = tw__entry_at(trees, board, i);
        if (entry.slot->type != TW_VALUE_NONE) {
            uint32_t size = 0;
            uint32_t step = 0;
            const uint8_t* bytes = tw__entry_bytes(&entry, &size);
            const uint32_t stamp = entry.input ? 0 : (*board->store)->extras[i - board->slot_count].stamp;
            memcpy(&step, entry.slot->changed_step, sizeof step);
            sum += tw__hash_bytes(tw__combine(entry.hash + stamp, (uint64_t)step << 8 | entry.slot->type), bytes, size);
        }
    }
    return sum;
}

/* A store keeps the hash of its extra entries until it is next written. */
static uint64_t hash_blackboard(const tw__trees* trees, uint32_t agent) {
    const tw__blackboard board = tw__blackboard_of(trees, agent);
    uint64_t* extras = *board.store ? &tw__shared_header_of(*board.store)->hash : NULL;
    if (extras && *extras == 0) {
        *extras = hash_entries(trees, &board, board.slot_count, tw__entry_count(&board));
    }
    return hash_entries(trees, &board, 0, board.slot_count) + (extras ? *extras : 0);
}

static uint64_t hash_agent(const tw_world* world, uint32_t agent) {
    const tw__trees* trees = world->trees;
    if (trees->locations.items[agent].tree == TW__DETACHED) {
        return 0;
    }
    const tw__tick_context context = tw__tick_context_of(world, agent);
    uint64_t hash = tw__combine(tw__instance_agent_id(trees, agent), tw__tree_of(trees, agent));
    hash = tw__combine(tw__combine(hash, trees->records.items[agent].target), trees->records.items[agent].runs);
    hash = tw__hash_bytes(hash, context.block + sizeof(tw__block_header),
                          context.program->answers_offset - sizeof(tw__block_header));
    return tw__combine(hash, hash_blackboard(trees, agent));
}

static uint64_t hash_agents(tw_world* world) {
    tw__trees* trees = world->trees;
    if (!TW__RESERVE(tw__memory_of(world), &trees->hashes, trees->locations.count)) {
        /* With no memory for the cache, the hash is only slower. */
        uint64_t sum = 0;
        for (uint32_t agent = 0; agent < trees->locations.count; agent++) {
            sum += hash_agent(world, agent);
        }
        return sum;
    }
    while (trees->hashes.count < trees->locations.count) {
        trees->hashes.items[trees->hashes.count++] = 0;
    }
    for (uint32_t i = 0; i < trees->groups.count; i++) {
        for (uint64_t* bits = &trees->groups.items[i].unhashed; *bits; *bits &= *bits - 1) {
            const uint32_t agent = i * 64 + tw__lowest_bit(*bits);
            const uint64_t hash = hash_agent(world, agent);
            trees->hash_sum += hash - trees->hashes.items[agent];
            trees->hashes.items[agent] = hash;
            tw__pages_touch(&trees->hash_pages, agent);
        }
    }
    return trees->hash_sum;
}

static void check_cached_hashes(tw_world* world, tw__archive* archive) {
    const tw__trees* trees = world->trees;
    for (uint32_t agent = 0; agent < trees->hashes.count && tw__archive_ok(archive); agent++) {
        if (!(trees->groups.items[agent / 64].unhashed >> agent % 64 & 1) &&
            trees->hashes.items[agent] != hash_agent(world, agent)) {
            archive->result = tw__fail(world, TW_ERROR_STATE, "trees: agent %u changed without a touch", agent);
        }
    }
}

static void hash_tree(tw__archive* archive, void* item) {
    archive->hash = tw__combine(archive->hash, ((const tw__tree_instances*)item)->program->digest);
}

void tw__trees_hash(tw_world* world, tw__archive* archive) {
    tw__trees* trees = world->trees;
    mark_touched_pages(trees);
    if (archive->page_job == TW__CHECK_PAGES) {
        check_cached_hashes(world, archive);
        return;
    }
    world->host->is_hashed = true;
    tw__archive_objects(archive, &tw__tree_table, hash_tree);
    TW__ARCHIVE_ARRAY(archive, &trees->urgent_keys, NULL);
    uint64_t hash =
        tw__combine(tw__combine(hash_agents(world), hash_blackboard(trees, TW__ABSENT)), trees->shared_stamp);
    for (uint32_t i = 0; i < trees->groups.count; i++) {
        const uint64_t forced = trees->groups.items[i].forced;
        hash = forced ? tw__combine(tw__combine(hash, i), forced) : hash;
    }
    archive->hash = tw__combine(archive->hash, hash);
}

static void checkpoint_instances(tw__archive* archive, tw__tree_instances* instances) {
    void* program = instances->program == &tw__empty_program ? NULL : (void*)instances->program;
    tw__archive_bytes(archive, &instances->def, sizeof instances->def);
    tw__archive_shared(archive, &program, 0, NULL);
    tw__instances_init(instances, program ? program : &tw__empty_program);
    tw__archive_paged(archive, (tw__paged){&instances->blocks, instances->stride, &instances->block_pages, "blocks"},
                      NULL);
    tw__archive_paged(
        archive, (tw__paged){&instances->origins, tw__origin_row_size(instances), &instances->origin_pages, "origins"},
        NULL);
}

static void checkpoint_shared(tw_world* world, tw__archive* archive) {
    tw__trees* trees = world->trees;
    void* store = trees->shared;
    tw__archive_shared(archive, &store, 0, NULL);
    trees->shared = store;
    tw__archive_u32(archive, &trees->shared_stamp);
    tw__archive_u64(archive, &trees->shared_clock);
    TW__ARCHIVE_ARRAY(archive, &trees->subscriptions, NULL);
    tw__archive_u32(archive, &trees->subscription_limit);
    if (tw__archive_loads(archive) && tw__archive_ok(archive)) {
        tw__archive_allocated(archive, tw__index_subscriptions(world));
    }
}

void tw__trees_checkpoint(tw_world* world, tw__archive* archive) {
    tw__trees* trees = world->trees;
    mark_touched_pages(trees);
    if (archive->output && world->host->is_hashed) {
        /* The cache is saved too. If it were stale, every rollback would bring back the same work. */
        hash_agents(world);
    }
    tw__archive_bytes(archive, &trees->settings, sizeof trees->settings);
    tw__archive_pool_ids(archive, &trees->pool, TW_MAX_TREES);
    for (uint32_t number = 0; tw__archive_ok(archive) && (number = tw__next_tree(trees, number)) != 0;) {
        checkpoint_instances(archive, tw__instances_at(trees, number));
    }
    TW__ARCHIVE_PAGED(archive, &trees->locations, &trees->location_pages, NULL);
    TW__ARCHIVE_PAGED(archive, &trees->records, &trees->record_pages, NULL);
    TW__ARCHIVE_PAGED(archive, &trees->timers, &trees->timer_pages, NULL);
    TW__ARCHIVE_PAGED(archive, &trees->hashes, &trees->hash_pages, NULL);
    TW__ARCHIVE_ARRAY(archive, &trees->groups, NULL);
    TW__ARCHIVE_ARRAY(archive, &trees->urgent_keys, NULL);
    tw__archive_u64(archive, &trees->hash_sum);
    tw__archive_u32(archive, &trees->agent_count);
    tw__archive_u32(archive, &trees->watcher_count);
    tw__archive_u32(archive, &trees->open_runs);
    tw__archive_u32(archive, &trees->bindings_seen);
    checkpoint_shared(world, archive);
}
