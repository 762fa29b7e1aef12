#include "tools/svgtrace/charts/sweeps.h"

Str sweep_cell(const Sweeps *sweeps, size_t sweep, const char *column)
{
    const Matching *matching = sweeps->matching;
    return matching_value(matching, matching_samples(matching, sweep).each,
                          matching_column(matching, column));
}

Sweeps *sweeps_make(const Cases *cases, const char *sizes)
{
    Sweeps *sweeps = allocate_lasting(1, sizeof *sweeps);
    if (!(sweeps->matching = matching_make(cases, (MatchRule){.axes = sizes})))
        return NULL;

    Str rest = str_of(sizes);
    for (size_t i = 0; i < SIZES; i++) {
        const Str name = str_word(&rest);
        sweeps->names[i] = lasting_text("%.*s", STR_ARG(name));
        sweeps->columns[i] = matching_column(sweeps->matching, sweeps->names[i]);
    }
    return sweeps;
}

/* The value of all the sweep's rows, or nothing if they differ. */
static Str constant_cell(const Matching *matching, size_t sweep, uint32_t column)
{
    const Samples samples = matching_samples(matching, sweep);
    const Str value = matching_value(matching, samples.each, column);
    for (size_t i = 1; i < samples.count && value.n; i++)
        if ((samples.each[i].context != samples.each[i - 1].context || i + 1 == samples.count) &&
            !str_equal(value, matching_value(matching, &samples.each[i], column)))
            return STR("");
    return value;
}

static Str size_cell(const Sweeps *sweeps, uint32_t id, size_t size)
{
    return matching_value(sweeps->matching, sweeps_sample(sweeps, id), sweeps->columns[size]);
}

void sweep_label(const Sweeps *sweeps, size_t sweep, uint32_t id, unsigned mask, Buf *label)
{
    static const Str always_named[] = {STR_INIT("function"), STR_INIT("name"),
                                       STR_INIT("type"),     STR_INIT("impl"),
                                       STR_INIT("device"),   STR_INIT("threads")};
    const Matching *matching = sweeps->matching;
    for (const Str *name = always_named; name < always_named + COUNT_OF(always_named); name++)
        if (!str_is(*name, sweeps->names[0]))
            label_add(label, *name,
                      constant_cell(matching, sweep, matching_column(matching, name->p)));
    const Names names = matching_names(matching);
    Buf key = {0};
    matching_key(matching, sweep, &key);
    Str cells = buf_str(&key);
    for (size_t i = 0; i < names.count; i++) {
        const Str cell = key_take(&cells);
        if (names_find(NAMES(always_named), names.name[i]) == NO_COLUMN)
            label_add(label, names.name[i], cell);
    }
    buf_free(&key);
    for (size_t i = 0; i < SIZES; i++)
        if (mask >> i & 1)
            label_add(label, str_of(sweeps->names[i]), size_cell(sweeps, id, i));
}

/* Rates are inverted for the median, which so is the rate at the median time, as in flopsum. */
Series sweep_cases(const Sweeps *sweeps, size_t sweep, Quantity quantity, size_t *lacking)
{
    const Matching *matching = sweeps->matching;
    const Sample *origin = sweeps_sample(sweeps, 0);
    const CountKind kind = quantity == QUANTITY_GFLOPS ? COUNT_FLOPS : COUNT_BYTES;
    Series cases = {0};
    double *costs = NULL;
    size_t capacity = 0;
    *lacking = 0;
    for (Samples rest = matching_samples(matching, sweep); rest.count;) {
        const Samples samples = samples_take_case(&rest);
        size_t count = 0;
        RESERVE(costs, capacity, samples.count);
        for (const Sample *sample = samples.each; sample < samples.each + samples.count; sample++) {
            if (sample->us < 0)
                continue;
            costs[count] = quantity == QUANTITY_SECONDS
                               ? sample->us / 1e6
                               : 1 / sample_rate(matching->cases, sample, kind, sample->us);
            const bool has_figure = costs[count] > 1e-30 && costs[count] < 1e30;
            count += has_figure;
            *lacking += !has_figure;
        }
        if (!count)
            continue;
        Point point = point_of_repeats(0, costs, count);
        if (quantity != QUANTITY_SECONDS)
            point = (Point){.y = 1 / point.y, .low = 1 / point.high, .high = 1 / point.low};
        point.id = (uint32_t)(samples.each - origin);
        series_add(&cases, point);
    }
    free(costs);
    return cases;
}

void sweeps_sizes(const Sweeps *sweeps, uint32_t id, double *sizes)
{
    for (size_t i = 0; i < SIZES; i++)
        if (!parse_double(size_cell(sweeps, id, i), &sizes[i]) ||
            !(sizes[i] > 1e-30 && sizes[i] < 1e30))
            sizes[i] = i == SIZE_BATCH;
}

void sweeps_describe(Buf *tip, const void *context, const Point *point)
{
    const Sweeps *sweeps = context;
    const char *joint = " for ";
    for (size_t i = 0; i < SIZES; i++) {
        const Str cell = size_cell(sweeps, point->id, i);
        if (cell.n) {
            buf_printf(tip, "%s%s=%.*s", joint, sweeps->names[i], STR_ARG(cell));
            joint = " ";
        }
    }
}
