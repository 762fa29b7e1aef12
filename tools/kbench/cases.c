#include "tools/kbench/cases.h"

#include "lib/base/memory.h"
#include "lib/base/message.h"
#include "lib/io/blocks.h"
#include "tools/kbench/host.h"

#include <omp.h>
#include <stdio.h>

/* hipblas-bench's defaults, and for smm those of DBCSR's benchmark. */
enum { DEFAULT_SIZE = 128, DEFAULT_BLOCK = 23, DEFAULT_STACK = 30000, DEFAULT_GRID = 64 };

Case case_blank(const Benchmark *benchmark)
{
    Case c = {.benchmark = benchmark};
    for (ParameterId id = 0; id < PARAMETERS; id++)
        c.value[id] = NAN;
    return c;
}

static double value_or(const Case *c, ParameterId id, double otherwise)
{
    return isnan(c->value[id]) ? otherwise : c->value[id];
}

Call case_call(const Case *c)
{
    const bool flips = c->benchmark->kernel == PEAK_UPDATE;
    return (Call){
        .kernel = c->benchmark->kernel,
        .precision = case_precision(c),
        .m = (size_t)value_or(c, P_M, 0),
        .n = (size_t)value_or(c, P_N, 0),
        .k = (size_t)value_or(c, P_K, 0),
        .lda = (size_t)value_or(c, P_LDA, 0),
        .ldb = (size_t)value_or(c, P_LDB, 0),
        .ldc = (size_t)value_or(c, P_LDC, 0),
        .incx = (ptrdiff_t)value_or(c, P_INCX, 1),
        .incy = (ptrdiff_t)value_or(c, P_INCY, 1),
        .alpha = value_or(c, P_ALPHA, flips ? -1 : 1),
        .beta = value_or(c, P_BETA, 1),
        .upper = c->value[P_UPLO] == 0,
        .trans_a = c->value[P_TRANS_A] > 0,
        .trans_b = c->value[P_TRANS_B] > 0,
        .batch = (size_t)value_or(c, P_BATCH, 1),
        .threads = (int)c->value[P_THREADS],
    };
}

size_t case_nnz(const Case *c)
{
    if (c->matrix)
        return (size_t)c->matrix->csr.start[c->matrix->csr.rows];
    return isnan(c->value[P_GRID]) ? 0 : stencil_entries((size_t)c->value[P_GRID]);
}

Work case_work(const Case *c)
{
    const Call call = case_call(c);
    const Problem problem = {.m = call.m ? (int64_t)call.m : NO_SIZE,
                             .n = (int64_t)call.n,
                             .k = (int64_t)call.k,
                             .nnz = (int64_t)case_nnz(c),
                             .batch = (int64_t)call.batch,
                             .transposed = call.trans_a};
    const Figure type = parameter_figure(P_TYPE, c->value[P_TYPE]);
    return work_count(routine_find(str_of(c->benchmark->name), c->benchmark->traits & SPARSE),
                      type_find(figure_str(&type)), &problem);
}

bool case_is_trivial(const Case *c)
{
    const double given = c->value[P_ALPHA];
    const double alpha = case_precision(c) == F32 ? (double)(float)given : given;
    return c->benchmark->kernel != SET &&
           (alpha == 0 || (c->benchmark->kernel == SCAL && alpha == 1));
}

const char *case_label(const Case *c)
{
    static char text[400];
    int n = snprintf(text, sizeof text, "%s %s", c->benchmark->name,
                     parameter_figure(P_TYPE, c->value[P_TYPE]).text);
    for (ParameterId id = P_LEVEL; id <= P_BATCH; id++)
        if (benchmark_takes(c->benchmark, id) && !isnan(c->value[id]))
            n += snprintf(text + n, sizeof text - (size_t)n, " %s=%s", parameters[id].column,
                          parameter_figure(id, c->value[id]).text);
    if (c->matrix)
        snprintf(text + n, sizeof text - (size_t)n, " matrix=%s", c->matrix->name);
    return text;
}

static double default_value(const Case *c, ParameterId id)
{
    const Benchmark *benchmark = c->benchmark;
    switch (id) {
    case P_TYPE:
        return benchmark->traits & DOUBLE_FIRST ? F64 : F32;
    case P_M:
    case P_N:
    case P_K:
        return value_or(c, P_SIZE, benchmark->kernel == SMM ? DEFAULT_BLOCK : DEFAULT_SIZE);
    case P_BATCH:
        return DEFAULT_STACK;
    case P_GRID:
        return c->matrix ? NAN : (double)DEFAULT_GRID;
    case P_ALPHA: /* a BLAS does not scale by 1 */
        return benchmark->traits & SCALES_INPUT ? -1 : 1;
    case P_INCX:
    case P_INCY:
        return 1;
    case P_THREADS:
        return fmin((double)thread_count(), omp_get_thread_limit());
    default:
        return 0;
    }
}

