#include "stage/stage.h"

#include "stage/daylight.h"
#include "stage/decor.h"
#include "stage/things.h"

#include <stdlib.h>

static const double clock_period = 3600; /* s; the shaders' clock wraps, to stay precise */
static const double longest_update = 1;  /* s */

void stage_open(stage* scene, const session* run, uint32_t overlays_shown) {
    *scene = (stage){
        .extras.shown = overlays_shown, .top_layer = TW_MAX_LAYERS - 1, .shows_decor = true, .shows_particles = true};
    land_open(&scene->ground, run->world);
    blaze_open(&scene->fire, run->world);
}

void stage_close(stage* scene) {
    overlays_close(&scene->extras);
    blaze_close(&scene->fire);
    land_close(&scene->ground);
    free(scene->known.figures.items);
}

void stage_follow(stage* scene, const session* run, const camera* lens) {
    const double time = session_time(run);
    const double passed = time - scene->time;
    if (passed < 0 || passed > longest_update) {
        scene->fire.motes.count = 0;
    }
    scene->time = time;
    blaze_advance(&scene->fire, run->world, lens, (float)fmin(fabs(passed), longest_update));
}

void stage_draw(stage* scene, const session* run, const camera* lens, float aspect, frame* picture) {
    land* ground = &scene->ground;
    frame_clear(picture);
    land_update(ground, run, lens, picture);
    set_daylight(ground, run, lens, aspect, &picture->constants);
    picture->constants.time = (float)fmod(scene->time + (double)run->fraction * session_step_length(run), clock_period);

    if (land_exists(ground) && scene->shows_decor) {
        draw_decor(ground, picture);
    }
    draw_blocks(ground, scene->top_layer, picture);
    draw_burnables(ground, scene->top_layer, picture);
    draw_obstacles(ground, picture);
    draw_flocks(ground, run->fraction, overlay_is_on(&scene->extras, OVERLAY_FEAR), picture);
    draw_agents(ground, run->fraction, picture);
    draw_figures(&scene->known, ground, picture);
    blaze_draw(&scene->fire, ground, picture);
    /* Flames would hide the very cells that these two overlays color. */
    if (!scene->shows_particles || overlay_is_on(&scene->extras, OVERLAY_HEAT) ||
        overlay_is_on(&scene->extras, OVERLAY_STATES)) {
        picture->particles.count = 0;
    }
    overlays_draw(&scene->extras, ground, run->world, lens, scene->layer, run->chosen->output != OUTPUT_WINDOW,
                  picture);
}
