/* What an entry of the timeline can do. Each action makes its calls into the open journal. */
#include "files/scene/reader.h"

#include <string.h>

static bool accepted(tw__scene_reader* reader, tw__location place, tw_result result) {
    return tw__accepted(reader, reader->world, place, result);
}

/* A change to one member is recorded in its group, but does not become the group's latest definition. */
static void remember_def(tw__scene_reader* reader, tw__declaration* declaration, const tw__def_draft* draft) {
    const void* latest = tw__latest_def(declaration);
    tw__add_later_def(reader, declaration->group ? declaration->group : declaration, tw__draft_keep(reader, draft));
    if (declaration->group) {
        tw__add_later_def(reader, declaration->group, latest);
    }
}

/* A declaration for an object that the timeline makes. Null, reported, if its name is bad. */
static tw__declaration* add_scheduled(tw__scene_reader* reader, const char* table, const tw__yaml* name,
                                      bool is_group) {
    if (name && !tw__check_name(reader, name, is_group)) {
        return NULL;
    }
    tw__declaration* declaration = NULL;
    const tw__declaration* removed = name ? tw__plan_find(reader->plan, table, name->text) : NULL;
    if (name && !removed) {
        declaration = tw__add_declaration(reader, table, name->text, name->text);
    } else {
        const tw__declaration blank = {
            .table = table, .name = removed ? removed->name : "", .key = removed ? removed->key : ""};
        declaration = tw__keep(reader, &blank, sizeof blank);
    }
    if (declaration && removed) {
        tw__declaration* first = tw__lookup_get(&reader->plan->declarations, removed->key);
        first->successor = declaration;
        first->is_replaced = true;
    }
    if (declaration) {
        declaration->is_group = is_group;
        declaration->progress = TW__INSTALLED;
    }
    return declaration;
}

static void create_object(tw__scene_reader* reader, const tw__fields* fields, const tw__yaml* node) {
    const tw__form* form = fields->form;
    tw__def_draft draft;
    tw__start_object(reader, fields, NULL, &draft);
    tw__declaration* declaration =
        add_scheduled(reader, form->name, tw__field(fields, "name"), tw__is_group(form, node));
    if (!declaration) {
        return;
    }
    declaration->form = form;
    declaration->place = fields->place;
    tw__read_object(reader, fields, declaration, true, &draft);
    if (declaration->is_group) {
        tw__read_members(reader, fields, &draft, declaration);
    }
    reader->plan->lists[form->index].object_count += !tw__is_removable(form->name);
    remember_def(reader, declaration, &draft);
    bool is_going = true;
    for (uint32_t i = 0; is_going && i < tw__declared_count(declaration); i++) {
        tw__draft_member(reader, &draft, declaration, i);
        const tw_result result = declaration->name[0] ? tw_object_put(reader->world, form->name, draft.def, NULL, NULL)
                                                      : tw_object_create(reader->world, form->name, draft.def, NULL);
        is_going = accepted(reader, fields->place, result) && tw__calls_have_room(reader);
    }
    tw__read_extras(reader, fields, declaration, NULL);
}

static void change_object(tw__scene_reader* reader, const tw__fields* fields, const tw__yaml* node,
                          tw__declaration* declaration) {
    if (tw__field(fields, "like") || tw__is_group(fields->form, node)) {
        tw__error(reader->loader, fields->place,
                  "the %s '%s' exists by now, so it takes no like, count, spawn or positions; remove it first",
                  declaration->table, declaration->name);
        return;
    }
    tw__def_draft draft;
    tw__draft_start(&draft, declaration->table, tw__latest_def(declaration));
    tw__read_object(reader, fields, declaration, false, &draft);
    if (!tw__may_have_ended(declaration)) {
        tw__fields_refuse_fixed(reader, fields);
    }
    remember_def(reader, declaration, &draft);
    bool is_going = draft.names[0] || tw__may_have_ended(declaration);
    for (uint32_t i = 0; is_going && i < tw__declared_count(declaration); i++) {
        const tw_id id = tw__declared_id(declaration, i);
        const tw_result result = tw__may_have_ended(declaration)
                                     ? tw_object_put(reader->world, declaration->table, draft.def, draft.names, NULL)
                                     : tw_object_set_def(reader->world, declaration->table, id, draft.def, draft.names);
        is_going = accepted(reader, fields->place, result) && tw__calls_have_room(reader);
    }
    tw__read_extras(reader, fields, declaration, NULL);
}

