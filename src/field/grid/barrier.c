/* Builds a plot's barrier from the painted cells. */
#include "field/grid/barrier.h"

#include "space/ground/paint.h"

enum { APRON_SPOTS = 4 * TW__APRON, FIRST_COLUMN = 0x1111, LAST_COLUMN = 0x8888 };

typedef struct survey {
    const tw_world* world;
    tw__barrier* barrier;
    tw__coords first_spot;
    tw__cell_rect cells;
} survey;

/* The spots whose centers lie in a cell, or the one that holds the cell's center if the cell is smaller. Either way,
 * cells that touch give spots that touch. */
static void spots_of_cell(const tw_world* world, int32_t cell, int32_t first_spot, int32_t span[2]) {
    const double size = world->def.cell_size / TW__SPOT_SIZE;
    const int32_t first = size < 1 ? tw__floor((cell + 0.5) * size) : tw__floor(cell * size + 0.5);
    const int32_t end = size < 1 ? first + 1 : tw__floor((cell + 1) * size + 0.5);
    span[0] = tw__maxi(first - first_spot, 0);
    span[1] = tw__mini(end - first_spot, APRON_SPOTS);
}

static void add_wall(const survey* job, int32_t cell_x, int32_t cell_z, float top, bool closes) {
    int32_t along_x[2];
    int32_t along_z[2];
    spots_of_cell(job->world, cell_x, job->first_spot.x, along_x);
    spots_of_cell(job->world, cell_z, job->first_spot.z, along_z);
    for (int32_t z = along_z[0]; z < along_z[1]; z++) {
        for (int32_t x = along_x[0]; x < along_x[1]; x++) {
            const int32_t column = z / 4 * TW__APRON + x / 4;
            job->barrier->heights[column] = tw__maxf(job->barrier->heights[column], top);
            job->barrier->open[column] &= (uint16_t) ~(closes ? tw__spot_bit((tw__coords){x, z}) : 0);
        }
    }
}

static void add_tile_walls(const survey* job, uint32_t layer, int32_t tile_x, int32_t tile_z, bool closes) {
    const tw_world* world = job->world;
    uint8_t codes[TW__TILE_CELLS];
    tw__material_codes(world, layer, tile_x, tile_z, codes);
    const int32_t end_x = tw__mini(job->cells.x1, (tile_x + 1) * TW__TILE);
    const int32_t end_z = tw__mini(job->cells.z1, (tile_z + 1) * TW__TILE);
    for (int32_t z = tw__maxi(job->cells.z0, tile_z * TW__TILE); z < end_z; z++) {
        for (int32_t x = tw__maxi(job->cells.x0, tile_x * TW__TILE); x < end_x; x++) {
            const uint8_t code = codes[tw__cell_in_tile(x, z)];
            if (tw__code_blocks(world, code) && !tw__has_burnt_away(world, layer, x, z, code)) {
                add_wall(job, x, z, tw__elevation(world, layer) + tw__material_of(world, code)->height, closes);
            }
        }
    }
}

static void add_walls(const survey* job, uint32_t layer, bool closes) {
    for (int32_t z = job->cells.z0 >> TW__TILE_BITS; z * TW__TILE < job->cells.z1; z++) {
        for (int32_t x = job->cells.x0 >> TW__TILE_BITS; x * TW__TILE < job->cells.x1; x++) {
            if (tw__tile_may_have_walls(job->world, layer, x, z)) {
                add_tile_walls(job, layer, x, z, closes);
            }
        }
    }
}

static void add_floor(const survey* job, uint32_t layer) {
    const tw_world* world = job->world;
    for (int32_t i = 0; i < TW__APRON_COLUMNS; i++) {
        const int32_t x = tw__cell_of(world, 0, tw__column_center(world, 0, job->first_spot.x / 4 + i % TW__APRON));
        const int32_t z = tw__cell_of(world, 1, tw__column_center(world, 1, job->first_spot.z / 4 + i / TW__APRON));
        job->barrier->floors[i] |= (uint8_t)(tw__has_floor(world, layer, x, z) << layer);
    }
}

bool tw__barrier_reads_floor_at(const tw_world* world, int32_t x, int32_t z) {
    const tw__coords column =
        tw__column_of_spot(tw__spot_at(world, tw__cell_center(world, 0, x), tw__cell_center(world, 1, z)));
    return world->def.cell_size >= TW__COLUMN_SIZE / 2 ||
           (tw__cell_of(world, 0, tw__column_center(world, 0, column.x)) == x &&
            tw__cell_of(world, 1, tw__column_center(world, 1, column.z)) == z);
}

static bool may_hold(const survey* job, uint32_t layer, bool counts_floor) {
    for (int32_t z = job->cells.z0 >> TW__TILE_BITS; z * TW__TILE < job->cells.z1; z++) {
        for (int32_t x = job->cells.x0 >> TW__TILE_BITS; x * TW__TILE < job->cells.x1; x++) {
            if (counts_floor ? tw__tile_is_painted(job->world, layer, x, z)
                             : tw__tile_may_have_walls(job->world, layer, x, z)) {
                return true;
            }
        }
    }
    return false;
}

