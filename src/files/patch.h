/* Changes values in the text of a YAML file, and leaves its comments and its layout alone. */
#ifndef TW_FILES_PATCH_H
#define TW_FILES_PATCH_H

#include "files/document.h"

/* The values that a part of the file should have: a scalar, a whole list, or some keys of a map. */
typedef struct tw__patch {
    const char* key;  /* in its parent; in a list of the file, its place as a number */
    const char* text; /* of a scalar */
    bool is_word;     /* the text is no number and no truth value, so it may need quotes */
    bool is_list;
    bool is_placed;
    struct tw__patch* first;
    struct tw__patch* last;
    struct tw__patch* next;
} tw__patch;

/* The child of that key, which is added if need be; a null key always adds one. Null if `parent` is, or when memory
 * runs out. */
tw__patch* tw__patch_child(tw_loader* loader, tw__patch* parent, const char* key);

/* Replaces a source, whose tree is `root`, with its patched text. What cannot be placed is left out. */
bool tw__patch_apply(tw_loader* loader, tw__patch* patch, const tw__yaml* root, tw__source* source);

#endif
