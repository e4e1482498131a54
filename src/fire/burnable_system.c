#include "fire/burnable_system.h"

const tw__system tw__burnables_system = {.name = "burnables"};

void tw__burnables_step(tw_world* world) {
    (void)world;
}
