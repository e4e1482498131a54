/* Finding the slot of a key or an input. */
#include "tree/blackboard/entries.h"

#include "base/params/object.h"
#include "tree/blackboard/text.h"
#include "tree/blackboard/wake.h"

tw__tick_context tw__tick_context_of(const tw_world* world, uint32_t agent) {
    tw__trees* trees = world->trees;
    const tw__instance_location* location = &trees->locations.items[agent];
    tw__tree_instances* instances = tw__instances_at(trees, location->tree);
    return (tw__tick_context){.block = tw__instance_block(instances, location->block_index),
                              .program = instances->program,
                              .world = (tw_world*)world,
                              .trees = trees,
                              .instances = instances,
                              .agent = agent};
}

tw_result tw__require_agent(const tw_world* world, tw_id id, uint32_t* out_agent) {
    if (!world) {
        return TW_ERROR_ARGUMENT;
    }
    if (!tw__is_attached(world->trees, id)) {
        const tw__table* agents = tw__find_table(world->systems, world->system_count, "agent");
        if (!agents || !tw__object_require(world, agents, &id) || !tw__is_attached(world->trees, id)) {
            return TW_ERROR_NOT_FOUND;
        }
    }
    *out_agent = tw__id_index(id);
    return TW_OK;
}

const char* tw__shared_name(const char* key) {
    return tw__starts_with(key, "world.") ? strchr(key, '.') + 1 : NULL;
}

static const tw__program* program_of(const tw__trees* trees, uint32_t agent) {
    return agent == TW__ABSENT ? &tw__empty_program
                               : tw__instances_at(trees, trees->locations.items[agent].tree)->program;
}

uint32_t tw__entry_count(const tw__blackboard* board) {
    return board->slot_count + (*board->store ? (*board->store)->count : 0);
}

tw__entry_ref tw__entry_at(const tw__trees* trees, const tw__blackboard* board, uint32_t index) {
    if (index < board->slot_count) {
        const tw__program* program = program_of(trees, board->agent);
        const tw__tree_input* input = &program->inputs[program->own_inputs[index]];
        return (tw__entry_ref){*board, &board->slots[index], input, program->texts + input->name, input->hash};
    }
    tw__extra_entry* extra = &(*board->store)->extras[index - board->slot_count];
    const char* name = (const char*)tw__entry_store_heap(*board->store) + extra->name;
    return (tw__entry_ref){.board = *board, .slot = &extra->slot, .name = name, .hash = extra->hash};
}

tw__entry_ref tw__find_entry(const tw__trees* trees, uint32_t agent, const char* name, uint64_t hash) {
    const tw__program* program = program_of(trees, agent);
    const tw__tree_input* input = program->slot_count > 0 ? tw__find_input(program, TW__INPUT_OWN_ENTRY, hash) : NULL;
    return tw__entry_with_input(trees, agent, input, name, hash);
}

tw__entry_ref tw__find_entry_by_key(const tw__trees* trees, uint32_t agent, const char* key) {
    const char* shared = tw__shared_name(key);
    const char* name = shared ? shared : key;
    return tw__find_entry(trees, shared ? TW__ABSENT : agent, name, tw__hash_text(name));
}

tw__entry_ref tw__entry_of(const tw__tick_context* context, const tw__tree_input* input) {
    const tw__trees* trees = context->trees;
    if (input->kind == TW__INPUT_OWN_ENTRY) {
        return tw__entry_with_input(trees, context->agent, input, context->program->texts + input->name, input->hash);
    }
    if (input->kind == TW__INPUT_SHARED_ENTRY) {
        return tw__entry_with_input(trees, TW__ABSENT, NULL, context->program->texts + input->name + strlen("world."),
                                    input->hash);
    }
    const tw_id target = trees->records.items[context->agent].target;
    if (input->kind != TW__INPUT_TARGET_ENTRY || !tw__is_attached(trees, target)) {
        return (tw__entry_ref){0};
    }
    return tw__find_entry(trees, tw__id_index(target), NULL, input->hash);
}

bool tw__input_read(tw__tick_context* context, const tw__tree_input* input, tw_value* value) {
    const tw__entry_slot* slot = (const tw__entry_slot*)(context->block + input->slot);
    if (input->kind == TW__INPUT_OWN_ENTRY && tw__is_number_type(slot->type)) {
        tw__tree_value_set_number(value, slot->type, tw__entry_slot_number(slot));
        return true;
    }
    if (input->fact) {
        if (context->is_running) {
            tw__block_header_of(context->block)->watched |= (uint16_t)input->fact->inputs;
        }
        return input->fact->read(context->world, context->agent, value);
    }
    const tw__entry_ref entry = tw__entry_of(context, input);
    return tw__entry_read(&entry, value);
}

/* Update nodes compare stamps, since a shared entry cannot visit all of them to reset their state. */
static void stamp_shared_entry(tw__trees* trees, uint64_t hash) {
    tw__extra_entry* extra = tw__entry_store_find(trees->shared, hash);
    if (extra) {
        trees->shared_stamp += trees->shared_stamp == UINT32_MAX ? 2 : 1;
        extra->stamp = trees->shared_stamp;
    }
}

void tw__entry_written(tw_world* world, tw__tick_context* writer, const tw__entry_ref* entry, bool has_changed) {
    if (tw__entry_is_shared(entry)) {
        stamp_shared_entry(world->trees, entry->hash);
        tw__shared_entry_written(world->trees, entry->hash, has_changed);
    } else {
        tw__own_entry_written(world, entry->board.agent, entry->input, entry->hash, has_changed);
    }
    if (writer && writer->is_running) {
        writer->is_busy = true;
        tw__listen(writer);
    }
}

tw_result tw__entry_write(tw_world* world, tw__tick_context* writer, tw__entry_ref* entry, tw_value* value) {
    bool has_changed = false;
    TW__TRY(tw__entry_set(world, entry, value, &has_changed));
    tw__entry_written(world, writer, entry, has_changed);
    return TW_OK;
}
