#include "base/memory/pages.h"

#include "base/math/random.h"

#include <string.h>

enum { PAGE_BYTES = 3072, BRANCH_BITS = 5, BRANCHES = 1 << BRANCH_BITS };

/* Arrays of every type have one layout. Copying the header keeps to the aliasing rules. */
static tw__bytes header_of(tw__paged paged) {
    tw__bytes header;
    memcpy(&header, paged.array, sizeof header);
    return header;
}

static uint32_t shift_for(size_t item_size) {
    return item_size < PAGE_BYTES ? tw__highest_bit(PAGE_BYTES / (item_size > 0 ? item_size : 1)) : 0;
}

static uint32_t pages_for(uint32_t count, uint32_t shift) {
    return count == 0 ? 0 : ((count - 1) >> shift) + 1;
}

/* The items of one page. There are none past the array's end. */
typedef struct page_span {
    uint32_t first;
    uint32_t count;
    uint8_t* bytes;
    size_t size;
} page_span;

TW__INLINE page_span span_of(tw__paged paged, uint32_t page) {
    const tw__bytes header = header_of(paged);
    const uint32_t shift = paged.pages->shift;
    if (page >= pages_for(header.count, shift)) {
        return (page_span){0};
    }
    const uint32_t first = page << shift;
    const uint32_t count = tw__minu(header.count - first, 1U << shift);
    return (page_span){first, count, header.items + first * paged.item_size, count * paged.item_size};
}

void tw__pages_touch_range(const tw__pages* pages, uint32_t first, uint32_t count) {
    const uint32_t end = count == 0 ? 0 : tw__minu(pages_for(first + count, pages->shift), pages->capacity);
    for (uint32_t page = first >> pages->shift; page < end; page++) {
        tw__relaxed_set(&pages->marks[page], TW__PAGE_TOUCHED);
    }
}

/* The hashes and the marks are one allocation. */
static uint64_t cache_size(uint32_t capacity) {
    return (uint64_t)capacity * (sizeof(uint64_t) + 1);
}

void tw__pages_free(tw__memory* memory, tw__pages* pages) {
    if (pages->capacity > 0 || pages->saved.root) {
        tw__shared_release(memory, pages->saved.root);
        tw__free(memory, pages->hashes, cache_size(pages->capacity));
    }
    *pages = (tw__pages){.holds_blocks = pages->holds_blocks};
}

/* Makes room for the marks and hashes of `count` items. The capacity is a multiple of 8, for next_marked. */
static bool reserve(tw__memory* memory, tw__paged paged, uint32_t count) {
    tw__pages* pages = paged.pages;
    if (pages->item_size != paged.item_size) {
        tw__pages_free(memory, pages);
        pages->item_size = (uint32_t)paged.item_size;
    }
    pages->shift = shift_for(paged.item_size);
    const uint32_t wanted = pages_for(count, pages->shift);
    if (wanted <= pages->capacity) {
        return true;
    }
    const uint32_t capacity = (wanted + wanted / 2 + 7) / 8 * 8;
    uint64_t* hashes = tw__allocate_zeroed(memory, cache_size(capacity));
    if (!hashes) {
        return false;
    }
    uint8_t* marks = (uint8_t*)(hashes + capacity);
    if (pages->capacity > 0) {
        memcpy(hashes, pages->hashes, pages->capacity * sizeof *hashes);
        memcpy(marks, pages->marks, pages->capacity);
    }
    tw__free(memory, pages->hashes, cache_size(pages->capacity));
    pages->hashes = hashes;
    pages->marks = marks;
    pages->capacity = capacity;
    return true;
}

/* Touches what the array has gained or lost since the last time. */
static bool follow_count(tw__memory* memory, tw__paged paged) {
    const uint32_t count = header_of(paged).count;
    if (!reserve(memory, paged, count)) {
        return false;
    }
    const uint32_t kept = tw__minu(count, paged.pages->saved.count);
    tw__pages_touch_range(paged.pages, kept, tw__maxu(count, paged.pages->saved.count) - kept);
    paged.pages->saved.count = count;
    return true;
}

