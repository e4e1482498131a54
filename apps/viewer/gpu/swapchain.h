/* Shows finished images in the window. */
#ifndef VIEWER_SWAPCHAIN_H
#define VIEWER_SWAPCHAIN_H

#include "gpu/resources.h"

/* Empty when zeroed: it is made on first use, and again whenever the window changes. */
typedef struct gpu_swapchain {
    VkSwapchainKHR handle;
    VkExtent2D extent;
    VkExtent2D asked; /* the size of the images that it was made to show */
    VkFence acquired;
    ARRAY(VkImage) images;
    ARRAY(VkSemaphore) copied; /* one for each image */
} gpu_swapchain;

void gpu_present(gpu_device* gpu, gpu_swapchain* swapchain, const gpu_image* image);
void gpu_swapchain_destroy(gpu_device* gpu, gpu_swapchain* swapchain);

#endif
