#include "tree/system.h"

#include "tree/runtime.h"

const tw__system tw__trees_system = {.name = "trees"};