/* The first page from `page` on that has the mark, or the capacity. */
static uint32_t next_marked(const tw__pages* pages, uint32_t page, uint8_t mark) {
    while (page < pages->capacity) {
        uint64_t word = 0;
        memcpy(&word, pages->marks + (page & ~7U), sizeof word);
        word = (word & mark * 0x0101010101010101ULL) >> 8 * (page & 7);
        if (word != 0) {
            return page + tw__lowest_bit(word) / 8;
        }
        page = (page | 7) + 1;
    }
    return page;
}

#define EACH_MARKED(pages, page, mark)                                            \
    for (uint32_t page = next_marked(pages, 0, mark); (page) < (pages)->capacity; \
         (page) = next_marked(pages, (page) + 1, mark))

/* A block of `count` null children, followed by bytes for the caller to fill. */
static void** create_branches(tw__memory* memory, uint32_t count, size_t extra_size) {
    void** node = tw__shared_allocate(memory, count * sizeof(void*) + extra_size);
    if (node) {
        memset(node, 0, count * sizeof(void*));
        tw__shared_header_of(node)->child_count = count;
    }
    return node;
}

/* Copies any shared node on the path to a page, and returns the branch that holds the page. */
static void** own_path(tw__memory* memory, tw__page_tree* tree, uint32_t page) {
    while ((uint64_t)page >> BRANCH_BITS * tree->depth != 0) {
        void** root = create_branches(memory, BRANCHES, 0);
        if (!root) {
            return NULL;
        }
        root[0] = tree->root;
        tree->root = root;
        tree->depth++;
    }
    void** branch = &tree->root;
    for (uint32_t level = tree->depth; level-- > 0;) {
        void** node = *branch ? tw__shared_write(memory, *branch) : create_branches(memory, BRANCHES, 0);
        if (!node) {
            return NULL;
        }
        *branch = node;
        branch = &node[(page >> BRANCH_BITS * level) % BRANCHES];
    }
    return branch;
}

/* A saved page begins with the blocks that its items hold, if any, and goes on with the items. */
static uint32_t held_count(void* const* copy) {
    return copy ? tw__shared_header_of(copy)->child_count : 0;
}

static size_t items_size(void* const* copy) {
    return copy ? tw__shared_size(copy) - held_count(copy) * sizeof(void*) : 0;
}

static bool save_page(tw__memory* memory, tw__paged paged, uint32_t page, void** branch) {
    const page_span span = span_of(paged, page);
    const uint32_t held = paged.pages->holds_blocks ? span.count : 0;
    void** copy = span.count > 0 ? create_branches(memory, held, span.size) : NULL;
    if (span.count > 0 && !copy) {
        return false;
    }
    if (copy) {
        for (uint32_t i = 0; i < held; i++) {
            memcpy(&copy[i], span.bytes + i * paged.item_size, sizeof copy[i]);
            tw__shared_retain(copy[i]);
        }
        memcpy(copy + held, span.bytes, span.size);
    }
    tw__shared_release(memory, *branch);
    *branch = copy;
    return true;
}

/* If memory runs out, the pages that are left keep their marks. */
static bool save_touched(tw__memory* memory, tw__paged paged) {
    if (!follow_count(memory, paged)) {
        return false;
    }
    void** branch = NULL;
    uint32_t last = 0;
    EACH_MARKED (paged.pages, page, TW__PAGE_UNSAVED) {
        const bool is_sibling = branch && paged.pages->saved.depth > 0 && page / BRANCHES == last / BRANCHES;
        branch = is_sibling ? branch + (page - last) : own_path(memory, &paged.pages->saved, page);
        last = page;
        if (!branch || !save_page(memory, paged, page, branch)) {
            return false;
        }
        paged.pages->marks[page] &= (uint8_t)~TW__PAGE_UNSAVED;
    }
    return true;
}

