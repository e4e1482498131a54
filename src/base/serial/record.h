/* One call as the bytes of a journal: a 32-bit hash of its name, the size of the rest, and its arguments in order. */
#ifndef TW_BASE_SERIAL_RECORD_H
#define TW_BASE_SERIAL_RECORD_H

#include "base/params/call.h"

enum { TW__MAX_ARRAY_BYTES = 2000000000 };

uint32_t tw__call_key(const tw__call_type* type);

/* Appends a call, whose arguments have been checked, to the deferred journal. If it fails, that is as it was. */
tw_result tw__defer_call(tw_world* world, const tw__call_type* type, const tw__value* arguments);

/* Appends one to the recording, if there is any. A recording that has no room for it warns and gives way. */
void tw__record_call(tw_world* world, const tw__call_type* type, const tw__value* arguments);

/* What is left of a journal that is being read. */
typedef struct tw__reader {
    const uint8_t* bytes;
    uint64_t size;
} tw__reader;

/* Takes bytes from the front. False means that too few are left. */
bool tw__read_bytes(tw__reader* reader, void* bytes, size_t size);

/* Splits off the next record. False means that the bytes are malformed. */
bool tw__record_next(tw__reader* journal, uint32_t* out_key, tw__reader* out_body);

/* Reads a record's arguments, which then point into it. False means that they do not fit the signature. */
bool tw__record_read(tw__reader body, const tw__call_type* type, tw__value arguments[TW__MAX_PARAMETERS]);

#endif
