#include "commands/tree_commands.h"

bool tree_session_open(tree_session* work, const tw_world_hooks* hooks) {
    tw_error error;
    if (tw_world_create(NULL, hooks, &work->world, &error) < 0) {
        return complain("%s", error.message);
    }
    tw_world_set_quiet(work->world, 1, NULL);
    return tw_tree_builder_create(work->world, &work->builder) == TW_OK || complain_of_world(work->world);
}

bool tree_session_read(tree_session* work, tw_loader* loader, const char* path, uint32_t flags) {
    const tw_result result = tw_tree_builder_add_file(work->builder, loader, path, flags);
    print_messages(loader);
    return result == TW_OK;
}

bool tree_session_read_models(tree_session* work, const arguments* given, tw_loader* loader) {
    bool are_good = true;
    const char* path = NULL;
    for (int i = 0; (path = option_at(given, "--model", i)) != NULL; i++) {
        are_good &= tree_session_read(work, loader, path, TW_TREE_FILE_MODEL_ONLY);
    }
    return are_good;
}

bool tree_session_report(tree_session* work, tw_loader* loader, const char* path, tw_result result) {
    tw_tree_problem first = {0};
    tw_tree_builder_read_problems(work->builder, 0, 1, &first, sizeof first, NULL);
    if (first.message[0] && !first.file[0]) {
        fprintf(stderr, "%s:1:1: error: %s\n", path, first.message);
        return false;
    }
    const bool is_explained = tw_tree_builder_report_problems(work->builder, loader) < 0;
    print_messages(loader);
    return result >= 0 || (!is_explained && complain_of_world(work->world));
}

void tree_session_close(tree_session* work) {
    tw_tree_builder_destroy(work->builder);
    tw_world_destroy(work->world);
}

static void list_trees(const tree_session* work, const char* path) {
    tw_built_tree trees[256];
    uint32_t first = 0;
    uint32_t count = 0;
    while (tw_tree_builder_list_trees(work->builder, first, COUNT_OF(trees), trees, sizeof *trees, &count) >= 0 &&
           count > 0) {
        for (uint32_t i = 0; i < count; i++) {
            printf("%s: %s: %u node%s\n", path, trees[i].name, trees[i].node_count,
                   trees[i].node_count == 1 ? "" : "s");
        }
        first += count;
    }
    if (first == 0) {
        printf("%s: no trees\n", path);
    }
}

bool check_tree_file(const arguments* given, tw_loader* loader, const char* path) {
    const uint32_t flags = option_of(given, "--allow-unknown") ? TW_TREE_ALLOW_UNKNOWN : 0;
    tree_session work = {0};
    const bool is_good = tree_session_open(&work, NULL) && tree_session_read_models(&work, given, loader) &&
                         tree_session_read(&work, loader, path, 0) &&
                         tree_session_report(&work, loader, path, tw_tree_builder_check(work.builder, flags));
    if (is_good) {
        list_trees(&work, path);
    }
    tree_session_close(&work);
    return is_good;
}

bool bake_tree_file(const arguments* given, tw_loader* loader, const char* path, tw__buffer* blob) {
    const uint32_t flags = option_of(given, "--allow-unknown") ? TW_TREE_FILE_DECLARE_UNKNOWN : 0;
    const char* tree = option_of(given, "--tree");
    tree_session work = {0};
    uint64_t size = 0;
    bool is_good = tree_session_open(&work, NULL) && tree_session_read_models(&work, given, loader) &&
                   tree_session_read(&work, loader, path, flags) &&
                   tree_session_report(&work, loader, path, tw_tree_builder_bake(work.builder, tree, NULL, 0, &size));
    if (is_good) {
        void* bytes = tw__buffer_add(blob, NULL, (size_t)size);
        is_good = (bytes && tw_tree_builder_bake(work.builder, tree, bytes, size, &size) == TW_OK) ||
                  complain("out of memory");
    }
    tree_session_close(&work);
    return is_good;
}
