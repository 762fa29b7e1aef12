/* ProfileFormat: how one profiler's output is recognised, how it names its columns and how it
 * spells its cells. Each file in formats/ defines one, and has a row in formats.c. */
#ifndef LOOPFILT_FORMAT_H
#define LOOPFILT_FORMAT_H

#include "lib/cli/options.h"
#include "lib/csv/binder.h"
#include "lib/io/input.h"
#include "lib/tables/loops.h"

/* What is read from a row: the columns of the loops table, and two more. */
enum { FIELD_ADVICE = LOOP_COLUMNS, FIELD_LOCATION, FIELD_COUNT };

/* A row's text fields. They point into the row. */
typedef struct {
    Str *cell; /* by LoopColumn */
    Str location;
} LoopText;

typedef struct Stream Stream;

typedef struct {
    const char *name;  /* as --detect prints it */
    const char *title; /* for messages */
    /* A delimited table needs only `is_header`. Other text needs the next two, and feed.h. */
    bool (*is_header)(const Header *header);
    bool (*recognise)(Str text);
    bool (*read)(Input *input, Stream *stream);
    ColumnSpecs columns; /* none: the names are our own */
    /* The rest is optional. Titles in which '*' stands for the name of a run; it ends with NULL. */
    const char *const *run_titles;
    bool (*is_furniture)(const Header *header, Str line);
    /* Takes the texts apart. False to leave out a row that is not a loop of its own. */
    bool (*tidy)(LoopText *loop);
    /* The number within a cell that is not plainly one. */
    Str (*bare_figure)(Str cell);
    bool figures_everywhere; /* that also serves for the columns that are passed on */
    bool own_seconds;        /* its reader applies --total-time itself */
} ProfileFormat;

extern const ProfileFormat maqao_html, maqao_index, maqao_expert, maqao_lprof;
extern const ProfileFormat perf_samples, perf_report, gprof_flat, advisor_survey, vtune_hotspots,
    own_loops;

static inline bool is_vendors(const ProfileFormat *format)
{
    return format->columns.count > 0;
}

static inline bool has_column(const Header *header, const char *choices)
{
    return names_any(header->names, choices) != NO_COLUMN;
}

/* How many of the header's columns the format knows. */
size_t known_columns(const ProfileFormat *format, const Header *header);
/* The format of a delimited table's header, or NULL. */
const ProfileFormat *format_of_header(const Header *header);

/* These report what they cannot read. Of a bad file, only the rows before its fault are kept. */
bool loops_read(Input *input, Stream *stream);
bool loops_read_path(Stream *stream, const char *path);
/* Each MAQAO experiment below `directory`, at any depth, with each run from its richest table. */
void experiments_read(Stream *stream, const char *directory);
/* All of --detect. */
void profiles_detect(const Common *common);

#endif
