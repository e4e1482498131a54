#include "agent/body/surroundings.h"

#include "space/ground/paint.h"
#include "space/ground/terrain.h"
#include "space/objects/solid.h"
#include "space/state.h"

/* m by which a vicinity is wider than a body's reach, so that it serves for many steps; by a wall, for a few. */
#define WIDE_MARGIN 0.75F
#define NARROW_MARGIN 0.15F

/* m, more than rounding can add to a probe's distance or take from a height. */
#define SLACK 0.05F

static bool code_bars(const tw__surroundings* near, uint8_t code) {
    const tw_material_def* material = tw__material_of(near->world, code);
    return !material || material->is_water || (material->blocks && (material->mask & near->def->mask));
}

/* A floor that can burn may have a hole. */
static bool stored_code_bars(const tw__surroundings* near, uint8_t stored) {
    if (near->def->layer == 0) {
        return code_bars(near, stored == 0 ? near->world->space->ground_code : stored);
    }
    return code_bars(near, stored) || tw__material_of(near->world, stored)->flammable;
}

/* Looks at the part of a rectangle that lies in one tile. Neighbors are mostly alike, so it asks only at a change. */
static bool tile_bars(const tw__surroundings* near, int32_t tile_x, int32_t tile_z, tw__cell_rect cells) {
    const tw__paint_tile* tile = tw__tiles_read(&near->world->space->paint[near->def->layer], tile_x, tile_z);
    if (!tile) {
        return stored_code_bars(near, 0);
    }
    const int32_t x0 = tw__maxi(cells.x0, tile_x * TW__TILE);
    const int32_t x1 = tw__mini(cells.x1, (tile_x + 1) * TW__TILE);
    const int32_t z1 = tw__mini(cells.z1, (tile_z + 1) * TW__TILE);
    int32_t last = -1;
    for (int32_t z = tw__maxi(cells.z0, tile_z * TW__TILE); z < z1; z++) {
        for (int32_t x = x0; x < x1; x++) {
            const uint8_t stored = tile->cells[tw__cell_in_tile(x, z) & tile->index_mask];
            if (stored != last && stored_code_bars(near, stored)) {
                return true;
            }
            last = stored;
        }
    }
    return false;
}

static bool cells_may_bar(const tw__surroundings* near, const double least[2], const double most[2]) {
    const tw_world* world = near->world;
    const tw__cell_rect cells = {tw__cell_of(world, 0, least[0]), tw__cell_of(world, 1, least[1]),
                                 tw__cell_of(world, 0, most[0]) + 1, tw__cell_of(world, 1, most[1]) + 1};
    if (!tw__cell_exists(world, cells.x0, cells.z0) || !tw__cell_exists(world, cells.x1 - 1, cells.z1 - 1) ||
        cells.x1 - cells.x0 > TW__TILE) {
        return true;
    }
    for (int32_t z = cells.z0 >> TW__TILE_BITS; z * TW__TILE < cells.z1; z++) {
        for (int32_t x = cells.x0 >> TW__TILE_BITS; x * TW__TILE < cells.x1; x++) {
            if (tile_bars(near, x, z, cells)) {
                return true;
            }
        }
    }
    return false;
}

/* The middle of the body, which is what obstacles are measured from. */
static float gap_to(const tw__surroundings* near, const tw__solid* obstacle, double x, double z) {
    const double middle[3] = {x, near->def->position[1] + 0.5 * (double)near->def->height, z};
    tw__vec3 normal;
    return (float)tw__solid_distance(obstacle, middle, &normal) - near->def->radius;
}

static bool note_obstacle(void* user, const tw__solid* obstacle) {
    tw__surroundings* near = user;
    const tw_agent_def* def = near->def;
    if (near->obstacle_count < TW__NEAR_OBSTACLES &&
        gap_to(near, obstacle, def->position[0], def->position[2]) <= near->length) {
        near->obstacles[near->obstacle_count++] = obstacle;
    }
    return false;
}

static void square_around(const double position[3], float reach, double least[2], double most[2]) {
    for (int axis = 0; axis < 2; axis++) {
        least[axis] = position[2 * axis] - (double)reach;
        most[axis] = position[2 * axis] + (double)reach;
    }
}

static tw__vicinity survey(const tw__surroundings* near, float reach) {
    const tw_world* world = near->world;
    const tw_ground_def* ground = &world->space->ground;
    double least[2];
    double most[2];
    square_around(near->def->position, reach, least, most);
    return (tw__vicinity){
        .center = {near->def->position[0], near->def->position[2]},
        .ground_changes = world->host->ground_changes,
        .reach = reach,
        .has_barred_cells = tw__has_ground(world) && cells_may_bar(near, least, most),
        .may_flood = tw__has_ground(world) && ground->has_water && near->def->layer == 0 &&
                     tw__terrain_range_in(world, least, most).lowest < ground->water_level + SLACK,
    };
}

