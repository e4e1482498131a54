/* Lets the library link until burnables and patterns land. */
#include "fire/burnable.h"
#include "fire/pattern.h"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define WEAK __attribute__((weak))
WEAK const tw_flame* tw__flame_near(const tw_world* w, uint32_t l, const double p[2], double r) { return NULL; }
WEAK void tw__burnables_light(tw_world* w, tw_id f, const tw_shape* s, float h, const double* p) {}
WEAK void tw__burnables_douse(tw_world* w, const tw_shape* s, float t) {}
WEAK void tw__patterns_douse(tw_world* w, const tw_shape* s) {}
