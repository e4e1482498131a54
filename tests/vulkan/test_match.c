/* One step on the GPU against the same step on the CPU, feature by feature. docs/gpu.md states these tolerances. */
#include "rig.h"

#define POSITION_TOLERANCE 1e-4 /* m */
#define HEADING_TOLERANCE 1e-3
#define SPEED_TOLERANCE 1e-3 /* m/s */
#define FEAR_TOLERANCE 1e-4
#define MOTION_TOLERANCE 2e-4 /* beats and radians */
#define IN_CONTACT 0.02       /* the share of members that touch something in a crowded level, and slide otherwise */
#define ON_AN_EDGE 0.002      /* the share of members that rounding may put on the other side of a threshold */

enum { MIDDLE = GROUND_SIZE / 2 };

static bool is_alike(const tw_flock_member* one, const tw_flock_member* other, double slack) {
    return one->id == other->id && distance_between(one->position, other->position) <= POSITION_TOLERANCE * slack &&
           distance_between(one->heading, other->heading) <= HEADING_TOLERANCE * slack &&
           fabsf(one->speed - other->speed) <= SPEED_TOLERANCE * slack &&
           fabsf(one->fear - other->fear) <= FEAR_TOLERANCE * slack &&
           fabs(remainder(one->phase - other->phase, 1)) <= MOTION_TOLERANCE * slack &&
           fabsf(one->bank - other->bank) <= MOTION_TOLERANCE * slack && one->route == other->route &&
           one->waypoint == other->waypoint && one->route_flags == other->route_flags;
}

/* Takes a step on each from the same state, with `change` made after the hand-over. The world ends as the CPU left it.
 */
static void compare_step(tw_id flock, void (*change)(tw_id flock), double slack, double stray_share) {
    assert_ok(tw_checkpoint_save(rig.world, 0));
    add_to_gpu(flock);
    if (change) {
        change(flock);
    }
    run_on_gpu(1);
    const school gpu = take_from_gpu(flock, 0);
    assert_ok(tw_checkpoint_restore(rig.world, 0));
    if (change) {
        change(flock);
    }
    run_steps(rig.world, 1);
    const school cpu = read_school(rig.world, flock, 1);
    assert_int_equal(gpu.count, cpu.count);
    uint32_t strays = 0;
    for (uint32_t i = 0; i < cpu.count; i++) {
        strays += !is_alike(&gpu.members[i], &cpu.members[i], slack);
    }
    if (strays > stray_share * cpu.count) {
        fail_msg("%u of %u members differ in step %d", strays, cpu.count, (int)stats_of(rig.world).step);
    }
}

/* At several moments of the flock's life. */
static void assert_matches_within(tw_id flock, double slack, double stray_share) {
    for (uint32_t round = 0; round < 4; round++) {
        compare_step(flock, NULL, slack, stray_share);
        run_steps(rig.world, 10 + 30 * round);
    }
}

static void assert_matches(tw_id flock) {
    assert_matches_within(flock, 1, ON_AN_EDGE);
}

static tw_flock_def loose_flock(uint32_t count) {
    tw_flock_def def = cosmetic_flock(TW_FLOCK_FREE, count, ALOFT);
    def.max_candidates = 1024;
    return def;
}

static tw_id add_loose_flock(uint32_t count) {
    const tw_flock_def def = loose_flock(count);
    return add_flock(rig.world, &def);
}

TEST(the_three_rules_and_home_match_for_every_member) {
    static const uint32_t counts[] = {1, 2, 127, 128, 129, 1000};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        tw_flock_def def = loose_flock(counts[i]);
        def.home_radius = (float)i;
        def.neighbor_radius = 1.5F - 0.1F * (float)i;
        assert_matches_within(add_flock(rig.world, &def), 1, 0);
    }
}