/* A branch of a tree that is seen as `depth` deep. A shallower tree is the first branch of a deeper one. */
static tw__page_tree branch_of(tw__page_tree tree, uint32_t depth, uint32_t branch) {
    if (tree.depth < depth) {
        return branch == 0 ? tree : (tw__page_tree){0};
    }
    return (tw__page_tree){.root = tree.root ? ((void**)tree.root)[branch] : NULL, .depth = depth - 1};
}

static void load_page(tw__memory* memory, tw__paged paged, uint32_t page, void* const* old, void* const* copy) {
    for (uint32_t i = 0; i < held_count(copy); i++) {
        tw__shared_retain(copy[i]);
    }
    for (uint32_t i = 0; i < held_count(old); i++) {
        tw__shared_release(memory, old[i]);
    }
    if (copy) {
        memcpy(header_of(paged).items + (page << paged.pages->shift) * paged.item_size, copy + held_count(copy),
               items_size(copy));
    }
    paged.pages->marks[page] = TW__PAGE_UNHASHED;
}

static void load_differences(tw__memory* memory, tw__paged paged, tw__page_tree from, tw__page_tree to,
                             uint32_t first_page) {
    const uint32_t depth = tw__maxu(from.depth, to.depth);
    if (from.root == to.root) {
        return;
    }
    if (depth == 0) {
        load_page(memory, paged, first_page, from.root, to.root);
        return;
    }
    for (uint32_t i = 0; i < BRANCHES; i++) {
        load_differences(memory, paged, branch_of(from, depth, i), branch_of(to, depth, i),
                         first_page + (i << BRANCH_BITS * (depth - 1)));
    }
}

/* Makes an array that has no unsaved page, and enough room, hold `tree`. Returns the tree that it held. */
static tw__page_tree exchange_tree(tw__memory* memory, tw__paged paged, tw__page_tree tree) {
    const tw__page_tree before = paged.pages->saved;
    tw__bytes header = header_of(paged);
    header.count = tree.count;
    memcpy(paged.array, &header, sizeof header);
    load_differences(memory, paged, before, tree, 0);
    paged.pages->saved = tree;
    return before;
}

static void move_array(tw__paged to, tw__paged from) {
    memcpy(to.array, from.array, sizeof(tw__bytes));
    memset(from.array, 0, sizeof(tw__bytes));
    *to.pages = *from.pages;
    *from.pages = (tw__pages){.holds_blocks = to.pages->holds_blocks};
}

void tw__page_loans_end(tw__memory* memory, tw__page_loans* loans, bool gives_back) {
    for (uint32_t i = 0; i < loans->list.count; i++) {
        tw__page_loan* loan = &loans->list.items[i];
        if (gives_back && loan->borrower.array) {
            move_array(loan->lender, loan->borrower);
            loan->before = exchange_tree(memory, loan->lender, loan->before);
        }
        tw__shared_release(memory, loan->before.root);
    }
    TW__ARRAY_FREE(memory, &loans->list);
}

static tw__page_loan* find_loan(tw__page_loans* loans, uint64_t serial, uint32_t count) {
    for (uint32_t left = loans ? loans->list.count : 0; left > 0; left--) {
        tw__page_loan* loan = &loans->list.items[loans->next++ % loans->list.count];
        if (loan->lender.pages->serial == serial) {
            return count <= header_of(loan->lender).capacity ? loan : NULL;
        }
    }
    return NULL;
}

