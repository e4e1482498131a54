/* One key of many agents at once. A write checks every element first, and only then changes any. */
#include "tree/calls.h"

#include "base/params/output.h"

static const uint32_t element_sizes[] = {1, 4, 4, 8, TW__VECTOR_BYTES, 8, TW_TEXT_SIZE};
static const uint8_t element_types[] = {TW_VALUE_BOOL,   TW_VALUE_INTEGER, TW_VALUE_REAL, TW_VALUE_REAL,
                                        TW_VALUE_VECTOR, TW_VALUE_ID,      TW_VALUE_TEXT};

enum { PLACES_AHEAD = 48, CELLS_AHEAD = 24 };

typedef struct column {
    tw_world* world;
    const char* key;
    uint64_t hash;
    uint32_t format;
    const tw__value* agents;
    const tw__value* values;
    bool is_plain; /* it is not urgent, and nobody reads any entry of a target */
    uint64_t heap_bytes;

    /* The brood of the last agent, which is nearly always that of the next. */
    uint32_t brood_number;
    tw__brood* brood;
    const tw__input* input;
    uint32_t cell; /* its offset in a block */
} column;

TW__INLINE double number_at(const uint8_t* element, uint32_t format) {
    int32_t whole = 0;
    float narrow = 0;
    double wide = 0;
    switch (format) {
    case TW_COLUMN_BOOL:
        return *element != 0;
    case TW_COLUMN_INT32:
        memcpy(&whole, element, sizeof whole);
        return whole;
    case TW_COLUMN_FLOAT:
        memcpy(&narrow, element, sizeof narrow);
        return (double)narrow;
    default:
        memcpy(&wide, element, sizeof wide);
        return wide;
    }
}

static const uint8_t* element_at(const tw__value* array, uint32_t index) {
    return (const uint8_t*)array->data + (size_t)index * array->stride;
}

static void value_at(const column* written, uint32_t index, tw_value* value) {
    const uint8_t* element = element_at(written->values, index);
    value->type = element_types[written->format];
    if (value->type == TW_VALUE_VECTOR) {
        memcpy(value->vector, element, sizeof value->vector);
    } else if (value->type == TW_VALUE_ID) {
        memcpy(&value->id, element, sizeof value->id);
    } else if (value->type == TW_VALUE_TEXT) {
        memcpy(value->text, element, sizeof value->text);
    } else {
        value->number = number_at(element, written->format);
    }
}

static TW__NOINLINE tw_result enter_brood(column* written, uint32_t number) {
    uint32_t index = 0;
    written->brood = tw__brood_at(written->world->trees, number);
    TW__TRY(tw__make_cell(written->world, written->brood, written->key, written->hash, &index));
    written->brood_number = number;
    written->input = tw__cell_input(written->brood, index);
    written->cell = written->brood->program->cells_offset + index * (uint32_t)sizeof(tw__cell);
    return TW_OK;
}

TW__INLINE tw_result locate(column* written, uint32_t index, uint32_t* out_agent, tw__cell** out_cell) {
    const tw__trees* trees = written->world->trees;
    tw_id id = 0;
    tw__element(written->agents, index, &id, sizeof id);
    *out_agent = tw__id_index(id);
    if (!tw__is_attached(trees, id)) {
        TW__TRY(tw__require_agent(written->world, id, out_agent));
    }
    const tw__member* member = &trees->members.items[*out_agent];
    if (member->brood != written->brood_number) {
        TW__TRY(enter_brood(written, member->brood));
    }
    *out_cell = (tw__cell*)(tw__block_at(written->brood, member->slot) + written->cell);
    return TW_OK;
}

