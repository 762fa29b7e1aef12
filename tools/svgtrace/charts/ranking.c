#include "tools/svgtrace/charts/ranking.h"

enum { PITCH = 22, BAR_HEIGHT = 15, GAP = 8, LABEL_LINE = 15, LEAST_SIDE_BY_SIDE = 520 };

Bar *ranking_offer(Ranking *ranking, size_t limit, double rank)
{
    if (isnan(rank))
        return NULL;
    ranking->offered++;
    ranking->total += rank;
    if (ranking->count == limit && rank <= ranking->bars[limit - 1].rank)
        return NULL;
    if (ranking->count < limit) {
        RESERVE(ranking->bars, ranking->capacity, ranking->count + 1);
        ranking->bars[ranking->count++] = (Bar){0};
    }
    Bar *bar = &ranking->bars[ranking->count - 1];
    Bar fresh = {rank, {rank}, BLUE, 1, bar->label, bar->aside, bar->value};
    fresh.label.n = fresh.aside.n = fresh.value.n = 0;
    for (; bar > ranking->bars && bar[-1].rank < rank; bar--)
        bar[0] = bar[-1];
    *bar = fresh;
    return bar;
}

Bar *ranking_sum(Ranking *ranking, Str key, size_t part, double amount)
{
    ranking->sums.size = sizeof(Bar);
    Bar *bar = groups_at(&ranking->sums, key);
    bar->rank += amount;
    bar->parts[part] += amount;
    bar->colour = BLUE;
    bar->rows++;
    return bar;
}

void ranking_offer_sums(Ranking *ranking, size_t limit)
{
    for (size_t i = 0; i < groups_count(&ranking->sums); i++) {
        Bar *sum = groups_totals(&ranking->sums, i),
            *bar = ranking_offer(ranking, limit, sum->rank);
        if (bar) {
            const Bar blank = *bar;
            *bar = *sum;
            *sum = blank;
        }
    }
}

const char *ranking_extent(const Ranking *ranking, const char *noun)
{
    const Figure all = figure_counted(ranking->offered, noun);
    return ranking->count < ranking->offered
               ? lasting_text("The top %zu of %s", ranking->count, all.text)
               : lasting_text("%s", all.text);
}

/* Where the parts of each row go. In a narrow picture the label stands above its bar. */
typedef struct {
    BarStyle style;
    Str shared;
    bool stacked;
    double origin, left, label_room, aside_room, value_room;
    Unit unit;
    Axis axis;
    Buf name, tip;
    Figure length;
} Layout;

static double bar_length(const Bar *bar)
{
    double length = 0;
    for (size_t i = 0; i < BAR_PARTS; i++)
        length += bar->parts[i];
    return length;
}

static Str name_of(Layout *layout, const Bar *bar)
{
    layout->name.n = 0;
    label_spell(&layout->name, buf_str(&bar->label), layout->shared, " ");
    return buf_str(&layout->name);
}

static Str value_of(Layout *layout, const Bar *bar)
{
    layout->length = figure_quantity(layout->style.quantity, bar_length(bar));
    return bar->value.n ? buf_str(&bar->value) : figure_str(&layout->length);
}

static void lay_out(Layout *layout, const Ranking *ranking, double width)
{
    const double origin = layout->origin, far = 3;
    double label = 0, aside = 0, value = 0, low = 0.98 * origin, high = 1.02 * origin;
    for (const Bar *bar = ranking->bars; bar < ranking->bars + ranking->count; bar++) {
        label = fmax(label, text_px(name_of(layout, bar), BODY_TEXT));
        aside = fmax(aside, text_px(buf_str(&bar->aside), SMALL_TEXT));
        value = fmax(value, text_px(value_of(layout, bar), SMALL_TEXT));
        low = fmin(low, bar_length(bar) != 0 ? bar_length(bar) : origin);
        high = fmax(high, bar_length(bar));
    }
    layout->stacked = width < LEAST_SIDE_BY_SIDE && label + aside > 0.3 * width;
    const double texts = layout->stacked ? width - layout->left - MARGIN - GAP : 0.5 * width;
    layout->aside_room = fmin(aside, fmax(texts - label, 0.4 * texts));
    layout->label_room = fmin(label, texts - layout->aside_room);
    layout->value_room = fmin(value, (layout->stacked ? 0.5 : 0.3) * width);
    layout->unit = unit_for(layout->style.quantity, fmax(high, -low));
    const double beside = layout->label_room + layout->aside_room + (aside > 0 ? 2 : 1) * GAP;
    axis_make(&layout->axis, origin > 0 && (high > far || low < 1 / far) ? SCALE_LOG : SCALE_LINEAR,
              low / layout->unit.size, high / layout->unit.size,
              ceil(layout->left + (layout->stacked ? 4 : beside)),
              floor(width - MARGIN - layout->value_room - 5));
}

/* Grid lines stop short of the text. */
static void text_on_paper(Buf *out, double x, double y, Font font, Str text)
{
    if (!text.n)
        return;
    svg_rect(out, x - 2, y - 6.5, fmin(text_px(text, font.size), font.room) + 4, 13, PAPER,
             STR(""));
    svg_text(out, x, y, font, text);
}

