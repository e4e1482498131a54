/* The tool's work on behavior trees. */
#ifndef TW_CLI_COMMANDS_TREE_COMMANDS_H
#define TW_CLI_COMMANDS_TREE_COMMANDS_H

#include "tool.h"

extern const command trace_command;
extern const command model_command;

/* Each reads one tree file under the options --model and --allow-unknown, and prints the loader's messages. The first
 * prints the ID and the node count of each tree, and the second gives the blob of the main tree or of --tree. */
bool check_tree_file(const arguments* given, tw_loader* loader, const char* path);
bool bake_tree_file(const arguments* given, tw_loader* loader, const char* path, tw__buffer* blob);

/* An empty world with a builder. Start it zeroed, and close it even if opening fails. Each prints what goes wrong. */
typedef struct tree_session {
    tw_world* world;
    tw_tree_builder* builder;
} tree_session;

bool tree_session_open(tree_session* work, const tw_world_hooks* hooks);
bool tree_session_read_models(tree_session* work, const arguments* given, tw_loader* loader);
bool tree_session_read(tree_session* work, tw_loader* loader, const char* path, uint32_t flags);
/* Takes the result of a call that checked the builder's trees, and prints what it found. */
bool tree_session_report(tree_session* work, tw_loader* loader, const char* path, tw_result result);
void tree_session_close(tree_session* work);

#endif
