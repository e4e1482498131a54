/* What a run leaves behind: its report, its tables and its poses. */
#ifndef TW_CLI_RESULTS_H
#define TW_CLI_RESULTS_H

#include "batch.h"

enum { TIME_BUCKETS = 4096 };

/* How long steps took, in the same memory however many there are. Start it zeroed. */
typedef struct step_times {
    uint64_t count;
    double total; /* s */
    double longest;
    uint32_t buckets[TIME_BUCKETS]; /* each about 0.5% wider than the last */
} step_times;

void step_times_add(step_times* times, double seconds);

/* Prints a few lines for people, or one JSON object. `device` is null unless flocks ran on the GPU. */
bool print_report(tw_world* world, const step_times* times, const char* device, bool as_json);

/* Writes the CSV files into a folder that exists. */
bool dump_world(const tw_world* world, tw__batch* files, const char* folder);

/* Moves the tables that an earlier dump left in a folder, and that this batch does not replace, into its "stale". */
bool move_stale_tables(const tw__batch* files, const char* folder);

/* Each takes "FLOCK=FILE". A flock that is absent at the start is no error, since the timeline may make it. */
void warn_of_absent_flock(const tw_world* world, const char* assignment);
bool save_pose(tw_world* world, tw__batch* files, const char* assignment);

/* The ids of a table's objects, in a buffer that is yours to free. */
const tw_id* list_objects(const tw_world* world, const char* table, tw__buffer* ids, uint32_t* out_count);

#endif
