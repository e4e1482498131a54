#include "map/framing.h"

#include "map/layers.h"

#include <math.h>
#include <stdlib.h>

enum { SCOUT_TEXELS = 1024, SCOUT_LOOKS = 60, LEAST_SIDE = 120, DIRTY_PAGE = 256 };

/* Around what happens, as a share of its size; and the least that is shown, in cells if it burns and in meters. */
#define MARGIN 0.14
#define LEAST_CELLS 96
#define LEAST_METERS 8.0
/* A frame that is wider than this share of the ground shows all of it instead. Fire needs its surroundings more. */
#define MOST_SHARE 0.5
#define MOST_SHARE_WITH_FIRE 0.35
#define MOST_ASPECT 1.6

/* Along x and z. It is empty until its least is no more than its most. */
typedef struct extent {
    double least[2];
    double most[2];
} extent;

static const extent nowhere = {{1e300, 1e300}, {-1e300, -1e300}};

/* Watches a world, and notes where things happen. */
typedef struct scout {
    const tw_world* world;
    tw_world_def def;
    tw_burn_map* maps[TW_MAX_LAYERS];
    extent action;
    extent scenery; /* framed only if nothing happens */
    uint32_t largest_flock;
    bool has_fire;
} scout;

static bool is_empty(const extent* box) {
    return !(box->least[0] <= box->most[0]);
}

static double side_of(const extent* box, int axis) {
    return box->most[axis] - box->least[axis];
}

static double longer_side_of(const extent* box) {
    return fmax(side_of(box, 0), side_of(box, 1));
}

static void include(extent* box, double x, double z, double radius) {
    box->least[0] = fmin(box->least[0], x - radius);
    box->least[1] = fmin(box->least[1], z - radius);
    box->most[0] = fmax(box->most[0], x + radius);
    box->most[1] = fmax(box->most[1], z + radius);
}

static void widen_to(extent* box, int axis, double side) {
    const double extra = fmax(side - side_of(box, axis), 0) / 2;
    box->least[axis] -= extra;
    box->most[axis] += extra;
}

static void note_burns_in(scout* watcher, const tw_burn_map* map, const tw_burn_map_def* def, tw_texel_rect rect) {
    const double texel = def->cells_per_texel * watcher->def.cell_size;
    tw_burn_texel row[SCOUT_TEXELS];
    for (uint32_t y = rect.y; y < rect.y + rect.height; y++) {
        tw_burn_map_read(map, &(tw_texel_rect){rect.x, y, rect.width, 1}, row, 0);
        for (uint32_t x = 0; x < rect.width; x++) {
            if (row[x].heat | row[x].charred | row[x].flame) {
                include(&watcher->action, watcher->def.origin[0] + (rect.x + x + 0.5) * texel,
                        watcher->def.origin[1] + (y + 0.5) * texel, texel / 2);
                watcher->has_fire = true;
            }
        }
    }
}

static bool note_fire(scout* watcher, uint32_t layer) {
    tw_burn_map_def def;
    tw_burn_map_def_fit(watcher->world, SCOUT_TEXELS, &def, sizeof def);
    def.layer = layer;
    tw_burn_map** map = &watcher->maps[layer];
    if ((!*map && tw_burn_map_create(watcher->world, &def, map) != TW_OK) || tw_burn_map_update(*map) != TW_OK) {
        return false;
    }
    tw_texel_rect rects[DIRTY_PAGE];
    uint32_t count = DIRTY_PAGE;
    for (uint32_t first = 0; count == DIRTY_PAGE; first += DIRTY_PAGE) {
        tw_burn_map_read_dirty(*map, first, DIRTY_PAGE, rects, sizeof rects[0], &count);
        for (uint32_t index = 0; index < count; index++) {
            note_burns_in(watcher, *map, &def, rects[index]);
        }
    }
    return true;
}

static void count_flock(scout* watcher, tw_id id) {
    tw_flock_info info;
    if (tw_flock_get_info(watcher->world, id, &info, sizeof info) == TW_OK &&
        info.member_count > watcher->largest_flock) {
        watcher->largest_flock = info.member_count;
    }
}

/* A lone hunter that roams far from a great flock may leave the picture. */
static void note_flock(scout* watcher, tw_id id) {
    tw_flock_info info;
    if (tw_flock_get_info(watcher->world, id, &info, sizeof info) == TW_OK &&
        info.member_count > watcher->largest_flock / 200) {
        include(&watcher->action, info.box[0], info.box[2], 0);
        include(&watcher->action, info.box[3], info.box[5], 0);
    }
}

