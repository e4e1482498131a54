#include "tree/blackboard/errors.h"

#include "tree/blackboard/entries.h"

#include <stdarg.h>
#include <stdio.h>

uint32_t tw__node_fails(tw__tick_context* context, const tw__tree_node* node, const char* format, ...) {
    context->trees->stats.errors++;
    if (node->has_warned) {
        return TW_STATUS_FAILURE;
    }
    context->program->nodes[node->index].has_warned = true;
    char cause[TW_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const char* texts = context->program->texts;
    const bool has_name = node->name != node->type_name;
    tw__warn(context->world, "in the tree '%s', node %u (%s%s%.80s) failed: %s", context->instances->def.name,
             node->index, texts + node->type_name, has_name ? " " : "", has_name ? texts + node->name : "", cause);
    return TW_STATUS_FAILURE;
}

bool tw__report_write(tw__tick_context* context, const tw__tree_node* node, const tw__tree_input* input,
                      tw_result result) {
    const char* key = context->program->texts + input->name;
    context->is_busy = true;
    if (result == TW_ERROR_MEMORY) {
        tw__defer_work(context->world);
        tw__node_fails(context, node, "memory ran out while it wrote '%s'", key);
    } else if (result == TW_ERROR_LIMIT) {
        tw__node_fails(context, node, "there is no room for '%s': a world may share %d keys", key,
                       TW_MAX_BLACKBOARD_ENTRIES);
    } else {
        tw__node_fails(context, node, "'%s' keeps the type of its first value, so it must be given %s", key,
                       tw__describe_type(tw__entry_of(context, input).slot->type));
    }
    return false;
}
