/* Reading and writing whole files. Every write is atomic. */
#ifndef TW_FILES_IO_FILE_H
#define TW_FILES_IO_FILE_H

#include "files/io/buffer.h"

#include <tinderwild/base.h>

/* Opens a regular file to read, and gives its size. Null on failure, with the cause in `out_cause` and the kind of
 * failure in `out_result`: TW_ERROR_NOT_FOUND or TW_ERROR_FILE. */
FILE* tw__file_open(const char* path, uint64_t* out_size, tw_result* out_result, const char** out_cause);

/* Files that are replaced together. Each waits in a temporary file beside its place. Start it zeroed. */
typedef struct tw__batch {
    tw__buffer paths; /* for each file, the temporary path and then the real one, each with a final zero */
} tw__batch;

/* Writes a temporary file. A device or a pipe is written at once, and so is any file if `batch` is null. */
bool tw__batch_add(tw__batch* batch, const char* path, const void* bytes, size_t size, tw_error* error);

/* Whether a file of the batch will go to a path. */
bool tw__batch_has(const tw__batch* batch, const char* path);

/* Puts the files in place if `is_wanted`, and otherwise removes them. Gives whether they are all in place. */
bool tw__batch_finish(tw__batch* batch, bool is_wanted, tw_error* error);

#endif
