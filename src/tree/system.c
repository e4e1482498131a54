#include "tree/system.h"

const tw__system tw__trees_system = {.name = "trees"};
