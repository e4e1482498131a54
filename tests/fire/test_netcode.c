/* A server and a client, joined in memory by a link that loses, repeats and reorders packets both ways. */
#include "field.h"
#include "support/scenery.h"

enum { SIDE = 96, BURNABLES = 6, KINDS = TW_FIRE_EVENT_ENDED + 1, MOST_IN_FLIGHT = 256, STEPS = 1500 };
enum { LOFT_CELLS = SIDE * SIDE, FIRST_BURNABLE = 2 * SIDE * SIDE, SUBJECTS = FIRST_BURNABLE + BURNABLES + 2 };

/* For each cell and burnable, and for fires as a whole: the events of each kind, and the sum of their owners. */
typedef struct tally {
    uint8_t counts[SUBJECTS][KINDS];
    uint16_t owners[SUBJECTS][KINDS];
} tally;

typedef struct packet {
    uint8_t* bytes;
    uint64_t size;
    uint64_t confirms;
    uint32_t arrives; /* 0 for an empty place */
} packet;

typedef enum since_kind { ACKNOWLEDGMENT, CONFIRMED_STEP, LAST_EXPORT } since_kind;

typedef struct match {
    uint64_t seed;
    double loss;
    since_kind sends;
    uint32_t join;
    uint32_t outage[2]; /* the frames between which nothing gets through */
    bool relights;

    uint64_t script; /* seeds what the players do */
    tw_world* server;
    tw_world* client;
    uint32_t frame;
    uint64_t since;
    packet flight[MOST_IN_FLIGHT]; /* one with no bytes is on its way back */
} match;

static tally on_server;
static tally on_client;

static void add_burnable(tw_world* world, uint32_t kind, double x, double z, uint32_t layer, float speed, float blast) {
    tw_burnable_def def;
    uint32_t count = 0;
    assert_ok(tw_burnable_def_init(&def, sizeof def));
    assert_ok(tw_object_list(world, "burnable", 0, 0, NULL, &count));
    def.kind = kind;
    def.user = count;
    def.point[0] = x;
    def.point[1] = z;
    def.layer = layer;
    def.velocity[0] = speed;
    def.blast_radius = blast;
    def.burn_time = 4;
    def.ignition_time = 0.3F;
    assert_ok(tw_burnable_create(world, &def, NULL));
}

/* Smoky fuel with a fence across it, a loft with a crate on it, a rolling cart, barrels and a hut. */
static tw_world* make_level(void) {
    tw_material_def fuel = plain_fuel(2.5F, 2);
    fuel.smoke = 1;
    tw_world* world = make_field(SIDE * CELL, fuel);
    tw_material_def fence = plain_fuel(2, 1.5F);
    fence.blocks = 1;
    paint(world, line(30, 0, 30, 48, 0.5), add_material(world, fence));
    add_floor(world, 1, 1, true);
    paint(world, on_layer(rect(10, 30, 16, 36), 1), add_material(world, plain_fuel(3, 1)));
    add_burnable(world, TW_BURNABLE_OTHER, 13, 33, 1, 0, 0);
    add_burnable(world, TW_BURNABLE_CART, 4, 20, 0, 2, 0);
    add_burnable(world, TW_BURNABLE_BARREL, 20, 26, 0, 0, 4);
    add_burnable(world, TW_BURNABLE_BARREL, 36, 24, 0, 0, 3);
    add_burnable(world, TW_BURNABLE_BUILDING, 18, 12, 0, 0, 0);
    add_burnable(world, TW_BURNABLE_CRATE, 12, 24, 0, 0, 0);
    blow(world, 1, 0, 0);
    return world;
}

static void listen_to(const tw_world* world, tally* heard) {
    tw_fire_event event;
    uint32_t count = 0;
    for (uint32_t i = 0; tw_fire_read_events(world, i, 1, &event, sizeof event, &count) >= 0 && count > 0; i++) {
        const uint32_t cell = (uint32_t)(event.position[2] / CELL) * SIDE + (uint32_t)(event.position[0] / CELL);
        const uint64_t subject = event.object != 0 ? FIRST_BURNABLE + event.user : event.layer * LOFT_CELLS + cell;
        heard->counts[event.kind == TW_FIRE_EVENT_ENDED ? SUBJECTS - 1 : subject][event.kind]++;
        heard->owners[event.kind == TW_FIRE_EVENT_ENDED ? SUBJECTS - 1 : subject][event.kind] += (uint16_t)event.owner;
    }
}

