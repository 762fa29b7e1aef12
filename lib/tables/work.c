#include "lib/tables/work.h"

static const struct {
    ElementType type;
    const char *aliases;
} types[] = {
    {{"f32_r", 4, false}, "s f32 fp32 float single"},
    {{"f64_r", 8, false}, "d f64 fp64 double"},
    {{"f32_c", 8, true}, "c cf32"},
    {{"f64_c", 16, true}, "z cf64"},
    {{"f16_r", 2, false}, "h f16 fp16 fp16_r half"},
    {{"bf16_r", 2, false}, "bf16"},
    {{"f16_c", 4, true}, "cf16"},
    {{"bf16_c", 4, true}, "cbf16"},
    {{"tf32_r", 4, false}, "tf32"},
    {{"xf32_r", 4, false}, "xf32"},
    {{"f8_r", 1, false}, "f8 e4m3 fe4m3"},
    {{"bf8_r", 1, false}, "bf8 e5m2 fe5m2"},
    {{"f8_fnuz_r", 1, false}, ""},
    {{"bf8_fnuz_r", 1, false}, ""},
    {{"i8_r", 1, false}, "i8 s8"},
    {{"u8_r", 1, false}, "u8"},
    {{"i32_r", 4, false}, "i32 s32"},
};

enum { LONGEST_NAME = 40 };

/* Empty if it is too long to be a name in these tables. */
static Str lower_case(Str name, char lower[LONGEST_NAME])
{
    const size_t n = name.n <= LONGEST_NAME ? name.n : 0;
    for (size_t i = 0; i < n; i++)
        lower[i] = to_lower(name.p[i]);
    return (Str){lower, n};
}

const ElementType *type_find(Str name)
{
    char lower[LONGEST_NAME];
    name = lower_case(name, lower);
    for (size_t i = 0; name.n && i < COUNT_OF(types); i++)
        if (str_is(name, types[i].type.name))
            return &types[i].type;
    for (size_t i = 0; name.n && i < COUNT_OF(types); i++)
        if (str_among(name, types[i].aliases))
            return &types[i].type;
    return NULL;
}

/* One routine's count, from its real flops, its complex flops and the elements that it moves.
 * The three may use the sizes m, n and k; a, the order of the matrix on the given side; and x and
 * y, the lengths of the vectors that a matrix-vector product reads and writes. */
#define MODEL(name, real_flops, complex_flops, elements)                             \
    static void name(const Problem *p, const ElementType *type, Work *work)          \
    {                                                                                \
        const Wide m = p->m, n = p->n, k = p->k, a = p->right ? p->n : p->m;         \
        const Wide x = p->transposed ? p->m : p->n, y = p->transposed ? p->n : p->m; \
        (void)m, (void)n, (void)k, (void)a, (void)x, (void)y;                        \
        work->flops = type->is_complex ? (complex_flops) : (real_flops);             \
        work->bytes = type->bytes * (Wide)(elements);                                \
    }
#define T(order) triangle((int64_t)(order))
#define BAND band(p->n, p->k)
#define BANDS (band((int64_t)x, p->kl) + band((int64_t)x, p->ku))
#define SHORTER (m < n ? m : n)

// clang-format off
// NOLINTBEGIN(bugprone-branch-clone): some routines count real and complex alike
/*    name      real flops            complex flops          elements */
MODEL(asum,     2*n,                  4*n,                   n)
MODEL(axpy,     2*n,                  8*n,                   3*n)
MODEL(copy,     n,                    n,                     2*n)
MODEL(swap,     n,                    n,                     4*n)
MODEL(dot,      2*n,                  8*n,                   2*n)
MODEL(dotc,     2*n,                  9*n,                   2*n)
MODEL(iamax,    n,                    n,                     n)
MODEL(nrm2,     2*n,                  8*n,                   n)
MODEL(rot,      6*n,                  20*n,                  4*n)
MODEL(real_rot, 6*n,                  12*n,                  4*n)
MODEL(scal,     n,                    6*n,                   2*n)
MODEL(real_scal,n,                    2*n,                   2*n)

