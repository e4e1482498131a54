/* What a debugger or a profiler asks about trees and their agents. */
#include "tree/objects.h"

#include "base/params/output.h"
#include "tree/blackboard/text.h"

static tw_result require_tree(const tw_world* world, tw_id tree, const tw__tree_instances** out_instances) {
    TW__TRY(tw__require(world, world, "world"));
    *out_instances = tw__object_require(world, &tw__tree_table, &tree);
    return *out_instances ? TW_OK : TW_ERROR_NOT_FOUND;
}

tw_result tw_tree_get_info(const tw_world* world, tw_id tree, tw_tree_info* info, uint32_t size) {
    const tw__tree_instances* instances = NULL;
    TW__TRY(require_tree(world, tree, &instances));
    const size_t beside_block = sizeof(tw__instance_location) + sizeof(tw__instance_record) + sizeof(uint32_t) +
                                (sizeof(tw__wake_group) + 63) / 64;
    const tw_tree_info found = {.node_count = instances->program->node_count,
                                .agent_count = instances->blocks.count,
                                .agent_bytes = instances->stride + (uint32_t)beside_block};
    return tw__give_struct(world, &found, sizeof found, info, size);
}

tw_result tw_tree_list_nodes(const tw_world* world, tw_id tree, uint32_t first, uint32_t capacity, tw_node_info* nodes,
                             uint32_t node_size, uint32_t* out_count) {
    const tw__tree_instances* instances = NULL;
    tw__listing page;
    TW__TRY(require_tree(world, tree, &instances));
    TW__TRY(tw__listing_begin(world, &page, first, capacity, nodes, node_size, sizeof *nodes));
    page.offered = first;
    for (uint32_t i = first; i < instances->program->node_count && i - first < page.capacity; i++) {
        const tw__tree_node* node = &instances->program->nodes[i];
        tw_node_info info = {
            .kind = node->kind, .parent = node->parent, .depth = node->depth, .child_count = node->child_count};
        tw__copy_text(info.type, sizeof info.type, instances->program->texts + node->type_name);
        tw__copy_text(info.name, sizeof info.name, instances->program->texts + node->name);
        tw__listing_offer(&page, &info);
    }
    page.offered = instances->program->node_count;
    return tw__listing_finish(&page, out_count);
}

tw_result tw_tree_get_stats(const tw_world* world, tw_tree_stats* stats, uint32_t size) {
    TW__TRY(tw__require(world, world, "world"));
    return tw__give_struct(world, &world->trees->stats, sizeof *stats, stats, size);
}

static const char* input_name(const tw__tick_context* context, uint32_t input) {
    if (input >= TW__OUTSIDE_INPUTS) {
        return context->program->texts + context->program->inputs[input].name;
    }
    for (uint32_t i = 0; i < context->trees->library_count; i++) {
        if (context->trees->libraries[i]->input_names[input]) {
            return context->trees->libraries[i]->input_names[input];
        }
    }
    return "";
}

tw_result tw_agent_get_tree_info(const tw_world* world, tw_id agent, tw_agent_tree_info* info, uint32_t size) {
    uint32_t index = 0;
    TW__TRY(tw__require_agent(world, agent, &index));
    const tw__tick_context context = tw__tick_context_of(world, index);
    const tw__block_header* header = tw__block_header_of(context.block);
    const tw__wake_group* group = &context.trees->groups.items[index / 64];
    const uint32_t input = tw__reason_input(header);
    tw_agent_tree_info found = {
        .reason = header->reason >> TW__REASON_SHIFT,
        .reason_node = header->reason_node,
        .tree = tw__tree_of(context.trees, index),
        .status = context.program->node_count > 0 ? context.block[context.program->nodes[0].status] : TW_STATUS_IDLE,
        .is_asleep = !((group->awake | group->forced) >> index % 64 & 1),
    };
    if (found.reason != TW_REASON_NONE) {
        found.reason_step = world->step - (uint32_t)((uint32_t)world->step - header->reason_step);
    }
    tw__copy_text(found.reason_input, sizeof found.reason_input, input ? input_name(&context, input - 1) : "");
    return tw__give_struct(world, &found, sizeof found, info, size);
}

tw_result tw_agent_read_statuses(const tw_world* world, tw_id agent, uint32_t first, uint32_t capacity,
                                 uint8_t* statuses, uint32_t* out_count) {
    uint32_t index = 0;
    TW__TRY(tw__require_agent(world, agent, &index));
    const tw__tick_context context = tw__tick_context_of(world, index);
    return tw__give_items(world, context.block + sizeof(tw__block_header), context.program->node_count, 1, first,
                          capacity, statuses, 1, out_count);
}
