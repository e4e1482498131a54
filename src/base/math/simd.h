/* Lanes of numbers that give the same bits on every CPU. Each operation lists its five forms side by side.
 *
 * A file has one width: eight in a file named *_avx2.c that first defines TW__AVX2_LANES, four with SSE2, NEON or wasm
 * SIMD128, and otherwise one, which it can also ask for by defining TW__SCALAR_LANES first. So a kernel is written
 * once, included by one file for each width, and picked at run time by the host's `simd`. Pointers need no alignment.
 *
 * A lane of tw__ints is also a pair of 16-bit numbers, the one at the lower address first. A mask is all ones or all
 * zeros in each lane, or in each half for the operations on pairs. */
#ifndef TW_BASE_MATH_SIMD_H
#define TW_BASE_MATH_SIMD_H

#include "base/math/math.h"

#include <string.h>

#if !defined(TW__SCALAR_LANES) && defined(TW__X64) && defined(TW__AVX2_LANES)
#include <immintrin.h>
#define TW__LANES 8
#define TW__PICK(scalar, sse2, avx2, neon, wasm) avx2
#elif !defined(TW__SCALAR_LANES) && defined(TW__X64)
#include <emmintrin.h>
#define TW__LANES 4
#define TW__PICK(scalar, sse2, avx2, neon, wasm) sse2
#elif !defined(TW__SCALAR_LANES) && defined(TW__ARM64)
#include <arm_neon.h>
#define TW__LANES 4
#define TW__PICK(scalar, sse2, avx2, neon, wasm) neon
#elif !defined(TW__SCALAR_LANES) && defined(__wasm_simd128__)
#include <wasm_simd128.h>
#define TW__LANES 4
#define TW__PICK(scalar, sse2, avx2, neon, wasm) wasm
#else
#define TW__LANES 1
#define TW__PICK(scalar, sse2, avx2, neon, wasm) scalar
#endif

/* Hints for a kernel: before a short loop that runs many times, and around a condition that is seldom true. */
#if defined(__GNUC__)
#define TW__UNROLL _Pragma("GCC unroll 4")
#define TW__IS_RARE(condition) __builtin_expect(condition, 0)
#else
#define TW__UNROLL
#define TW__IS_RARE(condition) (condition)
#endif

typedef TW__PICK(float, __m128, __m256, float32x4_t, v128_t) tw__floats;
typedef TW__PICK(uint32_t, __m128i, __m256i, uint32x4_t, v128_t) tw__ints;

/* ---- Floats */

TW__INLINE tw__floats tw__splat(float value) {
    return TW__PICK(value, _mm_set1_ps(value), _mm256_set1_ps(value), vdupq_n_f32(value), wasm_f32x4_splat(value));
}

TW__INLINE tw__floats tw__load(const float* from) {
    return TW__PICK(*from, _mm_loadu_ps(from), _mm256_loadu_ps(from), vld1q_f32(from), wasm_v128_load(from));
}

TW__INLINE void tw__store(float* to, tw__floats a) {
    TW__PICK(*to = a, _mm_storeu_ps(to, a), _mm256_storeu_ps(to, a), vst1q_f32(to, a), wasm_v128_store(to, a));
}

TW__INLINE tw__floats tw__add(tw__floats a, tw__floats b) {
    return TW__PICK(a + b, _mm_add_ps(a, b), _mm256_add_ps(a, b), vaddq_f32(a, b), wasm_f32x4_add(a, b));
}

TW__INLINE tw__floats tw__subtract(tw__floats a, tw__floats b) {
    return TW__PICK(a - b, _mm_sub_ps(a, b), _mm256_sub_ps(a, b), vsubq_f32(a, b), wasm_f32x4_sub(a, b));
}

TW__INLINE tw__floats tw__multiply(tw__floats a, tw__floats b) {
    return TW__PICK((a * b), _mm_mul_ps(a, b), _mm256_mul_ps(a, b), vmulq_f32(a, b), wasm_f32x4_mul(a, b));
}

TW__INLINE tw__floats tw__divide(tw__floats a, tw__floats b) {
    return TW__PICK(a / b, _mm_div_ps(a, b), _mm256_div_ps(a, b), vdivq_f32(a, b), wasm_f32x4_div(a, b));
}

