/* Repeats: the timings of one case on one side, and whether two such sets differ. */
#ifndef FLOPSUM_RESULTS_REPEATS_H
#define FLOPSUM_RESULTS_REPEATS_H

#include "lib/tables/match.h"
#include "tools/flopsum/subject.h"

/* Start from {0}, reuse it, and free `us`. */
typedef struct {
    double *us; /* ascending */
    size_t count, capacity;
    const Sample *best;         /* the fastest; with no timing, any that is not excluded; or NULL */
    size_t rows, failed, blank; /* rows also counts those that failed or have no time */
} Repeats;

void repeats_gather(Repeats *repeats, Samples samples);
/* NaN if there is no timing. */
double repeats_median(const Repeats *repeats);

/* The two-sided p-value of the Mann-Whitney U test on two ascending samples, neither empty. It is
 * exact if one has at most 8 values and there are no ties; otherwise it is the normal
 * approximation, corrected for ties and for continuity. */
double mann_whitney(const double *a, size_t a_count, const double *b, size_t b_count);

typedef struct {
    Verdict verdict;
    double p_value;        /* NaN without repeats on both sides */
    unsigned failed_sides; /* on how many sides some row is excluded */
    bool matched;          /* both sides have the case */
    bool only_noise; /* past the threshold, but within what the scatter of the repeats explains */
} Judgement;

Judgement repeats_judge(const Request *request, const Repeats *old_side, const Repeats *new_side);

#endif
