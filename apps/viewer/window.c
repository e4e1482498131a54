/* The window's loop and its input. */
#include "app.h"
#include "gpu/swapchain.h"
#include "ui/widgets.h"

#include <SDL.h>
#include <SDL_vulkan.h>

#include <stdio.h>
#include <string.h>

enum { MAX_STEPS_A_FRAME = 64, WATCH_MILLISECONDS = 150, SHORTEST_FRAME_MILLISECONDS = 4 };

static const float longest_frame = 0.25f; /* s; a slower machine runs the world in slow motion */
static const float radians_a_pixel = 0.005f;
static const double rewind_seconds = 2;

typedef struct window {
    app* viewer;
    SDL_Window* handle;
    gpu_swapchain swapchain;
    vec2s pointer;
    bool has_pointer;
    bool is_closing;
    /* The panels say whether a press is theirs only after they have seen it, a frame later. */
    bool has_press;
    vec2s pressed_at;
    bool is_button_down;
    uint64_t watched_at; /* ms */
    char title[256];
} window;

static vec3s ray_through(const window* screen, vec2s pixel) {
    const app* viewer = screen->viewer;
    return camera_ray(&viewer->lens, pixel, (vec2s){{(float)viewer->size.width, (float)viewer->size.height}});
}

static void take_key(window* screen, SDL_Keysym key) {
    app* viewer = screen->viewer;
    session* run = &viewer->run;
    if (key.mod & KMOD_CTRL) {
        screen->is_closing |= key.sym == SDLK_q;
        if (key.sym == SDLK_s) {
            session_save_tuned(run);
        }
    } else if (key.sym >= SDLK_1 && key.sym < SDLK_1 + TOOL_COUNT) {
        viewer->kit.current = (tool)(key.sym - SDLK_1);
    } else if (key.sym == SDLK_SPACE) {
        run->paused = !run->paused;
    } else if (key.sym == SDLK_PERIOD) {
        app_step(viewer);
    } else if (key.sym == SDLK_LEFTBRACKET || key.sym == SDLK_RIGHTBRACKET) {
        run->speed = fmin(fmax(run->speed * (key.sym == SDLK_LEFTBRACKET ? 0.5 : 2), 0.0625), 16);
        session_notify(run, "Speed %g", run->speed);
    } else if (key.sym == SDLK_BACKSPACE) {
        session_rewind(run, session_time(run) - rewind_seconds);
    } else if (key.sym == SDLK_r) {
        app_restart(viewer);
    } else if (key.sym == SDLK_f) {
        viewer->lens.flies = !viewer->lens.flies;
        session_notify(run, viewer->lens.flies ? "Fly camera" : "Orbit camera");
    } else if (key.sym == SDLK_HOME) {
        camera_reset(&viewer->lens, run);
    } else if (key.sym == SDLK_TAB) {
        viewer->shows_panels = !viewer->shows_panels;
    }
}

static void take_motion(window* screen, const SDL_MouseMotionEvent* motion) {
    camera* lens = &screen->viewer->lens;
    const vec2s moved = {{(float)motion->xrel, (float)motion->yrel}};
    screen->pointer = (vec2s){{(float)motion->x, (float)motion->y}};
    screen->has_pointer = true;
    if (motion->state & SDL_BUTTON_RMASK) {
        camera_turn(lens, -moved.x * radians_a_pixel, -moved.y * radians_a_pixel);
    } else if (motion->state & SDL_BUTTON_MMASK) {
        const float share = lens->field_of_view / (float)screen->viewer->size.height;
        camera_move(lens, xyz(-moved.x * share, 0, moved.y * share));
    }
}

static void take_event(window* screen, const SDL_Event* event) {
    ui_take_event(event);
    if (event->type == SDL_QUIT) {
        screen->is_closing = true;
    } else if (event->type == SDL_KEYDOWN && (!ui_wants_keys() || (event->key.keysym.mod & KMOD_CTRL))) {
        const SDL_Keysym key = event->key.keysym;
        if (!event->key.repeat || key.sym == SDLK_PERIOD || key.sym == SDLK_BACKSPACE) {
            take_key(screen, key);
        }
    } else if (event->type == SDL_MOUSEMOTION) {
        take_motion(screen, &event->motion);
    } else if (event->type == SDL_MOUSEWHEEL && !ui_wants_mouse()) {
        camera_zoom(&screen->viewer->lens, powf(0.88f, (float)event->wheel.y));
    } else if (event->type == SDL_MOUSEBUTTONDOWN && event->button.button == SDL_BUTTON_LEFT) {
        screen->has_press = true;
        screen->is_button_down = true;
        screen->pressed_at = (vec2s){{(float)event->button.x, (float)event->button.y}};
    } else if (event->type == SDL_MOUSEBUTTONUP && event->button.button == SDL_BUTTON_LEFT) {
        screen->is_button_down = false;
    }
}

/* A press or a release ends the frame's events, so that none is lost or misplaced however slow the frames are. */
static void take_events(window* screen) {
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        take_event(screen, &event);
        if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
            return;
        }
    }
}

