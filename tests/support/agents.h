/* What the tests of agents and of their leaves share. */
#ifndef TW_TESTS_AGENTS_H
#define TW_TESTS_AGENTS_H

#include "support/support.h"

#define DEGREES (M_PI / 180)

/* The defaults, at a place and facing +z. */
tw_agent_def agent_at(double x, double z);
tw_id add_agent(tw_world* world, tw_agent_def def);
tw_id add_watcher(tw_world* world, double x, double z, tw_id target);

/* Moves it as a host does, which is no teleport unless it is far. */
void move_agent(tw_world* world, tw_id agent, double x, double z, double heading);

tw_agent_info agent_state(const tw_world* world, tw_id agent);
tw_agent_stats agent_stats(const tw_world* world);

/* How many of the last step's events are of a kind. `out_last` may be null. */
uint32_t count_agent_events(const tw_world* world, uint32_t kind, tw_agent_event* out_last);

void set_agent_number(tw_world* world, tw_id agent, const char* name, double number);
void set_perception(tw_world* world, const char* name, double number);

/* Paints a line of a named material, one cell thick. */
void paint_line_of(tw_world* world, const char* material, double from_x, double from_z, double to_x, double to_z);

#endif
