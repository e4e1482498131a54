/* The public calls on tree files. */
#include "files/tree/tree.h"

#include "files/tree/reader.h"

#include <string.h>

/* A problem with no place belongs to the file as a whole. */
static tw__location place_of(const tw_tree_problem* problem, tw__location whole_file) {
    return problem->file[0] ? (tw__location){problem->file, problem->line, problem->column} : whole_file;
}

static void report_problems(tw_loader* loader, const tw_tree_builder* builder, tw__location whole_file) {
    tw_tree_problem problem;
    uint32_t count = 0;
    for (uint32_t i = 0;
         tw_tree_builder_read_problems(builder, i, 1, &problem, sizeof problem, &count) >= 0 && count > 0; i++) {
        if (problem.level == TW_LOG_ERROR) {
            tw__error(loader, place_of(&problem, whole_file), "%s", problem.message);
        } else {
            tw__warning(loader, place_of(&problem, whole_file), "%s", problem.message);
        }
    }
}

static bool bake(tw_loader* loader, tw_tree_builder* builder, const char* tree, tw__location whole_file,
                 tw__buffer* out) {
    uint64_t size = 0;
    tw_result result = tw_tree_builder_bake(builder, tree, NULL, 0, &size);
    report_problems(loader, builder, whole_file);
    if (result == TW_OK) {
        void* bytes = tw__buffer_add(out, NULL, (size_t)size);
        result = bytes ? tw_tree_builder_bake(builder, tree, bytes, size, &size) : TW_ERROR_MEMORY;
    }
    if (result == TW_ERROR_MEMORY) {
        tw__error_of(loader, result, whole_file, "out of memory");
    }
    return result == TW_OK;
}

bool tw__tree_bake(tw_loader* loader, const tw__location* from, const char* path, const char* main_tree,
                   const char* const* models, uint32_t model_count, bool allow_unknown, tw__buffer* out) {
    tw__source_file source;
    if (!tw__loader_read(loader, from, path, TW_MAX_TREE_FILE_SIZE, &source)) {
        return false;
    }
    const tw__location whole_file = {source.path, 1, 1};
    tw_world* workshop = NULL;
    tw_tree_builder* builder = NULL;
    tw_error error = {"out of memory"};
    tw_result result = tw_world_create(NULL, NULL, &workshop, &error);
    tw_world_set_quiet(workshop, 1, NULL);
    result = result < 0 ? result : tw_tree_builder_create(workshop, &builder);
    bool is_good = result >= 0 || tw__error_of(loader, result, whole_file, "%s", error.message);
    for (uint32_t i = 0; builder && i < model_count; i++) {
        is_good &= tw__tree_read(builder, loader, from, models[i], TW_TREE_FILE_MODEL_ONLY);
    }
    is_good = is_good && tw__tree_read(builder, loader, from, path, allow_unknown ? TW_TREE_FILE_DECLARE_UNKNOWN : 0) &&
              bake(loader, builder, main_tree, from && main_tree ? *from : whole_file, out);
    tw_tree_builder_destroy(builder);
    tw_world_destroy(workshop);
    return is_good;
}

static bool require(tw_loader* loader, const void* pointer, const char* name) {
    return pointer || tw__error_of(loader, TW_ERROR_ARGUMENT, (tw__location){"", 0, 0}, "%s is null", name);
}

tw_result tw_tree_builder_add_file(tw_tree_builder* builder, tw_loader* loader, const char* path, uint32_t flags) {
    if (!loader) {
        return TW_ERROR_ARGUMENT;
    }
    tw__loader_begin(loader);
    if (flags > (TW_TREE_FILE_MODEL_ONLY | TW_TREE_FILE_DECLARE_UNKNOWN)) {
        tw__error_of(loader, TW_ERROR_ARGUMENT, (tw__location){"", 0, 0}, "flags is %u; it must be TW_TREE_FILE_* bits",
                     flags);
    } else if (require(loader, builder, "builder") && require(loader, path, "path")) {
        uint32_t was_quiet = 0;
        tw_tree_builder_set_quiet(builder, 1, &was_quiet);
        tw__tree_read(builder, loader, NULL, path, flags);
        tw_tree_builder_set_quiet(builder, was_quiet, NULL);
    }
    return tw__loader_end(loader);
}

tw_result tw_tree_builder_report_problems(const tw_tree_builder* builder, tw_loader* loader) {
    if (!loader) {
        return TW_ERROR_ARGUMENT;
    }
    tw__loader_begin(loader);
    if (require(loader, builder, "builder")) {
        report_problems(loader, builder, (tw__location){"", 0, 0});
    }
    return tw__loader_end(loader);
}

/* Replaces `tree`, or without one creates it. */
static tw_result load(tw_world* world, tw_loader* loader, const char* path, const char* name, const tw_id* tree,
                      tw_id* out_tree) {
    if (!loader) {
        return TW_ERROR_ARGUMENT;
    }
    tw__buffer baked = {0};
    tw__loader_begin(loader);
    if (require(loader, world, "world") && require(loader, path, "path") &&
        tw__tree_bake(loader, NULL, path, NULL, NULL, 0, false, &baked)) {
        uint32_t was_quiet = 0;
        tw_world_set_quiet(world, 1, &was_quiet);
        const tw_result result = tree ? tw_tree_replace_baked(world, *tree, baked.bytes, baked.size)
                                      : tw_tree_create_baked(world, name, baked.bytes, baked.size, out_tree);
        tw_world_set_quiet(world, was_quiet, NULL);
        tw_error error;
        if (result < 0 && tw_world_get_error(world, &error) == TW_OK) {
            tw__error_of(loader, result, (tw__location){"", 0, 0}, "%s", error.message);
        }
    }
    tw__buffer_free(&baked);
    return tw__loader_end(loader);
}

tw_result tw_tree_load(tw_world* world, tw_loader* loader, const char* path, const char* name, tw_id* out_tree) {
    return load(world, loader, path, name, NULL, out_tree);
}

tw_result tw_tree_reload(tw_world* world, tw_loader* loader, const char* path, tw_id tree) {
    return load(world, loader, path, NULL, &tree, NULL);
}
