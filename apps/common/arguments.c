#include "arguments.h"

#include <inttypes.h>
#include <stdarg.h>

static void print_indented(const char* lines) {
    while (*lines) {
        const size_t length = strcspn(lines, "\n");
        printf("  %.*s\n", (int)length, lines);
        lines += length + (lines[length] != 0);
    }
}

static void print_help(const char* program, const command* chosen) {
    printf("Usage: %s%s%s%s\n\n%s\n", program, chosen->operands[0] ? " " : "", chosen->operands,
           chosen->options[0].name ? " [OPTION]..." : "", chosen->summary);
    if (chosen->details) {
        printf("%s", chosen->details);
    }
    for (const option* each = chosen->options; each->name; each++) {
        char usage[64];
        snprintf(usage, sizeof usage, "%s %s", each->name, each->value ? each->value : "");
        printf("%s  %-25s %s\n", each == chosen->options ? "\nOptions:\n" : "", usage, each->help);
    }
    printf("\nExamples:\n");
    print_indented(chosen->examples);
}

int bad_usage(const arguments* given, const char* format, ...) {
    va_list values;
    va_start(values, format);
    fprintf(stderr, "%s: ", given->program);
    vfprintf(stderr, format, values);
    fprintf(stderr, "\nTry '%s --help'.\n", given->program);
    va_end(values);
    return STATUS_USAGE;
}

const char* option_at(const arguments* given, const char* name, int index) {
    for (const argument* item = given->items; item < given->items + given->count; item++) {
        const bool is_alike = name && item->name ? strcmp(name, item->name) == 0 : name == item->name;
        if (is_alike && index-- == 0) {
            return item->value;
        }
    }
    return NULL;
}

const char* option_of(const arguments* given, const char* name) {
    return option_at(given, name, 0);
}

const char* operand_at(const arguments* given, int index) {
    return option_at(given, NULL, index);
}

bool integer_option(const arguments* given, const char* name, uint64_t least, uint64_t most, uint64_t* out_value) {
    const char* text = option_of(given, name);
    if (!text) {
        return true;
    }
    uint64_t value = 0;
    if (!tw__read_whole(text, &value) || value < least || value > most) {
        bad_usage(given, "%s is '%s'; it must be a whole number from %" PRIu64 " to %" PRIu64, name, text, least, most);
        return false;
    }
    *out_value = value;
    return true;
}

bool real_option(const arguments* given, const char* name, double least, double most, double* out_value) {
    const char* text = option_of(given, name);
    if (!text) {
        return true;
    }
    double value = 0;
    if (!tw__read_decimal(text, &value) || value < least || value > most) {
        bad_usage(given, "%s is '%s'; it must be a number from %.10g to %.10g", name, text, least, most);
        return false;
    }
    *out_value = value;
    return true;
}

static int report_unknown_option(const arguments* given, const char* word, size_t length) {
    char name[2 * TW__MAX_SUGGESTED_LENGTH];
    snprintf(name, sizeof name, "%.*s", (int)length, word);
    tw__suggestion suggestion = {.wrong = name};
    for (const option* known = given->command->options; known->name; known++) {
        tw__suggestion_consider(&suggestion, known->name);
    }
    return bad_usage(given, "unknown option '%s'%s", name, suggestion.hint);
}

/* Reads "--name", "--name VALUE" or "--name=VALUE". `next` is null after the last word. */
static int read_option(const arguments* given, const char* word, const char* next, argument* item) {
    const size_t length = strcspn(word, "=");
    const option* known = given->command->options;
    while (known->name && (strlen(known->name) != length || memcmp(known->name, word, length) != 0)) {
        known++;
    }
    if (!known->name) {
        return report_unknown_option(given, word, length);
    }
    if (!known->repeats && option_of(given, known->name)) {
        return bad_usage(given, "%s is given twice", known->name);
    }
    if (!known->value) {
        *item = (argument){known->name, ""};
        return word[length] ? bad_usage(given, "%s takes no value", known->name) : STATUS_OK;
    }
    const bool has_next = next && strncmp(next, "--", 2) != 0;
    *item = (argument){known->name, word[length] ? word + length + 1 : next};
    const bool has_value = (word[length] || has_next) && item->value[0];
    return has_value ? STATUS_OK : bad_usage(given, "%s needs a value: %s", known->name, known->value);
}

static int read_words(arguments* given, argument* items, int word_count, char** words) {
    const command* chosen = given->command;
    bool takes_options = true;
    int operand_count = 0;
    for (int i = 0; i < word_count; i++) {
        const char* next = i + 1 < word_count ? words[i + 1] : NULL;
        if (takes_options && strcmp(words[i], "--") == 0) {
            takes_options = false;
        } else if (takes_options && words[i][0] == '-' && words[i][1]) {
            if (read_option(given, words[i], next, &items[given->count]) != STATUS_OK) {
                return STATUS_USAGE;
            }
            i += items[given->count++].value == next;
        } else if (++operand_count > chosen->most_operands) {
            return bad_usage(given, "unexpected argument '%s'", words[i]);
        } else {
            items[given->count++] = (argument){NULL, words[i]};
        }
    }
    return operand_count < chosen->least_operands ? bad_usage(given, "it needs %s", chosen->operands) : STATUS_OK;
}

int run_command(const char* program, const command* chosen, int word_count, char** words) {
    for (int i = 0; i < word_count && strcmp(words[i], "--") != 0; i++) {
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0) {
            print_help(program, chosen);
            return STATUS_OK;
        }
    }
    argument* items = calloc((size_t)word_count + 1, sizeof *items);
    if (!items) {
        fprintf(stderr, "%s: out of memory\n", program);
        return STATUS_FAILED;
    }
    arguments given = {program, chosen, items, 0};
    int status = read_words(&given, items, word_count, words);
    status = status == STATUS_OK ? chosen->run(&given) : status;
    free(items);
    return status;
}
