#include "base/params/table.h"

#include "base/math/math.h"

#include <string.h>

static bool holds_numbers(const tw__row* row) {
    return row->type <= TW_PARAM_CHOICE;
}

uint32_t tw__row_count(const tw__row* row) {
    if (!holds_numbers(row)) {
        return 1;
    }
    return row->type == TW_PARAM_DOUBLE ? row->size / 8 : row->size / 4;
}

const tw__row* tw__find_row(const tw__table* table, const char* name, size_t length) {
    for (uint32_t i = 0; i < table->row_count; i++) {
        const char* own = table->rows[i].name;
        if (own[0] == name[0] && strncmp(own, name, length) == 0 && own[length] == 0) {
            return &table->rows[i];
        }
    }
    return NULL;
}

static uint32_t read_u32(const void* def, uint32_t offset) {
    uint32_t value = 0;
    memcpy(&value, (const uint8_t*)def + offset, sizeof value);
    return value;
}

static void write_u32(void* def, uint32_t offset, uint32_t value) {
    memcpy((uint8_t*)def + offset, &value, sizeof value);
}

static double read_number(const tw__row* row, const void* def, uint32_t index) {
    const uint8_t* field = (const uint8_t*)def + row->offset;
    if (row->type == TW_PARAM_DOUBLE) {
        double value = 0;
        memcpy(&value, field + index * sizeof value, sizeof value);
        return value;
    }
    if (row->type == TW_PARAM_FLOAT) {
        float value = 0;
        memcpy(&value, field + index * sizeof value, sizeof value);
        return (double)value;
    }
    return read_u32(field, index * 4);
}

static void write_number(const tw__row* row, void* def, uint32_t index, double number) {
    uint8_t* field = (uint8_t*)def + row->offset;
    if (row->type == TW_PARAM_DOUBLE) {
        memcpy(field + index * sizeof number, &number, sizeof number);
    } else if (row->type == TW_PARAM_FLOAT) {
        const float value = (float)number;
        memcpy(field + index * sizeof value, &value, sizeof value);
    } else {
        write_u32(field, index * 4, (uint32_t)number);
    }
}

static uint32_t length_of(const tw__row* row, const void* def) {
    return row->length_offset ? read_u32(def, row->length_offset) : tw__row_count(row);
}

/* The start of the choice at `index`, or null past the last. */
static const char* choice_at(const tw__row* row, uint32_t index) {
    const char* choice = row->choices;
    for (; choice && index > 0; index--) {
        choice = strchr(choice, ',');
        choice = choice ? choice + 2 : NULL;
    }
    return choice;
}

double tw__row_maximum(const tw__row* row) {
    if (row->type == TW_PARAM_CHOICE) {
        uint32_t last = 0;
        for (const char* comma = strchr(row->choices, ','); comma; comma = strchr(comma + 1, ',')) {
            last++;
        }
        return last;
    }
    if (row->type == TW_PARAM_BOOL) {
        return 1;
    }
    return row->type == TW_PARAM_UINT32 && row->maximum == 0 ? UINT32_MAX : row->maximum;
}

TW__INLINE bool is_in_range(const tw__row* row, double number) {
    if (row->type == TW_PARAM_FLOAT) {
        /* A limit such as 0.01 is not a float, and the float nearest to it must pass. */
        return fabs(number) <= 3e38 && (float)number >= (float)row->minimum && (float)number <= (float)row->maximum;
    }
    const bool is_between = number >= row->minimum && number <= tw__row_maximum(row);
    return is_between && (row->type == TW_PARAM_DOUBLE || number == (double)(uint32_t)number);
}

static tw_result check_number(const tw__table* table, const tw__row* row, double number, tw_error* error) {
    if (is_in_range(row, number)) {
        return TW_OK;
    }
    const bool is_whole = row->type != TW_PARAM_FLOAT && row->type != TW_PARAM_DOUBLE;
    const int digits = row->type == TW_PARAM_FLOAT ? 7 : 12;
    return tw__describe(error, TW_ERROR_ARGUMENT, "%s %s is %.*g; it must be %sfrom %.10g to %.10g%s%s", table->name,
                        row->name, digits, number, is_whole ? "a whole number " : "", row->minimum,
                        tw__row_maximum(row), row->unit ? " " : "", row->unit ? row->unit : "");
}

