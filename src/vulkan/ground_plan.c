/* Which part of the ground a flock needs on the device, and room for it. */
#include "vulkan/gpu.h"

enum { MOST_SAMPLES = 2049, MOST_CELLS = 4096, GRAIN = 32 };

#define SHALLOWEST_PAINT 0.1F /* m, as material.h says of water */

_Static_assert(GPU_LAYERS == TW_MAX_LAYERS, "the kernels must know every layer");

gpu_window tw__gpu_window_of(const tw_gpu* gpu, const gpu_flock* flock, const gpu_grid* grid) {
    const double margin = (double)(flock->def.speed * flock->def.avoid_look_ahead + flock->def.avoid_clearance) * 4;
    gpu_window window;
    for (int k = 0; k < 2; k++) {
        const double* bounds = flock->def.bounds + 2 * k;
        const double start = gpu->world_def.origin[k];
        const double spacing = grid->spacing[k];
        const double from = floor((bounds[0] - margin - start) / spacing / grid->grain) * grid->grain;
        const double to = ceil((bounds[3] + margin - start) / spacing / grid->grain) * grid->grain + 1;
        const double low = gpu_clamp(from, 0, fmax(grid->total[k] - 2, 0));
        const double end = fmin(fmax(to, low + 2), grid->total[k]);
        const double count = fmin(end - low, grid->most);
        const double first = gpu_clamp(floor((flock->origin[2 * k] - start) / spacing - count / 2), low, end - count);
        window.corner[k] = start + first * spacing;
        window.spacing[k] = spacing;
        window.first[k] = (uint32_t)first;
        window.count[k] = (uint32_t)count;
    }
    return window;
}

static void describe_materials(const tw_gpu* gpu, const tw_flock_def* flock, gpu_ground* ground) {
    tw_id ids[GPU_MATERIALS];
    uint32_t count = 0;
    memset(ground->materials, 0, sizeof ground->materials);
    memset(ground->is_flammable, 0, sizeof ground->is_flammable);
    tw_object_list(gpu->world, "material", 0, GPU_MATERIALS, ids, &count);
    for (uint32_t i = 0; i < count; i++) {
        tw_material_def material = {.struct_size = 0};
        tw_material_get_def(gpu->world, ids[i], &material, sizeof material);
        const bool stops = (material.mask & flock->mask) != 0;
        if (material.blocks && stops) {
            ground->materials[i][0] = fmaxf(material.height, 1e-6F);
        } else if (material.is_water) {
            ground->materials[i][0] = -fmaxf(material.height, SHALLOWEST_PAINT);
        }
        ground->materials[i][1] = stops ? GPU_FLOOR_STOPS : GPU_FLOOR_CARRIES;
        ground->is_flammable[i] = material.flammable;
    }
}

static void choose_layers(const tw_gpu* gpu, gpu_flock* flock, gpu_ground_plan* plan) {
    tw_id ids[GPU_LAYERS - 1];
    tw_floor_def floors[GPU_LAYERS] = {{0}};
    uint32_t count = 0;
    tw_object_list(gpu->world, "floor", 0, GPU_LAYERS - 1, ids, &count);
    for (uint32_t i = 0; i < count; i++) {
        tw_floor_def level = {.struct_size = 0};
        tw_object_get_def(gpu->world, "floor", ids[i], &level, sizeof level);
        floors[level.layer] = level;
    }
    plan->layer_count = 1;
    for (uint32_t layer = 1; layer < GPU_LAYERS; layer++) {
        if (floors[layer].layer == layer) {
            plan->solid_layers |= floors[layer].solid << plan->layer_count;
            flock->ground.elevations[plan->layer_count] = floors[layer].elevation;
            plan->layers[plan->layer_count++] = layer;
        }
    }
}

