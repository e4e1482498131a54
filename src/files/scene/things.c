/* The objects of a scene's sections. All are declared before any is read, so that they may name each other in any
 * order. */
#include "files/scene/reading.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_LIKENESS_DEPTH = 16, MAX_GROUP_NAME = 52, MAX_PREFIX = 36 };

tw__thing* tw__add_thing(tw__reading* reading, const char* table, const char* key, const char* name) {
    tw__thing* thing = tw__plan_add(reading->plan, table, key, name);
    if (!thing) {
        tw__loader_out_of_memory(reading->loader);
    }
    return thing;
}

static void declare_built_in(tw__reading* reading, const tw__form* form, tw_id id) {
    tw__draft draft = {.table = form->name};
    tw_param_value name;
    if (tw_object_get_def(reading->world, form->name, id, draft.def, form->table.def_size) < 0 ||
        tw_def_get_param(form->name, draft.def, "name", &name, NULL) < 0 || !name.text[0]) {
        return;
    }
    tw__thing* thing = tw__add_thing(reading, form->name, name.text, name.text);
    if (thing) {
        thing->def = tw__draft_keep(reading, &draft);
        thing->progress = TW__READ;
    }
}

void tw__declare_built_ins(tw__reading* reading) {
    const tw__grammar* grammar = &reading->plan->grammar;
    for (const tw__form* form = grammar->forms; form < grammar->forms + grammar->form_count; form++) {
        tw_id id = 0;
        uint32_t count = 1;
        for (uint32_t i = 0; form->table.kind == TW_TABLE_MANY; i++) {
            if (tw_object_list(reading->world, form->name, i, 1, &id, &count) < 0 || count == 0) {
                break;
            }
            declare_built_in(reading, form, id);
        }
    }
}

static bool has_control_code(const char* text) {
    while ((uint8_t)*text >= ' ') {
        text++;
    }
    return *text != 0;
}

bool tw__check_name(tw__reading* reading, const tw__yaml* name, bool is_group) {
    const int most = is_group ? MAX_GROUP_NAME : TW_NAME_SIZE - 1;
    if (has_control_code(name->text)) {
        return tw__error(reading->loader, name->place, "the name %s has a line break, a tab or another control code",
                         tw__yaml_describe(name).text);
    }
    return (name->kind == TW__YAML_SCALAR && name->text[0] && strlen(name->text) <= (size_t)most) ||
           tw__error(reading->loader, name->place, "the name is %s; it must be a text of 1 to %d bytes",
                     tw__yaml_describe(name).text, most);
}

static const tw__yaml* name_inside(const tw__yaml* node) {
    const uint32_t index = tw__yaml_find(node, "name");
    return index < node->count ? node->items[index] : NULL;
}

static tw__thing* declare(tw__reading* reading, const tw__form* form, const tw__yaml* name, const tw__yaml* node) {
    const bool is_group = tw__is_group(form, node);
    if (!tw__check_name(reading, name, is_group)) {
        return NULL;
    }
    tw__thing* thing = tw__plan_find(reading->plan, form->name, name->text);
    if (thing && thing->node) {
        tw__error(reading->loader, name->place, "there is already a %s named '%s', on line %u", form->name, thing->name,
                  thing->place.line);
        return NULL;
    }
    thing = thing ? thing : tw__add_thing(reading, form->name, name->text, name->text);
    if (thing) {
        thing->node = node;
        thing->place = name->place;
        thing->is_group = is_group;
        thing->progress = TW__DECLARED;
    }
    return thing;
}

/* "deer." for the routes of the flock "deer". A name that leaves too little room gives way to its digest. */
static tw__member_name prefix_of(const tw__thing* owner) {
    tw__member_name prefix = {{0}};
    if (owner && strlen(owner->name) <= MAX_PREFIX) {
        snprintf(prefix.text, sizeof prefix.text, "%.36s.", owner->name);
    } else if (owner) {
        snprintf(prefix.text, sizeof prefix.text, "%016" PRIx64 ".", tw__digest(0, owner->name, strlen(owner->name)));
    }
    return prefix;
}

