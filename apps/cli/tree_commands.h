/* The tool's work on behavior trees. */
#ifndef TW_CLI_TREE_COMMANDS_H
#define TW_CLI_TREE_COMMANDS_H

#include "tool.h"

extern const command trace_command;
extern const command model_command;

/* Each reads one tree file under the options --model and --allow-unknown, and prints the loader's messages. The first
 * prints the ID and the node count of each tree, and the second gives the blob for the core. */
bool check_tree_file(const arguments* given, tw_loader* loader, const char* path);
bool bake_tree_file(const arguments* given, tw_loader* loader, const char* path, buffer* blob);

#endif
