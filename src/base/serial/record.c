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

static void write_array(tw__archive* archive, tw__value array) {
    tw__archive_u32(archive, &array.count);
    tw__archive_u32(archive, &array.size);
    if (array.stride == array.size) {
        tw__archive_bytes(archive, (void*)array.data, (uint64_t)array.count * array.size);
        return;
    }
    for (uint32_t i = 0; i < array.count; i++) {
        tw__archive_bytes(archive, (uint8_t*)array.data + (size_t)i * array.stride, array.size);
    }
}

tw_result tw__record_write(tw_world* world, tw__bytes* journal, const tw__call_type* type, const tw__value* arguments) {
    const uint32_t start = journal->count;
    uint32_t header[2] = {tw__call_key(type), 0};
    tw__archive archive = tw__archive_for_saving(world, journal);
    tw__archive_bytes(&archive, header, sizeof header);
    for (uint32_t i = 0; i < tw__parameter_count(type); i++) {
        tw__value value = arguments[i];
        if (type->parameters[i].kind == TW__PARAMETER_REAL) {
            tw__archive_bytes(&archive, &value.real, sizeof value.real);
        } else if (type->parameters[i].kind < TW__PARAMETER_TEXT) {
            tw__archive_u64(&archive, &value.integer);
        } else {
            write_array(&archive, as_array(&type->parameters[i], &value));
        }
    }
    if (!tw__archive_ok(&archive)) {
        journal->count = start;
        return archive.result;
    }
    header[1] = journal->count - start - (uint32_t)sizeof header;
    memcpy(journal->items + start, header, sizeof header);
    return TW_OK;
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

static bool read_bytes(tw__reader* reader, void* bytes, size_t size) {
    tw__reader front;
    return split(reader, size, &front) && memcpy(bytes, front.bytes, size);
}

bool tw__record_next(tw__reader* journal, uint32_t* out_key, tw__reader* out_body) {
    uint32_t size = 0;
    return read_bytes(journal, out_key, 4) && read_bytes(journal, &size, 4) && split(journal, size, out_body);
}

static bool read_array(tw__reader* body, const tw__parameter* parameter, tw__value* value) {
    tw__reader elements;
    if (!read_bytes(body, &value->count, 4) || !read_bytes(body, &value->size, 4) ||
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
        return read_bytes(&elements, &def_size, 4) && def_size == value->size;
    default:
        return parameter->size == 0 || parameter->size == value->size;
    }
}

bool tw__record_read(tw__reader body, const tw__call_type* type, tw__value arguments[TW__MAX_PARAMETERS]) {
    bool fits = true;
    for (uint32_t i = 0; fits && i < tw__parameter_count(type); i++) {
        arguments[i] = (tw__value){0};
        if (type->parameters[i].kind == TW__PARAMETER_REAL) {
            fits = read_bytes(&body, &arguments[i].real, 8);
        } else if (type->parameters[i].kind < TW__PARAMETER_TEXT) {
            fits = read_bytes(&body, &arguments[i].integer, 8);
        } else {
            fits = read_array(&body, &type->parameters[i], &arguments[i]);
        }
    }
    return fits && body.size == 0;
}
