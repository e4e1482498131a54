/* The builder, baked trees, damaged bytes and failing allocations. */
#include "random_trees.h"

#include "base/math/random.h"
#include "base/serial/envelope.h"
#include "tree/build/document.h"

#include <stdio.h>

typedef struct blob {
    uint8_t bytes[1 << 16];
    uint64_t size;
} blob;

static void bake_random_tree(uint64_t seed, blob* baked) {
    tw_world* world = make_world(0);
    tw_tree_builder* builder = make_random_tree(world, seed);
    assert_ok(tw_tree_builder_bake(builder, NULL, baked->bytes, sizeof baked->bytes, &baked->size));
    tw_tree_builder_destroy(builder);
    tw_world_destroy(world);
}

/* Changes a few bytes behind the envelope, and mends its checksum. */
static void damage(blob* stored, uint64_t from, uint64_t* seed) {
    for (uint32_t i = 0; i <= random_below(seed, 2); i++) {
        uint8_t* byte = &stored->bytes[from + random_below(seed, (uint32_t)(stored->size - from))];
        *byte = (uint8_t)(random_below(seed, 2) ? random_below(seed, 6) : random_bits(seed));
    }
    tw__blob_kind kind = {.name = ""};
    memcpy(kind.magic, stored->bytes, 8);
    tw__envelope_seal(&kind, stored->bytes, stored->size);
}

TEST(a_baked_tree_is_the_tree_that_was_built) {
    static blob baked;
    for (uint64_t seed = 1; seed <= 20; seed++) {
        tw_world* worlds[] = {make_world(0), make_world(0)};
        tw_id trees[2] = {finish_tree(worlds[0], make_random_tree(worlds[0], seed))};
        bake_random_tree(seed, &baked);
        assert_ok(tw_tree_create_baked(worlds[1], NULL, baked.bytes, baked.size, &trees[1]));
        for (int i = 0; i < 2; i++) {
            spawn(worlds[i], trees[i]);
            run_steps(worlds[i], 20);
        }
        assert_int_equal(hash_of(worlds[0]), hash_of(worlds[1]));
        tw_world_destroy(worlds[0]);
        tw_world_destroy(worlds[1]);
    }
}

TEST(damaged_and_newer_baked_trees_are_refused) {
    static blob baked;
    tw_world* world = make_world(0);
    bake_random_tree(3, &baked);
    assert_refused(world, tw_tree_create_baked(world, "", baked.bytes, baked.size - 1, NULL), TW_ERROR_DATA,
                   "baked tree");
    assert_refused(world, tw_tree_create_baked(world, "", "<root/>", 7, NULL), TW_ERROR_DATA, "baked tree");
    baked.bytes[baked.size / 2] ^= 1;
    assert_refused(world, tw_tree_create_baked(world, "", baked.bytes, baked.size, NULL), TW_ERROR_DATA, "baked tree");
    baked.bytes[offsetof(tw__envelope, format_version)]++;
    assert_refused(world, tw_tree_create_baked(world, "", baked.bytes, baked.size, NULL), TW_ERROR_VERSION,
                   "baked tree");
    tw_world_destroy(world);
}

TEST(baked_trees_damaged_past_the_checksum_are_refused_or_run) {
    static blob baked;
    uint32_t loaded = 0;
    for (uint64_t trial = 1; trial <= 1500; trial++) {
        uint64_t seed = trial;
        tw_id tree = 0;
        tw_world* world = make_world(0);
        bake_random_tree(trial, &baked);
        damage(&baked, sizeof(tw__envelope), &seed);
        const tw_result result = tw_tree_create_baked(world, NULL, baked.bytes, baked.size, &tree);
        assert_true(result == TW_OK || result == TW_ERROR_DATA);
        spawn(world, tree);
        run_steps(world, 10);
        loaded += result == TW_OK;
        tw_world_destroy(world);
    }
    assert_in_range(loaded, 1, 750);
}

static tw_result populate(tw_world* world, const blob* baked, tw_id* tree, tw_id* agent) {
    tw_agent_def def;
    assert_ok(tw_agent_def_init(&def, sizeof def));
    const tw_value item = {.type = TW_VALUE_TEXT, .text = "2"};
    const double goal[3] = {1, 2, 3};
    tw_result result = tw_tree_create_baked(world, NULL, baked->bytes, baked->size, &def.tree);
    *tree = def.tree;
    result = result < 0 ? result : tw_agent_create(world, &def, agent);
    result = result < 0 ? result : tw_blackboard_set_integer(world, *agent, "x", 1);
    result = result < 0 ? result : tw_blackboard_set_text(world, *agent, "y", "1");
    result = result < 0 ? result : tw_blackboard_set_text(world, 0, "world.w", "0");
    result = result < 0 ? result : tw_blackboard_push(world, *agent, "list", &item);
    return result < 0 ? result : tw_blackboard_write_column(world, "goal", TW_COLUMN_VECTOR, agent, 1, goal, 0);
}

