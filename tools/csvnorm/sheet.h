/* Sheet: the one table that csvnorm writes, and Draft: the row of it that one thread is filling.
 *
 * The sheet takes on every column that is named until its first row is written. Later names go
 * into `extra`. A Draft only points at the text that it is given, which must last until the row is
 * written. */
#ifndef CSVNORM_SHEET_H
#define CSVNORM_SHEET_H

#include "lib/base/intern.h"
#include "lib/cli/writer.h"
#include "lib/tables/results.h"

/* How a column's cells are tidied. */
typedef enum {
    ROLE_TEXT,
    ROLE_OTHER, /* may be a number or text */
    ROLE_WHOLE,
    ROLE_MEASURE,
    ROLE_ERROR,
    ROLE_LETTER,
    ROLE_LOWER,
    ROLE_TYPE,
    ROLE_EXTRA,
} Role;

/* Where a named value goes. */
typedef struct {
    Str name;
    int index; /* NO_COLUMN: into `extra` */
    Role role;
} Slot;

typedef struct Sheet Sheet;

typedef struct {
    _Alignas(CACHE_LINE) Sheet *sheet;
    size_t worker;
    Str *cells;
    const char *source;
    uint64_t line;
    Buf scratch;      /* for the format's own use */
    uint32_t *starts; /* room for csv_split() */
    /* The rest is private. */
    Figure *spare; /* by column */
    Buf extra, name, value;
} Draft;

typedef enum { SHEET_EMPTY, SHEET_RESULTS, SHEET_PLAIN } SheetKind;

struct Sheet {
    Writer *writer;
    Str function, type; /* for rows that do not say */
    bool several_inputs;
    Draft *drafts; /* by worker */
    /* The rest is private. */
    SheetKind kind;
    bool fixed, has_extra;
    Interner names;
    Str *blank;
};

/* `writer` stays the caller's. */
void sheet_open(Sheet *sheet, Writer *writer, bool several_inputs);
void sheet_close(Sheet *sheet);

/* Call before an input's first slot. Reports an input that does not go with the earlier ones. */
bool sheet_admit(Sheet *sheet, SheetKind kind, const char *source);
/* `name` is in snake_case, and must outlive the Slot. Once fixed, any thread may call it. */
Slot sheet_slot(Sheet *sheet, Str name);
Slot result_slot(ResultColumn column);
/* Ends the adding of columns. Rows written before then are only a rehearsal, and are dropped. */
void sheet_fix(Sheet *sheet);

/* `source` is the input's name. */
void draft_start(Draft *draft, Str source, uint64_t line);
void draft_write(Draft *draft);

/* These give false, and report nothing, if the slot takes a number and `text` is not one. */
bool draft_put_tidied(Draft *draft, Slot slot, Str text);
bool draft_put_figure(Draft *draft, Slot slot, Figure figure);

static inline bool draft_put(Draft *draft, Slot slot, Str text)
{
    if (slot.role > ROLE_OTHER || slot.index == NO_COLUMN)
        return draft_put_tidied(draft, slot, text);
    draft->cells[slot.index] = text;
    return true;
}

/* These report a bad value. `title` is any spelling of a name, and `notes` is spelt as `extra`. */
bool draft_set(Draft *draft, ResultColumn column, Str text);
bool draft_set_named(Draft *draft, Str title, Str text);
bool draft_set_notes(Draft *draft, Str notes);
/* Sets a time or a rate to `text` x 10^shift x `factor`. With a factor of 1 it keeps the digits. */
bool draft_set_scaled(Draft *draft, ResultColumn column, Str text, int shift, double factor);
/* The same for a time with a fixed number of decimals, whose last digit goes to time_step_us. */
bool draft_set_coarse_time(Draft *draft, Str text, int shift);
void draft_set_figure(Draft *draft, ResultColumn column, Figure figure);

/* The flops of the row so far by the common model; NaN if it has none. */
double draft_flops(const Draft *draft);

/* A line with several implementations writes a row for each: take a mark after the common cells,
 * and return to it before each implementation. */
typedef struct {
    Str status;
    size_t extra;
} DraftMark;
DraftMark draft_mark(const Draft *draft);
void draft_return(Draft *draft, DraftMark mark);

#define GIB_IN_GB 1.073741824

#endif