static void put_object(tw__scene_reader* reader, const tw__fields* fields, const tw__yaml* node) {
    const tw__yaml* routes = tw__field(fields, "routes");
    if (routes) {
        tw__error(reader->loader, routes->place, "in the timeline a route is an action: route: {name, flock, points}");
        return;
    }
    const tw__yaml* name = tw__field(fields, "name");
    tw__declaration* declaration = name ? tw__find_declaration(reader, fields->form->name, name->text) : NULL;
    if (declaration && !declaration->is_removed && tw__latest_def(declaration)) {
        change_object(reader, fields, node, declaration);
    } else {
        create_object(reader, fields, node);
    }
}

static void remove_object(tw__scene_reader* reader, const char* table, const tw__yaml* node) {
    tw__declaration* declaration = tw__read_object_name(reader, table, node);
    bool is_going = declaration != NULL;
    for (uint32_t i = 0; is_going && i < tw__declared_count(declaration); i++) {
        declaration->is_removed = true;
        is_going =
            accepted(reader, node->place, tw_object_destroy(reader->world, table, tw__declared_id(declaration, i))) &&
            tw__calls_have_room(reader);
    }
}

static void change_single(tw__scene_reader* reader, const tw__fields* fields, const char* table) {
    tw__declaration* single = tw__plan_find(reader->plan, table, "");
    if (!single) {
        return;
    }
    tw__def_draft draft;
    tw__draft_start(&draft, table, tw__latest_def(single));
    tw__read_single(reader, fields, &draft);
    if (draft.names[0] && tw__form_key(fields->form, "blend") && !tw__field(fields, "blend")) {
        tw__draft_set_numbers(reader, &draft, fields->place, "blend", &(double){0}, 1);
    }
    if (draft.names[0]) {
        accepted(reader, fields->place, tw_object_set_def(reader->world, table, 0, draft.def, draft.names));
        remember_def(reader, single, &draft);
    }
}

static void change_singles(tw__scene_reader* reader, const tw__fields* fields) {
    tw__fields_refuse_fixed(reader, fields);
    for (const tw__declaration* single = reader->plan->singles.first; single; single = single->next) {
        change_single(reader, fields, single->table);
    }
    if (tw__field(fields, "heightmap")) {
        tw__read_heights(reader, fields);
    } else if (tw__field(fields, "height_range")) {
        tw__field_require(reader, fields, "heightmap", "a new height_range");
    }
}

/* Ignites burnables with a fire's definition, or douses them if that is null. */
static void act_on_burnables(tw__scene_reader* reader, const tw__fields* fields, const tw_fire_def* fire) {
    const tw__yaml* name = tw__field(fields, "burnable");
    const tw__declaration* declaration = tw__read_object_name(reader, "burnable", name);
    const float wet_time = fire ? 0 : (float)tw__field_number(reader, fields, "wet_time");
    bool is_going = declaration != NULL;
    if (tw__has_outline(fields)) {
        is_going =
            tw__error(reader->loader, name->place, "%s takes a burnable or a shape, not both", fields->form->name);
    } else if (declaration && declaration->is_group && fire && fire->name[0]) {
        is_going =
            tw__error(reader->loader, name->place, "each member of a group starts its own fire, so it has no name");
    }
    for (uint32_t i = 0; is_going && i < tw__declared_count(declaration); i++) {
        const tw_id id = tw__declared_id(declaration, i);
        const tw_result result =
            fire ? tw_burnable_ignite(reader->world, id, fire, NULL) : tw_burnable_douse(reader->world, id, wet_time);
        is_going = accepted(reader, name->place, result) && tw__calls_have_room(reader);
    }
}