TEST(a_flock_far_wider_than_the_table_of_cells_matches) {
    tw_flock_def def = loose_flock(20000);
    def.spawn_shape = TW_SPAWN_BOX;
    memcpy(def.spawn_box, (double[]){-60, ALOFT, -60, 60, ALOFT + 1, 60}, sizeof def.spawn_box);
    assert_matches(add_flock(rig.world, &def));
}

TEST(a_row_denser_than_the_shared_tile_matches) {
    tw_flock_def def = loose_flock(900);
    def.spawn_radius = 0.6F;
    compare_step(add_flock(rig.world, &def), NULL, 1, 0);
}

TEST(the_field_of_view_pitch_bank_and_wander_match) {
    for (int i = 0; i < 2; i++) {
        tw_flock_def def = loose_flock(800);
        def.field_of_view = i ? 2 : 4.5F;
        def.max_pitch = 0.4F;
        def.max_bank = 0.8F;
        def.wander_weight = 1.5F;
        def.wander_size = 7;
        assert_matches(add_flock(rig.world, &def));
    }
}

TEST(the_vortex_matches) {
    for (uint32_t i = 0; i < 2; i++) {
        tw_flock_def def = loose_flock(1000);
        def.vortex_radius = i ? 3 : 7;
        def.vortex_flare = 0.3F;
        def.vortex_direction = i;
        def.vortex_axis[0] = (float)i;
        add_threat(rig.world, MIDDLE + 5, ALOFT, MIDDLE, 3);
        assert_matches(add_flock(rig.world, &def));
    }
}

static const double corners[][3] = {{MIDDLE + 3, ALOFT, MIDDLE},
                                    {MIDDLE + 3, ALOFT + 2, MIDDLE + 3},
                                    {MIDDLE - 2, ALOFT, MIDDLE + 2},
                                    {MIDDLE, ALOFT - 3, MIDDLE - 3}};
static tw_id routes[3];

static void change_routes(tw_id flock) {
    tw_route_def def;
    assert_ok(tw_route_get_def(rig.world, routes[0], &def, sizeof def));
    def.share = 5;
    assert_ok(tw_route_set_def(rig.world, routes[0], &def));
    assert_ok(tw_route_set_points(rig.world, routes[2], corners[0], 4));
    add_route(flock, TW_ROUTE_LOOP, 1, corners[1], 2);
}

static void destroy_route(tw_id flock) {
    (void)flock;
    assert_ok(tw_route_destroy(rig.world, routes[1]));
}

TEST(routes_match_also_when_they_change) {
    const tw_id flock = add_loose_flock(900);
    routes[0] = add_route(flock, TW_ROUTE_LOOP, 1, corners[0], 4);
    routes[1] = add_route(flock, TW_ROUTE_ONCE, 2, corners[1], 2);
    routes[2] = add_route(flock, TW_ROUTE_BACK_AND_FORTH, 1.5F, corners[1], 3);
    assert_ok(tw_route_assign(rig.world, routes[1], (tw_id[]){1, 2, 3, 4, 5, 6, 7, 8}, 8));
    assert_matches(flock);
    compare_step(flock, destroy_route, 1, ON_AN_EDGE);
    compare_step(flock, change_routes, 1, ON_AN_EDGE);
}

TEST(bounds_match) {
    tw_flock_def def = loose_flock(800);
    def.speed = 12;
    memcpy(def.bounds, (double[]){MIDDLE - 4, ALOFT - 3, MIDDLE - 5, MIDDLE + 5, ALOFT + 4, MIDDLE + 3},
           sizeof def.bounds);
    assert_matches(add_flock(rig.world, &def));
}

