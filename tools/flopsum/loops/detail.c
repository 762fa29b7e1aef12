/* The figures of a run that no sum can give. */
#include "tools/flopsum/loops/loops.h"

#include <math.h>

static double or_least(double figure)
{
    return isnan(figure) ? -INFINITY : figure;
}

static bool is_hotter(const HotLoop *a, const HotLoop *b)
{
    if (or_least(a->coverage_pct) != or_least(b->coverage_pct))
        return or_least(a->coverage_pct) > or_least(b->coverage_pct);
    if (or_least(a->time_s) != or_least(b->time_s))
        return or_least(a->time_s) > or_least(b->time_s);
    return a->file != b->file ? a->file < b->file : a->line < b->line;
}

HotLoop *detail_admit(RunDetail *detail, const HotLoop *loop)
{
    size_t at = detail->hot_count;
    while (at && is_hotter(loop, &detail->hot[at - 1]))
        at--;
    if (at == HOT_LOOPS)
        return NULL;
    detail->hot_count += detail->hot_count < HOT_LOOPS;
    Buf spare = detail->hot[detail->hot_count - 1].texts;
    memmove(&detail->hot[at + 1], &detail->hot[at], (detail->hot_count - 1 - at) * sizeof *loop);
    spare.n = 0;
    detail->hot[at] = *loop;
    detail->hot[at].texts = spare;
    return &detail->hot[at];
}

static void add_saving(Savings *savings, float saved_pct)
{
    RESERVE(savings->each, savings->capacity, savings->count + 1);
    savings->each[savings->count++] = saved_pct;
}

void detail_add_savings(RunDetail *detail, const HotLoop *loop)
{
    if (loop->coverage_pct > 0)
        detail->coverage_pct += loop->coverage_pct;
    /* Twice the bound, so that rounding in this sum cannot matter. */
    if (gain_overfull(detail->coverage_pct / 2))
        return;
    for (size_t i = 0; i < REMEDY_COUNT; i++)
        if (loop->saved_pct[i] > 0)
            add_saving(&detail->savings[i], (float)loop->saved_pct[i]);
}

bool detail_merge(void *into, void *from)
{
    RunDetail *sum = into, *part = from;
    for (size_t i = 0; i < part->hot_count; i++) {
        HotLoop *kept = detail_admit(sum, &part->hot[i]);
        if (kept)
            buf_add(&kept->texts, buf_str(&part->hot[i].texts));
    }
    for (size_t remedy = 0; remedy < REMEDY_COUNT; remedy++)
        for (size_t i = 0; i < part->savings[remedy].count; i++)
            add_saving(&sum->savings[remedy], part->savings[remedy].each[i]);
    sum->coverage_pct += part->coverage_pct;
    sum->most_threads = fmax(sum->most_threads, part->most_threads);
    sum->numbered |= part->numbered;
    sum->summarised |= part->summarised;
    sum->one_thread.size = sizeof(LoopTotals);
    return groups_merge(&sum->one_thread, &part->one_thread, loop_totals_merge, NULL);
}

static int largest_first(const void *left, const void *right)
{
    const float a = *(const float *)left, b = *(const float *)right;
    return (a < b) - (a > b);
}

size_t detail_loops_for_most(RunDetail *detail, size_t remedy, double saved_pct)
{
    Savings *savings = &detail->savings[remedy];
    if (savings->count)
        qsort(savings->each, savings->count, sizeof *savings->each, largest_first);
    const double wanted = gain_most_pct(saved_pct);
    size_t count = 0;
    for (double sum = 0; count < savings->count && sum < wanted; count++)
        sum += savings->each[count];
    return count;
}

void detail_free(RunDetail *detail)
{
    for (size_t i = 0; i < detail->hot_count; i++)
        buf_free(&detail->hot[i].texts);
    for (size_t i = 0; i < REMEDY_COUNT; i++)
        free(detail->savings[i].each);
    groups_free(&detail->one_thread);
}
