/* The timeline. Its entries are read in the order they happen, so that each sees the objects of those before it. */
#include "files/scene/reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ENTRIES = 1000000 };

typedef struct timed_entry {
    uint64_t step;
    uint32_t index;
} timed_entry;

/* The step at whose start a time falls due, by the rule of tw_timeline_add, which forgives a rounding error. */
static uint64_t step_at(uint32_t step_rate, double time) {
    const double steps = time * step_rate;
    return (uint64_t)ceil(steps - fmin(steps * 2e-7, 0.01));
}

static int compare_entries(const void* first, const void* second) {
    const timed_entry* one = first;
    const timed_entry* other = second;
    if (one->step != other->step) {
        return one->step < other->step ? -1 : 1;
    }
    return (one->index > other->index) - (one->index < other->index);
}

static int compare_scheduled(const void* first, const void* second) {
    const tw__scheduled_calls* one = first;
    const tw__scheduled_calls* other = second;
    if (one->entry != other->entry) {
        return one->entry < other->entry ? -1 : 1;
    }
    return (one->time > other->time) - (one->time < other->time);
}

/* A group of keys, such as `remove`, holds one action for each of its own. */
static void read_action(tw__scene_reader* reader, const tw__fields* fields, const char* written,
                        const tw__yaml* value) {
    const tw__key* key = tw__form_key(fields->form, written);
    if (key) {
        tw__read_action(reader, key, value);
        return;
    }
    const bool is_known = tw__is_same_name(written, "remove") || tw__is_same_name(written, "stop");
    if (is_known && value->count == 0 && (value->kind == TW__YAML_EMPTY || value->kind == TW__YAML_MAP)) {
        tw__error(reader->loader, value->place, "%s needs a kind and a name, as in {pattern: NAME}", written);
    }
    for (uint32_t i = 0; value->kind == TW__YAML_MAP && i < value->count; i++) {
        char name[2 * TW_NAME_SIZE];
        snprintf(name, sizeof name, "%.60s.%.60s", written, value->keys[i]->text);
        key = tw__form_key(fields->form, name);
        if (key) {
            tw__read_action(reader, key, value->items[i]);
        }
    }
}

static void read_actions(tw__scene_reader* reader, const tw__fields* fields, const tw__yaml* entry) {
    uint32_t action_count = 0;
    for (uint32_t i = 0; entry->kind == TW__YAML_MAP && i < entry->count; i++) {
        const char* written = entry->keys[i]->text;
        if (tw__is_same_name(written, "at") || tw__is_same_name(written, "every") ||
            tw__is_same_name(written, "until")) {
            continue;
        }
        action_count++;
        read_action(reader, fields, written, entry->items[i]);
    }
    if (action_count == 0 && entry->kind != TW__YAML_SCALAR && entry->kind != TW__YAML_LIST) {
        tw__error(reader->loader, fields->place, "this entry does nothing; give it an action, such as 'ignite'");
    }
}

static void record_entry(tw__scene_reader* reader, const tw__fields* fields, const tw__yaml* entry,
                         tw__scheduled_calls* scheduled) {
    reader->scheduled = scheduled;
    reader->has_timed_name = false;
    tw__calls_begin(reader);
    read_actions(reader, fields, entry);
    scheduled->calls = tw__calls_end(reader, fields->place);
    reader->scheduled = NULL;
}

static void schedule_entry(tw__scene_reader* reader, const tw__fields* fields, const tw__yaml* entry,
                           tw__scheduled_calls scheduled) {
    const double interval = tw__field_number(reader, fields, "every");
    tw_param_value until;
    if (!tw__field_value(reader, fields, "until", &until)) {
        until.numbers[0] = reader->plan->info.duration;
    } else if (tw__field_require(reader, fields, "every", "'until'") && until.numbers[0] < scheduled.time) {
        tw__error(reader->loader, tw__field(fields, "until")->place, "until must not be before at");
    }
    const double repeats = interval > 0 ? floor(fmax(until.numbers[0] - scheduled.time, 0) / interval + 1e-9) : 0;
    const size_t room = MAX_ENTRIES - reader->schedule.size / sizeof scheduled;
    if (repeats >= (double)room) {
        tw__error_of(reader->loader, TW_ERROR_LIMIT, scheduled.place,
                     "with its repeats, the timeline has more than %d entries", MAX_ENTRIES);
        return;
    }
    const double start = scheduled.time;
    const uint32_t count =
        tw__count_calls(reader, scheduled.place, (uint64_t)repeats * scheduled.calls.size) ? (uint32_t)repeats + 1 : 0;
    for (uint32_t i = 0; i < count && !tw__loader_gives_up(reader->loader); i++) {
        scheduled.time = start + i * interval;
        if (i > 0 && reader->has_timed_name) {
            record_entry(reader, fields, entry, &scheduled);
        }
        tw__buffer_add(&reader->schedule, &scheduled, sizeof scheduled);
        scheduled.changes_layout = false; /* repeats are out of order in the schedule */
    }
}

