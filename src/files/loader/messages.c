/* A loader's messages: keeping them in order, and copying them out. */
#include "files/loader/state.h"

#include <string.h>

static uint32_t kept_count(const tw_loader* loader) {
    return (uint32_t)(loader->messages.size / sizeof(tw__message));
}

static tw__message* message_at(const tw_loader* loader, uint32_t index) {
    return (tw__message*)(void*)loader->messages.bytes + index;
}

static size_t character_size(uint8_t lead) {
    if (lead < 0x80) {
        return lead >= ' ' && lead != 0x7f;
    }
    return lead < 0xc2 || lead > 0xf4 ? 0 : 2u + (lead >= 0xe0) + (lead >= 0xf0);
}

/* A message quotes its file, which must not bring control codes or broken characters to a terminal. */
static void make_printable(char* text) {
    while (*text) {
        const size_t size = character_size((uint8_t)*text);
        size_t found = 1;
        while (found < size && ((uint8_t)text[found] & 0xc0) == 0x80) {
            found++;
        }
        if (found != size) {
            memset(text, '?', found);
        }
        text += found;
    }
}

/* Names an invisible or look-alike character in the quoted text, which the reader could not spot. */
static void point_out_look_alike(char* text, size_t capacity) {
    const size_t length = strlen(text);
    for (size_t i = 0; i < length; i++) {
        const bool is_accent = (uint8_t)text[i] == 0xcc;
        const char* name = is_accent ? "an accent that is stored apart from its letter" : tw__name_look_alike(text + i);
        if (name) {
            snprintf(text + length, capacity - length, " (the text has %s)", name);
            return;
        }
    }
}

static bool comes_before(tw__location one, tw__location other) {
    return one.line < other.line || (one.line == other.line && one.column < other.column);
}

/* After the last message of the same file that is not later in it, or UINT32_MAX if the message is a repeat. */
static uint32_t find_position(const tw_loader* loader, tw__location place, const char* text) {
    uint32_t position = kept_count(loader);
    for (uint32_t i = kept_count(loader); i-- > 0;) {
        const tw__message* kept = message_at(loader, i);
        if (strcmp(kept->place.path, place.path) != 0) {
            continue;
        }
        if (comes_before(kept->place, place)) {
            break;
        }
        if (comes_before(place, kept->place)) {
            position = i;
        } else if (strcmp(kept->text, text) == 0) {
            return UINT32_MAX;
        }
    }
    return position;
}

static void keep(tw_loader* loader, uint32_t position, tw__message message) {
    message.text = tw__arena_copy(&loader->kept, message.text, strlen(message.text));
    message.place.path = tw__arena_copy(&loader->kept, message.place.path, strlen(message.place.path));
    if (message.text && message.place.path && tw__buffer_add(&loader->messages, NULL, sizeof message)) {
        tw__message* slot = message_at(loader, position);
        memmove(slot + 1, slot, (kept_count(loader) - 1 - position) * sizeof message);
        *slot = message;
    }
}

void tw__report(tw_loader* loader, tw_result kind, tw__location place, const char* format, va_list arguments) {
    uint32_t* count = kind < 0 ? &loader->stats.error_count : &loader->stats.warning_count;
    loader->failures += kind < 0;
    loader->has_hit_limit |= kind == TW_ERROR_LIMIT || kind == TW_ERROR_MEMORY;
    loader->result = loader->result < 0 ? loader->result : kind;
    if (*count >= TW_MAX_LOADER_MESSAGES) {
        ++*count;
        return;
    }
    char text[TW_MESSAGE_SIZE];
    vsnprintf(text, sizeof text, format, arguments);
    if (kind == TW_ERROR_DATA || kind == TW_ERROR_FILE) {
        point_out_look_alike(text, sizeof text);
    }
    make_printable(text);
    place.path = place.path ? place.path : "";
    const uint32_t position = find_position(loader, place, text);
    if (position != UINT32_MAX) {
        ++*count;
        keep(loader, position, (tw__message){place, text, kind < 0 ? TW_LOG_ERROR : TW_LOG_WARNING});
    }
}

