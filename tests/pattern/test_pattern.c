#include "support/scenery.h"

enum { MOST = 8192 };

typedef struct flame_list {
    tw_flame items[MOST];
    uint32_t count;
} flame_list;

static flame_list flames;

static uint32_t read_flames(const tw_world* world) {
    assert_ok(tw_flame_read(world, 0, MOST, flames.items, sizeof(tw_flame), &flames.count));
    return flames.count;
}

static tw_world* make_arena(const char* material) {
    tw_world* world = scenery_world(100, 0.5, material);
    scenery_set(world, "flame_settings", 0, "max_flames", MOST);
    return world;
}

/* At the middle of the arena, with a ring in each step and flames that stay. */
static tw_pattern_def quick(uint32_t kind) {
    tw_pattern_def def;
    tw_pattern_def_init(&def, sizeof def);
    def.kind = kind;
    def.point[0] = 50;
    def.point[1] = 50;
    def.interval = 0;
    def.flame_lifetime = 100;
    return def;
}

static tw_id start(tw_world* world, const tw_pattern_def* def) {
    tw_id pattern = 0;
    assert_ok(tw_pattern_create(world, def, &pattern));
    return pattern;
}

static uint32_t cast(tw_world* world, const tw_pattern_def* def) {
    start(world, def);
    run_steps(world, (uint32_t)(def->radius / def->spacing) + 2);
    return read_flames(world);
}

static double distance_of(const tw_flame* flame) {
    return hypot(flame->position[0] - 50, flame->position[2] - 50);
}

/* Radians clockwise from +z. */
static double bearing_of(const tw_flame* flame) {
    return fmod(atan2(flame->position[0] - 50, flame->position[2] - 50) + 4 * M_PI + 1e-5, 2 * M_PI) - 1e-5;
}

static int direction_of(const tw_flame* flame) {
    return (int)lround(bearing_of(flame) / (M_PI / 4)) % 8;
}

TEST(the_defaults_place_8_flames_every_one_and_a_half_seconds_out_to_30_m) {
    tw_world* world = scenery_world(100, 0.5, "dirt");
    assert_ok(tw_terrain_set(world, 2, 2, (float[]){0, 20, 0, 20}, 0));
    tw_pattern_def def;
    tw_pattern_def_init(&def, sizeof def);
    def.point[0] = 50;
    def.point[1] = 50;
    def.owner = 42;
    const tw_id pattern = start(world, &def);
    for (uint32_t ring = 1; ring <= 25; ring++) {
        run_seconds(world, 1.5);
        assert_int_equal(read_flames(world), 8 * (ring < 4 ? ring : 4));
        for (uint32_t arm = 0; arm < 8; arm++) {
            const tw_flame* flame = &flames.items[flames.count - 8 + arm];
            assert_true(flame->id == 8 * ring - 7 + arm && flame->pattern == pattern && flame->owner == 42);
            assert_true(flame->kind == TW_FLAME_GROUND && flame->lifetime == 6 && flame->born_at == 1.5 * (ring - 1));
            assert_near(distance_of(flame), 1.2 * ring, 1e-4);
            assert_near(bearing_of(flame), arm * M_PI / 4, 1e-5);
            assert_near(flame->position[1], flame->position[0] / 5, 1e-4);
        }
    }
    run_seconds(world, 6);
    assert_int_equal(read_flames(world), 0);
    assert_refused(world, tw_pattern_stop(world, pattern), TW_ERROR_NOT_FOUND, "pattern");
    tw_fire_stats stats;
    assert_ok(tw_fire_get_stats(world, &stats, sizeof stats));
    assert_int_equal(stats.fires, 0);
    tw_world_destroy(world);
}

TEST(a_direction_s_chance_is_its_weight_over_the_largest) {
    tw_world* world = make_arena("dirt");
    tw_pattern_def def = quick(TW_PATTERN_DIRECTIONAL);
    const float weights[8] = {1, 3, 2, 1, 0, 1, 1, 2};
    memcpy(def.weights, weights, sizeof weights);
    def.weight_count = 8;
    def.spacing = 0.05F;
    def.radius = 40;
    def.flame_radius = 0;
    cast(world, &def);
    double shares[8] = {0};
    for (uint32_t i = 0; i < flames.count; i++) {
        shares[direction_of(&flames.items[i])] += 1.0 / 800;
    }
    for (int i = 0; i < 8; i++) {
        assert_near(shares[i], weights[i] / 3, i == 1 || i == 4 ? 1e-9 : 0.05);
    }
    tw_world_destroy(world);
}

