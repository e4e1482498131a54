/* The tool as a user runs it, in a scratch folder. */
#include "support/support.h"

#include <tinderwild/files.h>

#include <jansson.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TEXT_SIZE = 1 << 20 };

static const char scene[] = "duration: 1\n"
                            "terrain: {size: [40, 40]}\n"
                            "flocks: {'sea/bass': {count: 30}, \xe9\xb1\xbc: {count: 20, home: [9, 9, 9]}}\n"
                            "agents: {'=cmd, \"x\"': {position: [3, 4], heading: 90}}\n"
                            "timeline: [{at: 0.5, ignite: {point: [20.1, 20.1]}}]\n";

static char folder[] = TW_BINARY_DIR "/tool-XXXXXX";
static char output[TEXT_SIZE];
static char errors[TEXT_SIZE];

static size_t read_file(const char* path, char* text) {
    uint64_t size = 0;
    assert_ok(tw_file_load(path, text, TEXT_SIZE - 1, &size, NULL));
    text[size] = 0;
    return size;
}

static void write_file(const char* path, const char* text) {
    assert_ok(tw_file_save(path, text, strlen(text), NULL));
}

static void tool(int status, const char* words) {
    char line[1024];
    snprintf(line, sizeof line, "'%s/tinderwild' >out 2>err %s", TW_BINARY_DIR, words);
    const int outcome = system(line);
    read_file("out", output);
    read_file("err", errors);
    if (!WIFEXITED(outcome) || WEXITSTATUS(outcome) != status) {
        fail_msg("'%s' gave %d, not %d:\n%s", words, WEXITSTATUS(outcome), status, errors);
    }
}

static void assert_has(const char* text, const char* words) {
    if (!strstr(text, words)) {
        fail_msg("'%s' is not in:\n%.2000s", words, text);
    }
}

static void assert_file_has(const char* path, const char* words) {
    read_file(path, output);
    assert_has(output, words);
}

static uint64_t hash_from(const char* words) {
    tool(0, words);
    json_t* report = json_loads(output, 0, NULL);
    const char* hash = json_string_value(json_object_get(report, "hash"));
    assert_non_null(hash);
    const uint64_t number = strtoull(hash, NULL, 16);
    json_decref(report);
    return number;
}

TEST(every_command_has_help_with_examples) {
    static const char* const names[] = {"init", "run", "check", "bake", "replay", "trace", "model", "schema"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char words[64];
        tool(0, "--help");
        assert_has(output, names[i]);
        snprintf(words, sizeof words, "%s --help", names[i]);
        tool(0, words);
        snprintf(words, sizeof words, "  tinderwild %s", names[i]);
        assert_has(output, words);
    }
    tool(0, "--version");
    assert_has(output, tw_version());
}

