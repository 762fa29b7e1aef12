#include "tools/flopsum/results/levels.h"

#include "lib/base/memory.h"

#include <math.h>

enum {
    CONFIRMING_NIGHTS = 3,
    LASTING_NIGHTS = 7,
    RECENT_NIGHTS = 32, /* what counts as lately */
};
#define JUMP 0.588 /* ln 1.8, so that noise hides no twofold jump */
#define LEAST_LINGERING 0.3
#define MOST_LINGERING 0.7
#define LONE_DEVIATIONS 3
/* These were set on simulated nights. All scale a square of standard errors. */
#define CHANCE 7.5     /* twice the logarithm of the odds against a false alarm */
#define HOLDING 0.9    /* a cut stands on a little less than it took to make it */
#define WANDERING 0.8  /* for the second test, whose noise is a rough estimate */
#define FAR_STEP 20.0F /* times the mean square step */
#define RETURN_ODDS 5  /* their logarithm */

typedef struct KeptNight {
    double time, calm; /* logarithms: as measured, and with a lone spike cut down */
    double sum;        /* of `calm` before this night */
    uint32_t night;
} Night;

/* With no memory, a series turns on two nights of three; the more it lingers, the fewer. A few
 * nights cannot show that, so the count starts as if from 50 nights of the least lingering. */
double lingering_of(double turns, double nights)
{
    const double share =
        (turns + 50 * (0.5 + asin((1 - LEAST_LINGERING) / 2) / M_PI)) / (nights + 50);
    return fmax(LEAST_LINGERING, fmin(MOST_LINGERING, 1 - 2 * sin(M_PI * (share - 0.5))));
}

static inline double mean_of(const Levels *levels, size_t from, size_t to)
{
    return (levels->kept[to].sum - levels->kept[from].sum) / (double)(to - from);
}

static size_t end_of(const Levels *levels, size_t level)
{
    return level + 1 < levels->levels ? levels->starts[level + 1] : levels->count;
}

static double level_mean(const Levels *levels, size_t level)
{
    return mean_of(levels, levels->starts[level], end_of(levels, level));
}

static void sum_from(Levels *levels, size_t first)
{
    for (Night *at = levels->kept + first; at < levels->kept + levels->count; at++)
        at[1].sum = at->sum + at->calm;
}

/* From the changes between nights, which a shift of level touches only once. The few that are far
 * above the rest are left out; a machine that flips between two speeds has too many for that. */
static void measure_noise(Levels *levels)
{
    const size_t count = levels->nights < NOISE_NIGHTS ? levels->nights : NOISE_NIGHTS;
    float sum = 0, largest = 0, second = 0;
    for (size_t i = 0; i < count; i++) {
        const float step = levels->steps[i], lesser = step < largest ? step : largest;
        sum += step;
        second = lesser > second ? lesser : second;
        largest = step > largest ? step : largest;
    }
    float square = count > 2 ? (sum - largest - second) / (float)(count - 2) : 0;
    for (size_t pass = 0, kept = 0, before = count; count > 2 && pass < 4 && kept != before;
         pass++) {
        const float far = FAR_STEP * square + 1e-5F;
        before = kept;
        sum = 0;
        kept = 0;
        for (size_t i = 0; i < count; i++) {
            sum += levels->steps[i] <= far ? levels->steps[i] : 0;
            kept += levels->steps[i] <= far;
        }
        square = sum / (float)kept;
    }
    levels->variance = fmax(square / 2 / (1 - levels->cohort.lingering), 1e-6);
}

/* Of the mean of some nights, where one night's is 1. */
static double variance_of_mean(size_t nights, double lingering)
{
    const double n = (double)nights, rest = 1 - lingering;
    return fmax(1, (1 + lingering) / rest - 2 * lingering / (n * rest * rest)) / n;
}

/* How far the nights from `start` on lie from `usual`. While they are few, the furthest of them
 * counts for no more than noise would add to the others. */
