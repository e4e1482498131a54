/* Baked trees: the portable bytes from which a program is compiled. */
#ifndef TW_TREE_COMPILE_BAKED_H
#define TW_TREE_COMPILE_BAKED_H

#include "tree/blackboard/program.h"
#include "tree/build/document.h"

/* Checks a tree and appends its baked bytes. */
tw_result tw__builder_bake(tw_tree_builder* builder, const char* name, tw__bytes* bytes);

/* Checks and compiles baked bytes. The program is a shared block. */
tw_result tw__program_load(tw_world* world, const void* bytes, uint64_t size, const tw__program** out_program);

#endif
