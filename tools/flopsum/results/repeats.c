#include "tools/flopsum/results/repeats.h"

#include "lib/base/quantile.h"

#include <math.h>

#define SIGNIFICANCE 0.05
enum { MOST_EXACT_VALUES = 8, MOST_EXACT_PAIRS = 100000 };

void repeats_gather(Repeats *repeats, const Cases *cases, SampleList samples)
{
    RESERVE(repeats->us, repeats->capacity, samples.count);
    repeats->count = repeats->failed = repeats->blank = 0;
    repeats->rows = samples.count;
    for (size_t i = 0; i < samples.count; i++) {
        const double us = cases->samples[samples.each[i]].us;
        repeats->failed += us < 0;
        repeats->blank += isnan(us) != 0;
        if (us > 0)
            repeats->us[repeats->count++] = us;
    }
    sort_doubles(repeats->us, repeats->count);
}

double repeats_median(const Repeats *repeats)
{
    return repeats->count ? quantile(repeats->us, repeats->count, 0.5) : NAN;
}

/* The ways to deal m + n ranks to the two samples. */
static double arrangements(size_t m, size_t n)
{
    double ways = 1;
    for (size_t i = 1; i <= (m < n ? m : n) && ways < 1e100; i++)
        ways = ways * (double)(m + n + 1 - i) / (double)i;
    return ways;
}

/* The chance of a U this small. The ways to reach each U are the coefficients of the product of
 * (1 - x^(large + i)) / (1 - x^i) for i from 1 to `small`. */
static double exact_tail(size_t u, size_t small, size_t large)
{
    double *ways = allocate(u + 1, sizeof *ways), tail = 0;
    ways[0] = 1;
    for (size_t i = 1; i <= small; i++) {
        for (size_t j = u; j >= large + i; j--)
            ways[j] -= ways[j - large - i];
        for (size_t j = i; j <= u; j++)
            ways[j] += ways[j - i];
    }
    for (size_t j = 0; j <= u; j++)
        tail += ways[j];
    free(ways);
    return tail / arrangements(small, large);
}

double mann_whitney(const double *a, size_t a_count, const double *b, size_t b_count)
{
    double u = 0, ties = 0;
    for (size_t i = 0, j = 0; i < a_count || j < b_count;) {
        const double value = j == b_count || (i < a_count && a[i] < b[j]) ? a[i] : b[j];
        const size_t a_below = i, b_below = j;
        while (i < a_count && a[i] == value)
            i++;
        while (j < b_count && b[j] == value)
            j++;
        const double tied = (double)(i - a_below + j - b_below);
        u += (double)(i - a_below) * (double)(b_below + j) / 2;
        ties += tied * (tied * tied - 1);
    }
    const size_t small = a_count < b_count ? a_count : b_count, large = a_count + b_count - small;
    const double pairs = (double)small * (double)large, n = (double)(small + large);
    u = fmin(u, pairs - u);
    if (ties == 0 && small <= MOST_EXACT_VALUES && pairs <= MOST_EXACT_PAIRS)
        return fmin(1, 2 * exact_tail((size_t)u, small, large));
    const double variance = pairs / 12 * (n + 1 - ties / (n * (n - 1)));
    return variance > 0 ? fmin(1, erfc((pairs / 2 - u - 0.5) / sqrt(2 * variance))) : 1;
}

/* Too few repeats can never be significant, so they must not excuse a change. Nor may ties, where
 * every timing of one side is above every timing of the other. */
static bool is_noise(const Repeats *a, const Repeats *b, double p_value)
{
    const bool apart = a->us[a->count - 1] < b->us[0] || b->us[b->count - 1] < a->us[0];
    return p_value >= SIGNIFICANCE && !apart && 2 / arrangements(a->count, b->count) < SIGNIFICANCE;
}

Judgement repeats_judge(const Request *request, const Repeats *old_side, const Repeats *new_side)
{
    Judgement judgement = {VERDICT_UNKNOWN, NAN, false};
    if (old_side->count > 1 && new_side->count > 1)
        judgement.p_value =
            mann_whitney(old_side->us, old_side->count, new_side->us, new_side->count);
    if (new_side->failed && (!old_side->failed || (old_side->count && !new_side->count))) {
        judgement.verdict = VERDICT_FAILED;
    } else if (!old_side->rows || !new_side->rows) {
        judgement.verdict = old_side->rows ? VERDICT_MISSING : VERDICT_NEW;
    } else if (old_side->count && new_side->blank == new_side->rows) {
        judgement.verdict = VERDICT_MISSING;
    } else if (old_side->count && new_side->count) {
        judgement.verdict = verdict_of(request, repeats_median(old_side), repeats_median(new_side));
        judgement.only_noise =
            judgement.verdict != VERDICT_SAME && is_noise(old_side, new_side, judgement.p_value);
        judgement.verdict = judgement.only_noise ? VERDICT_SAME : judgement.verdict;
    }
    return judgement;
}
