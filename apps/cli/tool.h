/* What the tool's commands share. Results go to standard output, and everything else to standard error. */
#ifndef TW_CLI_TOOL_H
#define TW_CLI_TOOL_H

#include <tinderwild/files.h>
#include <tinderwild/tinderwild.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#if defined(__MINGW32__)
#define PRINTF_LIKE(position) __attribute__((format(__MINGW_PRINTF_FORMAT, position, position + 1)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(position) __attribute__((format(printf, position, position + 1)))
#else
#define PRINTF_LIKE(position)
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { STATUS_OK, STATUS_FAILED, STATUS_USAGE };
enum { MAX_OPTIONS = 24, ANY_NUMBER = 1 << 30 };

typedef struct option {
    const char* name;  /* "--steps" */
    const char* value; /* "N", or null for a switch */
    const char* help;
    bool repeats;
} option;

/* One word of the command line: an operand if `name` is null, and otherwise an option with its value. */
typedef struct argument {
    const char* name;
    const char* value;
} argument;

typedef struct arguments {
    const struct command* command;
    const argument* items;
    int count;
} arguments;

typedef struct command {
    const char* name;
    const char* operands; /* "SCENE" */
    int least_operands;
    int most_operands;
    const char* summary;  /* one line, for the list of commands */
    const char* details;  /* optional lines for its --help */
    const char* examples; /* lines, each ending in a newline */
    option options[MAX_OPTIONS];
    int (*run)(const arguments* given); /* gives a STATUS_ */
} command;

/* Sorts the words after a command's name, and runs the command or prints its help. Gives a STATUS_. */
int run_command(const command* chosen, int word_count, char** words);

/* The operand, or the option's value ("" for a switch), at `index` among its like. Null past the last. */
const char* operand_at(const arguments* given, int index);
const char* option_at(const arguments* given, const char* name, int index);
const char* option_of(const arguments* given, const char* name);

/* These leave the output alone if the option is absent. A bad value gives false, and is reported as bad usage. */
bool integer_option(const arguments* given, const char* name, uint64_t least, uint64_t most, uint64_t* out_value);
bool real_option(const arguments* given, const char* name, double least, double most, double* out_value);

/* Whether the first `length` letters of a word are a known word but for one slip of the fingers. */
bool is_typo_of(const char* word, size_t length, const char* known);

/* Prints the message with a pointer to the help, and gives STATUS_USAGE. */
int bad_usage(const arguments* given, const char* format, ...) PRINTF_LIKE(2);

/* Each prints "tinderwild: error: " and a message, and gives false. */
bool complain(const char* format, ...) PRINTF_LIKE(1);
bool complain_of_world(const tw_world* world);

/* Prints the messages of a loader's last call. */
void print_messages(const tw_loader* loader);

/* Bytes that grow. Start it zeroed. When memory runs out it ignores additions, and saving it fails. */
typedef struct buffer {
    char* bytes;
    size_t size;
    size_t capacity;
    bool has_failed;
} buffer;

/* Gives the added bytes, which are left to be filled if `bytes` is null, or null when memory runs out. */
void* buffer_add(buffer* target, const void* bytes, size_t size);
void buffer_print(buffer* target, const char* format, ...) PRINTF_LIKE(2);
void buffer_free(buffer* target);

/* Read a whole file, and write one atomically. Each complains if it fails. */
bool load_file(const char* path, buffer* contents);
bool save_file(const char* path, const buffer* contents);

/* Prints a JSON value on one line, and drops it. Null means that memory ran out. */
struct json_t;
bool print_json_and_free(struct json_t* value);

/* Whether two words agree, and whether a path ends so, in any letter case. */
bool is_same_word(const char* one, const char* other);
bool has_extension(const char* path, const char* extension);

#endif
