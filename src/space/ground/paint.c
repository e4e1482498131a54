/* Painting. It edits a second grid that shares the tiles and swaps that in, so a failure changes nothing. */
#include "space/ground/paint.h"

#include "space/ground/shape.h"
#include "space/state.h"

enum { CODES = 256, SQUARE_LEVELS = 4 };

_Static_assert(TW__TILE << TW__SQUARE_BITS * SQUARE_LEVELS > TW__MAX_CELLS_A_SIDE, "no larger square fits the ground");

typedef struct painting {
    tw_world* world;
    tw__ground_change* change;
    tw__tiles tiles;
    uint8_t codes[CODES]; /* of each palette index; a shape uses the first */
    uint32_t code_count;
    tw__paint_tile* uniform;      /* the last tile of one material, which the next such tile shares */
    void* squares[SQUARE_LEVELS]; /* of a shape's material, each made when it is first needed */
} painting;

static uint32_t size_of_tile(uint32_t index_mask) {
    return (uint32_t)offsetof(tw__paint_tile, cells) + index_mask + 1;
}

static uint64_t find_mixed(const uint8_t cells[TW__TILE_CELLS]) {
    const int32_t side = 1 << TW__MIXED_BITS;
    uint64_t mixed = 0;
    for (int32_t z = 0; z < TW__TILE; z++) {
        for (int32_t x = 0; x < TW__TILE; x += side) {
            uint32_t four = 0;
            memcpy(&four, &cells[tw__cell_in_tile(x, z)], sizeof four);
            mixed |= (uint64_t)(four != cells[tw__cell_in_tile(x, z & -side)] * 0x01010101U) << tw__mixed_square(x, z);
        }
    }
    return mixed;
}

static void summarize(tw__paint_tile* tile) {
    bool is_present[CODES] = {false};
    for (uint32_t i = 0; i <= tile->index_mask; i++) {
        is_present[tile->cells[i]] = true;
    }
    for (uint32_t code = 0; code < CODES; code++) {
        tile->present.words[code >> 6] |= (uint64_t)is_present[code] << (code & 63);
    }
    tile->mixed = tile->index_mask ? find_mixed(tile->cells) : 0;
}

static tw__paint_tile* create_tile(tw__memory* memory, const uint8_t* cells, uint32_t index_mask) {
    tw__paint_tile* tile = tw__shared_create(memory, size_of_tile(index_mask));
    if (tile) {
        tile->index_mask = index_mask;
        memcpy(tile->cells, cells, index_mask + 1);
        summarize(tile);
    }
    return tile;
}

static bool put_uniform(painting* job, int32_t tile_x, int32_t tile_z, uint8_t code) {
    tw__memory* memory = tw__memory_of(job->world);
    if (code == 0) {
        return tw__tiles_put(memory, &job->tiles, tile_x, tile_z, NULL);
    }
    if (!job->uniform || job->uniform->cells[0] != code) {
        tw__shared_release(memory, job->uniform);
        job->uniform = create_tile(memory, &code, 0);
    }
    return job->uniform && tw__tiles_put(memory, &job->tiles, tile_x, tile_z, tw__shared_retain(job->uniform));
}

static void* square_of(painting* job, int32_t level) {
    tw__memory* memory = tw__memory_of(job->world);
    if (!job->squares[level] && level == 0) {
        job->squares[0] = create_tile(memory, job->codes, 0);
    } else if (!job->squares[level] && square_of(job, level - 1)) {
        job->squares[level] = tw__tiles_repeat(memory, job->squares[level - 1]);
    }
    return job->squares[level];
}

/* All squares of a level share one block, so a shape costs what its outline does. */
static bool paint_square(void* user, int32_t tile_x, int32_t tile_z, int32_t level) {
    painting* job = user;
    const bool erases = job->codes[0] == 0;
    void* square = erases ? NULL : tw__shared_retain(square_of(job, level));
    return (erases || square) &&
           tw__tiles_put_square(tw__memory_of(job->world), &job->tiles, tile_x, tile_z, level, square);
}

static bool put_cells(painting* job, int32_t tile_x, int32_t tile_z, const uint8_t cells[TW__TILE_CELLS]) {
    if (memcmp(cells, cells + 1, TW__TILE_CELLS - 1) == 0) {
        return put_uniform(job, tile_x, tile_z, cells[0]);
    }
    tw__paint_tile* tile = create_tile(tw__memory_of(job->world), cells, TW__TILE_CELLS - 1);
    return tile && tw__tiles_put(tw__memory_of(job->world), &job->tiles, tile_x, tile_z, tile);
}

static uint8_t index_at(const tw__ground_change* change, int32_t x, int32_t z) {
    const uint8_t* row =
        (const uint8_t*)change->indexes->data + (size_t)(z - change->cells.z0) * change->indexes->stride;
    return row[x - change->cells.x0];
}

