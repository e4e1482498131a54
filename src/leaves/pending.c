/* Lets the leaves link until the fire lands. */
#include "fire/fire.h"
#include "fire/pattern.h"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define WEAK __attribute__((weak))
static tw__pool* pool(const tw_world* w) { static tw__pool none; return &none; }
WEAK const tw__table tw__fire_table = {.pool = pool};
WEAK const tw__call_type tw__fire_ignite_call = {0}, tw__fire_douse_call = {0};
WEAK bool tw__fire_is_active(const tw_world* w) { return false; }
WEAK uint64_t tw__fire_owner(const tw_world* w, tw_id f) { return 0; }
WEAK tw__hottest tw__fire_hottest(const tw_world* w, uint32_t l, const double p[2], double r) { return (tw__hottest){0}; }
WEAK bool tw__fire_nearest(const tw_world* w, uint32_t l, const double p[2], double r, int32_t c[2]) { return false; }
WEAK const tw_flame* tw__flame_near(const tw_world* w, uint32_t l, const double p[2], double r) { return NULL; }
