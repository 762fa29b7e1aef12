#include "tools/svgtrace/charts/measurements.h"

#include <math.h>

enum {
    FUNCTION,
    TYPE,
    IMPL,
    DEVICE,
    THREADS,
    LEVEL,
    FIRST_SIZE,
    GFLOPS = FIRST_SIZE + SIZES,
    GBPS,
    TIME,
    STATUS,
    NNZ,
    KL,
    KU,
    TRANS_A,
    SIDE
};

static int64_t whole_size(double size)
{
    return size >= 0 && size < 1e18 ? (int64_t)size : NO_SIZE;
}

/* Rates that the table leaves out follow from the time and the common model. */
static void model_rates(Cells *cells, const double *sizes, const ElementType *type, double *rates)
{
    const double time_ns = cell_number(cells, TIME) * 1e3;
    if (!(time_ns > 0))
        return;
    Problem problem = {.m = whole_size(sizes[SIZE_M]),
                       .n = whole_size(sizes[SIZE_N]),
                       .k = whole_size(sizes[SIZE_K]),
                       .batch = whole_size(sizes[SIZE_BATCH])};
    problem.kl = whole_size(cell_number(cells, KL));
    problem.ku = whole_size(cell_number(cells, KU));
    problem.nnz = whole_size(cell_number(cells, NNZ));
    problem.transposed = str_among(cell_text(cells, TRANS_A), "T C t c");
    problem.right = str_is_fold(cell_text(cells, SIDE), "R");
    const Work work =
        work_count(routine_find(cell_text(cells, FUNCTION), problem.nnz > 0), type, &problem);
    if (isnan(rates[RATE_FLOPS]))
        rates[RATE_FLOPS] = (double)work.flops / time_ns;
    if (isnan(rates[RATE_BYTES]))
        rates[RATE_BYTES] = (double)work.bytes / time_ns;
}

static Sweep *sweep_of(Measurements *measurements, Cells *cells)
{
    measurements->key.n = 0;
    for (size_t i = 0; i < SWEEP_FIELDS; i++) {
        buf_add(&measurements->key, cell_text(cells, i));
        buf_char(&measurements->key, FIELD_END);
    }
    const size_t known = measurements->keys.count;
    const uint32_t id = intern(&measurements->keys, buf_str(&measurements->key));
    if (id == known) {
        RESERVE(measurements->sweeps, measurements->capacity, known + 1);
        measurements->sweeps[id] = (Sweep){.type = type_find(cell_text(cells, TYPE))};
        if (!parse_double(cell_text(cells, THREADS), &measurements->sweeps[id].threads))
            measurements->sweeps[id].threads = NAN;
        if (known == SWEEP_LIMIT)
            cells->bad = !row_fail(cells->row, "more than the limit of %d series", SWEEP_LIMIT);
    }
    return &measurements->sweeps[id];
}

static float kept(double value)
{
    return value > 1e-30 && value < 1e30 ? (float)value : 0;
}

void measurements_add(void *state, Cells *cells)
{
    Measurements *measurements = state;
    const Str status = cell_text(cells, STATUS);
    if (status.n && !str_is_fold(status, "ok")) {
        measurements->left_out++;
        return;
    }
    Sweep *sweep = sweep_of(measurements, cells);
    double sizes[SIZES], rates[RATES];
    Measurement measurement;
    for (Size i = 0; i < SIZES; i++)
        measurement.sizes[i] = kept(sizes[i] = cell_number(cells, FIRST_SIZE + i));
    for (Rate i = 0; i < RATES; i++)
        rates[i] = cell_number(cells, GFLOPS + i);
    if (!sweep->count)
        sweep->bandwidth = isnan(rates[RATE_FLOPS]) && rates[RATE_BYTES] > 0;
    if (isnan(rates[RATE_FLOPS]) || isnan(rates[RATE_BYTES]))
        model_rates(cells, sizes, sweep->type, rates);
    for (Rate i = 0; i < RATES; i++)
        measurement.rates[i] = kept(rates[i]);
    if (measurement.rates[RATE_FLOPS] > 0 || measurement.rates[RATE_BYTES] > 0) {
        RESERVE(sweep->each, sweep->capacity, sweep->count + 1);
        sweep->each[sweep->count++] = measurement;
    }
}

void measurements_free(void *state)
{
    Measurements *measurements = state;
    for (size_t i = 0; i < measurements->keys.count; i++)
        free(measurements->sweeps[i].each);
    free(measurements->sweeps);
    interner_free(&measurements->keys);
    buf_free(&measurements->key);
}

static Str field_of(const Measurements *measurements, size_t sweep, size_t field)
{
    Str key = measurements->keys.keys[sweep];
    while (field--)
        str_cut(&key, FIELD_END);
    return str_cut(&key, FIELD_END);
}

static bool is_shared(const Measurements *measurements, size_t field)
{
    for (size_t i = 1; i < measurements->keys.count; i++)
        if (!str_equal(field_of(measurements, i, field), field_of(measurements, 0, field)))
            return false;
    return true;
}

static const char *unit_of(size_t field, Str value)
{
    return field != THREADS ? "" : str_is(value, "1") ? " thread" : " threads";
}

void measurements_label(const Measurements *measurements, size_t sweep, char separator, Buf *out)
{
    for (size_t i = 0; i < SWEEP_FIELDS; i++) {
        const Str value = field_of(measurements, sweep, i);
        if (value.n && !((i == DEVICE || i == THREADS) && is_shared(measurements, i)))
            buf_printf(out, "%.*s%s%c", STR_ARG(value), unit_of(i, value), separator);
    }
    out->n -= separator == ' ' && out->n;
}

void measurements_note(const Measurements *measurements, size_t hidden, Svg *svg)
{
    Buf note = {0};
    for (size_t i = DEVICE; i <= THREADS; i++) {
        const Str value = field_of(measurements, 0, i);
        if (value.n && is_shared(measurements, i))
            buf_printf(&note, "%s%.*s%s", note.n ? ", " : "", STR_ARG(value), unit_of(i, value));
    }
    if (measurements->left_out)
        buf_printf(&note, "%s%zu failed, invalid or aggregate row%s left out", note.n ? "; " : "",
                   measurements->left_out, measurements->left_out == 1 ? "" : "s");
    if (hidden) {
        buf_printf(&note, "%s%zu more series not shown", note.n ? "; " : "", hidden);
        warn("%zu series are not drawn: pick some with --where, or raise --top", hidden);
    }
    svg_note(svg, buf_str(&note));
    buf_free(&note);
}