static TW__NOINLINE tw_result check_element(column* written, uint32_t index, const tw__cell* cell) {
    tw_value value;
    value_at(written, index, &value);
    if (!tw__value_is_valid(&value)) {
        return tw__fail(written->world, TW_ERROR_ARGUMENT, "element %u of the column '%s' is not %s", index,
                        written->key, tw__type_phrase(value.type));
    }
    const bool is_list = cell->type == TW_VALUE_QUEUE && value.type == TW_VALUE_TEXT;
    if (!is_list && !tw__value_convert(&value, cell->type)) {
        return tw__fail(written->world, TW_ERROR_ARGUMENT,
                        "'%s' keeps the type of its first value, so element %u of the column must be %s", written->key,
                        index, tw__type_phrase(cell->type));
    }
    if (value.type == TW_VALUE_TEXT) {
        written->heap_bytes += (is_list ? 3 : 1) * (strlen(value.text) + 1);
    } else if (value.type == TW_VALUE_VECTOR && cell->type == TW_VALUE_NONE) {
        written->heap_bytes += TW__VECTOR_BYTES;
    }
    return TW_OK;
}

static TW__NOINLINE void write_element(const column* written, uint32_t index, uint32_t agent, tw__cell* cell) {
    tw_value value;
    bool has_changed = false;
    value_at(written, index, &value);
    tw__cell_store(written->world, cell, &value, &has_changed);
    const tw__mind mind = tw__mind_of(written->world, agent);
    tw__own_entry_written(&mind, written->input, written->hash, has_changed);
}

/* A run is the elements in a row that are numbers for cells of their own type in one brood. Its loops work from this
 * local copy, since after a store to a block the compiler would load anything else again. */
typedef struct run {
    tw__value agents;
    tw__value values;
    const tw__member* members;
    uint32_t member_count;
    uint32_t brood_number;
    uint8_t* blocks;
    uint32_t stride;
    uint32_t cell;
} run;

TW__INLINE run open_run(const column* written) {
    return (run){.agents = *written->agents,
                 .values = *written->values,
                 .members = written->world->trees->members.items,
                 .member_count = written->world->trees->members.count,
                 .brood_number = written->brood_number,
                 .blocks = written->brood->blocks.items,
                 .stride = written->brood->stride,
                 .cell = written->cell};
}

/* The block of an element's agent, or null if that is not in the run's brood. */
TW__INLINE uint8_t* block_in_run(const run* plain, uint32_t index, uint32_t* out_agent) {
    tw_id id = 0;
    tw__element(&plain->agents, index, &id, sizeof id);
    *out_agent = tw__id_index(id);
    if (*out_agent >= plain->member_count) {
        return NULL;
    }
    const tw__member* member = &plain->members[*out_agent];
    const bool belongs = member->brood == plain->brood_number && member->id_high == id >> 32;
    return belongs ? plain->blocks + (size_t)member->slot * plain->stride : NULL;
}

TW__INLINE bool holds_format(const run* plain, const uint8_t* block, uint32_t format) {
    return block && ((const tw__cell*)(block + plain->cell))->type == element_types[format];
}

/* Fetches the place of one agent further on, and the cell and memos of a nearer one. */
TW__INLINE void prefetch_ahead(const run* plain, uint32_t index, uint32_t memos_offset) {
    uint32_t agent = 0;
    const uint8_t* block = block_in_run(plain, index + CELLS_AHEAD, &agent);
    tw__element(&plain->agents, index + PLACES_AHEAD, &agent, sizeof agent);
    if (block && agent < plain->member_count) {
        TW__PREFETCH(&plain->members[agent]);
        TW__PREFETCH(block + plain->cell + offsetof(tw__cell, type));
        TW__PREFETCH(block + memos_offset);
    }
}

/* This and write_run give the end of the run that starts at `index`, which may be empty. */
TW__INLINE uint32_t check_run(const column* written, uint32_t index, uint32_t format) {
    const run plain = open_run(written);
    const uint32_t memos_offset = written->brood->program->memos_offset;
    for (uint32_t agent = 0; index < plain.agents.count; index++) {
        if (index + PLACES_AHEAD < plain.agents.count) {
            prefetch_ahead(&plain, index, memos_offset);
        }
        if (!holds_format(&plain, block_in_run(&plain, index, &agent), format) ||
            isnan(number_at(element_at(&plain.values, index), format))) {
            break;
        }
    }
    return index;
}

