#include "base/memory/memory.h"

#include <stdlib.h>
#include <string.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define POISONS 1
#endif
#endif
#if defined(POISONS) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#define HIDE(block, size) ASAN_POISON_MEMORY_REGION(block, (size_t)(size))
#define SHOW(block, size) ASAN_UNPOISON_MEMORY_REGION(block, (size_t)(size))
#else
#define HIDE(block, size) ((void)0)
#define SHOW(block, size) ((void)0)
#endif

#define LARGEST_BLOCK (sizeof(size_t) > 4 ? 1ULL << 36 : 1ULL << 30)
#define LARGEST_CACHED_BLOCK (256ULL << 10)
#define CACHE_ALLOWANCE (8ULL << 20)

typedef TW__ARRAY(void) any_array;

static void* allocate_from_system(uint64_t size, uint32_t alignment, void* user) {
    (void)user;
#if defined(_WIN32)
    return _aligned_malloc((size_t)size, alignment);
#else
    /* Android before 9 and macOS before 10.15 have no aligned_alloc. */
    void* block = NULL;
    return posix_memalign(&block, alignment, (size_t)size) == 0 ? block : NULL;
#endif
}

static void free_to_system(void* block, uint64_t size, void* user) {
    (void)size;
    (void)user;
#if defined(_WIN32)
    _aligned_free(block);
#else
    free(block);
#endif
}

/* Classes are 32 bytes apart up to 512, and then eight to each doubling, which wastes at most an eighth. */
static uint32_t class_of(uint64_t size) {
    const uint64_t units = size == 0 ? 0 : (size - 1) / TW__ALIGNMENT;
    if (units < 16) {
        return (uint32_t)units;
    }
    const uint32_t shift = tw__highest_bit(units) - 3;
    return shift * 8 + (uint32_t)(units >> shift);
}

static uint64_t size_of_class(uint32_t size_class) {
    const uint64_t units = size_class < 16 ? size_class + 1 : (uint64_t)(size_class % 8 + 9) << (size_class / 8 - 1);
    return units * TW__ALIGNMENT;
}

void tw__memory_init(tw__memory* memory, tw_allocate_fn* allocate, tw_free_fn* release, void* user) {
    *memory = (tw__memory){
        .allocate = allocate ? allocate : allocate_from_system,
        .free = release ? release : free_to_system,
        .user = user,
    };
}

static void* take_cached(tw__memory* memory, uint32_t size_class) {
    void* block = memory->cached[size_class];
    SHOW(block, size_of_class(size_class));
    memcpy(&memory->cached[size_class], block, sizeof block);
    memory->bytes_cached -= size_of_class(size_class);
    return block;
}

void tw__memory_trim(tw__memory* memory) {
    for (uint32_t size_class = 0; size_class < TW__SIZE_CLASSES; size_class++) {
        while (memory->cached[size_class]) {
            memory->free(take_cached(memory, size_class), size_of_class(size_class), memory->user);
        }
    }
}

void* tw__allocate(tw__memory* memory, uint64_t size) {
    if (size > LARGEST_BLOCK) {
        return NULL;
    }
    const uint32_t size_class = class_of(size);
    const uint64_t rounded = size_of_class(size_class);
    uint8_t* block = NULL;
    if (memory->cached[size_class]) {
        block = take_cached(memory, size_class);
    } else {
        memory->allocations++;
        block = memory->allocate(rounded, TW__ALIGNMENT, memory->user);
    }
    if (block) {
        memory->bytes_in_use += rounded;
        HIDE(block + size, rounded - size);
    }
    return block;
}

void* tw__allocate_zeroed(tw__memory* memory, uint64_t size) {
    void* block = tw__allocate(memory, size);
    return block ? memset(block, 0, (size_t)size) : NULL;
}

static bool is_worth_caching(const tw__memory* memory, uint64_t size) {
    if (memory->rolls_back) {
        return memory->bytes_cached + size <= CACHE_ALLOWANCE + 2 * memory->bytes_in_use;
    }
    return size <= LARGEST_CACHED_BLOCK && memory->bytes_cached + size <= CACHE_ALLOWANCE;
}

