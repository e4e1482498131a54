/* The command line of one command, and its help. */
#include "tool.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static void print_indented(const char* lines) {
    while (*lines) {
        const size_t length = strcspn(lines, "\n");
        printf("  %.*s\n", (int)length, lines);
        lines += length + (lines[length] != 0);
    }
}

static void print_help(const command* chosen) {
    printf("Usage: tinderwild %s%s%s%s\n\n%s\n", chosen->name, chosen->operands[0] ? " " : "", chosen->operands,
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
    fprintf(stderr, "tinderwild %s: ", given->command->name);
    vfprintf(stderr, format, values);
    fprintf(stderr, "\nTry 'tinderwild %s --help'.\n", given->command->name);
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
    errno = 0;
    const uint64_t value = strtoull(text, NULL, 10);
    if (!text[0] || text[strspn(text, "0123456789")] || errno != 0 || value < least || value > most) {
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
    char* end = NULL;
    const double value = strtod(text, &end);
    if (end == text || *end || !(value >= least && value <= most)) {
        bad_usage(given, "%s is '%s'; it must be a number from %.10g to %.10g", name, text, least, most);
        return false;
    }
    *out_value = value;
    return true;
}

bool is_typo_of(const char* word, size_t length, const char* known) {
    size_t known_length = strlen(known);
    for (; length > 0 && tolower((unsigned char)*word) == *known; length--, known_length--) {
        word++;
        known++;
    }
    while (length > 0 && known_length > 0 && word[length - 1] == known[known_length - 1]) {
        length--;
        known_length--;
    }
    const bool is_swap = length == 2 && known_length == 2 && word[0] == known[1] && word[1] == known[0];
    return is_swap || (length <= 1 && known_length <= 1);
}

/* It suggests the option that the word is a slip of, or else the one that starts most like it. */
static int report_unknown_option(const arguments* given, const char* word, size_t length) {
    const char* letters = word + strspn(word, "-");
    const char* nearest = NULL;
    size_t most_shared = 2;
    for (const option* known = given->command->options; known->name; known++) {
        size_t shared = 0;
        while (letters[shared] && letters[shared] == known->name[shared + 2]) {
            shared++;
        }
        shared = is_typo_of(letters, length - (size_t)(letters - word), known->name + 2) ? SIZE_MAX : shared;
        nearest = shared > most_shared ? known->name : nearest;
        most_shared = shared > most_shared ? shared : most_shared;
    }
    return bad_usage(given, "unknown option '%.*s'%s%s%s", (int)length, word, nearest ? "; did you mean '" : "",
                     nearest ? nearest : "", nearest ? "'?" : "");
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

int run_command(const command* chosen, int word_count, char** words) {
    for (int i = 0; i < word_count && strcmp(words[i], "--") != 0; i++) {
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0) {
            print_help(chosen);
            return STATUS_OK;
        }
    }
    argument* items = calloc((size_t)word_count + 1, sizeof *items);
    if (!items) {
        complain("out of memory");
        return STATUS_FAILED;
    }
    arguments given = {chosen, items, 0};
    int status = read_words(&given, items, word_count, words);
    status = status == STATUS_OK ? chosen->run(&given) : status;
    free(items);
    return status;
}
