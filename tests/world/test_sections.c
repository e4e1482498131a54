/* A snapshot's sections, rearranged as another release might write them. */
#include "base/math/random.h"
#include "base/serial/envelope.h"
#include "support/agents.h"

enum { MOST_SECTIONS = 32 };

typedef struct span {
    size_t start;
    size_t size;
} span;

static uint8_t saved[1 << 20];
static uint8_t edited[1 << 21];
static size_t head_size;
static span sections[MOST_SECTIONS];
static uint32_t section_count;

static uint32_t size_at(size_t offset) {
    uint32_t size = 0;
    memcpy(&size, saved + offset, sizeof size);
    return size;
}

static uint32_t section_named(const char* name) {
    const uint64_t key = tw__hash_text(name);
    for (uint32_t i = 0; i < section_count; i++) {
        if (memcmp(saved + sections[i].start, &key, sizeof key) == 0) {
            return i;
        }
    }
    fail_msg("there is no section %s", name);
    return 0;
}

static void save_and_split(tw_world* world) {
    uint64_t size = 0;
    assert_ok(tw_snapshot_save(world, saved, sizeof saved, &size));
    head_size = sizeof(tw__envelope) + sizeof(tw_world_def) + sizeof(uint64_t);
    section_count = 0;
    for (size_t start = head_size; start < size; start += sections[section_count++].size) {
        const size_t working = start + 12 + size_at(start + 8);
        sections[section_count] = (span){start, working + 4 + size_at(working) - start};
    }
}

static tw_result load_sections(tw_world* world, const uint32_t* order, uint32_t count) {
    size_t size = head_size;
    memcpy(edited, saved, head_size);
    for (uint32_t i = 0; i < count; i++) {
        memcpy(edited + size, saved + sections[order[i]].start, sections[order[i]].size);
        size += sections[order[i]].size;
    }
    tw__envelope_seal(&(tw__blob_kind){"TWSNAP\r\n", "snapshot"}, edited, size);
    return tw_snapshot_load(world, edited, size);
}

static tw_world* make_burning_world(void) {
    tw_world* world = make_world(40);
    tw_shape shape;
    tw_shape_circle(&shape, sizeof shape, 20, 20, 2);
    assert_ok(tw_fire_ignite(world, &shape, NULL, NULL));
    run_steps(world, 30);
    return world;
}

TEST(sections_load_in_any_order) {
    tw_world* world = make_burning_world();
    tw_world* copy = make_world(0);
    uint32_t order[MOST_SECTIONS];
    save_and_split(world);
    for (uint32_t i = 0; i < section_count; i++) {
        order[i] = section_count - 1 - i;
    }
    assert_ok(load_sections(copy, order, section_count));
    run_steps(world, 30);
    run_steps(copy, 30);
    assert_int_equal(hash_of(copy), hash_of(world));
    tw_world_destroy(world);
    tw_world_destroy(copy);
}

TEST(an_absent_section_is_as_in_a_new_world) {
    tw_world* world = make_world(40);
    tw_world* copy = make_world(0);
    save_and_split(world);
    for (uint32_t absent = 0; absent <= section_count; absent++) {
        uint32_t order[MOST_SECTIONS];
        uint32_t count = 0;
        for (uint32_t i = 0; i < section_count && absent < section_count; i++) {
            order[count] = i;
            count += i != absent;
        }
        assert_ok(load_sections(copy, order, count));
        assert_int_equal(hash_of(copy), hash_of(world));
    }
    tw_world_destroy(world);
    tw_world_destroy(copy);
}

static tw_world* make_peopled_world(void) {
    tw_world* world = make_burning_world();
    tw_burnable_def house;
    tw_flock_def birds;
    tw_pattern_def nova;
    tw_burnable_def_init(&house, sizeof house);
    tw_flock_def_init(&birds, sizeof birds);
    tw_pattern_def_init(&nova, sizeof nova);
    house.kind = TW_BURNABLE_BUILDING;
    house.point[0] = house.point[1] = nova.point[0] = nova.point[1] = 21;
    assert_ok(tw_burnable_create(world, &house, NULL));
    assert_ok(tw_flock_create(world, &birds, NULL));
    assert_ok(tw_pattern_create(world, &nova, NULL));
    assert_ok(
        tw_blackboard_set_text(world, add_watcher(world, 5, 5, add_agent(world, agent_at(5, 9))), "news", "fire"));
    run_steps(world, 150);
    return world;
}

/* No release writes this, so it may be refused. */
TEST(a_section_that_others_rely_on_can_be_lost_without_harm) {
    tw_world* world = make_peopled_world();
    save_and_split(world);
    for (uint32_t absent = 0; absent < section_count; absent++) {
        uint32_t order[MOST_SECTIONS];
        for (uint32_t i = 0; i + 1 < section_count; i++) {
            order[i] = i + (i >= absent);
        }
        const tw_result result = load_sections(world, order, section_count - 1);
        assert_true(result == TW_OK || result == TW_ERROR_DATA);
        assert_saves_and_rolls_back(world, 40);
    }
    tw_world_destroy(world);
}

TEST(a_repeated_or_unknown_section_is_refused) {
    tw_world* world = make_burning_world();
    save_and_split(world);
    const uint32_t twice[] = {section_named("gases"), section_named("gases")};
    assert_refused(world, load_sections(world, twice, 2), TW_ERROR_DATA, "twice");
    saved[sections[twice[0]].start] ^= 1;
    assert_refused(world, load_sections(world, twice, 1), TW_ERROR_DATA, "does not know");
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sections_load_in_any_order),
        cmocka_unit_test(an_absent_section_is_as_in_a_new_world),
        cmocka_unit_test(a_section_that_others_rely_on_can_be_lost_without_harm),
        cmocka_unit_test(a_repeated_or_unknown_section_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
