#include "atomic_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <io.h>
#include <windows.h>

enum { LONGEST_PATH = 4096 };

static bool widen(const char* path, wchar_t wide[LONGEST_PATH]) {
    errno = EINVAL;
    return MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, LONGEST_PATH) != 0;
}

static char* follow_links(const char* path) {
    return _strdup(path);
}

static bool is_special(const char* path) {
    return _stricmp(path, "NUL") == 0;
}

static unsigned long process_id(void) {
    return GetCurrentProcessId();
}

static FILE* create_file(const char* path) {
    wchar_t wide[LONGEST_PATH];
    return widen(path, wide) ? _wfopen(wide, L"wb") : NULL;
}

static bool flush_to_disk(FILE* stream) {
    return _commit(_fileno(stream)) == 0;
}

static bool replace_file(const char* from, const char* to) {
    wchar_t wide_from[LONGEST_PATH];
    wchar_t wide_to[LONGEST_PATH];
    if (!widen(from, wide_from) || !widen(to, wide_to)) {
        return false;
    }
    errno = EACCES;
    return MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING) != 0;
}

static void remove_file(const char* path) {
    wchar_t wide[LONGEST_PATH];
    if (widen(path, wide)) {
        _wremove(wide);
    }
}
#else
#include <sys/stat.h>
#include <unistd.h>

static char* follow_links(const char* path) {
    char* real = realpath(path, NULL);
    return real ? real : strdup(path);
}

static bool is_special(const char* path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

static unsigned long process_id(void) {
    return (unsigned long)getpid();
}

static FILE* create_file(const char* path) {
    return fopen(path, "wb");
}

static bool flush_to_disk(FILE* stream) {
    return fsync(fileno(stream)) == 0 || errno == EINVAL; /* some file systems cannot */
}

static bool replace_file(const char* from, const char* to) {
    return rename(from, to) == 0;
}

static void remove_file(const char* path) {
    remove(path);
}
#endif

static char* temporary_path_for(const char* path) {
    const size_t size = strlen(path) + 32;
    char* temporary = malloc(size);
    if (temporary) {
        snprintf(temporary, size, "%s.%lu.part", path, process_id());
    }
    return temporary;
}

bool atomic_file_open(atomic_file* file, const char* path) {
    *file = (atomic_file){0};
    if (is_special(path)) {
        file->stream = create_file(path);
        return file->stream != NULL;
    }
    file->path = follow_links(path);
    file->temporary_path = file->path ? temporary_path_for(file->path) : NULL;
    file->stream = file->temporary_path ? create_file(file->temporary_path) : NULL;
    if (!file->stream) {
        atomic_file_discard(file);
    }
    return file->stream != NULL;
}

bool atomic_file_commit(atomic_file* file) {
    bool is_whole = fflush(file->stream) == 0 && !ferror(file->stream);
    is_whole = is_whole && (!file->temporary_path || flush_to_disk(file->stream));
    is_whole = fclose(file->stream) == 0 && is_whole;
    file->stream = NULL;
    if (is_whole && file->temporary_path) {
        is_whole = replace_file(file->temporary_path, file->path);
    }
    atomic_file_discard(file);
    return is_whole;
}

void atomic_file_discard(atomic_file* file) {
    const int cause = errno;
    if (file->stream) {
        fclose(file->stream);
    }
    if (file->temporary_path) {
        remove_file(file->temporary_path);
    }
    free(file->path);
    free(file->temporary_path);
    *file = (atomic_file){0};
    errno = cause;
}