static void note_agent(scout* watcher, tw_id id) {
    tw_agent_info state;
    if (tw_agent_get_info(watcher->world, id, &state, sizeof state) == TW_OK) {
        include(&watcher->action, state.position[0], state.position[2], 2);
    }
}

static void note_gas(scout* watcher, tw_id id) {
    tw_gas_stats stats;
    if (tw_gas_get_stats(watcher->world, id, &stats, sizeof stats) == TW_OK && stats.amount > 0) {
        include(&watcher->scenery, stats.least[0], stats.least[1], 0);
        include(&watcher->scenery, stats.most[0], stats.most[1], 0);
    }
}

static void note_obstacle(scout* watcher, tw_id id) {
    tw_obstacle_def def;
    if (tw_obstacle_get_def(watcher->world, id, &def, sizeof def) == TW_OK) {
        const float reach = def.radius + hypotf(hypotf(def.half_size[0], def.half_size[1]), def.half_size[2]);
        include(&watcher->scenery, def.position[0], def.position[2], (double)reach);
    }
}

static void note_burnable(scout* watcher, tw_id id) {
    tw_burnable_info info;
    if (tw_burnable_get_info(watcher->world, id, &info, sizeof info) == TW_OK && info.flame + info.progress > 0) {
        const float reach = info.radius + hypotf(info.half_size[0], info.half_size[1]);
        include(&watcher->action, info.position[0], info.position[2], (double)reach);
        watcher->has_fire = true;
    }
}

static bool note_pattern_flames(scout* watcher) {
    uint32_t count = 0;
    tw_flame* flames = map_read_flames(watcher->world, &count);
    for (uint32_t index = 0; flames && index < count; index++) {
        include(&watcher->action, flames[index].position[0], flames[index].position[2], (double)flames[index].radius);
        watcher->has_fire = true;
    }
    free(flames);
    return flames != NULL;
}

static bool note_each(scout* watcher, const char* table, void (*note)(scout* watcher, tw_id id)) {
    map_ids list;
    const bool has_memory = map_list(watcher->world, table, &list);
    for (uint32_t index = 0; index < list.count; index++) {
        note(watcher, list.ids[index]);
    }
    free(list.ids);
    return has_memory;
}

static bool look_around(scout* watcher) {
    const map_floors floors = map_list_floors(watcher->world);
    for (uint32_t floor = 0; floor < floors.count; floor++) {
        if (!note_fire(watcher, floors.floors[floor].layer)) {
            return false;
        }
    }
    return note_each(watcher, "flock", count_flock) && note_each(watcher, "flock", note_flock) &&
           note_each(watcher, "agent", note_agent) && note_each(watcher, "gas", note_gas) &&
           note_each(watcher, "obstacle", note_obstacle) && note_each(watcher, "burnable", note_burnable) &&
           note_pattern_flames(watcher);
}

static scout scout_for(const tw_world* world) {
    scout watcher = {.world = world, .action = nowhere, .scenery = nowhere};
    tw_world_get_def(world, &watcher.def, sizeof watcher.def);
    return watcher;
}

static void dismiss(scout* watcher) {
    for (int layer = 0; layer < TW_MAX_LAYERS; layer++) {
        tw_burn_map_destroy(watcher->maps[layer]);
    }
}

static extent ground_of(const scout* watcher) {
    const tw_world_def* def = &watcher->def;
    const extent ground = {{def->origin[0], def->origin[1]},
                           {def->origin[0] + def->size[0], def->origin[1] + def->size[1]}};
    return def->size[0] > 0 && def->size[1] > 0 ? ground : nowhere;
}

static extent with_room(const scout* watcher, extent box) {
    const double margin = 2 * MARGIN * longer_side_of(&box);
    const double least = watcher->has_fire ? LEAST_CELLS * watcher->def.cell_size : LEAST_METERS;
    widen_to(&box, 0, fmax(side_of(&box, 0) + margin, least));
    widen_to(&box, 1, fmax(side_of(&box, 1) + margin, least));
    widen_to(&box, 0, side_of(&box, 1) / MOST_ASPECT);
    widen_to(&box, 1, side_of(&box, 0) / MOST_ASPECT);
    return box;
}

