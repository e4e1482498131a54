/* How the layers above tell the runtime that what a tree reads has changed. */
#ifndef TW_TREE_BLACKBOARD_INPUTS_H
#define TW_TREE_BLACKBOARD_INPUTS_H

#include "tree/blackboard/library.h"

/* Says whose entries "target.key" reads: an agent, or 0. Mark your own outside inputs as well. */
void tw__trees_set_target(tw_world* world, uint32_t agent, tw_id target);

/* Says that outside inputs have changed. It drops the results that depend on them, and wakes the agent if there were
 * any. It is cheap when nothing watches them, and safe from inside a leaf. */
void tw__trees_inputs_changed(tw_world* world, uint32_t agent, uint32_t inputs);

/* The outside inputs that anything in the agent's tree could read. */
uint32_t tw__trees_inputs_used(const tw_world* world, uint32_t agent);

/* The forced agents among the indexes from 64 * word, a bit each. The next tw__trees_tick clears them. */
uint64_t tw__trees_forced(const tw_world* world, uint32_t word);

#endif
