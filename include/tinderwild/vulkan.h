/* The library tinderwild-vulkan: cosmetic flocks stepped by Vulkan 1.1 compute, with their instances left on the device
 * for the draw. Definitions, routes, threats, obstacles and the ground stay in the world and are changed there.
 *
 * Recording  A tw_gpu_record_* call only adds commands, with the barriers that they need, to a command buffer that is
 *            outside a render pass. Submit each such buffer once, in order, to the queue of the definition. The bound
 *            compute pipeline, descriptor sets and push constants are yours to bind again afterward.
 * Waiting    A call that "waits" submits to that queue and blocks. Submit what you have recorded first, and let
 *            no other thread use the queue meanwhile.
 * Threads    Every call counts as a writer of the world. */
#ifndef TINDERWILD_VULKAN_H
#define TINDERWILD_VULKAN_H

#include "flock.h"
#include "world.h"

#include <vulkan/vulkan_core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Steps flocks of one world on one device. */
typedef struct tw_gpu tw_gpu;

/* Give the device, its physical device and a queue, or none of them to have a device made. */
typedef struct tw_gpu_def {
    uint32_t struct_size;
    uint32_t queue_family;            /* of `queue`; it must support compute */
    VkPhysicalDevice physical_device; /* from an instance of Vulkan 1.1 or later */
    VkDevice device;                  /* it needs no feature or extension, and must outlive the tw_gpu */
    VkQueue queue;
    tw_allocate_fn* allocate; /* for memory on the CPU; give both or neither; the default is the C library */
    tw_free_fn* free;
    void* memory_user;
    uint32_t profile; /* default 0; 1 writes a timestamp after each kernel, for tw_gpu_read_profile */
    uint32_t reserved;
} tw_gpu_def;

/* The device, and what it holds. */
typedef struct tw_gpu_info {
    char device_name[256];
    uint64_t device_bytes; /* of the device's memory that its flocks hold */
    uint32_t is_software;  /* 1 if the device is a program on the CPU, such as lavapipe */
    uint32_t flock_count;
} tw_gpu_info;

/* Where to draw a flock from. The buffer and the offset hold until the flock is removed. */
typedef struct tw_gpu_instances {
    VkBuffer buffer; /* of tightly packed tw_flock_instance; a vertex buffer, a storage buffer or a transfer's source */
    uint64_t offset; /* bytes */
    uint32_t count;  /* that tw_gpu_record_instances last filled: 0 before the first call, and while the flock sleeps */
    uint32_t reserved;
} tw_gpu_instances;

/* Fills a definition with its defaults. */
TW_API tw_result tw_gpu_def_init(tw_gpu_def* def, uint32_t size);

/* Builds the kernels. A null `def` means the defaults. The world must outlive the result. With no usable device the
 * result is TW_ERROR_UNSUPPORTED, and every flock goes on running on the CPU. */
TW_API tw_result tw_gpu_create(tw_world* world, const tw_gpu_def* def, tw_gpu** out_gpu, tw_error* error);

/* Waits, and frees everything. A flock that was not removed goes back to the CPU as it was when last read back, or else
 * when added. Null is ignored. */
TW_API void tw_gpu_destroy(tw_gpu* gpu);

/* Copies out the device's name and its counts. */
TW_API tw_result tw_gpu_get_info(const tw_gpu* gpu, tw_gpu_info* info, uint32_t size);

/* Moves a cosmetic flock to the device, and waits. The world then skips it, culls it by its `bounds`, and refuses with
 * TW_ERROR_STATE whatever needs its members. After a failure it is still on the CPU. */
TW_API tw_result tw_gpu_add_flock(tw_gpu* gpu, tw_id flock, tw_error* error);

/* Reads its members back, gives it to the CPU again, and waits. Of a destroyed flock it only frees the memory. */
TW_API tw_result tw_gpu_remove_flock(tw_gpu* gpu, tw_id flock, tw_error* error);

/* As tw_flock_save_pose, after reading the members back. The flock stays on the device. It waits. */
TW_API tw_result tw_gpu_save_pose(tw_gpu* gpu, tw_id flock, void* bytes, uint64_t capacity, uint64_t* out_size,
                                  tw_error* error);

/* Records the 0 to 1,000 steps that the world has just taken, for every flock that is awake. It follows changes to the
 * ground by itself, and may allocate for them. A failure records nothing. */
TW_API tw_result tw_gpu_record_steps(tw_gpu* gpu, VkCommandBuffer commands, uint32_t step_count, tw_error* error);

/* Records the filling of those flocks' instances, and a barrier that makes them readable by vertex input, vertex and
 * compute shaders and transfers. `origin` and `fraction` are as in tw_flock_read_instances. */
TW_API tw_result tw_gpu_record_instances(tw_gpu* gpu, VkCommandBuffer commands, const double* origin, float fraction,
                                         tw_error* error);

/* Says where a flock's instances are. One that was not added gives TW_ERROR_NOT_FOUND. */
TW_API tw_result tw_gpu_get_instances(const tw_gpu* gpu, tw_id flock, tw_gpu_instances* instances, uint32_t size);

/* For tools: tw_gpu_record_steps in a command buffer of its own. It waits. */
TW_API tw_result tw_gpu_run_steps(tw_gpu* gpu, uint32_t step_count, tw_error* error);

/* For tools: as tw_flock_read_instances. It fills the instances of all flocks, copies these back, and waits. */
TW_API tw_result tw_gpu_read_instances(tw_gpu* gpu, tw_id flock, const double* origin, float fraction, uint32_t first,
                                       uint32_t capacity, tw_flock_instance* instances, uint32_t stride,
                                       uint32_t* out_count, tw_error* error);

/* Lists the time on the device of each kernel, over all flocks, in the last step and the last filling of instances. It
 * needs `profile` in the definition, and waits. */
TW_API tw_result tw_gpu_read_profile(tw_gpu* gpu, uint32_t first, uint32_t capacity, tw_phase_time* phase_times,
                                     uint32_t phase_size, uint32_t* out_count, tw_error* error);

#ifdef __cplusplus
}
#endif
#endif
