#include "agent/system.h"

const tw__system tw__agents_system = {.name = "agents"};

void tw__agents_announce(tw_world* world) {
    (void)world;
}

void tw__agents_step(tw_world* world) {
    (void)world;
}

void tw__agents_after_step(tw_world* world) {
    (void)world;
}
