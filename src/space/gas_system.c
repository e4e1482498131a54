#include "space/gas_system.h"

const tw__system tw__gases_system = {.name = "gases"};

void tw__gases_step(tw_world* world) {
    (void)world;
}
