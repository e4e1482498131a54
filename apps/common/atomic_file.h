/* Writes a file whole or not at all: under a temporary name beside it, which replaces it at the end. Paths are UTF-8.
 * After a failure, errno has the cause. */
#ifndef TW_COMMON_ATOMIC_FILE_H
#define TW_COMMON_ATOMIC_FILE_H

#include <stdbool.h>
#include <stdio.h>

/* All zeros is a closed one. */
typedef struct atomic_file {
    FILE* stream;
    char* path;
    char* temporary_path; /* null for a device or a pipe, which is written directly */
} atomic_file;

bool atomic_file_open(atomic_file* file, const char* path);

/* Puts the file in place and closes it. If any write failed, what was there before stays. */
bool atomic_file_commit(atomic_file* file);

/* Closes it, if it is open, and drops what was written. It leaves errno alone. */
void atomic_file_discard(atomic_file* file);

#endif
