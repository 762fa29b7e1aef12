#include "lib/tables/work.h"

// clang-format off
static const struct {
    ElementType type;
    const char *aliases;
} types[] = {
    {{"f32_r", 32, false}, "s f32 fp32 float single"}, {{"f32_c", 64, true}, "c cf32"},
    {{"f64_r", 64, false}, "d f64 fp64 double"},       {{"f64_c", 128, true}, "z cf64"},
    {{"f16_r", 16, false}, "h f16 fp16 fp16_r half"},  {{"f16_c", 32, true}, "cf16"},
    {{"bf16_r", 16, false}, "bf16"},                   {{"bf16_c", 32, true}, "cbf16"},
    {{"tf32_r", 32, false}, "tf32"},                   {{"tf32_c", 64, true}, "ctf32"},
    {{"xf32_r", 32, false}, "xf32"},
    {{"f8_r", 8, false}, "f8 fp8 e4m3 fe4m3"},         {{"bf8_r", 8, false}, "bf8 e5m2 fe5m2"},
    {{"f8_fnuz_r", 8, false}, ""},                     {{"bf8_fnuz_r", 8, false}, ""},
    {{"f6_r", 6, false}, "f6 fp6 e2m3 fe2m3"},         {{"bf6_r", 6, false}, "bf6 e3m2 fe3m2"},
    {{"f4_r", 4, false}, "f4 fp4 e2m1 fe2m1"},         {{"b1_r", 1, false}, "b1"},
    {{"i2_r", 2, false}, "s2"},                        {{"u2_r", 2, false}, "u2"},
    {{"i4_r", 4, false}, "i4 s4"},                     {{"u4_r", 4, false}, "u4"},
    {{"i8_r", 8, false}, "i8 s8"},                     {{"u8_r", 8, false}, "u8"},
    {{"i16_r", 16, false}, "i16 s16"},                 {{"u16_r", 16, false}, "u16"},
    {{"i32_r", 32, false}, "i32 s32"},                 {{"u32_r", 32, false}, "u32"},
    {{"i64_r", 64, false}, "i64 s64"},                 {{"u64_r", 64, false}, "u64"},
};
// clang-format on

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
        if (*name.p == *types[i].type.name && str_is(name, types[i].type.name))
            return &types[i].type;
    for (size_t i = 0; name.n && i < COUNT_OF(types); i++)
        if (str_among(name, types[i].aliases))
            return &types[i].type;
    return NULL;
}

static inline Wide bytes_in(const ElementType *type, Wide elements)
{
    return (type->bits * elements + 7) >> 3;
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
        work->bytes = bytes_in(type, elements);                                      \
    }
#define T(order) triangle((int64_t)(order))
#define BAND band(p->n, p->k)
#define BANDS (band((int64_t)x, p->kl) + band((int64_t)x, p->ku))
#define SHORTER (m < n ? m : n)
#define ALL (m > 0 ? m * n : n) /* SLATE's copy, set, scale and add take an m by n matrix */

// clang-format off
// NOLINTBEGIN(bugprone-branch-clone): some routines count real and complex alike
/*    name      real flops            complex flops          elements */
MODEL(asum,     2*n,                  4*n,                   n)
MODEL(axpy,     2*n,                  8*n,                   3*n)
MODEL(copy,     ALL,                  ALL,                   2*ALL)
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
MODEL(smm,      2*m*n*k,              8*m*n*k,               m*k + n*k) /* and C: see count() */
MODEL(symm,     2*m*n*a,              8*m*n*a,               3*m*n + T(a))
MODEL(syrk,     n*n*k,                4*n*n*k,               T(n) + n*k)
MODEL(syr2k,    2*n*n*k,              8*n*n*k,               2*T(n) + 2*n*k)
MODEL(syrkx,    2*k*T(n),             8*k*T(n),              T(n) + 2*n*k)
MODEL(herkx,    n*n*k,                4*n*n*k,               T(n) + 2*n*k)
MODEL(trsm,     m*n*a,                4*m*n*a,               T(a) + m*n)
MODEL(geam,     3*m*n,                14*m*n,                3*m*n)
MODEL(dgmm,     m*n,                  6*m*n,                 2*m*n + a)
MODEL(trtri,    n*n*n / 3,            8*n*n*n / 3,           2*T(n))

MODEL(set,      0,                    0,                     ALL)
MODEL(move,     0,                    0,                     2*ALL)
MODEL(mul,      ALL,                  6*ALL,                 2*ALL)
MODEL(add,      ALL,                  2*ALL,                 3*ALL)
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
    work->bytes = bytes_in(type, triangle(p->n)) + 3 * (Wide)p->n;
}

