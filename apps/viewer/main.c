/* tinderwild-view. The exit status is 0 for success, 1 for bad input or a failed run, and 2 for bad usage. */
#include "app.h"
#include "arguments.h"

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

static int view(const arguments* given) {
    options chosen;
    int status = STATUS_USAGE;
    if (options_read(&chosen, given)) {
        app viewer = {0};
        status = run(&viewer, &chosen) ? STATUS_OK : STATUS_FAILED;
        session_close(&viewer.run);
    }
    free(chosen.overrides.items);
    return status;
}

static const command view_command = {
    .operands = "SCENE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Run a scene in a window, and reload it when its files change. With --out it needs no display.",
    .examples = "tinderwild-view scenes/wildfire.yaml\n"
                "tinderwild-view scenes/wildfire.yaml --time 40 --overlay forecast --out forecast.png\n"
                "tinderwild-view scenes/reef.yaml --seconds 4 --orbit 10 --out reef.gif\n"
                "tinderwild-view scenes/reef.yaml --set 'viewer.camera.position=[0, 8, 30]' --out 'reef-####.png'\n",
    .options = {{"--out", "FILE", "write FILE.png or FILE.gif; a run of # in a .png's name numbers the frames", false},
                {"--size", "WxH", "pixels (default 1280x720; 640x360 for a GIF)", false},
                {"--time", "S", "run this long first (default: viewer.picture_time for --out, otherwise 0)", false},
                {"--seconds", "S", "length of an animation (default: the rest of the scene's duration)", false},
                {"--fps", "N", "frames a second of an animation (default 20; at most 50 for a GIF)", false},
                {"--speed", "X", "simulated seconds in each second (default 1)", false},
                {"--orbit", "DEGREES", "turn the camera this far each second of an animation", false},
                {"--overlay", "A,B",
                 "heat, states, forecast, cells, wind, bounds, routes, neighbors, obstacles, fear, sight", true},
                {"--set", "KEY=VALUE", "override a key of the scene; may be repeated", true},
                ROOT_OPTION,
                {"--threads", "N", "threads for the simulation (default 1)", false},
                {"--samples", "1|2", "samples along each side of a pixel (default 2; 1 in a window without a GPU)",
                 false},
                {"--paused", NULL, "open the window paused", false},
                {"--panels", NULL, "draw the panels in pictures too", false},
                {"--save", "FILE", "write a snapshot of the world at the end", false},
                {"--validate", NULL, "run the Vulkan validation layers, and fail if they say anything", false},
                {"--version", NULL, "print the version", false}},
    .run = view,
};

int main(int word_count, char** words) {
    for (int i = 1; i < word_count; i++) {
        if (strcmp(words[i], "--version") == 0) {
            printf("tinderwild-view %s\n", tw_version());
            return STATUS_OK;
        }
    }
    return run_command("tinderwild-view", &view_command, word_count - 1, words + 1);
}
