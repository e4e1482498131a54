#include "rig.h"

#include <stdio.h>

enum { EMPTY_WORLD = 7 /* a checkpoint's slot */ };

test_rig rig;

static VKAPI_ATTR VkBool32 VKAPI_CALL hear(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                           VkDebugUtilsMessageTypeFlagsEXT types,
                                           const VkDebugUtilsMessengerCallbackDataEXT* data, void* user) {
    (void)severity;
    (void)types;
    (void)user;
    fprintf(stderr, "%s\n", data->pMessage);
    rig.complaints++;
    return VK_FALSE;
}

static void open_instance(void) {
    const char* layer = "VK_LAYER_KHRONOS_validation";
    const char* extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    const VkValidationFeatureEnableEXT feature = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT features = {VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, NULL, 1, &feature, 0, NULL};
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo info = {
        VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, &features, 0, &application, 1, &layer, 2, extensions};
    if (vkCreateInstance(&info, NULL, &rig.instance) != VK_SUCCESS) {
        fail_msg("these tests need a Vulkan driver and the validation layers");
    }
    const VkDebugUtilsMessengerCreateInfoEXT listening = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = hear,
    };
    const PFN_vkCreateDebugUtilsMessengerEXT create =
        (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(rig.instance, "vkCreateDebugUtilsMessengerEXT");
    assert_int_equal(create(rig.instance, &listening, NULL, &rig.messenger), VK_SUCCESS);
}

static void open_device(void) {
    uint32_t count = 1;
    assert_ok(tw_gpu_def_init(&rig.def, sizeof rig.def));
    assert_true(vkEnumeratePhysicalDevices(rig.instance, &count, &rig.def.physical_device) >= 0 && count == 1);
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, 0, 1, &priority};
    const VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
    assert_int_equal(vkCreateDevice(rig.def.physical_device, &info, NULL, &rig.def.device), VK_SUCCESS);
    vkGetDeviceQueue(rig.def.device, 0, 0, &rig.def.queue);
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    assert_int_equal(vkCreateCommandPool(rig.def.device, &pool, NULL, &rig.pool), VK_SUCCESS);
}

int open_rig(void** state) {
    (void)state;
    open_instance();
    open_device();
    rig.def.profile = 1;
    rig.world = make_world(GROUND_SIZE);
    assert_ok(tw_checkpoint_save(rig.world, EMPTY_WORLD));
    assert_ok(tw_gpu_create(rig.world, &rig.def, &rig.gpu, NULL));
    return 0;
}

int reset_rig(void** state) {
    (void)state;
    tw_id flocks[16];
    uint32_t count = 0;
    assert_ok(tw_object_list(rig.world, "flock", 0, 16, flocks, &count));
    for (uint32_t i = 0; i < count; i++) {
        tw_gpu_remove_flock(rig.gpu, flocks[i], NULL);
    }
    assert_ok(tw_checkpoint_restore(rig.world, EMPTY_WORLD));
    const uint32_t complaints = rig.complaints;
    rig.complaints = 0;
    return complaints > 0;
}

/* The layers report what has leaked when the device goes. cmocka ignores this fixture's result, so it exits. */
int close_rig(void** state) {
    (void)state;
    if (!rig.gpu) {
        return 1;
    }
    tw_gpu_destroy(rig.gpu);
    tw_world_destroy(rig.world);
    vkDestroyCommandPool(rig.def.device, rig.pool, NULL);
    vkDestroyDevice(rig.def.device, NULL);
    const PFN_vkDestroyDebugUtilsMessengerEXT destroy =
        (PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(rig.instance, "vkDestroyDebugUtilsMessengerEXT");
    destroy(rig.instance, rig.messenger, NULL);
    vkDestroyInstance(rig.instance, NULL);
    if (rig.complaints > 0) {
        exit(EXIT_FAILURE);
    }
    return 0;
}

void load_into_rig(tw_world* other) {
    static uint8_t bytes[1 << 20];
    uint64_t size = 0;
    assert_ok(tw_snapshot_save(other, bytes, sizeof bytes, &size));
    assert_ok(tw_snapshot_load(rig.world, bytes, size));
    tw_world_destroy(other);
}

tw_flock_def cosmetic_flock(uint32_t kind, uint32_t count, double height) {
    tw_flock_def def = flock_of(kind, count);
    def.cosmetic = 1;
    memcpy(def.home, (double[]){GROUND_SIZE / 2.0, height, GROUND_SIZE / 2.0}, sizeof def.home);
    def.spawn_radius = 5;
    return def;
}

tw_id add_route(tw_id flock, uint32_t mode, float share, const double* points, uint32_t count) {
    tw_route_def def;
    tw_id id = 0;
    assert_ok(tw_route_def_init(&def, sizeof def));
    def.flock = flock;
    def.mode = mode;
    def.share = share;
    assert_ok(tw_route_create(rig.world, &def, &id));
    assert_ok(tw_route_set_points(rig.world, id, points, count));
    return id;
}

void add_to_gpu(tw_id flock) {
    tw_error error;
    if (tw_gpu_add_flock(rig.gpu, flock, &error) != TW_OK) {
        fail_msg("%s", error.message);
    }
}

void run_on_gpu(uint32_t steps) {
    for (uint32_t i = 0; i < steps; i++) {
        assert_ok(tw_world_step(rig.world));
        assert_ok(tw_gpu_run_steps(rig.gpu, 1, NULL));
    }
}

school take_from_gpu(tw_id flock, int slot) {
    assert_ok(tw_gpu_remove_flock(rig.gpu, flock, NULL));
    return read_school(rig.world, flock, slot);
}
