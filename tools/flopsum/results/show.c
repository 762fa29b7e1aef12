/* What the views of cases share: their tables, and the words of their findings. */
#include "tools/flopsum/results/results.h"

void put_case(Worker *worker, const Matching *matching, size_t id)
{
    matching_cells(matching, id, worker->cells + worker->count);
    worker->count += matching_names(matching).count;
}

void put_end(Worker *worker)
{
    writer_add(worker->writer, worker->number, worker->cells);
    worker->count = 0;
}

typedef struct {
    CaseTable table;
    size_t weight; /* each item takes so many of in_chunks()'s indices */
    Worker *workers;
} Sharing;

static void work_on(void *job, size_t first, size_t end, size_t worker)
{
    const Sharing *sharing = job;
    for (size_t item = (first + sharing->weight - 1) / sharing->weight;
         item * sharing->weight < end; item++)
        sharing->table.work(sharing->table.job, &sharing->workers[worker], item);
}

static void commit(void *job, size_t worker)
{
    Writer *writer = ((Sharing *)job)->workers->writer;
    if (writer)
        writer_commit(writer, worker);
}

void case_table_run(CaseTable table, Writer *writer)
{
    enum { SAMPLES_LIKE_A_ROW = 4 };
    Grid header = {0};
    if (table.matching)
        grid_name_columns(&header, matching_names(table.matching));
    grid_columns(&header, table.columns ? table.columns : "");
    if (writer)
        writer_columns(writer, header.names);
    Sharing sharing = {table, 1 + table.samples / SAMPLES_LIKE_A_ROW / (table.items + 1),
                       workers_state(sizeof(Worker))};
    for (size_t i = 0; i < thread_count(); i++)
        sharing.workers[i] = (Worker){i, writer, .cells = allocate(header.names.count, sizeof(Str)),
                                      .figures = allocate(header.names.count, sizeof(Figure))};
    in_chunks(table.items * sharing.weight, work_on, commit, &sharing);
    grid_free(&header);
}

void case_table_fill(Writer *writer, int64_t top, const void *job)
{
    CaseTable table = *(const CaseTable *)job;
    table.items = top >= 0 && (size_t)top < table.items ? (size_t)top : table.items;
    case_table_run(table, writer);
}

void case_table_show(CaseTable table, Report *report, Output *output)
{
    if (report) {
        present_rows(plan.request, report, table.items, 0, case_table_fill, &table);
        return;
    }
    Writer *writer = writer_open(&plan.request->shaping, output);
    case_table_run(table, writer);
    writer_close(writer);
}

Figure change_text(double ratio)
{
    const double factor = fmax(ratio, 1 / ratio);
    if (factor >= 1.995)
        return figure_with_unit(figure_significant(factor, 2 + (factor >= 100)),
                                ratio > 1 ? "times as slow" : "times as fast");
    Figure text = figure_places(100 * (factor - 1), factor < 1.0995);
    text.text[text.n++] = '%';
    text.text[text.n] = '\0';
    return figure_with_unit(text, ratio > 1 ? "slower" : "faster");
}

int verdict_order(Verdict a, double a_ratio, Verdict b, double b_ratio)
{
    static const int urgency[VERDICTS] = {[VERDICT_FAILED] = 5,
                                          [VERDICT_SLOWER] = 4,
                                          [VERDICT_MISSING] = 3,
                                          [VERDICT_SUSPECT] = 2,
                                          [VERDICT_FASTER] = 1};
    if (a != b || !urgency[a])
        return urgency[b] - urgency[a];
    return (a == VERDICT_FASTER ? -1 : 1) * ((a_ratio < b_ratio) - (a_ratio > b_ratio));
}

void case_list_add(CaseList *list, const Matching *matching, size_t id, double ratio)
{
    if (++list->count > CASES_NAMED)
        return;
    buf_put(&list->text, list->count > 1 ? "; " : "");
    matching_name(matching, id, &list->text);
    if (!isnan(ratio))
        buf_printf(&list->text, " (%sx)", figure_places(ratio, 2).text);
}

const char *case_list_text(CaseList *list)
{
    if (list->count > CASES_NAMED)
        buf_printf(&list->text, "; and %zu more", list->count - CASES_NAMED);
    return buf_text(&list->text);
}

void tell_pooled(Matching *matching, Report *report)
{
    static const char advice[] = "count as repeats of one case; to keep them apart, name the "
                                 "columns that make a case with --match";
    if (matching->pooled.n && report)
        report_finding(report, (Topic){"Pooled as repeats", TONE_INFO}, 0,
                       "Rows that differ in %s %s.", buf_text(&matching->pooled), advice);
    else if (matching->pooled.n)
        warn("rows that differ in %s %s", buf_text(&matching->pooled), advice);
}
