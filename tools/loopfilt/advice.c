#include "tools/loopfilt/stream.h"

#include <math.h>

#define WORTHWHILE 1.05

/* A rule applies where `sign` lies in [from, below), and promises the larger of its speed-ups. The
 * largest promise wins, and of equal ones the first. docs/loopfilt.md shows this table. */
static const struct {
    Str advice;
    LoopColumn sign;
    double from, below;
    LoopColumn speedups[2];
} rules[] = {
    {STR_INIT("indirect access"),
     LOOP_STRIDE_INDIRECT,
     0.01,
     INFINITY,
     {LOOP_SPEEDUP_FP_VEC, LOOP_SPEEDUP_FULL_VEC}},
    {STR_INIT("scalar integer work"),
     LOOP_SPEEDUP_NO_SCALAR_INT,
     0,
     INFINITY,
     {LOOP_SPEEDUP_NO_SCALAR_INT, LOOP_SPEEDUP_NO_SCALAR_INT}},
    {STR_INIT("not vectorised"),
     LOOP_VEC_RATIO_PCT,
     0,
     50,
     {LOOP_SPEEDUP_FP_VEC, LOOP_SPEEDUP_FULL_VEC}},
    {STR_INIT("short vectors"),
     LOOP_VEC_RATIO_PCT,
     50,
     INFINITY,
     {LOOP_SPEEDUP_FP_VEC, LOOP_SPEEDUP_FULL_VEC}},
    {STR_INIT("imbalance"),
     LOOP_SPEEDUP_BALANCE,
     0,
     INFINITY,
     {LOOP_SPEEDUP_BALANCE, LOOP_SPEEDUP_BALANCE}},
};

Str advice_for(const double *figure)
{
    Str advice = STR("");
    double best = 0;
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        const double sign = figure[rules[i].sign];
        if (!(sign >= rules[i].from && sign < rules[i].below))
            continue;
        for (size_t j = 0; j < COUNT_OF(rules[i].speedups); j++) {
            const double promise = figure[rules[i].speedups[j]];
            if (promise >= WORTHWHILE && promise > best) {
                best = promise;
                advice = rules[i].advice;
            }
        }
    }
    return advice;
}
