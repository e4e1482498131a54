#include "gpu/resources.h"

#include <string.h>

static bool find_memory(const gpu_device* gpu, uint32_t allowed, VkMemoryPropertyFlags flags, uint32_t* out_kind) {
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &kinds);
    for (uint32_t kind = 0; kind < kinds.memoryTypeCount; kind++) {
        if ((allowed >> kind & 1) && (kinds.memoryTypes[kind].propertyFlags & flags) == flags) {
            *out_kind = kind;
            return true;
        }
    }
    return false;
}

static VkDeviceMemory allocate_memory(gpu_device* gpu, const VkMemoryRequirements* needs, VkMemoryPropertyFlags needed,
                                      VkMemoryPropertyFlags welcome) {
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs->size};
    if (!find_memory(gpu, needs->memoryTypeBits, needed | welcome, &info.memoryTypeIndex) &&
        !find_memory(gpu, needs->memoryTypeBits, needed, &info.memoryTypeIndex)) {
        fail("the device has no suitable memory");
    }
    VkDeviceMemory memory;
    GPU_CHECK(vkAllocateMemory(gpu->handle, &info, NULL, &memory));
    return memory;
}

void gpu_buffer_reserve(gpu_device* gpu, gpu_buffer* buffer, size_t size) {
    if (buffer->handle != VK_NULL_HANDLE && size <= buffer->capacity) {
        return;
    }
    gpu_buffer_destroy(gpu, buffer);
    buffer->capacity = size + size / 4 + 256;
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = buffer->capacity,
                                     .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                              VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                              VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT};
    GPU_CHECK(vkCreateBuffer(gpu->handle, &info, NULL, &buffer->handle));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu->handle, buffer->handle, &needs);
    /* Pictures are read back from such a buffer, and reading memory that is not cached is very slow. */
    buffer->memory =
        allocate_memory(gpu, &needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                        VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    GPU_CHECK(vkBindBufferMemory(gpu->handle, buffer->handle, buffer->memory, 0));
    GPU_CHECK(vkMapMemory(gpu->handle, buffer->memory, 0, VK_WHOLE_SIZE, 0, &buffer->bytes));
}

void gpu_buffer_fill(gpu_device* gpu, gpu_buffer* buffer, const void* bytes, size_t size) {
    gpu_buffer_reserve(gpu, buffer, size);
    if (size > 0) {
        memcpy(buffer->bytes, bytes, size);
    }
}

void gpu_buffer_destroy(gpu_device* gpu, gpu_buffer* buffer) {
    vkDestroyBuffer(gpu->handle, buffer->handle, NULL);
    vkFreeMemory(gpu->handle, buffer->memory, NULL);
    *buffer = (gpu_buffer){0};
}

void gpu_change_layout(gpu_device* gpu, VkImage image, VkImageAspectFlags aspect, VkImageLayout from,
                       VkImageLayout to) {
    const VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                          .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                          .oldLayout = from,
                                          .newLayout = to,
                                          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .image = image,
                                          .subresourceRange = {aspect, 0, VK_REMAINING_MIP_LEVELS, 0, 1}};
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0,
                         NULL, 0, NULL, 1, &barrier);
}

static VkImageView create_view(gpu_device* gpu, VkImage image, VkFormat format, VkImageAspectFlags aspect,
                               uint32_t levels) {
    const VkImageViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = image,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = format,
                                        .subresourceRange = {aspect, 0, levels, 0, 1}};
    VkImageView view;
    GPU_CHECK(vkCreateImageView(gpu->handle, &info, NULL, &view));
    return view;
}

void gpu_image_create(gpu_device* gpu, gpu_image* image, VkFormat format, uint32_t width, uint32_t height,
                      uint32_t levels) {
    gpu_image_destroy(gpu, image);
    while (levels > 1 && (width | height) >> (levels - 1) == 0) {
        levels--;
    }
    *image = (gpu_image){.width = width, .height = height, .levels = levels};
    const bool depth = format == VK_FORMAT_D32_SFLOAT || format == VK_FORMAT_D16_UNORM;
    const VkImageUsageFlags color_uses =
        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .imageType = VK_IMAGE_TYPE_2D,
                                    .format = format,
                                    .extent = {width, height, 1},
                                    .mipLevels = levels,
                                    .arrayLayers = 1,
                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                    .usage = VK_IMAGE_USAGE_SAMPLED_BIT |
                                             (depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : color_uses)};
    GPU_CHECK(vkCreateImage(gpu->handle, &info, NULL, &image->handle));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu->handle, image->handle, &needs);
    image->memory = allocate_memory(gpu, &needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    GPU_CHECK(vkBindImageMemory(gpu->handle, image->handle, image->memory, 0));

    const VkImageAspectFlags aspect = depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    image->view = create_view(gpu, image->handle, format, aspect, levels);
    image->target = create_view(gpu, image->handle, format, aspect, 1);
    gpu_change_layout(gpu, image->handle, aspect, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
}

static VkBufferImageCopy whole_of(const gpu_image* image) {
    return (VkBufferImageCopy){.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                               .imageExtent = {image->width, image->height, 1}};
}

void gpu_image_write(gpu_device* gpu, const gpu_image* image, const gpu_buffer* source) {
    const VkBufferImageCopy region = whole_of(image);
    vkCmdCopyBufferToImage(gpu->commands, source->handle, image->handle, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
}

void gpu_image_read(gpu_device* gpu, const gpu_image* image, const gpu_buffer* destination) {
    const VkBufferImageCopy region = whole_of(image);
    vkCmdCopyImageToBuffer(gpu->commands, image->handle, VK_IMAGE_LAYOUT_GENERAL, destination->handle, 1, &region);
}

static VkOffset3D corner_of(const gpu_image* image, uint32_t level) {
    const uint32_t width = image->width >> level;
    const uint32_t height = image->height >> level;
    return (VkOffset3D){width > 0 ? (int32_t)width : 1, height > 0 ? (int32_t)height : 1, 1};
}

void gpu_image_shrink(gpu_device* gpu, const gpu_image* image) {
    for (uint32_t level = 1; level < image->levels; level++) {
        const VkImageBlit blit = {.srcSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level - 1, 0, 1},
                                  .srcOffsets[1] = corner_of(image, level - 1),
                                  .dstSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
                                  .dstOffsets[1] = corner_of(image, level)};
        gpu_barrier(gpu);
        vkCmdBlitImage(gpu->commands, image->handle, VK_IMAGE_LAYOUT_GENERAL, image->handle, VK_IMAGE_LAYOUT_GENERAL, 1,
                       &blit, VK_FILTER_LINEAR);
    }
}

void gpu_image_destroy(gpu_device* gpu, gpu_image* image) {
    vkDestroyImageView(gpu->handle, image->view, NULL);
    vkDestroyImageView(gpu->handle, image->target, NULL);
    vkDestroyImage(gpu->handle, image->handle, NULL);
    vkFreeMemory(gpu->handle, image->memory, NULL);
    *image = (gpu_image){0};
}

VkShaderModule gpu_shader_create(gpu_device* gpu, const uint32_t* code, size_t size) {
    const VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code};
    VkShaderModule module;
    GPU_CHECK(vkCreateShaderModule(gpu->handle, &info, NULL, &module));
    return module;
}
