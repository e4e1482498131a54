#include "platform.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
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

static const int held_signals[] = {SIGINT, SIGTERM, SIGBREAK};

static void set_handler(int number, void (*handler)(int)) {
    signal(number, handler);
}
#else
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

static const int held_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ, SIGXCPU};

/* A signal that the parent ignores stays ignored. Without SA_RESTART, a signal ends a write that waits on a pipe. */
static void set_handler(int number, void (*handler)(int)) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
        action.sa_handler = handler;
        action.sa_flags = 0;
        sigaction(number, &action, NULL);
    }
}
#endif

static volatile sig_atomic_t pending_signal;

static void note_signal(int number) {
    pending_signal = number;
}

static void set_handlers(void (*handler)(int)) {
    for (size_t i = 0; i < sizeof held_signals / sizeof *held_signals; i++) {
        set_handler(held_signals[i], handler);
    }
}

void platform_hold_signals(void) {
    set_handlers(note_signal);
}

bool platform_is_interrupted(void) {
    return pending_signal != 0;
}

void platform_release_signals(void) {
    set_handlers(SIG_DFL);
    if (pending_signal != 0) {
        raise(pending_signal);
    }
}