void tw__free(tw__memory* memory, void* block, uint64_t size) {
    if (!block) {
        return;
    }
    const uint32_t size_class = class_of(size);
    const uint64_t rounded = size_of_class(size_class);
    memory->bytes_in_use -= rounded;
    SHOW(block, rounded);
    if (!is_worth_caching(memory, rounded)) {
        memory->free(block, rounded, memory->user);
        return;
    }
    memcpy(block, &memory->cached[size_class], sizeof block);
    memory->cached[size_class] = block;
    memory->bytes_cached += rounded;
    HIDE((uint8_t*)block + sizeof block, rounded - sizeof block);
}

/* Arrays of every type have one layout. Copying the header keeps to the aliasing rules. */
bool tw__array_grow(tw__memory* memory, void* array, size_t item_size, uint64_t wanted) {
    any_array header;
    memcpy(&header, array, sizeof header);
    if (wanted > INT32_MAX) {
        return false;
    }
    const uint64_t grown = header.capacity + (uint64_t)header.capacity / 2 + 8;
    const uint64_t capacity = wanted > grown ? wanted : grown;
    void* items = tw__allocate(memory, capacity * item_size);
    if (!items) {
        return false;
    }
    if (header.count > 0) {
        memcpy(items, header.items, header.count * item_size);
    }
    tw__free(memory, header.items, (uint64_t)header.capacity * item_size);
    header.items = items;
    header.capacity = (uint32_t)capacity;
    memcpy(array, &header, sizeof header);
    return true;
}

void tw__array_free(tw__memory* memory, void* array, size_t item_size) {
    any_array header;
    memcpy(&header, array, sizeof header);
    tw__free(memory, header.items, (uint64_t)header.capacity * item_size);
    memset(array, 0, sizeof header);
}

bool tw__bytes_append(tw__memory* memory, tw__bytes* bytes, const void* data, uint64_t size) {
    if (size > INT32_MAX || !TW__RESERVE(memory, bytes, bytes->count + size)) {
        return false;
    }
    if (size > 0) {
        memcpy(bytes->items + bytes->count, data, (size_t)size);
        bytes->count += (uint32_t)size;
    }
    return true;
}

void* tw__shared_allocate(tw__memory* memory, uint64_t size) {
    tw__shared_header* header = size <= INT32_MAX ? tw__allocate(memory, sizeof *header + size) : NULL;
    if (!header) {
        return NULL;
    }
    *header = (tw__shared_header){.references = 1, .size = (uint32_t)size};
    return header + 1;
}

void* tw__shared_create(tw__memory* memory, uint64_t size) {
    void* data = tw__shared_allocate(memory, size);
    return data ? memset(data, 0, (size_t)size) : NULL;
}

void* tw__shared_retain(const void* data) {
    if (data) {
        tw__shared_header_of(data)->references++;
    }
    return (void*)data;
}

void tw__shared_release(tw__memory* memory, const void* data) {
    if (!data) {
        return;
    }
    tw__shared_header* header = tw__shared_header_of(data);
    if (--header->references > 0) {
        return;
    }
    for (uint32_t i = 0; i < header->child_count; i++) {
        tw__shared_release(memory, ((void* const*)data)[i]);
    }
    tw__free(memory, header, sizeof *header + header->size);
}

void* tw__shared_write(tw__memory* memory, const void* data) {
    tw__shared_header* header = tw__shared_header_of(data);
    if (header->references > 1) {
        tw__shared_header* copy = tw__allocate(memory, sizeof *header + header->size);
        if (!copy) {
            return NULL;
        }
        memcpy(copy, header, sizeof *header + header->size);
        for (uint32_t i = 0; i < header->child_count; i++) {
            tw__shared_retain(((void* const*)data)[i]);
        }
        header->references--;
        header = copy;
        header->references = 1;
    }
    header->hash = 0;
    return header + 1;
}
