/* Packs what the compiler made into one shared block, and lays out the agents' blocks. */
#include "tree/compile/compiler.h"

#include "base/math/random.h"
#include "tree/run/logic.h"

/* Hands out the parts of the block. With a null base it only adds up their sizes. */
typedef struct packer {
    uint8_t* base;
    uint64_t size;
} packer;

static void* pack(packer* block, const void* from, uint64_t size) {
    uint8_t* part = block->base ? block->base + block->size : NULL;
    if (part && from && size > 0) {
        memcpy(part, from, (size_t)size);
    }
    block->size += (size + 7) / 8 * 8;
    return part;
}

#define PACK_ARRAY(block, array) pack(block, (array).items, (uint64_t)(array).count * sizeof *(array).items)

static const tw__port_link* pack_program(packer* block, const tw__compiler* compiler, const tw__bytes* baked,
                                         tw__program* program) {
    pack(block, NULL, sizeof *program);
    program->nodes = pack(block, NULL, (uint64_t)compiler->drafts.count * sizeof(tw__tree_node));
    program->inputs = PACK_ARRAY(block, compiler->inputs);
    program->instructions = PACK_ARRAY(block, compiler->instructions);
    program->guards = PACK_ARRAY(block, compiler->guards);
    program->dependents = pack(block, NULL, (uint64_t)compiler->dependencies.count * sizeof(uint32_t));
    program->reads = PACK_ARRAY(block, compiler->reads);
    program->own_inputs = pack(block, NULL, (uint64_t)compiler->slot_count * sizeof(uint32_t));
    program->foreign_inputs = pack(block, NULL, (uint64_t)compiler->inputs.count * sizeof(uint32_t));
    program->scopes = PACK_ARRAY(block, compiler->scopes);
    program->constants = pack(block, NULL, (uint64_t)compiler->builder->constants.count * sizeof(tw__script_constant));
    program->customs = PACK_ARRAY(block, compiler->customs);
    program->texts = PACK_ARRAY(block, compiler->texts);
    program->baked = PACK_ARRAY(block, *baked);
    program->keys = compiler->keys;
    program->keys.slots = pack(block, compiler->keys.slots, (uint64_t)compiler->keys.slot_count * sizeof(tw__map_slot));
    return PACK_ARRAY(block, compiler->links);
}

static tw__program_range list_inputs(tw__program* program, tw__input_kind kind, uint32_t first) {
    tw__program_range list = {.first = first};
    for (uint32_t i = 0; i < program->input_count; i++) {
        if (program->inputs[i].kind == kind) {
            ((uint32_t*)program->foreign_inputs)[first + list.count++] = i;
        }
    }
    return list;
}

static void link_target_filter(tw__program* program) {
    for (uint32_t i = 0; i < program->target_inputs.count; i++) {
        const tw__tree_input* input = &program->inputs[program->foreign_inputs[program->target_inputs.first + i]];
        program->target_collisions |= program->target_filter & tw__key_bit(input->hash);
        program->target_filter |= tw__key_bit(input->hash) | (input->watchers.count > 0 ? TW__FILTER_UPDATES : 0);
    }
}

static void link_inputs(const tw__compiler* compiler, tw__program* program) {
    tw__tree_input* inputs = (tw__tree_input*)program->inputs;
    program->shared_inputs = list_inputs(program, TW__INPUT_SHARED_ENTRY, 0);
    program->target_inputs = list_inputs(program, TW__INPUT_TARGET_ENTRY, program->shared_inputs.count);
    for (uint32_t i = 0; i < program->input_count; i++) {
        program->outside_inputs |= inputs[i].fact ? inputs[i].fact->inputs : 0;
    }
    program->slots_offset = program->memos_offset + compiler->memo_count;
    if (program->shared_inputs.count > 0) {
        program->shared_seen = program->slots_offset;
        program->slots_offset += sizeof(uint64_t);
    }
    for (uint32_t i = 0; i < program->input_count; i++) {
        if (inputs[i].kind == TW__INPUT_OWN_ENTRY) {
            tw_value initial;
            const char* text = program->texts + inputs[i].initial;
            if (inputs[i].initial && tw__tree_value_parse(text, TW_VALUE_NONE, &initial) &&
                initial.type == TW_VALUE_TEXT) {
                program->initial_bytes += (uint32_t)strlen(text) + 1;
            }
            ((uint32_t*)program->own_inputs)[inputs[i].slot_index] = i;
            inputs[i].slot = program->slots_offset + inputs[i].slot_index * (uint32_t)sizeof(tw__entry_slot);
        }
    }
}

