/* Snapshots. Caching changes no result, so a snapshot holds no memos or timers, and every agent is awake after a load.
 */
#include "tree/objects.h"

#include "base/math/sort.h"
#include "tree/blackboard/text.h"
#include "tree/blackboard/wake.h"
#include "tree/compile/baked.h"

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
static void load_value(tw__archive* archive, tw__entry_ref* entry, uint8_t type, const uint8_t* bytes, uint32_t size) {
    uint8_t item[TW__MAX_ENCODED_BYTES] = {type};
    tw_value value;
    bool has_changed = false;
    tw_result result = TW_ERROR_DATA;
    if (type == TW_VALUE_QUEUE && is_valid_queue(bytes, size)) {
        result = tw__queue_set(archive->world, entry, bytes, size);
    } else if (type != TW_VALUE_QUEUE && size < sizeof item) {
        memcpy(item + 1, bytes, size);
        if (tw__tree_value_decode(item, size + 1, &value) == size + 1) {
            result = tw__entry_set(archive->world, entry, &value, &has_changed);
        }
    }
    tw__archive_allocated(archive, result != TW_ERROR_MEMORY);
    tw__archive_require(archive, result == TW_OK, "an entry is malformed");
}

static void transfer_value(tw__archive* archive, tw__entry_ref* entry) {
    uint8_t type = (uint8_t)tw__entry_type(entry);
    tw__archive_u8(archive, &type);
    if (type == TW_VALUE_NONE) {
        return;
    }
    uint32_t size = 0;
    const uint8_t* bytes = tw__archive_loads(archive) ? NULL : tw__entry_bytes(entry, &size);
    bytes = transfer_span(archive, bytes, &size, TW_MAX_QUEUE_BYTES);
    if (tw__archive_loads(archive) && tw__archive_ok(archive)) {
        load_value(archive, entry, type, bytes, size);
    }
    if (tw__archive_ok(archive)) {
        tw__archive_bytes(archive, entry->slot->changed_step, sizeof entry->slot->changed_step);
    }
}

/* Loads the value of an entry that has no slot in a block. `name` lies in `size` bytes of the input. */
static void load_extra(tw__archive* archive, uint32_t agent, const char* name, uint32_t size) {
    tw__trees* trees = archive->world->trees;
    if (!tw__archive_require(archive, tw__archive_ok(archive) && size > 0 && name[0] && memchr(name, 0, size),
                             "a key is malformed")) {
        return;
    }
    tw__entry_ref entry = tw__find_entry(trees, agent, name, tw__hash_text(name));
    uint32_t stamp = 0;
    if (agent == TW__ABSENT) {
        tw__archive_u32(archive, &stamp);
        trees->shared_stamp = archive->version < 2 ? tw__maxu(trees->shared_stamp, stamp) : trees->shared_stamp;
    }
    if (tw__archive_require(archive, !entry.slot, "a key is repeated")) {
        transfer_value(archive, &entry);
    }
    if (tw__archive_ok(archive) && entry.slot) {
        tw__entry_store_find(*entry.board.store, entry.hash)->stamp = stamp;
    }
}

static void transfer_extras(tw__archive* archive, uint32_t agent) {
    const tw__blackboard board = tw__blackboard_of(archive->world->trees, agent);
    const uint32_t count =
        tw__archive_count(archive, tw__entry_count(&board) - board.slot_count, TW_MAX_BLACKBOARD_ENTRIES, 1);
    for (uint32_t i = 0; i < count && tw__archive_ok(archive); i++) {
        uint32_t size = 0;
        if (tw__archive_loads(archive)) {
            const char* name = (const char*)transfer_span(archive, NULL, &size, TW_TEXT_SIZE);
            load_extra(archive, agent, name, size);
            continue;
        }
        tw__entry_ref entry = tw__entry_at(archive->world->trees, &board, board.slot_count + i);
        size = (uint32_t)strlen(entry.name) + 1;
        transfer_span(archive, entry.name, &size, TW_TEXT_SIZE);
        if (agent == TW__ABSENT) {
            tw__archive_u32(archive, &(*board.store)->extras[i].stamp);
        }
        transfer_value(archive, &entry);
    }
}

