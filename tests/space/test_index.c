/* The spatial index and the set of active tiles, against brute force. */
#include "space/ground/active_tiles.h"
#include "space/objects/index.h"
#include "support/support.h"

enum { ITEMS = 600 };

typedef struct box {
    double x, z;
    float half_x, half_z;
    uint32_t tags;
    bool is_in;
} box;

static box boxes[ITEMS];
static int visits[ITEMS];

static bool note(__attribute__((unused)) void* user, uint32_t item) {
    visits[item]++;
    return false;
}

static double gap_to(const box* item, double x, double z) {
    return hypot(fmax(fabs(x - item->x) - item->half_x, 0), fmax(fabs(z - item->z) - item->half_z, 0));
}

/* Clumps, heaps on one spot, far strays and long walls. */
static box random_box(uint64_t* seed, const box* before) {
    const double spreads[] = {0, 0.5, 30, 30, 300, 90000};
    const double spread = spreads[random_bits(seed) % 6];
    box item = {random_between(seed, -spread, spread),
                random_between(seed, -spread, spread),
                random_bits(seed) % 20 ? 0.5F : 400,
                (float)random_between(seed, 0, 2),
                random_bits(seed) % 4,
                true};
    if (before->is_in && random_bits(seed) % 2) {
        item = *before;
        item.x += random_between(seed, -0.2, 0.2);
    }
    return item;
}

static void check_rectangle(const tw__index* index, double x, double z, double half, uint64_t tags) {
    memset(visits, 0, sizeof visits);
    tw__index_search(index, (double[]){x - half, z - half}, (double[]){x + half, z + half}, tags, note, NULL);
    for (int i = 0; i < ITEMS; i++) {
        const double beyond =
            fmax(fabs(x - boxes[i].x) - boxes[i].half_x, fabs(z - boxes[i].z) - boxes[i].half_z) - half;
        const bool counts = boxes[i].is_in && (tags == TW__ANY_TAGS || (tags & boxes[i].tags));
        assert_in_range(visits[i], counts && beyond <= 0, counts && beyond < 0.01);
    }
}

static void check_line(const tw__index* index, const double from[2], const double to[2]) {
    memset(visits, 0, sizeof visits);
    tw__index_search_along(index, from, to, 0, TW__ANY_TAGS, note, NULL);
    for (int i = 0; i < ITEMS; i++) {
        double least = INFINITY;
        for (int k = 0; k <= 200 && boxes[i].is_in; k++) {
            least = fmin(
                least, gap_to(&boxes[i], from[0] + (to[0] - from[0]) * k / 200, from[1] + (to[1] - from[1]) * k / 200));
        }
        assert_in_range(visits[i], least == 0, least < 0.5);
    }
}

typedef struct nearest {
    double x, z, gap;
} nearest;

static double keep_nearest(void* user, uint32_t item) {
    nearest* best = user;
    best->gap = fmin(best->gap, gap_to(&boxes[item], best->x, best->z));
    return best->gap;
}

static void check_nearest(const tw__index* index, double x, double z) {
    nearest found = {x, z, 1e6};
    nearest expected = found;
    tw__index_search_nearest(index, x, z, found.gap, 1, keep_nearest, &found);
    for (uint32_t i = 0; i < ITEMS; i++) {
        if (boxes[i].is_in && (boxes[i].tags & 1)) {
            keep_nearest(&expected, i);
        }
    }
    assert_true(found.gap == expected.gap);
}

static void note_in_sector(__attribute__((unused)) tw__sector_search* query, uint32_t item) {
    visits[item]++;
}

typedef struct sector_check {
    tw__sector_search query;
    const tw__index* index;
} sector_check;

static void note_pile(tw__sector_search* query, uint32_t pile) {
    tw__index_search_pile(((sector_check*)query)->index, pile, note, NULL);
}