static void draw_label(Buf *out, Layout *layout, const Bar *bar, double y)
{
    const Str name = name_of(layout, bar);
    Font font = {
        .size = BODY_TEXT, .colour = INK, .room = layout->label_room + 0.1, .keep_end = true};
    double end = layout->left + layout->label_room;
    if (layout->stacked) {
        y -= LABEL_LINE + 1;
        end = fmin(end, layout->left + text_px(name, BODY_TEXT));
        text_on_paper(out, layout->left, y, font, name);
    } else {
        font.align = ALIGN_RIGHT;
        svg_text(out, end, y, font, name);
    }
    font = (Font){
        .size = SMALL_TEXT, .colour = SOFT_INK, .room = layout->aside_room + 0.1, .keep_end = true};
    text_on_paper(out, end + GAP, y, font, buf_str(&bar->aside));
}

static Str tip_of(Layout *layout, const Bar *bar, size_t part)
{
    const Str aside = buf_str(&bar->aside), value = value_of(layout, bar);
    Buf *tip = &layout->tip;
    tip->n = 0;
    label_spell(tip, buf_str(&bar->label), STR(""), " ");
    buf_printf(tip, "%s%.*s: %.*s", aside.n ? " " : "", STR_ARG(aside), STR_ARG(value));
    if (layout->style.parts)
        buf_printf(tip, "; %s", layout->style.parts[part].name);
    if (bar->parts[part] != bar_length(bar))
        buf_printf(tip, " %s", figure_quantity(layout->style.quantity, bar->parts[part]).text);
    return buf_str(tip);
}

static void draw_bar(Buf *out, Layout *layout, const Bar *bar, double y)
{
    const BarPart *parts = layout->style.parts;
    double from = axis_px(&layout->axis, layout->origin), right = from, length = 0;
    for (size_t i = 0; i < BAR_PARTS; i++) {
        if (bar->parts[i] == 0)
            continue;
        const double to = axis_px(&layout->axis, (length += bar->parts[i]) / layout->unit.size);
        svg_rect(out, fmin(from, to), y - BAR_HEIGHT / 2.0, fmax(fabs(to - from), 1), BAR_HEIGHT,
                 parts ? parts[i].colour : bar->colour, tip_of(layout, bar, i));
        right = fmax(right, to);
        from = to;
    }
    const Font font = {.size = SMALL_TEXT,
                       .colour = length == 0 && bar->value.n ? bar->colour : INK,
                       .room = layout->value_room + 1};
    text_on_paper(out, right + 5, y, font, value_of(layout, bar));
}

static void draw_legend(const Ranking *ranking, const BarPart *parts, Svg *svg)
{
    LegendEntry entries[BAR_PARTS];
    size_t count = 0;
    for (size_t i = 0; i < BAR_PARTS && parts; i++) {
        bool used = parts[i].value != NULL;
        for (const Bar *bar = ranking->bars; bar < ranking->bars + ranking->count; bar++)
            used |= bar->parts[i] != 0;
        if (used)
            entries[count++] =
                (LegendEntry){str_of(parts[i].name), str_of(parts[i].value ? parts[i].value : ""),
                              parts[i].colour, MARK_SWATCH};
    }
    svg_legend(svg, entries, count);
}

static void draw_layout(const Ranking *ranking, Layout *layout, const Settings *settings, Svg *svg)
{
    layout->left = MARGIN + (settings->y_label ? 20 : 0);
    lay_out(layout, ranking, svg->width);
    const double pitch = PITCH + (layout->stacked ? LABEL_LINE : 0);
    const double top = svg->y + 6, bottom = top + pitch * (double)ranking->count + 4;
    const double base = floor(axis_px(&layout->axis, layout->origin)) + 0.5;
    axis_draw_grid(&svg->body, &layout->axis, top, bottom);
    svg_line(&svg->body, base, top, base, bottom, AXIS_GREY, 1);
    for (size_t i = 0; i < ranking->count; i++) {
        const double y = top + pitch * (double)(i + 1) - PITCH / 2.0 + 2.5;
        draw_label(&svg->body, layout, &ranking->bars[i], y);
        draw_bar(&svg->body, layout, &ranking->bars[i], y);
    }
    if (settings->y_label)
        axis_draw_upright(&svg->body, MARGIN, top, bottom, str_of(settings->y_label));
    axis_draw_below(&svg->body, &layout->axis, bottom,
                    str_of(settings->x_label ? settings->x_label
                                             : unit_title(layout->unit, layout->style.title)));
    svg->y = bottom + AXIS_HEIGHT + 4;
    draw_legend(ranking, layout->style.parts, svg);
}

void ranking_draw(const Ranking *ranking, BarStyle style, Canvas *canvas)
{
    SharedFields shared = {0};
    for (size_t i = 0; i < ranking->count; i++)
        shared_add(&shared, buf_str(&ranking->bars[i].label));
    Layout layout = {.style = style,
                     .shared = shared_note(&shared, canvas),
                     .origin = style.quantity == QUANTITY_RATIO};
    for (Svg *svg = canvas->svg; svg; svg = svg->narrow)
        draw_layout(ranking, &layout, canvas->settings, svg);
    buf_free(&layout.name);
    buf_free(&layout.tip);
}