static bool paint_tile(void* user, int32_t tile_x, int32_t tile_z, const uint32_t rows[TW__TILE]) {
    painting* job = user;
    uint32_t in_every_row = UINT32_MAX;
    for (int32_t z = 0; z < TW__TILE; z++) {
        in_every_row &= rows[z];
    }
    if (job->change->shape && in_every_row == UINT32_MAX) {
        return put_uniform(job, tile_x, tile_z, job->codes[0]);
    }
    const tw__paint_tile* present = tw__tiles_read(&job->tiles, tile_x, tile_z);
    uint8_t cells[TW__TILE_CELLS];
    for (uint32_t i = 0; i < TW__TILE_CELLS; i++) {
        cells[i] = present ? present->cells[i & present->index_mask] : 0;
    }
    for (int32_t z = 0; z < TW__TILE; z++) {
        for (uint32_t bits = rows[z]; bits; bits &= bits - 1) {
            const int32_t x = (int32_t)tw__lowest_bit(bits);
            const uint8_t index =
                job->change->shape ? 0 : index_at(job->change, tile_x * TW__TILE + x, tile_z * TW__TILE + z);
            cells[z * TW__TILE + x] = job->codes[index];
        }
    }
    return put_cells(job, tile_x, tile_z, cells);
}

bool tw__change_mask(const tw_world* world, const tw__ground_change* change, int32_t tile_x, int32_t tile_z,
                     uint32_t rows[TW__TILE]) {
    if (change->shape) {
        return tw__shape_mask(world, change->shape, tile_x, tile_z, rows);
    }
    memset(rows, 0, TW__TILE * sizeof *rows);
    const tw__cell_rect* cells = &change->cells;
    uint32_t any = 0;
    for (int32_t z = tw__maxi(cells->z0, tile_z * TW__TILE); z < tw__mini(cells->z1, (tile_z + 1) * TW__TILE); z++) {
        for (int32_t x = tw__maxi(cells->x0, tile_x * TW__TILE); x < tw__mini(cells->x1, (tile_x + 1) * TW__TILE);
             x++) {
            rows[z % TW__TILE] |= (uint32_t)(!change->indexes || index_at(change, x, z) != TW_PAINT_KEEP)
                                  << x % TW__TILE;
        }
        any |= rows[z % TW__TILE];
    }
    return any != 0;
}

static bool paint_block(painting* job) {
    const tw__cell_rect* cells = &job->change->cells;
    for (int32_t tile_z = cells->z0 / TW__TILE; tile_z * TW__TILE < cells->z1; tile_z++) {
        for (int32_t tile_x = cells->x0 / TW__TILE; tile_x * TW__TILE < cells->x1; tile_x++) {
            uint32_t rows[TW__TILE];
            if (tw__change_mask(job->world, job->change, tile_x, tile_z, rows) &&
                !paint_tile(job, tile_x, tile_z, rows)) {
                return false;
            }
        }
    }
    return true;
}

static void swap_tiles(painting* job) {
    tw__tiles* present = &job->world->space->paint[job->change->layer];
    const tw__tiles other = job->tiles;
    job->tiles = *present;
    *present = other;
}

/* The fire sees the new paint while it refuels, since that decides what regrows. */
static bool commit(painting* job) {
    swap_tiles(job);
    if (job->world->space->fuel->refuel(job->world, job->change)) {
        return true;
    }
    swap_tiles(job);
    return false;
}

/* Whether the paint brings some codes, or may cover them. */
static bool involves(const painting* job, const tw__code_set* codes) {
    bool brings = tw__code_is_in(codes, tw__unpainted_code(job->world->space, job->change->layer));
    for (uint32_t i = 0; i < job->code_count; i++) {
        brings |= tw__code_is_in(codes, job->codes[i]);
    }
    return brings || tw__tiles_may_have(job->world, job->change->layer, job->change->cells, codes);
}

static tw_result apply(painting* job) {
    tw_world* world = job->world;
    job->change->changes = TW_REVISION_MATERIALS | (involves(job, &world->space->water_codes) ? TW_REVISION_WATER : 0) |
                           (job->change->layer > 0 || involves(job, &world->space->wall_codes) ? TW_REVISION_WALLS : 0);
    job->tiles = tw__tiles_share(&world->space->paint[job->change->layer]);
    const tw_shape* shape = job->change->shape;
    const bool is_painted = shape ? tw__shape_fill(world, shape, paint_square, paint_tile, job) : paint_block(job);
    const bool is_done = is_painted && commit(job);
    tw__shared_release(tw__memory_of(world), job->uniform);
    for (uint32_t level = 0; level < SQUARE_LEVELS; level++) {
        tw__shared_release(tw__memory_of(world), job->squares[level]);
    }
    tw__tiles_free(tw__memory_of(world), &job->tiles);
    if (!is_done) {
        return tw__out_of_memory(world);
    }
    tw__space_announce(world, job->change);
    return TW_OK;
}

static uint8_t code_of(tw_id material) {
    return material ? (uint8_t)(tw__id_index(material) + 1) : 0;
}

