/* What an entry of the timeline can do. Each action makes its calls into the open journal. */
#include "files/scene/reading.h"

#include <string.h>

static bool accepted(tw__reading* reading, tw__place place, tw_result result) {
    return tw__accepted(reading, reading->world, place, result);
}

static void add_later_def(tw__reading* reading, tw__thing* thing, const void* def) {
    const tw__later_def made = {thing->later, def};
    tw__later_def* later = def ? tw__keep(reading, &made, sizeof made) : NULL;
    thing->later = later ? later : thing->later;
}

/* What one member is given is known to its group, but does not become the group's latest definition. */
static void remember_def(tw__reading* reading, tw__thing* thing, const tw__draft* draft) {
    const void* latest = tw__thing_latest_def(thing);
    add_later_def(reading, thing->group ? thing->group : thing, tw__draft_keep(reading, draft));
    if (thing->group) {
        add_later_def(reading, thing->group, latest);
    }
}

/* A thing for an object that the timeline makes. Null, reported, if its name is bad. */
static tw__thing* add_scheduled(tw__reading* reading, const char* table, const tw__yaml* name, bool is_group) {
    if (name && !tw__check_name(reading, name, is_group)) {
        return NULL;
    }
    tw__thing* thing = NULL;
    const tw__thing* removed = name ? tw__plan_find(reading->plan, table, name->text) : NULL;
    if (name && !removed) {
        thing = tw__add_thing(reading, table, name->text, name->text);
    } else {
        const tw__thing blank = {
            .table = table, .name = removed ? removed->name : "", .key = removed ? removed->key : ""};
        thing = tw__keep(reading, &blank, sizeof blank);
    }
    if (thing && removed) {
        ((tw__thing*)tw__lookup_get(&reading->plan->things, removed->key))->successor = thing;
    }
    if (thing) {
        thing->is_group = is_group;
        thing->progress = TW__INSTALLED;
    }
    return thing;
}

static void create_object(tw__reading* reading, const tw__fields* fields, const tw__yaml* node) {
    const tw__form* form = fields->form;
    tw__draft draft;
    tw__start_object(reading, fields, NULL, &draft);
    tw__thing* thing = add_scheduled(reading, form->name, tw__field(fields, "name"), tw__is_group(form, node));
    if (!thing) {
        return;
    }
    thing->form = form;
    thing->place = fields->place;
    tw__read_object(reading, fields, thing, true, &draft);
    if (thing->is_group) {
        tw__read_members(reading, fields, &draft, thing);
    }
    reading->plan->lists[form->index].object_count += !tw__is_removable(form->name);
    remember_def(reading, thing, &draft);
    bool is_going = true;
    for (uint32_t i = 0; is_going && i < tw__thing_count(thing); i++) {
        tw__draft_member(reading, &draft, thing, i);
        const tw_result result = thing->name[0] ? tw_object_put(reading->world, form->name, draft.def, NULL, NULL)
                                                : tw_object_create(reading->world, form->name, draft.def, NULL);
        is_going = accepted(reading, fields->place, result) && tw__calls_have_room(reading);
    }
    tw__read_extras(reading, fields, thing, NULL);
}

/* An object that ends by itself is made again if it has. */
static bool may_have_ended(const tw__thing* thing) {
    return !thing->is_group && !thing->group &&
           (tw__form_key(thing->form, "duration") || strcmp(thing->table, "pattern") == 0);
}

static void change_object(tw__reading* reading, const tw__fields* fields, const tw__yaml* node, tw__thing* thing) {
    if (tw__field(fields, "like") || tw__is_group(fields->form, node)) {
        tw__error(reading->loader, fields->place,
                  "the %s '%s' exists by now, so it takes no like, count, spawn or positions; remove it first",
                  thing->table, thing->name);
        return;
    }
    tw__draft draft;
    tw__draft_start(&draft, thing->table, tw__thing_latest_def(thing));
    tw__read_object(reading, fields, thing, false, &draft);
    if (!may_have_ended(thing)) {
        tw__fields_refuse_fixed(reading, fields);
    }
    remember_def(reading, thing, &draft);
    bool is_going = draft.names[0] || may_have_ended(thing);
    for (uint32_t i = 0; is_going && i < tw__thing_count(thing); i++) {
        const tw_id id = tw__thing_id(thing, i);
        const tw_result result = may_have_ended(thing)
                                     ? tw_object_put(reading->world, thing->table, draft.def, draft.names, NULL)
                                     : tw_object_set_def(reading->world, thing->table, id, draft.def, draft.names);
        is_going = accepted(reading, fields->place, result) && tw__calls_have_room(reading);
    }
    tw__read_extras(reading, fields, thing, NULL);
}

