/* Walls and floors that burn away, compared with the same world in which they were painted away. */
#include "fire/field.h"

enum { SIZE = 80 };

static tw_id add_planks(tw_world* world, bool blocks, float regrow_time) {
    tw_material_def planks = plain_fuel(2, 1);
    planks.blocks = blocks;
    planks.height = 20;
    planks.regrow_time = regrow_time;
    return add_material(world, planks);
}

static tw_world* make_bare_world(void) {
    tw_material_def bare = plain_fuel(1, 1);
    bare.flammable = 0;
    return make_field(SIZE, bare);
}

static tw_shape door(void) {
    return rect(40, 30, 40.5, 34);
}

/* A stone wall across the world, with a wooden door. */
static tw_world* make_wall(float regrow_time) {
    tw_world* world = make_bare_world();
    set_material(world, named(world, "stone_wall"), "height", 20);
    paint(world, rect(40, 0, 40.5, SIZE), named(world, "stone_wall"));
    paint(world, door(), add_planks(world, true, regrow_time));
    return world;
}

static void burn(tw_world* world, tw_shape shape) {
    tw_fire_def def = default_fire();
    def.stops_at_walls = 0;
    assert_ok(tw_fire_stop(world, light_as(world, shape, def)));
    burn_out(world, 2);
}

static uint32_t hit_between(const tw_world* world, const double from[3], const double to[3]) {
    tw_ray_hit hit;
    assert_ok(tw_ray_cast(world, from, to, 1, &hit, sizeof hit));
    return hit.kind;
}

static bool door_is_open(const tw_world* world) {
    return hit_between(world, (double[]){35, 1, 32}, (double[]){45, 1, 32}) == TW_HIT_NONE;
}

static void puff(tw_world* world, double x, double z) {
    tw_gas_puff smoke;
    assert_ok(tw_gas_puff_init(&smoke, sizeof smoke));
    smoke.point[0] = x;
    smoke.point[1] = z;
    smoke.density = 50;
    assert_ok(tw_gas_emit(world, &smoke));
}

static float smoke_at(const tw_world* world, double x, double y, double z) {
    float density = 0;
    assert_ok(tw_gas_get_density(world, 0, (double[]){x, y, z}, &density));
    return density;
}

static bool smoke_passes(tw_world* world) {
    blow(world, 2, 0, 0);
    puff(world, 37, 32);
    run_seconds(world, 3);
    float most = 0;
    for (int y = 1; y < 10; y++) {
        most = fmaxf(most, smoke_at(world, 43, y, 32));
    }
    return most > 0;
}

TEST(a_burnt_wall_lets_sight_gas_and_splashes_through) {
    for (int is_burnt = 0; is_burnt < 2; is_burnt++) {
        tw_world* world = make_wall(0);
        puff(world, 37, 32); /* so that the gas has met the wall already */
        if (is_burnt) {
            burn(world, door());
        }
        assert_int_equal(door_is_open(world), is_burnt);
        assert_int_equal(hit_between(world, (double[]){35, 1, 36}, (double[]){45, 1, 36}), TW_HIT_WALL);
        assert_int_equal(smoke_passes(world), is_burnt);
        assert_saves_and_rolls_back(world, 30);
        paint(world, point(43, 32), named(world, "hay"));
        light(world, circle(39, 32, 5));
        assert_int_equal(cell_at(world, 43, 32).state == TW_CELL_BURNING, is_burnt);
        tw_world_destroy(world);
    }
}

TEST(a_burnt_wall_lets_patterns_and_hazard_through) {
    for (int is_burnt = 0; is_burnt < 2; is_burnt++) {
        tw_world* world = make_wall(0);
        if (is_burnt) {
            burn(world, door());
            run_seconds(world, 2);
        }
        tw_flame_def flame;
        tw_hazard_info behind;
        assert_ok(tw_flame_def_init(&flame, sizeof flame));
        flame.point[0] = 36;
        flame.point[1] = 32;
        assert_ok(tw_flame_place(world, &flame, NULL));
        run_seconds(world, 2);
        assert_ok(tw_hazard_get_info(world, 44, 32, 0, &behind, sizeof behind));
        assert_near(behind.level, is_burnt ? 0.5 : 0, 0.15);

        tw_pattern_def arm;
        assert_ok(tw_pattern_def_init(&arm, sizeof arm));
        memcpy(arm.point, flame.point, sizeof arm.point);
        arm.directions = 1;
        arm.heading = (float)(PI / 2);
        arm.interval = 0;
        arm.spacing = 3;
        arm.radius = 9;
        tw_id pattern = 0;
        tw_pattern_info info;
        assert_ok(tw_pattern_create(world, &arm, &pattern));
        run_steps(world, 5);
        assert_ok(tw_pattern_get_info(world, pattern, &info, sizeof info));
        assert_int_equal(info.placed, is_burnt ? 3 : 1);
        tw_world_destroy(world);
    }
}