TEST(bad_definitions_are_refused) {
    tw_world* world = make_arena("dirt");
    tw_pattern_def def = quick(TW_PATTERN_DIRECTIONAL);
    def.weight_count = 8;
    assert_refused(world, tw_pattern_create(world, &def, NULL), TW_ERROR_ARGUMENT, "all zero");
    def.weights[0] = 1;
    def.weight_count = 7;
    assert_refused(world, tw_pattern_create(world, &def, NULL), TW_ERROR_ARGUMENT, "too few: 7 for 8");
    def.weight_count = 9;
    assert_refused(world, tw_pattern_create(world, &def, NULL), TW_ERROR_ARGUMENT, "too many: 9 for 8");
    def.weight_count = 1000;
    assert_refused(world, tw_pattern_create(world, &def, NULL), TW_ERROR_ARGUMENT, "weights");
    def = quick(TW_PATTERN_CUSTOM);
    assert_refused(world, tw_pattern_create(world, &def, NULL), TW_ERROR_ARGUMENT, "custom");
    def = quick(TW_PATTERN_RADIAL);
    def.radius = 1;
    assert_refused(world, tw_pattern_create(world, &def, NULL), TW_ERROR_ARGUMENT, "spacing");
    def.point[0] = -1;
    assert_refused(world, tw_pattern_create(world, &def, NULL), TW_ERROR_ARGUMENT, "off the ground");
    assert_refused(world, tw_pattern_bind(world, NULL, NULL, NULL), TW_ERROR_ARGUMENT, "name");
    tw_world_destroy(world);
    world = scenery_world(500, 0.05, "dirt");
    def = quick(TW_PATTERN_RADIAL);
    def.radius = 200;
    def.flame_radius = 10;
    assert_refused(world, tw_pattern_create(world, &def, NULL), TW_ERROR_LIMIT, "cells within 10 s");
    def.interval = 1.5F;
    start(world, &def);
    run_steps(world, 2);
    assert_true(stats_of(world).bytes_in_use < 4000000);
    tw_world_destroy(world);
}

TEST(an_ellipse_lies_along_its_heading) {
    tw_world* world = make_arena("dirt");
    tw_pattern_def def = quick(TW_PATTERN_ELLIPSE);
    def.heading = 1;
    def.aspect = 0.6F;
    def.directions = 24;
    assert_true(cast(world, &def) > 550);
    for (uint32_t i = 0; i < flames.count; i++) {
        const tw_flame* flame = &flames.items[i];
        const double angle = bearing_of(flame) - 1;
        assert_near(distance_of(flame) * hypot(cos(angle), sin(angle) / 0.6), 1.2 * (flame->born_at * 60 + 1), 1e-3);
    }
    tw_world_destroy(world);
}

TEST(a_spiral_turns_and_a_walk_takes_even_steps) {
    tw_world* world = make_arena("dirt");
    tw_pattern_def def = quick(TW_PATTERN_SPIRAL);
    def.directions = 1;
    def.twist = 0.2F;
    assert_int_equal(cast(world, &def), 25);
    for (uint32_t i = 0; i < 25; i++) {
        assert_near(bearing_of(&flames.items[i]), 0.2 * i, 1e-5);
    }
    assert_ok(tw_fire_put_out(world, 0));
    def.kind = TW_PATTERN_RANDOM_WALK;
    def.wander = 1.2F;
    assert_int_equal(cast(world, &def), 25);
    for (uint32_t i = 1; i < 25; i++) {
        const double* to = flames.items[i].position;
        const double* from = flames.items[i - 1].position;
        assert_near(hypot(to[0] - from[0], to[2] - from[2]), 1.2, 1e-4);
    }
    assert_near(distance_of(&flames.items[24]), 30 * sin(1.2) / 1.2, 4);
    tw_world_destroy(world);
}