static bool covers(const tw__vicinity* vicinity, const tw__surroundings* near, float reach) {
    const double* position = near->def->position;
    const double strayed = tw__max(fabs(position[0] - vicinity->center[0]), fabs(position[2] - vicinity->center[1]));
    return strayed <= (double)(vicinity->reach - reach) &&
           vicinity->ground_changes == near->world->host->ground_changes;
}

static TW__NOINLINE void renew(tw__vicinity* vicinity, const tw__surroundings* near, float reach) {
    if (!vicinity->has_barred_cells) {
        *vicinity = survey(near, reach + WIDE_MARGIN);
    }
    if (vicinity->has_barred_cells) {
        *vicinity = survey(near, reach + NARROW_MARGIN);
    }
}

static void find_obstacles(tw__surroundings* near) {
    double least[2];
    double most[2];
    square_around(near->def->position, near->length + near->radius, least, most);
    tw__solids_search(near->world, least, most, near->def->mask, note_obstacle, near);
}

static bool point_is_barred(const tw__surroundings* near, double x, double z) {
    const tw_world* world = near->world;
    const uint32_t layer = near->def->layer;
    const int32_t column = tw__cell_of(world, 0, x);
    const int32_t row = tw__cell_of(world, 1, z);
    const uint8_t code = tw__material_code(world, layer, column, row);
    if (code_bars(near, code)) {
        return layer > 0 || !tw__code_blocks(world, code) || !tw__has_burnt_away(world, 0, column, row, code);
    }
    return layer > 0 && tw__has_burnt_away(world, layer, column, row, code);
}

/* How badly a body would be placed at a point: 0 if it has room. One that starts badly may go wherever it is no worse,
 * and so works its way out. */
static float overlap_at(const tw__surroundings* near, double x, double z) {
    float overlap =
        near->may_flood && tw__height_at(near->world, x, z) < near->world->space->ground.water_level ? 100.0F : 0;
    if (near->has_barred_cells) {
        overlap += point_is_barred(near, x, z) ? 1000.0F : 0;
        for (int32_t point = 0; point < TW__COMPASS_POINTS; point += 2) {
            const tw__vec2 rim = tw__compass(point);
            overlap += point_is_barred(near, x + (double)(rim.x * near->radius), z + (double)(rim.z * near->radius));
        }
    }
    for (uint32_t i = 0; i < near->obstacle_count; i++) {
        overlap += tw__maxf(-gap_to(near, near->obstacles[i], x, z), 0);
    }
    return overlap;
}

void tw__look_around(tw__surroundings* near, const tw_world* world, const tw_agent_def* def, tw__vicinity* vicinity,
                     float length) {
    near->world = world;
    near->def = def;
    near->radius = tw__maxf(def->radius, 0.3F * (float)world->def.cell_size);
    near->length = length;
    const float reach = length + near->radius + SLACK;
    if (!covers(vicinity, near, reach)) {
        renew(vicinity, near, reach);
    }
    near->has_barred_cells = vicinity->has_barred_cells;
    near->may_flood = vicinity->may_flood;
    near->obstacle_count = 0;
    if (tw__has_solids(world)) {
        find_obstacles(near);
    }
    near->overlap = tw__is_in_the_open(near) ? 0 : overlap_at(near, def->position[0], def->position[2]);
}

bool tw__has_room(const tw_world* world, const tw_agent_def* def) {
    tw__surroundings near;
    tw__vicinity vicinity = {0};
    tw__look_around(&near, world, def, &vicinity, 0);
    return near.overlap == 0;
}

bool tw__is_solid_ahead(const tw__surroundings* near, tw__vec2 way, float stride) {
    const float spacing = tw__minf(0.25F, 0.5F * (float)near->world->def.cell_size);
    const int32_t probes = tw__maxi(tw__floorf(near->length / spacing - 1e-3F) + 1, 1);
    double last[2] = {near->def->position[0], near->def->position[2]};
    for (int32_t i = 1; i <= probes; i++) {
        const float along = near->length * (float)i / (float)probes;
        const double x = near->def->position[0] + (double)(way.x * along);
        const double z = near->def->position[2] + (double)(way.z * along);
        /* It must not slip between two cells that touch at a corner. */
        if (overlap_at(near, x, z) > near->overlap ||
            (near->has_barred_cells && point_is_barred(near, x, last[1]) && point_is_barred(near, last[0], z) &&
             !point_is_barred(near, last[0], last[1]))) {
            return true;
        }
        last[0] = x;
        last[1] = z;
    }
    return overlap_at(near, near->def->position[0] + (double)(way.x * stride),
                      near->def->position[2] + (double)(way.z * stride)) > near->overlap;
}
