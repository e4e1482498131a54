/* Errors in a running tree. They fail the node, and never the step. */
#ifndef TW_TREE_BLACKBOARD_ERRORS_H
#define TW_TREE_BLACKBOARD_ERRORS_H

#include "tree/blackboard/entries.h"

/* Logs why a node failed, unless it has logged before. */
void tw__node_warns(const tw__tick_context* context, const tw__tree_node* node, const char* cause);

/* Counts an error, logs it if it is the node's first, and gives TW_STATUS_FAILURE. */
uint32_t tw__node_fails(tw__tick_context* context, const tw__tree_node* node, const char* format, ...) TW__PRINTF(3, 4);

/* Says why a write to an entry failed with this result, and returns `text`. */
const char* tw__explain_write(const tw__entry_ref* entry, tw_result result, char text[TW_MESSAGE_SIZE]);

/* Fails the node unless the result of its write is TW_OK, and returns whether it is. */
bool tw__check_write(tw__tick_context* context, const tw__tree_node* node, const tw__entry_ref* entry,
                     tw_result result);

#endif
