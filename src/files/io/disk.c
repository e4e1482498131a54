#include "files/io/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <direct.h>
#include <io.h>
#include <windows.h>

static const char separators[] = "/\\";

typedef struct wide_path {
    wchar_t text[TW__DISK_PATH_SIZE];
} wide_path;

/* A path that is not UTF-8 becomes empty, which every call refuses. */
static wide_path widen(const char* path) {
    wide_path wide;
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide.text, TW__DISK_PATH_SIZE) == 0) {
        wide.text[0] = 0;
    }
    return wide;
}

static bool narrow(const wchar_t* wide, char* path) {
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, TW__DISK_PATH_SIZE, NULL, NULL) > 0;
}

tw__file_kind tw__disk_inspect(const char* path, uint64_t* out_size) {
    wide_path full = {{0}};
    WIN32_FILE_ATTRIBUTE_DATA status;
    GetFullPathNameW(widen(path).text, TW__DISK_PATH_SIZE, full.text, NULL);
    if (wcsncmp(full.text, L"\\\\.\\", 4) == 0) {
        return TW__FILE_DEVICE;
    }
    if (!GetFileAttributesExW(full.text, GetFileExInfoStandard, &status)) {
        errno = GetLastError() == ERROR_ACCESS_DENIED ? EACCES : ENOENT;
        return TW__FILE_ABSENT;
    }
    if (status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) {
        return TW__FILE_FOLDER;
    }
    struct _stat64 target = {0};
    if (out_size) {
        _wstat64(full.text, &target);
        *out_size = (uint64_t)target.st_size;
    }
    return status.dwFileAttributes & FILE_ATTRIBUTE_READONLY ? TW__FILE_READ_ONLY : TW__FILE_REGULAR;
}

FILE* tw__disk_open(const char* path, bool is_writing) {
    return _wfopen(widen(path).text, is_writing ? L"wb" : L"rb");
}

FILE* tw__disk_create(const char* path, const char* like) {
    (void)like;
    const int handle = _wopen(widen(path).text, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
    return handle < 0 ? NULL : _fdopen(handle, "wb");
}

bool tw__disk_sync(FILE* file) {
    return _commit(_fileno(file)) == 0;
}

bool tw__disk_move(const char* from, const char* to) {
    errno = EACCES;
    return MoveFileExW(widen(from).text, widen(to).text, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
}

void tw__disk_remove(const char* path) {
    _wremove(widen(path).text);
}

static bool make_folder(const char* path) {
    return _wmkdir(widen(path).text) == 0;
}

void tw__disk_list(const char* folder, tw__buffer* names) {
    char text[TW__DISK_PATH_SIZE];
    WIN32_FIND_DATAW entry;
    snprintf(text, sizeof text, "%s/*", folder);
    HANDLE listing = FindFirstFileW(widen(text).text, &entry);
    if (listing == INVALID_HANDLE_VALUE) {
        return;
    }
    do {
        if (narrow(entry.cFileName, text)) {
            tw__buffer_add(names, text, strlen(text) + 1);
        }
    } while (FindNextFileW(listing, &entry));
    FindClose(listing);
}

/* Windows gives "\\?\C:\folder" or "\\?\UNC\host\folder". */
static bool resolve_existing(const char* path, char* resolved) {
    HANDLE file = CreateFileW(widen(path).text, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE) {
        errno = GetLastError() == ERROR_ACCESS_DENIED ? EACCES : ENOENT;
        return false;
    }
    wchar_t full[TW__DISK_PATH_SIZE];
    const DWORD length = GetFinalPathNameByHandleW(file, full, TW__DISK_PATH_SIZE, 0);
    CloseHandle(file);
    errno = EINVAL;
    if (length < 4 || length >= TW__DISK_PATH_SIZE) {
        return false;
    }
    const bool is_remote = wcsncmp(full + 4, L"UNC\\", 4) == 0;
    full[6] = is_remote ? L'\\' : full[6];
    for (DWORD i = 0; i < length; i++) {
        full[i] = full[i] == L'\\' ? L'/' : full[i];
    }
    return narrow(full + (is_remote ? 6 : 4), resolved);
}

bool tw__disk_is_same_path(const char* one, const char* other) {
    return lstrcmpiW(widen(one).text, widen(other).text) == 0;
}
#else
#include <dirent.h>
#include <unistd.h>

static const char separators[] = "/";

tw__file_kind tw__disk_inspect(const char* path, uint64_t* out_size) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return TW__FILE_ABSENT;
    }
    if (!S_ISREG(status.st_mode)) {
        return S_ISDIR(status.st_mode) ? TW__FILE_FOLDER : TW__FILE_DEVICE;
    }
    if (out_size) {
        *out_size = (uint64_t)status.st_size;
    }
    return status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH) ? TW__FILE_REGULAR : TW__FILE_READ_ONLY;
}

