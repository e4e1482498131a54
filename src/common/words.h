/* Comparing words, and finding the one that was meant. Nothing here depends on the locale.
 *
 * The headers of this folder hold only inline functions, since each library hides its symbols from the others. */
#ifndef TW_COMMON_WORDS_H
#define TW_COMMON_WORDS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { TW__MAX_SUGGESTED_LENGTH = 64 };

static inline char tw__lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? (char)(letter - 'A' + 'a') : letter;
}

/* Whether two texts agree, with ASCII letters in any case. */
static inline bool tw__is_same_name(const char* one, const char* other) {
    while (*one && tw__lower(*one) == tw__lower(*other)) {
        one++;
        other++;
    }
    return *one == *other;
}

static inline bool tw__starts_with(const char* text, const char* start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Whether a text ends so, with ASCII letters in any case. */
static inline bool tw__has_suffix(const char* text, const char* suffix) {
    const size_t length = strlen(text);
    return length >= strlen(suffix) && tw__is_same_name(text + length - strlen(suffix), suffix);
}

/* The fewest letters to add, drop, change or swap with a neighbor. `columns` is at most TW__MAX_SUGGESTED_LENGTH. */
static inline uint32_t tw__edit_distance(const char* one, uint32_t rows, const char* other, uint32_t columns) {
    uint32_t costs[3][TW__MAX_SUGGESTED_LENGTH + 1] = {{0}};
    for (uint32_t row = 0; row <= rows; row++) {
        uint32_t* here = costs[row % 3];
        const uint32_t* above = costs[(row + 2) % 3];
        for (uint32_t column = 0; column <= columns; column++) {
            if (row == 0 || column == 0) {
                here[column] = row + column;
                continue;
            }
            const uint32_t change = above[column - 1] + (tw__lower(one[row - 1]) != tw__lower(other[column - 1]));
            const uint32_t gap = (above[column] < here[column - 1] ? above[column] : here[column - 1]) + 1;
            here[column] = change < gap ? change : gap;
            const bool is_swap = row > 1 && column > 1 && tw__lower(one[row - 1]) == tw__lower(other[column - 2]) &&
                                 tw__lower(one[row - 2]) == tw__lower(other[column - 1]);
            if (is_swap && costs[(row + 1) % 3][column - 2] < here[column]) {
                here[column] = costs[(row + 1) % 3][column - 2] + 1;
            }
        }
    }
    return costs[rows % 3][columns];
}

/* Finds the known name that is nearest to a wrong one. Set `wrong`, then pass each known name to the function below. */
typedef struct tw__suggestion {
    const char* wrong;
    uint32_t distance;
    char nearest[TW__MAX_SUGGESTED_LENGTH + 1];
    char hint[TW__MAX_SUGGESTED_LENGTH + 24]; /* "; did you mean 'speed'?", or empty if no name is near enough */
} tw__suggestion;

/* Takes a name as the nearest so far. */
static inline void tw__suggestion_take(tw__suggestion* suggestion, const char* known, uint32_t distance) {
    suggestion->distance = distance;
    (void)snprintf(suggestion->nearest, sizeof suggestion->nearest, "%.64s", known);
    if (distance <= 1 + strlen(suggestion->wrong) / 4) {
        (void)snprintf(suggestion->hint, sizeof suggestion->hint, "; did you mean '%.64s'?", known);
    }
}

static inline void tw__suggestion_consider(tw__suggestion* suggestion, const char* known) {
    const size_t length = strlen(suggestion->wrong);
    const size_t known_length = strlen(known);
    const size_t least = length > known_length ? length - known_length : known_length - length;
    const bool is_first = !suggestion->nearest[0];
    if (length > TW__MAX_SUGGESTED_LENGTH || known_length > TW__MAX_SUGGESTED_LENGTH ||
        (!is_first && least >= suggestion->distance)) {
        return;
    }
    const uint32_t distance = tw__edit_distance(suggestion->wrong, (uint32_t)length, known, (uint32_t)known_length);
    if (is_first || distance < suggestion->distance) {
        tw__suggestion_take(suggestion, known, distance);
    }
}

#endif