TEST(noise_covers_about_its_share) {
    const float covers[] = {0, 0.2F, 0.5F, 0.8F, 1};
    for (int i = 0; i < 5; i++) {
        tw_world* world = make_arena("dirt");
        tw_pattern_def def = quick(TW_PATTERN_NOISE);
        def.directions = 12;
        def.radius = 48;
        def.noise_size = 2;
        def.noise_cover = covers[i];
        assert_near(cast(world, &def) / 480.0, covers[i], i % 4 == 0 ? 0 : 0.07);
        tw_world_destroy(world);
    }
}

TEST(no_kind_lights_a_spot_twice) {
    for (uint32_t kind = TW_PATTERN_RADIAL; kind < TW_PATTERN_CUSTOM; kind++) {
        tw_world* world = make_arena("dirt");
        tw_pattern_def def = quick(kind);
        def.directions = 32;
        def.wander = M_PI;
        def.weight_count = 32;
        for (int i = 0; i < 32; i++) {
            def.weights[i] = 1 + i % 2;
        }
        assert_in_range(cast(world, &def), 100, 790);
        for (uint32_t i = 0; i < flames.count; i++) {
            for (uint32_t j = 0; j < i; j++) {
                const double* a = flames.items[i].position;
                const double* b = flames.items[j].position;
                assert_true(hypot(a[0] - b[0], a[2] - b[2]) > 0.597);
            }
        }
        tw_world_destroy(world);
    }
}

TEST(arms_stop_at_walls_obstacles_cliffs_and_edges_and_skip_water) {
    tw_world* world = make_arena("dirt");
    static float heights[101][101];
    for (int i = 0; i < 101 * 101; i++) {
        heights[i / 101][i % 101] = i / 101 < 35 && abs(i % 101 - 50) < 5 ? -5 : 0;
    }
    assert_ok(tw_terrain_set(world, 101, 101, heights[0], 0));
    scenery_wall(world, 47, 60.2, 53, 60.2);
    scenery_wall(world, 53, 59, 59, 53);
    tw_obstacle_def rock;
    tw_obstacle_def_init(&rock, sizeof rock);
    memcpy(rock.position, (double[]){70, 0, 50}, sizeof rock.position);
    assert_ok(tw_obstacle_create(world, &rock, NULL));
    scenery_paint(world, scenery_rect(35, 48, 40, 52), "water");
    tw_pattern_def def = quick(TW_PATTERN_RADIAL);
    def.radius = 60;
    cast(world, &def);
    int counts[8] = {0};
    for (uint32_t i = 0; i < flames.count; i++) {
        counts[direction_of(&flames.items[i])]++;
    }
    const int expected[8] = {8, 6, 15, 50, 12, 50, 41 - 4, 50};
    for (int i = 0; i < 8; i++) {
        assert_near(counts[i], expected[i], i == 1);
    }
    tw_world_destroy(world);
}

TEST(on_a_floor_it_stops_at_the_edge) {
    tw_world* world = make_arena("dirt");
    scenery_floor(world, 1, 4, true);
    tw_shape terrace = scenery_circle(50, 50, 9);
    terrace.layer = 1;
    scenery_paint(world, terrace, "dirt");
    tw_pattern_def def = quick(TW_PATTERN_RADIAL);
    def.layer = 1;
    assert_int_equal(cast(world, &def), 8 * 7);
    assert_true(flames.items[0].position[1] == 4 && flames.items[0].layer == 1);
    tw_world_destroy(world);
}

TEST(flames_light_fuel_if_told_to_and_always_write_hazard) {
    for (uint32_t lights = 0; lights < 2; lights++) {
        tw_world* world = make_arena("dry_grass");
        tw_pattern_def def = quick(TW_PATTERN_RADIAL);
        def.lights_fuel = lights;
        def.owner = 6;
        cast(world, &def);
        run_seconds(world, 1);
        tw_fire_cell cell;
        assert_ok(tw_fire_get_cell(world, 50, 80, 0, &cell, sizeof cell));
        assert_true((cell.state == TW_CELL_BURNING) == lights && cell.owner == 6 * lights);
        tw_hazard_info hazard;
        assert_ok(tw_hazard_get_info(world, 50, 80, 0, &hazard, sizeof hazard));
        assert_true(hazard.level == 1);
        tw_world_destroy(world);
    }
}