TEST(bad_usage_is_2_and_bad_input_is_1) {
    static const struct {
        int status;
        const char* words;
        const char* message;
    } cases[] = {
        {2, "", "Usage"},
        {2, "walk", "unknown command"},
        {2, "chekc", "did you mean 'check'?"},
        {2, "run a.yaml --jsno", "did you mean '--json'?"},
        {2, "run a.yaml --hash-every 2", "needs --record"},
        {2, "run a.yaml --save b --record ./b", "both write"},
        {2, "run a.yaml --load b --record b", "which --load reads"},
        {2, "run a.yaml --map a.png --map-region 0,0,1,200000", "within 100,000 m"},
        {2, "bake a.yaml b --allow-unknown", "is for a tree"},
        {2, "model --model m.xml --output ./m.xml", "would overwrite"},
        {2, "run", "needs SCENE"},
        {2, "run a.yaml b.yaml", "unexpected argument"},
        {2, "run a.yaml --step 3", "did you mean '--steps'?"},
        {2, "run a.yaml --steps", "needs a value"},
        {2, "run a.yaml --save --json", "needs a value"},
        {2, "run a.yaml --steps=-1", "whole number"},
        {2, "run a.yaml --steps 1 --steps 2", "twice"},
        {2, "run a.yaml --steps 1 --seconds 2", "not both"},
        {2, "run a.yaml --seconds nan", "must be a number"},
        {2, "run a.yaml --threads 0", "from 1 to 64"},
        {2, "run a.yaml --simd mmx", "--simd"},
        {2, "run a.yaml --set seed", "KEY.PATH=VALUE"},
        {2, "run a.yaml --map a.jpg", ".png or .gif"},
        {2, "run a.yaml --map a.png --map-region 1,2,3", "X0,Z0,X1,Z1"},
        {2, "bake a.yaml b.yaml", "would overwrite"},
        {2, "run a.yaml --save a.yaml", "would overwrite"},
        {1, "run absent.yaml", "cannot read 'absent.yaml'"},
        {1, "run a.yaml --set wind.gust=2", "gust is '2'"},
        {1, "run a.yaml --load a.yaml", "a.yaml: error: "},
        {1, "run a.yaml --steps 4000000000 --save absent/a", "its folder does not exist"},
        {1, "run a.yaml --dump a.yaml", "cannot create the folder"},
        {1, "run a.yaml --save-pose cod=a.pose", "no flock named 'cod'"},
        {1, "check a.yaml --root a.yaml", "it must be a folder"},
        {1, "replay a.yaml", "a.yaml: error: "},
        {1, "schema >/dev/full", "standard output"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        tool(cases[i].status, cases[i].words);
        assert_has(errors, cases[i].message);
        assert_string_equal(output, "");
    }
}

TEST(the_report_counts_the_world) {
    tool(0, "run a.yaml --json --threads 3 --simd scalar");
    assert_string_equal(errors, "");
    json_t* report = json_loads(output, 0, NULL);
    int steps = 0;
    int threads = 0;
    int burning = 0;
    int members = 0;
    int agents = 0;
    double time = 0;
    double p99 = 0;
    double longest = 0;
    const char* simd = NULL;
    assert_int_equal(json_unpack(report, "{si sf si ss s{sfsf} s{si} s{si} s{si}}", "steps", &steps, "time", &time,
                                 "threads", &threads, "simd", &simd, "step_ms", "p99", &p99, "max", &longest, "fire",
                                 "burning", &burning, "flocks", "members", &members, "agents", "count", &agents),
                     0);
    assert_true(steps == 60 && time == 1 && threads == 3 && burning > 0 && members == 50 && agents == 1);
    assert_true(p99 > 0 && p99 == longest);
    assert_string_equal(simd, "scalar");
    json_decref(report);
    tool(0, "run a.yaml --seconds 0.35");
    assert_has(output, "after 21 steps");
    assert_has(output, "50 members in 2 flocks");
}

TEST(saves_blobs_and_replays_go_on_exactly) {
    const uint64_t straight = hash_from("run a.yaml --json --seed 5");
    assert_int_not_equal(hash_from("run a.yaml --json"), straight);
    assert_int_equal(hash_from("run a.yaml --json --set seed=5"), straight);
    tool(0, "run a.yaml --seed 5 --steps 20 --save a.snapshot");
    assert_int_equal(hash_from("run a.yaml --json --load a.snapshot --steps 40 --record a.replay"), straight);
    assert_int_equal(hash_from("replay a.replay --json --simd scalar"), straight);
    tool(0, "bake a.yaml a.blob --seed 5");
    tool(1, "run a.blob");
    assert_has(errors, "a baked scene");
    tw_world* world = make_world(0);
    assert_ok(tw_snapshot_load(world, output, read_file("a.blob", output)));
    run_steps(world, 60);
    assert_int_equal(hash_of(world), straight);
    tw_world_destroy(world);
}

static uint32_t place_one_flame(const tw_pattern_ring* ring, tw_pattern_spot* spots) {
    spots[0] = (tw_pattern_spot){.offset = {ring->distance, 0}};
    return 1;
}

/* The tool has no function for the custom pattern, so it parts from the recording once that is cast. */
TEST(a_replay_names_where_it_diverges) {
    tw_world* world = make_world(40);
    tw_pattern_def def;
    assert_ok(tw_pattern_def_init(&def, sizeof def));
    def.kind = TW_PATTERN_CUSTOM;
    strcpy(def.custom, "mine");
    assert_ok(tw_pattern_bind(world, "mine", place_one_flame, NULL));
    assert_ok(tw_replay_record(world, 1));
    run_steps(world, 7);
    assert_ok(tw_pattern_create(world, &def, NULL));
    run_steps(world, 7);
    uint64_t size = 0;
    assert_ok(tw_replay_save(world, output, sizeof output, &size));
    assert_ok(tw_file_save("b.replay", output, size, NULL));
    tw_world_destroy(world);
    tool(1, "replay b.replay");
    assert_has(output, "Diverged at step 8, first in the system '");
}

TEST(dumps_and_poses) {
    tool(0, "run a.yaml --steps 31 --dump deep/er --save-pose Sea/Bass=bass.pose");
    assert_file_has("deep/er/fire.csv", "x,z,layer,state,ignited_at,fuel\n20.25,20.25,0,burning,0.5,");
    assert_file_has("deep/er/flock-\xe9\xb1\xbc.csv", "id,x,y,z,vx,vy,vz,fear\n");
    assert_file_has("deep/er/flock-sea_bass~1.csv", "\n30,");
    assert_file_has("deep/er/agents.csv", "\n\"'=cmd, \"\"x\"\"\",3.0000,0.0000,4.0000,90.00,");
    write_file("deep/b.yaml", "flocks: {fish: {pose: ../bass.pose}}");
    tool(1, "run deep/b.yaml --steps 0");
    assert_has(errors, "--root");
    tool(0, "run deep/b.yaml --steps 0 --root .");
    assert_has(output, "30 members");
}

TEST(init_writes_a_scene_that_runs_and_overwrites_nothing) {
    tool(0, "init new/meadow");
    tool(0, "check new/meadow/scene.yaml new/meadow/villager.xml");
    assert_string_equal(errors, "");
    assert_has(output, "Villager");
    tool(0, "run new/meadow/scene.yaml --seconds 2 --map meadow.png");
    assert_string_equal(errors, "");
    assert_file_has("meadow.png", "PNG");
    tool(0, "bake new/meadow/villager.xml villager.blob");
    write_file("new/meadow/scene.yaml", "agents: {bob: {tree: ../../villager.blob}}");
    tool(1, "init new/meadow");
    assert_has(errors, "exists already");
    tool(0, "check new/meadow/scene.yaml --root .");
    assert_has(output, "1 tree, 1 agent");
}

TEST(a_refused_action_is_a_warning_with_its_time) {
    write_file("late.yaml", "threats: {a: {duration: 1}}\ntimeline: [{at: 2, remove: {threat: a}}]");
    tool(0, "run late.yaml");
    assert_has(errors, "warning: at 2.00 s: no threat is named 'a'");
}

TEST(check_refuses_what_run_would_and_names_the_limit) {
    write_file("big.yaml",
               "terrain: {size: [9999, 9999]}\ntimeline: [{at: 5, ignite: {circle: [5000, 5000], radius: 600}}]");
    tool(1, "check big.yaml");
    assert_has(errors, "big.yaml:2:");
    assert_has(errors, "at most 4096 tiles");
    write_file("big.yaml",
               "terrain: {size: [30000, 30000]}\ngas_emitters: {vents: {count: 600, radius: 200, rate: 1e6}}");
    tool(1, "check big.yaml");
    assert_has(errors, "its limit of 65536 tiles");
    assert_null(strstr(errors, "memory"));
    tool(1, "run big.yaml");
    assert_has(errors, "all its work: one gas");
    assert_null(strstr(errors, "further warnings"));
    for (int count = TW_MAX_SIGHT_CHECKS; count <= TW_MAX_SIGHT_CHECKS + 1; count++) {
        int length = sprintf(output, "<root BTCPP_format='4'><BehaviorTree><Fallback>");
        for (int i = 0; i < 2 * count; i++) {
            length += sprintf(output + length, "<CanSeeTarget range='%d'/>", i / 2);
        }
        sprintf(output + length, "</Fallback></BehaviorTree></root>");
        write_file("sight.xml", output);
        tool(count > TW_MAX_SIGHT_CHECKS, "check sight.xml");
    }
    assert_has(errors, "at most 64 different");
}

TEST(a_loop_over_an_empty_list_succeeds) {
    write_file("loop.xml", "<root BTCPP_format='4'><BehaviorTree><LoopString queue='' value='{a}'><AlwaysFailure/>"
                           "</LoopString></BehaviorTree></root>");
    tool(0, "trace loop.xml --ticks 1");
    assert_has(output, "=> SUCCESS");
}

TEST(check_goes_on_after_a_bad_file) {
    write_file("bad.yaml", "wind:\n  gst: 1\n");
    tool(1, "check bad.yaml a.yaml");
    assert_string_equal(errors, "bad.yaml:2:3: error: unknown key 'gst' in wind; did you mean 'gust'?\n");
    assert_has(output, "a.yaml: a scene of 1 s, 2 flocks, 1 agent\n");
}

TEST(trace_dry_runs_a_tree_and_model_writes_a_palette) {
    write_file("t.xml",
               "<root BTCPP_format='4'><BehaviorTree ID='Main'><ReactiveSequence><Check name='safe' returns='SF'/>"
               "<Stub name='work' returns='R' _while='hp > 0'/></ReactiveSequence></BehaviorTree></root>");
    tool(0, "trace t.xml --ticks 2 --set hp=3");
    assert_string_equal(output, "tick 1: safe=S work=R => RUNNING\ntick 2: safe=F halt:work => FAILURE\n");
    tool(1, "trace t.xml");
    assert_has(errors, "'hp', which has no value");
    tool(1, "trace t.xml --tree Mian");
    assert_has(errors, "t.xml:1:1: error: there is no tree 'Mian'; did you mean 'Main'?");
    tool(0, "bake t.xml t.blob --allow-unknown --tree Main");
    tool(1, "bake t.xml t.blob --allow-unknown --tree Mian");
    tool(0, "model --output nodes.xml");
    assert_file_has("nodes.xml", "<Decorator ID=\"Cooldown\">");
    tool(0, "check t.xml --model nodes.xml --allow-unknown");
    assert_has(output, "Main: 3 nodes");
    write_file("t.xml", "<root BTCPP_format='4'><BehaviorTree ID='Main'><Sequence><TargetInRange max='5'/>"
                        "<Stub name='hit' _skipIf='target.stunned'/></Sequence></BehaviorTree></root>");
    tool(0, "trace t.xml --ticks 1 --set target.stunned=false");
    assert_string_equal(output, "tick 1: TargetInRange=S hit=S => SUCCESS\n");
    tool(0, "trace t.xml --ticks 1 --set target.distance=6");
    assert_string_equal(output, "tick 1: TargetInRange=F => FAILURE\n");
    tool(2, "trace t.xml --set target.visible=true");
}

TEST(the_schema_follows_the_tables) {
    tool(0, "schema");
    json_t* schema = json_loads(output, JSON_REJECT_DUPLICATES, NULL);
    double most = 0;
    double initial = 0;
    assert_int_equal(json_unpack(schema, "{s{s{s{s{s{s{sFsF}}}}}}}", "definitions", "agent", "properties", "sight",
                                 "properties", "cone", "maximum", &most, "default", &initial),
                     0);
    assert_true(most == 360 && initial == 120);
    const char* dotted = NULL;
    assert_int_equal(json_unpack(schema, "{s{s{s{s{ss}}}}}", "definitions", "agent", "patternProperties",
                                 "^sight[.]cone$", "$ref", &dotted),
                     0);
    assert_string_equal(dotted, "#/definitions/agent/properties/sight/properties/cone");
    json_decref(schema);
    tool(0, "schema --markdown");
    assert_has(output, "| `sight.cone` | number | 0 to 360 degrees | 120 | ");
}

TEST(a_failed_run_changes_no_file) {
    tool(0, "run a.yaml --steps 0 --dump kept");
    write_file("kept/fire.csv", "old");
    write_file("kept/a.snapshot", "old");
    write_file("kept/a.png", "old");
    tool(1, "run a.yaml --dump kept --save kept/a.snapshot --map kept/a.png --save-pose cod=kept/a.pose");
    tool(1, "run a.yaml --dump kept --save kept/agents.csv --record kept/a.snapshot --map kept/a.png");
    assert_has(errors, "'kept/agents.csv': another output has the same name");
    tool(1, "run a.yaml --dump kept --save kept/a.snapshot --map kept/a.png >/dev/full");
    assert_int_equal(chmod("kept/burnables.csv", 0444), 0);
    tool(1, "run a.yaml --dump kept --save kept/a.snapshot --map kept/a.png");
    assert_has(errors, "'kept/burnables.csv': it is read-only");
    assert_int_equal(tw_file_save("kept/burnables.csv", "", 0, NULL), TW_ERROR_FILE);
    assert_int_equal(system("cat kept/fire.csv kept/a.* >out; ls kept | wc -l | tr -d ' ' >>out"), 0);
    read_file("out", output);
    assert_string_equal(output, "oldoldold7\n");
}

TEST(no_output_replaces_a_file_of_the_scene) {
    tool(0, "run a.yaml --steps 0 --map hills.png --map-size 160");
    write_file("hills.json", "{\"terrain\": {\"size\": [9, 9], \"heightmap\": \"hills.png\", \"heightmap_format\": "
                             "\"red\", \"height_range\": [0, 1]}}");
    tool(1, "run hills.json --map ./hills.png");
    assert_has(errors, "the scene is read from it");
    tool(1, "bake hills.json hills.png");
    tool(2, "run hills.json --save ./hills.json");
    tool(0, "check hills.json");
}

TEST(an_output_keeps_its_link_and_its_permissions) {
    write_file("real.snapshot", "old");
    assert_int_equal(chmod("real.snapshot", 0600) | symlink("real.snapshot", "link.snapshot"), 0);
    tool(0, "run a.yaml --steps 0 --save link.snapshot --record /dev/null");
    struct stat status;
    assert_true(stat("real.snapshot", &status) == 0 && (status.st_mode & 0777) == 0600 && status.st_size > 3);
}

TEST(a_dump_moves_the_flocks_of_another_run_aside) {
    write_file("other.yaml", "flocks: {deer: {count: 5}}");
    tool(0, "run other.yaml --steps 0 --dump used");
    write_file("used/notes.csv", "mine");
    tool(0, "run a.yaml --steps 0 --dump used");
    assert_int_not_equal(access("used/flock-deer.csv", F_OK), 0);
    assert_file_has("used/stale/flock-deer.csv", "id,x,y,z");
    assert_file_has("used/notes.csv", "mine");
}

/* The replay goes to a pipe, and is too large for it, so the tool waits there with the snapshot in its temporary file.
 */
TEST(a_waiting_file_is_private_and_an_interrupt_removes_it) {
    assert_int_equal(mkdir("held", 0777) | mkfifo("pipe", 0600), 0);
    write_file("held/a.snapshot", "old");
    assert_int_equal(chmod("held/a.snapshot", 0600), 0);
    write_file("many.yaml", "flocks: {fish: {count: 60000, spawn: {radius: 50}}}");
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGINT, SIG_DFL);
        execl(TW_BINARY_DIR "/tinderwild", "tinderwild", "run", "many.yaml", "--steps=0", "--threads=1",
              "--save=held/a.snapshot", "--record=pipe", NULL);
        _exit(127);
    }
    FILE* pipe = fopen("pipe", "rb");
    assert_int_equal(system("stat -c %a held/* >modes"), 0);
    kill(child, SIGINT);
    fclose(pipe);
    int outcome = 0;
    waitpid(child, &outcome, 0);
    assert_true(WIFSIGNALED(outcome));
    assert_file_has("modes", "600\n600\n");
    assert_int_equal(system("cat held/* >out"), 0);
    read_file("out", output);
    assert_string_equal(output, "old");
}

