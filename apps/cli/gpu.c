#include "gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(TW_HAS_VULKAN)
#include <tinderwild/vulkan.h>
#endif

static void warn_of_cpu(const char* cause, const char* subject) {
    fprintf(stderr, "tinderwild: warning: %s; %s on the CPU\n", cause, subject);
}

#if defined(TW_HAS_VULKAN)

struct gpu_flocks {
    tw_world* world;
    tw_gpu* device; /* null if there is none */
    tw_gpu_info info;
    tw__buffer added;    /* ids */
    tw__buffer examined; /* ids: all flocks of the world, as of the last look */
};

static bool has_id(const tw__buffer* ids, tw_id id) {
    for (size_t at = 0; at < ids->size; at += sizeof id) {
        if (memcmp(ids->bytes + at, &id, sizeof id) == 0) {
            return true;
        }
    }
    return false;
}

static void add_if_cosmetic(gpu_flocks* gpu, tw_id flock) {
    tw_flock_def def;
    tw_error error;
    if (tw_flock_get_def(gpu->world, flock, &def, sizeof def) < 0 || !def.cosmetic) {
        return;
    }
    if (tw_gpu_add_flock(gpu->device, flock, &error) < 0) {
        warn_of_cpu(error.message, "the flock stays");
    } else {
        tw__buffer_add(&gpu->added, &flock, sizeof flock);
    }
}

/* A timeline can create flocks at any step. */
static bool add_new_flocks(gpu_flocks* gpu) {
    uint32_t count = 0;
    tw__buffer now = {0};
    tw_object_list(gpu->world, "flock", 0, 0, NULL, &count);
    tw_id* ids = count > 0 ? tw__buffer_add(&now, NULL, count * sizeof *ids) : NULL;
    if (ids) {
        tw_object_list(gpu->world, "flock", 0, count, ids, &count);
    }
    const bool is_same = ids && now.size == gpu->examined.size && memcmp(ids, gpu->examined.bytes, now.size) == 0;
    for (uint32_t i = 0; ids && !is_same && i < count; i++) {
        if (!has_id(&gpu->examined, ids[i])) {
            add_if_cosmetic(gpu, ids[i]);
        }
    }
    tw__buffer_free(&gpu->examined);
    gpu->examined = now;
    return (!now.has_failed && !gpu->added.has_failed) || complain("out of memory");
}

gpu_flocks* gpu_begin(tw_world* world) {
    gpu_flocks* gpu = calloc(1, sizeof *gpu);
    tw_error error;
    if (!gpu) {
        complain("out of memory");
        return NULL;
    }
    gpu->world = world;
    if (tw_gpu_create(world, NULL, &gpu->device, &error) < 0) {
        warn_of_cpu(error.message, "all flocks stay");
        return gpu;
    }
    tw_gpu_get_info(gpu->device, &gpu->info, sizeof gpu->info);
    if (!add_new_flocks(gpu)) {
        gpu_destroy(gpu);
        return NULL;
    }
    return gpu;
}

bool gpu_after_step(gpu_flocks* gpu) {
    tw_error error;
    if (!gpu->device) {
        return true;
    }
    if (tw_gpu_run_steps(gpu->device, 1, &error) < 0) {
        return complain("%s", error.message);
    }
    return add_new_flocks(gpu);
}

bool gpu_finish(gpu_flocks* gpu) {
    if (gpu->device && gpu->added.size == 0) {
        warn_of_cpu("--gpu found no flock with `cosmetic: true` to take", "everything ran");
    }
    for (size_t at = 0; at < gpu->added.size; at += sizeof(tw_id)) {
        tw_id flock = 0;
        tw_error error;
        memcpy(&flock, gpu->added.bytes + at, sizeof flock);
        if (tw_gpu_remove_flock(gpu->device, flock, &error) < 0) {
            return complain("%s", error.message);
        }
    }
    return true;
}

const char* gpu_device_name(const gpu_flocks* gpu) {
    return gpu->device ? gpu->info.device_name : NULL;
}

void gpu_destroy(gpu_flocks* gpu) {
    if (gpu) {
        tw_gpu_destroy(gpu->device);
        tw__buffer_free(&gpu->added);
        tw__buffer_free(&gpu->examined);
        free(gpu);
    }
}

#else

struct gpu_flocks {
    char unused;
};

gpu_flocks* gpu_begin(tw_world* world) {
    static gpu_flocks none;
    (void)world;
    warn_of_cpu("this tool was built without Vulkan", "all flocks stay");
    return &none;
}

bool gpu_after_step(gpu_flocks* gpu) {
    return gpu != NULL;
}

bool gpu_finish(gpu_flocks* gpu) {
    return gpu != NULL;
}

const char* gpu_device_name(const gpu_flocks* gpu) {
    (void)gpu;
    return NULL;
}

void gpu_destroy(gpu_flocks* gpu) {
    (void)gpu;
}

#endif
