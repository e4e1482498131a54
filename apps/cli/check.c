#include "commands.h"
#include "tree_commands.h"

static int check(const arguments* given) {
    tw_loader* loader = NULL;
    if (tw_loader_create(NULL, &loader) < 0) {
        complain("out of memory");
        return STATUS_FAILED;
    }
    bool are_good = true;
    const char* path = NULL;
    for (int i = 0; (path = operand_at(given, i)) != NULL; i++) {
        are_good &= check_tree_file(given, loader, path);
    }
    tw_loader_destroy(loader);
    return are_good ? STATUS_OK : STATUS_FAILED;
}

const command check_command = {
    .name = "check",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = "Check scenes and trees (.xml, .btproj), and report every mistake.",
    .examples = "tinderwild check scenes/*.yaml\n"
                "tinderwild check patrol.xml --model game_nodes.xml\n",
    .options = {{"--model", "MODEL.xml", "take node types from this TreeNodesModel; may be repeated", true},
                {"--allow-unknown", NULL, "only warn of unknown node types and ports, and missing subtrees", false}},
    .run = check,
};
