#include "tree/blackboard/errors.h"

#include <stdarg.h>
#include <stdio.h>

void tw__node_warns(const tw__tick_context* context, const tw__tree_node* node, const char* cause) {
    if (node->has_warned) {
        return;
    }
    context->program->nodes[node->index].has_warned = true;
    const char* texts = context->program->texts;
    const bool has_name = node->name != node->type_name;
    tw__warn(context->world, "in the tree '%s', node %u (%s%s%.80s) failed: %s", context->instances->def.name,
             node->index, texts + node->type_name, has_name ? " " : "", has_name ? texts + node->name : "", cause);
}

uint32_t tw__node_fails(tw__tick_context* context, const tw__tree_node* node, const char* format, ...) {
    context->trees->stats.errors++;
    if (!node->has_warned) {
        char cause[TW_MESSAGE_SIZE];
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(cause, sizeof cause, format, arguments);
        va_end(arguments);
        tw__node_warns(context, node, cause);
    }
    return TW_STATUS_FAILURE;
}

const char* tw__explain_write(const tw__entry_ref* entry, tw_result result, char text[TW_MESSAGE_SIZE]) {
    const char* prefix = tw__entry_is_shared(entry) ? "world." : "";
    if (result == TW_ERROR_MEMORY) {
        (void)snprintf(text, TW_MESSAGE_SIZE, "out of memory while writing '%s%.80s'", prefix, entry->name);
    } else if (result == TW_ERROR_LIMIT && entry->slot) {
        (void)snprintf(text, TW_MESSAGE_SIZE, "there is no room in '%s%.80s': a queue holds %d bytes", prefix,
                       entry->name, TW_MAX_QUEUE_BYTES);
    } else if (result == TW_ERROR_LIMIT) {
        (void)snprintf(text, TW_MESSAGE_SIZE, "there is no room for '%s%.80s': %s may have %d keys%s", prefix,
                       entry->name, *prefix ? "a world" : "an agent", TW_MAX_BLACKBOARD_ENTRIES,
                       *prefix ? "" : " besides its tree's");
    } else {
        const uint32_t type = tw__entry_type(entry) == TW_VALUE_INTEGER ? TW_VALUE_REAL : tw__entry_type(entry);
        (void)snprintf(text, TW_MESSAGE_SIZE, "'%s%.80s' keeps the type of its first value, so it must be given %s",
                       prefix, entry->name, tw__describe_type(type));
    }
    return text;
}

bool tw__check_write(tw__tick_context* context, const tw__tree_node* node, const tw__entry_ref* entry,
                     tw_result result) {
    if (result == TW_OK) {
        return true;
    }
    char cause[TW_MESSAGE_SIZE];
    context->is_busy = true;
    if (result == TW_ERROR_MEMORY) {
        tw__defer_work(context->world);
    }
    tw__node_fails(context, node, "%s", tw__explain_write(entry, result, cause));
    return false;
}
