/* The only calls of this library to the operating system. */
#ifndef TW_FILES_LOADER_DISK_H
#define TW_FILES_LOADER_DISK_H

#include "files/loader/support.h"

/* Opens a regular file to read, and gives its size. Null on failure, with the cause in `out_cause` and the kind of
 * failure in `out_result`: TW_ERROR_NOT_FOUND or TW_ERROR_FILE. */
FILE* tw__disk_open(const char* path, uint64_t* out_size, tw_result* out_result, const char** out_cause);

#endif
