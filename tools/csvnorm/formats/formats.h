/* What csvnorm reads. A new kind of log is one file here, and a row in each table of formats.c. */
#ifndef CSVNORM_FORMATS_H
#define CSVNORM_FORMATS_H

#include "tools/csvnorm/log.h"

extern const Producer rocm_bench, rocblas_calls, cutlass_profiler, magma_tester, slate_tester,
    google_benchmark, babelstream;
extern const Format results_format, any_table;

/* For any_table, where there is no separator. */
typedef struct {
    uint64_t header_line;
    size_t gap; /* the blanks that part two cells */
} AlignedTable;
bool aligned_find(const Input *input, AlignedTable *table);
bool aligned_read(Input *input, AlignedTable table, Sheet *sheet);

enum { PRODUCERS = 7 };
extern const Producer *const producers[PRODUCERS];
/* Their readers take a Sheet. */
extern const Formats csvnorm_formats;

#endif
