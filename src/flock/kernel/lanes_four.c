/* SSE2, NEON or wasm SIMD128, whichever this CPU has. */
#define TW__FLOCK_KERNEL tw__flock_kernel_four
#include "flock/kernel/kernel.h"
