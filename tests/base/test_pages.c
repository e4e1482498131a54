/* Paged arrays and pools, in a system of the test's own, against plain copies. */
#include "base/memory/pool.h"
#include "support/support.h"

enum { MOST = 40000, SLOTS = 4 };

typedef struct sample {
    TW__ARRAY(uint32_t) numbers;
    tw__pages pages;
    tw__pool pool;
} sample;

static sample* sample_of(const tw_world* world) {
    return (sample*)world->timeline;
}

static tw_result create(tw_world* world) {
    world->timeline = tw__allocate_zeroed(tw__memory_of(world), sizeof(sample));
    if (!world->timeline) {
        return TW_ERROR_MEMORY;
    }
    tw__pool_init_paged(&sample_of(world)->pool, "thing", sizeof(uint64_t));
    return TW_OK;
}

static void destroy(tw_world* world) {
    sample* self = sample_of(world);
    if (self) {
        TW__ARRAY_FREE(tw__memory_of(world), &self->numbers);
        tw__pages_free(tw__memory_of(world), &self->pages);
        tw__pool_free(tw__memory_of(world), &self->pool);
        tw__free(tw__memory_of(world), self, sizeof *self);
    }
}

static uint32_t things_transferred;

static void transfer_thing(tw__archive* archive, void* item) {
    things_transferred++;
    tw__archive_u64(archive, item);
}

/* Stands for a later system whose load runs out of memory. */
static bool refuses_loads;

static void transfer(tw_world* world, tw__archive* archive) {
    sample* self = sample_of(world);
    TW__ARCHIVE_PAGED(archive, &self->numbers, &self->pages, NULL);
    tw__archive_pool(archive, &self->pool, MOST, transfer_thing);
    tw__archive_allocated(archive, !(refuses_loads && tw__archive_loads(archive)));
}

static const tw__system sample_system = {
    .name = "sample", .create = create, .destroy = destroy, .transfer_state = transfer};
static const tw__system* const systems[] = {&sample_system};

static tw_world make_sample(const tw_world* owner) {
    const tw_world model = {.host = owner->host, .systems = systems};
    tw_world world;
    assert_ok(tw__state_create(&model, 1, &owner->def, &world));
    return world;
}

static void assert_ranks_agree(const tw__pool* pool) {
    uint32_t rank = 0;
    uint32_t next = tw__pool_next(pool, 0);
    for (uint32_t index = 0; index < pool->slots.count; index++) {
        if (tw__pool_is_live(pool, index)) {
            assert_int_equal(tw__pool_nth(pool, rank++), index);
            assert_int_equal(next, index);
            next = tw__pool_next(pool, index + 1);
        }
    }
    assert_int_equal(next, pool->slots.count);
    assert_int_equal(tw__pool_nth(pool, rank), pool->slots.count);
}

static uint64_t cached_hash(tw_world* world) {
    assert_ranks_agree(&sample_of(world)->pool);
    assert_no_missed_touch(world);
    tw__archive archive = tw__archive_for_hashing(world);
    transfer(world, &archive);
    return archive.hash;
}

/* A snapshot reads the flat arrays alone, and its load starts with no cache. */
static uint64_t hash_from_scratch(tw_world* world) {
    tw__bytes bytes = {0};
    tw__archive saving = tw__archive_for_saving(world, &bytes);
    transfer(world, &saving);
    tw_world copy = make_sample(world);
    tw__archive loading = tw__archive_for_loading(&copy, bytes.items, bytes.count);
    transfer(&copy, &loading);
    assert_ok(loading.result);
    const uint64_t hash = cached_hash(&copy);
    tw__state_destroy(&copy);
    TW__ARRAY_FREE(tw__memory_of(world), &bytes);
    return hash;
}

static tw_result restore(tw_world* world, const tw__image* image) {
    tw_world fresh;
    TW__TRY(tw__image_restore(world, image, &fresh));
    tw__state_destroy(world);
    *world = fresh;
    return TW_OK;
}

static void edit(tw_world* world, uint64_t* seed) {
    sample* self = sample_of(world);
    const uint32_t count = self->numbers.count;
    if (random_bits(seed) % 4 == 0) {
        const uint32_t wanted = (uint32_t)(random_bits(seed) % MOST >> random_bits(seed) % 12);
        assert_true(TW__RESERVE(tw__memory_of(world), &self->numbers, wanted));
        for (self->numbers.count = count < wanted ? count : wanted; self->numbers.count < wanted;) {
            tw__pages_touch(&self->pages, self->numbers.count);
            self->numbers.items[self->numbers.count++] = (uint32_t)random_bits(seed);
        }
    } else if (count > 0) {
        const uint32_t index = (uint32_t)(random_bits(seed) % count);
        self->numbers.items[index]++;
        tw__pages_touch(&self->pages, index);
    }
    for (uint32_t i = 0; i < 30; i++) {
        const uint32_t index = (uint32_t)(random_bits(seed) % 3000);
        if (!tw__pool_is_live(&self->pool, index)) {
            const tw_id id = tw__pool_add(tw__memory_of(world), &self->pool);
            assert_true(
                tw__pool_name(tw__memory_of(world), &self->pool, tw__id_index(id), (uint32_t)random_bits(seed) | 1));
        } else if (index % 2) {
            tw__pool_remove(&self->pool, index);
        } else {
            *(uint64_t*)tw__pool_write(&self->pool, index) = random_bits(seed);
        }
    }
}