TW__INLINE tw__floats tw__root(tw__floats a) {
    return TW__PICK(sqrtf(a), _mm_sqrt_ps(a), _mm256_sqrt_ps(a), vsqrtq_f32(a), wasm_f32x4_sqrt(a));
}

TW__INLINE tw__floats tw__absolute(tw__floats a) {
    return TW__PICK(fabsf(a), _mm_andnot_ps(_mm_set1_ps(-0.0F), a), _mm256_andnot_ps(_mm256_set1_ps(-0.0F), a),
                    vabsq_f32(a), wasm_f32x4_abs(a));
}

/* As tw__minf and tw__maxf, also for the two zeros and NaN, where NEON's and wasm's own minimum differ. */
TW__INLINE tw__floats tw__least(tw__floats a, tw__floats b) {
    return TW__PICK(tw__minf(a, b), _mm_min_ps(a, b), _mm256_min_ps(a, b), vbslq_f32(vcltq_f32(a, b), a, b),
                    wasm_f32x4_pmin(b, a));
}

TW__INLINE tw__floats tw__most(tw__floats a, tw__floats b) {
    return TW__PICK(tw__maxf(a, b), _mm_max_ps(a, b), _mm256_max_ps(a, b), vbslq_f32(vcgtq_f32(a, b), a, b),
                    wasm_f32x4_pmax(b, a));
}

/* ---- Masks */

TW__INLINE tw__ints tw__less(tw__floats a, tw__floats b) {
    return TW__PICK(a < b ? UINT32_MAX : 0, _mm_castps_si128(_mm_cmplt_ps(a, b)),
                    _mm256_castps_si256(_mm256_cmp_ps(a, b, _CMP_LT_OQ)), vcltq_f32(a, b), wasm_f32x4_lt(a, b));
}

/* `a` where the mask is set, and `b` elsewhere. */
TW__INLINE tw__floats tw__select(tw__ints mask, tw__floats a, tw__floats b) {
    return TW__PICK(
        mask ? a : b, _mm_or_ps(_mm_and_ps(_mm_castsi128_ps(mask), a), _mm_andnot_ps(_mm_castsi128_ps(mask), b)),
        _mm256_blendv_ps(b, a, _mm256_castsi256_ps(mask)), vbslq_f32(mask, a, b), wasm_v128_bitselect(a, b, mask));
}

#if TW__PICK(0, 0, 0, 1, 0)
TW__INLINE uint32_t tw__neon_lane_bits(uint32x4_t mask) {
    static const uint32_t bits[] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(mask, vld1q_u32(bits)));
}

TW__INLINE uint32_t tw__neon_half_bits(uint32x4_t mask) {
    static const uint16_t bits[] = {1, 2, 4, 8, 16, 32, 64, 128};
    return vaddvq_u16(vandq_u16(vreinterpretq_u16_u32(mask), vld1q_u16(bits)));
}
#endif

/* A bit for each lane of a mask. What depends on it must come out the same at every width. */
TW__INLINE uint32_t tw__lane_bits(tw__ints mask) {
    return (uint32_t)TW__PICK((mask & 1), _mm_movemask_ps(_mm_castsi128_ps(mask)),
                              _mm256_movemask_ps(_mm256_castsi256_ps(mask)), tw__neon_lane_bits(mask),
                              wasm_i32x4_bitmask(mask));
}

/* ---- 32-bit integers, which wrap */

TW__INLINE tw__ints tw__splat_int(uint32_t value) {
    return TW__PICK(value, _mm_set1_epi32((int32_t)value), _mm256_set1_epi32((int32_t)value), vdupq_n_u32(value),
                    wasm_i32x4_splat((int32_t)value));
}

TW__INLINE tw__ints tw__load_ints(const void* from) {
    tw__ints a;
    TW__PICK(memcpy(&a, from, sizeof a), a = _mm_loadu_si128(from), a = _mm256_loadu_si256(from),
             a = vreinterpretq_u32_u8(vld1q_u8(from)), a = wasm_v128_load(from));
    return a;
}

TW__INLINE void tw__store_ints(void* to, tw__ints a) {
    TW__PICK(memcpy(to, &a, sizeof a), _mm_storeu_si128(to, a), _mm256_storeu_si256(to, a),
             vst1q_u8(to, vreinterpretq_u8_u32(a)), wasm_v128_store(to, a));
}

