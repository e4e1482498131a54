#include "gpu/device.h"

#include <SDL_vulkan.h>

#include <stdio.h>

enum { MAX_EXTENSIONS = 16, MAX_DEVICES = 16, MAX_FAMILIES = 16 };

static const char driver_advice[] = "install your GPU's Vulkan driver, or mesa-vulkan-drivers to draw without a GPU";

void gpu_check(VkResult result, const char* call) {
    if (result < 0) {
        fail("Vulkan error %d in %s", (int)result, call);
    }
}

static VKAPI_ATTR VkBool32 VKAPI_CALL complain(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                               VkDebugUtilsMessageTypeFlagsEXT types,
                                               const VkDebugUtilsMessengerCallbackDataEXT* data, void* user) {
    (void)severity;
    (void)types;
    ((gpu_device*)user)->complaints++;
    fprintf(stderr, "validation: %s\n", data->pMessage);
    return VK_FALSE;
}

static void create_messenger(gpu_device* gpu) {
    const VkDebugUtilsMessengerCreateInfoEXT info = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                     .messageSeverity =
                                                         VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                                                         VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                     .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
                                                     .pfnUserCallback = complain,
                                                     .pUserData = gpu};
    const PFN_vkCreateDebugUtilsMessengerEXT create =
        (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(gpu->instance, "vkCreateDebugUtilsMessengerEXT");
    GPU_CHECK(create(gpu->instance, &info, NULL, &gpu->messenger));
}

static void create_instance(gpu_device* gpu, SDL_Window* window, bool validate) {
    const char* extensions[MAX_EXTENSIONS + 2];
    unsigned count = window != NULL ? MAX_EXTENSIONS : 0;
    if (window != NULL && !SDL_Vulkan_GetInstanceExtensions(window, &count, extensions)) {
        fail("the window cannot use Vulkan: %s", SDL_GetError());
    }
    if (validate) {
        extensions[count++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
        extensions[count++] = VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME;
    }
    const char* const layer = "VK_LAYER_KHRONOS_validation";
    const VkValidationFeatureEnableEXT hazards = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT features = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                              .enabledValidationFeatureCount = 1,
                                              .pEnabledValidationFeatures = &hazards};
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .pApplicationName = "tinderwild-view",
                                           .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pNext = validate ? &features : NULL,
                                       .pApplicationInfo = &application,
                                       .enabledLayerCount = validate ? 1 : 0,
                                       .ppEnabledLayerNames = &layer,
                                       .enabledExtensionCount = count,
                                       .ppEnabledExtensionNames = extensions};
    const VkResult result = vkCreateInstance(&info, NULL, &gpu->instance);
    if (result == VK_ERROR_LAYER_NOT_PRESENT) {
        fail("--validate needs the Vulkan validation layers: install vulkan-validationlayers");
    }
    if (result != VK_SUCCESS) {
        fail("Vulkan 1.1 is not available: %s", driver_advice);
    }
    if (validate) {
        create_messenger(gpu);
    }
}

static bool find_family(const gpu_device* gpu, VkPhysicalDevice physical, uint32_t* out_family) {
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[MAX_FAMILIES];
    uint32_t count = MAX_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    for (uint32_t family = 0; family < count; family++) {
        VkBool32 presents = VK_TRUE;
        if (gpu->surface != VK_NULL_HANDLE) {
            GPU_CHECK(vkGetPhysicalDeviceSurfaceSupportKHR(physical, family, gpu->surface, &presents));
        }
        if (presents && (families[family].queueFlags & needed) == needed) {
            *out_family = family;
            return true;
        }
    }
    return false;
}

static int rank_of(VkPhysicalDeviceType type) {
    if (type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) {
        return 3;
    }
    return type == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 2;
}

static void choose_device(gpu_device* gpu) {
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    if (vkEnumeratePhysicalDevices(gpu->instance, &count, devices) < 0) {
        count = 0;
    }
    int best = 0;
    for (uint32_t index = 0; index < count; index++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(devices[index], &properties);
        if (properties.apiVersion >= VK_API_VERSION_1_1 && rank_of(properties.deviceType) > best &&
            find_family(gpu, devices[index], &gpu->family)) {
            best = rank_of(properties.deviceType);
            gpu->physical = devices[index];
            gpu->properties = properties;
        }
    }
    if (best == 0) {
        fail("no Vulkan 1.1 device can draw here: %s", driver_advice);
    }
}

static void create_device(gpu_device* gpu) {
    const float priority = 1.0f;
    const char* const extension = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = gpu->family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .enabledExtensionCount = gpu->surface != VK_NULL_HANDLE ? 1 : 0,
                                     .ppEnabledExtensionNames = &extension};
    GPU_CHECK(vkCreateDevice(gpu->physical, &info, NULL, &gpu->handle));
    vkGetDeviceQueue(gpu->handle, gpu->family, 0, &gpu->queue);
}

static void create_commands(gpu_device* gpu) {
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = gpu->family};
    GPU_CHECK(vkCreateCommandPool(gpu->handle, &pool, NULL, &gpu->pool));
    const VkCommandBufferAllocateInfo buffer = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = gpu->pool, .commandBufferCount = 1};
    GPU_CHECK(vkAllocateCommandBuffers(gpu->handle, &buffer, &gpu->commands));
}

void gpu_open(gpu_device* gpu, SDL_Window* window, bool validate) {
    *gpu = (gpu_device){0};
    create_instance(gpu, window, validate);
    if (window != NULL && !SDL_Vulkan_CreateSurface(window, gpu->instance, &gpu->surface)) {
        fail("the window cannot use Vulkan: %s", SDL_GetError());
    }
    choose_device(gpu);
    create_device(gpu);
    create_commands(gpu);
}

void gpu_close(gpu_device* gpu) {
    vkDestroyCommandPool(gpu->handle, gpu->pool, NULL);
    vkDestroyDevice(gpu->handle, NULL);
    if (gpu->surface != VK_NULL_HANDLE) {
        vkDestroySurfaceKHR(gpu->instance, gpu->surface, NULL);
    }
    if (gpu->messenger != VK_NULL_HANDLE) {
        const PFN_vkDestroyDebugUtilsMessengerEXT destroy = (PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
            gpu->instance, "vkDestroyDebugUtilsMessengerEXT");
        destroy(gpu->instance, gpu->messenger, NULL);
    }
    vkDestroyInstance(gpu->instance, NULL);
}

void gpu_begin(gpu_device* gpu) {
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    GPU_CHECK(vkResetCommandPool(gpu->handle, gpu->pool, 0));
    GPU_CHECK(vkBeginCommandBuffer(gpu->commands, &info));
}

void gpu_barrier(gpu_device* gpu) {
    const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0,
                         NULL);
}

void gpu_finish(gpu_device* gpu, VkSemaphore signal) {
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &gpu->commands,
                                 .signalSemaphoreCount = signal != VK_NULL_HANDLE ? 1 : 0,
                                 .pSignalSemaphores = &signal};
    gpu_barrier(gpu);
    GPU_CHECK(vkEndCommandBuffer(gpu->commands));
    GPU_CHECK(vkQueueSubmit(gpu->queue, 1, &submit, VK_NULL_HANDLE));
    GPU_CHECK(vkQueueWaitIdle(gpu->queue));
}
