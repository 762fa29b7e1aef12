/* The order of a summary's rows is that of a plain sort, on random sums of every spread. */
#include "tools/flopsum/summary.h"
#include "tests/unit/suite.h"

typedef struct {
    Wide first;
    int64_t second;
    uint32_t marks;
} Totals;

static const SummaryColumn columns[] = {{"first", SUM_IN(Totals, first)},
                                        {"second", SUM_IN(Totals, second)}};
static const SummaryTable table = {COLUMNS_OF(Totals, columns), .ranked_by = {0, 1}, 2};

static int largest_first(const void *left, const void *right)
{
    const Totals *a = left, *b = right;
    if (a->first != b->first)
        return a->first < b->first ? 1 : -1;
    return (a->second < b->second) - (a->second > b->second);
}

START_TEST(rows_fall_by_their_sums_and_then_rise_by_key)
{
    uint64_t seed = 1 + (uint64_t)_i;
    Groups groups = {.size = sizeof(Totals)};
    for (size_t left = (size_t)_i * 150; left > 0; left--) {
        const Figure name = figure_count(seeded_below(&seed, 1000000));
        groups.scratch.n = 0;
        key_add(&groups.scratch, figure_str(&name));
        Totals *totals = groups_at(&groups, buf_str(&groups.scratch));
        totals->first = ((Wide)seeded_below(&seed, 100) - 10) *
                        ((Wide)1 << seeded_below(&seed, 1 + 5 * (uint64_t)_i));
        totals->second = (int64_t)seeded_below(&seed, 3);
    }
    const SummaryRows rows = summary_rows(&table, &(Grouping){0}, &groups);
    uint32_t *expected = groups_order(&groups, largest_first);
    ck_assert_uint_eq(rows.count, groups_count(&groups));
    ck_assert_mem_eq(rows.order, expected, rows.count * sizeof *expected);
    free(expected);
    free(rows.order);
    groups_free(&groups);
}
END_TEST

const char *add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, rows_fall_by_their_sums_and_then_rise_by_key, 0, 20);
    return "summary";
}
