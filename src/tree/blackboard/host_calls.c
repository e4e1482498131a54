/* The host's calls on single entries. */
#include "tree/blackboard/host_calls.h"

#include "base/params/output.h"
#include "tree/blackboard/text.h"

#include <stdio.h>

const char* tw__shared_name(const char* key) {
    return tw__starts_with(key, "world.") ? strchr(key, '.') + 1 : NULL;
}

static tw_result refuse_key(const tw_world* world, const char* key) {
    return tw__fail(world, TW_ERROR_ARGUMENT,
                    "'%.80s' cannot be a key, which has 1 to %d bytes and does not start with @, target. or self.", key,
                    TW_NAME_SIZE - 1);
}

tw_result tw__check_key(const tw_world* world, const char* key) {
    TW__TRY(tw__require(world, key, "key"));
    const char* shared = tw__shared_name(key);
    const bool fits = shared ? *shared && strlen(key) < TW_NAME_SIZE : *key && strlen(key) < TW_TEXT_SIZE;
    const bool is_reserved = *key == '@' || tw__starts_with(key, "target.") || tw__starts_with(key, "self.");
    return fits && !is_reserved ? TW_OK : refuse_key(world, key);
}

tw_result tw__make_slot(tw_world* world, tw__tree_instances* instances, const char* key, uint64_t hash,
                        uint32_t* out_index) {
    *out_index = tw__find_slot(instances, hash);
    if (*out_index != TW__ABSENT) {
        return TW_OK;
    }
    *out_index = tw__slot_count(instances);
    return strlen(key) < TW_NAME_SIZE ? tw__instances_add_key(world, instances, key) : refuse_key(world, key);
}

static tw_result check_value(const tw_world* world, const tw_value* value) {
    TW__TRY(tw__require(world, value, "value"));
    if (value->type > TW_VALUE_QUEUE) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "the value's type is %u; it must be a TW_VALUE_*", value->type);
    }
    if (!tw__tree_value_is_valid(value)) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "the value is not %s, as its type says",
                        tw__describe_type(value->type));
    }
    return TW_OK;
}

tw_result tw__pack_value(const tw_world* world, const tw_value* value, uint8_t* bytes, tw__value* out_argument) {
    TW__TRY(check_value(world, value));
    *out_argument = (tw__value){.data = bytes, .count = tw__tree_value_encode(value, bytes)};
    return TW_OK;
}

tw_result tw__unpack_value(const tw_world* world, const tw__value* argument, tw_value* value) {
    if (argument->count == 0 || tw__tree_value_decode(argument->data, argument->count, value) != argument->count) {
        return tw__fail(world, TW_ERROR_DATA, "the call's value is malformed");
    }
    return TW_OK;
}

/* Logs why a value could not be stored in a slot, which may be null. */
static tw_result explain_write(const tw_world* world, tw_result result, const char* key, const tw__entry_slot* slot) {
    if (result == TW_ERROR_MEMORY) {
        return tw__out_of_memory(world);
    }
    if (result == TW_ERROR_LIMIT) {
        return tw__fail(world, result, "there is no room in '%s': a queue holds %d bytes, and a world shares %d keys",
                        key, TW_MAX_QUEUE_BYTES, TW_MAX_BLACKBOARD_ENTRIES);
    }
    return tw__fail(world, result, "'%s' keeps the type of its first value, so it must be given %s", key,
                    tw__describe_type(slot ? slot->type : TW_VALUE_NONE));
}

static tw_result store(tw_world* world, tw__tick_context* context, const tw__entry_ref* entry, const char* key,
                       tw_value* value) {
    bool has_changed = false;
    const tw_result result = tw__slot_store(world, entry->slot, value, &has_changed);
    if (result < 0) {
        return explain_write(world, result, key, entry->slot);
    }
    tw__entry_written(world, context, entry, has_changed);
    return TW_OK;
}

tw_result tw__store_for_host(tw_world* world, tw__tick_context* context, const tw__entry_ref* entry, const char* key,
                             const tw_value* value) {
    TW__TRY(check_value(world, value));
    tw_value copy = *value;
    return store(world, context, entry, key, &copy);
}

