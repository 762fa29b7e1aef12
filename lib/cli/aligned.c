/* The text table. To fit a window it folds titles, then shortens long text, and last leaves out
 * columns from the right, saying which. */
#include "lib/base/escape.h"
#include "lib/cli/survey.h"

enum { GAP = 2, COMFORTABLE_TEXT = 28, LEAST_TEXT = 18, MOST_TEXT = 100, MOST_TITLE_LINES = 3 };

typedef struct {
    Buf *out;
    Surveyed *columns;
    size_t count;
    Buf scratch;
} Sheet;

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* Takes as many words off `*title` as fit `width`, and at least one. */
static Str take_title_line(Str *title, size_t width)
{
    size_t end = 0;
    for (size_t i = 1; i <= title->n; i++) {
        if (i < title->n && title->p[i] != '_' && title->p[i] != ' ')
            continue;
        if (end && text_width(str_head(*title, i)) > width)
            break;
        end = i;
    }
    const Str line = str_head(*title, end);
    *title = str_from(*title, end + 1);
    return line;
}

/* The lines that `title` takes at `width`; SIZE_MAX if a word is too wide. */
static size_t title_lines(Str title, size_t width)
{
    size_t lines = 0;
    for (; title.n; lines++)
        if (text_width(take_title_line(&title, width)) > width)
            return SIZE_MAX;
    return lines;
}

/* A column's width with its text cut to `text_limit` and its title on at most `lines`. */
static size_t column_width(const Surveyed *column, size_t text_limit, size_t lines)
{
    size_t width = column->numeric || column->width < text_limit ? column->width : text_limit;
    while (width < MOST_TEXT && title_lines(column->name, width) > lines)
        width++;
    return width;
}

static size_t total_width(const Sheet *sheet, size_t text_limit, size_t lines)
{
    size_t total = 0;
    for (size_t i = 0; i < sheet->count; i++)
        total += column_width(&sheet->columns[i], text_limit, lines) + (i ? GAP : 0);
    return total;
}

/* Sets each column's final width, and lowers sheet->count to those that fit. */
static void fit_columns(Sheet *sheet, size_t window)
{
    size_t lines = 1, text_limit = window ? window : SIZE_MAX;
    if (window && total_width(sheet, text_limit, lines) > window) {
        lines = MOST_TITLE_LINES;
        text_limit =
            total_width(sheet, LEAST_TEXT, lines) <= window ? LEAST_TEXT : COMFORTABLE_TEXT;
        size_t used = 0, fitting = 0;
        for (; fitting < sheet->count; fitting++) {
            used += column_width(&sheet->columns[fitting], text_limit, lines) + GAP;
            if (fitting && used > window + GAP)
                break;
        }
        sheet->count = fitting;
        while (text_limit < window && total_width(sheet, text_limit + 1, lines) <= window)
            text_limit++;
    }
    for (size_t i = 0; i < sheet->count; i++)
        sheet->columns[i].width = column_width(&sheet->columns[i], text_limit, lines);
}

/* Keeps both ends of a long text, since names often differ only at one of them. */
static void add_shortened(Buf *out, Str text, size_t width)
{
    const size_t tail = width / 3, whole = text_width(text);
    const Str head = text_fit(text, width ? width - tail - 1 : 0);
    Str rest = str_from(text, text_fit(text, whole - tail).n);
    while (text_width(rest) > tail)
        utf8_take(&rest);
    buf_add(out, head);
    buf_put(out, "…");
    buf_add(out, rest);
    const size_t used = text_width(head) + 1 + text_width(rest);
    buf_repeat(out, ' ', width > used ? width - used : 0);
}

static void add_cell(Sheet *sheet, const Surveyed *column, Str cell)
{
    const size_t width = show_cell(&cell, &sheet->scratch);
    if (width > column->width) {
        add_shortened(sheet->out, cell, column->width);
        buf_repeat(sheet->out, ' ', GAP);
        return;
    }
    const size_t padding = column->width - width, size = cell.n + padding + GAP;
    char *start = memset(buf_room(sheet->out, size), ' ', size);
    copy_text(start + (column->numeric ? padding : 0), cell);
    sheet->out->n += size;
}

