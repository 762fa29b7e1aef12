#include "tools/svgtrace/syntax/markup.h"

#include "lib/base/message.h"
#include "lib/base/number.h"
#include "lib/io/blocks.h"
#include "lib/io/json.h"

#include <math.h>

typedef struct {
    const char *source;
    bool (*take)(void *job, const Markup *tag);
    void *job;
    bool closed;
} Reading;

/* Whether what follows a quote shows that it closes an attribute: the tag's end, or ` name="`. */
static bool closes_value(Str after)
{
    size_t at = 0;
    while (at < after.n && is_blank(after.p[at]))
        at++;
    const size_t name = at;
    while (at < after.n && (is_letter(after.p[at]) || is_digit(after.p[at]) || after.p[at] == ':' ||
                            after.p[at] == '-'))
        at++;
    const Str rest = str_from(after, at);
    if (at > name)
        return name && str_starts(rest, "=\"");
    return !rest.n || str_starts(rest, "/>") || (*rest.p == '>' && !str_starts(after, " > ")) ||
           str_starts(rest, "?>");
}

/* The length of the attribute value that `text` starts inside. */
static size_t value_length(Str text)
{
    size_t at = 0;
    while (at < text.n && !(text.p[at] == '"' && closes_value(str_from(text, at + 1))))
        at++;
    return at;
}

/* The offset of the '>' that ends the tag at the start of `text`, or at least text.n. */
static size_t tag_end(Str text)
{
    if (str_starts(text, "<!--"))
        return 4 + str_find(str_from(text, 4), "-->") + 2;
    size_t at = 1;
    for (; at < text.n && text.p[at] != '>'; at++)
        if (text.p[at] == '"' && text.p[at - 1] == '=')
            at += 1 + value_length(str_from(text, at + 1));
    return at;
}

static Markup split_tag(Str tag)
{
    if (str_skip(&tag, "!--"))
        return (Markup){.name = STR("!--"), .inside = str_trim(str_head(tag, tag.n - 2))};
    tag.n -= str_ends(tag, "/");
    const Str name = str_word(&tag);
    return (Markup){.name = name, .inside = tag};
}

static bool frame(void *job, Block *block)
{
    Reading *reading = job;
    for (block->used = 0;;) {
        const Str rest = {block->text + block->used, block->size - block->used};
        const size_t open = str_find(rest, "<");
        const size_t close = open + tag_end(str_from(rest, open));
        if (close >= rest.n)
            break;
        Markup tag = split_tag((Str){rest.p + open + 1, close - open - 1});
        tag.before = str_head(rest, open);
        tag.source = reading->source;
        tag.line = block->line + count_lines(tag.before);
        reading->closed = str_is(tag.name, "/svg") || (reading->closed && str_is(tag.name, "!--"));
        if (!reading->take(reading->job, &tag))
            return false;
        block->line += count_lines(str_head(rest, close));
        block->used += close + 1;
    }
    return !block->last || reading->closed ||
           fail_as(REASON_CUT_OFF, reading->source, block->line,
                   "there is no </svg>: the file looks cut off");
}

bool markup_read(Input *input, bool (*take)(void *job, const Markup *tag), void *job)
{
    static const Stages stages = {.frame = frame};
    Reading reading = {input->name, take, job, false};
    return blocks_run(input, &stages, &reading);
}

bool markup_is_svg(const Input *input)
{
    const Str head = str_trim(str_head(input_head(input), 4096));
    return str_starts(head, "<") && str_contains(head, "<svg");
}

static Str resolve_entities(Str text, Buf *scratch)
{
    static const char *const entities[] = {"lt;", "gt;", "amp;", "quot;", "apos;"};
    if (!str_contains(text, "&"))
        return text;
    scratch->n = 0;
    while (text.n) {
        char c = *text.p;
        text = str_from(text, 1);
        for (size_t i = 0; i < COUNT_OF(entities) && c == '&'; i++) {
            if (str_skip(&text, entities[i])) {
                c = "<>&\"'"[i];
                break;
            }
        }
        buf_char(scratch, c);
    }
    return buf_str(scratch);
}

static bool find_attribute(Str rest, const char *name, Str *value)
{
    while (rest.n) {
        const Str key = str_trim(str_cut(&rest, '='));
        if (!str_skip(&rest, "\""))
            return false;
        const size_t length = value_length(rest);
        *value = str_trim(str_head(rest, length));
        if (str_is(key, name))
            return true;
        rest = str_from(rest, length + 1);
    }
    return false;
}

bool markup_attribute(const Markup *tag, const char *name, Buf *scratch, Str *value)
{
    const bool found = find_attribute(tag->inside, name, value);
    *value = found ? resolve_entities(*value, scratch) : STR("");
    return found;
}

bool markup_number(const Markup *tag, const char *name, double *value)
{
    Str text;
    return (find_attribute(tag->inside, name, &text) && parse_double(text, value)) ||
           fail_at(tag->source, tag->line, "the %.*s has no number as its %s",
                   STR_ARG(str_excerpt(tag->name)), name);
}

bool markup_span(const char *source, uint64_t line, double start_s, double length_s,
                 int64_t *start_ns, int64_t *end_ns)
{
    const double most_s = 4e9;
    if (length_s < 0)
        return fail_at(source, line, "the event ends before it starts");
    if (!(fabs(start_s) < most_s && length_s < most_s))
        return fail_at(source, line, "the event is past what 64 bits of nanoseconds hold");
    *start_ns = llround(start_s * 1e9);
    *end_ns = *start_ns + llround(length_s * 1e9);
    return true;
}
