#include "tools/svgtrace/draw/stylesheet.h"

#include "lib/base/message.h"
#include "lib/base/number.h"

enum { STYLESHEET_LIMIT = 1 << 20 };

typedef struct {
    Stylesheet *sheet;
    const char *source;
    uint64_t line;
} Reading;

/* Copies `text`, with spaces for the insides of comments and strings. Line ends stay. */
static void blank_comments(Buf *out, Str text)
{
    while (text.n) {
        const char c = *text.p;
        const char *closer = str_starts(text, "/*") ? "*/" : c == '"' ? "\"" : NULL;
        size_t length = closer ? strlen(closer) : 1;
        if (closer)
            length += str_find(str_from(text, length), closer) + length;
        for (size_t i = 0; i < length && i < text.n; i++)
            buf_char(out, (char)(closer && text.p[i] != '\n' ? ' ' : text.p[i]));
        text = str_from(text, length);
    }
}

static bool is_name_byte(char c)
{
    return is_letter(c) || is_digit(c) || c == '_' || c == '-' || c & 0x80;
}

/* The last word. A copy from a web page has line numbers and bars before its first selector. */
static Str subject_of(Str selector)
{
    selector = str_trim(selector);
    size_t start = selector.n;
    while (start && (is_name_byte(selector.p[start - 1]) || selector.p[start - 1] == '.'))
        start--;
    return start && selector.p[start - 1] == ':' ? STR("") : str_from(selector, start);
}

/* The last value given to `property`, or nothing. */
static Str declared(Str block, const char *property)
{
    Str found = STR("");
    while (block.n) {
        Str declaration = str_cut(&block, ';');
        if (str_is_fold(str_trim(str_cut(&declaration, ':')), property))
            found = str_trim(str_cut(&declaration, '!'));
    }
    return found;
}

static void set_outline(Stylesheet *sheet, Str block)
{
    Str width = declared(block, "stroke-width");
    width.n -= str_ends(width, "px") ? 2 : 0;
    if (!parse_double(width, &sheet->outline_width) || sheet->outline_width > 100)
        sheet->outline_width = 1;
    sheet->outlined =
        css_colour(declared(block, "stroke"), &sheet->outline) && sheet->outline_width > 0;
}

static void take_rule(const Reading *reading, Str selectors, Str block)
{
    Stylesheet *sheet = reading->sheet;
    const Str fill = declared(block, "fill");
    Colour colour;
    const bool coloured = css_colour(fill.n ? fill : declared(block, "background"), &colour);
    bool outlined = false, warned = false;
    while (selectors.n) {
        Str class = subject_of(str_cut(&selectors, ','));
        const Str element = str_cut(&class, '.');
        outlined |= str_is(element, "rect") && !class.n;
        if (!class.n || (element.n && !str_is(element, "rect")))
            continue;
        if (coloured) {
            sheet->fills.size = sizeof colour;
            *(Colour *)groups_at(&sheet->fills, class) = colour;
        } else if (fill.n && !warned) {
            warn_at(reading->source, reading->line,
                    "'%.*s' is not a plain colour, so .%.*s keeps its usual one",
                    STR_ARG(str_excerpt(fill)), STR_ARG(str_excerpt(class)));
            warned = true;
        }
    }
    if (outlined)
        set_outline(sheet, block);
}

/* Rules nested in @media and the like are passed over. */
static bool take_rules(Reading *reading, Str text)
{
    size_t start = 0, open = 0, depth = 0;
    bool nested = false;
    for (size_t at = 0; at < text.n; at++) {
        reading->line += text.p[at] == '\n';
        if (text.p[at] == '{') {
            nested = depth++ > 0;
            open = nested ? open : at;
        } else if (text.p[at] == '}' && depth && !--depth) {
            if (!nested)
                take_rule(reading, (Str){text.p + start, open - start},
                          (Str){text.p + open + 1, at - open - 1});
            start = at + 1;
        }
    }
    return !depth || fail_as(REASON_CUT_OFF, reading->source, reading->line,
                             "a { is never closed: the file may be cut off");
}

bool stylesheet_read(Stylesheet *sheet, Input *input)
{
    Str text;
    if (!input_all(input, STYLESHEET_LIMIT, &text))
        return false;
    Buf plain = {0};
    blank_comments(&plain, text);
    Reading reading = {sheet, input->name, 1};
    const bool ok = take_rules(&reading, buf_str(&plain));
    buf_free(&plain);
    return ok && (groups_count(&sheet->fills) || sheet->outlined ||
                  fail_at(input->name, 0,
                          "colours no class: expected rules such as "
                          ".gemm { fill: #1f6600; }"));
}

static bool given_colour(const Stylesheet *sheet, Str class, Colour *colour)
{
    /* A selector cannot hold the colons of "task::panel". SLATE writes underscores for them. */
    char selector[128];
    const Str start = str_head(class, sizeof selector);
    for (size_t i = 0; i < start.n; i++)
        selector[i] = (char)(is_name_byte(start.p[i]) ? start.p[i] : '_');
    const Colour *fill = groups_find(&sheet->fills, (Str){selector, start.n});
    if (!fill)
        return magma_colour(class, colour);
    *colour = *fill;
    return true;
}

static int by_name(const void *a, const void *b)
{
    return str_compare(**(const Str *const *)a, **(const Str *const *)b);
}

void stylesheet_paint(const Stylesheet *sheet, const Str *classes, size_t count, size_t prominent,
                      Colour *colours)
{
    Colour *taken = allocate(prominent, sizeof *taken);
    const Str **waiting = allocate(prominent, sizeof(Str *));
    size_t taken_count = 0, waiting_count = 0;
    for (size_t i = 0; i < count; i++) {
        const bool given = given_colour(sheet, classes[i], &colours[i]);
        if (given && i < prominent)
            taken[taken_count++] = colours[i];
        else if (i < prominent)
            waiting[waiting_count++] = &classes[i];
        else if (!given)
            colours[i] = colour_for_name(classes[i], NULL, 0);
    }
    /* By name, so that the same classes get the same colours however their times change. */
    qsort(waiting, waiting_count, sizeof(Str *), by_name);
    for (size_t i = 0; i < waiting_count; i++, taken_count++)
        taken[taken_count] = colours[waiting[i] - classes] =
            colour_for_name(*waiting[i], taken, taken_count);
    free(waiting);
    free(taken);
}
