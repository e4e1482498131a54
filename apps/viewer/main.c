/* tinderwild-view. The exit status is 0 for success, 1 for bad input or a failed run, and 2 for bad usage. */
#include "app.h"

#include <stdio.h>
#include <stdlib.h>

static bool run(app* viewer, const options* chosen) {
    if (!session_open(&viewer->run, chosen)) {
        return false;
    }
    if (!(chosen->output == OUTPUT_WINDOW ? run_window(viewer) : write_pictures(viewer))) {
        return false;
    }
    tw_error error;
    if (chosen->save != NULL && !session_save_snapshot(&viewer->run, chosen->save, &error)) {
        fprintf(stderr, "tinderwild-view: %s\n", error.message);
        return false;
    }
    return viewer->gpu.complaints == 0;
}

int main(int count, char** arguments) {
    options chosen;
    options_parse(&chosen, count, arguments);
    app viewer = {0};
    const bool is_fine = run(&viewer, &chosen);
    session_close(&viewer.run);
    free(chosen.overrides.items);
    return is_fine ? 0 : 1;
}