static double shift_from(const Levels *levels, double usual, size_t start)
{
    const double shift = mean_of(levels, start, levels->count) - usual, sign = copysign(1, shift);
    const double nights = (double)(levels->count - start);
    double furthest = 0;
    for (size_t i = start; nights <= RECENT_NIGHTS && i < levels->count; i++)
        furthest = fmax(furthest, sign * (levels->kept[i].calm - usual - shift));
    const double excess = furthest * nights / (nights - 1) - sqrt(levels->variance * log(nights));
    return shift - sign * fmax(0, excess) / nights;
}

/* Whether the nights from `start` on lie too far from those between `from` and `to` for noise to
 * explain it. With `doubt` 1, that happens to one of all the cases on very few nights. */
static bool stands_out(const Levels *levels, size_t from, size_t to, size_t start, double doubt)
{
    const size_t nights = levels->count - start;
    const double shift = shift_from(levels, mean_of(levels, from, to), start);
    const double square = doubt * (2 * log(levels->cohort.cases) + CHANCE);
    const double freedom = 0.85 * fmin((double)levels->nights, NOISE_NIGHTS); /* steps overlap */
    const double limit = freedom * expm1(square / freedom); /* Student's t squared, nearly */
    if (fabs(shift) >= JUMP && shift * shift > 9 * levels->variance / (double)nights)
        return true;
    if (to - from < 2 ||
        shift * shift < limit * levels->variance *
                            (variance_of_mean(to - from, levels->cohort.lingering) +
                             variance_of_mean(nights, levels->cohort.lingering)))
        return false;
    /* The older level may wander further than its changes from night to night suggest. */
    const size_t first = to - from > NOISE_NIGHTS ? to - NOISE_NIGHTS : from;
    const double mean = mean_of(levels, first, to);
    double squares = 1e-9, products = 0;
    for (const Night *at = levels->kept + first; at < levels->kept + to; at++) {
        squares += (at->calm - mean) * (at->calm - mean);
        products += at > levels->kept + first ? (at->calm - mean) * (at[-1].calm - mean) : 0;
    }
    const double lingering =
        fmax(levels->cohort.lingering, fmin(MOST_LINGERING, products / squares));
    return shift * shift >
           WANDERING * square * squares / (double)(to - first) *
               (variance_of_mean(to - from, lingering) + variance_of_mean(nights, lingering));
}

/* Where the nights from `from` on differ most, of the cuts that leave from `least` to `most` nights
 * after them, in steps of 1 / `fineness` of that; or `from`, if none is near to standing out. */
ALWAYS_INLINE size_t best_cut(const Levels *levels, size_t from, size_t least, size_t most,
                              size_t fineness)
{
    const Night *kept = levels->kept;
    const size_t end = levels->count;
    const double mean = mean_of(levels, from, end), count = (double)(int64_t)(end - from);
    double strongest = CHANCE * levels->variance / count;
    size_t best = from;
    least = least < CONFIRMING_NIGHTS ? CONFIRMING_NIGHTS : least;
    for (size_t after = least; after <= most && after < end - from; after += 1 + after / fineness) {
        const double nights = (double)(int64_t)after,
                     excess = kept[end].sum - kept[end - after].sum - mean * nights;
        if (excess * excess > strongest * nights * (count - nights)) {
            strongest = excess * excess / (nights * (count - nights));
            best = end - after;
        }
    }
    return best;
}

/* Whether each of the last nights is nearer to `to` than to `from`. */
static bool last_nights_agree(const Levels *levels, double from, double to)
{
    for (size_t i = levels->count - CONFIRMING_NIGHTS; i < levels->count; i++)
        if (fabs(levels->kept[i].time - to) >= fabs(levels->kept[i].time - from))
            return false;
    return true;
}

static void remove_level(Levels *levels, size_t level)
{
    memmove(levels->starts + level, levels->starts + level + 1,
            (--levels->levels - level) * sizeof *levels->starts);
}