static tw_id add_burnable(tw_world* world, uint32_t kind, double x, double z) {
    tw_burnable_def def;
    tw_burnable_def_init(&def, sizeof def);
    def.kind = kind;
    def.point[0] = x;
    def.point[1] = z;
    def.radius = 0.1F;
    tw_id id = 0;
    assert_ok(tw_burnable_create(world, &def, &id));
    return id;
}

TEST(a_flame_lights_what_it_lands_on_and_takes_its_type) {
    tw_world* world = make_arena("dirt");
    const tw_id targets[] = {add_burnable(world, TW_BURNABLE_TREE, 50, 56),
                             add_burnable(world, TW_BURNABLE_CRATE, 62, 50),
                             add_burnable(world, TW_BURNABLE_TREE, 31.5, 50)};
    tw_obstacle_def trunk;
    tw_obstacle_def_init(&trunk, sizeof trunk);
    memcpy(trunk.position, (double[]){31.5, 0.3, 50}, sizeof trunk.position);
    trunk.radius = 0.1F;
    assert_ok(tw_obstacle_create(world, &trunk, NULL));
    const tw_pattern_def def = quick(TW_PATTERN_RADIAL);
    cast(world, &def);
    uint32_t found = 0;
    for (uint32_t i = 0; i < flames.count; i++) {
        if (flames.items[i].kind != TW_FLAME_GROUND) {
            assert_true(found < 3 && flames.items[i].burnable == targets[found]);
            assert_int_equal(flames.items[i].kind, found == 1 ? TW_FLAME_OBJECT : TW_FLAME_TREE);
            tw_burnable_info info;
            assert_ok(tw_burnable_get_info(world, targets[found++], &info, sizeof info));
            assert_true(info.state == TW_BURNABLE_STATE_BURNING && info.fire == flames.items[i].fire);
        }
    }
    assert_int_equal(found, 3);
    tw_world_destroy(world);
}

TEST(no_arm_passes_a_thin_wall_a_plate_or_a_house_and_every_arm_passes_a_curb) {
    for (int barrier = 0; barrier < 5; barrier++) {
        tw_world* world = make_arena("dirt");
        if (barrier < 3) {
            scenery_wall_of_height(world, scenery_rect(55, 0, 55.5, 100), barrier == 0 ? 0.2F : 2);
        } else if (barrier == 3) {
            scenery_box(world, (double[]){55, 1, 50}, 0, 1, 50);
        } else {
            const tw_id house = add_burnable(world, TW_BURNABLE_BUILDING, 65, 50);
            scenery_set(world, "burnable", house, "radius", 10);
        }
        tw_pattern_def def = quick(TW_PATTERN_RADIAL);
        def.spacing = 1;
        def.directions = 4;
        def.mask = barrier == 1 ? 2 : 1;
        cast(world, &def);
        double farthest = 0;
        for (uint32_t i = 0; i < flames.count; i++) {
            farthest = fmax(farthest, flames.items[i].position[0]);
        }
        assert_near(farthest, barrier < 2 ? 80 : barrier == 4 ? 55 : 54, 0.02);
        tw_world_destroy(world);
    }
}

TEST(a_burst_deeper_in_a_barrier_than_its_spacing_comes_out_of_the_nearer_side) {
    for (int is_painted = 0; is_painted < 2; is_painted++) {
        tw_world* world = make_arena("dirt");
        if (is_painted) {
            scenery_paint(world, scenery_rect(48, 0, 58, 100), "stone_wall");
        } else {
            scenery_box(world, (double[]){53, 1, 50}, 5, 1, 50);
        }
        tw_pattern_def def = quick(TW_PATTERN_RADIAL);
        def.radius = 12;
        assert_int_equal(cast(world, &def), 9 + 2 * 8);
        for (uint32_t i = 0; i < flames.count; i++) {
            assert_true(flames.items[i].position[0] < 48);
        }
        tw_world_destroy(world);
    }
}

