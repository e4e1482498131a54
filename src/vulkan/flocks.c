/* Adding and removing flocks, and keeping up with what the world does to them. */
#include "vulkan/gpu.h"

enum {
    FEWEST_CELLS = 16384,
    SPARE_INPUTS = 8192,
    PART_ALIGNMENT = 256, /* the most that any device asks for */
    PAGE = 256
};

#define LEAST_HALF_BOX 1e4 /* m */

gpu_flock* tw__gpu_find_flock(const tw_gpu* gpu, tw_id id) {
    gpu_flock* flock = gpu->flocks;
    while (flock && flock->id != id) {
        flock = flock->next;
    }
    return flock;
}

/* Its bounds. Hunters make for the center, so along an axis that has none the box is vast and centered on home. */
static void box_of(const tw_flock_def* def, double box[6]) {
    memcpy(box, def->bounds, sizeof def->bounds);
    for (int axis = 0; axis < 3; axis++) {
        if (box[axis] <= -GPU_WORLD_REACH && box[3 + axis] >= GPU_WORLD_REACH) {
            const double half = fmax(GPU_WORLD_REACH - fabs(def->home[axis]), LEAST_HALF_BOX);
            box[axis] = fmax(def->home[axis] - half, -GPU_WORLD_REACH);
            box[3 + axis] = fmin(def->home[axis] + half, GPU_WORLD_REACH);
        }
    }
}

/* A rollback or a load may have taken the mark away, or put a flock that is in the hash under the same id. */
static tw_result survey_flock(const tw_gpu* gpu, gpu_flock* flock) {
    tw_flock_info info;
    double box[6];
    GPU_TRY(tw_flock_get_def(gpu->world, flock->id, &flock->def, sizeof flock->def));
    GPU_TRY(tw_flock_get_info(gpu->world, flock->id, &info, sizeof info));
    if (!flock->def.cosmetic) {
        return TW_OK;
    }
    box_of(&flock->def, box);
    GPU_TRY(info.is_external ? TW_OK : tw_flock_set_external(gpu->world, flock->id, 1));
    if (!info.is_external || memcmp(box, flock->box, sizeof box) != 0) {
        GPU_TRY(tw_flock_set_external_box(gpu->world, flock->id, box));
        memcpy(flock->box, box, sizeof box);
    }
    flock->exists = true;
    flock->is_awake = !info.is_asleep && flock->count > 0;
    return TW_OK;
}

/* A load may bring a world of another size or step rate. */
static tw_result survey_world(tw_gpu* gpu, tw_error* error) {
    GPU_TRY(tw__gpu_check_world(gpu, tw_world_get_def(gpu->world, &gpu->world_def, sizeof gpu->world_def), error));
    return tw__gpu_check_world(gpu, tw_world_get_stats(gpu->world, &gpu->world_stats, sizeof gpu->world_stats), error);
}

/* It goes by the list, since asking about a destroyed flock would log an error in every step. */
tw_result tw__gpu_survey_flocks(tw_gpu* gpu, tw_error* error) {
    GPU_TRY(survey_world(gpu, error));
    for (gpu_flock* flock = gpu->flocks; flock; flock = flock->next) {
        flock->exists = flock->is_awake = false;
    }
    tw_id ids[PAGE];
    for (uint32_t first = 0, count = PAGE; count == PAGE; first += PAGE) {
        GPU_TRY(tw__gpu_check_world(gpu, tw_object_list(gpu->world, "flock", first, PAGE, ids, &count), error));
        for (uint32_t i = 0; i < count; i++) {
            gpu_flock* flock = tw__gpu_find_flock(gpu, ids[i]);
            GPU_TRY(tw__gpu_check_world(gpu, flock ? survey_flock(gpu, flock) : TW_OK, error));
        }
    }
    return TW_OK;
}

static tw_result require_added(tw_gpu* gpu, tw_id id, gpu_flock** out_flock, tw_error* error) {
    GPU_TRY(tw__gpu_require(gpu, "gpu", error));
    *out_flock = tw__gpu_find_flock(gpu, id);
    if (!*out_flock) {
        return tw__gpu_fail(error, TW_ERROR_NOT_FOUND, "the flock is not on the GPU; add it with tw_gpu_add_flock");
    }
    return tw__gpu_survey_flocks(gpu, error);
}

