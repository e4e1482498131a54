#include "flock/system.h"

const tw__system tw__flocks_system = {.name = "flocks"};

void tw__flocks_step(tw_world* world) {
    (void)world;
}
