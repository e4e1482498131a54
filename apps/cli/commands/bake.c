#include "commands/commands.h"
#include "commands/tree_commands.h"
#include "session.h"

#include <string.h>

static bool bake_tree(const arguments* given, const char* path, const char* output) {
    tw_loader* loader = create_loader(given);
    tw__buffer blob = {0};
    const bool is_baked = loader && bake_tree_file(given, loader, path, &blob) && save_file(output, &blob);
    tw__buffer_free(&blob);
    tw_loader_destroy(loader);
    return is_baked;
}

/* An option for the other kind of file would do nothing. */
static bool has_idle_option(const arguments* given, bool is_tree) {
    for (const argument* item = given->items; item < given->items + given->count; item++) {
        const bool is_for_scenes =
            item->name && (strcmp(item->name, "--seed") == 0 || strcmp(item->name, "--set") == 0);
        if (item->name && strcmp(item->name, "--root") != 0 && is_for_scenes == is_tree) {
            bad_usage(given, "%s is for a %s", item->name, is_tree ? "scene, not a tree" : "tree, not a scene");
            return true;
        }
    }
    return false;
}

static int bake(const arguments* given) {
    const char* path = operand_at(given, 0);
    const char* output = operand_at(given, 1);
    session active = {0};
    if (would_overwrite_source(given, output) || has_idle_option(given, is_tree_file(path)) ||
        !session_read_options(&active, given)) {
        return STATUS_USAGE;
    }
    const bool is_baked = is_tree_file(path)
                              ? bake_tree(given, path, output)
                              : session_load_scene(&active, given, path) && session_check_output(&active, output) &&
                                    session_save_snapshot(&active, output);
    session_close(&active);
    return is_baked ? STATUS_OK : STATUS_FAILED;
}

const command bake_command = {
    .name = "bake",
    .operands = "FILE BLOB",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Turn a scene or a tree into a blob that the core library loads alone.",
    .details = "Load a scene's blob with tw_snapshot_load, and a tree's with tw_tree_create_baked.\n",
    .examples = "tinderwild bake scenes/wildfire.yaml wildfire.blob\n"
                "tinderwild bake patrol.xml patrol.blob --model game_nodes.xml\n",
    .options = {SCENE_OPTIONS,
                TREE_OPTIONS,
                ROOT_OPTION,
                {"--tree", "ID", "bake this tree instead of the main one", false}},
    .run = bake,
};
