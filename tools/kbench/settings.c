#include "tools/kbench/settings.h"

#include "lib/base/message.h"

#include <unistd.h>

enum { DEFAULT_SAMPLES = 11, DEFAULT_WARM_UPS = 2, MOST_SAMPLES = 1000000 };

/* Static, so that the table of options can point into it. */
static Settings given = {.timing = {.samples = DEFAULT_SAMPLES, .warm_ups = DEFAULT_WARM_UPS}};
static TextList operand_types;

static void set_values(const Option *option, const char *value)
{
    Values *values = option->target;
    values_parse(values, (ParameterId)(values - given.lists), value);
}

static void set_positive(const Option *option, const char *value)
{
    int64_t *count = option->target;
    if (!parse_int64(str_of(value), count) || *count < 1)
        die("--%s needs a whole number from 1 up, not '%s'", option->name, value);
}

static void ignore(const Option *option, const char *value)
{
    (void)option;
    (void)value;
}

static void refuse_case_file(const Option *option, const char *value)
{
    (void)value;
    die("--%s is not read; give lists of values, or pipe a log: csvnorm LOG | kbench --replay",
        option->name);
}

// clang-format off
#define LIST(name, letter, id, help) {name, letter, "LIST", set_values, &given.lists[id], help}
#define TYPE(name) {name, 0, "TYPE", set_list, &operand_types, NULL}
#define IGNORED(name) {name, 0, "VALUE", ignore, NULL, NULL}
// clang-format on

static const Option options[] = {
    {"function", 'f', "LIST", set_text, &given.functions,
     "axpy dot scal copy set gemv syr2 gemm potrf smm\nspmv relax peak"},
    LIST("precision", 'r', P_TYPE, "f32_r or f64_r (f32_r; f64_r for smm, spmv, relax)"),
    LIST("sizem", 'm', P_M, "rows (128; 23 for smm)"),
    LIST("sizen", 'n', P_N, "columns, order or length (128; 23 for smm)"),
    LIST("sizek", 'k', P_K, "inner size (128; 23 for smm)"),
    LIST("size", 0, P_SIZE, "m, n and k together"),
    LIST("uplo", 0, P_UPLO, "U or L (U)"),
    LIST("transposeA", 0, P_TRANS_A, "N, T or C (N); likewise --transposeB"),
    LIST("transposeB", 0, P_TRANS_B, NULL),
    LIST("lda", 0, P_LDA, "(the smallest legal); likewise --ldb and --ldc"),
    LIST("ldb", 0, P_LDB, NULL),
    LIST("ldc", 0, P_LDC, NULL),
    LIST("incx", 0, P_INCX, "may be negative (1); likewise --incy"),
    LIST("incy", 0, P_INCY, NULL),
    LIST("alpha", 0, P_ALPHA, "(1; -1 for scal)"),
    LIST("beta", 0, P_BETA, "(0)"),
    LIST("stack", 0, P_BATCH, "smm: multiplies in a stack (30000)"),
    LIST("grid", 0, P_GRID, "spmv, relax: the 27-point pattern on N^3 (64)"),
    {"matrix", 0, "FILE", set_list, &given.matrices,
     "spmv, relax: a Matrix Market file; repeatable"},
    LIST("level", 0, P_LEVEL, "peak: L1, L2, L3 or memory (all)"),
    {"replay", 0, NULL, set_flag, &given.replay,
     "run the cases in each FILE: a results table, or\nthe shapes from flopsum --by m,n,k"},
    {"backend", 0, "LIST", set_text, &given.backends, "simd (default), ref, blas, cuda or cublas"},
    {"lib", 0, "PATH", set_list, &given.libraries, "a BLAS to run beside simd; repeatable"},
    LIST("threads", 0, P_THREADS, "(OMP_NUM_THREADS, or the CPUs allowed, up to 8)"),
    {"isa", 0, "NAME", set_text, &given.isa, "avx512, avx2, baseline, sve or neon (the best here)"},
    {"cold", 0, NULL, set_flag, &given.timing.cold, "start every call with its data out of cache"},
    {"samples", 0, "N", set_positive, &given.timing.samples, "timings behind each median (11)"},
    {"iters", 'i', "N", set_positive, &given.timing.iterations,
     "calls in a sample (enough for 2 ms)"},
    {"cold_iters", 'j', "N", set_count, &given.timing.warm_ups, "warm-up calls (2)"},
    {"counters", 0, "FILE", set_text, &given.counters, "write smm's DBCSR counters, for flopsum"},
    {"trace", 0, "FILE", set_text, &given.trace, "write the tasks of one call, for svgtrace"},
    {"verify", 'v', "0|1", set_count, &given.log_error,
     "print the error in --format hipblas; every case is\nverified regardless"},
    {"log_function_name", 0, NULL, set_flag, &given.log_function_name,
     "print the function in --format hipblas"},
    {"log_datatype", 0, NULL, set_flag, &given.log_datatype, "print the types in --format hipblas"},
    {"device", 0, "N", set_count, &given.device, "the GPU for cuda and cublas (0)"},

    /* The rest of hipblas-bench's options. Those that are ignored mean nothing to these functions.
     */
    LIST("batch_count", 0, P_BATCH, NULL),
    LIST("batch", 0, P_BATCH, NULL),
    TYPE("a_type"),
    TYPE("b_type"),
    TYPE("c_type"),
    TYPE("d_type"),
    TYPE("compute_type"),
    IGNORED("compute_type_gemm"),
    IGNORED("kl"),
    IGNORED("ku"),
    IGNORED("ldd"),
    IGNORED("stride_a"),
    IGNORED("stride_b"),
    IGNORED("stride_c"),
    IGNORED("stride_d"),
    IGNORED("stride_x"),
    IGNORED("stride_y"),
    IGNORED("alphai"),
    IGNORED("betai"),
    IGNORED("side"),
    IGNORED("diag"),
    IGNORED("initialization"),
    IGNORED("parallel_devices"),
    IGNORED("algo"),
    IGNORED("solution_index"),
    IGNORED("flags"),
    IGNORED("api"),
    IGNORED("inplace"),
    {"fortran", 0, NULL, ignore, NULL, NULL},
    {"atomics_not_allowed", 0, NULL, ignore, NULL, NULL},
    {"yaml", 0, "FILE", refuse_case_file, NULL, NULL},
    {"data", 0, "FILE", refuse_case_file, NULL, NULL},
};