FILE* tw__disk_open(const char* path, bool is_writing) {
    return fopen(path, is_writing ? "wb" : "rb");
}

FILE* tw__disk_create(const char* path, const char* like) {
    struct stat status;
    const bool replaces = stat(like, &status) == 0;
    const int handle = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? status.st_mode & 0777 : 0666);
    if (handle >= 0 && replaces) {
        fchmod(handle, status.st_mode & 0777); /* past the umask */
    }
    FILE* file = handle >= 0 ? fdopen(handle, "wb") : NULL;
    if (handle >= 0 && !file) {
        close(handle);
        remove(path);
    }
    return file;
}

bool tw__disk_sync(FILE* file) {
    return fsync(fileno(file)) == 0 || errno == EINVAL || errno == ENOTSUP;
}

bool tw__disk_move(const char* from, const char* to) {
    return rename(from, to) == 0;
}

void tw__disk_remove(const char* path) {
    remove(path);
}

static bool make_folder(const char* path) {
    return mkdir(path, 0777) == 0;
}

void tw__disk_list(const char* folder, tw__buffer* names) {
    DIR* listing = opendir(folder);
    if (!listing) {
        return;
    }
    for (const struct dirent* entry = NULL; (entry = readdir(listing)) != NULL;) {
        tw__buffer_add(names, entry->d_name, strlen(entry->d_name) + 1);
    }
    closedir(listing);
}

static bool resolve_existing(const char* path, char* resolved) {
    char* full = realpath(path, NULL);
    if (!full) {
        return false;
    }
    const bool fits = snprintf(resolved, TW__DISK_PATH_SIZE, "%s", full) < TW__DISK_PATH_SIZE;
    free(full);
    errno = ENAMETOOLONG;
    return fits;
}

bool tw__disk_is_same_path(const char* one, const char* other) {
    return strcmp(one, other) == 0;
}
#endif

bool tw__disk_make_folders(const char* path) {
    char partial[TW__DISK_PATH_SIZE];
    /* If a folder above cannot be made, making the last one fails too. */
    for (size_t length = 1; length < strlen(path) && length < sizeof partial; length++) {
        if (strchr(separators, path[length])) {
            snprintf(partial, sizeof partial, "%.*s", (int)length, path);
            make_folder(partial);
        }
    }
    return tw__disk_inspect(path, NULL) == TW__FILE_FOLDER || make_folder(path);
}

bool tw__disk_resolve(const char* path, tw__real_path* out) {
    size_t kept = strlen(path);
    out->exists = resolve_existing(path, out->text);
    for (bool is_resolved = out->exists; !is_resolved;) {
        if (kept == 0 || (errno != ENOENT && errno != ENOTDIR)) {
            return false;
        }
        do {
            kept--;
        } while (kept > 0 && !strchr(separators, path[kept - 1]));
        char folder[TW__DISK_PATH_SIZE];
        snprintf(folder, sizeof folder, "%.*s.", (int)kept, path);
        is_resolved = resolve_existing(folder, out->text);
    }
    const size_t length = strlen(out->text);
    const char* gap = out->exists || out->text[length - 1] == '/' ? "" : "/";
    const int added = snprintf(out->text + length, sizeof out->text - length, "%s%s", gap, path + kept);
    errno = ENAMETOOLONG;
    return length + (size_t)added < sizeof out->text;
}

bool tw__disk_is_same_file(const char* one, const char* other) {
    tw__real_path real[2];
    return tw__disk_resolve(one, &real[0]) && tw__disk_resolve(other, &real[1]) &&
           tw__disk_is_same_path(real[0].text, real[1].text);
}
