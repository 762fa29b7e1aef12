/* Sheet: feeds a Stream from a table that is not delimited text, one cell at a time.
 * Start from {.stream, .source}; the first row is the header. Cells are copied. */
#ifndef LOOPFILT_SHEET_H
#define LOOPFILT_SHEET_H

#include "tools/loopfilt/stream.h"

typedef struct {
    Stream *stream;
    const char *source;
    bool has_header;
    Header header;
    size_t cells; /* of the row in hand */
    /* The rest is private. */
    Binding binding;
    Buf text;
    uint32_t *starts;
    size_t capacity;
} Sheet;

void sheet_cell(Sheet *sheet, Str cell);
/* Makes `header` from the cells so far, in place of any earlier one. False if they cannot be one.
 * Bind it before adding a row. */
bool sheet_header(Sheet *sheet, uint64_t line);
bool sheet_bind(Sheet *sheet, const Dialect *dialect);
/* Converts the cells so far as a row. */
bool sheet_row(Sheet *sheet, uint64_t line);
void sheet_free(Sheet *sheet);

#endif
