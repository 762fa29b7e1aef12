#include "tools/kbench/measure.h"

#include "lib/base/memory.h"
#include "lib/base/message.h"
#include "lib/base/quantile.h"
#include "tools/kbench/host.h"
#include "tools/kbench/verify.h"

#include <math.h>
#include <omp.h>

#define SAMPLE_S 2e-3     /* long enough to hide the clock and the odd interrupt */
#define WARM_ITSELF_S 0.1 /* a longer call gains nothing from a warm-up */
#define LONGEST_SPIN_S 0.25
enum { MOST_SETS = 64 };

/* What the contenders share. */
typedef struct {
    const Case *of;
    const Timing *timing;
    Operands *sets;
    size_t set_count;
    unsigned char *evictor; /* for --cold */
} Contest;

typedef struct {
    Measurement *measurement;
    const Backend *backend;
    Session *sessions; /* one for each set */
    double *seconds;   /* one for each sample */
} Entrant;

static size_t evictor_bytes(const Case *c)
{
    return 3 * (cache_bytes[3] + cache_bytes[2] * (size_t)c->value[P_THREADS]);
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
           (verifier_would_probe(c) ? 0 : output_bytes(c)) +
           (timing->cold ? (double)evictor_bytes(c) : 0);
}

/* Idle threads spin for a while, and would take CPUs from those of another pool. */
static void let_threads_sleep(const Contest *contest)
{
    const double give_up_s = omp_get_wtime() + LONGEST_SPIN_S;
    while (contest->sets->call.threads > 1 && other_threads_run() && omp_get_wtime() < give_up_s) {
    }
}

static void restore_output(Session *session, int threads)
{
    operands_fill_output(session->operands, operands_output(session->operands), threads);
    if (session->contender->backend->upload)
        session->contender->backend->upload(session);
}

static void evict(const Contest *contest, const Contender *next)
{
    const size_t bytes = evictor_bytes(contest->of);
#pragma omp parallel for num_threads(contest->sets->call.threads)
    for (size_t i = 0; i < bytes; i += 64)
        contest->evictor[i] = (unsigned char)i;
    if (next->backend->evict)
        next->backend->evict(next);
    if (next->backend->own_threads)
        let_threads_sleep(contest);
}

/* `calls` runs back to back, each on the next set. */
static double time_calls(const Contest *contest, const Entrant *entrant, size_t calls)
{
    const Backend *backend = entrant->backend;
    const bool undoes =
        contest->of->benchmark->traits & SCALES_INPUT && contest->sets->call.alpha != 0;
    const double alpha = contest->sets->call.alpha, inverse = undoes ? 1 / alpha : alpha;
    if (backend->start)
        backend->start(entrant->measurement->contender);
    const double start_s = omp_get_wtime();
    for (size_t i = 0, set = 0; i < calls; i++, set = set + 1 < contest->set_count ? set + 1 : 0) {
        Session *session = &entrant->sessions[set];
        backend->run(session);
        if (undoes)
            session->call.alpha = session->call.alpha == alpha ? inverse : alpha;
    }
    return backend->stop ? backend->stop(entrant->measurement->contender)
                         : omp_get_wtime() - start_s;
}

/* The mean time of a call. Restoring inputs and emptying the caches stay off the clock. */
static double take_sample(const Contest *contest, const Entrant *entrant, size_t calls)
{
    const bool consumes = contest->of->benchmark->traits & CONSUMES_INPUT;
    const size_t pass = consumes || contest->evictor ? contest->set_count : calls;
    double seconds = 0;
    for (size_t done = 0; done < calls; done += pass) {
        const size_t now = calls - done < pass ? calls - done : pass;
        for (size_t set = 0; consumes && set < now; set++)
            restore_output(&entrant->sessions[set], 1); /* wakes no thread that would spin */
        if (contest->evictor)
            evict(contest, entrant->measurement->contender);
        seconds += time_calls(contest, entrant, now);
    }
    return seconds / (double)calls;
}

static void enter(const Contest *contest, Entrant *entrant, Measurement *measurement)
{
    *entrant = (Entrant){measurement, measurement->contender->backend,
                         allocate(contest->set_count, sizeof(Session)),
                         allocate((size_t)contest->timing->samples, sizeof(double))};
    for (size_t set = 0; set < contest->set_count; set++) {
        Session *session = &entrant->sessions[set];
        *session = (Session){.contender = measurement->contender,
                             .operands = &contest->sets[set],
                             .call = contest->sets[set].call};
        const double start_s = omp_get_wtime();
        if (!entrant->backend->prepare(session))
            die("%s: %s ran out of memory; run a smaller case", case_label(contest->of),
                measurement->contender->impl);
        measurement->setup_s = omp_get_wtime() - start_s;
        measurement->path = session->path;
        measurement->untuned = session->untuned;
    }
}

/* Returns the time of the one call that it makes. */
static double verify(const Contest *contest, const Entrant *entrant, const Verifier *verifier)
{
    restore_output(entrant->sessions, contest->sets->call.threads);
    const double seconds = time_calls(contest, entrant, 1);
    if (entrant->backend->fetch)
        entrant->backend->fetch(entrant->sessions);
    entrant->measurement->error = verifier_error(verifier);
    entrant->measurement->right = entrant->measurement->error <= verifier->tolerance;
    return seconds;
}

