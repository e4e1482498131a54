#include "base/serial/journal.h"

#include "base/math/math.h"

#include <string.h>

enum { BLOCK_SIZE = 1 << 15 };

bool tw__journal_reserve(tw__memory* memory, tw__journal* journal, uint32_t more) {
    while ((uint64_t)journal->blocks.count * BLOCK_SIZE < (uint64_t)journal->size + more) {
        uint8_t* block = tw__allocate(memory, BLOCK_SIZE);
        if (!block || !TW__PUSH(memory, &journal->blocks, block)) {
            tw__free(memory, block, BLOCK_SIZE);
            return false;
        }
    }
    return true;
}

void tw__journal_append(tw__journal* journal, const void* bytes, uint32_t size) {
    for (uint32_t done = 0; done < size;) {
        const uint32_t offset = journal->size % BLOCK_SIZE;
        const uint32_t part = tw__minu(size - done, BLOCK_SIZE - offset);
        memcpy(journal->blocks.items[journal->size / BLOCK_SIZE] + offset, (const uint8_t*)bytes + done, part);
        journal->size += part;
        done += part;
    }
}

void tw__journal_copy(const tw__journal* journal, uint8_t* out_bytes) {
    for (uint32_t done = 0; done < journal->size; done += BLOCK_SIZE) {
        memcpy(out_bytes + done, journal->blocks.items[done / BLOCK_SIZE], tw__minu(journal->size - done, BLOCK_SIZE));
    }
}

void tw__journal_free(tw__memory* memory, tw__journal* journal) {
    for (uint32_t i = 0; i < journal->blocks.count; i++) {
        tw__free(memory, journal->blocks.items[i], BLOCK_SIZE);
    }
    TW__ARRAY_FREE(memory, &journal->blocks);
    *journal = (tw__journal){0};
}
