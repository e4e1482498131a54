#include "fixture.h"

enum { CELLS = 140, MOST_RECTS = 256 };

/* A host's texture, which gets only the dirty rectangles. */
typedef struct texture {
    tw_burn_map* map;
    tw_burn_map_def def;
    tw_burn_texel texels[CELLS * CELLS];
} texture;

static void open_texture(texture* copy, const tw_world* world, uint32_t cells_per_texel, uint32_t first,
                         uint32_t side) {
    assert_ok(tw_burn_map_def_init(&copy->def, sizeof copy->def));
    copy->def.cells_per_texel = cells_per_texel;
    copy->def.column = copy->def.row = first;
    copy->def.width = copy->def.height = side;
    assert_ok(tw_burn_map_create(world, &copy->def, &copy->map));
    memset(copy->texels, 0xAB, sizeof copy->texels);
}

/* Returns the number of texels that it copied. */
static uint32_t upload(texture* copy) {
    tw_texel_rect rects[MOST_RECTS];
    uint32_t count = 0;
    uint32_t area = 0;
    assert_ok(tw_burn_map_read_dirty(copy->map, 0, MOST_RECTS, rects, sizeof rects[0], &count));
    for (uint32_t index = 0; index < count; index++) {
        const tw_texel_rect* a = &rects[index];
        assert_ok(tw_burn_map_read(copy->map, a, copy->texels + a->y * CELLS + a->x, CELLS * sizeof(tw_burn_texel)));
        area += a->width * a->height;
        for (const tw_texel_rect* b = rects; b < a; b++) {
            assert_true(a->x >= b->x + b->width || b->x >= a->x + a->width || a->y >= b->y + b->height ||
                        b->y >= a->y + a->height);
        }
    }
    return area;
}

static void assert_matches_cells(const texture* copy, const tw_world* world) {
    static tw_fire_look looks[CELLS * CELLS];
    tw_cell_block block;
    assert_ok(tw_cell_block_init(world, &block, sizeof block));
    assert_ok(tw_fire_read_looks(world, &block, looks, sizeof looks[0], 0));
    const uint32_t side = copy->def.cells_per_texel;
    for (uint32_t index = 0; index < copy->def.width * copy->def.height; index++) {
        const uint32_t x = copy->def.column + index % copy->def.width * side;
        const uint32_t z = copy->def.row + index / copy->def.width * side;
        tw_fire_look most = {0};
        double charred = 0;
        double wetness = 0;
        for (uint32_t row = z; row < z + side && row < CELLS; row++) {
            for (uint32_t column = x; column < x + side && column < CELLS; column++) {
                const tw_fire_look look = looks[row * CELLS + column];
                most.heat = look.heat > most.heat ? look.heat : most.heat;
                most.flame = look.flame > most.flame ? look.flame : most.flame;
                charred += look.charred;
                wetness += look.wetness;
            }
        }
        const tw_burn_texel texel = copy->texels[index / copy->def.width * CELLS + index % copy->def.width];
        const double rounding = side > 32 ? 1.999 : 0.9999;
        assert_int_equal(texel.heat, most.heat);
        assert_int_equal(texel.flame, most.flame);
        assert_near(texel.charred, charred / (side * side), rounding);
        assert_near(texel.wetness, wetness / (side * side), rounding);
    }
}

static void meddle(tw_world* world, uint64_t* seed) {
    const double x = random_between(seed, 5, 65);
    const double z = random_between(seed, 5, 65);
    tw_shape shape;
    assert_ok(tw_shape_circle(&shape, sizeof shape, x, z, 9));
    switch (random_bits(seed) % 12) {
    case 0:
    case 1:
        ignite_circle(world, x, z, 3);
        break;
    case 2:
        assert_ok(tw_fire_douse(world, &shape, 2));
        break;
    case 3:
        paint_rect(world, "fuel", x - 9, z - 9, x + 9, z + 9);
        break;
    case 4:
        assert_ok(tw_checkpoint_save(world, (uint32_t)x % 2));
        break;
    case 5:
        assert_ok(tw_checkpoint_restore(world, (uint32_t)x % 2));
        break;
    default:
        run_steps(world, 1 + (uint32_t)x / 2);
    }
}

