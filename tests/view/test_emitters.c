#include "fixture.h"

static double area_of_kind(const emitter_list* list, uint32_t kind) {
    double area = 0;
    for (uint32_t index = 0; index < list->count; index++) {
        area += list->items[index].kind == kind ? list->items[index].area : 0;
    }
    return area;
}

static const tw_emitter* only_flame(const tw_view* view) {
    const emitter_list* list = emitters_of(view);
    assert_int_equal(count_kind(list, TW_EMITTER_FLAME), 1);
    const tw_emitter* emitter = list->items;
    while (emitter->kind != TW_EMITTER_FLAME) {
        emitter++;
    }
    return emitter;
}

TEST(emitters_stand_for_every_burning_cell_at_any_distance) {
    tw_world* world = make_field(400, 6);
    ignite_circle(world, 50, 50, 12);
    run_seconds(world, 2);
    const double burning_area = (double)fire_stats_of(world).burning * 0.25;
    uint32_t count_before = UINT32_MAX;
    for (int distance = 5; distance < 2000; distance *= 3) {
        tw_view_def def = default_view();
        def.max_emitters = MOST_EMITTERS;
        tw_view* view = make_view(world, &def);
        look_from(view, 50 + distance, 2, 50, 0);
        const emitter_list* list = emitters_of(view);
        assert_near(area_of_kind(list, TW_EMITTER_FLAME) + area_of_kind(list, TW_EMITTER_GLOW), burning_area, 0.01);
        assert_int_equal(count_kind(list, TW_EMITTER_GLOW), distance > 300 ? list->count : 0);
        assert_int_equal(count_kind(list, TW_EMITTER_SMOKE) > 0, distance < 300);
        assert_true(list->count <= count_before);
        count_before = list->count;
        for (uint32_t index = 0; index < list->count; index++) {
            const double* position = list->items[index].position;
            const tw_fire_cell cell = cell_at(world, position[0], position[2]);
            assert_true(list->items[index].kind == TW_EMITTER_SMOKE ? cell.smoke > 0 : cell.flame > 0);
        }
        look_from(view, 9000, 2, 50, 0);
        assert_int_equal(emitters_of(view)->count, 0);
        tw_view_destroy(view);
    }
    assert_in_range(count_before, 1, 4);
    tw_world_destroy(world);
}

TEST(one_flame_keeps_its_slot_and_follows_the_burn_and_the_wind) {
    tw_world* world = make_field(20, 6);
    paint_rect(world, "dirt", 0, 0, 20, 20);
    paint_rect(world, "fuel", 10, 10, 10.5, 10.5);
    assert_ok(tw_terrain_set(world, 2, 2, (float[]){7, 7, 7, 7}, 0));
    tw_wind_def wind;
    assert_ok(tw_wind_def_init(&wind, sizeof wind));
    wind.velocity[0] = 3;
    wind.gust = 0.8F;
    assert_ok(tw_wind_set_def(world, &wind));
    ignite_circle(world, 10.25, 10.25, 0.2);
    tw_view* view = make_view(world, NULL);
    look_from(view, 8, 9, 8, 0);
    const tw_emitter first = *only_flame(view);
    assert_int_equal(first.change, TW_CHANGE_STARTED);
    assert_near(first.position[1], 7, 1e-6);
    float weakest = 1;
    while (cell_at(world, 10.25, 10.25).flame > 0) {
        look_from(view, 8, 9, 8, 0.1F);
        const tw_emitter* now = only_flame(view);
        float velocity[2];
        assert_ok(tw_wind_get_velocity(world, 10.25, 10.25, velocity));
        assert_int_equal(now->slot, first.slot);
        assert_near(now->intensity, cell_at(world, 10.25, 10.25).flame, 0.04);
        assert_near(now->wind[0], velocity[0], 0.26);
        assert_near(now->wind[1], velocity[1], 0.26);
        weakest = fminf(weakest, now->intensity);
        run_steps(world, 6);
    }
    assert_true(weakest < 0.5);
    look_from(view, 8, 9, 8, 0.1F);
    assert_int_equal(count_kind(emitters_of(view), TW_EMITTER_FLAME), 0);
    assert_int_equal(changes_of(view)->items[0].change, TW_CHANGE_STOPPED);
    tw_view_destroy(view);
    tw_world_destroy(world);
}