static void try_new_cut(Levels *levels)
{
    enum { COARSE = 4, FINE = 64 };
    const size_t from = levels->starts[levels->levels - 1], end = levels->count;
    const size_t rough = end - best_cut(levels, from, 0, SIZE_MAX, COARSE);
    const size_t cut =
        rough == end - from ? from : best_cut(levels, from, rough * 3 / 4, rough * 4 / 3 + 1, FINE);
    if (cut == from)
        return;
    const double before = mean_of(levels, from, cut), after = mean_of(levels, cut, end);
    if (fabs(after - before) < levels->threshold / 3 || !last_nights_agree(levels, before, after) ||
        !stands_out(levels, from, cut, cut, 1))
        return;
    if (levels->levels == MOST_LEVELS)
        remove_level(levels, MOST_LEVELS / 2);
    levels->starts[levels->levels++] = cut;
}

/* Later nights may place the newest cut better, or show that it was chance. */
static void review_last_cut(Levels *levels)
{
    enum { LEEWAY = 4 };
    size_t *cut = &levels->starts[levels->levels - 1];
    const size_t from = cut[-1], after = levels->count - *cut;
    const size_t best =
        after > RECENT_NIGHTS
            ? from
            : best_cut(levels, from, after > LEEWAY ? after - LEEWAY : 0, after + LEEWAY, SIZE_MAX);
    *cut = best > from ? best : *cut;
    if (!stands_out(levels, from, *cut, *cut, HOLDING))
        levels->levels--;
}

/* How many of the last nights are back at the usual level, if that is beyond doubt; or 0. */
static size_t nights_back(const Levels *levels)
{
    const size_t start = levels->starts[levels->levels - 1], end = levels->count;
    const double usual = level_mean(levels, 0);
    size_t best = 0;
    double most = RETURN_ODDS, sum = 0;
    for (size_t back = 1; back + CONFIRMING_NIGHTS <= end - start && back <= RECENT_NIGHTS;
         back++) {
        const double away = mean_of(levels, start, end - back) - usual;
        sum += levels->kept[end - back].time - usual;
        const double mean = sum / (double)back,
                     variance = levels->variance * variance_of_mean(back, levels->cohort.lingering);
        const double odds = away * (away / 2 - mean) / variance; /* their logarithm */
        if (odds > most && fabs(mean) < fmax(levels->threshold, 2 * sqrt(variance))) {
            most = odds;
            best = back;
        }
    }
    return best;
}

/* Joins the last nights to the usual level. What lay between is forgotten, unless it was
 * brief and mild, and the case strayed lately too: then it is how this case behaves, and counts as
 * noise. */
static void recover(Levels *levels, size_t back)
{
    const size_t gap = levels->starts[1];
    if (!levels->recovered || levels->nights > levels->recovered + RECENT_NIGHTS ||
        levels->count - back - gap > LASTING_NIGHTS ||
        fabs(level_mean(levels, 1) - level_mean(levels, 0)) > JUMP) {
        memmove(levels->kept + gap, levels->kept + levels->count - back, back * sizeof(Night));
        levels->kept[gap].sum = levels->kept[gap - 1].sum + levels->kept[gap - 1].calm;
        levels->count = gap + back;
        sum_from(levels, gap);
    }
    levels->recovered = levels->nights;
    levels->levels = 1;
}

static double clamp(double value, double a, double b, double margin)
{
    return fmax(fmin(a, b) - margin, fmin(fmax(a, b) + margin, value));
}

static void keep_night(Levels *levels, uint32_t night, double time)
{
    RESERVE(levels->kept, levels->capacity, levels->count + 2);
    Night *now = &levels->kept[levels->count];
    *now = (Night){time, time, levels->count++ ? now->sum : 0, night};
    if (levels->count > 1) {
        const double last = now[-1].time;
        levels->steps[levels->nights++ % NOISE_NIGHTS] = (float)((time - last) * (time - last));
        if (levels->nights < RECENT_NIGHTS || levels->nights % 8 == 0)
            measure_noise(levels);
        const double margin = LONE_DEVIATIONS * sqrt(levels->variance);
        now->calm = clamp(time, last, last, margin);
        now[-1].calm = levels->count > 2 ? clamp(last, now[-2].time, time, margin) : last;
        /* A fault that is mended after two nights is a spike too. */
        for (size_t back = 1; back <= 2 && levels->count > 3; back++)
            (now - back)->calm = clamp((now - back)->calm, now[-3].time, time, 2 * margin);
    }
    sum_from(levels, levels->count > 3 ? levels->count - 3 : 0);
}

