/* The host's calls on single entries. */
#include "tree/blackboard/host_calls.h"

#include "base/math/sort.h"
#include "base/params/output.h"
#include "tree/blackboard/errors.h"
#include "tree/blackboard/text.h"
#include "tree/blackboard/wake.h"

#include <stdio.h>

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

tw_result tw__check_new_entry(const tw_world* world, const tw__entry_ref* entry) {
    return entry->slot || strlen(entry->name) < TW_NAME_SIZE ? TW_OK : refuse_key(world, entry->name);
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

tw_result tw__log_write(const tw_world* world, const tw__entry_ref* entry, tw_result result) {
    char cause[TW_MESSAGE_SIZE];
    return result < 0 ? tw__fail(world, result, "%s", tw__explain_write(entry, result, cause)) : result;
}

tw_result tw__set_for_host(tw__tick_context* context, tw__entry_ref* entry, const tw_value* value) {
    TW__TRY(check_value(context->world, value));
    tw_value copy = *value;
    return tw__log_write(context->world, entry, tw__entry_write(context->world, context, entry, &copy));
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
    tw__entry_ref entry = tw__entry_of(context, input);
    return tw__set_for_host(context, &entry, value);
}

static tw_result find_entry(const tw_world* world, tw_id agent, const char* key, tw__entry_ref* out_entry) {
    uint32_t index = TW__ABSENT;
    TW__TRY(tw__check_key(world, key));
    TW__TRY(tw__shared_name(key) ? TW_OK : tw__require_agent(world, agent, &index));
    *out_entry = tw__find_entry_by_key(world->trees, index, key);
    return TW_OK;
}

static tw_result check_key_argument(const tw_world* world, const tw__value* arguments) {
    return tw__check_key(world, arguments[1].data);
}

static tw_result set_entry(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    const char* key = arguments[1].data;
    tw_value value;
    tw__entry_ref entry;
    TW__TRY(tw__unpack_value(world, &arguments[2], &value));
    TW__TRY(find_entry(world, arguments[0].integer, key, &entry));
    if (value.type == TW_VALUE_NONE && tw__entry_type(&entry) == TW_VALUE_NONE) {
        return TW_OK;
    }
    TW__TRY(tw__check_new_entry(world, &entry));
    return tw__log_write(world, &entry, tw__entry_write(world, NULL, &entry, &value));
}

static tw_result push_item(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    const char* key = arguments[1].data;
    tw_value item;
    tw__entry_ref entry;
    TW__TRY(tw__unpack_value(world, &arguments[2], &item));
    if (item.type == TW_VALUE_NONE || item.type == TW_VALUE_QUEUE) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "an item of the queue '%s' must have a value, and not be a queue",
                        key);
    }
    TW__TRY(find_entry(world, arguments[0].integer, key, &entry));
    TW__TRY(tw__check_new_entry(world, &entry));
    TW__TRY(tw__log_write(world, &entry, tw__queue_push(world, &entry, &item)));
    tw__entry_written(world, NULL, &entry, true);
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

static void describe_entry(const tw_world* world, const tw__entry_ref* found, tw_blackboard_entry* entry) {
    const bool is_shared = tw__entry_is_shared(found);
    memset(entry, 0, sizeof *entry);
    (void)snprintf(entry->key, sizeof entry->key, "%s%s", is_shared ? "world." : "", found->name);
    tw__entry_read(found, &entry->value);
    tw__tree_value_clear_unused(&entry->value);
    entry->changed_step = tw__entry_slot_changed_step(world, found->slot);
    entry->is_urgent =
        tw__is_urgent(world->trees, is_shared ? TW__INPUT_SHARED_ENTRY : TW__INPUT_OWN_ENTRY, found->hash);
}

tw_result tw_blackboard_get(const tw_world* world, tw_id agent, const char* key, tw_blackboard_entry* entry,
                            uint32_t size) {
    tw__entry_ref found;
    TW__TRY(find_entry(world, agent, key, &found));
    if (tw__entry_type(&found) == TW_VALUE_NONE) {
        return TW_ERROR_NO_MATCH;
    }
    tw_blackboard_entry described;
    describe_entry(world, &found, &described);
    return tw__give_struct(world, &described, sizeof described, entry, size);
}

tw_result tw_blackboard_list(const tw_world* world, tw_id agent, uint32_t first, uint32_t capacity,
                             tw_blackboard_entry* entries, uint32_t entry_size, uint32_t* out_count) {
    uint32_t index = TW__ABSENT;
    tw__listing page;
    TW__TRY(agent != 0 || !world ? tw__require_agent(world, agent, &index) : TW_OK);
    TW__TRY(tw__listing_begin(world, &page, first, capacity, entries, entry_size, sizeof *entries));
    const tw__blackboard board = tw__blackboard_of(world->trees, index);
    for (uint32_t i = 0; i < tw__entry_count(&board); i++) {
        const tw__entry_ref found = tw__entry_at(world->trees, &board, i);
        tw_blackboard_entry entry;
        if (tw__entry_type(&found) != TW_VALUE_NONE) {
            describe_entry(world, &found, &entry);
            tw__listing_offer(&page, &entry);
        }
    }
    return tw__listing_finish(&page, out_count);
}

tw_result tw_blackboard_read_queue(const tw_world* world, tw_id agent, const char* key, uint32_t first,
                                   uint32_t capacity, tw_value* items, uint32_t* out_count) {
    tw__entry_ref found;
    tw__listing page;
    TW__TRY(find_entry(world, agent, key, &found));
    if (tw__entry_type(&found) != TW_VALUE_QUEUE) {
        return tw__fail(world, TW_ERROR_NOT_FOUND, "there is no queue '%s'", key);
    }
    TW__TRY(tw__listing_begin(world, &page, first, capacity, items, sizeof *items, sizeof *items));
    uint32_t size = 0;
    const uint8_t* bytes = tw__entry_bytes(&found, &size);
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
    const tw__input_kind kind = shared ? TW__INPUT_SHARED_ENTRY : TW__INPUT_OWN_ENTRY;
    const uint64_t hash = tw__hash_text(shared ? shared : key);
    tw__trees* trees = world->trees;
    if (tw__is_urgent(trees, kind, hash) == is_urgent) {
        return TW_OK;
    }
    if (!is_urgent) {
        trees->urgent_keys.items[tw__urgent_index(trees, tw__input_key(kind, hash))] = UINT64_MAX;
    } else if (trees->urgent_keys.count >= TW__MAX_URGENT_KEYS) {
        return tw__fail(world, TW_ERROR_LIMIT, "at most %d keys may be urgent", TW__MAX_URGENT_KEYS);
    } else if (!TW__PUSH(tw__memory_of(world), &trees->urgent_keys, tw__input_key(kind, hash))) {
        return tw__out_of_memory(world);
    }
    tw__sort_keys(trees->urgent_keys.items, trees->urgent_keys.count);
    trees->urgent_keys.count -= !is_urgent;
    return TW_OK;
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
