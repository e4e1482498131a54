/* A Vulkan 1.1 device with one queue and one command buffer. Each submission is waited for, so whatever it used may be
 * rewritten or destroyed afterward. */
#ifndef VIEWER_DEVICE_H
#define VIEWER_DEVICE_H

#include "util.h"

#include <vulkan/vulkan.h>

typedef struct SDL_Window SDL_Window;

typedef struct gpu_device {
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkSurfaceKHR surface; /* null without a window */
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkDevice handle;
    uint32_t family;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
    uint32_t complaints; /* warnings and errors of the validation layers */
} gpu_device;

/* Ends the program if a Vulkan call failed. */
#define GPU_CHECK(call) gpu_check(call, #call)
void gpu_check(VkResult result, const char* call);

/* Opens the fastest device that can draw to the window, which may be null. The struct must not move afterward. */
void gpu_open(gpu_device* gpu, SDL_Window* window, bool validate);
void gpu_close(gpu_device* gpu);

void gpu_begin(gpu_device* gpu);

/* Makes all that was recorded so far visible to all that follows, and to the host. */
void gpu_barrier(gpu_device* gpu);

/* Runs the commands and waits for them. `signal` may be null. */
void gpu_finish(gpu_device* gpu, VkSemaphore signal);

#endif
