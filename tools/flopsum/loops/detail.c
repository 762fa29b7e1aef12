/* The figures of a run that no sum can give. */
#include "tools/flopsum/loops/loops.h"

#include <math.h>

static double or_least(double figure)
{
    return isnan(figure) ? -INFINITY : figure;
}

static bool is_hotter(const HotLoop *a, const HotLoop *b)
{
    if (a->coverage_pct < b->coverage_pct)
        return false;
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
    /* Far past the bound, so that no rounding can matter. */
    if (coverage_over_100(detail->coverage_pct / 4, 0))
        return;
    for (size_t i = 0; i < REMEDY_COUNT; i++)
        if (loop->saved_pct[i] > 0)
            add_saving(&detail->savings[i], (float)loop->saved_pct[i]);
}

void detail_note_program(RunDetail *detail, Str module, double coverage_pct)
{
    if (coverage_pct > detail->program_pct ||
        (coverage_pct == detail->program_pct &&
         str_compare(module, buf_str(&detail->program)) < 0)) {
        buf_set(&detail->program, module);
        detail->program_pct = coverage_pct;
    }
}

bool detail_merge(RunDetail *sum, RunDetail *part)
{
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
    sum->most_processes = fmax(sum->most_processes, part->most_processes);
    sum->serial_functions |= part->serial_functions;
    sum->loops += part->loops;
    sum->unplaced_loops += part->unplaced_loops;
    detail_note_program(sum, buf_str(&part->program), part->program_pct);
    if (!sum->scaled.n)
        buf_add(&sum->scaled, buf_str(&part->scaled));
    sum->own_model |= part->own_model;
    sum->cpu_seconds |= part->cpu_seconds;
    sum->summarised |= part->summarised;
    for (size_t i = 0; i < CODE_OWNERS; i++)
        if (!totals_merge(&loop_figures, &sum->owned[i], &part->owned[i]))
            return false;
    return summary_merge(&loop_figures, &sum->one_thread, &part->one_thread) &&
           summary_merge(&loop_figures, &sum->one_thread_each, &part->one_thread_each);
}

/* With 4 ranks of 8 threads, a loop on 4 threads is serial. With 4 ranks of one thread, it is not.
 */
bool detail_finish(RunDetail *detail)
{
    const bool hybrid = groups_count(&detail->one_thread_each) &&
                        detail->most_threads >= 2 * detail->most_processes;
    detail->team =
        hybrid ? floor(detail->most_threads / detail->most_processes) : detail->most_threads;
    return !hybrid || summary_merge(&loop_figures, &detail->one_thread, &detail->one_thread_each);
}

/* Savings are summed as integers, so that their order cannot change a count. */
static int64_t saving_units(double saved_pct)
{
    return (int64_t)(saved_pct * 1e15);
}

typedef struct {
    size_t count;
    int64_t units;
} Bucket;

/* A radix selection, since positive floats are ordered as their bits are. Each pass takes whole
 * buckets of the largest savings, and looks further into the one that would reach the goal. */
size_t detail_loops_for_most(const RunDetail *detail, size_t remedy, double saved_pct)
{
    enum { BITS = 11, BUCKETS = 1 << BITS };
    const Savings *savings = &detail->savings[remedy];
    if (!(saved_pct > 0))
        return 0;
    const int64_t wanted = saving_units(gain_most_pct(saved_pct));
    Bucket taken = {0}, open = {0};
    uint64_t prefix = 0;
    for (int shift = 2 * BITS; shift >= 0; shift -= BITS) {
        Bucket buckets[BUCKETS] = {{0}};
        for (size_t i = 0; i < savings->count; i++) {
            uint32_t bits;
            memcpy(&bits, &savings->each[i], sizeof bits);
            if (bits >> shift >> BITS == prefix) {
                buckets[bits >> shift & (BUCKETS - 1)].count++;
                buckets[bits >> shift & (BUCKETS - 1)].units += saving_units(savings->each[i]);
            }
        }
        size_t bucket = BUCKETS - 1;
        for (; bucket && taken.units + buckets[bucket].units < wanted; bucket--) {
            taken.count += buckets[bucket].count;
            taken.units += buckets[bucket].units;
        }
        open = buckets[bucket];
        prefix = prefix << BITS | bucket;
    }
    /* What is left open are equal savings. */
    for (size_t i = 0; open.units && i < open.count && taken.units < wanted; i++) {
        taken.count++;
        taken.units += open.units / (int64_t)open.count;
    }
    return taken.count;
}

void detail_free(RunDetail *detail)
{
    for (size_t i = 0; i < detail->hot_count; i++)
        buf_free(&detail->hot[i].texts);
    for (size_t i = 0; i < REMEDY_COUNT; i++)
        free(detail->savings[i].each);
    groups_free(&detail->one_thread);
    groups_free(&detail->one_thread_each);
    buf_free(&detail->program);
    buf_free(&detail->scaled);
}
