/* The worlds of the benchmark: an 8 km map with any choice of its parts. */
#ifndef TW_BENCH_WORLD_STAGE_H
#define TW_BENCH_WORLD_STAGE_H

#include <tinderwild/tinderwild.h>

enum {
    STAGE_FIRE = 1,   /* a grass fire in gusting wind, with its smoke */
    STAGE_FLOCKS = 2, /* 7,000 birds and 3,000 deer around it */
    STAGE_AGENTS = 4, /* 1,000 agents around it, who wander, watch an enemy and flee */
    STAGE_SCAR = 8,   /* a million cells that burned earlier, far away */
    STAGE_TREES = 16, /* 10,000 burnable trees on ground that the fire does not reach */
    STAGE_WHOLE = STAGE_FIRE | STAGE_FLOCKS | STAGE_AGENTS
};

/* Exits with a message if the world cannot be made. */
tw_world* stage_create(unsigned parts);

/* Exits with the world's message unless a call succeeded. */
void stage_require(const tw_world* world, tw_result result);

#endif
