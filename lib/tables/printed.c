#include "lib/tables/printed.h"

/* Two figures of six digits each. */
#define SIX_DIGITS 2e-5

enum {
    ROCM = 1,
    HIPBLASLT = 2,
    CUTLASS = 4,
    MAGMA = 8,
    BLASPP = 16, /* also SLATE and LAPACK++ */
    COMMON = 32, /* counts as we do */
    LAWN41 = MAGMA | BLASPP,
    UNNAMED = ROCM | LAWN41, /* a table that names no producer may count in any of these ways */
};

typedef struct {
    const char *names;
    unsigned family;
    bool fixed_decimals; /* else six significant digits, with trailing zeros dropped */
    /* The routines whose flops and bytes are known to follow the common model or one of the
     * variants below. NULL means all. */
    const char *known[2];
} Producer;

#define LAWN41_ROUTINES \
    "axpy gemv symv hemv gemm symm hemm syrk herk syr2k her2k trmm trsm trtri getrf potrf geqrf"
#define MAGMA_ROUTINES "gesv posv gels gelqf geqlf unmqr ormqr gehrd sytrd hetrd gebrd"
#define BLASPP_ROUTINES "dot dotu ger geru syr her syr2 her2 trmv trsv"

static const Producer producers[] = {
    {"hipblas rocblas", ROCM, false, {NULL, NULL}},
    {"hipblaslt", HIPBLASLT, false, {NULL, NULL}},
    {"cutlass", CUTLASS, false, {NULL, NULL}},
    {"magma", MAGMA, true, {LAWN41_ROUTINES " " MAGMA_ROUTINES, ""}},
    {"slate blaspp lapackpp", BLASPP, true, {LAWN41_ROUTINES " " BLASPP_ROUTINES, "gemm"}},
    {"babelstream stream", COMMON, true, {"", NULL}},
    {"kbench hpl", COMMON, true, {NULL, NULL}},
};
static const Producer unnamed = {"", UNNAMED, true, {NULL, NULL}};

/* For one problem of a batch. s is the bytes of an element, q is 4 if complex and else 1, and a is
 * the order of the matrix on the given side. */
typedef struct {
    double m, n, k, a, s, q, batch;
    double common; /* the common model's count */
    const Row *row;
    Buf scratch;
} Terms;

typedef struct {
    double low, high;
} Range;

static double cell_or(Terms *t, const char *name, double otherwise)
{
    double value;
    return parse_double(result_cell(t->row, name, &t->scratch), &value) ? value : otherwise;
}

static double size_of(Terms *t, const char *column)
{
    const ElementType *type = type_find(result_cell(t->row, column, &t->scratch));
    return type ? type->bits / 8.0 : t->s;
}

/* LAPACK Working Note 41 counts a complex multiply as six flops, and a complex add as two. */
static double lawn(const Terms *t, double multiplies, double adds)
{
    return t->q > 1 ? 6 * multiplies + 2 * adds : multiplies + adds;
}

#define VARIANT(name, count)                                                     \
    static Range name(Terms *t)                                                  \
    {                                                                            \
        const double m = t->m, n = t->n, k = t->k, a = t->a, s = t->s, q = t->q; \
        const double triangle = n * (n + 1) / 2, value = (count);                \
        (void)m, (void)k, (void)a, (void)s, (void)q, (void)triangle;             \
        return (Range){value, value};                                            \
    }

