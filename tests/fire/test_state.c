/* Determinism, saves, memory, and what random use and failing memory leave behind. */
#include "fire/field.h"

#include "base/math/random.h"
#include "base/serial/envelope.h"
#include "world/world.h"

enum { SIZE = 50 };

/* Hills, an upper floor, a fence, a moving cart, sensors, gusts and a quick fuel that throws embers and regrows. */
static tw_world* make_rich_world(uint64_t seed, uint32_t step_rate, const tw_world_hooks* hooks) {
    const float heights[9] = {0, 6, 2, 3, 9, 0, 5, 1, 4};
    tw_material_def fuel = plain_fuel(2.5F, 2);
    fuel.jitter = 0.3F;
    fuel.embers = 0.05F;
    fuel.regrow_time = 4;
    tw_world* world = cover(make_world_with(SIZE, seed, step_rate, hooks), fuel);
    assert_ok(tw_terrain_set(world, 3, 3, heights, 0));
    add_floor(world, 1, 2, seed % 2);
    paint(world, on_layer(rect(10, 10, 25, 25), 1), add_material(world, plain_fuel(2, 1.5F)));
    fuel.blocks = 1;
    fuel.smoke = 1;
    paint(world, line(0, 36, SIZE, 49, 1), add_material(world, fuel));
    tw_obstacle_def cart = box(5, 5, 20, 0.3, 8, 4, 0.5);
    cart.velocity[0] = 0.5F;
    add_obstacle(world, cart);
    for (uint32_t i = 0; i < 4; i++) {
        const tw_heat_sensor_def sensor = {sizeof sensor, i % 2, .point = {12 + 8 * i, 24}, .radius = 6,
                                           .threshold = 1};
        assert_ok(tw_heat_sensor_create(world, &sensor, NULL));
    }
    blow(world, 2, -1, 0.6F);
    return world;
}

static tw_shape random_shape(uint64_t* seed) {
    const double x = random_between(seed, 0, SIZE);
    const double z = random_between(seed, 0, SIZE);
    const double size = random_between(seed, 0, 9);
    const tw_shape shapes[] = {point(x, z), circle(x, z, size), line(x, z, z, x, size / 4),
                               rect(x, z, x + size, z - size)};
    const tw_shape shape = shapes[random_bits(seed) % 4];
    return on_layer(shape, random_bits(seed) % 5 == 0);
}

static tw_result set_random_setting(tw_world* world, uint64_t* seed) {
    tw_fire_settings settings;
    assert_ok(tw_fire_settings_init(&settings, sizeof settings));
    settings.soak_time = settings.dry_time = 2;
    settings.descent_speed = 2;
    settings.rain = random_bits(seed) % 4 == 0 ? 1 : 0;
    settings.moisture = (float)random_between(seed, 0, 0.5);
    settings.mask = random_bits(seed) % 4;
    settings.max_burning = random_bits(seed) % 3 == 0 ? 200 : 0;
    return tw_fire_set_settings(world, &settings);
}

static tw_result make_random_call(tw_world* world, uint64_t* seed) {
    const tw_shape shape = random_shape(seed);
    const float amount = (float)random_between(seed, 0, 1);
    const uint32_t coin = random_bits(seed) % 2;
    tw_fire_def def = default_fire();
    tw_id fire = 0;
    tw_id material = 0;
    tw_object_list(world, "fire", 0, 1, &fire, NULL);
    tw_object_list(world, "material", random_bits(seed) % 13, 1, &material, NULL);
    def.heat = coin ? 2 * amount : 0;
    def.max_area = random_bits(seed) % 2 ? 300 * amount : 0;
    switch (random_bits(seed) % 12) {
    case 0:
        return tw_fire_douse(world, &shape, coin ? 5 * amount : 0);
    case 1:
        return tw_fire_set_fuel(world, &shape, coin ? amount : 0);
    case 2:
        return tw_fire_protect(world, &shape, amount < 0.3F);
    case 3:
        return tw_ground_paint(world, &shape, coin ? material : 0);
    case 4:
        return coin ? tw_fire_put_out(world, fire) : tw_fire_stop(world, fire);
    case 5:
        return tw_fire_extend(world, fire, &shape, def.heat);
    case 6:
        return set_random_setting(world, seed);
    default:
        return tw_fire_ignite(world, &shape, &def, NULL);
    }
}

