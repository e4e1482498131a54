#include "leaves/system.h"

const tw__system tw__leaves_system = {.name = "leaves"};

void tw__leaves_step(tw_world* world) {
    (void)world;
}