TEST(dirty_rectangles_keep_a_texture_equal_to_the_cells) {
    static const uint32_t layouts[][3] = {{1, 0, CELLS}, {1, 37, 70}, {4, 20, 40},
                                          {32, 32, 3},   {64, 0, 3},  {256, 0, 1}};
    static texture copies[6];
    for (uint64_t seed = 1; seed < 3; seed++) {
        tw_world* world = make_field(CELLS / 2.0, 2);
        tw_param_value regrowth = {.numbers = {seed == 1 ? 0 : 3}, .count = 1};
        assert_ok(tw_object_set_param(world, "material", tw_id_from_name("fuel"), "regrow_time", &regrowth));
        assert_ok(tw_checkpoint_save(world, 0));
        assert_ok(tw_checkpoint_save(world, 1));
        for (int index = 0; index < 6; index++) {
            open_texture(&copies[index], world, layouts[index][0], layouts[index][1], layouts[index][2]);
        }
        uint64_t dice = seed;
        for (int frame = 0; frame < 150; frame++) {
            meddle(world, &dice);
            for (int index = 0; index < 6; index++) {
                assert_ok(tw_burn_map_update(copies[index].map));
                upload(&copies[index]);
                assert_matches_cells(&copies[index], world);
            }
        }
        for (int index = 0; index < 6; index++) {
            tw_burn_map_destroy(copies[index].map);
        }
        tw_world_destroy(world);
    }
}

TEST(only_what_changed_is_dirty) {
    static texture copy;
    tw_world* world = make_field(CELLS / 2.0, 1);
    paint_rect(world, "dirt", 0, 0, 70, 70);
    paint_rect(world, "fuel", 20, 20, 22, 22);
    open_texture(&copy, world, 1, 0, CELLS);
    assert_ok(tw_burn_map_update(copy.map));
    assert_int_equal(upload(&copy), CELLS * CELLS);
    ignite_circle(world, 21, 21, 3);
    assert_ok(tw_burn_map_update(copy.map));
    assert_in_range(upload(&copy), 16, 64);
    run_seconds(world, 30);
    assert_ok(tw_checkpoint_save(world, 0));
    assert_ok(tw_burn_map_update(copy.map));
    upload(&copy);
    assert_int_equal(copy.texels[42 * CELLS + 42].charred, 255);
    run_steps(world, 5);
    assert_ok(tw_checkpoint_restore(world, 0));
    assert_ok(tw_burn_map_update(copy.map));
    assert_int_equal(upload(&copy), 0);

    copy.def.column = 40;
    assert_ok(tw_burn_map_set_def(copy.map, &copy.def));
    assert_ok(tw_burn_map_update(copy.map));
    assert_int_equal(upload(&copy), CELLS * CELLS);
    assert_matches_cells(&copy, world);
    tw_burn_map_destroy(copy.map);
    tw_world_destroy(world);
}

TEST(a_map_and_a_view_follow_a_load_of_another_world) {
    static texture copy;
    tw_world* worlds[3] = {make_field(CELLS / 2.0, 1), make_field(CELLS / 2.0, 1), make_world(0)};
    ignite_circle(worlds[0], 20, 20, 3);
    ignite_circle(worlds[1], 22, 50, 3);
    run_seconds(worlds[0], 5);
    run_seconds(worlds[1], 5);
    open_texture(&copy, worlds[0], 1, 0, CELLS);
    tw_view* view = make_view(worlds[0], NULL);
    for (int index = 0; index < 3; index++) {
        static uint8_t bytes[1 << 22];
        uint64_t size = 0;
        assert_ok(tw_snapshot_save(worlds[index], bytes, sizeof bytes, &size));
        assert_ok(tw_snapshot_load(worlds[0], bytes, size));
        assert_ok(tw_burn_map_update(copy.map));
        upload(&copy);
        look_from(view, 20, 2, 35, 1);
        assert_int_equal(copy.texels[40 * CELLS + 40].charred, index == 0 ? 255 : 0);
        assert_int_equal(copy.texels[100 * CELLS + 44].charred, index == 1 ? 255 : 0);
        const emitter_list* list = emitters_of(view);
        assert_int_equal(list->count > 0, index < 2);
        for (uint32_t slot = 0; slot < list->count; slot++) {
            assert_int_equal(list->items[slot].position[2] > 35, index == 1);
        }
    }
    tw_view_destroy(view);
    tw_burn_map_destroy(copy.map);
    for (int index = 0; index < 3; index++) {
        tw_world_destroy(worlds[index]);
    }
}

