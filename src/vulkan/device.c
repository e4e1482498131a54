/* The device, and the command buffer of the calls that wait. */
#include "vulkan/gpu.h"

enum { MOST_DEVICES = 32, MOST_FAMILIES = 32 };

static uint32_t list_families(VkPhysicalDevice device, VkQueueFamilyProperties families[MOST_FAMILIES]) {
    uint32_t count = MOST_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families);
    return count;
}

/* Why a device will not do, or null. */
static const char* flaw_of(const VkPhysicalDeviceProperties* properties) {
    if (properties->apiVersion < VK_API_VERSION_1_1) {
        return "it is older than Vulkan 1.1";
    }
    if (properties->limits.maxPerStageDescriptorStorageBuffers < GPU_BINDINGS - 1) {
        return "it cannot bind 8 storage buffers to a shader";
    }
    return NULL;
}

/* 0 for one that will not do. */
static uint32_t rank_device(VkPhysicalDevice device, uint32_t* out_family) {
    VkPhysicalDeviceProperties properties;
    VkQueueFamilyProperties families[MOST_FAMILIES];
    vkGetPhysicalDeviceProperties(device, &properties);
    const uint32_t count = list_families(device, families);
    *out_family = 0;
    while (*out_family < count && !(families[*out_family].queueFlags & VK_QUEUE_COMPUTE_BIT)) {
        ++*out_family;
    }
    if (*out_family == count || flaw_of(&properties)) {
        return 0;
    }
    if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) {
        return 1;
    }
    return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3 : 2;
}

static tw_result choose_device(tw_gpu* gpu, tw_error* error) {
    VkPhysicalDevice devices[MOST_DEVICES];
    uint32_t count = MOST_DEVICES;
    if (vkEnumeratePhysicalDevices(gpu->instance, &count, devices) < 0) {
        count = 0;
    }
    uint32_t best = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t family = 0;
        const uint32_t rank = rank_device(devices[i], &family);
        if (rank > best) {
            best = rank;
            gpu->def.physical_device = devices[i];
            gpu->def.queue_family = family;
        }
    }
    return best > 0 ? TW_OK : tw__gpu_fail(error, TW_ERROR_UNSUPPORTED, "no device has Vulkan 1.1 compute");
}

static tw_result make_device(tw_gpu* gpu, tw_error* error) {
    const VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .pEngineName = "Tinderwild",
        .apiVersion = VK_API_VERSION_1_1,
    };
    const VkInstanceCreateInfo instance_info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &application,
    };
    VkInstance instance = VK_NULL_HANDLE;
    GPU_TRY(tw__gpu_check(vkCreateInstance(&instance_info, NULL, &instance), "starting", error));
    gpu->instance = instance;
    GPU_TRY(choose_device(gpu, error));

    const float priority = 1;
    const VkDeviceQueueCreateInfo queue_info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = gpu->def.queue_family,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    const VkDeviceCreateInfo device_info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue_info,
    };
    VkDevice device = VK_NULL_HANDLE;
    GPU_TRY(tw__gpu_check(vkCreateDevice(gpu->def.physical_device, &device_info, NULL, &device), "opening a device",
                          error));
    gpu->def.device = device;
    vkGetDeviceQueue(device, gpu->def.queue_family, 0, &gpu->def.queue);
    return TW_OK;
}

static tw_result examine_device(tw_gpu* gpu, tw_error* error) {
    VkQueueFamilyProperties families[MOST_FAMILIES];
    const uint32_t family = gpu->def.queue_family;
    vkGetPhysicalDeviceProperties(gpu->def.physical_device, &gpu->properties);
    const char* name = gpu->properties.deviceName;
    if (flaw_of(&gpu->properties)) {
        return tw__gpu_fail(error, TW_ERROR_UNSUPPORTED, "%s cannot step flocks: %s", name, flaw_of(&gpu->properties));
    }
    if (family >= list_families(gpu->def.physical_device, families) ||
        !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT)) {
        return tw__gpu_fail(error, TW_ERROR_UNSUPPORTED, "%s has no queue family %u with compute", name, family);
    }
    gpu->family = families[family];
    if (gpu->def.profile && gpu->family.timestampValidBits == 0) {
        return tw__gpu_fail(error, TW_ERROR_UNSUPPORTED, "the queue of %s has no timestamps; set profile to 0", name);
    }
    return TW_OK;
}

static tw_result make_commands(tw_gpu* gpu, tw_error* error) {
    const char* doing = "making a command buffer";
    const VkCommandPoolCreateInfo pool_info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .queueFamilyIndex = gpu->def.queue_family,
    };
    GPU_TRY(tw__gpu_check(vkCreateCommandPool(gpu->def.device, &pool_info, NULL, &gpu->command_pool), doing, error));
    const VkCommandBufferAllocateInfo buffer_info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = gpu->command_pool,
        .commandBufferCount = 1,
    };
    return tw__gpu_check(vkAllocateCommandBuffers(gpu->def.device, &buffer_info, &gpu->commands), doing, error);
}

tw_result tw__gpu_open_device(tw_gpu* gpu, tw_error* error) {
    GPU_TRY(gpu->def.device ? TW_OK : make_device(gpu, error));
    GPU_TRY(examine_device(gpu, error));
    GPU_TRY(make_commands(gpu, error));
    if (!gpu->def.profile) {
        return TW_OK;
    }
    const VkQueryPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = VK_QUERY_TYPE_TIMESTAMP,
        .queryCount = GPU_QUERIES,
    };
    return tw__gpu_check(vkCreateQueryPool(gpu->def.device, &info, NULL, &gpu->queries), "making timestamps", error);
}

void tw__gpu_close_device(tw_gpu* gpu) {
    if (gpu->def.device) {
        vkDestroyQueryPool(gpu->def.device, gpu->queries, NULL);
        vkDestroyCommandPool(gpu->def.device, gpu->command_pool, NULL);
    }
    if (gpu->instance) {
        vkDestroyDevice(gpu->def.device, NULL);
        vkDestroyInstance(gpu->instance, NULL);
    }
}

tw_result tw__gpu_begin_commands(tw_gpu* gpu, tw_error* error) {
    const VkCommandBufferBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    };
    GPU_TRY(tw__gpu_check(vkResetCommandPool(gpu->def.device, gpu->command_pool, 0), "recording", error));
    return tw__gpu_check(vkBeginCommandBuffer(gpu->commands, &info), "recording", error);
}

tw_result tw__gpu_finish_commands(tw_gpu* gpu, tw_error* error) {
    const VkMemoryBarrier to_host = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_HOST_READ_BIT,
    };
    const VkSubmitInfo submission = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &gpu->commands,
    };
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0,
                         NULL, 0, NULL);
    GPU_TRY(tw__gpu_check(vkEndCommandBuffer(gpu->commands), "recording", error));
    GPU_TRY(tw__gpu_check(vkQueueSubmit(gpu->def.queue, 1, &submission, VK_NULL_HANDLE), "submitting", error));
    return tw__gpu_check(vkQueueWaitIdle(gpu->def.queue), "waiting for the queue", error);
}

void tw__gpu_barrier(VkCommandBuffer commands) {
    const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
    const VkAccessFlags writes = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
    const VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = writes,
        .dstAccessMask = writes | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT,
    };
    vkCmdPipelineBarrier(commands, stages, stages, 0, 1, &barrier, 0, NULL, 0, NULL);
}
