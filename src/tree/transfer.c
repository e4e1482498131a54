/* A checkpoint copies the flat arrays whole. A snapshot and a hash take only what agents are: since caching changes no
 * result, a snapshot holds no memos or timers, and every agent wakes up in it. */
#include "tree/calls.h"

#include "tree/text.h"

static void checkpoint_brood(tw__archive* archive, tw__brood* brood) {
    void* program = brood->program == &tw__empty_program ? NULL : (void*)brood->program;
    tw__archive_bytes(archive, &brood->def, sizeof brood->def);
    tw__archive_shared(archive, &program, 0, NULL);
    brood->program = program ? program : &tw__empty_program;
    tw__archive_u32(archive, &brood->stride);
    tw__archive_array(archive, &brood->blocks, brood->stride, NULL);
    TW__ARCHIVE_ARRAY(archive, &brood->extras, NULL);
}

static void transfer_checkpoint(tw_world* world, tw__archive* archive) {
    tw__trees* trees = world->trees;
    tw__archive_bytes(archive, &trees->settings, sizeof trees->settings);
    tw__archive_pool_ids(archive, &trees->pool, TW_MAX_TREES);
    for (uint32_t number = 0; tw__archive_ok(archive) && (number = tw__next_brood(trees, number)) != 0;) {
        checkpoint_brood(archive, tw__brood_at(trees, number));
    }
    TW__ARCHIVE_ARRAY(archive, &trees->members, NULL);
    TW__ARCHIVE_ARRAY(archive, &trees->ties, NULL);
    TW__ARCHIVE_ARRAY(archive, &trees->timers, NULL);
    TW__ARCHIVE_ARRAY(archive, &trees->groups, NULL);
    TW__ARCHIVE_ARRAY(archive, &trees->shared, NULL);
    TW__ARCHIVE_ARRAY(archive, &trees->urgent_keys, NULL);
    TW__ARCHIVE_ARRAY(archive, &trees->heap, NULL);
    tw__archive_u32(archive, &trees->agent_count);
    tw__archive_u32(archive, &trees->watcher_count);
    tw__archive_u32(archive, &trees->garbage);
    tw__archive_u32(archive, &trees->open_runs);
    tw__archive_u32(archive, &trees->bindings_seen);
    tw__archive_u64(archive, &trees->shared_clock);
    tw__archive_u32(archive, &trees->first_drowsy);
    tw__archive_u32(archive, &trees->drowsy_end);
    for (uint32_t i = 0; tw__archive_loads(archive) && i < trees->shared.count; i++) {
        tw__archive_allocated(
            archive, tw__map_put(tw__memory_of(world), &trees->shared_keys, trees->shared.items[i].key.hash, i));
    }
}

/* Entries are summed, so that neither their order nor keys that nobody has can show. */
static uint64_t hash_cell(const tw__trees* trees, const tw__cell* cell, uint64_t key) {
    if (cell->type == TW_VALUE_NONE) {
        return 0;
    }
    uint32_t size = 0;
    uint32_t step = 0;
    const uint8_t* bytes = tw__cell_bytes(trees, cell, &size);
    memcpy(&step, cell->changed_step, sizeof step);
    return tw__hash_bytes(tw__combine(key, (uint64_t)step << 8 | cell->type), bytes, size);
}

static bool is_forced(const tw__trees* trees, uint32_t agent) {
    return trees->groups.items[agent / 64].forced >> agent % 64 & 1;
}

static uint64_t hash_agent(const tw_world* world, uint32_t agent) {
    const tw__mind mind = tw__mind_of(world, agent);
    const tw__ties* ties = &mind.trees->ties.items[agent];
    uint64_t hash = tw__combine(tw__agent_id(mind.trees, agent), tw__tree_of(mind.trees, agent));
    hash = tw__combine(tw__combine(hash, ties->target), (uint64_t)ties->runs << 1 | is_forced(mind.trees, agent));
    hash = tw__hash_bytes(hash, mind.block + sizeof(tw__block_header),
                          mind.program->answers_offset - sizeof(tw__block_header));
    for (uint32_t i = 0; i < tw__cell_count(mind.brood); i++) {
        hash += hash_cell(mind.trees, tw__cell_at(mind.brood, mind.block, i), tw__cell_hash(mind.brood, i));
    }
    return hash;
}