TEST(a_burnt_wall_is_back_once_it_has_fuel) {
    enum { PAINT, SET_FUEL, REGROW_AWAKE, REGROW_AT_REST, WAYS };
    for (int way = 0; way < WAYS; way++) {
        tw_world* world = make_wall(way == REGROW_AWAKE ? 0.7F : way == REGROW_AT_REST ? 4 : 0);
        const tw_shape shape = door();
        tw_id planks = 0;
        burn(world, shape);
        assert_true(door_is_open(world));
        puff(world, 34, 40);
        assert_ok(tw_ground_get_material(world, 40.25, 32, 0, &planks));
        assert_ok(way == PAINT ? tw_ground_paint(world, &shape, planks) : TW_OK);
        assert_ok(way == SET_FUEL ? tw_fire_set_fuel(world, &shape, 1) : TW_OK);
        assert_saves_and_rolls_back(world, 6 * 60);
        assert_false(door_is_open(world));
        assert_saves_and_rolls_back(world, 30);
        tw_world_destroy(world);
    }
}

TEST(a_wall_without_fuel_still_stands) {
    tw_world* world = make_wall(0);
    const tw_shape shape = door();
    assert_ok(tw_fire_set_fuel(world, &shape, 0));
    assert_false(door_is_open(world) || smoke_passes(world));
    tw_world_destroy(world);
}

TEST(a_wall_burns_away_on_a_client_too) {
    static uint8_t bytes[4096];
    tw_world* server = make_wall(0);
    tw_world* client = make_wall(0);
    uint64_t size = 0;
    burn(server, door());
    puff(client, 37, 32);
    assert_ok(tw_fire_export_changes(server, 0, NULL, bytes, sizeof bytes, &size));
    assert_ok(tw_fire_apply_changes(client, bytes, size));
    assert_true(door_is_open(client) && smoke_passes(client));
    tw_world_destroy(server);
    tw_world_destroy(client);
}

static uint32_t spawn_and_count(tw_world* world, tw_shape shape, double least_x) {
    enum { COUNT = 100 };
    tw_id agents[COUNT];
    tw_agent_def def;
    uint32_t count = 0;
    assert_ok(tw_agent_def_init(&def, sizeof def));
    assert_ok(tw_agent_spawn(world, &def, &shape, 0, COUNT, agents));
    for (int i = 0; i < COUNT; i++) {
        tw_agent_info agent;
        assert_ok(tw_agent_get_info(world, agents[i], &agent, sizeof agent));
        count += agent.position[0] > least_x;
    }
    return count;
}

TEST(agents_stand_where_a_wall_has_burnt_and_not_where_a_floor_has) {
    tw_world* world = make_bare_world();
    paint(world, rect(28, 0, 30, 30), add_planks(world, true, 0));
    assert_int_equal(spawn_and_count(world, rect(20, 10, 30, 20), 28), 0);
    burn(world, rect(28, 0, 30, 30));
    assert_true(spawn_and_count(world, rect(20, 10, 30, 20), 28) > 5);

    add_floor(world, 1, 3, true);
    paint(world, on_layer(rect(0, 0, 40, 40), 1), add_planks(world, false, 0));
    assert_true(spawn_and_count(world, on_layer(rect(20, 10, 30, 20), 1), 28) > 5);
    set_setting(world, "descent_speed", 100);
    burn(world, on_layer(rect(28, 0, 30, 30), 1));
    assert_int_equal(spawn_and_count(world, on_layer(rect(20, 10, 30, 20), 1), 28), 0);
    tw_world_destroy(world);
}

TEST(a_burnt_roof_is_as_open_as_one_that_was_painted_away) {
    tw_world* worlds[2] = {make_bare_world(), make_bare_world()};
    const tw_shape hole = on_layer(circle(32, 32, 7), 1);
    for (int i = 0; i < 2; i++) {
        add_floor(worlds[i], 1, 3, true);
        paint(worlds[i], on_layer(rect(10, 10, 60, 60), 1), add_planks(worlds[i], false, 0));
        puff(worlds[i], 55, 55);
        puff(worlds[i], 12, 12);
    }
    assert_int_equal(hit_between(worlds[0], (double[]){32, 1, 32}, (double[]){32, 9, 32}), TW_HIT_FLOOR);
    assert_ok(tw_fire_stop(worlds[0], light(worlds[0], hole)));
    paint(worlds[1], hole, 0);
    for (int i = 0; i < 2; i++) {
        run_seconds(worlds[i], 2);
        puff(worlds[i], 31, 31);
        run_seconds(worlds[i], 3);
        assert_int_equal(hit_between(worlds[i], (double[]){32, 1, 32}, (double[]){32, 9, 32}), TW_HIT_NONE);
    }
    assert_true(smoke_at(worlds[1], 31, 4, 31) > 0);
    assert_near(smoke_at(worlds[0], 31, 4, 31), smoke_at(worlds[1], 31, 4, 31), 1e-3);
    assert_saves_and_rolls_back(worlds[0], 30);
    tw_world_destroy(worlds[0]);
    tw_world_destroy(worlds[1]);
}

