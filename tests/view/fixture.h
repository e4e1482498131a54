/* Small fires and views for the tests of render data. */
#ifndef TW_TESTS_VIEW_FIXTURE_H
#define TW_TESTS_VIEW_FIXTURE_H

#include "support/support.h"

enum { MOST_EMITTERS = 8192 };

typedef struct emitter_list {
    tw_emitter items[MOST_EMITTERS];
    uint32_t count;
} emitter_list;

/* Ground of one material that burns for `burn_time` seconds, smokes and spreads at 1 m/s. */
tw_world* make_field(double size, float burn_time);

void ignite_circle(tw_world* world, double x, double z, double radius);
void paint_rect(tw_world* world, const char* material, double from_x, double from_z, double to_x, double to_z);
tw_view_def default_view(void);
tw_view* make_view(const tw_world* world, const tw_view_def* def);
void look_from(tw_view* view, double x, double y, double z, float seconds);

/* Each is good until the next call of the same function. */
const emitter_list* emitters_of(const tw_view* view);
const emitter_list* changes_of(const tw_view* view);

uint32_t count_kind(const emitter_list* list, uint32_t kind);
tw_fire_cell cell_at(const tw_world* world, double x, double z);
tw_fire_stats fire_stats_of(const tw_world* world);
tw_view_stats view_stats_of(const tw_view* view);

#endif
