/* The few lines that the examples share. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <tinderwild/tinderwild.h>

#include <stdio.h>
#include <stdlib.h>

/* A game would log and go on, since a refused call changes nothing. An example stops. */
static inline void stop_on_error(uint32_t level, const char* message, void* user) {
    (void)user;
    (void)fprintf(stderr, "%s\n", message);
    if (level == TW_LOG_ERROR) {
        exit(1);
    }
}

/* A world with a square of dry grass, or with no ground for a size of 0. */
static inline tw_world* create_world(double size) {
    tw_world_def def;
    tw_world_def_init(&def, sizeof def);
    def.size[0] = size;
    def.size[1] = size;
    tw_world_hooks hooks;
    tw_world_hooks_init(&hooks, sizeof hooks);
    hooks.log = stop_on_error;
    tw_world* world = NULL;
    if (tw_world_create(&def, &hooks, &world, NULL) != TW_OK) {
        exit(1);
    }
    return world;
}

#endif
