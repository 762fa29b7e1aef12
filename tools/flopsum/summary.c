#include "tools/flopsum/summary.h"

#include "lib/base/escape.h"
#include "lib/base/sort.h"

static inline Wide sum_at(const SummaryColumn *column, const void *totals)
{
    const void *at = (const char *)totals + column->offset;
    return column->size == sizeof(Wide) ? *(const Wide *)at : *(const int64_t *)at;
}

/* False if it does not fit. */
static inline bool set_sum(const SummaryColumn *column, void *totals, Wide sum)
{
    void *at = (char *)totals + column->offset;
    if (column->size == sizeof(Wide))
        *(Wide *)at = sum;
    else
        *(int64_t *)at = (int64_t)sum;
    return column->size == sizeof(Wide) || sum == (int64_t)sum;
}

static inline uint32_t marks_of(const SummaryTable *table, const void *totals)
{
    return *(const uint32_t *)(const void *)((const char *)totals + table->marks_offset);
}

static inline void add_marks(const SummaryTable *table, void *totals, uint32_t marks)
{
    *(uint32_t *)(void *)((char *)totals + table->marks_offset) |= marks;
}

Wide totals_sum(const SummaryTable *table, const void *totals, size_t column)
{
    return sum_at(&table->columns[column], totals);
}

bool totals_merge(const SummaryTable *table, void *into, const void *from)
{
    add_marks(table, into, marks_of(table, from));
    for (const SummaryColumn *column = table->columns; column < table->columns + table->count;
         column++) {
        Wide more = column->size ? sum_at(column, from) : 0;
        if (column->is_maximum)
            more = more > sum_at(column, into) ? more - sum_at(column, into) : 0;
        if (!more)
            continue;
        const char *name = column->name ? column->name : "a figure";
        Wide sum = sum_at(column, into);
        if (!add_checked(&sum, more, name))
            return false;
        if (!set_sum(column, into, sum))
            return fail("the total of %s overflows: it is past 9 x 10^%d", name,
                        18 - column->places);
    }
    return true;
}

bool summary_merge(const SummaryTable *table, Groups *into, const Groups *from)
{
    for (size_t first = 0; first < from->keys.count; first += ROW_BATCH) {
        const size_t left = from->keys.count - first, count = left < ROW_BATCH ? left : ROW_BATCH;
        uint32_t ids[ROW_BATCH];
        groups_ids(into, from->keys.keys + first, count, ids);
        for (size_t i = 0; i < count; i++)
            if (!totals_merge(table, groups_totals(into, ids[i]), groups_totals(from, first + i)))
                return false;
    }
    return true;
}

bool summary_total(const SummaryTable *table, const Groups *groups, void *total)
{
    for (size_t id = 0; id < groups->keys.count; id++)
        if (!totals_merge(table, total, groups_totals(groups, id)))
            return false;
    return true;
}

SummaryPlaces summary_places(const SummaryTable *table, Names names)
{
    SummaryPlaces places = {{0}};
    for (size_t i = 0; i < table->count; i++) {
        const char *name = table->columns[i].name;
        places.at[i] = name ? names_index(names, name) : NO_COLUMN;
    }
    return places;
}

bool totals_read(const SummaryTable *table, const SummaryPlaces *places, const Row *row,
                 void *totals)
{
    memset(totals, 0, table->size);
    for (size_t i = 0; i < table->count; i++) {
        const SummaryColumn *column = &table->columns[i];
        if (!column->size || !column->name)
            continue;
        const int at = places->at[i];
        Wide sum;
        const CellState state =
            column->places ? row_scaled(row, at, column->places, &sum) : row_count(row, at, &sum);
        if (state == CELL_BAD)
            return false;
        if (sum < 0 && !column->may_be_negative)
            return row_reject(row, at, "which cannot be negative") != CELL_BAD;
        if (!set_sum(column, totals, sum))
            return row_reject(row, at, "which is too large") != CELL_BAD;
        if (column->empty == (state == CELL_FILLED ? EMPTY_UNLESS_MARKED : EMPTY_IF_MARKED))
            add_marks(table, totals, MARK(i));
    }
    return true;
}

static int heaviest_first(size_t a, size_t b, const void *context)
{
    const SummaryRows *rows = context;
    const Groups *groups = rows->groups;
    for (size_t i = 0; i < rows->table->rank_count; i++) {
        const Wide x = totals_sum(rows->table, groups_totals(groups, a), rows->table->ranked_by[i]);
        const Wide y = totals_sum(rows->table, groups_totals(groups, b), rows->table->ranked_by[i]);
        if (x != y)
            return x < y ? 1 : -1;
    }
    return key_compare(groups_key(groups, a), groups_key(groups, b));
}

SummaryRows summary_rows(const SummaryTable *table, const Grouping *grouping, const Groups *groups)
{
    const size_t count = groups->keys.count;
    SummaryRows rows = {table, grouping, groups, allocate(count, sizeof(uint32_t)), .count = count};
    Keyed *ranks = allocate(count, sizeof *ranks);
    for (size_t id = 0; id < count; id++) {
        const Wide weight = table->rank_count
                                ? totals_sum(table, groups_totals(groups, id), table->ranked_by[0])
                                : 0;
        ranks[id] = (Keyed){number_key(-(double)weight), id};
    }
    sort_keyed(ranks, count, heaviest_first, &rows, thread_count());
    for (size_t i = 0; i < count; i++)
        rows.order[i] = (uint32_t)ranks[i].item;
    free(ranks);
    return rows;
}

