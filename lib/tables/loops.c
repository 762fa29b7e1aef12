#include "lib/tables/loops.h"

const Str loop_columns[LOOP_COLUMNS] = {STR_INIT("source"),
                                        STR_INIT("run"),
                                        STR_INIT("loop_id"),
                                        STR_INIT("module"),
                                        STR_INIT("file"),
                                        STR_INIT("line_first"),
                                        STR_INIT("line_last"),
                                        STR_INIT("function"),
                                        STR_INIT("level"),
                                        STR_INIT("coverage_pct"),
                                        STR_INIT("incl_coverage_pct"),
                                        STR_INIT("time_s"),
                                        STR_INIT("max_thread_time_s"),
                                        STR_INIT("threads"),
                                        STR_INIT("vec_ratio_pct"),
                                        STR_INIT("vec_len_use_pct"),
                                        STR_INIT("speedup_no_scalar_int"),
                                        STR_INIT("speedup_fp_vec"),
                                        STR_INIT("speedup_full_vec"),
                                        STR_INIT("speedup_balance"),
                                        STR_INIT("stride_0"),
                                        STR_INIT("stride_1"),
                                        STR_INIT("stride_n"),
                                        STR_INIT("stride_unknown"),
                                        STR_INIT("stride_indirect")};

#define LOOP_LABELS "function source run loop_id module file level"

const TableKind loops_table = {.name = "loops",
                               .needs = {"coverage_pct"},
                               .columns = {loop_columns, LOOP_COLUMNS},
                               .labels = LOOP_LABELS};
const TableKind loops_summary = {.name = "loops-summary",
                                 .needs = {"loops", "coverage_pct time_s"},
                                 .columns = {loop_columns, LOOP_COLUMNS},
                                 .figures = "loops",
                                 .labels = LOOP_LABELS};

const Remedy remedies[REMEDY_COUNT] = {
    {"no_scalar_int", "no scalar integer", LOOP_SPEEDUP_NO_SCALAR_INT, "saved_no_scalar_int_pct"},
    {"fp_vec", "FP vectorised", LOOP_SPEEDUP_FP_VEC, "saved_fp_vec_pct"},
    {"full_vec", "fully vectorised", LOOP_SPEEDUP_FULL_VEC, "saved_full_vec_pct"},
    {"balance", "perfect balance", LOOP_SPEEDUP_BALANCE, "saved_balance_pct"},
};

double gain_app_speedup(double saved_pct)
{
    return saved_pct < 100 ? 100 / (100 - saved_pct) : NAN;
}

double gain_most_pct(double saved_pct)
{
    return gain_saved_pct(100, 1 + 0.8 * (gain_app_speedup(saved_pct) - 1));
}

/* Whether `rest` starts with something that GCC, Clang, Flang or Intel's compilers append. */
static bool starts_suffix(Str rest)
{
    static const Str suffixes[] = {
        STR_INIT(".omp_outlined"), STR_INIT("._omp_fn"),  STR_INIT("._omp_cpyfn"),
        STR_INIT("..omp_par"),     STR_INIT(".omp_par"),  STR_INIT(".extracted"),
        STR_INIT(".DIR.OMP"),      STR_INIT("$omp"),      STR_INIT(".constprop"),
        STR_INIT(".isra"),         STR_INIT(".part"),     STR_INIT(".cold"),
        STR_INIT(".lto_priv"),     STR_INIT(".llvm"),     STR_INIT(".specialized"),
        STR_INIT("._loopfn"),      STR_INIT(".simdclone")};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        const Str suffix = suffixes[i];
        if (rest.n >= suffix.n && rest.p[2] == suffix.p[2] &&
            str_equal(str_head(rest, suffix.n), suffix))
            return rest.n == suffix.n || !is_letter(rest.p[suffix.n]);
    }
    return false;
}

Str function_parent(Str function)
{
    for (size_t at = 1; at < function.n; at++) {
        if ((function.p[at] != '.' && function.p[at] != '$') ||
            !starts_suffix(str_from(function, at)))
            continue;
        Str parent = str_head(function, at);
        /* Demanglers write "f(int) [clone .cold]" and "f(int) (.cold)"; Intel, "f_$omp$...". */
        if (str_ends(parent, " [clone "))
            parent.n -= strlen(" [clone ");
        else if (str_ends(parent, " ("))
            parent.n -= strlen(" (");
        else if (function.p[at] == '$' && str_ends(parent, "_"))
            parent.n--;
        return parent.n ? parent : function;
    }
    return function;
}

