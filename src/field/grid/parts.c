#include "field/grid/parts.h"

#include "space/ground/terrain.h"
#include "space/objects/solid.h"
#include "space/query/ray.h"

static bool is_one_part(uint32_t open) {
    return open != 0 && tw__part_with(open, open) == open;
}

bool tw__is_porous(const uint16_t* open, int32_t stride) {
    bool is_porous = is_one_part(*open);
    for (uint32_t side = 0; side < TW__SIDES && is_porous; side++) {
        const tw__coords step = tw__step_to((tw__coords){0, 0}, side);
        const uint32_t next = open[step.z * stride + step.x];
        is_porous = is_one_part(next) && (tw__facing_spots(*open, side) & next) != 0;
    }
    return is_porous;
}

/* Two neighboring columns fit on a board of 8 x 8 bits. */
static uint64_t on_board(uint32_t spots, tw__coords corner) {
    uint64_t board = 0;
    for (int32_t z = 0; z < 4; z++) {
        board |= (uint64_t)(spots >> 4 * z & 15) << ((corner.z + z) * 8 + corner.x);
    }
    return board;
}

static bool has_spot(uint64_t board, int32_t x, int32_t z) {
    return (uint32_t)(x | z) < 8 && (board >> (z * 8 + x) & 1);
}

static uint64_t grown(uint64_t board) {
    const uint64_t west_edge = 0x0101010101010101;
    return board | (board << 1 & ~west_edge) | (board & ~west_edge) >> 1 | board << 8 | board >> 8;
}

tw__coords tw__next_spot(tw__coords spot, uint32_t part, uint32_t side, uint32_t target_part) {
    static const tw__coords steps[] = {{1, 1}, {-1, 1}, {1, -1}, {-1, -1}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    const tw__coords corner = {4 * (side == TW__WEST), 4 * (side == TW__NORTH)};
    const tw__coords start = {corner.x + (spot.x & 3), corner.z + (spot.z & 3)};
    uint64_t reached = on_board(target_part, (tw__coords){4 * (side == TW__EAST), 4 * (side == TW__SOUTH)});
    const uint64_t open = reached | on_board(part, corner);
    /* The spots that are at least one step nearer the target than the start is, and at least two. */
    uint64_t nearer = 0;
    uint64_t nearest = 0;
    while (reached != nearer && !has_spot(reached, start.x, start.z)) {
        nearest = nearer;
        nearer = reached;
        reached = grown(reached) & open;
    }
    for (uint32_t i = 0; i < TW__COUNT(steps); i++) {
        const int32_t x = start.x + steps[i].x;
        const int32_t z = start.z + steps[i].z;
        if (i < 4 ? has_spot(nearest, x, z) && has_spot(open, x, start.z) && has_spot(open, start.x, z)
                  : has_spot(nearer, x, z)) {
            return (tw__coords){spot.x + steps[i].x, spot.z + steps[i].z};
        }
    }
    return tw__step_to(spot, side);
}

bool tw__spot_is_hidden(const tw_world* world, double x, double z, tw__coords spot, float height, uint32_t mask) {
    const double from[3] = {x, (double)(tw__height_at(world, x, z) + height), z};
    double to[3] = {tw__spot_center(world, 0, spot.x), 0, tw__spot_center(world, 1, spot.z)};
    to[1] = (double)(tw__height_at(world, to[0], to[2]) + height);
    return tw__ray_is_blocked(world, from, to, mask, 0);
}

static double squared_distance(const tw_world* world, const tw__exit_search* search, tw__coords spot) {
    const double x = tw__spot_center(world, 0, spot.x) - search->x;
    const double z = tw__spot_center(world, 1, spot.z) - search->z;
    return x * x + z * z;
}

static bool find_exit(const tw_world* world, const tw__exit_search* search, uint32_t side, tw__coords* out_spot) {
    *out_spot = tw__spot_at(world, search->x, search->z);
    for (int32_t step = 0; step < search->reach; step++) {
        *out_spot = tw__step_to(*out_spot, side);
        if (search->is_open(search->user, *out_spot)) {
            return !(search->is_needless && search->is_needless(search->user, *out_spot)) &&
                   !tw__spot_is_hidden(world, search->x, search->z, *out_spot, search->height, search->mask);
        }
    }
    return false;
}

/* A slanted solid may cut the corner of an open spot, but only of one that lies beside a blocked one. */
static bool is_in_own_spot(const tw_world* world, const tw__exit_search* search, tw__coords spot) {
    if (!search->is_open(search->user, spot)) {
        return false;
    }
    const bool may_be_cut_off =
        squared_distance(world, search, spot) > TW__SPOT_SIZE * TW__SPOT_SIZE / 16 && tw__has_solids(world);
    for (uint32_t side = 0; side < TW__SIDES && may_be_cut_off; side++) {
        if (!search->is_open(search->user, tw__step_to(spot, side))) {
            return !tw__spot_is_hidden(world, search->x, search->z, spot, search->height, search->mask);
        }
    }
    return true;
}

uint32_t tw__find_exits(const tw_world* world, const tw__exit_search* search, tw__coords out_exits[TW__SIDES]) {
    out_exits[0] = tw__spot_at(world, search->x, search->z);
    if (is_in_own_spot(world, search, out_exits[0])) {
        return 1;
    }
    uint32_t count = 0;
    for (uint32_t side = 0; side < TW__SIDES; side++) {
        tw__coords spot;
        if (!find_exit(world, search, side, &spot)) {
            continue;
        }
        const bool is_nearest =
            count == 0 || squared_distance(world, search, spot) < squared_distance(world, search, out_exits[0]);
        out_exits[count] = is_nearest && count > 0 ? out_exits[0] : spot;
        out_exits[is_nearest ? 0 : count] = spot;
        count++;
    }
    return count;
}
