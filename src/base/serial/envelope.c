#include "base/serial/envelope.h"

#include "base/math/random.h"

static uint64_t checksum_of(const uint8_t* blob, uint64_t size) {
    const uint64_t hash = tw__hash_bytes(0, blob, offsetof(tw__envelope, checksum));
    return tw__hash_bytes(hash, blob + sizeof(tw__envelope), (size_t)size - sizeof(tw__envelope));
}

tw_result tw__envelope_begin(tw_world* world, tw__bytes* blob) {
    const tw__envelope empty = {.size = 0};
    return tw__bytes_append(tw__memory_of(world), blob, &empty, sizeof empty) ? TW_OK : tw__out_of_memory(world);
}

void tw__envelope_seal(const tw__blob_kind* kind, uint8_t* blob, uint64_t size) {
    tw__envelope envelope = {
        .format_version = TW__FORMAT_VERSION,
        .simulation_version = TW__SIMULATION_VERSION,
        .size = size - sizeof envelope,
    };
    memcpy(envelope.magic, kind->magic, sizeof envelope.magic);
    memcpy(blob, &envelope, sizeof envelope);
    tw__envelope_checksum(blob, size);
}

void tw__envelope_checksum(uint8_t* blob, uint64_t size) {
    const uint64_t checksum = checksum_of(blob, size);
    memcpy(blob + offsetof(tw__envelope, checksum), &checksum, sizeof checksum);
}

tw_result tw__envelope_open(const tw_world* world, const tw__blob_kind* kind, tw__reader* blob,
                            tw__envelope* out_envelope) {
    tw__envelope* envelope = out_envelope;
    if (!blob->bytes || blob->size < sizeof *envelope ||
        memcmp(blob->bytes, kind->magic, sizeof envelope->magic) != 0) {
        return tw__fail(world, TW_ERROR_DATA, "this is not a %s, or its start is damaged", kind->name);
    }
    memcpy(envelope, blob->bytes, sizeof *envelope);
    if (envelope->size != blob->size - sizeof *envelope) {
        return tw__fail(world, TW_ERROR_DATA, "the %s is cut short or damaged: it has %llu bytes, and should have %llu",
                        kind->name, (unsigned long long)blob->size,
                        (unsigned long long)envelope->size + sizeof *envelope);
    }
    if (envelope->format_version > TW__FORMAT_VERSION) {
        return tw__fail(world, TW_ERROR_VERSION,
                        "the %s is from a newer release: its format is %u, and this one reads 1 to %d", kind->name,
                        envelope->format_version, TW__FORMAT_VERSION);
    }
    if (envelope->format_version == 0 || envelope->checksum != checksum_of(blob->bytes, blob->size)) {
        return tw__fail(world, TW_ERROR_DATA, "the %s is damaged: its checksum does not match", kind->name);
    }
    *blob = (tw__reader){blob->bytes + sizeof *envelope, envelope->size};
    return TW_OK;
}
