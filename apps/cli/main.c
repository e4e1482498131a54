/* The command-line tool. */
#include "commands/commands.h"
#include "commands/tree_commands.h"
#include "platform.h"

#include <string.h>

static const command* const commands[] = {&init_command,   &run_scene_command, &check_command, &bake_command,
                                          &replay_command, &trace_command,     &model_command, &schema_command};

static void print_overview(FILE* stream) {
    fprintf(stream, "Usage: tinderwild COMMAND [ARGUMENT]...\n\n"
                    "Runs and checks worlds of fire, flocks and agents.\n\nCommands:\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        fprintf(stream, "  %-10s %s\n", commands[i]->name, commands[i]->summary);
    }
    fprintf(stream, "\nExamples:\n"
                    "  tinderwild init meadow\n"
                    "  tinderwild run meadow/scene.yaml --map meadow.gif\n"
                    "  tinderwild run --help\n\n"
                    "The exit status is 0 for success, 1 for bad input or a failed run, and 2 for bad usage.\n");
}

static const command* find_command(const char* name) {
    tw__suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(commands[i]->name, name) == 0) {
            return commands[i];
        }
        tw__suggestion_consider(&suggestion, commands[i]->name);
    }
    fprintf(stderr, "tinderwild: unknown command '%s'%s\nTry 'tinderwild --help'.\n", name, suggestion.hint);
    return NULL;
}

static int dispatch(int word_count, char** words) {
    if (word_count < 2) {
        print_overview(stderr);
        return STATUS_USAGE;
    }
    if (strcmp(words[1], "--version") == 0) {
        printf("tinderwild %s (simulation version %u)\n", tw_version(), tw_simulation_version());
        return STATUS_OK;
    }
    const bool wants_help =
        strcmp(words[1], "--help") == 0 || strcmp(words[1], "-h") == 0 || strcmp(words[1], "help") == 0;
    if (wants_help && word_count == 2) {
        print_overview(stdout);
        return STATUS_OK;
    }
    const command* chosen = find_command(words[wants_help ? 2 : 1]);
    if (!chosen) {
        return STATUS_USAGE;
    }
    char program[32];
    snprintf(program, sizeof program, "tinderwild %s", chosen->name);
    char help[] = "--help";
    char* help_words[] = {help};
    return wants_help ? run_command(program, chosen, 1, help_words)
                      : run_command(program, chosen, word_count - 2, words + 2);
}

int main(int word_count, char** words) {
    words = platform_start(&word_count, words);
    const int status = dispatch(word_count, words);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain("cannot write to standard output");
        return STATUS_FAILED;
    }
    return status;
}
