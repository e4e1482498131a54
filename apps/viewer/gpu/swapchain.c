#include "gpu/swapchain.h"

#include <stdlib.h>

enum { MAX_FORMATS = 64 };

/* The image is already encoded for the screen, so an sRGB format would encode it twice. */
static VkSurfaceFormatKHR choose_format(const gpu_device* gpu) {
    VkSurfaceFormatKHR formats[MAX_FORMATS];
    uint32_t count = MAX_FORMATS;
    GPU_CHECK(vkGetPhysicalDeviceSurfaceFormatsKHR(gpu->physical, gpu->surface, &count, formats));
    for (uint32_t index = 0; index < count; index++) {
        if (formats[index].format == VK_FORMAT_B8G8R8A8_UNORM || formats[index].format == VK_FORMAT_R8G8B8A8_UNORM) {
            return formats[index];
        }
    }
    return formats[0];
}

static void create_signals(gpu_device* gpu, gpu_swapchain* swapchain) {
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    const VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    GPU_CHECK(vkCreateFence(gpu->handle, &fence, NULL, &swapchain->acquired));
    ARRAY_RESIZE(swapchain->copied, swapchain->images.count);
    for (uint32_t index = 0; index < swapchain->copied.count; index++) {
        GPU_CHECK(vkCreateSemaphore(gpu->handle, &semaphore, NULL, &swapchain->copied.items[index]));
    }
}

/* Leaves the handle null while the window has no area. */
static void create(gpu_device* gpu, gpu_swapchain* swapchain, VkExtent2D asked) {
    gpu_swapchain_destroy(gpu, swapchain);
    const VkSurfaceFormatKHR format = choose_format(gpu);
    VkSurfaceCapabilitiesKHR limits;
    GPU_CHECK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu->physical, gpu->surface, &limits));
    swapchain->asked = asked;
    swapchain->extent = limits.currentExtent.width == UINT32_MAX ? asked : limits.currentExtent;
    if (swapchain->extent.width == 0 || swapchain->extent.height == 0) {
        return;
    }
    const VkSwapchainCreateInfoKHR info = {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                           .surface = gpu->surface,
                                           .minImageCount = limits.minImageCount,
                                           .imageFormat = format.format,
                                           .imageColorSpace = format.colorSpace,
                                           .imageExtent = swapchain->extent,
                                           .imageArrayLayers = 1,
                                           .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                           .preTransform = limits.currentTransform,
                                           .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                           .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                                           .clipped = VK_TRUE};
    GPU_CHECK(vkCreateSwapchainKHR(gpu->handle, &info, NULL, &swapchain->handle));
    uint32_t count = 0;
    GPU_CHECK(vkGetSwapchainImagesKHR(gpu->handle, swapchain->handle, &count, NULL));
    ARRAY_RESIZE(swapchain->images, count);
    GPU_CHECK(vkGetSwapchainImagesKHR(gpu->handle, swapchain->handle, &count, swapchain->images.items));
    create_signals(gpu, swapchain);
}

static void copy_to_screen(gpu_device* gpu, const gpu_swapchain* swapchain, const gpu_image* image, uint32_t index) {
    VkImage screen = swapchain->images.items[index];
    const VkImageAspectFlags color = VK_IMAGE_ASPECT_COLOR_BIT;
    const VkImageBlit blit = {
        .srcSubresource = {color, 0, 0, 1},
        .srcOffsets[1] = {(int32_t)image->width, (int32_t)image->height, 1},
        .dstSubresource = {color, 0, 0, 1},
        .dstOffsets[1] = {(int32_t)swapchain->extent.width, (int32_t)swapchain->extent.height, 1}};
    gpu_begin(gpu);
    gpu_change_layout(gpu, screen, color, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdBlitImage(gpu->commands, image->handle, VK_IMAGE_LAYOUT_GENERAL, screen, VK_IMAGE_LAYOUT_GENERAL, 1, &blit,
                   VK_FILTER_NEAREST);
    gpu_change_layout(gpu, screen, color, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    gpu_finish(gpu, swapchain->copied.items[index]);
}

static VkResult show(gpu_device* gpu, gpu_swapchain* swapchain, const gpu_image* image) {
    uint32_t index = 0;
    const VkResult result =
        vkAcquireNextImageKHR(gpu->handle, swapchain->handle, UINT64_MAX, VK_NULL_HANDLE, swapchain->acquired, &index);
    if (result < 0) {
        return result;
    }
    GPU_CHECK(vkWaitForFences(gpu->handle, 1, &swapchain->acquired, VK_TRUE, UINT64_MAX));
    GPU_CHECK(vkResetFences(gpu->handle, 1, &swapchain->acquired));
    copy_to_screen(gpu, swapchain, image, index);
    const VkPresentInfoKHR present = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                      .waitSemaphoreCount = 1,
                                      .pWaitSemaphores = &swapchain->copied.items[index],
                                      .swapchainCount = 1,
                                      .pSwapchains = &swapchain->handle,
                                      .pImageIndices = &index};
    return vkQueuePresentKHR(gpu->queue, &present);
}

void gpu_present(gpu_device* gpu, gpu_swapchain* swapchain, const gpu_image* image) {
    if (swapchain->handle == VK_NULL_HANDLE || swapchain->asked.width != image->width ||
        swapchain->asked.height != image->height) {
        create(gpu, swapchain, (VkExtent2D){image->width, image->height});
    }
    if (swapchain->handle == VK_NULL_HANDLE) {
        return;
    }
    const VkResult result = show(gpu, swapchain, image);
    if (result == VK_ERROR_OUT_OF_DATE_KHR) {
        gpu_swapchain_destroy(gpu, swapchain);
    } else {
        gpu_check(result, "showing a frame");
    }
}

void gpu_swapchain_destroy(gpu_device* gpu, gpu_swapchain* swapchain) {
    GPU_CHECK(vkDeviceWaitIdle(gpu->handle));
    for (uint32_t index = 0; index < swapchain->copied.count; index++) {
        vkDestroySemaphore(gpu->handle, swapchain->copied.items[index], NULL);
    }
    vkDestroyFence(gpu->handle, swapchain->acquired, NULL);
    vkDestroySwapchainKHR(gpu->handle, swapchain->handle, NULL);
    free(swapchain->images.items);
    free(swapchain->copied.items);
    *swapchain = (gpu_swapchain){0};
}
