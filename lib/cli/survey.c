#include "lib/cli/survey.h"

#include "lib/base/escape.h"
#include "lib/csv/vocabulary.h"

/* Figures line up on the right, also with a unit, a bound or thousands separators. */
static bool is_figure(Str cell)
{
    size_t i = 0;
    while (i < cell.n && i < 2 && !is_digit(cell.p[i]) && strchr("+-<>~= ", cell.p[i]))
        i++;
    const size_t first = i;
    while (i < cell.n &&
           ((cell.p[i] >= '+' && cell.p[i] <= '9' && cell.p[i] != '/') || cell.p[i] == 'e'))
        i++;
    return i > first && is_digit(cell.p[first]) && cell.n - i <= 3;
}

size_t show_cell(Str *cell, Buf *scratch)
{
    if (is_printable_ascii(*cell))
        return cell->n;
    scratch->n = 0;
    escape_terminal(scratch, *cell);
    *cell = buf_str(scratch);
    return text_width(*cell);
}

Surveyed *survey_columns(const Grid *grid, Layout layout, size_t *count)
{
    const size_t all = grid->names.count;
    Surveyed *columns = allocate(all, sizeof *columns);
    Str *cells = allocate(all, sizeof *cells);
    Buf scratch = {0};
    for (size_t i = 0; i < all; i++) {
        const Str name = grid->names.name[i];
        columns[i] = (Surveyed){
            .index = i, .name = name, .numeric = !column_is_text(name), .constant = true};
    }
    for (size_t row = 0; row < grid->rows; row++) {
        grid_row(grid, row, cells);
        for (size_t i = layout.hidden; i < all; i++) {
            Surveyed *column = &columns[i];
            if (row == 0)
                column->first_cell = cells[i];
            else if (str_equal(column->first_cell, cells[i]))
                continue;
            column->constant = row == 0;
            column->numeric = column->numeric && (!cells[i].n || is_figure(cells[i]));
            const size_t width =
                layout.style == STYLE_TEXT ? show_cell(&cells[i], &scratch) : cells[i].n;
            column->width = width > column->width ? width : column->width;
        }
    }
    *count = 0;
    for (size_t i = layout.hidden; i < all; i++)
        if (columns[i].width || layout.keep_empty || !grid->rows)
            columns[(*count)++] = columns[i];
    buf_free(&scratch);
    free(cells);
    return columns;
}