static void hash_tree(tw__archive* archive, void* item) {
    archive->hash = tw__combine(archive->hash, ((const tw__brood*)item)->program->digest);
}

static void transfer_hash(tw_world* world, tw__archive* archive) {
    const tw__trees* trees = world->trees;
    tw__archive_objects(archive, &tw__tree_table, hash_tree);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < trees->urgent_keys.count; i++) {
        sum += tw__mix(trees->urgent_keys.items[i]);
    }
    for (uint32_t i = 0; i < trees->shared.count; i++) {
        const tw__shared_entry* entry = &trees->shared.items[i];
        sum += hash_cell(trees, &entry->cell, tw__combine(entry->key.hash, entry->writes));
    }
    archive->hash = tw__combine(archive->hash, sum);
    for (uint32_t agent = 0; agent < trees->members.count; agent++) {
        if (trees->members.items[agent].brood != TW__DETACHED) {
            archive->hash = tw__combine(archive->hash, hash_agent(world, agent));
        }
    }
}

/* Saves bytes after their size, or on a load points at them in the input. */
static const uint8_t* transfer_span(tw__archive* archive, const void* bytes, uint32_t* size, uint32_t limit) {
    *size = tw__archive_count(archive, *size, limit, 1);
    if (!tw__archive_loads(archive)) {
        tw__archive_bytes(archive, (void*)bytes, *size);
        return bytes;
    }
    const uint8_t* span = archive->input;
    archive->input += *size;
    archive->input_left -= *size;
    return span;
}

static bool is_valid_queue(const uint8_t* bytes, uint32_t size) {
    tw_value item;
    while (size > 0) {
        const uint32_t taken = tw__item_read(bytes, size, &item);
        if (taken == 0 || item.type == TW_VALUE_NONE || item.type == TW_VALUE_QUEUE) {
            return false;
        }
        bytes += taken;
        size -= taken;
    }
    return true;
}

/* A value goes as an item, and a queue as its type followed by its items. */
static void load_value(tw__archive* archive, tw__cell* cell, uint8_t type, const uint8_t* bytes, uint32_t size) {
    bool has_changed = false;
    if (type == TW_VALUE_QUEUE) {
        if (tw__archive_require(archive, is_valid_queue(bytes, size), "a queue is malformed")) {
            tw__archive_allocated(archive, tw__cell_put_bytes(archive->world, cell, type, bytes, size, &has_changed));
        }
        return;
    }
    uint8_t item[TW__MAX_ITEM_BYTES] = {type};
    tw_value value;
    if (tw__archive_require(archive, size < sizeof item, "an entry is too long")) {
        memcpy(item + 1, bytes, size);
    }
    if (tw__archive_ok(archive) &&
        tw__archive_require(archive, tw__item_read(item, size + 1, &value) == size + 1, "an entry is malformed")) {
        tw__archive_allocated(archive, tw__cell_store(archive->world, cell, &value, &has_changed) == TW_OK);
    }
}

static void transfer_cell(tw__archive* archive, tw__cell* cell) {
    uint8_t type = cell->type;
    tw__archive_u8(archive, &type);
    if (type == TW_VALUE_NONE) {
        return;
    }
    uint32_t size = 0;
    const uint8_t* bytes = tw__cell_bytes(archive->world->trees, cell, &size);
    bytes = transfer_span(archive, bytes, &size, TW_MAX_QUEUE_BYTES);
    if (tw__archive_loads(archive) && tw__archive_ok(archive)) {
        load_value(archive, cell, type, bytes, size);
    }
    tw__archive_bytes(archive, cell->changed_step, sizeof cell->changed_step);
}

static bool transfer_name(tw__archive* archive, char name[TW_NAME_SIZE]) {
    tw__archive_bytes(archive, name, TW_NAME_SIZE);
    return tw__archive_require(archive, name[0] && memchr(name, 0, TW_NAME_SIZE), "a key is malformed");
}

static void transfer_extras(tw__archive* archive, tw__brood* brood) {
    const uint32_t room = TW_MAX_BLACKBOARD_ENTRIES - brood->program->cell_count;
    const uint32_t count = tw__archive_count(archive, brood->extras.count, room, TW_NAME_SIZE);
    for (uint32_t i = 0; i < count && tw__archive_ok(archive); i++) {
        char name[TW_NAME_SIZE];
        if (!tw__archive_loads(archive)) {
            transfer_name(archive, brood->extras.items[i].name);
        } else if (transfer_name(archive, name) &&
                   tw__archive_require(archive, tw__find_cell(brood, tw__hash_text(name)) == TW__ABSENT,
                                       "a key is repeated")) {
            archive->result = tw__brood_add_key(archive->world, brood, name);
        }
    }
}

