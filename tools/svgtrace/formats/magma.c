/* The SVG that MAGMA's tracer writes: a layer for each lane, and a labelled rect for each event.
 * The scale follows the events, so they wait for it. */
#include "tools/svgtrace/formats/all.h"

enum { PIXELS_PER_SECOND = 200, TIME_ZERO_X = 85 };

typedef struct {
    double x, width;
    uint32_t texts; /* lane, class and label, each ended by a NUL */
    uint32_t line;
} Bar;

typedef struct {
    double x, seconds;
} Tick;

typedef struct {
    Buf lane; /* empty outside a lane's layer */
    bool in_scale;
    Tick next_tick, first_tick, last_tick;
    size_t ticks;
    Bar *bars;
    size_t count, capacity;
    Interner texts;
    Buf key;
} Drawing;

static bool recognise(Input *input)
{
    const Str head = input_head(input);
    return markup_is_svg(input) && (str_contains(head, "inkscape:label=\"core ") ||
                                    str_contains(head, "inkscape:label=\"gpu "));
}

static void enter_layer(Drawing *drawing, const Markup *markup)
{
    drawing->key.n = 0;
    if (!markup_attribute(markup, "inkscape:label", &drawing->key))
        return;
    Str label = buf_str(&drawing->key);
    drawing->in_scale = str_is(label, "scale");
    drawing->lane.n = 0;
    const bool cpu = str_skip(&label, "core ");
    if (cpu || str_skip(&label, "gpu "))
        buf_printf(&drawing->lane, "%s %.*s", cpu ? "CPU" : "GPU", STR_ARG(label));
}

static bool take_bar(Drawing *drawing, const Markup *markup)
{
    Bar bar = {.line = (uint32_t)markup->line};
    buf_set(&drawing->key, buf_str(&drawing->lane));
    buf_char(&drawing->key, '\0');
    markup_attribute(markup, "class", &drawing->key);
    buf_char(&drawing->key, '\0');
    if (!markup_attribute(markup, "inkscape:label", &drawing->key))
        return true;
    if (!markup_number(markup, "x", &bar.x) || !markup_number(markup, "width", &bar.width))
        return false;
    bar.texts = intern(&drawing->texts, buf_str(&drawing->key));
    RESERVE(drawing->bars, drawing->capacity, drawing->count + 1);
    drawing->bars[drawing->count++] = bar;
    return true;
}

static bool take(void *job, const Markup *markup)
{
    Drawing *drawing = job;
    if (str_is(markup->tag.name, "g")) {
        enter_layer(drawing, markup);
    } else if (str_is(markup->tag.name, "rect") && drawing->lane.n) {
        return take_bar(drawing, markup);
    } else if (drawing->in_scale && str_is(markup->tag.name, "line")) {
        return markup_number(markup, "x1", &drawing->next_tick.x);
    } else if (drawing->in_scale && str_is(markup->tag.name, "/text") &&
               parse_double(str_trim(markup->tag.before), &drawing->next_tick.seconds)) {
        drawing->last_tick = drawing->next_tick;
        if (!drawing->ticks++)
            drawing->first_tick = drawing->next_tick;
    }
    return true;
}

static bool deliver(const Drawing *drawing, Intake *intake)
{
    /* People patch the tracer's fixed scale, so the ticks have the last word. */
    const Tick first = drawing->first_tick, last = drawing->last_tick;
    const bool measured = last.seconds > first.seconds && last.x > first.x;
    const double scale =
        measured ? (last.x - first.x) / (last.seconds - first.seconds) : PIXELS_PER_SECOND;
    const double zero = measured ? first.x - first.seconds * scale : TIME_ZERO_X;
    for (size_t i = 0; i < drawing->count; i++) {
        const Bar *bar = &drawing->bars[i];
        Str texts = drawing->texts.keys[bar->texts];
        Span span = {.lane = str_cut(&texts, '\0'), .detail = STR("")};
        span.class = str_cut(&texts, '\0');
        span.name = texts;
        if (!markup_deliver(intake, &span, bar->line, (bar->x - zero) / scale, bar->width / scale))
            return false;
    }
    return true;
}

static bool read_trace(Input *input, void *job)
{
    Intake *intake = ((Job *)job)->intake;
    Drawing drawing = {0};
    intake_columns(intake, (Names){0}, &drawing.texts.text);
    const bool ok = markup_read(input, take, &drawing) && deliver(&drawing, intake);
    free(drawing.bars);
    interner_free(&drawing.texts);
    buf_free(&drawing.lane);
    buf_free(&drawing.key);
    return ok;
}

const Format magma_format = {"magma", recognise, read_trace};
