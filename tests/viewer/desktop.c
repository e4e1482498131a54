#include "desktop.h"

#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_TRIES = 600, PAUSE_MICROSECONDS = 100000, MAX_WORDS = 32 };

static pid_t server;
static pid_t viewer;

void wait_or_fail(int tries, const char* condition) {
    if (viewer != 0 && waitpid(viewer, NULL, WNOHANG) == viewer) {
        viewer = 0;
        fail_msg("the viewer ended while waiting for %s: %s", condition, read_file("viewer.log", NULL));
    }
    if (tries == MAX_TRIES) {
        fail_msg("gave up waiting for %s", condition);
    }
    usleep(PAUSE_MICROSECONDS);
}

/* Xvfb picks a free display and prints its number, and keeps its screen in a file. */
static void start_server(void) {
    char screen[32];
    snprintf(screen, sizeof screen, "%dx%dx24", SCREEN_WIDTH, SCREEN_HEIGHT);
    server = start_program(
        COMMAND("sh", "-c", "exec Xvfb -displayfd 1 -nolisten tcp -noreset -fbdir . -screen 0 $0 2>xvfb.log", screen),
        "display");
    EVENTUALLY(file_has("display", "\n"));
    char* number = read_file("display", NULL);
    char display[32];
    snprintf(display, sizeof display, ":%ld", strtol(number, NULL, 10));
    free(number);
    setenv("DISPLAY", display, 1);
}

static bool read_title(void) {
    return wait_for_program(
               start_program(COMMAND("xdotool", "search", "--name", "burning", "getwindowname"), "title")) == 0;
}

void desktop_open(const char* const* viewer_command) {
    start_server();
    viewer = start_program(viewer_command, "viewer.log");
    EVENTUALLY(read_title());
    xdo("search --name burning windowfocus");
}

int desktop_quit(void) {
    xdo("key ctrl+q");
    const int result = wait_for_program(viewer);
    viewer = 0;
    return result;
}

static void end_program(pid_t* program) {
    if (*program != 0) {
        kill(*program, SIGTERM);
        wait_for_program(*program);
        *program = 0;
    }
}

void desktop_close(void) {
    end_program(&viewer);
    end_program(&server);
}

void xdo(const char* format, ...) {
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    const char* words[MAX_WORDS + 1] = {"xdotool"};
    int count = 1;
    for (char* word = strtok(line, " "); word != NULL && count < MAX_WORDS; word = strtok(NULL, " ")) {
        words[count++] = word;
    }
    assert_int_equal(wait_for_program(start_program(words, "xdotool.log")), 0);
}

status read_status(void) {
    EVENTUALLY(read_title());
    char* title = read_file("title", NULL);
    char* time = strchr(title, '|') + 1;
    const status now = {.time = strtod(time, NULL),
                        .paused = strstr(title, "paused") != NULL,
                        .burning = (int)strtol(strchr(time, '|') + 1, NULL, 10),
                        .revision = (int)strtol(strstr(title, "revision") + strlen("revision"), NULL, 10),
                        .has_errors = strstr(title, "errors") != NULL};
    free(title);
    return now;
}

/* The file is an XWD image: big-endian words of header, colors of 12 bytes, and pixels of blue, green and red. */
double screen_share(int x, int y, int reach, color_test* passes) {
    enum { HEADER_SIZE = 0, COLOR_COUNT = 19 };
    char* file = read_file("Xvfb_screen0", NULL);
    const uint32_t* header = (const uint32_t*)file;
    const image picture = {(uint8_t*)file + ntohl(header[HEADER_SIZE]) + 12 * ntohl(header[COLOR_COUNT]), SCREEN_WIDTH,
                           SCREEN_HEIGHT};
    for (uint8_t* pixel = picture.pixels; pixel < picture.pixels + 4 * SCREEN_WIDTH * SCREEN_HEIGHT; pixel += 4) {
        const uint8_t blue = pixel[0];
        pixel[0] = pixel[2];
        pixel[2] = blue;
    }
    const double share = share_near(picture, x, y, reach, passes);
    free(file);
    return share;
}
