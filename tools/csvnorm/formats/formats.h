/* What csvnorm reads: the logs of these producers, and tables. */
#ifndef CSVNORM_FORMATS_H
#define CSVNORM_FORMATS_H

#include "lib/cli/formats.h"
#include "tools/csvnorm/log.h"

/* A new kind of log is one file in this folder, and a row here. A command line is a call only in a
 * log with no results, so the call logs come first. */
#define EACH_PRODUCER(X) \
    X(rocblas_calls)     \
    X(hipblaslt_calls)   \
    X(rocm_bench)        \
    X(cutlass_profiler)  \
    X(magma_tester)      \
    X(slate_tester)      \
    X(google_benchmark)  \
    X(google_benchmark_json) X(babelstream) X(stream_benchmark) X(hpl_benchmark) X(hpc_challenge)

#define DECLARE_PRODUCER(name) extern const Producer name;
EACH_PRODUCER(DECLARE_PRODUCER)

/* Its readers take no job. */
extern const Formats csvnorm_formats;
/* For --detect. It may read the whole input. */
Detect detect_results;
/* The first producer but `current` to which a bare line shows one of `signs`, or NULL. */
const Producer *producer_opened(Str line, const Producer *current, unsigned signs);

/* Whether a clue starts a word of the line above, before a message, and ends this line's start. */
bool tears_clue(Str above, Str line);

/* Where a table starts, and how its cells are parted. */
typedef struct {
    uint64_t lines_above;
    size_t gap; /* the blanks that part two cells; 0 in delimited text */
    bool is_results;
} TableStart;
/* These find a table by the shape of its lines. */
bool delimited_find(const Input *input, TableStart *start);
bool aligned_find(const Input *input, TableStart *start);
bool delimited_read(Input *input, TableStart start);
bool aligned_read(Input *input, TableStart start);
/* Whether a header is that of a results table, after --rename. */
bool is_results_header(const Header *candidate, const Header *current);

#endif
