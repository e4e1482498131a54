#include "batch.h"

#include "platform.h"

#include <errno.h>
#include <string.h>

/* The library's message names the waiting file, of which the user knows nothing. */
static const char* cause_of(const tw_error* error) {
    const char* colon = strrchr(error->message, ':');
    return colon ? colon + 2 : error->message;
}

/* Whether the path at `start` is in the batch already. A file that is there may also be left from a crash. */
static bool is_waiting(const batch* files, size_t start) {
    const char* waiting = files->paths.bytes + start;
    if (platform_inspect(waiting) == PATH_ABSENT) {
        return false;
    }
    for (const char* earlier = files->paths.bytes; earlier < waiting; earlier += strlen(earlier) + 1) {
        if (platform_same_file(earlier, waiting)) {
            return true;
        }
    }
    return false;
}

static bool write_beside(batch* files, const char* path, const buffer* contents) {
    char target[PLATFORM_PATH_SIZE];
    if (!platform_resolve_path(path, target)) {
        return complain("cannot write '%s': %s", path, errno == ENOENT ? "its folder does not exist" : strerror(errno));
    }
    const size_t start = files->paths.size;
    buffer_print(&files->paths, "%s.%u.part%c%s%c", target, platform_process_number(), 0, target, 0);
    if (files->paths.has_failed || contents->has_failed) {
        return complain("cannot write '%s': out of memory", path);
    }
    if (is_waiting(files, start)) {
        return complain("cannot write '%s' twice; give one of the outputs another name", path);
    }
    tw_error error;
    return tw_file_save(files->paths.bytes + start, contents->bytes, contents->size, &error) == TW_OK ||
           complain("cannot write '%s': %s", path, cause_of(&error));
}

bool batch_add(batch* files, const char* path, const buffer* contents) {
    const path_kind kind = platform_inspect(path);
    if (kind == PATH_FOLDER || kind == PATH_READ_ONLY) {
        return complain("cannot write '%s': it is %s", path, kind == PATH_FOLDER ? "a folder" : "read-only");
    }
    return kind == PATH_DEVICE ? save_file(path, contents) : write_beside(files, path, contents);
}

bool batch_finish(batch* files, bool is_wanted) {
    for (size_t offset = 0; offset < files->paths.size;) {
        const char* waiting = files->paths.bytes + offset;
        const char* target = waiting + strlen(waiting) + 1;
        offset += strlen(waiting) + strlen(target) + 2;
        is_wanted = is_wanted && (platform_replace_file(waiting, target) ||
                                  complain("cannot write '%s': %s", target, strerror(errno)));
        if (!is_wanted) {
            platform_remove_file(waiting);
        }
    }
    buffer_free(&files->paths);
    return is_wanted;
}

bool check_destination(const char* path) {
    batch trial = {0};
    const bool is_good = platform_inspect(path) == PATH_DEVICE || batch_add(&trial, path, &(buffer){0});
    batch_finish(&trial, false);
    return is_good;
}
