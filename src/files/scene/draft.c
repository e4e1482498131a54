#include "files/scene/reader.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_JOURNAL_MEGABYTES = 1024 };

void tw__draft_start(tw__def_draft* draft, const char* table, const void* def) {
    draft->table = table;
    draft->names[0] = 0;
    if (def) {
        memcpy(draft->def, def, tw__size_of_def(def));
    } else {
        draft->def[0] = 0;
        tw_def_init(table, draft->def, tw__table_def_size(table));
    }
}

static bool draft_has(const tw__def_draft* draft, const char* row) {
    const size_t length = strlen(row);
    for (const char* name = draft->names; *name; name = strchr(name, ',') + 1) {
        if (strncmp(name, row, length) == 0 && name[length] == ',') {
            return true;
        }
    }
    return false;
}

void tw__draft_set(tw__scene_reader* reader, tw__def_draft* draft, tw__location place, const char* row,
                   const tw_param_value* value) {
    tw_error error;
    const size_t length = strlen(draft->names);
    if (tw_def_set_param(draft->table, draft->def, row, value, &error) < 0) {
        tw__error(reader->loader, place, "%s", error.message);
    } else if (!draft_has(draft, row) && length + strlen(row) + 1 < sizeof draft->names) {
        snprintf(draft->names + length, sizeof draft->names - length, "%s,", row);
    }
}

void tw__draft_set_numbers(tw__scene_reader* reader, tw__def_draft* draft, tw__location place, const char* row,
                           const double* numbers, uint32_t count) {
    tw_param_value value = {.count = count};
    memcpy(value.numbers, numbers, count * sizeof *numbers);
    tw__draft_set(reader, draft, place, row, &value);
}

void tw__draft_set_text(tw__scene_reader* reader, tw__def_draft* draft, tw__location place, const char* row,
                        const char* text) {
    tw_param_value value = {.count = 0};
    snprintf(value.text, sizeof value.text, "%s", text);
    tw__draft_set(reader, draft, place, row, &value);
}

void tw__draft_read(tw__scene_reader* reader, tw__def_draft* draft, const tw__fields* fields) {
    for (uint32_t i = 0; i < fields->form->key_count; i++) {
        const tw__key* key = &fields->form->keys[i];
        const tw__yaml* node = fields->values[i];
        tw_param_value value;
        const bool is_row = key->table && strcmp(key->table, draft->table) == 0 && strcmp(key->row, "name") != 0;
        if (node && is_row && tw__read_value(reader, key, node, &value)) {
            tw__draft_set(reader, draft, node->place, key->row, &value);
        }
    }
}

void* tw__keep(tw__scene_reader* reader, const void* bytes, size_t size) {
    void* kept = tw__arena_copy(&reader->plan->arena, bytes, size);
    if (!kept) {
        tw__loader_out_of_memory(reader->loader);
    }
    return kept;
}

void* tw__draft_keep(tw__scene_reader* reader, const tw__def_draft* draft) {
    return tw__keep(reader, draft->def, tw__size_of_def(draft->def));
}

void tw__add_later_def(tw__scene_reader* reader, tw__declaration* declaration, const void* def) {
    const tw__later_def made = {declaration->later, def};
    tw__later_def* later = def ? tw__keep(reader, &made, sizeof made) : NULL;
    declaration->later = later ? later : declaration->later;
}

bool tw__accepted(tw__scene_reader* reader, const tw_world* world, tw__location place, tw_result result) {
    if (result >= 0 || reader->is_placeholder_world) {
        return result >= 0;
    }
    tw_error error = {{0}};
    tw_world_get_error(world, &error);
    /* The name of a function means nothing to the reader of a scene. */
    const char* colon = strncmp(error.message, "tw_", 3) == 0 ? strstr(error.message, ": ") : NULL;
    const tw_result kind = result == TW_ERROR_MEMORY || result == TW_ERROR_LIMIT ? result : TW_ERROR_DATA;
    return tw__error_of(reader->loader, kind, place, "%s", colon ? colon + 2 : error.message);
}

bool tw__count_calls(tw__scene_reader* reader, tw__location place, uint64_t size) {
    const uint64_t limit = (uint64_t)MAX_JOURNAL_MEGABYTES << 20;
    if (reader->journal_size <= limit && reader->journal_size + size > limit) {
        tw__error_of(reader->loader, TW_ERROR_LIMIT, place,
                     "the scene does too much: its calls pass the limit of %d MB", MAX_JOURNAL_MEGABYTES);
    }
    reader->journal_size += size;
    return reader->journal_size <= limit;
}

bool tw__calls_have_room(const tw__scene_reader* reader) {
    uint64_t size = 0;
    tw_journal_take(reader->world, NULL, 0, &size);
    return reader->journal_size + size <= (uint64_t)MAX_JOURNAL_MEGABYTES << 20;
}

void tw__calls_begin(tw__scene_reader* reader) {
    tw__accepted(reader, reader->world, (tw__location){0}, tw_journal_start(reader->world, TW_JOURNAL_DEFER));
}

tw__calls tw__calls_end(tw__scene_reader* reader, tw__location place) {
    uint64_t size = 0;
    void* bytes = NULL;
    tw_journal_take(reader->world, NULL, 0, &size);
    if (size > 0 && tw__count_calls(reader, place, size) &&
        (bytes = tw__loader_take(reader->loader, (size_t)size)) != NULL) {
        tw_journal_take(reader->world, bytes, size, &size);
    }
    tw_journal_stop(reader->world);
    return (tw__calls){bytes, bytes ? (size_t)size : 0};
}

tw__setup_call* tw__setup_call_end(tw__scene_reader* reader, tw__setup_call** list, tw__location place,
                                   uint64_t digest) {
    tw__setup_call made = {.next = *list, .key = "", .calls = tw__calls_end(reader, place), .place = place};
    snprintf(made.digest, sizeof made.digest, "%016" PRIx64,
             digest ? digest : tw__digest(0, made.calls.bytes, made.calls.size));
    tw__setup_call* setup = made.calls.size > 0 ? tw__keep(reader, &made, sizeof made) : NULL;
    if (setup && !tw__lookup_put(&reader->plan->done, setup->digest, setup)) {
        tw__loader_out_of_memory(reader->loader);
    }
    *list = setup ? setup : *list;
    return setup;
}

void tw__undo_end(tw__scene_reader* reader, tw__setup_call* setup, tw__location place) {
    const tw__calls undo = tw__calls_end(reader, place);
    if (setup) {
        setup->undo = undo;
    }
}