static tw_result check_length(const tw__table* table, const tw__row* row, uint32_t length, tw_error* error) {
    const uint32_t count = tw__row_count(row);
    if (row->length_offset ? length <= count : length == count) {
        return TW_OK;
    }
    return tw__describe(error, TW_ERROR_ARGUMENT, "%s %s has %u numbers; it takes %s%u", table->name, row->name, length,
                        row->length_offset ? "at most " : "", count);
}

static tw_result check_text(const tw__table* table, const tw__row* row, const void* text, tw_error* error) {
    if (memchr(text, 0, TW_NAME_SIZE)) {
        return TW_OK;
    }
    return tw__describe(error, TW_ERROR_ARGUMENT, "%s %s is too long; it may have at most %d bytes", table->name,
                        row->name, TW_NAME_SIZE - 1);
}

static tw_result check_row(const tw__table* table, const tw__row* row, const void* def, tw_error* error) {
    if (row->type == TW_PARAM_TEXT) {
        return check_text(table, row, (const uint8_t*)def + row->offset, error);
    }
    if (!holds_numbers(row)) {
        return TW_OK;
    }
    const uint32_t length = length_of(row, def);
    if (row->length_offset) {
        TW__TRY(check_length(table, row, length, error));
    }
    for (uint32_t i = 0; i < length; i++) {
        const double number = read_number(row, def, i);
        if (!is_in_range(row, number)) {
            return check_number(table, row, number, error);
        }
    }
    return TW_OK;
}

/* Bytes past the end of a text or a list are zeroed, so that equal definitions hash alike. */
void tw__row_copy(const tw__row* row, void* to_def, const void* from_def) {
    const char* from = (const char*)from_def + row->offset;
    char* to = (char*)to_def + row->offset;
    size_t used = row->size;
    if (used == 4 && !row->length_offset) {
        write_u32(to_def, row->offset, read_u32(from_def, row->offset));
        return;
    }
    if (row->type == TW_PARAM_TEXT) {
        used = strlen(from);
    } else if (row->length_offset) {
        used = (size_t)(row->size / tw__row_count(row)) * length_of(row, from_def);
        write_u32(to_def, row->length_offset, length_of(row, from_def));
    }
    memmove(to, from, used);
    memset(to + used, 0, row->size - used);
}

static bool row_fits(const tw__row* row, uint32_t size) {
    return row->offset + row->size <= size && row->length_offset + 4 <= size;
}

static void fill_defaults(const tw__table* table, void* def, uint32_t size) {
    memset(def, 0, size);
    write_u32(def, 0, size);
    for (const tw__row* row = table->rows; row < table->rows + table->row_count; row++) {
        if (!row_fits(row, size) || row->length_offset) {
            continue;
        }
        if (row->type == TW_PARAM_UINT64) {
            const uint64_t value = (uint64_t)row->initial[0];
            memcpy((uint8_t*)def + row->offset, &value, sizeof value);
        }
        for (uint32_t i = 0; holds_numbers(row) && i < tw__minu(tw__row_count(row), TW__COUNT(row->initial)); i++) {
            write_number(row, def, i, row->initial[i]);
        }
    }
}

static tw_result check_size(const tw__table* table, uint32_t size, tw_error* error) {
    if (size >= 8 && size <= table->def_size) {
        return TW_OK;
    }
    return tw__describe(error, TW_ERROR_ARGUMENT,
                        "%s struct_size is %u; it must be from 8 to %u: fill the struct with its _init function first",
                        table->name, size, table->def_size);
}

tw_result tw__def_init(const tw__table* table, void* def, uint32_t size) {
    if (!def || check_size(table, size, NULL) < 0) {
        return TW_ERROR_ARGUMENT;
    }
    fill_defaults(table, def, size);
    return TW_OK;
}

tw_result tw__def_take(const tw__table* table, const void* given, void* def, tw_error* error) {
    fill_defaults(table, def, table->def_size);
    if (!given) {
        return TW_OK;
    }
    const uint32_t size = read_u32(given, 0);
    TW__TRY(check_size(table, size, error));
    for (const tw__row* row = table->rows; row < table->rows + table->row_count; row++) {
        if (row_fits(row, size)) {
            TW__TRY(check_row(table, row, given, error));
            tw__row_copy(row, def, given);
        }
    }
    return TW_OK;
}

tw_result tw__def_accept(const tw_world* world, const tw__table* table, const void* given, void* def) {
    tw_error error;
    if (tw__def_take(table, given, def, &error) < 0) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "%s", error.message);
    }
    return table->check ? table->check(world, def) : TW_OK;
}