TEST(a_burst_on_a_wall_stays_on_its_side_and_one_in_its_caster_passes_out) {
    for (int i = 0; i < 5; i++) {
        tw_world* world = make_arena("dry_grass");
        if (i < 2) {
            scenery_paint(world, scenery_rect(49.5, 0, 50.5, 100), "stone_wall");
        } else if (i < 4) {
            scenery_box(world, (double[]){50, 1, 50}, 0.5F, 1, 50);
        } else {
            scenery_set(world, "obstacle", scenery_box(world, (double[]){49.6, 1, 50}, 0, 0, 0), "kind",
                        TW_OBSTACLE_SPHERE);
        }
        tw_pattern_def def = quick(TW_PATTERN_RADIAL);
        def.point[0] = i % 2 ? 50.4 : 49.6;
        def.flame_radius = 3;
        def.radius = 6;
        cast(world, &def);
        uint32_t sides[2] = {0};
        for (uint32_t k = 0; k < flames.count; k++) {
            sides[flames.items[k].position[0] > 50]++;
        }
        assert_true(sides[i % 2] >= 15);
        assert_int_equal(sides[1 - i % 2], i == 4 ? 15 : 0);
        tw_fire_cell beyond;
        assert_ok(tw_fire_get_cell(world, i % 2 ? 49.2 : 50.8, 50, 0, &beyond, sizeof beyond));
        assert_int_equal(beyond.ignited_at >= 0, i == 4);
        tw_world_destroy(world);
    }
}

static tw_result place_flame(tw_world* world, uint32_t layer, double x, double z, tw_id* out_id) {
    tw_flame_def def;
    tw_flame_def_init(&def, sizeof def);
    def.layer = layer;
    def.point[0] = x;
    def.point[1] = z;
    return tw_flame_place(world, &def, out_id);
}

TEST(a_flame_falls_with_its_floor_and_goes_out_under_water_a_wall_or_an_obstacle) {
    for (int way = 0; way < 4; way++) {
        tw_world* world = make_arena("dirt");
        const tw_shape area = scenery_circle(50, 50, 3);
        scenery_floor(world, 1, 4, true);
        scenery_paint_layer(world, area, 1, "dirt");
        assert_ok(place_flame(world, 1, 50, 50, NULL));
        scenery_paint_layer(world, area, 1, NULL);
        run_seconds(world, 0.3);
        assert_true(read_flames(world) == 1 && flames.items[0].layer == 0 && flames.items[0].position[1] == 0);
        if (way < 2) {
            scenery_paint(world, area, way == 0 ? "water" : "stone_wall");
        } else if (way == 2) {
            scenery_box(world, (double[]){50, 0, 50}, 1, 1, 1);
        } else {
            scenery_set(world, "ground", 0, "has_water", 1);
            scenery_set(world, "ground", 0, "water_level", 0.1);
        }
        run_seconds(world, 0.3);
        assert_int_equal(read_flames(world), 0);
        assert_int_equal(place_flame(world, 0, 50, 50, NULL), TW_PARTIAL);
        tw_world_destroy(world);
    }
}

TEST(the_list_of_flames_matches_a_plain_array_through_any_changes) {
    enum { BUDGET = 60 };
    tw_world* world = make_arena("dirt");
    scenery_set(world, "flame_settings", 0, "max_flames", BUDGET);
    struct {
        tw_id id;
        double x;
    } model[BUDGET + 1];
    uint32_t count = 0;
    uint64_t seed = 3;
    for (int round = 0; round < 1500; round++) {
        model[count].x = floorf(random_between(&seed, 0, 100)) + 0.25;
        assert_ok(place_flame(world, 0, model[count].x, 50, &model[count].id));
        count++;
        const tw_id removed =
            round % 3 == 0 ? model[(uint32_t)random_between(&seed, count > BUDGET, count - 0.01F)].id : 0;
        const double edge = round % 50 == 0 ? floorf(random_between(&seed, 1, 100)) : 0;
        const tw_shape wet = scenery_rect(0, 40, edge, 60);
        assert_ok(removed ? tw_flame_remove(world, removed) : TW_OK);
        assert_ok(edge > 0 ? tw_fire_douse(world, &wet, 0) : TW_OK);
        uint32_t kept = 0;
        for (uint32_t i = count > BUDGET; i < count; i++) {
            model[kept] = model[i];
            kept += model[i].id != removed && model[i].x > edge;
        }
        count = kept;
        uint32_t rest = 0;
        assert_ok(tw_flame_read(world, count / 2, MOST, flames.items, sizeof(tw_flame), &rest));
        assert_int_equal(rest, count - count / 2);
        for (uint32_t i = 0; i < rest; i++) {
            assert_int_equal(flames.items[i].id, model[count / 2 + i].id);
        }
        if (round % 500 == 3) {
            assert_saves_and_rolls_back(world, 2);
        }
    }
    tw_world_destroy(world);
}