// clang-format off
VARIANT(one_vector,       s*n)
VARIANT(two_vectors,      2*s*n)
VARIANT(read_only_syr2,   s*(triangle + 2*n))
VARIANT(two_triangles,    2*s*triangle)
VARIANT(five_triangles,   5*s*triangle)
VARIANT(unscaled_dgmm,    2*s*m*n + a)
VARIANT(in_compute_type,  t->common / s * size_of(t, "compute_type"))
VARIANT(updated_gemm,     s*(m*k + k*n + 2*m*n))
VARIANT(unshared_smm,     s*(m*k + k*n + m*n))
VARIANT(nothing,          0)
VARIANT(two_per_element,  2*n)
VARIANT(real_syr,         n*(n + 2))
VARIANT(real_syr2,        2*n*(n + 2))
VARIANT(real_rot,         12*n)
VARIANT(short_rotm,       4*n)
VARIANT(plain_product,    2*q*m*n)
VARIANT(old_her,          4*n*n + 6*n)
VARIANT(old_her2,         8*n*n + 20*n)
VARIANT(old_trmv,         4*n*n + 2*n)
VARIANT(old_trmm,         q*m*n*(a + 1))
VARIANT(old_symm,         q*m*n*(2*a + 1))
VARIANT(old_syrk,         q*((2*k - 1)*n*n + 2*triangle))
VARIANT(old_syr2k,        q*(2*(2*k - 1)*n*n + 3*triangle))
VARIANT(empty_gemm,       2*q*m*n*fmax(k, 1))
VARIANT(rocm_getrf,       q*(m < 0 ? n : m)*n*n)
VARIANT(rocm_geqrf,       q*(2*m*n*n - 2*n*n*n/3))
VARIANT(lawn_gemv,        lawn(t, m*n + 2*m, m*n))
VARIANT(lawn_symv,        lawn(t, n*n + 2*n, n*n))
VARIANT(lawn_syrk,        q*k*n*(n + 1))
VARIANT(lawn_syr2k,       lawn(t, k*n*n, k*n*n + n))
VARIANT(lawn_trmm,        lawn(t, m*n*(a + 1)/2, m*n*(a - 1)/2))
VARIANT(lawn_trtri,       lawn(t, n*(n + 1)*(n + 2)/6, n*(n - 1)*(n - 2)/6))
VARIANT(lawn_trmv,        lawn(t, triangle, triangle - n))
VARIANT(blaspp_dot,       lawn(t, n, n - 1))
VARIANT(blaspp_syr,       2*q*n*n)
VARIANT(blaspp_syr2,      4*q*n*n)
// clang-format on

static Range any_count(Terms *t)
{
    (void)t;
    return (Range){0, INFINITY};
}

/* An activation adds mn flops for relu and 9mn for gelu; others are allowed a little more. */
static Range with_activation(Terms *t)
{
    const Str name = result_cell(t->row, "activation_type", &t->scratch);
    const double each = t->m * t->n, least = str_is(name, "relu")   ? 1
                                             : str_is(name, "gelu") ? 9
                                                                    : 0;
    const double most = least > 0 || !name.n || str_is(name, "none") ? least : 16;
    return (Range){t->common + least * each, t->common + most * each};
}

/* hipblaslt-bench counts what it allocated: A, B and D with their padding, C unless beta is 0, and
 * whichever bias, scale and auxiliary buffers the run used. */
static Range allocated_buffers(Terms *t)
{
    const double m = t->m, n = t->n, k = t->k, b = size_of(t, "b_type"), d = size_of(t, "d_type");
    const double c = cell_or(t, "beta", 1) != 0 ? size_of(t, "c_type") : 0;
    const double padded =
        t->s * fmax(cell_or(t, "stride_a", 0), m * k) + b * fmax(cell_or(t, "stride_b", 0), k * n) +
        c * fmax(cell_or(t, "stride_c", 0), m * n) + d * fmax(cell_or(t, "stride_d", 0), m * n);
    const double scales = cell_or(t, "scale_a", 0) + cell_or(t, "scale_b", 0) > 0 ? k / 128 : 0;
    const double vectors = (16 + 4 * scales) * (m + n), auxiliary = 4 * cell_or(t, "stride_e", 0);
    return (Range){t->s * m * k + b * k * n + d * m * n, padded + vectors + auxiliary};
}

static Range counted(Terms *t, const char *column)
{
    const double count = cell_or(t, column, NAN) / t->batch;
    return isnan(count) ? any_count(t) : (Range){count, count};
}

static Range counted_flops(Terms *t)
{
    return counted(t, "counted_flops");
}

static Range counted_bytes(Terms *t)
{
    return counted(t, "counted_bytes");
}

