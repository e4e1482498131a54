/* Copying results out to the caller, by the conventions of <tinderwild/base.h>. A null world is fine in all of these
 * where a call has none; the message is then dropped. */
#ifndef TW_BASE_PARAMS_OUTPUT_H
#define TW_BASE_PARAMS_OUTPUT_H

#include "base/memory/pool.h"

/* Refuses a null pointer by its name, and a null world. */
tw_result tw__require(const tw_world* world, const void* pointer, const char* name);

/* Copies as much of a struct as the caller's has room for, and refuses a size larger than we know. */
tw_result tw__give_struct(const tw_world* world, const void* from, uint32_t our_size, void* to, uint32_t size);

/* One page of a list that is produced item by item. Offer it every item in order, then finish it. */
typedef struct tw__listing {
    uint8_t* items;
    uint32_t item_size;
    uint32_t first;
    uint32_t capacity;
    uint32_t offered;
} tw__listing;

tw_result tw__listing_begin(const tw_world* world, tw__listing* page, uint32_t first, uint32_t capacity, void* items,
                            uint32_t item_size, uint32_t our_size);
void tw__listing_offer(tw__listing* page, const void* item);
tw_result tw__listing_finish(const tw__listing* page, uint32_t* out_count);

/* Loops over just those live indexes of a pool that belong on a page. Offer one item for each. */
#define TW__LISTING_EACH(page, pool, index)                                            \
    for (uint32_t index = tw__listing_seek(page, pool); tw__listing_wants(page, pool); \
         (index) = tw__pool_next(pool, (index) + 1))
uint32_t tw__listing_seek(tw__listing* page, const tw__pool* pool);
bool tw__listing_wants(tw__listing* page, const tw__pool* pool);

/* Copies one page of a list that is already an array. */
tw_result tw__give_items(const tw_world* world, const void* from, uint32_t count, uint32_t our_size, uint32_t first,
                         uint32_t capacity, void* items, uint32_t item_size, uint32_t* out_count);

/* Gives the size of some bytes, and refuses a buffer that is too small for them. A null buffer passes. */
tw_result tw__give_size(const tw_world* world, uint64_t size, const void* bytes, uint64_t capacity, uint64_t* out_size);

/* Copies bytes whole or not at all. With a null buffer it only gives their size. */
tw_result tw__give_bytes(const tw_world* world, const tw__bytes* from, void* bytes, uint64_t capacity,
                         uint64_t* out_size);

/* Turns a stride of 0 into the element's size, and refuses one that is smaller. */
tw_result tw__check_stride(const tw_world* world, uint32_t* stride, uint32_t element_size);

/* Refuses a null position, or one that is not finite and within TW__REACH. */
tw_result tw__check_point(const tw_world* world, const double* point, uint32_t axes, const char* name);

/* The origin of a bulk call, or three zeros for a null one. */
const double* tw__origin_or_zero(const double* origin);

#endif