static void add_obstacles(bool moves_boxes) {
    for (uint32_t i = 0; i < 5; i++) {
        tw_obstacle_def def;
        assert_ok(tw_obstacle_def_init(&def, sizeof def));
        def.kind = (i + 1) % 3;
        def.mask = i == 4 ? 2 : 1;
        def.radius = 0.8F;
        memcpy(def.position, (double[]){MIDDLE + 4 * cos(i * 1.5), ALOFT + i * 0.3, MIDDLE + 4 * sin(i * 1.5)},
               sizeof def.position);
        memcpy(def.half_size, (float[]){i == 3 ? -0.7F : 0.7F, 1.2F, 0.5F}, sizeof def.half_size);
        memcpy(def.rotation, (float[]){0.3F, -0.2F * (float)i, 0.1F, 1}, sizeof def.rotation);
        def.velocity[1] = moves_boxes || def.kind != TW_OBSTACLE_BOX ? 0.4F * (float)(i + 1) : 0;
        assert_ok(tw_obstacle_create(rig.world, &def, NULL));
    }
}

static tw_id add_short_sighted_flock(void) {
    tw_flock_def def = loose_flock(1500);
    def.avoid_look_ahead = 0.1F;
    def.speed = 8;
    return add_flock(rig.world, &def);
}

TEST(obstacles_match) {
    add_obstacles(false);
    assert_matches(add_short_sighted_flock());
}

static void drop_obstacles_on(tw_id flock) {
    (void)flock;
    add_obstacles(true);
}

/* Those that a solid has closed over differ, since each side frees them in its own way. */
TEST(obstacles_that_close_over_members_match) {
    const tw_id flock = add_short_sighted_flock();
    compare_step(flock, drop_obstacles_on, 1, 0.05);
    assert_matches_within(flock, 1, 0.02);
}

TEST(attractors_threats_and_contagion_match) {
    tw_attractor_def attractor;
    assert_ok(tw_attractor_def_init(&attractor, sizeof attractor));
    memcpy(attractor.position, (double[]){MIDDLE - 3, ALOFT, MIDDLE + 1}, sizeof attractor.position);
    attractor.radius = 7;
    assert_ok(tw_attractor_create(rig.world, &attractor, NULL));
    add_threat(rig.world, MIDDLE + 3, ALOFT, MIDDLE, 4);
    tw_flock_def def = loose_flock(1000);
    def.fear_contagion = 0.9F;
    const tw_id flock = add_flock(rig.world, &def);
    assert_matches(flock);
    assert_true(info_of(rig.world, flock).highest_fear > 0.1F);
}

/* The GPU sees the other flock a step later than the CPU does, so that one all but stands still. */
TEST(hunters_and_prey_match) {
    for (uint32_t hunts = 0; hunts < 2; hunts++) {
        tw_flock_def mine = loose_flock(500);
        tw_flock_def other = loose_flock(5);
        other.speed = 0.01F;
        other.fear_speed = 0.1F;
        mine.mask = other.mask = mine.hunt_mask = other.hunt_mask = 1 << hunts;
        (hunts ? &mine : &other)->hunt_radius = 3;
        add_flock(rig.world, &other);
        assert_matches_within(add_flock(rig.world, &mine), 2, ON_AN_EDGE);
    }
}

static float hills(float x, float z) {
    return 3 * sinf(x / 5) * cosf(z / 7) + 0.05F * (x - MIDDLE);
}

static void build_land(bool has_hills) {
    if (has_hills) {
        shape_terrain(rig.world, hills);
    }
    paint_rect(rig.world, add_material(rig.world, false, 3), MIDDLE + 2, MIDDLE - 6, MIDDLE + 3, MIDDLE + 6);
    paint_rect(rig.world, add_material(rig.world, true, 0), MIDDLE - 7, MIDDLE - 6, MIDDLE - 4, MIDDLE + 2);
}

static tw_id add_wide_flock(uint32_t kind, double height) {
    tw_flock_def def = cosmetic_flock(kind, 600, height);
    def.max_candidates = 1024;
    def.spawn_radius = 12;
    def.fear_contagion = 0; /* beside a wall the GPU passes on less of it */
    def.altitude[0] = 4;
    def.altitude[1] = 12;
    return add_flock(rig.world, &def);
}

