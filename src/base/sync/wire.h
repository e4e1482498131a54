/* The numbers of a packet of changes: 7 bits to a byte, least first. */
#ifndef TW_BASE_SYNC_WIRE_H
#define TW_BASE_SYNC_WIRE_H

#include "base/serial/record.h"

/* It counts what does not fit, so with no room it only measures. */
typedef struct tw__wire_writer {
    uint8_t* bytes;
    uint64_t capacity;
    uint64_t size;
} tw__wire_writer;

/* Damage sticks, and every number after it reads as 0. */
typedef struct tw__wire_reader {
    tw__reader input;
    bool is_damaged;
} tw__wire_reader;

void tw__wire_put(tw__wire_writer* out, uint64_t number);
uint64_t tw__wire_get(tw__wire_reader* in, uint64_t largest);

/* A float or a double, bit for bit. Reading refuses one that is not from `least` to `most`. */
void tw__wire_put_bytes(tw__wire_writer* out, const void* bytes, uint32_t size);
float tw__wire_get_float(tw__wire_reader* in, float least, float most);
double tw__wire_get_double(tw__wire_reader* in, double least, double most);

/* A difference with its sign in the lowest bit, so that a small one of either sign is short. */
static inline uint32_t tw__fold_sign(uint32_t difference) {
    return difference >> 31 ? ~(difference << 1) : difference << 1;
}

static inline uint32_t tw__unfold_sign(uint32_t folded) {
    return folded & 1 ? ~(folded >> 1) : folded >> 1;
}

static inline void tw__wire_put_if(tw__wire_writer* out, uint32_t condition, uint64_t number) {
    if (condition) {
        tw__wire_put(out, number);
    }
}

static inline uint32_t tw__wire_get_if(tw__wire_reader* in, uint32_t condition, uint32_t largest) {
    return condition ? (uint32_t)tw__wire_get(in, largest) : 0;
}

#endif
