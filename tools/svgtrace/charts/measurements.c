#include "tools/svgtrace/charts/measurements.h"

#include <math.h>

enum {
    FUNCTION,
    TYPE,
    IMPL,
    LEVEL,
    DEVICE,
    THREADS,
    FIRST_VARIANT,
    TRANS_A = FIRST_VARIANT,
    SIDE,
    FIRST_SIZE = SWEEP_FIELDS,
    GFLOPS = FIRST_SIZE + SIZES,
    GBPS,
    TIME,
    STATUS,
    NNZ,
    KL,
    KU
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

static Str field_of(const Measurements *measurements, size_t sweep, size_t field)
{
    Str key = measurements->keys.keys[sweep];
    while (field--)
        str_cut(&key, FIELD_END);
    return str_cut(&key, FIELD_END);
}

/* A bit for each field in which two sweeps differ. */
static unsigned differences(const Measurements *measurements, size_t a, size_t b)
{
    Str x = measurements->keys.keys[a], y = measurements->keys.keys[b];
    unsigned bits = 0;
    for (size_t i = 0; i < SWEEP_FIELDS; i++)
        bits |= (unsigned)!str_equal(str_cut(&x, FIELD_END), str_cut(&y, FIELD_END)) << i;
    return bits;
}

static uint32_t join_family(Measurements *measurements, uint32_t sweep)
{
    const Str key = measurements->keys.keys[sweep];
    Str variant = key;
    size_t length = 0;
    for (size_t i = 0; i < FIRST_VARIANT; i++) {
        const Str value = str_cut(&variant, FIELD_END);
        length = value.n ? (size_t)(value.p - key.p) + value.n : length;
    }
    const size_t known = measurements->family_keys.count;
    const uint32_t id = intern(&measurements->family_keys, str_head(key, length));
    RESERVE(measurements->families, measurements->family_capacity, known + 1);
    Family *family = &measurements->families[id];
    if (id == known)
        *family = (Family){.first = sweep};
    family->varying |= differences(measurements, family->first, sweep);
    measurements->varying |= differences(measurements, 0, sweep);
    return id;
}

/* The fields, with FIELD_END between them, up to the last one that is filled. */
static void write_key(Buf *key, Cells *cells)
{
    size_t ended = 0;
    key->n = 0;
    for (size_t i = 0; i < SWEEP_FIELDS; i++) {
        const Str value = cells->places[i].index == NO_COLUMN ? STR("") : cell_text(cells, i);
        if (!value.n)
            continue;
        char *at = buf_room(key, SWEEP_FIELDS + value.n);
        memset(at, FIELD_END, SWEEP_FIELDS);
        key->n = (size_t)(copy_text(at + (i - ended), value) - key->p);
        ended = i;
    }
}

static Sweep *sweep_of(Measurements *measurements, Cells *cells)
{
    write_key(&measurements->key, cells);
    const size_t known = measurements->keys.count;
    const uint32_t id = intern(&measurements->keys, buf_str(&measurements->key));
    if (id == known) {
        RESERVE(measurements->sweeps, measurements->capacity, known + 1);
        measurements->sweeps[id] = (Sweep){.type = type_find(cell_text(cells, TYPE)),
                                           .family = join_family(measurements, id)};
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
    } else {
        measurements->unrated++;
    }
}

void measurements_free(void *state)
{
    Measurements *measurements = state;
    for (size_t i = 0; i < measurements->keys.count; i++)
        free(measurements->sweeps[i].each);
    free(measurements->sweeps);
    free(measurements->families);
    interner_free(&measurements->family_keys);
    interner_free(&measurements->keys);
    buf_free(&measurements->key);
}

static const char *unit_of(size_t field, Str value)
{
    return field != THREADS ? "" : str_is(value, "1") ? " thread" : " threads";
}

void measurements_label(const Measurements *measurements, size_t sweep, char separator, Buf *out)
{
    const unsigned always = (1U << DEVICE) - 1, settings = 1U << DEVICE | 1U << THREADS;
    const unsigned shown = always | (measurements->varying & settings) |
                           measurements->families[measurements->sweeps[sweep].family].varying;
    Str key = measurements->keys.keys[sweep], columns = STR(MEASUREMENT_COLUMNS);
    for (size_t i = 0; i < SWEEP_FIELDS; i++) {
        const Str value = str_cut(&key, FIELD_END), column = str_word(&columns);
        if (!value.n || !(shown >> i & 1))
            continue;
        if (i >= FIRST_VARIANT)
            buf_printf(out, "%.*s=", STR_ARG(column));
        buf_printf(out, "%.*s%s%c", STR_ARG(value), unit_of(i, value), separator);
    }
    out->n -= separator == ' ' && out->n;
}

void measurements_note(const Measurements *measurements, size_t hidden, Svg *svg)
{
    Buf note = {0};
    for (size_t i = DEVICE; i <= THREADS; i++) {
        const Str value = field_of(measurements, 0, i);
        if (value.n && !(measurements->varying >> i & 1))
            buf_printf(&note, "%s%.*s%s", note.n ? ", " : "", STR_ARG(value), unit_of(i, value));
    }
    if (measurements->left_out)
        buf_printf(&note, "%s%zu failed, invalid or aggregate row%s left out", note.n ? "; " : "",
                   measurements->left_out, measurements->left_out == 1 ? "" : "s");
    if (measurements->unrated)
        buf_printf(&note, "%s%zu row%s with no rate left out", note.n ? "; " : "",
                   measurements->unrated, measurements->unrated == 1 ? "" : "s");
    if (hidden) {
        buf_printf(&note, "%s%zu more series not shown", note.n ? "; " : "", hidden);
        warn("%zu series are not drawn: pick some with --where, or raise --top", hidden);
    }
    svg_note(svg, buf_str(&note));
    buf_free(&note);
}
