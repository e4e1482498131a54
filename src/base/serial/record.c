#include "base/serial/record.h"

#include "base/math/random.h"

uint32_t tw__call_key(const tw__call_type* type) {
    return (uint32_t)tw__hash_text(type->name);
}

/* Everything behind a pointer is stored alike: a count, an element size, and the packed elements. */
static tw__value as_array(const tw__parameter* parameter, const tw__value* value) {
    tw__value array = *value;
    if (parameter->kind == TW__PARAMETER_TEXT || parameter->kind == TW__PARAMETER_DEF) {
        const bool is_text = parameter->kind == TW__PARAMETER_TEXT;
        array.count = value->data ? 1 : 0;
        array.size = !value->data ? 0 : is_text ? (uint32_t)strlen(value->data) + 1 : parameter->table->def_size;
        array.stride = array.size;
    }
    return array;
}

static uint64_t body_size(const tw__call_type* type, const tw__value* arguments) {
    uint64_t size = 0;
    for (uint32_t i = 0; i < tw__parameter_count(type); i++) {
        const bool is_array = type->parameters[i].kind >= TW__PARAMETER_TEXT;
        const tw__value array = is_array ? as_array(&type->parameters[i], &arguments[i]) : (tw__value){0};
        size += 8 + (uint64_t)array.count * array.size;
    }
    return size;
}

static void write_array(tw__journal* journal, tw__value array) {
    tw__journal_append(journal, (uint32_t[]){array.count, array.size}, 8);
    if (array.stride == array.size) {
        tw__journal_append(journal, array.data, array.count * array.size);
        return;
    }
    for (uint32_t i = 0; i < array.count; i++) {
        tw__journal_append(journal, (const uint8_t*)array.data + (size_t)i * array.stride, array.size);
    }
}

/* Appends the whole record or nothing, and logs no message. */
static tw_result write_record(tw__memory* memory, tw__journal* journal, uint32_t limit, const tw__call_type* type,
                              const tw__value* arguments) {
    const uint64_t size = body_size(type, arguments);
    const uint32_t header[2] = {tw__call_key(type), (uint32_t)size};
    if (journal->size + sizeof header + size > limit) {
        return TW_ERROR_LIMIT;
    }
    if (!tw__journal_reserve(memory, journal, (uint32_t)(sizeof header + size))) {
        return TW_ERROR_MEMORY;
    }
    tw__journal_append(journal, header, sizeof header);
    for (uint32_t i = 0; i < tw__parameter_count(type); i++) {
        if (type->parameters[i].kind == TW__PARAMETER_REAL) {
            tw__journal_append(journal, &arguments[i].real, 8);
        } else if (type->parameters[i].kind < TW__PARAMETER_TEXT) {
            tw__journal_append(journal, &arguments[i].integer, 8);
        } else {
            write_array(journal, as_array(&type->parameters[i], &arguments[i]));
        }
    }
    return TW_OK;
}

tw_result tw__defer_call(tw_world* world, const tw__call_type* type, const tw__value* arguments) {
    const tw_result result = write_record(tw__memory_of(world), &world->host->deferred, INT32_MAX, type, arguments);
    if (result == TW_ERROR_LIMIT) {
        return tw__fail(world, result, "%s: a deferred journal may have at most 2 GB", type->name);
    }
    return result < 0 ? tw__out_of_memory(world) : TW_OK;
}

void tw__record_call(tw_world* world, const tw__call_type* type, const tw__value* arguments) {
    tw__host* host = world->host;
    if (!host->recorded.is_open || host->recorded.has_given_way) {
        return;
    }
    const tw_result result = write_record(&host->memory, &host->recorded, host->recording_limit, type, arguments);
    host->recorded.has_given_way = result < 0;
    if (result < 0) {
        tw__warn(world, "the recording ends at step %llu with %u bytes, as %s; the world goes on",
                 (unsigned long long)world->step, host->recorded.size,
                 result == TW_ERROR_LIMIT ? "tw_journal_set_limit allows no more" : "memory has run out");
    }
}

static bool split(tw__reader* reader, uint64_t size, tw__reader* out_front) {
    if (size > reader->size) {
        return false;
    }
    *out_front = (tw__reader){reader->bytes, size};
    reader->bytes += size;
    reader->size -= size;
    return true;
}

bool tw__read_bytes(tw__reader* reader, void* bytes, size_t size) {
    tw__reader front;
    return split(reader, size, &front) && memcpy(bytes, front.bytes, size);
}

bool tw__record_next(tw__reader* journal, uint32_t* out_key, tw__reader* out_body) {
    uint32_t size = 0;
    return tw__read_bytes(journal, out_key, 4) && tw__read_bytes(journal, &size, 4) && split(journal, size, out_body);
}

static bool read_array(tw__reader* body, const tw__parameter* parameter, tw__value* value) {
    tw__reader elements;
    if (!tw__read_bytes(body, &value->count, 4) || !tw__read_bytes(body, &value->size, 4) ||
        !split(body, (uint64_t)value->count * value->size, &elements)) {
        return false;
    }
    if (elements.size == 0) {
        return value->count == 0;
    }
    value->data = elements.bytes;
    uint32_t def_size = 0;
    switch (parameter->kind) {
    case TW__PARAMETER_TEXT:
        return elements.bytes[elements.size - 1] == 0;
    case TW__PARAMETER_DEF:
        return tw__read_bytes(&elements, &def_size, 4) && def_size == value->size;
    default:
        return parameter->size == 0 || parameter->size == value->size;
    }
}

bool tw__record_read(tw__reader body, const tw__call_type* type, tw__value arguments[TW__MAX_PARAMETERS]) {
    bool fits = true;
    for (uint32_t i = 0; fits && i < tw__parameter_count(type); i++) {
        arguments[i] = (tw__value){0};
        if (type->parameters[i].kind == TW__PARAMETER_REAL) {
            fits = tw__read_bytes(&body, &arguments[i].real, 8);
        } else if (type->parameters[i].kind < TW__PARAMETER_TEXT) {
            fits = tw__read_bytes(&body, &arguments[i].integer, 8);
        } else {
            fits = read_array(&body, &type->parameters[i], &arguments[i]);
        }
    }
    return fits && body.size == 0;
}
