/* Reads a scene's sections, in the order in which they depend on each other. */
#include "files/scene/reader.h"

#include <string.h>

void tw__read_single(tw__scene_reader* reader, const tw__fields* fields, tw__def_draft* draft) {
    const tw__yaml* water_level = tw__field(fields, "water_level");
    if (water_level && strcmp(draft->table, "ground") == 0) {
        tw__draft_set_numbers(reader, draft, water_level->place, "has_water", &(double){1}, 1);
    }
    tw__draft_read(reader, draft, fields);
}

/* If the terrain's extent is invalid, a placeholder world is created so that the rest can still be checked. */
static bool create_world(tw__scene_reader* reader, const tw__fields* root, const tw__fields* terrain,
                         const tw__fields* fire, const tw_world_hooks* hooks) {
    const uint32_t errors = tw__loader_error_count(reader->loader);
    tw__def_draft draft;
    tw__draft_start(&draft, "world", NULL);
    tw__draft_read(reader, &draft, terrain);
    tw__draft_read(reader, &draft, fire);
    if (tw__field(terrain, "heightmap") || tw__field(terrain, "origin")) {
        tw__field_require(reader, terrain, "size", "the terrain");
    }
    reader->is_placeholder_world = tw__loader_error_count(reader->loader) > errors;
    tw__draft_read(reader, &draft, root);
    tw_world_def* def = memcpy(&reader->plan->world, draft.def, sizeof *def);
    tw_error error;
    const tw_result result = reader->is_placeholder_world ? TW_OK : tw_world_create(def, hooks, &reader->world, &error);
    if (result < 0) {
        const bool is_extent =
            result == TW_ERROR_ARGUMENT && tw__field(terrain, "size") && strstr(error.message, "size");
        tw__error_of(reader->loader, is_extent ? TW_ERROR_DATA : result,
                     is_extent ? tw__field(terrain, "size")->place : (tw__location){0}, "%s", error.message);
    }
    if (!reader->world) {
        reader->is_placeholder_world = true;
        tw_world_def_init(def, sizeof *def);
        def->size[0] = def->size[1] = 64;
        tw_world_create(def, NULL, &reader->world, &error);
    }
    tw_world_set_quiet(reader->world, 1, NULL); /* the loader reports its errors, with their places */
    return reader->world || tw__loader_out_of_memory(reader->loader);
}

static void read_viewer_hints(tw__scene_reader* reader, const tw__fields* root) {
    tw_scene_info* info = &reader->plan->info;
    tw__fields fields;
    tw__fields_read(reader, "viewer", tw__field(root, "viewer"), &fields);
    tw_param_value value;
    info->has_camera = tw__field_value(reader, &fields, "camera.position", &value);
    memcpy(info->camera_position, value.numbers, sizeof info->camera_position);
    tw__field_value(reader, &fields, "camera.target", &value);
    memcpy(info->camera_target, value.numbers, sizeof info->camera_target);
    if (tw__field(&fields, "camera.position") || tw__field(&fields, "camera.target")) {
        tw__field_require(reader, &fields, "camera.position", "a camera");
        tw__field_require(reader, &fields, "camera.target", "a camera");
    }
    info->field_of_view = (float)tw__field_number(reader, &fields, "camera.field_of_view");
    info->sun_azimuth = (float)tw__field_number(reader, &fields, "sun.azimuth");
    info->sun_elevation = (float)tw__field_number(reader, &fields, "sun.elevation");
    info->haze = (float)tw__field_number(reader, &fields, "haze");
    info->picture_time = tw__field_number(reader, &fields, "picture_time");
}

static void declare_sections(tw__scene_reader* reader, const tw__fields* root) {
    tw__declare_built_ins(reader);
    for (uint32_t i = 0; i < root->form->key_count; i++) {
        const tw__key* key = &root->form->keys[i];
        if (key->type == TW__KEY_OBJECTS) {
            tw__declare_section(reader, tw__form_named(&reader->plan->grammar, key->refers), root->values[i], NULL);
        }
    }
}

/* A single table takes its rows from whichever sections have them. */
static void read_single_table(tw__scene_reader* reader, const tw__fields* root, const tw_table_info* table) {
    tw__declaration* single = tw__add_declaration(reader, table->name, "", "");
    tw__def_draft draft = {.table = table->name};
    if (!single || tw_object_get_def(reader->world, table->name, 0, draft.def, table->def_size) < 0) {
        return;
    }
    single->place = root->place;
    for (uint32_t i = 0; i < root->form->key_count; i++) {
        if (root->form->keys[i].type == TW__KEY_FORM && root->values[i]) {
            const size_t length = strlen(draft.names);
            tw__fields fields;
            tw__fields_read(reader, root->form->keys[i].refers, root->values[i], &fields);
            tw__read_single(reader, &fields, &draft);
            single->place = strlen(draft.names) > length ? fields.place : single->place;
        }
    }
    single->def = tw__draft_keep(reader, &draft);
    single->progress = TW__READ;
}

static void read_single_tables(tw__scene_reader* reader, const tw__fields* root) {
    tw_table_info table;
    for (uint32_t i = 0; tw__table_at(i, &table); i++) {
        if (table.kind == TW_TABLE_SINGLE) {
            read_single_table(reader, root, &table);
        }
    }
}

