/* The runtime's own node types. */
#ifndef TW_TREE_RUN_BUILTINS_H
#define TW_TREE_RUN_BUILTINS_H

#include "tree/blackboard/program.h"

typedef struct tw__builtin {
    const char* name;
    uint32_t kind;
    const tw__node_logic* logic;
    const char* meaning;
    const tw__port* ports;
    uint32_t port_count;
    uint8_t variant;
    uint8_t least_children; /* where its kind does not say enough */
    uint8_t most_children;
    bool is_extra;
} tw__builtin;

/* Null past the last. */
const tw__builtin* tw__builtin_at(uint32_t index);
uint32_t tw__builtin_count(void);

/* What to write in place of a type or an attribute of version 3, or null. */
const char* tw__version_3_advice(const char* name);

#endif