MODEL(gemv,     2*m*n + 2*y,          8*m*n + 6*y,           m*n + 2*x)
MODEL(gbmv,     2*BANDS + 5*x,        8*BANDS + 22*x,        BANDS + x)
MODEL(ger,      2*m*n + SHORTER,      8*m*n + 6*SHORTER,     m*n + m + n)
MODEL(symv,     4*T(n),               16*T(n),               T(n) + n)
MODEL(hemv,     4*T(n),               16*T(n),               T(n) + 3*n)
MODEL(sbmv,     4*BAND + 4*n,         16*BAND + 16*n,        BAND + 2*n)
MODEL(hbmv,     4*BAND + 4*n,         16*BAND + 16*n,        BAND + 3*n)
MODEL(syr,      n*(n + 2),            4*n*(n + 2),           2*T(n) + n)
MODEL(spr,      n*(n + 2),            4*n*n + 10*n,          2*T(n) + n)
MODEL(syr2,     2*n*(n + 2),          8*n*n + 20*n,          2*T(n) + 2*n)
MODEL(her,      n*n,                  4*n*n,                 T(n) + n)
MODEL(her2,     4*T(n),               16*T(n),               T(n) + 2*n)
MODEL(trmv,     n*n,                  4*n*n,                 T(n) + 2*n)
MODEL(tpmv,     n*n,                  4*n*n,                 T(n))
MODEL(trsv,     n*n,                  4*n*n,                 T(n) + n)
MODEL(tbmv,     2*BAND + n,           8*BAND + 4*n,          BAND + 3*n)
MODEL(tbsv,     2*BAND + n,           8*BAND + 4*n,          BAND + 2*n)

MODEL(gemm,     2*m*n*k,              8*m*n*k,               m*k + n*k + m*n)
MODEL(symm,     2*m*n*a,              8*m*n*a,               3*m*n + T(a))
MODEL(syrk,     n*n*k,                4*n*n*k,               T(n) + n*k)
MODEL(syr2k,    2*n*n*k,              8*n*n*k,               2*T(n) + 2*n*k)
MODEL(syrkx,    2*k*T(n),             8*k*T(n),              T(n) + 2*n*k)
MODEL(herkx,    n*n*k,                4*n*n*k,               T(n) + 2*n*k)
MODEL(trsm,     m*n*a,                4*m*n*a,               T(a) + m*n)
MODEL(geam,     3*m*n,                14*m*n,                3*m*n)
MODEL(dgmm,     m*n,                  6*m*n,                 2*m*n + a)
MODEL(trtri,    n*n*n / 3,            8*n*n*n / 3,           2*T(n))

MODEL(set,      0,                    0,                     n)
MODEL(peak_read,0,                    0,                     n)
MODEL(peak_copy,0,                    0,                     2*n)
MODEL(mul,      n,                    6*n,                   2*n)
MODEL(add,      n,                    2*n,                   3*n)
MODEL(nstream,  3*n,                  10*n,                  4*n)
// NOLINTEND(bugprone-branch-clone)
// clang-format on

/* n multiply-adds, in registers. */
static void peak_fma(const Problem *p, const ElementType *type, Work *work)
{
    *work = (Work){(type->is_complex ? 8 : 2) * (Wide)p->n, NO_COUNT};
}

/* ROCm counts each vector element of hpmv as one byte. */
static void hpmv(const Problem *p, const ElementType *type, Work *work)
{
    hemv(p, type, work);
    work->bytes = type->bytes * triangle(p->n) + 3 * (Wide)p->n;
}

static void trmm(const Problem *p, const ElementType *type, Work *work)
{
    const Wide a = p->right ? p->n : p->m;
    trsm(p, type, work);
    work->bytes = type->bytes * (4 * (Wide)p->m * p->n + a * a) / 2;
}

