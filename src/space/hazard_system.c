#include "space/hazard_system.h"

const tw__system tw__hazard_system = {.name = "hazard"};

void tw__hazard_step(tw_world* world) {
    (void)world;
}
