/* The keys of objects that are not rows: shorthands that set rows, and keys that make calls of their own. */
#include "files/scene/reader.h"
#include "files/tree/tree.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_POSE_SIZE = 1 << 30, MAX_BLOB_SIZE = 64 << 20, MAX_MODELS = 64 };

static void set_number(tw__scene_reader* reader, tw__def_draft* draft, tw__location place, const char* row,
                       double number) {
    tw__draft_set_numbers(reader, draft, place, row, &number, 1);
}

/* Reads the one of some keys that is given, and gives its place among them. With none, that is `count`. */
static uint32_t read_one_of(tw__scene_reader* reader, const tw__fields* fields, const char* const* keys, uint32_t count,
                            tw_param_value* value) {
    uint32_t found = count;
    for (uint32_t i = 0; i < count; i++) {
        const tw__yaml* node = tw__field(fields, keys[i]);
        if (node && found < count) {
            tw__error(reader->loader, node->place, "this has both %s and %s; it takes one", keys[found], keys[i]);
        } else if (node && tw__field_value(reader, fields, keys[i], value)) {
            found = i;
        }
    }
    return found;
}

/* Turns two corners into their center, and the vector from there to the second. A single point stays as it is. */
static void center_corners(tw_param_value* value) {
    for (int axis = 0; value->count == 6 && axis < 3; axis++) {
        value->numbers[axis] = (value->numbers[axis] + value->numbers[axis + 3]) / 2;
        value->numbers[axis + 3] -= value->numbers[axis];
    }
}

static void read_obstacle_shape(tw__scene_reader* reader, const tw__fields* fields, tw__def_draft* draft) {
    static const char* const kinds[] = {"sphere", "capsule", "box"};
    tw_param_value value;
    const uint32_t kind = read_one_of(reader, fields, kinds, TW__LENGTH(kinds), &value);
    if (kind < TW__LENGTH(kinds)) {
        const tw__location place = tw__field(fields, kinds[kind])->place;
        double* numbers = value.numbers;
        center_corners(&value);
        for (int axis = 3; kind == TW_OBSTACLE_BOX && axis < 6; axis++) {
            numbers[axis] = fabs(numbers[axis]);
        }
        set_number(reader, draft, place, "kind", kind);
        tw__draft_set_numbers(reader, draft, place, "position", numbers, 3);
        tw__draft_set_numbers(reader, draft, place, "half_size", numbers + 3, 3);
    }
}

/* A flock may give both shapes if `spawn.shape` chooses between them. */
static void read_spawn_shape(tw__scene_reader* reader, const tw__fields* fields, bool is_new, tw__def_draft* draft) {
    static const char* const shapes[] = {"spawn.sphere", "spawn.box"};
    tw_param_value value;
    uint32_t first = 0;
    uint32_t count = TW__LENGTH(shapes);
    if (tw__field_value(reader, fields, "spawn.shape", &value)) {
        first = value.numbers[0] == TW_SPAWN_BOX;
        count = value.numbers[0] != TW_SPAWN_HOME;
    }
    const uint32_t found = read_one_of(reader, fields, shapes + first, count, &value);
    if (found < count) {
        set_number(reader, draft, fields->place, "spawn.shape", first + found == 0 ? TW_SPAWN_SPHERE : TW_SPAWN_BOX);
        center_corners(&value);
        if (is_new) {
            tw__draft_set_numbers(reader, draft, fields->place, "home", value.numbers, 3);
        }
    }
}

void tw__read_shorthands(tw__scene_reader* reader, const tw__fields* fields, bool is_new, tw__def_draft* draft) {
    if (strcmp(draft->table, "obstacle") == 0) {
        read_obstacle_shape(reader, fields, draft);
    } else if (strcmp(draft->table, "flock") == 0) {
        read_spawn_shape(reader, fields, is_new, draft);
    } else if (strcmp(draft->table, "floor") == 0 && is_new && !tw__field(fields, "layer")) {
        const uint64_t floors_before = reader->plan->lists[fields->form->index].object_count;
        set_number(reader, draft, fields->place, "layer", (double)floors_before + 1);
    }
}

static bool read_vector(const tw__yaml* node, tw_value* value) {
    bool is_vector = node->kind == TW__YAML_LIST && node->count == 3;
    for (uint32_t axis = 0; is_vector && axis < 3; axis++) {
        is_vector = tw__read_decimal(node->items[axis]->text, &value->vector[axis]);
    }
    return is_vector;
}

