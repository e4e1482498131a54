/* Blackboards: the typed entries that agents' trees read and write.
 *
 * A key names an entry of one agent, such as "hp". A key that starts with "world." names an entry that the whole world
 * shares; the agent is then ignored, and may be 0. A key has 1 to 63 bytes, and letter case matters.
 *
 * An entry keeps the type of its first value. A later value is converted if nothing is lost (2.0 or "2" into an
 * integer), and refused otherwise. The exception is that an integer entry becomes a real one when it is given a
 * fraction. Writing an equal value dirties no cache and wakes nobody but the update nodes. */
#ifndef TINDERWILD_BLACKBOARD_H
#define TINDERWILD_BLACKBOARD_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Sizes and limits. */
enum {
    TW_TEXT_SIZE = 256,               /* bytes of a text value in UTF-8, its final zero included */
    TW_MAX_BLACKBOARD_ENTRIES = 4096, /* keys that a tree names, that an agent has besides, and that the world shares */
    TW_MAX_QUEUE_BYTES = 65535        /* an item takes 9 bytes; a vector 25, and a text 2 more than its length */
};

/* A value's type, and the field of tw_value that carries it. */
enum {
    TW_VALUE_NONE,    /* no value: a missing entry, or a port that takes any type */
    TW_VALUE_BOOL,    /* `number`, 0 or 1 */
    TW_VALUE_INTEGER, /* `number`, whole and at most 2^53 either way */
    TW_VALUE_REAL,    /* `number`, anything but NaN */
    TW_VALUE_VECTOR,  /* `vector`, finite */
    TW_VALUE_ID,      /* `id`, which is not checked */
    TW_VALUE_TEXT,    /* `text` */
    TW_VALUE_QUEUE    /* items of the other types; `count` of them when read, and none when written */
};

/* Zero it, then fill `type` and the field that the type names. */
typedef struct tw_value {
    uint32_t type; /* TW_VALUE_* */
    uint32_t count;
    double number;
    double vector[3];
    tw_id id;
    char text[TW_TEXT_SIZE];
} tw_value;

/* A key with its value. */
typedef struct tw_blackboard_entry {
    char key[TW_TEXT_SIZE]; /* a subtree's own entry comes with its path, as in "Patrol/goal" */
    tw_value value;
    uint64_t changed_step; /* the world's step count when its value last changed */
    uint32_t is_urgent;    /* 1 if a change forces the agent's next tick */
    uint32_t reserved;
} tw_blackboard_entry;

/* How a column's elements lie in your array, and the type of the entries that writing it creates. */
enum {
    TW_COLUMN_BOOL,   /* uint8_t, where all but 0 is true; bool */
    TW_COLUMN_INT32,  /* int32_t; integer */
    TW_COLUMN_FLOAT,  /* float; real */
    TW_COLUMN_DOUBLE, /* double; real */
    TW_COLUMN_VECTOR, /* double[3]; vector */
    TW_COLUMN_ID,     /* tw_id; id */
    TW_COLUMN_TEXT    /* char[TW_TEXT_SIZE]; text */
};

/* Writes an entry, and creates it if need be. A value of TW_VALUE_NONE removes it. */
TW_API tw_result tw_blackboard_set(tw_world* world, tw_id agent, const char* key, const tw_value* value);

/* Write a bool, an integer, a real or a text to an entry, and create it if need be. */
TW_API tw_result tw_blackboard_set_bool(tw_world* world, tw_id agent, const char* key, uint32_t value);
TW_API tw_result tw_blackboard_set_integer(tw_world* world, tw_id agent, const char* key, int32_t value);
TW_API tw_result tw_blackboard_set_real(tw_world* world, tw_id agent, const char* key, double value);
TW_API tw_result tw_blackboard_set_text(tw_world* world, tw_id agent, const char* key, const char* value);

/* Copies out an entry. A missing one gives TW_ERROR_NO_MATCH. */
TW_API tw_result tw_blackboard_get(const tw_world* world, tw_id agent, const char* key, tw_blackboard_entry* entry,
                                   uint32_t size);

/* Lists the entries of an agent, or with 0 those that the world shares. */
TW_API tw_result tw_blackboard_list(const tw_world* world, tw_id agent, uint32_t first, uint32_t capacity,
                                    tw_blackboard_entry* entries, uint32_t entry_size, uint32_t* out_count);

/* Adds an item at the back of a queue, and creates the queue if need be. The Loop nodes take items from its front. */
TW_API tw_result tw_blackboard_push(tw_world* world, tw_id agent, const char* key, const tw_value* item);

/* Lists the items of a queue from its front. */
TW_API tw_result tw_blackboard_read_queue(const tw_world* world, tw_id agent, const char* key, uint32_t first,
                                          uint32_t capacity, tw_value* items, uint32_t* out_count);

/* Writes one key for `count` agents, all or none. `format` is a TW_COLUMN_*. */
TW_API tw_result tw_blackboard_write_column(tw_world* world, const char* key, uint32_t format, const tw_id* agents,
                                            uint32_t count, const void* values, uint32_t stride);

/* Reads one key for `count` agents. An entry that is missing or does not fit the format reads as zeros, and makes the
 * result TW_PARTIAL. */
TW_API tw_result tw_blackboard_read_column(const tw_world* world, const char* key, uint32_t format, const tw_id* agents,
                                           uint32_t count, void* values, uint32_t stride);

/* Marks a key as urgent (1) or not (0), for all agents present and to come. A change to an urgent entry acts as
 * tw_agent_invalidate on its owner, and on those whose trees read it from their target or from the world. */
TW_API tw_result tw_blackboard_set_urgent(tw_world* world, const char* key, uint32_t is_urgent);

/* Reads a value of a type as trees write it: "true", "12", "1.5e3", "1;0;2". TW_VALUE_NONE gives an integer if the
 * text is one, else a real, else text. The locale does not matter. */
TW_API tw_result tw_value_parse(const char* text, uint32_t type, tw_value* value, tw_error* error);

/* Writes a value for people to read, cut to fit `capacity` bytes (1 or more) with its final zero. */
TW_API tw_result tw_value_format(const tw_value* value, char* text, uint32_t capacity);

/* "any", "bool", "integer", "real", "vector", "id", "text" or "queue" for a TW_VALUE_*, and null past the last. */
TW_API const char* tw_value_type_name(uint32_t type);

#ifdef __cplusplus
}
#endif
#endif
