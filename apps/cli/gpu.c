#include "gpu.h"

gpu_flocks* gpu_begin(tw_world* world) {
    (void)world;
    complain("this build has no GPU support; run without --gpu");
    return NULL;
}

bool gpu_after_step(gpu_flocks* gpu) {
    return gpu != NULL;
}

bool gpu_finish(gpu_flocks* gpu) {
    return gpu != NULL;
}

const char* gpu_device_name(const gpu_flocks* gpu) {
    (void)gpu;
    return "";
}

void gpu_destroy(gpu_flocks* gpu) {
    (void)gpu;
}
