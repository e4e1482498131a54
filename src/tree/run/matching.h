/* Which nodes of an edited tree go on from which nodes of the old one. */
#ifndef TW_TREE_RUN_MATCHING_H
#define TW_TREE_RUN_MATCHING_H

#include "tree/blackboard/program.h"

/* Fills `successors` with the new index of each old node, or TW__ABSENT. A node and its successor have the same type,
 * and their parents match too. False means out of memory. */
bool tw__match_nodes(tw__memory* memory, const tw__program* old, const tw__program* edited, uint32_t* successors);

#endif