/* The open spots of a column that connect to some seeds. */
static uint32_t flood(uint32_t seeds, uint32_t open) {
    uint32_t reached = seeds & open;
    for (uint32_t before = 0; before != reached;) {
        before = reached;
        reached |= (reached & ~(uint32_t)LAST_COLUMN) << 1 | (reached & ~(uint32_t)FIRST_COLUMN) >> 1;
        reached = (reached | before << 4 | before >> 4) & open;
    }
    return reached;
}

/* The middle spots count twice, since a strip along a side is as well served by the neighbor there. */
static uint32_t weight_of(uint32_t spots) {
    uint32_t count = 0;
    for (uint32_t bits = spots << 16 | (spots & TW__MIDDLE_SPOTS); bits != 0; bits &= bits - 1) {
        count++;
    }
    return count;
}

static uint16_t largest_part(uint32_t open) {
    uint32_t largest = 0;
    while (open != 0) {
        const uint32_t part = flood(1U << tw__lowest_bit(open), open);
        largest = weight_of(part) > weight_of(largest) ? part : largest;
        open &= ~part;
    }
    return (uint16_t)largest;
}

static bool is_linked(const tw__barrier* barrier, int32_t column, int axis) {
    const int32_t next = column + (axis == 0 ? 1 : TW__APRON);
    uint32_t here = barrier->main[column];
    uint32_t there = 0;
    for (uint32_t before = 0; before != here && !(there & barrier->main[next]);) {
        before = here;
        there = flood(axis == 0 ? (here & LAST_COLUMN) >> 3 : here >> 12, barrier->open[next]);
        here = flood(here | (axis == 0 ? (there & FIRST_COLUMN) << 3 : there << 12), barrier->open[column]);
    }
    return (there & barrier->main[next]) != 0;
}

static void connect_columns(tw__barrier* barrier) {
    for (int32_t i = 0; i < TW__APRON_COLUMNS; i++) {
        const bool is_walled = barrier->open[i] != TW__ALL_SPOTS;
        barrier->main[i] = is_walled ? largest_part(barrier->open[i]) : TW__ALL_SPOTS;
        barrier->walled[i / TW__APRON] |= (uint32_t)is_walled << i % TW__APRON;
    }
    for (int32_t z = 0; z < TW__APRON - 1; z++) {
        const uint32_t suspects[2] = {barrier->walled[z] | barrier->walled[z] >> 1,
                                      barrier->walled[z] | barrier->walled[z + 1]};
        for (int axis = 0; axis < 2; axis++) {
            for (int32_t x = 0; x < TW__APRON - 1; x++) {
                const bool is_cut = (suspects[axis] >> x & 1) && !is_linked(barrier, z * TW__APRON + x, axis);
                barrier->cut[axis][z] |= (uint32_t)is_cut << x;
            }
        }
    }
}

static survey begin_survey(const tw_world* world, tw__coords plot) {
    survey job = {world, NULL, {plot.x * TW__PLOT_SPOTS - 4, plot.z * TW__PLOT_SPOTS - 4}, {0}};
    const double size = TW__SPOT_SIZE / world->def.cell_size;
    job.cells.x0 = tw__maxi(tw__floor(job.first_spot.x * size), 0);
    job.cells.z0 = tw__maxi(tw__floor(job.first_spot.z * size), 0);
    job.cells.x1 = tw__mini(tw__floor((job.first_spot.x + APRON_SPOTS) * size) + 1, world->columns);
    job.cells.z1 = tw__mini(tw__floor((job.first_spot.z + APRON_SPOTS) * size) + 1, world->rows);
    return job;
}

bool tw__barrier_create(tw_world* world, uint32_t layer, tw__coords plot, const tw__barrier** out_barrier) {
    survey job = begin_survey(world, plot);
    *out_barrier = NULL;
    if (job.cells.x0 >= job.cells.x1 || job.cells.z0 >= job.cells.z1) {
        return true;
    }
    uint32_t floors = 0;
    for (uint32_t above = 1; layer == 0 && above < TW_MAX_LAYERS; above++) {
        floors |= (uint32_t)((tw__solid_layers(world) >> above & 1) && may_hold(&job, above, true)) << above;
    }
    if (floors == 0 && !may_hold(&job, layer, false)) {
        return true;
    }
    job.barrier = tw__shared_create(tw__memory_of(world), sizeof *job.barrier);
    if (!job.barrier) {
        return false;
    }
    memset(job.barrier->open, 0xFF, sizeof job.barrier->open);
    add_walls(&job, layer, true);
    for (; floors != 0; floors &= floors - 1) {
        add_walls(&job, tw__lowest_bit(floors), false);
        add_floor(&job, tw__lowest_bit(floors));
    }
    connect_columns(job.barrier);
    *out_barrier = job.barrier;
    return true;
}
