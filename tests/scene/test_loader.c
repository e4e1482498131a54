/* Where files come from, and how they are written. */
#include "scenes.h"

#include <dirent.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define HILLS(path) "terrain: {size: [9, 9], height_range: [0, 1], heightmap: '" path "'}"

static void assert_paths(const tw_loader* loader, const char* first, const char* second) {
    tw_loader_path paths[3];
    uint32_t count = 0;
    assert_ok(tw_loader_read_paths(loader, 0, 3, paths, sizeof *paths, &count));
    assert_int_equal(count, 2);
    assert_string_equal(paths[0].path, first);
    assert_string_equal(paths[1].path, second);
}

TEST(paths_are_relative_to_their_file_and_listed_even_if_missing) {
    static const char* const cases[][2] = {
        {HILLS("a.raw"), "maps/a.raw"},
        {HILLS(".\\x//y\\..\\a.raw"), "maps/x/a.raw"},
        {HILLS("../../../a.raw"), "../../a.raw"},
        {HILLS("/top/./a.raw"), "/top/a.raw"},
        {HILLS("C:\\art\\a.raw"), "C:/art/a.raw"},
        {HILLS("\\\\host\\art\\a.raw"), "//host/art/a.raw"},
    };
    stage* set = open_stage();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(try_load(set, cases[i][0]), TW_ERROR_FILE);
        assert_paths(set->loader, "maps/scene.yaml", cases[i][1]);
    }
    close_stage(set);
}

static tw_result serve(const char* path, const void** out_bytes, uint64_t* out_size, void* user) {
    ++*(int*)user;
    *out_bytes = strcmp(path, "pack/scene.yaml") == 0 ? HILLS("a.raw") : "12345678";
    *out_size = strlen(*out_bytes);
    return strstr(path, "locked") ? TW_ERROR_FILE : TW_OK;
}

TEST(memory_comes_before_the_hook) {
    int calls = 0;
    tw_loader_def def;
    assert_ok(tw_loader_def_init(&def, sizeof def));
    def.read_file = serve;
    def.read_user = &calls;
    stage* set = calloc(1, sizeof *set);
    assert_ok(tw_loader_create(&def, &set->loader));
    assert_ok(tw_scene_create("pack\\scene.yaml", &set->scene));
    load(set, NULL);
    assert_int_equal(calls, 2);
    add_text(set, "./pack/scene.yaml", HILLS("locked.raw"));
    assert_int_equal(try_load(set, NULL), TW_ERROR_FILE);
    assert_has(set->messages, "cannot read 'pack/locked.raw': the read hook failed");
    assert_int_equal(calls, 3);
    close_stage(set);
}

static int count_files(const char* folder) {
    DIR* listing = opendir(folder);
    int count = -2;
    while (readdir(listing)) {
        count++;
    }
    closedir(listing);
    return count;
}

static void assert_file_is(const char* path, const char* text) {
    char bytes[16] = {0};
    uint64_t size = 0;
    assert_ok(tw_file_load(path, bytes, sizeof bytes - 1, &size, NULL));
    assert_string_equal(bytes, text);
}

TEST(a_save_is_whole_or_nothing) {
    char folder[] = TW_BINARY_DIR "/loader-XXXXXX";
    assert_non_null(mkdtemp(folder));
    assert_int_equal(chdir(folder), 0);
    assert_ok(tw_file_save("file", "old", 3, NULL));
    assert_int_equal(chmod("file", 0640) + symlink("file", "link"), 0);
    assert_ok(tw_file_save("link", "new", 3, NULL));
    assert_file_is("file", "new");
    struct stat status;
    assert_true(stat("file", &status) == 0 && (status.st_mode & 0777) == 0640);

    struct rlimit usual;
    tw_error error;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
    const tw_result result = tw_file_save("file", "too long", 8, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(result, TW_ERROR_FILE);
    assert_has(error.message, "cannot write 'file'");
    assert_file_is("file", "new");
    assert_int_equal(count_files("."), 2);

    uint64_t size = 0;
    assert_int_equal(tw_file_load("file", &error, 2, &size, NULL), TW_ERROR_LIMIT);
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_int_equal(tw_file_load("pipe", NULL, 0, &size, &error), TW_ERROR_FILE);
    assert_has(error.message, "not a file");
    assert_int_equal(tw_file_save(".", "", 0, &error), TW_ERROR_FILE);
    assert_has(error.message, "folder");
    assert_int_equal(remove("file") + remove("link") + remove("pipe") + chdir("..") + remove(folder), 0);
}

TEST(null_arguments_are_refused) {
    stage* set = open_stage();
    uint64_t size = 0;
    tw_world* world = make_world(0);
    assert_int_equal(tw_scene_reload(set->scene, set->loader, world), TW_ERROR_STATE);
    assert_int_equal(tw_scene_write_tuned(set->scene, set->loader, world, NULL, 0, &size), TW_ERROR_STATE);
    const tw_result results[] = {
        tw_loader_create(NULL, NULL),
        tw_loader_def_init(NULL, 8),
        tw_loader_add_file(set->loader, "a", NULL, 1),
        tw_loader_add_file(set->loader, "", "", 0),
        tw_loader_get_stats(set->loader, NULL, 8),
        tw_loader_read_messages(NULL, 0, 0, NULL, 0, NULL),
        tw_loader_format_messages(NULL, NULL, 0, &size),
        tw_loader_read_paths(set->loader, 0, 1, &(tw_loader_path){{0}}, 0, NULL),
        tw_loader_get_stats(set->loader, &(tw_loader_stats){0}, 0),
        tw_file_load(NULL, NULL, 0, &size, NULL),
        tw_file_save(NULL, "", 0, NULL),
        tw_scene_create(NULL, NULL),
        tw_scene_override(set->scene, NULL),
        tw_scene_load(set->scene, NULL, NULL, &set->world),
        tw_scene_reload(set->scene, set->loader, NULL),
        tw_scene_get_info(NULL, NULL, 0),
        tw_scene_write_tuned(set->scene, set->loader, NULL, NULL, 0, &size),
    };
    for (size_t i = 0; i < sizeof results / sizeof *results; i++) {
        assert_int_equal(results[i], TW_ERROR_ARGUMENT);
    }
    tw_world_destroy(world);
    close_stage(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_are_relative_to_their_file_and_listed_even_if_missing),
        cmocka_unit_test(memory_comes_before_the_hook),
        cmocka_unit_test(a_save_is_whole_or_nothing),
        cmocka_unit_test(null_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
