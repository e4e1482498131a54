/* Changes values in the text of a YAML file, and leaves its comments and its layout alone. */
#ifndef TW_FILES_YAML_PATCH_H
#define TW_FILES_YAML_PATCH_H

#include "files/yaml/document.h"

/* The values that a part of the file should have: a scalar, a whole list, or some keys of a map. */
typedef struct tw__yaml_patch {
    const char* key;  /* in its parent; in a list of the file, its place as a number */
    const char* text; /* of a scalar */
    bool is_word;     /* the text is no number and no truth value, so it may need quotes */
    bool is_list;
    bool is_placed;
    struct tw__yaml_patch* first;
    struct tw__yaml_patch* last;
    struct tw__yaml_patch* next;
} tw__yaml_patch;

/* The first adds a child, and the second only if there is none of that key. Null if `parent` is, or when memory runs
 * out. */
tw__yaml_patch* tw__yaml_patch_add(tw_loader* loader, tw__yaml_patch* parent, const char* key);
tw__yaml_patch* tw__yaml_patch_child(tw_loader* loader, tw__yaml_patch* parent, const char* key);

/* Replaces a source, whose tree is `root`, with its patched text. What cannot be placed is left out. */
bool tw__yaml_patch_apply(tw_loader* loader, tw__yaml_patch* patch, const tw__yaml* root, tw__source_file* source);

#endif
