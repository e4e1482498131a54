/* Flocks, what they fear and seek, and agents. */
#include "map/layers.h"

#include <math.h>
#include <stdlib.h>

/* With more lines of sight than this, they would hide the scene. */
enum { MOST_SIGHT_LINES = 64, RING_DASHES = 24 };

/* Beyond this many, members are too small for their order to show. */
enum { MOST_SORTED = 50000 };

static const map_color outline = {0.07F, 0.06F, 0.06F};
static const map_color alarm = {1, 0.27F, 0.2F};
static const map_color deep = {0.08F, 0.22F, 0.38F};
static const map_color starling = {0.05F, 0.05F, 0.1F};
static const map_color lure = {0.45F, 0.95F, 0.55F};

/* How the members of one flock are drawn. */
typedef struct flock_look {
    uint32_t kind;
    map_color color;
    float length;  /* pixels */
    float opacity; /* below 1 in a crowd, so that its density shows */
    float lowest;  /* m, for shading by height; a few members are all bright */
    float span;
} flock_look;

static flock_look look_of(const map_window* window, const tw_flock_def* def, const tw_flock_info* info,
                          uint32_t place) {
    static const map_color swimmers[] = {{0.72F, 0.92F, 1}, {1, 0.84F, 0.3F}, {0.6F, 1, 0.75F}, {0.9F, 0.7F, 1}};
    flock_look look = {.kind = def->kind, .color = swimmers[place % 4], .lowest = (float)info->box[1]};
    look.span = fmaxf((float)(info->box[4] - info->box[1]), 0.01F);
    if (def->kind == TW_FLOCK_BIRD) {
        look.color = (map_color){1, 1, 1};
    } else if (def->kind == TW_FLOCK_HERD) {
        look.color = (map_color){0.98F, 0.8F, 0.58F};
    }
    if (def->hunt_radius > 0) {
        look.color = (map_color){1, 0.35F, 0.75F};
    }
    const float count = (float)info->member_count;
    const float least = (float)(window->width + window->height) / 1400 * (count < 20 ? 11 : count < 1000 ? 6 : 3.5F);
    look.length = map_length(window, def->size, fmaxf(least, 2));
    const float room = (float)window->width * (float)window->height / 6;
    look.length = fminf(look.length, fmaxf(3 * sqrtf(room / count), 1));
    const float box_width = map_length(window, (float)(info->box[3] - info->box[0]), look.length);
    const float box_height = map_length(window, (float)(info->box[5] - info->box[2]), look.length);
    const float layers = count * look.length * (def->kind == TW_FLOCK_BIRD ? 3 : 0.2F) / (box_width * box_height);
    look.opacity = count < 500 ? 1 : map_clamp(1 / layers, 0.03F, 1);
    look.lowest -= count < 20 ? 10 * look.span : 0;
    return look;
}

static void draw_bird(map_canvas* canvas, map_point at, map_point ahead, float length, map_color color, float opacity) {
    const map_point side = {-ahead.y, ahead.x};
    const map_point beak = map_step(at, ahead, 0.2F * length);
    const map_point back = map_step(at, ahead, -0.2F * length);
    const float radius = fmaxf(0.09F * length, 0.5F);
    map_draw_line(canvas, beak, map_step(back, side, 0.45F * length), radius, color, opacity);
    map_draw_line(canvas, beak, map_step(back, side, -0.45F * length), radius, color, opacity);
}

static void draw_fish(map_canvas* canvas, map_point at, map_point ahead, float length, map_color color, float opacity) {
    const map_point side = {-ahead.y, ahead.x};
    const map_point chest = map_step(at, ahead, 0.2F * length);
    const map_point tail = map_step(at, ahead, -0.5F * length);
    if (length < 14) {
        map_draw_line(canvas, tail, at, 0.05F * length + 0.1F, color, opacity);
        map_draw_line(canvas, at, map_step(at, ahead, 0.3F * length), 0.1F * length + 0.2F, color, opacity);
        return;
    }
    const map_point body[] = {map_step(at, ahead, 0.5F * length), map_step(chest, side, 0.12F * length), tail,
                              map_step(chest, side, -0.12F * length)};
    const map_point fin[] = {map_step(at, ahead, -0.3F * length), map_step(tail, side, 0.1F * length),
                             map_step(tail, side, -0.1F * length)};
    map_draw_polygon(canvas, body, 4, color, opacity);
    map_draw_polygon(canvas, fin, 3, color, opacity);
}