/* Narrow and wide ones, around few items and around many. */
static void check_sectors(const tw__index* index, uint64_t* seed) {
    for (int round = 0; round < 20; round++) {
        const double x = random_between(seed, -60, 60);
        const double z = random_between(seed, -60, 60);
        const double radius = random_between(seed, 0, round % 2 ? 15 : 100);
        const double heading = random_between(seed, 0, 7);
        const double cosine = random_between(seed, -1, 1);
        sector_check job = {{{x, z}, {0, radius}, {cos(heading), sin(heading)}, cosine, 1, note_in_sector, note_pile},
                            index};
        memset(visits, 0, sizeof visits);
        tw__index_search_sector(index, &job.query);
        for (int i = 0; i < ITEMS; i++) {
            const double gap = hypot(boxes[i].x - x, boxes[i].z - z);
            const double along = (boxes[i].x - x) * cos(heading) + (boxes[i].z - z) * sin(heading);
            const bool counts = boxes[i].is_in && (boxes[i].tags & 1) && gap <= radius && along >= cosine * gap;
            assert_in_range(visits[i], counts, boxes[i].is_in && gap < radius + 0.2);
        }
    }
}

/* Compares the untouched pages with their copies, and then copies the touched ones as a checkpoint does. */
static void check_touches(tw_world* world, tw__index* index) {
    tw__archive archive = tw__archive_for_buffer(world, NULL, 0);
    archive.image = &(tw__image){0};
    archive.section = "test";
    archive.page_job = TW__CHECK_PAGES;
    tw__archive_index(&archive, index);
    archive.page_job = TW__TRANSFER_PAGES;
    tw__archive_index(&archive, index);
    assert_ok(archive.result);
}

TEST(the_index_finds_what_a_scan_does) {
    tw_world* world = make_world(0);
    tw__memory* memory = tw__memory_of(world);
    tw__index index = {0};
    uint64_t seed = 1;
    assert_true(tw__index_reserve(memory, &index, ITEMS));
    for (int round = 0; round < 30000; round++) {
        const uint32_t i = random_bits(&seed) % ITEMS;
        const bool empties = round / 5000 % 2;
        if (random_bits(&seed) % 100 < (empties ? 99 : 10)) {
            boxes[i].is_in = false;
            tw__index_remove(&index, i);
        } else {
            boxes[i] = random_box(&seed, &boxes[i]);
            tw__index_put(memory, &index, i, boxes[i].x, boxes[i].z, boxes[i].half_x, boxes[i].half_z, boxes[i].tags);
        }
        check_touches(world, &index);
        if (round % 200 == 0) {
            const double from[2] = {random_between(&seed, -40, 40), random_between(&seed, -40, 40)};
            const double to[2] = {random_between(&seed, -40, 40), random_between(&seed, -40, 40)};
            check_rectangle(&index, from[0], from[1], random_between(&seed, 0, 20), random_bits(&seed) % 4);
            check_rectangle(&index, 0, 0, 1e5, TW__ANY_TAGS);
            check_line(&index, from, to);
            check_nearest(&index, 10 * to[0], 10 * to[1]);
            check_sectors(&index, &seed);
        }
    }
    tw__index_free(memory, &index);
    tw_world_destroy(world);
}

static bool count_tile(void* user, __attribute__((unused)) void* item) {
    ++*(uint32_t*)user;
    return false;
}

TEST(active_tiles_are_found_after_any_adds_and_removes) {
    enum { SIDE = 12 };
    bool is_active[2][SIDE][SIDE] = {0};
    tw_world* world = make_world(0);
    tw__active_tiles set;
    uint64_t seed = 2;
    tw__active_tiles_init(&set, sizeof(tw__tile_address) + 4);
    for (int round = 0; round < 5000; round++) {
        const int32_t x = random_bits(&seed) % SIDE;
        const int32_t z = random_bits(&seed) % SIDE;
        const tw__tile_address place = {x - 5, z - 5, round % 2};
        const uint8_t* item = tw__active_find(&set, place);
        assert_int_equal(item != NULL, is_active[place.layer][z][x]);
        is_active[place.layer][z][x] = !item;
        if (item) {
            tw__active_remove(&set, (uint32_t)(item - set.items.items) / set.item_size);
        } else {
            assert_non_null(tw__active_add(tw__memory_of(world), &set, place));
        }
        uint32_t expected = 0;
        uint32_t found = 0;
        for (int32_t i = 0; i < x * z; i++) {
            expected += is_active[1][i / x][i % x];
        }
        tw__active_search(&set, 2, (tw__cell_rect){-5, -5, x - 5, z - 5}, count_tile, &found);
        assert_int_equal(found, expected);
    }
    tw__active_tiles_free(tw__memory_of(world), &set);
    tw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_index_finds_what_a_scan_does),
        cmocka_unit_test(active_tiles_are_found_after_any_adds_and_removes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
