/* Steering. A body feels a short way ahead, and follows whatever bars it until the straight way opens. It finds no
 * paths, so it gives up on a detour that takes too long. */
#include "agent/body.h"
#include "space/hazard.h"
#include "space/obstacle.h"
#include "space/paint.h"
#include "space/terrain.h"

enum { COMPASS_POINTS = 16, NEAR_OBSTACLES = 16 };

#define FEELER_LENGTH 0.5F /* m */
#define PATIENCE 10.0      /* s on a detour */
#define SETTLING_TIME 1.0  /* s on the straight way that end a detour */

/* The sines of sixteenths of a turn. */
static const float sines[COMPASS_POINTS] = {
    0, 0.38268343F,  0.70710678F,  0.92387953F,  1,  0.92387953F,  0.70710678F,  0.38268343F,
    0, -0.38268343F, -0.70710678F, -0.92387953F, -1, -0.92387953F, -0.70710678F, -0.38268343F};

static tw__vec2 compass(int32_t point) {
    return (tw__vec2){sines[(uint32_t)point % COMPASS_POINTS], sines[(uint32_t)(point + 4) % COMPASS_POINTS]};
}

/* What a body may run into within its reach. */
typedef struct surroundings {
    const tw_world* world;
    const tw_agent_def* def;
    float radius; /* m, enough for cells that no corner comes between two probes */
    float length; /* m that it feels ahead */
    bool has_barred_cells;
    bool may_flood;
    uint32_t obstacle_count;
    const tw_obstacle_def* obstacles[NEAR_OBSTACLES];
} surroundings;

static bool code_bars(const surroundings* near, uint8_t code) {
    const tw_material_def* material = tw__material_of(near->world, code);
    return !material || material->is_water || (material->blocks && (material->mask & near->def->mask));
}

/* A floor that can burn may have a hole. */
static bool stored_code_bars(const surroundings* near, uint8_t stored) {
    if (near->def->layer == 0) {
        return code_bars(near, stored == 0 ? near->world->space->ground_code : stored);
    }
    return code_bars(near, stored) || tw__material_of(near->world, stored)->flammable;
}