/* CSR with 32-bit indices: each entry's value and column, each row's start, and the vectors. */
static void csr_product(const Problem *p, const ElementType *type, Work *work)
{
    const Wide rows = p->m == NO_SIZE ? p->n : p->m, entries = p->nnz;
    *work = (Work){(type->is_complex ? 8 : 2) * entries,
                   (type->bytes + 4) * entries + 4 * (rows + 1) + type->bytes * (rows + p->n)};
}

/* One Gauss-Seidel sweep. It also reads the right-hand side. */
static void csr_relax(const Problem *p, const ElementType *type, Work *work)
{
    csr_product(p, type, work);
    work->bytes += (Wide)type->bytes * p->n;
}

/* From six times the multiplies and six times the adds. The working note counts no bytes. */
static Work factorisation(const ElementType *type, Wide multiplies, Wide adds)
{
    return (Work){(type->is_complex ? 6 * multiplies + 2 * adds : multiplies + adds) / 6, NO_COUNT};
}

static void getrf(const Problem *p, const ElementType *type, Work *work)
{
    const Wide rows = p->m == NO_SIZE ? p->n : p->m;
    const Wide m = rows > p->n ? rows : p->n, n = rows > p->n ? p->n : rows;
    const Wide cubic = (3 * m - n) * n * n;
    *work = factorisation(type, cubic + 3 * n * (m - n) + 4 * n, cubic - 3 * m * n + n);
}

static void potrf(const Problem *p, const ElementType *type, Work *work)
{
    const Wide n = p->n;
    *work = factorisation(type, n * (n + 1) * (n + 2), n * (n * n - 1));
}

static void geqrf(const Problem *p, const ElementType *type, Work *work)
{
    const Wide m = p->m, n = p->n;
    if (m > n) {
        const Wide cubic = (6 * m - 2 * n + 3) * n * n;
        *work = factorisation(type, cubic + 6 * m * n + 23 * n, cubic + 5 * n);
        return;
    }
    const Wide cubic = (6 * n - 2 * m - 3) * m * m;
    *work = factorisation(type, cubic + 12 * m * n + 23 * m, cubic + 6 * m * n + 5 * m);
}

enum { N = NEEDS_N, MN = NEEDS_M | NEEDS_N, NK = NEEDS_N | NEEDS_K, MNK = MN | NEEDS_K };

/* Where two share a name, the sparse one comes first. */
// clang-format off
static const Routine routines[] = {
    {"spmv", N | NEEDS_NNZ, csr_product}, {"relax", N | NEEDS_NNZ, csr_relax},
    {"smm", MNK, gemm},    {"set", N, set},
    {"peak_fma", N, peak_fma},   {"peak_read", N, peak_read},
    {"peak_copy", N, peak_copy}, {"peak_update", N, peak_copy},
    {"mul", N, mul},       {"add", N, add},       {"triad", N, axpy},    {"nstream", N, nstream},

    {"asum", N, asum},     {"axpy", N, axpy},     {"copy", N, copy},     {"swap", N, swap},
    {"dot", N, dot},       {"dotu", N, dot},      {"dotc", N, dotc},     {"nrm2", N, nrm2},
    {"iamax", N, iamax},   {"iamin", N, iamax},   {"rot", N, rot},       {"rotm", N, rot},
    {"scal", N, scal},     {"csrot", N, real_rot},   {"zdrot", N, real_rot},
    {"csscal", N, real_scal}, {"zdscal", N, real_scal},

    {"gemv", MN, gemv},    {"gbmv", MN | NEEDS_BANDS, gbmv},
    {"ger", MN, ger},      {"geru", MN, ger},     {"gerc", MN, ger},
    {"symv", N, symv},     {"spmv", N, symv},     {"hemv", N, hemv},     {"hpmv", N, hpmv},
    {"sbmv", NK, sbmv},    {"hbmv", NK, hbmv},    {"syr", N, syr},       {"spr", N, spr},
    {"syr2", N, syr2},     {"spr2", N, syr2},     {"her", N, her},       {"hpr", N, her},
    {"her2", N, her2},     {"hpr2", N, her2},     {"trmv", N, trmv},     {"tpmv", N, tpmv},
    {"trsv", N, trsv},     {"tpsv", N, trsv},     {"tbmv", NK, tbmv},    {"tbsv", NK, tbsv},

    {"gemm", MNK, gemm},   {"symm", MN, symm},    {"hemm", MN, symm},    {"syrk", NK, syrk},
    {"herk", NK, syrk},    {"syr2k", NK, syr2k},  {"her2k", NK, syr2k},  {"syrkx", NK, syrkx},
    {"herkx", NK, herkx},  {"trmm", MN, trmm},    {"trsm", MN, trsm},    {"geam", MN, geam},
    {"dgmm", MN, dgmm},    {"trtri", N, trtri},

    {"getrf", N, getrf},   {"potrf", N, potrf},   {"geqrf", MN, geqrf},
};
// clang-format on

