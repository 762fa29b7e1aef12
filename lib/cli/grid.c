#include "lib/cli/grid.h"

enum { LONG_CELL = 255 }; /* in place of a length: a size_t follows */

void grid_column(Grid *grid, Str name)
{
    RESERVE(grid->name_store, grid->name_capacity, grid->names.count + 1);
    grid->name_store[grid->names.count++] = arena_copy(&grid->name_text, name);
    grid->names.name = grid->name_store;
}

void grid_name_columns(Grid *grid, Names names)
{
    for (size_t i = 0; i < names.count; i++)
        grid_column(grid, names.name[i]);
}

void grid_columns(Grid *grid, const char *names)
{
    for (Str rest = str_of(names); rest.n;)
        grid_column(grid, str_cut(&rest, ','));
}

void grid_text(Grid *grid, Str cell)
{
    if (grid->next_column == 0) {
        RESERVE(grid->row_starts, grid->row_capacity, grid->rows + 1);
        grid->row_starts[grid->rows] = grid->cells.n;
    }
    buf_char(&grid->cells, (char)(cell.n < LONG_CELL ? cell.n : LONG_CELL));
    if (cell.n >= LONG_CELL)
        buf_add(&grid->cells, (Str){(const char *)&cell.n, sizeof cell.n});
    buf_add(&grid->cells, cell);
    if (++grid->next_column == grid->names.count) {
        grid->next_column = 0;
        grid->rows++;
    }
}

void grid_figure(Grid *grid, Figure cell)
{
    grid_text(grid, figure_str(&cell));
}

void grid_printf(Grid *grid, const char *format, ...)
{
    Buf cell = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&cell, format, arguments);
    va_end(arguments);
    grid_text(grid, buf_str(&cell));
    buf_free(&cell);
}

void grid_key(Grid *grid, Str key)
{
    while (key.n)
        grid_text(grid, key_take(&key));
}

void grouping_name_columns(const Grouping *grouping, Grid *grid)
{
    for (size_t i = 0; i < grouping->count; i++)
        grid_column(grid, grouping->columns[i].name);
}

static inline Str take_cell(const char **at)
{
    Str cell = {*at + 1, (unsigned char)**at};
    if (cell.n == LONG_CELL) {
        memcpy(&cell.n, cell.p, sizeof cell.n);
        cell.p += sizeof cell.n;
    }
    *at = cell.p + cell.n;
    return cell;
}

static Str cell_in(const char *row, size_t column)
{
    while (column--)
        take_cell(&row);
    return take_cell(&row);
}

void grid_row(const Grid *grid, size_t row, Str *cells)
{
    const char *at = grid->cells.p + grid->row_starts[row];
    if (row + 8 < grid->rows) /* sorted rows lie anywhere */
        __builtin_prefetch(grid->cells.p + grid->row_starts[row + 8]);
    for (size_t i = 0; i < grid->names.count; i++)
        cells[i] = take_cell(&at);
}

void grid_append(Grid *grid, const Grid *more)
{
    RESERVE(grid->row_starts, grid->row_capacity, grid->rows + more->rows);
    for (size_t i = 0; i < more->rows; i++)
        grid->row_starts[grid->rows++] = grid->cells.n + more->row_starts[i];
    buf_add(&grid->cells, buf_str(&more->cells));
}

/* A row with its first key parsed, so that most comparisons need not touch the cells. */
typedef struct {
    double value;
    size_t start;
    enum { SHORT_NUMBER, LONG_NUMBER, TEXT, EMPTY } kind; /* a double tells short numbers apart */
} Ranked;

typedef struct {
    const char *cells;
    const SortKey *keys;
    size_t key_count;
} Ranking;

static int compare_cells(Str a, Str b, bool descending)
{
    if (str_equal(a, b))
        return 0;
    if (!a.n || !b.n)
        return a.n ? -1 : 1;
    Decimal x, y;
    const bool a_number = decimal_parse(a, &x), b_number = decimal_parse(b, &y);
    if (a_number != b_number)
        return a_number ? -1 : 1;
    const int order = a_number ? decimal_compare(x, y) : str_compare_natural(a, b);
    return descending ? -order : order;
}

static int compare_ranked(const void *left, const void *right, void *context)
{
    const Ranked *a = left, *b = right;
    const Ranking *ranking = context;
    if (a->kind <= LONG_NUMBER && b->kind <= LONG_NUMBER && a->value != b->value)
        return (a->value < b->value) != ranking->keys->descending ? -1 : 1;
    const bool first_ties = a->kind == b->kind && (a->kind == SHORT_NUMBER || a->kind == EMPTY);
    for (size_t i = first_ties; i < ranking->key_count; i++) {
        const SortKey key = ranking->keys[i];
        const int order =
            compare_cells(cell_in(ranking->cells + a->start, key.column),
                          cell_in(ranking->cells + b->start, key.column), key.descending);
        if (order)
            return order;
    }
    return a->start < b->start ? -1 : 1;
}

void grid_sort(Grid *grid, const SortKey *keys, size_t key_count)
{
    enum { DIGITS_IN_DOUBLE = 15 };
    if (!key_count)
        return;
    Ranked *ranked = allocate(grid->rows, sizeof *ranked);
    for (size_t i = 0; i < grid->rows; i++) {
        const Str cell = cell_in(grid->cells.p + grid->row_starts[i], keys->column);
        ranked[i] = (Ranked){.start = grid->row_starts[i], .kind = cell.n ? TEXT : EMPTY};
        if (parse_double(cell, &ranked[i].value))
            ranked[i].kind = cell.n <= DIGITS_IN_DOUBLE ? SHORT_NUMBER : LONG_NUMBER;
    }
    Ranking ranking = {grid->cells.p, keys, key_count};
    qsort_r(ranked, grid->rows, sizeof *ranked, compare_ranked, &ranking);
    for (size_t i = 0; i < grid->rows; i++)
        grid->row_starts[i] = ranked[i].start;
    free(ranked);
}

void grid_truncate(Grid *grid, size_t rows)
{
    if (rows && rows >= grid->rows)
        return;
    Buf kept = {0};
    for (size_t i = 0; i < rows; i++) {
        const char *start = grid->cells.p + grid->row_starts[i];
        const Str last = cell_in(start, grid->names.count - 1);
        grid->row_starts[i] = kept.n;
        buf_add(&kept, (Str){start, (size_t)(last.p + last.n - start)});
    }
    grid->cells.n = 0;
    buf_add(&grid->cells, buf_str(&kept));
    grid->rows = rows;
    buf_free(&kept);
}

void grid_free(Grid *grid)
{
    free(grid->name_store);
    free(grid->row_starts);
    arena_free(&grid->name_text);
    buf_free(&grid->cells);
    *grid = (Grid){0};
}