TEST(past_the_cap_the_oldest_go_out) {
    tw_world* world = make_arena("dirt");
    scenery_set(world, "flame_settings", 0, "max_flames", 20);
    const tw_pattern_def def = quick(TW_PATTERN_RADIAL);
    assert_int_equal(cast(world, &def), 20);
    assert_int_equal(flames.items[0].id, 181);
    scenery_set(world, "flame_settings", 0, "max_flames", 3);
    assert_int_equal(read_flames(world), 3);
    tw_world_destroy(world);
}

TEST(it_can_change_while_it_runs) {
    tw_world* world = make_arena("dirt");
    tw_pattern_def def = quick(TW_PATTERN_RADIAL);
    const tw_id pattern = start(world, &def);
    run_steps(world, 5);
    def.heading = 0.1F;
    def.radius = 12;
    assert_ok(tw_pattern_set_def(world, pattern, &def));
    tw_flame_settings settings;
    assert_ok(tw_flame_get_settings(world, &settings, sizeof settings));
    settings.max_flames = 48;
    assert_ok(tw_flame_set_settings(world, &settings));
    run_steps(world, 30);
    assert_int_equal(read_flames(world), 48);
    assert_near(bearing_of(&flames.items[0]), 0, 1e-5);
    assert_near(bearing_of(&flames.items[40]), 0.1, 1e-5);
    assert_near(distance_of(&flames.items[40]), 12, 1e-4);
    tw_world_destroy(world);
}

TEST(it_can_be_stopped_doused_and_destroyed) {
    tw_world* world = make_arena("dirt");
    const tw_pattern_def def = quick(TW_PATTERN_RADIAL);
    const tw_id pattern = start(world, &def);
    run_steps(world, 5);
    assert_ok(tw_pattern_stop(world, pattern));
    run_steps(world, 60);
    assert_int_equal(read_flames(world), 40);
    const tw_shape half = scenery_rect(50.6, 0, 100, 100);
    assert_ok(tw_fire_douse(world, &half, 1));
    tw_pattern_info info;
    assert_ok(tw_pattern_get_info(world, pattern, &info, sizeof info));
    assert_true(info.rings == 5 && info.placed == 40 && info.burning == 25 && info.is_finished);
    assert_ok(tw_pattern_destroy(world, pattern));
    assert_int_equal(read_flames(world), 0);
    tw_world_destroy(world);
}

/* A wall of flames that marches along +z and grows by one in each ring, counted in its saved state. */
static uint32_t marching_wall(const tw_pattern_ring* ring, tw_pattern_spot* spots) {
    const uint32_t count = ++ring->state[7];
    for (uint32_t i = 0; i < count; i++) {
        spots[i] = (tw_pattern_spot){{*(const float*)ring->user * i, ring->distance}, i, 0};
    }
    spots[count] = (tw_pattern_spot){{NAN, 0}, 0, 0};
    return count + 1;
}

TEST(a_custom_pattern_waits_for_its_binding_and_goes_on_after_a_load) {
    tw_world* world = make_arena("dirt");
    tw_pattern_def def = quick(TW_PATTERN_CUSTOM);
    strcpy(def.custom, "wall");
    assert_int_equal(cast(world, &def), 0);
    float width = 1;
    assert_ok(tw_pattern_bind(world, "wall", marching_wall, &width));
    run_steps(world, 10);
    assert_int_equal(read_flames(world), 55);
    tw_world* copy = copy_by_snapshot(world);
    assert_ok(tw_pattern_bind(copy, "wall", marching_wall, &width));
    run_steps(world, 30);
    run_steps(copy, 30);
    assert_int_equal(read_flames(copy), 25 * 26 / 2);
    assert_int_equal(hash_of(world), hash_of(copy));
    tw_world_destroy(copy);
    tw_world_destroy(world);
}

