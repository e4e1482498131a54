/* Only the small world fits in the CPU's caches, so each phase starts with the world out of them, at either size. */
#ifndef TW_BENCH_GROWTH_CACHE_H
#define TW_BENCH_GROWTH_CACHE_H

#include <tinderwild/tinderwild.h>

/* Hooks for a world whose memory evict_caches knows of. */
tw_world_hooks evictable_hooks(void);

void evict_caches(void);

#endif
