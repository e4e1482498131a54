#include "base/math/sort.h"

#include <string.h>

enum { SHORT_RUN = 32 };

static void insertion_sort(uint64_t* keys, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        const uint64_t key = keys[i];
        uint32_t place = i;
        for (; place > 0 && keys[place - 1] > key; place--) {
            keys[place] = keys[place - 1];
        }
        keys[place] = key;
    }
}

uint32_t tw__partition_keys(uint64_t* keys, uint32_t count, uint32_t bit) {
    uint32_t low = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t key = keys[i];
        keys[i] = keys[low];
        keys[low] = key;
        low += (uint32_t)(~key >> bit & 1);
    }
    return low;
}

/* Splits on the highest bit in which the keys differ, so the depth is at most 64 whatever they are. */
void tw__sort_keys(uint64_t* keys, uint32_t count) {
    while (count > SHORT_RUN) {
        uint64_t differing = 0;
        for (uint32_t i = 1; i < count; i++) {
            differing |= keys[i] ^ keys[0];
        }
        if (differing == 0) {
            return;
        }
        const uint32_t low = tw__partition_keys(keys, count, tw__highest_bit(differing));
        tw__sort_keys(keys, low);
        keys += low;
        count -= low;
    }
    insertion_sort(keys, count);
}

uint32_t tw__float_order(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return (bits >> 31) ? ~bits : bits | 0x80000000U;
}
