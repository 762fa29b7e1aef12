/* Writer: the record stream out of a tool. It applies --tag, --where, --sort, --top and --columns,
 * in that order, and prints in the --format asked for. CSV and JSON Lines stream.
 *
 * From one thread, call writer_row(). From the stages of blocks.h, call writer_add() while working
 * and writer_commit() when committing. Cells are copied. */
#ifndef LIB_CLI_WRITER_H
#define LIB_CLI_WRITER_H

#include "lib/cli/options.h"
#include "lib/cli/print.h"
#include "lib/io/output.h"

typedef struct Writer Writer;

/* Both arguments must outlive the Writer. With no --format, it prints a table on a terminal and
 * CSV elsewhere. Where --where has been applied already, pass a copy of Common without it. */
Writer *writer_open(const Common *common, Output *output);
/* The same, but the finished table goes to `show`, for a caller that lays it out among other text.
 */
typedef void ShowGrid(void *page, const Grid *grid, Layout layout);
Writer *writer_open_within(const Common *common, Output *output, ShowGrid *show, void *page);

/* Sets the columns, once, before any row. A tag replaces the column of its name, or else becomes a
 * new one, before `extra` if that is last. */
void writer_columns(Writer *writer, Names names);
bool writer_has_columns(const Writer *writer);
/* The comma-separated columns that matter most, which a terminal table shows first. */
void writer_prefer(Writer *writer, const char *columns);

void writer_row(Writer *writer, const Str *cells);
/* Returns whether --where kept the row. */
bool writer_add(Writer *writer, size_t worker, const Str *cells);
void writer_commit(Writer *writer, size_t worker);
/* After a failed read: drops what was added and not committed, which lay beyond the fault. */
void writer_discard(Writer *writer);
/* Shows the rows so far, where the format allows it. */
void writer_flush(Writer *writer);

/* Prints what is left and frees the Writer; the Output stays open. It prints nothing if no columns
 * were set, or if bad input was reported and there are no rows. */
void writer_close(Writer *writer);

/* A whole table through a Writer. */
void write_grid(const Common *common, Output *output, const Grid *grid);
void writer_add_grid(Writer *writer, const Grid *grid);

#endif
