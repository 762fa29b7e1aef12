#include "tools/flopsum/counters/statistics.h"

#include "lib/base/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

const Str backend_names[BACKENDS] = {STR_INIT("blas"), STR_INIT("smm"), STR_INIT("acc"),
                                     STR_INIT("cpu"), STR_INIT("")};

const Str total_labels[TOTAL_LINES] = {
    STR_INIT("flops inhomo. stacks"), STR_INIT("flops total"),
    STR_INIT("flops max/rank"),       STR_INIT("matmuls inhomo. stacks"),
    STR_INIT("matmuls total"),        STR_INIT("number of processed stacks")};

Counter counter_of_parts(const Wide on[BACKENDS])
{
    Counter counter = {.present = true};
    for (size_t i = 0; i < BACKENDS; i++) {
        counter.on[i] = (int64_t)on[i];
        counter.total += counter.on[i];
    }
    const float whole = (float)(counter.total ? counter.total : 1);
    for (size_t i = 0; i < PRINTED_BACKENDS; i++) {
        const float hundredfold = 100.0F * (float)counter.on[i];
        counter.pct[i] = backend_is_known(on, i) ? hundredfold / whole : NAN;
    }
    return counter;
}

void counter_set_shares(Counter *counter, int64_t total, const float pct[PRINTED_BACKENDS])
{
    *counter = (Counter){.total = total, .pct = {pct[0], pct[1], pct[2]}, .present = true};
    size_t largest = 0;
    for (size_t i = 1; i < PRINTED_BACKENDS; i++)
        largest = pct[i] > pct[largest] ? i : largest;
    int64_t rest = total;
    for (size_t i = 0; i < PRINTED_BACKENDS; i++) {
        if (i == largest || pct[i] == 0)
            continue;
        const int64_t part = (int64_t)(((Wide)total * lroundf(10 * pct[i]) + 500) / 1000);
        counter->on[i] = part < rest ? part : rest;
        rest -= counter->on[i];
    }
    counter->on[pct[largest] > 0 ? largest : BACKEND_UNKNOWN] = rest;
}

static void put_size(Buf *out, int64_t size)
{
    if (size == SIZE_TOO_WIDE || size > 99999)
        buf_put(out, "*****");
    else
        buf_printf(out, "%5" PRId64, size);
}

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
            buf_put(out, j ? " x " : " flops ");
            put_size(out, order[i]->size[j]);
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

void statistics_print(Buf *out, const Statistics *statistics)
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
