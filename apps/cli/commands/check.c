#include "commands/commands.h"
#include "commands/tree_commands.h"
#include "session.h"

bool is_tree_file(const char* path) {
    return tw__has_suffix(path, ".xml") || tw__has_suffix(path, ".btproj");
}

bool would_overwrite_source(const arguments* given, const char* output) {
    const bool is_source =
        output && (is_tree_file(output) || tw__has_suffix(output, ".yaml") || tw__has_suffix(output, ".yml") ||
                   tw__disk_is_same_file(output, operand_at(given, 0)));
    if (is_source) {
        bad_usage(given, "binary output would overwrite '%s'; give it another name or extension", output);
    }
    return is_source;
}

static void describe_scene(const char* path, const tw_world* world, double duration) {
    static const char* const tables[] = {"tree", "flock", "agent", "burnable"};
    printf("%s: a scene of %.10g s", path, duration);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        uint32_t count = 0;
        if (tw_object_list(world, tables[i], 0, 0, NULL, &count) >= 0 && count > 0) {
            printf(", %u %s%s", count, tables[i], count == 1 ? "" : "s");
        }
    }
    printf("\n");
    tw_id tree = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; tw_object_list(world, "tree", i, 1, &tree, &count) >= 0 && count > 0; i++) {
        tw_tree_def def = {0};
        tw_tree_info info = {0};
        tw_object_get_def(world, "tree", tree, &def, sizeof def);
        tw_tree_get_info(world, tree, &info, sizeof info);
        printf("%s: %s: %u node%s\n", path, def.name, info.node_count, info.node_count == 1 ? "" : "s");
    }
}

/* Some limits, such as the area of a gas, show only in the first step. */
static bool check_scene(const arguments* given, const char* path) {
    session active = {0};
    bool is_good = session_read_options(&active, given) && session_load_scene(&active, given, path);
    if (is_good) {
        describe_scene(path, active.world, active.info.duration);
        const tw_result result = tw_world_step(active.world);
        is_good = result == TW_OK || session_complain_of_step(&active, result);
    }
    session_close(&active);
    return is_good;
}

static int check(const arguments* given) {
    tw_loader* loader = create_loader(given);
    if (!loader) {
        return STATUS_FAILED;
    }
    bool are_good = true;
    const char* path = NULL;
    for (int i = 0; (path = operand_at(given, i)) != NULL; i++) {
        are_good &= is_tree_file(path) ? check_tree_file(given, loader, path) : check_scene(given, path);
    }
    tw_loader_destroy(loader);
    return are_good ? STATUS_OK : STATUS_FAILED;
}

const command check_command = {
    .name = "check",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = "Check scenes and trees, and report every mistake.",
    .details = "A file is a tree if its name ends in .xml or .btproj. --model and --allow-unknown are for those: a\n"
               "scene gives the models of its own trees.\n",
    .examples = "tinderwild check scenes/*.yaml\n"
                "tinderwild check patrol.xml --model game_nodes.xml\n",
    .options = {TREE_OPTIONS, ROOT_OPTION},
    .run = check,
};
