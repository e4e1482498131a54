/* The calls for tools, which submit their own commands and wait: stepping, and reading instances and timestamps. */
#include "vulkan/gpu.h"

/* In the order of the timestamps. */
static const char* const phase_names[] = {"upload",  "keys",      "scan_cells", "scan_blocks",
                                          "scatter", "neighbors", "steer",      "instances"};

enum { PHASES = sizeof phase_names / sizeof *phase_names };

tw_result tw_gpu_run_steps(tw_gpu* gpu, uint32_t step_count, tw_error* error) {
    GPU_TRY(tw__gpu_require(gpu, "gpu", error));
    GPU_TRY(tw__gpu_begin_commands(gpu, error));
    GPU_TRY(tw_gpu_record_steps(gpu, gpu->commands, step_count, error));
    return tw__gpu_finish_commands(gpu, error);
}

/* Sets `out_count` and gives the result for a list, as base.h describes them. */
static tw_result open_page(uint32_t total, uint32_t first, uint32_t capacity, const void* items, uint32_t* out_count) {
    const uint32_t left = first < total ? total - first : 0;
    *out_count = items && capacity < left ? capacity : left;
    return *out_count < left ? TW_PARTIAL : TW_OK;
}

static tw_result copy_instances(tw_gpu* gpu, const gpu_flock* flock, uint32_t first, uint32_t count, uint8_t* out,
                                size_t stride, tw_error* error) {
    const size_t size = sizeof(tw_flock_instance);
    gpu_buffer staging;
    GPU_TRY(tw__gpu_create_buffer(gpu, count * size, true, &staging, error));
    const uint64_t offset = flock->parts[GPU_BINDING_INSTANCES].offset + first * size;
    const tw_result result = tw__gpu_copy(gpu, &flock->buffer, offset, staging.size, &staging, error);
    for (uint32_t i = 0; result == TW_OK && i < count; i++) {
        memcpy(out + i * stride, (const uint8_t*)staging.mapped + i * size, size);
    }
    tw__gpu_destroy_buffer(gpu, &staging);
    return result;
}

tw_result tw_gpu_read_instances(tw_gpu* gpu, tw_id flock, const double* origin, float fraction, uint32_t first,
                                uint32_t capacity, tw_flock_instance* instances, uint32_t stride, uint32_t* out_count,
                                tw_error* error) {
    gpu_flock* found = NULL;
    GPU_TRY(tw__gpu_require(out_count, "out_count", error));
    GPU_TRY(tw__gpu_require_flock(gpu, flock, &found, error));
    stride = stride ? stride : (uint32_t)sizeof *instances;
    if (stride < sizeof *instances) {
        return tw__gpu_fail(error, TW_ERROR_ARGUMENT, "stride is %u; it must be 0, or 32 or more", stride);
    }
    GPU_TRY(tw__gpu_begin_commands(gpu, error));
    GPU_TRY(tw_gpu_record_instances(gpu, gpu->commands, origin, fraction, error));
    GPU_TRY(tw__gpu_finish_commands(gpu, error));
    const tw_result result = open_page(found->drawn_count, first, capacity, instances, out_count);
    if (instances && *out_count > 0) {
        GPU_TRY(copy_instances(gpu, found, first, *out_count, (uint8_t*)instances, stride, error));
    }
    return result;
}

/* The seconds from each of `count` timestamps to the next. */
static tw_result read_intervals(const tw_gpu* gpu, uint32_t first, uint32_t count, double* seconds, tw_error* error) {
    uint64_t ticks[GPU_QUERIES];
    const VkResult result = vkGetQueryPoolResults(gpu->def.device, gpu->queries, first, count + 1, sizeof ticks, ticks,
                                                  sizeof *ticks, VK_QUERY_RESULT_64_BIT);
    if (result == VK_NOT_READY) {
        return tw__gpu_fail(error, TW_ERROR_STATE, "the commands that were recorded have not been submitted");
    }
    GPU_TRY(tw__gpu_check(result, "reading timestamps", error));
    const uint64_t valid = UINT64_MAX >> (64 - gpu->family.timestampValidBits);
    for (uint32_t i = 0; i < count; i++) {
        seconds[i] =
            (double)((ticks[i + 1] - ticks[i]) & valid) * (double)gpu->properties.limits.timestampPeriod * 1e-9;
    }
    return TW_OK;
}

tw_result tw_gpu_read_profile(tw_gpu* gpu, uint32_t first, uint32_t capacity, tw_phase_time* phase_times,
                              uint32_t phase_size, uint32_t* out_count, tw_error* error) {
    double seconds[PHASES] = {0};
    GPU_TRY(tw__gpu_require(gpu, "gpu", error));
    GPU_TRY(tw__gpu_require(out_count, "out_count", error));
    if (!gpu->def.profile) {
        return tw__gpu_fail(error, TW_ERROR_STATE, "there are no timestamps; set profile to 1 in the tw_gpu_def");
    }
    if (phase_times && (phase_size == 0 || phase_size > sizeof *phase_times)) {
        return tw__gpu_fail(error, TW_ERROR_ARGUMENT, "phase_size is %u; pass sizeof(tw_phase_time)", phase_size);
    }
    GPU_TRY(tw__gpu_check(vkQueueWaitIdle(gpu->def.queue), "waiting for the queue", error));
    GPU_TRY(gpu->has_timed_step ? read_intervals(gpu, 0, PHASES - 1, seconds, error) : TW_OK);
    GPU_TRY(gpu->has_timed_instances ? read_intervals(gpu, GPU_STEP_QUERIES, 1, seconds + PHASES - 1, error) : TW_OK);
    const tw_result result = open_page(PHASES, first, capacity, phase_times, out_count);
    for (uint32_t i = 0; phase_times && i < *out_count; i++) {
        tw_phase_time phase = {.seconds = seconds[first + i]};
        memcpy(phase.name, phase_names[first + i], strlen(phase_names[first + i]) + 1);
        memcpy((uint8_t*)phase_times + (size_t)i * phase_size, &phase, phase_size);
    }
    return result;
}
