/* Property tests of the record stream, on inputs of many blocks. */
#include "lib/csv/table.h"
#include "lib/cli/grid.h"
#include "tests/unit/suite.h"

#include <omp.h>

enum { COLUMNS = 4, ROWS = 70000 };

typedef struct {
    Grid grid;
    uint64_t last_line;
} Collected;

static bool bind(void *job, Header *header)
{
    (void)job;
    return header->names.count == COLUMNS;
}

static bool collect(void *job, const Row *rows, size_t count, size_t worker)
{
    (void)worker;
    static const char *const names[COLUMNS] = {"coverage_pct", "a", "b", "c"};
    Collected *collected = job;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < COLUMNS; j++)
            grid_text(&collected->grid,
                      row_text(&rows[i], names_index(rows[i].header->names, names[j])));
        collected->last_line = rows[i].line;
    }
    return true;
}

static bool read_back(Str text, Collected *collected)
{
    static const TableReader reader = {.bind = bind, .rows = collect, .in_order = true};
    Input input;
    *collected = (Collected){0};
    grid_columns(&collected->grid, "coverage_pct,a,b,c");
    const bool ok =
        input_open_memory(&input, "made", text) && table_read(&input, &reader, collected);
    input_close(&input);
    return ok;
}

static void make_cell(Buf *cell, uint64_t *seed)
{
    static const char bytes[] = "ab1 ,;\t\"\"'=+-@#\r\n\\\xc3\xff";
    const size_t longest = seeded_below(seed, 3000) ? 12 : 9000;
    cell->n = 0;
    for (size_t n = seeded_below(seed, longest); n > 0; n--)
        buf_char(cell, bytes[seeded_below(seed, sizeof bytes - 1)]);
}

/* Awkward cells, under a header whose order changes now and then. */
static void make_table(Buf *text, Grid *expected, uint64_t seed)
{
    static const Str names[COLUMNS] = {STR_INIT("coverage_pct"), STR_INIT("a"), STR_INIT("b"),
                                       STR_INIT("c")};
    Buf made[COLUMNS] = {{0}};
    size_t turn = 0;
    grid_columns(expected, "coverage_pct,a,b,c");
    for (size_t row = 0; row < ROWS; row++) {
        Str cells[COLUMNS];
        if (row == 0 || seeded_below(&seed, 500) == 0) {
            turn = seeded_below(&seed, COLUMNS);
            for (size_t i = 0; i < COLUMNS; i++)
                cells[(i + turn) % COLUMNS] = names[i];
            csv_write(text, cells, COLUMNS);
        }
        for (size_t i = 0; i < COLUMNS; i++) {
            make_cell(&made[i], &seed);
            if (i == 0) {
                made[i].n = 0;
                buf_printf(&made[i], "%d", (int)row - 100);
            }
            cells[(i + turn) % COLUMNS] = buf_str(&made[i]);
            grid_text(expected, buf_str(&made[i]));
        }
        csv_write(text, cells, COLUMNS);
    }
    for (size_t i = 0; i < COLUMNS; i++)
        buf_free(&made[i]);
}

START_TEST(writing_then_reading_gives_the_same_table)
{
    omp_set_num_threads(_i);
    Buf text = {0};
    Grid expected = {0};
    Collected got;
    make_table(&text, &expected, (uint64_t)_i);
    ck_assert_uint_gt(text.n, 8 * INPUT_BLOCK);
    ck_assert(read_back(buf_str(&text), &got));
    ck_assert_uint_eq(got.grid.rows, ROWS);
    ck_assert(str_equal(buf_str(&got.grid.cells), buf_str(&expected.cells)));
    grid_free(&got.grid);
    grid_free(&expected);
    buf_free(&text);
}
END_TEST

START_TEST(only_the_first_fault_is_reported)
{
    omp_set_num_threads(_i);
    Buf text = {0}, messages = {0};
    buf_put(&text, "coverage_pct,a,b,c\n1,\"two\nlines\",,\n");
    for (size_t line = 4; line < 400000; line++)
        buf_put(&text, line < 200000 || line % 10000 ? "1,2,3,4\n" : "1,2,3\n");
    Collected got;
    messages_hold(&messages);
    ck_assert(!read_back(buf_str(&text), &got));
    messages_hold(NULL);
    ck_assert_str_eq(buf_text(&messages),
                     "flopkit: made:200000: the row has 3 cells, but the header on line 1 has 4\n");
    ck_assert_uint_eq(got.last_line, 199999);
    grid_free(&got.grid);
    buf_free(&text);
    buf_free(&messages);
}
END_TEST

const char *add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, writing_then_reading_gives_the_same_table, 1, 5);
    tcase_add_loop_test(tests, only_the_first_fault_is_reported, 1, 5);
    return "table";
}