/* Looks at the part of a rectangle that lies in one tile. Neighbors are mostly alike, so it asks only at a change. */
static bool tile_bars(const surroundings* near, int32_t tile_x, int32_t tile_z, tw__cell_rect cells) {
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

static bool cells_may_bar(const surroundings* near, const double least[2], const double most[2]) {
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
static float gap_to(const surroundings* near, const tw_obstacle_def* obstacle, double x, double z) {
    const double middle[3] = {x, near->def->position[1] + 0.5 * (double)near->def->height, z};
    tw__vec3 normal;
    return tw__obstacle_distance(obstacle, middle, &normal) - near->def->radius;
}

static void note_obstacle(void* user, const tw_obstacle_def* obstacle, uint32_t index) {
    (void)index;
    surroundings* near = user;
    const tw_agent_def* def = near->def;
    const double reach = (double)(tw__obstacle_reach(obstacle) + near->length + def->radius);
    if (fabs(obstacle->position[0] - def->position[0]) <= reach &&
        fabs(obstacle->position[2] - def->position[2]) <= reach && (obstacle->mask & def->mask) &&
        near->obstacle_count < NEAR_OBSTACLES &&
        gap_to(near, obstacle, def->position[0], def->position[2]) <= near->length) {
        near->obstacles[near->obstacle_count++] = obstacle;
    }
}

static void look_around(surroundings* near, const tw_world* world, const tw_agent_def* def, float length) {
    near->radius = tw__maxf(def->radius, 0.3F * (float)world->def.cell_size);
    const double reach = (double)(length + near->radius);
    const double least[2] = {def->position[0] - reach, def->position[2] - reach};
    const double most[2] = {def->position[0] + reach, def->position[2] + reach};
    near->world = world;
    near->def = def;
    near->length = length;
    near->has_barred_cells = tw__has_ground(world) && cells_may_bar(near, least, most);
    near->may_flood = tw__has_ground(world) && world->space->ground.has_water && def->layer == 0;
    near->obstacle_count = 0;
    tw__obstacles_over(world, &world->agents->obstacles, least, most, note_obstacle, near);
}

static bool point_is_barred(const surroundings* near, double x, double z) {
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
static float overlap_at(const surroundings* near, double x, double z) {
    float overlap =
        near->may_flood && tw__height_at(near->world, x, z) < near->world->space->ground.water_level ? 100.0F : 0;
    if (near->has_barred_cells) {
        overlap += point_is_barred(near, x, z) ? 1000.0F : 0;

        for (int32_t point = 0; point < COMPASS_POINTS; point += 2) {
            const tw__vec2 rim = compass(point);
            overlap += point_is_barred(near, x + (double)(rim.x * near->radius), z + (double)(rim.z * near->radius));
        }
    }
    for (uint32_t i = 0; i < near->obstacle_count; i++) {
        overlap += tw__maxf(-gap_to(near, near->obstacles[i], x, z), 0);
    }
    return overlap;
}

bool tw__has_room(const tw_world* world, const tw_agent_def* def) {
    surroundings near;
    look_around(&near, world, def, 0);
    return overlap_at(&near, def->position[0], def->position[2]) == 0;
}

typedef struct feeler {
    surroundings near;
    const tw__agent* agent;
    float stride;
    float overlap; /* where it stands */

} feeler;

static bool is_solid_ahead(const feeler* feel, tw__vec2 way) {
    const surroundings* near = &feel->near;
    if (!near->has_barred_cells && !near->may_flood && near->obstacle_count == 0) {
        return false;
    }
    const float spacing = tw__minf(0.25F, 0.5F * (float)near->world->def.cell_size);
    const int32_t probes = tw__maxi(tw__floorf(feel->near.length / spacing - 1e-3F) + 1, 1);
    double last[2] = {near->def->position[0], near->def->position[2]};
    for (int32_t i = 1; i <= probes; i++) {
        const float along = feel->near.length * (float)i / (float)probes;
        const double x = near->def->position[0] + (double)(way.x * along);
        const double z = near->def->position[2] + (double)(way.z * along);
        /* It must not slip between two cells that touch at a corner. */
        if (overlap_at(near, x, z) > feel->overlap ||
            (near->has_barred_cells && point_is_barred(near, x, last[1]) && point_is_barred(near, last[0], z) &&
             !point_is_barred(near, last[0], last[1]))) {
            return true;
        }
        last[0] = x;
        last[1] = z;
    }
    return overlap_at(near, near->def->position[0] + (double)(way.x * feel->stride),
                      near->def->position[2] + (double)(way.z * feel->stride)) > feel->overlap;
}

/* One who is already past its calm level may go wherever it is no worse. */
static bool is_hazard_at(const feeler* feel, double x, double z) {
    const tw__agent* agent = feel->agent;
    if (agent->walk.order.goal == TW__GOAL_SAFETY || agent->walk.order.goal == TW__GOAL_FLAMES) {
        return false;
    }
    const float level = tw__agent_hazard_at(feel->near.world, agent, tw__clamp(x, -TW__REACH, TW__REACH),
                                            tw__clamp(z, -TW__REACH, TW__REACH), NULL);
    return level > agent->def.hazard_calm &&
           level > tw__agent_hazard_at(feel->near.world, agent, agent->def.position[0], agent->def.position[2], NULL);
}

/* One whose tree feels hazard knows when it is too far off to matter. */
static bool is_well_clear(const feeler* feel) {
    const tw__agent* agent = feel->agent;
    const float reach = feel->near.length + agent->walk.speed * (float)TW__FEEL_INTERVAL + 1;
    return (agent->inputs & TW__INPUT_HAZARD) &&
           (agent->def.hazard_calm - agent->hazard) * tw__hazard_range(feel->near.world) > reach;
}

static bool is_hazard_ahead(const feeler* feel, tw__vec2 way) {
    const double* position = feel->agent->def.position;
    return !is_well_clear(feel) && is_hazard_at(feel, position[0] + (double)(way.x * feel->near.length),
                                                position[2] + (double)(way.z * feel->near.length));
}

static int32_t nearest_compass_point(tw__vec2 way) {
    return tw__floorf(tw__heading_of(way) * (float)(COMPASS_POINTS / (2 * TW__PI)) + 0.5F);
}

/* How many compass points off the straight way a detour looks first: one less than it took last. Swinging back by
 * degrees, and never past something in the way, is what gets a body out of a nook. */
static int32_t least_turn(const tw__walk* walk, tw__vec2 direction) {
    if (walk->side == 0 || walk->clear_steps > 0) {
        return 0;
    }
    const uint32_t turn = (uint32_t)(walk->side * (walk->bearing - nearest_compass_point(direction))) % COMPASS_POINTS;
    return turn > 0 && turn < COMPASS_POINTS - 2 ? (int32_t)turn - 1 : 0;
}

/* Takes the open way that is nearest to the straight one, and keeps to one side so as not to dither. */
static bool find_detour(const feeler* feel, tw__walk* walk, int32_t first, tw__vec2* direction) {
    const int32_t straight = nearest_compass_point(*direction);
    const tw__vec2 nearest = compass(straight);
    const int32_t leaning = direction->x * nearest.z - direction->z * nearest.x < 0 ? -1 : 1;
    for (int32_t i = first; i < first + COMPASS_POINTS; i++) {
        const int32_t either_side = i % 2 ? leaning * (i + 1) / 2 : -leaning * i / 2;
        const int32_t turn = walk->side != 0 ? walk->side * i : either_side;
        const tw__vec2 way = compass(straight + turn);
        if (!is_solid_ahead(feel, way) && !is_hazard_ahead(feel, way)) {
            walk->side = walk->side != 0 ? walk->side : (turn > 0) - (turn < 0);
            walk->bearing = (int32_t)((uint32_t)(straight + turn) % COMPASS_POINTS);
            *direction = way;
            return true;
        }
    }
    return false;
}

/* Crossing a closed room is no progress. */
static bool has_got_past(const tw__agent* agent) {
    const tw__walk* walk = &agent->walk;
    return tw__distance_on_map(agent->def.position, walk->point) + 2 * (double)FEELER_LENGTH <
           tw__distance_on_map(walk->barred_at, walk->point);
}

bool tw__steer(const tw_world* world, tw__agent* agent, float distance, float stride, tw__vec2* direction) {
    tw__walk* walk = &agent->walk;
    feeler feel = {
        .agent = agent,
        .stride = stride,

    };
    look_around(&feel.near, world, &agent->def, tw__maxf(stride, tw__minf(distance, FEELER_LENGTH)));
    feel.overlap = overlap_at(&feel.near, agent->def.position[0], agent->def.position[2]);
    const bool meets_hazard = is_hazard_ahead(&feel, *direction);
    const int32_t first_turn = least_turn(walk, *direction);
    if (first_turn == 0 && !meets_hazard && !is_solid_ahead(&feel, *direction)) {
        walk->clear_steps = walk->detour_steps > 0 ? walk->clear_steps + 1 : 0;
        if (walk->clear_steps >= tw__steps_for(world, SETTLING_TIME) && has_got_past(agent)) {
            walk->detour_steps = 0;
            walk->side = 0;
        }
        return true;
    }
    /* No way leads around to a goal that is itself in the hazard, so it stops at the edge and does not pace there. */
    if (meets_hazard && is_hazard_at(&feel, walk->point[0], walk->point[2])) {
        return false;
    }
    walk->clear_steps = 0;
    if (walk->detour_steps == 0) {
        memcpy(walk->barred_at, agent->def.position, sizeof walk->barred_at);
    }
    if (++walk->detour_steps > tw__steps_for(world, PATIENCE)) {
        walk->detour_steps = 0;
        walk->side = -walk->side;
        return false;
    }
    return find_detour(&feel, walk, first_turn, direction);
}
