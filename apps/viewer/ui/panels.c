/* The windows and banners over the scene. */
#include "app.h"
#include "ui/inspector.h"
#include "ui/widgets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MARGIN = 8, LEFT_WIDTH = 304, GRID_STEP = 94, RIGHT_WIDTH = 310, NARROW_SCREEN = 900, MAX_MESSAGE_BYTES = 1500 };

static const float notice_seconds = 4;

static const char keys[] = "left button  use the tool\n"
                           "right drag   orbit or look\n"
                           "middle drag  pan; wheel: zoom\n"
                           "WASD, Q, E   move; Shift: faster\n"
                           "F  fly or orbit; Home: reset\n"
                           "1 to 6       choose a tool\n"
                           "Space        pause; period: step\n"
                           "[ and ]      slower, faster\n"
                           "Backspace    rewind 2 s\n"
                           "R            restart from the files\n"
                           "Ctrl+S       save the parameters\n"
                           "Ctrl+click   type into a slider\n"
                           "Tab          hide the panels\n"
                           "Ctrl+Q       quit";

static void show_time(app* viewer) {
    session* run = &viewer->run;
    if (ui_button(run->paused ? "Play ###play" : "Pause###play")) {
        run->paused = !run->paused;
    }
    ui_same_line(0);
    if (ui_button("Step")) {
        app_step(viewer);
    }
    ui_same_line(0);
    if (ui_button("To start")) {
        session_rewind(run, 0);
    }
    ui_tooltip("Rewinds to the start, and keeps what you have tuned.");
    ui_same_line(0);
    if (ui_button("Restart")) {
        app_restart(viewer);
    }
    ui_tooltip("Starts over from the files.");
    double time = session_time(run);
    const double saved = run->past.moments.count > 0 ? run->past.moments.items[run->past.moments.count - 1].time : 0;
    if (ui_slider("rewind", &time, 1, 0, fmax(time, saved), "%.2f s", false)) {
        run->paused = true;
        session_rewind(run, time);
    }
    ui_slider("speed", &run->speed, 1, 0.05, 16, "%.2f x", true);
}

static void show_float(const char* label, float* value, double least, double most, const char* format,
                       bool logarithmic) {
    double shown = (double)*value;
    if (ui_slider(label, &shown, 1, least, most, format, logarithmic)) {
        *value = (float)shown;
    }
}

static void show_tool_settings(tools* kit, session* run) {
    if (kit->current == TOOL_IGNITE || kit->current == TOOL_DOUSE || kit->current == TOOL_PAINT) {
        show_float("radius", &kit->radius, 0.1, 50, "%.1f m", true);
    }
    if (kit->current == TOOL_IGNITE && ui_begin_branch("limits")) {
        show_def_sliders(run, "fire", &kit->fire, "name ");
        ui_end_branch();
    } else if (kit->current == TOOL_PATTERN) {
        show_def_sliders(run, "pattern", &kit->pattern, "name custom point owner fire layer ");
    } else if (kit->current == TOOL_DOUSE) {
        show_float("wet for", &kit->wet_time, 0, 3600, "%.0f s", true);
    } else if (kit->current == TOOL_PAINT) {
        show_object_choice(run->world, "material", "material", &kit->material);
    } else if (kit->current == TOOL_DRAG) {
        ui_text(0, "Drag an agent, a shark, a diver or an obstacle. Drag on nothing for a passing threat.");
    } else if (kit->current == TOOL_INSPECT) {
        ui_text(0, "Click an agent or a cell.");
    }
}

static uint32_t highest_layer(const tw_world* world) {
    id_list floors = {0};
    list_objects(world, "floor", &floors);
    double highest = 0;
    for (uint32_t index = 0; index < floors.count; index++) {
        highest = fmax(highest, param_of(world, "floor", floors.items[index], "layer").numbers[0]);
    }
    free(floors.items);
    return (uint32_t)highest;
}

static void show_layers(stage* scene, const tw_world* world) {
    const uint32_t highest = highest_layer(world);
    double layer = scene->layer;
    if (highest > 0 && ui_slider("layer", &layer, 1, 0, highest, "%.0f", false)) {
        scene->layer = (uint32_t)layer;
    }
    bool cuts_away = scene->top_layer < TW_MAX_LAYERS - 1;
    if (highest > 0) {
        ui_checkbox("hide the floors above it", &cuts_away);
    }
    scene->top_layer = cuts_away ? scene->layer : TW_MAX_LAYERS - 1;
}

static void show_tools(app* viewer) {
    for (tool kind = 0; kind < TOOL_COUNT; kind++) {
        if (kind % 3 != 0) {
            ui_same_line(MARGIN + GRID_STEP * (float)(kind % 3));
        }
        if (ui_radio(tool_name(kind), viewer->kit.current == kind)) {
            viewer->kit.current = kind;
        }
    }
    show_layers(&viewer->scene, viewer->run.world);
    show_tool_settings(&viewer->kit, &viewer->run);
}

static void show_overlays(overlays* extras) {
    for (overlay kind = 0; kind < OVERLAY_COUNT; kind++) {
        if (kind % 3 != 0) {
            ui_same_line(MARGIN + GRID_STEP * (float)(kind % 3));
        }
        bool is_on = overlay_is_on(extras, kind);
        if (ui_checkbox(overlay_name(kind), &is_on)) {
            extras->shown = overlays_with(extras->shown, kind, is_on);
        }
    }
}