static void load_tree(tw__archive* archive, tw__paged paged, tw__page_tree tree, uint64_t serial) {
    tw__memory* memory = tw__memory_of(archive->world);
    tw__page_loan* loan = tw__archive_ok(archive) ? find_loan(archive->loans, serial, tree.count) : NULL;
    tw__array_free(memory, paged.array, paged.item_size);
    if (!tw__archive_ok(archive) ||
        !tw__archive_allocated(archive, reserve(memory, loan ? loan->lender : paged, tree.count)) ||
        !tw__archive_allocated(archive, loan || tree.count == 0 ||
                                            tw__array_grow(memory, paged.array, paged.item_size, tree.count))) {
        tw__shared_release(memory, tree.root);
    } else if (loan) {
        move_array(paged, loan->lender);
        loan->borrower = paged;
        loan->before = exchange_tree(memory, paged, tree);
    } else {
        exchange_tree(memory, paged, tree);
        paged.pages->serial = serial;
    }
}

/* A loan must first save the touched pages, in case the rollback fails. If most are, a new array is cheaper. */
static bool is_worth_lending(tw__paged paged) {
    const uint32_t count = pages_for(header_of(paged).count, paged.pages->shift);
    uint32_t unsaved = 0;
    EACH_MARKED (paged.pages, page, TW__PAGE_UNSAVED) {
        unsaved++;
    }
    return 2 * unsaved < count;
}

static void list_loan(tw__archive* archive, tw__paged paged) {
    tw__memory* memory = tw__memory_of(archive->world);
    if (paged.pages->serial != 0 && tw__archive_ok(archive) && is_worth_lending(paged)) {
        tw__archive_allocated(archive, save_touched(memory, paged) &&
                                           TW__PUSH(memory, &archive->loans->list, (tw__page_loan){.lender = paged}));
    }
}

/* Most arrays of most worlds have never held anything, and those take only their serial of 0. */
static void transfer_checkpoint(tw__archive* archive, tw__paged paged) {
    tw__host* host = archive->world->host;
    tw__pages* pages = paged.pages;
    if (!tw__archive_loads(archive) && tw__archive_ok(archive) && (pages->serial != 0 || header_of(paged).count > 0)) {
        tw__archive_allocated(archive, save_touched(&host->memory, paged));
        pages->serial = pages->serial ? pages->serial : ++host->paged_arrays;
    }
    tw__page_tree tree = pages->saved;
    uint64_t serial = pages->serial;
    tw__archive_u64(archive, &serial);
    if (serial == 0) {
        if (tw__archive_loads(archive)) {
            tw__array_free(&host->memory, paged.array, paged.item_size);
        }
        return;
    }
    tw__archive_shared(archive, &tree.root, 0, NULL);
    tw__archive_u32(archive, &tree.depth);
    tw__archive_u32(archive, &tree.count);
    if (tw__archive_loads(archive)) {
        load_tree(archive, paged, tree, serial);
    }
}

/* The number of pages that hold as many items now as at the last checkpoint or hash. */
static uint32_t checkable_pages(tw__paged paged) {
    const tw__pages* pages = paged.pages;
    const uint32_t count = header_of(paged).count;
    if (pages->item_size != paged.item_size) {
        return 0;
    }
    return count == pages->saved.count ? pages_for(count, pages->shift)
                                       : tw__minu(count, pages->saved.count) >> pages->shift;
}

static void report_missed_touch(tw__archive* archive, tw__paged paged, size_t item, const char* how) {
    if (tw__archive_ok(archive)) {
        archive->result = tw__fail(archive->world, TW_ERROR_STATE, "%s: %s changed without a touch, at item %u: %s",
                                   archive->section, paged.name, (uint32_t)item, how);
    }
}

