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
    static const char* const cases[][3] = {
        {HILLS("a.raw"), "maps/a.raw", NULL},
        {HILLS(".\\x//y\\..\\a.raw"), "maps/x/a.raw", ""},
        {HILLS("../maps/a.raw"), "maps/a.raw", NULL},
        {HILLS("../../../a.raw"), "../../a.raw", "../.."},
        {HILLS("../a.raw"), "a.raw", ".."},
        {HILLS("/top/./a.raw"), "/top/a.raw", "/"},
        {HILLS("C:\\art\\a.raw"), "C:/art/a.raw", "C:\\art\\"},
        {HILLS("\\\\host\\art\\a.raw"), "//host/art/a.raw", "//host"},
    };
    stage* set = open_stage();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_ok(tw_loader_set_root(set->loader, cases[i][2]));
        assert_int_equal(try_load(set, cases[i][0]), TW_ERROR_FILE);
        assert_paths(set->loader, "maps/scene.yaml", cases[i][1]);
    }
    close_stage(set);
}

static void assert_outside(stage* set, const char* text) {
    assert_int_equal(try_load(set, text), TW_ERROR_FILE);
    assert_has(set->messages, "leads outside the folder");
    assert_has(set->messages, "--root or tw_loader_set_root");
}

#define INCLUDE(path) "<root BTCPP_format='4'><include path='" path "'/></root>"
#define LEAF "<root BTCPP_format='4'><BehaviorTree ID='T'><AlwaysSuccess/></BehaviorTree></root>"

TEST(every_kind_of_file_stays_beneath_the_scenes_folder) {
    static const char* const scenes[] = {
        HILLS("../a.raw"),
        HILLS("x/../../a.raw"),
        HILLS("..\\a.raw"),
        HILLS("../maps2/a.raw"),
        HILLS("/a.raw"),
        HILLS("C:a.raw"),
        GROUND "fire: {areas: [{image: ../a.png, key: {'#000': oil}}]}",
        GROUND "timeline: [{at: 1, terrain: {heightmap: ../a.raw, height_range: [0, 1]}}]",
        "flocks: {a: {pose: ../a.pose}}",
        "agents: {a: {tree: ../a.xml}}",
        "agents: {a: {tree: ../a.blob}}",
        "agents: {a: {tree: ai/out.xml}}",
        "trees: {a: {file: leaf.xml, models: ../a.xml}}",
    };
    stage* set = open_stage();
    add_text(set, "a.raw", "12345678");
    add_text(set, "a.xml", LEAF);
    add_text(set, "maps/leaf.xml", LEAF);
    add_text(set, "maps/ai/in.xml", INCLUDE("../leaf.xml"));
    add_text(set, "maps/ai/out.xml", INCLUDE("../../a.xml"));
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        assert_outside(set, scenes[i]);
    }
    load(set, "trees: {a: {file: ai/in.xml, main: T}}");
    assert_int_equal(tw_tree_load(set->world, set->loader, "maps/ai/in.xml", "b", NULL), TW_ERROR_FILE);
    assert_ok(tw_loader_set_root(set->loader, "."));
    load(set, HILLS("../a.raw"));
    assert_outside(set, HILLS("../../a.raw"));
    close_stage(set);
}

TEST(links_are_resolved_before_the_folder_is_checked) {
    char folder[] = TW_BINARY_DIR "/links-XXXXXX";
    assert_true(mkdtemp(folder) && chdir(folder) == 0);
    assert_int_equal(system("mkdir real && ln -s real maps && printf 12345678 | tee a.raw >real/own.raw && "
                            "ln -s own.raw real/in.raw && ln -s ../a.raw real/out.raw && ln -s .. real/up && "
                            "ln -s loop.raw real/loop.raw"),
                     0);
    stage* set = calloc(1, sizeof *set);
    assert_ok(tw_loader_create(NULL, &set->loader));
    assert_ok(tw_scene_create("maps/scene.yaml", &set->scene));
    load(set, HILLS("in.raw"));
    load(set, HILLS("up/real/own.raw"));
    assert_outside(set, HILLS("out.raw"));
    assert_outside(set, HILLS("up/a.raw"));
    assert_outside(set, HILLS("up/absent/a.raw"));
    assert_int_equal(try_load(set, HILLS("loop.raw")), TW_ERROR_FILE);
    assert_int_equal(try_load(set, HILLS("absent/a.raw")), TW_ERROR_FILE);
    assert_has(set->messages, "no such file");
    assert_ok(tw_loader_set_root(set->loader, folder));
    load(set, HILLS("out.raw"));
    load(set, HILLS("../a.raw"));
    close_stage(set);
    assert_int_equal(system("rm -r real maps a.raw") + chdir("..") + remove(folder), 0);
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
        tw_loader_set_root(NULL, "a"),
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

TEST(a_loader_prints_each_message_once_unless_it_is_quiet) {
    stage* set = stage_of("{}");
    tw_world* world = NULL;
    tw_tree_builder* builder = NULL;
    assert_ok(tw_world_create(NULL, NULL, &world, NULL));
    assert_ok(tw_tree_builder_create(world, &builder));
    add_text(set, "a.xml", "<root BTCPP_format='4'><BehaviorTree><AlwaysSuccess/><Inverter/></BehaviorTree></root>");
    FILE* capture = tmpfile();
    const int original = dup(STDERR_FILENO);
    assert_true(capture && dup2(fileno(capture), STDERR_FILENO) >= 0);
    try_load(set, "unheard: 1");
    tw_loader_set_quiet(set->loader, 0, NULL);
    tw_tree_builder_add_file(builder, set->loader, "a.xml", 0);
    try_load(set, "sede: 1");
    dup2(original, STDERR_FILENO);
    close(original);

    char line[512];
    assert_int_equal(fseek(capture, 0, SEEK_SET), 0);
    assert_true(fgets(line, sizeof line, capture) && strncmp(line, "a.xml:1:", 8) == 0);
    assert_string_equal(fgets(line, sizeof line, capture), set->messages);
    assert_null(fgets(line, sizeof line, capture));
    assert_int_equal(fclose(capture), 0);
    tw_tree_builder_destroy(builder);
    tw_world_destroy(world);
    close_stage(set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_are_relative_to_their_file_and_listed_even_if_missing),
        cmocka_unit_test(every_kind_of_file_stays_beneath_the_scenes_folder),
        cmocka_unit_test(links_are_resolved_before_the_folder_is_checked),
        cmocka_unit_test(memory_comes_before_the_hook),
        cmocka_unit_test(a_save_is_whole_or_nothing),
        cmocka_unit_test(null_arguments_are_refused),
        cmocka_unit_test(a_loader_prints_each_message_once_unless_it_is_quiet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
