#include "tree_commands.h"

static int refuse(const arguments* given) {
    complain("this build cannot %s trees", given->command->name);
    return STATUS_FAILED;
}

const command trace_command = {.name = "trace",
                               .operands = "TREE.xml",
                               .most_operands = 1,
                               .summary = "Dry-run a tree.",
                               .examples = "",
                               .run = refuse};
const command model_command = {
    .name = "model", .operands = "", .summary = "Write the node palette for Groot2.", .examples = "", .run = refuse};

bool check_tree_file(const arguments* given, tw_loader* loader, const char* path) {
    (void)loader;
    (void)path;
    return refuse(given) == STATUS_OK;
}

bool bake_tree_file(const arguments* given, tw_loader* loader, const char* path, buffer* blob) {
    (void)blob;
    return check_tree_file(given, loader, path);
}