/* Applies the changes to a host's copy of the slots, which must then equal the whole list. */
static void mirror_changes(const tw_view* view, tw_emitter* slots, uint32_t slot_count) {
    const emitter_list* changes = changes_of(view);
    for (uint32_t index = 0; index < changes->count; index++) {
        const tw_emitter* change = &changes->items[index];
        assert_true(change->slot < slot_count);
        assert_int_equal(slots[change->slot].area > 0, change->change != TW_CHANGE_STARTED);
        assert_true(change->change == TW_CHANGE_STARTED || change->kind == slots[change->slot].kind);
        slots[change->slot] = change->change == TW_CHANGE_STOPPED ? (tw_emitter){0} : *change;
    }
    const emitter_list* all = emitters_of(view);
    uint32_t running = 0;
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        if (slots[slot].area > 0) {
            slots[slot].change = all->items[running].change;
            assert_memory_equal(&slots[slot], &all->items[running++], sizeof(tw_emitter));
        }
    }
    assert_int_equal(running, all->count);
}

TEST(changes_keep_a_copy_right_through_crowding_and_rollbacks) {
    static const uint32_t caps[] = {0, 3, 40, 300};
    for (uint64_t round = 0; round < 4; round++) {
        uint64_t seed = round + 1;
        tw_world* world = make_field(80, 2);
        tw_view_def def = default_view();
        def.max_emitters = caps[round];
        tw_view* view = make_view(world, &def);
        tw_emitter slots[300] = {0};
        assert_ok(tw_checkpoint_save(world, 0));
        for (int frame = 0; frame < 120; frame++) {
            const double choice = random_between(&seed, 0, 1);
            if (choice < 0.1) {
                const double x = random_between(&seed, 10, 70);
                ignite_circle(world, x, random_between(&seed, 10, 70), 6);
            } else if (choice < 0.2) {
                assert_ok(choice < 0.16 ? tw_checkpoint_save(world, 0) : tw_checkpoint_restore(world, 0));
            }
            run_steps(world, 4);
            look_from(view, frame * 0.6, 2, 40, 0.07F);
            mirror_changes(view, slots, def.max_emitters);
            assert_true(def.max_emitters < 300 || view_stats_of(view).dropped == 0);
        }
        tw_view_destroy(view);
        tw_world_destroy(world);
    }
}

TEST(a_still_world_and_a_shaking_camera_change_nothing) {
    tw_world* world = make_field(100, 6);
    ignite_circle(world, 50, 50, 30);
    tw_view* view = make_view(world, NULL);
    const uint64_t hash = hash_of(world);
    for (int frame = 0; frame < 40; frame++) {
        look_from(view, 50 + 0.2 * sin(frame), 2, 50, 0.02F);
        assert_true(frame < 20 || changes_of(view)->count == 0);
    }
    assert_in_range(view_stats_of(view).emitters, 200, 512);
    assert_true(view_stats_of(view).merge_distance < 20);
    assert_near(area_of_kind(emitters_of(view), TW_EMITTER_FLAME), (double)fire_stats_of(world).burning * 0.25, 0.1);
    assert_int_equal(hash_of(world), hash);
    tw_view_destroy(view);
    tw_world_destroy(world);
}

