/* Flags: the rows that failed a check, each with its place and its reason. */
#ifndef FLOPSUM_RESULTS_FLAGS_H
#define FLOPSUM_RESULTS_FLAGS_H

#include "lib/tables/results.h"
#include "tools/flopsum/report.h"

typedef struct {
    size_t file;
    uint64_t line; /* in flopsum's own input */
    Buf cells;     /* packed as a key */
} Flag;

/* Start from {0}. Only the first rows are kept, but all are counted. */
typedef struct {
    Flag *each;
    size_t count, capacity;
    uint64_t rows, excluded, faults[FAULTS];
} Flags;

enum { FLAG_CELLS = 5 };
extern const Str flag_columns[FLAG_CELLS];
/* Appends those cells, packed as a key. */
void flag_cells(Buf *cells, const Limits *limits, const ResultColumns *columns, const Row *row,
                const Result *result);

/* Rows must come in the order of their file. */
void flags_add(Flags *flags, size_t file, const Limits *limits, const ResultColumns *columns,
               const Row *row, const Result *result);
/* Takes `from`'s rows. */
void flags_merge(Flags *into, Flags *from);
void flags_free(Flags *flags);

/* These two print nothing if no row is flagged. */
void flags_report_finding(Flags *flags, Report *report);
void flags_report_list(Flags *flags, Report *report);

#endif
