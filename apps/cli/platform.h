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

uint32_t platform_process_number(void);

enum { PLATFORM_PATH_SIZE = 4096 };

typedef enum path_kind { PATH_ABSENT, PATH_FILE, PATH_READ_ONLY, PATH_FOLDER, PATH_DEVICE } path_kind;

path_kind platform_inspect(const char* path);

/* The full path of a file that need not exist, past any links. On failure errno has the cause. */
bool platform_resolve_path(const char* path, char resolved[PLATFORM_PATH_SIZE]);

/* Whether two paths lead to one file, which need not exist. */
bool platform_same_file(const char* one, const char* other);

/* Moves a file over another, whose permissions it takes. On failure errno has the cause. */
bool platform_replace_file(const char* from, const char* to);
void platform_remove_file(const char* path);

/* Creates a folder and those above it. On failure errno has the cause. */
bool platform_make_folders(const char* path);

#endif