static void draw_member(map_canvas* canvas, const flock_look* look, const tw_flock_member* member, bool is_outline) {
    const float pixel = (float)canvas->window.pixel;
    const map_point at = {member->position[0] / pixel, member->position[2] / pixel};
    const float level = hypotf(member->heading[0], member->heading[2]) + 1e-6F;
    const map_point ahead = {member->heading[0] / level, member->heading[2] / level};
    const map_color color = is_outline ? outline : map_mix(look->color, alarm, 0.85F * member->fear);
    if (look->kind == TW_FLOCK_BIRD) {
        const map_point place = is_outline ? map_step(at, (map_point){1, 1}, 1) : at;
        draw_bird(canvas, place, ahead, look->length, color, look->opacity * (is_outline ? 0.6F : 1));
    } else if (look->kind == TW_FLOCK_HERD) {
        map_draw_line(canvas, map_step(at, ahead, -0.3F * look->length), map_step(at, ahead, 0.3F * look->length),
                      0.19F * look->length + (is_outline ? 0.9F : 0), color, look->opacity);
    } else {
        /* Deeper ones fade into the water, and each has a shade of its own to tell it from its neighbors. */
        const float height = map_clamp((member->position[1] - look->lowest) / look->span, 0, 1);
        const float shade = 0.7F + 0.3F * (float)(member->id * 5 % 8) / 7;
        const map_color body = map_mix(deep, map_shade(color, shade), 0.3F + 0.7F * height);
        draw_fish(canvas, at, ahead, look->length, body, look->opacity);
    }
}

static int lower_first(const void* first, const void* second) {
    const tw_flock_member* a = first;
    const tw_flock_member* b = second;
    return a->position[1] != b->position[1] ? (a->position[1] > b->position[1] ? 1 : -1)
                                            : (a->id > b->id) - (a->id < b->id);
}

static bool draw_flock(map_canvas* canvas, const tw_world* world, tw_id flock, uint32_t place) {
    tw_flock_def def;
    tw_flock_info info;
    if (tw_flock_get_def(world, flock, &def, sizeof def) != TW_OK ||
        tw_flock_get_info(world, flock, &info, sizeof info) != TW_OK || info.member_count == 0 || info.is_external) {
        return true;
    }
    tw_flock_member* members = calloc(info.member_count, sizeof *members);
    if (!members) {
        return false;
    }
    const double origin[3] = {canvas->window.corner[0], 0, canvas->window.corner[1]};
    uint32_t count = 0;
    tw_flock_read_members(world, flock, origin, 0, info.member_count, members, sizeof *members, &count);
    if (count <= MOST_SORTED) {
        qsort(members, count, sizeof *members, lower_first);
    }
    flock_look look = look_of(&canvas->window, &def, &info, place);
    if (def.kind == TW_FLOCK_BIRD && count >= 2000 && map_list_floors(world).count > 0) {
        look.color = starling;
        look.opacity *= 0.55F;
    }
    const bool has_outline = (def.kind == TW_FLOCK_BIRD || def.kind == TW_FLOCK_HERD) && look.opacity > 0.8F;
    for (uint32_t index = 0; index < count && has_outline; index++) {
        draw_member(canvas, &look, &members[index], true);
    }
    for (uint32_t index = 0; index < count; index++) {
        draw_member(canvas, &look, &members[index], false);
    }
    free(members);
    return true;
}

/* A dot, in a dashed ring as wide as its reach. */
static void draw_influence(map_canvas* canvas, const double position[3], float meters, map_color color) {
    const map_point center = map_place(&canvas->window, position[0], position[2]);
    const float radius = map_length(&canvas->window, meters, 0);
    for (int dash = 0; dash < RING_DASHES && radius < (float)canvas->window.width; dash++) {
        const float from = 6.2831853F * (float)dash / RING_DASHES;
        const float to = from + 3.1415927F / RING_DASHES;
        map_draw_line(canvas, map_step(center, (map_point){cosf(from), sinf(from)}, radius),
                      map_step(center, (map_point){cosf(to), sinf(to)}, radius), 0.6F, color, 0.7F);
    }
    map_draw_disc(canvas, center, 5.5F, outline, 0.8F);
    map_draw_disc(canvas, center, 4.2F, color, 1);
}