TEST(fish_match_between_hills_walls_and_the_surface) {
    build_land(true);
    flood(rig.world, 2.5F);
    assert_matches_within(add_wide_flock(TW_FLOCK_FISH, 1), 1, IN_CONTACT);
}

TEST(birds_match_over_flat_ground_and_walls) {
    build_land(false);
    assert_matches(add_wide_flock(TW_FLOCK_BIRD, 5));
}

/* On the CPU, birds that are close together share one look at the terrain, and on the GPU each has its own. */
TEST(birds_match_roughly_over_hills) {
    build_land(true);
    assert_matches_within(add_wide_flock(TW_FLOCK_BIRD, 8), 100, 0.02);
}

static void build_upstairs(tw_id flock) {
    (void)flock;
    tw_floor_def upstairs;
    tw_shape wall;
    assert_ok(tw_floor_def_init(&upstairs, sizeof upstairs));
    upstairs.layer = 2;
    upstairs.elevation = 6;
    assert_ok(tw_floor_create(rig.world, &upstairs, NULL));
    assert_ok(tw_shape_rect(&wall, sizeof wall, MIDDLE - 4, MIDDLE - 9, MIDDLE - 2, MIDDLE + 9));
    wall.layer = upstairs.layer;
    assert_ok(tw_ground_paint(rig.world, &wall, add_material(rig.world, false, 4)));
}

TEST(birds_match_at_the_walls_of_a_floor_that_is_built_later) {
    const tw_id flock = add_wide_flock(TW_FLOCK_BIRD, 8);
    compare_step(flock, build_upstairs, 1, 0.03); /* the share that the wall closes over */
    assert_matches_within(flock, 1, IN_CONTACT);
}

static void raise_hills(tw_id flock) {
    (void)flock;
    shape_terrain(rig.world, hills);
}

static void load_a_slower_world(tw_id flock) {
    tw_flock_def def;
    assert_ok(tw_flock_get_def(rig.world, flock, &def, sizeof def));
    tw_world* other = make_world_with(GROUND_SIZE - 20, 1, 20, NULL);
    assert_int_equal(add_flock(other, &def), flock);
    load_into_rig(other);
}

TEST(a_herd_matches_on_hills_that_rise_later) {
    compare_step(add_wide_flock(TW_FLOCK_HERD, 0), raise_hills, 1, ON_AN_EDGE);
}

TEST(a_flock_matches_after_a_load_of_another_step_rate) {
    compare_step(add_loose_flock(100), load_a_slower_world, 1, 0);
}

TEST(herds_match_on_flat_ground) {
    build_land(false);
    add_threat(rig.world, MIDDLE, 0, MIDDLE, 6);
    assert_matches_within(add_wide_flock(TW_FLOCK_HERD, 0), 1, IN_CONTACT);
}

TEST(herds_match_on_a_floor_among_curbs_and_posts) {
    add_floor(rig.world, 3, 4);
    paint_on(rig.world, 3, add_material(rig.world, false, 0), (double[]){50, 50, 78, 78});
    paint_on(rig.world, 3, add_material(rig.world, false, 0.2F), (double[]){60, 50, 61, 78});
    add_box(rig.world, (double[]){66, 4, 64}, (float[]){1, 0.2F, 9});
    add_box(rig.world, (double[]){70, 5, 64}, (float[]){0.3F, 1, 0.3F});
    add_box(rig.world, (double[]){56, 1, 64}, (float[]){2, 2, 2});
    tw_flock_def def = cosmetic_flock(TW_FLOCK_HERD, 300, 0);
    def.layer = 3;
    def.max_candidates = 1024;
    def.spawn_radius = 13;
    assert_matches_within(add_flock(rig.world, &def), 1, IN_CONTACT);
}

TEST(herds_match_among_slopes_walls_and_water) {
    build_land(true);
    flood(rig.world, -2);
    add_threat(rig.world, MIDDLE, 0, MIDDLE, 8);
    assert_matches_within(add_wide_flock(TW_FLOCK_HERD, 0), 1, 2 * IN_CONTACT);
}

