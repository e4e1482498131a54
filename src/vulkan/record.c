/* Recording steps and instances. Each kernel runs for all flocks before the next begins, so they share the barriers.
 * What comes from the world travels inside the command buffer, so any number of frames may be in flight. */
#include "vulkan/gpu.h"

enum { MOST_STEPS = 1000 };

static void stamp(const tw_gpu* gpu, VkCommandBuffer commands, bool is_timed, uint32_t query) {
    if (is_timed) {
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, gpu->queries, query);
    }
}

static void barrier(VkCommandBuffer commands, VkPipelineStageFlags before, VkPipelineStageFlags after,
                    VkAccessFlags access) {
    const VkMemoryBarrier memory = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
        .dstAccessMask = access,
    };
    vkCmdPipelineBarrier(commands, before, after, 0, 1, &memory, 0, NULL, 0, NULL);
}

static uint32_t groups_of(const gpu_flock* flock, gpu_kernel kernel) {
    if (kernel == GPU_SCAN_CELLS) {
        return flock->cell_count / GPU_SCAN_BLOCK;
    }
    return kernel == GPU_SCAN_BLOCKS ? 1 : (flock->count + GPU_GROUP - 1) / GPU_GROUP;
}

static void dispatch(const tw_gpu* gpu, VkCommandBuffer commands, const gpu_flock* flock, gpu_kernel kernel) {
    const gpu_step* step = &flock->step;
    const bool is_on_ground =
        kernel == GPU_STEER && (step->terrain_columns || step->cell_columns || step->has_hazard || step->smoke_columns);
    const VkPipelineBindPoint compute = VK_PIPELINE_BIND_POINT_COMPUTE;
    vkCmdBindPipeline(commands, compute, gpu->pipelines[is_on_ground ? GPU_STEER_ON_GROUND : kernel]);
    vkCmdBindDescriptorSets(commands, compute, gpu->pipeline_layout, 0, 1, &flock->ground.store->set, 0, NULL);
    vkCmdDispatch(commands, groups_of(flock, kernel), 1, 1);
}

/* It changes nothing that a later call would miss. */
static tw_result gather(tw_gpu* gpu, tw_error* error) {
    GPU_TRY(tw__gpu_survey_flocks(gpu, error));
    for (gpu_flock* flock = gpu->flocks; flock; flock = flock->next) {
        if (!flock->is_awake) {
            continue;
        }
        GPU_TRY(tw__gpu_plan_ground(gpu, flock, error));
        tw__gpu_describe_flock(gpu, flock);
        tw__gpu_gather_inputs(gpu, flock);
        if (flock->input_count > flock->input_room) {
            return tw__gpu_fail(error, TW_ERROR_LIMIT,
                                "the solids, threats, attractors and routes of the flock '%s' now take %u slots, and "
                                "it has %u on the GPU; remove it and add it again to make room",
                                flock->def.name, flock->input_count, flock->input_room);
        }
    }
    return TW_OK;
}

/* The shift and the restarts are for one step only. */
static void note_changes_sent(gpu_flock* flock) {
    memcpy(flock->origin, flock->next_origin, sizeof flock->origin);
    memcpy(flock->home, flock->def.home, sizeof flock->home);
    memcpy(flock->routes, flock->next_routes, sizeof flock->routes);
    memset(flock->step.shift, 0, sizeof flock->step.shift);
    for (uint32_t number = 0; number < GPU_ROUTES; number++) {
        flock->step.routes[number].restarts = 0;
    }
}

static void upload(tw_gpu* gpu, VkCommandBuffer commands, gpu_flock* flock, uint64_t step, bool is_first) {
    const VkDescriptorBufferInfo* parts = flock->parts;
    tw__gpu_record_ground(gpu, commands, &flock->ground);
    tw__gpu_record_danger(gpu, commands, flock, is_first);
    if (is_first) {
        tw__gpu_update_buffer(commands, &flock->buffer, parts[GPU_BINDING_INPUTS].offset, flock->inputs,
                              flock->input_count * sizeof *flock->inputs);
    }
    tw__gpu_describe_moment(gpu, flock, step);
    tw__gpu_update_buffer(commands, &flock->buffer, parts[GPU_BINDING_STEP].offset, &flock->step, sizeof flock->step);
    note_changes_sent(flock);
}

