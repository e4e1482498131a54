#include "tools.h"

#include <string.h>

const char* tool_name(tool kind) {
    static const char* const names[TOOL_COUNT] = {"Ignite", "Pattern", "Douse", "Paint", "Drag", "Inspect"};
    return names[kind];
}

void tools_reset(tools* kit, const tw_world* world) {
    *kit = (tools){.radius = 1.5f, .wet_time = 60};
    tw_fire_def_init(&kit->fire, sizeof kit->fire);
    tw_pattern_def_init(&kit->pattern, sizeof kit->pattern);
    tw_object_find(world, "material", "dirt", &kit->material);
    /* Under water there is nothing to light. */
    tw_world_def def;
    tw_ground_def ground;
    tw_terrain_info terrain;
    tw_world_get_def(world, &def, sizeof def);
    tw_ground_get_def(world, &ground, sizeof ground);
    tw_terrain_get_info(world, &terrain, sizeof terrain);
    if (def.size[0] == 0 || (ground.has_water && ground.water_level > terrain.highest)) {
        kit->current = TOOL_DRAG;
    }
}

/* Applies the brush along the way from one point to another. */
static void stroke(tools* kit, session* run, const double* from, uint32_t layer) {
    tw_shape shape;
    tw_shape_line(&shape, sizeof shape, from[0], from[2], kit->point[0], kit->point[2], 2 * (double)kit->radius);
    shape.layer = layer;
    if (kit->current == TOOL_DOUSE) {
        session_check(run, tw_fire_douse(run->world, &shape, kit->wet_time));
    } else if (kit->current == TOOL_PAINT) {
        session_check(run, tw_ground_paint(run->world, &shape, kit->material));
        run->edits++;
    } else if (kit->current == TOOL_IGNITE) {
        if (kit->stroke_fire == 0 || tw_fire_extend(run->world, kit->stroke_fire, &shape, kit->fire.heat) < 0) {
            session_check(run, tw_fire_ignite(run->world, &shape, &kit->fire, &kit->stroke_fire));
        }
    }
}

static void cast_pattern(const tools* kit, session* run, uint32_t layer) {
    tw_pattern_def def = kit->pattern;
    def.point[0] = kit->point[0];
    def.point[1] = kit->point[2];
    def.layer = layer;
    /* Give a directional pattern that has no weights yet a lobe along its heading. */
    if (def.kind == TW_PATTERN_DIRECTIONAL && def.weight_count == 0 && def.directions <= TW_MAX_PATTERN_WEIGHTS) {
        for (; def.weight_count < def.directions; def.weight_count++) {
            def.weights[def.weight_count] = 1.2f + cosf(TURN * (float)def.weight_count / (float)def.directions);
        }
    }
    session_check(run, tw_pattern_create(run->world, &def, NULL));
}

/* Dragging where there is nothing brings a threat, which a flock in the sea meets as a shark. */
static void grab(tools* kit, session* run, const camera* lens, vec3s ray) {
    kit->held = pick_handle(run->world, lens, ray, true);
    if (kit->held.table != NULL) {
        return;
    }
    tw_threat_def def;
    tw_threat_def_init(&def, sizeof def);
    camera_point(lens, ray, lens->distance, def.position);
    if (kit->hovers && glms_vec3_norm(relative_to(lens->eye, kit->point)) < lens->distance) {
        memcpy(def.position, kit->point, sizeof def.position);
    }
    kit->holds_own_threat = session_check(run, tw_threat_create(run->world, &def, &kit->held.id));
    kit->held.table = kit->holds_own_threat ? "threat" : NULL;
    memcpy(kit->held.position, def.position, sizeof def.position);
}

/* An agent follows the ground, and anything else keeps its depth in the picture. */
static void drag(tools* kit, session* run, const camera* lens, vec3s ray) {
    double position[3];
    if (strcmp(kit->held.table, "agent") == 0) {
        memcpy(position, kit->hovers ? kit->point : kit->held.position, sizeof position);
    } else {
        const vec3s forward = camera_get_axes(lens).forward;
        const float depth = glms_vec3_dot(relative_to(lens->eye, kit->held.position), forward);
        camera_point(lens, ray, depth / glms_vec3_dot(ray, forward), position);
    }
    if (!session_check(run, move_handle(run->world, &kit->held, position))) {
        kit->held.table = NULL;
    }
}