static void ignite(tw__scene_reader* reader, const tw__fields* fields) {
    const tw__yaml* name = tw__field(fields, "name");
    tw__declaration* fire = name ? tw__plan_find(reader->plan, "fire", name->text) : NULL;
    fire = fire ? fire : add_scheduled(reader, "fire", name, false);
    tw__def_draft draft;
    tw__draft_start(&draft, "fire", NULL);
    tw__draft_read(reader, &draft, fields);
    tw_fire_def def;
    memcpy(&def, draft.def, sizeof def);
    snprintf(def.name, sizeof def.name, "%s", fire ? fire->name : "");
    if (tw__field(fields, "burnable")) {
        act_on_burnables(reader, fields, &def);
        return;
    }
    tw__outline outline;
    bool is_going = tw__read_outline(reader, fields, &outline) && fire;
    /* The further legs of a line join the fire by its name, so that it has one id and one set of limits. */
    if (is_going && !name && outline.leg_count > 1) {
        snprintf(def.name, sizeof def.name, "timeline.%u@%s", reader->scheduled->entry,
                 tw__write_decimal(reader->scheduled->time, 14).text);
        reader->has_timed_name = true;
    }
    for (uint32_t i = 0; is_going && i < outline.leg_count; i++) {
        const tw_shape shape = tw__outline_leg(&outline, i);
        const tw_result result = i > 0 ? tw_fire_extend(reader->world, tw_id_from_name(def.name), &shape, def.heat)
                                       : tw_fire_ignite(reader->world, &shape, &def, NULL);
        is_going = accepted(reader, outline.place, result);
    }
}

static void limit_fire(tw__scene_reader* reader, const tw__fields* fields) {
    tw__def_draft draft;
    tw__draft_start(&draft, "fire", NULL);
    tw__draft_read(reader, &draft, fields);
    const tw__declaration* fire = tw__field_require(reader, fields, "fire", "limit")
                                      ? tw__read_object_name(reader, "fire", tw__field(fields, "fire"))
                                      : NULL;
    if (fire) {
        accepted(reader, fields->place,
                 tw_object_set_def(reader->world, "fire", tw__declared_id(fire, 0), draft.def, draft.names));
    }
}

static tw_result extend(tw__scene_reader* reader, const tw__fields* fields, const tw_shape* shape) {
    tw_param_value fire;
    const float heat = (float)tw__field_number(reader, fields, "heat");
    const bool has_fire =
        tw__field_require(reader, fields, "fire", "extend") && tw__field_value(reader, fields, "fire", &fire);
    return has_fire ? tw_fire_extend(reader->world, fire.integer, shape, heat) : TW_OK;
}

static tw_result douse(tw__scene_reader* reader, const tw__fields* fields, const tw_shape* shape) {
    const float wet_time = (float)tw__field_number(reader, fields, "wet_time");
    return tw__field_number(reader, fields, "stops_at_walls") != 0 ? tw_fire_douse(reader->world, shape, wet_time)
                                                                   : tw_fire_drench(reader->world, shape, wet_time);
}

static tw_result set_fuel(tw__scene_reader* reader, const tw__fields* fields, const tw_shape* shape) {
    return tw_fire_set_fuel(reader->world, shape, (float)tw__field_number(reader, fields, "amount"));
}

static tw_result protect(tw__scene_reader* reader, const tw__fields* fields, const tw_shape* shape) {
    return tw_fire_protect(reader->world, shape, tw__field_number(reader, fields, "lift") == 0);
}

typedef tw_result shape_action(tw__scene_reader* reader, const tw__fields* fields, const tw_shape* shape);

