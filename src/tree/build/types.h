/* Node types: the runtime's own, the leaves of the layers above, and those that a builder declares. */
#ifndef TW_TREE_BUILD_TYPES_H
#define TW_TREE_BUILD_TYPES_H

#include "tree/build/document.h"
#include "tree/run/builtins.h"

/* A type from any of the three sources, of which one is set. */
typedef struct tw__node_type {
    const char* name;
    const char* meaning;
    uint32_t kind;
    uint32_t origin;
    uint32_t port_count;
    const tw__builtin* builtin;
    const tw__leaf_type* leaf;
    tw__declared_type* declared;
} tw__node_type;

/* Numbers all types from 0, built-in ones first. False past the last. */
bool tw__type_at(const tw_tree_builder* builder, uint32_t index, tw__node_type* type);
tw__node_type tw__type_of_declared(const tw_tree_builder* builder, uint32_t declared);
bool tw__type_find(const tw_tree_builder* builder, const char* name, tw__node_type* type);
tw__port tw__type_port(const tw_tree_builder* builder, const tw__node_type* type, uint32_t index);

/* The index of a port by its exact name, else in any letter case, or TW__ABSENT. */
uint32_t tw__find_port(const tw_tree_builder* builder, const tw__node_type* type, const char* name);

const tw__fact* tw__fact_find(const tw_world* world, const char* name);

#endif
