#include "lib/base/escape.h"
#include "lib/cli/survey.h"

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