static shape_action* find_shape_action(const char* form) {
    static const struct {
        const char* form;
        shape_action* action;
    } actions[] = {{"extend", extend}, {"douse", douse}, {"fuel", set_fuel}, {"protect", protect}};
    for (uint32_t i = 0; i < TW__LENGTH(actions); i++) {
        if (strcmp(actions[i].form, form) == 0) {
            return actions[i].action;
        }
    }
    return NULL;
}

static void act_on_shape(tw__scene_reader* reader, const tw__fields* fields, shape_action* action) {
    tw__outline outline;
    bool is_going = tw__read_outline(reader, fields, &outline);
    for (uint32_t i = 0; is_going && i < outline.leg_count; i++) {
        const tw_shape shape = tw__outline_leg(&outline, i);
        is_going = accepted(reader, outline.place, action(reader, fields, &shape));
    }
}

static void pass_argument(tw__scene_reader* reader, const tw__fields* fields) {
    tw__def_draft draft;
    tw__draft_start(&draft, fields->form->name, NULL);
    tw__draft_read(reader, &draft, fields);
    const bool is_puff = strcmp(draft.table, "gas_puff") == 0;
    const void* def = draft.def;
    accepted(reader, fields->place,
             is_puff ? tw_gas_emit(reader->world, def) : tw_flame_place(reader->world, def, NULL));
}

static void act_on_form(tw__scene_reader* reader, const char* form, const tw__yaml* node) {
    if (strcmp(form, "area") == 0) {
        tw__read_area(reader, node);
        return;
    }
    tw__fields fields;
    tw__fields_read(reader, form, node, &fields);
    if (node->kind == TW__YAML_SCALAR || node->kind == TW__YAML_LIST) {
        return;
    }
    if (strcmp(form, "ignite") == 0) {
        ignite(reader, &fields);
    } else if (tw__field(&fields, "burnable")) {
        act_on_burnables(reader, &fields, NULL);
    } else if (find_shape_action(form)) {
        act_on_shape(reader, &fields, find_shape_action(form));
    } else if (strcmp(form, "limit") == 0) {
        limit_fire(reader, &fields);
    } else if (fields.form->table.kind == TW_TABLE_MANY) {
        put_object(reader, &fields, node);
    } else if (fields.form->section) {
        change_singles(reader, &fields);
    } else {
        pass_argument(reader, &fields);
    }
}

static const struct {
    const char* key;
    tw_result (*call)(tw_world* world, tw_id object);
} name_actions[] = {{"stop.fire", tw_fire_stop},
                    {"stop.pattern", tw_pattern_stop},
                    {"put_out", tw_fire_put_out},
                    {"clear", tw_gas_clear}};

static void act_on_name(tw__scene_reader* reader, const tw__key* key, const tw__yaml* node) {
    if (strcmp(key->name, "put_out") == 0 && tw__is_same_name(node->text, "all")) {
        accepted(reader, node->place, tw_fire_put_out(reader->world, 0));
        return;
    }
    const tw__declaration* declaration = tw__read_object_name(reader, key->refers, node);
    for (uint32_t i = 0; declaration && i < TW__LENGTH(name_actions); i++) {
        for (uint32_t k = 0; strcmp(name_actions[i].key, key->name) == 0 && k < tw__declared_count(declaration); k++) {
            accepted(reader, node->place, name_actions[i].call(reader->world, tw__declared_id(declaration, k)));
        }
    }
}

void tw__read_action(tw__scene_reader* reader, const tw__key* key, const tw__yaml* node) {
    if (key->type == TW__KEY_FORM) {
        act_on_form(reader, key->refers, node);
    } else if (key->type == TW__KEY_VALUES) {
        tw__read_blackboard(reader, node, NULL, NULL);
    } else if (tw__is_in_group(key->name, "remove")) {
        remove_object(reader, key->refers, node);
    } else {
        act_on_name(reader, key, node);
    }
}
