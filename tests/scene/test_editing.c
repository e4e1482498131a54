/* Random sittings of a designer: edits, reloads, steps, rollbacks, loads and saves of tuned values, in any order.
 *
 * The test keeps a model of the file, in which every object has a serial number. After a reload, what the world has
 * must agree with a fresh load of the same text, and each serial number must still have its id and its state. */
#include "scenes.h"

#include <stdarg.h>

enum { MOST = 7, SIDE = 40, CELLS = 2 * SIDE, SLOTS = 3, SITTINGS = 40, ROUNDS = 50, TEXT_SIZE = 4096 };

typedef struct item {
    int serial; /* which also gives its place */
    int value;
} item;

typedef struct list {
    item items[MOST];
    int count;
} list;

enum { CRATES, BARRELS, SCOUTS, ROCKS, AREAS, CUES, LIST_COUNT };
enum { GUARDS, GUARD_SPEED, GUARD_HP, FISH_SPEED, GUST, GROUND_KIND, ALARM, NUMBER_COUNT };

typedef struct model {
    list lists[LIST_COUNT];
    int numbers[NUMBER_COUNT];
} model;

/* An object as the game last saw it. Its id is 0 once it has been destroyed. */
typedef struct sighting {
    tw_id id;
    int mark; /* the game's own value in an agent's blackboard, or whether it lit a burnable */
    double position[3];
} sighting;

/* All that the test knows of one world, which is rolled back with it. */
typedef struct knowledge {
    model followed;
    int tuned[NUMBER_COUNT]; /* 0 where the game has set nothing */
    sighting objects[SCOUTS + 2][MOST];
    int due[ROUNDS]; /* the steps of the game's own entries */
    int due_count;
} knowledge;

/* What the last save did to a number. */
typedef struct last_save {
    int value;
    int original;
    char source[TEXT_SIZE];
} last_save;

typedef struct sitting {
    stage* set;
    uint64_t seed;
    int serials;
    model file;
    last_save written[NUMBER_COUNT];
    knowledge now;
    knowledge saved[SLOTS];
    void* snapshots[SLOTS];
    uint64_t sizes[SLOTS];
    char text[TEXT_SIZE];
} sitting;

static const char* const tables[] = {"burnable", "burnable", "agent", "agent"};

static int below(sitting* run, int limit) {
    return (int)(random_bits(&run->seed) % (uint64_t)limit);
}

__attribute__((format(printf, 2, 3))) static void add(char* text, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + strlen(text), TEXT_SIZE - strlen(text), format, arguments);
    va_end(arguments);
}

static double x_of(item it) {
    return 2 + it.serial * 7 % 36;
}

static double z_of(item it) {
    return 2 + it.serial * 11 % 35;
}

static void write_objects(char* text, const model* file) {
    const list* lists = file->lists;
    add(text, "burnables:\n  - {name: barrels, burn_time: 600, positions: [");
    for (int i = 0; i < lists[BARRELS].count; i++) {
        add(text, "[%g, %g], ", x_of(lists[BARRELS].items[i]), z_of(lists[BARRELS].items[i]));
    }
    add(text, "[1, 1]]}\n");
    for (const item* it = lists[CRATES].items; it < lists[CRATES].items + lists[CRATES].count; it++) {
        add(text, "  - {point: [%g, %g], height: %d, burn_time: 600}\n", x_of(*it), z_of(*it), it->value);
    }
    add(text,
        "agents:\n  - {name: guards, count: %d, speed: %d, blackboard: {hp: %g}, spawn: {circle: [20, 20], radius: "
        "9}}\n",
        file->numbers[GUARDS], file->numbers[GUARD_SPEED], file->numbers[GUARD_HP] * 1.5);
    for (const item* it = lists[SCOUTS].items; it < lists[SCOUTS].items + lists[SCOUTS].count; it++) {
        add(text, "  - {position: [%g, %g], blackboard: {rank%d: %d}}\n", x_of(*it), z_of(*it), it->value % 2,
            it->value);
    }
    add(text, "obstacles:\n");
    for (const item* it = lists[ROCKS].items; it < lists[ROCKS].items + lists[ROCKS].count; it++) {
        add(text, "  - {sphere: [%g, %g], radius: %g}\n", x_of(*it), z_of(*it), it->value / 2.0);
    }
}