static void use_tool(window* screen) {
    app* viewer = screen->viewer;
    tools* kit = &viewer->kit;
    if (screen->has_press && !ui_wants_mouse()) {
        tools_press(kit, &viewer->run, &viewer->lens, ray_through(screen, screen->pressed_at), viewer->scene.layer);
    }
    screen->has_press = false;
    if (screen->has_pointer && (kit->is_pressed || !ui_wants_mouse())) {
        tools_point(kit, &viewer->run, &viewer->lens, ray_through(screen, screen->pointer), viewer->scene.layer);
    } else {
        kit->hovers = false;
    }
    if (!screen->is_button_down) {
        tools_release(kit, &viewer->run);
    }
}

static void move_camera(camera* lens, float seconds) {
    if (ui_wants_keys() || (SDL_GetModState() & KMOD_CTRL)) {
        return;
    }
    const uint8_t* down = SDL_GetKeyboardState(NULL);
    const vec3s direction =
        xyz((float)(down[SDL_SCANCODE_D] - down[SDL_SCANCODE_A]), (float)(down[SDL_SCANCODE_E] - down[SDL_SCANCODE_Q]),
            (float)(down[SDL_SCANCODE_W] - down[SDL_SCANCODE_S]));
    camera_move(lens, glms_vec3_scale(direction, seconds * (SDL_GetModState() & KMOD_SHIFT ? 2.0f : 0.5f)));
}

static void update_title(window* screen) {
    const session* run = &screen->viewer->run;
    const char* folder_end = strrchr(run->chosen->scene, '/');
    tw_fire_stats fire = {0};
    tw_fire_get_stats(run->world, &fire, sizeof fire);
    char title[sizeof screen->title];
    snprintf(title, sizeof title, "%.100s | %.2f s%s | %llu burning | revision %u%s | Tinderwild",
             folder_end != NULL ? folder_end + 1 : run->chosen->scene, session_time(run), run->paused ? ", paused" : "",
             (unsigned long long)fire.burning, run->reloads + 1, run->has_errors ? ", with errors" : "");
    if (strcmp(title, screen->title) != 0) {
        memcpy(screen->title, title, sizeof title);
        SDL_SetWindowTitle(screen->handle, title);
    }
}

static void run_frame(window* screen, float seconds) {
    app* viewer = screen->viewer;
    take_events(screen);
    move_camera(&viewer->lens, seconds);
    if (SDL_GetTicks64() >= screen->watched_at + WATCH_MILLISECONDS) {
        screen->watched_at = SDL_GetTicks64();
        session_watch(&viewer->run);
    }
    if (!viewer->run.paused) {
        session_advance(&viewer->run, (double)seconds * viewer->run.speed, MAX_STEPS_A_FRAME);
    }
    int width = 0;
    int height = 0;
    SDL_Vulkan_GetDrawableSize(screen->handle, &width, &height);
    viewer->size.width = (uint32_t)(width > 1 ? width : 1);
    viewer->size.height = (uint32_t)(height > 1 ? height : 1);
    app_compose(viewer, seconds);
    if (!(SDL_GetWindowFlags(screen->handle) & SDL_WINDOW_MINIMIZED)) {
        gpu_present(&viewer->gpu, &screen->swapchain, renderer_draw(&viewer->painter, &viewer->picture, viewer->size));
    }
    update_title(screen);
    use_tool(screen);
}

bool run_window(app* viewer) {
    const options* chosen = viewer->run.chosen;
    window screen = {.viewer = viewer};
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (SDL_Init(SDL_INIT_VIDEO) == 0) {
        screen.handle =
            SDL_CreateWindow("Tinderwild", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, (int)chosen->width,
                             (int)chosen->height, SDL_WINDOW_VULKAN | SDL_WINDOW_RESIZABLE);
    }
    if (screen.handle == NULL) {
        fprintf(stderr,
                "tinderwild-view: cannot open a window: %s\nWith no display, add --out FILE.png or --out FILE.gif\n",
                SDL_GetError());
        SDL_Quit();
        return false;
    }
    app_open(viewer, screen.handle);
    app_run_for(viewer, fmax(chosen->time, 0));
    uint64_t before = SDL_GetPerformanceCounter();
    while (!screen.is_closing) {
        const uint64_t now = SDL_GetPerformanceCounter();
        const float seconds = (float)(now - before) / (float)SDL_GetPerformanceFrequency();
        before = now;
        run_frame(&screen, fminf(seconds, longest_frame));
        /* Showing a frame usually waits for the screen, but not while the window is hidden. */
        if (seconds * 1000 < SHORTEST_FRAME_MILLISECONDS) {
            SDL_Delay(SHORTEST_FRAME_MILLISECONDS);
        }
    }
    gpu_swapchain_destroy(&viewer->gpu, &screen.swapchain);
    app_close(viewer);
    SDL_DestroyWindow(screen.handle);
    SDL_Quit();
    return true;
}