TEST(a_paint_that_runs_out_of_memory_neither_paints_nor_refuels) {
    counting_allocator allocator = {.allowed = -1};
    const tw_world_hooks hooks = hooks_with_allocator(&allocator);
    tw_world* world = cover(make_world_with(SIZE, 1, 60, &hooks), plain_fuel(2, 1));
    const tw_shape shape = circle(32, 32, 10);
    burn(world, shape);
    run_seconds(world, 20);
    assert_ok(tw_checkpoint_save(world, 0));
    const uint64_t hash = hash_of(world);
    tw_result result = TW_ERROR_MEMORY;
    for (int64_t allowed = 0; result == TW_ERROR_MEMORY; allowed++) {
        assert_int_equal(hash_of(world), hash);
        assert_ok(tw_world_trim(world));
        allocator.allowed = allowed;
        result = tw_ground_paint(world, &shape, named(world, "hay"));
        allocator.allowed = -1;
    }
    assert_true(result == TW_OK && allocator.refusals > 0);
    assert_int_equal(fire_stats(world).burnt, 0);
    tw_world_destroy(world);
}

TEST(a_herd_crosses_a_wall_only_once_it_has_burnt) {
    for (int is_burnt = 0; is_burnt < 2; is_burnt++) {
        tw_world* world = make_bare_world();
        paint(world, rect(40, 0, 41, SIZE), add_planks(world, true, 0));
        if (is_burnt) {
            burn(world, rect(40, 0, 41, SIZE));
        }
        tw_flock_def def;
        tw_flock_info info;
        tw_id herd = 0;
        assert_ok(tw_flock_def_preset(&def, sizeof def, TW_FLOCK_HERD));
        def.count = 20;
        def.spawn_shape = TW_SPAWN_SPHERE;
        def.spawn_radius = 3;
        def.spawn_sphere[0] = 32;
        def.home[0] = 60;
        def.home[2] = def.spawn_sphere[2] = 40;
        def.home_radius = 0;
        def.graze_speed = 3;
        memcpy(def.bounds, (double[]){5, -1, 5, SIZE - 5, 9, SIZE - 5}, sizeof def.bounds); /* or it walks around */
        def.fear_hazard = 0;
        assert_ok(tw_flock_create(world, &def, &herd));
        run_seconds(world, 20);
        assert_ok(tw_flock_get_info(world, herd, &info, sizeof info));
        assert_int_equal(info.box[3] > 41, is_burnt);
        tw_world_destroy(world);
    }
}

TEST(regrowth_away_from_walls_is_no_change_of_the_ground) {
    tw_world* world = make_wall(0);
    const tw_shape meadow = rect(4, 4, 6, 6);
    paint(world, meadow, add_planks(world, false, 4));
    const uint64_t changes = stats_of(world).ground_changes;
    burn(world, meadow);
    run_seconds(world, 6);
    assert_int_equal(cell_at(world, 5, 5).state, TW_CELL_IDLE);
    assert_int_equal(stats_of(world).ground_changes, changes);
    tw_world_destroy(world);
}

TEST(a_wall_that_regrows_in_a_forecast_is_no_change_of_the_ground) {
    tw_world* world = make_wall(4);
    burn(world, door());
    paint(world, rect(4, 4, 6, 6), add_material(world, plain_fuel(2, 60)));
    light(world, point(5, 5));
    const uint64_t changes = stats_of(world).ground_changes;
    tw_forecast* forecast = NULL;
    assert_ok(tw_forecast_create(world, NULL, (float[]){70, 70}, 0, 1, 0, 8, &forecast));
    assert_ok(tw_forecast_advance(forecast, UINT32_MAX));
    assert_int_equal(stats_of(world).ground_changes, changes);
    tw_forecast_destroy(forecast);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_burnt_wall_lets_sight_gas_and_splashes_through),
        cmocka_unit_test(a_burnt_wall_lets_patterns_and_hazard_through),
        cmocka_unit_test(a_burnt_wall_is_back_once_it_has_fuel),
        cmocka_unit_test(a_wall_without_fuel_still_stands),
        cmocka_unit_test(a_wall_burns_away_on_a_client_too),
        cmocka_unit_test(agents_stand_where_a_wall_has_burnt_and_not_where_a_floor_has),
        cmocka_unit_test(a_burnt_roof_is_as_open_as_one_that_was_painted_away),
        cmocka_unit_test(a_paint_that_runs_out_of_memory_neither_paints_nor_refuels),
        cmocka_unit_test(a_herd_crosses_a_wall_only_once_it_has_burnt),
        cmocka_unit_test(regrowth_away_from_walls_is_no_change_of_the_ground),
        cmocka_unit_test(a_wall_that_regrows_in_a_forecast_is_no_change_of_the_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
