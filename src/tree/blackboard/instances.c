/* The storage of one tree's instances. */
#include "tree/blackboard/instances.h"

#include "tree/blackboard/text.h"

const tw__program tw__empty_program = {.answers_offset = sizeof(tw__block_header),
                                       .memos_offset = sizeof(tw__block_header),
                                       .slots_offset = sizeof(tw__block_header),
                                       .alignment = 4};

static uint32_t stride_for(const tw__program* program, uint32_t slot_count) {
    const uint32_t size = program->slots_offset + slot_count * (uint32_t)sizeof(tw__entry_slot);
    return (size + program->alignment - 1) / program->alignment * program->alignment;
}

void tw__instances_init(tw__tree_instances* instances, const tw__program* program) {
    instances->program = program;
    instances->stride = stride_for(program, program->slot_count);
}

void tw__instances_free(tw__memory* memory, tw__tree_instances* instances) {
    tw__array_free(memory, &instances->blocks, instances->stride);
    TW__ARRAY_FREE(memory, &instances->extras);
    if (instances->program != &tw__empty_program) {
        tw__shared_release(memory, instances->program);
    }
    tw__instances_init(instances, &tw__empty_program);
}

tw_result tw__instances_add_key(tw_world* world, tw__tree_instances* instances, const char* name) {
    tw__memory* memory = tw__memory_of(world);
    if (tw__slot_count(instances) >= TW_MAX_BLACKBOARD_ENTRIES) {
        return tw__fail(world, TW_ERROR_LIMIT, "there is no room for '%s': the agents of a tree may have %d keys", name,
                        TW_MAX_BLACKBOARD_ENTRIES);
    }
    const uint32_t stride = stride_for(instances->program, tw__slot_count(instances) + 1);
    tw__bytes blocks = {0};
    if (!TW__RESERVE(memory, &instances->extras, instances->extras.count + 1) ||
        (instances->blocks.capacity > 0 && !tw__array_grow(memory, &blocks, stride, instances->blocks.capacity))) {
        return tw__out_of_memory(world);
    }
    for (; blocks.count < instances->blocks.count; blocks.count++) {
        uint8_t* block = blocks.items + (size_t)blocks.count * stride;
        memcpy(block, tw__instance_block(instances, blocks.count), instances->stride);
        memset(block + instances->stride, 0, stride - instances->stride);
    }
    tw__array_free(memory, &instances->blocks, instances->stride);
    instances->blocks = blocks;
    instances->stride = stride;
    tw__extra_key key = {.hash = tw__hash_text(name)};
    tw__copy_text(key.name, sizeof key.name, name);
    instances->extras.items[instances->extras.count++] = key;
    return TW_OK;
}