static tw__program_range* list_for(tw__program* program, const tw__dependency* dependency) {
    tw__tree_input* input = (tw__tree_input*)&program->inputs[dependency->input];
    return dependency->is_watcher ? &input->watchers : &input->memos;
}

/* A counting sort by input. */
static void link_dependents(const tw__compiler* compiler, tw__program* program) {
    tw__tree_input* inputs = (tw__tree_input*)program->inputs;
    for (uint32_t i = 0; i < compiler->dependencies.count; i++) {
        list_for(program, &compiler->dependencies.items[i])->count++;
    }
    uint32_t next = 0;
    for (uint32_t i = 0; i < program->input_count; i++) {
        const uint32_t first_watcher = next + inputs[i].memos.count;
        inputs[i].memos = (tw__program_range){.first = next};
        next = first_watcher + inputs[i].watchers.count;
        inputs[i].watchers = (tw__program_range){.first = first_watcher};
    }
    for (uint32_t i = 0; i < compiler->dependencies.count; i++) {
        const tw__dependency* dependency = &compiler->dependencies.items[i];
        tw__program_range* list = list_for(program, dependency);
        ((uint32_t*)program->dependents)[list->first + list->count++] =
            dependency->dependent + (dependency->is_watcher ? 0 : program->memos_offset);
    }
}

static void link_nodes(const tw__compiler* compiler, tw__program* program, const tw__port_link* links,
                       uint32_t states) {
    for (uint32_t i = 0; i < program->node_count; i++) {
        const tw__draft_node* draft = &compiler->drafts.items[i];
        tw__tree_node* node = &program->nodes[i];
        *node = draft->node;
        node->tick = node->guards ? tw__tick_guarded : node->logic->tick;
        node->flags &= (uint8_t) ~(node->guards ? TW__IS_MEMORYLESS : 0);
        node->links = links + draft->first_link;
        node->custom = draft->custom == TW__ABSENT ? NULL : &program->customs[draft->custom];
        node->status = (uint16_t)(sizeof(tw__block_header) + i);
        node->state += states;
        node->memo = node->memo ? program->memos_offset + node->memo - 1 : 0;
        node->guard_memo += program->memos_offset;
        node->guard_answer += program->answers_offset;
        if (node->flags & TW__IS_RANGE_TEST) {
            node->slot = program->inputs[draft->tested_input].slot;
        } else {
            node->answer += program->answers_offset;
        }
        program->outside_inputs |= node->inputs;
        node->action = (uint16_t)(node->custom && node->kind == TW_NODE_ACTION ? program->action_count++ : 0);
    }
    for (tw__tree_node* node = program->nodes; node < program->nodes + program->node_count; node++) {
        uint16_t rank = 0;
        for (tw__tree_node* child = node + 1; child < tw__subtree_end(node); child += child->size) {
            child->rank = rank++;
        }
    }
}

static void link_constants(const tw_tree_builder* builder, tw__program* program) {
    for (uint32_t i = 0; i < program->constant_count; i++) {
        const tw__declared_constant* constant = &builder->constants.items[i];
        const uint64_t hash = tw__hash_text(tw__builder_text(builder, constant->name));
        ((tw__script_constant*)program->constants)[i] = (tw__script_constant){hash, constant->value};
        program->digest += tw__combine(hash, (uint32_t)constant->value);
    }
}

const tw__program* tw__link_program(tw__compiler* compiler, const tw__bytes* baked) {
    const uint32_t alignment = compiler->alignment;
    const uint32_t statuses_end = (uint32_t)sizeof(tw__block_header) + compiler->drafts.count;
    const uint32_t states = (statuses_end + alignment - 1) / alignment * alignment;
    tw__program program = {
        .digest = compiler->digest,
        .node_count = compiler->drafts.count,
        .input_count = compiler->inputs.count,
        .slot_count = compiler->slot_count,
        .constant_count = compiler->builder->constants.count,
        .custom_count = compiler->customs.count,
        .baked_size = baked->count,
        .answers_offset = states + compiler->state_size,
        .memos_offset = states + compiler->state_size + compiler->answer_count,
        .memo_count = compiler->memo_count,
        .alignment = alignment,
    };
    packer block = {0};
    pack_program(&block, compiler, baked, &program);
    block = (packer){.base = tw__shared_create(compiler->memory, block.size)};
    if (!tw__compiler_allocated(compiler, block.base != NULL)) {
        return NULL;
    }
    const tw__port_link* links = pack_program(&block, compiler, baked, &program);
    link_inputs(compiler, &program);
    link_dependents(compiler, &program);
    link_target_filter(&program);
    link_nodes(compiler, &program, links, states);
    link_constants(compiler->builder, &program);
    tw__program_bind(compiler->builder->world, &program);
    return memcpy(block.base, &program, sizeof program);
}
