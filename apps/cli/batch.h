/* The files that a command writes. They wait in temporary files until the command has done all else, so that a failed
 * or interrupted command changes none and leaves none behind. Each function that can fail prints why. */
#ifndef TW_CLI_BATCH_H
#define TW_CLI_BATCH_H

#include "files/io/file.h"
#include "tool.h"

/* From here to batch_finish, a signal that would end the program makes these functions fail instead. */
tw__batch batch_begin(void);

bool batch_add(tw__batch* files, const char* path, const tw__buffer* contents);

/* Whether the command may still succeed: it was not interrupted, and what it has printed has been written. */
bool batch_can_finish(void);

/* Puts the files in place if `is_wanted` and the command may still succeed, and otherwise removes them. Gives whether
 * they are all in place. */
bool batch_finish(tw__batch* files, bool is_wanted);

/* Writes one file by itself. */
bool save_file(const char* path, const tw__buffer* contents);

/* Tries writing beside a path, and leaves nothing there. */
bool check_destination(const char* path);

#endif
