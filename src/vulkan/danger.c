/* Coarse maps of the hazard and the smoke around a flock, renewed a few times a second. */
#include "vulkan/gpu.h"

enum { RENEWAL_RATE = 8 /* Hz */ };

#define COLUMN_SIZE 2.0   /* m, the grain of both hazard and gas */
#define FINEST_SMOKE 4.0  /* m between samples */
#define COARSEST_MAP 8.0  /* m */
#define HAZARD_RANGE 24.0 /* m, at most */

/* As fine as lets it cover the part of the ground that is within the bounds, in multiples of `finest`. */
static gpu_window map_window(const tw_gpu* gpu, const gpu_flock* flock, double finest) {
    const double* bounds = flock->def.bounds;
    gpu_grid grid = {.grain = 1, .most = GPU_MAP_SIDE};
    for (int k = 0; k < 2; k++) {
        const double size = gpu->world_def.size[k];
        const double extent = fmin(bounds[3 + 2 * k] - bounds[2 * k], size);
        grid.spacing[k] = gpu_clamp(ceil(extent / (GPU_MAP_SIDE - 2) / finest) * finest, finest, COARSEST_MAP);
        grid.total[k] = ceil(size / grid.spacing[k]) + 1;
    }
    return tw__gpu_window_of(gpu, flock, &grid);
}

static bool has_flames(const tw_gpu* gpu, const gpu_window* window, uint32_t layer) {
    const double half[2] = {window->spacing[0] * window->count[0] / 2, window->spacing[1] * window->count[1] / 2};
    tw_hazard_flames flames;
    return tw_hazard_find_flames(gpu->world, window->corner[0] + half[0], window->corner[1] + half[1], layer,
                                 (float)(hypot(half[0], half[1]) + HAZARD_RANGE), &flames, sizeof flames) == TW_OK;
}

static gpu_word signed_byte(float value) {
    return (gpu_word)(int32_t)(value * 127 + (value < 0 ? -0.5F : 0.5F)) & 0xFF;
}

static void sample_row(tw_gpu* gpu, const gpu_window* window, uint32_t layer, uint32_t row) {
    float points[GPU_MAP_SIDE][2];
    tw_hazard_info samples[GPU_MAP_SIDE] = {{0, {0, 0}}};
    for (uint32_t i = 0; i < window->count[0]; i++) {
        points[i][0] = (float)(i * window->spacing[0]);
        points[i][1] = (float)(row * window->spacing[1]);
    }
    if (row < window->count[1]) {
        tw_hazard_sample(gpu->world, window->corner, points[0], 0, window->count[0], layer, samples, sizeof *samples);
    }
    for (uint32_t i = 0; i < GPU_MAP_SIDE; i++) {
        gpu->scratch.hazard[row * GPU_MAP_SIDE + i] = signed_byte(samples[i].escape[0]) |
                                                      signed_byte(samples[i].escape[1]) << 8 |
                                                      signed_byte(samples[i].level) << 16;
    }
}

static void record_hazard(tw_gpu* gpu, VkCommandBuffer commands, gpu_flock* flock) {
    const gpu_window window = map_window(gpu, flock, COLUMN_SIZE);
    const uint32_t layer = flock->ground.plan.layers[flock->step.layer];
    if (!has_flames(gpu, &window, layer)) {
        return;
    }
    for (uint32_t row = 0; row < GPU_MAP_SIDE; row++) {
        sample_row(gpu, &window, layer, row);
    }
    tw__gpu_update_buffer(commands, &flock->ground.store->buffer, GPU_FIRST_HAZARD * sizeof(gpu_word),
                          gpu->scratch.hazard, sizeof gpu->scratch.hazard);
    flock->danger.hazard = window;
}

