/* The kinds of object that the benchmark scatters over a world, and the calls that it makes on them. */
#ifndef TW_BENCH_GROWTH_KINDS_H
#define TW_BENCH_GROWTH_KINDS_H

#include <tinderwild/files.h>
#include <tinderwild/tinderwild.h>

#include <stdbool.h>

/* One object, as a call gets it. */
typedef struct subject {
    tw_world* world;
    tw_loader* loader;
    const struct kind* kind;
    void* def; /* the kind's definition, placed at `position` */
    uint32_t index;
    double position[3];
    tw_id id;
    tw_id previous; /* the object before it, or 0 */
} subject;

typedef struct call {
    const char* name;
    tw_result (*make)(subject* it);
} call;

enum {
    IS_IDLE = 1,  /* a step, a checkpoint and a hash cost nothing for those that have not changed */
    IS_ALONE = 2, /* it has no place, so it is not crossed with the others */
    IS_QUERY = 4, /* it leaves nothing for others to meet */
};

enum { MOST_CALLS = 10 };

typedef struct kind {
    const char* name;
    const char* table;    /* may be null */
    const char* place;    /* the parameter that takes its position, if any */
    const char* settings; /* "name=number,number name=word" */
    /* How many a world has at a scale of 1. A count of 1 stays 1 at every scale. */
    uint32_t count;
    uint32_t flags;
    call create;
    call edits[MOST_CALLS]; /* each is made on every object, in this order */
    call end;
} kind;

extern const kind kinds[];
extern const uint32_t kind_count;

/* Adds what the kinds refer to by name: the files of trees, a flock and so on. */
void prepare_world(tw_world* world, tw_loader* loader, const double size[2]);

/* Ends the program if a call failed. */
void require(const tw_world* world, tw_result result);

/* Fills a definition from the defaults of a table and from settings. */
void fill_def(const char* table, const char* settings, void* def);

#endif
