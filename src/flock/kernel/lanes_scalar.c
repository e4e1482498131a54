#define TW__SCALAR_LANES
#define TW__FLOCK_KERNEL tw__flock_kernel_scalar
#include "flock/kernel/kernel.h"
