#include "lib/base/intervals.h"
#include "lib/base/memory.h"
#include "tests/unit/suite.h"

static int compare(const void *left, const void *right)
{
    const Interval *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return a->end != b->end ? (a->end > b->end ? -1 : 1) : (int)a->tag - (int)b->tag;
}

START_TEST(sorting_agrees_with_qsort)
{
    uint64_t seed = 2;
    for (unsigned bits = 0; bits < 63; bits += 4) {
        const size_t count = seeded_below(&seed, 20000);
        Interval *ours = allocate(count, sizeof *ours), *theirs = allocate(count, sizeof *theirs);
        for (size_t i = 0; i < count; i++) {
            const int64_t start = (int64_t)seeded_below(&seed, 2ULL << bits) - (1LL << bits);
            ours[i] = theirs[i] = (Interval){start, start + (int64_t)seeded_below(&seed, 3),
                                             (uint32_t)seeded_below(&seed, 5), 0};
        }
        intervals_sort(ours, count);
        qsort(theirs, count, sizeof *theirs, compare);
        ck_assert_mem_eq(ours, theirs, count * sizeof *ours);
        free(ours);
        free(theirs);
    }
}
END_TEST

START_TEST(the_union_counts_each_instant_once)
{
    uint64_t seed = 3;
    Interval spans[100];
    bool covered[1100] = {false};
    for (size_t i = 0; i < COUNT_OF(spans); i++) {
        const int64_t start = (int64_t)seeded_below(&seed, 1000);
        spans[i] = (Interval){start, start + (int64_t)seeded_below(&seed, 20), 0, 0};
        for (int64_t at = start; at < spans[i].end; at++)
            covered[at] = true;
    }
    intervals_sort(spans, COUNT_OF(spans));
    uint64_t length = 0, expected = 0;
    int64_t reach = INT64_MIN;
    for (size_t i = 0; i < COUNT_OF(spans); i++)
        length += interval_uncovered(spans[i], &reach);
    for (size_t at = 0; at < COUNT_OF(covered); at++)
        expected += covered[at];
    ck_assert_uint_eq(length, expected);
}
END_TEST

const char *add_tests(TCase *tests)
{
    tcase_add_test(tests, sorting_agrees_with_qsort);
    tcase_add_test(tests, the_union_counts_each_instant_once);
    return "intervals";
}
