/* --baseline for groups that have one figure each. A subject adds each side's measures, judges
 * them, and prints `rows` as it would a summary: the keys, then old, new, ratio and verdict, with
 * the largest change first. */
#ifndef FLOPSUM_COMPARISON_H
#define FLOPSUM_COMPARISON_H

#include "lib/tables/comparison.h"
#include "tools/flopsum/summary.h"

typedef enum { OLD_RUN, NEW_RUN, RUN_SIDES } RunSide;

typedef struct {
    enum { MEASURE_ABSENT, MEASURE_UNKNOWN, MEASURE_AT_MOST, MEASURE_KNOWN } state;
    Wide value; /* seconds as a Fixed, or a count */
    Wide count; /* of what the value adds up; shown only if the comparison counts events */
} Measure;

typedef struct {
    Measure sides[RUN_SIDES];
    Wide change; /* its size, or the least that a bound allows */
    Verdict verdict;
    uint32_t marks;
} MeasurePair;

/* Start from zeros, but for the settings. */
typedef struct {
    Wide noise_floor; /* a smaller change is `same`, whatever its ratio */
    bool of_flops;    /* and not of seconds: the verdicts are `more` and `fewer` */
    bool of_events;   /* adds old_events and new_events */
    Groups pairs;     /* of MeasurePair */
    /* Set by comparison_judge(). */
    SummaryRows rows;
    size_t verdicts[VERDICTS];
    Wide matched[RUN_SIDES]; /* sums over the groups that are known on both sides */
} GroupComparison;

/* Once for each side and key. */
void comparison_add(GroupComparison *comparison, RunSide side, Str key, Measure measure);
/* If --threshold was given, a slower group fails the check. `grouping` names the keys, and must
 * outlive the comparison. */
void comparison_judge(const Request *request, GroupComparison *comparison,
                      const Grouping *grouping);
/* A finding that starts with `title` and names the first few groups of a verdict, if there are any.
 * It weighs their change against `whole`. */
void comparison_finding(const Request *request, const GroupComparison *comparison, Verdict verdict,
                        const char *title, Fixed whole, Report *report);
void comparison_free(GroupComparison *comparison);

/* The topic of a finding about a comparison. */
Topic verdict_topic(const Request *request, Verdict verdict);

#endif