tw_result tw__write_for_host(tw__tick_context* context, const tw__port_link* link, const tw_value* value) {
    const char* port = context->program->texts + link->name;
    if (link->form == TW__UNSET) {
        return TW_OK;
    }
    const tw__tree_input* input = link->form == TW__ENTRY ? &context->program->inputs[link->target] : NULL;
    if (!input || (input->kind != TW__INPUT_OWN_ENTRY && input->kind != TW__INPUT_SHARED_ENTRY)) {
        return tw__fail(context->world, TW_ERROR_ARGUMENT, "the port '%s' names no entry that can be written", port);
    }
    tw__entry_ref entry;
    const tw_result result = tw__entry_to_write(context, input, &entry);
    const char* key = context->program->texts + input->name;
    return result < 0 ? explain_write(context->world, result, key, NULL)
                      : tw__store_for_host(context->world, context, &entry, key, value);
}

/* Finds the entry of a key, whose slot is null if there is none. */
static tw_result find_entry(const tw_world* world, tw_id agent, const char* key, tw__tick_context* context,
                            tw__entry_ref* out_entry) {
    TW__TRY(tw__check_key(world, key));
    if (tw__shared_name(key)) {
        *context = (tw__tick_context){0};
        *out_entry = tw__find_shared_entry(world->trees, tw__hash_text(tw__shared_name(key)));
        return TW_OK;
    }
    uint32_t index = 0;
    TW__TRY(tw__require_agent(world, agent, &index));
    *context = tw__tick_context_of(world, index);
    *out_entry = tw__find_own_entry(context, tw__hash_text(key));
    return TW_OK;
}

static tw_result make_entry(tw_world* world, tw_id agent, const char* key, tw__tick_context* context,
                            tw__entry_ref* out_entry) {
    TW__TRY(find_entry(world, agent, key, context, out_entry));
    if (out_entry->slot) {
        return TW_OK;
    }
    if (tw__shared_name(key)) {
        const tw_result result = tw__add_shared_entry(world, tw__shared_name(key), out_entry);
        return result < 0 ? explain_write(world, result, key, NULL) : TW_OK;
    }
    uint32_t index = 0;
    TW__TRY(tw__make_slot(world, context->instances, key, out_entry->hash, &index));
    return find_entry(world, agent, key, context, out_entry);
}

static tw_result check_key_argument(const tw_world* world, const tw__value* arguments) {
    return tw__check_key(world, arguments[1].data);
}

static tw_result set_entry(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    const char* key = arguments[1].data;
    tw_value value;
    tw__tick_context context;
    tw__entry_ref entry;
    TW__TRY(tw__unpack_value(world, &arguments[2], &value));
    TW__TRY(value.type == TW_VALUE_NONE ? find_entry(world, arguments[0].integer, key, &context, &entry)
                                        : make_entry(world, arguments[0].integer, key, &context, &entry));
    const bool is_missing = !entry.slot || entry.slot->type == TW_VALUE_NONE;
    return is_missing && value.type == TW_VALUE_NONE ? TW_OK : store(world, &context, &entry, key, &value);
}

static tw_result push_item(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    const char* key = arguments[1].data;
    tw_value item;
    tw__tick_context context;
    tw__entry_ref entry;
    TW__TRY(tw__unpack_value(world, &arguments[2], &item));
    if (item.type == TW_VALUE_NONE || item.type == TW_VALUE_QUEUE) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "an item of the queue '%s' must have a value, and not be a queue",
                        key);
    }
    TW__TRY(make_entry(world, arguments[0].integer, key, &context, &entry));
    const tw_result result = tw__queue_push(world, entry.slot, &item);
    if (result < 0) {
        return explain_write(world, result, key, entry.slot);
    }
    tw__entry_written(world, &context, &entry, true);
    return TW_OK;
}

const tw__call_type tw__set_entry_call = {
    .name = "tw_blackboard_set",
    .run = set_entry,
    .check = check_key_argument,
    .parameters = {TW__OPTIONAL_ID("agent", NULL), TW__TEXT("key"), TW__BYTES("value", 1)},
};

