/* Files that a command writes together. Each waits beside its place until all are written, so that a failed command
 * changes none. Each function that can fail says why. */
#ifndef TW_CLI_BATCH_H
#define TW_CLI_BATCH_H

#include "tool.h"

/* Start it zeroed. */
typedef struct batch {
    buffer paths; /* for each file, where it waits and where it goes, each with a final zero */
} batch;

bool batch_add(batch* files, const char* path, const buffer* contents);

/* Puts the files in place if `is_wanted`, and otherwise drops them. Gives whether they are all in place. */
bool batch_finish(batch* files, bool is_wanted);

/* Tries writing beside a path, and leaves nothing there. */
bool check_destination(const char* path);

#endif