/* It takes no branch that depends on whether a number has changed. */
TW__INLINE uint32_t write_run(const column* written, uint32_t index, uint32_t format) {
    const run plain = open_run(written);
    const uint32_t* first_memo = written->brood->program->dependents + written->input->memos.first;
    const uint32_t* memos_end = first_memo + written->input->memos.count;
    const uint32_t step = (uint32_t)written->world->step;
    tw__group* groups = written->world->trees->groups.items;
    for (uint32_t agent = 0; index < plain.agents.count; index++) {
        uint8_t* block = block_in_run(&plain, index, &agent);
        if (!holds_format(&plain, block, format)) {
            break;
        }
        const uint64_t payload = tw__number_payload(number_at(element_at(&plain.values, index), format));
        const uint32_t dropped =
            0U - tw__cell_put((tw__cell*)(block + plain.cell), element_types[format], payload, step);
        uint32_t any = 0;
        for (const uint32_t* memo = first_memo; memo < memos_end; memo++) {
            any |= block[*memo] & dropped;
            block[*memo] &= (uint8_t)~dropped;
        }
        groups[agent / 64].awake |= (uint64_t)(any != 0) << agent % 64;
    }
    return index;
}

/* `format` is a constant in each copy of these two. */
TW__INLINE tw_result check_all(column* written, uint32_t format) {
    for (uint32_t i = 0; i < written->agents->count;) {
        uint32_t agent = 0;
        tw__cell* cell = NULL;
        TW__TRY(locate(written, i, &agent, &cell));
        const uint32_t end = format <= TW_COLUMN_DOUBLE ? check_run(written, i, format) : i;
        TW__TRY(end == i ? check_element(written, i, cell) : TW_OK);
        i = tw__maxu(end, i + 1);
    }
    return tw__heap_reserve(written->world, written->heap_bytes) ? TW_OK : tw__out_of_memory(written->world);
}

TW__INLINE tw_result write_all(column* written, uint32_t format) {
    TW__TRY(check_all(written, format));
    for (uint32_t i = 0; i < written->agents->count;) {
        uint32_t agent = 0;
        tw__cell* cell = NULL;
        TW__TRY(locate(written, i, &agent, &cell));
        const bool is_plain = written->is_plain && written->input && written->input->watchers.count == 0;
        const uint32_t end = format <= TW_COLUMN_DOUBLE && is_plain ? write_run(written, i, format) : i;
        if (end == i) {
            write_element(written, i, agent, cell);
        }
        i = tw__maxu(end, i + 1);
    }
    return TW_OK;
}

static tw_result check_column(const tw_world* world, const char* key, uint64_t format) {
    TW__TRY(tw__check_key(world, key));
    if (tw__shared_name(key)) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "'%s' is shared by the world, so it has no column", key);
    }
    if (format > TW_COLUMN_TEXT) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "format is %llu; it must be a TW_COLUMN_*",
                        (unsigned long long)format);
    }
    return TW_OK;
}

static tw_result check_write(const tw_world* world, const tw__value* arguments) {
    TW__TRY(check_column(world, arguments[0].data, arguments[1].integer));
    const tw__value* values = &arguments[3];
    if (values->count != arguments[2].count ||
        (values->count > 0 && values->size != element_sizes[arguments[1].integer])) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "a column needs one value of its format for each agent");
    }
    return TW_OK;
}

static tw_result write_column(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    column written = {.world = world,
                      .key = arguments[0].data,
                      .hash = tw__hash_text(arguments[0].data),
                      .format = (uint32_t)arguments[1].integer,
                      .agents = &arguments[2],
                      .values = &arguments[3]};
    written.is_plain = world->trees->watcher_count == 0 && !tw__is_urgent(world->trees, TW__INPUT_OWN, written.hash);
    switch (written.format) {
    case TW_COLUMN_BOOL:
        return write_all(&written, TW_COLUMN_BOOL);
    case TW_COLUMN_INT32:
        return write_all(&written, TW_COLUMN_INT32);
    case TW_COLUMN_FLOAT:
        return write_all(&written, TW_COLUMN_FLOAT);
    default:
        return write_all(&written, written.format);
    }
}