const tw__call_type tw__push_item_call = {
    .name = "tw_blackboard_push",
    .run = push_item,
    .check = check_key_argument,
    .parameters = {TW__OPTIONAL_ID("agent", NULL), TW__TEXT("key"), TW__BYTES("item", 1)},
};

static tw_result call_with_value(tw_world* world, const tw__call_type* type, tw_id agent, const char* key,
                                 const tw_value* value) {
    uint8_t bytes[TW__MAX_ENCODED_BYTES];
    tw__value arguments[3] = {{.integer = agent}, {.data = key}};
    TW__TRY(tw__pack_value(world, value, bytes, &arguments[2]));
    return tw__call(world, type, arguments, NULL);
}

tw_result tw_blackboard_set(tw_world* world, tw_id agent, const char* key, const tw_value* value) {
    return call_with_value(world, &tw__set_entry_call, agent, key, value);
}

tw_result tw_blackboard_push(tw_world* world, tw_id agent, const char* key, const tw_value* item) {
    return call_with_value(world, &tw__push_item_call, agent, key, item);
}

static tw_result set_number(tw_world* world, tw_id agent, const char* key, uint32_t type, double number) {
    tw_value value;
    tw__tree_value_set_number(&value, type, number);
    return tw_blackboard_set(world, agent, key, &value);
}

tw_result tw_blackboard_set_bool(tw_world* world, tw_id agent, const char* key, uint32_t value) {
    return set_number(world, agent, key, TW_VALUE_BOOL, value != 0);
}

tw_result tw_blackboard_set_integer(tw_world* world, tw_id agent, const char* key, int32_t value) {
    return set_number(world, agent, key, TW_VALUE_INTEGER, value);
}

tw_result tw_blackboard_set_real(tw_world* world, tw_id agent, const char* key, double value) {
    return set_number(world, agent, key, TW_VALUE_REAL, value);
}

tw_result tw_blackboard_set_text(tw_world* world, tw_id agent, const char* key, const char* value) {
    TW__TRY(tw__require(world, value, "value"));
    tw_value text;
    if (!tw__tree_value_parse(value, TW_VALUE_TEXT, &text)) {
        return tw__fail(world, TW_ERROR_LIMIT, "the text '%.40s...' is too long; it may have at most %d bytes", value,
                        TW_TEXT_SIZE - 1);
    }
    return tw_blackboard_set(world, agent, key, &text);
}

static void describe_entry(const tw_world* world, const tw__entry_ref* found, const char* name,
                           tw_blackboard_entry* entry) {
    memset(entry, 0, sizeof *entry);
    (void)snprintf(entry->key, sizeof entry->key, "%s%s", found->shared ? "world." : "", name);
    tw__slot_read(world->trees, found->slot, &entry->value);
    tw__tree_value_clear_unused(&entry->value);
    entry->changed_step = tw__slot_changed_step(world, found->slot);
    entry->is_urgent =
        tw__is_urgent(world->trees, found->shared ? TW__INPUT_SHARED_ENTRY : TW__INPUT_OWN_ENTRY, found->hash);
}

tw_result tw_blackboard_get(const tw_world* world, tw_id agent, const char* key, tw_blackboard_entry* entry,
                            uint32_t size) {
    tw__tick_context context;
    tw__entry_ref found;
    TW__TRY(find_entry(world, agent, key, &context, &found));
    if (!found.slot || found.slot->type == TW_VALUE_NONE) {
        return TW_ERROR_NO_MATCH;
    }
    tw_blackboard_entry described;
    describe_entry(world, &found, found.shared ? found.shared->key.name : key, &described);
    return tw__give_struct(world, &described, sizeof described, entry, size);
}

static void offer_entry(const tw_world* world, tw__listing* page, const tw__entry_ref* found, const char* name) {
    if (found->slot->type != TW_VALUE_NONE) {
        tw_blackboard_entry entry;
        describe_entry(world, found, name, &entry);
        tw__listing_offer(page, &entry);
    }
}

