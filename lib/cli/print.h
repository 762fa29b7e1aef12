/* Lays a Grid out for people: as aligned text, Markdown or HTML. */
#ifndef LIB_CLI_PRINT_H
#define LIB_CLI_PRINT_H

#include "lib/cli/grid.h"

typedef enum { STYLE_TEXT, STYLE_MARKDOWN, STYLE_HTML } Style;

/* The style that a --format names; text for NULL and any other. */
Style style_of(const char *format);

typedef struct {
    Style style;
    size_t width;         /* text fits this many terminal cells; 0 for no limit */
    size_t hidden;        /* leading columns that are not shown */
    bool keep_empty;      /* show columns that are empty in every row */
    bool hoist_constants; /* text: print columns that never vary once, above the table */
    bool rows_only;       /* Markdown: this continues a table */
} Layout;

void print_grid(Buf *out, const Grid *grid, Layout layout);

/* Appends `text` escaped for `style`. */
void print_escaped(Buf *out, Str text, Style style);
/* Appends escaped words as lines of at most `width` cells. The first line starts with `lead`, and
 * the others are indented as far. */
void print_wrapped(Buf *out, const char *lead, Str text, size_t width);

/* What stands before and after the content of a self-contained HTML page. The content starts on
 * the line after "<main>" and ends before the line "</main>". */
void print_page_start(Buf *out, Str title);
void print_page_end(Buf *out);

#endif