static void trmm(const Problem *p, const ElementType *type, Work *work)
{
    const Wide a = p->right ? p->n : p->m;
    trsm(p, type, work);
    work->bytes = bytes_in(type, 4 * (Wide)p->m * p->n + a * a) / 2;
}

/* CSR with 32-bit indices: each entry's value and column, each row's start, and the vectors. */
static void csr_product(const Problem *p, const ElementType *type, Work *work)
{
    const Wide rows = p->m == NO_SIZE ? p->n : p->m, entries = p->nnz;
    *work = (Work){(type->is_complex ? 8 : 2) * entries,
                   bytes_in(type, entries + rows + p->n) + 4 * (entries + rows + 1)};
}

/* One Gauss-Seidel sweep. It also reads the right-hand side. */
static void csr_relax(const Problem *p, const ElementType *type, Work *work)
{
    csr_product(p, type, work);
    work->bytes += bytes_in(type, p->n);
}

/* A LAPACK routine, from six times its multiplies and six times its adds. They may use m, n and k;
 * r, the right-hand sides; and l and s, the longer and the shorter of m and n. The working note
 * counts no bytes. */
#define LAWN(name, multiplies, adds)                                                      \
    static void name(const Problem *p, const ElementType *type, Work *work)               \
    {                                                                                     \
        const Wide n = p->n, m = p->m == NO_SIZE ? n : p->m, k = p->k, r = p->nrhs;       \
        const Wide s = SHORTER, l = m + n - s, products = (multiplies), sums = (adds);    \
        (void)k, (void)r, (void)l;                                                        \
        work->flops = (type->is_complex ? 6 * products + 2 * sums : products + sums) / 6; \
        work->bytes = NO_COUNT;                                                           \
    }
#define SOLVER(name, factorise, solve)                                      \
    static void name(const Problem *p, const ElementType *type, Work *work) \
    {                                                                       \
        Work second;                                                        \
        factorise(p, type, work);                                           \
        solve(p, type, &second);                                            \
        work->flops += second.flops;                                        \
    }

// clang-format off
/*   name   6 x multiplies                                        6 x adds */
LAWN(getrf, (3*l - s)*s*s + 3*s*(l - s) + 4*s,                    (3*l - s)*s*s - 3*l*s + s)
LAWN(getrs, 6*r*n*n,                                              6*r*n*(n - 1))
LAWN(getri, n*(4*n*n + 3*n + 5),                                  n*(4*n*n - 9*n + 5))
LAWN(potrf, n*(n + 1)*(n + 2),                                    n*(n*n - 1))
LAWN(potrs, 6*r*n*(n + 1),                                        6*r*n*(n - 1))
LAWN(potri, n*(2*n*n + 6*n + 4),                                  n*(2*n*n - 3*n + 1))
LAWN(geqrf, s*((6*l - 2*s)*s + (m > n ? 3*s + 6*l : 12*l - 3*s) + 23),
            s*((6*l - 2*s)*s + (m > n ? 3*s : 6*l - 3*s) + 5))
LAWN(gelqf, s*((6*l - 2*s)*s + (m > n ? 3*s + 6*l : 12*l - 3*s) + 29),
            s*((6*l - 2*s)*s + (m > n ? 6*l - 3*s : 3*s) + 5))
LAWN(geqrs, r*s*(12*l - 3*s + 15),                                r*s*(12*l - 3*s + 3))
LAWN(ungqr, k*(12*m*n + 12*n - 10 + k*(4*k - 6*(m + n) - 6)),
            k*(12*m*n + 6*(n - m) + 2 + k*(4*k - 6*(m + n))))
LAWN(unmqr, k*(12*m*n + (p->right ? 6*(m + n - m*k) - 3*k + 3 : 6*n*(2 - k))),
            6*k*(2*m*n + (p->right ? m : n)*(1 - k)))
LAWN(gehrd, n*(10*n*n + 3*n - 7) - 78,                            n*(10*n*n - 6*n - 4) - 48)
LAWN(sytrd, n*(4*n*n + 15*n - 1) - 90,                            n*(4*n*n + 6*n - 16) - 24)
LAWN(gebrd, s*(s*(12*l - 4*s + 12) + 40),                         s*(s*(12*l - 4*s + 6) - 6*l + 10))
LAWN(hpl,   n*n*(2*n + 9),                                        2*n*n*n)
SOLVER(gesv, getrf, getrs)
SOLVER(posv, potrf, potrs)
SOLVER(gels, geqrf, geqrs)
// clang-format on

enum { N = NEEDS_N, MN = NEEDS_M | NEEDS_N, NK = NEEDS_N | NEEDS_K, MNK = MN | NEEDS_K };
enum { NR = NEEDS_N | NEEDS_NRHS };