static const char* text_of(char* text, const model* file) {
    static const char* const materials[] = {"material: hay", "material: dirt", "material: brush, fuel: 0.4",
                                            "fuel: 0.7",     "material: none", "material: hay, layer: roof, fuel: 0.5"};
    const list* lists = file->lists;
    text[0] = 0;
    add(text, "terrain: {size: [%d, %d]}\nfloors: {roof: {elevation: 30}}\n", SIDE, SIDE);
    add(text, "wind: {gust_size: %d}\nflocks: {fish: {count: 5, speed: %d}}\n", file->numbers[GUST],
        file->numbers[FISH_SPEED]);
    add(text, "blackboard: {alarm%d: %d}\n", file->numbers[ALARM] % 2, file->numbers[ALARM]);
    write_objects(text, file);
    add(text, "timeline:\n");
    for (const item* it = lists[CUES].items; it < lists[CUES].items + lists[CUES].count; it++) {
        add(text, "  - {at: %g, hazard: {range: %d}}\n", it->serial % 20 / 10.0, it->value + 2);
    }
    add(text, "fire:\n  ground: %s\n  rain: 1\n  areas:\n", file->numbers[GROUND_KIND] % 2 ? "hay" : "brush");
    for (const item* it = lists[AREAS].items; it < lists[AREAS].items + lists[AREAS].count; it++) {
        add(text, "    - {%s, circle: [%g, %g], radius: %d}\n", materials[it->serial % 6], x_of(*it) + it->value,
            z_of(*it), 4 + it->value);
    }
    add(text, "# end\n");
    return text;
}

static void edit_file(sitting* run) {
    list* edited = &run->file.lists[below(run, LIST_COUNT)];
    const int place = below(run, edited->count + 1);
    item* it = &edited->items[place];
    const int kind = below(run, 5);
    if (kind < 2) {
        run->file.numbers[below(run, NUMBER_COUNT)] = 2 + below(run, MOST - 1);
    } else if (place < edited->count && kind == 2) {
        memmove(it, it + 1, (size_t)(--edited->count - place) * sizeof *it);
    } else if (place < edited->count && kind == 3) {
        it->value = 1 + below(run, 6);
    } else if (edited->count < MOST) {
        memmove(it + 1, it, (size_t)(edited->count++ - place) * sizeof *it);
        *it = (item){++run->serials, 1 + below(run, 6)};
    }
}

/* The lists of objects are CRATES, BARRELS, SCOUTS and then the guards. */
static int count_in(const model* file, int kind) {
    return kind > SCOUTS ? file->numbers[GUARDS] : file->lists[kind].count;
}

static tw_id id_in(const stage* set, int kind, int index) {
    static const char* const names[] = {"burnables.", "barrels#", "agents.", "guards#"};
    char name[32];
    snprintf(name, sizeof name, "%s%d", names[kind], index + 1);
    return id_of(set, tables[kind], name);
}

static int index_in(const model* file, int kind, const model* other, int index) {
    for (int i = 0; i < count_in(file, kind); i++) {
        if (kind > SCOUTS ? i == index : file->lists[kind].items[i].serial == other->lists[kind].items[index].serial) {
            return i;
        }
    }
    return -1;
}

/* One object deleted and another added in its place cannot be told from one that was moved. */
static bool may_be_moved(const model* before, const model* after, int kind) {
    bool has_lost = false;
    for (int i = 0; i < count_in(before, kind); i++) {
        has_lost |= index_in(after, kind, before, i) < 0;
    }
    return has_lost && kind <= SCOUTS;
}

static sighting look_at(const stage* set, int kind, int index) {
    sighting seen = {.id = id_in(set, kind, index)};
    tw_burnable_info burnable;
    tw_agent_info agent;
    tw_blackboard_entry entry;
    if (seen.id && kind < SCOUTS) {
        assert_ok(tw_burnable_get_info(set->world, seen.id, &burnable, sizeof burnable));
        seen.mark = burnable.flame > 0;
        memcpy(seen.position, burnable.position, sizeof seen.position);
    } else if (seen.id) {
        assert_ok(tw_agent_get_info(set->world, seen.id, &agent, sizeof agent));
        seen.mark =
            tw_blackboard_get(set->world, seen.id, "mark", &entry, sizeof entry) == TW_OK ? (int)entry.value.number : 0;
        memcpy(seen.position, agent.position, sizeof seen.position);
    }
    return seen;
}

static void assert_same_entries(const stage* set, tw_id agent, const stage* fresh, tw_id fresh_agent) {
    static const char* const keys[] = {"hp", "rank0", "rank1", "world.alarm0", "world.alarm1"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        tw_blackboard_entry entries[2] = {0};
        assert_int_equal(tw_blackboard_get(set->world, agent, keys[i], &entries[0], sizeof entries[0]),
                         tw_blackboard_get(fresh->world, fresh_agent, keys[i], &entries[1], sizeof entries[1]));
        assert_memory_equal(&entries[0].value, &entries[1].value, sizeof(tw_value));
    }
}