tw_result tw_blackboard_list(const tw_world* world, tw_id agent, uint32_t first, uint32_t capacity,
                             tw_blackboard_entry* entries, uint32_t entry_size, uint32_t* out_count) {
    uint32_t index = 0;
    tw__listing page;
    TW__TRY(agent != 0 || !world ? tw__require_agent(world, agent, &index) : TW_OK);
    TW__TRY(tw__listing_begin(world, &page, first, capacity, entries, entry_size, sizeof *entries));
    for (uint32_t i = 0; agent == 0 && i < world->trees->shared.count; i++) {
        tw__shared_entry* shared = &world->trees->shared.items[i];
        const tw__entry_ref found = {.slot = &shared->slot, .shared = shared, .hash = shared->key.hash};
        offer_entry(world, &page, &found, shared->key.name);
    }
    if (agent != 0) {
        const tw__tick_context context = tw__tick_context_of(world, index);
        for (uint32_t i = 0; i < tw__slot_count(context.instances); i++) {
            const tw__entry_ref found = {.slot = tw__slot_at(context.instances, context.block, i),
                                         .hash = tw__slot_hash(context.instances, i)};
            offer_entry(world, &page, &found, tw__slot_name(context.instances, i));
        }
    }
    return tw__listing_finish(&page, out_count);
}

tw_result tw_blackboard_read_queue(const tw_world* world, tw_id agent, const char* key, uint32_t first,
                                   uint32_t capacity, tw_value* items, uint32_t* out_count) {
    tw__tick_context context;
    tw__entry_ref found;
    tw__listing page;
    TW__TRY(find_entry(world, agent, key, &context, &found));
    if (!found.slot || found.slot->type != TW_VALUE_QUEUE) {
        return tw__fail(world, TW_ERROR_NOT_FOUND, "there is no queue '%s'", key);
    }
    TW__TRY(tw__listing_begin(world, &page, first, capacity, items, sizeof *items, sizeof *items));
    uint32_t size = 0;
    const uint8_t* bytes = tw__slot_bytes(world->trees, found.slot, &size);
    for (uint32_t at = 0; at < size;) {
        tw_value item;
        at += tw__tree_value_decode(bytes + at, size - at, &item);
        tw__tree_value_clear_unused(&item);
        tw__listing_offer(&page, &item);
    }
    return tw__listing_finish(&page, out_count);
}

static tw_result check_urgent_key(const tw_world* world, const tw__value* arguments) {
    return tw__check_key(world, arguments[0].data);
}

static tw_result set_urgent(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    const char* key = arguments[0].data;
    const bool is_urgent = arguments[1].integer != 0;
    const char* shared = tw__shared_name(key);
    const uint64_t wanted =
        tw__input_key(shared ? TW__INPUT_SHARED_ENTRY : TW__INPUT_OWN_ENTRY, tw__hash_text(shared ? shared : key));
    tw__trees* trees = world->trees;
    for (uint32_t i = 0; i < trees->urgent_keys.count; i++) {
        if (trees->urgent_keys.items[i] == wanted) {
            if (!is_urgent) {
                trees->urgent_keys.items[i] = trees->urgent_keys.items[--trees->urgent_keys.count];
            }
            return TW_OK;
        }
    }
    if (is_urgent && trees->urgent_keys.count >= TW__MAX_URGENT_KEYS) {
        return tw__fail(world, TW_ERROR_LIMIT, "at most %d keys may be urgent", TW__MAX_URGENT_KEYS);
    }
    const bool is_done = !is_urgent || TW__PUSH(tw__memory_of(world), &trees->urgent_keys, wanted);
    return is_done ? TW_OK : tw__out_of_memory(world);
}

const tw__call_type tw__set_urgent_call = {
    .name = "tw_blackboard_set_urgent",
    .run = set_urgent,
    .check = check_urgent_key,
    .parameters = {TW__TEXT("key"), TW__INTEGER("is_urgent", 0, 1)},
};

tw_result tw_blackboard_set_urgent(tw_world* world, const char* key, uint32_t is_urgent) {
    const tw__value arguments[] = {{.data = key}, {.integer = is_urgent}};
    return tw__call(world, &tw__set_urgent_call, arguments, NULL);
}
