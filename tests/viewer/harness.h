/* Runs the viewer and other programs in a folder of the test's own, and measures pictures. */
#ifndef TW_TESTS_HARNESS_H
#define TW_TESTS_HARNESS_H

#include "support/support.h"

#include <sys/types.h>

extern const char viewer_path[];

#define COMMAND(...) ((const char* const[]){__VA_ARGS__, NULL})

/* Makes an empty folder in the build, moves into it, and forgets any display. */
void enter_folder(const char* name);

void write_text(const char* path, const char* text);

/* The bytes of a file and a final zero, to free. `out_size` may be null. */
char* read_file(const char* path, size_t* out_size);
bool file_has(const char* path, const char* words);

/* Starts a program with both of its outputs going to a file. It is killed if the test dies. */
pid_t start_program(const char* const* command, const char* log);

/* Its exit status, or -1 if a signal ended it. */
int wait_for_program(pid_t program);

/* Rows of red, green, blue and one more byte. */
typedef struct image {
    uint8_t* pixels;
    int width;
    int height;
} image;

image read_png(const char* path);

typedef bool color_test(int red, int green, int blue);
bool is_flame(int red, int green, int blue);
bool is_char(int red, int green, int blue);
bool is_blue(int red, int green, int blue);

/* The share of the pixels within `reach` of a point, along both axes, that pass a test. */
double share_near(image picture, int x, int y, int reach, color_test* passes);

#endif