tw_result tw__gpu_require_flock(tw_gpu* gpu, tw_id id, gpu_flock** out_flock, tw_error* error) {
    GPU_TRY(require_added(gpu, id, out_flock, error));
    return (*out_flock)->exists ? TW_OK : tw__gpu_fail(error, TW_ERROR_NOT_FOUND, "the flock has been destroyed");
}

void tw__gpu_drop_flock(tw_gpu* gpu, gpu_flock* flock) {
    gpu_flock** link = &gpu->flocks;
    while (*link != flock) {
        link = &(*link)->next;
    }
    *link = flock->next;
    if (flock->exists) {
        tw_flock_set_external(gpu->world, flock->id, 0);
    }
    tw__gpu_free_ground(gpu, flock);
    tw__gpu_destroy_buffer(gpu, &flock->buffer);
    tw__gpu_free(&gpu->def, flock->inputs, flock->input_room * sizeof *flock->inputs);
    tw__gpu_free(&gpu->def, flock, sizeof *flock);
}

static tw_result check_count(const tw_gpu* gpu, const gpu_flock* flock, tw_error* error) {
    const VkPhysicalDeviceLimits* limits = &gpu->properties.limits;
    const uint64_t by_range = limits->maxStorageBufferRange / (GPU_MEMBER_ROWS * sizeof(gpu_floats4));
    const uint64_t by_groups = (uint64_t)limits->maxComputeWorkGroupCount[0] * GPU_GROUP;
    const uint64_t most = by_range < by_groups ? by_range : by_groups;
    if (flock->count > most) {
        return tw__gpu_fail(error, TW_ERROR_LIMIT, "the flock '%s' has %u members; on %s a flock may have %u",
                            flock->def.name, flock->count, gpu->properties.deviceName, (uint32_t)most);
    }
    return TW_OK;
}

/* Commands in flight use the buffer, so it cannot grow. The inputs get twice what they need now, and more. */
static tw_result make_room_for_inputs(const tw_gpu* gpu, gpu_flock* flock, tw_error* error) {
    tw__gpu_gather_inputs(gpu, flock);
    memcpy(flock->routes, flock->next_routes, sizeof flock->routes);
    flock->input_room = 2 * flock->input_count + SPARE_INPUTS;
    flock->inputs = tw__gpu_allocate(&gpu->def, flock->input_room * sizeof *flock->inputs);
    return flock->inputs ? TW_OK : tw__gpu_fail(error, TW_ERROR_MEMORY, "out of memory");
}

static tw_result create_parts(const tw_gpu* gpu, gpu_flock* flock, tw_error* error) {
    flock->cell_count = FEWEST_CELLS;
    while (flock->cell_count < 2 * flock->count) {
        flock->cell_count *= 2;
    }
    const uint64_t sizes[GPU_BINDING_GROUND] = {
        [GPU_BINDING_STEP] = sizeof(gpu_step),
        [GPU_BINDING_MEMBERS] = gpu_member_bytes(flock),
        [GPU_BINDING_SORTED] = gpu_member_bytes(flock),
        [GPU_BINDING_SCRATCH] = gpu_member_bytes(flock),
        [GPU_BINDING_COUNTS] = flock->cell_count * sizeof(gpu_word),
        [GPU_BINDING_GRID] = (4 + flock->cell_count + flock->cell_count / GPU_SCAN_BLOCK) * sizeof(gpu_word),
        [GPU_BINDING_INPUTS] = flock->input_room * sizeof(gpu_floats4),
        [GPU_BINDING_INSTANCES] = flock->count * sizeof(tw_flock_instance),
    };
    uint64_t end = 0;
    for (uint32_t i = 0; i < GPU_BINDING_GROUND; i++) {
        flock->parts[i].offset = end;
        flock->parts[i].range = sizes[i] > 0 ? sizes[i] : PART_ALIGNMENT;
        end += (flock->parts[i].range + PART_ALIGNMENT - 1) / PART_ALIGNMENT * PART_ALIGNMENT;
    }
    GPU_TRY(tw__gpu_create_buffer(gpu, end, false, &flock->buffer, error));
    for (uint32_t i = 0; i < GPU_BINDING_GROUND; i++) {
        flock->parts[i].buffer = flock->buffer.handle;
    }
    return TW_OK;
}

static tw_result upload_ground(tw_gpu* gpu, gpu_flock* flock, tw_error* error) {
    GPU_TRY(tw__gpu_plan_ground(gpu, flock, error));
    GPU_TRY(tw__gpu_begin_commands(gpu, error));
    tw__gpu_record_ground(gpu, gpu->commands, &flock->ground);
    return tw__gpu_finish_commands(gpu, error);
}