static void check_emitters_end_at_barrier(tw_world* world) {
    ignite_circle(world, 27, 30, 3);
    run_seconds(world, 8);
    for (int distance = 0; distance < 600; distance += 37) {
        tw_view* view = make_view(world, NULL);
        look_from(view, 35 + distance, 2, 30, 0);
        const emitter_list* list = emitters_of(view);
        assert_true(list->count > 0);
        for (uint32_t index = 0; index < list->count; index++) {
            assert_true(list->items[index].radius > 0);
            assert_true(list->items[index].position[0] + list->items[index].radius <= 30.5001);
        }
        tw_view_destroy(view);
    }
    tw_world_destroy(world);
}

TEST(no_emitter_reaches_into_a_wall) {
    tw_world* world = make_field(60, 20);
    paint_rect(world, "stone_wall", 30.5, 0, 31, 60);
    check_emitters_end_at_barrier(world);
}

TEST(no_emitter_reaches_into_an_obstacle) {
    tw_world* world = make_field(60, 20);
    tw_obstacle_def dike;
    tw_obstacle_def_init(&dike, sizeof dike);
    dike.kind = TW_OBSTACLE_BOX;
    memcpy(dike.position, (double[]){31.5, 1, 30}, sizeof dike.position);
    memcpy(dike.half_size, (float[]){1, 1, 30}, sizeof dike.half_size);
    assert_ok(tw_obstacle_create(world, &dike, NULL));
    check_emitters_end_at_barrier(world);
}

TEST(a_burning_wall_has_its_flames_on_top) {
    tw_world* world = make_field(20, 6);
    tw_material_def fence;
    assert_ok(tw_material_def_init(&fence, sizeof fence));
    strcpy(fence.name, "fence");
    fence.blocks = 1;
    fence.height = 1.5F;
    assert_ok(tw_material_create(world, &fence, NULL));
    paint_rect(world, "fence", 10, 10, 10.5, 10.5);
    ignite_circle(world, 10.25, 10.25, 0.2);
    tw_view* view = make_view(world, NULL);
    look_from(view, 8, 2, 8, 0);
    assert_near(only_flame(view)->position[1], 1.5, 1e-6);
    tw_view_destroy(view);
    tw_world_destroy(world);
}

TEST(objects_and_pattern_flames_are_flames_too) {
    tw_world* world = make_field(100, 6);
    paint_rect(world, "dirt", 0, 0, 100, 100);
    tw_burnable_def cart;
    assert_ok(tw_burnable_def_init(&cart, sizeof cart));
    cart.point[0] = cart.point[1] = 20;
    cart.velocity[0] = 2;
    tw_id id = 0;
    assert_ok(tw_burnable_create(world, &cart, &id));
    assert_ok(tw_burnable_ignite(world, id, NULL, NULL));
    tw_view* view = make_view(world, NULL);
    for (int frame = 1; frame <= 10; frame++) {
        run_steps(world, 15);
        look_from(view, 22, 2, 25, 0.25F);
        assert_int_equal(only_flame(view)->object, id);
        assert_int_equal(only_flame(view)->change, frame == 1 ? TW_CHANGE_STARTED : TW_CHANGE_UPDATED);
        assert_near(only_flame(view)->position[0], 20 + 0.5 * frame, 0.01);
    }
    assert_ok(tw_burnable_destroy(world, id));
    tw_flame_def flame;
    assert_ok(tw_flame_def_init(&flame, sizeof flame));
    flame.point[0] = flame.point[1] = 30.3;
    assert_ok(tw_flame_place(world, &flame, NULL));
    run_seconds(world, 1);
    look_from(view, 22, 2, 25, 1);
    assert_near(only_flame(view)->position[2], 30.3, 1e-9);
    assert_near(only_flame(view)->intensity, 1, 1e-6);
    assert_int_equal(view_stats_of(view).lights, 1);
    tw_view_destroy(view);
    tw_world_destroy(world);
}