/* What players do on the server depends only on the script and its step. */
static void play(const match* game) {
    const uint64_t step = stats_of(game->server).step;
    uint64_t bits = game->script + step;
    tw_fire_def def = default_fire();
    def.owner = 1 + step % 7;
    if (step == 10 || step == 200) {
        light_as(game->server, step == 10 ? circle(12, 24, 1) : on_layer(circle(11, 31, 1), 1), def);
    }
    const double x = random_between(&bits, 4, 44);
    const tw_shape spot = circle(x, random_between(&bits, 4, 44), 5);
    if (step % 40 == 0 && step < 900) {
        douse(game->server, spot, game->relights ? 0.2F : 600);
    } else if (step % 50 == 5 && step < 900 && game->relights) {
        light_as(game->server, spot, def);
    }
}

static void launch(match* game, packet sent) {
    const bool is_cut = game->frame >= game->outage[0] && game->frame < game->outage[1];
    for (int copies = 1 + (random_bits(&game->seed) % 10 == 0), i = 0; copies > 0; copies--) {
        if (!is_cut && random_between(&game->seed, 0, 1) >= game->loss) {
            while (game->flight[i].arrives != 0) {
                assert_true(++i < MOST_IN_FLIGHT);
            }
            game->flight[i] = sent;
            game->flight[i].bytes = sent.bytes ? memcpy(malloc(sent.size), sent.bytes, sent.size) : NULL;
            game->flight[i].arrives = game->frame + 1 + (uint32_t)(random_bits(&game->seed) % 15);
        }
    }
}

static uint8_t buffer[1 << 19];

static void send_changes(match* game) {
    packet sent = {buffer, 0, stats_of(game->server).step, 0};
    assert_ok(tw_fire_export_changes(game->server, game->since, NULL, buffer, sizeof buffer, &sent.size));
    if (game->sends == ACKNOWLEDGMENT) {
        assert_ok(tw_fire_get_acknowledgment(game->client, buffer, sent.size, &sent.confirms));
    }
    game->since = game->sends == LAST_EXPORT ? sent.confirms : game->since;
    launch(game, sent);
}

static void deliver(match* game) {
    for (uint32_t i = 0; i < MOST_IN_FLIGHT; i++) {
        const packet arrived = game->flight[i];
        if (arrived.arrives != game->frame) {
            continue;
        }
        game->flight[i] = (packet){0};
        if (arrived.bytes) {
            assert_ok(tw_fire_apply_changes(game->client, arrived.bytes, arrived.size));
            free(arrived.bytes);
            launch(game, (packet){.confirms = arrived.confirms});
        } else if (game->sends != LAST_EXPORT) {
            game->since = arrived.confirms;
        }
    }
}

static void run_frames(match* game, uint32_t count) {
    while (count-- > 0) {
        game->frame++;
        play(game);
        run_steps(game->server, 1);
        listen_to(game->server, &on_server);
        if (game->frame >= game->join) {
            if (game->frame % 3 == 0) {
                send_changes(game);
            }
            deliver(game);
            run_steps(game->client, 1);
            listen_to(game->client, &on_client);
        }
    }
}

static void begin(match* game) {
    game->script = random_bits(&game->seed);
    game->server = make_level();
    game->client = make_level();
    memset(&on_server, 0, sizeof on_server);
    memset(&on_client, 0, sizeof on_client);
}

static void end(match* game) {
    for (uint32_t i = 0; i < MOST_IN_FLIGHT; i++) {
        free(game->flight[i].bytes);
    }
    tw_world_destroy(game->server);
    tw_world_destroy(game->client);
}

