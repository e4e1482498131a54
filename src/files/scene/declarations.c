/* The objects of a scene's sections. All are declared before any is read, so that they may name each other in any
 * order. */
#include "files/scene/reader.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MAX_LIKE_DEPTH = 16, MAX_GROUP_NAME = 52, MAX_PREFIX = 36 };

tw__declaration* tw__add_declaration(tw__scene_reader* reader, const char* table, const char* key, const char* name) {
    tw__declaration* declaration = tw__plan_add(reader->plan, table, key, name);
    if (!declaration) {
        tw__loader_out_of_memory(reader->loader);
    }
    return declaration;
}

static void declare_built_in(tw__scene_reader* reader, const tw__form* form, tw_id id) {
    tw__def_draft draft = {.table = form->name};
    tw_param_value name;
    if (tw_object_get_def(reader->world, form->name, id, draft.def, form->table.def_size) < 0 ||
        tw_def_get_param(form->name, draft.def, "name", &name, NULL) < 0 || !name.text[0]) {
        return;
    }
    tw__declaration* declaration = tw__add_declaration(reader, form->name, name.text, name.text);
    if (declaration) {
        declaration->def = tw__draft_keep(reader, &draft);
        declaration->progress = TW__READ;
    }
}

void tw__declare_built_ins(tw__scene_reader* reader) {
    const tw__grammar* grammar = &reader->plan->grammar;
    for (const tw__form* form = grammar->forms; form < grammar->forms + grammar->form_count; form++) {
        tw_id id = 0;
        uint32_t count = 1;
        for (uint32_t i = 0; form->table.kind == TW_TABLE_MANY; i++) {
            if (tw_object_list(reader->world, form->name, i, 1, &id, &count) < 0 || count == 0) {
                break;
            }
            declare_built_in(reader, form, id);
        }
    }
}

static bool has_control_code(const char* text) {
    while ((uint8_t)*text >= ' ') {
        text++;
    }
    return *text != 0;
}

bool tw__check_name(tw__scene_reader* reader, const tw__yaml* name, bool is_group) {
    const int most = is_group ? MAX_GROUP_NAME : TW_NAME_SIZE - 1;
    if (has_control_code(name->text)) {
        return tw__error(reader->loader, name->place, "the name %s has a line break, a tab or another control code",
                         tw__yaml_describe(name).text);
    }
    return (name->kind == TW__YAML_SCALAR && name->text[0] && strlen(name->text) <= (size_t)most) ||
           tw__error(reader->loader, name->place, "the name is %s; it must be a text of 1 to %d bytes",
                     tw__yaml_describe(name).text, most);
}

static const tw__yaml* name_inside(const tw__yaml* node) {
    const uint32_t index = tw__yaml_find(node, "name");
    return index < node->count ? node->items[index] : NULL;
}

/* Adds up the objects that a section asks for, so that too many are refused before any is placed. */
static void count_declared(tw__scene_reader* reader, const tw__form* form, const tw__yaml* node, bool is_group) {
    const uint32_t listed = tw__yaml_find(node, "positions");
    const uint32_t counted = tw__yaml_find(node, "count");
    tw_param_value count = {.numbers = {!is_group}};
    if (is_group && listed < node->count) {
        count.numbers[0] = node->items[listed]->count;
    } else if (is_group && counted < node->count &&
               !tw__read_value(reader, tw__form_key(form, "count"), node->items[counted], &count)) {
        return;
    }
    uint64_t* total = &reader->plan->lists[form->index].declared_count;
    const bool was_within = *total <= form->table.limit;
    *total += (uint64_t)count.numbers[0];
    if (was_within && *total > form->table.limit) {
        tw__error_of(reader->loader, TW_ERROR_LIMIT, node->place, "with this %s there are more than %u %s",
                     is_group ? "count" : form->name, form->table.limit, form->section);
    }
}

static tw__declaration* declare(tw__scene_reader* reader, const tw__form* form, const tw__yaml* name,
                                const tw__yaml* node) {
    const bool is_group = tw__is_group(form, node);
    if (!tw__check_name(reader, name, is_group)) {
        return NULL;
    }
    tw__declaration* declaration = tw__plan_find(reader->plan, form->name, name->text);
    if (declaration && declaration->node) {
        tw__error(reader->loader, name->place, "there is already a %s named '%s', on line %u", form->name,
                  declaration->name, declaration->place.line);
        return NULL;
    }
    if (!declaration) {
        count_declared(reader, form, node, is_group);
        declaration = tw__add_declaration(reader, form->name, name->text, name->text);
    }
    if (declaration) {
        declaration->node = node;
        declaration->place = name->place;
        declaration->is_group = is_group;
        declaration->progress = TW__DECLARED;
    }
    return declaration;
}

