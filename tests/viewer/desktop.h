/* The viewer's real window on an X server of the test's own, driven as a user would drive it. */
#ifndef TW_TESTS_DESKTOP_H
#define TW_TESTS_DESKTOP_H

#include "harness.h"

enum { SCREEN_WIDTH = 640, SCREEN_HEIGHT = 360 };

/* Starts Xvfb and the viewer, which fills its screen, and waits for the first frame. */
void desktop_open(const char* const* viewer_command);

/* Quits the viewer by its key, and returns its exit status. */
int desktop_quit(void);

/* Ends whatever still runs. */
void desktop_close(void);

/* Runs xdotool with the words of this line. */
void xdo(const char* format, ...) __attribute__((format(printf, 1, 2)));

/* What the window's title says. */
typedef struct status {
    double time;
    bool paused;
    int burning;
    int revision;
    bool has_errors;
} status;

status read_status(void);

/* The same as share_near, on the screen as it is now. */
double screen_share(int x, int y, int reach, color_test* passes);

/* Waits until a condition holds, and fails the test if it takes over a minute. */
#define EVENTUALLY(condition)                    \
    for (int tries = 0; !(condition); tries++) { \
        wait_or_fail(tries, #condition);         \
    }
void wait_or_fail(int tries, const char* condition);

#endif
