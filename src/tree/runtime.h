/* What the layers above use of the tree runtime. It knows an agent only by its id, and by that id's index. */
#ifndef TW_TREE_RUNTIME_H
#define TW_TREE_RUNTIME_H

#include "tree/blackboard/inputs.h"
#include "tree/run/agents.h"

/* Call it from a system's `create`, with static data. */
void tw__trees_add_library(tw_world* world, const tw__node_library* library);

#endif
