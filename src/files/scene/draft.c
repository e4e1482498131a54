#include "files/scene/reading.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_JOURNAL_MEGABYTES = 1024 };

void tw__draft_start(tw__draft* draft, const char* table, const void* def) {
    draft->table = table;
    draft->names[0] = 0;
    if (def) {
        memcpy(draft->def, def, tw__size_of_def(def));
    } else {
        draft->def[0] = 0;
        tw_def_init(table, draft->def, tw__table_def_size(table));
    }
}

static bool draft_has(const tw__draft* draft, const char* row) {
    const size_t length = strlen(row);
    for (const char* name = draft->names; *name; name = strchr(name, ',') + 1) {
        if (strncmp(name, row, length) == 0 && name[length] == ',') {
            return true;
        }
    }
    return false;
}

void tw__draft_set(tw__reading* reading, tw__draft* draft, tw__place place, const char* row,
                   const tw_param_value* value) {
    tw_error error;
    const size_t length = strlen(draft->names);
    if (tw_def_set_param(draft->table, draft->def, row, value, &error) < 0) {
        tw__error(reading->loader, place, "%s", error.message);
    } else if (!draft_has(draft, row) && length + strlen(row) + 1 < sizeof draft->names) {
        snprintf(draft->names + length, sizeof draft->names - length, "%s,", row);
    }
}

void tw__draft_set_numbers(tw__reading* reading, tw__draft* draft, tw__place place, const char* row,
                           const double* numbers, uint32_t count) {
    tw_param_value value = {.count = count};
    memcpy(value.numbers, numbers, count * sizeof *numbers);
    tw__draft_set(reading, draft, place, row, &value);
}

void tw__draft_set_text(tw__reading* reading, tw__draft* draft, tw__place place, const char* row, const char* text) {
    tw_param_value value = {.count = 0};
    snprintf(value.text, sizeof value.text, "%s", text);
    tw__draft_set(reading, draft, place, row, &value);
}

void tw__draft_read(tw__reading* reading, tw__draft* draft, const tw__fields* fields) {
    for (uint32_t i = 0; i < fields->form->key_count; i++) {
        const tw__key* key = &fields->form->keys[i];
        const tw__yaml* node = fields->values[i];
        tw_param_value value;
        const bool is_row = key->table && strcmp(key->table, draft->table) == 0 && strcmp(key->row, "name") != 0;
        if (node && is_row && tw__read_value(reading, key, node, &value)) {
            tw__draft_set(reading, draft, node->place, key->row, &value);
        }
    }
}

void* tw__keep(tw__reading* reading, const void* bytes, size_t size) {
    void* kept = tw__arena_copy(&reading->plan->arena, bytes, size);
    if (!kept) {
        tw__loader_out_of_memory(reading->loader);
    }
    return kept;
}

void* tw__draft_keep(tw__reading* reading, const tw__draft* draft) {
    return tw__keep(reading, draft->def, tw__size_of_def(draft->def));
}

bool tw__accepted(tw__reading* reading, const tw_world* world, tw__place place, tw_result result) {
    if (result >= 0 || reading->is_world_guessed) {
        return result >= 0;
    }
    tw_error error = {{0}};
    tw_world_get_error(world, &error);
    /* The name of a function means nothing to the reader of a scene. */
    const char* colon = strncmp(error.message, "tw_", 3) == 0 ? strstr(error.message, ": ") : NULL;
    const tw_result kind = result == TW_ERROR_MEMORY || result == TW_ERROR_LIMIT ? result : TW_ERROR_DATA;
    return tw__error_of(reading->loader, kind, place, "%s", colon ? colon + 2 : error.message);
}

bool tw__count_calls(tw__reading* reading, tw__place place, uint64_t size) {
    const uint64_t limit = (uint64_t)MAX_JOURNAL_MEGABYTES << 20;
    if (reading->journal_size <= limit && reading->journal_size + size > limit) {
        tw__error_of(reading->loader, TW_ERROR_LIMIT, place,
                     "the scene does too much: its calls pass the limit of %d MB", MAX_JOURNAL_MEGABYTES);
    }
    reading->journal_size += size;
    return reading->journal_size <= limit;
}

bool tw__calls_have_room(const tw__reading* reading) {
    uint64_t size = 0;
    tw_journal_take(reading->world, NULL, 0, &size);
    return reading->journal_size + size <= (uint64_t)MAX_JOURNAL_MEGABYTES << 20;
}

void tw__calls_begin(tw__reading* reading) {
    tw__accepted(reading, reading->world, (tw__place){0}, tw_journal_start(reading->world, TW_JOURNAL_DEFER));
}

tw__calls tw__calls_end(tw__reading* reading, tw__place place) {
    uint64_t size = 0;
    void* bytes = NULL;
    tw_journal_take(reading->world, NULL, 0, &size);
    if (size > 0 && tw__count_calls(reading, place, size) &&
        (bytes = tw__loader_take(reading->loader, (size_t)size)) != NULL) {
        tw_journal_take(reading->world, bytes, size, &size);
    }
    tw_journal_stop(reading->world);
    return (tw__calls){bytes, bytes ? (size_t)size : 0};
}

tw__deed* tw__deed_end(tw__reading* reading, tw__deed** list, tw__place place) {
    tw__deed made = {.next = *list, .calls = tw__calls_end(reading, place), .place = place};
    snprintf(made.digest, sizeof made.digest, "%016" PRIx64, tw__digest(0, made.calls.bytes, made.calls.size));
    tw__deed* deed = made.calls.size > 0 ? tw__keep(reading, &made, sizeof made) : NULL;
    if (deed && !tw__lookup_put(&reading->plan->done, deed->digest, deed)) {
        tw__loader_out_of_memory(reading->loader);
    }
    *list = deed ? deed : *list;
    return deed;
}