static void assert_counts_match_cells(const tw_world* world) {
    const scar burned = scar_of(world);
    uint64_t states[4] = {0};
    for (const tw_fire_cell* cell = burned.cells; cell < burned.cells + burned.count; cell++) {
        states[cell->state]++;
        assert_true(cell->state != TW_CELL_BURNING || (cell->fire != 0 && !cell->is_protected));
        assert_true(cell->heat >= 0 && cell->heat <= TW_MAX_HEAT && cell->fuel >= 0 && cell->fuel <= 1);
    }
    assert_int_equal(fire_stats(world).burning, states[TW_CELL_BURNING]);
    assert_int_equal(fire_stats(world).burnt, states[TW_CELL_BURNT]);
    free(burned.cells);
}

TEST(random_use_keeps_the_counts_and_always_saves_and_rolls_back) {
    for (uint64_t round = 1; round <= 4; round++) {
        uint64_t seed = round;
        tw_world* world = make_rich_world(round, round < 3 ? 60 : 10, NULL);
        for (int i = 0; i < 100; i++) {
            make_random_call(world, &seed);
            if (i % 10 == 9) {
                assert_counts_match_cells(world);
                assert_saves_and_rolls_back(world, 25);
            }
            run_steps(world, random_bits(&seed) % 20);
        }
        assert_true(fire_stats(world).ignitions > 5000);
        tw_world_destroy(world);
    }
}

TEST(a_journal_of_random_use_plays_back) {
    static uint8_t journal[1 << 17];
    tw_world* worlds[2] = {make_rich_world(1, 60, NULL), make_rich_world(1, 60, NULL)};
    uint64_t seed = 17;
    uint64_t size = 0;
    assert_ok(tw_journal_start(worlds[0], TW_JOURNAL_RECORD));
    for (int i = 0; i < 100; i++) {
        make_random_call(worlds[0], &seed);
        run_steps(worlds[0], 5);
        hash_of(worlds[0]); /* which must leave no trace */
    }
    assert_ok(tw_journal_take(worlds[0], journal, sizeof journal, &size));
    assert_ok(tw_journal_apply(worlds[1], journal, size));
    assert_int_equal(hash_of(worlds[0]), hash_of(worlds[1]));
    tw_world_destroy(worlds[0]);
    tw_world_destroy(worlds[1]);
}

static void* count_task(tw_task_fn* run, void* task, void* user) {
    ++*(uint32_t*)user;
    run(task);
    return NULL;
}

static void wait_for_nothing(void* ticket, void* user) {
    (void)ticket;
    (void)user;
}

static uint64_t hash_of_large_fire(const tw_world_hooks* hooks) {
    tw_world* world = cover(make_world_with(400, 3, 60, hooks), plain_fuel(3, 1));
    blow(world, 3, 1, 0.5F);
    for (int i = 0; i < 6; i++) {
        light(world, line(20, 50 + 60 * i, 380, 40 + 60 * i, 0.5));
    }
    run_seconds(world, 1);
    const uint64_t hash = hash_of(world);
    tw_world_destroy(world);
    return hash;
}