static void read_areas(tw__scene_reader* reader, const tw__fields* fire) {
    const tw__yaml* areas = tw__field(fire, "areas");
    const uint32_t count = tw__list_length(reader, areas, "areas");
    for (uint32_t i = 0; i < count && !tw__loader_gives_up(reader->loader); i++) {
        const tw__location place = areas->items[i]->place;
        tw__accepted(reader, reader->world, place, tw_journal_start(reader->world, TW_JOURNAL_RECORD));
        tw__area area = tw__read_area(reader, areas->items[i]);
        area.calls = tw__calls_end(reader, place);
        if (!tw__buffer_add(&reader->plan->areas, &area, sizeof area)) {
            tw__loader_out_of_memory(reader->loader);
        }
    }
}

static void read_protected_zones(tw__scene_reader* reader, const tw__fields* fire) {
    const tw__yaml* zones = tw__field(fire, "protected");
    const uint32_t count = tw__list_length(reader, zones, "protected");
    for (uint32_t i = 0; i < count; i++) {
        tw__fields fields;
        tw__outline outline;
        tw__fields_read(reader, "shape", zones->items[i], &fields);
        if (tw__read_outline(reader, &fields, &outline)) {
            tw__calls_begin(reader);
            tw__protect(reader, &outline, true);
            tw__setup_call* setup = tw__setup_call_end(reader, &reader->plan->setup_calls, outline.place, 0);
            tw__calls_begin(reader);
            tw__protect(reader, &outline, false);
            tw__undo_end(reader, setup, outline.place);
        }
    }
}

static void read_urgent_keys(tw__scene_reader* reader, const tw__yaml* keys) {
    for (uint32_t i = 0; i < tw__item_count(keys); i++) {
        const tw__yaml* key = tw__item_at(keys, i);
        tw__calls_begin(reader);
        tw__accepted(reader, reader->world, key->place, tw_blackboard_set_urgent(reader->world, key->text, 1));
        tw__setup_call* setup = tw__setup_call_end(reader, &reader->plan->setup_calls, key->place, 0);
        tw__calls_begin(reader);
        tw_blackboard_set_urgent(reader->world, key->text, 0);
        tw__undo_end(reader, setup, key->place);
    }
}

static void read_and_install(tw__scene_reader* reader, const char* table) {
    tw__read_declarations(reader, table ? tw__form_named(&reader->plan->grammar, table) : NULL);
    tw__scatter_groups(reader);
    tw__install_declarations(reader);
}

static void read_ground(tw__scene_reader* reader, const tw__fields* root, const tw__fields* terrain,
                        const tw__fields* fire) {
    reader->plan->terrain = tw__read_heights(reader, terrain);
    read_and_install(reader, "material");
    read_single_tables(reader, root);
    read_and_install(reader, "floor");
    read_areas(reader, fire);
    read_protected_zones(reader, fire);
}

static void read_scene(tw__scene_reader* reader, const tw__yaml* node, const tw_world_hooks* hooks) {
    tw__fields root;
    tw__fields terrain;
    tw__fields fire;
    tw__fields_read(reader, "scene", node, &root);
    tw__fields_read(reader, "terrain", tw__field(&root, "terrain"), &terrain);
    tw__fields_read(reader, "fire", tw__field(&root, "fire"), &fire);
    reader->plan->info.duration = tw__field_number(reader, &root, "duration");
    if (!create_world(reader, &root, &terrain, &fire, hooks)) {
        return;
    }
    declare_sections(reader, &root);
    read_ground(reader, &root, &terrain, &fire);
    read_viewer_hints(reader, &root);
    read_urgent_keys(reader, tw__field(&root, "urgent"));
    tw__read_blackboard(reader, tw__field(&root, "blackboard"), NULL, &reader->plan->setup_calls);
    for (const tw__setup_call* setup = reader->plan->setup_calls; setup; setup = setup->next) {
        tw__apply_calls(reader, reader->world, setup->calls, setup->place);
    }
    read_and_install(reader, NULL);
    tw__read_timeline(reader, tw__field(&root, "timeline"));
    read_and_install(reader, "tree"); /* those whose files only the timeline names */
    if (tw__loader_error_count(reader->loader) == 0) {
        tw__install_timeline(reader, reader->world);
    }
}

/* The keys of another version may mean other declarations, so nothing else is said about them. */
static bool check_version(tw__scene_reader* reader, const tw__yaml* root) {
    const uint32_t index = tw__yaml_find(root, "version");
    double version = 0;
    if (index == root->count || !tw__read_decimal(root->items[index]->text, &version) || version < 2) {
        const tw__key* key = tw__form_key(tw__form_named(&reader->plan->grammar, "scene"), "version");
        tw_param_value value;
        if (index < root->count) {
            tw__read_value(reader, key, root->items[index], &value);
        }
        return true;
    }
    return tw__error_of(reader->loader, TW_ERROR_VERSION, root->items[index]->place,
                        "version is %s; this release reads scenes of version 1",
                        tw__yaml_describe(root->items[index]).text);
}

void tw__build(tw__scene_reader* reader, tw_loader* loader, const char* path, const tw__yaml* root,
               const tw_world_hooks* hooks) {
    *reader = (tw__scene_reader){.loader = loader, .path = path, .plan = tw__plan_create()};
    if (!reader->plan) {
        tw__loader_out_of_memory(reader->loader);
    } else if (check_version(reader, root)) {
        read_scene(reader, root, hooks);
    }
}

void tw__scene_reader_free(tw__scene_reader* reader) {
    tw_world_destroy(reader->world);
    tw__plan_destroy(reader->plan);
    tw__buffer_free(&reader->schedule);
    tw__buffer_free(&reader->edition);
    tw__buffer_free(&reader->waiting_groups);
    tw__preview_free(reader);
    *reader = (tw__scene_reader){0};
}
