#include "tree/build/types.h"

#include "base/params/output.h"
#include "tree/blackboard/instances.h"
#include "tree/blackboard/text.h"

static tw__node_type type_of_builtin(const tw__builtin* builtin) {
    return (tw__node_type){.name = builtin->name,
                           .meaning = builtin->meaning,
                           .kind = builtin->kind,
                           .origin = builtin->is_extra ? TW_ORIGIN_EXTRA : TW_ORIGIN_STANDARD,
                           .port_count = builtin->port_count,
                           .builtin = builtin};
}

static tw__node_type type_of_leaf(const tw__leaf_type* leaf) {
    return (tw__node_type){.name = leaf->name,
                           .meaning = leaf->meaning,
                           .kind = leaf->kind,
                           .origin = TW_ORIGIN_EXTRA,
                           .port_count = leaf->port_count,
                           .leaf = leaf};
}

tw__node_type tw__type_of_declared(const tw_tree_builder* builder, uint32_t declared) {
    tw__declared_type* type = &builder->types.items[declared];
    return (tw__node_type){.name = tw__builder_text(builder, type->name),
                           .meaning = tw__builder_text(builder, type->meaning),
                           .kind = type->kind,
                           .origin = TW_ORIGIN_DECLARED,
                           .port_count = type->port_count,
                           .declared = type};
}

bool tw__type_at(const tw_tree_builder* builder, uint32_t index, tw__node_type* type) {
    if (tw__builtin_at(index)) {
        *type = type_of_builtin(tw__builtin_at(index));
        return true;
    }
    index -= tw__builtin_count();
    const tw__trees* trees = builder->world->trees;
    for (uint32_t i = 0; i < trees->library_count; i++) {
        if (index < trees->libraries[i]->leaf_count) {
            *type = type_of_leaf(&trees->libraries[i]->leaves[index]);
            return true;
        }
        index -= trees->libraries[i]->leaf_count;
    }
    if (index < builder->types.count) {
        *type = tw__type_of_declared(builder, index);
    }
    return index < builder->types.count;
}

/* A declared type of the exact name hides a built-in one; in another letter case it is the last resort. */
bool tw__type_find(const tw_tree_builder* builder, const char* name, tw__node_type* type) {
    uint32_t declared = tw__builder_find(builder, TW__TYPE_NAMES, name);
    for (uint32_t i = 0; declared == TW__ABSENT && tw__type_at(builder, i, type) && !type->declared; i++) {
        if (tw__is_same_name(type->name, name)) {
            return true;
        }
    }
    if (declared == TW__ABSENT) {
        declared = tw__builder_find(builder, TW__TYPE_NAMES_ANY_CASE, name);
    }
    if (declared != TW__ABSENT) {
        *type = tw__type_of_declared(builder, declared);
    }
    return declared != TW__ABSENT;
}

tw__port tw__type_port(const tw_tree_builder* builder, const tw__node_type* type, uint32_t index) {
    if (!type->declared) {
        return type->builtin ? type->builtin->ports[index] : type->leaf->ports[index];
    }
    const tw__declared_port* port = &builder->ports.items[type->declared->first_port + index];
    return (tw__port){.name = tw__builder_text(builder, port->name),
                      .type = port->type,
                      .initial = port->initial ? tw__builder_text(builder, port->initial) : NULL,
                      .meaning = tw__builder_text(builder, port->meaning),
                      .direction = port->direction};
}

uint32_t tw__find_port(const tw_tree_builder* builder, const tw__node_type* type, const char* name) {
    uint32_t found = TW__ABSENT;
    for (uint32_t i = 0; i < type->port_count; i++) {
        const char* known = tw__type_port(builder, type, i).name;
        if (tw__is_same_name(known, name) && (found == TW__ABSENT || strcmp(known, name) == 0)) {
            found = i;
        }
    }
    return found;
}

const tw__fact* tw__fact_find(const tw_world* world, const char* name) {
    for (uint32_t i = 0; i < world->trees->library_count; i++) {
        const tw__node_library* library = world->trees->libraries[i];
        for (uint32_t fact = 0; fact < library->fact_count; fact++) {
            if (strcmp(library->facts[fact].name, name) == 0) {
                return &library->facts[fact];
            }
        }
    }
    return NULL;
}

static tw_node_type_info describe_type(const tw__node_type* type) {
    tw_node_type_info info = {.kind = type->kind, .origin = type->origin, .port_count = type->port_count};
    tw__copy_text(info.name, sizeof info.name, type->name);
    tw__copy_text(info.meaning, sizeof info.meaning, type->meaning ? type->meaning : "");
    return info;
}

tw_result tw_tree_builder_list_types(const tw_tree_builder* builder, uint32_t first, uint32_t capacity,
                                     tw_node_type_info* types, uint32_t type_size, uint32_t* out_count) {
    if (!builder) {
        return TW_ERROR_ARGUMENT;
    }
    tw__listing page;
    TW__TRY(tw__listing_begin(builder->world, &page, first, capacity, types, type_size, sizeof *types));
    tw__node_type type;
    for (uint32_t i = 0; tw__type_at(builder, i, &type); i++) {
        if (type.declared || tw__builder_find(builder, TW__TYPE_NAMES, type.name) == TW__ABSENT) {
            const tw_node_type_info info = describe_type(&type);
            tw__listing_offer(&page, &info);
        }
    }
    return tw__listing_finish(&page, out_count);
}

static bool find_type_or_model(const tw_tree_builder* builder, const char* name, tw__node_type* type) {
    if (tw__type_find(builder, name, type)) {
        return true;
    }
    const uint32_t model = tw__builder_find(builder, TW__SUBTREE_MODELS, name);
    if (model != TW__ABSENT) {
        *type = tw__type_of_declared(builder, model);
    }
    return model != TW__ABSENT;
}

tw_result tw_tree_builder_find_type(const tw_tree_builder* builder, const char* name, tw_node_type_info* info,
                                    uint32_t size) {
    TW__TRY(builder ? tw__require(builder->world, name, "name") : TW_ERROR_ARGUMENT);
    tw__node_type type;
    if (!find_type_or_model(builder, name, &type)) {
        return TW_ERROR_NO_MATCH;
    }
    const tw_node_type_info found = describe_type(&type);
    return tw__give_struct(builder->world, &found, sizeof found, info, size);
}

tw_result tw_tree_builder_list_ports(const tw_tree_builder* builder, const char* type, uint32_t first,
                                     uint32_t capacity, tw_port_info* ports, uint32_t port_size, uint32_t* out_count) {
    TW__TRY(builder ? tw__require(builder->world, type, "type") : TW_ERROR_ARGUMENT);
    tw__node_type found;
    if (!find_type_or_model(builder, type, &found)) {
        return tw__fail(builder->world, TW_ERROR_NOT_FOUND, "there is no node type '%.80s'", type);
    }
    tw__listing page;
    TW__TRY(tw__listing_begin(builder->world, &page, first, capacity, ports, port_size, sizeof *ports));
    for (uint32_t i = 0; i < found.port_count; i++) {
        const tw__port port = tw__type_port(builder, &found, i);
        tw_port_info info = {.type = port.type <= TW_VALUE_QUEUE ? port.type : TW_VALUE_TEXT,
                             .direction = port.direction};
        tw__copy_text(info.name, sizeof info.name, port.name);
        tw__copy_text(info.initial, sizeof info.initial, port.initial ? port.initial : "");
        tw__copy_text(info.meaning, sizeof info.meaning, port.meaning ? port.meaning : "");
        tw__listing_offer(&page, &info);
    }
    return tw__listing_finish(&page, out_count);
}
