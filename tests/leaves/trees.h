/* Trees from a short notation, and tests that run with caching on and off. */
#ifndef TW_TESTS_LEAVES_TREES_H
#define TW_TESTS_LEAVES_TREES_H

#include "support/agents.h"

/* Lists a test twice. It makes its world with make_test_world(state, size). */
#define BOTH_WAYS(test)                                \
    {#test " (cached)", test, NULL, NULL, "cached"}, { \
#test " (not cached)", test, NULL, NULL, NULL  \
    }

tw_world* make_test_world(void** state, double size);

/* Builds a tree such as "Sequence(MoveTo goal=1;0;2 speed=3, Wait)". The caller destroys the builder. */
tw_tree_builder* build_tree(tw_world* world, const char* text);
tw_id add_tree(tw_world* world, const char* text);

/* An agent with the defaults, a place and a tree. */
tw_id add_actor(tw_world* world, double x, double z, const char* text);

/* The status of its tree's root. */
uint32_t status_of(const tw_world* world, tw_id agent);
uint32_t status_after_step(tw_world* world, tw_id agent);

/* Steps until the root is done, which must be with this status and within a minute. Returns the seconds. */
double seconds_until(tw_world* world, tw_id agent, uint32_t status);

double distance_from(const tw_world* world, tw_id agent, double x, double z);
uint64_t ticks_in_step(tw_world* world);

#endif
