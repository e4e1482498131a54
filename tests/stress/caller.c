#include "stress/caller.h"

#include "base/params/object.h"
#include "world/world.h"

#include <float.h>
#include <stdio.h>

#define PICK(self, list) ((list)[below(self, TW__COUNT(list))])

static const char* const handle_types[HANDLE_KINDS] = {"tw_view", "tw_burn_map", "tw_forecast", "tw_tree_builder"};
static const char* const names[] = {"", "", "", "a", "b", "smoke", "hay", "herd", "guard", "火", "\xFF\xFE"};

static uint32_t below(caller* self, uint32_t count) {
    return (uint32_t)(random_bits(&self->seed) % count);
}

static bool is_wild(caller* self) {
    return below(self, 16) == 0;
}

static void drop_handle(caller* self, int kind) {
    void* handle = self->handles[kind];
    tw_view_destroy(kind == 0 ? handle : NULL);
    tw_burn_map_destroy(kind == 1 ? handle : NULL);
    tw_forecast_destroy(kind == 2 ? handle : NULL);
    tw_tree_builder_destroy(kind == 3 ? handle : NULL);
    self->handles[kind] = NULL;
}

void drop_handles(caller* self) {
    for (int kind = 0; kind < HANDLE_KINDS; kind++) {
        drop_handle(self, kind);
    }
}

static int kind_of(const char* type) {
    int kind = 0;
    while (strcmp(handle_types[kind], type) != 0) {
        assert_true(++kind < HANDLE_KINDS);
    }
    return kind;
}

void* pick_handle(caller* self, const char* type) {
    if (below(self, 64) == 0) {
        return NULL;
    }
    return strcmp(type, "tw_world") == 0 ? self->world : self->handles[kind_of(type)];
}

void** place_for_handle(caller* self, const char* type) {
    drop_handle(self, kind_of(type));
    return is_wild(self) ? NULL : &self->handles[kind_of(type)];
}

static const tw__table* any_table(caller* self) {
    tw_table_info info;
    uint32_t count = 0;
    tw_table_list(0, 0, NULL, 0, &count);
    tw_table_list(below(self, count), 1, &info, sizeof info, NULL);
    return tw__find_table(tw__systems, TW__SYSTEM_COUNT, info.name);
}

/* Parameters are named for their table, but for these. */
static const char* table_for(const char* name) {
    static const char* const aliases[][2] = {{"agents", "agent"},        {"target", "agent"},
                                             {"emitter", "gas_emitter"}, {"sensor", "heat_sensor"},
                                             {"palette", "material"},    {"burnables", "burnable"}};
    for (uint32_t i = 0; i < TW__COUNT(aliases); i++) {
        name = strcmp(name, aliases[i][0]) == 0 ? aliases[i][1] : name;
    }
    return name;
}

tw_id pick_id(caller* self, const char* name) {
    if (is_wild(self)) {
        const tw_id stale = PICK(self, self->old_ids);
        const tw_id named = tw_id_from_name(PICK(self, names));
        const tw_id odd[] = {0, stale, named, random_bits(&self->seed)};
        return PICK(self, odd);
    }
    const tw__table* table = tw__find_table(tw__systems, TW__SYSTEM_COUNT, table_for(name));
    if (!table && below(self, 2)) {
        return below(self, 50);
    }
    tw_id ids[32] = {0};
    uint32_t count = 0;
    tw_object_list(self->world, (table ? table : any_table(self))->name, 0, TW__COUNT(ids), ids, &count);
    const tw_id id = ids[below(self, count ? count : 1)];
    PICK(self, self->old_ids) = id;
    return id;
}

double pick_real(caller* self, const char* name) {
    static const double odd[] = {NAN, INFINITY, -INFINITY, FLT_MAX, 1e-40, 1e5, -1e5, 99990, 1e4, -1, -0.0, 0, 0, 1};
    if (is_wild(self)) {
        return PICK(self, odd);
    }
    return random_between(&self->seed, 0, strcmp(name, "fraction") == 0 || below(self, 3) == 0 ? 1 : 60);
}

