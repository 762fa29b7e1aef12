#include "lib/cli/print.h"

#include "lib/base/escape.h"
#include "lib/csv/vocabulary.h"

typedef struct {
    size_t index; /* in the grid */
    Str name, first_cell;
    size_t width; /* of the widest cell, as a terminal shows it */
    bool numeric, constant;
} Surveyed;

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

/* Escapes `*cell` for a terminal, perhaps into `scratch`, and returns its width there. */
static size_t show_cell(Str *cell, Buf *scratch)
{
    if (is_printable_ascii(*cell))
        return cell->n;
    scratch->n = 0;
    escape_terminal(scratch, *cell);
    *cell = buf_str(scratch);
    return text_width(*cell);
}

/* The columns that `layout` shows, in a new array that the caller frees. */
static Surveyed *survey_columns(const Grid *grid, Layout layout, size_t *count)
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

enum { GAP = 2, COMFORTABLE_TEXT = 28, LEAST_TEXT = 18, MOST_TEXT = 100, MOST_TITLE_LINES = 3 };

typedef struct {
    Buf *out;
    Surveyed *columns;
    size_t count;
    Buf scratch;
} TextTable;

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

static size_t total_width(const TextTable *table, size_t text_limit, size_t lines)
{
    size_t total = 0;
    for (size_t i = 0; i < table->count; i++)
        total += column_width(&table->columns[i], text_limit, lines) + (i ? GAP : 0);
    return total;
}

