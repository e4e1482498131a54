/* The journaled calls of trees and blackboards, and what their bodies share. */
#ifndef TW_TREE_CALLS_H
#define TW_TREE_CALLS_H

#include "base/params/object.h"
#include "tree/cells.h"

extern const tw__table tw__tree_settings_table;
extern const tw__call_type tw__tree_create_call, tw__tree_replace_call, tw__invalidate_call;
extern const tw__call_type tw__set_entry_call, tw__push_item_call, tw__set_urgent_call, tw__write_column_call;
extern const tw__call_type tw__report_call, tw__write_port_call;

enum { TW__MAX_URGENT_KEYS = 256 };

/* Refuses a key that the host cannot name. A long one can only be a subtree's own entry. */
tw_result tw__check_key(const tw_world* world, const char* key);

/* The key without "world.", or null if it is an agent's. */
const char* tw__shared_name(const char* key);

/* The index of a key's cell among a brood's, which is added if need be. */
tw_result tw__make_cell(tw_world* world, tw__brood* brood, const char* key, uint64_t hash, uint32_t* out_index);

/* A caller's value as the bytes of a call, and back. Both refuse what is not valid. */
tw_result tw__pack_value(const tw_world* world, const tw_value* value, uint8_t* bytes, tw__value* out_argument);
tw_result tw__unpack_value(const tw_world* world, const tw__value* argument, tw_value* value);

/* Check a caller's value, store it and announce it, with a message if that fails. `mind` may be null if it is shared.
 */
tw_result tw__store_for_host(tw_world* world, tw__mind* mind, const tw__entry* entry, const char* key,
                             const tw_value* value);
tw_result tw__write_for_host(tw__mind* mind, const tw__link* link, const tw_value* value);

#endif