TEST(a_map_of_8_km_takes_memory_only_where_it_burns) {
    counting_allocator allocator = {.allowed = -1};
    const tw_world_hooks hooks = hooks_with_allocator(&allocator);
    tw_world* world = make_world_with(8000, 1, 60, &hooks);
    ignite_circle(world, 7000, 6000, 10);
    const int64_t bytes_before = allocator.live_bytes;
    tw_burn_map_def def;
    assert_ok(tw_burn_map_def_fit(world, 100000, &def, sizeof def));
    assert_int_equal(def.cells_per_texel, 2);
    assert_int_equal(def.width, 8000);
    tw_burn_map* map = NULL;
    assert_ok(tw_burn_map_create(world, &def, &map));
    tw_result result = TW_PARTIAL;
    for (int round = 0; result == TW_PARTIAL; round++) {
        allocator.allowed = round;
        result = tw_burn_map_update(map);
    }
    assert_ok(result);
    tw_burn_texel texel;
    assert_ok(tw_burn_map_read(map, &(tw_texel_rect){7000, 6000, 1, 1}, &texel, 0));
    assert_true(texel.flame > 0);
    assert_in_range(allocator.live_bytes - bytes_before, 1, 40000);
    tw_burn_map_destroy(map);
    assert_int_equal(allocator.live_bytes, bytes_before);
    tw_world_destroy(world);
}

static bool ground_has_changed(const tw_world* world, uint64_t* seen) {
    const uint64_t before = *seen;
    *seen = stats_of(world).ground_changes;
    return *seen > before;
}

TEST(a_change_of_ground_is_counted_and_a_rollback_only_if_it_undoes_one) {
    tw_world* world = make_field(20, 1);
    uint64_t seen = stats_of(world).ground_changes;
    assert_ok(tw_checkpoint_save(world, 0));
    ignite_circle(world, 10, 10, 3);
    run_seconds(world, 2);
    assert_ok(tw_checkpoint_restore(world, 0));
    assert_false(ground_has_changed(world, &seen));
    paint_rect(world, "dirt", 0, 0, 5, 5);
    assert_true(ground_has_changed(world, &seen));
    assert_ok(tw_checkpoint_save(world, 1));
    assert_ok(tw_terrain_set(world, 2, 2, (float[]){1, 2, 3, 4}, 0));
    assert_true(ground_has_changed(world, &seen));
    for (uint32_t round = 0; round < 6; round++) {
        assert_ok(tw_checkpoint_restore(world, round / 2 % 2));
        assert_int_equal(ground_has_changed(world, &seen), round % 2 == 0);
    }
    tw_world_destroy(world);
}

TEST(the_definitions_are_reached_by_name) {
    static const char* const names[][2] = {{"view", "flicker"}, {"burn_map", "width"}, {"debug", "radius"}};
    static const double defaults[] = {0.25, 256, 50};
    const uint32_t sizes[] = {sizeof(tw_view_def), sizeof(tw_burn_map_def), sizeof(tw_debug_def)};
    for (int index = 0; index < 3; index++) {
        uint64_t def[TW_MAX_DEF_SIZE / sizeof(uint64_t)];
        tw_param_value value;
        assert_ok(tw_def_init(names[index][0], def, sizes[index]));
        assert_ok(tw_def_get_param(names[index][0], def, names[index][1], &value, NULL));
        assert_near(value.numbers[0], defaults[index], 0);
    }
}

TEST(bad_input_is_refused) {
    tw_world* world = make_world(8000);
    tw_burn_map_def def;
    tw_burn_map* map = NULL;
    assert_refused(world, tw_burn_map_def_fit(world, 62, &def, sizeof def), TW_ERROR_ARGUMENT, "at least 63");
    assert_ok(tw_burn_map_def_fit(world, 63, &def, sizeof def));
    def.column = 5;
    assert_refused(world, tw_burn_map_create(world, &def, &map), TW_ERROR_ARGUMENT, "multiples");
    def.cells_per_texel = 5;
    assert_refused(world, tw_burn_map_create(world, &def, &map), TW_ERROR_ARGUMENT, "cells_per_texel is 5");
    assert_ok(tw_burn_map_create(world, NULL, &map));
    tw_burn_texel texels[4];
    assert_refused(world, tw_burn_map_read(map, &(tw_texel_rect){UINT32_MAX, 0, 2, 1}, texels, 0), TW_ERROR_ARGUMENT,
                   "inside");
    assert_refused(world, tw_burn_map_read(map, &(tw_texel_rect){0, 0, 2, 2}, texels, 4), TW_ERROR_ARGUMENT, "stride");
    tw_burn_map_destroy(map);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dirty_rectangles_keep_a_texture_equal_to_the_cells),
        cmocka_unit_test(only_what_changed_is_dirty),
        cmocka_unit_test(a_map_and_a_view_follow_a_load_of_another_world),
        cmocka_unit_test(a_map_of_8_km_takes_memory_only_where_it_burns),
        cmocka_unit_test(a_change_of_ground_is_counted_and_a_rollback_only_if_it_undoes_one),
        cmocka_unit_test(the_definitions_are_reached_by_name),
        cmocka_unit_test(bad_input_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
