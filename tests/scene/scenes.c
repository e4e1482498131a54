#include "scenes.h"

#include <png.h>

static const char scene_path[] = "maps/scene.yaml";

stage* open_stage(void) {
    stage* set = calloc(1, sizeof *set);
    const tw_loader_def def = {.struct_size = sizeof def, .flags = TW_LOADER_NO_DISK};
    assert_ok(tw_loader_create(&def, &set->loader));
    assert_ok(tw_loader_set_quiet(set->loader, 1, NULL));
    assert_ok(tw_scene_create(scene_path, &set->scene));
    return set;
}

void close_stage(stage* set) {
    tw_world_destroy(set->world);
    tw_scene_destroy(set->scene);
    tw_loader_destroy(set->loader);
    free(set);
}

void add_png(stage* set, const char* path, uint32_t columns, uint32_t rows, const uint8_t* pixels) {
    png_image image = {.version = PNG_IMAGE_VERSION, .width = columns, .height = rows, .format = PNG_FORMAT_RGBA};
    uint8_t file[8192];
    png_alloc_size_t size = sizeof file;
    assert_true(png_image_write_to_memory(&image, file, &size, 0, pixels, 0, NULL));
    assert_ok(tw_loader_add_file(set->loader, path, file, size));
}

void add_text(stage* set, const char* path, const char* text) {
    if (text) {
        assert_ok(tw_loader_add_file(set->loader, path, text, strlen(text)));
    }
}

static tw_result keep_messages(stage* set, tw_result result) {
    uint64_t size = 0;
    set->messages[0] = 0;
    tw_loader_format_messages(set->loader, set->messages, sizeof set->messages, &size);
    return result;
}

static void count_message(uint32_t level, const char* message, void* user) {
    (void)level;
    (void)message;
    ((stage*)user)->logged++;
}

tw_result try_load(stage* set, const char* text) {
    add_text(set, scene_path, text);
    tw_world_hooks hooks;
    tw_world_hooks_init(&hooks, sizeof hooks);
    hooks.log = count_message;
    hooks.log_user = set;
    tw_world_destroy(set->world);
    set->logged = 0;
    return keep_messages(set, tw_scene_load(set->scene, set->loader, &hooks, &set->world));
}

tw_result try_reload(stage* set, const char* text) {
    add_text(set, scene_path, text);
    return keep_messages(set, tw_scene_reload(set->scene, set->loader, set->world));
}

void load(stage* set, const char* text) {
    if (try_load(set, text) != TW_OK) {
        fail_msg("%s\n%s", text, set->messages);
    }
}

void reload(stage* set, const char* text) {
    if (try_reload(set, text) != TW_OK) {
        fail_msg("%s\n%s", text, set->messages);
    }
}

stage* stage_of(const char* text) {
    stage* set = open_stage();
    load(set, text);
    return set;
}

uint64_t hash_of_scene(const char* text, uint32_t steps) {
    stage* set = stage_of(text);
    run_steps(set->world, steps);
    const uint64_t hash = hash_of(set->world);
    close_stage(set);
    return hash;
}

void assert_has(const char* text, const char* words) {
    if (!strstr(text, words)) {
        fail_msg("'%s' is not in:\n%s", words, text);
    }
}

void assert_scene_error(const char* text, const char* place, const char* words) {
    stage* set = open_stage();
    const tw_result result = try_load(set, text);
    char start[64];
    snprintf(start, sizeof start, "%s:%s: error: ", scene_path, place);
    tw_loader_stats stats;
    assert_ok(tw_loader_get_stats(set->loader, &stats, sizeof stats));
    if (result >= 0 || set->world || stats.error_count != 1 || strncmp(set->messages, start, strlen(start)) != 0 ||
        !strstr(set->messages, words)) {
        fail_msg("wanted one error at %s with '%s' for:\n%.300s\nbut got:\n%s", place, words, text, set->messages);
    }
    close_stage(set);
}

tw_id id_of(const stage* set, const char* table, const char* name) {
    tw_id id = 0;
    return name && tw_object_find(set->world, table, name, &id) == TW_OK ? id : 0;
}

double number_of(const stage* set, const char* table, const char* name, const char* row, uint32_t index) {
    tw_param_value value;
    assert_ok(tw_object_get_param(set->world, table, id_of(set, table, name), row, &value));
    return value.numbers[index];
}

void set_number(stage* set, const char* table, const char* name, const char* row, uint32_t index, double number) {
    tw_param_value value;
    assert_ok(tw_object_get_param(set->world, table, id_of(set, table, name), row, &value));
    value.numbers[index] = number;
    assert_ok(tw_object_set_param(set->world, table, id_of(set, table, name), row, &value));
}

uint32_t count_of(const stage* set, const char* table) {
    uint32_t count = 0;
    assert_ok(tw_object_list(set->world, table, 0, 0, NULL, &count));
    return count;
}

const char* material_at(const stage* set, double x, double z, uint32_t layer) {
    static tw_material_def def;
    tw_id material = 0;
    assert_ok(tw_ground_get_material(set->world, x, z, layer, &material));
    return material && tw_material_get_def(set->world, material, &def, sizeof def) == TW_OK ? def.name : "";
}

tw_fire_cell cell_at(const stage* set, double x, double z) {
    tw_fire_cell cell;
    assert_ok(tw_fire_get_cell(set->world, x, z, 0, &cell, sizeof cell));
    return cell;
}
