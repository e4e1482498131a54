/* The contents of the inspector's window. */
#ifndef VIEWER_INSPECTOR_H
#define VIEWER_INSPECTOR_H

#include "lists.h"

/* An agent's senses, its tree with the status of each node, and its blackboard. False if it no longer exists. */
bool inspect_agent(const tw_world* world, tw_id agent);

/* All that is known of the cell at a position. */
void inspect_cell(const tw_world* world, const double* position, uint32_t layer);

#endif
