#include "tools/svgtrace/charts/ranking.h"

#include "tools/svgtrace/draw/axis.h"

#include <math.h>

enum { PITCH = 22, BAR_HEIGHT = 15, GAP = 8, MOST_FIELDS = 64 };

Bar *ranking_offer(Ranking *ranking, size_t limit, double rank)
{
    ranking->offered++;
    ranking->total += rank;
    if (ranking->count == limit && rank <= ranking->bars[limit - 1].rank)
        return NULL;
    if (ranking->count < limit) {
        RESERVE(ranking->bars, ranking->capacity, ranking->count + 1);
        ranking->bars[ranking->count++] = (Bar){0};
    }
    Bar *bar = &ranking->bars[ranking->count - 1];
    Bar fresh = {rank, {rank}, {BLUE}, bar->label, bar->aside, bar->value};
    fresh.label.n = fresh.aside.n = fresh.value.n = 0;
    for (; bar > ranking->bars && bar[-1].rank < rank; bar--)
        bar[0] = bar[-1];
    *bar = fresh;
    return bar;
}

void ranking_free(Ranking *ranking)
{
    for (size_t i = 0; i < ranking->count; i++) {
        buf_free(&ranking->bars[i].label);
        buf_free(&ranking->bars[i].aside);
        buf_free(&ranking->bars[i].value);
    }
    free(ranking->bars);
}

void ranking_free_state(void *state)
{
    ranking_free(state);
}

void ranking_describe(const Ranking *ranking, const char *one, const char *many, Buf *out)
{
    if (ranking->count < ranking->offered)
        buf_printf(out, "The top %zu of ", ranking->count);
    buf_printf(out, "%s %s", figure_grouped(figure_count(ranking->offered)).text,
               ranking->offered == 1 ? one : many);
}

static bool has_field(Str label, Str field)
{
    while (label.n)
        if (str_equal(str_cut(&label, FIELD_END), field))
            return true;
    return false;
}

/* Moves the fields that all labels share into a note, and joins the others with spaces. */
static void hoist_shared(Ranking *ranking, Svg *svg)
{
    Buf shared = {0}, kept = {0};
    Str first = buf_str(&ranking->bars->label);
    for (size_t fields = 0; first.n && fields < MOST_FIELDS && ranking->count > 1; fields++) {
        const Str field = str_cut(&first, FIELD_END);
        size_t holders = 0;
        while (holders < ranking->count && has_field(buf_str(&ranking->bars[holders].label), field))
            holders++;
        if (holders == ranking->count)
            buf_printf(&shared, "%.*s%c", STR_ARG(field), FIELD_END);
    }
    bool bare = false;
    for (size_t i = 0; i < ranking->count; i++)
        bare |= ranking->bars[i].label.n <= shared.n;
    shared.n = bare ? 0 : shared.n;
    for (Bar *bar = ranking->bars; bar < ranking->bars + ranking->count; bar++) {
        kept.n = 0;
        for (Str rest = buf_str(&bar->label); rest.n;) {
            const Str field = str_cut(&rest, FIELD_END);
            if (!has_field(buf_str(&shared), field))
                buf_printf(&kept, "%s%.*s", kept.n ? " " : "", STR_ARG(field));
        }
        buf_set(&bar->label, buf_str(&kept));
    }
    kept.n = 0;
    for (Str rest = buf_str(&shared); rest.n;) {
        const Str field = str_cut(&rest, FIELD_END);
        buf_printf(&kept, "%s%.*s", kept.n ? ", " : "All: ", STR_ARG(field));
    }
    svg_note(svg, buf_str(&kept));
    buf_free(&shared);
    buf_free(&kept);
}

typedef struct {
    double label, aside, value; /* the room for each */
    double low, high;
} Extents;

static double bar_length(const Bar *bar)
{
    double length = 0;
    for (size_t i = 0; i < BAR_PARTS; i++)
        length += bar->parts[i];
    return length;
}

