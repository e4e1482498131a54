/* Finds ways among the spots of a column and its eight neighbors, by flooding rows of bits. */
#include "field/grid/barrier.h"

#include "space/ground/paint.h"

enum { SIDE = 12, ALL_COLUMNS = 0x1FF };

/* Spot (x, z) is bit x + 1 of rows[z + 1], so that every spot has neighbors to look at. */
typedef struct window {
    uint16_t rows[SIDE + 2];
} window;

/* Columns are chosen by a bit each, row by row. */
static uint32_t column_bit(tw__coords center, tw__coords column) {
    return 1U << ((column.z - center.z + 1) * 3 + column.x - center.x + 1);
}

static window gather(const uint16_t* masks, tw__coords center, uint32_t columns) {
    window spots = {{0}};
    for (; columns != 0; columns &= columns - 1) {
        const int32_t i = (int32_t)tw__lowest_bit(columns);
        const uint32_t mask = masks[tw__column_in_apron(center) + (i / 3 - 1) * TW__APRON + i % 3 - 1];
        for (int32_t z = 0; z < 4; z++) {
            spots.rows[i / 3 * 4 + z + 1] |= (uint16_t)((mask >> 4 * z & 15) << (i % 3 * 4 + 1));
        }
    }
    return spots;
}

static tw__coords in_window(tw__coords center, tw__coords spot) {
    return (tw__coords){spot.x - (center.x - 1) * 4 + 1, spot.z - (center.z - 1) * 4 + 1};
}

static bool has(const window* spots, int32_t x, int32_t z) {
    return spots->rows[z] >> x & 1;
}

/* Takes one step from every spot. False if that reaches nothing new. */
static bool grow(window* reached, const window* open) {
    const window before = *reached;
    for (int32_t z = 1; z <= SIDE; z++) {
        const uint32_t row = before.rows[z];
        reached->rows[z] =
            (uint16_t)((row | row << 1 | row >> 1 | before.rows[z - 1] | before.rows[z + 1]) & open->rows[z]);
    }
    return memcmp(&before, reached, sizeof before) != 0;
}

tw__coords tw__find_owner(const tw__barrier* barrier, tw__coords spot) {
    const tw__coords center = tw__column_of_spot(spot);
    const window open = gather(barrier->open, center, ALL_COLUMNS);
    const window mains = gather(barrier->main, center, ALL_COLUMNS);
    const tw__coords start = in_window(center, spot);
    window reached = {{0}};
    reached.rows[start.z] = (uint16_t)(1U << start.x);
    while (grow(&reached, &open)) {
        for (int32_t z = 1; z <= SIDE; z++) {
            const uint32_t found = reached.rows[z] & mains.rows[z];
            if (found != 0) {
                return (tw__coords){center.x - 1 + ((int32_t)tw__lowest_bit(found) - 1) / 4,
                                    center.z - 1 + (z - 1) / 4};
            }
        }
    }
    return center;
}

tw__coords tw__main_spot(const tw__barrier* barrier, tw__coords column) {
    const uint32_t spots = barrier ? barrier->main[tw__column_in_apron(column)] : TW__ALL_SPOTS;
    const uint32_t middle = spots == 0 ? TW__MIDDLE_SPOTS : spots & TW__MIDDLE_SPOTS;
    const int32_t bit = (int32_t)tw__lowest_bit(middle != 0 ? middle : spots);
    return (tw__coords){column.x * 4 + bit % 4, column.z * 4 + bit / 4};
}

/* `nearer` holds the spots that are a step nearer the target than the start, and `nearest` those that are two. */
static tw__coords pick_step(const window* open, const window* nearer, const window* nearest, tw__coords start) {
    static const tw__coords steps[] = {{1, 1}, {-1, 1}, {1, -1}, {-1, -1}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    for (uint32_t i = 0; i < TW__COUNT(steps); i++) {
        const int32_t x = start.x + steps[i].x;
        const int32_t z = start.z + steps[i].z;
        if (i < 4 ? has(nearest, x, z) && has(open, x, start.z) && has(open, start.x, z) : has(nearer, x, z)) {
            return steps[i];
        }
    }
    return (tw__coords){0, 0};
}

bool tw__next_spot(const tw__barrier* barrier, tw__coords spot, tw__coords column, tw__coords target,
                   tw__coords* out_spot) {
    const uint32_t goal = column_bit(column, target);
    const uint32_t passed = column_bit(column, column) | column_bit(column, tw__column_of_spot(spot));
    const tw__coords start = in_window(column, spot);
    const bool is_near = target.x == column.x || target.z == column.z;
    window open = gather(barrier->open, column, is_near ? goal | passed : ALL_COLUMNS);
    open.rows[start.z] |= (uint16_t)(1U << start.x);
    window reached = gather(barrier->main, column, goal);
    window nearer = {{0}};
    window nearest = nearer;
    while (!has(&reached, start.x, start.z)) {
        nearest = nearer;
        nearer = reached;
        if (!grow(&reached, &open)) {
            return false;
        }
    }
    const tw__coords step = pick_step(&open, &nearer, &nearest, start);
    *out_spot = (tw__coords){spot.x + step.x, spot.z + step.z};
    return step.x != 0 || step.z != 0;
}

bool tw__wall_between_points(const tw_world* world, uint32_t layer, const double from[2], const double to[2]) {
    const int32_t first[2] = {tw__cell_of(world, 0, from[0]), tw__cell_of(world, 1, from[1])};
    const int32_t last[2] = {tw__cell_of(world, 0, to[0]), tw__cell_of(world, 1, to[1])};
    return tw__has_ground(world) && tw__wall_between(world, layer, first, last, false);
}
