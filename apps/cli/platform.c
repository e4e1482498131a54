#include "platform.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_SIZE = 4096 };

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
    return MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, PATH_SIZE) > 0;
}

static DWORD attributes_of(const char* path) {
    wchar_t wide[PATH_SIZE];
    return widen(path, wide) ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
}

bool platform_path_exists(const char* path) {
    return attributes_of(path) != INVALID_FILE_ATTRIBUTES;
}

bool platform_is_folder(const char* path) {
    return platform_path_exists(path) && (attributes_of(path) & FILE_ATTRIBUTE_DIRECTORY);
}

static bool make_folder(const char* path) {
    wchar_t wide[PATH_SIZE];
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

bool platform_path_exists(const char* path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

bool platform_is_folder(const char* path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool make_folder(const char* path) {
    return mkdir(path, 0777) == 0;
}

static const char separators[] = "/";
#endif

bool platform_make_folders(const char* path) {
    char partial[PATH_SIZE];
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
    return platform_is_folder(path) || make_folder(path);
}
