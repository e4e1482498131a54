#include "tree/compile/compiler.h"

#include "base/math/random.h"
#include "tree/blackboard/text.h"
#include "tree/run/logic.h"

#include <stdarg.h>
#include <stdio.h>

enum { MAX_WORK = 16 << 20, MAX_CHECK_WORK = 128 << 20, MAX_STATE_BYTES = 1 << 20 };

static const char* const guard_names[TW__GUARD_COUNT] = {"_failureIf", "_successIf", "_skipIf", "_while",
                                                         "_onSuccess", "_onFailure", "_post",   "_onHalted"};

bool tw__compiler_allocated(tw__compiler* compiler, bool condition) {
    compiler->has_stopped |= !condition;
    compiler->builder->ran_out_of_memory |= !condition;
    return condition;
}

bool tw__node_error(tw__compiler* compiler, const char* format, ...) {
    char message[TW_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return !compiler->has_stopped &&
           tw__builder_error(compiler->builder, compiler->written->source, "%s: %s", compiler->type_name, message);
}

bool tw__compiler_spend(tw__compiler* compiler, size_t bytes) {
    compiler->work += bytes;
    compiler->builder->work += bytes;
    if (compiler->work > MAX_WORK || compiler->builder->work > MAX_CHECK_WORK) {
        tw__node_error(compiler, "the tree is too large; with its subtrees, its ports and scripts may take 16 MB, and "
                                 "those of all trees 128 MB");
        compiler->has_stopped = true;
    }
    return !compiler->has_stopped;
}

uint32_t tw__compiler_text(tw__compiler* compiler, const char* text) {
    const uint64_t key = tw__hash_text(text);
    uint32_t offset = tw__map_get(&compiler->names, key);
    if (offset >= compiler->texts.count || strcmp((const char*)compiler->texts.items + offset, text) != 0) {
        offset = compiler->texts.count;
        if (!tw__compiler_allocated(compiler,
                                    tw__bytes_append(compiler->memory, &compiler->texts, text, strlen(text) + 1) &&
                                        tw__map_put(compiler->memory, &compiler->names, key, offset))) {
            return 0;
        }
    }
    return offset;
}

void tw__digest_number(tw__compiler* compiler, uint64_t number) {
    compiler->digest = tw__combine(compiler->digest, number);
}

void tw__digest_real(tw__compiler* compiler, double number) {
    compiler->digest = tw__hash_bytes(compiler->digest, &number, sizeof number);
}

static TW__NOINLINE void report_unknown_type(tw__compiler* compiler, const char* name) {
    tw_tree_builder* builder = compiler->builder;
    const tw__source_location source = compiler->written->source;
    if (tw__version_3_advice(name)) {
        tw__builder_unknown(builder, source, "%s belongs to version 3; %s", name, tw__version_3_advice(name));
        return;
    }
    if (tw__builder_find(builder, TW__TREE_NAMES, name) != TW__ABSENT) {
        tw__builder_unknown(builder, source, "'%s' is a tree, not a node type; write <SubTree ID=\"%s\"/>", name, name);
        return;
    }
    tw__suggestion suggestion = {.wrong = name};
    tw__node_type type;
    for (uint32_t i = 0; tw__builder_may_suggest(builder) && tw__type_at(builder, i, &type); i++) {
        tw__suggestion_consider(&suggestion, type.name);
    }
    tw__builder_unknown(builder, source, "unknown node type '%s'%s", name,
                        suggestion.hint[0] ? suggestion.hint : "; declare it, as a TreeNodesModel does");
}

static void check_child_count(tw__compiler* compiler, const tw__node_type* type) {
    const uint32_t count = compiler->written->child_count;
    uint32_t least = type->kind == TW_NODE_DECORATOR || type->kind == TW_NODE_CONTROL;
    uint32_t most = type->kind == TW_NODE_CONTROL ? TW_MAX_TREE_NODES : least;
    if (type->builtin && type->builtin->least_children) {
        least = type->builtin->least_children;
        most = type->builtin->most_children ? type->builtin->most_children : most;
    }
    if (count >= least && count <= most) {
        return;
    }
    if (most == 0) {
        tw__node_error(compiler, "it cannot have children, and has %u", count);
    } else if (least == most) {
        tw__node_error(compiler, "it needs exactly %u %s, and has %u", least, least == 1 ? "child" : "children", count);
    } else if (most == TW_MAX_TREE_NODES) {
        tw__node_error(compiler, "it needs %u or more children, and has %u", least, count);
    } else {
        tw__node_error(compiler, "it needs from %u to %u children, and has %u", least, most, count);
    }
}

/* Editors keep their own notes in attributes that start with an underscore, but a near miss is probably a typo. */
static void check_underscore_attributes(tw__compiler* compiler) {
    const tw_tree_builder* builder = compiler->builder;
    for (uint32_t i = 0; i < compiler->written->attribute_count; i++) {
        const tw__node_attribute* attribute = &builder->attributes.items[compiler->written->first_attribute + i];
        const char* name = tw__builder_text(builder, attribute->name);
        const char* value = tw__builder_text(builder, attribute->value);
        tw__compiler_spend(compiler, TW__PORT_COST + strlen(name) + strlen(value));
        if (name[0] != '_') {
            continue;
        }
        tw__suggestion suggestion = {.wrong = name};
        tw__suggestion_consider(&suggestion, "_autoremap");
        for (uint32_t guard = 0; guard < TW__GUARD_COUNT; guard++) {
            tw__suggestion_consider(&suggestion, guard_names[guard]);
        }
        if (tw__version_3_advice(name)) {
            tw__node_error(compiler, "%s belongs to version 3; %s", name, tw__version_3_advice(name));
        } else if (suggestion.hint[0] && suggestion.distance == 0 &&
                   tw__attribute_of(builder, compiler->written, name) != value) {
            tw__node_error(compiler, "it has %s twice", name);
        } else if (suggestion.hint[0] && suggestion.distance > 0) {
            tw__builder_warning(compiler->builder, compiler->written->source, "%s: the attribute '%s' has no effect%s",
                                compiler->type_name, name, suggestion.hint);
        }
    }
}

static void compile_guards(tw__compiler* compiler, tw__tree_node* node) {
    uint32_t firsts[TW__GUARD_COUNT];
    bool has_any = false;
    node->guard_memo = compiler->memo_count;
    node->guard_answer = compiler->answer_count;
    for (uint32_t guard = 0; guard < TW__GUARD_COUNT; guard++) {
        const char* text = tw__attribute_of(compiler->builder, compiler->written, guard_names[guard]);
        firsts[guard] = TW__ABSENT;
        /* Groot2 leaves an empty attribute behind when a script is deleted. */
        if (text && *tw__skip_spaces(text)) {
            compiler->memo = guard <= TW__WHILE ? ++compiler->memo_count : 0;
            compiler->answer_count += guard <= TW__WHILE;
            tw__digest_number(compiler, guard);
            firsts[guard] = tw__compile_script(compiler, guard_names[guard], text);
            has_any = true;
        }
    }
    node->guards = has_any ? compiler->guards.count + 1 : 0;
    for (uint32_t guard = 0; has_any && guard < TW__GUARD_COUNT; guard++) {
        TW__ADD(compiler, guards, firsts[guard]);
    }
}

static uint32_t custom_for(tw__compiler* compiler, const tw__node_type* type, uint32_t state_size) {
    const uint64_t key = tw__combine(tw__hash_text(type->name), TW__PURPOSE('t', 'y', 'p', 'e'));
    const tw__custom_node custom = {.name = tw__compiler_text(compiler, type->name), .state_size = state_size};
    uint32_t index = tw__map_get(&compiler->names, key);
    if (index >= compiler->customs.count || compiler->customs.items[index].name != custom.name) {
        index = compiler->customs.count;
        TW__ADD(compiler, customs, custom);
        tw__compiler_allocated(compiler, tw__map_put(compiler->memory, &compiler->names, key, index));
    }
    type->declared->is_used = true;
    return index;
}

/* State is aligned for any type of its size. */
static void place_state(tw__compiler* compiler, tw__tree_node* node) {
    const uint32_t size = node->state_size;
    const uint32_t alignment = size == 0 ? 1 : tw__minu(size & (0 - size), 8);
    node->state = (compiler->state_size + alignment - 1) / alignment * alignment;
    compiler->state_size = node->state + size;
    compiler->alignment = tw__maxu(compiler->alignment, alignment);
    if (compiler->state_size > MAX_STATE_BYTES) {
        tw__node_error(compiler, "the nodes of a tree may keep at most 1 MB of state for each agent");
        compiler->has_stopped = true;
    }
}

static void choose_logic(tw__compiler* compiler, const tw__node_type* type, tw__draft_node* draft) {
    tw__tree_node* node = &draft->node;
    if (type->builtin) {
        node->logic = type->builtin->logic;
        node->variant = type->builtin->variant;
    } else if (type->leaf) {
        node->logic = type->kind == TW_NODE_CONDITION ? &tw__coded_condition_logic : &tw__coded_logic;
        node->leaf = type->leaf;
        node->state_size = (uint16_t)type->leaf->state_size;
        node->inputs = (uint16_t)type->leaf->inputs;
    } else if (type->declared->script) {
        node->logic = &tw__script_condition_logic;
        type->declared->is_used = true;
    } else {
        node->logic = type->kind == TW_NODE_CONDITION ? &tw__coded_condition_logic : &tw__coded_logic;
        node->state_size = (uint16_t)type->declared->state_size;
        if (type->kind == TW_NODE_ACTION) {
            /* A host action keeps its run where code would keep its state. */
            node->state_size = (uint16_t)((tw__maxu(node->state_size, 1) + 3) / 4 * 4);
        }
        draft->custom = custom_for(compiler, type, node->state_size);
    }
    node->state_size += (uint16_t)(node->logic->state_size + node->logic->state_per_child * node->child_count);
    node->kind = (uint8_t)type->kind;
    tw__digest_number(compiler, type->origin == TW_ORIGIN_DECLARED);
    node->flags = (uint8_t)(node->logic->flags | (type->kind == TW_NODE_CONDITION ? TW__IS_CONDITION : 0) |
                            (type->kind == TW_NODE_ACTION ? TW__IS_ACTION : 0));
    place_state(compiler, node);
}

static void report_missing_subtree(tw__compiler* compiler, const char* name) {
    tw_tree_builder* builder = compiler->builder;
    tw__suggestion suggestion = {.wrong = name};
    for (uint32_t i = 0; tw__builder_may_suggest(builder) && i < builder->trees.count; i++) {
        tw__suggestion_consider(&suggestion, tw__builder_text(builder, builder->trees.items[i].name));
    }
    tw__builder_unknown(builder, compiler->written->source, "SubTree: there is no tree '%.255s'%s", name,
                        suggestion.hint[0] ? suggestion.hint : "; define it, or include its file");
}

/* What lies under a SubTree. */
typedef struct expansion {
    uint32_t tree; /* or TW__ABSENT */
    uint32_t scope;
} expansion;

static expansion compile_subtree_call(tw__compiler* compiler) {
    const char* name = tw__subtree_id(compiler->builder, compiler->written);
    if (!name) {
        tw__node_error(compiler, "it needs an ID, which names the tree to run");
        return (expansion){.tree = TW__ABSENT};
    }
    const uint32_t tree = tw__builder_find(compiler->builder, TW__TREE_NAMES, name);
    if (tree == TW__ABSENT) {
        report_missing_subtree(compiler, name);
    }
    return (expansion){.tree = compiler->expands ? tree : TW__ABSENT, .scope = tw__open_scope(compiler, name)};
}

static void name_node(tw__compiler* compiler, tw__tree_node* node, bool has_name_port) {
    const char* name =
        tw__node_name(compiler->builder, compiler->written, has_name_port || node->kind == TW_NODE_SUBTREE);
    if ((!name || !*name) && node->kind == TW_NODE_SUBTREE) {
        name = tw__subtree_id(compiler->builder, compiler->written);
    }
    name = name && *name ? name : compiler->type_name;
    node->type_name = tw__compiler_text(compiler, compiler->type_name);
    node->name = tw__compiler_text(compiler, name);
    tw__digest_number(compiler, tw__combine(tw__hash_text(compiler->type_name), tw__hash_text(name)));
    tw__digest_number(compiler, node->kind);
}

static void count_variant(tw__compiler* compiler, const tw__leaf_type* leaf, uint32_t first_link) {
    if (!leaf || leaf->most_variants == 0 || compiler->was_baked) {
        return;
    }
    uint64_t key = tw__combine(tw__hash_text(leaf->name), TW__PURPOSE('l', 'e', 'a', 'f'));
    for (uint32_t i = first_link; i < compiler->links.count; i++) {
        const tw__port_link* link = &compiler->links.items[i];
        key = tw__hash_bytes(tw__combine(key, link->form), link->numbers, sizeof link->numbers);
    }
    if (tw__map_get(&compiler->names, key) == TW__ABSENT &&
        tw__compiler_allocated(compiler, tw__map_put(compiler->memory, &compiler->names, key, 0)) &&
        compiler->variant_count++ == leaf->most_variants) {
        tw__node_error(compiler, "a tree may have at most %u different nodes of this kind", leaf->most_variants);
    }
}

/* Adds the current node without its children. Its large frame stays out of the recursion. */
static TW__NOINLINE expansion add_node(tw__compiler* compiler, uint32_t parent) {
    const uint32_t index = compiler->drafts.count;
    tw__draft_node draft = {.custom = TW__ABSENT, .first_link = compiler->links.count};
    tw__tree_node* node = &draft.node;
    node->index = (uint16_t)index;
    node->parent = (uint16_t)parent;
    node->depth = (uint16_t)(index == 0 ? 0 : compiler->drafts.items[parent].node.depth + 1);
    node->child_count = (uint16_t)compiler->written->child_count;
    node->reads.first = compiler->reads.count;

    const uint64_t earlier_digest = compiler->digest;
    compiler->digest = 0;
    tw__node_type type;
    const char* written_type = tw__builder_text(compiler->builder, compiler->written->type);
    const bool is_known = tw__type_find(compiler->builder, written_type, &type);
    compiler->type_name = is_known ? type.name : written_type;
    check_underscore_attributes(compiler);
    compile_guards(compiler, node);
    expansion under = {.tree = TW__ABSENT};
    if (!is_known) {
        report_unknown_type(compiler, written_type);
    } else {
        check_child_count(compiler, &type);
        choose_logic(compiler, &type, &draft);
    }
    if (is_known && type.kind == TW_NODE_SUBTREE) {
        under = compile_subtree_call(compiler);
        node->child_count = 1;
    } else if (is_known) {
        tw__compile_port_links(compiler, &type, &draft);
        count_variant(compiler, type.leaf, draft.first_link);
    }
    node->reads.count = compiler->reads.count - node->reads.first;
    name_node(compiler, node, is_known && tw__find_port(compiler->builder, &type, "name") != TW__ABSENT);
    node->digest = (uint32_t)compiler->digest;
    tw__digest_number(compiler, earlier_digest);
    tw__digest_number(compiler, (uint64_t)node->state_size << 32 | node->child_count);
    TW__ADD(compiler, drafts, draft);
    return under;
}

/* Compiles a written node with all that lies under it, and gives the written node that follows those. */
static uint32_t compile_node(tw__compiler* compiler, uint32_t written, uint32_t parent, uint32_t scope) {
    const tw_tree_builder* builder = compiler->builder;
    const uint32_t index = compiler->drafts.count;
    compiler->written = &builder->nodes.items[written];
    compiler->scope = scope;
    const expansion under = add_node(compiler, parent);
    if (under.tree != TW__ABSENT && !compiler->has_stopped) {
        compile_node(compiler, builder->trees.items[under.tree].root, index, under.scope);
    }
    uint32_t next = written + 1;
    for (uint32_t i = 0; i < builder->nodes.items[written].child_count && !compiler->has_stopped; i++) {
        next = compile_node(compiler, next, index, scope);
    }
    if (!compiler->has_stopped) {
        compiler->drafts.items[index].node.size = (uint16_t)(compiler->drafts.count - index);
    }
    return next;
}

static void free_compiler(tw__compiler* compiler) {
    tw__memory* memory = compiler->memory;
    TW__ARRAY_FREE(memory, &compiler->drafts);
    TW__ARRAY_FREE(memory, &compiler->links);
    TW__ARRAY_FREE(memory, &compiler->inputs);
    TW__ARRAY_FREE(memory, &compiler->instructions);
    TW__ARRAY_FREE(memory, &compiler->guards);
    TW__ARRAY_FREE(memory, &compiler->reads);
    TW__ARRAY_FREE(memory, &compiler->dependencies);
    TW__ARRAY_FREE(memory, &compiler->customs);
    TW__ARRAY_FREE(memory, &compiler->scopes);
    TW__ARRAY_FREE(memory, &compiler->texts);
    tw__map_free(memory, &compiler->names);
    tw__map_free(memory, &compiler->keys);
}

void tw__compile(tw_tree_builder* builder, uint32_t tree, bool expands, const tw__bytes* baked,
                 const tw__program** out_program) {
    const uint64_t mode = tw__float_mode_enter();
    tw__compiler compiler = {.builder = builder,
                             .memory = tw__memory_of(builder->world),
                             .expands = expands,
                             .was_baked = baked != NULL,
                             .alignment = 4};
    TW__ADD(&compiler, texts, 0);
    TW__ADD(&compiler, scopes, (tw__scope){0});
    for (uint32_t i = 0; i < TW__OUTSIDE_INPUTS; i++) {
        TW__ADD(&compiler, inputs, (tw__tree_input){.kind = TW__INPUT_OUTSIDE});
    }
    if (!compiler.has_stopped) {
        compile_node(&compiler, builder->trees.items[tree].root, 0, 0);
    }
    if (out_program && builder->error_count == 0 && !builder->ran_out_of_memory) {
        *out_program = tw__link_program(&compiler, baked);
    }
    free_compiler(&compiler);
    tw__float_mode_leave(mode);
}
