/* The DBCSR STATISTICS block, in every layout. Rows are split into words, so the widths of the
 * fields, which changed between versions, do not matter. */
#include "lib/base/memory.h"
#include "tools/flopsum/formats/cp2k_tables.h"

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

/* Fortran's F5.1 and F9.1. */
static inline bool read_tenths(Str word, float *value)
{
    Decimal tenths;
    if (!decimal_parse(word, &tenths) || tenths.exponent != -1 || tenths.digits < 0 ||
        tenths.digits > INT32_MAX)
        return false;
    *value = (float)((double)(int32_t)tenths.digits / 10);
    return true;
}

/* All of `text`, into layout->shares. */
static inline bool read_shares(BlockLayout *layout, Str text)
{
    if (text.n && str_equal(text, (Str){layout->shares_text, layout->shares_size}))
        return true;
    Words words;
    split_words(text, &words, MOST_WORDS);
    float sum = 0;
    for (size_t i = 0; i < PRINTED_BACKENDS; i++) {
        if (words.count != PRINTED_BACKENDS || !str_ends(words.each[i], "%") ||
            !read_tenths(str_head(words.each[i], words.each[i].n - 1), &layout->shares[i]))
            return false;
        sum += layout->shares[i];
    }
    layout->shares_size = text.n <= sizeof layout->shares_text ? text.n : 0;
    memcpy(layout->shares_text, text.p, layout->shares_size);
    return sum == 0 || fabsf(sum - 100) < 0.25F;
}

/* A count that may be printed as 1.234567E+09. */
static bool read_rounded(Str word, int64_t *count, double *error)
{
    Decimal value;
    Wide whole;
    if (!decimal_parse(word, &value) || !decimal_scale(value, 0, &whole) || whole < 0 ||
        whole > INT64_MAX)
        return false;
    *count = (int64_t)whole;
    *error = value.exponent > 0 || str_contains(word, "E") ? decimal_rounding(value) : 0;
    return true;
}

static inline bool divide_exactly(int64_t *count, int64_t unit)
{
    const bool whole = *count % unit == 0;
    *count /= unit;
    return whole;
}

static bool read_by_device(Str first, Str rest, int64_t unit, Counter *counter)
{
    int64_t cpu, gpu, sum;
    float pct;
    Words words;
    split_words(rest, &words, MOST_WORDS);
    if (words.count != 2 || !read_count(first, &cpu) || !read_count(words.each[0], &gpu) ||
        !read_tenths(words.each[1], &pct) || __builtin_add_overflow(cpu, gpu, &sum) ||
        !divide_exactly(&cpu, unit) || !divide_exactly(&gpu, unit))
        return false;
    *counter = counter_of_parts((const Wide[BACKENDS]){[BACKEND_ACC] = gpu, [BACKEND_CPU] = cpu});
    return true;
}

/* The figures of `row` from its word `first` on, in multiples of `unit`. With `error`, the total
 * may be rounded. */
static inline bool read_counter(BlockLayout *layout, Str row, Str first, int64_t unit,
                                double *error, Counter *counter)
{
    const Str rest = str_from(row, (size_t)(first.p - row.p) + first.n);
    if (layout->by_device)
        return read_by_device(first, rest, unit, counter);
    int64_t total;
    if (!(error ? read_rounded(first, &total, error) : read_count(first, &total)) ||
        !divide_exactly(&total, unit) || !read_shares(layout, rest))
        return false;
    counter_set_shares(counter, total, layout->shares);
    return true;
}

static bool read_sizes(const Str *words, Shape *shape)
{
    shape->unit = 2;
    for (size_t i = 0; i < COUNT_OF(shape->size); i++) {
        const Str word = words[2 * i];
        int64_t size = 0;
        if ((i && !str_is(words[2 * i - 1], "x")) || word.n > sizeof shape->size->text ||
            !(is_overflow_mark(word) || read_count(word, &size)) ||
            __builtin_mul_overflow(shape->unit, size, &shape->unit))
            return false;
        memcpy(&shape->size[i], word.p, sizeof *shape->size);
        shape->size[i].n = (uint8_t)word.n;
    }
    return true;
}

