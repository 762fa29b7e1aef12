#include "tools/svgtrace/draw/svg.h"

#include "lib/base/escape.h"

#include <math.h>

enum { TITLE_TEXT = 16, HEADING_TEXT = 13, LONGEST_TIP = 600 };

static const double bold_widening = 1.1;

Figure px(double coordinate)
{
    return figure_scaled(llround(coordinate * 10), 1);
}

static void add_fitted(Buf *out, Font font, Str text)
{
    const double size = font.size * (font.bold ? bold_widening : 1);
    if (font.room <= 0 || text_start(text, size, font.room).n == text.n) {
        escape_xml(out, text);
        return;
    }
    const double room = font.room - text_px(STR("…"), size);
    const Str start = text_start(text, size, font.keep_end ? room * 0.45 : room);
    escape_xml(out, start);
    buf_put(out, "…");
    if (font.keep_end)
        escape_xml(out, text_end(text, size, room - text_px(start, size)));
}

void svg_text(Buf *out, double x, double y, Font font, Str text)
{
    static const char *const anchors[] = {"", " text-anchor=\"middle\"", " text-anchor=\"end\""};
    buf_printf(out, "<text x=\"%s\" y=\"%s\" fill=\"#%06x\"%s", px(x).text,
               px(y + 0.35 * font.size).text, font.colour, anchors[font.align]);
    if (font.size != BODY_TEXT)
        buf_printf(out, " font-size=\"%s\"", px(font.size).text);
    if (font.bold)
        buf_put(out, " font-weight=\"bold\"");
    if (font.upright)
        buf_printf(out, " transform=\"rotate(-90 %s %s)\"", px(x).text, px(y).text);
    buf_char(out, '>');
    add_fitted(out, font, text);
    buf_put(out, "</text>\n");
}

static void paragraph(Svg *svg, Font font, Str text)
{
    enum { MOST_LINES = 8 };
    const double size = font.size * (font.bold ? bold_widening : 1);
    font.room = svg->width - 2 * MARGIN;
    for (size_t lines = 1; (text = str_trim(text)).n; lines++) {
        Str line = lines < MOST_LINES ? text_start(text, size, font.room) : text;
        const char *space = line.n < text.n ? memrchr(line.p, ' ', line.n + 1) : NULL;
        if (space)
            line.n = (size_t)(space - line.p);
        svg_text(&svg->body, MARGIN, svg->y + 0.7 * font.size, font, line);
        svg->y += ceil(1.4 * font.size);
        text = str_from(text, line.n);
    }
}

void svg_start(Svg *svg, const char *class, double width, Str title)
{
    svg->class = class;
    svg->width = width;
    svg->y = MARGIN - 4;
    buf_set(&svg->title, title);
    paragraph(svg, (Font){.size = TITLE_TEXT, .colour = INK, .bold = true}, title);
}

void svg_note(Svg *svg, Str text)
{
    paragraph(svg, (Font){.size = BODY_TEXT, .colour = SOFT_INK}, text);
}

void svg_heading(Svg *svg, Str text)
{
    svg->y += 14;
    paragraph(svg, (Font){.size = HEADING_TEXT, .colour = INK, .bold = true}, text);
}

/* Only a screen turns dark, so print and converters to PDF keep the white ground. */
static void add_dark_style(Buf *out, const char *class)
{
    static const Colour swaps[][2] = {{PAPER, 0x1a212b},     {INK, 0xe4e8ee},
                                      {SOFT_INK, 0xa9b3c0},  {NEUTRAL_GREY, 0x707a88},
                                      {RULE_GREY, 0x343d4a}, {BAND_GREY, 0x222b37},
                                      {BLUE, 0x2585d6}};
    buf_put(out, "@media screen and (prefers-color-scheme:dark){");
    for (size_t i = 0; i < COUNT_OF(swaps); i++)
        buf_printf(out,
                   ".flopkit-%s [fill='#%06x']{fill:#%06x}"
                   ".flopkit-%s [stroke='#%06x']{stroke:#%06x}",
                   class, swaps[i][0], swaps[i][1], class, swaps[i][0], swaps[i][1]);
    /* Some of MAGMA's classes are nearly black. */
    buf_put(out, ".flopkit-chart rect:has(title){stroke:#fff4;stroke-width:.6}}");
}

/* No style can change a viewBox. So the narrow layout is scaled up to its width and hangs out
 * below it, and the style makes the element tall enough to show that part. */
static const char narrow_style[] =
    "@media screen and (max-width:760px){"
    "svg.flopkit-chart[style]{width:100%;max-width:480px;height:auto;aspect-ratio:var(--narrow)}"
    ".flopkit-chart .wide{display:none}.flopkit-chart .narrow{display:inline}}";

static double height_of(const Svg *svg)
{
    return ceil(svg->y) + MARGIN - 4;
}

static void write_layout(const Svg *svg, Buf *start, Output *output)
{
    svg_rect(start, 0, 0, svg->width, height_of(svg), PAPER, STR(""));
    output_write(output, buf_str(start));
    output_write(output, buf_str(&svg->body));
    start->n = 0;
}

