#include "app.h"

#include "ui/widgets.h"

#include <string.h>

static const double slice = 0.1;       /* s between updates of the smoke while running ahead */
static const double smoke_memory = 16; /* s; nothing older shows in a frame */

void app_open(app* viewer, SDL_Window* window) {
    const options* chosen = viewer->run.chosen;
    gpu_open(&viewer->gpu, window, chosen->validate);
    renderer_create(&viewer->painter, &viewer->gpu);
    const bool is_slow = window != NULL && viewer->gpu.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    const uint32_t samples = is_slow ? 1 : 2;
    viewer->size = (render_size){chosen->width, chosen->height, chosen->samples > 0 ? chosen->samples : samples};
    viewer->shows_panels = window != NULL || chosen->panels;

    frame_init(&viewer->picture);
    uint32_t width = 0;
    uint32_t height = 0;
    const uint32_t* font = ui_open(&width, &height);
    memcpy(frame_edit_texture(&viewer->picture, TEXTURE_FONT, width, height), font, sizeof *font * width * height);
    camera_reset(&viewer->lens, &viewer->run);
    stage_open(&viewer->scene, &viewer->run, chosen->overlays);
    tools_reset(&viewer->kit, viewer->run.world);
}

void app_close(app* viewer) {
    stage_close(&viewer->scene);
    ui_close();
    frame_free(&viewer->picture);
    renderer_destroy(&viewer->painter);
    gpu_close(&viewer->gpu);
}

void app_run_for(app* viewer, double seconds) {
    const uint32_t slices = (uint32_t)ceil(seconds / slice);
    for (uint32_t left = slices; left > 0; left--) {
        session_advance(&viewer->run, seconds / slices, UINT32_MAX);
        profile_record(&viewer->times, viewer->run.world);
        if (left * slice < smoke_memory) {
            stage_follow(&viewer->scene, &viewer->run, &viewer->lens);
        }
    }
}

void app_step(app* viewer) {
    viewer->run.paused = true;
    session_advance(&viewer->run, session_step_length(&viewer->run), 1);
}

void app_restart(app* viewer) {
    tw_world* old = session_restart(&viewer->run);
    if (old == NULL) {
        return;
    }
    const uint32_t overlays_shown = viewer->scene.extras.shown;
    const tool current = viewer->kit.current;
    stage_close(&viewer->scene);
    tw_world_destroy(old);
    stage_open(&viewer->scene, &viewer->run, overlays_shown);
    tools_reset(&viewer->kit, viewer->run.world);
    viewer->kit.current = current;
}

static void add_panel_list(frame* picture, uint32_t index) {
    const ui_list list = ui_get_list(index);
    if (list.index_count == 0) {
        return;
    }
    for (uint32_t batch = 0; batch < list.batch_count; batch++) {
        ui_batch* added = ARRAY_ADD(picture->panel_batches, 1);
        *added = ui_get_batch(index, batch);
        added->first_vertex += picture->panel_vertices.count;
        added->first_index += picture->panel_indices.count;
    }
    memcpy(ARRAY_ADD(picture->panel_vertices, list.vertex_count), list.vertices,
           list.vertex_count * sizeof(panel_vertex));
    memcpy(ARRAY_ADD(picture->panel_indices, list.index_count), list.indices, list.index_count * sizeof *list.indices);
}

void app_compose(app* viewer, float seconds) {
    const float width = (float)viewer->size.width;
    const float height = (float)viewer->size.height;
    /* The panels come first, since they may change the world. */
    profile_record(&viewer->times, viewer->run.world);
    ui_begin_frame(width, height, seconds);
    show_panels(viewer, seconds);
    const uint32_t lists = ui_end_frame();

    camera_keep_above_ground(&viewer->lens, viewer->run.world);
    stage_follow(&viewer->scene, &viewer->run, &viewer->lens);
    stage_draw(&viewer->scene, &viewer->run, &viewer->lens, width / height, &viewer->picture);
    tools_draw(&viewer->kit, &viewer->scene.ground, &viewer->picture);
    for (uint32_t index = 0; index < lists; index++) {
        add_panel_list(&viewer->picture, index);
    }
}
