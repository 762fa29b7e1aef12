/* The one table that csvnorm writes, and how each thread fills a row of it.
 *
 * The table takes on every column that is named until its first row is written. Later names go into
 * `extra`. A cell only points at the text that it is given, which must last until it is written. */
#ifndef CSVNORM_TIDY_H
#define CSVNORM_TIDY_H

#include "lib/cli/output_row.h"
#include "lib/cli/writer.h"
#include "lib/csv/binder.h"
#include "lib/tables/results.h"

typedef struct {
    _Alignas(CACHE_LINE) OutputRow out;
    Str *cells; /* those of `out` */
    const char *source;
    uint64_t line;
    bool may_be_cut; /* the line is the last, has no line end, and ends in a figure */
    Buf scratch;     /* for the format's own use */
    Buf name;
    uint32_t starts[CSV_STARTS]; /* room for csv_split() */
} Worker;

/* --rename OLD=NEW, both in snake_case. */
typedef struct {
    Wanted from;
    Str to;
} Rename;

/* It lasts until the program ends. */
typedef struct {
    Str function, type; /* for rows that do not say */
    Rename *renames;
    size_t rename_count;
    Writer *writer;
    OutputColumns columns;
    bool has_extra, holds_results;
    Worker *workers;
} Tidy;
extern Tidy tidy;

/* Starts a table. `writer` stays the caller's. */
void tidy_start(Writer *writer, bool several_inputs);
/* Call it before naming an input's columns. Reports an input that does not go with earlier ones. */
bool tidy_admit(bool results, const char *source);
/* Ends the adding of columns. Rows written before then are only a rehearsal, and are dropped. */
void tidy_fix(void);
/* The names after --rename, in `memory`. */
Names tidy_renamed(Names names, Arena *memory);

/* A format's fields are the ResultColumns, which are filled for it, and then its own. */
enum { OWN_FIELD = RESULT_COLUMNS, FIELDS = OWN_FIELD + 10 };
#define SHAPE_COLUMNS "m n k uplo trans_a trans_b side diag"

/* How a producer names its columns. The text of a spec for time_us or gbps is its unit. */
typedef struct {
    ColumnSpecs specs;
    /* The standard names that mean there what they mean here. A column with any other is passed on
     * behind `prefix`, or else "bench_": hipblaslt-bench's own status becomes bench_status. */
    const char *shared, *prefix;
    /* Optional. May change the fields, and the names to pass on. An empty name is left out. */
    void (*adjust)(Header *header, BoundField *fields, Str *passed);
} Dialect;

/* 10^shift x `factor` of a column's own unit: a millisecond is {3, 1}. */
typedef struct {
    int shift;
    double factor;
} Unit;
/* Of "MB", "MiBytes/sec", "gb_s" and the like, in GB. */
Unit unit_of_bytes(Str name);

/* What becomes of each column of one header. It lives in the header's memory. */
typedef struct {
    BoundField at[FIELDS];
    bool respell; /* even a bare cell may be a number in another spelling */
    /* The rest is private. */
    struct Fill *fills;
    size_t fill_count;
    PassedColumns passed;
    bool *is_text; /* by column */
    RowLabels labels;

} Bound;

/* `names` are the header's, after --rename. A table has no `dialect`. Reports a required column
 * that is missing, and two that were given one name. */
bool bound_make(Bound *bound, Header *header, Names names, const Dialect *dialect);

void worker_start(Worker *worker, Str source, uint64_t line);
/* Copies a row's cells. Reports one that its column cannot take. */
bool worker_fill(Worker *worker, const Bound *bound, const Row *row);
/* Reports a row that may be cut, and whose rate does not fit its time. */
bool worker_write(Worker *worker);

/* Sets a standard column, in its one spelling. False, with nothing reported, if the column takes a
 * number and `text` is not one. */
bool cell_put(Worker *worker, ResultColumn column, Str text);
void cell_put_lower(Worker *worker, ResultColumn column, Str text);
/* The rest report a bad value. `title` is any spelling of any column, and its text is copied. */
bool cell_set_named(Worker *worker, Str title, Str text);
/* From a column of `row`, or NO_COLUMN. A unit with a factor of 1 keeps the digits. */
bool cell_set(Worker *worker, ResultColumn to, const Row *row, int column, Unit unit);
#define SAME_UNIT ((Unit){0, 1})
/* A time of 10^shift us with a fixed number of decimals, whose last digit goes to time_step_us.
 * Where it shows as 0.00, the rate in column `rate` gives it, so set that first. */
bool cell_set_coarse_time(Worker *worker, const Row *row, int column, int shift, ResultColumn rate);
/* The time that the common model and the rate in column `rate` imply; NaN if there is none. */
double implied_us(const Worker *worker, ResultColumn rate);

/* A line with several implementations writes a row for each. Between two, this empties what was
 * measured, and goes back to `status` and to the first `extra_size` bytes of `extra`. */
void worker_rewind(Worker *worker, Str status, size_t extra_size);

#endif
