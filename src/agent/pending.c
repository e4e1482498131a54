/* Lets agents link until gas and hazard land. */
#include "space/gas.h"
#include "space/hazard.h"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define WEAK __attribute__((weak))
WEAK bool tw__gas_may_be_in(const tw_world* w, const double l[2], const double m[2]) { return false; }
WEAK float tw__gas_transmittance(const tw_world* w, const double f[3], const double t[3]) { return 1; }
WEAK bool tw__hazard_may_be_in(const tw_world* w, uint32_t y, const double l[2], const double m[2]) { return false; }
WEAK float tw__hazard_at(const tw_world* w, uint32_t y, double x, double z, tw__vec2* e) { if (e) *e = (tw__vec2){0, 0}; return 0; }
WEAK bool tw__hazard_find_flames(const tw_world* w, uint32_t y, double x, double z, float d, tw_hazard_flames* f) { return false; }