/* Whether what happens fills much of the ground, and does not stray far beyond it. */
static bool fills_ground(const scout* watcher) {
    const extent ground = ground_of(watcher);
    if (is_empty(&ground) || is_empty(&watcher->action)) {
        return false;
    }
    const extent frame = with_room(watcher, watcher->action);
    extent both = watcher->action;
    include(&both, ground.least[0], ground.least[1], 0);
    include(&both, ground.most[0], ground.most[1], 0);
    return longer_side_of(&frame) > (watcher->has_fire ? MOST_SHARE_WITH_FIRE : MOST_SHARE) * longer_side_of(&ground) &&
           longer_side_of(&both) < 1.3 * longer_side_of(&ground);
}

/* Slides a frame off the void and onto the ground, as far as it can while it still holds what happens. */
static void slide_onto(extent* frame, const extent* ground, const extent* action) {
    for (int axis = 0; axis < 2; axis++) {
        const double below = fmin(ground->least[axis], action->least[axis]) - frame->least[axis];
        const double above = frame->most[axis] - fmax(ground->most[axis], action->most[axis]);
        const double shift = below + above > 0 ? (below - above) / 2 : fmax(below, 0) - fmax(above, 0);
        frame->least[axis] += shift;
        frame->most[axis] += shift;
    }
}

static map_window frame_for(const scout* watcher, int size) {
    const extent ground = ground_of(watcher);
    extent frame = ground;
    if (is_empty(&ground)) {
        const extent origin = {{0, 0}, {0, 0}};
        const extent* fallback = is_empty(&watcher->scenery) ? &origin : &watcher->scenery;
        frame = with_room(watcher, is_empty(&watcher->action) ? *fallback : watcher->action);
    } else if (!is_empty(&watcher->action) && !fills_ground(watcher)) {
        frame = with_room(watcher, watcher->action);
        slide_onto(&frame, &ground, &watcher->action);
    }
    return map_frame_region((double[]){frame.least[0], frame.least[1], frame.most[0], frame.most[1]}, size);
}

map_window map_frame_region(const double region[4], int size) {
    const double sides[2] = {region[2] - region[0], region[3] - region[1]};
    map_window window = {.pixel = fmax(sides[0], sides[1]) / size};
    /* The legend needs some room. */
    window.width = (int)fmax(round(sides[0] / window.pixel), fmin(size, 2 * LEAST_SIDE));
    window.height = (int)fmax(round(sides[1] / window.pixel), LEAST_SIDE);
    window.corner[0] = (region[0] + region[2] - window.width * window.pixel) / 2;
    window.corner[1] = (region[1] + region[3] - window.height * window.pixel) / 2;
    return window;
}

map_window map_resize(const map_window* window, int size) {
    const double region[4] = {window->corner[0], window->corner[1], window->corner[0] + window->width * window->pixel,
                              window->corner[1] + window->height * window->pixel};
    return map_frame_region(region, size);
}

bool map_frame_now(const tw_world* world, int size, map_window* out_window) {
    scout watcher = scout_for(world);
    const bool has_memory = look_around(&watcher);
    *out_window = frame_for(&watcher, size);
    dismiss(&watcher);
    return has_memory;
}

static tw_world* copy_of(tw_world* world) {
    tw_world_stats stats;
    tw_world_hooks hooks;
    tw_world_get_stats(world, &stats, sizeof stats);
    tw_world_hooks_init(&hooks, sizeof hooks);
    hooks.thread_count = stats.thread_count;
    uint64_t size = 0;
    void* bytes = tw_snapshot_save(world, NULL, 0, &size) == TW_OK ? malloc((size_t)size) : NULL;
    tw_world* copy = NULL;
    if (bytes &&
        (tw_snapshot_save(world, bytes, size, &size) != TW_OK || tw_world_create(NULL, &hooks, &copy, NULL) != TW_OK ||
         tw_snapshot_load(copy, bytes, size) != TW_OK)) {
        tw_world_destroy(copy);
        copy = NULL;
    }
    free(bytes);
    return copy;
}

bool map_frame_run(tw_world* world, uint64_t step_count, int size, map_window* out_window) {
    tw_world* copy = copy_of(world);
    if (!copy) {
        return false;
    }
    scout watcher = scout_for(copy);
    const uint64_t steps_per_look = step_count / SCOUT_LOOKS + 1;
    bool has_memory = look_around(&watcher);
    for (uint64_t step = 1; step <= step_count && has_memory && !fills_ground(&watcher); step++) {
        has_memory = tw_world_step(copy) >= TW_OK;
        if (has_memory && (step % steps_per_look == 0 || step == step_count)) {
            has_memory = look_around(&watcher);
        }
    }
    *out_window = frame_for(&watcher, size);
    dismiss(&watcher);
    tw_world_destroy(copy);
    return has_memory;
}
