#include "tools/kbench/counters.h"

#include "lib/base/memory.h"
#include "lib/csv/csv.h"
#include "lib/tables/counters.h"
#include "lib/tables/kinds.h"

typedef struct ShapeCount {
    size_t m, n, k;
    SmmPath path;
    Wide matmuls, stacks;
    bool untuned;
} ShapeCount;

static const char *const path_names[PATHS] = {"blas", "smm", "acc"};

void counters_add(Counters *counters, const Case *c, const Measurement *measurement)
{
    if (c->benchmark->kernel != SMM)
        return;
    const Call call = case_call(c);
    const ShapeCount fresh = {call.m, call.n, call.k, measurement->path, 0, 0, false};
    RESERVE(counters->shapes, counters->capacity, counters->count + 1);
    counters->shapes[counters->count] = fresh;
    ShapeCount *shape = counters->shapes;
    while (shape->m != fresh.m || shape->n != fresh.n || shape->k != fresh.k ||
           shape->path != fresh.path)
        shape++;
    counters->count += shape == counters->shapes + counters->count;
    const Wide stacks = (Wide)measurement->samples * measurement->iterations;
    shape->stacks += stacks;
    shape->matmuls += stacks * call.batch;
    shape->untuned |= measurement->untuned;
    counters->gpu |= measurement->contender->backend->device_room != NULL;
}

void counters_write(const Counters *counters, Output *output)
{
    Buf text = {0};
    Wide path_flops[PATHS] = {0};
    csv_write(&text, counter_columns, COUNTER_COLUMNS);
    for (size_t i = 0; i < counters->count; i++) {
        const ShapeCount *shape = &counters->shapes[i];
        const Wide flops = 2 * shape->matmuls * shape->m * shape->n * shape->k;
        path_flops[shape->path] += flops;
        buf_printf(&text, "shape,%zu,%zu,%zu,%s,%s,%s,%s,%d\n", shape->m, shape->n, shape->k,
                   path_names[shape->path], figure_count(shape->matmuls).text,
                   figure_count(shape->stacks).text, figure_count(flops).text, shape->untuned);
    }
    /* This process is the only rank. */
    for (SmmPath path = 0; path < PATHS; path++)
        if (path_flops[path])
            buf_printf(&text, "maxrank,,,,%s,,,%s,\n", path_names[path],
                       figure_count(path_flops[path]).text);
    if (counters->gpu)
        buf_put(&text, "gpu,,,,,,,,\n");
    output_write(output, buf_str(&text));
    buf_free(&text);
}

void counters_free(Counters *counters)
{
    free(counters->shapes);
}