static void put_object(tw__reading* reading, const tw__fields* fields, const tw__yaml* node) {
    const tw__yaml* routes = tw__field(fields, "routes");
    if (routes) {
        tw__error(reading->loader, routes->place, "in the timeline a route is an action: route: {name, flock, points}");
        return;
    }
    const tw__yaml* name = tw__field(fields, "name");
    tw__thing* thing = name ? tw__find_thing(reading, fields->form->name, name->text) : NULL;
    if (thing && !thing->is_removed && tw__thing_latest_def(thing)) {
        change_object(reading, fields, node, thing);
    } else {
        create_object(reading, fields, node);
    }
}

static void remove_object(tw__reading* reading, const char* table, const tw__yaml* node) {
    tw__thing* thing = tw__read_thing_name(reading, table, node);
    bool is_going = thing != NULL;
    for (uint32_t i = 0; is_going && i < tw__thing_count(thing); i++) {
        thing->is_removed = true;
        is_going = accepted(reading, node->place, tw_object_destroy(reading->world, table, tw__thing_id(thing, i))) &&
                   tw__calls_have_room(reading);
    }
}

static void change_single(tw__reading* reading, const tw__fields* fields, const char* table) {
    tw__thing* single = tw__plan_find(reading->plan, table, "");
    if (!single) {
        return;
    }
    tw__draft draft;
    tw__draft_start(&draft, table, tw__thing_latest_def(single));
    tw__read_single(reading, fields, &draft);
    if (draft.names[0] && tw__form_key(fields->form, "blend") && !tw__field(fields, "blend")) {
        tw__draft_set_numbers(reading, &draft, fields->place, "blend", &(double){0}, 1);
    }
    if (draft.names[0]) {
        accepted(reading, fields->place, tw_object_set_def(reading->world, table, 0, draft.def, draft.names));
        remember_def(reading, single, &draft);
    }
}

static void change_singles(tw__reading* reading, const tw__fields* fields) {
    tw__fields_refuse_fixed(reading, fields);
    for (const tw__thing* single = reading->plan->singles.first; single; single = single->next) {
        change_single(reading, fields, single->table);
    }
    if (tw__field(fields, "heightmap")) {
        tw__read_heights(reading, fields);
    } else if (tw__field(fields, "height_range")) {
        tw__field_require(reading, fields, "heightmap", "a new height_range");
    }
}

/* Lights them with a fire's definition, or douses them with none. */
static void act_on_burnables(tw__reading* reading, const tw__fields* fields, const tw_fire_def* fire) {
    const tw__yaml* name = tw__field(fields, "burnable");
    const tw__thing* thing = tw__read_thing_name(reading, "burnable", name);
    const float wet_time = fire ? 0 : (float)tw__field_number(reading, fields, "wet_time");
    bool is_going = thing != NULL;
    if (tw__has_outline(fields)) {
        is_going =
            tw__error(reading->loader, name->place, "%s takes a burnable or a shape, not both", fields->form->name);
    } else if (thing && thing->is_group && fire && fire->name[0]) {
        is_going =
            tw__error(reading->loader, name->place, "each member of a group starts its own fire, so it has no name");
    }
    for (uint32_t i = 0; is_going && i < tw__thing_count(thing); i++) {
        const tw_id id = tw__thing_id(thing, i);
        const tw_result result =
            fire ? tw_burnable_ignite(reading->world, id, fire, NULL) : tw_burnable_douse(reading->world, id, wet_time);
        is_going = accepted(reading, name->place, result) && tw__calls_have_room(reading);
    }
}

static void ignite(tw__reading* reading, const tw__fields* fields) {
    const tw__yaml* name = tw__field(fields, "name");
    tw__thing* fire = name ? tw__plan_find(reading->plan, "fire", name->text) : NULL;
    fire = fire ? fire : add_scheduled(reading, "fire", name, false);
    tw__draft draft;
    tw__draft_start(&draft, "fire", NULL);
    tw__draft_read(reading, &draft, fields);
    tw_fire_def def;
    memcpy(&def, draft.def, sizeof def);
    snprintf(def.name, sizeof def.name, "%s", fire ? fire->name : "");
    if (tw__field(fields, "burnable")) {
        act_on_burnables(reading, fields, &def);
        return;
    }
    tw__outline outline;
    bool is_going = tw__read_outline(reading, fields, &outline) && fire;
    /* The further legs of a line join the fire by its name, so that it has one id and one set of limits. */
    if (is_going && !name && outline.leg_count > 1) {
        snprintf(def.name, sizeof def.name, "timeline.%u@%s", reading->cue->entry,
                 tw__write_decimal(reading->cue->time, 14).text);
        reading->is_cue_unique = true;
    }
    for (uint32_t i = 0; is_going && i < outline.leg_count; i++) {
        const tw_shape shape = tw__outline_leg(&outline, i);
        const tw_result result = i > 0 ? tw_fire_extend(reading->world, tw_id_from_name(def.name), &shape, def.heat)
                                       : tw_fire_ignite(reading->world, &shape, &def, NULL);
        is_going = accepted(reading, outline.place, result);
    }
}

