/* A struct that lives beside a world and not in it. It begins with a tw__memory of its own, on the world's allocator,
 * so that it can allocate while it only reads the world, and can be destroyed after it. */
#ifndef TW_VIEW_OWNER_H
#define TW_VIEW_OWNER_H

#include "base/state.h"

/* Returns it zeroed but for its memory, or null. */
void* tw__owner_create(const tw_world* world, size_t size);

/* Frees it, once all else in its memory has been freed. */
void tw__owner_destroy(tw__memory* owner, size_t size);

#endif
