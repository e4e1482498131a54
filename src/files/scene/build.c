/* Reads a scene's sections, in the order in which they depend on each other. */
#include "files/scene/reading.h"

#include <string.h>

void tw__read_single(tw__reading* reading, const tw__fields* fields, tw__draft* draft) {
    const tw__yaml* water_level = tw__field(fields, "water_level");
    if (water_level && strcmp(draft->table, "ground") == 0) {
        tw__draft_set_numbers(reading, draft, water_level->place, "has_water", &(double){1}, 1);
    }
    tw__draft_read(reading, draft, fields);
}

/* If the extent is wrong, a stand-in lets the rest be checked. */
static bool create_world(tw__reading* reading, const tw__fields* root, const tw__fields* terrain,
                         const tw__fields* fire, const tw_world_hooks* hooks) {
    const uint32_t errors = tw__loader_error_count(reading->loader);
    tw__draft draft;
    tw__draft_start(&draft, "world", NULL);
    tw__draft_read(reading, &draft, terrain);
    tw__draft_read(reading, &draft, fire);
    if (tw__field(terrain, "heightmap") || tw__field(terrain, "origin")) {
        tw__field_require(reading, terrain, "size", "the terrain");
    }
    reading->is_world_guessed = tw__loader_error_count(reading->loader) > errors;
    tw__draft_read(reading, &draft, root);
    tw_world_def* def = memcpy(&reading->plan->world, draft.def, sizeof *def);
    tw_error error;
    const tw_result result = reading->is_world_guessed ? TW_OK : tw_world_create(def, hooks, &reading->world, &error);
    if (result < 0) {
        const bool is_extent =
            result == TW_ERROR_ARGUMENT && tw__field(terrain, "size") && strstr(error.message, "size");
        tw__error_of(reading->loader, is_extent ? TW_ERROR_DATA : result,
                     is_extent ? tw__field(terrain, "size")->place : (tw__place){0}, "%s", error.message);
    }
    if (!reading->world) {
        reading->is_world_guessed = true;
        tw_world_def_init(def, sizeof *def);
        def->size[0] = def->size[1] = 64;
        tw_world_create(def, NULL, &reading->world, NULL);
    }
    return reading->world || tw__loader_out_of_memory(reading->loader);
}

static void read_viewer_hints(tw__reading* reading, const tw__fields* root) {
    tw_scene_info* info = &reading->plan->info;
    tw__fields fields;
    tw__fields_read(reading, "viewer", tw__field(root, "viewer"), &fields);
    tw_param_value value;
    info->has_camera = tw__field_value(reading, &fields, "camera.position", &value);
    memcpy(info->camera_position, value.numbers, sizeof info->camera_position);
    tw__field_value(reading, &fields, "camera.target", &value);
    memcpy(info->camera_target, value.numbers, sizeof info->camera_target);
    if (tw__field(&fields, "camera.position") || tw__field(&fields, "camera.target")) {
        tw__field_require(reading, &fields, "camera.position", "a camera");
        tw__field_require(reading, &fields, "camera.target", "a camera");
    }
    info->field_of_view = (float)tw__field_number(reading, &fields, "camera.field_of_view");
    info->sun_azimuth = (float)tw__field_number(reading, &fields, "sun.azimuth");
    info->sun_elevation = (float)tw__field_number(reading, &fields, "sun.elevation");
    info->haze = (float)tw__field_number(reading, &fields, "haze");
    info->picture_time = tw__field_number(reading, &fields, "picture_time");
}

static void declare_sections(tw__reading* reading, const tw__fields* root) {
    tw__declare_built_ins(reading);
    for (uint32_t i = 0; i < root->form->key_count; i++) {
        const tw__key* key = &root->form->keys[i];
        if (key->type == TW__KEY_OBJECTS) {
            tw__declare_section(reading, tw__form_named(&reading->plan->grammar, key->refers), root->values[i], NULL);
        }
    }
}

/* A single table takes its rows from whichever sections have them. */
static void read_single_table(tw__reading* reading, const tw__fields* root, const tw_table_info* table) {
    tw__thing* single = tw__add_thing(reading, table->name, "", "");
    tw__draft draft = {.table = table->name};
    if (!single || tw_object_get_def(reading->world, table->name, 0, draft.def, table->def_size) < 0) {
        return;
    }
    single->place = root->place;
    for (uint32_t i = 0; i < root->form->key_count; i++) {
        if (root->form->keys[i].type == TW__KEY_FORM && root->values[i]) {
            const size_t length = strlen(draft.names);
            tw__fields fields;
            tw__fields_read(reading, root->form->keys[i].refers, root->values[i], &fields);
            tw__read_single(reading, &fields, &draft);
            single->place = strlen(draft.names) > length ? fields.place : single->place;
        }
    }
    single->def = tw__draft_keep(reading, &draft);
    single->progress = TW__READ;
}

static void read_single_tables(tw__reading* reading, const tw__fields* root) {
    tw_table_info table;
    for (uint32_t i = 0; tw__table_at(i, &table); i++) {
        if (table.kind == TW_TABLE_SINGLE) {
            read_single_table(reading, root, &table);
        }
    }
}