/* Sets each column's final width, and lowers table->count to those that fit. */
static void fit_columns(TextTable *table, size_t window)
{
    size_t lines = 1, text_limit = window ? window : SIZE_MAX;
    if (window && total_width(table, text_limit, lines) > window) {
        lines = MOST_TITLE_LINES;
        text_limit =
            total_width(table, LEAST_TEXT, lines) <= window ? LEAST_TEXT : COMFORTABLE_TEXT;
        size_t used = 0, fitting = 0;
        for (; fitting < table->count; fitting++) {
            used += column_width(&table->columns[fitting], text_limit, lines) + GAP;
            if (fitting && used > window + GAP)
                break;
        }
        table->count = fitting;
        while (text_limit < window && total_width(table, text_limit + 1, lines) <= window)
            text_limit++;
    }
    for (size_t i = 0; i < table->count; i++)
        table->columns[i].width = column_width(&table->columns[i], text_limit, lines);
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

static void add_cell(TextTable *table, const Surveyed *column, Str cell)
{
    const size_t width = show_cell(&cell, &table->scratch);
    if (width > column->width) {
        add_shortened(table->out, cell, column->width);
        buf_repeat(table->out, ' ', GAP);
        return;
    }
    const size_t padding = column->width - width, size = cell.n + padding + GAP;
    char *start = memset(buf_room(table->out, size), ' ', size);
    copy_text(start + (column->numeric ? padding : 0), cell);
    table->out->n += size;
}

static void end_line(Buf *out)
{
    while (out->n && out->p[out->n - 1] == ' ')
        out->n--;
    buf_char(out, '\n');
}

static void add_titles(TextTable *table)
{
    size_t lines = 1;
    for (size_t i = 0; i < table->count; i++) {
        const size_t own = title_lines(table->columns[i].name, table->columns[i].width);
        lines = larger(lines, own > MOST_TITLE_LINES ? 1 : own);
    }
    for (size_t left = lines; left > 0; left--) {
        for (size_t i = 0; i < table->count; i++) {
            Surveyed *column = &table->columns[i];
            const size_t own = title_lines(column->name, column->width);
            if (own > MOST_TITLE_LINES)
                add_cell(table, column, left == 1 ? column->name : STR(""));
            else
                add_cell(table, column,
                         own == left ? take_title_line(&column->name, column->width) : STR(""));
        }
        end_line(table->out);
    }
    for (size_t i = 0; i < table->count; i++) {
        buf_repeat(table->out, '-', table->columns[i].width);
        buf_repeat(table->out, ' ', GAP);
    }
    end_line(table->out);
}

/* Prints the constant columns as "name: value", and takes them out of the table. */
static void hoist_constants(TextTable *table, size_t window)
{
    size_t kept = 0, used = 0;
    for (size_t i = 0; i < table->count; i++) {
        const Surveyed column = table->columns[i];
        if (!column.constant) {
            table->columns[kept++] = column;
            continue;
        }
        const size_t width = text_width(column.name) + 2 + column.width;
        if (used && used + width > (window ? window : MOST_TEXT)) {
            end_line(table->out);
            used = 0;
        }
        escape_terminal(table->out, column.name);
        buf_put(table->out, ": ");
        escape_terminal(table->out, column.first_cell);
        buf_put(table->out, "   ");
        used += width + 3;
    }
    if (used)
        end_line(table->out);
    if (used && kept)
        buf_char(table->out, '\n');
    table->count = kept;
}

static bool any_varies(const TextTable *table)
{
    for (size_t i = 0; i < table->count; i++)
        if (!table->columns[i].constant)
            return true;
    return false;
}

static void name_left_out(TextTable *table, size_t all, size_t window)
{
    Buf note = {0};
    for (size_t i = table->count; i < all; i++) {
        buf_put(&note,
                i == table->count ? "Too wide to show (use --columns or --format csv): " : ", ");
        buf_add(&note, table->columns[i].name);
    }
    if (note.n)
        print_wrapped(table->out, "", buf_str(&note), window);
    buf_free(&note);
}

/* To fit a window it folds titles, then shortens long text, and last leaves out columns from the
 * right, saying which. */
static void print_aligned(Buf *out, const Grid *grid, Layout layout)
{
    TextTable table = {.out = out};
    table.columns = survey_columns(grid, layout, &table.count);
    if (layout.hoist_constants && (grid->rows == 1 || any_varies(&table)))
        hoist_constants(&table, layout.width);
    const size_t all = table.count;
    fit_columns(&table, layout.width);
    if (all)
        add_titles(&table);
    Str *cells = allocate(grid->names.count, sizeof *cells);
    for (size_t row = 0; all && row < grid->rows; row++) {
        grid_row(grid, row, cells);
        for (size_t i = 0; i < table.count; i++)
            add_cell(&table, &table.columns[i], cells[table.columns[i].index]);
        end_line(out);
    }
    name_left_out(&table, all, layout.width);
    free(cells);
    free(table.columns);
    buf_free(&table.scratch);
}

static const unsigned char page_style[] = {
#include "lib/cli/page.css.inc"
};

/* How a markup language spells a table. Pairs are for text and for figures. */
typedef struct {
    const char *start, *body, *end;
    const char *row, *row_end;
    const char *title[2], *title_end;
    const char *cell[2], *cell_end;
    const char *rule[2];
} Markup;

static const Markup markdown = {"",         "",   "",         "|",  "\n",
                                {" ", " "}, " |", {" ", " "}, " |", {"---|", "---:|"}};
static const Markup html = {"<div class=\"table\"><table>\n<thead>",
                            "</thead><tbody>\n",
                            "</tbody></table></div>\n",
                            "<tr>",
                            "</tr>\n",
                            {"<th>", "<th class=\"n\">"},
                            "</th>",
                            {"<td>", "<td class=\"n\">"},
                            "</td>",
                            {NULL, NULL}};

Style style_of(const char *format)
{
    const Str name = str_of(format ? format : "");
    return str_is(name, "markdown") ? STYLE_MARKDOWN
           : str_is(name, "html")   ? STYLE_HTML
                                    : STYLE_TEXT;
}

void print_escaped(Buf *out, Str text, Style style)
{
    static void (*const escapes[])(Buf *, Str) = {escape_terminal, escape_markdown, escape_xml};
    escapes[style](out, text);
}

static void print_titles(Buf *out, const Surveyed *columns, size_t count, const Markup *markup,
                         Style style)
{
    buf_printf(out, "%s%s", markup->start, markup->row);
    for (size_t i = 0; i < count; i++) {
        buf_put(out, markup->title[columns[i].numeric]);
        print_escaped(out, columns[i].name, style);
        buf_put(out, markup->title_end);
    }
    buf_put(out, markup->row_end);
    if (markup->rule[0]) {
        buf_put(out, markup->row);
        for (size_t i = 0; i < count; i++)
            buf_put(out, markup->rule[columns[i].numeric]);
        buf_put(out, markup->row_end);
    }
    buf_put(out, markup->body);
}

static void print_marked_up(Buf *out, const Grid *grid, Layout layout, const Markup *markup)
{
    size_t count;
    Surveyed *columns = survey_columns(grid, layout, &count);
    Str *cells = allocate(grid->names.count, sizeof *cells);
    if (!layout.rows_only)
        print_titles(out, columns, count, markup, layout.style);
    for (size_t row = 0; row < grid->rows; row++) {
        grid_row(grid, row, cells);
        buf_put(out, markup->row);
        for (size_t i = 0; i < count; i++) {
            buf_put(out, markup->cell[columns[i].numeric]);
            print_escaped(out, cells[columns[i].index], layout.style);
            buf_put(out, markup->cell_end);
        }
        buf_put(out, markup->row_end);
    }
    buf_put(out, markup->end);
    free(cells);
    free(columns);
}

void print_grid(Buf *out, const Grid *grid, Layout layout)
{
    if (layout.style == STYLE_TEXT)
        print_aligned(out, grid, layout);
    else
        print_marked_up(out, grid, layout, layout.style == STYLE_HTML ? &html : &markdown);
}

void print_wrapped(Buf *out, const char *lead, Str text, size_t width)
{
    const size_t indent = strlen(lead);
    size_t used = indent;
    buf_put(out, lead);
    for (Str word = str_word(&text); word.n; word = str_word(&text)) {
        if (used > indent && used + 1 + text_width(word) > width) {
            buf_char(out, '\n');
            buf_repeat(out, ' ', indent);
            used = indent;
        }
        buf_repeat(out, ' ', used > indent);
        escape_terminal(out, word);
        used += (used > indent) + text_width(word);
    }
    buf_char(out, '\n');
}

void print_page_start(Buf *out, Str title)
{
    buf_put(out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>");
    escape_xml(out, title);
    buf_put(out, "</title>\n<style>\n");
    buf_add(out, (Str){(const char *)page_style, sizeof page_style});
    buf_put(out, "</style>\n</head>\n<body>\n<main>\n");
}

void print_page_end(Buf *out)
{
    buf_put(out, "</main>\n</body>\n</html>\n");
}
