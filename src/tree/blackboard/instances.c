/* The storage of one tree's instances. */
#include "tree/blackboard/instances.h"

/* C allows no arithmetic on a null pointer, so even no nodes need an address. */
static tw__tree_node no_nodes[1];

const tw__program tw__empty_program = {.nodes = no_nodes,
                                       .answers_offset = sizeof(tw__block_header),
                                       .memos_offset = sizeof(tw__block_header),
                                       .slots_offset = sizeof(tw__block_header),
                                       .alignment = 4};

void tw__instances_init(tw__tree_instances* instances, const tw__program* program) {
    const uint32_t size = program->slots_offset + program->slot_count * (uint32_t)sizeof(tw__entry_slot);
    instances->program = program;
    instances->stride = (size + program->alignment - 1) / program->alignment * program->alignment;
}

void tw__instances_free(tw__memory* memory, tw__tree_instances* instances) {
    if (!instances->program) {
        return;
    }
    tw__array_free(memory, &instances->blocks, instances->stride);
    tw__array_free(memory, &instances->origins, tw__origin_row_size(instances));
    tw__pages_free(memory, &instances->block_pages);
    tw__pages_free(memory, &instances->origin_pages);
    if (instances->program != &tw__empty_program) {
        tw__shared_release(memory, instances->program);
    }
    tw__instances_init(instances, &tw__empty_program);
}

bool tw__instances_reserve(tw__memory* memory, tw__tree_instances* instances, uint32_t count) {
    return count <= instances->blocks.capacity || tw__array_grow(memory, &instances->blocks, instances->stride, count);
}

bool tw__instances_grow_origins(tw__memory* memory, tw__tree_instances* instances, uint32_t count) {
    tw__bytes* origins = &instances->origins;
    const size_t size = tw__origin_row_size(instances);
    if (count > origins->capacity && !tw__array_grow(memory, origins, size, count)) {
        return false;
    }
    if (count > origins->count) {
        memset(origins->items + origins->count * size, 0, (count - origins->count) * size);
        origins->count = count;
    }
    return true;
}

void tw__instances_remove(tw__trees* trees, tw__tree_instances* instances, uint32_t block_index) {
    const uint32_t last = --instances->blocks.count;
    if (block_index == last) {
        return;
    }
    uint8_t* moved =
        memcpy(tw__instance_block(instances, block_index), tw__instance_block(instances, last), instances->stride);
    if (tw__origin_row(instances, last)) {
        memcpy(tw__origin_row(instances, block_index), tw__origin_row(instances, last), tw__origin_row_size(instances));
    }
    trees->locations.items[tw__block_header_of(moved)->agent].block_index = block_index;
    tw__touch_instance(trees, tw__block_header_of(moved)->agent);
}

bool tw__reserve_agent_indexes(tw_world* world, uint32_t count) {
    tw__trees* trees = world->trees;
    tw__memory* memory = tw__memory_of(world);
    const uint32_t groups = tw__maxu((count + 63) / 64, trees->groups.count);
    if (!TW__RESERVE(memory, &trees->locations, groups * 64ULL) ||
        !TW__RESERVE(memory, &trees->records, groups * 64ULL) || !TW__RESERVE(memory, &trees->timers, groups * 64ULL) ||
        !TW__RESERVE(memory, &trees->groups, groups)) {
        return false;
    }
    const uint32_t never = (uint32_t)world->step + TW__MAX_SLEEP;
    while (trees->groups.count < groups) {
        trees->groups.items[trees->groups.count++] = (tw__wake_group){.next_timer = never};
    }
    while (trees->locations.count < groups * 64) {
        trees->locations.items[trees->locations.count++] = (tw__instance_location){0};
        trees->records.items[trees->records.count++] = (tw__instance_record){0};
        trees->timers.items[trees->timers.count++] = never;
    }
    return true;
}
