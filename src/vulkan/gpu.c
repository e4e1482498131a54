/* Creating and destroying a tw_gpu, and its messages and memory. */
#include "vulkan/gpu.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { ALIGNMENT = 8 };

tw_result tw__gpu_fail(tw_error* error, tw_result result, const char* format, ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
    return result;
}

tw_result tw__gpu_require(const void* pointer, const char* name, tw_error* error) {
    return pointer ? TW_OK : tw__gpu_fail(error, TW_ERROR_ARGUMENT, "%s is null", name);
}

tw_result tw__gpu_check(VkResult result, const char* doing, tw_error* error) {
    switch (result) {
    case VK_SUCCESS:
        return TW_OK;
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    case VK_ERROR_TOO_MANY_OBJECTS:
        return tw__gpu_fail(error, TW_ERROR_MEMORY, "Vulkan ran out of memory while %s", doing);
    case VK_ERROR_DEVICE_LOST:
        return tw__gpu_fail(error, TW_ERROR_STATE, "the Vulkan device was lost while %s", doing);
    case VK_ERROR_INCOMPATIBLE_DRIVER:
        return tw__gpu_fail(error, TW_ERROR_UNSUPPORTED, "no Vulkan 1.1 driver is installed");
    default:
        return tw__gpu_fail(error, TW_ERROR_UNSUPPORTED, "Vulkan failed with VkResult %d while %s", (int)result, doing);
    }
}

tw_result tw__gpu_check_world(const tw_gpu* gpu, tw_result result, tw_error* error) {
    if (result < 0 && error) {
        tw_world_get_error(gpu->world, error);
    }
    return result;
}

void* tw__gpu_allocate(const tw_gpu_def* def, uint64_t size) {
    if (size > SIZE_MAX) {
        return NULL;
    }
    void* memory = def->allocate ? def->allocate(size, ALIGNMENT, def->memory_user) : malloc((size_t)size);
    return memory ? memset(memory, 0, (size_t)size) : NULL;
}

void tw__gpu_free(const tw_gpu_def* def, void* memory, uint64_t size) {
    if (memory && def->free) {
        def->free(memory, size, def->memory_user);
    } else {
        free(memory);
    }
}

tw_result tw__gpu_give(const void* whole, size_t whole_size, void* out, uint32_t size) {
    if (!out || size == 0 || size > whole_size) {
        return TW_ERROR_ARGUMENT;
    }
    memcpy(out, whole, size);
    return TW_OK;
}

tw_result tw_gpu_def_init(tw_gpu_def* def, uint32_t size) {
    const tw_gpu_def defaults = {.struct_size = size};
    return size < sizeof defaults.struct_size ? TW_ERROR_ARGUMENT : tw__gpu_give(&defaults, sizeof defaults, def, size);
}

static tw_result take_def(const tw_gpu_def* given, tw_gpu_def* def, tw_error* error) {
    if (given && tw__gpu_give(given, sizeof *def, def, given->struct_size) < 0) {
        return tw__gpu_fail(error, TW_ERROR_ARGUMENT,
                            "struct_size is %u; fill the definition with tw_gpu_def_init first", given->struct_size);
    }
    if (!def->device != !def->physical_device || !def->device != !def->queue) {
        return tw__gpu_fail(error, TW_ERROR_ARGUMENT, "give all of physical_device, device and queue, or none of them");
    }
    if (!def->allocate != !def->free) {
        return tw__gpu_fail(error, TW_ERROR_ARGUMENT, "give both allocate and free, or neither");
    }
    return TW_OK;
}

static tw_result start(tw_gpu* gpu, tw_error* error) {
    GPU_TRY(tw__gpu_open_device(gpu, error));
    return tw__gpu_create_pipelines(gpu, error);
}

tw_result tw_gpu_create(tw_world* world, const tw_gpu_def* def, tw_gpu** out_gpu, tw_error* error) {
    tw_gpu_def whole = {.struct_size = sizeof whole};
    GPU_TRY(tw__gpu_require(out_gpu, "out_gpu", error));
    *out_gpu = NULL;
    GPU_TRY(tw__gpu_require(world, "world", error));
    GPU_TRY(take_def(def, &whole, error));
    tw_gpu* gpu = tw__gpu_allocate(&whole, sizeof *gpu);
    if (!gpu) {
        return tw__gpu_fail(error, TW_ERROR_MEMORY, "out of memory");
    }
    gpu->world = world;
    gpu->def = whole;
    const tw_result result = start(gpu, error);
    if (result < 0) {
        tw_gpu_destroy(gpu);
        return result;
    }
    *out_gpu = gpu;
    return TW_OK;
}

void tw_gpu_destroy(tw_gpu* gpu) {
    if (!gpu) {
        return;
    }
    if (gpu->def.device) {
        vkQueueWaitIdle(gpu->def.queue);
        tw__gpu_survey_flocks(gpu, NULL);
        while (gpu->flocks) {
            tw__gpu_drop_flock(gpu, gpu->flocks);
        }
        tw__gpu_destroy_pipelines(gpu);
    }
    tw__gpu_close_device(gpu);
    const tw_gpu_def def = gpu->def;
    tw__gpu_free(&def, gpu->columns, gpu->column_room * sizeof *gpu->columns);
    tw__gpu_free(&def, gpu, sizeof *gpu);
}

tw_result tw_gpu_get_info(const tw_gpu* gpu, tw_gpu_info* info, uint32_t size) {
    GPU_TRY(tw__gpu_require(gpu, "gpu", NULL));
    tw_gpu_info whole = {.is_software = gpu->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU};
    memcpy(whole.device_name, gpu->properties.deviceName, sizeof whole.device_name);
    for (const gpu_flock* flock = gpu->flocks; flock; flock = flock->next) {
        whole.device_bytes += flock->buffer.size;
        for (const gpu_ground_store* store = flock->ground.store; store; store = store->outgrown) {
            whole.device_bytes += store->buffer.size;
        }
        whole.flock_count++;
    }
    return tw__gpu_give(&whole, sizeof whole, info, size);
}
