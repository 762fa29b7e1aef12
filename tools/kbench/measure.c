#include "tools/kbench/measure.h"

#include "lib/base/memory.h"
#include "lib/base/message.h"
#include "lib/base/quantile.h"
#include "tools/kbench/host.h"

#include <omp.h>

#define SAMPLE_S 2e-3     /* long enough to hide the clock and the odd interrupt */
#define WARM_ITSELF_S 0.1 /* a longer call gains nothing from a warm-up */
#define LONGEST_SPIN_S 0.25
enum { MOST_SETS = 64 };

/* What the impls share. */
typedef struct {
    const Case *of;
    const Timing *timing;
    Operands *sets;
    size_t set_count;
    unsigned char *evictor; /* for --cold */
} Workload;

/* One impl on the workload. */
typedef struct {
    Measurement *measurement;
    const Backend *backend;
    Session *sessions; /* one for each set */
    double *seconds;   /* one for each sample */
} Runner;

static size_t evictor_bytes(const Case *c)
{
    const Caches caches = team_caches((int)c->value[P_THREADS]);
    return 3 * (caches.l2 + caches.l3);
}

size_t measure_sets(const Case *c, const Timing *timing)
{
    return timing->cold
               ? (size_t)fmin(ceil((double)evictor_bytes(c) / operands_bytes(c)), MOST_SETS)
               : 1;
}

double measure_bytes(const Case *c, const Timing *timing)
{
    return operands_bytes(c) * (double)measure_sets(c, timing) +
           (verifier_would_probe(c) ? 0 : operand_bytes(c, c->benchmark->output)) +
           (timing->cold ? (double)evictor_bytes(c) : 0);
}

/* Idle threads spin for a while, and would take CPUs from those of another pool. */
static void let_threads_sleep(const Workload *workload)
{
    const double give_up_s = omp_get_wtime() + LONGEST_SPIN_S;
    while (workload->sets->call.threads > 1 && other_threads_run() && omp_get_wtime() < give_up_s) {
    }
}

static void restore_output(Session *session, int threads)
{
    const Operands *operands = session->operands;
    operands_fill(operands, operands->of->benchmark->output, operands_output(operands), threads);
    if (session->impl->backend->copy_output)
        session->impl->backend->copy_output(session, true);
}

static void evict(const Workload *workload, const Impl *next)
{
    const size_t bytes = evictor_bytes(workload->of);
#pragma omp parallel for num_threads(workload->sets->call.threads)
    for (size_t i = 0; i < bytes; i += 64)
        workload->evictor[i] = (unsigned char)i;
    if (next->evict)
        next->evict();
    if (next->backend->own_threads)
        let_threads_sleep(workload);
}

/* `calls` runs back to back, each on the next set. */
static double time_calls(const Workload *workload, const Runner *runner, size_t calls)
{
    const Impl *impl = runner->measurement->impl;
    const bool undoes =
        workload->of->benchmark->traits & SCALES_INPUT && workload->sets->call.alpha != 0;
    const double alpha = workload->sets->call.alpha, inverse = undoes ? 1 / alpha : alpha;
    if (impl->start)
        impl->start();
    const double start_s = omp_get_wtime();
    for (size_t i = 0, set = 0; i < calls; i++, set = set + 1 < workload->set_count ? set + 1 : 0) {
        Session *session = &runner->sessions[set];
        runner->backend->run(session);
        if (undoes)
            session->call.alpha = session->call.alpha == alpha ? inverse : alpha;
    }
    return impl->stop ? impl->stop() : omp_get_wtime() - start_s;
}

/* The mean time of a call. Restoring inputs and emptying the caches stay off the clock. */
static double take_sample(const Workload *workload, const Runner *runner, size_t calls)
{
    const bool consumes = workload->of->benchmark->traits & CONSUMES_INPUT;
    const size_t pass = consumes || workload->evictor ? workload->set_count : calls;
    double seconds = 0;
    for (size_t done = 0; done < calls; done += pass) {
        const size_t now = calls - done < pass ? calls - done : pass;
        for (size_t set = 0; consumes && set < now; set++)
            restore_output(&runner->sessions[set], 1); /* wakes no thread that would spin */
        if (workload->evictor)
            evict(workload, runner->measurement->impl);
        seconds += time_calls(workload, runner, now);
    }
    return seconds / (double)calls;
}

static void set_way(const Workload *workload, const Runner *runner, size_t way)
{
    for (size_t set = 0; set < workload->set_count; set++)
        runner->sessions[set].call.way = way;
}

/* The trial. It takes samples as the measurement will, so a cold case gets the best cold way. */
static void keep_fastest_way(const Workload *workload, const Runner *runner, size_t ways)
{
    const size_t turns = workload->timing->samples < 3 ? 1 : 3;
    double least_s = take_sample(workload, runner, 1);
    size_t fastest = 0;
    for (size_t turn = 0; turn < (least_s > WARM_ITSELF_S ? 1 : turns) * ways; turn++) {
        const double calls =
            workload->evictor ? (double)workload->set_count : ceil(SAMPLE_S / 4 / least_s);
        set_way(workload, runner, turn % ways);
        const double seconds =
            take_sample(workload, runner, turns > 1 ? (size_t)fmin(calls, 1e4) : 1);
        fastest = seconds < least_s ? turn % ways : fastest;
        least_s = fmin(seconds, least_s);
    }
    set_way(workload, runner, fastest);
}