/* "deer." for the routes of the flock "deer". A name that leaves too little room gives way to its digest. */
static tw__member_name prefix_of(const tw__declaration* owner) {
    tw__member_name prefix = {{0}};
    if (owner && strlen(owner->name) <= MAX_PREFIX) {
        snprintf(prefix.text, sizeof prefix.text, "%.36s.", owner->name);
    } else if (owner) {
        snprintf(prefix.text, sizeof prefix.text, "%016" PRIx64 ".", tw__digest(0, owner->name, strlen(owner->name)));
    }
    return prefix;
}

/* An item of a list that gives no name is named for where it is, such as "obstacles.2". */
static void declare_item(tw__scene_reader* reader, const tw__form* form, const tw__yaml* section, uint32_t index,
                         const tw__declaration* owner) {
    const tw__yaml* node = section->items[index];
    const bool is_listed = section->kind == TW__YAML_LIST;
    char label[16];
    char made_up[TW_NAME_SIZE];
    snprintf(label, sizeof label, "%u", index);
    snprintf(made_up, sizeof made_up, "%.37s%.14s.%u", prefix_of(owner).text, form->section, index);
    const tw__yaml unnamed = {.place = node->place, .kind = TW__YAML_SCALAR, .text = made_up};
    const tw__yaml* inner = name_inside(node);
    const tw__yaml* name = is_listed ? (inner ? inner : &unnamed) : section->keys[index];
    if (inner && !tw__is_same_name(inner->text, name->text)) {
        tw__error(reader->loader, inner->place, "this %s is already named '%.64s' by its key", form->name, name->text);
    }
    tw__declaration* declaration = declare(reader, form, name, node);
    if (declaration) {
        const char* text = is_listed ? label : name->text;
        declaration->label = tw__keep(reader, text, strlen(text));
        declaration->owner = owner;
        declaration->is_unnamed = name == &unnamed;
    }
}

static double elevation_of(const tw__yaml* floor) {
    const uint32_t index = tw__yaml_find(floor, "elevation");
    double elevation = 0;
    const bool is_plain = index < floor->count && tw__yaml_find(floor, "layer") == floor->count &&
                          tw__read_decimal(floor->items[index]->text, &elevation);
    return is_plain ? elevation : (double)NAN;
}

/* Floors take their layers from the lowest up, and a YAML library may have sorted a map of them by name. */
static void order_floors(const tw__yaml* section, uint32_t* order) {
    for (uint32_t i = 0; i < section->count; i++) {
        uint32_t place = i;
        for (; place > 0 && elevation_of(section->items[order[place - 1]]) > elevation_of(section->items[i]); place--) {
            order[place] = order[place - 1];
        }
        order[place] = i;
    }
}