/* An item of a list that gives no name is named for where it is, such as "obstacles.2". */
static void declare_item(tw__reading* reading, const tw__form* form, const tw__yaml* section, uint32_t index,
                         const tw__thing* owner) {
    const tw__yaml* node = section->items[index];
    const bool is_listed = section->kind == TW__YAML_LIST;
    char label[16];
    char made_up[TW_NAME_SIZE];
    snprintf(label, sizeof label, "%u", index);
    snprintf(made_up, sizeof made_up, "%.37s%.14s.%u", prefix_of(owner).text, form->section, index);
    const tw__yaml unnamed = {.place = node->place, .kind = TW__YAML_SCALAR, .text = made_up};
    const tw__yaml* inner = name_inside(node);
    const tw__yaml* name = is_listed ? (inner ? inner : &unnamed) : section->keys[index];
    if (inner && !tw__same_word(inner->text, name->text)) {
        tw__error(reading->loader, inner->place, "this %s is already named '%.64s' by its key", form->name, name->text);
    }
    tw__thing* thing = declare(reading, form, name, node);
    if (thing) {
        const char* text = is_listed ? label : name->text;
        thing->label = tw__keep(reading, text, strlen(text));
        thing->owner = owner;
    }
}

void tw__declare_section(tw__reading* reading, const tw__form* form, const tw__yaml* section, const tw__thing* owner) {
    if (section && section->kind == TW__YAML_SCALAR) {
        tw__error(reading->loader, section->place, "%s is %s; it must be a map by name, or a list", form->section,
                  tw__yaml_describe(section).text);
    }
    for (uint32_t i = 0; section && i < section->count; i++) {
        declare_item(reading, form, section, i, owner);
    }
}

/* A tree is named for its file, without the folders and the extension, and gets a number if that name is taken. */
static tw__member_name name_tree_file(const tw__plan* plan, const char* path) {
    const char* stem = path;
    for (const char* letter = path; *letter; letter++) {
        stem = *letter == '/' || *letter == '\\' ? letter + 1 : stem;
    }
    size_t length = strrchr(stem, '.') ? (size_t)(strrchr(stem, '.') - stem) : strlen(stem);
    while (length > MAX_GROUP_NAME || (length > 0 && ((uint8_t)stem[length] & 0xc0) == 0x80)) {
        length--;
    }
    tw__member_name name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)length, stem);
    for (uint32_t number = plan->tree_files.count; !name.text[0] || tw__plan_find(plan, "tree", name.text); number++) {
        snprintf(name.text + length, sizeof name.text - length, ".%u", number);
    }
    return name;
}

/* The map {file: PATH}, as if the scene had it. */
static const tw__yaml* map_of_file(tw_loader* loader, const tw__yaml* path) {
    tw__yaml* nodes = tw__loader_take(loader, 3 * sizeof *nodes);
    tw__yaml** slots = tw__loader_take(loader, 2 * sizeof *slots);
    if (!nodes || !slots) {
        return NULL;
    }
    nodes[0] = (tw__yaml){
        .place = path->place, .text = "", .kind = TW__YAML_MAP, .keys = slots, .items = slots + 1, .count = 1};
    nodes[1] = (tw__yaml){.place = path->place, .text = "file", .kind = TW__YAML_SCALAR};
    nodes[2] = *path;
    slots[0] = &nodes[1];
    slots[1] = &nodes[2];
    return nodes;
}

tw__thing* tw__declare_tree_file(tw__reading* reading, const tw__yaml* node) {
    char* path = tw__loader_copy(reading->loader, node->text, strlen(node->text));
    if (!path) {
        return NULL;
    }
    tw__tidy_path(path);
    tw__thing* tree = tw__lookup_get(&reading->plan->tree_files, path);
    if (tree) {
        return tree;
    }
    const tw__member_name name = name_tree_file(reading->plan, path);
    const tw__yaml* map = map_of_file(reading->loader, node);
    tree = map ? tw__add_thing(reading, "tree", name.text, name.text) : NULL;
    if (!tree) {
        return NULL;
    }
    tree->node = map;
    tree->place = node->place;
    return tw__lookup_put(&reading->plan->tree_files, path, tree) || tw__loader_out_of_memory(reading->loader) ? tree
                                                                                                               : NULL;
}

