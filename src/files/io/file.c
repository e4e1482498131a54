#include "files/io/file.h"

#include "files/io/disk.h"

#include <tinderwild/loader.h>

#include <errno.h>
#include <string.h>
#include <time.h>

enum { NAMES_TRIED = 1000 };

static bool fail(tw_error* error, const char* action, const char* path, const char* cause) {
    if (error) {
        snprintf(error->message, sizeof error->message, "cannot %s '%.300s': %s", action, path ? path : "", cause);
    }
    return false;
}

FILE* tw__file_open(const char* path, uint64_t* out_size, tw_result* out_result, const char** out_cause) {
    const tw__file_kind kind = tw__disk_inspect(path, out_size);
    FILE* file = kind == TW__FILE_REGULAR || kind == TW__FILE_READ_ONLY ? tw__disk_open(path, false) : NULL;
    if (!file) {
        const bool is_absent = kind == TW__FILE_ABSENT && (errno == ENOENT || errno == ENOTDIR);
        *out_result = is_absent ? TW_ERROR_NOT_FOUND : TW_ERROR_FILE;
        *out_cause = kind == TW__FILE_FOLDER ? "it is a folder" : strerror(errno);
        *out_cause = kind == TW__FILE_DEVICE ? "it is a pipe or a device, not a file" : *out_cause;
    }
    return file;
}

tw_result tw_file_load(const char* path, void* bytes, uint64_t capacity, uint64_t* out_size, tw_error* error) {
    tw_result result = TW_OK;
    const char* cause = "the path is null";
    uint64_t size = 0;
    FILE* file = path ? tw__file_open(path, &size, &result, &cause) : NULL;
    if (!file) {
        fail(error, "read", path, cause);
        return path ? TW_ERROR_FILE : TW_ERROR_ARGUMENT;
    }
    if (out_size) {
        *out_size = size;
    }
    if (bytes && (capacity < size || fread(bytes, 1, (size_t)size, file) != size)) {
        fail(error, "read", path, capacity < size ? "the buffer is too small" : "it ended early");
        result = capacity < size ? TW_ERROR_LIMIT : TW_ERROR_FILE;
    }
    fclose(file);
    return result;
}

/* On failure, errno is that of the first step that failed. */
static bool write_and_close(FILE* file, const void* bytes, size_t size, bool must_reach_disk) {
    const bool is_written = (size == 0 || fwrite(bytes, 1, size, file) == size) && fflush(file) == 0 &&
                            (!must_reach_disk || tw__disk_sync(file));
    const int cause = errno;
    const bool is_closed = fclose(file) == 0;
    errno = is_written ? errno : cause;
    return is_written && is_closed;
}

static const char* next_path(const char* path) {
    return path + strlen(path) + 1;
}

static bool has_target(const tw__batch* batch, const char* target) {
    for (size_t offset = 0; offset < batch->paths.size;) {
        const char* known = next_path(batch->paths.bytes + offset);
        if (tw__disk_is_same_path(known, target)) {
            return true;
        }
        offset = (size_t)(next_path(known) - batch->paths.bytes);
    }
    return false;
}

bool tw__batch_has(const tw__batch* batch, const char* path) {
    tw__real_path target;
    return tw__disk_resolve(path, &target) && has_target(batch, target.text);
}

/* Gives the cause of a failure, or null. */
static const char* write_temporary(tw__batch* batch, const char* target, const void* bytes, size_t size) {
    char temporary[TW__DISK_PATH_SIZE + 32];
    const unsigned first = (unsigned)time(NULL);
    FILE* file = NULL;
    errno = EEXIST;
    for (unsigned attempt = 0; !file && errno == EEXIST && attempt < NAMES_TRIED; attempt++) {
        snprintf(temporary, sizeof temporary, "%s.%x.tmp", target, first + attempt);
        file = tw__disk_create(temporary, target);
    }
    if (!file) {
        return errno == ENOENT ? "its folder does not exist" : strerror(errno);
    }
    const char* cause = write_and_close(file, bytes, size, true) ? NULL : strerror(errno);
    if (!cause) {
        tw__buffer_print(&batch->paths, "%s%c%s%c", temporary, 0, target, 0);
        cause = batch->paths.has_failed ? "out of memory" : NULL;
    }
    if (cause) {
        tw__disk_remove(temporary);
    }
    return cause;
}

/* Gives the cause of a failure, or null. */
static const char* add_file(tw__batch* batch, const char* path, const void* bytes, size_t size) {
    const tw__file_kind kind = tw__disk_inspect(path, NULL);
    if (kind == TW__FILE_FOLDER || kind == TW__FILE_READ_ONLY) {
        return kind == TW__FILE_FOLDER ? "it is a folder" : "it is read-only";
    }
    if (kind == TW__FILE_DEVICE) {
        FILE* device = tw__disk_open(path, true);
        return device && write_and_close(device, bytes, size, false) ? NULL : strerror(errno);
    }
    tw__real_path target;
    if (!tw__disk_resolve(path, &target)) {
        return strerror(errno);
    }
    return has_target(batch, target.text) ? "another output has the same name"
                                          : write_temporary(batch, target.text, bytes, size);
}

bool tw__batch_add(tw__batch* batch, const char* path, const void* bytes, size_t size, tw_error* error) {
    tw__batch alone = {0};
    const char* cause = add_file(batch ? batch : &alone, path, bytes, size);
    return tw__batch_finish(&alone, !cause || fail(error, "write", path, cause), error);
}

bool tw__batch_finish(tw__batch* batch, bool is_wanted, tw_error* error) {
    for (size_t offset = 0; offset < batch->paths.size;) {
        const char* temporary = batch->paths.bytes + offset;
        const char* target = next_path(temporary);
        offset = (size_t)(next_path(target) - batch->paths.bytes);
        is_wanted = is_wanted && (tw__disk_move(temporary, target) || fail(error, "write", target, strerror(errno)));
        if (!is_wanted) {
            tw__disk_remove(temporary);
        }
    }
    tw__buffer_free(&batch->paths);
    return is_wanted;
}

tw_result tw_file_save(const char* path, const void* bytes, uint64_t size, tw_error* error) {
    if (!path || !path[0] || (!bytes && size > 0) || size > SIZE_MAX / 2) {
        fail(error, "write", path, "the path or the bytes are missing");
        return TW_ERROR_ARGUMENT;
    }
    return tw__batch_add(NULL, path, bytes, (size_t)size, error) ? TW_OK : TW_ERROR_FILE;
}
