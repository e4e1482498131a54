/* The script language, as instructions for a stack machine. */
#ifndef TW_TREE_SCRIPT_SCRIPT_H
#define TW_TREE_SCRIPT_SCRIPT_H

#include "tree/blackboard/program.h"

enum { TW__SCRIPT_STACK = 64 };

/* Numbers closer than this are equal. */
#define TW__SCRIPT_TOLERANCE (1.0 / (1 << 23))

typedef enum tw__operation {
    TW__END,
    TW__PUSH_NUMBER,
    TW__PUSH_TEXT,
    TW__PUSH_ENTRY,
    TW__DROP,
    TW__JUMP,
    TW__JUMP_UNLESS,
    TW__CREATE, /* both leave the stored value on the stack */
    TW__ASSIGN,
    TW__NEGATE,
    TW__COMPLEMENT,
    TW__NOT,
    TW__COMPARE,     /* a b -> answer */
    TW__CHAIN_FIRST, /* a b -> answer b */
    TW__CHAIN_NEXT,  /* answer b c -> answer c */
    TW__EITHER,
    TW__BOTH,
    TW__BIT_OR,
    TW__BIT_XOR,
    TW__BIT_AND,
    TW__JOIN,
    TW__PLUS,
    TW__MINUS,
    TW__TIMES,
    TW__DIVIDE
} tw__operation;

typedef enum tw__comparison { TW__EQUAL, TW__UNEQUAL, TW__LESS, TW__GREATER, TW__AT_MOST, TW__AT_LEAST } tw__comparison;

/* Runs a script for what it writes. False means an error, which has been reported. */
bool tw__script_run(tw__tick_context* context, const tw__tree_node* node, uint32_t script);

/* Runs a script for its truth: TW_STATUS_SUCCESS, TW_STATUS_FAILURE or TW__MEMO_ERROR. */
uint32_t tw__script_test(tw__tick_context* context, const tw__tree_node* node, uint32_t script);

/* Makes a number of a text that is one, or that names a constant. */
bool tw__script_number(const tw__program* program, tw_value* value);

#endif