Grouping grouping_with(const Grouping *grouping, const char *column)
{
    Grouping wider = {allocate(grouping->count + 1, sizeof(Wanted)), grouping->count};
    bool has_it = false;
    for (size_t i = 0; i < grouping->count; i++) {
        wider.columns[i].name = grouping->columns[i].name;
        has_it |= str_is_fold(grouping->columns[i].name, column);
    }
    wider.columns[wider.count].name = str_of(column);
    wider.count += !has_it;
    return wider;
}

Figure word_cell(const char *word)
{
    Figure figure = {.n = (uint8_t)strlen(word)};
    memcpy(figure.text, word, figure.n);
    return figure;
}

void name_shortened(Buf *out, Str name)
{
    enum { NAME_WIDTH = 72 };
    const Str shown = text_fit(name, NAME_WIDTH);
    buf_add(out, shown);
    buf_put(out, shown.n < name.n ? "..." : "");
}

void name_key(Buf *out, Str key)
{
    for (const char *gap = ""; key.n; gap = " ") {
        const Str cell = key_take(&key);
        buf_put(out, gap);
        name_shortened(out, cell.n ? cell : STR("(none)"));
    }
}

/* The table being printed. */
typedef struct {
    const SummaryRows *parts, *end;
    bool rounded;
    Writer *writer;
    size_t width;
    size_t figures[MOST_SUMMARY_COLUMNS], figure_count; /* which of the table's columns show */
} Shown;

static void name_columns(Shown *shown)
{
    const SummaryRows *rows = shown->parts;
    Grid grid = {0};
    grid_columns(&grid, rows->lead_names ? rows->lead_names : "");
    grouping_name_columns(rows->grouping, &grid);
    for (size_t i = 0; i < rows->table->count; i++) {
        const SummaryColumn *column = &rows->table->columns[i];
        if (column->name && !(rows->hidden & MARK(i)) &&
            !(column->only_for_programs && shown->rounded) &&
            names_index(grid.names, column->name) == NO_COLUMN) {
            grid_columns(&grid, column->name);
            shown->figures[shown->figure_count++] = i;
        }
    }
    shown->width = grid.names.count;
    writer_columns(shown->writer, grid.names);
    grid_free(&grid);
}

static inline void spell_cell(const SummaryTable *table, const SummaryCell *cell, Figure *figure)
{
    const SummaryColumn *column = &table->columns[cell->column];
    const Wide sum = column->size ? sum_at(column, cell->totals) : 0;
    const bool marked = marks_of(table, cell->totals) & MARK(cell->column);
    if ((column->empty == EMPTY_IF_ZERO && !sum) ||
        column->empty == (marked ? EMPTY_IF_MARKED : EMPTY_UNLESS_MARKED))
        figure->n = 0;
    else if (column->cell)
        *figure = column->cell(cell);
    else if (cell->rounded && column->rounded_places)
        *figure = figure_places((double)sum / exact_powers[column->places], column->rounded_places);
    else
        *figure = figure_scaled(sum, column->places);
}

/* The cells lie in the keys and in `figures`. */
static void spell_row(const Shown *shown, const SummaryRows *rows, size_t rank, Figure *figures,
                      Str *cells)
{
    enum { AHEAD = 8 };
    if (rank + (size_t)2 * AHEAD < rows->count) {
        __builtin_prefetch(&rows->groups->keys.keys[rows->order[rank + (size_t)2 * AHEAD]]);
        __builtin_prefetch(summary_key(rows, rank + AHEAD).p);
        for (size_t at = 0; at < rows->table->size; at += 64)
            __builtin_prefetch((const char *)summary_totals(rows, rank + AHEAD) + at);
    }
    SummaryCell cell = {summary_totals(rows, rank), rows->context, summary_key(rows, rank), 0,
                        shown->rounded};
    for (Str lead = rows->lead; lead.n;)
        *cells++ = key_take(&lead);
    for (Str key = cell.key; key.n;)
        *cells++ = key_take(&key);
    for (size_t i = 0; i < shown->figure_count; i++) {
        cell.column = shown->figures[i];
        spell_cell(rows->table, &cell, &figures[i]);
        *cells++ = figure_str(&figures[i]);
    }
}

static void add_rows(void *job, size_t first, size_t end, size_t worker)
{
    const Shown *shown = job;
    Figure figures[MOST_SUMMARY_COLUMNS];
    Str *cells = allocate(shown->width, sizeof *cells);
    for (size_t rank = first; rank < end; rank++) {
        spell_row(shown, shown->parts, rank, figures, cells);
        writer_add(shown->writer, worker, cells);
    }
    free(cells);
}

static void commit_rows(void *job, size_t worker)
{
    writer_commit(((const Shown *)job)->writer, worker);
}

static void fill_from_parts(Writer *writer, int64_t top, const void *job)
{
    Shown shown = *(const Shown *)job;
    shown.writer = writer;
    name_columns(&shown);
    for (size_t left = top < 0 ? SIZE_MAX : (size_t)top; shown.parts < shown.end; shown.parts++) {
        const size_t rows = shown.parts->count < left ? shown.parts->count : left;
        in_chunks(rows, add_rows, commit_rows, &shown);
        left -= rows;
    }
}

void summary_print(const Request *request, const SummaryRows *parts, size_t count, Output *output)
{
    Writer *writer = writer_open(&request->shaping, output);
    fill_from_parts(writer, request->shaping.sort ? -1 : request->shaping.top,
                    &(Shown){parts, parts + count, .rounded = for_people(request)});
    writer_close(writer);
}

void summary_report(const Request *request, const SummaryRows *parts, size_t count, Report *report)
{
    size_t rows = 0;
    for (size_t i = 0; i < count; i++)
        rows += parts[i].count;
    present_rows(request, report, rows, parts->room, fill_from_parts,
                 &(Shown){parts, parts + count, .rounded = true});
}