/* The bytes that fill about half of a level, or that no cache holds. 0 if there is no such one. */
static size_t level_footprint(Level level, int threads)
{
    const Caches caches = team_caches(threads);
    if (level == LEVEL_MEMORY)
        return (size_t)fmax(fmax(16 * (double)caches.l3, 32 * (double)caches.l2), 256 << 20);
    if (level == LEVEL_L3)
        return caches.l3 ? caches.l2 + caches.l3 / 4 : 0;
    return (level == LEVEL_L1 ? caches.l1 : caches.l2) / 2;
}

static bool size_peak(Case *c, const PeakSizes *device)
{
    enum { FMAS_PER_THREAD = 1 << 24, BYTES_PER_THREAD = 64 << 20, GRAIN = 256 };
    const size_t threads = (size_t)c->value[P_THREADS];
    if (c->benchmark->kernel == PEAK_FMA) {
        c->value[P_N] = (double)(device ? device->fmas : threads * FMAS_PER_THREAD);
        return true;
    }
    const Level level = (Level)c->value[P_LEVEL];
    const size_t bytes = device ? device->footprint[level] : level_footprint(level, (int)threads);
    const size_t traffic = device ? device->traffic : threads * BYTES_PER_THREAD;
    const size_t vectors = c->benchmark->kernel == PEAK_COPY ? 2 : 1,
                 grain = GRAIN * (device ? 1 : threads);
    const size_t n = bytes / vectors / element_bytes(case_precision(c)) / grain * grain;
    c->value[P_N] = (double)n;
    /* An odd count of sweeps leaves a result that differs from the input. */
    c->value[P_BATCH] = n ? (double)(traffic / bytes | 1) : 0;
    return n > 0;
}

static bool settle_leading_dimensions(Case *c)
{
    const Call call = case_call(c);
    const Shapes shapes = shapes_of(&call);
    for (ParameterId id = P_LDA; id <= P_LDC; id++) {
        const double least = (double)shapes.of[OPERAND_A + id - P_LDA].rows, given = c->value[id];
        if (!(given < least))
            continue;
        /* As in hipblas-bench, only gemm forgives one that is too small. A log cannot be retyped.
         */
        if (given > 0 && c->benchmark->kernel != GEMM && !c->source)
            return fail("%s: %s is %.0f but must be at least %.0f; leave it out to get that",
                        case_label(c), parameters[id].column, given, least);
        if (given > 0)
            warn_at(c->source, c->line, "%s: raised %s from %.0f to %.0f", case_label(c),
                    parameters[id].column, given, least);
        c->value[id] = least;
    }
    return true;
}

static bool add_case(Cases *cases, Case c)
{
    for (ParameterId id = 0; id < PARAMETERS; id++)
        if (id != P_SIZE)
            c.value[id] =
                benchmark_takes(c.benchmark, id) ? value_or(&c, id, default_value(&c, id)) : NAN;
    c.value[P_SIZE] = NAN;
    if (c.benchmark->traits & SPARSE) {
        const double points = pow(c.value[P_GRID], 3);
        c.value[P_M] = c.matrix ? (double)c.matrix->csr.rows : points;
        c.value[P_N] = c.matrix ? (double)c.matrix->csr.columns : points;
    }
    if (c.benchmark->traits & PEAK && !size_peak(&c, cases->peaks))
        return true;
    if (!settle_leading_dimensions(&c))
        return false;
    if (cases->count == CASE_LIMIT)
        return fail_at(c.source, c.line, "over %d cases; run fewer at a time", CASE_LIMIT);
    RESERVE(cases->each, cases->capacity, cases->count + 1);
    cases->each[cases->count++] = c;
    return true;
}

static bool sweeps(const Case *c, ParameterId id)
{
    if (id == P_GRID && c->matrix)
        return false;
    return benchmark_takes(c->benchmark, id == P_SIZE ? P_N : id);
}

static bool sweep_from(Cases *cases, Case c, const Values *lists, ParameterId id)
{
    if (id == PARAMETERS)
        return add_case(cases, c);
    Values values = sweeps(&c, id) ? lists[id] : (Values){0};
    /* A machine file needs every level, and the arithmetic of both types. */
    static double all[] = {0, 1, 2, 3};
    if (!values.count && isnan(c.value[id]) && sweeps(&c, id) &&
        (id == P_LEVEL || (id == P_TYPE && c.benchmark->kernel == PEAK_FMA)))
        values = (Values){all, id == P_LEVEL ? (size_t)LEVELS : PRECISIONS, 0};
    if (!values.count)
        return sweep_from(cases, c, lists, id + 1);
    for (size_t i = 0; i < values.count; i++) {
        c.value[id] = values.each[i];
        if (!sweep_from(cases, c, lists, id + 1))
            return false;
    }
    return true;
}

bool cases_sweep(Cases *cases, const Case *base, const Values *lists)
{
    return sweep_from(cases, *base, lists, 0);
}
