/* A checkpoint copies the flat arrays whole. A snapshot and a hash cover only simulation state. Caching changes no
 * result, so a snapshot holds no memos or timers, and every agent is awake after a load. */
#include "tree/objects.h"

#include "tree/blackboard/text.h"
#include "tree/compile/baked.h"

static void checkpoint_instances(tw__archive* archive, tw__tree_instances* instances) {
    void* program = instances->program == &tw__empty_program ? NULL : (void*)instances->program;
    tw__archive_bytes(archive, &instances->def, sizeof instances->def);
    tw__archive_shared(archive, &program, 0, NULL);
    instances->program = program ? program : &tw__empty_program;
    tw__archive_u32(archive, &instances->stride);
    tw__archive_array(archive, &instances->blocks, instances->stride, NULL);
    TW__ARCHIVE_ARRAY(archive, &instances->extras, NULL);
}

static void transfer_checkpoint(tw_world* world, tw__archive* archive) {
    tw__trees* trees = world->trees;
    tw__archive_bytes(archive, &trees->settings, sizeof trees->settings);
    tw__archive_pool_ids(archive, &trees->pool, TW_MAX_TREES);
    for (uint32_t number = 0; tw__archive_ok(archive) && (number = tw__next_tree(trees, number)) != 0;) {
        checkpoint_instances(archive, tw__instances_at(trees, number));
    }
    TW__ARCHIVE_ARRAY(archive, &trees->locations, NULL);
    TW__ARCHIVE_ARRAY(archive, &trees->records, NULL);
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
    tw__archive_u32(archive, &trees->first_sleeping);
    tw__archive_u32(archive, &trees->sleeping_end);
    for (uint32_t i = 0; tw__archive_loads(archive) && i < trees->shared.count; i++) {
        tw__archive_allocated(
            archive, tw__map_put(tw__memory_of(world), &trees->shared_keys, trees->shared.items[i].key.hash, i));
    }
}

/* Entry hashes are summed, so that neither the order of slots nor empty slots affect the result. */
static uint64_t hash_slot(const tw__trees* trees, const tw__entry_slot* slot, uint64_t key) {
    if (slot->type == TW_VALUE_NONE) {
        return 0;
    }
    uint32_t size = 0;
    uint32_t step = 0;
    const uint8_t* bytes = tw__slot_bytes(trees, slot, &size);
    memcpy(&step, slot->changed_step, sizeof step);
    return tw__hash_bytes(tw__combine(key, (uint64_t)step << 8 | slot->type), bytes, size);
}

static bool is_forced(const tw__trees* trees, uint32_t agent) {
    return trees->groups.items[agent / 64].forced >> agent % 64 & 1;
}

static uint64_t hash_agent(const tw_world* world, uint32_t agent) {
    const tw__tick_context context = tw__tick_context_of(world, agent);
    const tw__instance_record* record = &context.trees->records.items[agent];
    uint64_t hash = tw__combine(tw__instance_agent_id(context.trees, agent), tw__tree_of(context.trees, agent));
    hash =
        tw__combine(tw__combine(hash, record->target), (uint64_t)record->runs << 1 | is_forced(context.trees, agent));
    hash = tw__hash_bytes(hash, context.block + sizeof(tw__block_header),
                          context.program->answers_offset - sizeof(tw__block_header));
    for (uint32_t i = 0; i < tw__slot_count(context.instances); i++) {
        hash += hash_slot(context.trees, tw__slot_at(context.instances, context.block, i),
                          tw__slot_hash(context.instances, i));
    }
    return hash;
}

static void hash_tree(tw__archive* archive, void* item) {
    archive->hash = tw__combine(archive->hash, ((const tw__tree_instances*)item)->program->digest);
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
        sum += hash_slot(trees, &entry->slot, tw__combine(entry->key.hash, entry->writes));
    }
    archive->hash = tw__combine(archive->hash, sum);
    for (uint32_t agent = 0; agent < trees->locations.count; agent++) {
        if (trees->locations.items[agent].tree != TW__DETACHED) {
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
        const uint32_t taken = tw__tree_value_decode(bytes, size, &item);
        if (taken == 0 || item.type == TW_VALUE_NONE || item.type == TW_VALUE_QUEUE) {
            return false;
        }
        bytes += taken;
        size -= taken;
    }
    return true;
}