static void show_look(app* viewer) {
    ui_checkbox("fly", &viewer->lens.flies);
    ui_same_line(0);
    ui_checkbox("plants", &viewer->scene.shows_decor);
    ui_same_line(0);
    ui_checkbox("particles", &viewer->scene.shows_particles);
    double focus[3];
    const double* eye = viewer->lens.eye;
    camera_focus(&viewer->lens, focus);
    ui_text(0, "position: [%.1f, %.1f, %.1f]\ntarget: [%.1f, %.1f, %.1f]", eye[0], eye[1], eye[2], focus[0], focus[1],
            focus[2]);
    tw_view_def def;
    tw_view_get_def(viewer->scene.fire.view, &def, sizeof def);
    if (show_def_sliders(&viewer->run, "view", &def, "max_emitters max_lights kinds ")) {
        session_check(&viewer->run, tw_view_set_def(viewer->scene.fire.view, &def));
    }
}

static void show_controls(app* viewer) {
    show_time(viewer);
    if (ui_header("Tool", true)) {
        show_tools(viewer);
    }
    if (ui_header("Overlays", true)) {
        show_overlays(&viewer->scene.extras);
    }
    if (ui_header("Time per phase", true)) {
        profile_show(&viewer->times, viewer->run.world);
    }
    if (ui_header("Camera and look", false)) {
        show_look(viewer);
    }
    if (ui_header("Keys", false)) {
        ui_text(0, "%s", keys);
    }
}

static void show_inspector(app* viewer, float x, float y, float height, bool rearranged) {
    tools* kit = &viewer->kit;
    if (ui_begin_window("Inspector", x, y, RIGHT_WIDTH, height, false, rearranged)) {
        if (kit->has_cell) {
            inspect_cell(viewer->run.world, kit->cell, viewer->scene.layer);
        } else if (!inspect_agent(viewer->run.world, kit->agent)) {
            kit->agent = 0;
        }
    }
    ui_end_window();
}

static void show_windows(app* viewer, float width, float height) {
    const bool is_narrow = width < NARROW_SCREEN;
    const float right = width - RIGHT_WIDTH - MARGIN;
    const bool inspects = viewer->kit.has_cell || viewer->kit.agent != 0;
    const float upper = inspects ? floorf(height * 0.45f) : height - 2 * MARGIN;
    const vec2s layout = {{right, upper}};
    const bool rearranged = !glms_vec2_eqv(layout, viewer->layout);
    viewer->layout = layout;
    if (ui_begin_window("Tinderwild", MARGIN, MARGIN, LEFT_WIDTH, fminf(height - 2 * MARGIN, 610), is_narrow, false)) {
        show_controls(viewer);
    }
    ui_end_window();
    if (ui_begin_window("Parameters", right, MARGIN, RIGHT_WIDTH, upper, is_narrow, rearranged)) {
        if (ui_button("Save to the scene file")) {
            session_save_tuned(&viewer->run);
        }
        show_world_sliders(&viewer->run, &viewer->choices);
    }
    ui_end_window();
    if (inspects) {
        show_inspector(viewer, right, upper + 2 * MARGIN, height - upper - 3 * MARGIN, rearranged);
    }
}

static void show_messages(const session* run, float width) {
    const uint32_t color = rgba(run->has_errors ? 0x8c1414 : 0x6e5410, 1);
    if (ui_begin_banner("messages", width / 2, 4 * MARGIN, fminf(width - 2 * MARGIN, 640), true, color)) {
        if (run->has_errors) {
            ui_text(rgba(0xffe0a0, 1), "The files have errors, so the scene from before goes on.");
        }
        ui_text(0, "%.*s", MAX_MESSAGE_BYTES, run->messages.items);
    }
    ui_end_window();
}

static void show_legend(void) {
    ui_text(0, "fire arrives within");
    for (uint32_t band = 0; band < FORECAST_BANDS; band++) {
        ui_same_line(0);
        ui_text(rgba(forecast_colors[band], 1), "%u s", (band + 1) * FORECAST_BAND_SECONDS);
    }
}

void show_panels(app* viewer, float seconds) {
    const session* run = &viewer->run;
    const float width = (float)viewer->size.width;
    const float height = (float)viewer->size.height;
    viewer->notice_age = viewer->notices_seen == run->notices ? viewer->notice_age + seconds : 0;
    viewer->notices_seen = run->notices;
    const bool has_notice = run->notices > 0 && viewer->notice_age < notice_seconds;
    const bool has_legend = overlay_is_on(&viewer->scene.extras, OVERLAY_FORECAST);
    if (viewer->shows_panels) {
        show_windows(viewer, width, height);
    }
    if (run->has_errors || (viewer->shows_panels && run->messages.items[0] != '\0')) {
        show_messages(run, width);
    }
    if (has_notice || has_legend) {
        ui_begin_banner("notice", width / 2, height - MARGIN, fminf(width - 2 * MARGIN, 380), false,
                        rgba(0x100e0c, 0.9f));
        if (has_notice) {
            ui_text(0, "%s", run->notice);
        }
        if (has_legend) {
            show_legend();
        }
        ui_end_window();
    }
}
