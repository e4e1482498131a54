/* What a server knows of its own past, so that exporting costs what has changed. It belongs to the host, because a
 * rollback must not forget what it undoes.
 *
 * Its clock is the moment, which counts steps and restores and so never goes back. */
#ifndef TW_BASE_SYNC_HISTORY_H
#define TW_BASE_SYNC_HISTORY_H

#include "base/memory/map.h"

typedef struct tw__recent_key {
    uint64_t moment; /* of its last change */
    uint32_t key;
    uint32_t older; /* 1 + an index, or 0 */
    uint32_t newer;
} tw__recent_key;

/* Keys, each once, in the order of their last changes. */
typedef struct tw__recent_keys {
    TW__ARRAY(tw__recent_key) keys;
    tw__map places;
    uint32_t newest;         /* 1 + an index, or 0 */
    uint64_t complete_since; /* a change before this moment may be missing */
} tw__recent_keys;

typedef enum tw__ending_kind { TW__ENDING_OF_CELL, TW__ENDING_OF_BURNABLE, TW__ENDING_OF_FIRE } tw__ending_kind;

/* The end of a burn or of a fire. The state forgets whose it was, and a later burn hides it. */
typedef struct tw__ending {
    uint64_t moment;
    uint64_t subject; /* a cell's key or a burnable's id */
    tw_id fire;
    uint64_t owner;
    uint32_t lit;  /* as in tw__burn_report */
    uint8_t kind;  /* tw__ending_kind */
    uint8_t event; /* TW_FIRE_EVENT_* */
} tw__ending;

typedef struct tw__history {
    uint32_t origin; /* tells this world's packets from those of another, such as the server before a restart */
    uint64_t serial; /* counts calls and restores, and so puts packets in order */
    uint64_t moment;
    uint64_t restored_moment; /* of the last restore, and the step that it led to */
    uint64_t restored_step;
    uint64_t undone_step;     /* the latest step from which there has been a restore */
    uint64_t gas_clear_since; /* no gas has been cleared from this moment on */
    tw__recent_keys tiles;    /* of cells */
    tw__recent_keys burnables;
    uint8_t is_served; /* set by the first export; until then no tiles and no endings are listed */
    TW__ARRAY(tw__ending) endings;
} tw__history;

enum { TW__ORIGIN_BITS = 21, TW__MOMENT_BITS = 40 };

void tw__history_init(tw__history* history);
void tw__history_free(tw__memory* memory, tw__history* history);

/* Notes that a key has changed. This and the next cannot fail: without memory, a later packet is only larger. */
void tw__note_key(tw_world* world, tw__recent_keys* recent, uint32_t key);
void tw__note_ending(tw_world* world, tw__ending ending);

/* Notes a change to more keys than are worth listing. */
void tw__note_any_key(const tw__history* history, tw__recent_keys* recent);

/* Notes that the world is about to go to another step: by a rollback to some moment, or by a load. */
void tw__history_roll_back(tw_world* world, uint64_t step, uint64_t moment);
void tw__history_load(tw_world* world, uint64_t step);

/* The index of the first ending at or after a moment. */
uint32_t tw__first_ending(const tw__history* history, uint64_t moment);

/* The key at a link if it has changed at or after a moment, or null. */
static inline tw__recent_key* tw__recent_key_at(const tw__recent_keys* recent, uint32_t link, uint64_t moment) {
    return link != 0 && recent->keys.items[link - 1].moment >= moment ? &recent->keys.items[link - 1] : NULL;
}

#define TW__EACH_RECENT_KEY(recent, since, entry)                                           \
    for (tw__recent_key* entry = tw__recent_key_at(recent, (recent)->newest, since); entry; \
         (entry) = tw__recent_key_at(recent, (entry)->older, since))

#endif