TEST(embers_come_only_from_materials_that_throw_them_and_kinds_can_be_left_out) {
    tw_world* world = make_field(40, 6);
    paint_rect(world, "forest", 20, 0, 40, 40);
    ignite_circle(world, 20, 20, 8);
    tw_view_def def = default_view();
    def.kinds = 1U << TW_EMITTER_EMBERS;
    tw_view* view = make_view(world, &def);
    look_from(view, 20, 2, 20, 0);
    const emitter_list* list = emitters_of(view);
    assert_true(list->count > 0);
    for (uint32_t index = 0; index < list->count; index++) {
        assert_int_equal(list->items[index].kind, TW_EMITTER_EMBERS);
        assert_true(list->items[index].position[0] > 20);
    }
    tw_view_destroy(view);
    tw_world_destroy(world);
}

TEST(bad_input_is_refused) {
    tw_world* world = make_field(20, 6);
    tw_view_def def = default_view();
    tw_view* view = NULL;
    def.flicker = 2;
    assert_refused(world, tw_view_create(world, &def, &view), TW_ERROR_ARGUMENT, "flicker");
    view = make_view(world, NULL);
    assert_refused(world, tw_view_update(view, (double[]){0, NAN, 0}, 0), TW_ERROR_ARGUMENT, "camera");
    assert_refused(world, tw_view_update(view, (double[]){0, 0, 0}, -1), TW_ERROR_ARGUMENT, "seconds");
    def = default_view();
    def.max_lights = 3;
    assert_refused(world, tw_view_set_def(view, &def), TW_ERROR_ARGUMENT, "fixed");
    assert_int_equal(tw_view_update(NULL, (double[]){0, 0, 0}, 0), TW_ERROR_ARGUMENT);
    tw_world_destroy(world);
    tw_view_destroy(view);
}

TEST(running_out_of_memory_loses_and_leaks_nothing) {
    counting_allocator allocator = {.allowed = -1};
    const tw_world_hooks hooks = hooks_with_allocator(&allocator);
    tw_world* world = make_world_with(60, 1, 60, &hooks);
    ignite_circle(world, 30, 30, 10);
    tw_view* model = make_view(world, NULL);
    look_from(model, 30, 2, 30, 1);
    const int64_t bytes_before = allocator.live_bytes;
    tw_result result = TW_ERROR_MEMORY;
    for (int64_t allowed = 0; result != TW_OK; allowed++) {
        allocator.allowed = allowed;
        tw_view* view = NULL;
        result = tw_view_create(world, NULL, &view);
        result = result == TW_OK ? tw_view_update(view, (double[]){30, 2, 30}, 1) : result;
        assert_true(result == TW_OK || result == TW_ERROR_MEMORY);
        allocator.allowed = -1;
        if (view) {
            look_from(view, 30, 2, 30, 1);
            assert_int_equal(view_stats_of(view).emitters, view_stats_of(model).emitters);
        }
        tw_view_destroy(view);
        assert_int_equal(allocator.live_bytes, bytes_before);
    }
    allocator.allowed = 0;
    look_from(model, 30, 2, 30, 1);
    tw_view_destroy(model);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(emitters_stand_for_every_burning_cell_at_any_distance),
        cmocka_unit_test(one_flame_keeps_its_slot_and_follows_the_burn_and_the_wind),
        cmocka_unit_test(changes_keep_a_copy_right_through_crowding_and_rollbacks),
        cmocka_unit_test(a_still_world_and_a_shaking_camera_change_nothing),
        cmocka_unit_test(no_emitter_reaches_into_a_wall),
        cmocka_unit_test(no_emitter_reaches_into_an_obstacle),
        cmocka_unit_test(a_burning_wall_has_its_flames_on_top),
        cmocka_unit_test(objects_and_pattern_flames_are_flames_too),
        cmocka_unit_test(embers_come_only_from_materials_that_throw_them_and_kinds_can_be_left_out),
        cmocka_unit_test(bad_input_is_refused),
        cmocka_unit_test(running_out_of_memory_loses_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
