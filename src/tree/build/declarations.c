/* Declaring node types, their ports and constants in a builder. */
#include "tree/build/types.h"

#include "base/params/output.h"
#include "tree/blackboard/text.h"

#include <string.h>

enum { MAX_TYPES = 16384, MAX_CONSTANTS = 4096, MAX_PORTS = 1 << 20 };

static tw_result init_def(void* def, uint32_t size, uint32_t our_size) {
    if (!def || size < sizeof(uint32_t) || size > our_size) {
        return TW_ERROR_ARGUMENT;
    }
    memset(def, 0, size);
    memcpy(def, &size, sizeof size);
    return TW_OK;
}

tw_result tw_node_type_def_init(tw_node_type_def* def, uint32_t size) {
    return init_def(def, size, sizeof *def);
}

tw_result tw_port_def_init(tw_port_def* def, uint32_t size) {
    return init_def(def, size, sizeof *def);
}

/* Copies a caller's struct over defaults that are all zeros. */
static tw_result take_def(const tw_tree_builder* builder, const void* given, void* def, uint32_t our_size) {
    TW__TRY(builder ? tw__require(builder->world, given, "def") : TW_ERROR_ARGUMENT);
    uint32_t size = 0;
    memcpy(&size, given, sizeof size);
    if (size < sizeof size || size > our_size || size % sizeof(void*) != 0) {
        return tw__fail(builder->world, TW_ERROR_ARGUMENT,
                        "the definition's struct_size is %u; fill it with its _init function first", size);
    }
    memcpy(def, given, size);
    return TW_OK;
}

static tw_result check_name(const tw_tree_builder* builder, const char* name, const char* what) {
    if (!name || !*name || strpbrk(name, " \t\r\n<>&\"'/\\:*?|.")) {
        return tw__fail(builder->world, TW_ERROR_ARGUMENT,
                        "'%.80s' cannot name %s: it must not be empty, nor hold white space or any of <>&\"'/\\:*?|.",
                        name ? name : "", what);
    }
    return TW_OK;
}

static tw_result check_type_def(const tw_tree_builder* builder, const tw_node_type_def* def) {
    const tw_world* world = builder->world;
    TW__TRY(def->kind == TW_NODE_SUBTREE ? tw__require(world, def->name, "name")
                                         : check_name(builder, def->name, "a node type"));
    if (def->kind > TW_NODE_SUBTREE || def->state_size > TW_MAX_NODE_STATE) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "%.80s needs a kind from 0 to %d, and a state_size from 0 to %d",
                        def->name, TW_NODE_SUBTREE, TW_MAX_NODE_STATE);
    }
    if (def->script && def->kind != TW_NODE_CONDITION) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "%.80s has a script, which only a condition may have", def->name);
    }
    tw__node_type known;
    const bool is_standard = tw__type_find(builder, def->name, &known) && known.origin == TW_ORIGIN_STANDARD &&
                             strcmp(known.name, def->name) == 0;
    if (is_standard || tw__is_same_name(def->name, "root")) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "the name '%.80s' is reserved, and cannot be declared", def->name);
    }
    if (builder->types.count >= MAX_TYPES) {
        return tw__fail(world, TW_ERROR_LIMIT, "a builder may declare at most %d node types", MAX_TYPES);
    }
    return TW_OK;
}

tw_result tw_tree_builder_declare(tw_tree_builder* builder, const tw_node_type_def* def) {
    tw_node_type_def given = {0};
    TW__TRY(take_def(builder, def, &given, sizeof given));
    TW__TRY(check_type_def(builder, &given));
    const bool is_model = given.kind == TW_NODE_SUBTREE;
    tw__declared_type type = {.kind = given.kind, .state_size = given.state_size};
    const size_t name_limit = is_model ? TW_TEXT_SIZE - 1 : TW_NAME_SIZE - 1;
    TW__TRY(tw__builder_keep(builder, given.name, name_limit, "the node type", &type.name));
    TW__TRY(tw__builder_keep(builder, given.meaning, TW_MAX_SCRIPT_SIZE, "the meaning", &type.meaning));
    TW__TRY(tw__builder_keep(builder, given.reads, TW_MAX_SCRIPT_SIZE, "the list of reads", &type.reads));
    TW__TRY(tw__builder_keep(builder, given.script, TW_MAX_SCRIPT_SIZE, "the script", &type.script));

    tw__memory* memory = tw__memory_of(builder->world);
    if (!TW__RESERVE(memory, &builder->types, builder->types.count + 1) ||
        !tw__map_reserve(memory, &builder->names, 3)) {
        return tw__out_of_memory(builder->world);
    }
    const tw__namespace space = is_model ? TW__SUBTREE_MODELS : TW__TYPE_NAMES;
    uint32_t index = tw__builder_find(builder, space, given.name);
    if (index == TW__ABSENT) {
        index = builder->types.count++;
    }
    builder->types.items[index] = type;
    tw__map_put(memory, &builder->names, tw__name_key(space, given.name), index);
    tw__map_put(memory, &builder->names, tw__name_key(TW__LAST_DECLARED, given.name), index);
    if (!is_model) {
        tw__map_put(memory, &builder->names, tw__name_key(TW__TYPE_NAMES_ANY_CASE, given.name), index);
    }
    return TW_OK;
}

