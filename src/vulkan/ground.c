/* Copies of the ground around a flock: the terrain and the cells when asked, and the hazard a few times a second. */
#include "vulkan/gpu.h"

enum { MOST_SAMPLES = 2049, MOST_CELLS = 4096, HAZARD_RATE = 8 /* Hz */ };

#define FINEST_HAZARD 2.0   /* m between samples, the hazard's own grain */
#define COARSEST_HAZARD 8.0 /* m */
#define HAZARD_RANGE 24.0   /* m, at most */

/* The part of a grid over the whole ground that covers the flock's bounds, or as much as fits around its origin. */
static gpu_window window_of(const tw_gpu* gpu, const gpu_flock* flock, const double spacing[2], const double total[2],
                            double most) {
    gpu_window window;
    for (int k = 0; k < 2; k++) {
        const double* bounds = flock->def.bounds + 2 * k;
        const double start = gpu->world_def.origin[k];
        const double margin = (double)(flock->def.speed * flock->def.avoid_look_ahead + flock->def.avoid_clearance) * 4;
        const double low = gpu_clamp(floor((bounds[0] - margin - start) / spacing[k]), 0, fmax(total[k] - 2, 0));
        const double end = fmin(fmax(ceil((bounds[3] + margin - start) / spacing[k]) + 1, low + 2), total[k]);
        const double count = fmin(end - low, most);
        const double first =
            gpu_clamp(floor((flock->origin[2 * k] - start) / spacing[k] - count / 2), low, end - count);
        window.corner[k] = start + first * spacing[k];
        window.spacing[k] = spacing[k];
        window.first[k] = (uint32_t)first;
        window.count[k] = (uint32_t)count;
    }
    return window;
}

static uint64_t area_of(const gpu_window* window) {
    return (uint64_t)window->count[0] * window->count[1];
}

static tw_result choose_windows(const tw_gpu* gpu, const gpu_flock* flock, gpu_ground* ground) {
    const tw_world_def* world = &gpu->world_def;
    tw_terrain_info terrain;
    tw_cell_block all;
    if (world->size[0] <= 0) {
        return TW_OK;
    }
    GPU_TRY(tw_terrain_get_info(gpu->world, &terrain, sizeof terrain));
    GPU_TRY(tw_cell_block_init(gpu->world, &all, sizeof all));
    ground->lowest = terrain.lowest;
    if (terrain.lowest < terrain.highest) {
        const double spacing[2] = {world->size[0] / (terrain.columns - 1), world->size[1] / (terrain.rows - 1)};
        ground->terrain = window_of(gpu, flock, spacing, (double[]){terrain.columns, terrain.rows}, MOST_SAMPLES);
    }
    ground->cells = window_of(gpu, flock, (double[]){world->cell_size, world->cell_size},
                              (double[]){all.columns, all.rows}, MOST_CELLS);
    return TW_OK;
}

/* What each material is to the flock: the height of a wall, GPU_WATER, or 0. */
static tw_result describe_materials(const tw_gpu* gpu, const tw_flock_def* flock, float heights[GPU_MATERIALS]) {
    tw_id ids[GPU_MATERIALS];
    uint32_t count = 0;
    GPU_TRY(tw_object_list(gpu->world, "material", 0, GPU_MATERIALS, ids, &count));
    for (uint32_t i = 0; i < count; i++) {
        tw_material_def material;
        GPU_TRY(tw_material_get_def(gpu->world, ids[i], &material, sizeof material));
        if (material.is_water && flock->kind == TW_FLOCK_HERD) {
            heights[i] = GPU_WATER;
        } else if (material.blocks && (material.mask & flock->mask)) {
            heights[i] = fmaxf(material.height, 1e-6F);
        }
    }
    return TW_OK;
}

/* It empties the window of cells if none is a barrier. */
static tw_result stage_cells(const tw_gpu* gpu, gpu_window* window, const float* materials, uint8_t* cells) {
    const tw_cell_block block = {sizeof block,    0, window->first[0], window->first[1], window->count[0],
                                 window->count[1]};
    GPU_TRY(tw_ground_read_cells(gpu->world, &block, cells, 0));
    for (uint64_t i = 0; i < area_of(window); i++) {
        if (materials[cells[i]] != 0) {
            return TW_OK;
        }
    }
    window->count[0] = window->count[1] = 0;
    return TW_OK;
}

static tw_result stage_ground(const tw_gpu* gpu, const gpu_flock* flock, gpu_ground* ground, float* words) {
    const gpu_window* terrain = &ground->terrain;
    float* heights = words + GPU_FIRST_HEIGHT;
    memset(words, 0, GPU_FIRST_HEIGHT * sizeof *words);
    if (area_of(terrain) > 0) {
        GPU_TRY(tw_terrain_read(gpu->world, terrain->first[0], terrain->first[1], terrain->count[0], terrain->count[1],
                                heights, 0));
    }
    if (area_of(&ground->cells) > 0) {
        GPU_TRY(describe_materials(gpu, &flock->def, words));
        GPU_TRY(stage_cells(gpu, &ground->cells, words, (uint8_t*)(heights + area_of(terrain))));
    }
    return TW_OK;
}

static uint64_t size_of(const gpu_ground* ground) {
    return (GPU_FIRST_HEIGHT + area_of(&ground->terrain) + (area_of(&ground->cells) + 3) / 4) * sizeof(gpu_word);
}

