/* Matching: which samples are repeats of one case, and what to call it.
 *
 * Rows are one case if they agree in the core, in each standard parameter that all rows with that
 * core have, and in each swept column. A column is swept if it differs among rows of one run that
 * agree in everything counted so far. Where we do not know the column, its values decide: a
 * parameter's come back in the next run, and a reading's do not.
 *
 *   old run        new run
 *   8, 16, 32      8, 16, 32, 64   a parameter
 *   61.27, 60.11   61.93, 60.48    a reading: the rows are repeats, and the column is named
 *   8, 16          16, 32          it may be either, so matching stops and asks for --match
 *
 * With no other run to go by, words and round numbers are parameters. A column such as `rep` or
 * `trial` that just counts 1, 2, 3 is a reading. */
#ifndef LIB_TABLES_MATCH_H
#define LIB_TABLES_MATCH_H

#include "lib/cli/grid.h"
#include "lib/tables/cases.h"

/* Start from {0}. */
typedef struct {
    const Grouping *match; /* only these columns count; give cases_bind() the same */
    /* Space-separated columns to leave out, such as "m n k batch" or "threads". The cases that
     * differ only in these, and in what follows from them (lda from n), then form one series. */
    const char *axes;
} MatchRule;

/* Undated cases have two runs, the baseline and the rest. Dated ones have a run for each machine
 * and date. They are numbered with the baseline's first, then by machine, and then by date. */
typedef struct {
    Str machine; /* `machine`, or else `device`; empty if undated */
    int64_t date;
    bool in_baseline;
} Run;

typedef struct {
    const Cases *cases;
    size_t count; /* of cases or series, which are numbered in natural order */
    Run *runs;
    size_t run_count;
    uint32_t *run_of; /* by context */
    Buf pooled;       /* "host, joules": the columns in which repeats differ */
    struct Matcher *matcher;
} Matching;

/* It lasts until exit, and borrows `cases`. With two runs or more it may be NULL: a column is
 * ambiguous, which is reported. */
Matching *matching_make(const Cases *cases, MatchRule rule);

/* At least one. A case's are in the order of their runs, and a series' are case by case, in the
 * order of their axes. */
typedef struct {
    const Sample *each;
    size_t count;
    const uint32_t *run_of; /* the Matching's */
    const size_t *starts;   /* private */
} Samples;
Samples matching_samples(const Matching *matching, size_t id);
/* These take the samples of the first run, the first case or the baseline off `*samples`. */
Samples samples_take_run(Samples *samples);
Samples samples_take_case(Samples *samples);
Samples samples_take_baseline(const Matching *matching, Samples *samples);

/* The run of the first. */
static inline uint32_t samples_run(Samples samples)
{
    return samples.run_of[samples.each->context];
}

/* Any cell of a sample's row that could tell cases apart, such as "n", in canonical spelling; or
 * empty. Look the column up once; one of case_columns is its own number. */
uint32_t matching_column(const Matching *matching, const char *name);
Str matching_value(const Matching *matching, const Sample *sample, uint32_t column);

/* The core's columns, and those that tell some cases apart; and a case's cells in them, by
 * themselves or as a key.
 */
Names matching_names(const Matching *matching);
void matching_cells(const Matching *matching, size_t id, Str *cells);
void matching_key(const Matching *matching, size_t id, Buf *key);
/* Appends a name such as "syr2 f32_r n=2048 uplo=L nb=64". */
void matching_name(const Matching *matching, size_t id, Buf *out);

#endif