Str function_or_module(Str function, Str module, Buf *scratch)
{
    const bool unresolved =
        !function.n || is_digit(*function.p) || str_is_fold(function, "[unknown]");
    if (!unresolved || !module.n)
        return function;
    if (*module.p == '[')
        return module;
    scratch->n = 0;
    buf_printf(scratch, "[%.*s]", STR_ARG(path_name(module)));
    return buf_str(scratch);
}

const char *const code_owner_names[CODE_OWNERS] = {
    "the application", "the OpenMP runtime", "MPI", "BLAS", "system libraries", "the kernel"};

/* How the names of each owner's libraries and functions start. */
static const struct {
    const char *modules, *functions;
} owners[CODE_OWNERS] = {
    [CODE_OPENMP] = {"libgomp libomp libiomp libnvomp libcraymp libxlsmp",
                     "GOMP_ gomp_ __kmp kmp_ omp_get_"},
    [CODE_MPI] =
        {"libmpi libopen-pal libopen-rte libpmi libprrte libfabric libucp libuct libucs libucm "
         "libpsm libhcoll libibverbs libmlx mca_ mpiexec mpirun orte prte hydra_",
         "MPI_ PMPI_ MPID MPIR_ ompi_ opal_ mca_"},
    [CODE_BLAS] =
        {"libblas libcblas libopenblas libscipy_openblas libflexiblas libmkl libblis libflame "
         "liblapack libarmpl libsci libessl libatlas libsatlas libtatlas libxsmm libnvpl",
         "cblas_ mkl_ bli_ libxsmm_ dgemm_ sgemm_ zgemm_ cgemm_"},
    [CODE_SYSTEM] =
        {"libc. libc- libm. libm- libmvec libpthread libdl. librt. libstdc++ libc++ libgcc_s "
         "libgfortran libquadmath libimf libsvml libintlc libifcore ld- [vdso]",
         "_gfortran_"},
    [CODE_KERNEL] = {"[kernel [guest.kernel vmlinux", ""},
};

static bool starts_with_any(Str name, const char *starts)
{
    for (const char *at = starts; name.n && *name.p && (at = strchr(at, *name.p)); at++) {
        if (at > starts && at[-1] != ' ')
            continue;
        const Str start = {at, strcspn(at, " ")};
        if (start.n && str_equal(str_head(name, start.n), start))
            return true;
    }
    return false;
}

CodeOwner module_owner(Str module)
{
    module = path_name(module);
    for (CodeOwner owner = CODE_OPENMP; owner < CODE_OWNERS; owner++)
        if (starts_with_any(module, owners[owner].modules))
            return owner;
    /* perf puts a kernel module's name in brackets, as in [xfs]. */
    const bool bracketed = str_starts(module, "[") && !str_is_fold(module, "[unknown]") &&
                           !str_starts(module, "[JIT]");
    return bracketed || str_ends(module, ".ko") ? CODE_KERNEL : CODE_APPLICATION;
}

CodeOwner function_owner(Str function)
{
    for (CodeOwner owner = CODE_OPENMP; owner < CODE_OWNERS; owner++)
        if (starts_with_any(function, owners[owner].functions))
            return owner;
    return CODE_APPLICATION;
}

Str profile_name(Header *header, bool several_inputs)
{
    if (!header->number)
        return str_of(several_inputs ? header->source : "");
    Buf name = {0};
    buf_printf(&name, "%s:%s", header->source, figure_count(header->line).text);
    const Str kept = arena_copy(&header->memory, buf_str(&name));
    buf_free(&name);
    return kept;
}

bool event_measures_time(Str event)
{
    static const char *const marks[] = {"cycles", "CYCLES", "-clock", "clk_unhalted",
                                        "CLK_UNHALTED"};
    event = str_head(event, str_find(event, ","));
    bool found = !event.n;
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        found |= str_contains(event, marks[i]);
    return found && !str_contains(event, "stall");
}
