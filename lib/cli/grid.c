#include "lib/cli/grid.h"

#include "lib/base/date.h"
#include "lib/base/sort.h"
#include "lib/io/blocks.h"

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

/* Room for a cell is its size and this. */
enum { CELL_OVERHEAD = 1 + sizeof(size_t) };

static inline char *put_cell(char *at, Str cell)
{
    *at++ = (char)(cell.n < LONG_CELL ? cell.n : LONG_CELL);
    if (cell.n >= LONG_CELL)
        at = copy_text(at, (Str){(const char *)&cell.n, sizeof cell.n});
    return copy_text(at, cell);
}

void grid_cells(Grid *grid, const Str *cells, size_t count)
{
    if (grid->next_column == 0) {
        RESERVE(grid->row_starts, grid->row_capacity, grid->rows + 1);
        grid->row_starts[grid->rows] = grid->cells.n;
    }
    size_t size = count * CELL_OVERHEAD;
    for (size_t i = 0; i < count; i++)
        size += cells[i].n;
    char *at = buf_room(&grid->cells, size);
    for (size_t i = 0; i < count; i++)
        at = put_cell(at, cells[i]);
    grid->cells.n = (size_t)(at - grid->cells.p);
    grid->next_column += count;
    if (grid->next_column == grid->names.count) {
        grid->next_column = 0;
        grid->rows++;
    }
}

void grid_text(Grid *grid, Str cell)
{
    grid_cells(grid, &cell, 1);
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

Str grid_cell(const Grid *grid, size_t row, size_t column)
{
    return cell_in(grid->cells.p + grid->row_starts[row], column);
}

void grid_row(const Grid *grid, size_t row, Str *cells)
{
    const char *at = grid->cells.p + grid->row_starts[row];
    if (row + 16 < grid->rows) { /* sorted rows lie anywhere */
        __builtin_prefetch(grid->cells.p + grid->row_starts[row + 16]);
        __builtin_prefetch(grid->cells.p + grid->row_starts[row + 16] + 64);
    }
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

/* One column's part in a sort. */
typedef struct {
    const Grid *grid;
    SortKey key;
    Interner texts; /* its distinct cells that are no numbers */
} Sorting;

static int compare_numbers(size_t a, size_t b, const void *context)
{
    const Sorting *sorting = context;
    const char *cells = sorting->grid->cells.p;
    Decimal x, y;
    if (!decimal_parse(cell_in(cells + a, sorting->key.column), &x) ||
        !decimal_parse(cell_in(cells + b, sorting->key.column), &y))
        return 0;
    return sorting->key.descending ? decimal_compare(y, x) : decimal_compare(x, y);
}

static int compare_texts(size_t a, size_t b, const void *context)
{
    const Sorting *sorting = context;
    const int order = str_compare_natural(sorting->texts.keys[a], sorting->texts.keys[b]);
    return sorting->key.descending ? -order : order;
}

/* A text's key is its place among the distinct texts, past all numbers. */
static void key_texts(Sorting *sorting, Keyed *rows)
{
    const Grid *grid = sorting->grid;
    for (Keyed *row = rows; row < rows + grid->rows; row++)
        if (row->key == NUMBER_KEYS_END)
            row->key +=
                intern(&sorting->texts, cell_in(grid->cells.p + row->item, sorting->key.column));
    const size_t count = sorting->texts.count;
    Keyed *order = allocate(count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i].item = i;
    sort_keyed(order, count, compare_texts, sorting, 1);
    for (size_t i = 0; i < count; i++)
        order[order[i].item].key = NUMBER_KEYS_END + i;
    for (Keyed *row = rows; row < rows + grid->rows; row++)
        if (row->key - NUMBER_KEYS_END < count)
            row->key = order[row->key - NUMBER_KEYS_END].key;
    free(order);
    interner_free(&sorting->texts);
}

uint64_t cell_sort_key(Str cell, bool descending)
{
    double value;
    cell.n -= cell.n > 1 && cell.p[cell.n - 1] == '%';
    return !cell.n                      ? UINT64_MAX
           : parse_double(cell, &value) ? number_key(descending ? -value : value)
                                        : NUMBER_KEYS_END;
}

static void sort_by_column(const Grid *grid, SortKey key, Keyed *rows)
{
    enum { DIGITS_IN_DOUBLE = 15, WORTH_THREADS = 1 << 16 };
    const bool dated = str_is(grid->names.name[key.column], "date");
    bool any_text = false, any_long = false;
#pragma omp parallel for reduction(|                     \
                                   : any_text, any_long) \
    num_threads((int)thread_count()) if (grid->rows > WORTH_THREADS)
    for (size_t i = 0; i < grid->rows; i++) {
        const Str cell = cell_in(grid->cells.p + rows[i].item, key.column);
        int64_t ms;
        rows[i].key = dated && date_parse_ms(cell, &ms)
                          ? number_key((double)(key.descending ? -ms : ms))
                          : cell_sort_key(cell, key.descending);
        any_text |= rows[i].key == NUMBER_KEYS_END;
        any_long |= rows[i].key < NUMBER_KEYS_END && cell.n > DIGITS_IN_DOUBLE;
    }
    Sorting sorting = {.grid = grid, .key = key};
    if (any_text)
        key_texts(&sorting, rows);
    sort_keyed(rows, grid->rows, any_long ? compare_numbers : NULL, &sorting, thread_count());
}

/* Each sort is stable, so the last key goes first. */
void grid_sort(Grid *grid, const SortKey *keys, size_t key_count)
{
    if (!key_count)
        return;
    Keyed *rows = reallocate(NULL, grid->rows, sizeof *rows);
    for (size_t i = 0; i < grid->rows; i++)
        rows[i].item = grid->row_starts[i];
    while (key_count--)
        sort_by_column(grid, keys[key_count], rows);
    for (size_t i = 0; i < grid->rows; i++)
        grid->row_starts[i] = rows[i].item;
    free(rows);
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
