/* Routes. */
#include "flocking.h"

static const double triangle[] = {20, 0, 0, 20, 0, 20, 0, 5, 20};

static tw_id add_route(tw_world* world, tw_id flock, uint32_t mode, float share, const double* points, uint32_t count) {
    tw_route_def def;
    tw_id id = 0;
    assert_ok(tw_route_def_init(&def, sizeof def));
    def.flock = flock;
    def.mode = mode;
    def.share = share;
    assert_ok(tw_route_create(world, &def, &id));
    assert_ok(tw_route_set_points(world, id, points, count));
    return id;
}

/* The points that a member of a school comes near in 40 s, as digits. */
static void assert_visits(uint32_t mode, const double* points, uint32_t point_count, uint32_t count,
                          const char* expected) {
    tw_world* world = make_world_with(0, 1, 30, NULL);
    const tw_flock_def def = flock_of(TW_FLOCK_FREE, count);
    const tw_id flock = add_flock(world, &def);
    add_route(world, flock, mode, 1, points, point_count);
    char visits[64] = "-";
    size_t length = 0;
    for (int step = 0; step < 1200 && length < 6; step++) {
        run_steps(world, 1);
        const tw_flock_member member = member_of(world, flock, 1);
        for (uint32_t i = 0; i < point_count; i++) {
            const float point[3] = {points[3 * i], points[3 * i + 1], points[3 * i + 2]};
            if (distance_between(member.position, point) < 5 && visits[length] != (char)('0' + i)) {
                visits[++length] = (char)('0' + i);
            }
        }
    }
    assert_string_equal(visits + 1, expected);
    tw_world_destroy(world);
}

TEST(a_route_loops_ends_or_goes_back_and_forth) {
    for (uint32_t count = 1; count <= 100; count *= 100) {
        assert_visits(TW_ROUTE_LOOP, triangle, 3, count, "012012");
        assert_visits(TW_ROUTE_ONCE, triangle, 3, count, "012");
        assert_visits(TW_ROUTE_BACK_AND_FORTH, triangle, 3, count, "012101");
        assert_visits(TW_ROUTE_BACK_AND_FORTH, (double[]){10, 0, 0, -4, 0, 0, -18, 0, 0}, 3, count, "101210");
        assert_visits(TW_ROUTE_BACK_AND_FORTH, triangle, 1, count, "0");
    }
}

TEST(members_are_shared_out_among_routes_and_each_follows_its_own) {
    tw_world* world = make_world_with(0, 1, 30, NULL);
    const tw_flock_def def = flock_of(TW_FLOCK_FREE, 400);
    const tw_id flock = add_flock(world, &def);
    const tw_id east = add_route(world, flock, TW_ROUTE_ONCE, 3, (double[]){40, 0, 0}, 1);
    const tw_id west = add_route(world, flock, TW_ROUTE_ONCE, 1, (double[]){-40, 0, 0}, 1);
    const tw_id north = add_route(world, flock, TW_ROUTE_ONCE, 0, (double[]){0, 0, 40}, 1);
    assert_int_equal(tw_route_assign(world, north, (tw_id[]){7, 8, 9999}, 3), TW_PARTIAL);
    assert_saves_and_rolls_back(world, 30);
    run_seconds(world, 25);
    school all = read_school(world, flock, 0);
    const float ends[4][3] = {{0, 0, 0}, {40, 0, 0}, {-40, 0, 0}, {0, 0, 40}};
    uint32_t counts[4] = {0};
    for (uint32_t i = 0; i < all.count; i++) {
        counts[all.members[i].route]++;
        assert_true(distance_between(all.members[i].position, ends[all.members[i].route]) < 9);
    }
    assert_near(counts[1], 298.5, 6);
    assert_true(counts[0] == 0 && counts[3] == 2);

    assert_ok(tw_route_destroy(world, east));
    tw_id slots[4];
    uint32_t slot_count = 0;
    assert_ok(tw_flock_list_routes(world, flock, 0, 4, slots, &slot_count));
    assert_true(slot_count == 3 && slots[0] == 0 && slots[1] == west && slots[2] == north);
    assert_true(member_of(world, flock, 1).route == 2 && member_of(world, flock, 7).route == 3);
    assert_ok(tw_route_destroy(world, west));
    assert_ok(tw_route_set_points(world, north, NULL, 0));
    run_seconds(world, 25);
    all = read_school(world, flock, 0);
    for (uint32_t i = 0; i < all.count; i++) {
        assert_true(all.members[i].route == 0 && length_of(all.members[i].position) < 15);
    }
    tw_world_destroy(world);
}

TEST(dragging_points_keeps_progress_and_a_new_number_of_them_restarts) {
    tw_world* world = make_world(0);
    const tw_flock_def def = flock_of(TW_FLOCK_FREE, 1);
    const tw_id flock = add_flock(world, &def);
    const tw_id route = add_route(world, flock, TW_ROUTE_LOOP, 1, triangle, 3);
    run_seconds(world, 8);
    assert_ok(tw_route_set_points(world, route, triangle, 3));
    assert_int_equal(member_of(world, flock, 1).waypoint, 1);
    assert_ok(tw_route_set_points(world, route, triangle + 3, 2));
    assert_int_equal(member_of(world, flock, 1).waypoint, 0);
    double points[6];
    assert_ok(tw_route_read_points(world, route, 0, 2, points, NULL));
    assert_memory_equal(points, triangle + 3, sizeof points);
    tw_world_destroy(world);
}

TEST(routes_have_limits_and_end_with_their_flock) {
    tw_world* world = make_world(0);
    const tw_flock_def def = flock_of(TW_FLOCK_FREE, 5);
    tw_route_def route;
    assert_ok(tw_route_def_init(&route, sizeof route));
    assert_refused(world, tw_route_create(world, &route, NULL), TW_ERROR_ARGUMENT, "must name the flock");
    route.flock = add_flock(world, &def);
    tw_id last = 0;
    for (int i = 0; i < TW_MAX_FLOCK_ROUTES; i++) {
        assert_ok(tw_route_create(world, &route, &last));
    }
    assert_refused(world, tw_route_create(world, &route, NULL), TW_ERROR_LIMIT, "at most 15");
    assert_refused(world, tw_route_assign(world, last, (tw_id[]){1}, 1), TW_ERROR_STATE, "no points");
    assert_refused(world, tw_route_set_points(world, last, (double[]){0, NAN, 0}, 1), TW_ERROR_ARGUMENT, "points");
    assert_ok(tw_flock_destroy(world, route.flock));
    assert_refused(world, tw_route_destroy(world, last), TW_ERROR_NOT_FOUND, "no route");
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_route_loops_ends_or_goes_back_and_forth),
        cmocka_unit_test(members_are_shared_out_among_routes_and_each_follows_its_own),
        cmocka_unit_test(dragging_points_keeps_progress_and_a_new_number_of_them_restarts),
        cmocka_unit_test(routes_have_limits_and_end_with_their_flock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