/* Reads into gpu->columns, and returns their number. If memory runs out the flock misses some smoke, and no more. */
static uint32_t read_columns(tw_gpu* gpu, tw_id gas, float least_density) {
    uint32_t count = 0;
    tw_gas_read_columns(gpu->world, gas, least_density, 0, 0, NULL, sizeof *gpu->columns, &count);
    if (count > gpu->column_room) {
        tw_gas_column* grown = tw__gpu_allocate(&gpu->def, 2 * (uint64_t)count * sizeof *grown);
        if (grown) {
            tw__gpu_free(&gpu->def, gpu->columns, gpu->column_room * sizeof *grown);
            gpu->columns = grown;
            gpu->column_room = 2 * count;
        }
    }
    if (count == 0 || !gpu->columns) {
        return 0;
    }
    tw_gas_read_columns(gpu->world, gas, least_density, 0, gpu->column_room, gpu->columns, sizeof *gpu->columns,
                        &count);
    return count;
}

/* Adds to each sample's haze, and to its base and its top weighted by that. False if none of the gas is in view. */
static bool add_gas(tw_gpu* gpu, const gpu_window* window, tw_id gas) {
    tw_gas_def def = {.opacity = 0};
    tw_gas_get_def(gpu->world, gas, &def, sizeof def);
    const uint32_t count = def.opacity > 1e-6F ? read_columns(gpu, gas, BOIDS_THIN_HAZE / 2 / def.opacity) : 0;
    const float share = (float)(COLUMN_SIZE * COLUMN_SIZE / (window->spacing[0] * window->spacing[1]));
    bool is_seen = false;
    for (uint32_t i = 0; i < count; i++) {
        const tw_gas_column* column = &gpu->columns[i];
        const double x = (column->position[0] - window->corner[0]) / window->spacing[0];
        const double z = (column->position[2] - window->corner[1]) / window->spacing[1];
        if (x >= 0 && x < window->count[0] && z >= 0 && z < window->count[1]) {
            float* sample = gpu->scratch.smoke[(uint32_t)z * window->count[0] + (uint32_t)x];
            const float haze = def.opacity * column->density * share;
            sample[0] += haze;
            sample[1] += haze * (float)column->position[1];
            sample[2] += haze * ((float)column->position[1] + column->height);
            is_seen = true;
        }
    }
    return is_seen;
}

static void record_smoke(tw_gpu* gpu, VkCommandBuffer commands, gpu_flock* flock) {
    const gpu_window window = map_window(gpu, flock, FINEST_SMOKE);
    const size_t size = (size_t)gpu_window_area(&window) * sizeof *gpu->scratch.smoke;
    memset(gpu->scratch.smoke, 0, size);
    tw_id gases[TW_MAX_GASES];
    uint32_t count = 0;
    bool is_seen = false;
    tw_object_list(gpu->world, "gas", 0, TW_MAX_GASES, gases, &count);
    for (uint32_t i = 0; i < count; i++) {
        is_seen |= add_gas(gpu, &window, gases[i]);
    }
    if (!is_seen) {
        return;
    }
    for (uint32_t i = 0; i < gpu_window_area(&window); i++) {
        float* sample = gpu->scratch.smoke[i];
        sample[1] = sample[0] > 0 ? sample[1] / sample[0] : 0;
        sample[2] = sample[0] > 0 ? sample[2] / sample[0] : 0;
    }
    tw__gpu_update_buffer(commands, &flock->ground.store->buffer, GPU_FIRST_SMOKE * sizeof(gpu_word),
                          gpu->scratch.smoke, size);
    flock->danger.smoke = window;
}

/* The world is the same for all steps of one call, so only the first looks at it. */
void tw__gpu_record_danger(tw_gpu* gpu, VkCommandBuffer commands, gpu_flock* flock, bool is_first_step) {
    gpu_danger* danger = &flock->danger;
    if (danger->steps_to_wait > 0 || !is_first_step) {
        danger->steps_to_wait -= danger->steps_to_wait > 0;
        return;
    }
    *danger = (gpu_danger){.steps_to_wait = gpu->world_def.step_rate / RENEWAL_RATE};
    if (gpu->world_def.size[0] > 0 && flock->def.fear_hazard > 0) {
        record_hazard(gpu, commands, flock);
    }
    if (gpu->world_def.size[0] > 0 && flock->def.avoid_smoke > 0) {
        record_smoke(gpu, commands, flock);
    }
}
