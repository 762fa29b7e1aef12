/* Sweeps: a results table's cases, as lib/tables tells them apart, gathered into those that differ
 * only in their sizes. They last until the program ends. */
#ifndef SVGTRACE_CHARTS_SWEEPS_H
#define SVGTRACE_CHARTS_SWEEPS_H

#include "lib/tables/match.h"
#include "tools/svgtrace/charts/curves.h"

/* One other column, such as threads, may stand in for these. A mask has a bit for each size. */
#define SIZE_NAMES "m n k batch"
enum { SIZE_BATCH = 3, SIZES };

typedef struct {
    const Matching *matching; /* its series are the sweeps */
    const char *names[SIZES]; /* of the sizes; "" past the last */
    uint32_t columns[SIZES];

} Sweeps;

/* NULL after reporting a fault. */
Sweeps *sweeps_make(const Cases *cases, const char *sizes);
/* A cell of the sweep's first row. */
Str sweep_cell(const Sweeps *sweeps, size_t sweep, const char *column);
/* A point for each of the sweep's cases that has the quantity, with the median and range of its
 * repeats. Its id is that of a sample. `*lacking` is how many rows count, but have no such figure.
 */
Series sweep_cases(const Sweeps *sweeps, size_t sweep, Quantity quantity, size_t *lacking);
/* Appends the sweep's label, with the sizes in `mask` of the sample `id`. */
void sweep_label(const Sweeps *sweeps, size_t sweep, uint32_t id, unsigned mask, Buf *label);

static inline const Sample *sweeps_sample(const Sweeps *sweeps, uint32_t id)
{
    return matching_samples(sweeps->matching, 0).each + id;
}

/* 0 for a size that is not given, but 1 for such a batch. */
void sweeps_sizes(const Sweeps *sweeps, uint32_t id, double *sizes);
/* For Curves.describe, with the Sweeps as context: " for m=8 n=8 k=4". */
void sweeps_describe(Buf *tip, const void *context, const Point *point);

#endif
