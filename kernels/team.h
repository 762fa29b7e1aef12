/* Sharing a kernel's work among OpenMP threads. */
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

/* The first row of a thread's part of a sparse matrix. It defines relax's blocks, so it is a
 * multiple of the widest vector of any target. */
static inline size_t csr_part_start(const Csr *matrix, int part, int parts)
{
    enum { ROW_GRAIN = 16 };
    if (part == parts)
        return matrix->rows;
    const size_t work = (size_t)matrix->start[matrix->rows] + matrix->rows;
    const size_t before = work * (size_t)part / (size_t)parts;
    size_t low = 0, high = matrix->rows;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if ((size_t)matrix->start[middle] + middle < before)
            low = middle + 1;
        else
            high = middle;
    }
    return low / ROW_GRAIN * ROW_GRAIN;
}

/* The first entry of a thread's part of a stack. No block of c is shared between parts. */
static inline size_t stack_part_start(const Call *call, int part, int parts)
{
    size_t at = part_start(call->batch, 1, part, parts);
    while (at > 0 && at < call->batch && call->stack[at].c == call->stack[at - 1].c)
        at++;
    return at;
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
