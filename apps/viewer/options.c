#include "options.h"

#include "stage/overlays.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MIN_SIDE = 16, MAX_SIDE = 8192 };

static const char help[] =
    "Usage: tinderwild-view SCENE [OPTION]...\n"
    "Runs a scene in a window, and reloads it when its files change. With --out it needs no display.\n"
    "\n"
    "  --out FILE         write FILE.png or FILE.gif; a run of # in a .png's name numbers the frames\n"
    "  --size WxH         pixels (default 1280x720; 640x360 for a GIF)\n"
    "  --time S           run this long first (default: the scene's viewer.picture_time for --out, otherwise 0)\n"
    "  --seconds S        length of an animation (default: the rest of the scene's duration)\n"
    "  --fps N            frames a second of an animation (default 20)\n"
    "  --speed X          simulated seconds in each second (default 1)\n"
    "  --orbit DEGREES    turn the camera this far each second of an animation\n"
    "  --overlay A,B      heat, states, forecast, cells, wind, bounds, routes, neighbors, obstacles, fear, sight\n"
    "  --set KEY=VALUE    override a key of the scene; may be repeated\n"
    "  --threads N        threads for the simulation (default 1)\n"
    "  --samples 1|2      samples along each side of a pixel (default 2; 1 in a window without a GPU)\n"
    "  --paused           open the window paused\n"
    "  --panels           draw the panels in pictures too\n"
    "  --save FILE        write a snapshot of the world at the end\n"
    "  --validate         run the Vulkan validation layers, and fail if they say anything\n"
    "  --help, --version\n"
    "\n"
    "Examples:\n"
    "  tinderwild-view scenes/wildfire.yaml\n"
    "  tinderwild-view scenes/wildfire.yaml --time 40 --overlay forecast --out forecast.png\n"
    "  tinderwild-view scenes/reef.yaml --seconds 4 --orbit 10 --out reef.gif\n"
    "  tinderwild-view scenes/reef.yaml --set 'viewer.camera.position=[0, 8, 30]' --out 'reef-####.png'\n";

/* Each is known by its letter here, but has no short form. */
static const struct option known[] = {
    {"out", required_argument, NULL, 'o'},     {"size", required_argument, NULL, 'z'},
    {"time", required_argument, NULL, 't'},    {"seconds", required_argument, NULL, 'l'},
    {"fps", required_argument, NULL, 'f'},     {"speed", required_argument, NULL, 'x'},
    {"orbit", required_argument, NULL, 'r'},   {"overlay", required_argument, NULL, 'y'},
    {"set", required_argument, NULL, 's'},     {"threads", required_argument, NULL, 'j'},
    {"samples", required_argument, NULL, 'a'}, {"paused", no_argument, NULL, 'p'},
    {"panels", no_argument, NULL, 'u'},        {"save", required_argument, NULL, 'w'},
    {"validate", no_argument, NULL, 'c'},      {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'v'},       {NULL, 0, NULL, 0}};

__attribute__((format(printf, 1, 2))) static _Noreturn void refuse(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("tinderwild-view: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\nTry: tinderwild-view --help\n", stderr);
    va_end(arguments);
    exit(2);
}

static double number_between(const char* name, double least, double most) {
    char* end = NULL;
    const double value = strtod(optarg, &end);
    if (end == optarg || *end != '\0' || !(value >= least && value <= most)) {
        refuse("--%s takes a number from %g to %g, not '%s'", name, least, most, optarg);
    }
    return value;
}

static uint32_t count_up_to(const char* name, uint32_t most) {
    const double value = number_between(name, 1, most);
    if (value != floor(value)) {
        refuse("--%s takes a whole number, not '%s'", name, optarg);
    }
    return (uint32_t)value;
}

static void parse_size(options* chosen) {
    char* end = NULL;
    const long width = strtol(optarg, &end, 10);
    const long height = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    if (*end != '\0' || width < MIN_SIDE || width > MAX_SIDE || height < MIN_SIDE || height > MAX_SIDE) {
        refuse("--size takes WIDTHxHEIGHT, each from %d to %d, not '%s'", MIN_SIDE, MAX_SIDE, optarg);
    }
    chosen->width = (uint32_t)width;
    chosen->height = (uint32_t)height;
}