uint64_t pick_integer(caller* self, const char* name) {
    static const uint64_t odd[] = {UINT64_MAX, INT32_MAX, 1ULL << 31, 65536, 4095, 255, 7};
    if (strcmp(name, "max_steps") == 0) {
        return below(self, 5);
    }
    return is_wild(self) ? PICK(self, odd) : below(self, below(self, 2) ? 2 : 6);
}

uint32_t pick_length(caller* self) {
    self->length = self->length ? self->length : below(self, 12);
    return self->length;
}

uint32_t pick_size(caller* self, size_t size) {
    const uint32_t odd[] = {0, 1, (uint32_t)size / 2, (uint32_t)size + 1, UINT32_MAX};
    return is_wild(self) ? PICK(self, odd) : (uint32_t)size;
}

uint32_t pick_stride(caller* self) {
    return is_wild(self);
}

const char* pick_text(caller* self, const char* name) {
    static const char* const words[] = {"hp",       "hp",      "world.alarm", "radius",  "speed",    "1;2;3",
                                        "{hp}",     "hp < 30", "hp := hp/0",  "_skipIf", "Sequence", "Script",
                                        "Inverter", "MoveTo",  "SubTree",     "code",    "ID",       "%s%n"};
    if (is_wild(self)) {
        return below(self, 2) ? NULL : "a text that is longer than the sixty-three bytes that any name may have";
    }
    if (strcmp(name, "table") == 0) {
        return any_table(self)->name;
    }
    return below(self, 3) ? PICK(self, words) : PICK(self, names);
}

void* pick_output(caller* self, size_t size, uint64_t count) {
    if (below(self, 32) == 0 || count > (1 << 20) / size) {
        return NULL;
    }
    self->blocks[self->block_count] = calloc(count, size);
    return self->blocks[self->block_count++];
}

static void fill_number(caller* self, const tw__row* row, uint8_t* field) {
    const double ends[] = {row->minimum, tw__row_maximum(row)};
    const bool is_real = row->type == TW_PARAM_FLOAT || row->type == TW_PARAM_DOUBLE;
    double number = is_real ? pick_real(self, "") : (double)(uint32_t)pick_integer(self, "");
    number = is_wild(self) ? PICK(self, ends) : is_wild(self) ? number : fmin(fmax(number, ends[0]), ends[1]);
    const float narrow = (float)number;
    const uint32_t whole = is_real ? 0 : (uint32_t)number;
    if (row->type == TW_PARAM_DOUBLE) {
        memcpy(field, &number, sizeof number);
    } else {
        memcpy(field, is_real ? (const void*)&narrow : &whole, sizeof whole);
    }
}

static void fill_row(caller* self, const tw__row* row, uint8_t* def) {
    uint8_t* field = def + row->offset;
    if (row->type == TW_PARAM_TEXT) {
        (void)snprintf((char*)field, row->size, "%s", PICK(self, names));
    } else if (row->type == TW_PARAM_ID || row->type == TW_PARAM_UINT64) {
        const tw_id id = pick_id(self, row->refers ? row->refers : "");
        memcpy(field, &id, sizeof id);
    } else {
        for (uint32_t i = 0; i < tw__row_count(row); i++) {
            fill_number(self, row, field + i * (row->size / tw__row_count(row)));
        }
    }
    if (row->length_offset) {
        const uint32_t length = below(self, tw__row_count(row) + 2);
        memcpy(def + row->length_offset, &length, sizeof length);
    }
}

