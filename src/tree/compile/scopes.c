/* Keys and subtrees' blackboards. All remapping happens here, so at run time every key is an offset. */
#include "tree/compile/compiler.h"

#include "base/math/random.h"
#include "tree/blackboard/text.h"

#include <stdio.h>

static const char* text_of(const tw__compiler* compiler, uint32_t text) {
    return (const char*)compiler->texts.items + text;
}

static void alias(tw__compiler* compiler, uint32_t scope, const char* key, uint32_t input) {
    if (input != TW__ABSENT) {
        tw__compiler_allocated(compiler,
                               tw__map_put(compiler->memory, &compiler->keys, tw__scoped_key(scope, key), input));
    }
}

static uint32_t find_or_add(tw__compiler* compiler, tw__tree_input input, const char* name) {
    const uint64_t key = tw__input_key(input.kind, input.hash);
    uint32_t index = tw__map_get(&compiler->keys, key);
    if (index != TW__ABSENT && compiler->inputs.items[index].kind == input.kind) {
        return index;
    }
    index = compiler->inputs.count;
    if (index - TW__OUTSIDE_INPUTS >= TW_MAX_BLACKBOARD_ENTRIES) {
        tw__node_error(compiler, "with its subtrees, a tree may name at most %d entries", TW_MAX_BLACKBOARD_ENTRIES);
        compiler->has_stopped = true;
        return TW__ABSENT;
    }
    input.name = tw__compiler_text(compiler, name);
    input.slot_index = input.kind == TW__INPUT_OWN_ENTRY ? compiler->slot_count++ : 0;
    const bool is_added = TW__ADD(compiler, inputs, input) &&
                          tw__compiler_allocated(compiler, tw__map_put(compiler->memory, &compiler->keys, key, index));
    return is_added ? index : TW__ABSENT;
}

static uint32_t add_own_entry(tw__compiler* compiler, uint32_t scope, const char* key) {
    char name[TW_TEXT_SIZE];
    tw__scoped_name(name, text_of(compiler, compiler->scopes.items[scope].path), key);
    const uint32_t input = find_or_add(compiler, (tw__tree_input){.hash = tw__hash_text(name), .scope = scope}, name);
    alias(compiler, scope, key, input);
    return input;
}

static uint32_t resolve_foreign(tw__compiler* compiler, const char* key) {
    const tw__fact* fact = tw__fact_find(compiler->builder->world, key);
    const char* bare = strchr(key, '.') + 1;
    if (fact) {
        return find_or_add(compiler, (tw__tree_input){.hash = tw__hash_text(key), .kind = TW__INPUT_FACT, .fact = fact},
                           key);
    }
    if (key[0] == 's' || !*bare) {
        tw__node_error(compiler, "'%s' names nothing; an agent's own entry is written without \"self.\"", key);
        return TW__ABSENT;
    }
    const tw__input_kind kind = key[0] == 't' ? TW__INPUT_TARGET_ENTRY : TW__INPUT_SHARED_ENTRY;
    return find_or_add(compiler, (tw__tree_input){.hash = tw__hash_text(bare), .kind = (uint8_t)kind}, key);
}

static bool check_key(tw__compiler* compiler, const char* key) {
    return (*key && strlen(key) < TW_NAME_SIZE) ||
           tw__node_error(compiler, "'%.80s' cannot be a key, which has from 1 to %d bytes", key, TW_NAME_SIZE - 1);
}

/* The result is cached in the scope that asked, so each key is followed upward only once. */
static uint32_t resolve_own(tw__compiler* compiler, uint32_t scope, const char* key) {
    uint32_t owner = scope;
    uint32_t input = tw__follow_remapping(&compiler->keys, compiler->scopes.items, &owner, key);
    input = input != TW__ABSENT ? input : add_own_entry(compiler, owner, key);
    alias(compiler, scope, key, input);
    return input;
}

uint32_t tw__resolve_key(tw__compiler* compiler, const char* key) {
    const uint32_t scope = *key == '@' ? 0 : compiler->scope;
    key += *key == '@';
    if (compiler->has_stopped || !check_key(compiler, key)) {
        return TW__ABSENT;
    }
    if (tw__starts_with(key, "world.") || tw__starts_with(key, "target.") || tw__starts_with(key, "self.")) {
        return resolve_foreign(compiler, key);
    }
    return resolve_own(compiler, scope, key);
}

bool tw__require_writable(tw__compiler* compiler, uint32_t input) {
    const tw__tree_input* found = &compiler->inputs.items[input];
    return found->kind == TW__INPUT_OWN_ENTRY || found->kind == TW__INPUT_SHARED_ENTRY ||
           tw__node_error(compiler, "'%s' can be read, but not written", text_of(compiler, found->name));
}

void tw__note_read(tw__compiler* compiler, uint32_t input) {
    if (compiler->memo == 0) {
        return;
    }
    const tw__fact* fact = compiler->inputs.items[input].fact;
    TW__ADD(compiler, reads, input);
    TW__ADD(compiler, dependencies, (tw__dependency){.input = input, .dependent = compiler->memo - 1});
    for (uint32_t bits = fact ? fact->inputs : 0; bits; bits &= bits - 1) {
        TW__ADD(compiler, dependencies,
                (tw__dependency){.input = tw__lowest_bit(bits), .dependent = compiler->memo - 1});
    }
}

