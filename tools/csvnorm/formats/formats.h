/* What csvnorm reads. A new kind of log is one file here, and a row in each table of formats.c. */
#ifndef CSVNORM_FORMATS_H
#define CSVNORM_FORMATS_H

#include "tools/csvnorm/log.h"

extern const Producer rocm_bench, rocblas_calls, cutlass_profiler, magma_tester, slate_tester,
    google_benchmark, babelstream;
extern const Format results_table, any_table;

enum { PRODUCERS = 7 };
extern const Producer *const producers[PRODUCERS];
/* Their readers take a Sheet. */
extern const Formats csvnorm_formats;

#endif
