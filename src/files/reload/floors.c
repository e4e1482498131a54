/* Brings a running world's floors from the previous edition to the file. A floor can neither leave its layer nor be
 * destroyed, so here it is known by its layer. One that the file has dropped waits, empty, for the next at that layer.
 */
#include "files/reload/reload.h"

#include <math.h>
#include <string.h>

#define LEAST_GAP 0.01F /* m */
#define LOWEST_FLOOR 0.1F

static const char spare_prefix[] = "removed floor ";

typedef struct story {
    tw_id id; /* 0 if the world has no floor of the scene's at this layer */
    tw_floor_def running;
    tw_floor_def wanted;
    const tw__declaration* declarations[2]; /* in the previous edition and in the file */
} story;

static void find_declarations(const tw__plan* plan, int side, story* stories) {
    for (const tw__declaration* floor = tw__plan_list(plan, "floor")->first; floor; floor = floor->next) {
        const tw_floor_def* def = floor->def;
        if (def && def->layer < TW_MAX_LAYERS) {
            stories[def->layer].declarations[side] = floor;
        }
    }
}

static void find_running(const tw_world* world, story* stories) {
    tw_id ids[TW_MAX_LAYERS];
    uint32_t count = 0;
    tw_object_list(world, "floor", 0, TW_MAX_LAYERS, ids, &count);
    for (uint32_t i = 0; i < count; i++) {
        tw_floor_def def;
        tw_floor_get_def(world, ids[i], &def, sizeof def);
        story* own = &stories[def.layer];
        if (own->declarations[0] || tw__starts_with(def.name, spare_prefix)) {
            own->id = ids[i];
            own->running = def;
        }
    }
}

/* A floor that is still the same one keeps what was tuned in the rows that were not edited. */
static void choose_def(const tw__edit* edit, story* own, uint32_t layer) {
    const tw__declaration* floor = own->declarations[1];
    own->wanted = floor ? *(const tw_floor_def*)floor->def : own->running;
    if (!floor) {
        snprintf(own->wanted.name, sizeof own->wanted.name, "%s%u", spare_prefix, layer);
    } else if (own->id && floor->match && floor->match == own->declarations[0]) {
        own->wanted.elevation =
            tw__is_edited(edit, floor, "elevation") ? own->wanted.elevation : own->running.elevation;
        own->wanted.solid = tw__is_edited(edit, floor, "solid") ? own->wanted.solid : own->running.solid;
    }
}

/* An empty floor that is out of order moves to just above the one below it. */
static void fit_spare_floors(story* stories) {
    float below = 0;
    for (story* own = stories + 1; own < stories + TW_MAX_LAYERS; own++) {
        float above = INFINITY;
        for (const story* other = stories + TW_MAX_LAYERS - 1; other > own; other--) {
            above = other->declarations[1] ? other->wanted.elevation : above;
        }
        if (own->id && !own->declarations[1] && (own->wanted.elevation <= below || own->wanted.elevation >= above)) {
            own->wanted.elevation = fmaxf(below + LEAST_GAP, LOWEST_FLOOR);
        }
        below = own->id || own->declarations[1] ? own->wanted.elevation : below;
    }
}

static void accepted(tw__edit* edit, const tw_world* world, const story* own, tw_result result) {
    const tw__declaration* floor = own->declarations[1];
    tw__accepted(&edit->reader, world, floor ? floor->place : (tw__location){edit->reader.path, 0, 0}, result);
}

/* Floors sink from the lowest up and rise from the highest down, so that they are in order all along. */
static void move_floors(tw__edit* edit, tw_world* world, const story* stories) {
    for (uint32_t i = 0; i < 2 * TW_MAX_LAYERS; i++) {
        const bool is_sinking = i < TW_MAX_LAYERS;
        const story* own = &stories[is_sinking ? i : 2 * TW_MAX_LAYERS - 1 - i];
        const bool differs = own->wanted.elevation != own->running.elevation || own->wanted.solid != own->running.solid;
        if (own->id && differs && is_sinking == (own->wanted.elevation < own->running.elevation)) {
            accepted(edit, world, own, tw_object_set_def(world, "floor", own->id, &own->wanted, "elevation, solid"));
        }
    }
}

void tw__update_floors(tw__edit* edit, tw_world* world) {
    story stories[TW_MAX_LAYERS] = {0};
    find_declarations(edit->previous, 0, stories);
    find_declarations(edit->reader.plan, 1, stories);
    find_running(world, stories);
    for (uint32_t layer = 1; layer < TW_MAX_LAYERS; layer++) {
        story* own = &stories[layer];
        choose_def(edit, own, layer);
        if (own->id && strcmp(own->wanted.name, own->running.name) != 0) {
            tw_object_rename(world, "floor", own->id, "");
        }
    }
    fit_spare_floors(stories);
    move_floors(edit, world, stories);
    for (const story* own = stories; own < stories + TW_MAX_LAYERS; own++) {
        if (own->id && strcmp(own->wanted.name, own->running.name) != 0) {
            accepted(edit, world, own, tw_object_rename(world, "floor", own->id, own->wanted.name));
        } else if (!own->id && own->declarations[1]) {
            accepted(edit, world, own, tw_object_put(world, "floor", &own->wanted, NULL, NULL));
        }
    }
}
