/* A small world in which every system is at work. */
#ifndef TW_TESTS_BUSY_H
#define TW_TESTS_BUSY_H

#include "support/support.h"

/* The scene in busy.yaml: as it begins, and two seconds on. `hooks` may be null. */
tw_world* load_busy_world(const tw_world_hooks* hooks);
tw_world* make_busy_world(const tw_world_hooks* hooks);

/* Any scene, with overrides such as "seed=2", one on each line, or none. */
tw_world* load_world(const char* path, const char* assignments, const tw_world_hooks* hooks);

#endif