/* The offset in a snapshot of the end of its baked tree, which the agents' state follows. */
static uint64_t find_end_of(const blob* snapshot, const blob* baked) {
    uint64_t offset = 0;
    while (memcmp(snapshot->bytes + offset, baked->bytes, baked->size) != 0) {
        offset++;
    }
    return offset + baked->size;
}

TEST(snapshots_damaged_past_the_checksum_are_refused_or_run) {
    static blob baked;
    static blob saved;
    static blob damaged;
    uint64_t history = 0;
    uint32_t loaded = 0;
    for (uint64_t trial = 1; trial <= 60; trial++) {
        tw_world* world = make_world(0);
        tw_id tree = 0;
        tw_id agent = 0;
        bake_random_tree(trial, &baked);
        bind_random_leaves(world, &history);
        assert_ok(populate(world, &baked, &tree, &agent));
        run_steps(world, 3);
        assert_ok(tw_snapshot_save(world, saved.bytes, sizeof saved.bytes, &saved.size));
        for (uint64_t seed = trial << 8, round = 0; round < 50; round++) {
            memcpy(damaged.bytes, saved.bytes, saved.size);
            damaged.size = saved.size;
            damage(&damaged, find_end_of(&saved, &baked), &seed);
            loaded += tw_snapshot_load(world, damaged.bytes, damaged.size) == TW_OK;
            tw_agent_tree_info info;
            tw_agent_get_tree_info(world, agent, &info, sizeof info);
            run_steps(world, 4);
            tw_agent_destroy(world, agent);
        }
        tw_world_destroy(world);
    }
    assert_in_range(loaded, 100, 2900);
}

static tw_result live_a_life(tw_world* world, const blob* first, const blob* second) {
    tw_id tree = 0;
    tw_id agent = 0;
    tw_result result = populate(world, first, &tree, &agent);
    for (int i = 0; i < 4 && result >= 0; i++) {
        result = tw_world_step(world);
    }
    const uint64_t hash = hash_of(world);
    if (result >= 0 && (result = tw_tree_replace_baked(world, tree, second->bytes, second->size)) < 0) {
        assert_int_equal(hash_of(world), hash);
    }
    result = result < 0 ? result : tw_checkpoint_save(world, 0);
    result = result < 0 ? result : tw_world_step(world);
    return result < 0 ? result : tw_checkpoint_restore(world, 0);
}

TEST(each_allocation_may_fail) {
    static blob baked[2];
    for (uint64_t seed = 1; seed <= 6; seed++) {
        bake_random_tree(seed, &baked[0]);
        bake_random_tree(seed + 100, &baked[1]);
        counting_allocator allocator = {.refusals = 1};
        for (int64_t allowed = 0; allocator.refusals > 0; allowed++) {
            allocator = (counting_allocator){.allowed = -1};
            const tw_world_hooks hooks = hooks_with_allocator(&allocator);
            tw_world* world = make_world_with(0, 1, 60, &hooks);
            allocator.allowed = allowed;
            const tw_result result = live_a_life(world, &baked[0], &baked[1]);
            assert_true(result >= 0 || result == TW_ERROR_MEMORY);
            allocator.allowed = -1;
            assert_saves_and_rolls_back(world, 2);
            tw_world_destroy(world);
            assert_int_equal(allocator.live_bytes, 0);
        }
    }
}

TEST(a_builder_refuses_calls_out_of_order) {
    tw_world* world = make_world(0);
    tw_tree_builder* builder = NULL;
    uint64_t size = 0;
    assert_ok(tw_tree_builder_create(world, &builder));
    assert_refused(world, tw_tree_builder_begin_node(builder, "Sequence"), TW_ERROR_STATE, "begin a tree first");
    assert_refused(world, tw_tree_builder_bake(builder, NULL, NULL, 0, &size), TW_ERROR_DATA, "no tree");
    assert_ok(tw_tree_builder_begin_tree(builder, "Patrol"));
    assert_refused(world, tw_tree_builder_check(builder, 0), TW_ERROR_DATA, "is empty");
    assert_refused(world, tw_tree_builder_end_node(builder), TW_ERROR_STATE, "no open node");
    OPEN(builder, "Inverter");
    LEAF(builder, "AlwaysSuccess");
    assert_refused(world, tw_tree_builder_set_attribute(builder, "name", "late"), TW_ERROR_STATE, "before that node's");
    close_node(builder);
    assert_refused(world, tw_tree_builder_begin_node(builder, "Sequence"), TW_ERROR_STATE, "second root");
    assert_refused(world, tw_tree_builder_bake(builder, "Patroll", NULL, 0, &size), TW_ERROR_DATA,
                   "did you mean 'Patrol'");
    const tw_node_type_def standard = {.struct_size = sizeof standard, .name = "Sequence"};
    assert_refused(world, tw_tree_builder_declare(builder, &standard), TW_ERROR_ARGUMENT, "reserved");
    assert_ok(tw_tree_builder_bake(builder, NULL, NULL, 0, &size));
    tw_tree_builder_destroy(builder);
    tw_world_destroy(world);
}