TW__INLINE tw__ints tw__add_ints(tw__ints a, tw__ints b) {
    return TW__PICK(a + b, _mm_add_epi32(a, b), _mm256_add_epi32(a, b), vaddq_u32(a, b), wasm_i32x4_add(a, b));
}

TW__INLINE tw__ints tw__subtract_ints(tw__ints a, tw__ints b) {
    return TW__PICK(a - b, _mm_sub_epi32(a, b), _mm256_sub_epi32(a, b), vsubq_u32(a, b), wasm_i32x4_sub(a, b));
}

TW__INLINE tw__ints tw__multiply_ints(tw__ints a, tw__ints b) {
    return TW__PICK((a * b),
                    _mm_unpacklo_epi32(_mm_shuffle_epi32(_mm_mul_epu32(a, b), 8),
                                       _mm_shuffle_epi32(_mm_mul_epu32(_mm_srli_si128(a, 4), _mm_srli_si128(b, 4)), 8)),
                    _mm256_mullo_epi32(a, b), vmulq_u32(a, b), wasm_i32x4_mul(a, b));
}

TW__INLINE tw__ints tw__and(tw__ints a, tw__ints b) {
    return TW__PICK((a & b), _mm_and_si128(a, b), _mm256_and_si256(a, b), vandq_u32(a, b), wasm_v128_and(a, b));
}

TW__INLINE tw__ints tw__or(tw__ints a, tw__ints b) {
    return TW__PICK(a | b, _mm_or_si128(a, b), _mm256_or_si256(a, b), vorrq_u32(a, b), wasm_v128_or(a, b));
}

TW__INLINE tw__ints tw__xor(tw__ints a, tw__ints b) {
    return TW__PICK(a ^ b, _mm_xor_si128(a, b), _mm256_xor_si256(a, b), veorq_u32(a, b), wasm_v128_xor(a, b));
}

TW__INLINE tw__ints tw__shift_left(tw__ints a, int32_t bits) {
    return TW__PICK(a << bits, _mm_slli_epi32(a, bits), _mm256_slli_epi32(a, bits), vshlq_u32(a, vdupq_n_s32(bits)),
                    wasm_i32x4_shl(a, (uint32_t)bits));
}

TW__INLINE tw__ints tw__shift_right_unsigned(tw__ints a, int32_t bits) {
    return TW__PICK(a >> bits, _mm_srli_epi32(a, bits), _mm256_srli_epi32(a, bits), vshlq_u32(a, vdupq_n_s32(-bits)),
                    wasm_u32x4_shr(a, (uint32_t)bits));
}

/* This and the next two take the integers as signed. */
TW__INLINE tw__ints tw__shift_right(tw__ints a, int32_t bits) {
    return TW__PICK((uint32_t)((int32_t)a >> bits), _mm_srai_epi32(a, bits), _mm256_srai_epi32(a, bits),
                    vreinterpretq_u32_s32(vshlq_s32(vreinterpretq_s32_u32(a), vdupq_n_s32(-bits))),
                    wasm_i32x4_shr(a, (uint32_t)bits));
}

TW__INLINE tw__ints tw__less_ints(tw__ints a, tw__ints b) {
    return TW__PICK((int32_t)a < (int32_t)b ? UINT32_MAX : 0, _mm_cmpgt_epi32(b, a), _mm256_cmpgt_epi32(b, a),
                    vcltq_s32(vreinterpretq_s32_u32(a), vreinterpretq_s32_u32(b)), wasm_i32x4_lt(a, b));
}

TW__INLINE tw__floats tw__to_floats(tw__ints a) {
    return TW__PICK((float)(int32_t)a, _mm_cvtepi32_ps(a), _mm256_cvtepi32_ps(a),
                    vcvtq_f32_s32(vreinterpretq_s32_u32(a)), wasm_f32x4_convert_i32x4(a));
}

/* Rounds toward zero. The value must fit an int32_t. */
TW__INLINE tw__ints tw__to_ints(tw__floats a) {
    return TW__PICK((uint32_t)(int32_t)a, _mm_cvttps_epi32(a), _mm256_cvttps_epi32(a),
                    vreinterpretq_u32_s32(vcvtq_s32_f32(a)), wasm_i32x4_trunc_sat_f32x4(a));
}