static Extents measure(const Ranking *ranking, double origin, double width)
{
    Extents extents = {.low = origin, .high = origin};
    for (const Bar *bar = ranking->bars; bar < ranking->bars + ranking->count; bar++) {
        extents.label = fmax(extents.label, text_px(buf_str(&bar->label), BODY_TEXT));
        extents.aside = fmax(extents.aside, text_px(buf_str(&bar->aside), SMALL_TEXT));
        extents.value = fmax(extents.value, text_px(buf_str(&bar->value), SMALL_TEXT));
        extents.low = fmin(extents.low, bar_length(bar));
        extents.high = fmax(extents.high, bar_length(bar));
    }
    const double texts = 0.5 * width;
    extents.aside = fmin(extents.aside, fmax(texts - extents.label, 0.4 * texts));
    extents.label = fmin(extents.label, texts - extents.aside);
    extents.value = fmin(extents.value, 0.2 * width);
    return extents;
}

static void draw_bar(Buf *out, const Bar *bar, const Axis *axis, double origin, double y,
                     double value_room)
{
    Buf tip = {0};
    buf_printf(&tip, "%.*s %.*s: %.*s", STR_ARG(buf_str(&bar->label)),
               STR_ARG(buf_str(&bar->aside)), STR_ARG(buf_str(&bar->value)));
    double from = axis_px(axis, origin), right = from, length = 0;
    for (size_t i = 0; i < BAR_PARTS && !isnan(bar->parts[0]); i++) {
        if (bar->parts[i] == 0)
            continue;
        const double to = axis_px(axis, length += bar->parts[i]);
        svg_rect(out, fmin(from, to), y - BAR_HEIGHT / 2.0, fmax(fabs(to - from), 1), BAR_HEIGHT,
                 bar->colours[i], buf_str(&tip));
        right = fmax(right, to);
        from = to;
    }
    const Font font = {.size = SMALL_TEXT,
                       .colour = isnan(bar->parts[0]) ? bar->colours[0] : INK,
                       .room = value_room + 1};
    svg_rect(out, right + 3, y - 6, fmin(text_px(buf_str(&bar->value), SMALL_TEXT), value_room) + 4,
             12, PAPER, STR(""));
    svg_text(out, right + 5, y, font, buf_str(&bar->value));
    buf_free(&tip);
}

void ranking_draw(Ranking *ranking, const char *axis_title, bool ratios, Svg *svg)
{
    const double origin = ratios, narrow = 3;
    hoist_shared(ranking, svg);
    const Extents room = measure(ranking, origin, svg->width);
    const double aside_x = MARGIN + room.label + (room.aside > 0 ? GAP + 2 : 0);
    const double left = ceil(aside_x + room.aside + GAP), top = svg->y + 6;
    const double right = floor(svg->width - MARGIN - room.value - 5);
    const double bottom = top + PITCH * (double)ranking->count + 4;
    Axis axis;
    if (ratios && (room.high > narrow || room.low < 1 / narrow))
        axis_make(&axis, SCALE_LOG, room.low, room.high, left, right);
    else if (ratios)
        axis_make(&axis, SCALE_LINEAR, fmin(room.low, 0.98), fmax(room.high, 1.02), left, right);
    else
        axis_make(&axis, SCALE_LINEAR, room.low, room.high, left, right);
    axis_draw_grid(&svg->body, &axis, top, bottom);
    const Font label = {.size = BODY_TEXT,
                        .colour = INK,
                        .align = ALIGN_RIGHT,
                        .room = room.label + 0.1,
                        .keep_end = true};
    const Font aside = {
        .size = SMALL_TEXT, .colour = SOFT_INK, .room = room.aside + 0.1, .keep_end = true};
    for (size_t i = 0; i < ranking->count; i++) {
        const Bar *bar = &ranking->bars[i];
        const double y = top + 2.5 + PITCH * ((double)i + 0.5);
        svg_text(&svg->body, MARGIN + room.label, y, label, buf_str(&bar->label));
        if (bar->aside.n)
            svg_text(&svg->body, aside_x, y, aside, buf_str(&bar->aside));
        draw_bar(&svg->body, bar, &axis, origin, y, room.value);
    }
    const double base = floor(axis_px(&axis, origin)) + 0.5;
    svg_line(&svg->body, base, top, base, bottom, AXIS_GREY, 1);
    axis_draw_below(&svg->body, &axis, bottom, str_of(axis_title));
    svg->y = bottom + AXIS_HEIGHT + 4;
}