static void check_copies(tw__archive* archive, tw__paged paged) {
    for (uint32_t page = 0; page < checkable_pages(paged); page++) {
        if (paged.pages->marks[page] & TW__PAGE_UNSAVED) {
            continue;
        }
        tw__page_tree tree = paged.pages->saved;
        while (tree.depth > 0) {
            tree = branch_of(tree, tree.depth, (page >> BRANCH_BITS * (tree.depth - 1)) % BRANCHES);
        }
        const page_span span = span_of(paged, page);
        const uint8_t* copy = (const uint8_t*)((void**)tree.root + held_count(tree.root));
        if (span.count > 0 && memcmp(copy, span.bytes, span.size) != 0) {
            size_t offset = 0;
            while (copy[offset] == span.bytes[offset]) {
                offset++;
            }
            report_missed_touch(archive, paged, span.first + offset / paged.item_size, "it differs from its copy");
        }
    }
}

/* Item hashes are summed, so that the result does not depend on the page size, which varies with a struct's size
 * from platform to platform. */
static uint64_t hash_page(const tw__archive* archive, tw__paged paged, uint32_t page, tw__item_fn* hash_item,
                          const void* user) {
    const page_span span = span_of(paged, page);
    if (!hash_item) {
        return span.count > 0 ? tw__hash_bytes(tw__combine(0, page), span.bytes, span.size) : 0;
    }
    uint64_t sum = 0;
    tw__archive inner = tw__archive_for_hashing(archive->world);
    for (uint32_t index = span.first; index < span.first + span.count; index++) {
        inner.hash = 0;
        hash_item(&inner, user, index);
        sum += tw__combine(inner.hash, index);
    }
    return sum;
}

void tw__archive_page_hashes(tw__archive* archive, tw__paged paged, tw__item_fn* hash_item, const void* user) {
    tw__pages* pages = paged.pages;
    const uint32_t count = header_of(paged).count;
    uint64_t sum = 0;
    if (archive->page_job == TW__CHECK_PAGES) {
        for (uint32_t page = 0; page < checkable_pages(paged); page++) {
            if (!(pages->marks[page] & TW__PAGE_UNHASHED) &&
                pages->hashes[page] != hash_page(archive, paged, page, hash_item, user)) {
                report_missed_touch(archive, paged, page << pages->shift, "the hash of the page there is stale");
            }
        }
    } else if (follow_count(tw__memory_of(archive->world), paged)) {
        EACH_MARKED (pages, page, TW__PAGE_UNHASHED) {
            pages->hash -= pages->hashes[page];
            pages->hashes[page] = hash_page(archive, paged, page, hash_item, user);
            pages->hash += pages->hashes[page];
            pages->marks[page] &= (uint8_t)~TW__PAGE_UNHASHED;
        }
        sum = pages->hash;
    } else {
        /* With no memory for the cache, the hash is only slower. */
        for (uint32_t page = 0; page < pages_for(count, pages->shift); page++) {
            sum += hash_page(archive, paged, page, hash_item, user);
        }
    }
    archive->hash = tw__combine(tw__combine(archive->hash, count), sum);
}

typedef struct array_items {
    uint8_t* items;
    size_t item_size;
    tw__transfer_fn* transfer;
} array_items;

static void hash_array_item(tw__archive* archive, const void* user, uint32_t index) {
    const array_items* array = user;
    array->transfer(archive, array->items + index * array->item_size);
}

void tw__archive_paged(tw__archive* archive, tw__paged paged, tw__transfer_fn* transfer) {
    if (tw__archive_hashes(archive)) {
        const array_items array = {header_of(paged).items, paged.item_size, transfer};
        tw__archive_page_hashes(archive, paged, transfer ? hash_array_item : NULL, &array);
    } else if (!tw__archive_is_checkpoint(archive)) {
        tw__archive_array(archive, paged.array, paged.item_size, transfer);
    } else if (archive->page_job == TW__CHECK_PAGES) {
        check_copies(archive, paged);
    } else if (archive->page_job == TW__FREE_PAGES) {
        tw__pages_free(tw__memory_of(archive->world), paged.pages);
    } else if (archive->loans && !tw__archive_loads(archive)) {
        list_loan(archive, paged);
    } else {
        transfer_checkpoint(archive, paged);
    }
}
