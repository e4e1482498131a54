/* Errors in a running tree. They fail the node, and never the step. */
#ifndef TW_TREE_BLACKBOARD_ERRORS_H
#define TW_TREE_BLACKBOARD_ERRORS_H

#include "tree/blackboard/instances.h"

/* Counts an error, logs it if it is the node's first, and gives TW_STATUS_FAILURE. */
uint32_t tw__node_fails(tw__tick_context* context, const tw__tree_node* node, const char* format, ...) TW__PRINTF(3, 4);

/* Reports a write that was refused, and gives false. */
bool tw__report_write(tw__tick_context* context, const tw__tree_node* node, const tw__tree_input* input,
                      tw_result result);

#endif