/* TW__LANES bytes, one to a lane. It may read eight. */
TW__INLINE tw__ints tw__load_bytes(const uint8_t* from) {
    return TW__PICK(*from,
                    _mm_unpacklo_epi16(_mm_unpacklo_epi8(_mm_loadl_epi64((const void*)from), _mm_setzero_si128()),
                                       _mm_setzero_si128()),
                    _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void*)from)),
                    vmovl_u16(vget_low_u16(vmovl_u8(vld1_u8(from)))),
                    wasm_u32x4_extend_low_u16x8(wasm_u16x8_load8x8(from)));
}

/* Each lane plus all those before it. */
TW__INLINE tw__ints tw__running_sums(tw__ints a) {
    const tw__ints zero = tw__splat_int(0);
    a = tw__add_ints(a, TW__PICK(zero, _mm_slli_si128(a, 4), _mm256_slli_si256(a, 4), vextq_u32(zero, a, 3),
                                 wasm_i32x4_shuffle(zero, a, 3, 4, 5, 6)));
    a = tw__add_ints(a, TW__PICK(zero, _mm_slli_si128(a, 8), _mm256_slli_si256(a, 8), vextq_u32(zero, a, 2),
                                 wasm_i32x4_shuffle(zero, a, 2, 3, 4, 5)));
    return tw__add_ints(
        a, TW__PICK(zero, zero, _mm256_shuffle_epi32(_mm256_permute2x128_si256(a, zero, 0x02), 0xFF), zero, zero));
}

/* The last lane in every lane. */
TW__INLINE tw__ints tw__splat_last(tw__ints a) {
    return TW__PICK(a, _mm_shuffle_epi32(a, 0xFF), _mm256_permutevar8x32_epi32(a, _mm256_set1_epi32(7)),
                    vdupq_laneq_u32(a, 3), wasm_i32x4_shuffle(a, a, 3, 3, 3, 3));
}

/* ---- Pairs of signed 16-bit integers, which wrap unless it says otherwise */

#if TW__LANES == 1
#define TW__LOW(a) ((int32_t)(int16_t)(a))
#define TW__HIGH(a) ((int32_t)(a) >> 16)
#define TW__PAIR(low, high) ((uint32_t)(uint16_t)(low) | (uint32_t)(high) << 16)
#elif TW__PICK(0, 0, 0, 1, 0)
#define TW__S16(a) vreinterpretq_s16_u32(a)
#define TW__U16(a) vreinterpretq_u16_u32(a)
#define TW__LOW_PRODUCTS(a, b) vmull_s16(vget_low_s16(TW__S16(a)), vget_low_s16(TW__S16(b)))
#define TW__HIGH_PRODUCTS(a, b) vmull_high_s16(TW__S16(a), TW__S16(b))
#endif

/* TW__LANES numbers, each in both halves of its lane. */
TW__INLINE tw__ints tw__load_doubled(const int16_t* from) {
    const tw__ints low =
        TW__PICK((uint16_t)*from, _mm_unpacklo_epi16(_mm_loadl_epi64((const void*)from), _mm_setzero_si128()),
                 _mm256_cvtepu16_epi32(_mm_loadu_si128((const void*)from)),
                 vmovl_u16(vreinterpret_u16_s16(vld1_s16(from))), wasm_u32x4_load16x4(from));
    return tw__add_ints(low, tw__shift_left(low, 16));
}

/* The first half of each lane, as TW__LANES numbers. */
TW__INLINE void tw__store_first_halves(int16_t* to, tw__ints a) {
    a = tw__shift_right(tw__shift_left(a, 16), 16);
    TW__PICK(*to = (int16_t)a, _mm_storel_epi64((void*)to, _mm_packs_epi32(a, a)),
             _mm_storeu_si128((void*)to, _mm_packs_epi32(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1))),
             vst1_s16(to, vreinterpret_s16_u16(vmovn_u32(a))),
             wasm_v128_store64_lane(to, wasm_i16x8_narrow_i32x4(a, a), 0));
}

/* The same two numbers in every lane. */
TW__INLINE tw__ints tw__splat_pair(const int16_t* from) {
    uint32_t pair = 0;
    memcpy(&pair, from, sizeof pair);
    return tw__splat_int(pair);
}

TW__INLINE tw__ints tw__splat_halves(int32_t value) {
    return TW__PICK((uint32_t)(uint16_t)value * 0x10001U, _mm_set1_epi16((int16_t)value),
                    _mm256_set1_epi16((int16_t)value), vreinterpretq_u32_s16(vdupq_n_s16((int16_t)value)),
                    wasm_i16x8_splat((int16_t)value));
}