static tw_result check_port_def(const tw_tree_builder* builder, const tw_port_def* def) {
    TW__TRY(check_name(builder, def->name, "a port"));
    if (!tw__is_letter(def->name[0]) || strcmp(def->name, "name") == 0 || strcmp(def->name, "ID") == 0) {
        return tw__fail(builder->world, TW_ERROR_ARGUMENT,
                        "'%.80s' cannot name a port: it must start with a letter, and not be 'name' or 'ID'",
                        def->name);
    }
    if (def->type > TW_VALUE_QUEUE || def->direction > TW_PORT_INOUT) {
        return tw__fail(builder->world, TW_ERROR_ARGUMENT,
                        "the port '%.80s' needs a type from 0 to %d, and a direction from 0 to %d", def->name,
                        TW_VALUE_QUEUE, TW_PORT_INOUT);
    }
    return TW_OK;
}

/* A type's ports lie together, so they move to the end of the array if another type's follow them. */
static tw_result append_port(tw_tree_builder* builder, tw__declared_type* type, tw__declared_port port) {
    const uint32_t end = builder->ports.count;
    if (type->port_count >= TW_MAX_NODE_PORTS || end >= MAX_PORTS) {
        return tw__fail(builder->world, TW_ERROR_LIMIT, "%s has too many ports; a type may have at most %d",
                        tw__builder_text(builder, type->name), TW_MAX_NODE_PORTS);
    }
    if (!TW__RESERVE(tw__memory_of(builder->world), &builder->ports, end + type->port_count + 1)) {
        return tw__out_of_memory(builder->world);
    }
    if (type->first_port + type->port_count != end) {
        memcpy(builder->ports.items + end, builder->ports.items + type->first_port, type->port_count * sizeof port);
        type->first_port = end;
    }
    builder->ports.items[type->first_port + type->port_count++] = port;
    builder->ports.count = type->first_port + type->port_count;
    return TW_OK;
}

tw_result tw_tree_builder_declare_port(tw_tree_builder* builder, const char* type, const tw_port_def* def) {
    tw_port_def given = {0};
    TW__TRY(take_def(builder, def, &given, sizeof given));
    TW__TRY(tw__require(builder->world, type, "type"));
    TW__TRY(check_port_def(builder, &given));
    const uint32_t index = tw__builder_find(builder, TW__LAST_DECLARED, type);
    if (index == TW__ABSENT) {
        return tw__fail(builder->world, TW_ERROR_NOT_FOUND, "the node type '%.80s' has not been declared", type);
    }
    tw__declared_port port = {.type = given.type, .direction = given.direction};
    TW__TRY(tw__builder_keep(builder, given.name, TW_NAME_SIZE - 1, "the port", &port.name));
    TW__TRY(tw__builder_keep(builder, given.initial, TW_MAX_SCRIPT_SIZE, "the default", &port.initial));
    TW__TRY(tw__builder_keep(builder, given.meaning, TW_MAX_SCRIPT_SIZE, "the meaning", &port.meaning));
    tw__declared_type* declared = &builder->types.items[index];
    for (uint32_t i = declared->first_port; i < declared->first_port + declared->port_count; i++) {
        if (strcmp(tw__builder_text(builder, builder->ports.items[i].name), given.name) == 0) {
            builder->ports.items[i] = port;
            return TW_OK;
        }
    }
    return append_port(builder, declared, port);
}

/* A script must read it as one name, and no port may take it for a number. */
static tw_result check_constant_name(const tw_tree_builder* builder, const char* name) {
    TW__TRY(tw__require(builder->world, name, "name"));
    const char* end = name;
    while (tw__starts_name(*end) || (end > name && tw__is_digit(*end))) {
        end++;
    }
    if (end == name || *end || tw__is_bool_word(name)) {
        return tw__fail(builder->world, TW_ERROR_ARGUMENT,
                        "'%.80s' cannot name a constant: it must be letters, digits and _, with no digit first, and "
                        "not true or false",
                        name);
    }
    return TW_OK;
}

tw_result tw_tree_builder_declare_constant(tw_tree_builder* builder, const char* name, int32_t value) {
    TW__TRY(builder ? check_constant_name(builder, name) : TW_ERROR_ARGUMENT);
    const uint32_t known = tw__builder_find(builder, TW__CONSTANT_NAMES, name);
    if (known != TW__ABSENT) {
        builder->constants.items[known].value = value;
        return TW_OK;
    }
    const uint32_t index = builder->constants.count;
    if (index >= MAX_CONSTANTS) {
        return tw__fail(builder->world, TW_ERROR_LIMIT, "a builder may declare at most %d constants", MAX_CONSTANTS);
    }
    tw__memory* memory = tw__memory_of(builder->world);
    tw__declared_constant constant = {.value = value};
    TW__TRY(tw__builder_keep(builder, name, TW_NAME_SIZE - 1, "the constant", &constant.name));
    if (!TW__RESERVE(memory, &builder->constants, index + 1) ||
        !tw__map_put(memory, &builder->names, tw__name_key(TW__CONSTANT_NAMES, name), index)) {
        return tw__out_of_memory(builder->world);
    }
    builder->constants.items[builder->constants.count++] = constant;
    return TW_OK;
}