/* The newest level against the usual one. */
static void judge_levels(const Levels *levels, Change *change)
{
    const size_t last = levels->levels - 1, start = levels->starts[last];
    const double usual = level_mean(levels, 0), shift = level_mean(levels, last) - usual;
    if (fabs(shift_from(levels, usual, start)) <= levels->threshold ||
        (last > 1 && !stands_out(levels, levels->starts[0], levels->starts[1], start, HOLDING)))
        return;
    size_t first = last, step = last;
    while (first > 1 &&
           copysign(1, shift) * (level_mean(levels, first - 1) - usual) > levels->threshold)
        first--;
    while (step > first &&
           level_mean(levels, step) - level_mean(levels, step - 1) <= levels->threshold)
        step--;
    change->verdict = shift > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
    change->level_us = exp(usual + shift);
    change->since = levels->kept[levels->starts[first]].night;
    change->last_step = levels->kept[levels->starts[step]].night;
}

/* The last nights by themselves: too few for a level, but they may be a jump or a suspect. */
static void judge_last_nights(const Levels *levels, double usual, double limit, Change *change)
{
    const Night *last = levels->kept + levels->count - 1, *first = last;
    const bool jumps =
        last->time - usual >= JUMP && (last->time > limit || levels->nights <= LASTING_NIGHTS);
    if (last->time <= limit && !jumps)
        return;
    while (first > levels->kept + 1 && first > last - RECENT_NIGHTS &&
           first[-1].time > (usual + last->time) / 2)
        first--;
    change->verdict = jumps ? VERDICT_SLOWER : VERDICT_SUSPECT;
    change->level_us = exp(last->time);
    change->since = change->last_step = first->night;
}

Change levels_add(Levels *levels, uint32_t night, double us, Cohort cohort)
{
    Change change = {VERDICT_NEW, NAN, NAN, NAN, night, night};
    levels->cohort = cohort;
    keep_night(levels, night, log(us));
    if (levels->count == 1)
        return change;
    const size_t back = levels->levels > 1 ? nights_back(levels) : 0;
    if (back >= CONFIRMING_NIGHTS)
        recover(levels, back);
    if (levels->levels > 1 && !back)
        review_last_cut(levels);
    if (!back)
        try_new_cut(levels);
    const size_t last = levels->levels - 1;
    if (last && !back && levels->count - levels->starts[last] >= LASTING_NIGHTS &&
        level_mean(levels, last) < level_mean(levels, 0)) {
        levels->starts[0] = levels->starts[last];
        levels->levels = 1;
    }
    /* The last nights may be the start of a change, so they are not yet usual. */
    const size_t first = levels->starts[0], end = end_of(levels, 0);
    const size_t settled = end > first + CONFIRMING_NIGHTS ? end - CONFIRMING_NIGHTS : first + 1;
    const double usual = mean_of(levels, first, levels->levels == 1 ? settled : end);
    const double limit = usual + fmax(levels->threshold, LONE_DEVIATIONS * sqrt(levels->variance));
    change = (Change){VERDICT_SAME, exp(usual), exp(limit), NAN, night, night};
    if (levels->levels > 1 && !back)
        judge_levels(levels, &change);
    if (change.verdict != VERDICT_SLOWER)
        judge_last_nights(levels, usual, limit, &change);
    return change;
}

void levels_restart(Levels *levels, bool new_case)
{
    levels->count = levels->starts[0] = levels->recovered = 0;
    levels->levels = 1;
    levels->nights = new_case ? 0 : levels->nights;
    levels->variance = new_case ? 0 : levels->variance;
}
