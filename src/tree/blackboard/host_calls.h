/* The journaled calls of blackboards, and the helpers that they share with the calls of nodes. */
#ifndef TW_TREE_BLACKBOARD_HOST_CALLS_H
#define TW_TREE_BLACKBOARD_HOST_CALLS_H

#include "base/params/object.h"
#include "tree/blackboard/entries.h"

extern const tw__call_type tw__set_entry_call, tw__push_item_call, tw__set_urgent_call, tw__write_column_call;

enum { TW__MAX_URGENT_KEYS = 256 };

/* Rejects a key that the host may not use. Keys longer than TW_NAME_SIZE pass, since subtrees' private keys can be. */
tw_result tw__check_key(const tw_world* world, const char* key);

/* The key without "world.", or null if it is an agent's. */
const char* tw__shared_name(const char* key);

/* Finds the index of a key's slot in a tree's blocks, and adds the slot if it is missing. */
tw_result tw__make_slot(tw_world* world, tw__tree_instances* instances, const char* key, uint64_t hash,
                        uint32_t* out_index);

/* Encode a caller's value as a call argument, and decode it. Both reject invalid values. */
tw_result tw__pack_value(const tw_world* world, const tw_value* value, uint8_t* bytes, tw__value* out_argument);
tw_result tw__unpack_value(const tw_world* world, const tw__value* argument, tw_value* value);

/* These two check a caller's value, store it and notify its dependents, and log any failure. `context` may be null for
 * a shared entry. */
tw_result tw__store_for_host(tw_world* world, tw__tick_context* context, const tw__entry_ref* entry, const char* key,
                             const tw_value* value);
tw_result tw__write_for_host(tw__tick_context* context, const tw__port_link* link, const tw_value* value);

#endif