static gpu_ground_plan choose_plan(const tw_gpu* gpu, gpu_flock* flock) {
    const tw_world_def* world = &gpu->world_def;
    gpu_ground_plan plan = {.layer_count = 0};
    tw_terrain_info terrain = {.lowest = 0};
    tw_cell_block all = {.columns = 0};
    flock->ground.lowest = 0;
    if (world->size[0] <= 0) {
        return plan;
    }
    tw_terrain_get_info(gpu->world, &terrain, sizeof terrain);
    tw_cell_block_init(gpu->world, &all, sizeof all);
    flock->ground.lowest = terrain.lowest;
    if (terrain.lowest < terrain.highest) {
        const gpu_grid samples = {{world->size[0] / (terrain.columns - 1), world->size[1] / (terrain.rows - 1)},
                                  {terrain.columns, terrain.rows},
                                  GRAIN,
                                  MOST_SAMPLES};
        plan.terrain = tw__gpu_window_of(gpu, flock, &samples);
    }
    choose_layers(gpu, flock, &plan);
    const gpu_grid cells = {{world->cell_size, world->cell_size},
                            {all.columns, all.rows},
                            GRAIN,
                            floor(MOST_CELLS / sqrt((double)plan.layer_count))};
    plan.cells = tw__gpu_window_of(gpu, flock, &cells);
    return plan;
}

static void free_store(const tw_gpu* gpu, gpu_ground_store* store) {
    vkDestroyDescriptorPool(gpu->def.device, store->pool, NULL);
    tw__gpu_destroy_buffer(gpu, &store->buffer);
    tw__gpu_free(&gpu->def, store, sizeof *store);
}

/* A new store is at least twice the last, so all that are outgrown take less than it does. */
static tw_result make_room(const tw_gpu* gpu, gpu_flock* flock, const gpu_ground_plan* plan, tw_error* error) {
    const uint64_t size =
        gpu_cells_offset(plan) + (uint64_t)plan->layer_count * plan->cells.count[1] * gpu_cell_pitch(plan);
    const uint64_t had = flock->ground.store ? flock->ground.store->buffer.size : 0;
    if (size <= had) {
        return TW_OK;
    }
    gpu_ground_store* store = tw__gpu_allocate(&gpu->def, sizeof *store);
    if (!store) {
        return tw__gpu_fail(error, TW_ERROR_MEMORY, "out of memory");
    }
    tw_result result = tw__gpu_create_buffer(gpu, size > 2 * had ? size : 2 * had, false, &store->buffer, error);
    if (result == TW_OK) {
        result = tw__gpu_create_set(gpu, flock, store, error);
    }
    if (result < 0) {
        free_store(gpu, store);
        return result;
    }
    store->outgrown = flock->ground.store;
    flock->ground.store = store;
    flock->danger.steps_to_wait = 0;
    return TW_OK;
}

static bool is_same_window(const gpu_window* one, const gpu_window* other) {
    bool is_same = true;
    for (int k = 0; k < 2; k++) {
        is_same &= one->first[k] == other->first[k] && one->count[k] == other->count[k] &&
                   one->corner[k] == other->corner[k] && one->spacing[k] == other->spacing[k];
    }
    return is_same;
}

static bool is_same_plan(const gpu_ground_plan* one, const gpu_ground_plan* other) {
    return is_same_window(&one->terrain, &other->terrain) && is_same_window(&one->cells, &other->cells) &&
           memcmp(one->layers, other->layers, sizeof one->layers) == 0;
}

tw_result tw__gpu_plan_ground(const tw_gpu* gpu, gpu_flock* flock, tw_error* error) {
    gpu_ground* ground = &flock->ground;
    const gpu_ground_plan plan = choose_plan(gpu, flock);
    if (!ground->store || !is_same_plan(&plan, &ground->plan)) {
        GPU_TRY(make_room(gpu, flock, &plan, error));
        ground->is_blank = true;
    }
    ground->plan = plan;
    uint64_t revision = 0;
    tw_space_get_revision(gpu->world, NULL, TW_REVISION_MATERIALS | TW_REVISION_WALLS | TW_REVISION_TERRAIN, &revision);
    if (ground->is_blank || ground->revision != revision || ground->mask != flock->def.mask) {
        describe_materials(gpu, &flock->def, ground);
        ground->revision = revision;
        ground->mask = flock->def.mask;
        ground->is_stale = true;
    }
    return TW_OK;
}

void tw__gpu_free_ground(const tw_gpu* gpu, gpu_flock* flock) {
    while (flock->ground.store) {
        gpu_ground_store* store = flock->ground.store;
        flock->ground.store = store->outgrown;
        free_store(gpu, store);
    }
}
