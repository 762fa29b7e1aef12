/* Flags: the rows that failed a check, each with its place and its reason. */
#ifndef FLOPSUM_RESULTS_FLAGS_H
#define FLOPSUM_RESULTS_FLAGS_H

#include "lib/tables/results.h"
#include "tools/flopsum/report.h"

/* Start from {0}. All rows are counted. */
typedef struct {
    bool keeps_all; /* and not just the first, which a report shows */
    uint64_t rows, excluded, faults[FAULTS];
    /* The rest is private. */
    struct FlagBatch *batches;
    size_t count, capacity;
    Buf cells; /* of the batch being read */
} Flags;

/* Rows must come in the order of their file, and each batch of them be ended, with its place. */
void flags_add(Flags *flags, const Limits *limits, const ResultColumns *columns, const Row *row,
               const Result *result);
void flags_end_batch(Flags *flags, size_t file, uint64_t line);
void flags_merge(Flags *into, const Flags *from);
void flags_free(Flags *flags);

/* Each completes "a row". */
extern const char *const fault_phrases[FAULTS];

/* All of --flagged. */
void flags_print(Flags *flags, const Common *shaping, Output *output);
Topic flags_topic(bool strict);
/* These two print nothing if no row is flagged. */
void flags_report_finding(Flags *flags, double all_rows, bool strict, Report *report);
void flags_report_list(Flags *flags, Report *report);

#endif
