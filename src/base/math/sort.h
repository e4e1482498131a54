/* Our own sort, since qsort orders equal items differently on each platform. */
#ifndef TW_BASE_MATH_SORT_H
#define TW_BASE_MATH_SORT_H

#include "base/platform/platform.h"

/* Sorts in place, in at most 64 passes. Put the item's index in a key's low bits to sort anything else. */
void tw__sort_keys(uint64_t* keys, uint32_t count);

/* Moves the keys with `bit` clear to the front, without a branch that depends on them, and counts them. */
uint32_t tw__partition_keys(uint64_t* keys, uint32_t count, uint32_t bit);

/* Bits that order as the float does. */
uint32_t tw__float_order(float value);

#endif
