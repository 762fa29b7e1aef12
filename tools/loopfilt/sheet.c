#include "tools/loopfilt/sheet.h"

#include "tools/loopfilt/convert.h"

void sheet_cell(Sheet *sheet, Str cell)
{
    if (!sheet->cells)
        sheet->text.n = 0;
    RESERVE(sheet->starts, sheet->capacity, sheet->cells + 2);
    sheet->starts[sheet->cells++] = (uint32_t)sheet->text.n;
    buf_add(&sheet->text, cell);
    buf_char(&sheet->text, ',');
    sheet->starts[sheet->cells] = (uint32_t)sheet->text.n;
}

bool sheet_header(Sheet *sheet, uint64_t line)
{
    const size_t count = sheet->cells;
    sheet->cells = 0;
    if (sheet->has_header)
        header_free(&sheet->header);
    sheet->has_header = false;
    if (count > COLUMN_LIMIT)
        return false;
    Str *titles = allocate(count, sizeof *titles);
    for (size_t i = 0; i < count; i++)
        titles[i] = csv_raw(sheet->text.p, sheet->starts, i);
    Buf record = {0};
    csv_write(&record, titles, count);
    sheet->has_header = header_parse(&sheet->header, str_trim(buf_str(&record)), ',');
    sheet->header.source = sheet->source;
    sheet->header.line = line;
    sheet->header.binding = &sheet->binding;
    buf_free(&record);
    free(titles);
    return sheet->has_header;
}

bool sheet_bind(Sheet *sheet, const Dialect *dialect)
{
    return stream_bind(sheet->stream, dialect, &sheet->header);
}

bool sheet_row(Sheet *sheet, uint64_t line)
{
    const size_t cells = sheet->cells;
    sheet->cells = 0;
    if (cells != sheet->header.names.count)
        return fail_at(sheet->source, line, "the row has %zu cells, but the header has %zu", cells,
                       sheet->header.names.count);
    const Row row = {&sheet->header, sheet->text.p, sheet->starts, line};
    const bool ok = convert_rows(sheet->stream, &row, 1, 0);
    stream_commit(sheet->stream, 0);
    return ok;
}

void sheet_free(Sheet *sheet)
{
    if (sheet->has_header)
        header_free(&sheet->header);
    buf_free(&sheet->text);
    free(sheet->starts);
}
