/* Rewinding, by checkpoints. Each moment knows how much had been tuned and reloaded by then, so that the rest can be
 * done again after a rewind, and a designer can change a value and watch the same moment once more. */
#ifndef VIEWER_HISTORY_H
#define VIEWER_HISTORY_H

#include "lists.h"

typedef struct progress {
    uint32_t tuning; /* the serial number of the last tuned value that a world has */
    uint32_t reloads;
} progress;

typedef struct moment {
    double time; /* s */
    uint32_t slot;
    progress edited;
} moment;

typedef struct history {
    ARRAY(moment) moments; /* oldest first; the first is the start of the world, and is never dropped */
} history;

void history_free(history* past);

/* Call before stepping. It forgets what lay ahead of a rewind, and saves a moment when one is due. */
void history_note(history* past, tw_world* world, progress edited);

/* Goes to the last moment at or before `time`, or to the first, and returns it. Null if the world stays as it is. */
const moment* history_go_to(const history* past, tw_world* world, double time);

#endif