/* BabelStream's text gives the size of its arrays in rounded megabytes. */
static Range of_estimated_size(Terms *t)
{
    return cell_or(t, "n_is_estimate", 0) != 0 ? any_count(t) : (Range){t->common, t->common};
}

/* Counts that differ from the common model, in some or all versions of a producer. */
static const struct {
    unsigned families;
    CountKind kind;
    const char *routines; /* NULL: all */
    Range (*count)(Terms *t);
} variants[] = {
    {ROCM, COUNT_BYTES, "copy", one_vector},
    {ROCM, COUNT_BYTES, "iamax iamin", two_vectors},
    {ROCM, COUNT_BYTES, "syr2", read_only_syr2},
    {ROCM, COUNT_BYTES, "syr spr", two_triangles},
    {ROCM, COUNT_BYTES, "spr2", five_triangles},
    {ROCM, COUNT_BYTES, "dgmm", unscaled_dgmm},
    {ROCM, COUNT_BYTES, NULL, in_compute_type},
    {ROCM, COUNT_BYTES, "rotm", nothing},
    {ROCM, COUNT_FLOPS, "rotm", nothing},
    {ROCM, COUNT_FLOPS, "rotm", short_rotm},
    {ROCM, COUNT_FLOPS, "scal", two_per_element},
    {ROCM, COUNT_FLOPS, "rot", real_rot},
    {ROCM, COUNT_FLOPS, "syr spr", real_syr},
    {ROCM, COUNT_FLOPS, "syr2 spr2", real_syr2},
    {ROCM | BLASPP, COUNT_FLOPS, "ger geru gerc", plain_product},
    {ROCM, COUNT_FLOPS, "her hpr", old_her},
    {ROCM, COUNT_FLOPS, "her2 hpr2", old_her2},
    {ROCM, COUNT_FLOPS, "trmv", old_trmv},
    {ROCM, COUNT_FLOPS, "trmm", old_trmm},
    {ROCM, COUNT_FLOPS, "symm hemm", old_symm},
    {ROCM, COUNT_FLOPS, "syrk herk syrkx herkx", old_syrk},
    {ROCM, COUNT_FLOPS, "syr2k her2k", old_syr2k},
    {ROCM, COUNT_FLOPS, "gemm", empty_gemm},
    {ROCM, COUNT_FLOPS, "getrf", rocm_getrf},
    {ROCM, COUNT_FLOPS, "geqrf", rocm_geqrf},
    {HIPBLASLT, COUNT_FLOPS, NULL, with_activation},
    {HIPBLASLT, COUNT_BYTES, NULL, allocated_buffers},
    {CUTLASS, COUNT_FLOPS, NULL, counted_flops},
    {CUTLASS, COUNT_BYTES, NULL, counted_bytes},
    {MAGMA, COUNT_FLOPS, "axpy", two_per_element},
    {MAGMA, COUNT_FLOPS, "gemv", lawn_gemv},
    {MAGMA, COUNT_FLOPS, "symv hemv", lawn_symv},
    {LAWN41, COUNT_FLOPS, "syrk herk", lawn_syrk},
    {LAWN41, COUNT_FLOPS, "syr2k her2k", lawn_syr2k},
    {LAWN41, COUNT_FLOPS, "trmm trsm", lawn_trmm},
    {LAWN41, COUNT_FLOPS, "trtri", lawn_trtri},
    {BLASPP, COUNT_FLOPS, "gemv", plain_product},
    {BLASPP, COUNT_FLOPS, "dot dotu", blaspp_dot},
    {BLASPP, COUNT_FLOPS, "syr her symv hemv", blaspp_syr},
    {BLASPP, COUNT_FLOPS, "syr2 her2", blaspp_syr2},
    {BLASPP, COUNT_FLOPS, "trmv trsv", lawn_trmv},
    {BLASPP, COUNT_BYTES, "gemm", updated_gemm},
    {COMMON, COUNT_BYTES, "smm", unshared_smm}, /* kbench 0.1.0 */
    {COMMON, COUNT_BYTES, NULL, of_estimated_size},
};

