/* The bytes of a journal that is being written. They lie in blocks of one size, so that growing never copies them. */
#ifndef TW_BASE_SERIAL_JOURNAL_H
#define TW_BASE_SERIAL_JOURNAL_H

#include "base/memory/memory.h"

typedef struct tw__journal {
    TW__ARRAY(uint8_t*) blocks;
    uint32_t size;
    bool is_open;
    bool has_given_way; /* a recording that ran out of room, and takes no more calls */
} tw__journal;

/* Makes room for `more` bytes. False means out of memory. */
bool tw__journal_reserve(tw__memory* memory, tw__journal* journal, uint32_t more);

/* Appends bytes for which there is room. */
void tw__journal_append(tw__journal* journal, const void* bytes, uint32_t size);

void tw__journal_copy(const tw__journal* journal, uint8_t* out_bytes);

/* Frees the bytes, and closes it. */
void tw__journal_free(tw__memory* memory, tw__journal* journal);

#endif
