#include "fixture.h"

tw_world* make_field(double size, float burn_time) {
    tw_world* world = make_world(size);
    tw_material_def fuel;
    assert_ok(tw_material_def_init(&fuel, sizeof fuel));
    strcpy(fuel.name, "fuel");
    fuel.spread_speed = 1;
    fuel.burn_time = burn_time;
    fuel.smoke = 1;
    tw_ground_def ground;
    assert_ok(tw_ground_def_init(&ground, sizeof ground));
    assert_ok(tw_material_create(world, &fuel, &ground.material));
    assert_ok(tw_ground_set_def(world, &ground));
    return world;
}

void ignite_circle(tw_world* world, double x, double z, double radius) {
    tw_shape shape;
    assert_ok(tw_shape_circle(&shape, sizeof shape, x, z, radius));
    assert_ok(tw_fire_ignite(world, &shape, NULL, NULL));
}

void paint_rect(tw_world* world, const char* material, double from_x, double from_z, double to_x, double to_z) {
    tw_shape shape;
    tw_id id = 0;
    assert_ok(tw_object_find(world, "material", material, &id));
    assert_ok(tw_shape_rect(&shape, sizeof shape, from_x, from_z, to_x, to_z));
    assert_ok(tw_ground_paint(world, &shape, id));
}

tw_view_def default_view(void) {
    tw_view_def def;
    assert_ok(tw_view_def_init(&def, sizeof def));
    return def;
}

tw_view* make_view(const tw_world* world, const tw_view_def* def) {
    tw_view* view = NULL;
    assert_ok(tw_view_create(world, def, &view));
    return view;
}

void look_from(tw_view* view, double x, double y, double z, float seconds) {
    assert_ok(tw_view_update(view, (double[]){x, y, z}, seconds));
}

const emitter_list* emitters_of(const tw_view* view) {
    static emitter_list list;
    assert_ok(tw_view_read_emitters(view, 0, MOST_EMITTERS, list.items, sizeof list.items[0], &list.count));
    return &list;
}

const emitter_list* changes_of(const tw_view* view) {
    static emitter_list list;
    assert_ok(tw_view_read_changes(view, 0, MOST_EMITTERS, list.items, sizeof list.items[0], &list.count));
    return &list;
}

uint32_t count_kind(const emitter_list* list, uint32_t kind) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < list->count; index++) {
        count += list->items[index].kind == kind;
    }
    return count;
}

tw_fire_cell cell_at(const tw_world* world, double x, double z) {
    tw_fire_cell cell;
    assert_ok(tw_fire_get_cell(world, x, z, 0, &cell, sizeof cell));
    return cell;
}

tw_fire_stats fire_stats_of(const tw_world* world) {
    tw_fire_stats stats;
    assert_ok(tw_fire_get_stats(world, &stats, sizeof stats));
    return stats;
}

tw_view_stats view_stats_of(const tw_view* view) {
    tw_view_stats stats;
    assert_ok(tw_view_get_stats(view, &stats, sizeof stats));
    return stats;
}
