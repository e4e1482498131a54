/* The state of tinderwild-vulkan, and what its files share. It knows the world through the public API alone. */
#ifndef TW_VULKAN_GPU_H
#define TW_VULKAN_GPU_H

#include "flock/constants.h"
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

/* In the order in which they run. */
typedef enum gpu_kernel {
    GPU_KEYS,
    GPU_SCAN_CELLS,
    GPU_SCAN_BLOCKS,
    GPU_SCATTER,
    GPU_NEIGHBORS,
    GPU_STEER,
    GPU_INSTANCES,
    GPU_STEER_ON_GROUND, /* takes the place of GPU_STEER where there are hills, walls, flames or smoke */
    GPU_KERNELS
} gpu_kernel;

/* A step has a timestamp at its start, after its upload and after each kernel. Instances have one on either side. */
enum { GPU_STEP_QUERIES = GPU_STEER + 3, GPU_QUERIES = GPU_STEP_QUERIES + 2 };

enum { GPU_PIECE = 65536 }; /* the most bytes that one vkCmdUpdateBuffer takes */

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

/* Which part of the ground a flock has on the device. */
typedef struct gpu_ground_plan {
    gpu_window terrain;
    gpu_window cells;
    uint32_t layers[GPU_LAYERS];
    uint32_t layer_count;
    uint32_t solid_layers; /* a bit for each of those */
} gpu_ground_plan;

/* A buffer for the ground, and the descriptor set that has it. One that is outgrown may still be in flight, so it is
 * kept until its flock is removed. */
typedef struct gpu_ground_store {
    struct gpu_ground_store* outgrown;
    gpu_buffer buffer;
    VkDescriptorPool pool;
    VkDescriptorSet set;
} gpu_ground_store;

/* After a change the copy is renewed in a sweep over the rows of each layer of cells, and then those of the terrain. */
typedef struct gpu_ground {
    gpu_ground_store* store;
    gpu_ground_plan plan;
    float lowest; /* m, the height of flat ground */
    float elevations[GPU_LAYERS];
    float materials[GPU_MATERIALS][2]; /* as in layout.h */
    bool is_flammable[GPU_MATERIALS];

    uint64_t revision; /* this and the next are what `materials` was worked out from */
    uint32_t mask;

    bool is_blank; /* the plan is new, so the next step needs all of it */
    bool is_stale; /* the world has changed since the last sweep began */
    bool has_barriers;
    bool sweep_has_barriers;
    uint32_t rows_left;
    uint32_t steps_to_wait; /* before another sweep */
} gpu_ground;

typedef struct gpu_danger {
    gpu_window hazard;
    gpu_window smoke;
    uint32_t steps_to_wait;
} gpu_danger;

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
    VkDescriptorBufferInfo parts[GPU_BINDING_GROUND];
    gpu_ground ground;
    gpu_danger danger;

    /* Gathered from the world for the commands that are being recorded. */
    bool exists;
    bool is_awake;
    tw_flock_def def;
    gpu_step step;
    gpu_route_mark next_routes[GPU_ROUTES];
    double next_origin[3];
    gpu_floats4* inputs;
    uint32_t input_count; /* may be above the room, which is an error */
    uint32_t input_room;
} gpu_flock;

struct tw_gpu {
    tw_world* world;
    tw_world_def world_def; /* these two are as of the last survey */
    tw_world_stats world_stats;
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

    /* Scratch. */
    tw_gas_column* columns;
    uint32_t column_room;
    union {
        uint32_t hazard[GPU_MAP_SIDE * GPU_MAP_SIDE];
        float smoke[GPU_MAP_SIDE * GPU_MAP_SIDE][GPU_SMOKE_SIZE];
        float heights[GPU_PIECE / sizeof(float)];
        uint8_t cells[2][GPU_PIECE]; /* their materials and their states */
    } scratch;
};

static inline double gpu_clamp(double value, double least, double most) {
    return fmin(fmax(value, least), most);
}

static inline uint64_t gpu_window_area(const gpu_window* window) {
    return (uint64_t)window->count[0] * window->count[1];
}

/* In bytes: where the cells begin in a ground's buffer, and from one row of them to the next. */
static inline uint64_t gpu_cells_offset(const gpu_ground_plan* plan) {
    return (GPU_FIRST_HEIGHT + gpu_window_area(&plan->terrain)) * sizeof(gpu_word);
}

static inline uint32_t gpu_cell_pitch(const gpu_ground_plan* plan) {
    return (plan->cells.count[0] + 3) / 4 * 4;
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

/* Records a write of any size, which is a multiple of 4 like the offset. */
void tw__gpu_update_buffer(VkCommandBuffer commands, const gpu_buffer* buffer, uint64_t offset, const void* bytes,
                           uint64_t size);

/* Copies bytes from one buffer to the start of another, and waits. */
tw_result tw__gpu_copy(tw_gpu* gpu, const gpu_buffer* from, uint64_t offset, uint64_t size, const gpu_buffer* to,
                       tw_error* error);

tw_result tw__gpu_create_pipelines(tw_gpu* gpu, tw_error* error);
void tw__gpu_destroy_pipelines(tw_gpu* gpu);

/* Makes a store's set, from the flock's parts and the store's buffer. */
tw_result tw__gpu_create_set(const tw_gpu* gpu, const gpu_flock* flock, gpu_ground_store* store, tw_error* error);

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

/* A grid over the whole ground. */
typedef struct gpu_grid {
    double spacing[2];
    double total[2];
    double grain; /* a window begins and ends on a multiple of this, so that it seldom moves */
    double most;  /* along a side of a window */
} gpu_grid;

/* The part of a grid that covers the flock's bounds, or as much as fits around its origin. */
gpu_window tw__gpu_window_of(const tw_gpu* gpu, const gpu_flock* flock, const gpu_grid* grid);

/* Notes what has changed in the ground around a flock, and makes room for it. A failure keeps the old plan. */
tw_result tw__gpu_plan_ground(const tw_gpu* gpu, gpu_flock* flock, tw_error* error);
void tw__gpu_free_ground(const tw_gpu* gpu, gpu_flock* flock);

/* Record one step's share of the copying: of terrain and walls, and of hazard and smoke. */
void tw__gpu_record_ground(tw_gpu* gpu, VkCommandBuffer commands, gpu_ground* ground);
void tw__gpu_record_danger(tw_gpu* gpu, VkCommandBuffer commands, gpu_flock* flock, bool is_first_step);

/* Fill a flock's `step` and `inputs` about its `next_origin`, in this order. The last is for each step. */
void tw__gpu_describe_flock(const tw_gpu* gpu, gpu_flock* flock);
void tw__gpu_gather_inputs(const tw_gpu* gpu, gpu_flock* flock);
void tw__gpu_describe_moment(const tw_gpu* gpu, gpu_flock* flock, uint64_t step);

#endif