static void assert_same_smoke_between(const match* game, double west, double east, double tolerance) {
    for (int z = 2; z < 48; z += 4) {
        const double from[3] = {west, 1.6, z};
        const double to[3] = {east, 1.6, z};
        float real = 0;
        float shown = 0;
        assert_ok(tw_gas_get_transmittance(game->server, from, to, &real));
        assert_ok(tw_gas_get_transmittance(game->client, from, to, &shown));
        assert_near(logf(shown), logf(real), 0.02 - tolerance * logf(real));
    }
}

static void assert_same_smoke(const match* game, double tolerance) {
    assert_same_smoke_between(game, 0, 48, tolerance);
}

static void assert_same_burnables(const match* game) {
    tw_burnable_info real[BURNABLES];
    tw_burnable_info shown[BURNABLES];
    assert_ok(tw_burnable_read(game->server, TW_BURNABLES_ALL, 0, BURNABLES, real, sizeof *real, NULL));
    assert_ok(tw_burnable_read(game->client, TW_BURNABLES_ALL, 0, BURNABLES, shown, sizeof *shown, NULL));
    for (uint32_t i = 0; i < BURNABLES; i++) {
        assert_int_equal(shown[i].state, real[i].state);
        assert_int_equal(shown[i].layer, real[i].layer);
        assert_near(shown[i].progress, real[i].progress, 0);
        assert_memory_equal(shown[i].position, real[i].position, sizeof real->position);
    }
}

static bool is_fence_open(const tw_world* world, double z) {
    const double from[3] = {28, 0.5, z};
    const double to[3] = {32, 0.5, z};
    tw_ray_hit hit;
    assert_ok(tw_ray_cast(world, from, to, UINT32_MAX, &hit, sizeof hit));
    return hit.kind == TW_HIT_NONE;
}

/* Plays on until the cart has stopped, the fires have ended, and the word has had time to get through. */
static void play_out(match* game) {
    while (fire_stats(game->server).fires > 0 || stats_of(game->server).step < STEPS - 150) {
        assert_true(game->frame < 10 * STEPS);
        run_frames(game, 10);
    }
    run_frames(game, 150);
}

static void assert_same_outcome(match* game) {
    play_out(game);
    assert_int_equal(fire_stats(game->server).burning, 0);
    for (uint32_t i = 0; i < FIRST_BURNABLE; i++) {
        const uint32_t row = i / SIDE % SIDE;
        const tw_fire_cell real = cell_on(game->server, (i % SIDE + 0.5) * CELL, (row + 0.5) * CELL, i / LOFT_CELLS);
        const tw_fire_cell shown = cell_on(game->client, (i % SIDE + 0.5) * CELL, (row + 0.5) * CELL, i / LOFT_CELLS);
        assert_int_equal(shown.state, real.state);
        assert_near(shown.fuel, real.fuel, 0);
    }
    for (int row = 0; row < SIDE; row++) {
        assert_int_equal(is_fence_open(game->client, (row + 0.5) * CELL),
                         is_fence_open(game->server, (row + 0.5) * CELL));
    }
    assert_int_equal(fire_stats(game->client).burnt, fire_stats(game->server).burnt);
    assert_int_equal(fire_stats(game->client).fires, fire_stats(game->server).fires);
    assert_same_burnables(game);
    assert_same_smoke(game, 0.15);
}

static void assert_same_events(bool checks_owners) {
    for (uint32_t subject = 0; subject < SUBJECTS - 1; subject++) {
        for (uint32_t kind = 0; kind < KINDS; kind++) {
            if (on_client.counts[subject][kind] != on_server.counts[subject][kind] ||
                (checks_owners && on_client.owners[subject][kind] != on_server.owners[subject][kind])) {
                fail_msg("subject %u has %u events of kind %u with owners %u, for %u with %u", subject,
                         on_client.counts[subject][kind], kind, on_client.owners[subject][kind],
                         on_server.counts[subject][kind], on_server.owners[subject][kind]);
            }
        }
    }
}

static uint32_t total_of(const tally* heard, uint32_t first, uint32_t kind) {
    uint32_t total = 0;
    for (uint32_t subject = first; subject < SUBJECTS; subject++) {
        total += heard->counts[subject][kind];
    }
    return total;
}

