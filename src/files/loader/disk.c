#include "files/loader/disk.h"

#include <tinderwild/loader.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { NATIVE_PATH_SIZE = 4096, NAMES_TRIED = 100 };

typedef enum file_kind { FILE_ABSENT, FILE_REGULAR, FILE_READ_ONLY, FILE_FOLDER, FILE_DEVICE } file_kind;

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <windows.h>

static bool widen(const char* path, wchar_t* wide) {
    errno = EINVAL;
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, NATIVE_PATH_SIZE) > 0;
}

static file_kind inspect(const char* path, uint64_t* out_size) {
    wchar_t wide[NATIVE_PATH_SIZE];
    struct _stat64 status;
    if (!widen(path, wide) || _wstat64(wide, &status) != 0) {
        return FILE_ABSENT;
    }
    *out_size = (uint64_t)status.st_size;
    if (status.st_mode & _S_IFDIR) {
        return FILE_FOLDER;
    }
    if (!(status.st_mode & _S_IFREG)) {
        return FILE_DEVICE;
    }
    return status.st_mode & _S_IWRITE ? FILE_REGULAR : FILE_READ_ONLY;
}

static FILE* open_file(const char* path, bool is_writing) {
    wchar_t wide[NATIVE_PATH_SIZE];
    return widen(path, wide) ? _wfopen(wide, is_writing ? L"wb" : L"rb") : NULL;
}

static FILE* create_new_file(const char* path, const char* replaced) {
    (void)replaced;
    wchar_t wide[NATIVE_PATH_SIZE];
    const int flags = _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY;
    const int handle = widen(path, wide) ? _wopen(wide, flags, _S_IREAD | _S_IWRITE) : -1;
    return handle < 0 ? NULL : _fdopen(handle, "wb");
}

static bool reach_disk(FILE* file) {
    return _commit(_fileno(file)) == 0;
}

static bool replace_file(const char* from, const char* to) {
    wchar_t wide_from[NATIVE_PATH_SIZE];
    wchar_t wide_to[NATIVE_PATH_SIZE];
    const bool are_valid = widen(from, wide_from) && widen(to, wide_to);
    errno = EACCES;
    return are_valid && MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
}

static void remove_file(const char* path) {
    wchar_t wide[NATIVE_PATH_SIZE];
    if (widen(path, wide)) {
        _wremove(wide);
    }
}

static char* follow_links(const char* path) {
    (void)path;
    return NULL;
}

static int process_number(void) {
    return _getpid();
}
#else
#include <unistd.h>

static file_kind inspect(const char* path, uint64_t* out_size) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return FILE_ABSENT;
    }
    *out_size = (uint64_t)status.st_size;
    if (S_ISDIR(status.st_mode)) {
        return FILE_FOLDER;
    }
    if (!S_ISREG(status.st_mode)) {
        return FILE_DEVICE;
    }
    return status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH) ? FILE_REGULAR : FILE_READ_ONLY;
}

static FILE* open_file(const char* path, bool is_writing) {
    return fopen(path, is_writing ? "wb" : "rb");
}

/* It takes the permissions of the file that it will replace. */
static FILE* create_new_file(const char* path, const char* replaced) {
    FILE* file = fopen(path, "wbx");
    struct stat status;
    if (file && stat(replaced, &status) == 0) {
        fchmod(fileno(file), status.st_mode & 0777);
    }
    return file;
}

static bool reach_disk(FILE* file) {
    return fsync(fileno(file)) == 0 || errno == EINVAL || errno == ENOTSUP;
}

static bool replace_file(const char* from, const char* to) {
    return rename(from, to) == 0;
}

static void remove_file(const char* path) {
    remove(path);
}

static char* follow_links(const char* path) {
    return realpath(path, NULL);
}

static int process_number(void) {
    return (int)getpid();
}
#endif