TEST(a_host_places_flames_itself) {
    tw_world* world = make_arena("dirt");
    tw_flame_def def;
    tw_flame_def_init(&def, sizeof def);
    def.point[0] = 20;
    def.point[1] = 30;
    def.owner = 4;
    def.lifetime = 2;
    tw_id first = 0;
    assert_ok(tw_flame_place(world, &def, &first));
    read_flames(world);
    def.fire = flames.items[0].fire;
    def.owner = 0;
    assert_ok(tw_flame_place(world, &def, NULL));
    assert_ok(tw_flame_remove(world, first));
    assert_refused(world, tw_flame_remove(world, first), TW_ERROR_NOT_FOUND, "flame");
    run_seconds(world, 1.9);
    assert_true(read_flames(world) == 1 && flames.items[0].owner == 4 && flames.items[0].pattern == 0);
    const tw_shape zone = scenery_circle(20, 30, 2);
    assert_ok(tw_fire_protect(world, &zone, 1));
    assert_int_equal(tw_flame_place(world, &def, &first), TW_PARTIAL);
    assert_int_equal(first, 0);
    run_seconds(world, 0.2);
    assert_int_equal(read_flames(world), 0);
    tw_world_destroy(world);
}

static void cast_spells(tw_world* world) {
    tw_pattern_def def = quick(TW_PATTERN_RANDOM_WALK);
    tw_pattern_create(world, &def, NULL);
    def.kind = TW_PATTERN_NOISE;
    tw_pattern_create(world, &def, NULL);
    for (int step = 0; step < 7; step++) {
        tw_checkpoint_save(world, 1);
        assert_true(tw_world_step(world) >= 0);
    }
}

TEST(it_saves_rolls_back_and_survives_running_out_of_memory) {
    assert_survives_any_refusal(64, cast_spells);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_defaults_place_8_flames_every_one_and_a_half_seconds_out_to_30_m),
        cmocka_unit_test(a_direction_s_chance_is_its_weight_over_the_largest),
        cmocka_unit_test(bad_definitions_are_refused),
        cmocka_unit_test(an_ellipse_lies_along_its_heading),
        cmocka_unit_test(a_spiral_turns_and_a_walk_takes_even_steps),
        cmocka_unit_test(noise_covers_about_its_share),
        cmocka_unit_test(no_kind_lights_a_spot_twice),
        cmocka_unit_test(arms_stop_at_walls_obstacles_cliffs_and_edges_and_skip_water),
        cmocka_unit_test(on_a_floor_it_stops_at_the_edge),
        cmocka_unit_test(flames_light_fuel_if_told_to_and_always_write_hazard),
        cmocka_unit_test(a_flame_lights_what_it_lands_on_and_takes_its_type),
        cmocka_unit_test(no_arm_passes_a_thin_wall_a_plate_or_a_house_and_every_arm_passes_a_curb),
        cmocka_unit_test(a_burst_deeper_in_a_barrier_than_its_spacing_comes_out_of_the_nearer_side),
        cmocka_unit_test(a_burst_on_a_wall_stays_on_its_side_and_one_in_its_caster_passes_out),
        cmocka_unit_test(a_flame_falls_with_its_floor_and_goes_out_under_water_a_wall_or_an_obstacle),
        cmocka_unit_test(the_list_of_flames_matches_a_plain_array_through_any_changes),
        cmocka_unit_test(past_the_cap_the_oldest_go_out),
        cmocka_unit_test(it_can_change_while_it_runs),
        cmocka_unit_test(it_can_be_stopped_doused_and_destroyed),
        cmocka_unit_test(a_custom_pattern_waits_for_its_binding_and_goes_on_after_a_load),
        cmocka_unit_test(a_host_places_flames_itself),
        cmocka_unit_test(it_saves_rolls_back_and_survives_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
