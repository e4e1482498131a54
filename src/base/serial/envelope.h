/* The 32 bytes that begin every stored blob: what it is, who wrote it, how long it is, and a checksum of the whole. */
#ifndef TW_BASE_SERIAL_ENVELOPE_H
#define TW_BASE_SERIAL_ENVELOPE_H

#include "base/serial/record.h"

typedef struct tw__envelope {
    char magic[8];
    uint32_t format_version;
    uint32_t simulation_version;
    uint64_t size; /* of what follows */
    uint64_t checksum;
} tw__envelope;

typedef struct tw__blob_kind {
    char magic[9];
    const char* name; /* for messages, such as "snapshot" */
} tw__blob_kind;

/* Leaves room for the envelope in an empty buffer, and fills it in once the contents have been appended. */
tw_result tw__envelope_begin(tw_world* world, tw__bytes* blob);
void tw__envelope_seal(const tw__blob_kind* kind, uint8_t* blob, uint64_t size);

/* Makes the checksum right for the blob as it stands. */
void tw__envelope_checksum(uint8_t* blob, uint64_t size);

/* Checks a blob, and leaves `blob` at its contents. */
tw_result tw__envelope_open(const tw_world* world, const tw__blob_kind* kind, tw__reader* blob,
                            tw__envelope* out_envelope);

#endif
