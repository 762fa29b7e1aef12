#include "tools/kbench/cases.h"

#include "lib/base/memory.h"
#include "lib/base/message.h"

#include <stdio.h>

enum { MOST_GRID = 430 /* keeps the entries within 32-bit indices */, MOST_THREADS = 1024 };

static const char *const types[] = {"f32_r", "f64_r"}, *const triangles[] = {"U", "L"};
static const char *const transposes[] = {"N", "T", "C"};
#define ONE_OF(choices) choices, 0, (int)(COUNT_OF(choices) - 1)

const Parameter parameters[PARAMETERS] = {
    [P_TYPE] = {"precision", "type", ONE_OF(types)},
    [P_UPLO] = {"uplo", "uplo", ONE_OF(triangles)},
    [P_TRANS_A] = {"transposeA", "trans_a", ONE_OF(transposes)},
    [P_TRANS_B] = {"transposeB", "trans_b", ONE_OF(transposes)},
    [P_LEVEL] = {"level", "level", ONE_OF(level_names)},
    [P_GRID] = {"grid", "grid", NULL, 1, MOST_GRID},
    [P_SIZE] = {"size", NULL, NULL, 1, INT32_MAX},
    [P_M] = {"sizem", "m", NULL, 1, INT32_MAX},
    [P_N] = {"sizen", "n", NULL, 1, INT32_MAX},
    [P_K] = {"sizek", "k", NULL, 1, INT32_MAX},
    [P_BATCH] = {"stack", "batch", NULL, 1, INT32_MAX},
    [P_ALPHA] = {"alpha", "alpha", NULL, 0, 0},
    [P_BETA] = {"beta", "beta", NULL, 0, 0},
    [P_LDA] = {"lda", "lda", NULL, 1, INT32_MAX},
    [P_LDB] = {"ldb", "ldb", NULL, 1, INT32_MAX},
    [P_LDC] = {"ldc", "ldc", NULL, 1, INT32_MAX},
    [P_INCX] = {"incx", "incx", NULL, -INT32_MAX, INT32_MAX},
    [P_INCY] = {"incy", "incy", NULL, -INT32_MAX, INT32_MAX},
    [P_THREADS] = {"threads", "threads", NULL, 1, MOST_THREADS},
};

static bool is_whole(ParameterId id)
{
    return !parameters[id].choices && parameters[id].most > 0;
}

bool parameter_allows(ParameterId id, double value)
{
    return !is_whole(id) || (value >= parameters[id].least && value <= parameters[id].most &&
                             value != 0 && value == floor(value));
}

bool parameter_parse(ParameterId id, Str text, double *value)
{
    if (!parameters[id].choices)
        return parse_double(text, value) && parameter_allows(id, *value);
    if (id == P_TYPE && type_find(text))
        text = str_of(type_find(text)->name);
    for (*value = 0; *value <= parameters[id].most; ++*value)
        if (str_is_fold(text, parameters[id].choices[(size_t)*value]))
            return true;
    return false;
}

const char *parameter_describe(ParameterId id)
{
    static Buf text;
    const Parameter *parameter = &parameters[id];
    text.n = 0;
    for (int i = 0; parameter->choices && i <= parameter->most; i++)
        buf_printf(&text, "%s%s", i ? "|" : "", parameter->choices[i]);
    if (is_whole(id))
        buf_printf(&text, "whole numbers from %.0f to %.0f%s", parameter->least, parameter->most,
                   parameter->least < 0 ? " other than 0" : "");
    return text.n ? buf_text(&text) : "numbers such as 1.5";
}

Figure parameter_figure(ParameterId id, double value)
{
    const char *const *choices = parameters[id].choices;
    Figure figure = {.n = 0};
    if (!isnan(value))
        figure.n = (uint8_t)(choices ? snprintf(figure.text, sizeof figure.text, "%s",
                                                choices[(size_t)value])
                                     : snprintf(figure.text, sizeof figure.text, "%.15g", value));
    return figure;
}

static void add_value(Values *values, ParameterId id, double value)
{
    if (values->count == CASE_LIMIT)
        die("--%s has over %d values; use a longer step", parameters[id].option, CASE_LIMIT);
    RESERVE(values->each, values->capacity, values->count + 1);
    values->each[values->count++] = value;
}

static bool add_range(Values *values, ParameterId id, Str range)
{
    double first, last;
    int64_t step = 1;
    if (!is_whole(id) || !parameter_parse(id, str_cut(&range, ':'), &first) ||
        !parameter_parse(id, str_cut(&range, ':'), &last) || first > last)
        return false;
    const bool multiplies = str_skip(&range, "x");
    if ((range.n && !parse_int64(range, &step)) || step < 1 || step > INT32_MAX ||
        (multiplies && (step < 2 || first < 0)))
        return false;
    for (int64_t at = (int64_t)first; at <= (int64_t)last; at = multiplies ? at * step : at + step)
        if (at != 0)
            add_value(values, id, (double)at);
    return true;
}

void values_parse(Values *values, ParameterId id, const char *list)
{
    Str rest = str_of(list);
    values->count = 0;
    do {
        const Str item = str_trim(str_cut(&rest, ','));
        double value;
        if (parameter_parse(id, item, &value))
            add_value(values, id, value);
        else if (!add_range(values, id, item))
            die("--%s takes %s%s, not '%.*s'", parameters[id].option, parameter_describe(id),
                is_whole(id) ? ", or FIRST:LAST[:STEP] or FIRST:LAST:xFACTOR" : "",
                STR_ARG(str_excerpt(item)));
    } while (rest.n);
}