static void parse_overlays(options* chosen) {
    for (const char* name = strtok(optarg, ", "); name != NULL; name = strtok(NULL, ", ")) {
        overlay kind = 0;
        while (kind < OVERLAY_COUNT && strcasecmp(name, overlay_name(kind)) != 0) {
            kind++;
        }
        if (kind == OVERLAY_COUNT) {
            refuse("there is no overlay '%s'", name);
        }
        chosen->overlays = overlays_with(chosen->overlays, kind, true);
    }
}

static void parse_output(options* chosen) {
    const char* extension = strrchr(optarg, '.');
    chosen->out = optarg;
    if (extension != NULL && strcasecmp(extension, ".gif") == 0) {
        chosen->output = OUTPUT_GIF;
    } else if (extension != NULL && strcasecmp(extension, ".png") == 0) {
        const char* folder_end = strrchr(optarg, '/');
        chosen->output = strchr(folder_end != NULL ? folder_end : optarg, '#') != NULL ? OUTPUT_FRAMES : OUTPUT_PNG;
    } else {
        refuse("--out takes a name that ends in .png or .gif, not '%s'", optarg);
    }
}

static void take_option(options* chosen, int letter, const char* written) {
    switch (letter) {
    case 'o':
        parse_output(chosen);
        break;
    case 'z':
        parse_size(chosen);
        break;
    case 't':
        chosen->time = number_between("time", 0, 86400);
        break;
    case 'l':
        chosen->seconds = number_between("seconds", 0, 3600);
        break;
    case 'f':
        chosen->fps = number_between("fps", 0.1, 240);
        break;
    case 'x':
        chosen->speed = number_between("speed", 0.05, 100);
        break;
    case 'r':
        chosen->orbit = number_between("orbit", -360, 360);
        break;
    case 'y':
        parse_overlays(chosen);
        break;
    case 's':
        *ARRAY_ADD(chosen->overrides, 1) = optarg;
        break;
    case 'j':
        chosen->threads = count_up_to("threads", TW_MAX_THREADS);
        break;
    case 'a':
        chosen->samples = count_up_to("samples", 2);
        break;
    case 'p':
        chosen->paused = true;
        break;
    case 'u':
        chosen->panels = true;
        break;
    case 'w':
        chosen->save = optarg;
        break;
    case 'c':
        chosen->validate = true;
        break;
    case 'h':
        fputs(help, stdout);
        exit(0);
    case 'v':
        printf("tinderwild-view %s\n", tw_version());
        exit(0);
    case ':':
        refuse("%s needs a value", written);
    default:
        refuse("there is no option %s", written);
    }
}

static void check_together(const options* chosen) {
    const bool animates = chosen->output == OUTPUT_FRAMES || chosen->output == OUTPUT_GIF;
    if (!animates && (chosen->seconds >= 0 || chosen->orbit != 0)) {
        refuse("--seconds and --orbit need an animation: --out FILE.gif or --out 'FILE-####.png'. To start later, use "
               "--time");
    }
    if (chosen->output == OUTPUT_GIF && chosen->fps > 50) {
        refuse("a GIF has at most 50 frames a second");
    }
}

void options_parse(options* chosen, int count, char** arguments) {
    *chosen = (options){.threads = 1, .time = -1, .seconds = -1, .fps = 20, .speed = 1};
    int letter = 0;
    while ((letter = getopt_long(count, arguments, ":h", known, NULL)) != -1) {
        take_option(chosen, letter, arguments[optind - 1]);
    }
    if (optind != count - 1) {
        refuse(optind == count ? "name a scene file" : "name only one scene file");
    }
    chosen->scene = arguments[optind];
    check_together(chosen);
    if (chosen->width == 0) {
        chosen->width = chosen->output == OUTPUT_GIF ? 640 : 1280;
        chosen->height = chosen->width * 9 / 16;
    }
}