static void read_thing(tw__reading* reading, tw__thing* thing);

static const void* find_likeness(tw__reading* reading, const tw__fields* fields) {
    const tw__yaml* node = tw__field(fields, "like");
    tw__thing* other = node ? tw__read_thing_name(reading, fields->form->name, node) : NULL;
    other = other && other->group ? other->group : other;
    if (other && other->progress == TW__DECLARED && reading->depth < MAX_LIKENESS_DEPTH) {
        read_thing(reading, other);
    }
    if (other && !tw__thing_latest_def(other)) {
        tw__error(reading->loader, node->place, "'like' leads in a circle, or through more than %d later objects",
                  MAX_LIKENESS_DEPTH);
    }
    return other ? tw__thing_latest_def(other) : NULL;
}

void tw__start_object(tw__reading* reading, const tw__fields* fields, const void* built_in, tw__draft* draft) {
    const void* likeness = find_likeness(reading, fields);
    tw__draft_start(draft, fields->form->name, likeness ? likeness : built_in);
    tw_param_value kind;
    if (!likeness && strcmp(draft->table, "flock") == 0 && tw__field_value(reading, fields, "kind", &kind)) {
        tw_flock_def_preset((void*)draft->def, sizeof(tw_flock_def), (uint32_t)kind.numbers[0]);
    }
}

void tw__read_object(tw__reading* reading, const tw__fields* fields, const tw__thing* thing, bool is_new,
                     tw__draft* draft) {
    if (is_new && tw__form_key(fields->form, "group")) {
        tw__draft_set_text(reading, draft, fields->place, "group", thing->name);
    }
    if (is_new && thing->owner) {
        tw__draft_set(reading, draft, fields->place, thing->owner->table,
                      &(tw_param_value){.integer = tw__thing_id(thing->owner, 0)});
    }
    tw__read_shorthands(reading, fields, is_new, draft);
    tw__draft_read(reading, draft, fields);
    /* The name is the thing's, whatever its letter case here, and is never among the changes. */
    tw_param_value name = {.count = 0};
    snprintf(name.text, sizeof name.text, "%s", thing->name);
    tw_def_set_param(draft->table, draft->def, "name", &name, NULL);
}

static void declare_inner_sections(tw__reading* reading, const tw__fields* fields, const tw__thing* thing) {
    for (uint32_t i = 0; i < fields->form->key_count; i++) {
        const tw__key* key = &fields->form->keys[i];
        if (key->type == TW__KEY_OBJECTS && fields->values[i]) {
            tw__declare_section(reading, tw__form_named(&reading->plan->grammar, key->refers), fields->values[i],
                                thing);
        }
    }
}

static void read_thing(tw__reading* reading, tw__thing* thing) {
    uint32_t index = 0;
    const tw__thing* group = tw__plan_find_group(reading->plan, thing->table, thing->name, &index);
    if (group) {
        tw__error(reading->loader, thing->place, "the name '%s' is that of a member of the group '%s'", thing->name,
                  group->name);
    }
    thing->progress = TW__READING;
    reading->depth++;
    tw__fields fields;
    tw__draft draft;
    tw__fields_read(reading, thing->table, thing->node, &fields);
    tw__start_object(reading, &fields, thing->def, &draft);
    tw__read_object(reading, &fields, thing, true, &draft);
    if (thing->is_group) {
        tw__read_members(reading, &fields, &draft, thing);
    }
    reading->plan->lists[thing->form->index].object_count += tw__thing_count(thing);
    thing->def = tw__draft_keep(reading, &draft);
    thing->progress = TW__READ;
    reading->depth--;
    tw__read_extras(reading, &fields, thing, &thing->deeds);
    declare_inner_sections(reading, &fields, thing);
}

void tw__read_things(tw__reading* reading, const tw__form* form) {
    const tw__lookup* things = &reading->plan->things;
    /* Reading one may declare others, which join the end. */
    for (uint32_t i = 0; i < things->count && !tw__loader_gives_up(reading->loader); i++) {
        tw__thing* thing = things->entries[i].value;
        if (thing->progress == TW__DECLARED && (!form || thing->form == form)) {
            read_thing(reading, thing);
        }
    }
}
