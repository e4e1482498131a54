/* The journaled calls of blackboards, and the helpers that they share with the calls of nodes. */
#ifndef TW_TREE_BLACKBOARD_HOST_CALLS_H
#define TW_TREE_BLACKBOARD_HOST_CALLS_H

#include "base/params/object.h"
#include "tree/blackboard/entries.h"

extern const tw__call_type tw__set_entry_call, tw__push_item_call, tw__set_urgent_call, tw__write_column_call;

enum { TW__MAX_URGENT_KEYS = 256 };

/* Rejects a key that the host may not use. Keys longer than TW_NAME_SIZE pass, since subtrees' private keys can be. */
tw_result tw__check_key(const tw_world* world, const char* key);

/* Rejects a key that is too long to be created. */
tw_result tw__check_new_entry(const tw_world* world, const tw__entry_ref* entry);

/* Logs why a write failed, if it did, and returns its result. */
tw_result tw__log_write(const tw_world* world, const tw__entry_ref* entry, tw_result result);

/* Encode a caller's value as a call argument, and decode it. Both reject invalid values. */
tw_result tw__pack_value(const tw_world* world, const tw_value* value, uint8_t* bytes, tw__value* out_argument);
tw_result tw__unpack_value(const tw_world* world, const tw__value* argument, tw_value* value);

/* These two check a caller's value, store it and notify its dependents, and log any failure. */
tw_result tw__set_for_host(tw__tick_context* context, tw__entry_ref* entry, const tw_value* value);
tw_result tw__write_for_host(tw__tick_context* context, const tw__port_link* link, const tw_value* value);

#endif
