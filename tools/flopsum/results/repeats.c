#include "tools/flopsum/results/repeats.h"

#include "lib/base/quantile.h"

#include <math.h>

#define SIGNIFICANCE 0.05
#define DEVIATIONS_ALLOWED 2
enum { MOST_EXACT_VALUES = 8, MOST_EXACT_PAIRS = 100000 };

void repeats_gather(Repeats *repeats, Samples samples)
{
    RESERVE(repeats->us, repeats->capacity, samples.count);
    Repeats found = {repeats->us, .capacity = repeats->capacity, .rows = samples.count};
    for (const Sample *sample = samples.each; sample < samples.each + samples.count; sample++) {
        found.failed += sample->us < 0;
        found.blank += isnan(sample->us) != 0;
        if (sample->us > 0 ? !found.best || !(found.best->us > 0 && found.best->us <= sample->us)
                           : !found.best && !(sample->us < 0))
            found.best = sample;
        if (sample->us > 0)
            found.us[found.count++] = sample->us;
    }
    *repeats = found;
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

/* The timings that show a side's scatter: all but those far from the rest, such as a slow first
 * one. Far is 20% and five deviations, as the median distance from the median gives them. */
typedef struct {
    double least, most, squares; /* of logarithms; the squares are about their mean */
    size_t count;
} Scatter;

static Scatter scatter_of(const Repeats *repeats)
{
    const double median = log(repeats_median(repeats));
    double *distances = allocate(repeats->count, sizeof *distances), sum = 0;
    for (size_t i = 0; i < repeats->count; i++)
        distances[i] = fabs(log(repeats->us[i]) - median);
    sort_doubles(distances, repeats->count);
    const double far = fmax(log(1.2), 5 * 1.48 * quantile(distances, repeats->count, 0.5));
    free(distances);
    Scatter scatter = {INFINITY, -INFINITY, 0, 0};
    for (size_t i = 0; i < repeats->count; i++) {
        const double x = log(repeats->us[i]), offset = x - median;
        if (fabs(offset) > far)
            continue;
        scatter = (Scatter){fmin(scatter.least, x), fmax(scatter.most, x),
                            scatter.squares + offset * offset, scatter.count + 1};
        sum += offset;
    }
    scatter.squares = fmax(0, scatter.squares - sum * sum / (double)scatter.count);
    return scatter;
}

/* Whether the scatter explains a difference of the medians. Nothing explains a twofold one. */
static bool is_noise(const Repeats *old_side, const Repeats *new_side, double p_value)
{
    const double shift = fabs(log(repeats_median(new_side) / repeats_median(old_side)));
    if (p_value < SIGNIFICANCE || shift >= log(2) || old_side->count + new_side->count == 2)
        return false;
    const Scatter a = scatter_of(old_side), b = scatter_of(new_side);
    if ((a.count == 1 || b.count == 1) && a.least <= b.most && b.least <= a.most)
        return true;
    const double variance = (a.squares + b.squares) / fmax(1, (double)(a.count + b.count) - 2);
    return shift <
           DEVIATIONS_ALLOWED * sqrt(variance / (double)a.count + variance / (double)b.count);
}

Judgement repeats_judge(const Request *request, const Repeats *old_side, const Repeats *new_side)
{
    Judgement judgement = {VERDICT_UNKNOWN, NAN,
                           (unsigned)(old_side->failed > 0) + (unsigned)(new_side->failed > 0),
                           old_side->rows && new_side->rows, false};
    if (old_side->count > 1 && new_side->count > 1)
        judgement.p_value =
            mann_whitney(old_side->us, old_side->count, new_side->us, new_side->count);
    if (new_side->failed &&
        (!old_side->failed || (old_side->count && !new_side->count) ||
         new_side->failed * old_side->rows > old_side->failed * new_side->rows)) {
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