static void read_areas(tw__reading* reading, const tw__fields* fire) {
    const tw__yaml* areas = tw__field(fire, "areas");
    const uint32_t count = tw__list_length(reading, areas, "areas");
    for (uint32_t i = 0; i < count && !tw__loader_gives_up(reading->loader); i++) {
        const tw__area area = tw__read_area(reading, areas->items[i]);
        if (!tw__buffer_add(&reading->plan->areas, &area, sizeof area)) {
            tw__loader_out_of_memory(reading->loader);
        }
    }
}

/* Ends the calls that undo a deed. */
static void keep_undo(tw__reading* reading, tw__deed* deed, tw__place place) {
    const tw__calls undo = tw__calls_end(reading, place);
    const void* kept = deed ? tw__keep(reading, undo.bytes, undo.size) : NULL;
    if (kept) {
        deed->undo = (tw__calls){kept, undo.size};
    }
}

static void read_protected_zones(tw__reading* reading, const tw__fields* fire) {
    const tw__yaml* zones = tw__field(fire, "protected");
    const uint32_t count = tw__list_length(reading, zones, "protected");
    for (uint32_t i = 0; i < count; i++) {
        tw__fields fields;
        tw__outline outline;
        tw__fields_read(reading, "shape", zones->items[i], &fields);
        if (tw__read_outline(reading, &fields, &outline)) {
            tw__calls_begin(reading);
            tw__protect(reading, &outline, true);
            tw__deed* deed = tw__deed_end(reading, &reading->plan->deeds, outline.place);
            tw__calls_begin(reading);
            tw__protect(reading, &outline, false);
            keep_undo(reading, deed, outline.place);
        }
    }
}

static void read_urgent_keys(tw__reading* reading, const tw__yaml* keys) {
    for (uint32_t i = 0; i < tw__item_count(keys); i++) {
        const tw__yaml* key = tw__item_at(keys, i);
        tw__calls_begin(reading);
        tw__accepted(reading, reading->world, key->place, tw_blackboard_set_urgent(reading->world, key->text, 1));
        tw__deed* deed = tw__deed_end(reading, &reading->plan->deeds, key->place);
        tw__calls_begin(reading);
        tw_blackboard_set_urgent(reading->world, key->text, 0);
        keep_undo(reading, deed, key->place);
    }
}

static void read_and_install(tw__reading* reading, const char* table) {
    tw__read_things(reading, table ? tw__form_named(&reading->plan->grammar, table) : NULL);
    tw__install_things(reading, reading->world, NULL);
}

static void read_ground(tw__reading* reading, const tw__fields* root, const tw__fields* terrain,
                        const tw__fields* fire) {
    reading->plan->terrain = tw__read_heights(reading, terrain);
    read_and_install(reading, "material");
    read_single_tables(reading, root);
    read_and_install(reading, "floor");
    read_areas(reading, fire);
    read_protected_zones(reading, fire);
}

static void read_scene(tw__reading* reading, const tw__yaml* node, const tw_world_hooks* hooks) {
    tw__fields root;
    tw__fields terrain;
    tw__fields fire;
    tw__fields_read(reading, "scene", node, &root);
    tw__fields_read(reading, "terrain", tw__field(&root, "terrain"), &terrain);
    tw__fields_read(reading, "fire", tw__field(&root, "fire"), &fire);
    reading->plan->info.duration = tw__field_number(reading, &root, "duration");
    if (!create_world(reading, &root, &terrain, &fire, hooks)) {
        return;
    }
    declare_sections(reading, &root);
    read_ground(reading, &root, &terrain, &fire);
    read_viewer_hints(reading, &root);
    read_urgent_keys(reading, tw__field(&root, "urgent"));
    tw__read_blackboard(reading, tw__field(&root, "blackboard"), NULL, &reading->plan->deeds);
    tw__install_deeds(reading, reading->world, NULL);
    read_and_install(reading, NULL);
    tw__read_timeline(reading, tw__field(&root, "timeline"));
    read_and_install(reading, "tree"); /* those whose files only the timeline names */
    if (tw__loader_error_count(reading->loader) == 0) {
        tw__install_timeline(reading, reading->world);
    }
}

/* The keys of another version may mean other things, so nothing else is said about them. */
static bool check_version(tw__reading* reading, const tw__yaml* root) {
    const uint32_t index = tw__yaml_find(root, "version");
    double version = 0;
    if (index == root->count || !tw__read_decimal(root->items[index]->text, &version) || version < 2) {
        const tw__key* key = tw__form_key(tw__form_named(&reading->plan->grammar, "scene"), "version");
        tw_param_value value;
        if (index < root->count) {
            tw__read_value(reading, key, root->items[index], &value);
        }
        return true;
    }
    return tw__error_of(reading->loader, TW_ERROR_VERSION, root->items[index]->place,
                        "version is %s; this release reads scenes of version 1",
                        tw__yaml_describe(root->items[index]).text);
}

void tw__build(tw__reading* reading, tw_loader* loader, const char* path, const tw__yaml* root,
               const tw_world_hooks* hooks) {
    *reading = (tw__reading){.loader = loader, .path = path, .plan = tw__plan_create()};
    if (!reading->plan) {
        tw__loader_out_of_memory(reading->loader);
    } else if (check_version(reading, root)) {
        read_scene(reading, root, hooks);
    }
}

void tw__reading_free(tw__reading* reading) {
    tw_world_destroy(reading->world);
    tw__plan_destroy(reading->plan);
    tw__buffer_free(&reading->cues);
    *reading = (tw__reading){0};
}
