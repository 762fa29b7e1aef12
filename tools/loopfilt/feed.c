#include "tools/loopfilt/feed.h"

void feed_cell(Feed *feed, Str cell)
{
    if (!feed->cells)
        feed->text.n = 0;
    RESERVE(feed->starts, feed->capacity, feed->cells + 2);
    feed->starts[feed->cells++] = (uint32_t)feed->text.n;
    buf_add(&feed->text, cell);
    buf_char(&feed->text, ',');
    feed->starts[feed->cells] = (uint32_t)feed->text.n;
}

bool feed_header(Feed *feed, uint64_t line)
{
    const size_t count = feed->cells;
    feed->cells = 0;
    header_free(&feed->header);
    if (count > COLUMN_LIMIT)
        return false;
    Str *titles = allocate(count, sizeof *titles);
    for (size_t i = 0; i < count; i++)
        titles[i] = csv_raw(feed->text.p, feed->starts, i);
    Buf record = {0};
    csv_write(&record, titles, count);
    const bool parsed = header_parse(&feed->header, str_trim(buf_str(&record)), ',');
    feed->header.source = feed->source;
    feed->header.line = line;
    feed->header.binding = &feed->table;
    buf_free(&record);
    free(titles);
    return parsed;
}

bool feed_bind(Feed *feed, const ProfileFormat *format, Sequel sequel)
{
    if (sequel == NEW_PROFILE || !feed->profiles) {
        feed->profiles++;
        feed->profile_line = feed->header.line;
    }
    feed->header.number = feed->profiles - 1;
    feed->header.line = feed->profile_line;
    return stream_bind(feed->stream, format, &feed->header);
}

bool feed_row(Feed *feed, uint64_t line)
{
    const size_t cells = feed->cells;
    feed->cells = 0;
    if (cells != feed->header.names.count)
        return fail_at(feed->source, line, "the row has %zu cells, but the header has %zu", cells,
                       feed->header.names.count);
    const Row row = {&feed->header, feed->text.p, feed->starts, line};
    const bool ok = stream_convert(feed->stream, &row, 1, 0);
    stream_commit(feed->stream, 0);
    return ok;
}

void feed_free(Feed *feed)
{
    header_free(&feed->header);
    buf_free(&feed->text);
    free(feed->starts);
}

Ruler ruler_of(Str rule, char mark)
{
    Ruler ruler = {0};
    for (size_t at = 0; at < rule.n && ruler.count < RULER_COLUMNS; at++)
        if (rule.p[at] == mark && (at == 0 || rule.p[at - 1] == ' '))
            ruler.starts[ruler.count++] = at;
    ruler.starts[0] = 0;
    return ruler;
}

Str ruler_cell(const Ruler *ruler, Str line, size_t column)
{
    const size_t end = column + 1 < ruler->count ? ruler->starts[column + 1] : line.n;
    return str_trim(str_from(str_head(line, end), ruler->starts[column]));
}

bool feed_ruled(Feed *feed, const Ruler *ruler, Str line, uint64_t number)
{
    for (size_t i = 0; i < ruler->count; i++) {
        const size_t start = ruler->starts[i];
        if (i && (start >= line.n ? i == 1 : line.p[start - 1] != ' '))
            return fail_at(feed->source, number,
                           "the row does not line up with the titles above it");
        feed_cell(feed, ruler_cell(ruler, line, i));
    }
    return true;
}

bool fail_cut_row(const Input *input)
{
    return fail_as(REASON_CUT_OFF, input->name, input->line,
                   "the last row is incomplete: the file looks cut off");
}
