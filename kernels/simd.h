/* The thin layer that lets each kernel be written once: `real`, a `vec` of LANES of them with the
 * ordinary arithmetic operators, and the few operations that differ between instruction sets.
 *
 * The compiler's flags choose the target. SVE is built once for each width, since tiles need arrays
 * of vectors, and dispatch.c picks the build whose width is the processor's. */
#ifndef KERNELS_SIMD_H
#define KERNELS_SIMD_H

#include "kernels/real.h"

#include <string.h>

#if defined __AVX512F__
#define VECTOR_BYTES 64
#define REGISTERS 32
#elif defined __AVX2__
#define VECTOR_BYTES 32
#define REGISTERS 16
#elif defined __ARM_FEATURE_SVE_BITS && __ARM_FEATURE_SVE_BITS > 0
#include <arm_sve.h>
#define FIXED_SVE
#define VECTOR_BYTES (__ARM_FEATURE_SVE_BITS / 8)
#define REGISTERS 32
#elif defined __aarch64__
#define VECTOR_BYTES 16
#define REGISTERS 32
#else
#define VECTOR_BYTES 16
#define REGISTERS 16
#endif

#ifdef __AVX2__
#include <immintrin.h>
#elif defined __SSE2__
#include <emmintrin.h>
#endif

#define LANES ((size_t)(VECTOR_BYTES * 8 / REAL_BITS))
#define LINE_REALS (64 / sizeof(real))

/* From memory, a core reads so many distant streams at once much faster than one. */
enum { STREAMS = 4 };

/* For code whose loop bounds must be constants in its caller, so that arrays become registers. */
#define INLINE static inline __attribute__((always_inline))
#if defined NO_UNROLLING
#define UNROLLED
#elif defined __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif

typedef real vec __attribute__((vector_size(VECTOR_BYTES)));
typedef real unaligned_vec __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(real))));

INLINE vec splat(real value)
{
    return value - (vec){0};
}

INLINE vec load(const real *from)
{
    return *(const unaligned_vec *)from;
}

INLINE void store(real *to, vec value)
{
    *(unaligned_vec *)to = value;
}

INLINE real sum_lanes(vec value)
{
    typedef real quad __attribute__((vector_size(16)));
    union {
        vec whole;
        quad part[VECTOR_BYTES / 16];
    } split = {value};
    UNROLLED
    for (size_t i = 1; i < VECTOR_BYTES / 16; i++)
        split.part[0] += split.part[i];
    real sum = split.part[0][0];
    UNROLLED
    for (size_t i = 1; i < 16 / sizeof(real); i++)
        sum += split.part[0][i];
    return sum;
}

/* A hint, which may point anywhere. */
INLINE void prefetch(const void *base, size_t bytes_on)
{
    __builtin_prefetch((const void *)((uintptr_t)base + bytes_on)); /* NOLINT(*-no-int-to-ptr) */
}

/* lanes_between(first, end) is a mask of the lanes in [first, end), both at most LANES.
 * load_some() gives zero in the others, and neither it nor store_some() touches their memory. */
#if defined __AVX512F__
typedef BY_PRECISION(__mmask16, __mmask8) mask;

INLINE mask lanes_between(size_t first, size_t end)
{
    return (mask)((1U << end) - (1U << first));
}

INLINE vec load_some(const real *from, mask lanes)
{
    return BY_PRECISION(_mm512_maskz_loadu_ps, _mm512_maskz_loadu_pd)(lanes, from);
}

INLINE void store_some(real *to, vec value, mask lanes)
{
    BY_PRECISION(_mm512_mask_storeu_ps, _mm512_mask_storeu_pd)(to, lanes, value);
}
#elif defined __AVX2__
typedef __m256i mask;

INLINE mask lanes_between(size_t first, size_t end)
{
    const mask lane = BY_PRECISION(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7),
                                   _mm256_setr_epi32(0, 0, 1, 1, 2, 2, 3, 3));
    return _mm256_andnot_si256(_mm256_cmpgt_epi32(_mm256_set1_epi32((int)first), lane),
                               _mm256_cmpgt_epi32(_mm256_set1_epi32((int)end), lane));
}

INLINE vec load_some(const real *from, mask lanes)
{
    return BY_PRECISION(_mm256_maskload_ps, _mm256_maskload_pd)(from, lanes);
}

INLINE void store_some(real *to, vec value, mask lanes)
{
    BY_PRECISION(_mm256_maskstore_ps, _mm256_maskstore_pd)(to, lanes, value);
}
#elif defined FIXED_SVE
typedef svbool_t mask;
typedef BY_PRECISION(svfloat32_t, svfloat64_t) sve_vec;

INLINE mask lanes_between(size_t first, size_t end)
{
    const mask below_end = BY_PRECISION(svwhilelt_b32_u64, svwhilelt_b64_u64)(0, end);
    return svnot_z(below_end, BY_PRECISION(svwhilelt_b32_u64, svwhilelt_b64_u64)(0, first));
}

INLINE vec load_some(const real *from, mask lanes)
{
    return svld1(lanes, from);
}

INLINE void store_some(real *to, vec value, mask lanes)
{
    const sve_vec native = value;
    svst1(lanes, to, native);
}
#else
typedef unsigned mask;

INLINE mask lanes_between(size_t first, size_t end)
{
    return (1U << end) - (1U << first);
}

INLINE vec load_some(const real *from, mask lanes)
{
    vec value = {0};
    UNROLLED
    for (size_t i = 0; i < LANES; i++)
        if (lanes >> i & 1)
            value[i] = from[i];
    return value;
}

INLINE void store_some(real *to, vec value, mask lanes)
{
    UNROLLED
    for (size_t i = 0; i < LANES; i++)
        if (lanes >> i & 1)
            to[i] = value[i];
}
#endif

/* An aligned store that need not read the line first. end_streaming() must follow the last. */
INLINE void stream(real *to, vec value)
{
#if defined __AVX512F__
    BY_PRECISION(_mm512_stream_ps, _mm512_stream_pd)(to, value);
#elif defined __AVX2__
    BY_PRECISION(_mm256_stream_ps, _mm256_stream_pd)(to, value);
#elif defined __SSE2__
    BY_PRECISION(_mm_stream_ps, _mm_stream_pd)(to, value);
#else
    store(to, value);
#endif
}

INLINE void end_streaming(void)
{
#ifdef __SSE2__
    _mm_sfence();
#endif
}

/* to = alpha sum + beta from, in the first `count` lanes. As in the BLAS, beta 0 reads nothing. */
INLINE void store_scaled(real *to, real alpha, vec sum, real beta, const real *from, size_t count)
{
    if (count >= LANES) {
        store(to, beta == 0 ? alpha * sum : alpha * sum + beta * load(from));
        return;
    }
    const mask lanes = lanes_between(0, count);
    store_some(to, beta == 0 ? alpha * sum : alpha * sum + beta * load_some(from, lanes), lanes);
}

#endif
