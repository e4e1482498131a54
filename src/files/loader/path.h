/* Paths as files write them, and whether one stays beneath a folder. */
#ifndef TW_FILES_LOADER_PATH_H
#define TW_FILES_LOADER_PATH_H

#include "files/loader/support.h"

#include <tinderwild/loader.h>

/* Rewrites a path in place with forward slashes, and with no "." and no ".." that follows a folder. */
void tw__tidy_path(char* path);

/* Makes a tidy path of at most TW_PATH_SIZE bytes from one that is relative to the file `from`, which may be null.
 * False if it is empty or too long. */
bool tw__join_path(const char* from, const char* path, char* resolved);

typedef enum tw__path_access {
    TW__PATH_ALLOWED,
    TW__PATH_NOT_ON_DISK, /* allowed, but only from memory or the read hook */
    TW__PATH_UNRESOLVED,  /* likewise, because its links could not be followed */
    TW__PATH_OUTSIDE
} tw__path_access;

/* Whether a tidy path is beneath a tidy folder. With a disk, the links in both are resolved first. */
tw__path_access tw__check_path(const char* path, const char* folder, bool has_disk);

#endif