TEST(constants_serve_scripts_ports_and_cases) {
    tw_world* world = make_world(0);
    tw_tree_builder* builder = make_builder(world);
    assert_ok(tw_tree_builder_declare_constant(builder, "TWICE", 2));
    OPEN(builder, "Switch2", "variable", "{mode}", "case_1", "1", "case_2", "TWICE");
    LEAF(builder, "AlwaysFailure");
    OPEN(builder, "Repeat", "num_cycles", "TWICE");
    LEAF(builder, "Script", "code", "sum += TWICE * (mode == 'TWICE')");
    close_node(builder);
    LEAF(builder, "AlwaysFailure");
    const tw_id agent = spawn(world, finish_tree(world, builder));
    assert_ok(tw_blackboard_set_integer(world, agent, "mode", 2));
    assert_ok(tw_blackboard_set_integer(world, agent, "sum", 0));
    run_steps(world, 2);
    assert_int_equal(tree_state_of(world, agent).status, TW_STATUS_SUCCESS);
    assert_int_equal(number_of(world, agent, "sum"), 4);
    tw_world_destroy(world);
}

static uint64_t inverse_of(uint64_t odd) {
    uint64_t inverse = odd;
    for (int i = 0; i < 5; i++) {
        inverse *= 2 - odd * inverse;
    }
    return inverse;
}

/* What tw__combine was given, from its result and its other argument. */
static uint64_t unmix(uint64_t bits) {
    bits = (bits ^ bits >> 31 ^ bits >> 62) * inverse_of(0x94D049BB133111EBULL);
    bits = (bits ^ bits >> 27 ^ bits >> 54) * inverse_of(0xBF58476D1CE4E5B9ULL);
    return bits ^ bits >> 30 ^ bits >> 60;
}

/* A name of eight bytes that has this key in a namespace. */
static void forge_name(tw__namespace space, uint64_t key, char name[9]) {
    const uint64_t hash = (unmix(key) - unmix(tw__combine(0, space))) * inverse_of(0x9E3779B97F4A7C15ULL);
    const uint64_t word = unmix(hash) - unmix(tw__combine(8, 0));
    memcpy(name, &word, sizeof word);
    name[8] = 0;
    assert_int_equal(tw__name_key(space, name), key);
}

TEST(names_whose_hashes_collide_stay_apart) {
    tw_world* world = make_world(0);
    tw_tree_builder* builder = make_builder(world);
    char name[16];
    for (int i = 0; i < 4000; i++) {
        snprintf(name, sizeof name, "C%d", i);
        assert_ok(tw_tree_builder_declare_constant(builder, name, i));
    }
    forge_name(TW__TREE_NAMES, tw__name_key(TW__CONSTANT_NAMES, "C3999"), name);
    LEAF(builder, "SubTree", "ID", name);
    assert_refused(world, tw_tree_builder_check(builder, 0), TW_ERROR_DATA, "there is no tree");
    tw_tree_builder_destroy(builder);
    tw_world_destroy(world);
}

TEST(a_long_list_of_reads_counts_for_each_node) {
    static char reads[TW_MAX_SCRIPT_SIZE];
    for (size_t i = 0; i + 1 < sizeof reads; i++) {
        reads[i] = i % 2 ? ',' : 'p';
    }
    tw_world* world = make_world(0);
    tw_tree_builder* builder = make_builder(world);
    declare(builder, "Do", TW_NODE_ACTION, 0, reads);
    declare_port(builder, "Do", "p", TW_VALUE_NONE, TW_PORT_INPUT);
    OPEN(builder, "Sequence");
    for (int i = 0; i < 300; i++) {
        LEAF(builder, "Do");
    }
    assert_refused(world, tw_tree_builder_check(builder, 0), TW_ERROR_DATA, "too large");
    tw_tree_builder_destroy(builder);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_baked_tree_is_the_tree_that_was_built),
        cmocka_unit_test(damaged_and_newer_baked_trees_are_refused),
        cmocka_unit_test(baked_trees_damaged_past_the_checksum_are_refused_or_run),
        cmocka_unit_test(snapshots_damaged_past_the_checksum_are_refused_or_run),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(a_builder_refuses_calls_out_of_order),
        cmocka_unit_test(constants_serve_scripts_ports_and_cases),
        cmocka_unit_test(names_whose_hashes_collide_stay_apart),
        cmocka_unit_test(a_long_list_of_reads_counts_for_each_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
