/* MAQAO's loops_index.html and expert_summary.html. A cell that is too long for the page has its
 * full text in a tooltip: a title attribute, or an index into the script array tooltips_texts. */
#include "lib/io/tags.h"
#include "tools/loopfilt/feed.h"
#include "tools/loopfilt/formats/maqao.h"

enum { PAGE_LIMIT = 100 * 1024 * 1024, NO_CELL = -1 };

typedef struct {
    Feed feed;
    Str *tooltips;
    size_t tooltip_count, tooltip_capacity;
    const char *counted; /* lines have been counted up to here */
    uint64_t line, row_line;
    bool in_table, found, in_cell, heading;
    int location; /* the column whose tooltip is passed on */
    Buf cell, ranges, unescaped;
    Str tooltip;
    bool tooltip_in_script; /* so it still has its backslashes */
} Page;

static bool recognise(Str text)
{
    const Str head = str_trim(text);
    return str_starts(head, "<") &&
           (str_contains(head, "Loop id</th>") || str_contains(head, "(% app. time)</th>"));
}

/* Notes the array's single-quoted strings, with their backslashes still in. Of pages that were
 * joined with cat, each has its own. */
static void find_tooltips(Page *page, Str text)
{
    page->tooltip_count = 0;
    text = str_head(text, str_find(text, "</html>"));
    text = str_from(text, str_find(text, "var tooltips_texts"));
    str_cut(&text, '[');
    for (text = str_trim(text); str_skip(&text, "'"); text = str_trim(text)) {
        size_t end = 0;
        while (end < text.n && text.p[end] != '\'')
            end += text.p[end] == '\\' ? 2 : 1;
        RESERVE(page->tooltips, page->tooltip_capacity, page->tooltip_count + 1);
        page->tooltips[page->tooltip_count++] = str_head(text, end);
        text = str_trim(str_from(text, end + 1));
        str_skip(&text, ",");
    }
}

static void note_tooltip(Page *page, const MarkupTag *tag)
{
    int64_t id;
    Str number;
    page->tooltip_in_script = tag_attribute(tag, "tooltip_id", &number) &&
                              parse_int64(number, &id) && (uint64_t)id < page->tooltip_count;
    if (page->tooltip_in_script)
        page->tooltip = page->tooltips[id];
    else
        tag_attribute(tag, "title", &page->tooltip);
}

static Str tooltip_text(Page *page)
{
    return page->tooltip_in_script ? extra_unescape(page->tooltip, &page->unescaped)
                                   : page->tooltip;
}

/* "/src/a.c: 1-2<br>/src/b.h: 7-7<br>" becomes "/src/a.c:1-2,/src/b.h:7-7". */
static void note_ranges(Page *page)
{
    for (Str rest = tooltip_text(page); rest.n;) {
        const Str range = str_head(rest, str_find(rest, "<br>"));
        const size_t colon = str_find(range, ": ");
        rest = str_from(rest, range.n + strlen("<br>"));
        buf_put(&page->ranges, page->ranges.n ? "," : "");
        tag_decode(&page->ranges, str_head(range, colon + 1), true);
        tag_decode(&page->ranges, str_from(range, colon + 2), true);
    }
}

static void end_cell(Page *page)
{
    if (!page->in_cell)
        return;
    const Str shown = str_trim(buf_str(&page->cell));
    if (page->in_table && (int)page->feed.cells == page->location) {
        note_ranges(page);
    } else if (page->in_table && page->tooltip.n && str_ends(shown, "...")) {
        page->cell.n = 0;
        tag_decode(&page->cell, tooltip_text(page), true);
    }
    if (!page->in_table && str_is(shown, "Source Location"))
        page->location = (int)page->feed.cells;
    feed_cell(&page->feed, str_trim(buf_str(&page->cell)));
    page->in_cell = false;
}

static void start_cell(Page *page, bool heading)
{
    end_cell(page);
    page->in_cell = true;
    page->heading = heading;
    page->cell.n = 0;
    page->tooltip = STR("");
}

static bool read_header(Page *page)
{
    Feed *feed = &page->feed;
    const bool expert = page->location > 1; /* it lists the ranges in the cell itself */
    if (expert)
        page->location = NO_CELL;
    if (page->location != NO_CELL)
        feed_cell(feed, STR(SOURCE_RANGES));
    const ProfileFormat *format =
        feed_header(feed, page->row_line) ? format_of_header(&feed->header) : NULL;
    page->in_table = format == &maqao_index || format == &maqao_expert;
    page->found |= page->in_table;
    return !page->in_table || feed_bind(feed, format, NEW_PROFILE);
}

