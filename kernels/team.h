/* Sharing a kernel's work among OpenMP threads, and timing it. */
#ifndef KERNELS_TEAM_H
#define KERNELS_TEAM_H

#include "kernels/kernels.h"
#include "lib/base/str.h"

#include <math.h>
#include <omp.h>

static inline size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t divide_up(size_t a, size_t b)
{
    return (a + b - 1) / b;
}

static inline size_t round_up(size_t a, size_t multiple)
{
    return divide_up(a, multiple) * multiple;
}

/* Where a part of n items starts, on a multiple of `grain`. Part `parts` starts at n. */
static inline size_t part_start(size_t n, size_t grain, int part, int parts)
{
    if (part == 0 || part == parts)
        return part ? n : 0;
    return min_size(n, divide_up(n, grain) * (size_t)part / (size_t)parts * grain);
}

/* Waking a thread costs as much as streaming this many bytes from cache. */
enum { BYTES_WORTH_A_THREAD = 320 << 10 };

static inline int parts_for(const Call *call, size_t bytes)
{
    const size_t worth = bytes / BYTES_WORTH_A_THREAD;
    return worth > 1 ? (int)min_size(worth, (size_t)call->threads) : 1;
}

typedef void PartFunction(const Call *call, int part, int parts);

/* Runs every part, even if OpenMP grants fewer threads. One part never enters OpenMP. */
static inline void run_parts(PartFunction *function, const Call *call, int parts)
{
    if (parts == 1) {
        function(call, 0, 1);
        return;
    }
#pragma omp parallel for num_threads(call->threads) schedule(static, 1)
    for (int part = 0; part < parts; part++)
        function(call, part, parts);
}

/* A trial, for what suits one processor and harms the next: sets call->way to the fastest of so
 * many. Each has three turns. A turn has up to four short calls, since the first moves the data. */
static inline void keep_fastest(void (*run)(const Call *), Call *call, size_t ways)
{
    double least_s = INFINITY;
    size_t fastest = 0;
    for (size_t turn = 0; turn < 3 * ways; turn++) {
        call->way = turn % ways;
        const double enough_s = omp_get_wtime() + 5e-4;
        for (int calls = 0; calls == 0 || (calls < 4 && omp_get_wtime() < enough_s); calls++) {
            const double start_s = omp_get_wtime();
            run(call);
            const double seconds = omp_get_wtime() - start_s;
            fastest = seconds < least_s ? call->way : fastest;
            least_s = fmin(seconds, least_s);
        }
    }
    call->way = fastest;
}

static inline double task_begin(const Call *call)
{
    return call->tracer ? omp_get_wtime() : 0;
}

static inline void task_end(const Call *call, const char *task, double start_s)
{
    if (call->tracer)
        call->tracer->record(call->tracer, "thread", omp_get_thread_num(), task, start_s,
                             omp_get_wtime());
}

#endif
