/* The front on uneven ground, against the quickest paths that a search over long straight moves finds. */
#include "fire/field.h"

enum { SIDE = 200, CELLS = SIDE * SIDE, REACH = 6, START = 60 * SIDE + 60 };

/* Seconds for a move d are scale * (|d| - d . bias). */
typedef struct ground {
    double scale;
    double bias[2];
} ground;

static ground grounds[CELLS];
static double arrivals[CELLS];

static ground ground_for(double speed, double wind_x, double wind_z) {
    const double wind = fmax(hypot(wind_x, wind_z), 1e-9);
    const double ratio = fmax(1, fmin(8, 0.936 * exp(0.2566 * wind) + 0.461 * exp(-0.1548 * wind) - 0.397));
    const double eccentricity = sqrt(ratio * ratio - 1) / ratio;
    return (ground){CELL / (speed * (1 + 0.5 * wind) * (1 - eccentricity)),
                    {eccentricity * wind_x / wind, eccentricity * wind_z / wind}};
}

static double time_of_move(int x, int z, int along_x, int along_z) {
    const int samples = 4 * (abs(along_x) + abs(along_z));
    const double length = sqrt(along_x * along_x + along_z * along_z);
    double time = 0;
    for (int i = 0; i < samples; i++) {
        const double share = (i + 0.5) / samples;
        const ground* there = &grounds[(int)(z + 0.5 + share * along_z) * SIDE + (int)(x + 0.5 + share * along_x)];
        time += there->scale * (length - along_x * there->bias[0] - along_z * there->bias[1]);
    }
    return time / samples;
}

static void offer_moves(int cell, int* open, int* open_count) {
    const int x = cell % SIDE;
    const int z = cell / SIDE;
    for (int to_z = z - REACH; to_z <= z + REACH; to_z++) {
        for (int to_x = x - REACH; to_x <= x + REACH; to_x++) {
            const int to = to_z * SIDE + to_x;
            if (to_x >= 0 && to_x < SIDE && to_z >= 0 && to_z < SIDE && arrivals[to] > arrivals[cell]) {
                open[*open_count] = to;
                *open_count += isinf(arrivals[to]) != 0;
                arrivals[to] = fmin(arrivals[to], arrivals[cell] + time_of_move(x, z, to_x - x, to_z - z));
            }
        }
    }
}

/* Dijkstra's search. Returns how many cells are reached in time. */
static uint32_t search(double seconds) {
    static int open[CELLS + 1];
    int open_count = 1;
    for (int cell = 0; cell < CELLS; cell++) {
        arrivals[cell] = cell == START ? 0 : INFINITY;
    }
    open[0] = START;
    for (uint32_t reached = 0;; reached++) {
        int soonest = 0;
        for (int i = 1; i < open_count; i++) {
            soonest = arrivals[open[i]] < arrivals[open[soonest]] ? i : soonest;
        }
        const int cell = open[soonest];
        if (arrivals[cell] > seconds) {
            return reached;
        }
        open[soonest] = open[--open_count];
        offer_moves(cell, open, &open_count);
    }
}

/* 1 - intersection over union, in percent. */
static double mismatch_after(tw_world* world, double seconds) {
    const uint32_t expected = search(seconds);
    light(world, point(30.25, 30.25));
    run_seconds(world, seconds);
    const scar burned = scar_of(world);
    uint32_t both = 0;
    for (uint32_t i = 0; i < burned.count; i++) {
        both += arrivals[burned.cells[i].row * SIDE + burned.cells[i].column] <= seconds;
    }
    free(burned.cells);
    tw_world_destroy(world);
    assert_true(expected > 2000);
    return 100 * (1 - (double)both / (burned.count + expected - both));
}

static tw_world* make_patches(double wind_x, double wind_z) {
    tw_world* world = make_field(SIDE * CELL, plain_fuel(1, 600));
    const tw_id slow = add_material(world, plain_fuel(0.4F, 600));
    uint64_t seed = 2;
    for (int i = 0; i < 300; i++) {
        const double x = random_between(&seed, 0, SIDE * CELL);
        paint(world, circle(x, random_between(&seed, 0, SIDE * CELL), 2), slow);
    }
    blow(world, wind_x, wind_z, 0);
    for (int cell = 0; cell < CELLS; cell++) {
        const int row = cell / SIDE;
        tw_id material = 0;
        assert_ok(tw_ground_get_material(world, (cell % SIDE + 0.5) * CELL, (row + 0.5) * CELL, 0, &material));
        grounds[cell] = ground_for(material == slow ? 0.4 : 1, wind_x, wind_z);
    }
    return world;
}

TEST(a_calm_fire_winds_between_slow_patches) {
    assert_near(mismatch_after(make_patches(0, 0), 30), 0, 3);
}

TEST(a_driven_fire_does_too) {
    assert_near(mismatch_after(make_patches(3.2, 2.4), 24), 0, 5.5);
}

TEST(fire_runs_up_hills_and_creeps_down_them) {
    static float heights[SIDE + 1][SIDE + 1];
    for (int z = 0; z <= SIDE; z++) {
        for (int x = 0; x <= SIDE; x++) {
            heights[z][x] = (float)(1.5 * sin(x * CELL / 6) + 1.5 * cos(z * CELL / 8));
        }
    }
    for (int cell = 0; cell < CELLS; cell++) {
        const int row = cell / SIDE;
        const double rise[2] = {1.5 / 6 * cos((cell % SIDE + 0.5) * CELL / 6), -1.5 / 8 * sin((row + 0.5) * CELL / 8)};
        const double grade = hypot(rise[0], rise[1]);
        const double scale = (exp(3.533 * pow(grade, 1.2)) - 1) / 0.5 / grade;
        grounds[cell] = ground_for(1, 1 + rise[0] * scale, 0.5 + rise[1] * scale);
    }
    tw_world* world = make_field(SIDE * CELL, plain_fuel(1, 600));
    assert_ok(tw_terrain_set(world, SIDE + 1, SIDE + 1, heights[0], 0));
    blow(world, 1, 0.5, 0);
    assert_near(mismatch_after(world, 34), 0, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_calm_fire_winds_between_slow_patches),
        cmocka_unit_test(a_driven_fire_does_too),
        cmocka_unit_test(fire_runs_up_hills_and_creeps_down_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
