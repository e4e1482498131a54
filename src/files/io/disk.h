/* The calls of this library and of the tool to the file system. Paths are UTF-8. After a failure errno has the cause.
 */
#ifndef TW_FILES_IO_DISK_H
#define TW_FILES_IO_DISK_H

#include "files/io/buffer.h"

#include <stdint.h>

enum { TW__DISK_PATH_SIZE = 4096 };

typedef enum tw__file_kind {
    TW__FILE_ABSENT,
    TW__FILE_REGULAR,
    TW__FILE_READ_ONLY,
    TW__FILE_FOLDER,
    TW__FILE_DEVICE /* or a pipe */
} tw__file_kind;

/* `out_size` may be null. */
tw__file_kind tw__disk_inspect(const char* path, uint64_t* out_size);

FILE* tw__disk_open(const char* path, bool is_writing);

/* Opens a file that must not exist yet. From the start it has the permissions of the file at `like`, if there is one.
 */
FILE* tw__disk_create(const char* path, const char* like);

/* Waits until what was flushed is on the disk. */
bool tw__disk_sync(FILE* file);

/* Moves a file, over another if there is one. */
bool tw__disk_move(const char* from, const char* to);
void tw__disk_remove(const char* path);

/* Creates a folder and those above it. */
bool tw__disk_make_folders(const char* path);

/* Adds the name of each entry of a folder, with its final zero. */
void tw__disk_list(const char* folder, tw__buffer* names);

typedef struct tw__real_path {
    char text[TW__DISK_PATH_SIZE]; /* absolute, with / between folders */
    bool exists;
} tw__real_path;

/* Resolves the links in as much of a path as exists, and appends the rest as it is. */
bool tw__disk_resolve(const char* path, tw__real_path* out);

/* Compares two resolved paths, in any letter case on Windows. */
bool tw__disk_is_same_path(const char* one, const char* other);

/* Whether two paths lead to one file, which need not exist. */
bool tw__disk_is_same_file(const char* one, const char* other);

#endif