/* Quotes make a text of what would be a number or a truth value, and a tag gives the type outright. */
static bool read_entry_value(tw__scene_reader* reader, const tw__yaml* node, tw_value* value) {
    memset(value, 0, sizeof *value);
    if (read_vector(node, value)) {
        value->type = TW_VALUE_VECTOR;
        return true;
    }
    if (node->kind != TW__YAML_SCALAR) {
        return tw__error(reader->loader, node->place,
                         "this is %s; it must be a number, true or false, a text or [x, y, z]",
                         tw__yaml_describe(node).text);
    }
    const bool is_truth = tw__is_same_name(node->text, "true") || tw__is_same_name(node->text, "false");
    if (node->tag == TW__YAML_TRUTH || (is_truth && !node->is_quoted && node->tag == TW__YAML_UNTAGGED)) {
        tw_param_value truth;
        const bool is_read = tw__read_value(reader, &(tw__key){.name = "this", .type = TW_PARAM_BOOL}, node, &truth);
        value->type = TW_VALUE_BOOL;
        value->number = truth.numbers[0];
        return is_read;
    }
    uint32_t type = node->is_quoted ? TW_VALUE_TEXT : TW_VALUE_NONE;
    if (node->tag == TW__YAML_REAL || node->tag == TW__YAML_INTEGER) {
        type = node->tag == TW__YAML_REAL ? TW_VALUE_REAL : TW_VALUE_INTEGER;
    }
    tw_error error;
    return tw_value_parse(node->text, type, value, &error) == TW_OK ||
           tw__error(reader->loader, node->place, "%s", error.message);
}

/* The value of an entry, and then the items if it is a queue, for you to free. There are none if one is wrong. */
static tw_value* read_entry(tw__scene_reader* reader, const tw__yaml* node, uint32_t* out_count) {
    const bool is_queue = node->kind == TW__YAML_MAP && node->count == 1 && tw__yaml_find(node, "queue") == 0;
    *out_count = 1 + (is_queue ? tw__list_length(reader, node->items[0], "queue") : 0);
    tw_value* values = calloc(*out_count, sizeof *values);
    bool is_good = values || tw__loader_out_of_memory(reader->loader);
    if (values && is_queue) {
        values->type = TW_VALUE_QUEUE;
    } else if (values && node->kind != TW__YAML_EMPTY) {
        is_good = read_entry_value(reader, node, values);
    }
    for (uint32_t i = 1; values && is_good && i < *out_count; i++) {
        is_good = read_entry_value(reader, node->items[0]->items[i - 1], &values[i]);
    }
    *out_count = is_good ? *out_count : 0;
    return values;
}

/* Writes an entry for each object of a declaration in turn, and gives its digest. */
static uint64_t write_entry(tw__scene_reader* reader, const tw__declaration* declaration, const char* key,
                            const tw__yaml* node) {
    uint32_t count = 0;
    tw_value* values = read_entry(reader, node, &count);
    bool is_going = true;
    for (uint32_t member = 0; is_going && member < (declaration ? tw__declared_count(declaration) : 1); member++) {
        const tw_id agent = declaration ? tw__declared_id(declaration, member) : 0;
        for (uint32_t i = 0; is_going && i < count; i++) {
            const tw_result result = i > 0 ? tw_blackboard_push(reader->world, agent, key, &values[i])
                                           : tw_blackboard_set(reader->world, agent, key, values);
            const tw__location place = (i > 0 ? node->items[0]->items[i - 1] : node)->place;
            is_going = tw__accepted(reader, reader->world, place, result) && tw__calls_have_room(reader);
        }
    }
    const uint64_t digest = tw__digest(tw__digest(0, key, strlen(key)), values, count * sizeof *values);
    free(values);
    return digest;
}

static void begin_setup_call(tw__scene_reader* reader, tw__setup_call** setup_calls) {
    if (setup_calls) {
        tw__calls_begin(reader);
    }
}

static tw__setup_call* end_setup_call(tw__scene_reader* reader, tw__setup_call** setup_calls, tw__location place,
                                      const char* key, uint64_t digest) {
    tw__setup_call* setup = setup_calls ? tw__setup_call_end(reader, setup_calls, place, digest) : NULL;
    const char* kept = setup ? tw__keep(reader, key, strlen(key)) : NULL;
    if (kept) {
        setup->key = kept;
    }
    return setup;
}

void tw__read_blackboard(tw__scene_reader* reader, const tw__yaml* node, const tw__declaration* declaration,
                         tw__setup_call** setup_calls) {
    if (node && node->kind != TW__YAML_MAP && node->kind != TW__YAML_EMPTY) {
        tw__error(reader->loader, node->place, "blackboard is %s; it must be a map of keys and values",
                  tw__yaml_describe(node).text);
        return;
    }
    for (uint32_t i = 0; node && i < node->count; i++) {
        const char* written = node->keys[i]->text;
        char key[2 * TW_NAME_SIZE];
        snprintf(key, sizeof key, "%s%.100s", declaration || strncmp(written, "world.", 6) == 0 ? "" : "world.",
                 written);
        begin_setup_call(reader, setup_calls);
        const uint64_t digest = write_entry(reader, declaration, key, node->items[i]);
        tw__setup_call* setup = end_setup_call(reader, setup_calls, node->keys[i]->place, key, digest);
        if (setup && !declaration) {
            tw__calls_begin(reader);
            tw_blackboard_set(reader->world, 0, key, &(tw_value){.type = TW_VALUE_NONE});
            tw__undo_end(reader, setup, setup->place);
        }
    }
}

