/* A loader finds the files that a scene or a tree names, and keeps every message about them. It is part of
 * tinderwild-files.
 *
 * Paths    UTF-8, with / or \ between folders. A path inside a file is relative to that file.
 * Lookup   A file that was added from memory comes first, then the read hook, then the disk.
 * Root     A scene or a tree may name only files beneath its own folder, links resolved, or beneath the folder that
 *          tw_loader_set_root gives. This holds for files from memory and from the read hook too.
 * Errors   A call that takes a loader first forgets the messages and paths of the call before it. Its own also go to
 *          standard error, unless the loader is quiet.
 * Threads  A loader serves one thread at a time. This library allocates from the C library. */
#ifndef TINDERWILD_LOADER_H
#define TINDERWILD_LOADER_H

#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Sizes and limits. */
enum {
    TW_PATH_SIZE = 1024,          /* bytes of a path, its final zero included */
    TW_MAX_LOADER_MESSAGES = 1000 /* errors that a loader keeps, and warnings likewise; it counts the rest */
};

/* The bits of a loader's `flags`. */
enum { TW_LOADER_NO_DISK = 1 }; /* never look on the disk */

/* Finds files, and keeps the messages about them. */
typedef struct tw_loader tw_loader;

/* Gives the bytes of a file, which need last only until the hook is next called or the loading call returns. The path
 * has / between folders and no "." or needless "..". TW_ERROR_NOT_FOUND passes the search on to the disk. It runs on
 * the thread that called the library, and must not use the loader. */
typedef tw_result tw_read_file_fn(const char* path, const void** out_bytes, uint64_t* out_size, void* user);

/* Where a loader looks. */
typedef struct tw_loader_def {
    uint32_t struct_size;
    uint32_t flags;             /* TW_LOADER_* bits, default none */
    tw_read_file_fn* read_file; /* optional */
    void* read_user;
} tw_loader_def;

/* An error or a warning, with its place. */
typedef struct tw_loader_message {
    uint32_t level;  /* TW_LOG_ERROR or TW_LOG_WARNING */
    uint32_t line;   /* from 1; 0 if it is about the whole file */
    uint32_t column; /* from 1, in characters */
    uint32_t reserved;
    char path[TW_PATH_SIZE]; /* empty if it is about no file */
    char text[TW_MESSAGE_SIZE];
} tw_loader_message;

/* A file that was read or looked for. */
typedef struct tw_loader_path {
    char path[TW_PATH_SIZE];
} tw_loader_path;

/* Counts of messages. */
typedef struct tw_loader_stats {
    uint32_t error_count; /* of the last call, those that were not kept included */
    uint32_t warning_count;
} tw_loader_stats;

/* Fills the struct with its defaults. */
TW_API tw_result tw_loader_def_init(tw_loader_def* def, uint32_t size);

/* Creates a loader. A null `def` means the defaults, which read from the disk. */
TW_API tw_result tw_loader_create(const tw_loader_def* def, tw_loader** out_loader);

/* Frees a loader. Null is ignored. */
TW_API void tw_loader_destroy(tw_loader* loader);

/* Lets scenes and trees name any file beneath `folder`, in place of their own folders. It is copied. Null or "" brings
 * the default back. TW_ERROR_ARGUMENT if it has TW_PATH_SIZE bytes or more. */
TW_API tw_result tw_loader_set_root(tw_loader* loader, const char* folder);

/* With 1, a loader's errors and warnings no longer go to standard error, for a caller that reports them itself.
 * `out_was_quiet` may be null. */
TW_API tw_result tw_loader_set_quiet(tw_loader* loader, uint32_t is_quiet, uint32_t* out_was_quiet);

/* Copies some bytes, which from now on are the file at `path`. Adding a path again replaces it. */
TW_API tw_result tw_loader_add_file(tw_loader* loader, const char* path, const void* bytes, uint64_t size);

/* Copies out how many errors and warnings the last call had. */
TW_API tw_result tw_loader_get_stats(const tw_loader* loader, tw_loader_stats* stats, uint32_t size);

/* Lists the messages of the last call, file by file and in the order of their lines. */
TW_API tw_result tw_loader_read_messages(const tw_loader* loader, uint32_t first, uint32_t capacity,
                                         tw_loader_message* messages, uint32_t message_size, uint32_t* out_count);

/* Writes them as text with a final zero, each a line such as "a.yaml:3:7: error: ...". `out_size` gets its bytes, the
 * zero included; with a null buffer that is all it does, and with too small a one the result is TW_ERROR_LIMIT. */
TW_API tw_result tw_loader_format_messages(const tw_loader* loader, char* text, uint64_t capacity, uint64_t* out_size);

/* Lists the files that the last call read or looked for, even if it failed: the ones to watch for a hot reload. */
TW_API tw_result tw_loader_read_paths(const tw_loader* loader, uint32_t first, uint32_t capacity, tw_loader_path* paths,
                                      uint32_t path_size, uint32_t* out_count);

/* Reads a file from the disk. `out_size` gets its size; with a null buffer that is all it does, and with too small a
 * one the result is TW_ERROR_LIMIT. Any thread may call it. */
TW_API tw_result tw_file_load(const char* path, void* bytes, uint64_t capacity, uint64_t* out_size, tw_error* error);

/* Writes a file atomically: after a failure or a crash, the disk holds the old file or the new one, never a part. A
 * read-only file is refused. Any thread may call it. */
TW_API tw_result tw_file_save(const char* path, const void* bytes, uint64_t size, tw_error* error);

#ifdef __cplusplus
}
#endif
#endif
