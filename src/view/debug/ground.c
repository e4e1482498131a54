/* Debug lines that lie on the ground: heat, states, the grid with its numbers, the wind and the edge. */
#include "fire/query/looks.h"
#include "space/ground/terrain.h"
#include "space/ground/wind.h"
#include "view/debug/debug.h"

/* m above the surface, so that lines do not flicker in it. */
#define LIFT 0.05

/* How many cells the grid reaches each way, how many lie between its numbers, and the arrows of wind each way. */
enum { GRID_REACH = 16, NUMBER_SPACING = 4, ARROW_REACH = 8, EDGE_SEGMENTS = 64 };

typedef void cell_fn(tw__pen* pen, int32_t x, int32_t z, tw_fire_look look);

typedef struct cell_walk {
    tw__pen* pen;
    tw__cell_rect cells;
    cell_fn* draw;
} cell_walk;

static tw__vec3 on_surface(const tw__pen* pen, double x, double z) {
    const float height = tw__surface_at(pen->world, pen->def.layer, x, z);
    return tw__pen_point(pen, (double[]){x, (double)height + LIFT, z});
}

/* A point given in cells, whole or not. */
static tw__vec3 on_grid(const tw__pen* pen, double column, double row) {
    const tw_world_def* def = &pen->world->def;
    return on_surface(pen, def->origin[0] + column * def->cell_size, def->origin[1] + row * def->cell_size);
}

static tw__cell_rect cells_within(const tw__pen* pen, double radius) {
    const tw_world* world = pen->world;
    const double* origin = pen->def.origin;
    return (tw__cell_rect){tw__maxi(tw__cell_of(world, 0, origin[0] - radius), 0),
                           tw__maxi(tw__cell_of(world, 1, origin[2] - radius), 0),
                           tw__mini(tw__cell_of(world, 0, origin[0] + radius) + 1, world->columns),
                           tw__mini(tw__cell_of(world, 1, origin[2] + radius) + 1, world->rows)};
}

static void walk_tile(void* user, int32_t tile_x, int32_t tile_z, uint64_t stamp) {
    (void)stamp;
    const cell_walk* walk = user;
    const tw__cell_rect part = {
        tw__maxi(tile_x * TW__TILE, walk->cells.x0), tw__maxi(tile_z * TW__TILE, walk->cells.z0),
        tw__mini((tile_x + 1) * TW__TILE, walk->cells.x1), tw__mini((tile_z + 1) * TW__TILE, walk->cells.z1)};
    if (part.x0 >= part.x1 || part.z0 >= part.z1) {
        return;
    }
    tw__tile_looks looks;
    tw__fire_read_tile(walk->pen->world, walk->pen->def.layer, tile_x, tile_z, &looks);
    for (int32_t z = part.z0; z < part.z1; z++) {
        for (int32_t x = part.x0; x < part.x1; x++) {
            walk->draw(walk->pen, x, z, tw__look_at(&looks, tw__cell_in_tile(x, z)));
        }
    }
}

static void walk_touched_cells(tw__pen* pen, cell_fn* draw) {
    cell_walk walk = {pen, cells_within(pen, (double)pen->def.radius), draw};
    tw__fire_visit_tiles(pen->world, pen->def.layer, walk_tile, &walk);
}

static void draw_post(tw__pen* pen, int32_t x, int32_t z, tw_fire_look look) {
    if (look.heat > 0) {
        const tw__vec3 foot = on_grid(pen, x + 0.5, z + 0.5);
        pen->color = tw__heat_color(look.heat);
        tw__draw_line(pen, foot, (tw__vec3){foot.x, foot.y + (float)look.heat / 255, foot.z});
    }
}

void tw__draw_heat(tw__pen* pen) {
    walk_touched_cells(pen, draw_post);
}

static void draw_square(tw__pen* pen, int32_t x, int32_t z, tw_fire_look look) {
    if (look.state == TW_CELL_IDLE) {
        return;
    }
    const tw__vec3 corners[] = {on_grid(pen, x + 0.15, z + 0.15), on_grid(pen, x + 0.85, z + 0.15),
                                on_grid(pen, x + 0.85, z + 0.85), on_grid(pen, x + 0.15, z + 0.85)};
    pen->color = tw__state_color(look.state);
    for (int side = 0; side < 4; side++) {
        tw__draw_line(pen, corners[side], corners[(side + 1) % 4]);
    }
}

void tw__draw_states(tw__pen* pen) {
    walk_touched_cells(pen, draw_square);
}