static bool changes_layout(const tw__yaml* entry) {
    static const char* const actions[] = {"obstacle",        "burnable",        "remove",
                                          "remove.obstacle", "remove.burnable", "paint",
                                          "terrain",         "material",        "floor"};
    for (uint32_t i = 0; i < TW__LENGTH(actions); i++) {
        if (tw__yaml_find(entry, actions[i]) < entry->count) {
            return true;
        }
    }
    return false;
}

static void read_entry(tw__scene_reader* reader, const tw__yaml* entry, uint32_t index) {
    tw__fields fields;
    tw__fields_read(reader, "entry", entry, &fields);
    if (entry->kind == TW__YAML_MAP) {
        tw__field_require(reader, &fields, "at", "an entry");
    }
    tw__scheduled_calls scheduled = {.time = tw__field_number(reader, &fields, "at"),
                                     .place = fields.place,
                                     .entry = index,
                                     .changes_layout = changes_layout(entry)};
    record_entry(reader, &fields, entry, &scheduled);
    schedule_entry(reader, &fields, entry, scheduled);
}

static double time_of(tw__scene_reader* reader, const tw__yaml* entry) {
    const uint32_t index = tw__yaml_find(entry, "at");
    const tw__key* key = tw__form_key(tw__form_named(&reader->plan->grammar, "entry"), "at");
    tw_param_value value;
    return index < entry->count && tw__read_value(reader, key, entry->items[index], &value) ? value.numbers[0] : 0;
}

void tw__read_timeline(tw__scene_reader* reader, const tw__yaml* timeline) {
    const uint32_t count = tw__list_length(reader, timeline, "timeline");
    timed_entry* order = count > 0 ? tw__loader_take(reader->loader, count * sizeof *order) : NULL;
    if (!order) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (timed_entry){step_at(reader->plan->world.step_rate, time_of(reader, timeline->items[i])), i};
    }
    qsort(order, count, sizeof *order, compare_entries);
    for (uint32_t i = 0; i < count && !tw__loader_gives_up(reader->loader); i++) {
        read_entry(reader, timeline->items[order[i].index], order[i].index);
    }
    if (reader->schedule.has_failed) {
        tw__loader_out_of_memory(reader->loader);
    } else if (reader->schedule.size > 0) {
        /* Within a step the world goes by the order of adding, which must be that of the file. */
        qsort(reader->schedule.bytes, reader->schedule.size / sizeof(tw__scheduled_calls), sizeof(tw__scheduled_calls),
              compare_scheduled);
    }
    const tw__scheduled_calls* schedule = (const void*)reader->schedule.bytes;
    for (size_t i = 0; i < reader->schedule.size / sizeof *schedule; i++) {
        const bool is_repeat = i > 0 && schedule[i].calls.bytes == schedule[i - 1].calls.bytes;
        reader->plan->timeline = tw__digest(reader->plan->timeline, &schedule[i].time, sizeof schedule[i].time);
        reader->plan->timeline =
            tw__digest(reader->plan->timeline, schedule[i].calls.bytes, is_repeat ? 0 : schedule[i].calls.size);
    }
}

void tw__install_timeline(tw__scene_reader* reader, tw_world* world) {
    tw_world_def def;
    tw_world_stats stats;
    tw_world_get_def(world, &def, sizeof def);
    tw_world_get_stats(world, &stats, sizeof stats);
    const tw__scheduled_calls* schedule = (const void*)reader->schedule.bytes;
    bool is_going = true;
    for (size_t i = 0; is_going && i < reader->schedule.size / sizeof *schedule; i++) {
        if (schedule[i].calls.size > 0 && step_at(def.step_rate, schedule[i].time) >= stats.step) {
            is_going = tw__accepted(reader, world, schedule[i].place,
                                    tw_timeline_add_to_track(world, TW_TRACK_SCENE, schedule[i].time,
                                                             schedule[i].calls.bytes, schedule[i].calls.size));
        }
    }
}
