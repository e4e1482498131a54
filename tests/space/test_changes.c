/* Revisions, as a host uses them to keep its own copy of the ground. */
#include "support/scenery.h"

enum { SIDE = 300, TILES = (SIDE + TW_TILE_CELLS - 1) / TW_TILE_CELLS };

static uint64_t revision_of(const tw_world* world, const tw_cell_block* block, uint32_t changes) {
    uint64_t revision = 0;
    assert_ok(tw_space_get_revision(world, block, changes, &revision));
    return revision;
}

static uint32_t read_changes(const tw_world* world, uint64_t revision, tw_changed_block blocks[TILES * TILES]) {
    uint32_t count = 0;
    assert_ok(
        tw_space_read_changes(world, revision, TW_REVISION_ALL, 0, TILES * TILES, blocks, sizeof *blocks, &count));
    return count;
}

/* The kinds of all changes since a revision, which moves on, and how many cells they cover. */
static uint32_t changes_since(const tw_world* world, uint64_t* revision, uint32_t* out_cells) {
    tw_changed_block blocks[TILES * TILES];
    uint32_t changes = 0;
    *out_cells = 0;
    for (uint32_t i = read_changes(world, *revision, blocks); i-- > 0;) {
        changes |= blocks[i].changes;
        *out_cells += blocks[i].columns * blocks[i].rows;
    }
    *revision = revision_of(world, NULL, TW_REVISION_ALL);
    return changes;
}

#define assert_changes(kinds, expected_cells)                               \
    do {                                                                    \
        uint32_t cells = 0;                                                 \
        assert_int_equal(changes_since(world, &revision, &cells), (kinds)); \
        assert_int_equal(cells, (expected_cells));                          \
    } while (0)

TEST(each_edit_revises_its_own_kind_and_its_own_tiles) {
    tw_world* world = make_world(SIDE / 2.0);
    static float heights[151 * 151];
    assert_ok(tw_terrain_set(world, 151, 151, heights, 0));
    uint64_t revision = revision_of(world, NULL, TW_REVISION_ALL);
    scenery_paint(world, scenery_circle(24, 24, 3), "hay");
    assert_changes(TW_REVISION_MATERIALS, 1024);
    scenery_paint(world, scenery_circle(32, 24, 3), "stone_wall");
    assert_changes(TW_REVISION_MATERIALS | TW_REVISION_WALLS, 2048);
    scenery_paint(world, scenery_circle(72, 72, 3), "water");
    assert_changes(TW_REVISION_MATERIALS | TW_REVISION_WATER, 1024);
    assert_ok(tw_terrain_update(world, 104, 104, 1, 1, (float[]){-2}, 0));
    assert_changes(TW_REVISION_TERRAIN, 1024);

    tw_obstacle_def rock;
    tw_id id = 0;
    tw_obstacle_def_init(&rock, sizeof rock);
    rock.position[0] = rock.position[2] = 8;
    assert_ok(tw_obstacle_create(world, &rock, &id));
    assert_changes(TW_REVISION_SOLIDS, 1024);
    assert_ok(tw_obstacle_move(world, id, (double[]){120, 0, 120}, NULL));
    assert_changes(TW_REVISION_SOLIDS, 2048);
    assert_ok(tw_obstacle_move(world, id, (double[]){120, 0, 120}, NULL));
    scenery_set(world, "material", scenery_material(world, "hay"), "height", 1);
    scenery_set(world, "ground", 0, "water_level", -5);
    scenery_set(world, "ground", 0, "has_water", 1);
    run_steps(world, 3);
    assert_changes(0, 0);

    uint32_t cells = 0;
    scenery_set(world, "ground", 0, "water_level", -1);
    assert_int_equal(changes_since(world, &revision, &cells), TW_REVISION_WATER);
    assert_in_range(cells, 1024, SIDE * SIDE / 4);
    const tw_cell_block far = {sizeof far, 0, 0, 0, 40, 40};
    assert_true(revision_of(world, &far, TW_REVISION_WATER) < revision);
    assert_refused(world, tw_space_get_revision(world, NULL, 32, &revision), TW_ERROR_ARGUMENT, "from 0 to 31");
    tw_world_destroy(world);
}

static void edit_at_random(tw_world* world, uint64_t* seed) {
    static const char* const materials[] = {"hay", "water", "stone_wall", "dirt"};
    const uint32_t choice = random_bits(seed) % 10;
    const double x = random_between(seed, 0, 150);
    const double z = random_between(seed, 0, 150);
    if (choice < 2) {
        assert_ok(tw_checkpoint_save(world, random_bits(seed) % 3));
    } else if (choice < 4) {
        assert_ok(tw_checkpoint_restore(world, random_bits(seed) % 3));
    } else if (choice < 5) {
        scenery_wall(world, x, z, z, x);
    } else {
        scenery_paint(world, scenery_circle(x, z, random_between(seed, 0, 20)), materials[random_bits(seed) % 4]);
    }
}

TEST(a_copy_that_reads_only_changes_stays_true_through_rollbacks) {
    static uint8_t copy[SIDE][SIDE];
    static uint8_t truth[SIDE][SIDE];
    tw_world* world = make_world(SIDE / 2.0);
    tw_cell_block whole;
    tw_cell_block_init(world, &whole, sizeof whole);
    uint64_t seed = 9;
    uint64_t revision = 0;
    uint64_t cells_read = 0;
    for (uint32_t slot = 0; slot < 3; slot++) {
        assert_ok(tw_checkpoint_save(world, slot));
    }
    for (int round = 0; round < 150; round++) {
        tw_changed_block blocks[TILES * TILES];
        edit_at_random(world, &seed);
        for (uint32_t i = read_changes(world, revision, blocks); i-- > 0;) {
            const tw_cell_block block = {sizeof block,  0, blocks[i].column, blocks[i].row, blocks[i].columns,
                                         blocks[i].rows};
            assert_true(revision_of(world, &block, blocks[i].changes) > revision);
            assert_ok(tw_ground_read_cells(world, &block, &copy[block.row][block.column], SIDE));
            cells_read += block.columns * block.rows;
        }
        revision = revision_of(world, NULL, TW_REVISION_ALL);
        assert_ok(tw_ground_read_cells(world, &whole, &truth[0][0], 0));
        assert_int_equal(memcmp(copy, truth, sizeof copy), 0);
    }
    assert_true(cells_read < 150 * SIDE * SIDE / 5);

    static uint8_t bytes[1 << 20];
    uint64_t size = 0;
    assert_ok(tw_snapshot_save(world, bytes, sizeof bytes, &size));
    assert_ok(tw_snapshot_load(world, bytes, size));
    assert_changes(TW_REVISION_ALL, SIDE * SIDE);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_edit_revises_its_own_kind_and_its_own_tiles),
        cmocka_unit_test(a_copy_that_reads_only_changes_stays_true_through_rollbacks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
