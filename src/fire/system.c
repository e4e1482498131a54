#include "fire/system.h"

const tw__system tw__fire_system = {.name = "fire"};

void tw__fire_step(tw_world* world) {
    (void)world;
}
