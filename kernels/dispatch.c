/* The builds of target.c that rules.mk makes for this architecture, and which of them run here. */
#include "kernels/kernels.h"
#include "lib/base/str.h"

static bool always(void)
{
    return true;
}

extern const Kernel reference_f32[], reference_f64[], baseline_f32[], baseline_f64[], avx2_f32[],
    avx2_f64[], avx512_f32[], avx512_f64[], neon_f32[], neon_f64[], sve128_f32[], sve128_f64[],
    sve256_f32[], sve256_f64[], sve512_f32[], sve512_f64[];

const Target reference = {"ref", always, {reference_f32, reference_f64}};

#if defined __x86_64__
static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

static bool has_avx512(void)
{
    return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("bmi2");
}

#elif defined BUILT_SVE
#include <sys/prctl.h>

/* A build for one width gives wrong results at any other. */
#define HAS_SVE(bits)                                                                 \
    static bool has_sve##bits(void)                                                   \
    {                                                                                 \
        return (prctl(PR_SVE_GET_VL, 0, 0, 0, 0) & PR_SVE_VL_LEN_MASK) * 8 == (bits); \
    }
HAS_SVE(512)
HAS_SVE(256)
HAS_SVE(128)
#endif

const Target targets[] = {
#if defined __x86_64__
    {"avx512", has_avx512, {avx512_f32, avx512_f64}},
    {"avx2", has_avx2, {avx2_f32, avx2_f64}},
#elif defined BUILT_SVE
    {"sve512", has_sve512, {sve512_f32, sve512_f64}},
    {"sve256", has_sve256, {sve256_f32, sve256_f64}},
    {"sve128", has_sve128, {sve128_f32, sve128_f64}},
#endif
#ifdef __aarch64__
    {"neon", always, {neon_f32, neon_f64}},
#else
    {"baseline", always, {baseline_f32, baseline_f64}},
#endif
    {0},
};

const Target *target_find(const char *prefix)
{
    for (const Target *target = targets; target->name; target++)
        if (str_starts(str_of(target->name), prefix) && target->runs_here())
            return target;
    return NULL;
}
