#include "base/platform/platform.h"

#include <string.h>
#include <tinderwild/world.h>

#if defined(_WIN32)
#include <windows.h>
#elif !defined(TW__WASM)
#include <time.h>
#endif

#if defined(TW__X64)
#include <immintrin.h>

enum { DEFAULT_MODE = 0x1F80, STATUS_BITS = 0x3F };

static uint64_t read_mode(void) {
    return _mm_getcsr() & ~(uint32_t)STATUS_BITS;
}

static void write_mode(uint64_t mode) {
    _mm_setcsr((uint32_t)mode);
}
#elif defined(TW__ARM64) && defined(_MSC_VER)
enum { DEFAULT_MODE = 0, FPCR_REGISTER = 0x5A20 };

static uint64_t read_mode(void) {
    return (uint64_t)_ReadStatusReg(FPCR_REGISTER);
}

static void write_mode(uint64_t mode) {
    _WriteStatusReg(FPCR_REGISTER, (int64_t)mode);
}
#elif defined(TW__ARM64)
enum { DEFAULT_MODE = 0 };

static uint64_t read_mode(void) {
    uint64_t mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static void write_mode(uint64_t mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"(mode));
}
#else
enum { DEFAULT_MODE = 0 };

static uint64_t read_mode(void) {
    return DEFAULT_MODE;
}

static void write_mode(uint64_t mode) {
    (void)mode;
}
#endif

uint64_t tw__float_mode_enter(void) {
    const uint64_t mode = read_mode();
    if (mode != DEFAULT_MODE) {
        write_mode(DEFAULT_MODE);
    }
    return mode;
}

void tw__float_mode_leave(uint64_t mode) {
    if (mode != DEFAULT_MODE) {
        write_mode(mode);
    }
}

bool tw__arithmetic_is_portable(void) {
#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
    return false;
#else
    /* Volatile, so that the sums are made by the instructions this build uses and not folded by the compiler. */
    const volatile float inputs[] = {1.0F + 1.0F / 8192, 1.0F - 1.0F / 8192, -1.0F, 1e20F};
    const float large = inputs[3];
    const bool rounds_products = inputs[0] * inputs[1] + inputs[2] == 0;
    const bool keeps_order = (inputs[2] + large) - large == 0;
    const uint32_t one = 1;
    uint8_t first_byte = 0;
    memcpy(&first_byte, &one, 1);
    return rounds_products && keeps_order && first_byte == 1;
#endif
}

double tw__clock(void) {
#if defined(_WIN32)
    LARGE_INTEGER count;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
#elif defined(TW__WASM)
    return 0;
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
#endif
}

#if defined(TW__WASM)
static double next_nonce;

/* The module has no imports, so whoever starts it supplies what the clock would. */
__attribute__((export_name("seed_nonce"))) void tw__seed_nonce(double seed);

void tw__seed_nonce(double seed) {
    next_nonce = seed;
}

double tw__nonce(void) {
    return next_nonce++;
}
#else
double tw__nonce(void) {
    return tw__clock();
}
#endif

#if defined(TW__X64)
static bool has_avx2(void) {
#if defined(_MSC_VER)
    int features[4];
    int extended[4];
    __cpuid(features, 1);
    __cpuidex(extended, 7, 0);
    const bool system_saves_registers = (features[2] >> 27 & 1) && (_xgetbv(0) & 6) == 6;
    return system_saves_registers && (extended[1] >> 5 & 1);
#else
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2");
#endif
}
#endif

bool tw__simd_is_supported(uint32_t simd) {
#if defined(TW__X64)
    return simd == TW_SIMD_SCALAR || simd == TW_SIMD_SSE2 || (simd == TW_SIMD_AVX2 && has_avx2());
#elif defined(TW__ARM64)
    return simd == TW_SIMD_SCALAR || simd == TW_SIMD_NEON;
#elif defined(__wasm_simd128__)
    return simd == TW_SIMD_SCALAR || simd == TW_SIMD_WASM;
#else
    return simd == TW_SIMD_SCALAR;
#endif
}

const char* tw_simd_name(uint32_t simd) {
    static const char* const names[] = {"auto", "scalar", "sse2", "avx2", "neon", "wasm"};
    return simd < TW__COUNT(names) ? names[simd] : NULL;
}