static void fill_def(caller* self, const tw__table* table, uint8_t* def) {
    tw__def_init(table, def, table->def_size);
    if (strstr(self->function, "_set_") && (table->pool || table->single)) {
        tw_object_get_def(self->world, table->name, table->pool ? pick_id(self, table->name) : 0, def, table->def_size);
    }
    for (uint32_t i = 0; i < table->row_count; i++) {
        if (below(self, table->row_count) < 4 || table->rows[i].type == TW_PARAM_DOUBLE) {
            fill_row(self, &table->rows[i], def);
        }
    }
    const uint32_t size = below(self, 4) ? table->def_size : pick_size(self, table->def_size);
    memcpy(def, &size, sizeof size);
}

static const tw__table* table_of_type(const char* type) {
    char name[TW_NAME_SIZE];
    (void)snprintf(name, sizeof name, "%s", type + strlen("tw_"));
    char* suffix = strstr(name, "_def");
    if (suffix) {
        *suffix = 0;
    }
    return tw__find_table(tw__systems, TW__SYSTEM_COUNT, name);
}

static void fill_declaration(caller* self, const char* type, void* def) {
    const char* texts[3];
    for (int i = 0; i < 3; i++) {
        texts[i] = pick_text(self, "");
    }
    const uint32_t kind = (uint32_t)pick_integer(self, "");
    if (strcmp(type, "tw_port_def") == 0) {
        *(tw_port_def*)def = (tw_port_def){sizeof(tw_port_def), kind, below(self, 4), 0, texts[0], texts[1], NULL};
    } else {
        *(tw_node_type_def*)def =
            (tw_node_type_def){sizeof(tw_node_type_def), kind, 8, 0, texts[0], NULL, texts[1], texts[2]};
    }
}

/* For a struct with no table: small numbers, floats and ids, in no order. */
static void fill_words(caller* self, uint8_t* bytes, size_t size) {
    for (size_t offset = 0; offset + 4 <= size; offset += 4) {
        const float real = (float)pick_real(self, "");
        const uint32_t whole = (uint32_t)pick_integer(self, "");
        memcpy(bytes + offset, offset > 4 && below(self, 2) ? (const void*)&real : &whole, 4);
    }
    if (size >= 16 && below(self, 3) == 0) {
        const tw_id id = pick_id(self, "agent");
        memcpy(bytes, &id, sizeof id);
    }
}

static void fill_element(caller* self, const char* name, const char* type, void* element, size_t size) {
    const tw__table* table = strncmp(type, "tw_", 3) == 0 ? table_of_type(type) : NULL;
    if (table && table->def_size == size) {
        fill_def(self, table, element);
    } else if (strcmp(type, "tw_node_type_def") == 0 || strcmp(type, "tw_port_def") == 0) {
        fill_declaration(self, type, element);
    } else if (strcmp(type, "tw_id") == 0) {
        *(tw_id*)element = pick_id(self, name);
    } else if (strcmp(type, "double") == 0) {
        for (size_t i = 0; i < size / sizeof(double); i++) {
            ((double*)element)[i] = strcmp(name, "origin") == 0 && !is_wild(self) ? 0 : pick_real(self, name);
        }
    } else if (strcmp(type, "float") == 0) {
        for (size_t i = 0; i < size / sizeof(float); i++) {
            ((float*)element)[i] = below(self, 4) ? (float)below(self, 60) : (float)pick_real(self, name);
        }
    } else if (size == 1) {
        *(uint8_t*)element = (uint8_t)pick_integer(self, name);
    } else {
        fill_words(self, element, size);
    }
}

void* pick_input(caller* self, const char* name, const char* type, size_t size, uint64_t count) {
    uint8_t* elements = pick_output(self, size, count);
    for (uint64_t i = 0; elements && i < count; i++) {
        fill_element(self, name, type, elements + i * size, size);
    }
    return elements;
}

tw_result call_at_random(caller* self, const api_function* function) {
    self->function = function->name;
    self->length = 0;
    const tw_result result = function->call(self);
    while (self->block_count > 0) {
        free(self->blocks[--self->block_count]);
    }
    return result;
}