static int enter_folder(void** state) {
    (void)state;
    return !mkdtemp(folder) || chdir(folder) != 0 || tw_file_save("a.yaml", scene, strlen(scene), NULL) != TW_OK;
}

static int remove_folder(void** state) {
    (void)state;
    char line[sizeof folder + 16];
    snprintf(line, sizeof line, "rm -r '%s'", folder);
    return chdir("..") != 0 || system(line) != 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_has_help_with_examples),
        cmocka_unit_test(bad_usage_is_2_and_bad_input_is_1),
        cmocka_unit_test(the_report_counts_the_world),
        cmocka_unit_test(saves_blobs_and_replays_go_on_exactly),
        cmocka_unit_test(a_replay_names_where_it_diverges),
        cmocka_unit_test(dumps_and_poses),
        cmocka_unit_test(init_writes_a_scene_that_runs_and_overwrites_nothing),
        cmocka_unit_test(a_refused_action_is_a_warning_with_its_time),
        cmocka_unit_test(check_refuses_what_run_would_and_names_the_limit),
        cmocka_unit_test(a_loop_over_an_empty_list_succeeds),
        cmocka_unit_test(check_goes_on_after_a_bad_file),
        cmocka_unit_test(trace_dry_runs_a_tree_and_model_writes_a_palette),
        cmocka_unit_test(the_schema_follows_the_tables),
        cmocka_unit_test(a_failed_run_changes_no_file),
        cmocka_unit_test(no_output_replaces_a_file_of_the_scene),
        cmocka_unit_test(an_output_keeps_its_link_and_its_permissions),
        cmocka_unit_test(a_dump_moves_the_flocks_of_another_run_aside),
        cmocka_unit_test(a_waiting_file_is_private_and_an_interrupt_removes_it),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