static tw_result paint(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    const tw_shape* shape = arguments[0].data;
    TW__TRY(tw__require_layer(world, shape->layer));
    tw__ground_change change = {
        .kind = TW__GROUND_PAINTED, .layer = shape->layer, .cells = tw__shape_cells(world, shape), .shape = shape};
    painting job = {.world = world, .change = &change, .codes = {code_of(arguments[1].integer)}, .code_count = 1};
    return apply(&job);
}

const tw__call_type tw__paint_call = {
    .name = "tw_ground_paint",
    .run = paint,
    .parameters = {TW__DEF("shape", &tw__shape_table), TW__OPTIONAL_ID("material", &tw__material_table)},
};

tw_result tw_ground_paint(tw_world* world, const tw_shape* shape, tw_id material) {
    const tw__value arguments[] = {{.data = shape}, {.integer = material}};
    return tw__call(world, &tw__paint_call, arguments, NULL);
}

static tw_result check_indexes(const tw_world* world, const tw__value* arguments) {
    const tw_cell_block* block = arguments[0].data;
    const tw__value* indexes = &arguments[1];
    const uint32_t palette_count = arguments[2].count;
    if (indexes->count != block->rows || indexes->size != block->columns) {
        return tw__fail(world, TW_ERROR_ARGUMENT, "tw_ground_paint_cells: the indexes do not fill the block");
    }
    if (palette_count > TW_PAINT_KEEP) {
        return tw__fail(world, TW_ERROR_LIMIT, "tw_ground_paint_cells: the palette has %u materials; it may have %d",
                        palette_count, TW_PAINT_KEEP);
    }
    for (uint32_t z = 0; z < block->rows; z++) {
        const uint8_t* row = (const uint8_t*)indexes->data + (size_t)z * indexes->stride;
        for (uint32_t x = 0; x < block->columns; x++) {
            if (row[x] >= palette_count && row[x] != TW_PAINT_KEEP) {
                return tw__fail(
                    world, TW_ERROR_ARGUMENT,
                    "tw_ground_paint_cells: the index at column %u, row %u is %d; it must be below %u, or %d", x, z,
                    row[x], palette_count, TW_PAINT_KEEP);
            }
        }
    }
    return TW_OK;
}

static tw_result paint_cells(tw_world* world, const tw__value* arguments, tw_id* out_id) {
    (void)out_id;
    const tw_cell_block* block = arguments[0].data;
    tw__ground_change change = {.kind = TW__GROUND_PAINTED, .layer = block->layer, .indexes = &arguments[1]};
    TW__TRY(tw__block_cells(world, block, &change.cells));
    painting job = {.world = world, .change = &change, .code_count = arguments[2].count};
    for (uint32_t i = 0; i < arguments[2].count; i++) {
        tw_id material = 0;
        tw__element(&arguments[2], i, &material, sizeof material);
        if (material != 0 && !tw__object_require(world, &tw__material_table, &material)) {
            return TW_ERROR_NOT_FOUND;
        }
        job.codes[i] = code_of(material);
    }
    return apply(&job);
}

const tw__call_type tw__paint_cells_call = {
    .name = "tw_ground_paint_cells",
    .run = paint_cells,
    .check = check_indexes,
    .parameters = {TW__DEF("block", &tw__cell_block_table), TW__BYTES("indexes", 0), TW__BYTES("palette", 8)},
};

tw_result tw_ground_paint_cells(tw_world* world, const tw_cell_block* block, const uint8_t* indexes,
                                uint32_t row_stride, const tw_id* palette, uint32_t palette_count) {
    TW__TRY(tw__require_idle(world));
    tw_cell_block whole;
    TW__TRY(tw__def_accept(world, &tw__cell_block_table, block, &whole));
    const tw__value arguments[] = {
        {.data = block},
        {.data = indexes, .count = whole.rows, .size = whole.columns, .stride = row_stride},
        {.data = palette, .count = palette_count},
    };
    return tw__call(world, &tw__paint_cells_call, arguments, NULL);
}

static void transfer_tile(tw__archive* archive, void* item) {
    tw__paint_tile* tile = item;
    const uint32_t size = tw__shared_size(tile);
    const uint32_t index_mask = size == size_of_tile(0) ? 0 : TW__TILE_CELLS - 1;
    if (!tw__archive_require(archive, size == size_of_tile(index_mask), "a tile of paint has the wrong size")) {
        return;
    }
    tw__archive_bytes(archive, tile->cells, index_mask + 1);
    if (!tw__archive_loads(archive)) {
        return;
    }
    tile->index_mask = index_mask;
    summarize(tile);
    for (uint32_t code = archive->world->space->materials.live_count + 1; code < CODES; code++) {
        tw__archive_require(archive, !tw__code_is_in(&tile->present, code), "a cell has an unknown material");
    }
}

void tw__archive_paint(tw__archive* archive) {
    for (uint32_t layer = 0; layer < TW_MAX_LAYERS; layer++) {
        tw__archive_tiles(archive, &archive->world->space->paint[layer], size_of_tile(TW__TILE_CELLS - 1),
                          transfer_tile);
    }
}