static void limit_fire(tw__reading* reading, const tw__fields* fields) {
    tw__draft draft;
    tw__draft_start(&draft, "fire", NULL);
    tw__draft_read(reading, &draft, fields);
    const tw__thing* fire = tw__field_require(reading, fields, "fire", "limit")
                                ? tw__read_thing_name(reading, "fire", tw__field(fields, "fire"))
                                : NULL;
    if (fire) {
        accepted(reading, fields->place,
                 tw_object_set_def(reading->world, "fire", tw__thing_id(fire, 0), draft.def, draft.names));
    }
}

static tw_result extend(tw__reading* reading, const tw__fields* fields, const tw_shape* shape) {
    tw_param_value fire;
    const float heat = (float)tw__field_number(reading, fields, "heat");
    const bool has_fire =
        tw__field_require(reading, fields, "fire", "extend") && tw__field_value(reading, fields, "fire", &fire);
    return has_fire ? tw_fire_extend(reading->world, fire.integer, shape, heat) : TW_OK;
}

static tw_result douse(tw__reading* reading, const tw__fields* fields, const tw_shape* shape) {
    return tw_fire_douse(reading->world, shape, (float)tw__field_number(reading, fields, "wet_time"));
}

static tw_result set_fuel(tw__reading* reading, const tw__fields* fields, const tw_shape* shape) {
    return tw_fire_set_fuel(reading->world, shape, (float)tw__field_number(reading, fields, "amount"));
}

static tw_result protect(tw__reading* reading, const tw__fields* fields, const tw_shape* shape) {
    return tw_fire_protect(reading->world, shape, tw__field_number(reading, fields, "lift") == 0);
}

typedef tw_result shape_action(tw__reading* reading, const tw__fields* fields, const tw_shape* shape);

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

static void act_on_shape(tw__reading* reading, const tw__fields* fields, shape_action* action) {
    tw__outline outline;
    bool is_going = tw__read_outline(reading, fields, &outline);
    for (uint32_t i = 0; is_going && i < outline.leg_count; i++) {
        const tw_shape shape = tw__outline_leg(&outline, i);
        is_going = accepted(reading, outline.place, action(reading, fields, &shape));
    }
}

static void pass_argument(tw__reading* reading, const tw__fields* fields) {
    tw__draft draft;
    tw__draft_start(&draft, fields->form->name, NULL);
    tw__draft_read(reading, &draft, fields);
    const bool is_puff = strcmp(draft.table, "gas_puff") == 0;
    const void* def = draft.def;
    accepted(reading, fields->place,
             is_puff ? tw_gas_emit(reading->world, def) : tw_flame_place(reading->world, def, NULL));
}

static void act_on_form(tw__reading* reading, const char* form, const tw__yaml* node) {
    if (strcmp(form, "area") == 0) {
        tw__read_area(reading, node);
        return;
    }
    tw__fields fields;
    tw__fields_read(reading, form, node, &fields);
    if (node->kind == TW__YAML_SCALAR || node->kind == TW__YAML_LIST) {
        return;
    }
    if (strcmp(form, "ignite") == 0) {
        ignite(reading, &fields);
    } else if (tw__field(&fields, "burnable")) {
        act_on_burnables(reading, &fields, NULL);
    } else if (find_shape_action(form)) {
        act_on_shape(reading, &fields, find_shape_action(form));
    } else if (strcmp(form, "limit") == 0) {
        limit_fire(reading, &fields);
    } else if (fields.form->table.kind == TW_TABLE_MANY) {
        put_object(reading, &fields, node);
    } else if (fields.form->section) {
        change_singles(reading, &fields);
    } else {
        pass_argument(reading, &fields);
    }
}

static const struct {
    const char* key;
    tw_result (*call)(tw_world* world, tw_id object);
} name_actions[] = {{"stop.fire", tw_fire_stop},
                    {"stop.pattern", tw_pattern_stop},
                    {"put_out", tw_fire_put_out},
                    {"clear", tw_gas_clear}};

static void act_on_name(tw__reading* reading, const tw__key* key, const tw__yaml* node) {
    if (strcmp(key->name, "put_out") == 0 && tw__same_word(node->text, "all")) {
        accepted(reading, node->place, tw_fire_put_out(reading->world, 0));
        return;
    }
    const tw__thing* thing = tw__read_thing_name(reading, key->refers, node);
    for (uint32_t i = 0; thing && i < TW__LENGTH(name_actions); i++) {
        for (uint32_t k = 0; strcmp(name_actions[i].key, key->name) == 0 && k < tw__thing_count(thing); k++) {
            accepted(reading, node->place, name_actions[i].call(reading->world, tw__thing_id(thing, k)));
        }
    }
}

void tw__read_action(tw__reading* reading, const tw__key* key, const tw__yaml* node) {
    if (key->type == TW__KEY_FORM) {
        act_on_form(reading, key->refers, node);
    } else if (key->type == TW__KEY_VALUES) {
        tw__read_blackboard(reading, node, NULL, NULL);
    } else if (tw__is_in_group(key->name, "remove")) {
        remove_object(reading, key->refers, node);
    } else {
        act_on_name(reading, key, node);
    }
}