static void record_step(tw_gpu* gpu, VkCommandBuffer commands, uint64_t step, bool is_first, bool is_timed) {
    tw__gpu_barrier(commands);
    if (is_timed) {
        vkCmdResetQueryPool(commands, gpu->queries, 0, GPU_STEP_QUERIES);
        gpu->has_timed_step = true;
    }
    stamp(gpu, commands, is_timed, 0);
    for (gpu_flock* flock = gpu->flocks; flock; flock = flock->next) {
        if (flock->is_awake) {
            upload(gpu, commands, flock, step, is_first);
        }
    }
    stamp(gpu, commands, is_timed, 1);
    tw__gpu_barrier(commands);
    for (gpu_kernel kernel = GPU_KEYS; kernel <= GPU_STEER; kernel++) {
        if (kernel > GPU_KEYS) {
            barrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                    VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT);
        }
        for (const gpu_flock* flock = gpu->flocks; flock; flock = flock->next) {
            if (flock->is_awake) {
                dispatch(gpu, commands, flock, kernel);
            }
        }
        stamp(gpu, commands, is_timed, 2 + (uint32_t)kernel);
    }
}

tw_result tw_gpu_record_steps(tw_gpu* gpu, VkCommandBuffer commands, uint32_t step_count, tw_error* error) {
    GPU_TRY(tw__gpu_require(gpu, "gpu", error));
    GPU_TRY(tw__gpu_require(commands, "commands", error));
    if (step_count > MOST_STEPS) {
        return tw__gpu_fail(error, TW_ERROR_LIMIT, "step_count is %u; it must be from 0 to %d", step_count, MOST_STEPS);
    }
    GPU_TRY(step_count > 0 ? gather(gpu, error) : TW_OK);
    const uint64_t first = gpu->world_stats.step > step_count ? gpu->world_stats.step - step_count : 0;
    for (uint32_t i = 0; i < step_count; i++) {
        record_step(gpu, commands, first + i, i == 0, gpu->def.profile && i + 1 == step_count);
    }
    return TW_OK;
}

static tw_result check_frame(const double origin[3], float fraction, tw_error* error) {
    if (!(fraction >= 0 && fraction <= 1)) {
        return tw__gpu_fail(error, TW_ERROR_ARGUMENT, "fraction is %g; it must be from 0 to 1", (double)fraction);
    }
    for (int axis = 0; axis < 3; axis++) {
        if (!(fabs(origin[axis]) <= GPU_WORLD_REACH)) {
            return tw__gpu_fail(error, TW_ERROR_ARGUMENT, "origin has %g; each part must be within %g m of 0",
                                origin[axis], GPU_WORLD_REACH);
        }
    }
    return TW_OK;
}

static void fill_instances(const tw_gpu* gpu, VkCommandBuffer commands, const gpu_flock* flock, const double origin[3],
                           float fraction) {
    gpu_frame frame = {
        .fraction = fraction,
        .size = flock->def.size,
        .size_variation = flock->def.size_variation,
        .variant_count = flock->def.variant_count,
        .count = flock->count,
    };
    for (int axis = 0; axis < 3; axis++) {
        frame.shift[axis] = (float)(flock->origin[axis] - origin[axis]);
    }
    vkCmdPushConstants(commands, gpu->pipeline_layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof frame, &frame);
    dispatch(gpu, commands, flock, GPU_INSTANCES);
}

tw_result tw_gpu_record_instances(tw_gpu* gpu, VkCommandBuffer commands, const double* origin, float fraction,
                                  tw_error* error) {
    static const double zero[3] = {0, 0, 0};
    origin = origin ? origin : zero;
    GPU_TRY(tw__gpu_require(gpu, "gpu", error));
    GPU_TRY(tw__gpu_require(commands, "commands", error));
    GPU_TRY(check_frame(origin, fraction, error));
    GPU_TRY(tw__gpu_survey_flocks(gpu, error));

    VkPipelineStageFlags readers = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
    VkAccessFlags reads = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT;
    if (gpu->family.queueFlags & VK_QUEUE_GRAPHICS_BIT) {
        readers |= VK_PIPELINE_STAGE_VERTEX_INPUT_BIT | VK_PIPELINE_STAGE_VERTEX_SHADER_BIT;
        reads |= VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT;
    }
    barrier(commands, readers, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
            VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT);
    if (gpu->def.profile) {
        vkCmdResetQueryPool(commands, gpu->queries, GPU_STEP_QUERIES, 2);
        gpu->has_timed_instances = true;
    }
    stamp(gpu, commands, gpu->def.profile, GPU_STEP_QUERIES);
    for (gpu_flock* flock = gpu->flocks; flock; flock = flock->next) {
        flock->drawn_count = flock->is_awake ? flock->count : 0;
        if (flock->is_awake) {
            fill_instances(gpu, commands, flock, origin, fraction);
        }
    }
    stamp(gpu, commands, gpu->def.profile, GPU_STEP_QUERIES + 1);
    barrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, readers, reads);
    return TW_OK;
}
