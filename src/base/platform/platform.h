/* What differs between compilers and CPUs: attributes, atomics, the float modes, the clock and SIMD detection. */
#ifndef TW_BASE_PLATFORM_PLATFORM_H
#define TW_BASE_PLATFORM_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* MSVC before 2022 and clang both fuse a multiply and an add by default, and MSVC has no flag against it. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

#if defined(_MSC_VER)
#include <intrin.h>
#define TW__INLINE static __forceinline
#define TW__NOINLINE __declspec(noinline)
#define TW__RESTRICT __restrict
#define TW__PRINTF(format_index, first_index)
#define TW__PREFETCH(address) ((void)(address))
#else
#define TW__INLINE static inline __attribute__((always_inline))
#define TW__NOINLINE __attribute__((noinline))
#define TW__RESTRICT restrict
#define TW__PREFETCH(address) __builtin_prefetch(address)
#if defined(__MINGW32__)
#define TW__PRINTF(format_index, first_index) __attribute__((format(gnu_printf, format_index, first_index)))
#else
#define TW__PRINTF(format_index, first_index) __attribute__((format(printf, format_index, first_index)))
#endif
#endif

#if defined(__x86_64__) || defined(_M_X64)
#define TW__X64 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#define TW__ARM64 1
#elif defined(__wasm__)
#define TW__WASM 1
#endif

#define TW__COUNT(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

/* Returns from the enclosing function if a call fails. */
#define TW__TRY(call)                 \
    do {                              \
        const int32_t tried = (call); \
        if (tried < 0) {              \
            return tried;             \
        }                             \
    } while (0)

/* Sequentially consistent. MSVC has no <stdatomic.h> by default. */
typedef struct tw__atomic {
    volatile int32_t value;
} tw__atomic;

#if defined(_MSC_VER)
static inline int32_t tw__atomic_add(tw__atomic* atomic, int32_t amount) {
    return _InterlockedExchangeAdd((volatile long*)&atomic->value, amount);
}

static inline int32_t tw__atomic_load(tw__atomic* atomic) {
    return _InterlockedOr((volatile long*)&atomic->value, 0);
}

static inline bool tw__atomic_swap_if(tw__atomic* atomic, int32_t expected, int32_t wanted) {
    return _InterlockedCompareExchange((volatile long*)&atomic->value, wanted, expected) == expected;
}

static inline void tw__relaxed_set(uint8_t* flag, uint8_t value) {
    if ((uint8_t)__iso_volatile_load8((const volatile char*)flag) != value) {
        __iso_volatile_store8((volatile char*)flag, (char)value);
    }
}

/* The index of the lowest set bit; `bits` is not 0. */
static inline uint32_t tw__lowest_bit(uint64_t bits) {
    unsigned long index = 0;
    _BitScanForward64(&index, bits);
    return index;
}

static inline uint32_t tw__highest_bit(uint64_t bits) {
    unsigned long index = 0;
    _BitScanReverse64(&index, bits);
    return index;
}
#else
/* Returns the value from before. */
static inline int32_t tw__atomic_add(tw__atomic* atomic, int32_t amount) {
    return __atomic_fetch_add(&atomic->value, amount, __ATOMIC_SEQ_CST);
}

static inline int32_t tw__atomic_load(tw__atomic* atomic) {
    return __atomic_load_n(&atomic->value, __ATOMIC_SEQ_CST);
}

static inline bool tw__atomic_swap_if(tw__atomic* atomic, int32_t expected, int32_t wanted) {
    return __atomic_compare_exchange_n(&atomic->value, &expected, wanted, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

/* Sets a flag that other threads may set too, in no order. Reading it first spares them a contested cache line. */
static inline void tw__relaxed_set(uint8_t* flag, uint8_t value) { /* NOLINT(readability-non-const-parameter) */
    if (__atomic_load_n(flag, __ATOMIC_RELAXED) != value) {
        __atomic_store_n(flag, value, __ATOMIC_RELAXED);
    }
}

/* The index of the lowest set bit; `bits` is not 0. */
static inline uint32_t tw__lowest_bit(uint64_t bits) {
    return (uint32_t)__builtin_ctzll(bits);
}

static inline uint32_t tw__highest_bit(uint64_t bits) {
    return 63U - (uint32_t)__builtin_clzll(bits);
}
#endif

/* The systems share the cache, so by its next step little of one is still there. */
TW__INLINE void tw__prefetch_range(const void* start, size_t size) {
    for (size_t offset = 0; offset < size; offset += 64) {
        TW__PREFETCH((const char*)start + offset);
    }
}

/* Sets rounding to nearest with denormals kept, which is all that wasm can do, and returns the host's mode. */
uint64_t tw__float_mode_enter(void);
void tw__float_mode_leave(uint64_t mode);

/* False if this build fuses, reorders or widens arithmetic, or the CPU is big-endian. */
bool tw__arithmetic_is_portable(void);

/* Seconds on a steady clock, for the profile only. Always 0 in wasm, which has no clock of its own. */
double tw__clock(void);

/* A number that differs from call to call, and from one run of the program to the next. */
double tw__nonce(void);

/* Whether this build and this CPU can run a TW_SIMD_* level. */
bool tw__simd_is_supported(uint32_t simd);

#endif