TEST(a_bad_link_costs_no_state_and_no_event) {
    for (uint32_t seed = 1; seed <= 4; seed++) {
        match game = {
            seed, 0.3, seed % 2 ? ACKNOWLEDGMENT : CONFIRMED_STEP, 0, {100 * seed, 100 * seed + 500}, .relights = true};
        begin(&game);
        assert_same_outcome(&game);
        assert_true(total_of(&on_server, 0, TW_FIRE_EVENT_EXTINGUISHED) > 100);
        assert_true(total_of(&on_server, FIRST_BURNABLE, TW_FIRE_EVENT_EXPLODED) > 0);
        assert_true(is_fence_open(game.client, 24.25));
        /* A fire that lit nothing is never named to a client. */
        assert_in_range(on_client.counts[SUBJECTS - 1][TW_FIRE_EVENT_ENDED], 2,
                        on_server.counts[SUBJECTS - 1][TW_FIRE_EVENT_ENDED]);
        assert_same_events(true);
        assert_int_equal(fire_stats(game.client).ignitions, fire_stats(game.server).ignitions);
        end(&game);
    }
}

TEST(packets_that_all_arrive_need_no_order_and_no_answer) {
    for (uint64_t seed = 7005; seed <= 8005; seed += 1000) {
        match game = {.seed = seed, .sends = LAST_EXPORT};
        begin(&game);
        assert_same_outcome(&game);
        assert_same_events(true);
        end(&game);
    }
}

TEST(a_late_joiner_has_the_smoke_at_once_and_hears_of_all_that_is_gone) {
    match game = {.seed = 6, .loss = 0.2, .join = 600};
    begin(&game);
    run_frames(&game, game.join - 1);
    uint64_t size = 0;
    assert_ok(tw_fire_export_changes(game.server, 0, NULL, buffer, sizeof buffer, &size));
    assert_ok(tw_fire_apply_changes(game.client, buffer, size));
    /* Where the fence has only just opened, the client spreads the smoke a few steps before the server does. */
    assert_same_smoke_between(&game, 0, 28, 0.03);
    assert_same_smoke_between(&game, 32, 48, 0.03);
    run_frames(&game, 100);
    tw_world* reloaded = copy_by_snapshot(game.client);
    tw_world_destroy(game.client);
    game.client = reloaded;
    assert_same_outcome(&game);
    for (uint32_t subject = 0; subject < SUBJECTS; subject++) {
        assert_int_equal(on_client.counts[subject][TW_FIRE_EVENT_BURNT_OUT],
                         on_server.counts[subject][TW_FIRE_EVENT_BURNT_OUT]);
        assert_int_equal(on_client.counts[subject][TW_FIRE_EVENT_EXPLODED],
                         on_server.counts[subject][TW_FIRE_EVENT_EXPLODED]);
    }
    end(&game);
}

static void check_start_from_snapshot(match game) {
    begin(&game);
    run_frames(&game, 300);
    tw_world_destroy(game.client);
    game.client = copy_by_snapshot(game.server);
    on_client = on_server;
    assert_same_outcome(&game);
    assert_same_events(false);
    end(&game);
}

TEST(a_client_that_starts_from_a_snapshot_repeats_no_event) {
    check_start_from_snapshot((match){2007, 0.2, CONFIRMED_STEP, 301, .since = 300});
    check_start_from_snapshot((match){18007, 0.2, CONFIRMED_STEP, 301, .since = 300});
    check_start_from_snapshot((match){81012, 0.2, CONFIRMED_STEP, 301, {340, 700}, .relights = true, .since = 300});
}

TEST(steps_that_the_server_runs_again_raise_no_event_again) {
    static tally saved;
    for (uint32_t seed = 8; seed <= 11; seed++) {
        match game = {seed, 0.2, seed % 2 ? ACKNOWLEDGMENT : CONFIRMED_STEP, .relights = seed >= 10};
        begin(&game);
        for (uint32_t round = 0; round < 5; round++) {
            run_frames(&game, 150);
            assert_ok(tw_checkpoint_save(game.server, 0));
            saved = on_server;
            run_frames(&game, 5 + 40 * round);
            assert_ok(tw_checkpoint_restore(game.server, 0));
            on_server = saved;
        }
        assert_same_outcome(&game);
        assert_same_events(false);
        end(&game);
    }
}

