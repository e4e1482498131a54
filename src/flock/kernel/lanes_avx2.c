#include "flock/steering/plan.h"

#if defined(TW__X64)
#define TW__AVX2_LANES
#define TW__FLOCK_KERNEL tw__flock_kernel_avx2
#include "flock/kernel/kernel.h"
#endif
