/* The only calls of the tool to the operating system. Paths are UTF-8. */
#ifndef TW_CLI_PLATFORM_H
#define TW_CLI_PLATFORM_H

#include <stdbool.h>
#include <stdint.h>

/* Sets the console up for UTF-8, and gives the command line in it. The words last until the program ends. */
char** platform_start(int* word_count, char** words);

bool platform_errors_reach_terminal(void);
uint32_t platform_processor_count(void);

/* Seconds from some fixed moment. */
double platform_seconds(void);

bool platform_path_exists(const char* path);
bool platform_is_folder(const char* path);

/* Creates a folder and those above it. On failure errno has the cause. */
bool platform_make_folders(const char* path);

#endif
