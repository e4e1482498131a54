/* What the tool's commands share. Results go to standard output, and everything else to standard error. */
#ifndef TW_CLI_TOOL_H
#define TW_CLI_TOOL_H

#include "arguments.h"
#include "files/io/disk.h"

#include <tinderwild/files.h>
#include <tinderwild/tinderwild.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Each prints "tinderwild: error: " and a message, and gives false. */
bool complain(const char* format, ...) TW__FORMAT(1, 2);
bool complain_of_world(const tw_world* world);

/* Creates a loader under --root. Null, with the cause printed, on failure. */
tw_loader* create_loader(const arguments* given);

/* Prints the messages of a loader's last call. */
void print_messages(const tw_loader* loader);

/* Reads a whole file, or prints why not. */
bool load_file(const char* path, tw__buffer* contents);

/* Prints a JSON value on one line, and drops it. Null means that memory ran out. */
struct json_t;
bool print_json_and_free(struct json_t* value);

#endif
