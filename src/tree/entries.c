/* Finding the cell of a key or an input. */
#include "tree/cells.h"

#include "base/params/object.h"
#include "tree/text.h"

tw__mind tw__mind_of(const tw_world* world, uint32_t agent) {
    tw__trees* trees = world->trees;
    const tw__member* member = &trees->members.items[agent];
    tw__brood* brood = tw__brood_at(trees, member->brood);
    return (tw__mind){.block = tw__block_at(brood, member->slot),
                      .program = brood->program,
                      .world = (tw_world*)world,
                      .trees = trees,
                      .brood = brood,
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

uint32_t tw__find_cell(const tw__brood* brood, uint64_t hash) {
    const tw__program* program = brood->program;
    const uint32_t input = tw__map_get(&program->keys, tw__input_key(TW__INPUT_OWN, hash));
    if (input != TW__ABSENT && program->inputs[input].kind == TW__INPUT_OWN) {
        return (program->inputs[input].cell - program->cells_offset) / (uint32_t)sizeof(tw__cell);
    }
    for (uint32_t i = 0; i < brood->extras.count; i++) {
        if (brood->extras.items[i].hash == hash) {
            return program->cell_count + i;
        }
    }
    return TW__ABSENT;
}

const tw__input* tw__cell_input(const tw__brood* brood, uint32_t index) {
    const tw__program* program = brood->program;
    return index < program->cell_count ? &program->inputs[program->own_inputs[index]] : NULL;
}

uint64_t tw__cell_hash(const tw__brood* brood, uint32_t index) {
    const tw__input* input = tw__cell_input(brood, index);
    return input ? input->hash : brood->extras.items[index - brood->program->cell_count].hash;
}

const char* tw__cell_name(const tw__brood* brood, uint32_t index) {
    const tw__input* input = tw__cell_input(brood, index);
    return input ? brood->program->texts + input->name : brood->extras.items[index - brood->program->cell_count].name;
}

tw__entry tw__find_own_entry(const tw__mind* mind, uint64_t hash) {
    const uint32_t index = tw__find_cell(mind->brood, hash);
    if (index == TW__ABSENT) {
        return (tw__entry){.hash = hash};
    }
    return (tw__entry){.cell = tw__cell_at(mind->brood, mind->block, index),
                       .input = tw__cell_input(mind->brood, index),
                       .hash = hash};
}

tw__entry tw__find_shared_entry(const tw__trees* trees, uint64_t hash) {
    const uint32_t index = tw__map_get(&trees->shared_keys, hash);
    tw__shared_entry* shared = index == TW__ABSENT ? NULL : &trees->shared.items[index];
    return (tw__entry){.cell = shared ? &shared->cell : NULL, .shared = shared, .hash = hash};
}

tw_result tw__add_shared_entry(tw_world* world, const char* name, tw__entry* out_entry) {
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

tw__entry tw__entry_of(const tw__mind* mind, const tw__input* input) {
    if (input->kind == TW__INPUT_OWN) {
        return (tw__entry){.cell = (tw__cell*)(mind->block + input->cell), .input = input, .hash = input->hash};
    }
    if (input->kind == TW__INPUT_SHARED) {
        const tw__entry entry = tw__find_shared_entry(mind->trees, input->hash);
        if (entry.shared && mind->is_running) {
            entry.shared->is_read = true;
            entry.shared->is_watched |= input->watchers.count > 0;
        }
        return entry;
    }
    const tw_id target = mind->trees->ties.items[mind->agent].target;
    if (input->kind != TW__INPUT_TARGET || !tw__is_attached(mind->trees, target)) {
        return (tw__entry){0};
    }
    const tw__mind other = tw__mind_of(mind->world, tw__id_index(target));
    return tw__find_own_entry(&other, input->hash);
}

void tw__entry_written(tw_world* world, tw__mind* mind, const tw__entry* entry, bool has_changed) {
    if (entry->shared) {
        tw__shared_entry_written(world, entry->shared, has_changed);
    } else {
        tw__own_entry_written(mind, entry->input, entry->hash, has_changed);
    }
    if (mind && mind->is_running) {
        mind->is_busy = true;
        tw__catch_up_with_shared(mind);
    }
}

bool tw__input_read(tw__mind* mind, const tw__input* input, tw_value* value) {
    if (input->fact) {
        if (mind->is_running) {
            tw__header_of(mind->block)->watched |= (uint16_t)input->fact->inputs;
        }
        return input->fact->read(mind->world, mind->agent, value);
    }
    const tw__cell* cell = tw__entry_of(mind, input).cell;
    if (!cell || cell->type == TW_VALUE_NONE) {
        return false;
    }
    tw__cell_read(mind->trees, cell, value);
    return true;
}

tw_result tw__entry_to_write(tw__mind* mind, const tw__input* input, tw__entry* out_entry) {
    if (input->kind == TW__INPUT_OWN) {
        *out_entry = tw__entry_of(mind, input);
        return TW_OK;
    }
    *out_entry = tw__find_shared_entry(mind->trees, input->hash);
    const char* name = strchr(mind->program->texts + input->name, '.') + 1;
    return out_entry->cell ? TW_OK : tw__add_shared_entry(mind->world, name, out_entry);
}

tw_result tw__input_write(tw__mind* mind, const tw__input* input, tw_value* value) {
    tw__entry entry;
    bool has_changed = false;
    TW__TRY(tw__entry_to_write(mind, input, &entry));
    TW__TRY(tw__cell_store(mind->world, entry.cell, value, &has_changed));
    tw__entry_written(mind->world, mind, &entry, has_changed);
    return TW_OK;
}
