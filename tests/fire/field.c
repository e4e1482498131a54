#include "fire/field.h"

tw_material_def plain_fuel(float speed, float burn_time) {
    tw_material_def def;
    assert_ok(tw_material_def_init(&def, sizeof def));
    def.spread_speed = speed;
    def.burn_time = burn_time;
    def.jitter = 0;
    def.burn_variation = 0;
    return def;
}

tw_id add_material(tw_world* world, tw_material_def material) {
    tw_id id = 0;
    assert_ok(tw_material_create(world, &material, &id));
    return id;
}

tw_world* cover(tw_world* world, tw_material_def material) {
    tw_ground_def ground;
    assert_ok(tw_ground_get_def(world, &ground, sizeof ground));
    ground.material = add_material(world, material);
    assert_ok(tw_ground_set_def(world, &ground));
    return world;
}

tw_world* make_field(double size, tw_material_def material) {
    return cover(make_world(size), material);
}

tw_id named(const tw_world* world, const char* material) {
    tw_id id = 0;
    assert_ok(tw_object_find(world, "material", material, &id));
    return id;
}

void add_floor(tw_world* world, uint32_t layer, float elevation, bool is_solid) {
    tw_floor_def def;
    assert_ok(tw_floor_def_init(&def, sizeof def));
    def.layer = layer;
    def.elevation = elevation;
    def.solid = is_solid;
    assert_ok(tw_floor_create(world, &def, NULL));
}

tw_obstacle_def box(double x, double y, double z, double half_x, double half_y, double half_z, double turn) {
    tw_obstacle_def def;
    assert_ok(tw_obstacle_def_init(&def, sizeof def));
    def.kind = TW_OBSTACLE_BOX;
    memcpy(def.position, (double[]){x, y, z}, sizeof def.position);
    memcpy(def.half_size, (float[]){(float)half_x, (float)half_y, (float)half_z}, sizeof def.half_size);
    memcpy(def.rotation, (float[]){0, (float)sin(turn / 2), 0, (float)cos(turn / 2)}, sizeof def.rotation);
    return def;
}

tw_id add_obstacle(tw_world* world, tw_obstacle_def obstacle) {
    tw_id id = 0;
    assert_ok(tw_obstacle_create(world, &obstacle, &id));
    return id;
}

void shape_terrain(tw_world* world, double size, double (*height_at)(double x)) {
    const uint32_t side = (uint32_t)(2 * size) + 1;
    float* heights = malloc((size_t)side * side * sizeof *heights);
    assert_non_null(heights);
    for (uint32_t i = 0; i < side * side; i++) {
        heights[i] = (float)height_at(i % side / 2.0);
    }
    assert_ok(tw_terrain_set(world, side, side, heights, 0));
    free(heights);
}

tw_shape point(double x, double z) {
    tw_shape shape;
    assert_ok(tw_shape_point(&shape, sizeof shape, x, z));
    return shape;
}

tw_shape circle(double x, double z, double radius) {
    tw_shape shape;
    assert_ok(tw_shape_circle(&shape, sizeof shape, x, z, radius));
    return shape;
}

tw_shape rect(double x0, double z0, double x1, double z1) {
    tw_shape shape;
    assert_ok(tw_shape_rect(&shape, sizeof shape, x0, z0, x1, z1));
    return shape;
}

tw_shape line(double x0, double z0, double x1, double z1, double width) {
    tw_shape shape;
    assert_ok(tw_shape_line(&shape, sizeof shape, x0, z0, x1, z1, width));
    return shape;
}

tw_shape on_layer(tw_shape shape, uint32_t layer) {
    shape.layer = layer;
    return shape;
}

tw_fire_def default_fire(void) {
    tw_fire_def def;
    assert_ok(tw_fire_def_init(&def, sizeof def));
    return def;
}

tw_id light_as(tw_world* world, tw_shape shape, tw_fire_def def) {
    tw_id id = 0;
    assert_ok(tw_fire_ignite(world, &shape, &def, &id));
    return id;
}

tw_id light(tw_world* world, tw_shape shape) {
    return light_as(world, shape, default_fire());
}

void paint(tw_world* world, tw_shape shape, tw_id material) {
    assert_ok(tw_ground_paint(world, &shape, material));
}

void douse(tw_world* world, tw_shape shape, float wet_time) {
    assert_ok(tw_fire_douse(world, &shape, wet_time));
}

void blow(tw_world* world, double x, double z, float gust) {
    tw_wind_def wind;
    assert_ok(tw_wind_def_init(&wind, sizeof wind));
    wind.velocity[0] = (float)x;
    wind.velocity[1] = (float)z;
    wind.gust = gust;
    assert_ok(tw_wind_set_def(world, &wind));
}

void set_setting(tw_world* world, const char* name, double number) {
    const tw_param_value value = {.numbers = {number}, .count = 1};
    assert_ok(tw_object_set_param(world, "fire_settings", 0, name, &value));
}

void set_material(tw_world* world, tw_id material, const char* name, double number) {
    const tw_param_value value = {.numbers = {number}, .count = 1};
    assert_ok(tw_object_set_param(world, "material", material, name, &value));
}

tw_fire_stats fire_stats(const tw_world* world) {
    tw_fire_stats stats;
    assert_ok(tw_fire_get_stats(world, &stats, sizeof stats));
    return stats;
}

tw_fire_cell cell_on(const tw_world* world, double x, double z, uint32_t layer) {
    tw_fire_cell cell;
    assert_ok(tw_fire_get_cell(world, x, z, layer, &cell, sizeof cell));
    return cell;
}

tw_fire_cell cell_at(const tw_world* world, double x, double z) {
    return cell_on(world, x, z, 0);
}

void burn_out(tw_world* world, double seconds) {
    const double end = stats_of(world).time + seconds;
    while (fire_stats(world).fires > 0) {
        assert_true(stats_of(world).time < end);
        run_steps(world, 1);
    }
}

scar scar_of(const tw_world* world) {
    scar found = {0};
    assert_ok(tw_fire_read_scar(world, NULL, 0, 0, NULL, 0, &found.count));
    found.cells = malloc((found.count + 1) * sizeof *found.cells);
    assert_ok(tw_fire_read_scar(world, NULL, 0, found.count, found.cells, sizeof *found.cells, &found.count));
    return found;
}

uint32_t burned_in(const tw_world* world, uint32_t layer, double x0, double z0, double x1, double z1) {
    const tw_cell_block block = {sizeof block, layer, x0 / CELL, z0 / CELL, (x1 - x0) / CELL, (z1 - z0) / CELL};
    uint32_t count = 0;
    assert_ok(tw_fire_read_scar(world, &block, 0, 0, NULL, 0, &count));
    return count;
}

uint32_t count_events(const tw_world* world, uint32_t kind, tw_fire_event* out_last) {
    uint32_t total = 0;
    uint32_t matches = 0;
    assert_ok(tw_fire_read_events(world, 0, 0, NULL, 0, &total));
    for (uint32_t i = 0; i < total; i++) {
        tw_fire_event event;
        assert_true(tw_fire_read_events(world, i, 1, &event, sizeof event, NULL) >= 0);
        matches += event.kind == kind;
        if (event.kind == kind && out_last) {
            *out_last = event;
        }
    }
    return matches;
}