/* A value goes as an item, and a queue as its type followed by its items. */
static void load_value(tw__archive* archive, tw__entry_slot* slot, uint8_t type, const uint8_t* bytes, uint32_t size) {
    bool has_changed = false;
    if (type == TW_VALUE_QUEUE) {
        if (tw__archive_require(archive, is_valid_queue(bytes, size), "a queue is malformed")) {
            tw__archive_allocated(archive, tw__slot_put_bytes(archive->world, slot, type, bytes, size, &has_changed));
        }
        return;
    }
    uint8_t item[TW__MAX_ENCODED_BYTES] = {type};
    tw_value value;
    if (tw__archive_require(archive, size < sizeof item, "an entry is too long")) {
        memcpy(item + 1, bytes, size);
    }
    if (tw__archive_ok(archive) &&
        tw__archive_require(archive, tw__tree_value_decode(item, size + 1, &value) == size + 1,
                            "an entry is malformed")) {
        tw__archive_allocated(archive, tw__slot_store(archive->world, slot, &value, &has_changed) == TW_OK);
    }
}

static void transfer_slot(tw__archive* archive, tw__entry_slot* slot) {
    uint8_t type = slot->type;
    tw__archive_u8(archive, &type);
    if (type == TW_VALUE_NONE) {
        return;
    }
    uint32_t size = 0;
    const uint8_t* bytes = tw__slot_bytes(archive->world->trees, slot, &size);
    bytes = transfer_span(archive, bytes, &size, TW_MAX_QUEUE_BYTES);
    if (tw__archive_loads(archive) && tw__archive_ok(archive)) {
        load_value(archive, slot, type, bytes, size);
    }
    tw__archive_bytes(archive, slot->changed_step, sizeof slot->changed_step);
}

static bool transfer_name(tw__archive* archive, char name[TW_NAME_SIZE]) {
    tw__archive_bytes(archive, name, TW_NAME_SIZE);
    return tw__archive_require(archive, name[0] && memchr(name, 0, TW_NAME_SIZE), "a key is malformed");
}

static void transfer_extras(tw__archive* archive, tw__tree_instances* instances) {
    const uint32_t room = TW_MAX_BLACKBOARD_ENTRIES - instances->program->slot_count;
    const uint32_t count = tw__archive_count(archive, instances->extras.count, room, TW_NAME_SIZE);
    for (uint32_t i = 0; i < count && tw__archive_ok(archive); i++) {
        char name[TW_NAME_SIZE];
        if (!tw__archive_loads(archive)) {
            transfer_name(archive, instances->extras.items[i].name);
        } else if (transfer_name(archive, name) &&
                   tw__archive_require(archive, tw__find_slot(instances, tw__hash_text(name)) == TW__ABSENT,
                                       "a key is repeated")) {
            archive->result = tw__instances_add_key(archive->world, instances, name);
        }
    }
}

static void transfer_tree(tw__archive* archive, void* item) {
    tw__tree_instances* instances = item;
    if (tw__archive_loads(archive)) {
        tw__instances_init(instances, &tw__empty_program);
    }
    uint32_t size = instances->program->baked_size;
    const uint8_t* baked = transfer_span(archive, instances->program->baked, &size, INT32_MAX);
    if (tw__archive_loads(archive) && size > 0 && tw__archive_ok(archive)) {
        const tw__program* program = NULL;
        archive->result = tw__program_load(archive->world, baked, size, &program);
        tw__instances_init(instances, program ? program : &tw__empty_program);
    }
    transfer_extras(archive, instances);
}

static void transfer_shared(tw_world* world, tw__archive* archive) {
    tw__trees* trees = world->trees;
    const uint32_t count = tw__archive_count(archive, trees->shared.count, TW_MAX_BLACKBOARD_ENTRIES, TW_NAME_SIZE);
    for (uint32_t i = 0; i < count && tw__archive_ok(archive); i++) {
        char name[TW_NAME_SIZE];
        tw__entry_ref added;
        if (!tw__archive_loads(archive)) {
            transfer_name(archive, trees->shared.items[i].key.name);
        } else if (!transfer_name(archive, name) ||
                   !tw__archive_require(archive, !tw__find_shared_entry(trees, tw__hash_text(name)).slot,
                                        "a key is repeated") ||
                   !tw__archive_allocated(archive, tw__add_shared_entry(world, name, &added) == TW_OK)) {
            return;
        }
        tw__archive_u32(archive, &trees->shared.items[i].writes);
        transfer_slot(archive, &trees->shared.items[i].slot);
    }
}

