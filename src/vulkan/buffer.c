/* Buffers, each with memory of its own. A flock has two, however many members it has. */
#include "vulkan/gpu.h"

/* The first type with all of `wanted`, or else the first with all of `needed`, which Vulkan promises. */
static uint32_t memory_type(const tw_gpu* gpu, uint32_t allowed, VkMemoryPropertyFlags needed,
                            VkMemoryPropertyFlags wanted) {
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(gpu->def.physical_device, &memory);
    uint32_t found = UINT32_MAX;
    for (uint32_t i = 0; i < memory.memoryTypeCount; i++) {
        const VkMemoryPropertyFlags flags = memory.memoryTypes[i].propertyFlags;
        if (!(allowed >> i & 1) || (flags & needed) != needed) {
            continue;
        }
        if ((flags & wanted) == wanted) {
            return i;
        }
        found = found < i ? found : i;
    }
    return found;
}

static tw_result build(const tw_gpu* gpu, bool is_staging, gpu_buffer* buffer, tw_error* error) {
    const char* doing = "making a buffer";
    const VkBufferUsageFlags copies = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    const VkBufferUsageFlags shaders =
        VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
    const VkBufferCreateInfo buffer_info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = buffer->size,
        .usage = is_staging ? copies : copies | shaders,
    };
    VkDevice device = gpu->def.device;
    GPU_TRY(tw__gpu_check(vkCreateBuffer(device, &buffer_info, NULL, &buffer->handle), doing, error));

    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, buffer->handle, &needs);
    const VkMemoryPropertyFlags mappable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkMemoryAllocateInfo memory_info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = needs.size,
        .memoryTypeIndex = is_staging
                               ? memory_type(gpu, needs.memoryTypeBits, mappable, VK_MEMORY_PROPERTY_HOST_CACHED_BIT)
                               : memory_type(gpu, needs.memoryTypeBits, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT),
    };
    GPU_TRY(tw__gpu_check(vkAllocateMemory(device, &memory_info, NULL, &buffer->memory), doing, error));
    GPU_TRY(tw__gpu_check(vkBindBufferMemory(device, buffer->handle, buffer->memory, 0), doing, error));
    if (!is_staging) {
        return TW_OK;
    }
    return tw__gpu_check(vkMapMemory(device, buffer->memory, 0, VK_WHOLE_SIZE, 0, &buffer->mapped), doing, error);
}

tw_result tw__gpu_create_buffer(const tw_gpu* gpu, uint64_t size, bool is_staging, gpu_buffer* buffer,
                                tw_error* error) {
    *buffer = (gpu_buffer){.size = size};
    const tw_result result = build(gpu, is_staging, buffer, error);
    if (result < 0) {
        tw__gpu_destroy_buffer(gpu, buffer);
    }
    return result;
}

void tw__gpu_destroy_buffer(const tw_gpu* gpu, gpu_buffer* buffer) {
    vkDestroyBuffer(gpu->def.device, buffer->handle, NULL);
    vkFreeMemory(gpu->def.device, buffer->memory, NULL);
    *buffer = (gpu_buffer){.size = 0};
}

void tw__gpu_update_buffer(VkCommandBuffer commands, const gpu_buffer* buffer, uint64_t offset, const void* bytes,
                           uint64_t size) {
    for (uint64_t done = 0; done < size; done += GPU_PIECE) {
        const uint64_t piece = size - done < GPU_PIECE ? size - done : GPU_PIECE;
        vkCmdUpdateBuffer(commands, buffer->handle, offset + done, piece, (const uint8_t*)bytes + done);
    }
}

tw_result tw__gpu_copy(tw_gpu* gpu, const gpu_buffer* from, uint64_t offset, uint64_t size, const gpu_buffer* to,
                       tw_error* error) {
    const VkBufferCopy region = {.srcOffset = offset, .size = size};
    GPU_TRY(tw__gpu_begin_commands(gpu, error));
    tw__gpu_barrier(gpu->commands);
    vkCmdCopyBuffer(gpu->commands, from->handle, to->handle, 1, &region);
    tw__gpu_barrier(gpu->commands);
    return tw__gpu_finish_commands(gpu, error);
}