static void transfer_tree(tw__archive* archive, void* item) {
    tw__brood* brood = item;
    if (tw__archive_loads(archive)) {
        tw__brood_init(brood, &tw__empty_program);
    }
    uint32_t size = brood->program->baked_size;
    const uint8_t* baked = transfer_span(archive, brood->program->baked, &size, INT32_MAX);
    if (tw__archive_loads(archive) && size > 0 && tw__archive_ok(archive)) {
        const tw__program* program = NULL;
        archive->result = tw__program_load(archive->world, baked, size, &program);
        tw__brood_init(brood, program ? program : &tw__empty_program);
    }
    transfer_extras(archive, brood);
}

static void transfer_shared(tw_world* world, tw__archive* archive) {
    tw__trees* trees = world->trees;
    const uint32_t count = tw__archive_count(archive, trees->shared.count, TW_MAX_BLACKBOARD_ENTRIES, TW_NAME_SIZE);
    for (uint32_t i = 0; i < count && tw__archive_ok(archive); i++) {
        char name[TW_NAME_SIZE];
        tw__entry added;
        if (!tw__archive_loads(archive)) {
            transfer_name(archive, trees->shared.items[i].key.name);
        } else if (!transfer_name(archive, name) ||
                   !tw__archive_require(archive, !tw__find_shared_entry(trees, tw__hash_text(name)).cell,
                                        "a key is repeated") ||
                   !tw__archive_allocated(archive, tw__add_shared_entry(world, name, &added) == TW_OK)) {
            return;
        }
        tw__archive_u32(archive, &trees->shared.items[i].writes);
        transfer_cell(archive, &trees->shared.items[i].cell);
    }
}

static void check_nodes(tw__archive* archive, const tw__mind* mind) {
    for (uint32_t i = 0; i < mind->program->node_count; i++) {
        const tw__node* node = &mind->program->nodes[i];
        const uint32_t status = mind->block[node->status];
        const bool may_run = node->kind != TW_NODE_CONDITION &&
                             mind->block[mind->program->nodes[node->parent].status] == TW_STATUS_RUNNING;
        const bool is_sound = status <= TW_STATUS_HALTED && (status != TW_STATUS_RUNNING || may_run) &&
                              (!node->logic->is_valid || node->logic->is_valid(mind->block + node->state, node));
        tw__archive_require(archive, is_sound, "a node's state is out of range");
        mind->trees->open_runs +=
            status == TW_STATUS_RUNNING && node->custom && node->kind == TW_NODE_ACTION && !node->custom->tick;
    }
}

/* Gives whether there is an agent at this index. */
static bool transfer_seat(tw_world* world, tw__archive* archive, uint32_t agent) {
    const tw__trees* trees = world->trees;
    tw__member member = tw__archive_loads(archive) ? (tw__member){0} : trees->members.items[agent];
    tw__archive_u16(archive, &member.brood);
    if (member.brood == TW__DETACHED) {
        return false;
    }
    tw__archive_u32(archive, &member.id_high);
    if (!tw__archive_loads(archive)) {
        return true;
    }
    const bool has_brood =
        member.brood == TW__TREELESS || tw__pool_is_live(&trees->pool, member.brood - (uint32_t)TW__FIRST_TREE);
    return tw__archive_require(archive, has_brood, "an agent's tree is missing") &&
           tw__archive_allocated(archive, tw__member_add(world, (uint64_t)member.id_high << 32 | agent, member.brood));
}

static void transfer_agent(tw_world* world, tw__archive* archive, uint32_t agent) {
    tw__trees* trees = world->trees;
    const tw__mind mind = tw__mind_of(world, agent);
    bool forced = is_forced(trees, agent);
    tw__archive_u64(archive, &trees->ties.items[agent].target);
    tw__archive_u32(archive, &trees->ties.items[agent].runs);
    tw__archive_bool(archive, &forced);
    tw__archive_bytes(archive, mind.block + sizeof(tw__block_header),
                      mind.program->answers_offset - sizeof(tw__block_header));
    for (uint32_t i = 0; i < tw__cell_count(mind.brood) && tw__archive_ok(archive); i++) {
        transfer_cell(archive, tw__cell_at(mind.brood, mind.block, i));
    }
    if (tw__archive_loads(archive)) {
        trees->groups.items[agent / 64].forced |= (uint64_t)forced << agent % 64;
        check_nodes(archive, &mind);
    }
}