TEST(a_large_fire_uses_the_threads_and_keeps_its_hash) {
    const uint64_t hash = hash_of_large_fire(NULL);
    uint32_t tasks = 0;
    tw_world_hooks hooks;
    assert_ok(tw_world_hooks_init(&hooks, sizeof hooks));
    for (hooks.thread_count = 2; hooks.thread_count <= 5; hooks.thread_count += 3) {
        assert_int_equal(hash_of_large_fire(&hooks), hash);
    }
    hooks.start_task = count_task;
    hooks.wait_task = wait_for_nothing;
    hooks.task_user = &tasks;
    assert_int_equal(hash_of_large_fire(&hooks), hash);
    assert_true(tasks >= 60);
}

TEST(a_step_run_again_gives_the_same_events) {
    static tw_fire_event events[2][256];
    uint32_t counts[2];
    tw_world* world = make_rich_world(1, 60, NULL);
    light(world, circle(30, 25, 12));
    run_seconds(world, 3);
    assert_ok(tw_checkpoint_save(world, 0));
    for (int i = 0; i < 2; i++) {
        assert_ok(tw_checkpoint_restore(world, 0));
        run_steps(world, 4);
        assert_ok(tw_fire_read_events(world, 0, 256, events[i], sizeof events[0][0], &counts[i]));
    }
    assert_true(counts[0] > 5 && events[0][0].identity != events[0][1].identity);
    assert_memory_equal(events[0], events[1], sizeof events[0]);
    tw_world_destroy(world);
}

TEST(a_fire_that_is_out_leaves_no_work_and_a_small_scar) {
    tw_world* world = make_field(8192, plain_fuel(8, 1));
    tw_fire_def def = default_fire();
    const uint64_t empty = stats_of(world).bytes_in_use;
    assert_true(empty < 100000);
    def.max_distance = 150;
    light_as(world, point(4000, 4000), def);
    burn_out(world, 40);
    run_seconds(world, 5);
    const tw_fire_stats stats = fire_stats(world);
    assert_true(stats.active_tiles == 0 && stats.rays == 0 && stats.burnt > 190000);
    assert_in_range(stats_of(world).bytes_in_use - empty, 0, 4 * stats.burnt);
    assert_near(cell_at(world, 4080.25, 4000.25).ignited_at, 10, 0.05);
    tw_world_destroy(world);
}

TEST(a_checkpoint_copies_only_the_tiles_that_change) {
    tw_world* world = make_field(1000, plain_fuel(1, 1));
    assert_ok(tw_fire_stop(world, light(world, rect(0, 0, 250, 250))));
    run_seconds(world, 10);
    light(world, point(600, 600));
    run_seconds(world, 3);
    const uint64_t before = stats_of(world).bytes_in_use;
    assert_ok(tw_checkpoint_save(world, 0));
    run_seconds(world, 1);
    assert_true(stats_of(world).bytes_in_use - before < 150000);
    tw_world_destroy(world);
}

TEST(a_world_that_burns_and_regrows_stops_allocating) {
    tw_material_def fuel = plain_fuel(4, 1);
    fuel.regrow_time = 12;
    tw_world* world = cover(make_world_with(SIZE, 1, 10, NULL), fuel);
    uint64_t allocations = 0;
    for (int round = 0; round < 30; round++) {
        allocations = round == 15 ? stats_of(world).allocations : allocations;
        light(world, point(20, 20));
        run_seconds(world, 32);
    }
    assert_int_equal(fire_stats(world).ignitions, 30 * 10000);
    assert_true(stats_of(world).allocations - allocations <= 3);
    tw_world_destroy(world);
}

TEST(fire_keeps_its_speed_where_its_clock_wraps) {
    tw_world* world = cover(make_world_with(SIZE, 1, 1, NULL), plain_fuel(1, 6));
    light(world, point(1, 1));
    assert_ok(tw_fire_put_out(world, 0));
    run_seconds(world, 65530);
    light(world, point(25.25, 25.25));
    run_seconds(world, 45);
    assert_near(cell_at(world, 45.25, 25.25).ignited_at, 65550, 0.05);
    assert_near(cell_at(world, 5.25, 5.25).ignited_at, 65530 + 20 * sqrt(2), 0.2);
    assert_int_equal(fire_stats(world).burnt, 10000);
    tw_world_destroy(world);
}