/* In format 1 a key took TW_NAME_SIZE bytes, and each tree listed the extra keys of all its agents. */
static const char* load_old_keys(tw__archive* archive, uint32_t count) {
    const char* keys = (const char*)archive->input;
    if (tw__archive_require(archive, archive->input_left >= (uint64_t)count * TW_NAME_SIZE, "a key is cut short")) {
        archive->input += (size_t)count * TW_NAME_SIZE;
        archive->input_left -= (uint64_t)count * TW_NAME_SIZE;
    }
    return keys;
}

static void load_old_key_list(tw__archive* archive, tw__tree_instances* instances) {
    if (archive->version < 2) {
        instances->old_key_count = tw__archive_count(archive, 0, TW_MAX_BLACKBOARD_ENTRIES, TW_NAME_SIZE);
        instances->old_keys = load_old_keys(archive, instances->old_key_count);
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
        if (program) {
            tw__archive_allocated(archive, tw__subscribe(archive->world, program));
            tw__instances_init(instances, program);
        }
    }
    load_old_key_list(archive, instances);
}

static void transfer_shared(tw_world* world, tw__archive* archive) {
    if (archive->version >= 2) {
        tw__archive_u32(archive, &world->trees->shared_stamp);
        transfer_extras(archive, TW__ABSENT);
        return;
    }
    const uint32_t count = tw__archive_count(archive, 0, TW_MAX_BLACKBOARD_ENTRIES, TW_NAME_SIZE);
    for (uint32_t i = 0; i < count && tw__archive_ok(archive); i++) {
        load_extra(archive, TW__ABSENT, load_old_keys(archive, 1), TW_NAME_SIZE);
    }
}

static void transfer_entries(tw__archive* archive, const tw__tick_context* context) {
    const tw__blackboard board = tw__blackboard_of(context->trees, context->agent);
    for (uint32_t i = 0; i < board.slot_count && tw__archive_ok(archive); i++) {
        tw__entry_ref entry = tw__entry_at(context->trees, &board, i);
        transfer_value(archive, &entry);
    }
    if (archive->version >= 2) {
        transfer_extras(archive, context->agent);
        return;
    }
    for (uint32_t i = 0; i < context->instances->old_key_count && tw__archive_ok(archive); i++) {
        load_extra(archive, context->agent, context->instances->old_keys + (size_t)i * TW_NAME_SIZE, TW_NAME_SIZE);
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
    bool forced = trees->groups.items[agent / 64].forced >> agent % 64 & 1;
    tw__archive_u64(archive, &trees->records.items[agent].target);
    tw__archive_u32(archive, &trees->records.items[agent].runs);
    tw__archive_bool(archive, &forced);
    tw__archive_bytes(archive, context.block + sizeof(tw__block_header),
                      context.program->answers_offset - sizeof(tw__block_header));
    transfer_entries(archive, &context);
    if (tw__archive_loads(archive)) {
        trees->groups.items[agent / 64].forced |= (uint64_t)forced << agent % 64;
        check_nodes(archive, &context);
    }
    tw__archive_run_origins(archive, &context);
}

static void transfer_snapshot(tw_world* world, tw__archive* archive) {
    tw__trees* trees = world->trees;
    tw__archive_def(archive, &tw__tree_settings_table, &trees->settings);
    TW__ARCHIVE_ARRAY(archive, &trees->urgent_keys, NULL);
    tw__archive_require(archive, trees->urgent_keys.count <= TW__MAX_URGENT_KEYS, "too many keys are urgent");
    if (tw__archive_loads(archive)) {
        tw__sort_keys(trees->urgent_keys.items, trees->urgent_keys.count);
    }
    tw__archive_objects(archive, &tw__tree_table, transfer_tree);
    if (!tw__archive_ok(archive)) {
        return;
    }
    load_old_key_list(archive, &trees->treeless);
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
        tw__trees_checkpoint(world, archive);
    } else if (tw__archive_hashes(archive)) {
        tw__trees_hash(world, archive);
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
