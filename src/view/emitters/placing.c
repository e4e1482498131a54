/* Keeps emitters and their particles out of walls and obstacles. */
#include "space/ground/paint.h"
#include "space/ground/terrain.h"
#include "space/objects/solid.h"
#include "view/emitters/view.h"

#define FLAME_MIDDLE 0.5 /* m above an emitter, where obstacles are measured from */
#define LEAST_RADIUS 0.1 /* m, beside an obstacle */

/* In cells: how far to look for walls one by one, and how far to look at all. */
enum { CLOSE_SEARCH = 8, WIDE_SEARCH = 256 };

static int32_t cell_near_ground(const tw_world* world, int axis, double coordinate) {
    return tw__cell_of(world, axis, tw__clamp(coordinate, -2 * TW__REACH, 2 * TW__REACH));
}

void tw__anchor_position(const tw_world* world, const tw__anchor* anchor, double out_position[3]) {
    const float surface = tw__surface_at(world, anchor->layer, anchor->x, anchor->z);
    const int32_t x = cell_near_ground(world, 0, anchor->x);
    const int32_t z = cell_near_ground(world, 1, anchor->z);
    const tw_material_def* wall = tw__wall_at(world, anchor->layer, x, z, UINT32_MAX);
    out_position[0] = anchor->x;
    out_position[1] = (double)(surface + (wall ? wall->height : 0));
    out_position[2] = anchor->z;
}

/* m from a coordinate to the nearer edge of a cell along an axis. */
static double gap_to_cell(const tw_world* world, int axis, double coordinate, int32_t cell) {
    return tw__max(fabs(tw__cell_center(world, axis, cell) - coordinate) - world->def.cell_size / 2, 0);
}

static float clear_of_walls(const tw_world* world, uint32_t layer, const double position[3], float radius) {
    const double cell = world->def.cell_size;
    const int32_t x = cell_near_ground(world, 0, position[0]);
    const int32_t z = cell_near_ground(world, 1, position[2]);
    double clear = tw__min((double)radius, WIDE_SEARCH * cell);
    const int32_t wide = tw__floor(clear / cell) + 1;
    if (!tw__has_ground(world) ||
        !tw__rect_may_have_walls(world, layer, (tw__cell_rect){x - wide, z - wide, x + wide + 1, z + wide + 1})) {
        return (float)clear;
    }
    if (tw__wall_at(world, layer, x, z, UINT32_MAX)) {
        return (float)tw__min(clear, cell / 2);
    }
    clear = tw__min(clear, CLOSE_SEARCH * cell);
    const int32_t reach = tw__floor(clear / cell) + 1;
    for (int32_t row = z - reach; row <= z + reach; row++) {
        for (int32_t column = x - reach; column <= x + reach; column++) {
            if (tw__wall_at(world, layer, column, row, UINT32_MAX)) {
                const double gap_x = gap_to_cell(world, 0, position[0], column);
                const double gap_z = gap_to_cell(world, 1, position[2], row);
                clear = tw__min(clear, sqrt(gap_x * gap_x + gap_z * gap_z));
            }
        }
    }
    return (float)clear;
}

typedef struct clearance {
    double position[3];
    double radius;
} clearance;

/* Flames cling to a solid burnable, so only obstacles count. */
static bool narrow(void* user, const tw__solid* solid) {
    clearance* job = user;
    tw__vec3 normal;
    if (solid->kind == TW_HIT_OBSTACLE) {
        job->radius = tw__clamp(tw__solid_distance(solid, job->position, &normal), LEAST_RADIUS, job->radius);
    }
    return false;
}

float tw__clear_radius(const tw_world* world, uint32_t layer, const double position[3], float radius) {
    const double reach = (double)clear_of_walls(world, layer, position, radius);
    clearance job = {{position[0], position[1] + FLAME_MIDDLE, position[2]}, reach};
    tw__solids_search(world, (double[]){position[0] - reach, position[2] - reach},
                      (double[]){position[0] + reach, position[2] + reach}, UINT32_MAX, narrow, &job);
    return (float)job.radius;
}