const tw__call_type tw__write_column_call = {
    .name = "tw_blackboard_write_column",
    .run = write_column,
    .check = check_write,
    .parameters = {TW__TEXT("key"), TW__INTEGER("format", TW_COLUMN_BOOL, TW_COLUMN_TEXT), TW__BYTES("agents", 8),
                   TW__BYTES("values", 0)},
};

tw_result tw_blackboard_write_column(tw_world* world, const char* key, uint32_t format, const tw_id* agents,
                                     uint32_t count, const void* values, uint32_t stride) {
    const uint32_t size = element_sizes[tw__minu(format, TW_COLUMN_TEXT)];
    const tw__value arguments[] = {{.data = key},
                                   {.integer = format},
                                   {.data = agents, .count = count},
                                   {.data = values, .count = count, .size = size, .stride = stride}};
    return tw__call(world, &tw__write_column_call, arguments, NULL);
}

static bool give_number(double number, uint32_t format, uint8_t* element) {
    if (format == TW_COLUMN_BOOL) {
        *element = number != 0;
    } else if (format == TW_COLUMN_DOUBLE) {
        memcpy(element, &number, sizeof number);
    } else if (format == TW_COLUMN_INT32 && number >= INT32_MIN && number <= INT32_MAX) {
        const int32_t whole = (int32_t)number;
        memcpy(element, &whole, sizeof whole);
    } else if (format == TW_COLUMN_FLOAT && (fabs(number) <= 3.4e38 || isinf(number))) {
        const float narrow = (float)number;
        memcpy(element, &narrow, sizeof narrow);
    } else {
        return false;
    }
    return true;
}

static bool give_element(const tw__trees* trees, const tw__cell* cell, uint32_t format, uint8_t* element) {
    tw_value value;
    memset(element, 0, element_sizes[format]);
    if (!cell || cell->type == TW_VALUE_NONE) {
        return false;
    }
    tw__cell_read(trees, cell, &value);
    if (!tw__value_convert(&value, element_types[format])) {
        return false;
    }
    if (format == TW_COLUMN_TEXT) {
        memcpy(element, value.text, strlen(value.text) + 1);
    } else if (format == TW_COLUMN_VECTOR) {
        memcpy(element, value.vector, sizeof value.vector);
    } else if (format == TW_COLUMN_ID) {
        memcpy(element, &value.id, sizeof value.id);
    }
    return format > TW_COLUMN_DOUBLE || give_number(value.number, format, element);
}

tw_result tw_blackboard_read_column(const tw_world* world, const char* key, uint32_t format, const tw_id* agents,
                                    uint32_t count, void* values, uint32_t stride) {
    TW__TRY(check_column(world, key, format));
    TW__TRY(count > 0 ? tw__require(world, agents, "agents") : TW_OK);
    TW__TRY(count > 0 ? tw__require(world, values, "values") : TW_OK);
    TW__TRY(tw__check_stride(world, &stride, element_sizes[format]));
    uint32_t agent = 0;
    for (uint32_t i = 0; i < count; i++) {
        TW__TRY(tw__require_agent(world, agents[i], &agent));
    }
    const uint64_t hash = tw__hash_text(key);
    const tw__brood* brood = NULL;
    uint32_t index = TW__ABSENT;
    bool is_whole = true;
    for (uint32_t i = 0; i < count; i++) {
        tw__require_agent(world, agents[i], &agent);
        const tw__member* member = &world->trees->members.items[agent];
        if (brood != tw__brood_at(world->trees, member->brood)) {
            brood = tw__brood_at(world->trees, member->brood);
            index = tw__find_cell(brood, hash);
        }
        const tw__cell* cell =
            index == TW__ABSENT ? NULL : tw__cell_at(brood, tw__block_at(brood, member->slot), index);
        is_whole &= give_element(world->trees, cell, format, (uint8_t*)values + (size_t)i * stride);
    }
    return is_whole ? TW_OK : TW_PARTIAL;
}
