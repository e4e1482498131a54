/* One key of many agents at once. A write checks every element first, and only then changes any. */
#include "tree/blackboard/host_calls.h"

#include "base/params/output.h"
#include "tree/blackboard/errors.h"
#include "tree/blackboard/wake.h"

static const uint32_t element_sizes[] = {1, 4, 4, 8, TW__VECTOR_BYTES, 8, TW_TEXT_SIZE};
static const uint8_t element_types[] = {TW_VALUE_BOOL,   TW_VALUE_INTEGER, TW_VALUE_REAL, TW_VALUE_REAL,
                                        TW_VALUE_VECTOR, TW_VALUE_ID,      TW_VALUE_TEXT};

enum { LOCATIONS_AHEAD = 48, SLOTS_AHEAD = 24 };

typedef struct column {
    tw_world* world;
    const char* key;
    uint64_t hash;
    uint32_t format;
    const tw__value* agents;
    const tw__value* values;
    bool is_urgent;

    /* Cached for the previous agent's tree, which is nearly always the next agent's too. */
    uint32_t tree_number;
    tw__tree_instances* instances;
    const tw__tree_input* input; /* null if that tree does not name the key */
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

static TW__NOINLINE void enter_tree(column* written, uint32_t number) {
    written->instances = tw__instances_at(written->world->trees, number);
    written->tree_number = number;
    written->input = tw__find_input(written->instances->program, TW__INPUT_OWN_ENTRY, written->hash);
}

TW__INLINE tw_result locate(column* written, uint32_t index, uint32_t* out_agent) {
    const tw__trees* trees = written->world->trees;
    tw_id id = 0;
    tw__element(written->agents, index, &id, sizeof id);
    *out_agent = tw__id_index(id);
    if (!tw__is_attached(trees, id)) {
        TW__TRY(tw__require_agent(written->world, id, out_agent));
    }
    const tw__instance_location* location = &trees->locations.items[*out_agent];
    if (location->tree != written->tree_number) {
        enter_tree(written, location->tree);
    }
    return TW_OK;
}

static TW__NOINLINE tw_result check_element(const column* written, uint32_t index, uint32_t agent) {
    tw_world* world = written->world;
    tw_value value;
    value_at(written, index, &value);
    if (!tw__tree_value_is_valid(&value)) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "element %u of the column '%s' is not %s", index, written->key,
                        tw__describe_type(value.type));
    }
    tw__entry_ref entry = tw__entry_with_input(world->trees, agent, written->input, written->key, written->hash);
    TW__TRY(entry.slot ? TW_OK : tw__check_new_entry(world, &entry));
    const tw_result result = tw__entry_prepare(world, &entry, &value);
    char cause[TW_MESSAGE_SIZE];
    return result < 0 ? tw__fail(world, result, "element %u of the column: %s", index,
                                 tw__explain_write(&entry, result, cause))
                      : TW_OK;
}

/* It can fail only if memory runs out while an agent that the column repeats gets a longer text. */
static TW__NOINLINE tw_result write_element(const column* written, uint32_t index, uint32_t agent) {
    tw_value value;
    value_at(written, index, &value);
    tw__entry_ref entry =
        tw__entry_with_input(written->world->trees, agent, written->input, written->key, written->hash);
    return tw__log_write(written->world, &entry, tw__entry_write(written->world, NULL, &entry, &value));
}

/* A run is a stretch of numeric elements whose agents share a tree and whose slots already have the right type. Its
 * loops use this local copy, since a store to a block could alias anything else and force a reload. */
typedef struct run {
    tw__value agents;
    tw__value values;
    const tw__instance_location* locations;
    uint32_t location_count;
    uint32_t tree_number;
    uint8_t* blocks;
    uint32_t stride;
    uint32_t slot;
} run;

TW__INLINE run open_run(const column* written) {
    return (run){.agents = *written->agents,
                 .values = *written->values,
                 .locations = written->world->trees->locations.items,
                 .location_count = written->world->trees->locations.count,
                 .tree_number = written->tree_number,
                 .blocks = written->instances->blocks.items,
                 .stride = written->instances->stride,
                 .slot = written->input->slot};
}

/* The block of an element's agent, or null if that is not in the run's tree. */
TW__INLINE uint8_t* block_in_run(const run* plain, uint32_t index, uint32_t* out_agent) {
    tw_id id = 0;
    tw__element(&plain->agents, index, &id, sizeof id);
    *out_agent = tw__id_index(id);
    if (*out_agent >= plain->location_count) {
        return NULL;
    }
    const tw__instance_location* location = &plain->locations[*out_agent];
    const bool belongs = location->tree == plain->tree_number && location->id_high == id >> 32;
    return belongs ? plain->blocks + (size_t)location->block_index * plain->stride : NULL;
}

TW__INLINE bool holds_format(const run* plain, const uint8_t* block, uint32_t format) {
    return block && ((const tw__entry_slot*)(block + plain->slot))->type == element_types[format];
}

