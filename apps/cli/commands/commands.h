/* The commands, each defined in the file of its name. */
#ifndef TW_CLI_COMMANDS_COMMANDS_H
#define TW_CLI_COMMANDS_COMMANDS_H

#include "tool.h"

/* clang-format off */
#define TREE_OPTIONS                                                                                 \
    {"--model", "MODEL.xml", "take node types from this TreeNodesModel; may be repeated", true},     \
    {"--allow-unknown", NULL, "only warn of unknown node types and ports, and missing subtrees", false}
/* clang-format on */

extern const command run_scene_command;
extern const command check_command;
extern const command bake_command;
extern const command replay_command;
extern const command init_command;
extern const command schema_command;

/* Adds the JSON Schema of scenes to a buffer. */
bool write_schema(tw__buffer* text);

/* Whether a file is taken for a tree, and not for a scene. */
bool is_tree_file(const char* path);

/* Whether a path for binary output, which may be null, is named like a scene or a tree. That is reported as bad usage.
 */
bool would_overwrite_source(const arguments* given, const char* output);

#endif