TW__INLINE tw__ints tw__add_halves(tw__ints a, tw__ints b) {
    return TW__PICK(TW__PAIR(a + b, TW__HIGH(a) + TW__HIGH(b)), _mm_add_epi16(a, b), _mm256_add_epi16(a, b),
                    vreinterpretq_u32_s16(vaddq_s16(TW__S16(a), TW__S16(b))), wasm_i16x8_add(a, b));
}

TW__INLINE tw__ints tw__subtract_halves(tw__ints a, tw__ints b) {
    return TW__PICK(TW__PAIR(a - b, TW__HIGH(a) - TW__HIGH(b)), _mm_sub_epi16(a, b), _mm256_sub_epi16(a, b),
                    vreinterpretq_u32_s16(vsubq_s16(TW__S16(a), TW__S16(b))), wasm_i16x8_sub(a, b));
}

/* Takes the halves as unsigned, and stops at 0. */
TW__INLINE tw__ints tw__deduct_halves(tw__ints a, tw__ints b) {
    return TW__PICK(
        TW__PAIR(tw__maxi((uint16_t)a - (uint16_t)b, 0), tw__maxi((int32_t)(a >> 16) - (int32_t)(b >> 16), 0)),
        _mm_subs_epu16(a, b), _mm256_subs_epu16(a, b), vreinterpretq_u32_u16(vqsubq_u16(TW__U16(a), TW__U16(b))),
        wasm_u16x8_sub_sat(a, b));
}

/* The product over 65,536, rounded down. */
TW__INLINE tw__ints tw__multiply_halves(tw__ints a, tw__ints b) {
    return TW__PICK(TW__PAIR(TW__LOW(a) * TW__LOW(b) >> 16, TW__HIGH(a) * TW__HIGH(b) >> 16), _mm_mulhi_epi16(a, b),
                    _mm256_mulhi_epi16(a, b),
                    vreinterpretq_u32_s16(vuzp2q_s16(vreinterpretq_s16_s32(TW__LOW_PRODUCTS(a, b)),
                                                     vreinterpretq_s16_s32(TW__HIGH_PRODUCTS(a, b)))),
                    wasm_i16x8_shuffle(wasm_i32x4_extmul_low_i16x8(a, b), wasm_i32x4_extmul_high_i16x8(a, b), 1, 3, 5,
                                       7, 9, 11, 13, 15));
}

/* The sum of a lane's two products, in 32 bits. */
TW__INLINE tw__ints tw__dot_halves(tw__ints a, tw__ints b) {
    return TW__PICK((uint32_t)(TW__LOW(a) * TW__LOW(b)) + (uint32_t)(TW__HIGH(a) * TW__HIGH(b)), _mm_madd_epi16(a, b),
                    _mm256_madd_epi16(a, b),
                    vreinterpretq_u32_s32(vpaddq_s32(TW__LOW_PRODUCTS(a, b), TW__HIGH_PRODUCTS(a, b))),
                    wasm_i32x4_dot_i16x8(a, b));
}

TW__INLINE tw__ints tw__shift_halves_left(tw__ints a, int32_t bits) {
    return TW__PICK(TW__PAIR(a << bits, a >> 16 << bits), _mm_slli_epi16(a, bits), _mm256_slli_epi16(a, bits),
                    vreinterpretq_u32_u16(vshlq_u16(TW__U16(a), vdupq_n_s16((int16_t)bits))),
                    wasm_i16x8_shl(a, (uint32_t)bits));
}

/* Takes the halves as unsigned. */
TW__INLINE tw__ints tw__shift_halves_right(tw__ints a, int32_t bits) {
    return TW__PICK(
        TW__PAIR((a & 0xFFFF) >> bits, a >> 16 >> bits), _mm_srli_epi16(a, bits), _mm256_srli_epi16(a, bits),
        vreinterpretq_u32_u16(vshlq_u16(TW__U16(a), vdupq_n_s16((int16_t)-bits))), wasm_u16x8_shr(a, (uint32_t)bits));
}

TW__INLINE tw__ints tw__least_halves(tw__ints a, tw__ints b) {
    return TW__PICK(TW__PAIR(tw__mini(TW__LOW(a), TW__LOW(b)), tw__mini(TW__HIGH(a), TW__HIGH(b))), _mm_min_epi16(a, b),
                    _mm256_min_epi16(a, b), vreinterpretq_u32_s16(vminq_s16(TW__S16(a), TW__S16(b))),
                    wasm_i16x8_min(a, b));
}

