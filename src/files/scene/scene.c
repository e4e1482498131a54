/* The public life of a scene, up to its first load. */
#include "files/scene/reader.h"

#include <stdlib.h>
#include <string.h>

tw_result tw_scene_create(const char* path, tw_scene** out_scene) {
    if (!path || !out_scene) {
        return TW_ERROR_ARGUMENT;
    }
    *out_scene = calloc(1, sizeof **out_scene + strlen(path) + 1);
    if (!*out_scene) {
        return TW_ERROR_MEMORY;
    }
    memcpy((*out_scene)->path, path, strlen(path) + 1);
    return TW_OK;
}

void tw_scene_destroy(tw_scene* scene) {
    if (scene) {
        tw__plan_destroy(scene->plan);
        tw__buffer_free(&scene->overrides);
        free(scene);
    }
}

tw_result tw_scene_override(tw_scene* scene, const char* assignment) {
    if (!scene || !assignment) {
        return TW_ERROR_ARGUMENT;
    }
    const bool is_added = tw__buffer_add(&scene->overrides, assignment, strlen(assignment) + 1) != NULL;
    scene->overrides.has_failed = false;
    return is_added ? TW_OK : TW_ERROR_MEMORY;
}

bool tw__read_scene_text(tw_loader* loader, const char* path, tw__source_file* out) {
    if (!tw__loader_read(loader, NULL, path, TW__MAX_DOCUMENT_SIZE, out)) {
        return false;
    }
    if (strncmp(out->bytes, "TWSNAP", 6) == 0) {
        return tw__error(loader, (tw__location){out->path, 1, 1},
                         "this is a snapshot or a baked scene, which tw_snapshot_load and 'run --load' take");
    }
    return tw__loader_decode_text(loader, out);
}

bool tw__build_scene(tw__scene_reader* reader, const tw_scene* scene, tw_loader* loader, const tw_world_hooks* hooks) {
    *reader = (tw__scene_reader){0};
    tw__source_file source;
    tw__yaml* root = tw__read_scene_text(loader, scene->path, &source) ? tw__yaml_parse(loader, &source) : NULL;
    if (!root) {
        return false;
    }
    const tw__buffer* overrides = &scene->overrides;
    for (size_t offset = 0; offset < overrides->size; offset += strlen(overrides->bytes + offset) + 1) {
        root = tw__yaml_override(loader, root, overrides->bytes + offset);
    }
    if (root->kind == TW__YAML_EMPTY) {
        tw__warning(loader, root->place, "the scene is empty");
    }
    tw__build(reader, loader, source.path, root, hooks);
    return tw__loader_error_count(loader) == 0;
}

void tw__adopt_plan(tw_scene* scene, tw__scene_reader* reader) {
    tw__plan_destroy(scene->plan);
    scene->plan = reader->plan;
    reader->plan = NULL;
}

tw_result tw_scene_load(tw_scene* scene, tw_loader* loader, const tw_world_hooks* hooks, tw_world** out_world) {
    if (!scene || !loader || !out_world) {
        return TW_ERROR_ARGUMENT;
    }
    *out_world = NULL;
    tw__loader_begin(loader);
    tw__scene_reader reader;
    if (tw__build_scene(&reader, scene, loader, hooks)) {
        tw__adopt_plan(scene, &reader);
        tw_world_set_quiet(reader.world, 0, NULL);
        *out_world = reader.world;
        reader.world = NULL;
    }
    tw__scene_reader_free(&reader);
    return tw__loader_end(loader);
}

tw_result tw_scene_get_info(const tw_scene* scene, tw_scene_info* info, uint32_t size) {
    if (!scene) {
        return TW_ERROR_ARGUMENT;
    }
    return scene->plan ? tw__files_copy_out_struct(&scene->plan->info, sizeof *info, info, size) : TW_ERROR_STATE;
}