static const Command command = {
    .name = "kbench",
    .about = "Run numerical kernels on this machine, verify them, and print their speed.\n"
             "A LIST is like 5,13,23 or 2048:8192:2048 or 64:8192:x2; every combination is run.\n"
             "Defaults are in brackets. hipblas-bench's other options are accepted too.",
    .examples =
        "  kbench -f syr2 -r f32_r,f64_r --uplo L -n 2048:8192:2048 --lib libopenblas.so.0\n"
        "  kbench -f spmv,relax --grid 96 --backend simd,ref --threads 1,2\n"
        "  kbench -f potrf -n 2048 --trace t.csv && svgtrace t.csv -o t.svg\n"
        "  kbench -f peak -o machine.csv\n"
        "  csvnorm syr2.log | kbench --replay\n"
        "  flopsum --by m,n,k --format csv cp2k.out | kbench --replay\n",
    .formats = TABLE_FORMATS "|hipblas",
    .takes = TAKES_WHERE | TAKES_SHAPING | TAKES_TAG,
    .input_optional = true,
    .options = options,
    .option_count = COUNT_OF(options),
};

/* --a_type and its like stand for -r, since every operand has the same type. */
static void settle_types(void)
{
    Values *types = &given.lists[P_TYPE];
    for (size_t i = 0; i < operand_types.count; i++) {
        double type;
        if (!types->count)
            values_parse(types, P_TYPE, operand_types.each[i]);
        if (types->count > 1 || !parameter_parse(P_TYPE, str_of(operand_types.each[i]), &type) ||
            type != types->each[0])
            die("mixed precision is not supported; give one type for all operands with -r");
    }
}

static bool same_file(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0 && !str_starts(str_of(a), "/dev/");
}

static void check_usage(void)
{
    const Common *common = &given.common;
    const bool has_file = common->file_count > 1 || strcmp(common->files[0], "-") != 0;
    if (has_file && !given.replay)
        die("'%s' is not an option; use --replay for a table of cases, or --matrix for a matrix",
            common->files[0]);
    if (!given.functions && !given.replay)
        die("name a function with -f, such as -f syr2 -n 2048, or use --replay; see kbench --help");
    if (given.replay && !has_file && isatty(STDIN_FILENO))
        die("--replay needs a file or a pipe, as in csvnorm syr2.log | kbench --replay");
    if (same_file(common->output, given.trace) || same_file(common->output, given.counters) ||
        same_file(given.trace, given.counters))
        die("-o, --trace and --counters write different tables; give each its own file");
    if (given.timing.samples > MOST_SAMPLES)
        die("--samples is at most %d", MOST_SAMPLES);
    if (format_is(common, "hipblas") && (common->where.count || common->columns || common->sort ||
                                         common->top >= 0 || common->tag_count))
        die("--format hipblas is a fixed layout; use --format csv to pick, sort or tag");
}

Settings *settings_parse(int argc, char **argv)
{
    options_parse(&command, argc, argv, &given.common);
    settle_types();
    check_usage();
    return &given;
}