static int compare_positions(const void* first, const void* second) {
    const float one = ((const tw_flock_instance*)first)->position[0];
    const float other = ((const tw_flock_instance*)second)->position[0];
    return (one > other) - (one < other);
}

TEST(instances_match_between_steps) {
    enum { COUNT = 150 };
    static const double origin[3] = {MIDDLE - 10, ALOFT + 3, MIDDLE};
    tw_flock_instance gpu[COUNT];
    tw_flock_instance cpu[COUNT];
    uint32_t count = 0;
    tw_flock_def def = loose_flock(COUNT);
    def.max_bank = 0.7F;
    def.size = 2.5F;
    def.variant_count = 1000;
    const tw_id flock = add_flock(rig.world, &def);
    run_steps(rig.world, 20);
    assert_ok(tw_checkpoint_save(rig.world, 0));
    run_steps(rig.world, 1);
    assert_ok(tw_flock_read_instances(rig.world, flock, origin, 0.3F, 0, COUNT, cpu, 0, &count));
    assert_ok(tw_checkpoint_restore(rig.world, 0));
    add_to_gpu(flock);
    run_on_gpu(1);
    assert_int_equal(tw_gpu_read_instances(rig.gpu, flock, origin, 0.3F, 0, 50, gpu, 0, &count, NULL), TW_PARTIAL);
    assert_ok(tw_gpu_read_instances(rig.gpu, flock, origin, 0.3F, 50, COUNT, gpu + 50, 0, &count, NULL));
    assert_int_equal(count, COUNT - 50);

    qsort(cpu, COUNT, sizeof *cpu, compare_positions);
    qsort(gpu, COUNT, sizeof *gpu, compare_positions);
    for (uint32_t i = 0; i < COUNT; i++) {
        assert_near(distance_between(gpu[i].position, cpu[i].position), 0, POSITION_TOLERANCE);
        assert_near(distance_between(gpu[i].heading, cpu[i].heading), 0, HEADING_TOLERANCE);
        assert_int_equal(gpu[i].look & 0xFFFF, cpu[i].look & 0xFFFF);
        assert_near(gpu[i].look >> 16, cpu[i].look >> 16, 1);
        assert_near((int16_t)(gpu[i].motion - cpu[i].motion), 0, 2);
        assert_near((int16_t)(gpu[i].motion >> 16), (int16_t)(cpu[i].motion >> 16), 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_three_rules_and_home_match_for_every_member),
        RIG_TEST(a_flock_far_wider_than_the_table_of_cells_matches),
        RIG_TEST(a_row_denser_than_the_shared_tile_matches),
        RIG_TEST(the_field_of_view_pitch_bank_and_wander_match),
        RIG_TEST(the_vortex_matches),
        RIG_TEST(routes_match_also_when_they_change),
        RIG_TEST(bounds_match),
        RIG_TEST(obstacles_match),
        RIG_TEST(obstacles_that_close_over_members_match),
        RIG_TEST(attractors_threats_and_contagion_match),
        RIG_TEST(hunters_and_prey_match),
        RIG_TEST(fish_match_between_hills_walls_and_the_surface),
        RIG_TEST(birds_match_over_flat_ground_and_walls),
        RIG_TEST(birds_match_roughly_over_hills),
        RIG_TEST(birds_match_at_the_walls_of_a_floor_that_is_built_later),
        RIG_TEST(a_herd_matches_on_hills_that_rise_later),
        RIG_TEST(a_flock_matches_after_a_load_of_another_step_rate),
        RIG_TEST(herds_match_on_flat_ground),
        RIG_TEST(herds_match_on_a_floor_among_curbs_and_posts),
        RIG_TEST(herds_match_among_slopes_walls_and_water),
        RIG_TEST(instances_match_between_steps),
    };
    return cmocka_run_group_tests(tests, open_rig, close_rig);
}
