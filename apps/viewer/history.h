/* Rewinding, by checkpoints. What was tuned or reloaded is kept as journals and applied again after a rewind, so that a
 * designer can change a value and watch the same moment once more. */
#ifndef VIEWER_HISTORY_H
#define VIEWER_HISTORY_H

#include "lists.h"

typedef struct moment {
    double time; /* s */
    uint32_t slot;
    uint32_t tuned_bytes; /* how much of the tuning it already has */
} moment;

typedef struct history {
    ARRAY(moment) moments; /* oldest first; the first is the start of the world, and is never dropped */
    ARRAY(uint8_t) tuning;
} history;

void history_free(history* past);

/* Call before stepping. It forgets what lay ahead of a rewind, and saves a moment when one is due. */
void history_note(history* past, tw_world* world);

/* Goes to the last moment at or before `time`, or to the first. */
void history_go_to(history* past, tw_world* world, double time);

/* The calls between these two survive a rewind. */
void history_begin_tuning(tw_world* world);
void history_end_tuning(history* past, tw_world* world);

#endif