static void prepare(const Workload *workload, Runner *runner, Measurement *measurement)
{
    Pool *pool = &workload->sets->pool;
    *runner = (Runner){measurement, measurement->impl->backend,
                       pool_take(pool, workload->set_count * sizeof(Session)),
                       pool_take(pool, (size_t)workload->timing->samples * sizeof(double))};
    double start_s = 0;
    for (size_t set = 0; set < workload->set_count; set++) {
        Session *session = &runner->sessions[set];
        *session = (Session){.impl = measurement->impl,
                             .operands = &workload->sets[set],
                             .call = workload->sets[set].call};
        start_s = omp_get_wtime();
        runner->backend->prepare(session);
    }
    if (runner->sessions->call.ways)
        keep_fastest_way(workload, runner, runner->sessions->call.ways);
    measurement->setup_s = omp_get_wtime() - start_s;
    measurement->path = runner->sessions->path;
    measurement->untuned = runner->sessions->untuned;
}

/* Returns the time of the one call that it makes. */
static double verify(const Workload *workload, const Runner *runner, const Verifier *verifier)
{
    restore_output(runner->sessions, workload->sets->call.threads);
    const double seconds = time_calls(workload, runner, 1);
    if (runner->backend->copy_output)
        runner->backend->copy_output(runner->sessions, false);
    runner->measurement->error = verifier_error(verifier);
    runner->measurement->right = runner->measurement->error <= verifier->tolerance;
    return seconds;
}

static int64_t calls_in_a_sample(const Workload *workload, const Runner *runner, double first_s)
{
    if (workload->timing->iterations)
        return workload->timing->iterations;
    if (workload->evictor)
        return (int64_t)workload->set_count;
    if (first_s > WARM_ITSELF_S)
        return 1;
    size_t calls = 1;
    double seconds;
    while ((seconds = take_sample(workload, runner, calls)) * (double)calls < SAMPLE_S / 4)
        calls *= 4;
    return (int64_t)ceil(SAMPLE_S / seconds);
}

/* Brings the next impl's data back into the caches. */
static void change_over(const Workload *workload, const Runner *last, const Runner *next)
{
    if (last->backend->own_threads || next->backend->own_threads)
        let_threads_sleep(workload);
    const Measurement *measurement = next->measurement;
    if (!workload->evictor && measurement->median_s < WARM_ITSELF_S)
        take_sample(workload, next, (size_t)ceil(SAMPLE_S / fmax(measurement->median_s, 1e-7)));
}

static void take_turns(const Workload *workload, const Runner *runners, size_t count)
{
    const size_t samples = (size_t)workload->timing->samples;
    for (size_t sample = 0; sample < samples; sample++)
        for (size_t i = 0; i < count; i++) {
            Measurement *measurement = runners[i].measurement;
            if (progress_due())
                progress_show("%s: sample %zu of %zu", case_label(workload->of), sample + 1,
                              samples);
            if (count > 1)
                change_over(workload, &runners[(i + count - 1) % count], &runners[i]);
            measurement->median_s = runners[i].seconds[sample] =
                take_sample(workload, &runners[i], (size_t)measurement->iterations);
        }
    for (size_t i = 0; i < count; i++) {
        Measurement *measurement = runners[i].measurement;
        double *seconds = runners[i].seconds;
        sort_doubles(seconds, samples);
        measurement->samples = (int64_t)samples;
        measurement->median_s = quantile(seconds, samples, 0.5);
        measurement->spread = relative_spread(seconds, samples);
    }
}

static void trace_call(const Workload *workload, const Runner *runner, Trace *trace)
{
    if (workload->of->benchmark->traits & CONSUMES_INPUT)
        restore_output(runner->sessions, 1);
    runner->sessions->call.tracer = &trace->tracer;
    trace_begin_call(trace);
    trace_end_call(trace, workload->of->benchmark->name, time_calls(workload, runner, 1));
}

static void run_all(const Workload *workload, const Verifier *verifier, Trace *trace,
                    Measurement *each, size_t count)
{
    Runner *runners = pool_take(&workload->sets->pool, count * sizeof *runners);
    for (size_t i = 0; i < count; i++) {
        prepare(workload, &runners[i], &each[i]);
        each[i].median_s = verify(workload, &runners[i], verifier);
        if (runners[i].backend->own_threads)
            let_threads_sleep(workload);
        if (workload->timing->warm_ups)
            each[i].median_s =
                take_sample(workload, &runners[i], (size_t)workload->timing->warm_ups);
        each[i].iterations = calls_in_a_sample(workload, &runners[i], each[i].median_s);
    }
    const double start_s = omp_get_wtime(), queued_s = seconds_queued();
    take_turns(workload, runners, count);
    const double thread_s = (omp_get_wtime() - start_s) * workload->sets->call.threads;
    const double queued = (seconds_queued() - queued_s) / thread_s;
    for (size_t i = 0; i < count; i++) {
        each[i].queued = queued;
        if (trace)
            trace_call(workload, &runners[i], trace);
        for (size_t set = 0; runners[i].backend->release && set < workload->set_count; set++)
            runners[i].backend->release(&runners[i].sessions[set]);
    }
}

bool measure(const Case *c, const Timing *timing, Trace *trace, Measurement *each, size_t count)
{
    Workload workload = {c, timing, .set_count = measure_sets(c, timing)};
    omp_set_num_threads((int)c->value[P_THREADS]); /* for libraries that follow OpenMP */
    workload.sets = allocate(workload.set_count, sizeof *workload.sets);
    for (size_t set = 0; set < workload.set_count; set++)
        operands_make(&workload.sets[set], c);
    workload.evictor = timing->cold ? pool_take(&workload.sets->pool, evictor_bytes(c)) : NULL;
    Verifier verifier;
    const bool verifiable = verifier_make(&verifier, workload.sets, verifier_would_probe(c));
    if (verifiable)
        run_all(&workload, &verifier, trace, each, count);
    for (size_t set = 0; set < workload.set_count; set++)
        pool_free(&workload.sets[set].pool);
    free(workload.sets);
    return verifiable;
}
