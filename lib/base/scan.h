/* Looks at 64 bytes at a time, with the SIMD that every CPU of its family has.
 * A scan may read SCAN_WIDTH bytes past the text, so the text must lie in a Buf, an Input or a
 * Block, which all have that slack. */
#ifndef LIB_BASE_SCAN_H
#define LIB_BASE_SCAN_H

#include "lib/base/str.h"

enum { SCAN_WIDTH = 64 };

/* scan_match: bit i is set where p[i] is a, b or c. With constant arguments, repeats are free. */
#if defined(__SSE2__)
#include <emmintrin.h>

static inline uint64_t scan_quarter(const char *p, char a, char b, char c)
{
    const __m128i bytes = _mm_loadu_si128((const __m128i *)(const void *)p);
    const __m128i either = _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(a)),
                                        _mm_cmpeq_epi8(bytes, _mm_set1_epi8(b)));
    return (uint32_t)_mm_movemask_epi8(
        _mm_or_si128(either, _mm_cmpeq_epi8(bytes, _mm_set1_epi8(c))));
}

static inline uint64_t scan_match(const char *p, char a, char b, char c)
{
    return scan_quarter(p, a, b, c) | scan_quarter(p + 16, a, b, c) << 16 |
           scan_quarter(p + 32, a, b, c) << 32 | scan_quarter(p + 48, a, b, c) << 48;
}
#elif defined(__aarch64__) && !defined(__AARCH64EB__)
#include <arm_neon.h>

static inline uint8x16_t scan_quarter(const char *p, char a, char b, char c)
{
    const uint8x16_t bytes = vld1q_u8((const uint8_t *)p);
    const uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201U));
    const uint8x16_t either =
        vorrq_u8(vceqq_u8(bytes, vdupq_n_u8((uint8_t)a)), vceqq_u8(bytes, vdupq_n_u8((uint8_t)b)));
    return vandq_u8(vorrq_u8(either, vceqq_u8(bytes, vdupq_n_u8((uint8_t)c))), weights);
}

static inline uint64_t scan_match(const char *p, char a, char b, char c)
{
    const uint8x16_t low = vpaddq_u8(scan_quarter(p, a, b, c), scan_quarter(p + 16, a, b, c));
    const uint8x16_t high = vpaddq_u8(scan_quarter(p + 32, a, b, c), scan_quarter(p + 48, a, b, c));
    const uint8x16_t pairs = vpaddq_u8(low, high);
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(pairs, pairs)), 0);
}
#else
static inline uint64_t scan_match(const char *p, char a, char b, char c)
{
    uint64_t mask = 0;
    for (size_t i = 0; i < SCAN_WIDTH; i++)
        mask |= (uint64_t)(p[i] == a || p[i] == b || p[i] == c) << i;
    return mask;
}
#endif

static inline uint64_t scan_byte(const char *p, char c)
{
    return scan_match(p, c, c, c);
}

/* The bits of the first `n` bytes. */
static inline uint64_t scan_first(size_t n)
{
    return n >= SCAN_WIDTH ? UINT64_MAX : ((uint64_t)1 << n) - 1;
}

/* The lowest set bit of a mask that is not zero. */
static inline uint32_t scan_lowest(uint64_t mask)
{
    return (uint32_t)__builtin_ctzll(mask);
}

/* Baseline x86-64 has no POPCNT. A hot scanning function that is marked so is also built for
 * Haswell and later, and the loader picks. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12 && \
    !defined(__SANITIZE_THREAD__)
#define SCAN_HOT __attribute__((target_clones("default", "arch=x86-64-v3")))
#else
#define SCAN_HOT
#endif

static inline size_t scan_count(uint64_t mask)
{
    return (size_t)__builtin_popcountll(mask);
}

/* How many line feeds `text` holds. */
size_t count_lines(Str text);

#endif
