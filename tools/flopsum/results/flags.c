#include "tools/flopsum/results/flags.h"

#include "tools/flopsum/present.h"

enum { FLAGS_KEPT = 100 };

const Str flag_columns[FLAG_CELLS] = {STR_INIT("source"), STR_INIT("line"), STR_INIT("function"),
                                      STR_INIT("type"), STR_INIT("reason")};

void flag_cells(Buf *cells, const Limits *limits, const ResultColumns *columns, const Row *row,
                const Result *result)
{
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

void flags_add(Flags *flags, size_t file, const Limits *limits, const ResultColumns *columns,
               const Row *row, const Result *result)
{
    flags->rows++;
    flags->excluded += (result->faults & EXCLUDING_FAULTS) != 0;
    flags->faults[scan_lowest(result->faults)]++;
    if (flags->count >= FLAGS_KEPT)
        return;
    Buf cells = {0};
    flag_cells(&cells, limits, columns, row, result);
    RESERVE(flags->each, flags->capacity, flags->count + 1);
    flags->each[flags->count++] = (Flag){file, row->line, cells};
}

static int in_input_order(const void *left, const void *right)
{
    const Flag *a = left, *b = right;
    if (a->file != b->file)
        return a->file < b->file ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

static void keep_first(Flags *flags)
{
    if (flags->count)
        qsort(flags->each, flags->count, sizeof *flags->each, in_input_order);
    while (flags->count > FLAGS_KEPT)
        buf_free(&flags->each[--flags->count].cells);
}

void flags_merge(Flags *into, Flags *from)
{
    into->rows += from->rows;
    into->excluded += from->excluded;
    for (size_t i = 0; i < FAULTS; i++)
        into->faults[i] += from->faults[i];
    RESERVE(into->each, into->capacity, into->count + from->count);
    for (; from->count; from->count--)
        into->each[into->count++] = from->each[from->count - 1];
    if (into->count / 2 > FLAGS_KEPT)
        keep_first(into);
}

void flags_free(Flags *flags)
{
    for (size_t i = 0; i < flags->count; i++)
        buf_free(&flags->each[i].cells);
    free(flags->each);
}

/* Each row counts under its gravest fault. */
static void list_faults(Buf *out, const Flags *flags)
{
    static const char *const phrases[FAULTS] = {
        "failed",
        "with no finite time or rate",
        "with a large error",
        "above the peak flop rate",
        "above the peak bandwidth",
        "with a misprinted flop rate",
        "with a misprinted bandwidth",
    };
    for (size_t i = 0; i < FAULTS; i++)
        if (flags->faults[i])
            buf_printf(out, "%s%s %s", out->n ? ", " : "",
                       figure_grouped(figure_count(flags->faults[i])).text, phrases[i]);
}

void flags_report_finding(Flags *flags, Report *report)
{
    keep_first(flags);
    if (!flags->count)
        return;
    Buf faults = {0}, effect = {0};
    list_faults(&faults, flags);
    if (flags->excluded)
        buf_printf(&effect, " The totals leave out the %s that failed or cannot be true.",
                   counted(flags->excluded, "row").text);
    if (flags->excluded < flags->rows)
        buf_put(&effect, " No total uses a misprinted rate.");
    Str first = buf_str(&flags->each[0].cells);
    const Str source = key_take(&first), line = key_take(&first);
    report_finding(report, TOPIC_OTHER, 0, "%s flagged, %sat %.*s:%.*s: %s.%s",
                   counted(flags->rows, "row").text, flags->rows > 1 ? "the first " : "",
                   STR_ARG(source), STR_ARG(line), buf_text(&faults), buf_text(&effect));
    buf_free(&faults);
    buf_free(&effect);
}

void flags_report_list(Flags *flags, Report *report)
{
    keep_first(flags);
    if (!flags->count)
        return;
    Grid grid = {0};
    report_heading(report, "Flagged rows");
    grid_columns(&grid, "where,function,type,reason");
    for (size_t i = 0; i < flags->count; i++) {
        Str cells = buf_str(&flags->each[i].cells);
        const Str source = key_take(&cells), line = key_take(&cells);
        grid_printf(&grid, "%.*s:%.*s", STR_ARG(source), STR_ARG(line));
        grid_key(&grid, cells);
    }
    report_table(report, &grid);
    if (flags->rows > flags->count)
        report_paragraph(report, "The first %zu of %s; --flagged lists them all.", flags->count,
                         counted(flags->rows, "row").text);
    grid_free(&grid);
}