const Routine *routine_find(Str name, bool sparse)
{
    char lower[LONGEST_NAME];
    name = lower_case(name, lower);
    for (size_t end = name.n; end-- > 0;)
        if (name.p[end] == '_' && str_among(str_from(name, end + 1), "strided batched ex 64 gpu"))
            name.n = end;
    for (size_t i = 0; name.n && i < COUNT_OF(routines); i++)
        if (*name.p == *routines[i].name && str_is(name, routines[i].name) &&
            (sparse || !(routines[i].needs & NEEDS_NNZ)))
            return &routines[i];
    return NULL;
}

static Str type_of_letter(Str name)
{
    const ElementType *type = type_find(str_head(name, 1));
    return type ? str_of(type->name) : STR("");
}

TypedName split_precision(Str name, bool always_lettered)
{
    const Str rest = str_from(name, 1), after_two = str_from(name, 2);
    if (!name.n || !strchr("sdczhi", to_lower(*name.p)))
        return (TypedName){name, STR("")};
    if (routine_find(name, false)) /* csscal and the like name two precisions */
        return (TypedName){name,
                           str_among(str_head(name, 2), "cs zd") ? type_of_letter(name) : STR("")};
    if (str_starts(name, "i") && str_starts(after_two, "am"))
        return (TypedName){str_starts(after_two, "amax") ? STR("iamax") : STR("iamin"),
                           type_of_letter(rest)};
    if (str_among(str_head(name, 2), "sc dz") && str_among(str_head(after_two, 4), "asum nrm2"))
        return (TypedName){after_two, type_of_letter(rest)};
    if (type_of_letter(name).n && (always_lettered || routine_find(rest, false)))
        return (TypedName){rest, type_of_letter(name)};
    return (TypedName){name, STR("")};
}

static bool has_sizes(const Problem *p, unsigned needs)
{
    const int64_t bits = p->n | (needs & NEEDS_M || p->m != NO_SIZE ? p->m : 0) |
                         (needs & NEEDS_K ? p->k : 0) | (needs & NEEDS_BANDS ? p->kl | p->ku : 0) |
                         (needs & NEEDS_NNZ ? p->nnz : 0) | (p->batch != NO_SIZE ? p->batch : 0);
    return (uint64_t)bits >> SIZE_BITS == 0;
}

static inline bool in_range(const Work *work)
{
    return work->flops >> COUNT_BITS == 0 && work->bytes >> COUNT_BITS <= 0;
}

static inline bool count(const Routine *routine, const ElementType *type, const Problem *problem,
                         Work *work)
{
    Problem square;
    if (problem->n == NO_SIZE && !(routine->needs & NEEDS_M)) {
        square = *problem;
        square.n = square.m;
        problem = &square;
    }
    if (!has_sizes(problem, routine->needs))
        return false;
    routine->count(problem, type, work);
    if (problem->batch > 1 && in_range(work)) {
        work->flops *= problem->batch;
        work->bytes *= work->bytes == NO_COUNT ? 1 : problem->batch;
    }
    return in_range(work);
}

void work_count_into(const Routine *routine, const ElementType *type, const Problem *problem,
                     Work *work)
{
    if (!routine || !type || !count(routine, type, problem, work))
        *work = (Work){NO_COUNT, NO_COUNT};
}
