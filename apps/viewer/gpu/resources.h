/* Buffers that the host can write, and images. Every image stays in the general layout, so gpu_barrier is all that
 * separates one use from the next. */
#ifndef VIEWER_RESOURCES_H
#define VIEWER_RESOURCES_H

#include "gpu/device.h"

/* Empty when zeroed. */
typedef struct gpu_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    void* bytes;
    size_t capacity;
} gpu_buffer;

typedef struct gpu_image {
    VkImage handle;
    VkDeviceMemory memory;
    VkImageView view;   /* every level, for sampling */
    VkImageView target; /* the first level, for drawing */
    uint32_t width;
    uint32_t height;
    uint32_t levels;
} gpu_image;

/* Makes the buffer hold at least `size` bytes. Growing drops its contents. */
void gpu_buffer_reserve(gpu_device* gpu, gpu_buffer* buffer, size_t size);
void gpu_buffer_fill(gpu_device* gpu, gpu_buffer* buffer, const void* bytes, size_t size);
void gpu_buffer_destroy(gpu_device* gpu, gpu_buffer* buffer);

/* Replaces the image with one of at most `levels` levels. It records a command, as do the three that follow. */
void gpu_image_create(gpu_device* gpu, gpu_image* image, VkFormat format, uint32_t width, uint32_t height,
                      uint32_t levels);
void gpu_image_write(gpu_device* gpu, const gpu_image* image, const gpu_buffer* source);
void gpu_image_read(gpu_device* gpu, const gpu_image* image, const gpu_buffer* destination);

/* Fills each smaller level from the one before. */
void gpu_image_shrink(gpu_device* gpu, const gpu_image* image);
void gpu_image_destroy(gpu_device* gpu, gpu_image* image);

/* Records a change of layout for the whole of any image. */
void gpu_change_layout(gpu_device* gpu, VkImage image, VkImageAspectFlags aspect, VkImageLayout from, VkImageLayout to);

VkShaderModule gpu_shader_create(gpu_device* gpu, const uint32_t* code, size_t size);

#endif