void tw__declare_section(tw__scene_reader* reader, const tw__form* form, const tw__yaml* section,
                         const tw__declaration* owner) {
    if (section && section->kind == TW__YAML_SCALAR) {
        tw__error(reader->loader, section->place, "%s is %s; it must be a map by name, or a list", form->section,
                  tw__yaml_describe(section).text);
    }
    uint32_t order[TW_MAX_LAYERS];
    const bool are_floors = section && section->count < TW_MAX_LAYERS && strcmp(form->name, "floor") == 0;
    if (are_floors) {
        order_floors(section, order);
    }
    for (uint32_t i = 0; section && i < section->count; i++) {
        declare_item(reader, form, section, are_floors ? order[i] : i, owner);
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

tw__declaration* tw__declare_tree_file(tw__scene_reader* reader, const tw__yaml* node) {
    char* path = tw__loader_copy(reader->loader, node->text, strlen(node->text));
    if (!path) {
        return NULL;
    }
    tw__tidy_path(path);
    tw__declaration* tree = tw__lookup_get(&reader->plan->tree_files, path);
    if (tree) {
        return tree;
    }
    const tw__member_name name = name_tree_file(reader->plan, path);
    const tw__yaml* map = map_of_file(reader->loader, node);
    tree = map ? tw__add_declaration(reader, "tree", name.text, name.text) : NULL;
    if (!tree) {
        return NULL;
    }
    tree->node = map;
    tree->place = node->place;
    return tw__lookup_put(&reader->plan->tree_files, path, tree) || tw__loader_out_of_memory(reader->loader) ? tree
                                                                                                             : NULL;
}

static void read_declaration(tw__scene_reader* reader, tw__declaration* declaration);

static const void* find_base_def(tw__scene_reader* reader, const tw__fields* fields) {
    const tw__yaml* node = tw__field(fields, "like");
    tw__declaration* other = node ? tw__read_object_name(reader, fields->form->name, node) : NULL;
    other = other && other->group ? other->group : other;
    if (other && other->progress == TW__DECLARED && reader->depth < MAX_LIKE_DEPTH) {
        read_declaration(reader, other);
    }
    if (other && !tw__latest_def(other)) {
        tw__error(reader->loader, node->place, "'like' leads in a circle, or through more than %d later objects",
                  MAX_LIKE_DEPTH);
    }
    return other ? tw__latest_def(other) : NULL;
}

void tw__start_object(tw__scene_reader* reader, const tw__fields* fields, const void* built_in, tw__def_draft* draft) {
    const void* base = find_base_def(reader, fields);
    tw__draft_start(draft, fields->form->name, base ? base : built_in);
    tw_param_value kind;
    if (!base && strcmp(draft->table, "flock") == 0 && tw__field_value(reader, fields, "kind", &kind)) {
        tw_flock_def_preset((void*)draft->def, sizeof(tw_flock_def), (uint32_t)kind.numbers[0]);
    }
}

void tw__read_object(tw__scene_reader* reader, const tw__fields* fields, const tw__declaration* declaration,
                     bool is_new, tw__def_draft* draft) {
    if (is_new && tw__form_key(fields->form, "group")) {
        tw__draft_set_text(reader, draft, fields->place, "group", declaration->name);
    }
    if (is_new && declaration->owner) {
        tw__draft_set(reader, draft, fields->place, declaration->owner->table,
                      &(tw_param_value){.integer = tw__declared_id(declaration->owner, 0)});
    }
    tw__read_shorthands(reader, fields, is_new, draft);
    tw__draft_read(reader, draft, fields);
    /* The name is the declaration's, whatever its letter case here, and is never among the changes. */
    tw_param_value name = {.count = 0};
    snprintf(name.text, sizeof name.text, "%s", declaration->name);
    tw_def_set_param(draft->table, draft->def, "name", &name, NULL);
}

static void declare_inner_sections(tw__scene_reader* reader, const tw__fields* fields,
                                   const tw__declaration* declaration) {
    for (uint32_t i = 0; i < fields->form->key_count; i++) {
        const tw__key* key = &fields->form->keys[i];
        if (key->type == TW__KEY_OBJECTS && fields->values[i]) {
            tw__declare_section(reader, tw__form_named(&reader->plan->grammar, key->refers), fields->values[i],
                                declaration);
        }
    }
}

static void read_declaration(tw__scene_reader* reader, tw__declaration* declaration) {
    uint32_t index = 0;
    const tw__declaration* group = tw__plan_find_group(reader->plan, declaration->table, declaration->name, &index);
    if (group) {
        tw__error(reader->loader, declaration->place, "the name '%s' is that of a member of the group '%s'",
                  declaration->name, group->name);
    }
    declaration->progress = TW__READING;
    reader->depth++;
    tw__fields fields;
    tw__def_draft draft;
    tw__fields_read(reader, declaration->table, declaration->node, &fields);
    tw__start_object(reader, &fields, declaration->def, &draft);
    tw__read_object(reader, &fields, declaration, true, &draft);
    if (declaration->is_group) {
        tw__read_members(reader, &fields, &draft, declaration);
    }
    reader->plan->lists[declaration->form->index].object_count += tw__declared_count(declaration);
    declaration->def = tw__draft_keep(reader, &draft);
    declaration->progress = TW__READ;
    reader->depth--;
    tw__read_extras(reader, &fields, declaration, &declaration->setup_calls);
    declare_inner_sections(reader, &fields, declaration);
}

void tw__read_declarations(tw__scene_reader* reader, const tw__form* form) {
    const tw__lookup* declarations = &reader->plan->declarations;
    /* Reading one may declare others, which join the end. */
    for (uint32_t i = 0; i < declarations->count && !tw__loader_gives_up(reader->loader); i++) {
        tw__declaration* declaration = declarations->entries[i].value;
        if (declaration->progress == TW__DECLARED && (!form || declaration->form == form)) {
            read_declaration(reader, declaration);
        }
    }
}
