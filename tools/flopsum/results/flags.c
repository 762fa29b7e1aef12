#include "tools/flopsum/results/flags.h"

#include "lib/base/units.h"
#include "lib/io/spool.h"

enum { FLAGS_SHOWN = 100 };

static const Str flag_columns[] = {STR_INIT("source"), STR_INIT("line"), STR_INIT("function"),
                                   STR_INIT("type"), STR_INIT("reason")};
enum { FLAG_CELLS = COUNT_OF(flag_columns) };

/* The cells of some flagged rows, which wait in the spool as one key. */
typedef struct FlagBatch {
    uint64_t line, offset; /* the line is in flopsum's own input */
    uint32_t file, size;
} FlagBatch;

static Spool spool;

void flags_add(Flags *flags, const Limits *limits, const ResultColumns *columns, const Row *row,
               const Result *result)
{
    flags->excluded += !result_counts(result);
    flags->faults[scan_lowest(result->faults)]++;
    if (++flags->rows > FLAGS_SHOWN && !flags->keeps_all)
        return;
    Buf *cells = &flags->cells;
    const int *at = columns->at;
    const Str source = row_text(row, at[RESULT_SOURCE]), line = row_text(row, at[RESULT_LINE]);
    const bool from_log = source.n && line.n;
    Buf reason = {0};
    result_explain(&reason, limits, columns, row, result);
    key_add(cells, from_log ? source : str_of(row->header->source));
    key_add(cells, from_log ? line : str_of(figure_count(row->line).text));
    key_add(cells, row_text(row, at[RESULT_FUNCTION]));
    key_add(cells, row_text(row, at[RESULT_TYPE]));
    key_add(cells, buf_str(&reason));
    buf_free(&reason);
}

void flags_end_batch(Flags *flags, size_t file, uint64_t line)
{
    if (!flags->cells.n)
        return;
    RESERVE(flags->batches, flags->capacity, flags->count + 1);
    flags->batches[flags->count++] = (FlagBatch){line, spool_append(&spool, buf_str(&flags->cells)),
                                                 (uint32_t)file, (uint32_t)flags->cells.n};
    flags->cells.n = 0;
}

void flags_merge(Flags *into, const Flags *from)
{
    into->rows += from->rows;
    into->excluded += from->excluded;
    for (size_t i = 0; i < FAULTS; i++)
        into->faults[i] += from->faults[i];
    RESERVE(into->batches, into->capacity, into->count + from->count);
    for (size_t i = 0; i < from->count; i++)
        into->batches[into->count++] = from->batches[i];
}

void flags_free(Flags *flags)
{
    free(flags->batches);
    buf_free(&flags->cells);
}

static int in_input_order(const void *left, const void *right)
{
    const FlagBatch *a = left, *b = right;
    if (a->file != b->file)
        return a->file < b->file ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

/* Start from {flags}. */
typedef struct {
    Flags *flags;
    size_t batch;
    Str rest, cells[FLAG_CELLS];
} FlagReader;

/* Goes through the kept rows in the order of the input. */
static bool next_flag(FlagReader *reader)
{
    Flags *flags = reader->flags;
    if (!reader->rest.n) {
        if (reader->batch == flags->count)
            return false;
        if (!reader->batch)
            qsort(flags->batches, flags->count, sizeof(FlagBatch), in_input_order);
        const FlagBatch *batch = &flags->batches[reader->batch++];
        reader->rest = spool_fetch(&spool, batch->offset, batch->size);
    }
    for (size_t i = 0; i < FLAG_CELLS; i++)
        reader->cells[i] = key_take(&reader->rest);
    return true;
}

void flags_print(Flags *flags, const Common *shaping, Output *output)
{
    Writer *writer = writer_open(shaping, output);
    writer_columns(writer, NAMES(flag_columns));
    for (FlagReader reader = {.flags = flags}; next_flag(&reader);)
        writer_row(writer, reader.cells);
    writer_close(writer);
}

const char *const fault_phrases[FAULTS] = {
    "that failed",
    "with no finite time or rate",
    "with a large error",
    "above the peak flop rate",
    "above the peak bandwidth",
    "with a misprinted flop rate",
    "with a misprinted bandwidth",
};

/* Each row counts under its gravest fault. */
static void list_faults(Buf *out, const Flags *flags)
{
    for (size_t i = 0; i < FAULTS; i++)
        if (flags->faults[i])
            buf_printf(out, "%s%s %s", out->n ? ", " : "",
                       figure_counted(flags->faults[i], "row").text, fault_phrases[i]);
}

Topic flags_topic(bool strict)
{
    return (Topic){"Flagged rows", strict ? TONE_BAD : TONE_WARN};
}

void flags_report_finding(Flags *flags, double all_rows, bool strict, Report *report)
{
    FlagReader first = {.flags = flags};
    if (!next_flag(&first))
        return;
    Buf faults = {0}, effect = {0};
    list_faults(&faults, flags);
    if (flags->excluded)
        buf_printf(&effect, " No total counts %s.",
                   flags->excluded < flags->rows ? "a row that failed or cannot be true"
                   : flags->rows > 1             ? "them"
                                                 : "it");
    if (flags->excluded < flags->rows)
        buf_put(&effect, " No total uses a misprinted rate.");
    /* A misprint changes no figure of ours, so little is at stake. */
    const double at_stake = (double)flags->excluded + (double)(flags->rows - flags->excluded) / 10;
    report_finding(report, flags_topic(strict), 100 * at_stake / all_rows,
                   "Flagged: %s, %sat %.*s:%.*s.%s", buf_text(&faults),
                   flags->rows > 1 ? "the first " : "", STR_ARG(first.cells[0]),
                   STR_ARG(first.cells[1]), buf_text(&effect));
    buf_free(&faults);
    buf_free(&effect);
}

void flags_report_list(Flags *flags, Report *report)
{
    if (!flags->rows)
        return;
    Grid grid = {0};
    report_heading(report, "Flagged rows");
    grid_columns(&grid, "where,function,type,reason");
    for (FlagReader reader = {.flags = flags}; grid.rows < FLAGS_SHOWN && next_flag(&reader);) {
        grid_printf(&grid, "%.*s:%.*s", STR_ARG(reader.cells[0]), STR_ARG(reader.cells[1]));
        for (size_t i = 2; i < FLAG_CELLS; i++)
            grid_text(&grid, reader.cells[i]);
    }
    report_table(report, &grid);
    if (flags->rows > grid.rows)
        report_paragraph(report, "The first %zu of %s; --flagged lists them all.", grid.rows,
                         figure_counted(flags->rows, "row").text);
    grid_free(&grid);
}
