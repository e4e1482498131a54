#include "commands.h"
#include "stage.h"
#include "tree_commands.h"

static bool bake_tree(const arguments* given, const char* path, const char* output) {
    tw_loader* loader = NULL;
    buffer blob = {0};
    const bool is_baked = (tw_loader_create(NULL, &loader) == TW_OK || complain("out of memory")) &&
                          bake_tree_file(given, loader, path, &blob) && save_file(output, &blob);
    buffer_free(&blob);
    tw_loader_destroy(loader);
    return is_baked;
}

static int bake(const arguments* given) {
    const char* path = operand_at(given, 0);
    const char* output = operand_at(given, 1);
    stage set = {0};
    if (would_overwrite_source(given, output) || !stage_read_options(&set, given)) {
        return STATUS_USAGE;
    }
    const bool is_baked = is_tree_file(path)
                              ? bake_tree(given, path, output)
                              : stage_load_scene(&set, given, path) && stage_write_file(&set, output, tw_snapshot_save);
    stage_close(&set);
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
    .options = {SCENE_OPTIONS, TREE_OPTIONS},
    .run = bake,
};
