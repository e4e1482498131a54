/* The command line of the viewer or of one of the tool's commands, and its help. */
#ifndef TW_COMMON_ARGUMENTS_H
#define TW_COMMON_ARGUMENTS_H

#include "common/numbers.h"
#include "files/io/buffer.h"

/* clang-format off */
#define ROOT_OPTION {"--root", "DIR", "let scenes and trees read any file beneath this folder", false}
/* clang-format on */

enum { STATUS_OK, STATUS_FAILED, STATUS_USAGE };
enum { MAX_OPTIONS = 32, ANY_NUMBER = 1 << 30 };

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
    const char* program; /* "tinderwild run" */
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
int run_command(const char* program, const command* chosen, int word_count, char** words);

/* The operand, or the option's value ("" for a switch), at `index` among its like. Null past the last. */
const char* operand_at(const arguments* given, int index);
const char* option_at(const arguments* given, const char* name, int index);
const char* option_of(const arguments* given, const char* name);

/* These leave the output alone if the option is absent. A bad value gives false, and is reported as bad usage. */
bool integer_option(const arguments* given, const char* name, uint64_t least, uint64_t most, uint64_t* out_value);
bool real_option(const arguments* given, const char* name, double least, double most, double* out_value);

/* Prints the message with a pointer to the help, and gives STATUS_USAGE. */
int bad_usage(const arguments* given, const char* format, ...) TW__FORMAT(2, 3);

#endif