typedef enum going_back { ROLLBACK, LOAD, RESTART } going_back;

/* The server goes back, and this time its players put everything out and do no more. */
static void check_repair(since_kind sends, going_back way) {
    match game = {20 + (uint64_t)way, 0.3, sends, .join = 0};
    uint64_t size = 0;
    begin(&game);
    run_frames(&game, 120);
    assert_ok(tw_checkpoint_save(game.server, 0));
    assert_ok(tw_snapshot_save(game.server, NULL, 0, &size));
    void* save = malloc(size);
    assert_ok(tw_snapshot_save(game.server, save, size, NULL));
    run_frames(&game, 700);
    if (way == RESTART) {
        tw_world_destroy(game.server);
        game.server = make_world(0);
    }
    assert_ok(way == ROLLBACK ? tw_checkpoint_restore(game.server, 0) : tw_snapshot_load(game.server, save, size));
    free(save);
    assert_ok(tw_fire_protect(game.server, (tw_shape[]){rect(0, 0, 48, 48)}, 1));
    assert_ok(tw_fire_protect(game.server, (tw_shape[]){on_layer(rect(0, 0, 48, 48), 1)}, 1));
    run_frames(&game, 900);
    assert_same_outcome(&game);
    assert_false(is_fence_open(game.client, 24.25));
    end(&game);
}

TEST(a_client_is_repaired_when_the_server_goes_back) {
    check_repair(ACKNOWLEDGMENT, ROLLBACK);
    check_repair(ACKNOWLEDGMENT, LOAD);
    check_repair(ACKNOWLEDGMENT, RESTART);
    check_repair(CONFIRMED_STEP, ROLLBACK);
    check_repair(CONFIRMED_STEP, LOAD);
}

static uint64_t relay(const match* game, uint64_t since) {
    uint64_t size = 0;
    assert_ok(tw_fire_export_changes(game->server, since, NULL, buffer, sizeof buffer, &size));
    assert_ok(tw_fire_apply_changes(game->client, buffer, size));
    assert_ok(tw_fire_get_acknowledgment(game->client, buffer, size, &since));
    return since;
}

TEST(a_rollback_takes_back_what_touched_fresh_ground) {
    for (int uses_acknowledgment = 0; uses_acknowledgment < 2; uses_acknowledgment++) {
        match game = {.server = make_world(100), .client = make_world(100)};
        static uint8_t stale[1 << 12];
        uint64_t size = 0;
        assert_ok(tw_checkpoint_save(game.server, 0));
        light(game.server, circle(20, 20, 3));
        const uint64_t acknowledgment = relay(&game, 0);
        light(game.server, circle(80, 80, 1));
        assert_ok(tw_fire_export_changes(game.server, 0, NULL, stale, sizeof stale, &size));
        assert_ok(tw_checkpoint_restore(game.server, 0));
        relay(&game, uses_acknowledgment ? acknowledgment : 0);
        assert_ok(tw_fire_apply_changes(game.client, stale, size));
        assert_int_equal(burned_in(game.client, 0, 0, 0, 100, 100), 0);
        end(&game);
    }
}

/* Lights a crate and the ground under it, and puts both out, three times over. */
static void burn_thrice(match* game) {
    for (int step = 0; step < 90; step++) {
        if (step % 30 == 5) {
            light(game->server, circle(12, 24, 1));
        } else if (step % 30 == 15) {
            douse(game->server, circle(12, 24, 4), 0.1F);
        }
        run_steps(game->server, 1);
        game->since = relay(game, game->since);
        run_steps(game->client, 1);
        listen_to(game->client, &on_client);
    }
}

