/* The calls of the tool to the operating system, other than those on files. */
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

/* Between the first and the last, a signal that would end the program, such as that of Ctrl+C, is only noted. The last
 * then ends the program with it. */
void platform_hold_signals(void);
bool platform_is_interrupted(void);
void platform_release_signals(void);

#endif