static void assert_same_object(const sitting* run, const stage* fresh, int kind, int index) {
    const tw_id id = id_in(run->set, kind, index);
    tw_param_info row;
    uint32_t count = 0;
    for (uint32_t i = 0; tw_param_list(tables[kind], i, 1, &row, sizeof row, &count) >= 0 && count > 0; i++) {
        const bool is_games = strcmp(row.name, "position") == 0 || strcmp(row.name, "heading") == 0 ||
                              (strcmp(row.name, "speed") == 0 && look_at(run->set, kind, index).mark);
        tw_param_value values[2];
        assert_ok(tw_object_get_param(run->set->world, row.table, id, row.name, &values[0]));
        assert_ok(tw_object_get_param(fresh->world, row.table, id_in(fresh, kind, index), row.name, &values[1]));
        if (!(kind >= SCOUTS && is_games) && memcmp(&values[0], &values[1], sizeof *values) != 0) {
            fail_msg("%s of %d in list %d differs from a fresh load of:\n%s", row.name, index, kind, run->text);
        }
    }
    if (kind >= SCOUTS) {
        assert_same_entries(run->set, id, fresh, id_in(fresh, kind, index));
    }
}

static void assert_same_ground(const stage* set, const stage* fresh) {
    for (uint32_t i = 0; i < 2 * CELLS * CELLS; i += 3) {
        const uint32_t row = i / CELLS;
        const double x = (i % CELLS + 0.5) / 2;
        const double z = (row % CELLS + 0.5) / 2;
        char material[TW_NAME_SIZE];
        snprintf(material, sizeof material, "%s", material_at(fresh, x, z, row / CELLS));
        assert_string_equal(material_at(set, x, z, row / CELLS), material);
        tw_fire_cell cells[2];
        assert_ok(tw_fire_get_cell(set->world, x, z, row / CELLS, &cells[0], sizeof cells[0]));
        assert_ok(tw_fire_get_cell(fresh->world, x, z, row / CELLS, &cells[1], sizeof cells[1]));
        assert_true(cells[0].ignited_at >= 0 || cells[0].fuel == cells[1].fuel);
    }
}

static void check_objects(sitting* run, const stage* fresh, int kind) {
    const model* before = &run->now.followed;
    for (int i = 0; i < count_in(&run->file, kind); i++) {
        const int index = index_in(before, kind, &run->file, i);
        const sighting seen = look_at(run->set, kind, i);
        if (index >= 0) {
            const sighting* last = &run->now.objects[kind][index];
            assert_int_equal(seen.id, last->id);
            assert_int_equal(seen.mark, last->mark);
            /* A guard that has not been moved gives way to a new rock. */
            if (kind <= SCOUTS || seen.mark) {
                assert_memory_equal(seen.position, last->position, sizeof seen.position);
            }
        } else if (!may_be_moved(before, &run->file, kind)) {
            assert_true(seen.id != 0 && seen.mark == 0);
        }
        if (seen.id) {
            assert_same_object(run, fresh, kind, i);
        }
    }
    assert_int_equal(id_in(run->set, kind, count_in(&run->file, kind) + (kind == BARRELS)), 0);
}

static double number_in_world(const stage* set, int number) {
    return number == GUST ? number_of(set, "wind", NULL, "gust_size", 0) : number_of(set, "flock", "fish", "speed", 0);
}

static void reload_and_check(sitting* run) {
    for (int kind = 0; kind <= SCOUTS + 1; kind++) {
        for (int i = 0; i < count_in(&run->now.followed, kind); i++) {
            run->now.objects[kind][i] = look_at(run->set, kind, i);
        }
    }
    reload(run->set, text_of(run->text, &run->file));
    stage* fresh = stage_of(run->text);
    for (int kind = 0; kind <= SCOUTS + 1; kind++) {
        check_objects(run, fresh, kind);
    }
    for (int number = FISH_SPEED; number <= GUST; number++) {
        int* tuned = &run->now.tuned[number];
        *tuned = run->file.numbers[number] == run->now.followed.numbers[number] ? *tuned : 0;
        assert_near(number_in_world(run->set, number), *tuned ? *tuned : run->file.numbers[number], 0);
    }
    assert_int_equal(count_of(run->set, "obstacle"), count_of(fresh, "obstacle"));
    assert_same_ground(run->set, fresh);
    assert_int_equal(run->set->logged, 0);
    close_stage(fresh);
    run->now.followed = run->file;
    memset(run->written, 0, sizeof run->written);
    const uint64_t hash = hash_of(run->set->world);
    reload(run->set, NULL);
    assert_int_equal(hash_of(run->set->world), hash);
}

