#include "stage/overlays.h"

#include <SDL_timer.h>

#include <stdlib.h>
#include <string.h>

enum { MAX_LINES = 100000, FORECAST_SIDE = 512, FORECAST_MILLISECONDS = 8, FORECAST_STEPS = 8 };

const uint32_t forecast_colors[FORECAST_BANDS] = {0xff4040, 0xffa030, 0xf8f070, 0x58d890, 0x48a8f8, 0xa878f0};

static const struct {
    const char* name;
    uint32_t lines;
} kinds[OVERLAY_COUNT] = {{"heat", 0},
                          {"states", 0},
                          {"forecast", 0},
                          {"cells", TW_DEBUG_CELLS},
                          {"wind", TW_DEBUG_WIND},
                          {"bounds", TW_DEBUG_BOUNDS},
                          {"routes", TW_DEBUG_ROUTES},
                          {"neighbors", TW_DEBUG_NEIGHBORS},
                          {"obstacles", TW_DEBUG_OBSTACLES},
                          {"fear", 0},
                          {"sight", TW_DEBUG_SIGHT}};

const char* overlay_name(overlay kind) {
    return kinds[kind].name;
}

uint32_t overlays_with(uint32_t shown, overlay kind, bool on) {
    const uint32_t ground_colors = (2U << OVERLAY_FORECAST) - 1;
    if (on && kind <= OVERLAY_FORECAST) {
        shown &= ~ground_colors;
    }
    return on ? shown | 1U << kind : shown & ~(1U << kind);
}

void overlays_close(overlays* extras) {
    tw_forecast_destroy(extras->forecast);
    extras->forecast = NULL;
    extras->has_forecast = false;
}

static void draw_lines(const overlays* extras, const land* ground, const camera* lens, uint32_t layer, frame* picture) {
    tw_debug_def def;
    tw_debug_def_init(&def, sizeof def);
    def.shows = 0;
    for (overlay kind = 0; kind < OVERLAY_COUNT; kind++) {
        def.shows |= overlay_is_on(extras, kind) ? kinds[kind].lines : 0;
    }
    if (def.shows == 0) {
        return;
    }
    camera_focus(lens, def.origin);
    def.radius = glm_clamp(lens->distance * 1.2f, 20, 100000);
    def.layer = layer;
    const uint32_t first = picture->lines.count;
    uint32_t count = 0;
    tw_debug_line* lines = ARRAY_ADD(picture->lines, MAX_LINES);
    tw_debug_read_lines(ground->world, &def, 0, MAX_LINES, lines, sizeof *lines, &count);
    picture->lines.count = first + count;
    vec3s shift = relative_to(ground->origin, def.origin);
    for (uint32_t index = 0; index < count; index++) {
        glm_vec3_add(lines[index].from, shift.raw, lines[index].from);
        glm_vec3_add(lines[index].to, shift.raw, lines[index].to);
    }
}

static uint32_t forecast_side(uint32_t texels) {
    return texels < FORECAST_SIDE ? texels : FORECAST_SIDE;
}

static void start_forecast(overlays* extras, const land* ground, tw_world* world, uint32_t layer,
                           const frame* picture) {
    const uint32_t width = forecast_side(ground->patch.width);
    const uint32_t height = forecast_side(ground->patch.height);
    const vec2s size = picture->constants.map_size;
    vec2s* points = allocate((size_t)width * height, sizeof *points);
    for (uint32_t row = 0; row < height; row++) {
        for (uint32_t column = 0; column < width; column++) {
            points[row * width + column] = (vec2s){{ground->corner.x + size.x * ((float)column + 0.5f) / (float)width,
                                                    ground->corner.y + size.y * ((float)row + 0.5f) / (float)height}};
        }
    }
    const double origin[2] = {ground->origin[0], ground->origin[2]};
    tw_forecast_create(world, origin, points->raw, 0, width * height, layer, FORECAST_BANDS * FORECAST_BAND_SECONDS,
                       &extras->forecast);
    extras->forecast_patch = ground->patch;
    free(points);
}

static void paint_forecast(const overlays* extras, frame* picture) {
    const uint32_t width = forecast_side(extras->forecast_patch.width);
    const uint32_t height = forecast_side(extras->forecast_patch.height);
    uint32_t count = width * height;
    float* seconds = allocate(count, sizeof *seconds);
    tw_forecast_read(extras->forecast, 0, count, seconds, &count);
    uint32_t* texels = frame_edit_texture(picture, TEXTURE_OVERLAY, width, height);
    for (uint32_t index = 0; index < count; index++) {
        const float band = fminf(seconds[index] / FORECAST_BAND_SECONDS, FORECAST_BANDS - 1);
        texels[index] = seconds[index] > 0 ? rgba(forecast_colors[(uint32_t)band], 0.7f) : 0;
    }
    free(seconds);
}

/* The last finished forecast stays on the ground while the next one runs. */
static void run_forecast(overlays* extras, const land* ground, tw_world* world, uint32_t layer, bool complete,
                         frame* picture) {
    if (memcmp(&extras->forecast_patch, &ground->patch, sizeof ground->patch) != 0) {
        overlays_close(extras);
    }
    if (extras->forecast == NULL) {
        start_forecast(extras, ground, world, layer, picture);
    }
    const uint64_t deadline = SDL_GetTicks64() + FORECAST_MILLISECONDS;
    tw_result result = TW_PARTIAL;
    while (result == TW_PARTIAL && (complete || SDL_GetTicks64() < deadline)) {
        result = tw_forecast_advance(extras->forecast, FORECAST_STEPS);
    }
    if (result == TW_OK) {
        paint_forecast(extras, picture);
    }
    if (result != TW_PARTIAL) {
        overlays_close(extras);
        extras->has_forecast = result == TW_OK;
    }
}

static void read_colors(const tw_world* world, const tw_cell_block* row, uint32_t coloring, uint8_t* out) {
    tw_debug_read_colors(world, coloring, row, out, row->columns * 4);
}

void overlays_draw(overlays* extras, const land* ground, tw_world* world, const camera* lens, uint32_t layer,
                   bool complete, frame* picture) {
    draw_lines(extras, ground, lens, layer, picture);
    if (land_exists(ground) && overlay_is_on(extras, OVERLAY_FORECAST)) {
        run_forecast(extras, ground, world, layer, complete, picture);
    } else {
        overlays_close(extras);
    }
    const bool shows_heat = overlay_is_on(extras, OVERLAY_HEAT);
    const bool shows_cells = land_exists(ground) && (shows_heat || overlay_is_on(extras, OVERLAY_STATES));
    if (shows_cells) {
        land_read_patch(ground, layer, read_colors, shows_heat ? TW_DEBUG_COLOR_HEAT : TW_DEBUG_COLOR_STATES, 4,
                        frame_edit_texture(picture, TEXTURE_OVERLAY, ground->patch.width, ground->patch.height));
    }
    picture->constants.overlay = shows_cells || extras->has_forecast ? 1.0f : 0.0f;
}
