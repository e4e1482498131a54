/* Trees for the other readers. */
#ifndef TW_FILES_TREE_TREE_H
#define TW_FILES_TREE_TREE_H

#include "files/loader/loader.h"

/* Reads some models and a tree file, and appends the baked bytes of one tree (null for the main one). It runs inside
 * the loader's begin and end, and touches no world of the caller's. */
bool tw__tree_bake(tw_loader* loader, const tw__location* from, const char* path, const char* main_tree,
                   const char* const* models, uint32_t model_count, bool allow_unknown, tw__buffer* out);

#endif