TEST(a_rollback_across_several_burns_repeats_no_event) {
    static tally first_time;
    match game = {.seed = 40};
    begin(&game);
    assert_ok(tw_checkpoint_save(game.server, 0));
    burn_thrice(&game);
    first_time = on_client;
    assert_int_equal(on_client.counts[48 * SIDE + 24][TW_FIRE_EVENT_EXTINGUISHED], 3);
    assert_int_equal(on_client.counts[FIRST_BURNABLE + 5][TW_FIRE_EVENT_EXTINGUISHED], 3);
    assert_ok(tw_checkpoint_restore(game.server, 0));
    tw_world* reloaded = copy_by_snapshot(game.client);
    tw_world_destroy(game.client);
    game.client = reloaded;
    burn_thrice(&game);
    assert_memory_equal(on_client.counts, first_time.counts, (SUBJECTS - 1) * sizeof *on_client.counts);
    end(&game);
}

TEST(a_puff_and_a_clearing_of_gas_reach_the_client_at_once) {
    match game = {.server = make_level(), .client = make_level()};
    tw_gas_puff puff;
    assert_ok(tw_gas_puff_init(&puff, sizeof puff));
    puff.point[0] = 29;
    puff.point[1] = 22;
    run_steps(game.server, 1);
    uint64_t since = relay(&game, 0);
    assert_ok(tw_gas_emit(game.server, &puff));
    since = relay(&game, since);
    assert_same_smoke(&game, 0.03);
    assert_ok(tw_gas_clear(game.server, 0));
    relay(&game, since);
    assert_same_smoke(&game, 0);
    end(&game);
}

TEST(a_client_that_runs_the_same_timeline_lights_nothing_by_itself) {
    match game = {.server = make_level(), .client = make_level()};
    relay(&game, 0);
    light(game.client, circle(20, 26, 3));
    run_steps(game.client, 1);
    assert_int_equal(fire_stats(game.client).burning, 0);
    assert_int_equal(count_events(game.client, TW_FIRE_EVENT_OBJECT_IGNITED, NULL), 0);
    end(&game);
}

TEST(a_burnable_that_the_client_gets_late_still_burns) {
    match game = {.server = make_level(), .client = make_level()};
    tw_id crates[BURNABLES + 1];
    tw_burnable_info shown;
    uint64_t since = relay(&game, 0);
    add_burnable(game.server, TW_BURNABLE_CRATE, 40, 40, 0, 0, 0);
    assert_ok(tw_object_list(game.server, "burnable", 0, BURNABLES + 1, crates, NULL));
    assert_ok(tw_burnable_ignite(game.server, crates[BURNABLES], NULL, NULL));
    for (int step = 0; step < 60; step++) {
        if (step == 20) {
            add_burnable(game.client, TW_BURNABLE_CRATE, 40, 40, 0, 0, 0);
        }
        run_steps(game.server, 1);
        since = relay(&game, since);
    }
    assert_ok(tw_burnable_get_info(game.client, crates[BURNABLES], &shown, sizeof shown));
    assert_int_equal(shown.state, TW_BURNABLE_STATE_BURNING);
    end(&game);
}

TEST(a_barrel_that_blows_up_before_the_client_has_it_does_so_there_too) {
    match game = {.seed = 30, .loss = 0.2};
    tw_id barrels[BURNABLES + 1];
    tw_burnable_info shown;
    begin(&game);
    run_frames(&game, 30);
    add_burnable(game.server, TW_BURNABLE_BARREL, 44, 44, 0, 0, 1);
    assert_ok(tw_object_list(game.server, "burnable", 0, BURNABLES + 1, barrels, NULL));
    assert_ok(tw_burnable_ignite(game.server, barrels[BURNABLES], NULL, NULL));
    run_frames(&game, 400);
    assert_int_equal(on_server.counts[FIRST_BURNABLE + BURNABLES][TW_FIRE_EVENT_EXPLODED], 1);
    tw_world* reloaded = copy_by_snapshot(game.client);
    tw_world_destroy(game.client);
    game.client = reloaded;
    add_burnable(game.client, TW_BURNABLE_BARREL, 44, 44, 0, 0, 1);
    run_frames(&game, 40);
    assert_ok(tw_burnable_get_info(game.client, barrels[BURNABLES], &shown, sizeof shown));
    assert_int_equal(shown.state, TW_BURNABLE_STATE_EXPLODED);
    assert_memory_equal(on_client.counts[FIRST_BURNABLE + BURNABLES], on_server.counts[FIRST_BURNABLE + BURNABLES],
                        KINDS);
    end(&game);
}