void svg_write(const Svg *svg, Output *output)
{
    const Svg *narrow = svg->narrow;
    const Figure width = px(svg->width), height = px(height_of(svg));
    Buf out = {0};
    buf_printf(&out,
               "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"flopkit-%s\" width=\"%s\" "
               "height=\"%s\" viewBox=\"0 0 %s %s\" font-family=\"" FONT_FAMILY "\" "
               "font-size=\"%d\" role=\"figure\" aria-label=\"",
               svg->class, width.text, height.text, width.text, height.text, BODY_TEXT);
    escape_xml(&out, buf_str(&svg->title));
    if (narrow)
        buf_printf(&out, "\" preserveAspectRatio=\"xMinYMin\" style=\"--narrow:%s/%s",
                   px(narrow->width).text, px(height_of(narrow)).text);
    buf_put(&out, "\">\n<style>");
    add_dark_style(&out, svg->class);
    buf_printf(&out, "%s</style>\n", narrow ? narrow_style : "");
    buf_put(&out, narrow ? "<g class=\"wide\">\n" : "");
    write_layout(svg, &out, output);
    if (narrow) {
        buf_printf(&out, "</g>\n<g class=\"narrow\" display=\"none\" transform=\"scale(%s)\">\n",
                   figure_places(svg->width / narrow->width, 4).text);
        write_layout(narrow, &out, output);
    }
    output_write(output, narrow ? STR("</g>\n</svg>\n") : STR("</svg>\n"));
    buf_free(&out);
}

static void close_shape(Buf *out, const char *element, Colour fill, Str tip)
{
    buf_printf(out, " fill=\"#%06x\"%s", fill, tip.n ? "><title>" : "/>\n");
    if (!tip.n)
        return;
    escape_xml(out, text_fit(tip, LONGEST_TIP));
    buf_printf(out, "</title></%s>\n", element);
}

void svg_rect(Buf *out, double x, double y, double width, double height, Colour fill, Str tip)
{
    buf_printf(out, "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\"", px(x).text, px(y).text,
               px(width).text, px(height).text);
    close_shape(out, "rect", fill, tip);
}

void svg_line(Buf *out, double x1, double y1, double x2, double y2, Colour colour, double width)
{
    buf_printf(out, "<path d=\"M%s %sL%s %s\" stroke=\"#%06x\" stroke-width=\"%s\"/>\n",
               px(x1).text, px(y1).text, px(x2).text, px(y2).text, colour, px(width).text);
}

void svg_mark(Buf *out, double x, double y, Mark mark, Colour colour, Str tip)
{
    static const char *const outlines[] = {
        [MARK_SWATCH] = "m-6-6h12v12h-12z",
        [MARK_CIRCLE] = "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
        [MARK_SQUARE] = "m-3.5-3.5h7v7h-7z",
        [MARK_UP] = "m0-5l4.8 8.5h-9.6z",
        [MARK_DIAMOND] = "m0-5l5 5-5 5-5-5z",
        [MARK_DOWN] = "m0 5l4.8-8.5h-9.6z",
        [MARK_DASHES] = "m-7-.6h5v1.2h-5zm8 0h5v1.2h-5z",
    };
    if (mark == MARK_NONE)
        return;
    buf_printf(out, "<path d=\"M%s %s%s\"", px(x).text, px(y).text, outlines[mark]);
    close_shape(out, "path", colour, tip);
}

enum { MARK_ROOM = 18, VALUE_GAP = 6, ENTRY_GAP = 22, LEGEND_PITCH = 19, WIDEST_COLUMN = 300 };

static double value_room(const LegendEntry *entry)
{
    return entry->value.n ? VALUE_GAP + text_px(entry->value, BODY_TEXT) : 0;
}

static double entry_width(const LegendEntry *entry)
{
    return MARK_ROOM + text_px(entry->label, BODY_TEXT) + value_room(entry) + ENTRY_GAP;
}

static void draw_entry(Buf *out, const LegendEntry *entry, double x, double y, double width)
{
    const double room = fmax(width - MARK_ROOM - value_room(entry) - ENTRY_GAP, 1) + 0.01;
    svg_mark(out, x + 6, y, entry->mark, entry->colour, STR(""));
    svg_text(out, x + MARK_ROOM, y,
             (Font){.size = BODY_TEXT, .colour = INK, .room = room, .keep_end = true},
             entry->label);
    if (entry->value.n)
        svg_text(out, x + MARK_ROOM + fmin(text_px(entry->label, BODY_TEXT), room) + VALUE_GAP, y,
                 (Font){.size = BODY_TEXT, .colour = SOFT_INK}, entry->value);
}

void svg_legend(Svg *svg, const LegendEntry *entries, size_t count)
{
    const double room = svg->width - 2 * MARGIN + ENTRY_GAP;
    double total = 0, widest = 0;
    for (size_t i = 0; i < count; i++) {
        total += entry_width(&entries[i]);
        widest = fmax(widest, entry_width(&entries[i]));
    }
    const size_t columns =
        total <= room ? count : (size_t)(room / fmin(widest, WIDEST_COLUMN - 10));
    const size_t rows = count ? (count + columns - 1) / columns : 0;
    double x = MARGIN;
    buf_put(&svg->body, "<g class=\"legend\">\n");
    for (size_t i = 0; i < count; i++) {
        const double width =
            rows == 1 ? entry_width(&entries[i]) : fmin(room / (double)columns, widest + ENTRY_GAP);
        buf_put(&svg->body, "<g>");
        draw_entry(&svg->body, &entries[i], x, svg->y + LEGEND_PITCH * ((double)(i % rows) + 0.5),
                   width);
        buf_put(&svg->body, "</g>");
        x += i % rows == rows - 1 ? width : 0;
    }
    buf_put(&svg->body, "</g>\n");
    svg->y += LEGEND_PITCH * (double)rows;
}
