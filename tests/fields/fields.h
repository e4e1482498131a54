/* What the tests of gas and of hazard share. */
#ifndef TW_TESTS_FIELDS_H
#define TW_TESTS_FIELDS_H

#include "support/scenery.h"

static inline tw_id make_fog(tw_world* world, float diffusion, float half_life) {
    tw_gas_def def;
    tw_gas_def_init(&def, sizeof def);
    strcpy(def.name, "fog");
    def.diffusion = diffusion;
    def.half_life = half_life;
    tw_id fog = 0;
    assert_ok(tw_gas_create(world, &def, &fog));
    return fog;
}

static inline tw_gas_puff puff_at(tw_id gas, double x, double z, float radius, float density) {
    tw_gas_puff puff;
    tw_gas_puff_init(&puff, sizeof puff);
    puff.gas = gas;
    puff.point[0] = x;
    puff.point[1] = z;
    puff.radius = radius;
    puff.density = density;
    return puff;
}

static inline void emit(tw_world* world, tw_id gas, double x, double z, float radius, float density) {
    const tw_gas_puff puff = puff_at(gas, x, z, radius, density);
    assert_ok(tw_gas_emit(world, &puff));
}

static inline tw_gas_emitter_def emitter_at(tw_id gas, double x, double z) {
    tw_gas_emitter_def def;
    tw_gas_emitter_def_init(&def, sizeof def);
    def.gas = gas;
    def.point[0] = x;
    def.point[1] = z;
    return def;
}

static inline tw_gas_stats totals_of(const tw_world* world, tw_id gas) {
    tw_gas_stats stats;
    assert_ok(tw_gas_get_stats(world, gas, &stats, sizeof stats));
    return stats;
}

static inline float density_at(const tw_world* world, tw_id gas, double x, double y, double z) {
    float density = -1;
    assert_ok(tw_gas_get_density(world, gas, (double[]){x, y, z}, &density));
    return density;
}

/* Dirt, with fuel that burns for minutes wherever a test lights it. */
static inline tw_world* make_yard(double cell_size) {
    tw_world* world = scenery_world(160, cell_size, "dirt");
    tw_material_def def;
    tw_material_def_init(&def, sizeof def);
    strcpy(def.name, "coal");
    def.burn_time = 600;
    assert_ok(tw_material_create(world, &def, NULL));
    return world;
}

static inline void light(tw_world* world, tw_shape shape) {
    tw_fire_def def;
    tw_fire_def_init(&def, sizeof def);
    def.stops_at_walls = 0;
    scenery_paint(world, shape, "coal");
    assert_ok(tw_fire_ignite(world, &shape, &def, NULL));
}

static inline tw_hazard_info hazard_on(const tw_world* world, uint32_t layer, double x, double z) {
    tw_hazard_info sample;
    assert_ok(tw_hazard_get_info(world, x, z, layer, &sample, sizeof sample));
    return sample;
}

static inline float level_at(const tw_world* world, double x, double z) {
    return hazard_on(world, 0, x, z).level;
}

static inline bool is_wall(const tw_world* world, const double point[2]) {
    tw_id material = 0;
    assert_ok(tw_ground_get_material(world, point[0], point[1], 0, &material));
    return material == scenery_material(world, "stone_wall");
}

static inline bool is_burning(const tw_world* world, const double point[2]) {
    tw_fire_cell cell;
    assert_ok(tw_fire_get_cell(world, point[0], point[1], 0, &cell, sizeof cell));
    return cell.state == TW_CELL_BURNING;
}

/* Follows the way out, which must touch neither walls nor flames. Returns the level where it ends. */
static inline float flee(const tw_world* world, double point[2]) {
    for (int step = 0; step < 800; step++) {
        const tw_hazard_info sample = hazard_on(world, 0, point[0], point[1]);
        if (sample.escape[0] == 0 && sample.escape[1] == 0) {
            return sample.level;
        }
        assert_near(hypotf(sample.escape[0], sample.escape[1]), 1, 1e-4);
        point[0] += 0.1 * sample.escape[0];
        point[1] += 0.1 * sample.escape[1];
        assert_false(is_wall(world, point));
        assert_false(is_burning(world, point));
    }
    fail_msg("still running at (%g, %g)", point[0], point[1]);
    return 1;
}

