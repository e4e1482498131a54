/* Messages, loaders and whole files. */
#include "tool.h"

#include <jansson.h>
#include <stdarg.h>

bool complain(const char* format, ...) {
    va_list values;
    va_start(values, format);
    fputs("tinderwild: error: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    return false;
}

bool complain_of_world(const tw_world* world) {
    tw_error error = {{0}};
    tw_world_get_error(world, &error);
    return complain("%s", error.message);
}

tw_loader* create_loader(const arguments* given) {
    tw_loader* loader = NULL;
    const char* root = option_of(given, "--root");
    if (root && (tw__disk_inspect(root, NULL) != TW__FILE_FOLDER || strlen(root) >= TW_PATH_SIZE)) {
        complain("--root is '%s'; it must be a folder, with a path of at most %d bytes", root, TW_PATH_SIZE - 1);
    } else if (tw_loader_create(NULL, &loader) < 0) {
        complain("out of memory");
    } else {
        tw_loader_set_root(loader, root);
        tw_loader_set_quiet(loader, 1, NULL);
    }
    return loader;
}

void print_messages(const tw_loader* loader) {
    tw__buffer text = {0};
    uint64_t size = 0;
    if (tw_loader_format_messages(loader, NULL, 0, &size) == TW_OK && tw__buffer_add(&text, NULL, (size_t)size) &&
        tw_loader_format_messages(loader, text.bytes, size, &size) == TW_OK) {
        fflush(stdout);
        fputs(text.bytes, stderr);
    } else {
        complain("out of memory");
    }
    tw__buffer_free(&text);
}

bool load_file(const char* path, tw__buffer* contents) {
    tw_error error;
    uint64_t size = 0;
    if (tw_file_load(path, NULL, 0, &size, &error) < 0) {
        return complain("%s", error.message);
    }
    void* bytes = size < SIZE_MAX ? tw__buffer_add(contents, NULL, (size_t)size) : NULL;
    if (!bytes) {
        return complain("cannot read '%s': out of memory", path);
    }
    return tw_file_load(path, bytes, size, &size, &error) == TW_OK || complain("%s", error.message);
}

static int print_piece(const char* text, size_t size, void* user) {
    (void)user;
    return fwrite(text, 1, size, stdout) == size ? 0 : -1;
}

/* A FILE must not cross into another library, which on Windows may have its own C runtime. */
bool print_json_and_free(json_t* value) {
    if (!value) {
        return complain("out of memory");
    }
    json_dump_callback(value, print_piece, NULL, JSON_REAL_PRECISION(12));
    putchar('\n');
    json_decref(value);
    return true;
}