static void transfer_snapshot(tw_world* world, tw__archive* archive) {
    tw__trees* trees = world->trees;
    tw__archive_def(archive, &tw__tree_settings_table, &trees->settings);
    TW__ARCHIVE_ARRAY(archive, &trees->urgent_keys, NULL);
    tw__archive_require(archive, trees->urgent_keys.count <= TW__MAX_URGENT_KEYS, "too many keys are urgent");
    tw__archive_objects(archive, &tw__tree_table, transfer_tree);
    if (!tw__archive_ok(archive)) {
        return;
    }
    transfer_extras(archive, &trees->treeless);
    transfer_shared(world, archive);
    const uint32_t count = tw__archive_count(archive, trees->members.count, INT32_MAX, sizeof(uint16_t));
    for (uint32_t agent = 0; agent < count && tw__archive_ok(archive); agent++) {
        if (transfer_seat(world, archive, agent)) {
            transfer_agent(world, archive, agent);
        }
    }
    for (uint32_t agent = 0; tw__archive_loads(archive) && agent < trees->members.count; agent++) {
        if (trees->members.items[agent].brood != TW__DETACHED) {
            tw__watch_target(trees, agent);
        }
    }
}

void tw__trees_transfer_state(tw_world* world, tw__archive* archive) {
    if (tw__archive_is_checkpoint(archive)) {
        transfer_checkpoint(world, archive);
    } else if (tw__archive_hashes(archive)) {
        transfer_hash(world, archive);
    } else {
        transfer_snapshot(world, archive);
    }
    if (tw__archive_loads(archive) && world->trees->pool.live_count > 0) {
        tw__archive_allocated(archive, tw__reserve_stack(world));
    }
}

static void check_events(tw__archive* archive, const tw__events* events) {
    for (uint32_t i = 0; i < events->list.count; i++) {
        tw_action_event event;
        memcpy(&event, events->list.items + (size_t)i * sizeof event, sizeof event);
        const bool has_names = memchr(event.type, 0, sizeof event.type) && memchr(event.name, 0, sizeof event.name);
        tw__archive_require(archive, has_names && event.kind <= TW_ACTION_HALT, "an event is malformed");
    }
}

/* Why the agent last switched, and what it takes to tell the next time. */
static void transfer_reason(tw__archive* archive, const tw__mind* mind) {
    const tw__program* program = mind->program;
    tw__block_header* header = tw__header_of(mind->block);
    tw__archive_u32(archive, &header->reason_step);
    tw__archive_u16(archive, &header->reason_node);
    tw__archive_u16(archive, &header->reason);
    tw__archive_u16(archive, &header->watched);
    tw__archive_u16(archive, &header->changed);
    tw__archive_bytes(archive, mind->block + program->answers_offset, program->memos_offset - program->answers_offset);
    tw__archive_require(archive,
                        header->reason_node < program->node_count && tw__reason_input(header) <= program->input_count,
                        "an agent's reason is out of range");
}

static void transfer_reasons(tw_world* world, tw__archive* archive) {
    for (uint32_t agent = 0; agent < world->trees->members.count && tw__archive_ok(archive); agent++) {
        if (world->trees->members.items[agent].brood < TW__FIRST_TREE) {
            continue;
        }
        const tw__mind mind = tw__mind_of(world, agent);
        if (mind.program->node_count > 0) {
            transfer_reason(archive, &mind);
        }
    }
}

void tw__trees_transfer_working(tw_world* world, tw__archive* archive) {
    if (!tw__archive_is_checkpoint(archive)) {
        transfer_reasons(world, archive);
    }
    tw__archive_events(archive, &world->trees->events);
    if (tw__archive_checks(archive)) {
        check_events(archive, &world->trees->events);
    }
    if (tw__archive_loads(archive)) {
        tw__archive_allocated(archive, tw__reserve_halts(world, 0));
    }
}

tw_result tw__trees_rebuild_working(tw_world* world) {
    return tw__reserve_halts(world, 0) ? TW_OK : tw__out_of_memory(world);
}