bool tw__error(tw_loader* loader, tw__location place, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tw__report(loader, TW_ERROR_DATA, place, format, arguments);
    va_end(arguments);
    return false;
}

bool tw__error_of(tw_loader* loader, tw_result kind, tw__location place, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tw__report(loader, kind, place, format, arguments);
    va_end(arguments);
    return false;
}

void tw__warning(tw_loader* loader, tw__location place, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tw__report(loader, TW_OK, place, format, arguments);
    va_end(arguments);
}

bool tw__loader_out_of_memory(tw_loader* loader) {
    return tw__error_of(loader, TW_ERROR_MEMORY, (tw__location){0}, "out of memory");
}

uint32_t tw__loader_error_count(const tw_loader* loader) {
    return loader->failures;
}

bool tw__loader_gives_up(const tw_loader* loader) {
    return loader->has_hit_limit || loader->stats.error_count > TW_MAX_LOADER_MESSAGES;
}

tw_result tw_loader_get_stats(const tw_loader* loader, tw_loader_stats* stats, uint32_t size) {
    return loader ? tw__files_copy_out_struct(&loader->stats, sizeof *stats, stats, size) : TW_ERROR_ARGUMENT;
}

static void write_message(const void* loader, uint32_t index, void* item, uint32_t size) {
    const tw__message* kept = message_at(loader, index);
    tw_loader_message message = {.level = kept->level, .line = kept->place.line, .column = kept->place.column};
    snprintf(message.path, sizeof message.path, "%s", kept->place.path);
    snprintf(message.text, sizeof message.text, "%s", kept->text);
    memcpy(item, &message, size);
}

tw_result tw_loader_read_messages(const tw_loader* loader, uint32_t first, uint32_t capacity,
                                  tw_loader_message* messages, uint32_t message_size, uint32_t* out_count) {
    if (!loader) {
        return TW_ERROR_ARGUMENT;
    }
    const tw__output_list list = {loader, write_message, kept_count(loader), sizeof *messages};
    return tw__files_copy_out_list(list, first, capacity, messages, message_size, out_count);
}

static void print_message(tw__buffer* text, const tw__message* message) {
    const tw__location place = message->place;
    if (place.line > 0) {
        tw__buffer_print(text, "%s:%u:%u: ", place.path, place.line, place.column);
    } else if (place.path[0]) {
        tw__buffer_print(text, "%s: ", place.path);
    }
    tw__buffer_print(text, "%s: %s\n", message->level == TW_LOG_ERROR ? "error" : "warning", message->text);
}

static tw__buffer format_messages(const tw_loader* loader) {
    tw__buffer lines = {0};
    for (uint32_t i = 0; i < kept_count(loader); i++) {
        print_message(&lines, message_at(loader, i));
    }
    const uint32_t dropped = loader->stats.error_count + loader->stats.warning_count - kept_count(loader);
    if (dropped > 0) {
        tw__buffer_print(&lines, "and %u more\n", dropped);
    }
    return lines;
}

void tw__print_messages(const tw_loader* loader) {
    tw__buffer lines = loader->is_quiet ? (tw__buffer){0} : format_messages(loader);
    if (lines.size > 0) {
        (void)fwrite(lines.bytes, 1, lines.size, stderr);
    }
    tw__buffer_free(&lines);
}

tw_result tw_loader_set_quiet(tw_loader* loader, uint32_t is_quiet, uint32_t* out_was_quiet) {
    if (!loader) {
        return TW_ERROR_ARGUMENT;
    }
    if (out_was_quiet) {
        *out_was_quiet = loader->is_quiet;
    }
    loader->is_quiet = is_quiet != 0;
    return TW_OK;
}

tw_result tw_loader_format_messages(const tw_loader* loader, char* text, uint64_t capacity, uint64_t* out_size) {
    if (!loader) {
        return TW_ERROR_ARGUMENT;
    }
    tw__buffer lines = format_messages(loader);
    const bool is_whole = tw__buffer_add(&lines, "", 1) != NULL;
    const tw_result result =
        is_whole ? tw__files_copy_out(lines.bytes, lines.size, text, capacity, out_size) : TW_ERROR_MEMORY;
    tw__buffer_free(&lines);
    return result;
}
