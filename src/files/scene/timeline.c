/* The timeline. Its entries are read in the order they happen, so that each sees the objects of those before it. */
#include "files/scene/reading.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CUES = 1000000 };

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

static int compare_cues(const void* first, const void* second) {
    const tw__cue* one = first;
    const tw__cue* other = second;
    if (one->entry != other->entry) {
        return one->entry < other->entry ? -1 : 1;
    }
    return (one->time > other->time) - (one->time < other->time);
}

/* A group of keys, such as `remove`, holds one action for each of its own. */
static void read_action(tw__reading* reading, const tw__fields* fields, const char* written, const tw__yaml* value) {
    const tw__key* key = tw__form_key(fields->form, written);
    if (key) {
        tw__read_action(reading, key, value);
        return;
    }
    const bool is_known = tw__same_word(written, "remove") || tw__same_word(written, "stop");
    if (is_known && value->count == 0 && (value->kind == TW__YAML_EMPTY || value->kind == TW__YAML_MAP)) {
        tw__error(reading->loader, value->place, "%s needs a kind and a name, as in {pattern: NAME}", written);
    }
    for (uint32_t i = 0; value->kind == TW__YAML_MAP && i < value->count; i++) {
        char name[2 * TW_NAME_SIZE];
        snprintf(name, sizeof name, "%.60s.%.60s", written, value->keys[i]->text);
        key = tw__form_key(fields->form, name);
        if (key) {
            tw__read_action(reading, key, value->items[i]);
        }
    }
}

static void read_actions(tw__reading* reading, const tw__fields* fields, const tw__yaml* entry) {
    uint32_t action_count = 0;
    for (uint32_t i = 0; entry->kind == TW__YAML_MAP && i < entry->count; i++) {
        const char* written = entry->keys[i]->text;
        if (tw__same_word(written, "at") || tw__same_word(written, "every") || tw__same_word(written, "until")) {
            continue;
        }
        action_count++;
        read_action(reading, fields, written, entry->items[i]);
    }
    if (action_count == 0 && entry->kind != TW__YAML_SCALAR && entry->kind != TW__YAML_LIST) {
        tw__error(reading->loader, fields->place, "this entry does nothing; give it an action, such as 'ignite'");
    }
}

static void record_cue(tw__reading* reading, const tw__fields* fields, const tw__yaml* entry, tw__cue* cue) {
    reading->cue = cue;
    reading->is_cue_unique = false;
    tw__calls_begin(reading);
    read_actions(reading, fields, entry);
    cue->calls = tw__calls_end(reading, fields->place);
    reading->cue = NULL;
}

static void add_cues(tw__reading* reading, const tw__fields* fields, const tw__yaml* entry, tw__cue cue) {
    const double interval = tw__field_number(reading, fields, "every");
    tw_param_value until;
    if (!tw__field_value(reading, fields, "until", &until)) {
        until.numbers[0] = reading->plan->info.duration;
    } else if (tw__field_require(reading, fields, "every", "'until'") && until.numbers[0] < cue.time) {
        tw__error(reading->loader, tw__field(fields, "until")->place, "until must not be before at");
    }
    const double repeats = interval > 0 ? floor(fmax(until.numbers[0] - cue.time, 0) / interval + 1e-9) : 0;
    const size_t room = MAX_CUES - reading->cues.size / sizeof cue;
    if (repeats >= (double)room) {
        tw__error_of(reading->loader, TW_ERROR_LIMIT, cue.place,
                     "with its repeats, the timeline has more than %d entries", MAX_CUES);
        return;
    }
    const double start = cue.time;
    const uint32_t count =
        tw__count_calls(reading, cue.place, (uint64_t)repeats * cue.calls.size) ? (uint32_t)repeats + 1 : 0;
    for (uint32_t i = 0; i < count && !tw__loader_gives_up(reading->loader); i++) {
        cue.time = start + i * interval;
        if (i > 0 && reading->is_cue_unique) {
            record_cue(reading, fields, entry, &cue);
        }
        tw__buffer_add(&reading->cues, &cue, sizeof cue);
    }
}

static void read_entry(tw__reading* reading, const tw__yaml* entry, uint32_t index) {
    tw__fields fields;
    tw__fields_read(reading, "entry", entry, &fields);
    if (entry->kind == TW__YAML_MAP) {
        tw__field_require(reading, &fields, "at", "an entry");
    }
    tw__cue cue = {.time = tw__field_number(reading, &fields, "at"), .place = fields.place, .entry = index};
    record_cue(reading, &fields, entry, &cue);
    add_cues(reading, &fields, entry, cue);
}

static double time_of(tw__reading* reading, const tw__yaml* entry) {
    const uint32_t index = tw__yaml_find(entry, "at");
    const tw__key* key = tw__form_key(tw__form_named(&reading->plan->grammar, "entry"), "at");
    tw_param_value value;
    return index < entry->count && tw__read_value(reading, key, entry->items[index], &value) ? value.numbers[0] : 0;
}

void tw__read_timeline(tw__reading* reading, const tw__yaml* timeline) {
    const uint32_t count = tw__list_length(reading, timeline, "timeline");
    timed_entry* order = count > 0 ? tw__loader_take(reading->loader, count * sizeof *order) : NULL;
    if (!order) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (timed_entry){step_at(reading->plan->world.step_rate, time_of(reading, timeline->items[i])), i};
    }
    qsort(order, count, sizeof *order, compare_entries);
    for (uint32_t i = 0; i < count && !tw__loader_gives_up(reading->loader); i++) {
        read_entry(reading, timeline->items[order[i].index], order[i].index);
    }
    if (reading->cues.has_failed) {
        tw__loader_out_of_memory(reading->loader);
    } else if (reading->cues.size > 0) {
        /* Within a step the world goes by the order of adding, which must be that of the file. */
        qsort(reading->cues.bytes, reading->cues.size / sizeof(tw__cue), sizeof(tw__cue), compare_cues);
    }
    const tw__cue* cues = (const void*)reading->cues.bytes;
    for (size_t i = 0; i < reading->cues.size / sizeof *cues; i++) {
        const bool is_repeat = i > 0 && cues[i].calls.bytes == cues[i - 1].calls.bytes;
        reading->plan->timeline = tw__digest(reading->plan->timeline, &cues[i].time, sizeof cues[i].time);
        reading->plan->timeline =
            tw__digest(reading->plan->timeline, cues[i].calls.bytes, is_repeat ? 0 : cues[i].calls.size);
    }
}

void tw__install_timeline(tw__reading* reading, tw_world* world) {
    tw_world_def def;
    tw_world_stats stats;
    tw_world_get_def(world, &def, sizeof def);
    tw_world_get_stats(world, &stats, sizeof stats);
    const tw__cue* cues = (const void*)reading->cues.bytes;
    bool is_going = true;
    for (size_t i = 0; is_going && i < reading->cues.size / sizeof *cues; i++) {
        if (cues[i].calls.size > 0 && step_at(def.step_rate, cues[i].time) >= stats.step) {
            is_going = tw__accepted(reading, world, cues[i].place,
                                    tw_timeline_add(world, cues[i].time, cues[i].calls.bytes, cues[i].calls.size));
        }
    }
}
