/* The words of a chart: its title, its notes, its units, and the labels of its bars and series. */
#include "tools/svgtrace/charts/chart.h"

enum { DEFAULT_WIDTH = 900, PHONE_WIDTH = 360, MOST_SHOWN = 500, MOST_SHARED = 64 };

const char *lasting_text(const char *format, ...)
{
    Buf *text = allocate_lasting(1, sizeof *text);
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(text, format, arguments);
    va_end(arguments);
    return buf_text(text);
}

void canvas_start(Canvas *canvas, const char *title)
{
    const Settings *settings = canvas->settings;
    Svg *svg = canvas->svg;
    if (settings->title)
        title = settings->title;
    else if (canvas->input.n)
        title = lasting_text("%s: %.*s", title, STR_ARG(canvas->input));
    svg_start(svg, "chart", settings->width ? (double)settings->width : DEFAULT_WIDTH,
              str_of(title));
    if (settings->responsive && svg->width > PHONE_WIDTH) {
        svg->narrow = allocate_lasting(1, sizeof *svg);
        svg_start(svg->narrow, "chart", PHONE_WIDTH, str_of(title));
    }
    canvas_note_rows(canvas, canvas->excluded, "of failed, invalid, wrong or aggregate results");
}

void canvas_note(Canvas *canvas, const char *note)
{
    for (Svg *svg = canvas->svg; svg; svg = svg->narrow)
        svg_note(svg, str_of(note));
}

void canvas_heading(Canvas *canvas, const char *heading)
{
    for (Svg *svg = canvas->svg; svg; svg = svg->narrow)
        svg_heading(svg, str_of(heading));
}

void canvas_note_rows(Canvas *canvas, size_t count, const char *which)
{
    if (count)
        canvas_note(canvas,
                    lasting_text("Left out: %s %s", figure_counted(count, "row").text, which));
}

void canvas_note_hidden(Canvas *canvas, size_t count, const char *things)
{
    if (!count)
        return;
    canvas_note(canvas, lasting_text("Not shown: %zu more of the %s", count, things));
    warn("not drawn: %zu more of the %s; pick some with --where, or raise --top", count, things);
}

size_t chart_top(const Settings *settings, size_t usual)
{
    const int64_t top = settings->common.top;
    return top < 0 ? usual : top < 1 ? 1 : top < MOST_SHOWN ? (size_t)top : MOST_SHOWN;
}

Unit unit_for(Quantity quantity, double largest)
{
    static const char *const names[][2] = {
        {"GFLOP/s", "TFLOP/s"}, {"GB/s", "TB/s"}, {""}, {"%"}, {""}, {""}};
    const UnitOfTime *time = time_unit_for(largest);
    const bool tera = quantity < QUANTITY_SECONDS && largest >= 1e4;
    return quantity == QUANTITY_SECONDS ? (Unit){time->symbol, time->seconds}
                                        : (Unit){names[quantity][tera], tera ? 1e3 : 1};
}

const char *unit_title(Unit unit, const char *title)
{
    return !title ? unit.name : *unit.name ? lasting_text("%s (%s)", title, unit.name) : title;
}

Figure figure_quantity(Quantity quantity, double value)
{
    const Unit unit = unit_for(quantity, fabs(value));
    switch (quantity) {
    case QUANTITY_PERCENT:
        return value > 0 && value < 0.005 ? figure_suffixed((Figure){0}, "<0.01%")
                                          : figure_suffixed(figure_places(value, 2), "%");
    case QUANTITY_RATIO:
        return figure_suffixed(figure_exact(value, 3), "×");
    case QUANTITY_PLAIN:
        return figure_exact(value, 4);
    default:
        return figure_with_unit(figure_exact(value / unit.size, 3), unit.name);
    }
}

void label_add(Buf *label, Str column, Str cell)
{
    if (!cell.n)
        return;
    Decimal figure;
    if (cell.n == 1
            ? !str_among(column, "function routine name class")
            : !is_letter(*cell.p) && (decimal_parse(cell, &figure) || !column_is_text(column))) {
        buf_add(label, column);
        buf_char(label, '=');
    }
    buf_add(label, cell);
    buf_char(label, FIELD_END);
}

static bool has_field(Str label, Str field)
{
    while (label.n)
        if (str_equal(str_cut(&label, FIELD_END), field))
            return true;
    return false;
}

void label_spell(Buf *out, Str label, Str omitted, const char *joint)
{
    for (const char *before = ""; label.n;) {
        const Str field = str_cut(&label, FIELD_END);
        if (has_field(omitted, field))
            continue;
        buf_printf(out, "%s%.*s", before, STR_ARG(field));
        before = joint;
    }
}

void shared_add(SharedFields *shared, Str label)
{
    const bool first = !shared->labels++;
    Buf kept = {0};
    Str rest = first ? label : buf_str(&shared->fields);
    for (size_t i = 0; rest.n && i < MOST_SHARED; i++) {
        const Str field = str_cut(&rest, FIELD_END);
        if (has_field(label, field))
            buf_printf(&kept, "%.*s%c", STR_ARG(field), FIELD_END);
    }
    buf_free(&shared->fields);
    shared->fields = kept;
    shared->shortest = first || label.n < shared->shortest ? label.n : shared->shortest;
}

Str shared_note(SharedFields *shared, Canvas *canvas)
{
    Str fields = shared->labels > 1 ? buf_str(&shared->fields) : STR("");
    if (fields.n && fields.n >= shared->shortest) {
        const char *end = memrchr(fields.p, FIELD_END, fields.n - 1);
        fields.n = end ? (size_t)(end - fields.p) + 1 : 0;
    }
    Buf note = {0};
    label_spell(&note, fields, STR(""), ", ");
    if (note.n)
        canvas_note(canvas, lasting_text("All: %s", buf_text(&note)));
    fields = str_of(lasting_text("%.*s", STR_ARG(fields)));
    buf_free(&note);
    buf_free(&shared->fields);
    return fields;
}
