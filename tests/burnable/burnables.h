/* Making and reading burnables in one line. */
#ifndef TW_TESTS_BURNABLES_H
#define TW_TESTS_BURNABLES_H

#include "support/scenery.h"

static inline tw_burnable_def crate_at(double x, double z) {
    tw_burnable_def def;
    tw_burnable_def_init(&def, sizeof def);
    def.point[0] = x;
    def.point[1] = z;
    return def;
}

static inline tw_burnable_def barrel_at(double x, double z, float radius, float fuse) {
    tw_burnable_def def = crate_at(x, z);
    def.kind = TW_BURNABLE_BARREL;
    def.blast_radius = radius;
    def.blast_fuse = fuse;
    return def;
}

static inline tw_id add(tw_world* world, tw_burnable_def def) {
    tw_id id = 0;
    assert_ok(tw_burnable_create(world, &def, &id));
    return id;
}

static inline tw_burnable_info info_of(const tw_world* world, tw_id burnable) {
    tw_burnable_info info;
    assert_ok(tw_burnable_get_info(world, burnable, &info, sizeof info));
    return info;
}

static inline uint32_t active_count(const tw_world* world) {
    uint32_t count = 0;
    assert_ok(tw_burnable_read(world, TW_BURNABLES_ACTIVE, 0, 0, NULL, sizeof(tw_burnable_info), &count));
    return count;
}

static inline tw_fire_cell cell_at(const tw_world* world, double x, double z) {
    tw_fire_cell cell;
    assert_ok(tw_fire_get_cell(world, x, z, 0, &cell, sizeof cell));
    return cell;
}

#endif
