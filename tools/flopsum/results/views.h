/* What flopsum prints for results: one function for each View, and the parts that they share. */
#ifndef FLOPSUM_RESULTS_VIEWS_H
#define FLOPSUM_RESULTS_VIEWS_H

#include "lib/cli/writer.h"
#include "lib/tables/match.h"
#include "tools/flopsum/present.h"
#include "tools/flopsum/results/results.h"

void print_summary(const ResultsPlan *plan, ResultsTally *tally, Output *output);
void print_cases(const ResultsPlan *plan, ResultsTally *tally, Output *output);
/* These two fail the check if a case has regressed. For a history, `baseline` may be NULL. */
void print_comparison(const ResultsPlan *plan, ResultsTally *tally, const ResultsTally *baseline,
                      Output *output);
void print_history(const ResultsPlan *plan, const ResultsTally *tally, const ResultsTally *baseline,
                   Output *output);

/* The sections of a summary's report on repeats, the roofline and call logs, where they apply. */
void report_cases(const ResultsPlan *plan, const Cases *cases, Report *report);
/* Reports that no case of the baseline is in the input, with an example of each. */
void fail_no_match(const ResultsPlan *plan, const Cases *new_side, const Cases *old_side);

/* Names the columns in which repeats differ: in `report`, or as a warning if that is NULL. */
void tell_pooled(const Matching *matching, Report *report);
/* For a table that is too long to hold. `common` gets its options. Both it and `columns` must
 * outlive the Writer. */
Writer *open_table(const ResultsPlan *plan, Output *output, Names columns, Common *common);

/* A time or a rate: to 4 digits for people, and to 9 for programs. NaN gives an empty cell. */
static inline Figure measure_figure(const ResultsPlan *plan, double value)
{
    return figure_significant(value, for_people(plan->request) ? 4 : 9);
}

static inline void grid_measure(Grid *grid, const ResultsPlan *plan, double value)
{
    grid_figure(grid, measure_figure(plan, value));
}

/* The names of some cases, for a finding. Start from {0}, and free `text`. */
typedef struct {
    Buf text;
    size_t count;
} CaseList;

/* Counts a case. Returns where to write its name, or NULL if the list is long enough. */
Buf *case_list_next(CaseList *list);
const char *case_list_text(CaseList *list);

#endif