FILE* tw__disk_open(const char* path, uint64_t* out_size, tw_result* out_result, const char** out_cause) {
    const file_kind kind = inspect(path, out_size);
    FILE* file = kind == FILE_REGULAR || kind == FILE_READ_ONLY ? open_file(path, false) : NULL;
    if (!file) {
        *out_result = kind == FILE_ABSENT && (errno == ENOENT || errno == ENOTDIR) ? TW_ERROR_NOT_FOUND : TW_ERROR_FILE;
        *out_cause = kind == FILE_FOLDER ? "it is a folder" : strerror(errno);
        *out_cause = kind == FILE_DEVICE ? "it is a pipe or a device, not a file" : *out_cause;
    }
    return file;
}

static tw_result fail(tw_error* error, tw_result result, const char* action, const char* path, const char* cause) {
    if (error) {
        snprintf(error->message, sizeof error->message, "cannot %s '%.300s': %s", action, path ? path : "", cause);
    }
    return result;
}

tw_result tw_file_load(const char* path, void* bytes, uint64_t capacity, uint64_t* out_size, tw_error* error) {
    if (!path) {
        return fail(error, TW_ERROR_ARGUMENT, "read", path, "the path is null");
    }
    tw_result result = TW_OK;
    const char* cause = "";
    uint64_t size = 0;
    FILE* file = tw__disk_open(path, &size, &result, &cause);
    if (!file) {
        return fail(error, TW_ERROR_FILE, "read", path, cause);
    }
    if (out_size) {
        *out_size = size;
    }
    if (bytes && capacity < size) {
        result = fail(error, TW_ERROR_LIMIT, "read", path, "the buffer is too small");
    } else if (bytes && fread(bytes, 1, (size_t)size, file) != size) {
        result = fail(error, TW_ERROR_FILE, "read", path, "it ended early");
    }
    fclose(file);
    return result;
}

/* On failure, errno is that of the first step that failed. */
static bool write_and_close(FILE* file, const void* bytes, size_t size, bool must_reach_disk) {
    const bool is_written = (size == 0 || fwrite(bytes, 1, size, file) == size) && fflush(file) == 0 &&
                            (!must_reach_disk || reach_disk(file));
    const int cause = errno;
    const bool is_closed = fclose(file) == 0;
    errno = is_written ? errno : cause;
    return is_written && is_closed;
}

static bool write_beside_and_replace(const char* path, const void* bytes, size_t size) {
    char temporary[NATIVE_PATH_SIZE + 32];
    FILE* file = NULL;
    errno = EEXIST;
    for (int attempt = 0; !file && errno == EEXIST && attempt < NAMES_TRIED; attempt++) {
        snprintf(temporary, sizeof temporary, "%.*s.%d-%d.tmp", NATIVE_PATH_SIZE, path, process_number(), attempt);
        file = create_new_file(temporary, path);
    }
    if (!file) {
        return false;
    }
    if (write_and_close(file, bytes, size, true) && replace_file(temporary, path)) {
        return true;
    }
    const int cause = errno;
    remove_file(temporary);
    errno = cause;
    return false;
}

tw_result tw_file_save(const char* path, const void* bytes, uint64_t size, tw_error* error) {
    if (!path || !path[0] || (!bytes && size > 0) || size > SIZE_MAX / 2) {
        return fail(error, TW_ERROR_ARGUMENT, "write", path, "the path or the bytes are missing");
    }
    uint64_t old_size = 0;
    const file_kind kind = inspect(path, &old_size);
    if (kind == FILE_FOLDER || kind == FILE_READ_ONLY) {
        return fail(error, TW_ERROR_FILE, "write", path, kind == FILE_FOLDER ? "it is a folder" : "it is read-only");
    }
    if (kind == FILE_DEVICE) {
        FILE* device = open_file(path, true);
        const bool is_sent = device && write_and_close(device, bytes, (size_t)size, false);
        return is_sent ? TW_OK : fail(error, TW_ERROR_FILE, "write", path, strerror(errno));
    }
    char* target = follow_links(path);
    const bool is_saved = write_beside_and_replace(target ? target : path, bytes, (size_t)size);
    const tw_result result = is_saved ? TW_OK : fail(error, TW_ERROR_FILE, "write", path, strerror(errno));
    free(target);
    return result;
}
