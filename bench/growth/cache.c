#include "cache.h"

#include <stdlib.h>

enum { LINE = 64 };

/* The line before each block of the world. They form a ring. */
typedef struct block {
    struct block* next;
    struct block* previous;
    uint64_t size;
} block;

static block ring = {&ring, &ring, 0};

static void* allocate(uint64_t size, uint32_t alignment, void* user) {
    (void)alignment;
    (void)user;
    block* added = aligned_alloc(LINE, (size + LINE - 1) / LINE * LINE + LINE);
    if (!added) {
        return NULL;
    }
    *added = (block){ring.next, &ring, size};
    ring.next->previous = added;
    ring.next = added;
    return (char*)added + LINE;
}

static void release(void* memory, uint64_t size, void* user) {
    (void)size;
    (void)user;
    block* removed = (void*)((char*)memory - LINE);
    removed->previous->next = removed->next;
    removed->next->previous = removed->previous;
    free(removed);
}

tw_world_hooks evictable_hooks(void) {
    return (tw_world_hooks){
        .struct_size = sizeof(tw_world_hooks), .thread_count = 1, .allocate = allocate, .free = release};
}

static void flush_line(const char* line) {
#if defined(__aarch64__)
    __asm__ volatile("dc civac, %0" : : "r"(line) : "memory");
#else
    __asm__ volatile("clflushopt %0" : : "m"(*line) : "memory");
#endif
}

void evict_caches(void) {
    for (const block* each = ring.next; each != &ring; each = each->next) {
        for (uint64_t offset = 0; offset < each->size; offset += LINE) {
            flush_line((const char*)each + LINE + offset);
        }
    }
    static volatile uint8_t filler[16 << 20];
    /* One line of each page pushes out the address translations too. */
    for (size_t i = 0; i < sizeof filler; i += i < (1 << 20) ? LINE : 4096 + LINE) {
        filler[i]++;
    }
}