static bool end_row(Page *page)
{
    Feed *feed = &page->feed;
    bool ok = true;
    end_cell(page);
    if (feed->cells && page->in_table) {
        if (page->location != NO_CELL)
            feed_cell(feed, buf_str(&page->ranges));
        ok = feed_row(feed, page->row_line);
    } else if (feed->cells && page->heading) {
        ok = read_header(page);
    }
    if (!page->in_table)
        page->location = NO_CELL;
    feed->cells = page->ranges.n = 0;
    return ok;
}

static uint64_t line_at(Page *page, const char *at)
{
    page->line += count_lines((Str){page->counted, (size_t)(at - page->counted)});
    page->counted = at;
    return page->line;
}

/* MAQAO writes a cell on one line, and an editor that folds it indents the rest. */
static bool is_torn(Str text)
{
    while (text.n && is_blank(*text.p))
        text = str_from(text, 1);
    const Str rest = str_from(text, str_find(text, "\n"));
    return rest.n && !str_starts(rest, "\n  ") && !str_starts(rest, "\n\t");
}

static bool read_tag(Page *page, const MarkupTag *tag)
{
    const Str name = tag->name;
    if (page->feed.cells && page->feed.text.n > LINE_LIMIT)
        return fail_long_line(page->feed.source, page->row_line);
    if (page->in_cell && (page->in_table || page->heading) && is_torn(tag->before))
        return fail_at(page->feed.source, line_at(page, name.p),
                       "a line ends inside a cell: copy the page again");
    if (page->in_cell)
        tag_decode(&page->cell, tag->before, true);
    if (str_is(name, "td") || str_is(name, "th")) {
        start_cell(page, str_is(name, "th"));
    } else if (str_is(name, "/td") || str_is(name, "/th")) {
        end_cell(page);
    } else if (str_is(name, "span") && page->in_cell && page->in_table) {
        note_tooltip(page, tag);
    } else if (str_is(name, "tr") || str_is(name, "/tr") || str_is(name, "/table")) {
        if (!end_row(page))
            return false;
        page->row_line = line_at(page, name.p);
        page->in_table &= !str_is(name, "/table");
    }
    return true;
}

/* After a page's end. Another table there would be lost. */
static bool check_no_text(Page *page, Str text)
{
    text = str_trim(text);
    str_skip(&text, "\xef\xbb\xbf");
    return !text.n ||
           fail_at(page->feed.source, line_at(page, text.p),
                   "there is text after the end of the page: give other tables as separate files");
}

static bool read_tags(Page *page, Str text)
{
    const char *const end = text.p + text.n;
    bool in_document = false, after_document = false;
    MarkupTag tag;
    find_tooltips(page, text);
    while (tag_next(&text, QUOTES_ESCAPED, &tag)) {
        if ((after_document && !check_no_text(page, tag.before)) || !read_tag(page, &tag))
            return false;
        if (str_among(tag.name, "script style"))
            text =
                str_from(text, str_find(text, str_is(tag.name, "script") ? "</script" : "</style"));
        const bool opens = str_is(tag.name, "html");
        if (opens && after_document)
            find_tooltips(page, text);
        if (opens || str_is(tag.name, "/html")) {
            in_document = opens;
            after_document = !opens;
        }
    }
    if (page->in_table || in_document)
        return fail_as(REASON_CUT_OFF, page->feed.source, line_at(page, end),
                       "the page is cut off: copy it again");
    if (!page->found)
        return fail_no_loop_table(page->feed.source, "this MAQAO page");
    return !after_document || check_no_text(page, tag.before);
}

static bool read_page(Input *input, Stream *stream)
{
    Str text;
    if (!input_all(input, PAGE_LIMIT, &text))
        return false;
    Page page = {.feed = {.stream = stream, .source = input->name},
                 .counted = text.p,
                 .line = 1,
                 .location = NO_CELL};
    const bool ok = read_tags(&page, text);
    feed_free(&page.feed);
    free(page.tooltips);
    buf_free(&page.cell);
    buf_free(&page.ranges);
    buf_free(&page.unescaped);
    return ok;
}

const ProfileFormat maqao_html = {.name = "maqao-html", .recognise = recognise, .read = read_page};
