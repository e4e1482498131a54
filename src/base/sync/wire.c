#include "base/sync/wire.h"

#include <string.h>

static void put_byte(tw__wire_writer* out, uint8_t byte) {
    if (out->size < out->capacity) {
        out->bytes[out->size] = byte;
    }
    out->size++;
}

void tw__wire_put(tw__wire_writer* out, uint64_t number) {
    for (; number > 127; number >>= 7) {
        put_byte(out, (uint8_t)(number | 128));
    }
    put_byte(out, (uint8_t)number);
}

void tw__wire_put_bytes(tw__wire_writer* out, const void* bytes, uint32_t size) {
    for (uint32_t i = 0; i < size; i++) {
        put_byte(out, ((const uint8_t*)bytes)[i]);
    }
}

uint64_t tw__wire_get(tw__wire_reader* in, uint64_t largest) {
    uint64_t number = 0;
    for (uint32_t shift = 0; shift < 64 && in->input.size > 0; shift += 7) {
        const uint8_t byte = *in->input.bytes++;
        in->input.size--;
        number |= (uint64_t)(byte & 127) << shift;
        if (byte < 128) {
            in->is_damaged |= number > largest;
            return in->is_damaged ? 0 : number;
        }
    }
    in->is_damaged = true;
    return 0;
}

float tw__wire_get_float(tw__wire_reader* in, float least, float most) {
    float number = 0;
    in->is_damaged |= !tw__read_bytes(&in->input, &number, sizeof number) || !(number >= least && number <= most);
    return in->is_damaged ? 0 : number;
}

double tw__wire_get_double(tw__wire_reader* in, double least, double most) {
    double number = 0;
    in->is_damaged |= !tw__read_bytes(&in->input, &number, sizeof number) || !(number >= least && number <= most);
    return in->is_damaged ? 0 : number;
}
