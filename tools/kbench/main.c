/* kbench: runs numerical kernels on this machine, verifies them, and prints their speed. */
#include "lib/base/message.h"
#include "tools/kbench/host.h"
#include "tools/kbench/impls.h"
#include "tools/kbench/replay.h"
#include "tools/kbench/tables.h"

#include <omp.h>

static void sweep_benchmark(const Settings *settings, const Benchmark *benchmark, Matrix **matrices,
                            Cases *cases)
{
    Case base = case_blank(benchmark);
    const size_t files = benchmark->traits & SPARSE ? settings->matrices.count : 0;
    if ((!files || settings->lists[P_GRID].count) && !cases_sweep(cases, &base, settings->lists))
        die_reported();
    for (size_t i = 0; i < files; i++) {
        base.matrix = matrices_get(matrices, str_of(settings->matrices.each[i]));
        if (base.matrix && !cases_sweep(cases, &base, settings->lists))
            die_reported();
    }
}

/* With --replay, -f only picks rows, and its names are just checked. */
static void sweep_functions(const Settings *settings, Matrix **matrices, Cases *cases)
{
    Str rest = str_of(settings->functions);
    do {
        const Str name = str_trim(str_cut(&rest, ','));
        bool known = false;
        for (const Benchmark *benchmark = benchmarks; benchmark->name; benchmark++) {
            known |= benchmark_is_named(benchmark, name);
            if (benchmark_is_named(benchmark, name) && !settings->replay)
                sweep_benchmark(settings, benchmark, matrices, cases);
        }
        Buf names = {0};
        for (const Benchmark *benchmark = benchmarks; !known && benchmark->name; benchmark++)
            buf_printf(&names, "%s, ", benchmark->name);
        if (!known)
            die("-f takes %sor peak, not '%.*s'", buf_text(&names), STR_ARG(str_excerpt(name)));
    } while (rest.n);
}

static bool can_run(const Case *c, Buf *why)
{
    const Matrix *swept = c->benchmark->kernel == RELAX ? c->matrix : NULL;
    if (swept && swept->csr.rows != swept->csr.columns)
        buf_printf(why, "needs a square matrix");
    else if (swept && matrix_zero_diagonal(swept))
        buf_printf(why, "divides by the diagonal, and has zero there in row %zu",
                   matrix_zero_diagonal(swept));
    else if (c->value[P_THREADS] > omp_get_thread_limit())
        buf_printf(why, "needs %.0f threads, and OMP_THREAD_LIMIT is %d", c->value[P_THREADS],
                   omp_get_thread_limit());
    return !why->n;
}

/* A replay passes over what cannot run here. A case that the user typed is an error. */
static void refuse(const Case *c, const char *why)
{
    if (c->source)
        warn_at(c->source, c->line, "skipped %s: it %s", case_label(c), why);
    else
        fail("%s %s", case_label(c), why);
}

/* Drops the cases that cannot run, before any does. Returns how many. */
static size_t screen(const Settings *settings, Impls *impls, Cases *cases)
{
    const double room = (double)memory_available("");
    const size_t all = cases->count;
    Buf why = {0};
    cases->count = 0;
    for (size_t i = 0; i < all; i++) {
        const Case *c = &cases->each[i];
        const size_t count = impls_choose(impls, c);
        why.n = 0;
        if (count && can_run(c, &why) &&
            impls_have_room(impls, count, c, &settings->timing, room, &why))
            cases->each[cases->count++] = *c;
        else if (count)
            refuse(c, buf_text(&why));
    }
    buf_free(&why);
    return all - cases->count;
}

static void note_disturbance(const Case *c, const Measurement *measurement)
{
    static bool said;
    if (said || measurement->samples < 3 || measurement->queued < 0.2)
        return;
    warn("%s had to share its CPUs, so times may be too long; use an idle node or fewer --threads",
         case_label(c));
    said = true;
}

static void run_case(const Case *c, Impls *impls, Tables *tables)
{
    Measurement *each = impls->chosen;
    size_t count = impls_choose(impls, c);
    if (!measure(c, &tables->settings->timing, tables->trace, each, count)) {
        refuse(c, "overflows this type or loses its digits, so no result could be verified");
        count = 0;
    }
    progress_erase();
    for (size_t i = 0; i < count; i++) {
        tables_add(tables, c, &each[i]);
        note_disturbance(c, &each[i]);
        if (each[i].right)
            continue;
        warn_at(c->source, c->line, "%s: %s gave a wrong result, with a relative error of %.2g",
                case_label(c), each[i].impl->name, each[i].error);
        note_failed_check();
    }
}

int main(int argc, char **argv)
{
    Settings *settings = settings_parse(argc, argv);
    /* A row names its threads, so OpenMP may not grant fewer. */
    omp_set_dynamic(0);
    omp_set_max_active_levels(1);
    Impls *impls = impls_open(settings);
    Matrix *matrices = NULL;
    Cases cases = {.peaks = impls->peaks};
    if (settings->functions)
        sweep_functions(settings, &matrices, &cases);
    size_t skipped = 0;
    for (size_t i = 0; settings->replay && i < settings->common.file_count; i++) {
        Input input;
        if (input_open(&input, settings->common.files[i]))
            skipped += replay_read(settings, &input, &matrices, &cases);
        input_close(&input);
    }
    skipped += screen(settings, impls, &cases);
    if (skipped && !cases.count && exit_status() == STATUS_OK)
        fail("nothing is left to run");
    /* After bad input no -o file would be kept, so the time would be wasted. */
    if (exit_status() == STATUS_OK ||
        (cases.count && settings->replay && !settings->common.output)) {
        Tables *tables = tables_open(settings);
        for (size_t i = 0; i < cases.count; i++)
            run_case(&cases.each[i], impls, tables);
        tables_close(tables);
    }
    free(cases.each);
    common_free(&settings->common);
    return exit_status();
}