TEST(a_call_that_runs_out_of_memory_changes_nothing) {
    counting_allocator allocator = {.allowed = -1};
    const tw_world_hooks hooks = hooks_with_allocator(&allocator);
    tw_world* world = make_rich_world(1, 60, &hooks);
    uint64_t seed = 4;
    uint32_t refused = 0;
    for (int i = 0; i < 200; i++) {
        assert_ok(tw_checkpoint_save(world, 0));
        assert_ok(tw_world_trim(world));
        const uint64_t hash = hash_of(world);
        allocator.allowed = (int64_t)(random_bits(&seed) % 6);
        const tw_result result = make_random_call(world, &seed);
        allocator.allowed = -1;
        refused += result == TW_ERROR_MEMORY;
        assert_true(result >= 0 || hash_of(world) == hash);
        allocator.allowed = (int64_t)(random_bits(&seed) % 30);
        for (int step = 0; step < 5; step++) {
            assert_true(tw_world_step(world) >= 0);
        }
        allocator.allowed = -1;
    }
    assert_true(refused > 30);
    assert_counts_match_cells(world);
    assert_saves_and_rolls_back(world, 30);
    tw_world_destroy(world);
    assert_int_equal(allocator.live_bytes, 0);
}

TEST(a_front_that_runs_out_of_memory_goes_on_later) {
    counting_allocator allocator = {.allowed = -1};
    const tw_world_hooks hooks = hooks_with_allocator(&allocator);
    tw_world* world = cover(make_world_with(SIZE, 1, 60, &hooks), plain_fuel(4, 30));
    light(world, point(8, 8));
    allocator.allowed = 0;
    uint32_t partial = 0;
    for (int step = 0; step < 600; step++) {
        partial += tw_world_step(world) == TW_PARTIAL;
    }
    allocator.allowed = -1;
    run_seconds(world, 18);
    assert_true(partial > 0);
    assert_int_equal(fire_stats(world).ignitions, 10000);
    tw_world_destroy(world);
}

/* Such a snapshot keeps its cells, and loses its markers and whatever else only served to go on bit for bit. */
TEST(a_fire_from_another_simulation_version_goes_on_much_the_same) {
    static uint8_t bytes[1 << 21];
    tw_material_def fuel = plain_fuel(1, 4);
    fuel.regrow_time = 30;
    tw_world* worlds[2] = {make_field(100, fuel), make_world(0)};
    uint64_t size = 0;
    blow(worlds[0], 2, 1, 0);
    light(worlds[0], point(20, 30));
    run_seconds(worlds[0], 20);
    assert_ok(tw_snapshot_save(worlds[0], bytes, sizeof bytes, &size));
    bytes[offsetof(tw__envelope, simulation_version)] ^= 0x80;
    const uint64_t start = tw__hash_bytes(0, bytes, offsetof(tw__envelope, checksum));
    const uint64_t checksum = tw__hash_bytes(start, bytes + sizeof(tw__envelope), size - sizeof(tw__envelope));
    memcpy(bytes + offsetof(tw__envelope, checksum), &checksum, sizeof checksum);
    assert_ok(tw_snapshot_load(worlds[1], bytes, size));
    assert_true(fire_stats(worlds[1]).rays == 0 && hash_of(worlds[1]) == hash_of(worlds[0]));
    run_seconds(worlds[0], 25);
    run_seconds(worlds[1], 25);
    const tw_fire_stats stats[2] = {fire_stats(worlds[0]), fire_stats(worlds[1])};
    assert_near((double)stats[1].ignitions / (double)stats[0].ignitions, 1, 0.02);
    assert_near((double)stats[1].burnt / (double)stats[0].burnt, 1, 0.02);
    tw_world_destroy(worlds[0]);
    tw_world_destroy(worlds[1]);
}