TW__INLINE tw__ints tw__most_halves(tw__ints a, tw__ints b) {
    return TW__PICK(TW__PAIR(tw__maxi(TW__LOW(a), TW__LOW(b)), tw__maxi(TW__HIGH(a), TW__HIGH(b))), _mm_max_epi16(a, b),
                    _mm256_max_epi16(a, b), vreinterpretq_u32_s16(vmaxq_s16(TW__S16(a), TW__S16(b))),
                    wasm_i16x8_max(a, b));
}

/* -32,768 stays as it is, which is right when taken as unsigned. */
TW__INLINE tw__ints tw__absolute_halves(tw__ints a) {
    return TW__PICK(tw__most_halves(a, tw__subtract_halves(0, a)),
                    tw__most_halves(a, tw__subtract_halves(_mm_setzero_si128(), a)), _mm256_abs_epi16(a),
                    vreinterpretq_u32_s16(vabsq_s16(TW__S16(a))), wasm_i16x8_abs(a));
}

TW__INLINE tw__ints tw__less_halves(tw__ints a, tw__ints b) {
    return TW__PICK(TW__PAIR(-(TW__LOW(a) < TW__LOW(b)), -(TW__HIGH(a) < TW__HIGH(b))), _mm_cmpgt_epi16(b, a),
                    _mm256_cmpgt_epi16(b, a), vreinterpretq_u32_u16(vcltq_s16(TW__S16(a), TW__S16(b))),
                    wasm_i16x8_lt(a, b));
}

/* A bit for each half of a mask. */
TW__INLINE uint32_t tw__half_bits(tw__ints mask) {
    return (uint32_t)TW__PICK(
        ((mask & 1) | (mask >> 15 & 2)), _mm_movemask_epi8(_mm_packs_epi16(mask, _mm_setzero_si128())),
        _mm_movemask_epi8(_mm_packs_epi16(_mm256_castsi256_si128(mask), _mm256_extracti128_si256(mask, 1))),
        tw__neon_half_bits(mask), wasm_i16x8_bitmask(mask));
}

/* ---- Parts of 16 bytes. Four lanes are one part and eight are two. Where there is one, it is both first and last. */

#if TW__LANES > 1
#define TW__PARTS (TW__LANES / 4)

TW__INLINE tw__ints tw__load_parts(const void* first, const void* last) {
    (void)last;
    return TW__PICK(, tw__load_ints(first),
                    _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128(first)), _mm_loadu_si128(last), 1),
                    tw__load_ints(first), tw__load_ints(first));
}

TW__INLINE void tw__store_parts(void* first, void* last, tw__ints a) {
    (void)last;
    TW__PICK(
        , tw__store_ints(first, a),
        (_mm_storeu_si128(first, _mm256_castsi256_si128(a)), _mm_storeu_si128(last, _mm256_extracti128_si256(a, 1))),
        tw__store_ints(first, a), tw__store_ints(first, a));
}

TW__INLINE tw__ints tw__swap_parts(tw__ints a) {
    return TW__PICK(, a, _mm256_permute2x128_si256(a, a, 1), a, a);
}

/* In each part, the first four 16-bit numbers of `a` and of `b` by turns. */
TW__INLINE tw__ints tw__interleave_first(tw__ints a, tw__ints b) {
    return TW__PICK(, _mm_unpacklo_epi16(a, b), _mm256_unpacklo_epi16(a, b),
                    vreinterpretq_u32_u16(vzip1q_u16(TW__U16(a), TW__U16(b))),
                    wasm_i16x8_shuffle(a, b, 0, 8, 1, 9, 2, 10, 3, 11));
}

/* In each part, the last four 16-bit numbers of `a` and of `b` by turns. */
TW__INLINE tw__ints tw__interleave_last(tw__ints a, tw__ints b) {
    return TW__PICK(, _mm_unpackhi_epi16(a, b), _mm256_unpackhi_epi16(a, b),
                    vreinterpretq_u32_u16(vzip2q_u16(TW__U16(a), TW__U16(b))),
                    wasm_i16x8_shuffle(a, b, 4, 12, 5, 13, 6, 14, 7, 15));
}
#endif

#endif