static tw_result send_ground(tw_gpu* gpu, const gpu_flock* flock, const gpu_buffer* staging, gpu_ground* ground,
                             tw_error* error) {
    GPU_TRY(tw__gpu_check_world(gpu, stage_ground(gpu, flock, ground, staging->mapped), error));
    GPU_TRY(tw__gpu_create_buffer(gpu, size_of(ground), false, &ground->buffer, error));
    return tw__gpu_copy(gpu, staging, 0, ground->buffer.size, &ground->buffer, error);
}

tw_result tw__gpu_upload_ground(tw_gpu* gpu, gpu_flock* flock, tw_error* error) {
    gpu_ground ground = {.lowest = 0};
    gpu_buffer staging;
    GPU_TRY(tw__gpu_check_world(gpu, choose_windows(gpu, flock, &ground), error));
    GPU_TRY(tw__gpu_create_buffer(gpu, size_of(&ground), true, &staging, error));
    const tw_result result = send_ground(gpu, flock, &staging, &ground, error);
    tw__gpu_destroy_buffer(gpu, &staging);
    if (result < 0) {
        tw__gpu_destroy_buffer(gpu, &ground.buffer);
        return result;
    }
    tw__gpu_destroy_buffer(gpu, &flock->ground.buffer);
    flock->ground = ground;
    flock->parts[GPU_BINDING_GROUND] = (VkDescriptorBufferInfo){ground.buffer.handle, 0, ground.buffer.size};
    tw__gpu_write_set(gpu, flock);
    return TW_OK;
}

tw_result tw_gpu_refresh_ground(tw_gpu* gpu, tw_error* error) {
    GPU_TRY(tw__gpu_require(gpu, "gpu", error));
    GPU_TRY(tw__gpu_survey_flocks(gpu, error));
    for (gpu_flock* flock = gpu->flocks; flock; flock = flock->next) {
        GPU_TRY(flock->exists ? tw__gpu_upload_ground(gpu, flock, error) : TW_OK);
    }
    return TW_OK;
}

/* As fine as lets it cover the part of the ground that is within the bounds. */
static gpu_window hazard_window(const tw_gpu* gpu, const gpu_flock* flock) {
    const double* bounds = flock->def.bounds;
    double spacing[2];
    double total[2];
    for (int k = 0; k < 2; k++) {
        const double size = gpu->world_def.size[k];
        const double extent = fmin(bounds[3 + 2 * k] - bounds[2 * k], size);
        spacing[k] = gpu_clamp(extent / (GPU_HAZARD_SIDE - 2), FINEST_HAZARD, COARSEST_HAZARD);
        total[k] = ceil(size / spacing[k]) + 1;
    }
    return window_of(gpu, flock, spacing, total, GPU_HAZARD_SIDE);
}

static bool has_flames(const tw_gpu* gpu, const gpu_window* window) {
    const double half[2] = {window->spacing[0] * window->count[0] / 2, window->spacing[1] * window->count[1] / 2};
    tw_hazard_flames flames;
    return tw_hazard_find_flames(gpu->world, window->corner[0] + half[0], window->corner[1] + half[1], 0,
                                 (float)(hypot(half[0], half[1]) + HAZARD_RANGE), &flames, sizeof flames) == TW_OK;
}

static gpu_word signed_byte(float value) {
    return (gpu_word)(int32_t)(value * 127 + (value < 0 ? -0.5F : 0.5F)) & 0xFF;
}

static void sample_row(tw_gpu* gpu, const gpu_window* window, uint32_t row) {
    float points[GPU_HAZARD_SIDE][2];
    tw_hazard_info samples[GPU_HAZARD_SIDE] = {{0, {0, 0}}};
    for (uint32_t i = 0; i < window->count[0]; i++) {
        points[i][0] = (float)(i * window->spacing[0]);
        points[i][1] = (float)(row * window->spacing[1]);
    }
    if (row < window->count[1]) {
        tw_hazard_sample(gpu->world, window->corner, points[0], 0, window->count[0], 0, samples, sizeof *samples);
    }
    for (uint32_t i = 0; i < GPU_HAZARD_SIDE; i++) {
        gpu->hazard_map[row * GPU_HAZARD_SIDE + i] = signed_byte(samples[i].escape[0]) |
                                                     signed_byte(samples[i].escape[1]) << 8 |
                                                     signed_byte(samples[i].level) << 16;
    }
}

bool tw__gpu_sample_hazard(tw_gpu* gpu, gpu_flock* flock, uint64_t step) {
    gpu_ground* ground = &flock->ground;
    const uint32_t interval = gpu->world_def.step_rate / HAZARD_RATE + 1;
    if (step < ground->next_hazard_step && step + interval >= ground->next_hazard_step) {
        return false;
    }
    ground->next_hazard_step = step + interval;
    ground->hazard.count[0] = 0;
    if (flock->def.fear_hazard <= 0 || gpu->world_def.size[0] <= 0) {
        return false;
    }
    const gpu_window window = hazard_window(gpu, flock);
    if (!has_flames(gpu, &window)) {
        return false;
    }
    ground->hazard = window;
    for (uint32_t row = 0; row < GPU_HAZARD_SIDE; row++) {
        sample_row(gpu, &window, row);
    }
    return true;
}