static tw_result take_over(tw_gpu* gpu, gpu_flock* flock, tw_error* error) {
    tw_flock_info info;
    GPU_TRY(tw__gpu_check_world(gpu, tw_flock_get_def(gpu->world, flock->id, &flock->def, sizeof flock->def), error));
    GPU_TRY(tw__gpu_check_world(gpu, tw_flock_get_info(gpu->world, flock->id, &info, sizeof info), error));
    if (!flock->def.cosmetic || info.is_external) {
        return tw__gpu_fail(error, TW_ERROR_STATE, "the flock '%s' %s", flock->def.name,
                            info.is_external ? "is already stepped elsewhere"
                                             : "is in the hash; only a cosmetic one can run on the GPU");
    }
    flock->count = info.member_count;
    memcpy(flock->origin, info.origin, sizeof flock->origin);
    memcpy(flock->next_origin, info.origin, sizeof flock->origin);
    memcpy(flock->home, flock->def.home, sizeof flock->home);
    GPU_TRY(survey_world(gpu, error));
    GPU_TRY(check_count(gpu, flock, error));
    GPU_TRY(make_room_for_inputs(gpu, flock, error));
    GPU_TRY(create_parts(gpu, flock, error));
    GPU_TRY(upload_ground(gpu, flock, error));
    GPU_TRY(flock->count > 0 ? tw__gpu_upload_members(gpu, flock, error) : TW_OK);
    GPU_TRY(tw__gpu_survey_flocks(gpu, error));
    return flock->exists ? TW_OK
                         : tw__gpu_fail(error, TW_ERROR_ARGUMENT, "give the flock's own id, not that of its name");
}

tw_result tw_gpu_add_flock(tw_gpu* gpu, tw_id flock, tw_error* error) {
    GPU_TRY(tw__gpu_require(gpu, "gpu", error));
    if (tw__gpu_find_flock(gpu, flock)) {
        return tw__gpu_fail(error, TW_ERROR_STATE, "the flock is already on the GPU");
    }
    gpu_flock* added = tw__gpu_allocate(&gpu->def, sizeof *added);
    if (!added) {
        return tw__gpu_fail(error, TW_ERROR_MEMORY, "out of memory");
    }
    added->id = flock;
    added->next = gpu->flocks;
    gpu->flocks = added;
    const tw_result result = take_over(gpu, added, error);
    if (result < 0) {
        tw__gpu_drop_flock(gpu, added);
    }
    return result;
}

tw_result tw_gpu_remove_flock(tw_gpu* gpu, tw_id flock, tw_error* error) {
    gpu_flock* found = NULL;
    GPU_TRY(require_added(gpu, flock, &found, error));
    GPU_TRY(tw__gpu_check(vkQueueWaitIdle(gpu->def.queue), "waiting for the queue", error));
    GPU_TRY(found->exists ? tw__gpu_download_members(gpu, found, error) : TW_OK);
    tw__gpu_drop_flock(gpu, found);
    return TW_OK;
}

tw_result tw_gpu_save_pose(tw_gpu* gpu, tw_id flock, void* bytes, uint64_t capacity, uint64_t* out_size,
                           tw_error* error) {
    gpu_flock* found = NULL;
    GPU_TRY(tw__gpu_require_flock(gpu, flock, &found, error));
    GPU_TRY(tw__gpu_download_members(gpu, found, error));
    GPU_TRY(tw__gpu_check_world(gpu, tw_flock_set_external(gpu->world, flock, 0), error));
    const tw_result saved =
        tw__gpu_check_world(gpu, tw_flock_save_pose(gpu->world, flock, bytes, capacity, out_size), error);
    GPU_TRY(tw__gpu_check_world(gpu, survey_flock(gpu, found), error));
    return saved;
}

tw_result tw_gpu_get_instances(const tw_gpu* gpu, tw_id flock, tw_gpu_instances* instances, uint32_t size) {
    GPU_TRY(tw__gpu_require(gpu, "gpu", NULL));
    const gpu_flock* found = tw__gpu_find_flock(gpu, flock);
    if (!found) {
        return TW_ERROR_NOT_FOUND;
    }
    const tw_gpu_instances whole = {
        .buffer = found->buffer.handle,
        .offset = found->parts[GPU_BINDING_INSTANCES].offset,
        .count = found->drawn_count,
    };
    return tw__gpu_give(&whole, sizeof whole, instances, size);
}