tw_result tw__def_give(const tw_world* world, const tw__table* table, const void* def, void* out, uint32_t size) {
    if (!out || check_size(table, size, NULL) < 0) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "a %s definition needs a struct of 8 to %u bytes to be copied to",
                        table->name, table->def_size);
    }
    memcpy(out, def, size);
    write_u32(out, 0, size);
    return TW_OK;
}

static const tw__row* require_row(const tw__table* table, const void* def, const char* name, tw_error* error) {
    const tw__row* row = tw__find_row(table, name, strlen(name));
    if (!row || !row_fits(row, read_u32(def, 0))) {
        tw__describe(error, TW_ERROR_NOT_FOUND, "%s has no parameter '%.80s'", table->name, name);
        return NULL;
    }
    return row;
}

tw_result tw__def_get(const tw__table* table, const void* def, const char* name, tw_param_value* value,
                      tw_error* error) {
    const tw__row* row = require_row(table, def, name, error);
    if (!row) {
        return TW_ERROR_NOT_FOUND;
    }
    TW__TRY(check_row(table, row, def, error));
    *value = (tw_param_value){.count = holds_numbers(row) ? length_of(row, def) : 0};
    for (uint32_t i = 0; i < value->count; i++) {
        value->numbers[i] = read_number(row, def, i);
    }
    if (row->type == TW_PARAM_CHOICE) {
        const char* choice = choice_at(row, (uint32_t)value->numbers[0]);
        memcpy(value->text, choice, strcspn(choice, ","));
    } else if (!holds_numbers(row)) {
        void* target = row->type == TW_PARAM_TEXT ? (void*)value->text : &value->integer;
        memcpy(target, (const uint8_t*)def + row->offset, row->size);
    }
    return TW_OK;
}

static tw_result set_choice(const tw__table* table, const tw__row* row, void* def, const char* text, tw_error* error) {
    const size_t length = strlen(text);
    const char* choice = NULL;
    for (uint32_t index = 0; (choice = choice_at(row, index)) != NULL; index++) {
        if (strcspn(choice, ",") == length && memcmp(choice, text, length) == 0) {
            write_number(row, def, 0, index);
            return TW_OK;
        }
    }
    return tw__describe(error, TW_ERROR_ARGUMENT, "%s %s is '%s'; it must be one of: %s", table->name, row->name, text,
                        row->choices);
}

static tw_result set_numbers(const tw__table* table, const tw__row* row, void* def, const tw_param_value* value,
                             tw_error* error) {
    TW__TRY(check_length(table, row, value->count, error));
    for (uint32_t i = 0; i < value->count; i++) {
        TW__TRY(check_number(table, row, value->numbers[i], error));
    }
    for (uint32_t i = 0; i < tw__row_count(row); i++) {
        write_number(row, def, i, i < value->count ? value->numbers[i] : 0);
    }
    if (row->length_offset) {
        write_u32(def, row->length_offset, value->count);
    }
    return TW_OK;
}

tw_result tw__def_set(const tw__table* table, void* def, const char* name, const tw_param_value* value,
                      tw_error* error) {
    const tw__row* row = require_row(table, def, name, error);
    if (!row) {
        return TW_ERROR_NOT_FOUND;
    }
    if (row->type == TW_PARAM_TEXT || (row->type == TW_PARAM_CHOICE && value->count == 0)) {
        TW__TRY(check_text(table, row, value->text, error));
        if (row->type == TW_PARAM_CHOICE) {
            return set_choice(table, row, def, value->text, error);
        }
    }
    if (holds_numbers(row)) {
        return set_numbers(table, row, def, value, error);
    }
    const void* source = row->type == TW_PARAM_TEXT ? (const void*)value->text : &value->integer;
    memcpy((uint8_t*)def + row->offset, source, row->size);
    return TW_OK;
}

void tw__archive_def(tw__archive* archive, const tw__table* table, void* def) {
    if (!tw__archive_checks(archive)) {
        tw__archive_bytes(archive, def, table->def_size);
        return;
    }
    tw__any_def stored = {{0}};
    const uint32_t size = tw__archive_count(archive, 0, table->def_size, 0);
    if (tw__archive_require(archive, size >= 8, "a definition is too short")) {
        write_u32(&stored, 0, size);
        tw__archive_bytes(archive, (uint8_t*)&stored + 4, size - 4);
    }
    if (tw__archive_ok(archive) && tw__def_accept(archive->world, table, &stored, def) < 0) {
        tw_error error;
        tw_world_get_error(archive->world, &error);
        tw__archive_require(archive, false, error.message);
    }
}
