/* The state of tinderwild-vulkan, and what its files share. It knows the world through the public API alone. */
#ifndef TW_VULKAN_GPU_H
#define TW_VULKAN_GPU_H

#include "vulkan/layout.h"

#include <tinderwild/tinderwild.h>
#include <tinderwild/vulkan.h>

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define GPU_TRY(call)                   \
    do {                                \
        const tw_result tried = (call); \
        if (tried < 0) {                \
            return tried;               \
        }                               \
    } while (0)

#define GPU_WORLD_REACH 1e5 /* m, the farthest that anything is from the world's origin along an axis */
#define GPU_PI 3.14159265358979323846

/* In the order in which they run. */
typedef enum gpu_kernel {
    GPU_KEYS,
    GPU_SCAN_CELLS,
    GPU_SCAN_BLOCKS,
    GPU_SCATTER,
    GPU_NEIGHBORS,
    GPU_STEER,
    GPU_INSTANCES,
    GPU_STEER_ON_GROUND, /* takes the place of GPU_STEER where there are hills, walls or flames */
    GPU_KERNELS
} gpu_kernel;

/* A step has a timestamp at its start, after its upload and after each kernel. Instances have one on either side. */
enum { GPU_STEP_QUERIES = GPU_STEER + 3, GPU_QUERIES = GPU_STEP_QUERIES + 2 };

typedef struct gpu_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    uint64_t size;
    void* mapped; /* null unless it is for staging */
} gpu_buffer;

/* A rectangle of a grid on the ground. Each pair is for x and z. */
typedef struct gpu_window {
    double corner[2]; /* m in the world */
    double spacing[2];
    uint32_t first[2];
    uint32_t count[2]; /* 0 if there is nothing to look at */
} gpu_window;

typedef struct gpu_ground {
    gpu_buffer buffer;
    gpu_window terrain;
    gpu_window cells;
    gpu_window hazard;
    uint64_t next_hazard_step;
    float lowest; /* m, the height of flat ground */
} gpu_ground;

/* What a route's slot held, to tell when its members must start again. */
typedef struct gpu_route_mark {
    tw_id id;
    uint32_t point_count;
} gpu_route_mark;

typedef struct gpu_flock {
    struct gpu_flock* next;
    tw_id id;
    uint32_t count;
    uint32_t drawn_count; /* instances that were last filled */
    uint32_t cell_count;
    double origin[3];
    double home[3]; /* as of the last step */
    double box[6];  /* as last told to the world */
    gpu_route_mark routes[GPU_ROUTES];

    gpu_buffer buffer;
    VkDescriptorBufferInfo parts[GPU_BINDINGS];
    VkDescriptorPool pool;
    VkDescriptorSet set;
    gpu_ground ground;

    /* Gathered from the world for the commands that are being recorded. */
    bool exists;
    bool is_awake;
    tw_flock_def def;
    gpu_step step;
    gpu_route_mark next_routes[GPU_ROUTES];
    double next_origin[3];
    gpu_floats4* things;
    uint32_t thing_count; /* may be above the room, which is an error */
    uint32_t thing_room;
} gpu_flock;

struct tw_gpu {
    tw_world* world;
    tw_world_def world_def;
    tw_gpu_def def;      /* with the handles filled in, also for a device of our own */
    VkInstance instance; /* null if the device is the host's */
    VkPhysicalDeviceProperties properties;
    VkQueueFamilyProperties family;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout pipeline_layout;
    VkPipeline pipelines[GPU_KERNELS];
    VkQueryPool queries;
    bool has_timed_step;
    bool has_timed_instances;
    gpu_flock* flocks;
    uint32_t hazard_map[GPU_HAZARD_SIDE * GPU_HAZARD_SIDE];
};

static inline double gpu_clamp(double value, double least, double most) {
    return fmin(fmax(value, least), most);
}

static inline uint64_t gpu_member_bytes(const gpu_flock* flock) {
    return (uint64_t)flock->count * GPU_MEMBER_ROWS * sizeof(gpu_floats4);
}