/* A box with its center, its half size, and its turn about y. */
static inline tw_id add_box(tw_world* world, double x, double y, double z, const float half[3], double turn) {
    tw_obstacle_def def;
    tw_obstacle_def_init(&def, sizeof def);
    def.kind = TW_OBSTACLE_BOX;
    memcpy(def.position, (double[]){x, y, z}, sizeof def.position);
    memcpy(def.half_size, half, sizeof def.half_size);
    memcpy(def.rotation, (float[]){0, (float)sin(turn / 2), 0, (float)cos(turn / 2)}, sizeof def.rotation);
    tw_id id = 0;
    assert_ok(tw_obstacle_create(world, &def, &id));
    return id;
}

/* Four plates 2 cm thick and 3 m high, each `reach` meters from a center. */
static inline void add_pen(tw_world* world, double x, double z, float reach, double turn) {
    for (int side = 0; side < 4; side++) {
        const double angle = turn + side * M_PI / 2;
        add_box(world, x + reach * sin(angle), 1.5, z + reach * cos(angle), (float[]){reach, 1.5F, 0.01F}, angle);
    }
}

static inline tw_id add_building(tw_world* world, double x, double z, float half_side) {
    tw_burnable_def def;
    tw_burnable_def_init(&def, sizeof def);
    def.kind = TW_BURNABLE_BUILDING;
    def.point[0] = x;
    def.point[1] = z;
    def.half_size[0] = def.half_size[1] = half_side;
    def.height = 4;
    def.burn_time = 600;
    tw_id id = 0;
    assert_ok(tw_burnable_create(world, &def, &id));
    return id;
}

static inline void set_wall_height(tw_world* world, double height) {
    scenery_set(world, "material", scenery_material(world, "stone_wall"), "height", height);
}

static inline void paint_on(tw_world* world, uint32_t layer, tw_shape shape, const char* material) {
    shape.layer = layer;
    assert_ok(tw_ground_paint(world, &shape, material ? scenery_material(world, material) : 0));
}

enum { MAZE = 24, MAZE_WALL = -1, MAZE_UNREACHED = 1000 };

/* A maze lies across the corner of four tiles. */
static inline double maze_center(int cell) {
    return 57.75 + 0.5 * cell;
}

/* Paints random cells of 0.5 m inside a closed wall, and gives the steps from the middle one to each. */
static inline void build_maze(tw_world* world, uint64_t seed, int steps[MAZE][MAZE]) {
    for (int i = 0; i < MAZE * MAZE; i++) {
        const int x = i % MAZE;
        const int z = i / MAZE;
        const bool is_rim = x % (MAZE - 1) == 0 || z % (MAZE - 1) == 0;
        const bool is_middle = x == MAZE / 2 && z == MAZE / 2;
        steps[z][x] = is_middle ? 0 : is_rim || random_between(&seed, 0, 1) < 0.35 ? MAZE_WALL : MAZE_UNREACHED;
        if (steps[z][x] == MAZE_WALL) {
            scenery_paint(world, scenery_circle(maze_center(x), maze_center(z), 0), "stone_wall");
        }
    }
    for (int distance = 0; distance < MAZE * MAZE; distance++) {
        for (int i = 0; i < MAZE * MAZE; i++) {
            const int x = i % MAZE;
            const int z = i / MAZE;
            if (steps[z][x] == MAZE_UNREACHED && (steps[z][x - 1] == distance || steps[z][x + 1] == distance ||
                                                  steps[z - 1][x] == distance || steps[z + 1][x] == distance)) {
                steps[z][x] = distance + 1;
            }
        }
    }
}

/* Flat ground of 160 m that rises by `height` over the meter after x = 80. */
static inline void raise_cliff(tw_world* world, float height) {
    float heights[2][161];
    for (int x = 0; x <= 160; x++) {
        heights[0][x] = heights[1][x] = x > 80 ? height : 0;
    }
    assert_ok(tw_terrain_set(world, 161, 2, heights[0], 0));
}

#endif
