/* The combat workload. Every agent runs combat.xml once a step, and its seven inputs are drawn anew from a hash and
 * written to its blackboard whenever (step + index) is a multiple of 30. */
#ifndef TW_BENCH_TREE_COMBAT_H
#define TW_BENCH_TREE_COMBAT_H

#include <tinderwild/files.h>
#include <tinderwild/tinderwild.h>

#include <stdbool.h>

enum { COMBAT_PERIOD = 30 };

typedef struct combat_inputs {
    int32_t hp;
    float distance;
    uint8_t target, potion, stunned, away, los;
} combat_inputs;

typedef struct combat {
    tw_world* world;
    tw_id tree;
    tw_id* agents;
    tw_id* chosen; /* those whose inputs change in this step */
    combat_inputs* inputs;
    uint32_t count;
    uint32_t step;
    uint64_t starts;
    uint64_t history; /* a hash of every start, finish and halt, in order */
} combat;

/* Conditions are scripts, or with `uses_code` functions in C. Any failure ends the program. */
void combat_begin(combat* fight, uint32_t count, bool caches, bool uses_code);
void combat_step(combat* fight);
void combat_end(combat* fight);

#endif