static void check_nodes(tw__archive* archive, const tw__tick_context* context) {
    for (uint32_t i = 0; i < context->program->node_count; i++) {
        const tw__tree_node* node = &context->program->nodes[i];
        const uint32_t status = context->block[node->status];
        const bool may_run = node->kind != TW_NODE_CONDITION &&
                             context->block[context->program->nodes[node->parent].status] == TW_STATUS_RUNNING;
        const bool is_sound = status <= TW_STATUS_HALTED && (status != TW_STATUS_RUNNING || may_run) &&
                              (!node->logic->is_valid || node->logic->is_valid(context->block + node->state, node));
        tw__archive_require(archive, is_sound, "a node's state is out of range");
        context->trees->open_runs +=
            status == TW_STATUS_RUNNING && node->custom && node->kind == TW_NODE_ACTION && !node->custom->tick;
    }
}

/* Returns whether there is an agent at this index. */
static bool transfer_location(tw_world* world, tw__archive* archive, uint32_t agent) {
    const tw__trees* trees = world->trees;
    tw__instance_location location =
        tw__archive_loads(archive) ? (tw__instance_location){0} : trees->locations.items[agent];
    tw__archive_u16(archive, &location.tree);
    if (location.tree == TW__DETACHED) {
        return false;
    }
    tw__archive_u32(archive, &location.id_high);
    if (!tw__archive_loads(archive)) {
        return true;
    }
    const bool has_tree =
        location.tree == TW__TREELESS || tw__pool_is_live(&trees->pool, location.tree - (uint32_t)TW__FIRST_TREE);
    return tw__archive_require(archive, has_tree, "an agent's tree is missing") &&
           tw__archive_allocated(archive,
                                 tw__instance_add(world, (uint64_t)location.id_high << 32 | agent, location.tree));
}

static void transfer_agent(tw_world* world, tw__archive* archive, uint32_t agent) {
    tw__trees* trees = world->trees;
    const tw__tick_context context = tw__tick_context_of(world, agent);
    bool forced = is_forced(trees, agent);
    tw__archive_u64(archive, &trees->records.items[agent].target);
    tw__archive_u32(archive, &trees->records.items[agent].runs);
    tw__archive_bool(archive, &forced);
    tw__archive_bytes(archive, context.block + sizeof(tw__block_header),
                      context.program->answers_offset - sizeof(tw__block_header));
    for (uint32_t i = 0; i < tw__slot_count(context.instances) && tw__archive_ok(archive); i++) {
        transfer_slot(archive, tw__slot_at(context.instances, context.block, i));
    }
    if (tw__archive_loads(archive)) {
        trees->groups.items[agent / 64].forced |= (uint64_t)forced << agent % 64;
        check_nodes(archive, &context);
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
    const uint32_t count = tw__archive_count(archive, trees->locations.count, INT32_MAX, sizeof(uint16_t));
    for (uint32_t agent = 0; agent < count && tw__archive_ok(archive); agent++) {
        if (transfer_location(world, archive, agent)) {
            transfer_agent(world, archive, agent);
        }
    }
    for (uint32_t agent = 0; tw__archive_loads(archive) && agent < trees->locations.count; agent++) {
        if (trees->locations.items[agent].tree != TW__DETACHED) {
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

/* The reason for the agent's last switch, and the state needed to explain the next one. */
static void transfer_reason(tw__archive* archive, const tw__tick_context* context) {
    const tw__program* program = context->program;
    tw__block_header* header = tw__block_header_of(context->block);
    tw__archive_u32(archive, &header->reason_step);
    tw__archive_u16(archive, &header->reason_node);
    tw__archive_u16(archive, &header->reason);
    tw__archive_u16(archive, &header->watched);
    tw__archive_u16(archive, &header->changed);
    tw__archive_bytes(archive, context->block + program->answers_offset,
                      program->memos_offset - program->answers_offset);
    tw__archive_require(archive,
                        header->reason_node < program->node_count && tw__reason_input(header) <= program->input_count,
                        "an agent's reason is out of range");
}

static void transfer_reasons(tw_world* world, tw__archive* archive) {
    for (uint32_t agent = 0; agent < world->trees->locations.count && tw__archive_ok(archive); agent++) {
        if (world->trees->locations.items[agent].tree < TW__FIRST_TREE) {
            continue;
        }
        const tw__tick_context context = tw__tick_context_of(world, agent);
        if (context.program->node_count > 0) {
            transfer_reason(archive, &context);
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