TEST(a_straggler_from_before_a_restart_is_ignored) {
    match game = {.server = make_world(100), .client = make_world(100)};
    static uint8_t straggler[1 << 12];
    uint64_t size = 0;
    uint64_t since = relay(&game, 0);
    light(game.server, circle(20, 20, 3));
    assert_ok(tw_fire_export_changes(game.server, since, NULL, straggler, sizeof straggler, &size));
    tw_world* former = game.server;
    game.server = make_world(100);
    since = relay(&game, since);
    assert_ok(tw_fire_apply_changes(game.client, straggler, size));
    assert_int_equal(burned_in(game.client, 0, 0, 0, 100, 100), 0);

    /* One that is complete cannot be told from a return to that server, and the next two packets undo it. */
    assert_ok(tw_fire_export_changes(former, 0, NULL, straggler, sizeof straggler, &size));
    assert_ok(tw_fire_apply_changes(game.client, straggler, size));
    assert_true(burned_in(game.client, 0, 0, 0, 100, 100) > 0);
    relay(&game, relay(&game, since));
    assert_int_equal(burned_in(game.client, 0, 0, 0, 100, 100), 0);
    tw_world_destroy(former);
    end(&game);
}

/* Whatever a refusal leaves out, the same packet must bring once there is memory. */
TEST(a_packet_that_finds_no_memory_can_be_applied_again) {
    match game = {.seed = 4000, .join = STEPS};
    uint64_t size = 0;
    begin(&game);
    run_frames(&game, 200);
    assert_ok(tw_fire_export_changes(game.server, 0, NULL, buffer, sizeof buffer, &size));
    uint64_t save_size = 0;
    assert_ok(tw_snapshot_save(game.client, buffer + size, sizeof buffer - size, &save_size));
    for (int64_t allowed = 0, refusals = 1; refusals > 0; allowed++) {
        counting_allocator allocator = {.allowed = -1};
        const tw_world_hooks hooks = hooks_with_allocator(&allocator);
        tw_world* client = make_world_with(0, 1, 60, &hooks);
        assert_ok(tw_snapshot_load(client, buffer + size, save_size));
        allocator.allowed = allowed;
        tw_fire_apply_changes(client, buffer, size);
        refusals = allocator.refusals;
        allocator.allowed = -1;
        assert_ok(tw_fire_apply_changes(client, buffer, size));
        assert_int_equal(fire_stats(client).burning, fire_stats(game.server).burning);
        assert_int_equal(fire_stats(client).ignitions, fire_stats(game.server).ignitions);
        tw_world_destroy(client);
        assert_int_equal(allocator.live_bytes, 0);
    }
    end(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_link_costs_no_state_and_no_event),
        cmocka_unit_test(packets_that_all_arrive_need_no_order_and_no_answer),
        cmocka_unit_test(a_late_joiner_has_the_smoke_at_once_and_hears_of_all_that_is_gone),
        cmocka_unit_test(a_client_that_starts_from_a_snapshot_repeats_no_event),
        cmocka_unit_test(steps_that_the_server_runs_again_raise_no_event_again),
        cmocka_unit_test(a_client_is_repaired_when_the_server_goes_back),
        cmocka_unit_test(a_rollback_takes_back_what_touched_fresh_ground),
        cmocka_unit_test(a_rollback_across_several_burns_repeats_no_event),
        cmocka_unit_test(a_puff_and_a_clearing_of_gas_reach_the_client_at_once),
        cmocka_unit_test(a_client_that_runs_the_same_timeline_lights_nothing_by_itself),
        cmocka_unit_test(a_burnable_that_the_client_gets_late_still_burns),
        cmocka_unit_test(a_barrel_that_blows_up_before_the_client_has_it_does_so_there_too),
        cmocka_unit_test(a_straggler_from_before_a_restart_is_ignored),
        cmocka_unit_test(a_packet_that_finds_no_memory_can_be_applied_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