/* `rest` follows the word "flops", or "matmuls" in the first layout, which counts those. */
static RowOutcome read_shape(Statistics *statistics, BlockLayout *layout, const LogLine *line,
                             Str rest, bool counts_flops)
{
    enum { SIZE_WORDS = 5 };
    if (statistics->count == CP2K_ROW_LIMIT)
        return reject_long_table(line, BLOCK_TITLE);
    RESERVE(statistics->shapes, statistics->capacity, statistics->count + 1);
    Shape *shape = &statistics->shapes[statistics->count++];
    shape->untuned = str_ends(rest, "(*)");
    statistics->marks_untuned |= shape->untuned || line->padded;
    rest.n -= shape->untuned ? strlen("(*)") : 0;
    Words words;
    int64_t flops;
    split_words(rest, &words, SIZE_WORDS + 1);
    if (words.count <= SIZE_WORDS || !read_sizes(words.each, shape) ||
        (!counts_flops && !shape->unit) ||
        !read_counter(layout, rest, words.each[SIZE_WORDS],
                      counts_flops && shape->unit ? shape->unit : 1, NULL, &shape->multiples) ||
        __builtin_mul_overflow(shape->multiples.total, shape->unit, &flops))
        return reject_row(line, BLOCK_TITLE);
    return ROW_TAKEN;
}

static bool read_averages(Statistics *statistics, Str rest)
{
    Words words;
    split_words(rest, &words, MOST_WORDS);
    for (size_t i = 0; i < PRINTED_BACKENDS; i++) {
        statistics->average[i] = INFINITY;
        if (words.count != PRINTED_BACKENDS ||
            !(is_overflow_mark(words.each[i])
                  ? words.each[i].n == 9
                  : read_tenths(words.each[i], &statistics->average[i])))
            return false;
    }
    return statistics->has_average = true;
}

static bool fail_sum(const LogLine *line, const char *what, Wide rows, int64_t total)
{
    return line_fail(line,
                     "the rows of " BLOCK_TITLE " add up to %s %s, but its total is %s: rows are "
                     "missing or were edited, so copy the whole block",
                     figure_count(rows).text, what, figure_count(total).text);
}

/* Before CP2K 5.1, the flops of mixed-shape stacks show only as a surplus in the total. */
static Counter implied_mixed_flops(const Statistics *statistics, const BlockLayout *layout,
                                   Wide shaped, Wide shaped_on_gpu)
{
    const Counter *total = &statistics->totals[LINE_FLOPS];
    const Counter *matmuls = &statistics->totals[LINE_MIXED_MATMULS];
    const Wide flops = matmuls->total && total->total > shaped ? total->total - shaped : 0;
    if (!layout->by_device) {
        Counter mixed;
        counter_set_shares(&mixed, (int64_t)flops, flops ? matmuls->pct : (const float[3]){0});
        return mixed;
    }
    Wide gpu = total->on[BACKEND_ACC] - shaped_on_gpu;
    gpu = gpu < 0 ? 0 : gpu > flops ? flops : gpu;
    return counter_of_parts((const Wide[BACKENDS]){[BACKEND_ACC] = gpu, flops - gpu});
}

