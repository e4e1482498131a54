/* Change tracking for a large array, so that a checkpoint, a rollback and a hash cost only what has changed.
 *
 * The array stays flat, so loops keep raw pointers and a write cannot fail. A tw__pages beside it divides it into pages
 * of about 2 KB. A checkpoint copies the pages that were touched into shared blocks, and a hash is cached for each
 * page. Until the first checkpoint or hash, a touch costs one comparison.
 *
 * To adopt it for a TW__ARRAY, or for a tw__bytes that is counted in items:
 *   1. Put a zeroed tw__pages beside the array, and free both with TW__ARRAY_FREE and tw__pages_free.
 *   2. Touch every item that you write, appended ones included, before or after the write but within the same call or
 *      step. Growing and shrinking need no touch. Touching an unchanged item only costs time.
 *   3. Replace TW__ARCHIVE_ARRAY with TW__ARCHIVE_PAGED. Snapshots keep their format.
 * For a pool, call tw__pool_init_paged, and tw__pool_touch or tw__pool_write for your own writes; see pool.h.
 *
 * A rollback moves the array from the old state to the fresh one and rewrites the pages that differ, unless most
 * do. Hence:
 *   - While a checkpoint loads, you may read the array once it is transferred, but must not write, grow or free it,
 *     or move the struct that holds it. If the load fails, the array goes back.
 *   - `destroy` may find the array empty, so nothing that it must free may be reached only through the array.
 *   - Items own no memory. Keep a few large owners in a plain pool and page the arrays that they own. Many small owners
 *     can each begin with a pointer to a shared block; see `holds_blocks`.
 *
 * A missed touch is silent, so tw__state_check_pages looks for one. The tests' hash_of calls it. */
#ifndef TW_BASE_MEMORY_PAGES_H
#define TW_BASE_MEMORY_PAGES_H

#include "base/serial/archive.h"

enum { TW__PAGE_UNSAVED = 1, TW__PAGE_UNHASHED = 2, TW__PAGE_TOUCHED = TW__PAGE_UNSAVED | TW__PAGE_UNHASHED };

/* A tree of shared blocks whose leaves are pages. */
typedef struct tw__page_tree {
    void* root;
    uint32_t depth; /* levels of branches */
    uint32_t count; /* items */
} tw__page_tree;

typedef struct tw__pages {
    uint8_t* marks;    /* TW__PAGE_* bits for each page */
    uint32_t capacity; /* pages that have a mark and a hash; later ones count as touched */
    uint32_t shift;    /* a page has 2^shift items */
    uint32_t item_size;
    /* Set it if each item begins with a pointer to a shared block, or null, that the array holds a reference to. */
    bool holds_blocks;
    uint64_t* hashes;
    uint64_t hash;       /* their sum */
    uint64_t serial;     /* tells a rollback which array a saved tree came from */
    tw__page_tree saved; /* equals the array wherever a page is not marked as unsaved */
} tw__pages;

/* Marks an item as changed. Parallel tasks may call it, also for one page. */
static inline void tw__pages_touch(const tw__pages* pages, uint32_t index) {
    const uint32_t page = index >> pages->shift;
    if (page < pages->capacity) {
        tw__relaxed_set(&pages->marks[page], TW__PAGE_TOUCHED);
    }
}

void tw__pages_touch_range(const tw__pages* pages, uint32_t first, uint32_t count);

/* Frees the copies and caches. The array may stay in use, with every item counted as touched. */
void tw__pages_free(tw__memory* memory, tw__pages* pages);

/* An array, as the functions below take it. A change of `item_size` counts as touching every item. */
typedef struct tw__paged {
    void* array;
    size_t item_size;
    tw__pages* pages;
    const char* name; /* for the message about a missed touch */
} tw__paged;

#define TW__PAGED(array, pages) ((tw__paged){array, sizeof *(array)->items, pages, #array})

/* As TW__ARCHIVE_ARRAY. What `transfer` hashes may change only when the item is touched. */
#define TW__ARCHIVE_PAGED(archive, array, pages, transfer) tw__archive_paged(archive, TW__PAGED(array, pages), transfer)
void tw__archive_paged(tw__archive* archive, tw__paged paged, tw__transfer_fn* transfer);

/* Hashes only, for items whose state also lies elsewhere, such as in parallel arrays. Touch the item in this array
 * whenever any of that changes, and transfer this array to checkpoints with its pages. One array has one hash. */
typedef void tw__item_fn(tw__archive* archive, const void* user, uint32_t index);
void tw__archive_page_hashes(tw__archive* archive, tw__paged paged, tw__item_fn* hash_item, const void* user);

/* The rest serves base/state.c. A loan is an array of the old state that the fresh one may take over. */
typedef struct tw__page_loan {
    tw__paged lender;
    tw__paged borrower;   /* zeros until it is taken */
    tw__page_tree before; /* what the array held then */
} tw__page_loan;

struct tw__page_loans {
    TW__ARRAY(tw__page_loan) list;
    uint32_t next; /* where a search starts, since arrays load in the order in which they were listed */
};

/* Frees the list. With `gives_back`, each array first returns to its lender as it was. */
void tw__page_loans_end(tw__memory* memory, tw__page_loans* loans, bool gives_back);

#endif