/* Where two share a name, the sparse one comes first. */
// clang-format off
static const Routine routines[] = {
    {"spmv", N | NEEDS_NNZ, csr_product}, {"relax", N | NEEDS_NNZ, csr_relax},
    {"smm", MNK, smm},     {"set", N, set},       {"scale", N, mul},     {"hpl", N, hpl},
    {"peak_fma", N, peak_fma},   {"peak_read", N, set},
    {"peak_copy", N, move},      {"peak_update", N, move},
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
    {"dgmm", MN, dgmm},    {"trtri", N, trtri},   {"gemmt", NK, syrkx},  {"gemmtr", NK, syrkx},
    {"geam_ex", MNK, gemm}, /* a min-plus product */
    {"set_get_vector", N, move}, {"set_get_matrix", MN, move},
    /* SLATE's and CUTLASS's names */
    {"gemma", MNK, gemm},  {"gemmc", MNK, gemm},  {"hemma", MN, symm},   {"hemmc", MN, symm},
    {"trsma", MN, trsm},   {"trsmb", MN, trsm},   {"rank_k", NK, syrk},  {"rank_2k", NK, syr2k},
    {"spgemm", MNK, gemm}, {"eq_gemm", MNK, gemm},
    {"block_scaled_gemm", MNK, gemm},             {"blockwise_gemm", MNK, gemm},

    {"getrf", N, getrf},   {"getf2", N, getrf},   {"getrs", NR, getrs},  {"gesv", NR, gesv},
    {"potrf", N, potrf},   {"potf2", N, potrf},   {"potrs", NR, potrs},  {"posv", NR, posv},
    {"geqrf", MN, geqrf},  {"geqr2", MN, geqrf},  {"geqlf", MN, geqrf},  {"geqp3", MN, geqrf},
    {"gelqf", MN, gelqf},  {"gerqf", MN, gelqf},  {"gels", MN | NR, gels},
    {"ungqr", MNK, ungqr}, {"orgqr", MNK, ungqr}, {"unmqr", MNK, unmqr}, {"ormqr", MNK, unmqr},
    {"gehrd", N, gehrd},   {"sytrd", N, sytrd},   {"hetrd", N, sytrd},   {"gebrd", MN, gebrd},
    {"getri", N, getri},   {"potri", N, potri},   {"getrioop", N, getri}, {"cholqr", MN, geqrf},
    {"unmql", MNK, unmqr}, {"ormql", MNK, unmqr}, {"unmlq", MNK, unmqr}, {"ormlq", MNK, unmqr},
    {"hetrf", N, potrf},   {"sytrf", N, potrf},   {"hetrs", NR, potrs},  {"sytrs", NR, potrs},
    {"hesv", NR, posv},    {"sysv", NR, posv},    {"gels3", MN | NR, gels},
    {"getri_batched", N, NULL}, /* MAGMA times the factorisation with it, and hipBLAS does not */
};
// clang-format on

const Routine *routine_find(Str name, bool sparse)
{
    static const char suffixes[] =
        "strided batched ex ex3 64 gpu mgpu m async outofplace nopiv tntpiv mixed gmres rbt";
    char lower[LONGEST_NAME];
    name = lower_case(name, lower);
    str_skip(&name, "dev-");
    str_skip(&name, "batch-");
    for (size_t end = name.n; name.n; name.n = --end) {
        for (size_t i = 0; i < COUNT_OF(routines); i++)
            if (*name.p == *routines[i].name && str_is(name, routines[i].name) &&
                (sparse || !(routines[i].needs & NEEDS_NNZ)))
                return routines[i].count ? &routines[i] : NULL;
        while (end && name.p[end - 1] != '_')
            end--;
        if (!end || !str_among(str_from(name, end), suffixes))
            break;
    }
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
    return (uint64_t)(bits | (needs & NEEDS_NRHS ? (p->nrhs ? p->nrhs : NO_SIZE) : 0)) >>
               SIZE_BITS ==
           0;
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
        square.m = NO_SIZE;
        problem = &square;
    }
    if (!has_sizes(problem, routine->needs))
        return false;
    routine->count(problem, type, work);
    if (problem->batch > 1 && in_range(work)) {
        work->flops *= problem->batch;
        work->bytes *= work->bytes == NO_COUNT ? 1 : problem->batch;
    }
    if (routine->count == smm && in_range(work))
        work->bytes += bytes_in(type, (Wide)problem->m * problem->n * smm_c_blocks(problem->batch));
    return in_range(work);
}

void work_count_into(const Routine *routine, const ElementType *type, const Problem *problem,
                     Work *work)
{
    if (!routine || !type || !count(routine, type, problem, work))
        *work = (Work){NO_COUNT, NO_COUNT};
}
