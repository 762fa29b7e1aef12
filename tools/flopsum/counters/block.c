/* --format dbcsr: one log's block as it was printed, or a block worked out from the sums. */
#include "tools/flopsum/counters/counters.h"

#include <inttypes.h>
#include <stdio.h>

/* Fortran's EN20.6: six decimals, and an exponent that is a multiple of three. */
static void put_engineering(Buf *out, int64_t count)
{
    char digits[40];
    const int exponent = snprintf(digits, sizeof digits, "%.0f", (double)count) - 1;
    snprintf(digits, sizeof digits, "%.*e", 6 + exponent % 3, (double)count);
    /* Rounding may have carried, which leaves a one and zeros. */
    char *mark = strchr(digits, 'e');
    const int rounded = (int)strtol(mark + 1, NULL, 10), shift = rounded % 3;
    *mark = '0';
    buf_printf(out, "%*c%.*s.%.6sE+%02d", 9 - shift, digits[0], shift, digits + 2,
               digits + 2 + shift, rounded - shift);
}

static void put_shares(Buf *out, const Counter *counter)
{
    buf_char(out, ' ');
    for (size_t i = 0; i < PRINTED_BACKENDS; i++) {
        if (isnan(counter->pct[i]))
            buf_repeat(out, ' ', 10);
        else
            buf_printf(out, "%9.1f%%", (double)counter->pct[i]);
    }
}

static int fewest_flops_first(const void *left, const void *right)
{
    const Shape *a = *(const Shape *const *)left, *b = *(const Shape *const *)right;
    if (shape_flops(a) != shape_flops(b))
        return shape_flops(a) < shape_flops(b) ? -1 : 1;
    return (a > b) - (a < b); /* ties keep their order, as in DBCSR */
}

static void put_shapes(Buf *out, const Statistics *statistics)
{
    const Shape **order = allocate(statistics->count, sizeof(Shape *));
    for (size_t i = 0; i < statistics->count; i++)
        order[i] = &statistics->shapes[i];
    qsort(order, statistics->count, sizeof(Shape *), fewest_flops_first);
    for (size_t i = 0; i < statistics->count; i++) {
        for (size_t j = 0; j < COUNT_OF(order[i]->size); j++) {
            const PrintedSize *size = &order[i]->size[j];
            const Str text =
                size->n > 5 || *size->text == '*' ? STR("*****") : (Str){size->text, size->n};
            buf_printf(out, "%s%5.*s", j ? " x " : " flops ", STR_ARG(text));
        }
        buf_printf(out, " %20" PRId64, shape_flops(order[i]));
        put_shares(out, &order[i]->multiples);
        buf_put(out, order[i]->untuned ? " (*) \n" : statistics->marks_untuned ? "     \n" : "\n");
    }
    free(order);
}

static void put_averages(Buf *out, const float average[PRINTED_BACKENDS])
{
    buf_printf(out, " %-48s", AVERAGE_LABEL);
    for (size_t i = 0; i < PRINTED_BACKENDS; i++) {
        if (isnan(average[i]))
            buf_repeat(out, ' ', 10);
        else if (average[i] >= 1e7F)
            buf_put(out, " *********");
        else
            buf_printf(out, " %9.1f", (double)average[i]);
    }
    buf_char(out, '\n');
}

/* In the newest layout. What is unknown is left blank, or left out. */
static void put_block(Buf *out, const Statistics *statistics)
{
    buf_printf(out, " COUNTER%41s%11s%10s%10s\n", "TOTAL", "BLAS", "SMM", "ACC");
    put_shapes(out, statistics);
    for (size_t line = 0; line < TOTAL_LINES; line++) {
        const Counter *counter = &statistics->totals[line];
        if (!counter->present)
            continue;
        const Str label = total_labels[line];
        const bool bound = line == LINE_MAX_FLOPS && statistics->max_is_bound;
        buf_printf(out, " %s %-*s", label.p, 27 - (int)label.n, bound ? BOUND_LABEL : "");
        if (line == LINE_FLOPS || line == LINE_MAX_FLOPS)
            put_engineering(out, counter->total);
        else
            buf_printf(out, "%20" PRId64, counter->total);
        put_shares(out, counter);
        buf_char(out, '\n');
    }
    if (statistics->has_average)
        put_averages(out, statistics->average);
}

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
    for (size_t i = 0; i < COUNT_OF(shape.size); i++) {
        const Str size = str_head(key_take(&key), sizeof shape.size->text);
        copy_text(shape.size[i].text, size);
        shape.size[i].n = (uint8_t)size.n;
    }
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
    const Wide *stacks = tally->footer[FOOTER_STACKS];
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
    /* One table without maxima prints zero, but among others it would spoil the bound. */
    if (tally->flags & (LOST_MAXIMA | FILTERED) ||
        (tally->with_maxima < tally->working && tally->working + tally->blocks > 1))
        return;
    statistics->totals[LINE_MAX_FLOPS] = counter_of_parts(tally->footer[FOOTER_MAX_FLOPS]);
    for (size_t i = 0; i < BACKENDS; i++)
        statistics->max_is_bound |= tally->footer[FOOTER_MAXIMA][i] > 1;
}

static bool work_out(const CountersTally *tally, Statistics *statistics)
{
    if (tally->total.flops > INT64_MAX || tally->total.matmuls > INT64_MAX ||
        sum_of(tally->footer[FOOTER_STACKS]) > INT64_MAX ||
        sum_of(tally->footer[FOOTER_MAX_FLOPS]) > INT64_MAX)
        return fail(
            "a total overflows the 64-bit counters of DBCSR's table: --format csv holds it");
    const Groups *shapes = &tally->base.groups;
    Wide matmuls[BACKENDS], mixed[BACKENDS] = {0};
    memcpy(matmuls, tally->footer[FOOTER_MIXED_MATMULS], sizeof matmuls);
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
    statistics->totals[LINE_MIXED_MATMULS] = counter_of_parts(tally->footer[FOOTER_MIXED_MATMULS]);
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
    put_block(&text, &statistics);
    output_write(output, buf_str(&text));
    output_flush(output);
    warn_of_kernels(tally, &statistics);
    if (!one_log && tally->total.marks & PRINTED)
        warn("percentages and averages are estimates, from the rounded ones in the logs");
    buf_free(&text);
    free(worked_out.shapes);
}
