/* One function per structure saves it, loads it and hashes it, so the three cannot drift apart.
 *
 * A snapshot is written field by field and is untrusted: a load checks every count, index and number. A checkpoint
 * never leaves the process, so its arrays are copied whole and its tiles and pages are shared.
 *
 * The first failure sticks. After it every call does nothing and loads give zeros, so code checks tw__archive_ok only
 * before it acts on what it has read. */
#ifndef TW_BASE_SERIAL_ARCHIVE_H
#define TW_BASE_SERIAL_ARCHIVE_H

#include "base/state.h"

/* Raise it when a `transfer_state` changes what it writes, and branch on `archive->version` to read the older form. */
enum { TW__FORMAT_VERSION = 2 };

typedef enum tw__archive_mode { TW__SAVE, TW__LOAD, TW__HASH } tw__archive_mode;

/* Besides transferring paged arrays, an archive can visit them to look for a missed touch or to free their copies. */
typedef enum tw__page_job { TW__TRANSFER_PAGES, TW__CHECK_PAGES, TW__FREE_PAGES } tw__page_job;

typedef struct tw__page_loans tw__page_loans;

struct tw__archive {
    tw_world* world;
    tw__archive_mode mode;
    uint32_t version;
    tw_result result;
    const char* section;   /* for messages */
    tw__image* image;      /* set for a checkpoint */
    tw__page_loans* loans; /* set during a rollback */
    tw__page_job page_job;
    tw__bytes* output; /* grows as it is written; if null, `buffer` takes what fits */
    uint8_t* buffer;
    uint64_t capacity;
    uint64_t size; /* of all that was meant for the buffer */
    const uint8_t* input;
    uint64_t input_left;
    uint64_t hash;
};

tw__archive tw__archive_for_saving(tw_world* world, tw__bytes* output);
/* Writes to a buffer of fixed size. With a capacity of 0 it only measures. */
tw__archive tw__archive_for_buffer(tw_world* world, void* buffer, uint64_t capacity);
tw__archive tw__archive_for_loading(tw_world* world, const void* bytes, uint64_t size);
tw__archive tw__archive_for_hashing(tw_world* world);

static inline bool tw__archive_ok(const tw__archive* archive) {
    return archive->result == TW_OK;
}

static inline bool tw__archive_loads(const tw__archive* archive) {
    return archive->mode == TW__LOAD;
}

static inline bool tw__archive_hashes(const tw__archive* archive) {
    return archive->mode == TW__HASH;
}

/* True if only the size of what is saved matters. */
static inline bool tw__archive_measures(const tw__archive* archive) {
    return archive->mode == TW__SAVE && !archive->output && archive->capacity == 0;
}

static inline bool tw__archive_is_checkpoint(const tw__archive* archive) {
    return archive->image != NULL;
}

/* True while loading bytes from outside, which must be checked. */
static inline bool tw__archive_checks(const tw__archive* archive) {
    return archive->mode == TW__LOAD && archive->image == NULL;
}

/* Fails a load as damaged. It does nothing to a save or a hash. */
void tw__archive_refuse(tw__archive* archive, const char* what);

/* Fails a load as damaged unless the condition holds. Returns whether the archive is still good. */
static inline bool tw__archive_require(tw__archive* archive, bool condition, const char* what) {
    if (!condition) {
        tw__archive_refuse(archive, what);
    }
    return tw__archive_ok(archive);
}

/* Fails as out of memory unless the condition holds, with the same return. */
bool tw__archive_allocated(tw__archive* archive, bool condition);

/* Raw bytes: arrays of integers, or public structs, which have no hidden padding. */
void tw__archive_bytes(tw__archive* archive, void* bytes, uint64_t size);

void tw__archive_bool(tw__archive* archive, bool* value);
void tw__archive_u8(tw__archive* archive, uint8_t* value);
void tw__archive_u16(tw__archive* archive, uint16_t* value);
void tw__archive_u32(tw__archive* archive, uint32_t* value);
void tw__archive_i32(tw__archive* archive, int32_t* value);
void tw__archive_u64(tw__archive* archive, uint64_t* value);

/* A load refuses a number that is not from -limit to limit, NaN included. */
void tw__archive_floats(tw__archive* archive, float* values, uint64_t count, float limit);
void tw__archive_doubles(tw__archive* archive, double* values, uint64_t count, double limit);

/* Transfers a count and returns it. A load refuses one above `limit`, or one whose items of at least
 * `least_item_bytes` cannot all be in the input, so a damaged count cannot ask for much memory. */
uint32_t tw__archive_count(tw__archive* archive, uint32_t count, uint32_t limit, uint32_t least_item_bytes);

/* Transfers one item. On a load the item starts zeroed. */
typedef void tw__transfer_fn(tw__archive* archive, void* item);

/* A TW__ARRAY of items that own no memory. A null `transfer` means that they are raw bytes. */
#define TW__ARCHIVE_ARRAY(archive, array, transfer) tw__archive_array(archive, array, sizeof *(array)->items, transfer)
void tw__archive_array(tw__archive* archive, void* array, size_t item_size, tw__transfer_fn* transfer);

/* A shared block, or null, of at most `size_limit` bytes that `transfer` covers; tw__shared_size gives its size there.
 * A checkpoint keeps a reference, and a hash is kept until the block is next written. */
void tw__archive_shared(tw__archive* archive, void** block, uint32_t size_limit, tw__transfer_fn* transfer);

#endif