/* Seven-segment digits that read from above with x to the right, from a corner given in cells. */
static void draw_number(tw__pen* pen, uint32_t number, double left, double top) {
    static const uint8_t segments_of[10] = {0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07, 0x7F, 0x6F};
    static const uint8_t ends[7][4] = {{0, 0, 1, 0}, {1, 0, 1, 1}, {1, 1, 1, 2}, {0, 2, 1, 2},
                                       {0, 1, 0, 2}, {0, 0, 0, 1}, {0, 1, 1, 1}};
    uint32_t power = 1;
    double pitch = 0.8;
    for (uint32_t digits = 2; number / power >= 10; digits++) {
        power *= 10;
        pitch = 0.8 / digits;
    }
    pitch = tw__min(pitch, 0.25);
    for (; power > 0; power /= 10) {
        for (int segment = 0; segment < 7; segment++) {
            const uint8_t* end = ends[segment];
            if (segments_of[number / power % 10] >> segment & 1) {
                tw__draw_line(pen, on_grid(pen, left + 0.65 * pitch * end[0], top + 0.16 * end[1]),
                              on_grid(pen, left + 0.65 * pitch * end[2], top + 0.16 * end[3]));
            }
        }
        left += pitch;
    }
}

void tw__draw_cells(tw__pen* pen) {
    const tw__cell_rect cells =
        cells_within(pen, tw__min((double)pen->def.radius, GRID_REACH * pen->world->def.cell_size));
    for (int32_t z = cells.z0; z < cells.z1; z++) {
        for (int32_t x = cells.x0; x < cells.x1; x++) {
            pen->color = (tw__rgba){255, 255, 255, 90};
            tw__draw_line(pen, on_grid(pen, x, z), on_grid(pen, x + 1, z));
            tw__draw_line(pen, on_grid(pen, x, z), on_grid(pen, x, z + 1));
            if (x % NUMBER_SPACING == 0 && z % NUMBER_SPACING == 0) {
                pen->color = (tw__rgba){255, 255, 255, 255};
                draw_number(pen, (uint32_t)x, x + 0.12, z + 0.1);
                draw_number(pen, (uint32_t)z, x + 0.12, z + 0.58);
            }
        }
    }
}

static void draw_arrow(tw__pen* pen, double x, double z) {
    const tw__vec2 wind = tw__wind_at(pen->world, x, z);
    if (wind.x == 0 && wind.z == 0) {
        return;
    }
    const tw__vec3 foot = tw__add3(on_surface(pen, x, z), (tw__vec3){0, 2, 0});
    const tw__vec3 tip = tw__add3(foot, (tw__vec3){wind.x, 0, wind.z});
    tw__draw_line(pen, foot, tip);
    tw__draw_line(pen, tip,
                  tw__add3(tip, (tw__vec3){-0.2F * wind.x - 0.1F * wind.z, 0, 0.1F * wind.x - 0.2F * wind.z}));
    tw__draw_line(pen, tip,
                  tw__add3(tip, (tw__vec3){0.1F * wind.z - 0.2F * wind.x, 0, -0.1F * wind.x - 0.2F * wind.z}));
}

/* Arrows stand on a fixed lattice, so that they stay put while the origin moves. */
void tw__draw_wind(tw__pen* pen) {
    const double spacing = tw__max((double)pen->def.radius / ARROW_REACH, 0.5);
    const int32_t middle_x = tw__floor(pen->def.origin[0] / spacing);
    const int32_t middle_z = tw__floor(pen->def.origin[2] / spacing);
    pen->color = (tw__rgba){130, 220, 255, 255};
    for (int32_t z = middle_z - ARROW_REACH + 1; z <= middle_z + ARROW_REACH; z++) {
        for (int32_t x = middle_x - ARROW_REACH + 1; x <= middle_x + ARROW_REACH; x++) {
            draw_arrow(pen, x * spacing, z * spacing);
        }
    }
}

void tw__draw_ground_edge(tw__pen* pen) {
    const double columns = pen->world->columns;
    const double rows = pen->world->rows;
    pen->color = (tw__rgba){255, 255, 255, 255};
    for (int segment = 0; segment < 2 * EDGE_SEGMENTS; segment++) {
        const double side = segment % 2;
        const int place = segment / 2;
        const double from = (double)place / EDGE_SEGMENTS;
        const double to = from + 1.0 / EDGE_SEGMENTS;
        tw__draw_line(pen, on_grid(pen, from * columns, side * rows), on_grid(pen, to * columns, side * rows));
        tw__draw_line(pen, on_grid(pen, side * columns, from * rows), on_grid(pen, side * columns, to * rows));
    }
}