static const Producer *producer_named(Str name)
{
    if (!name.n)
        return &unnamed;
    name = str_cut(&name, '-');
    for (size_t i = 0; i < COUNT_OF(producers); i++)
        if (str_among(name, producers[i].names))
            return &producers[i];
    return NULL;
}

static Terms terms_of(const Row *row, const Result *result, double common)
{
    const Problem *p = &result->problem;
    const double n = (double)(p->n == NO_SIZE ? p->m : p->n), batch = fmax((double)p->batch, 1);
    return (Terms){.m = (double)p->m,
                   .n = n,
                   .k = (double)p->k,
                   .a = p->right ? n : (double)p->m,
                   .s = result->type ? result->type->bits / 8.0 : 0,
                   .q = result->type && result->type->is_complex ? 4 : 1,
                   .batch = batch,
                   .common = common / batch,
                   .row = row};
}

/* The counts for one problem that the printed rate and time could stand for. */
static Range implied_counts(const ResultColumns *columns, const Producer *producer, Terms *terms,
                            CountKind kind, Decimal printed, double us)
{
    double rate_error = 0, time_error = 0, slack = 1 + SIX_DIGITS;
    Decimal time;
    if (producer->fixed_decimals &&
        row_decimal(terms->row, columns->at[RESULT_TIME_US], &time) == CELL_FILLED) {
        rate_error = decimal_rounding(printed);
        time.exponent += columns->time_shift;
        time_error = fmax(decimal_rounding(time), cell_or(terms, "time_step_us", 0) / 2);
    }
    /* Textbooks differ in the lower terms of a flop count, and in which bytes they count. */
    if (producer == &unnamed)
        slack = kind == COUNT_FLOPS ? 1.02 : 4;
    const double rate = decimal_double(printed), scale = 1e3 / terms->batch;
    return (Range){fmax(rate - rate_error, 0) * fmax(us - time_error, 0) * scale / slack - 1,
                   (rate + rate_error) * (us + time_error) * scale * slack + 1};
}

/* The first of the producer's counts that lies in `implied`; NaN if none does. */
static double fitting_count(const Producer *producer, Terms *terms, CountKind kind, Str routine,
                            Range implied)
{
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        if (!(variants[i].families & producer->family) || variants[i].kind != kind ||
            (variants[i].routines && !str_among(routine, variants[i].routines)))
            continue;
        const Range count = variants[i].count(terms);
        if (count.low <= implied.high && count.high >= implied.low)
            return count.low;
    }
    return terms->common >= implied.low && terms->common <= implied.high ? terms->common : NAN;
}

static bool fits_producer(const ResultColumns *columns, const Row *row, CountKind kind,
                          Decimal printed, Result *result, double common)
{
    const Producer *producer = producer_named(row_text(row, columns->at[RESULT_PRODUCER]));
    const Str routine = str_of(result->routine ? result->routine->name : "");
    if (!producer || (common < 0 && producer->family != CUTLASS) ||
        (producer->known[kind] && !str_among(routine, producer->known[kind])))
        return true;
    Terms terms = terms_of(row, result, common);
    const double us = fixed_double(result->time), rate = decimal_double(printed);
    const Range implied = implied_counts(columns, producer, &terms, kind, printed, us);
    const double count = fitting_count(producer, &terms, kind, routine, implied);
    if (count > 0 && rate > 0 && result->finer_us == 0 &&
        cell_or(&terms, "time_step_us", 0) / us > fmax(0.01, 2 * decimal_rounding(printed) / rate))
        result->finer_us = count * terms.batch / rate / 1e3;
    buf_free(&terms.scratch);
    return !isnan(count);
}

bool printed_rate_fits(const ResultColumns *columns, const Row *row, CountKind kind,
                       Decimal printed, Result *result)
{
    const Wide count = kind == COUNT_FLOPS ? result->work.flops : result->work.bytes;
    const double common = count == (int64_t)count ? (double)(int64_t)count : (double)count;
    const double implied = decimal_double(printed) * fixed_double(result->time) * 1e3;
    return fabs(implied - common) <= SIX_DIGITS * common ||
           fits_producer(columns, row, kind, printed, result, common);
}
