/* Loads the scenes that ship with the project. */
#ifndef TW_TESTS_COUPLING_SCENES_H
#define TW_TESTS_COUPLING_SCENES_H

#include "support/agents.h"

/* `assignment` overrides a key, and may be null. `out_steps` gets the scene's duration. */
tw_world* load_shipped_scene(const char* path, const char* assignment, uint32_t* out_steps);

#endif
