#include "platform.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <direct.h>
#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <shellapi.h>

char** platform_start(int* word_count, char** words) {
    SetConsoleOutputCP(CP_UTF8);
    _setmode(_fileno(stdout), _O_BINARY);
    int count = 0;
    wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
    char** converted = wide ? calloc((size_t)count + 1, sizeof *converted) : NULL;
    for (int i = 0; converted && i < count; i++) {
        const int size = WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, NULL, 0, NULL, NULL);
        converted[i] = calloc((size_t)size + 1, 1);
        if (!converted[i]) {
            return words;
        }
        WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, converted[i], size, NULL, NULL);
    }
    LocalFree(wide);
    *word_count = converted ? count : *word_count;
    return converted ? converted : words;
}

bool platform_errors_reach_terminal(void) {
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0;
}

uint32_t platform_processor_count(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

double platform_seconds(void) {
    LARGE_INTEGER ticks;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}

static bool widen(const char* path, wchar_t* wide) {
    errno = EINVAL;
    return MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, PLATFORM_PATH_SIZE) > 0;
}

uint32_t platform_process_number(void) {
    return GetCurrentProcessId();
}

static bool find_full_path(const char* path, wchar_t* full) {
    wchar_t wide[PLATFORM_PATH_SIZE];
    const DWORD length = widen(path, wide) ? GetFullPathNameW(wide, PLATFORM_PATH_SIZE, full, NULL) : 0;
    return length > 0 && length < PLATFORM_PATH_SIZE;
}

path_kind platform_inspect(const char* path) {
    wchar_t full[PLATFORM_PATH_SIZE];
    if (!find_full_path(path, full)) {
        return PATH_ABSENT;
    }
    if (wcsncmp(full, L"\\\\.\\", 4) == 0) {
        return PATH_DEVICE;
    }
    const DWORD attributes = GetFileAttributesW(full);
    if (attributes == INVALID_FILE_ATTRIBUTES) {
        return PATH_ABSENT;
    }
    if (attributes & FILE_ATTRIBUTE_DIRECTORY) {
        return PATH_FOLDER;
    }
    return attributes & FILE_ATTRIBUTE_READONLY ? PATH_READ_ONLY : PATH_FILE;
}

bool platform_resolve_path(const char* path, char resolved[PLATFORM_PATH_SIZE]) {
    wchar_t full[PLATFORM_PATH_SIZE];
    return find_full_path(path, full) &&
           WideCharToMultiByte(CP_UTF8, 0, full, -1, resolved, PLATFORM_PATH_SIZE, NULL, NULL) > 0;
}

bool platform_same_file(const char* one, const char* other) {
    wchar_t full[2][PLATFORM_PATH_SIZE];
    return find_full_path(one, full[0]) && find_full_path(other, full[1]) && lstrcmpiW(full[0], full[1]) == 0;
}

bool platform_replace_file(const char* from, const char* to) {
    wchar_t wide[2][PLATFORM_PATH_SIZE];
    const bool are_valid = widen(from, wide[0]) && widen(to, wide[1]);
    errno = EACCES;
    return are_valid && MoveFileExW(wide[0], wide[1], MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
}

void platform_remove_file(const char* path) {
    wchar_t wide[PLATFORM_PATH_SIZE];
    if (widen(path, wide)) {
        DeleteFileW(wide);
    }
}

static bool make_folder(const char* path) {
    wchar_t wide[PLATFORM_PATH_SIZE];
    return widen(path, wide) && _wmkdir(wide) == 0;
}

static const char separators[] = "/\\";
#else
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

char** platform_start(int* word_count, char** words) {
    (void)word_count;
    return words;
}

bool platform_errors_reach_terminal(void) {
    return isatty(STDERR_FILENO);
}

uint32_t platform_processor_count(void) {
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
}

double platform_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

uint32_t platform_process_number(void) {
    return (uint32_t)getpid();
}

path_kind platform_inspect(const char* path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return PATH_ABSENT;
    }
    if (!S_ISREG(status.st_mode)) {
        return S_ISDIR(status.st_mode) ? PATH_FOLDER : PATH_DEVICE;
    }
    return status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH) ? PATH_FILE : PATH_READ_ONLY;
}

bool platform_resolve_path(const char* path, char resolved[PLATFORM_PATH_SIZE]) {
    const char* name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    char folder[PLATFORM_PATH_SIZE];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    const bool exists = platform_inspect(path) != PATH_ABSENT;
    char* full = realpath(exists ? path : folder, NULL);
    if (!full) {
        return false;
    }
    const int length = snprintf(resolved, PLATFORM_PATH_SIZE, "%s%s%s", full, exists ? "" : "/", exists ? "" : name);
    free(full);
    errno = ENAMETOOLONG;
    return length < PLATFORM_PATH_SIZE;
}

bool platform_same_file(const char* one, const char* other) {
    char full[2][PLATFORM_PATH_SIZE];
    return platform_resolve_path(one, full[0]) && platform_resolve_path(other, full[1]) &&
           strcmp(full[0], full[1]) == 0;
}

bool platform_replace_file(const char* from, const char* to) {
    struct stat status;
    if (stat(to, &status) == 0) {
        chmod(from, status.st_mode & 0777);
    }
    return rename(from, to) == 0;
}

void platform_remove_file(const char* path) {
    remove(path);
}

static bool make_folder(const char* path) {
    return mkdir(path, 0777) == 0;
}

static const char separators[] = "/";
#endif

bool platform_make_folders(const char* path) {
    char partial[PLATFORM_PATH_SIZE];
    if (strlen(path) >= sizeof partial) {
        errno = ENAMETOOLONG;
        return false;
    }
    /* A folder above that cannot be made shows as the failure of the last. */
    for (size_t length = 1; length < strlen(path); length++) {
        if (strchr(separators, path[length])) {
            snprintf(partial, sizeof partial, "%.*s", (int)length, path);
            make_folder(partial);
        }
    }
    return platform_inspect(path) == PATH_FOLDER || make_folder(path);
}