/* The game destroys, lights, marks, moves and stuns. */
static void play(sitting* run) {
    tw_world* world = run->set->world;
    const int kind = below(run, SCOUTS + 2);
    const int count = count_in(&run->now.followed, kind);
    const tw_id id = count > 0 ? id_in(run->set, kind, below(run, count)) : 0;
    if (id && below(run, 4) == 0) {
        assert_ok(tw_object_destroy(world, tables[kind], id));
    } else if (id && kind < SCOUTS) {
        assert_true(tw_burnable_ignite(world, id, NULL, NULL) >= 0);
    } else if (id) {
        const tw_param_value position = {.numbers = {0.25, 0, 5.25 + below(run, 30)}, .count = 3};
        const tw_param_value speed = {.numbers = {(double)(id % 16) / 16}, .count = 1};
        assert_ok(tw_blackboard_set_integer(world, id, "mark", 1 + below(run, 99)));
        assert_ok(tw_object_set_param(world, "agent", id, "position", &position));
        assert_ok(kind == SCOUTS ? TW_OK : tw_object_set_param(world, "agent", id, "speed", &speed));
    }
}

static void tune(sitting* run) {
    const int number = FISH_SPEED + below(run, 2);
    const int value = 10 + below(run, 10);
    run->now.tuned[number] = value;
    set_number(run->set, number == GUST ? "wind" : "flock", number == GUST ? NULL : "fish",
               number == GUST ? "gust_size" : "speed", 0, value);
}

/* The text must be the model's, with each tuned value that would erase no edit, and with nothing else. */
static void save_tuned(sitting* run) {
    static char saved[TEXT_SIZE];
    uint64_t size = 0;
    add_text(run->set, "maps/scene.yaml", text_of(run->text, &run->file));
    assert_ok(tw_scene_write_tuned(run->set->scene, run->set->loader, run->set->world, saved, sizeof saved - 1, &size));
    saved[size] = 0;
    for (int number = FISH_SPEED; number <= GUST; number++) {
        int* in_file = &run->file.numbers[number];
        const int followed = run->now.followed.numbers[number];
        const int tuned = run->now.tuned[number];
        last_save* last = &run->written[number];
        const bool is_ours = *in_file == last->value || strcmp(run->text, last->source) == 0;
        const bool is_tuned = tuned && tuned != followed;
        if (is_tuned && tuned != *in_file && (*in_file == followed || is_ours)) {
            last->original = is_ours ? last->original : *in_file;
            last->value = *in_file = tuned;
            memcpy(last->source, run->text, TEXT_SIZE);
        } else if (!is_tuned && *in_file != followed && is_ours) {
            *in_file = last->original;
            *last = (last_save){0};
        }
    }
    assert_string_equal(saved, text_of(run->text, &run->file));
}

/* Each entry of the game's own makes one attractor. */
static void schedule(sitting* run) {
    tw_world* world = run->set->world;
    char journal[1024];
    uint64_t size = 0;
    tw_attractor_def def;
    assert_ok(tw_attractor_def_init(&def, sizeof def));
    assert_ok(tw_journal_start(world, TW_JOURNAL_DEFER));
    assert_ok(tw_attractor_create(world, &def, NULL));
    assert_ok(tw_journal_take(world, journal, sizeof journal, &size));
    assert_ok(tw_journal_stop(world));
    const int step = (int)stats_of(world).step + below(run, 40);
    assert_ok(tw_timeline_add(world, step / 60.0, journal, size));
    run->now.due[run->now.due_count++] = step;
}

/* A step that has entries in the file ends with the last one's value, and any other leaves the value alone. */
static void step_and_check(sitting* run) {
    const int step = (int)stats_of(run->set->world).step;
    const list* cues = &run->now.followed.lists[CUES];
    double range = number_of(run->set, "hazard", NULL, "range", 0);
    for (const item* it = cues->items; it < cues->items + cues->count; it++) {
        range = it->serial % 20 * 6 == step ? it->value + 2 : range;
    }
    run_steps(run->set->world, 1);
    assert_near(number_of(run->set, "hazard", NULL, "range", 0), range, 0);
    uint32_t due = 0;
    for (int i = 0; i < run->now.due_count; i++) {
        due += run->now.due[i] <= step;
    }
    assert_int_equal(count_of(run->set, "attractor"), due);
}

