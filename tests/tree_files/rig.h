/* Runs one agent on a tree written in XML, with the Stub and Check leaves of `tinderwild trace`. */
#ifndef TW_TESTS_TREE_FILES_RIG_H
#define TW_TESTS_TREE_FILES_RIG_H

#include "support/support.h"

#include <tinderwild/files.h>

#define ROOT(trees) "<root BTCPP_format=\"4\" main_tree_to_execute=\"Main\">" trees "</root>"
#define TREE(name, body) "<BehaviorTree ID=\"" name "\">" body "</BehaviorTree>"
#define MAIN(body) ROOT(TREE("Main", body))

typedef struct rig {
    tw_world* world; /* at 10 steps a second */
    tw_loader* loader;
    tw_id tree;
    tw_id agent;
    char events[4096];             /* of the last tick, each after a space */
    char warning[TW_MESSAGE_SIZE]; /* the last one logged */
} rig;

void rig_open(rig* test);
void rig_close(rig* test);
void rig_add_file(rig* test, const char* path, const char* text);

/* Reads a file, and on success spawns the agent. */
tw_result rig_load(rig* test, const char* path);

/* The loader's messages. The text lasts until the next call. */
const char* rig_messages(const rig* test);

/* Opens the rig on a whole file, which must load. */
void rig_start(rig* test, const char* xml);

/* Ticks once, and gives the root's status. */
uint32_t rig_tick(rig* test);

/* Each tick is its events and the first letter of the root's status, K for skipped: "a=R R | a=S b=F F". */
#define assert_ticks(test, expected) check_ticks(test, expected, __FILE__, __LINE__)
#define assert_trace(xml, expected) check_trace(xml, expected, __FILE__, __LINE__)
void check_ticks(rig* test, const char* expected, const char* file, int line);
void check_trace(const char* xml, const char* expected, const char* file, int line);

/* The file must be refused with these words among its messages. */
#define assert_bad(xml, words) check_bad(xml, words, __FILE__, __LINE__)
#define assert_has(text, words) check_has(text, words, __FILE__, __LINE__)
void check_bad(const char* xml, const char* words, const char* file, int line);
void check_has(const char* text, const char* words, const char* file, int line);

/* An entry as text, or "missing". */
const char* rig_entry(const rig* test, const char* key);

#endif
