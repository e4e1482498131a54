/* What the files directly in this folder share: the tables and calls of trees, and their archive functions. */
#ifndef TW_TREE_OBJECTS_H
#define TW_TREE_OBJECTS_H

#include "tree/blackboard/host_calls.h"
#include "tree/run/instances.h"
#include "tree/runtime.h"

extern const tw__table tw__tree_table, tw__tree_settings_table;
extern const tw__call_type tw__tree_create_call, tw__tree_replace_call, tw__invalidate_call;

void tw__trees_checkpoint(tw_world* world, tw__archive* archive);
void tw__trees_hash(tw_world* world, tw__archive* archive);
void tw__trees_transfer_state(tw_world* world, tw__archive* archive);
void tw__trees_transfer_working(tw_world* world, tw__archive* archive);
tw_result tw__trees_rebuild_working(tw_world* world);

#endif
