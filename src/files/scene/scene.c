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
        tw__buffer_free(&scene->edition);
        tw__buffer_free(&scene->text);
        tw__buffer_free(&scene->tuned);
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

tw__yaml* tw__parse_scene(const tw_scene* scene, tw_loader* loader, tw__source_file* out_source) {
    if (!tw__loader_read(loader, NULL, scene->path, TW__MAX_DOCUMENT_SIZE, out_source)) {
        return NULL;
    }
    if (strncmp(out_source->bytes, "TWSNAP", 6) == 0) {
        tw__error(loader, (tw__location){out_source->path, 1, 1},
                  "this is a snapshot or a baked scene, which tw_snapshot_load and 'run --load' take");
        return NULL;
    }
    return tw__loader_decode_text(loader, out_source) ? tw__yaml_parse(loader, out_source) : NULL;
}

bool tw__build_scene(tw__scene_reader* reader, const tw_scene* scene, tw_loader* loader, const tw__source_file* source,
                     tw__yaml* root, const tw_world_hooks* hooks) {
    const bool is_empty = root->kind == TW__YAML_EMPTY;
    const tw__buffer* overrides = &scene->overrides;
    for (size_t offset = 0; offset < overrides->size; offset += strlen(overrides->bytes + offset) + 1) {
        root = tw__yaml_override(loader, root, overrides->bytes + offset);
    }
    if (root->kind == TW__YAML_EMPTY) {
        tw__warning(loader, root->place, "the scene is empty");
    }
    tw__build(reader, loader, source->path, root, hooks);
    reader->source = *source;
    reader->is_empty = is_empty;
    return tw__loader_error_count(loader) == 0;
}

bool tw__adopt_edition(tw_scene* scene, tw__scene_reader* reader, tw_world* world) {
    tw__buffer text = {0};
    const bool is_kept = (tw__buffer_add(&text, reader->source.bytes, reader->source.size + 1) ||
                          tw__loader_out_of_memory(reader->loader)) &&
                         tw__attach_edition(reader, world);
    tw__buffer_free(is_kept ? &scene->text : &text);
    if (is_kept) {
        tw__buffer_free(&scene->edition);
        tw__buffer_free(&scene->tuned);
        scene->edition = reader->edition;
        scene->text = text;
        scene->info = reader->plan->info;
        scene->is_empty = reader->is_empty;
        reader->edition = (tw__buffer){0};
    }
    return is_kept;
}

tw_result tw_scene_load(tw_scene* scene, tw_loader* loader, const tw_world_hooks* hooks, tw_world** out_world) {
    if (!scene || !loader || !out_world) {
        return TW_ERROR_ARGUMENT;
    }
    *out_world = NULL;
    tw__loader_begin(loader);
    tw__scene_reader reader = {0};
    tw__source_file source;
    tw__yaml* root = tw__parse_scene(scene, loader, &source);
    if (root && tw__build_scene(&reader, scene, loader, &source, root, hooks) &&
        tw__adopt_edition(scene, &reader, reader.world)) {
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
    return scene->edition.bytes ? tw__files_copy_out_struct(&scene->info, sizeof *info, info, size) : TW_ERROR_STATE;
}
