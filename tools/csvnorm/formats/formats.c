#include "tools/csvnorm/formats/formats.h"

/* A command line is a call only in a log with no results, so rocblas_calls is asked first. */
const Producer *const producers[PRODUCERS] = {
    &rocblas_calls, &rocm_bench,       &cutlass_profiler, &magma_tester,
    &slate_tester,  &google_benchmark, &babelstream,
};

static const Format *const formats[] = {
    &results_format,          &rocm_bench.format,   &rocblas_calls.format,
    &cutlass_profiler.format, &magma_tester.format, &slate_tester.format,
    &google_benchmark.format, &babelstream.format,  &any_table,
};

const Formats csvnorm_formats = {formats, COUNT_OF(formats),
                                 "table, or header of a known benchmark"};
