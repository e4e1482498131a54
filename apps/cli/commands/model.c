#include "batch.h"
#include "commands/tree_commands.h"

static bool write_model(const tree_session* work, const char* path) {
    tw__buffer text = {0};
    uint64_t size = 0;
    char* bytes = tw_tree_builder_write_model(work->builder, NULL, 0, &size) == TW_OK
                      ? tw__buffer_add(&text, NULL, (size_t)size)
                      : NULL;
    bool is_written =
        (bytes && tw_tree_builder_write_model(work->builder, bytes, size, &size) == TW_OK) || complain("out of memory");
    if (is_written && path) {
        text.size--;
        is_written = save_file(path, &text);
    } else if (is_written) {
        fputs(bytes, stdout);
    }
    tw__buffer_free(&text);
    return is_written;
}

static int model(const arguments* given) {
    const char* output = option_of(given, "--output");
    const char* source = NULL;
    for (int i = 0; output && (source = option_at(given, "--model", i)) != NULL; i++) {
        if (tw__disk_is_same_file(source, output)) {
            return bad_usage(given, "--output would overwrite '%s', which --model reads", source);
        }
    }
    tw_loader* loader = create_loader(given);
    tree_session work = {0};
    const bool is_written = loader && tree_session_open(&work, NULL) &&
                            tree_session_read_models(&work, given, loader) && write_model(&work, output);
    tree_session_close(&work);
    tw_loader_destroy(loader);
    return is_written ? STATUS_OK : STATUS_FAILED;
}

const command model_command = {
    .name = "model",
    .operands = "",
    .summary = "Write the TreeNodesModel of the built-in nodes, for Groot2's palette.",
    .details = "It leaves out the standard nodes, which Groot2 knows already.\n",
    .examples = "tinderwild model --output tinderwild_nodes.xml\n"
                "tinderwild model --model game_nodes.xml\n",
    .options = {{"--output", "FILE", "write to this file instead of standard output", false},
                {"--model", "MODEL.xml", "add the node types of this TreeNodesModel; may be repeated", true},
                ROOT_OPTION},
    .run = model,
};
