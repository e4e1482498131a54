/* Random trees over every kind of node, with leaves that write what they do into a history. */
#ifndef TW_TESTS_TREE_RANDOM_TREES_H
#define TW_TESTS_TREE_RANDOM_TREES_H

#include "trees.h"

uint32_t random_below(uint64_t* seed, uint32_t count);

/* The same seed gives the same tree. It reads x, y, list, world.w and target.x, and has the host action "Host". */
tw_tree_builder* make_random_tree(tw_world* world, uint64_t seed);

void bind_random_leaves(tw_world* world, uint64_t* history);

#endif