static void save_world(sitting* run, int slot) {
    tw_world* world = run->set->world;
    assert_ok(tw_checkpoint_save(world, (uint32_t)slot));
    assert_ok(tw_snapshot_save(world, NULL, 0, &run->sizes[slot]));
    free(run->snapshots[slot]);
    run->snapshots[slot] = malloc(run->sizes[slot]);
    assert_ok(tw_snapshot_save(world, run->snapshots[slot], run->sizes[slot], NULL));
    run->saved[slot] = run->now;
}

/* A snapshot may also be opened by a later run of the game, whose scene has only ever seen the file as it is now. */
static void go_back(sitting* run, int slot, int way) {
    if (way == 2) {
        tw_world* world = NULL;
        add_text(run->set, "maps/scene.yaml", text_of(run->text, &run->file));
        assert_ok(tw_scene_load(run->set->scene, run->set->loader, NULL, &world));
        tw_world_destroy(world);
        memset(run->written, 0, sizeof run->written);
    }
    assert_ok(way == 0 ? tw_checkpoint_restore(run->set->world, (uint32_t)slot)
                       : tw_snapshot_load(run->set->world, run->snapshots[slot], run->sizes[slot]));
    run->now = run->saved[slot];
}

static void take_turn(sitting* run) {
    const int action = below(run, 16);
    if (action < 4) {
        edit_file(run);
        edit_file(run);
    } else if (action < 7) {
        reload_and_check(run);
    } else if (action < 9) {
        play(run);
        play(run);
    } else if (action < 11) {
        for (int i = below(run, 25); i > 0; i--) {
            step_and_check(run);
        }
    } else if (action == 11) {
        below(run, 2) ? tune(run) : schedule(run);
    } else if (action == 12) {
        save_world(run, below(run, SLOTS));
    } else if (action == 13) {
        const int slot = below(run, SLOTS);
        go_back(run, slot, below(run, 3));
    } else {
        action == 14 ? tune(run) : (void)0;
        save_tuned(run);
    }
}

static void start(sitting* run, uint64_t seed) {
    *run = (sitting){.seed = seed, .file.numbers = {4, 2, 2, 2, 5, 2, 2}};
    for (int i = 0; i < 50; i++) {
        edit_file(run);
    }
    run->set = stage_of(text_of(run->text, &run->file));
    run->now.followed = run->file;
}

TEST(the_world_follows_the_file_and_keeps_all_else) {
    static sitting run;
    for (uint64_t seed = 1; seed <= SITTINGS; seed++) {
        start(&run, seed);
        for (int slot = 0; slot < SLOTS; slot++) {
            save_world(&run, slot);
        }
        for (int round = 0; round < ROUNDS; round++) {
            take_turn(&run);
        }
        reload_and_check(&run);
        for (int slot = 0; slot < SLOTS; slot++) {
            free(run.snapshots[slot]);
        }
        close_stage(run.set);
    }
}

/* The edits here are all of things that fire and flocks do not feel. */
TEST(what_was_not_edited_runs_on_as_in_a_twin_that_was_not_reloaded) {
    static sitting runs[2];
    for (uint64_t seed = 1; seed <= 6; seed++) {
        for (sitting* run = runs; run < runs + 2; run++) {
            start(run, seed);
            tw_shape circle;
            assert_ok(tw_shape_circle(&circle, sizeof circle, 20, 20, 12));
            assert_ok(tw_fire_ignite(run->set->world, &circle, NULL, NULL));
        }
        for (int round = 0; round < 12; round++) {
            const model before = runs->file;
            model edited = before;
            for (int i = 0; i < 8; i++) {
                edit_file(runs);
            }
            edited.lists[SCOUTS] = runs->file.lists[SCOUTS];
            edited.numbers[GUARDS] = runs->file.numbers[GUARDS];
            edited.numbers[ALARM] = runs->file.numbers[ALARM];
            runs->file = edited;
            reload(runs->set, text_of(runs->text, &edited));
            tw_system_hash hashes[2][32];
            uint32_t count = 0;
            for (int i = 0; i < 2; i++) {
                run_steps(runs[i].set->world, 10);
                assert_ok(tw_world_read_hashes(runs[i].set->world, 0, 32, hashes[i], sizeof **hashes, &count));
            }
            for (uint32_t i = 0; i < count; i++) {
                if (!strstr("agents trees leaves", hashes[0][i].name) && hashes[0][i].hash != hashes[1][i].hash) {
                    fail_msg("%s differs after:\n%s", hashes[0][i].name, runs->text);
                }
            }
        }
        close_stage(runs[0].set);
        close_stage(runs[1].set);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_world_follows_the_file_and_keeps_all_else),
        cmocka_unit_test(what_was_not_edited_runs_on_as_in_a_twin_that_was_not_reloaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
