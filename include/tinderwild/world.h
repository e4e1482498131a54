/* The world: its hooks, its fixed step and its hash. */
#ifndef TINDERWILD_WORLD_H
#define TINDERWILD_WORLD_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a world is built on. None of it can change later. Table "world". */
typedef struct tw_world_def {
    uint32_t struct_size;
    uint32_t step_rate; /* Hz, 1 to 1000, default 60 */
    uint64_t seed;      /* all randomness comes from it, default 1 */
    double origin[2];   /* m, the ground's corner of least x and z; cells are counted from it */
    double size[2];     /* m, the ground's extent along x and z; with the default of 0 there is no ground */
    double cell_size;   /* m, 0.05 to 100, default 0.5; at most 262,144 cells a side */
} tw_world_def;

/* Instruction sets, the levels of a message, and the most threads that a world uses. */
enum { TW_SIMD_AUTO, TW_SIMD_SCALAR, TW_SIMD_SSE2, TW_SIMD_AVX2, TW_SIMD_NEON, TW_SIMD_WASM };
enum { TW_LOG_ERROR, TW_LOG_WARNING };
enum { TW_MAX_THREADS = 64 };

/* Returns `size` bytes at a multiple of `alignment`, or null. Runs on the thread that called the library. */
typedef void* tw_allocate_fn(uint64_t size, uint32_t alignment, void* user);
/* Takes back a block with the size that was asked for. */
typedef void tw_free_fn(void* memory, uint64_t size, void* user);
/* Gets every error and warning, on the thread that called the library. It must not call the library. Without one
 * they go to standard error, except in WebAssembly. */
typedef void tw_log_fn(uint32_t level, const char* message, void* user);
/* Work that a task hook must run once, on any thread. Tasks never wait on each other. */
typedef void tw_task_fn(void* task);
/* Starts `run(task)` and returns a ticket for the wait hook, or null if it has already run. */
typedef void* tw_task_start_fn(tw_task_fn* run, void* task, void* user);
/* Returns once the ticket's task has ended. */
typedef void tw_task_wait_fn(void* ticket, void* user);

/* How a world uses the machine. None of it changes a result, and none of it is saved. Every hook is optional. */
typedef struct tw_world_hooks {
    uint32_t struct_size;
    uint32_t thread_count; /* 1 to TW_MAX_THREADS, default 1; with no task hooks the world starts its own pool */
    uint32_t simd;         /* TW_SIMD_*, default the widest that the CPU has */
    uint32_t reserved;
    tw_allocate_fn* allocate; /* give both or neither; the default is the C library */
    tw_free_fn* free;
    void* memory_user;
    tw_log_fn* log;
    void* log_user;
    tw_task_start_fn* start_task; /* give both or neither */
    tw_task_wait_fn* wait_task;
    void* task_user;
} tw_world_hooks;

/* A world's clock and its memory. */
typedef struct tw_world_stats {
    uint64_t step;           /* steps run since the world began */
    double time;             /* s */
    uint64_t bytes_in_use;   /* memory that the world holds and needs */
    uint64_t bytes_cached;   /* memory that it keeps for reuse, until tw_world_trim */
    uint64_t allocations;    /* calls to the allocator so far */
    uint64_t restores;       /* loads and rollbacks so far: when it changes, drop what you derived from the world */
    uint64_t ground_changes; /* rises when terrain, paint, a material or a floor may have changed, a restore included */
    uint32_t thread_count;
    uint32_t simd; /* the TW_SIMD_* in use */
} tw_world_stats;

/* The time that one phase of the last step took. */
typedef struct tw_phase_time {
    char name[24];
    double seconds;
} tw_phase_time;

/* The hash of one system's state. */
typedef struct tw_system_hash {
    char name[24];
    uint64_t hash;
} tw_system_hash;

/* Fill a struct with its defaults. */
TW_API tw_result tw_world_def_init(tw_world_def* def, uint32_t size);
TW_API tw_result tw_world_hooks_init(tw_world_hooks* hooks, uint32_t size);

/* Creates a world. A null `def` or `hooks` means the defaults. A build whose arithmetic would give other hashes (fused
 * multiply-add, fast-math) is refused with TW_ERROR_UNSUPPORTED. */
TW_API tw_result tw_world_create(const tw_world_def* def, const tw_world_hooks* hooks, tw_world** out_world,
                                 tw_error* error);

/* Frees a world and all that it owns. Null is ignored. */
TW_API void tw_world_destroy(tw_world* world);

/* Runs one step of 1 / step_rate seconds. TW_PARTIAL means that some work was put off, since memory ran out or a gas
 * or the hazard reached its largest area; tw_world_get_error says which. */
TW_API tw_result tw_world_step(tw_world* world);

/* Adds a frame's time and runs the whole steps that are due, at most `max_steps` (1 or more); time beyond that is
 * dropped. The events of all those steps can be read afterward, and if none ran there are none.
 * `out_fraction`, from 0 to 1, is how far the frame lies into the next step, for interpolation. Either output may be
 * null. */
TW_API tw_result tw_world_advance(tw_world* world, double seconds, uint32_t max_steps, uint32_t* out_steps,
                                  float* out_fraction);

/* The hash of the whole state: the same for the same seed and inputs on every CPU, compiler and thread count. It
 * refreshes the cached hashes of tiles that changed, so it counts as a writer. */
TW_API tw_result tw_world_hash(tw_world* world, uint64_t* out_hash);

/* The same for each system, to find where two worlds differ. */
TW_API tw_result tw_world_read_hashes(tw_world* world, uint32_t first, uint32_t capacity, tw_system_hash* hashes,
                                      uint32_t hash_size, uint32_t* out_count);

/* Copy out the definition, the counters, and the time of each phase of the last step. */
TW_API tw_result tw_world_get_def(const tw_world* world, tw_world_def* def, uint32_t size);
TW_API tw_result tw_world_get_stats(const tw_world* world, tw_world_stats* stats, uint32_t size);
TW_API tw_result tw_world_read_profile(const tw_world* world, uint32_t first, uint32_t capacity,
                                       tw_phase_time* phase_times, uint32_t phase_size, uint32_t* out_count);

/* Copies the message of the last call that failed or step that put work off, or else an empty one. */
TW_API tw_result tw_world_get_error(const tw_world* world, tw_error* error);

/* With 1, errors no longer go to standard error, for a caller that reports them itself. Warnings still do, and a log
 * hook still gets both. `out_was_quiet` may be null. */
TW_API tw_result tw_world_set_quiet(tw_world* world, uint32_t is_quiet, uint32_t* out_was_quiet);

/* Gives the memory that is cached for reuse back to the allocator. */
TW_API tw_result tw_world_trim(tw_world* world);

/* "scalar", "sse2", "avx2", "neon", "wasm" or "auto" for a TW_SIMD_*, and null past the last. The text is static. */
TW_API const char* tw_simd_name(uint32_t simd);

#ifdef __cplusplus
}
#endif
#endif