/* Changes a few bytes after the envelope, and makes the checksum right again. */
static void damage(uint8_t* bytes, uint64_t size, uint64_t* seed) {
    tw__blob_kind kind = {.name = ""};
    memcpy(kind.magic, bytes, 8);
    for (uint64_t left = 1 + random_bits(seed) % 6; left > 0; left--) {
        const uint64_t place = sizeof(tw__envelope) + random_bits(seed) % (size - sizeof(tw__envelope));
        bytes[place] = (uint8_t)random_bits(seed);
    }
    if (kind.magic[2] == 'S') {
        tw__envelope_seal(&kind, bytes, size);
    } else {
        tw__packet_seal(bytes, size);
    }
}

TEST(damage_behind_the_checksum_is_refused_or_harmless) {
    static uint8_t whole[2][1 << 20];
    static uint8_t damaged[1 << 20];
    uint64_t sizes[2];
    uint64_t seed = 8;
    uint32_t accepted[2] = {0, 0};
    tw_world* world = make_rich_world(1, 60, NULL);
    light(world, circle(8, 8, 3));
    douse(world, circle(40, 40, 5), 10);
    run_seconds(world, 0.5);
    assert_ok(tw_snapshot_save(world, whole[0], sizeof whole[0], &sizes[0]));
    assert_ok(tw_fire_export_changes(world, 0, NULL, whole[1], sizeof whole[1], &sizes[1]));
    for (int round = 0; round < 600; round++) {
        const int kind = round % 2;
        memcpy(damaged, whole[kind], sizes[kind]);
        damage(damaged, sizes[kind], &seed);
        const tw_result result =
            kind == 0 ? tw_snapshot_load(world, damaged, sizes[0]) : tw_fire_apply_changes(world, damaged, sizes[1]);
        accepted[kind] += result >= 0;
        for (int step = 0; step < 20; step++) {
            assert_true(tw_world_step(world) >= 0);
        }
    }
    assert_in_range(accepted[0], 20, 299);
    assert_in_range(accepted[1], 5, 299);
    tw_world_destroy(world);
}

TEST(putting_one_fire_out_leaves_the_tiles_of_others_shared) {
    tw_world* world = make_field(400, plain_fuel(1, 60));
    const tw_id small = light(world, point(8, 8));
    light(world, line(20, 200, 380, 200, 1));
    run_seconds(world, 1);
    assert_ok(tw_checkpoint_save(world, 0));
    const uint64_t before = stats_of(world).bytes_in_use;
    assert_ok(tw_fire_put_out(world, small));
    assert_true(stats_of(world).bytes_in_use - before < 150000);
    assert_int_equal(cell_at(world, 8, 8).state, TW_CELL_IDLE);
    assert_counts_match_cells(world);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_use_keeps_the_counts_and_always_saves_and_rolls_back),
        cmocka_unit_test(a_journal_of_random_use_plays_back),
        cmocka_unit_test(a_large_fire_uses_the_threads_and_keeps_its_hash),
        cmocka_unit_test(a_step_run_again_gives_the_same_events),
        cmocka_unit_test(a_fire_that_is_out_leaves_no_work_and_a_small_scar),
        cmocka_unit_test(a_checkpoint_copies_only_the_tiles_that_change),
        cmocka_unit_test(a_world_that_burns_and_regrows_stops_allocating),
        cmocka_unit_test(fire_keeps_its_speed_where_its_clock_wraps),
        cmocka_unit_test(a_call_that_runs_out_of_memory_changes_nothing),
        cmocka_unit_test(a_front_that_runs_out_of_memory_goes_on_later),
        cmocka_unit_test(a_fire_from_another_simulation_version_goes_on_much_the_same),
        cmocka_unit_test(damage_behind_the_checksum_is_refused_or_harmless),
        cmocka_unit_test(putting_one_fire_out_leaves_the_tiles_of_others_shared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
