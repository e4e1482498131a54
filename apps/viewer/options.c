#include "options.h"

#include "arguments.h"
#include "stage/overlays.h"

enum { MIN_SIDE = 16, MAX_SIDE = 8192 };

static bool read_size(const arguments* given, options* chosen) {
    const char* text = option_of(given, "--size");
    uint64_t width = chosen->output == OUTPUT_GIF ? 640 : 1280;
    uint64_t height = width * 9 / 16;
    const char* end = text ? tw__scan_whole(text, 10, &width) : NULL;
    const bool is_read = !text || (end && tw__lower(*end) == 'x' && tw__read_whole(end + 1, &height));
    if (!is_read || width < MIN_SIDE || width > MAX_SIDE || height < MIN_SIDE || height > MAX_SIDE) {
        bad_usage(given, "--size takes WIDTHxHEIGHT, each from %d to %d, not '%s'", MIN_SIDE, MAX_SIDE, text);
        return false;
    }
    chosen->width = (uint32_t)width;
    chosen->height = (uint32_t)height;
    return true;
}

static bool read_overlays(const arguments* given, const char* list, options* chosen) {
    for (; *(list += strspn(list, ", ")); list += strcspn(list, ", ")) {
        char name[TW_NAME_SIZE];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(list, ", "), list);
        tw__suggestion suggestion = {.wrong = name};
        overlay kind = 0;
        for (; kind < OVERLAY_COUNT && !tw__is_same_name(name, overlay_name(kind)); kind++) {
            tw__suggestion_consider(&suggestion, overlay_name(kind));
        }
        if (kind == OVERLAY_COUNT) {
            bad_usage(given, "there is no overlay '%s'%s", name, suggestion.hint);
            return false;
        }
        chosen->overlays = overlays_with(chosen->overlays, kind, true);
    }
    return true;
}

static bool read_output(const arguments* given, options* chosen) {
    const char* path = chosen->out;
    if (path && tw__has_suffix(path, ".gif")) {
        chosen->output = OUTPUT_GIF;
    } else if (path && tw__has_suffix(path, ".png")) {
        const char* folder_end = strrchr(path, '/');
        chosen->output = strchr(folder_end ? folder_end : path, '#') ? OUTPUT_FRAMES : OUTPUT_PNG;
    } else if (path) {
        bad_usage(given, "--out takes a name that ends in .png or .gif, not '%s'", path);
        return false;
    }
    return true;
}

static bool read_numbers(const arguments* given, options* chosen) {
    uint64_t threads = 1;
    uint64_t samples = 0;
    const bool are_good = real_option(given, "--time", 0, 86400, &chosen->time) &&
                          real_option(given, "--seconds", 0, 3600, &chosen->seconds) &&
                          real_option(given, "--fps", 0.1, chosen->output == OUTPUT_GIF ? 50 : 240, &chosen->fps) &&
                          real_option(given, "--speed", 0.05, 100, &chosen->speed) &&
                          real_option(given, "--orbit", -360, 360, &chosen->orbit) &&
                          integer_option(given, "--threads", 1, TW_MAX_THREADS, &threads) &&
                          integer_option(given, "--samples", 1, 2, &samples);
    chosen->threads = (uint32_t)threads;
    chosen->samples = (uint32_t)samples;
    return are_good;
}

bool options_read(options* chosen, const arguments* given) {
    *chosen = (options){.scene = operand_at(given, 0),
                        .root = option_of(given, "--root"),
                        .out = option_of(given, "--out"),
                        .save = option_of(given, "--save"),
                        .time = -1,
                        .seconds = -1,
                        .fps = 20,
                        .speed = 1,
                        .paused = option_of(given, "--paused") != NULL,
                        .panels = option_of(given, "--panels") != NULL,
                        .validate = option_of(given, "--validate") != NULL};
    bool are_good = read_output(given, chosen) && read_size(given, chosen) && read_numbers(given, chosen);
    const char* value = NULL;
    for (int i = 0; are_good && (value = option_at(given, "--overlay", i)) != NULL; i++) {
        are_good = read_overlays(given, value, chosen);
    }
    for (int i = 0; (value = option_at(given, "--set", i)) != NULL; i++) {
        *ARRAY_ADD(chosen->overrides, 1) = value;
    }
    const bool animates = chosen->output == OUTPUT_FRAMES || chosen->output == OUTPUT_GIF;
    if (are_good && !animates && (chosen->seconds >= 0 || chosen->orbit != 0)) {
        bad_usage(given, "--seconds and --orbit need an animation: --out FILE.gif or --out 'FILE-####.png'. To start "
                         "later, use --time");
        return false;
    }
    return are_good;
}
