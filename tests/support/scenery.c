#include "support/scenery.h"

tw_id scenery_material(const tw_world* world, const char* name) {
    tw_id material = 0;
    assert_ok(tw_object_find(world, "material", name, &material));
    return material;
}

tw_world* scenery_world(double size, double cell_size, const char* material) {
    tw_world_def def;
    tw_world_def_init(&def, sizeof def);
    def.size[0] = size;
    def.size[1] = size;
    def.cell_size = cell_size;
    tw_world* world = NULL;
    assert_ok(tw_world_create(&def, NULL, &world, NULL));
    tw_ground_def ground;
    tw_ground_def_init(&ground, sizeof ground);
    ground.material = scenery_material(world, material);
    assert_ok(tw_ground_set_def(world, &ground));
    return world;
}

tw_shape scenery_circle(double x, double z, double radius) {
    tw_shape shape;
    tw_shape_circle(&shape, sizeof shape, x, z, radius);
    return shape;
}

tw_shape scenery_rect(double from_x, double from_z, double to_x, double to_z) {
    tw_shape shape;
    tw_shape_rect(&shape, sizeof shape, from_x, from_z, to_x, to_z);
    return shape;
}

void scenery_paint(tw_world* world, tw_shape shape, const char* material) {
    assert_ok(tw_ground_paint(world, &shape, scenery_material(world, material)));
}

void scenery_wall(tw_world* world, double from_x, double from_z, double to_x, double to_z) {
    tw_shape line;
    tw_shape_line(&line, sizeof line, from_x, from_z, to_x, to_z, 0);
    scenery_paint(world, line, "stone_wall");
}

void scenery_room(tw_world* world, double from_x, double from_z, double to_x, double to_z) {
    scenery_wall(world, from_x, from_z, to_x, from_z);
    scenery_wall(world, to_x, from_z, to_x, to_z);
    scenery_wall(world, to_x, to_z, from_x, to_z);
    scenery_wall(world, from_x, to_z, from_x, from_z);
}

tw_id scenery_box(tw_world* world, const double center[3], float half_x, float half_y, float half_z) {
    tw_obstacle_def box;
    tw_obstacle_def_init(&box, sizeof box);
    box.kind = TW_OBSTACLE_BOX;
    memcpy(box.position, center, sizeof box.position);
    memcpy(box.half_size, (float[]){half_x, half_y, half_z}, sizeof box.half_size);
    tw_id id = 0;
    assert_ok(tw_obstacle_create(world, &box, &id));
    return id;
}

void scenery_wall_of_height(tw_world* world, tw_shape shape, float height) {
    tw_material_def wall;
    assert_ok(tw_material_get_def(world, scenery_material(world, "stone_wall"), &wall, sizeof wall));
    wall.name[0] = 0;
    wall.height = height;
    tw_id id = 0;
    assert_ok(tw_material_create(world, &wall, &id));
    assert_ok(tw_ground_paint(world, &shape, id));
}

void scenery_paint_layer(tw_world* world, tw_shape shape, uint32_t layer, const char* material) {
    shape.layer = layer;
    assert_ok(tw_ground_paint(world, &shape, material ? scenery_material(world, material) : 0));
}

void scenery_floor(tw_world* world, uint32_t layer, float elevation, bool is_solid) {
    tw_floor_def def;
    tw_floor_def_init(&def, sizeof def);
    def.layer = layer;
    def.elevation = elevation;
    def.solid = is_solid;
    assert_ok(tw_floor_create(world, &def, NULL));
}

void scenery_wind(tw_world* world, float x, float z, float gust) {
    tw_wind_def def;
    tw_wind_def_init(&def, sizeof def);
    def.velocity[0] = x;
    def.velocity[1] = z;
    def.gust = gust;
    assert_ok(tw_wind_set_def(world, &def));
}

void scenery_set(tw_world* world, const char* table, tw_id object, const char* name, double number) {
    const tw_param_value value = {.numbers = {number}, .count = 1};
    assert_ok(tw_object_set_param(world, table, object, name, &value));
}

void assert_survives_any_refusal(double size, void (*script)(tw_world* world)) {
    counting_allocator allocator = {.refusals = 1};
    int64_t allowed = 0;
    for (; allocator.refusals > 0; allowed++) {
        allocator = (counting_allocator){.allowed = -1};
        const tw_world_hooks hooks = hooks_with_allocator(&allocator);
        tw_world* world = make_world_with(size, 1, 20, &hooks);
        allocator.allowed = allowed;
        script(world);
        allocator.allowed = -1;
        assert_saves_and_rolls_back(world, 6);
        tw_world_destroy(world);
        assert_int_equal(allocator.live_bytes, 0);
    }
    assert_true(allowed > 5);
}
