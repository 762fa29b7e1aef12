/* The change points of --history, on seeded nights. */
#include "tools/flopsum/results/levels.h"

#include "tests/unit/suite.h"

#include <math.h>
#include <stdlib.h>

enum { NIGHTS = 120, CASES = 100, ONSET = 50 };

typedef struct {
    double us[NIGHTS];
    Change changes[NIGHTS];
} Series;

static double uniform(uint64_t *seed)
{
    return ((double)seeded_below(seed, 1000000) + 0.5) / 1e6;
}

/* Log-normal noise that lingers, with a spike of up to 50% on one night of 200. */
static Series noisy(uint64_t *seed, double deviation)
{
    Series series = {{0}, {{0}}};
    double noise = 0;
    for (size_t night = 0; night < NIGHTS; night++) {
        const double radius = sqrt(-2 * log(uniform(seed)));
        noise = 0.3 * noise + sqrt(0.91) * radius * cos(2 * M_PI * uniform(seed));
        series.us[night] = 100 * exp(deviation * noise);
        if (uniform(seed) < 0.005)
            series.us[night] *= 1.1 + 0.4 * uniform(seed);
    }
    return series;
}

static Series quiet(int seed_number)
{
    uint64_t seed = (uint64_t)seed_number + 1;
    return noisy(&seed, 0.005 + 0.015 * uniform(&seed));
}

static void scale(Series *series, size_t from, size_t to, double factor)
{
    for (size_t night = from; night < to; night++)
        series->us[night] *= factor;
}

static void judge(Series *series)
{
    Levels levels = {.threshold = log(1.05)};
    levels_restart(&levels, true);
    for (uint32_t night = 0; night < NIGHTS; night++)
        series->changes[night] =
            levels_add(&levels, night, series->us[night], (Cohort){CASES, lingering_of(0, 0)});
    free(levels.kept);
}

static size_t slower_nights(const Series *series, size_t from, size_t to)
{
    size_t count = 0;
    for (size_t night = from; night < to; night++)
        count += series->changes[night].verdict == VERDICT_SLOWER;
    return count;
}

/* In the second round, every case is 25% slower on a third of the nights. */
START_TEST(unchanged_suites_pass_most_nights)
{
    enum { SUITES = 10 };
    uint64_t seed = 7;
    size_t failing = 0;
    for (size_t suite = 0; suite < SUITES; suite++) {
        bool fails[NIGHTS] = {0}, is_slow[NIGHTS];
        for (size_t night = 0; night < NIGHTS; night++)
            is_slow[night] = _i && !seeded_below(&seed, 3);
        for (size_t i = 0; i < CASES; i++) {
            Series series = noisy(&seed, 0.01 * pow(8, uniform(&seed)));
            for (size_t night = 0; night < NIGHTS; night++)
                series.us[night] *= is_slow[night] ? 1.25 : 1;
            judge(&series);
            for (size_t night = 0; night < NIGHTS; night++)
                fails[night] |= slower_nights(&series, night, night + 1) > 0;
        }
        for (size_t night = 0; night < NIGHTS; night++)
            failing += fails[night];
    }
    ck_assert_uint_le(failing, SUITES * NIGHTS / 20);
}
END_TEST

START_TEST(a_step_is_dated_and_fails_to_the_end)
{
    Series series = quiet(_i);
    scale(&series, ONSET, NIGHTS, 1.3);
    judge(&series);
    const Change last = series.changes[NIGHTS - 1];
    ck_assert_int_eq(series.changes[ONSET].verdict, VERDICT_SUSPECT);
    ck_assert_uint_eq(slower_nights(&series, ONSET + 3, NIGHTS), NIGHTS - ONSET - 3);
    ck_assert_int_le(abs((int)last.since - ONSET), 1);
    ck_assert_double_eq_tol(last.level_us / last.usual_us, 1.3, 0.04);
}
END_TEST

START_TEST(a_jump_fails_at_once_at_any_age)
{
    Series series = quiet(_i);
    const size_t onset = 1 + (size_t)_i;
    scale(&series, onset, NIGHTS, 2);
    judge(&series);
    ck_assert_uint_eq(slower_nights(&series, 0, NIGHTS), NIGHTS - onset);
    ck_assert_uint_eq(series.changes[NIGHTS - 1].since, onset);
}
END_TEST

/* However long a fault lasted, it passes once mended, and hides no later one. */
START_TEST(a_mended_fault_widens_no_limit)
{
    Series series = quiet(_i);
    const size_t mended = 30 + 1 + (size_t)_i;
    scale(&series, 30, mended, 4);
    scale(&series, 90, NIGHTS, 1.2);
    judge(&series);
    ck_assert_uint_eq(slower_nights(&series, mended + 2, 90), 0);
    ck_assert_uint_eq(slower_nights(&series, 95, NIGHTS), NIGHTS - 95);
}
END_TEST

START_TEST(a_drift_and_a_lost_gain_fail)
{
    Series drifting = quiet(_i), regained = drifting;
    for (size_t night = ONSET; night < NIGHTS; night++)
        scale(&drifting, night, NIGHTS, 1.003);
    scale(&regained, ONSET, ONSET + 10, 0.7);
    judge(&drifting);
    judge(&regained);
    ck_assert_int_eq(drifting.changes[NIGHTS - 1].verdict, VERDICT_SLOWER);
    ck_assert_int_eq(regained.changes[ONSET + 4].verdict, VERDICT_FASTER);
    ck_assert_uint_eq(slower_nights(&regained, ONSET + 14, NIGHTS), NIGHTS - ONSET - 14);
}
END_TEST

START_TEST(the_unit_of_time_changes_no_verdict)
{
    uint64_t seed = (uint64_t)_i + 1;
    Series series = noisy(&seed, 0.05);
    scale(&series, ONSET, NIGHTS, 1.12);
    Series other = series;
    scale(&other, 0, NIGHTS, 1024);
    judge(&series);
    judge(&other);
    for (size_t night = 0; night < NIGHTS; night++)
        ck_assert_int_eq(series.changes[night].verdict, other.changes[night].verdict);
}
END_TEST

START_TEST(turning_points_give_the_lingering)
{
    ck_assert_double_eq_tol(lingering_of(0, 0), 0.3, 1e-9);
    ck_assert_double_eq_tol(lingering_of(2e6, 3e6), 0.3, 1e-9);
    ck_assert_double_eq_tol(lingering_of(564094, 1e6), 0.6, 1e-3);
}
END_TEST

const char *add_tests(TCase *tests)
{
    enum { SEEDS = 40 };
    tcase_add_loop_test(tests, unchanged_suites_pass_most_nights, 0, 2);
    tcase_add_loop_test(tests, a_step_is_dated_and_fails_to_the_end, 0, SEEDS);
    tcase_add_loop_test(tests, a_jump_fails_at_once_at_any_age, 0, SEEDS);
    tcase_add_loop_test(tests, a_mended_fault_widens_no_limit, 0, SEEDS);
    tcase_add_loop_test(tests, a_drift_and_a_lost_gain_fail, 0, SEEDS);
    tcase_add_loop_test(tests, the_unit_of_time_changes_no_verdict, 0, SEEDS);
    tcase_add_test(tests, turning_points_give_the_lingering);
    return "levels";
}
