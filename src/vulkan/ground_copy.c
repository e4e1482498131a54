/* Copies terrain and walls to the device inside the command buffer, a few rows in each step, so that a change neither
 * waits for the queue nor causes a spike. The plan lies on the world's ground, so no call to the world can fail. */
#include "vulkan/gpu.h"

enum { PIECES_A_STEP = 2, SWEEP_RATE = 4 /* Hz, at most */ };

static uint32_t smaller(uint32_t one, uint32_t other) {
    return one < other ? one : other;
}

static uint32_t row_count(const gpu_ground_plan* plan) {
    return plan->layer_count * plan->cells.count[1] + plan->terrain.count[1];
}

static bool is_barrier(const gpu_ground* ground, uint32_t layer, uint32_t material) {
    return ground->materials[material][layer > 0] != 0;
}

/* A wall or a floor that has burnt out keeps its material, but stops nothing. */
static void open_burnt_cells(tw_gpu* gpu, const gpu_ground* ground, const tw_cell_block* block, uint32_t pitch) {
    uint8_t* cells = gpu->scratch.cells[0];
    uint8_t* states = gpu->scratch.cells[1];
    tw_fire_read_looks(gpu->world, block, (tw_fire_look*)states, sizeof *states, pitch);
    for (uint32_t i = 0; i < block->rows * pitch; i++) {
        if (ground->is_flammable[cells[i]] && states[i] == TW_CELL_BURNT) {
            cells[i] = TW_PAINT_KEEP;
        }
    }
}

/* These two copy one piece from a row on, and return its number of rows. */
static uint32_t copy_cells(tw_gpu* gpu, VkCommandBuffer commands, gpu_ground* ground, uint32_t first_row) {
    const gpu_ground_plan* plan = &ground->plan;
    const uint32_t pitch = gpu_cell_pitch(plan);
    const uint32_t row = first_row % plan->cells.count[1];
    const tw_cell_block block = {.struct_size = sizeof block,
                                 .layer = plan->layers[first_row / plan->cells.count[1]],
                                 .column = plan->cells.first[0],
                                 .row = plan->cells.first[1] + row,
                                 .columns = plan->cells.count[0],
                                 .rows = smaller(GPU_PIECE / pitch, plan->cells.count[1] - row)};
    const uint32_t size = block.rows * pitch;
    uint8_t* cells = gpu->scratch.cells[0];
    memset(cells, TW_PAINT_KEEP, size);
    tw_ground_read_cells(gpu->world, &block, cells, pitch);

    bool is_present[GPU_MATERIALS] = {false};
    for (uint32_t i = 0; i < size; i++) {
        is_present[cells[i]] = true;
    }
    bool may_be_burnt = false;
    for (uint32_t material = 0; material < GPU_MATERIALS; material++) {
        const bool matters = is_present[material] && is_barrier(ground, block.layer, material);
        ground->sweep_has_barriers |= matters;
        may_be_burnt |= matters && ground->is_flammable[material];
    }
    if (may_be_burnt) {
        open_burnt_cells(gpu, ground, &block, pitch);
    }
    const uint64_t offset = gpu_cells_offset(plan) + (uint64_t)first_row * pitch;
    tw__gpu_update_buffer(commands, &ground->store->buffer, offset, cells, size);
    return block.rows;
}

static uint32_t copy_heights(tw_gpu* gpu, VkCommandBuffer commands, const gpu_ground* ground, uint32_t first_row) {
    const gpu_window* terrain = &ground->plan.terrain;
    const uint64_t pitch = terrain->count[0] * sizeof(float);
    const uint32_t rows = smaller((uint32_t)(GPU_PIECE / pitch), terrain->count[1] - first_row);
    tw_terrain_read(gpu->world, terrain->first[0], terrain->first[1] + first_row, terrain->count[0], rows,
                    gpu->scratch.heights, 0);
    const uint64_t offset = GPU_FIRST_HEIGHT * sizeof(gpu_word) + first_row * pitch;
    tw__gpu_update_buffer(commands, &ground->store->buffer, offset, gpu->scratch.heights, rows * pitch);
    return rows;
}

static void copy_piece(tw_gpu* gpu, VkCommandBuffer commands, gpu_ground* ground) {
    const uint32_t row = row_count(&ground->plan) - ground->rows_left;
    const uint32_t cell_rows = row_count(&ground->plan) - ground->plan.terrain.count[1];
    ground->rows_left -=
        row < cell_rows ? copy_cells(gpu, commands, ground, row) : copy_heights(gpu, commands, ground, row - cell_rows);
    ground->has_barriers = ground->sweep_has_barriers || (ground->has_barriers && ground->rows_left > 0);
}

static void begin_sweep(const tw_gpu* gpu, VkCommandBuffer commands, gpu_ground* ground) {
    tw__gpu_update_buffer(commands, &ground->store->buffer, 0, ground->materials, sizeof ground->materials);
    ground->rows_left = row_count(&ground->plan);
    ground->steps_to_wait = ground->is_blank ? 0 : gpu->world_def.step_rate / SWEEP_RATE;
    ground->is_stale = false;
    ground->sweep_has_barriers = false;
    ground->has_barriers &= !ground->is_blank;
}

void tw__gpu_record_ground(tw_gpu* gpu, VkCommandBuffer commands, gpu_ground* ground) {
    ground->steps_to_wait -= ground->steps_to_wait > 0;
    if (ground->is_blank || (ground->is_stale && ground->rows_left == 0 && ground->steps_to_wait == 0)) {
        begin_sweep(gpu, commands, ground);
    }
    for (uint32_t piece = 0; ground->rows_left > 0 && (ground->is_blank || piece < PIECES_A_STEP); piece++) {
        copy_piece(gpu, commands, ground);
    }
    ground->is_blank = false;
}