static uint64_t load_pose(tw__scene_reader* reader, const tw__fields* fields, tw_id flock) {
    const float rotation = (float)tw__field_number(reader, fields, "pose_rotation");
    tw__source_file source = {0};
    if (tw__field_file(reader, fields, "pose", MAX_POSE_SIZE, &source)) {
        tw__accepted(reader, reader->world, tw__field(fields, "pose")->place,
                     tw_flock_load_pose(reader->world, flock, source.bytes, source.size, NULL, rotation));
    }
    return tw__digest(tw__digest(0, &rotation, sizeof rotation), source.bytes, source.size);
}

static uint64_t set_route_points(tw__scene_reader* reader, const tw__fields* fields, tw_id route) {
    uint32_t count = 0;
    const double* points = tw__field_points(reader, fields, "points", &count);
    if (points) {
        tw__accepted(reader, reader->world, tw__field(fields, "points")->place,
                     tw_route_set_points(reader->world, route, points, count));
    }
    return tw__digest(1, points, points ? 3 * sizeof *points * count : 0);
}

static bool bake_tree(tw__scene_reader* reader, const tw__fields* fields, tw__buffer* blob) {
    const tw__yaml* file = tw__field(fields, "file");
    const tw__yaml* listed = tw__field(fields, "models");
    const char* models[MAX_MODELS];
    if (tw__item_count(listed) > MAX_MODELS) {
        return tw__error(reader->loader, listed->place, "a tree may have at most %d models", MAX_MODELS);
    }
    for (uint32_t i = 0; i < tw__item_count(listed); i++) {
        models[i] = tw__item_at(listed, i)->text;
    }
    tw_param_value main_tree;
    const bool has_main = tw__field_value(reader, fields, "main", &main_tree);
    const bool allows_unknown = tw__field_number(reader, fields, "allow_unknown") != 0;
    const tw__location from = {reader->path, file->place.line, file->place.column};
    return tw__tree_bake(reader->loader, &from, file->text, has_main ? main_tree.text : NULL, models,
                         tw__item_count(listed), allows_unknown, blob);
}

static uint64_t load_tree(tw__scene_reader* reader, const tw__fields* fields, tw_id tree) {
    const tw__yaml* file = tw__field(fields, "file");
    const bool is_xml = tw__has_suffix(file->text, ".xml") || tw__has_suffix(file->text, ".btproj");
    tw__buffer blob = {0};
    tw__source_file source = {0};
    uint64_t digest = 0;
    if (is_xml ? bake_tree(reader, fields, &blob) : tw__field_file(reader, fields, "file", MAX_BLOB_SIZE, &source)) {
        const tw__calls baked = is_xml ? (tw__calls){blob.bytes, blob.size} : (tw__calls){source.bytes, source.size};
        tw__accepted(reader, reader->world, file->place,
                     tw_tree_replace_baked(reader->world, tree, baked.bytes, baked.size));
        digest = tw__digest(0, baked.bytes, baked.size);
    }
    tw__buffer_free(&blob);
    return digest;
}

/* Each call gives a digest of what it has read. */
static const struct {
    const char* table;
    const char* key;
    uint64_t (*call)(tw__scene_reader* reader, const tw__fields* fields, tw_id object);
} calling_keys[] = {
    {"flock", "pose", load_pose},
    {"route", "points", set_route_points},
    {"tree", "file", load_tree},
};

static bool require_name(tw__scene_reader* reader, const tw__fields* fields, const tw__declaration* declaration,
                         const char* key) {
    return declaration->name[0] ||
           tw__error(reader->loader, fields->place, "to have %s, the %s needs a name", key, declaration->table);
}

void tw__read_extras(tw__scene_reader* reader, const tw__fields* fields, const tw__declaration* declaration,
                     tw__setup_call** setup_calls) {
    if (strcmp(declaration->table, "tree") == 0) {
        tw__field_require(reader, fields, "file", "a tree");
    }
    if (tw__field(fields, "pose_rotation")) {
        tw__field_require(reader, fields, "pose", "pose_rotation");
    }
    for (uint32_t i = 0; i < TW__LENGTH(calling_keys); i++) {
        const bool applies = strcmp(calling_keys[i].table, declaration->table) == 0;
        const tw__yaml* node = applies ? tw__field(fields, calling_keys[i].key) : NULL;
        if (node && require_name(reader, fields, declaration, calling_keys[i].key)) {
            begin_setup_call(reader, setup_calls);
            const uint64_t digest = calling_keys[i].call(reader, fields, tw__declared_id(declaration, 0));
            end_setup_call(reader, setup_calls, node->place, calling_keys[i].key, digest);
        }
    }
    const tw__yaml* blackboard = tw__field(fields, "blackboard");
    if (blackboard && require_name(reader, fields, declaration, "a blackboard")) {
        tw__read_blackboard(reader, blackboard, declaration, setup_calls);
    }
}
