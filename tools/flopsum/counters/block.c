/* --format dbcsr: one log's block as it was printed, or a block worked out from the sums. */
#include "tools/flopsum/counters/counters.h"

static int first_read_first(const void *left, const void *right)
{
    const Products *a = left, *b = right;
    return (a->earliness < b->earliness) - (a->earliness > b->earliness);
}

/* Adds the shape's matmuls to `all`. */
static Shape shape_of(Str key, const Products *products, Wide all[BACKENDS])
{
    Shape shape = {.untuned = products->marks & UNTUNED};
    Wide matmuls[BACKENDS], rest = products->matmuls;
    size_t largest = 0;
    for (size_t i = 0; i < COUNT_OF(shape.size); i++)
        parse_int64(key_take(&key), &shape.size[i]);
    shape.unit = products->flops ? (int64_t)(products->flops / products->matmuls) : 1;
    for (size_t i = 0; i < BACKENDS; i++) {
        matmuls[i] = products->on[i] / shape.unit;
        rest -= matmuls[i];
        largest = matmuls[i] > matmuls[largest] ? i : largest;
    }
    matmuls[largest] += rest;
    for (size_t i = 0; i < BACKENDS; i++)
        all[i] += matmuls[i];
    shape.multiples = counter_of_parts(matmuls);
    return shape;
}

static Wide sum_of(const Wide on[BACKENDS])
{
    Wide sum = 0;
    for (size_t i = 0; i < BACKENDS; i++)
        sum += on[i];
    return sum;
}

static void add_stack_lines(const CountersTally *tally, const Wide matmuls[BACKENDS],
                            Statistics *statistics)
{
    const Wide *stacks = tally->footer.stacks;
    if (tally->flags & LOST_STACKS || (tally->flags & FILTERED && tally->blocks))
        return;
    statistics->totals[LINE_STACKS] = counter_of_parts(stacks);
    statistics->has_average = true;
    for (size_t i = 0; i < PRINTED_BACKENDS; i++) {
        /* Printed shares can round a back end's few stacks away. */
        const bool known = backend_is_known(matmuls, i) && backend_is_known(stacks, i) &&
                           (stacks[i] || !matmuls[i] || !(tally->total.marks & PRINTED));
        statistics->average[i] =
            known ? (float)(int64_t)matmuls[i] / (float)(int64_t)(stacks[i] ? stacks[i] : 1) : NAN;
    }
}

static void add_max_line(const CountersTally *tally, Statistics *statistics)
{
    const Footer *footer = &tally->footer;
    /* One table without maxima prints zero, but among others it would spoil the bound. */
    if (tally->flags & (LOST_MAXIMA | FILTERED) ||
        (footer->with_maxima < footer->working && footer->working + tally->blocks > 1))
        return;
    statistics->totals[LINE_MAX_FLOPS] = counter_of_parts(footer->max_flops);
    for (size_t i = 0; i < BACKENDS; i++)
        statistics->max_is_bound |= footer->maxima[i] > 1;
}

static bool work_out(const CountersTally *tally, Statistics *statistics)
{
    const Footer *footer = &tally->footer;
    if (tally->total.flops > INT64_MAX || tally->total.matmuls > INT64_MAX ||
        sum_of(footer->stacks) > INT64_MAX || sum_of(footer->max_flops) > INT64_MAX)
        return fail(
            "a total overflows the 64-bit counters of DBCSR's table: --format csv holds it");
    const Groups *shapes = &tally->base.groups;
    Wide matmuls[BACKENDS], mixed[BACKENDS] = {0};
    memcpy(matmuls, footer->mixed_matmuls, sizeof matmuls);
    statistics->shapes = allocate(shapes->keys.count, sizeof(Shape));
    uint32_t *order = groups_order(shapes, first_read_first);
    for (size_t i = 0; i < shapes->keys.count; i++) {
        const Str key = shapes->keys.keys[order[i]];
        const Products *products = groups_totals(shapes, order[i]);
        if (is_mixed(key))
            memcpy(mixed, products->on, sizeof mixed);
        else
            statistics->shapes[statistics->count++] = shape_of(key, products, matmuls);
    }
    free(order);
    statistics->totals[LINE_MIXED_FLOPS] = counter_of_parts(mixed);
    statistics->totals[LINE_FLOPS] = counter_of_parts(tally->total.on);
    statistics->totals[LINE_MIXED_MATMULS] = counter_of_parts(footer->mixed_matmuls);
    statistics->totals[LINE_MATMULS] = counter_of_parts(matmuls);
    add_max_line(tally, statistics);
    add_stack_lines(tally, matmuls, statistics);
    return true;
}

/* DBCSR's two warnings, on its conditions. */
static void warn_of_kernels(const CountersTally *tally, const Statistics *statistics)
{
    static const char advice[] = "consider to run the ACC tuning procedure for them";
    bool untuned = false, on_cpu = false;
    for (size_t i = 0; i < statistics->count; i++) {
        const Counter *matmuls = &statistics->shapes[i].multiples;
        untuned |= statistics->shapes[i].untuned;
        on_cpu |= matmuls->on[BACKEND_BLAS] || matmuls->on[BACKEND_SMM] || matmuls->on[BACKEND_CPU];
    }
    if (untuned)
        warn("WARNING: (*) ACC Untuned kernels, %s", advice);
    if (on_cpu && tally->flags & HAS_GPU && tally->total.fallback)
        warn("WARNING: Some kernels are running on the CPU, %s", advice);
}

void print_block(const CountersTally *tally, Output *output)
{
    const bool one_log = tally->blocks == 1 && !(tally->flags & (HAS_TABLES | FILTERED));
    Statistics worked_out = {0};
    if (!one_log && !work_out(tally, &worked_out))
        return;
    Statistics statistics = one_log ? tally->printed : worked_out;
    /* A blank in the column for (*) would claim that the kernel was tuned. */
    statistics.marks_untuned = untuned_is_known(&tally->total);
    Buf text = {0};
    statistics_print(&text, &statistics);
    output_write(output, buf_str(&text));
    output_flush(output);
    warn_of_kernels(tally, &statistics);
    if (!one_log && tally->total.marks & PRINTED)
        warn("percentages and averages are estimates, from the rounded ones in the logs");
    buf_free(&text);
    free(worked_out.shapes);
}
