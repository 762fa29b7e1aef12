/* Reads the SVG that tracers write, tag by tag. */
#include "tools/svgtrace/formats/all.h"

typedef struct {
    const char *source;
    bool (*take)(void *job, const Markup *markup);
    void *job;
    bool closed;
} Scan;

/* A tag breaks its line only after an attribute, and lies neither in text nor in a comment, unless
 * another program printed into the file. */
static bool is_damaged(const MarkupTag *tag)
{
    if (str_contains(tag->before, "\"/>") ||
        (*tag->name.p == '!' && str_contains(tag->inside, "\n<")))
        return true;
    for (Str rest = tag->inside; *tag->name.p != '!' && str_contains(rest, "\n");) {
        const Str line = str_trim(str_line(&rest));
        if (line.n && !str_ends(line, "\"") && !str_ends(line, "'"))
            return true;
    }
    return false;
}

static bool frame(void *job, Block *block)
{
    Scan *scan = job;
    Str rest = {block->text, block->size};
    Markup markup = {.source = scan->source};
    for (const char *from = rest.p; tag_next(&rest, QUOTES_RAW, &markup.tag); from = rest.p) {
        const Str name = markup.tag.name;
        markup.line = block->line + count_lines(markup.tag.before);
        scan->closed = str_is(name, "/svg") || (scan->closed && str_is(name, "!--"));
        if (is_damaged(&markup.tag))
            return fail_at(scan->source, markup.line,
                           "a tag holds text that is no attribute: the file may be damaged");
        if (!scan->take(scan->job, &markup))
            return false;
        block->line += count_lines((Str){from, (size_t)(rest.p - from)});
    }
    block->used = block->size - rest.n;
    return !block->last || scan->closed ||
           fail_as(REASON_CUT_OFF, scan->source, block->line,
                   "there is no </svg>: the file looks cut off");
}

bool markup_read(Input *input, bool (*take)(void *job, const Markup *markup), void *job)
{
    static const Stages stages = {.frame = frame};
    Scan scan = {input->name, take, job, false};
    return blocks_run(input, &stages, &scan);
}

bool markup_is_svg(const Input *input)
{
    const Str head = str_trim(str_head(input_head(input), 4096));
    return str_starts(head, "<") && str_contains(head, "<svg");
}

bool markup_attribute(const Markup *markup, const char *name, Buf *out)
{
    Str value;
    const bool found = tag_attribute(&markup->tag, name, &value);
    tag_decode(out, str_trim(value), false);
    return found;
}

bool markup_number(const Markup *markup, const char *name, double *value)
{
    Str text;
    return (tag_attribute(&markup->tag, name, &text) && parse_double(str_trim(text), value)) ||
           fail_at(markup->source, markup->line, "the %.*s has no number as its %s",
                   STR_ARG(str_excerpt(markup->tag.name)), name);
}

bool markup_deliver(Intake *intake, Span *span, uint64_t line, double start_s, double length_s)
{
    const double most_s = 4e9;
    if (length_s >= 0 && fabs(start_s) < most_s && length_s < most_s) {
        span->start_ns = llround(start_s * 1e9);
        span->end_ns = span->start_ns + llround(length_s * 1e9);
        intake_add(intake, 0, span);
    } else {
        left_out_add(intake_left_out(intake, 0), length_s < 0 ? FAULT_BACKWARDS : FAULT_TOO_LATE, 1,
                     line);
    }
    return intake_commit(intake, 0);
}