static bool draw_influences(map_canvas* canvas, const tw_world* world) {
    map_ids threats;
    map_ids attractors = {0};
    const bool has_memory = map_list(world, "threat", &threats) && map_list(world, "attractor", &attractors);
    for (uint32_t index = 0; index < threats.count; index++) {
        tw_threat_def def;
        if (tw_threat_get_def(world, threats.ids[index], &def, sizeof def) == TW_OK) {
            draw_influence(canvas, def.position, def.radius, alarm);
        }
    }
    for (uint32_t index = 0; index < attractors.count; index++) {
        tw_attractor_def def;
        if (tw_attractor_get_def(world, attractors.ids[index], &def, sizeof def) == TW_OK) {
            draw_influence(canvas, def.position, def.inner_radius, lure);
        }
    }
    free(threats.ids);
    free(attractors.ids);
    return has_memory;
}

bool map_draw_flocks(map_canvas* canvas, const tw_world* world) {
    map_ids flocks;
    bool has_memory = map_list(world, "flock", &flocks);
    for (uint32_t index = 0; index < flocks.count && has_memory; index++) {
        has_memory = draw_flock(canvas, world, flocks.ids[index], index);
    }
    free(flocks.ids);
    return has_memory && draw_influences(canvas, world);
}

/* A line from each agent that sees its target. */
static void draw_sight(map_canvas* canvas, const tw_world* world) {
    tw_sight_line lines[MOST_SIGHT_LINES];
    uint32_t count = 0;
    if (tw_sight_read_lines(world, 0, MOST_SIGHT_LINES, lines, sizeof lines[0], &count) != TW_OK) {
        return;
    }
    for (uint32_t index = 0; index < count; index++) {
        const tw_sight_line* line = &lines[index];
        if (line->sight == TW_SIGHT_VISIBLE && line->target != 0) {
            map_draw_line(canvas, map_place(&canvas->window, line->from[0], line->from[2]),
                          map_place(&canvas->window, line->to[0], line->to[2]), 0.6F, alarm, 0.8F);
        }
    }
}

static void draw_agent(map_canvas* canvas, const tw_agent_info* agent, float radius) {
    static const map_color teams[] = {{1, 0.95F, 0.55F}, {0.2F, 0.62F, 1},     {0.93F, 0.2F, 0.25F},
                                      {0.75F, 0.45F, 1}, {0.25F, 0.92F, 0.8F}, {1, 0.55F, 0.8F}};
    const map_point at = map_place(&canvas->window, agent->position[0], agent->position[2]);
    const map_point ahead = {sinf(agent->heading), cosf(agent->heading)};
    map_draw_line(canvas, at, map_step(at, ahead, 1.8F * radius), 0.3F * radius, outline, 0.9F);
    map_draw_disc(canvas, at, radius + 1, outline, 0.9F);
    map_draw_disc(canvas, at, radius, teams[agent->team % 6], 1);
    if (agent->sight == TW_SIGHT_VISIBLE) {
        map_draw_disc(canvas, at, 0.5F * radius, (map_color){1, 1, 1}, 1);
    }
}

bool map_draw_agents(map_canvas* canvas, const tw_world* world) {
    uint32_t count = 0;
    tw_agent_read(world, 0, 0, NULL, sizeof(tw_agent_info), &count);
    tw_agent_info* agents = calloc((size_t)count + 1, sizeof *agents);
    if (!agents) {
        return false;
    }
    tw_agent_read(world, 0, count, agents, sizeof *agents, &count);
    draw_sight(canvas, world);
    const float size = (float)(canvas->window.width + canvas->window.height) / 1400;
    const float least = fmaxf(size * (count < 200 ? 3 : count < 2000 ? 2.2F : 1), 1);
    for (uint32_t index = 0; index < count; index++) {
        draw_agent(canvas, &agents[index], map_length(&canvas->window, 0.35F, least));
    }
    free(agents);
    return true;
}
