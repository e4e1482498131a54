/* The inside of a loader, for the files that make it up. */
#ifndef TW_FILES_LOADER_STATE_H
#define TW_FILES_LOADER_STATE_H

#include "files/loader/loader.h"
#include "files/loader/lookup.h"

typedef struct tw__message {
    tw__location place;
    const char* text;
    uint32_t level;
} tw__message;

struct tw_loader {
    tw_loader_def def;
    tw__lookup added;          /* path to tw__added_file, each one block of the C library's */
    char root[TW_PATH_SIZE];   /* from tw_loader_set_root, or empty */
    char folder[TW_PATH_SIZE]; /* of the last file that the caller named */
    uint32_t depth;            /* of begins */
    tw__arena scratch;         /* until the outermost end */
    tw__arena kept;            /* until the next outermost begin */
    tw__lookup sources;        /* path to tw__source_file, in the order they were looked for */
    size_t bytes_read;         /* in this call */
    uint64_t bytes_taken;      /* likewise, by tw__loader_take */
    tw__buffer messages;       /* of tw__message */
    tw_loader_stats stats;
    uint32_t failures; /* errors, with repeats */
    fenv_t host_mode;  /* the caller's rounding and denormal modes, which the outermost end restores */
    tw_result result;
    bool has_hit_limit;
    bool is_quiet;
};

/* Writes the messages of the call that is ending to standard error, unless the loader is quiet. */
void tw__print_messages(const tw_loader* loader);

#endif
