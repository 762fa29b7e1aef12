/* The SVG that SLATE's tracer writes. A comment gives the scale, a "data" comment opens each rank,
 * and a rect's y tells its thread. */
#include "tools/svgtrace/formats/all.h"

typedef struct {
    Intake *intake;
    double pixels_per_second, pixels_per_thread;
    size_t ranks;
    double top, y; /* of this rank's thread 0, which comes first, and of `lane`; NaN at first */
    Buf lane, label;
} Drawing;

static bool recognise(Input *input)
{
    return markup_is_svg(input) && str_contains(str_head(input_head(input), 4096), "<!-- hscale ");
}

static bool take_comment(Drawing *drawing, const Markup *markup)
{
    Str words = markup->tag.inside;
    if (str_is(words, "data")) {
        drawing->ranks++;
        drawing->top = drawing->y = NAN;
    }
    if (!str_skip(&words, "hscale "))
        return true;
    const Str horizontal = str_cut(&words, ',');
    str_word(&words);
    return (parse_double(str_trim(horizontal), &drawing->pixels_per_second) &&
            parse_double(str_word(&words), &drawing->pixels_per_thread) &&
            drawing->pixels_per_second > 0 && drawing->pixels_per_thread > 0) ||
           fail_at(markup->source, markup->line, "hscale and vscale must be numbers above zero");
}

/* A label is the name, a space and an index. */
static Str without_index(Str label)
{
    const char *space = memrchr(label.p, ' ', label.n);
    const size_t length = space ? (size_t)(space - label.p) : 0;
    int64_t index;
    return space && parse_int64(str_from(label, length + 1), &index) ? str_head(label, length)
                                                                     : label;
}

static bool take_bar(Drawing *drawing, const Markup *markup, Str label)
{
    double x, y, width;
    Span span = {.name = without_index(label), .class = STR(""), .detail = STR("")};
    if (!markup_number(markup, "x", &x) || !markup_number(markup, "y", &y) ||
        !markup_number(markup, "width", &width))
        return false;
    if (y != drawing->y) {
        drawing->top = isnan(drawing->top) ? y : drawing->top;
        drawing->y = y;
        drawing->lane.n = 0;
        buf_printf(&drawing->lane, "Rank %zu thread %.0f", drawing->ranks - 1,
                   (y - drawing->top) / drawing->pixels_per_thread);
    }
    span.lane = buf_str(&drawing->lane);
    return markup_deliver(drawing->intake, &span, markup->line, x / drawing->pixels_per_second,
                          width / drawing->pixels_per_second);
}

static bool take(void *job, const Markup *markup)
{
    Drawing *drawing = job;
    drawing->label.n = 0;
    if (str_is(markup->tag.name, "!--"))
        return take_comment(drawing, markup);
    if (!str_is(markup->tag.name, "rect") ||
        !markup_attribute(markup, "inkscape:label", &drawing->label))
        return true;
    if (!drawing->ranks || drawing->pixels_per_second <= 0)
        return fail_at(markup->source, markup->line,
                       "an event stands before the hscale and data comments");
    return take_bar(drawing, markup, buf_str(&drawing->label));
}

static bool read_trace(Input *input, void *job)
{
    Drawing drawing = {.intake = ((Job *)job)->intake};
    Arena memory = {0};
    intake_columns(drawing.intake, (Names){0}, &memory);
    const bool ok = markup_read(input, take, &drawing);
    arena_free(&memory);
    buf_free(&drawing.lane);
    buf_free(&drawing.label);
    return ok;
}

const Format slate_format = {"slate", recognise, read_trace};