bool tw__key_in_braces(const char* value, const char* port, char key[TW_TEXT_SIZE]) {
    if (!tw__copy_trimmed(key, TW_TEXT_SIZE, value, strlen(value))) {
        return false;
    }
    const size_t length = strlen(key);
    if (length < 3 || key[0] != '{' || key[length - 1] != '}') {
        return false;
    }
    tw__copy_trimmed(key, TW_TEXT_SIZE, key + 1, length - 2);
    if (strcmp(key, "=") == 0) {
        tw__copy_text(key, TW_TEXT_SIZE, port);
    }
    return true;
}

/* Gives its share of the digest, which must not depend on the order of attributes. */
static uint64_t remap(tw__compiler* compiler, uint32_t scope, const char* port, const char* value) {
    char key[TW_TEXT_SIZE];
    tw_value literal;
    if (!check_key(compiler, port) || !tw__compiler_spend(compiler, TW__PORT_COST + strlen(value))) {
        return 0;
    }
    if (tw__key_in_braces(value, port, key)) {
        alias(compiler, scope, port, tw__resolve_key(compiler, key));
        return 0;
    }
    if (!tw__tree_value_parse(value, TW_VALUE_NONE, &literal)) {
        tw__node_error(compiler, "%s must be %s", port, tw__describe_type(TW_VALUE_TEXT));
        return 0;
    }
    const uint32_t input = add_own_entry(compiler, scope, port);
    if (input != TW__ABSENT) {
        compiler->inputs.items[input].initial = tw__compiler_text(compiler, value);
    }
    return tw__combine(tw__hash_text(port), tw__hash_text(value));
}

static uint64_t remap_defaults(tw__compiler* compiler, uint32_t scope, const char* tree_name) {
    const uint32_t model = tw__builder_find(compiler->builder, TW__SUBTREE_MODELS, tree_name);
    if (model == TW__ABSENT || compiler->scopes.items[scope].remaps_all) {
        return 0;
    }
    const tw__node_type type = tw__type_of_declared(compiler->builder, model);
    type.declared->is_used = true;
    uint64_t digest = 0;
    for (uint32_t i = 0; i < type.port_count && tw__compiler_spend(compiler, TW__PORT_COST); i++) {
        const tw__port port = tw__type_port(compiler->builder, &type, i);
        if (tw__map_get(&compiler->keys, tw__scoped_key(scope, port.name)) != TW__ABSENT) {
            continue;
        }
        if (port.initial) {
            digest += remap(compiler, scope, port.name, port.initial);
        } else {
            tw__node_error(compiler, "'%s' needs its port '%s', which has no default", tree_name, port.name);
        }
    }
    return digest;
}

/* A second use of a name under one blackboard gets a number, and a path that grows too long starts afresh. */
static uint32_t make_path(tw__compiler* compiler, const char* tree_name) {
    const char* name = tw__node_name(compiler->builder, compiler->written, true);
    name = name && *name ? name : tree_name;
    const uint64_t key = tw__combine(tw__scoped_key(compiler->scope, name), TW__PURPOSE('p', 'a', 't', 'h'));
    const uint32_t earlier = tw__map_get(&compiler->names, key) + 1;
    tw__compiler_allocated(compiler, tw__map_put(compiler->memory, &compiler->names, key, earlier));
    char number[16] = "";
    if (earlier > 0) {
        (void)snprintf(number, sizeof number, "#%u", earlier + 1);
    }
    char path[TW_TEXT_SIZE - TW_NAME_SIZE - 2];
    const char* above = text_of(compiler, compiler->scopes.items[compiler->scope].path);
    if ((size_t)snprintf(path, sizeof path, "%s%s%s/", above, name, number) >= sizeof path) {
        (void)snprintf(path, sizeof path, "#%u/", compiler->scopes.count);
    }
    return tw__compiler_text(compiler, path);
}

uint32_t tw__open_scope(tw__compiler* compiler, const char* tree_name) {
    const tw_tree_builder* builder = compiler->builder;
    const char* remaps_all = tw__attribute_of(builder, compiler->written, "_autoremap");
    tw_value flag = {.number = 0};
    if (remaps_all && *remaps_all && !tw__tree_value_parse(remaps_all, TW_VALUE_BOOL, &flag)) {
        tw__node_error(compiler, "_autoremap is '%.80s'; it must be true or false", remaps_all);
    }
    const uint32_t scope = compiler->scopes.count;
    const tw__scope opened = {
        .parent = compiler->scope, .path = make_path(compiler, tree_name), .remaps_all = flag.number != 0};
    if (!TW__ADD(compiler, scopes, opened)) {
        return 0;
    }
    uint64_t digest = 0;
    for (uint32_t i = 0; i < compiler->written->attribute_count; i++) {
        const tw__node_attribute* attribute = &builder->attributes.items[compiler->written->first_attribute + i];
        const char* port = tw__builder_text(builder, attribute->name);
        const char* value = tw__builder_text(builder, attribute->value);
        const bool is_name = builder->is_format_1 ? tw__is_same_name(port, "name") : strcmp(port, "name") == 0;
        if (port[0] != '_' && value != tree_name && !is_name) {
            digest += remap(compiler, scope, port, value);
        }
    }
    tw__digest_number(compiler, digest + remap_defaults(compiler, scope, tree_name));
    return scope;
}