static void end_line(Buf *out)
{
    while (out->n && out->p[out->n - 1] == ' ')
        out->n--;
    buf_char(out, '\n');
}

static void add_titles(Sheet *sheet)
{
    size_t lines = 1;
    for (size_t i = 0; i < sheet->count; i++) {
        const size_t own = title_lines(sheet->columns[i].name, sheet->columns[i].width);
        lines = larger(lines, own > MOST_TITLE_LINES ? 1 : own);
    }
    for (size_t left = lines; left > 0; left--) {
        for (size_t i = 0; i < sheet->count; i++) {
            Surveyed *column = &sheet->columns[i];
            const size_t own = title_lines(column->name, column->width);
            if (own > MOST_TITLE_LINES)
                add_cell(sheet, column, left == 1 ? column->name : STR(""));
            else
                add_cell(sheet, column,
                         own == left ? take_title_line(&column->name, column->width) : STR(""));
        }
        end_line(sheet->out);
    }
    for (size_t i = 0; i < sheet->count; i++) {
        buf_repeat(sheet->out, '-', sheet->columns[i].width);
        buf_repeat(sheet->out, ' ', GAP);
    }
    end_line(sheet->out);
}

/* Prints the constant columns as "name: value", and takes them out of the sheet. */
static void hoist_constants(Sheet *sheet, size_t window)
{
    size_t kept = 0, used = 0;
    for (size_t i = 0; i < sheet->count; i++) {
        const Surveyed column = sheet->columns[i];
        if (!column.constant) {
            sheet->columns[kept++] = column;
            continue;
        }
        const size_t width = text_width(column.name) + 2 + column.width;
        if (used && used + width > (window ? window : MOST_TEXT)) {
            end_line(sheet->out);
            used = 0;
        }
        escape_terminal(sheet->out, column.name);
        buf_put(sheet->out, ": ");
        escape_terminal(sheet->out, column.first_cell);
        buf_put(sheet->out, "   ");
        used += width + 3;
    }
    if (used)
        end_line(sheet->out);
    if (used && kept)
        buf_char(sheet->out, '\n');
    sheet->count = kept;
}

static bool any_varies(const Sheet *sheet)
{
    for (size_t i = 0; i < sheet->count; i++)
        if (!sheet->columns[i].constant)
            return true;
    return false;
}

static void name_left_out(Sheet *sheet, size_t all, size_t window)
{
    Buf note = {0};
    for (size_t i = sheet->count; i < all; i++) {
        buf_put(&note,
                i == sheet->count ? "Too wide to show (use --columns or --format csv): " : ", ");
        buf_add(&note, sheet->columns[i].name);
    }
    if (note.n)
        print_wrapped(sheet->out, "", buf_str(&note), window);
    buf_free(&note);
}

void print_aligned(Buf *out, const Grid *grid, Layout layout)
{
    Sheet sheet = {.out = out};
    sheet.columns = survey_columns(grid, layout, &sheet.count);
    if (layout.hoist_constants && (grid->rows == 1 || any_varies(&sheet)))
        hoist_constants(&sheet, layout.width);
    const size_t all = sheet.count;
    fit_columns(&sheet, layout.width);
    if (all)
        add_titles(&sheet);
    Str *cells = allocate(grid->names.count, sizeof *cells);
    for (size_t row = 0; all && row < grid->rows; row++) {
        grid_row(grid, row, cells);
        for (size_t i = 0; i < sheet.count; i++)
            add_cell(&sheet, &sheet.columns[i], cells[sheet.columns[i].index]);
        end_line(out);
    }
    name_left_out(&sheet, all, layout.width);
    free(cells);
    free(sheet.columns);
    buf_free(&sheet.scratch);
}
