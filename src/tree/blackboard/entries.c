/* Finding the slot of a key or an input. */
#include "tree/blackboard/entries.h"

#include "base/params/object.h"
#include "tree/blackboard/text.h"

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

uint32_t tw__find_slot(const tw__tree_instances* instances, uint64_t hash) {
    const tw__program* program = instances->program;
    const uint32_t input = tw__map_get(&program->keys, tw__input_key(TW__INPUT_OWN_ENTRY, hash));
    if (input != TW__ABSENT && program->inputs[input].kind == TW__INPUT_OWN_ENTRY) {
        return (program->inputs[input].slot - program->slots_offset) / (uint32_t)sizeof(tw__entry_slot);
    }
    for (uint32_t i = 0; i < instances->extras.count; i++) {
        if (instances->extras.items[i].hash == hash) {
            return program->slot_count + i;
        }
    }
    return TW__ABSENT;
}

const tw__tree_input* tw__slot_input(const tw__tree_instances* instances, uint32_t index) {
    const tw__program* program = instances->program;
    return index < program->slot_count ? &program->inputs[program->own_inputs[index]] : NULL;
}

uint64_t tw__slot_hash(const tw__tree_instances* instances, uint32_t index) {
    const tw__tree_input* input = tw__slot_input(instances, index);
    return input ? input->hash : instances->extras.items[index - instances->program->slot_count].hash;
}

const char* tw__slot_name(const tw__tree_instances* instances, uint32_t index) {
    const tw__tree_input* input = tw__slot_input(instances, index);
    return input ? instances->program->texts + input->name
                 : instances->extras.items[index - instances->program->slot_count].name;
}

tw__entry_ref tw__find_own_entry(const tw__tick_context* context, uint64_t hash) {
    const uint32_t index = tw__find_slot(context->instances, hash);
    if (index == TW__ABSENT) {
        return (tw__entry_ref){.hash = hash};
    }
    return (tw__entry_ref){.slot = tw__slot_at(context->instances, context->block, index),
                           .input = tw__slot_input(context->instances, index),
                           .hash = hash};
}

tw__entry_ref tw__find_shared_entry(const tw__trees* trees, uint64_t hash) {
    const uint32_t index = tw__map_get(&trees->shared_keys, hash);
    tw__shared_entry* shared = index == TW__ABSENT ? NULL : &trees->shared.items[index];
    return (tw__entry_ref){.slot = shared ? &shared->slot : NULL, .shared = shared, .hash = hash};
}

tw_result tw__add_shared_entry(tw_world* world, const char* name, tw__entry_ref* out_entry) {
    tw__trees* trees = world->trees;
    const uint32_t index = trees->shared.count;
    const uint64_t hash = tw__hash_text(name);
    if (index >= TW_MAX_BLACKBOARD_ENTRIES) {
        return TW_ERROR_LIMIT;
    }
    if (!TW__RESERVE(tw__memory_of(world), &trees->shared, index + 1) ||
        !tw__map_put(tw__memory_of(world), &trees->shared_keys, hash, index)) {
        return TW_ERROR_MEMORY;
    }
    tw__shared_entry* shared = memset(&trees->shared.items[trees->shared.count++], 0, sizeof *shared);
    shared->key.hash = hash;
    tw__copy_text(shared->key.name, sizeof shared->key.name, name);
    *out_entry = tw__find_shared_entry(trees, hash);
    return TW_OK;
}

tw__entry_ref tw__entry_of(const tw__tick_context* context, const tw__tree_input* input) {
    if (input->kind == TW__INPUT_OWN_ENTRY) {
        return (tw__entry_ref){
            .slot = (tw__entry_slot*)(context->block + input->slot), .input = input, .hash = input->hash};
    }
    if (input->kind == TW__INPUT_SHARED_ENTRY) {
        const tw__entry_ref entry = tw__find_shared_entry(context->trees, input->hash);
        if (entry.shared && context->is_running) {
            entry.shared->is_read = true;
            entry.shared->is_watched |= input->watchers.count > 0;
        }
        return entry;
    }
    const tw_id target = context->trees->records.items[context->agent].target;
    if (input->kind != TW__INPUT_TARGET_ENTRY || !tw__is_attached(context->trees, target)) {
        return (tw__entry_ref){0};
    }
    const tw__tick_context other = tw__tick_context_of(context->world, tw__id_index(target));
    return tw__find_own_entry(&other, input->hash);
}

void tw__entry_written(tw_world* world, tw__tick_context* context, const tw__entry_ref* entry, bool has_changed) {
    if (entry->shared) {
        tw__shared_entry_written(world, entry->shared, has_changed);
    } else {
        tw__own_entry_written(context, entry->input, entry->hash, has_changed);
    }
    if (context && context->is_running) {
        context->is_busy = true;
        tw__sync_shared_entries(context);
    }
}

bool tw__input_read(tw__tick_context* context, const tw__tree_input* input, tw_value* value) {
    if (input->fact) {
        if (context->is_running) {
            tw__block_header_of(context->block)->watched |= (uint16_t)input->fact->inputs;
        }
        return input->fact->read(context->world, context->agent, value);
    }
    const tw__entry_slot* slot = tw__entry_of(context, input).slot;
    if (!slot || slot->type == TW_VALUE_NONE) {
        return false;
    }
    tw__slot_read(context->trees, slot, value);
    return true;
}

tw_result tw__entry_to_write(tw__tick_context* context, const tw__tree_input* input, tw__entry_ref* out_entry) {
    if (input->kind == TW__INPUT_OWN_ENTRY) {
        *out_entry = tw__entry_of(context, input);
        return TW_OK;
    }
    *out_entry = tw__find_shared_entry(context->trees, input->hash);
    const char* name = strchr(context->program->texts + input->name, '.') + 1;
    return out_entry->slot ? TW_OK : tw__add_shared_entry(context->world, name, out_entry);
}

tw_result tw__input_write(tw__tick_context* context, const tw__tree_input* input, tw_value* value) {
    tw__entry_ref entry;
    bool has_changed = false;
    TW__TRY(tw__entry_to_write(context, input, &entry));
    TW__TRY(tw__slot_store(context->world, entry.slot, value, &has_changed));
    tw__entry_written(context->world, context, &entry, has_changed);
    return TW_OK;
}
