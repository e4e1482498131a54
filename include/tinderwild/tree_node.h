/* Node types of your own: in C, or as host actions, which need no callback. Declare them in a tw_tree_builder. */
#ifndef TINDERWILD_TREE_NODE_H
#define TINDERWILD_TREE_NODE_H

#include "blackboard.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The status of a node. */
enum {
    TW_STATUS_IDLE, /* not ticked yet */
    TW_STATUS_RUNNING,
    TW_STATUS_SUCCESS,
    TW_STATUS_FAILURE,
    TW_STATUS_SKIPPED,
    TW_STATUS_HALTED /* stopped while it was running; a tick never answers this or IDLE */
};

/* "IDLE", "RUNNING" and so on for a TW_STATUS_*, and null past the last. The text is static. */
TW_API const char* tw_status_name(uint32_t status);

/* One tick or halt of one node of one agent. It is valid until the hook returns; pass on the pointer, not a copy. */
typedef struct tw_node_call {
    tw_id agent;
    uint64_t step; /* the index of this step */
    uint32_t node; /* as in tw_tree_list_nodes */
    uint32_t child_count;
    uint32_t is_starting; /* 1 if the node was not running before this tick */
    uint32_t reserved;
    const tw_world* world;
    void* state; /* the type's `state_size` bytes, aligned for any type of that size, up to 8. They start as zeros and
                    last as long as the agent runs this tree. They are saved, hashed and loaded as they are: keep no
                    pointers there, and check an index before you use it. */
    void* user;
} tw_node_call;

/* Both run on the thread that steps the world; a halt also inside a call that destroys an agent or changes its tree.
 * They may call the tw_node_ functions below and any reader. A tick answers RUNNING (not from a condition), SUCCESS,
 * FAILURE or SKIPPED. When a decorator or a control ends or is halted, its running children are halted for it. */
typedef uint32_t tw_node_tick_fn(const tw_node_call* call);
typedef void tw_node_halt_fn(const tw_node_call* call);

/* Gives a declared type its code, or with a null `tick` takes it away. `halt` may be null. Code is not saved: it stays
 * through loads and rollbacks, and a new world needs it bound again before it steps. `state_size` is the bytes of state
 * that the code uses: a node whose type declares fewer, as one from a file or an old save may, fails without calling
 * it. An action that is running should not change between code and none, since each has its own use for the state. */
TW_API tw_result tw_node_bind(tw_world* world, const char* type, uint32_t state_size, tw_node_tick_fn* tick,
                              tw_node_halt_fn* halt, void* user);

/* Read a port, a key among the type's `reads`, or any other entry of the agent, which is slower and never cached. What
 * has no value gives TW_ERROR_NO_MATCH. */
TW_API tw_result tw_node_get(const tw_node_call* call, const char* name, tw_value* value);
TW_API tw_result tw_node_get_number(const tw_node_call* call, const char* name, double* out_number);

/* Writes the entry that a port names, or one that the agent's tree or blackboard already knows. */
TW_API tw_result tw_node_set(const tw_node_call* call, const char* name, const tw_value* value);

/* Lets the agent sleep. By this call, a tick that answers RUNNING promises that another would do nothing before the
 * step `until` (0 for never), unless a port or something in `reads` changes. It may still be ticked sooner, and must
 * then promise again. */
TW_API tw_result tw_node_wait(const tw_node_call* call, uint64_t until);

/* A number from 0 up to 1 that depends only on the seed, the step, the agent and its earlier draws in this step. */
TW_API tw_result tw_node_random(const tw_node_call* call, double* out_number);

/* From a tick: tick a child, or halt it if it is running. Children count from 0. */
TW_API tw_result tw_node_tick_child(const tw_node_call* call, uint32_t child, uint32_t* out_status);
TW_API tw_result tw_node_halt_child(const tw_node_call* call, uint32_t child);

/* The kinds of action event. */
enum {
    TW_ACTION_START, /* begin the action, and report its result in time */
    TW_ACTION_HALT   /* stop it: it was pre-empted. This comes once, and never after its result. */
};

/* A request about a host action, which is a declared action that has no code bound. */
typedef struct tw_action_event {
    uint64_t identity; /* the same when a rollback repeats the event */
    uint64_t step;
    tw_id agent;
    uint64_t token; /* names this run among all of the agent's; never 0 */
    uint32_t kind;  /* TW_ACTION_* */
    uint32_t node;  /* as in tw_tree_list_nodes */
    char type[TW_NAME_SIZE];
    char name[TW_NAME_SIZE]; /* the node's, or its type */
} tw_action_event;

/* How a run of a host action has ended. */
typedef struct tw_action_result {
    tw_id agent;
    uint64_t token;
    uint32_t status; /* TW_STATUS_SUCCESS or TW_STATUS_FAILURE */
    uint32_t reserved;
} tw_action_result;

/* Lists in order the requests of the last step, or of all the steps of the last tw_world_advance. A pre-empting start
 * may come before the halt that it causes. */
TW_API tw_result tw_action_read_events(const tw_world* world, uint32_t first, uint32_t capacity,
                                       tw_action_event* events, uint32_t event_size, uint32_t* out_count);

/* Lists the start event of every run that awaits its result, as it was raised, for a host that has just loaded a
 * snapshot. */
TW_API tw_result tw_action_list_running(const tw_world* world, uint32_t first, uint32_t capacity,
                                        tw_action_event* events, uint32_t event_size, uint32_t* out_count);

/* Reports results, which the trees see in their next tick. One for a run or an agent that has ended is ignored, and
 * makes the result TW_PARTIAL. */
TW_API tw_result tw_action_report(tw_world* world, const tw_action_result* results, uint32_t stride, uint32_t count);

/* Read and write a port of a run that has not ended, as it stands now. A read may work out a derived fact, so it counts
 * as a writer; a port with no value gives TW_ERROR_NO_MATCH. */
TW_API tw_result tw_action_get_port(tw_world* world, tw_id agent, uint64_t token, const char* port, tw_value* value);
TW_API tw_result tw_action_set_port(tw_world* world, tw_id agent, uint64_t token, const char* port,
                                    const tw_value* value);

#ifdef __cplusplus
}
#endif
#endif
