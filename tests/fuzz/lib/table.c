/* The table reader, gzip, numbers in every spelling, and each way to print what was read.
 * Seeds: fixtures/traces/events.csv fixtures/loops/[a-z]*.csv
 */
#include "lib/csv/table.h"
#include "lib/cli/print.h"

enum { KEPT_COLUMNS = 4 };

static bool has_two_columns(const Header *candidate, const Header *current)
{
    return candidate->names.count >= 2 && (!current || candidate->kind != NULL);
}

static bool bind(void *job, Header *header)
{
    (void)job;
    header->least_cells -= header->kind == NULL;
    return true;
}

static bool keep(void *grid, const Row *rows, size_t count, size_t worker)
{
    (void)worker;
    for (const Row *row = rows; row < rows + count; row++) {
        for (size_t i = 0; i < KEPT_COLUMNS; i++) {
            const int column = (int)(i % row->header->names.count);
            Decimal value;
            Wide whole;
            if (row_decimal(row, column, &value) == CELL_FILLED) {
                const Figure figure = figure_decimal(value, 0);
                Decimal again;
                if (decimal_parse(figure_str(&figure), &again) && decimal_compare(value, again))
                    abort();
                figure_grouped(figure_significant(decimal_double(value), 6));
                row_count(row, column, &whole);
                row_scaled(row, column, FIXED_PLACES, &whole);
            }
            grid_text(grid, row_text(row, column));
        }
    }
    return true;
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    static const TableReader reader = {.is_header = has_two_columns, .bind = bind, .rows = keep};
    Grid grid = {0};
    Buf out = {0};
    Input input;
    grid_columns(&grid, "a,long_title_of_b,c,d");
    messages_hold(&out);
    if (input_open_memory(&input, "fuzz", (Str){data, size}) && input_ends_in_head(&input))
        table_read(&input, &reader, &grid);
    messages_hold(NULL);
    input_close(&input);
    grid_sort(&grid, (const SortKey[]){{0, true}, {1, false}}, 2);
    grid_truncate(&grid, 20);
    print_grid(&out, &grid,
               (Layout){.style = (Style)(size % 3), .width = size % 100, .hoist_constants = true});
    grid_free(&grid);
    buf_free(&out);
    return 0;
}
