/* A set of small numbers, such as the slots of a pool that need work in each step. */
#ifndef TW_BASE_MEMORY_BIT_SET_H
#define TW_BASE_MEMORY_BIT_SET_H

#include "base/memory/memory.h"

/* All zeros is an empty one. Free it with TW__ARRAY_FREE. */
typedef TW__ARRAY(uint64_t) tw__bit_set;

/* Makes room for the numbers below `count`. False means out of memory. */
static inline bool tw__bit_set_reserve(tw__memory* memory, tw__bit_set* set, uint32_t count) {
    while ((uint64_t)set->count * 64 < count) {
        if (!TW__PUSH(memory, set, 0)) {
            return false;
        }
    }
    return true;
}

/* Adds or removes a number that there is room for. */
static inline void tw__bit_set_put(tw__bit_set* set, uint32_t number, bool is_in) {
    set->items[number / 64] = (set->items[number / 64] & ~(1ULL << number % 64)) | (uint64_t)is_in << number % 64;
}

/* The first number in the set that is not below `number`, or UINT32_MAX. */
static inline uint32_t tw__bit_set_next(const tw__bit_set* set, uint32_t number) {
    for (; number / 64 < set->count; number = (number | 63) + 1) {
        const uint64_t rest = set->items[number / 64] >> number % 64;
        if (rest != 0) {
            return number + tw__lowest_bit(rest);
        }
    }
    return UINT32_MAX;
}

/* Loops over the set in order. Removing inside the loop is safe. */
#define TW__BIT_SET_EACH(set, number)                                        \
    for (uint32_t number = tw__bit_set_next(set, 0); (number) != UINT32_MAX; \
         (number) = tw__bit_set_next(set, (number) + 1))

#endif