static bool complete(Statistics *statistics, const BlockLayout *layout, const LogLine *line)
{
    Counter *totals = statistics->totals;
    for (size_t i = 0; i < TOTAL_LINES; i++)
        if (!totals[i].present && i != LINE_MIXED_FLOPS && i != LINE_MAX_FLOPS)
            return line_fail(line, BLOCK_TITLE " has no line '%s': copy the whole block",
                             total_labels[i].p);
    Wide flops = 0, gpu_flops = 0, matmuls = totals[LINE_MIXED_MATMULS].total;
    bool unitless = false;
    for (size_t i = 0; i < statistics->count; i++) {
        const Shape *shape = &statistics->shapes[i];
        flops += shape_flops(shape);
        gpu_flops += shape->multiples.on[BACKEND_ACC] * (shape->unit ? shape->unit : 1);
        matmuls += shape->unit ? shape->multiples.total : 0;
        unitless |= !shape->unit;
    }
    const int64_t all_matmuls = totals[LINE_MATMULS].total;
    if (unitless ? matmuls > all_matmuls : matmuls != all_matmuls)
        return fail_sum(line, "matmuls", matmuls, all_matmuls);
    if (!totals[LINE_MIXED_FLOPS].present) {
        totals[LINE_MIXED_FLOPS] = implied_mixed_flops(statistics, layout, flops, gpu_flops);
        statistics->mixed_rounded = totals[LINE_MIXED_MATMULS].total && layout->flops_error > 0.5;
    }
    flops += totals[LINE_MIXED_FLOPS].total;
    if (flops > INT64_MAX ||
        fabs((double)(flops - totals[LINE_FLOPS].total)) > 1.001 * layout->flops_error)
        return fail_sum(line, "flops", flops, totals[LINE_FLOPS].total);
    totals[LINE_FLOPS].total = (int64_t)flops;
    return true;
}

static RowOutcome read_total(Statistics *statistics, BlockLayout *layout, const LogLine *line,
                             TotalLine which, Str rest)
{
    double max_error;
    double *error = which == LINE_FLOPS       ? &layout->flops_error
                    : which == LINE_MAX_FLOPS ? &max_error
                                              : NULL;
    Words words;
    statistics->max_is_bound |= which == LINE_MAX_FLOPS && str_skip(&rest, " " BOUND_LABEL);
    split_words(rest, &words, 1);
    if (statistics->totals[which].present || !words.count ||
        !read_counter(layout, rest, words.each[0], 1, error, &statistics->totals[which]))
        return reject_row(line, BLOCK_TITLE);
    return layout->by_device && which == LINE_FLOPS ? ROW_LAST : ROW_TAKEN;
}

static RowOutcome read_row(Statistics *statistics, BlockLayout *layout, const LogLine *line)
{
    Str rest = line->text;
    const bool flops = str_skip(&rest, "flops");
    const bool counter = flops || str_skip(&rest, "matmuls");
    if (counter && (rest.n < 2 || !is_letter(rest.p[1])))
        return read_shape(statistics, layout, line, rest, flops);
    rest = line->text;
    /* A terminal of 80 columns puts the column for (*) on a line of its own. */
    if (statistics->count && (rest.n ? str_is(rest, "(*)") : line->padded)) {
        statistics->shapes[statistics->count - 1].untuned |= rest.n > 0;
        statistics->marks_untuned = true;
        return ROW_TAKEN;
    }
    if (str_skip(&rest, "mutmuls inhomo. stacks")) /* so spelt in the first layout */
        return read_total(statistics, layout, line, LINE_MIXED_MATMULS, rest);
    for (size_t i = 0; i < TOTAL_LINES; i++)
        if (str_skip(&rest, total_labels[i].p))
            return read_total(statistics, layout, line, (TotalLine)i, rest);
    if (str_skip(&rest, AVERAGE_LABEL))
        return read_averages(statistics, rest) ? ROW_LAST : reject_row(line, BLOCK_TITLE);
    /* The end of a row whose label other output has broken still has its shares. */
    return counter || (str_ends(rest, "%") && memchr(rest.p, '%', rest.n - 1))
               ? reject_row(line, BLOCK_TITLE)
               : ROW_FOREIGN;
}

RowOutcome cp2k_block_row(Statistics *statistics, BlockLayout *layout, const LogLine *line)
{
    const RowOutcome outcome = read_row(statistics, layout, line);
    return outcome == ROW_LAST && !complete(statistics, layout, line) ? ROW_BAD : outcome;
}
