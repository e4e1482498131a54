/* What every header shares: results, ids and the conventions of the API.
 *
 * Units    Meters, seconds and radians. Y is up and the ground is the XZ plane. A point is an x and a z, and a
 *          position is an x, a y and a z. A single one is doubles; a bulk call takes floats against an origin in
 *          doubles, which is zeros if null. A yes or no is a uint32_t of 1 or 0.
 * Names    `get` and `set` move one value, `read` and `write` move many, `sample` asks at many places, and `list` says
 *          what exists. A `_def` is what you say of an object, an `_info` is how it is doing, and `_stats` count a
 *          whole system. `_settings` are a definition that all the objects of that name share.
 * Objects  Each table of params.h has the same calls. `_def_init` fills a definition with its defaults, `_create` adds
 *          an object (`out_id` may be null), `_get_def` copies its definition out, `_set_def` replaces that while the
 *          world runs, and `_destroy` ends it.
 * Inputs   A struct that begins with `struct_size` is filled by its `_init` function first. We copy what we need and
 *          keep no pointer of yours.
 * Outputs  A struct that we fill is followed by its size, so pass `sizeof`. A list is read from `first`, at most
 *          `capacity` items: `out_count` gets the number written, and the result is TW_PARTIAL if more remain. With a
 *          null buffer, `out_count` gets the number there is to read. A stride of 0 means tightly packed.
 * Growth   A later release may add constants, and fields at the end of a struct whose size is passed or that a hook is
 *          given. No other struct ever changes. Leave a field named `reserved` at 0.
 * Errors   A call that fails changes nothing, and leaves a message for the log hook and for tw_world_get_error.
 * Threads  A world allows one writer or many readers. A function that takes `const tw_world*` is a reader. */
#ifndef TINDERWILD_BASE_H
#define TINDERWILD_BASE_H

#include <stdint.h>

#if defined(_WIN32) && defined(TW_EXPORTS)
#define TW_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define TW_API __attribute__((visibility("default")))
#else
#define TW_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define TW_VERSION_MAJOR 1
#define TW_VERSION_MINOR 0
#define TW_VERSION_PATCH 0

/* The sizes of fixed texts. */
enum {
    TW_NAME_SIZE = 64,    /* bytes of a name in UTF-8, its final zero included */
    TW_MESSAGE_SIZE = 512 /* bytes of a message, likewise */
};

/* Owns a whole simulation. */
typedef struct tw_world tw_world;

/* Names an object of a world. 0 is none. An id goes stale when its object ends, and is then refused. */
typedef uint64_t tw_id;

/* 0 is success, below 0 is failure, and above 0 is a success with something left over. */
typedef int32_t tw_result;

/* The values of a tw_result. */
enum {
    TW_OK = 0,
    TW_PARTIAL = 1,            /* done in part: more remains to read, or some work was put off */
    TW_ERROR_ARGUMENT = -1,    /* a null pointer, or a value out of range */
    TW_ERROR_NOT_FOUND = -2,   /* a stale id or an unknown name */
    TW_ERROR_MEMORY = -3,      /* the allocator refused */
    TW_ERROR_LIMIT = -4,       /* past a documented limit, or a buffer too small */
    TW_ERROR_STATE = -5,       /* not possible now, such as a change from inside a hook */
    TW_ERROR_DATA = -6,        /* malformed or damaged bytes or text */
    TW_ERROR_VERSION = -7,     /* written by a newer release */
    TW_ERROR_UNSUPPORTED = -8, /* this CPU, device or build cannot do it */
    TW_ERROR_FILE = -9,        /* a file could not be read or written */
    TW_ERROR_DIVERGED = -10,   /* a replay's hash does not match */
    TW_ERROR_NO_MATCH = -11    /* a search found nothing; it is an answer, so it leaves no message */
};

/* Receives the message of a call that has no world to keep it. Such a pointer may always be null. */
typedef struct tw_error {
    char message[TW_MESSAGE_SIZE];
} tw_error;

/* The release of the linked library, such as "1.2.0". The text is static. */
TW_API const char* tw_version(void);

/* Hashes, replays and lockstep agree bit for bit between builds that have the same simulation version. */
TW_API uint32_t tw_simulation_version(void);

/* A few words for a result, such as "out of memory". The text is static. */
TW_API const char* tw_result_name(tw_result result);

/* An id that stands for whichever object has this name when a call is applied. It serves a timeline or a peer, which
 * must speak of an object before it exists. A null or empty name gives 0. */
TW_API tw_id tw_id_from_name(const char* name);

#ifdef __cplusplus
}
#endif
#endif
