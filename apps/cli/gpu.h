/* What `run --gpu` does: cosmetic flocks stepped on a graphics device. Each function that can fail says why. */
#ifndef TW_CLI_GPU_H
#define TW_CLI_GPU_H

#include "tool.h"

typedef struct gpu_flocks gpu_flocks;

/* Takes over the world's cosmetic flocks. Those that no device can take stay on the CPU, with a warning. */
gpu_flocks* gpu_begin(tw_world* world);

/* Call it after each step of the world. */
bool gpu_after_step(gpu_flocks* gpu);

/* Gives the flocks back to the world, with their members as they are now. */
bool gpu_finish(gpu_flocks* gpu);

/* Null if there is no device. The text lasts as long as `gpu`. */
const char* gpu_device_name(const gpu_flocks* gpu);

/* Null is ignored. */
void gpu_destroy(gpu_flocks* gpu);

#endif