static int64_t calls_in_a_sample(const Contest *contest, const Entrant *entrant, double first_s)
{
    if (contest->timing->iterations)
        return contest->timing->iterations;
    if (contest->evictor)
        return (int64_t)contest->set_count;
    if (first_s > WARM_ITSELF_S)
        return 1;
    size_t calls = 1;
    double seconds;
    while ((seconds = take_sample(contest, entrant, calls)) * (double)calls < SAMPLE_S / 4)
        calls *= 4;
    return (int64_t)ceil(SAMPLE_S / seconds);
}

/* Brings the next contender's data back into the caches. */
static void change_over(const Contest *contest, const Entrant *last, const Entrant *next)
{
    if (last->backend->own_threads || next->backend->own_threads)
        let_threads_sleep(contest);
    const Measurement *measurement = next->measurement;
    if (!contest->evictor && measurement->median_s < WARM_ITSELF_S)
        take_sample(contest, next, (size_t)ceil(SAMPLE_S / fmax(measurement->median_s, 1e-7)));
}

static void take_turns(const Contest *contest, const Entrant *entrants, size_t count)
{
    const size_t samples = (size_t)contest->timing->samples;
    for (size_t sample = 0; sample < samples; sample++)
        for (size_t i = 0; i < count; i++) {
            Measurement *measurement = entrants[i].measurement;
            if (progress_due())
                progress_show("%s: sample %zu of %zu", case_label(contest->of), sample + 1,
                              samples);
            if (count > 1)
                change_over(contest, &entrants[(i + count - 1) % count], &entrants[i]);
            measurement->median_s = entrants[i].seconds[sample] =
                take_sample(contest, &entrants[i], (size_t)measurement->iterations);
        }
    for (size_t i = 0; i < count; i++) {
        Measurement *measurement = entrants[i].measurement;
        double *seconds = entrants[i].seconds;
        sort_doubles(seconds, samples);
        measurement->samples = (int64_t)samples;
        measurement->median_s = quantile(seconds, samples, 0.5);
        measurement->spread = relative_spread(seconds, samples);
    }
}

static void trace_call(const Contest *contest, const Entrant *entrant, Trace *trace)
{
    if (contest->of->benchmark->traits & CONSUMES_INPUT)
        restore_output(entrant->sessions, 1);
    entrant->sessions->call.tracer = &trace->tracer;
    trace_begin_call(trace);
    trace_end_call(trace, contest->of->benchmark->name, time_calls(contest, entrant, 1));
}

static void leave(const Contest *contest, const Entrant *entrant)
{
    for (size_t set = 0; entrant->backend->release && set < contest->set_count; set++)
        entrant->backend->release(&entrant->sessions[set]);
    free(entrant->sessions);
    free(entrant->seconds);
}

static void hold(const Contest *contest, const Verifier *verifier, Trace *trace, Measurement *each,
                 size_t count)
{
    Entrant *entrants = allocate(count, sizeof *entrants);
    for (size_t i = 0; i < count; i++) {
        enter(contest, &entrants[i], &each[i]);
        each[i].median_s = verify(contest, &entrants[i], verifier);
        if (entrants[i].backend->own_threads)
            let_threads_sleep(contest);
        if (contest->timing->warm_ups)
            each[i].median_s =
                take_sample(contest, &entrants[i], (size_t)contest->timing->warm_ups);
        each[i].iterations = calls_in_a_sample(contest, &entrants[i], each[i].median_s);
    }
    const double start_s = omp_get_wtime(), queued_s = seconds_queued();
    take_turns(contest, entrants, count);
    const double thread_s = (omp_get_wtime() - start_s) * contest->sets->call.threads;
    const double queued = (seconds_queued() - queued_s) / thread_s;
    for (size_t i = 0; i < count; i++) {
        each[i].queued = queued;
        if (trace)
            trace_call(contest, &entrants[i], trace);
        leave(contest, &entrants[i]);
    }
    free(entrants);
}

bool measure(const Case *c, const Timing *timing, Trace *trace, Measurement *each, size_t count)
{
    Contest contest = {c, timing, .set_count = measure_sets(c, timing)};
    omp_set_num_threads((int)c->value[P_THREADS]); /* for libraries that follow OpenMP */
    contest.sets = allocate(contest.set_count, sizeof *contest.sets);
    contest.evictor = timing->cold ? allocate_operand(evictor_bytes(c)) : NULL;
    for (size_t set = 0; set < contest.set_count; set++)
        operands_make(&contest.sets[set], c);
    Verifier verifier;
    const bool verifiable = verifier_make(&verifier, contest.sets, verifier_would_probe(c));
    if (verifiable)
        hold(&contest, &verifier, trace, each, count);
    verifier_free(&verifier);
    for (size_t set = 0; set < contest.set_count; set++)
        operands_free(&contest.sets[set]);
    free(contest.sets);
    free(contest.evictor);
    return verifiable;
}