/* Each of these returns a result, and writes a message if it is a failure. */
#if defined(__GNUC__)
__attribute__((format(printf, 3, 4)))
#endif
tw_result
tw__gpu_fail(tw_error* error, tw_result result, const char* format, ...);
tw_result tw__gpu_require(const void* pointer, const char* name, tw_error* error);
tw_result tw__gpu_check(VkResult result, const char* doing, tw_error* error);
tw_result tw__gpu_check_world(const tw_gpu* gpu, tw_result result, tw_error* error);

/* Memory on the CPU, zeroed. */
void* tw__gpu_allocate(const tw_gpu_def* def, uint64_t size);
void tw__gpu_free(const tw_gpu_def* def, void* memory, uint64_t size);

/* Copies a struct out to a caller who knows `size` bytes of it. */
tw_result tw__gpu_give(const void* whole, size_t whole_size, void* out, uint32_t size);

/* Takes the host's device or makes one, and makes the command buffer for the calls that wait. */
tw_result tw__gpu_open_device(tw_gpu* gpu, tw_error* error);
void tw__gpu_close_device(tw_gpu* gpu);

/* Between these two, record into gpu->commands. The second submits it and waits for the whole queue. */
tw_result tw__gpu_begin_commands(tw_gpu* gpu, tw_error* error);
tw_result tw__gpu_finish_commands(tw_gpu* gpu, tw_error* error);

/* Orders all our kernels and transfers before it against all after it. */
void tw__gpu_barrier(VkCommandBuffer commands);

tw_result tw__gpu_create_buffer(const tw_gpu* gpu, uint64_t size, bool is_staging, gpu_buffer* buffer, tw_error* error);
void tw__gpu_destroy_buffer(const tw_gpu* gpu, gpu_buffer* buffer);

/* Copies bytes from one buffer to the start of another, and waits. */
tw_result tw__gpu_copy(tw_gpu* gpu, const gpu_buffer* from, uint64_t offset, uint64_t size, const gpu_buffer* to,
                       tw_error* error);

tw_result tw__gpu_create_pipelines(tw_gpu* gpu, tw_error* error);
void tw__gpu_destroy_pipelines(tw_gpu* gpu);
tw_result tw__gpu_create_set(const tw_gpu* gpu, gpu_flock* flock, tw_error* error);
void tw__gpu_write_set(const tw_gpu* gpu, const gpu_flock* flock);

/* Null if the flock was not added. The second also says so, and refuses one that the world no longer has. */
gpu_flock* tw__gpu_find_flock(const tw_gpu* gpu, tw_id id);
tw_result tw__gpu_require_flock(tw_gpu* gpu, tw_id id, gpu_flock** out_flock, tw_error* error);

/* Refreshes each flock's `exists`, `is_awake` and `def`, and its mark and box in the world. */
tw_result tw__gpu_survey_flocks(tw_gpu* gpu, tw_error* error);

/* Unlinks and frees a flock that the device is done with, and unmarks it in the world. */
void tw__gpu_drop_flock(tw_gpu* gpu, gpu_flock* flock);

/* From the world to the device, and back. Both wait. */
tw_result tw__gpu_upload_members(tw_gpu* gpu, gpu_flock* flock, tw_error* error);
tw_result tw__gpu_download_members(tw_gpu* gpu, const gpu_flock* flock, tw_error* error);

/* Copies the terrain and the cells around a flock to the device, and waits. */
tw_result tw__gpu_upload_ground(tw_gpu* gpu, gpu_flock* flock, tw_error* error);

/* Samples the hazard around a flock if that is due. True means that gpu->hazard_map has something to upload. */
bool tw__gpu_sample_hazard(tw_gpu* gpu, gpu_flock* flock, uint64_t step);

/* Fill a flock's `step` and `things` about its `next_origin`, in this order. The last is for each step. */
void tw__gpu_describe_flock(const tw_gpu* gpu, gpu_flock* flock);
void tw__gpu_gather_things(const tw_gpu* gpu, gpu_flock* flock);
void tw__gpu_describe_moment(const tw_gpu* gpu, gpu_flock* flock, uint64_t step);

#endif
