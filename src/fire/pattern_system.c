#include "fire/pattern_system.h"

const tw__system tw__patterns_system = {.name = "patterns"};

void tw__patterns_step(tw_world* world) {
    (void)world;
}