TEST(any_order_of_edits_checkpoints_and_rollbacks_gives_the_saved_state) {
    tw_world* owner = make_world(0);
    const uint64_t bytes_before = stats_of(owner).bytes_in_use;
    tw_world world = make_sample(owner);
    tw__image images[SLOTS] = {0};
    uint64_t expected[SLOTS] = {0};
    uint64_t seed = 1;
    for (uint32_t round = 0; round < 1500; round++) {
        const uint32_t slot = (uint32_t)(random_bits(&seed) % SLOTS);
        const uint64_t choice = random_bits(&seed) % 8;
        if (choice == 0) {
            assert_ok(tw__image_save(&world, 1, &images[slot]));
            expected[slot] = hash_from_scratch(&world);
        } else if (choice <= 2 && expected[slot]) {
            const uint64_t before = hash_from_scratch(&world);
            refuses_loads = choice == 2;
            assert_int_equal(restore(&world, &images[slot]), refuses_loads ? TW_ERROR_MEMORY : TW_OK);
            refuses_loads = false;
            assert_int_equal(hash_from_scratch(&world), choice == 2 ? before : expected[slot]);
        } else if (choice == 3) {
            assert_int_equal(cached_hash(&world), hash_from_scratch(&world));
        } else if (choice == 4) {
            tw_world copy;
            assert_ok(tw__state_clone(&world, &sample_system, &copy));
            assert_int_equal(cached_hash(&copy), hash_from_scratch(&world));
            tw__state_destroy(&copy);
        } else {
            edit(&world, &seed);
        }
    }
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        tw__image_free(tw__memory_of(owner), &images[slot]);
    }
    tw__state_destroy(&world);
    assert_int_equal(stats_of(owner).bytes_in_use, bytes_before);
    tw_world_destroy(owner);
}

static tw_world make_full_sample(const tw_world* owner) {
    tw_world world = make_sample(owner);
    for (uint32_t i = 0; i < MOST; i++) {
        assert_true(tw__pool_add(tw__memory_of(owner), &sample_of(&world)->pool) != 0);
    }
    return world;
}

TEST(a_nearly_empty_pool_gives_its_live_slots_in_order) {
    tw_world* owner = make_world(0);
    tw_world world = make_full_sample(owner);
    tw__pool* pool = &sample_of(&world)->pool;
    uint64_t seed = 3;
    while (pool->live_count > 0) {
        TW__POOL_EACH (pool, index) {
            if (random_bits(&seed) % 2) {
                tw__pool_remove(pool, index);
            }
        }
        assert_ranks_agree(pool);
    }
    tw__state_destroy(&world);
    tw_world_destroy(owner);
}

TEST(one_change_costs_one_page) {
    tw_world* owner = make_world(0);
    tw_world world = make_full_sample(owner);
    tw__image images[2] = {0};
    assert_ok(tw__image_save(&world, 1, &images[0]));
    const uint64_t hash = cached_hash(&world);
    const uint64_t bytes_before = stats_of(owner).bytes_in_use;
    const void* items = sample_of(&world)->pool.items.items;

    *(uint64_t*)tw__pool_write(&sample_of(&world)->pool, 12345) = 1;
    assert_ok(tw__image_save(&world, 1, &images[1]));
    assert_in_range(stats_of(owner).bytes_in_use - bytes_before, 1, 4000);
    assert_ok(restore(&world, &images[0]));
    assert_ptr_equal(sample_of(&world)->pool.items.items, items);
    things_transferred = 0;
    tw__archive archive = tw__archive_for_hashing(&world);
    transfer(&world, &archive);
    assert_int_equal(archive.hash, hash);
    assert_int_equal(things_transferred, 256);

    tw__image_free(tw__memory_of(owner), &images[0]);
    tw__image_free(tw__memory_of(owner), &images[1]);
    tw__state_destroy(&world);
    tw_world_destroy(owner);
}

TEST(a_missed_touch_is_found_and_named) {
    for (int is_hashed = 0; is_hashed < 2; is_hashed++) {
        tw_world* owner = make_world(0);
        tw_world world = make_full_sample(owner);
        tw__image image = {0};
        if (is_hashed) {
            cached_hash(&world);
        } else {
            assert_ok(tw__image_save(&world, 1, &image));
        }
        *(uint64_t*)tw__pool_at(&sample_of(&world)->pool, 512) = 1;
        assert_int_equal(tw__state_check_pages(&world), TW_ERROR_STATE);
        assert_message_has(owner, "sample: thing changed without a touch, at item 512");
        tw__image_free(tw__memory_of(owner), &image);
        tw__state_destroy(&world);
        tw_world_destroy(owner);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_order_of_edits_checkpoints_and_rollbacks_gives_the_saved_state),
        cmocka_unit_test(a_nearly_empty_pool_gives_its_live_slots_in_order),
        cmocka_unit_test(one_change_costs_one_page),
        cmocka_unit_test(a_missed_touch_is_found_and_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