static void inspect(tools* kit, const session* run, const camera* lens, vec3s ray) {
    kit->agent = pick_handle(run->world, lens, ray, false).id;
    kit->has_cell = kit->agent == 0 && kit->hovers;
    memcpy(kit->cell, kit->point, sizeof kit->cell);
}

void tools_press(tools* kit, session* run, const camera* lens, vec3s ray, uint32_t layer) {
    tools_release(kit, run);
    kit->is_pressed = true;
    kit->hovers = pick_ground(run->world, lens, ray, layer, kit->point);
    if (kit->current == TOOL_DRAG) {
        grab(kit, run, lens, ray);
    } else if (kit->current == TOOL_INSPECT) {
        inspect(kit, run, lens, ray);
    } else if (!kit->hovers) {
        session_notify(run, "That is not on the scene's ground");
    } else if (kit->current == TOOL_PATTERN) {
        cast_pattern(kit, run, layer);
    } else {
        stroke(kit, run, kit->point, layer);
    }
}

void tools_point(tools* kit, session* run, const camera* lens, vec3s ray, uint32_t layer) {
    const bool hovered = kit->hovers;
    double before[3];
    memcpy(before, kit->point, sizeof before);
    kit->hovers = pick_ground(run->world, lens, ray, layer, kit->point);
    if (kit->held.table != NULL) {
        drag(kit, run, lens, ray);
    } else if (kit->is_pressed && hovered && kit->hovers && glms_vec3_norm(relative_to(before, kit->point)) > 0) {
        stroke(kit, run, before, layer);
    }
}

void tools_release(tools* kit, session* run) {
    if (kit->holds_own_threat) {
        tw_threat_destroy(run->world, kit->held.id);
    }
    kit->is_pressed = false;
    kit->holds_own_threat = false;
    kit->held = (handle){0};
    kit->stroke_fire = 0;
}

static void draw_ring(const land* ground, const double* center, float radius, uint32_t color, frame* picture) {
    enum { SIDES = 32 };
    const vec3s middle = relative_to(ground->origin, center);
    const float lift = land_exists(ground) ? middle.y - land_height(ground, middle.x, middle.z) + 0.15f : 0;
    vec3s before = middle;
    for (uint32_t side = 0; side <= SIDES; side++) {
        const float angle = TURN * (float)side / SIDES;
        vec3s point = along(middle, xyz(cosf(angle), 0, sinf(angle)), radius);
        if (land_exists(ground)) {
            point.y = land_height(ground, point.x, point.z) + lift;
        }
        if (side > 0) {
            frame_add_line(picture, before, point, color);
        }
        before = point;
    }
}

static void draw_edge(const land* ground, uint32_t color, frame* picture) {
    enum { PIECES = 64 };
    static const double corners[5][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}};
    vec3s before = xyz(0, 0, 0);
    for (uint32_t piece = 0; piece <= 4 * PIECES; piece++) {
        const uint32_t side = piece < 4 * PIECES ? piece / PIECES : 3;
        const double share = (double)(piece - side * PIECES) / PIECES;
        double place[3] = {0, 0, 0};
        for (size_t axis = 0; axis < 2; axis++) {
            const double across = corners[side][axis] + (corners[side + 1][axis] - corners[side][axis]) * share;
            place[2 * axis] = ground->def.origin[axis] + across * ground->def.size[axis];
        }
        vec3s point = relative_to(ground->origin, place);
        point.y = land_height(ground, point.x, point.z) + 0.3f;
        if (piece > 0) {
            frame_add_line(picture, before, point, color);
        }
        before = point;
    }
}

void tools_draw(const tools* kit, const land* ground, frame* picture) {
    const uint32_t chosen = rgba(0x40e0ff, 1);
    if (kit->hovers && kit->current <= TOOL_PAINT) {
        draw_ring(ground, kit->point, kit->current == TOOL_PATTERN ? kit->pattern.radius : kit->radius,
                  rgba(0xffffff, 0.6f), picture);
        draw_edge(ground, rgba(0xffffff, 0.25f), picture);
    }
    if (kit->has_cell) {
        draw_ring(ground, kit->cell, (float)ground->def.cell_size, chosen, picture);
    }
    tw_agent_info state;
    if (kit->agent != 0 && tw_agent_get_info(ground->world, kit->agent, &state, sizeof state) == TW_OK) {
        draw_ring(ground, state.position, 1, chosen, picture);
    }
}
