/* Behavior trees from the XML of BehaviorTree.CPP 4 and Groot2 (.xml and .btproj). It is part of tinderwild-files.
 * The loader finds each file and its includes, in memory, through its hook or on the disk, and keeps the messages. */
#ifndef TINDERWILD_TREE_FILES_H
#define TINDERWILD_TREE_FILES_H

#include "loader.h"
#include "tree.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Limits. */
enum {
    TW_MAX_TREE_FILE_SIZE = 32 * 1024 * 1024, /* bytes */
    TW_MAX_TREE_FILES = 1000,                 /* that one file includes, directly or not */
    TW_MAX_INCLUDE_DEPTH = 32
};

/* The bits of `flags` in tw_tree_builder_add_file. */
enum {
    TW_TREE_FILE_MODEL_ONLY = 1,     /* take the TreeNodesModel, and leave the trees */
    TW_TREE_FILE_DECLARE_UNKNOWN = 2 /* declare unknown types and ports as the trees use them, with a warning each */
};

/* Reads a file's main tree into a world, under a `name` that may be null. `out_tree` may be null. */
TW_API tw_result tw_tree_load(tw_world* world, tw_loader* loader, const char* path, const char* name, tw_id* out_tree);

/* Replaces a tree with that of a file, as tw_tree_replace does. A bad file leaves the old tree running. */
TW_API tw_result tw_tree_reload(tw_world* world, tw_loader* loader, const char* path, tw_id tree);

/* Adds a file's trees and models to a builder, without checking the trees: use it to declare types in C, to read models
 * from other files, or to pick another tree. `flags` are TW_TREE_FILE_* bits. A model adds to a type that is already
 * declared only the ports that it lacks. After a failure the builder may hold part of the file. */
TW_API tw_result tw_tree_builder_add_file(tw_tree_builder* builder, tw_loader* loader, const char* path,
                                          uint32_t flags);

/* Makes what a builder's last check found the loader's messages. Any error among them gives TW_ERROR_DATA. */
TW_API tw_result tw_tree_builder_report_problems(const tw_tree_builder* builder, tw_loader* loader);

/* Writes the TreeNodesModel of a builder's types, beyond the standard ones, for Groot2's palette. `out_size` gets its
 * bytes, with a final zero; with a null buffer that is all it does, and with too small a one it is TW_ERROR_LIMIT. */
TW_API tw_result tw_tree_builder_write_model(const tw_tree_builder* builder, char* text, uint64_t capacity,
                                             uint64_t* out_size);

#ifdef __cplusplus
}
#endif
#endif