/* Prefetches the location of an agent far ahead, and the slot and memos of a nearer one. */
TW__INLINE void prefetch_ahead(const run* plain, uint32_t index, uint32_t memos_offset) {
    uint32_t agent = 0;
    const uint8_t* block = block_in_run(plain, index + SLOTS_AHEAD, &agent);
    tw__element(&plain->agents, index + LOCATIONS_AHEAD, &agent, sizeof agent);
    if (block && agent < plain->location_count) {
        TW__PREFETCH(&plain->locations[agent]);
        TW__PREFETCH(block + plain->slot + offsetof(tw__entry_slot, type));
        TW__PREFETCH(block + memos_offset);
    }
}

/* This and write_run give the end of the run that starts at `index`, which may be empty. */
TW__INLINE uint32_t check_run(const column* written, uint32_t index, uint32_t format) {
    const run plain = open_run(written);
    const uint32_t memos_offset = written->instances->program->memos_offset;
    for (uint32_t agent = 0; index < plain.agents.count; index++) {
        if (index + LOCATIONS_AHEAD < plain.agents.count) {
            prefetch_ahead(&plain, index, memos_offset);
        }
        if (!holds_format(&plain, block_in_run(&plain, index, &agent), format) ||
            isnan(number_at(element_at(&plain.values, index), format))) {
            break;
        }
    }
    return index;
}

/* It takes no branch that depends on whether a number has changed, and stops at an agent that has watchers. */
TW__INLINE uint32_t write_run(const column* written, uint32_t index, uint32_t format, bool may_be_watched) {
    const run plain = open_run(written);
    const uint32_t* first_memo = written->instances->program->dependents + written->input->memos.first;
    const uint32_t* memos_end = first_memo + written->input->memos.count;
    const uint32_t step = (uint32_t)written->world->step;
    tw__wake_group* groups = written->world->trees->groups.items;
    for (uint32_t agent = 0; index < plain.agents.count; index++) {
        uint8_t* block = block_in_run(&plain, index, &agent);
        if (!holds_format(&plain, block, format) ||
            (may_be_watched && written->world->trees->records.items[agent].first_watcher != 0)) {
            break;
        }
        const uint64_t payload = tw__number_payload(number_at(element_at(&plain.values, index), format));
        const uint64_t dropped =
            0ULL - tw__entry_slot_put((tw__entry_slot*)(block + plain.slot), element_types[format], payload, step);
        uint64_t any = 0;
        for (const uint32_t* memo = first_memo; memo < memos_end; memo++) {
            any |= block[*memo] & dropped;
            block[*memo] &= (uint8_t)~dropped;
        }
        const uint64_t bit = 1ULL << agent % 64;
        groups[agent / 64].awake |= any != 0 ? bit : 0;
        groups[agent / 64].touched |= bit & dropped;
    }
    return index;
}

/* `format` is a constant in each copy of these two. */
TW__INLINE tw_result check_all(column* written, uint32_t format) {
    for (uint32_t i = 0; i < written->agents->count;) {
        uint32_t agent = 0;
        TW__TRY(locate(written, i, &agent));
        const uint32_t end = format <= TW_COLUMN_DOUBLE && written->input ? check_run(written, i, format) : i;
        TW__TRY(end == i ? check_element(written, i, agent) : TW_OK);
        i = tw__maxu(end, i + 1);
    }
    return TW_OK;
}

TW__INLINE tw_result write_all(column* written, uint32_t format) {
    TW__TRY(check_all(written, format));
    const bool may_be_watched = written->world->trees->watcher_count > 0;
    for (uint32_t i = 0; i < written->agents->count;) {
        uint32_t agent = 0;
        uint32_t end = i;
        TW__TRY(locate(written, i, &agent));
        if (format <= TW_COLUMN_DOUBLE && !written->is_urgent && written->input &&
            written->input->watchers.count == 0) {
            end = may_be_watched ? write_run(written, i, format, true) : write_run(written, i, format, false);
        }
        TW__TRY(end == i ? write_element(written, i, agent) : TW_OK);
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
    written.is_urgent = tw__is_urgent(world->trees, TW__INPUT_OWN_ENTRY, written.hash);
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

static bool give_element(const tw__entry_ref* entry, uint32_t format, uint8_t* element) {
    if (format <= TW_COLUMN_DOUBLE && tw__entry_type(entry) == element_types[format] &&
        give_number(tw__entry_slot_number(entry->slot), format, element)) {
        return true;
    }
    tw_value value;
    memset(element, 0, element_sizes[format]);
    if (!tw__entry_read(entry, &value) || !tw__tree_value_convert(&value, element_types[format])) {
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
    column read = {.world = (tw_world*)world, .hash = hash};
    bool is_whole = true;
    for (uint32_t i = 0; i < count; i++) {
        tw__require_agent(world, agents[i], &agent);
        if (world->trees->locations.items[agent].tree != read.tree_number) {
            enter_tree(&read, world->trees->locations.items[agent].tree);
        }
        const tw__entry_ref entry = tw__entry_with_input(world->trees, agent, read.input, key, hash);
        is_whole &= give_element(&entry, format, (uint8_t*)values + (size_t)i * stride);
    }
    return is_whole ? TW_OK : TW_PARTIAL;
}
