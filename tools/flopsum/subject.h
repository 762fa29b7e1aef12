/* Subject: one kind of table that flopsum sums, such as loops or events.
 *
 * Each thread adds its rows to a tally of its own, and tallies are then merged. Which rows meet in
 * a tally depends on timing, so merging must be exact and must not depend on order: sum integers
 * (Wide, Fixed), and where input order matters, keep the file's number and the line. */
#ifndef FLOPSUM_SUBJECT_H
#define FLOPSUM_SUBJECT_H

#include "lib/cli/formats.h"
#include "lib/cli/grid.h"
#include "lib/csv/table.h"
#include "lib/io/output.h"
#include "lib/tables/comparison.h"

/* What the user asked for. */
typedef struct {
    Common common;
    Common shaping;      /* for what is printed: without --where, which acts before grouping */
    const char *by;      /* NULL: the subject's default groups */
    const char *scaling; /* the column of --scaling, or NULL */
    bool total, findings;
    TextList baseline;
    double threshold_pct; /* 5 unless given */
    bool threshold_given;
    /* Set while gathering. */
    Grouping grouping; /* from --by or --total, or else the subject's default */
    Names seen;        /* the names of all input's columns, for messages; whole by answer() */
} Request;

/* Slower or faster by more than the threshold, or else the same. */
Verdict verdict_of(const Request *request, double old_time, double new_time);

/* Sums over some of the input. It is the first member of a subject's own tally, whose other members
 * start as zeros. What the tallies share, such as options, is static in the subject's files. */
typedef struct Tally {
    size_t file;   /* counts the inputs from 0, and baselines after them */
    Groups groups; /* of the subject's `totals_size` */
} Tally;

/* What a subject's raw formats get as their job. They apply request->common.where themselves. */
typedef struct {
    Tally *tally; /* the file's own, which is dropped if the file fails */
    /* For what is added once the file can no longer fail. Each thread keeps one for all its files,
     * which saves merging each of many small ones. */
    Tally *settled;
    Names columns; /* set it to the columns that --by and --where see */
} RawJob;

typedef struct {
    const char *name;          /* "loops" */
    const TableKind *kinds[3]; /* the tables that it reads; the rest are NULL */
    const TableKind
        *run_per_header; /* a kind in which each header, even a repeated one, starts a run */
    const Format *raw;   /* a vendor's format that it reads too, or NULL */
    /* Options that only this subject takes. Their targets are its own static settings. */
    const Option *options;
    size_t option_count;
    const char *own_format; /* a --format that only it prints, or NULL */

    bool scales;            /* answers --scaling: see scaling.h */
    const char *default_by; /* "m,n,k" */
    size_t binding_size, tally_size, totals_size;

    /* Once, before the rest. `request` lasts until exit, and its grouping may be changed; columns
     * left in it that no input has are reported. Bad usage may die(). */
    void (*prepare)(Request *request);
    /* As TableReader's bind. Several files may be bound at once. */
    bool (*find_columns)(Header *header);
    /* At most ROW_BATCH rows with one header, which --where has kept. */
    bool (*add_rows)(Tally *tally, const Row *rows, size_t count);
    /* May take what it likes from `from`, which is released next. Reports an overflow. */
    bool (*absorb)(Tally *into, Tally *from);
    /* Optional. Frees what the tally has besides its groups. */
    void (*release)(Tally *tally);
    /* `baseline` is NULL without --baseline. A failed check calls note_failed_check(). */
    void (*answer)(Tally *tally, Tally *baseline, Output *output);
} Subject;

/* A copy with one more column at the end, unless it has that already. The caller frees it. */
Grouping grouping_with(const Grouping *grouping, const char *column);

enum { SUBJECTS = 4 };
extern const Subject *const subjects[SUBJECTS];

/* Reads all inputs into one tally. The first readable input settles the subject. A bad file is
 * reported and adds nothing, not even the rows before its fault. Start from {.request = ...}. */
typedef struct {
    Request *request;
    const Subject *subject; /* NULL until an input has been recognised */
    size_t files;
    Interner columns; /* every column name seen, for messages */
    bool overflowed;
} Gathering;

/* NULL if no file could be read. The caller frees the tally. */
Tally *gather_files(Gathering *gathering, const char *const *paths, size_t count);
/* The same for one open input. */
Tally *gather_input(Gathering *gathering, Input *input);
/* Takes over `part`. Either may be NULL. */
Tally *gather_absorb(Gathering *gathering, Tally *whole, Tally *part);
/* Prints the subject's answer, unless an option names a column that no input had.
 * `baseline` may be NULL. */
void gathering_answer(const Gathering *gathering, Tally *tally, Tally *baseline, Output *output);
/* `tally` may be NULL. */
void tally_free(const Gathering *gathering, Tally *tally);
void gathering_free(Gathering *gathering);
/* All of --detect. */
void gather_detect(const Common *common);

#endif
