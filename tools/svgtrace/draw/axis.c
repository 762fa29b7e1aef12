#include "tools/svgtrace/draw/axis.h"

#include "lib/base/date.h"

#include <math.h>
#include <time.h>

enum { LABEL_GAP = 22, LEAST_ACROSS = 70, LEAST_UP = 36, DAY = 86400 };

Figure figure_suffixed(Figure figure, const char *suffix)
{
    const size_t length = strlen(suffix);
    if (figure.n + length < sizeof figure.text) {
        memcpy(figure.text + figure.n, suffix, length + 1);
        figure.n += (uint8_t)length;
    }
    return figure;
}

static Figure trimmed(Figure figure)
{
    if (!memchr(figure.text, '.', figure.n) || memchr(figure.text, 'e', figure.n))
        return figure;
    while (figure.text[figure.n - 1] == '0')
        figure.n--;
    if (figure.text[figure.n - 1] == '.')
        figure.n--;
    figure.text[figure.n] = '\0';
    return figure;
}

Figure figure_exact(double value, int digits)
{
    return figure_grouped(trimmed(figure_significant(value, digits)));
}

/* A part of "2027-01-02 03:04:05": the one that `shape` spells, such as "MM-DD". */
static Figure date_part(int64_t seconds, const char *shape)
{

    Figure date = date_text(seconds), part = {0};
    date.text[strlen("YYYY-MM-DD")] = ' ';
    const Str text = str_head(
        str_from(figure_str(&date), str_find(STR("YYYY-MM-DD hh:mm:ss"), shape)), strlen(shape));
    memcpy(part.text, text.p, part.n = (uint8_t)text.n);
    return part;
}

Figure date_for_people(int64_t seconds)
{
    return seconds % DAY ? figure_suffixed(date_part(seconds, "YYYY-MM-DD hh:mm"), " UTC")
                         : date_part(seconds, "YYYY-MM-DD");
}

/* Values below `plain` keep all their digits. */
static Figure abbreviated(double value, int digits, double plain)
{
    static const char *const suffixes[] = {"", "k", "M", "G", "T", "P", "E"};
    size_t step = 0;
    for (; fabs(value) >= (step ? 1e3 : plain) && step + 1 < COUNT_OF(suffixes); step++)
        value /= 1000;
    return figure_suffixed(figure_exact(value, digits), suffixes[step]);
}

Figure figure_brief(double value)
{
    return abbreviated(value, 3, 1e6);
}

Figure figure_duration(double ns)
{
    const UnitOfTime *unit = time_unit_for(ns / 1e9);
    return figure_with_unit(figure_brief(ns / exact_powers[unit->places]), unit->symbol);
}

double axis_px(const Axis *axis, double value)
{
    const bool logarithmic = axis->scale == SCALE_LOG || axis->scale == SCALE_DOUBLING;
    const double share = logarithmic ? log(value / axis->low) / log(axis->high / axis->low)
                                     : (value - axis->low) / (axis->high - axis->low);
    return axis->low_px + share * (axis->high_px - axis->low_px);
}

double axis_widest_label(const Axis *axis)
{
    double widest = 0;
    for (size_t i = 0; i < axis->count; i++)
        widest = fmax(widest, text_px(figure_str(&axis->ticks[i].label), SMALL_TEXT));
    return widest;
}

static void add_tick(Axis *axis, double value, Figure label)
{
    const double slack = 1e-9 * fmin(axis->high - axis->low, fabs(value) + 1e-300);
    if (axis->count < MOST_TICKS && value >= axis->low - slack && value <= axis->high + slack)
        axis->ticks[axis->count++] = (Tick){value, label};
}

/* The nth of ... 0.5, 1, 2, 5, 10 ..., where the 0th is 1. */
static double round_number(int n)
{
    static const double leads[] = {1, 2, 5};
    const int decade = (int)floor(n / 3.0);
    return leads[n - 3 * decade] * pow(10, decade);
}

static int round_index_above(double value)
{
    int n = 3 * (int)floor(log10(value));
    while (round_number(n) < value * (1 - 1e-9))
        n++;
    return n;
}

double round_above(double value)
{
    return round_number(round_index_above(value));
}

double round_below(double value)
{
    return round_number(round_index_above(value * (1 + 1e-6)) - 1);
}

static void tick_linear(Axis *axis, double least_step)
{
    const double step = round_above(least_step);
    const int places = (int)fmin(fmax(ceil(-log10(step) - 1e-9), 0), 15);
    if (axis->scale == SCALE_LINEAR) {
        axis->low = floor(axis->low / step + 1e-9) * step;
        axis->high = ceil(axis->high / step - 1e-9) * step;
    }
    const bool large = axis->scale == SCALE_LINEAR && step >= 1e5 && axis->high < 1e4 * step;
    for (int i = 0; i < MOST_TICKS; i++) {
        const double value = (floor(axis->low / step) + i) * step;
        if (value > axis->high + step)
            break;
        add_tick(axis, value,
                 large ? abbreviated(value, 6, 1e3) : figure_grouped(figure_places(value, places)));
    }
}

/* `least_factor` is the least ratio of neighbouring ticks. */
static void tick_log(Axis *axis, double least_factor)
{
    const int stride = least_factor <= 2 ? 1 : 3 * (int)ceil(log10(least_factor));
    const int first = round_index_above(axis->low * (1 + 1e-6)) - 1;
    const int last = round_index_above(axis->high);
    axis->low = round_number(first);
    axis->high = round_number(last);
    for (int n = first; n <= last; n++)
        if (n % stride == 0)
            add_tick(axis, round_number(n), figure_brief(round_number(n)));
}

static void tick_doubling(Axis *axis, double least_factor)
{
    const int stride = (int)fmax(ceil(log2(least_factor)), 1);
    for (int n = (int)ceil(log2(axis->low)); n <= log2(axis->high); n += stride) {
        const int prefix = n < 20 ? 0 : n < 30 ? 20 : 30;
        add_tick(axis, ldexp(1, n),
                 figure_suffixed(figure_brief(ldexp(1, n - prefix)), !prefix  ? ""
                                                                     : n < 30 ? "Mi"
                                                                              : "Gi"));
    }
}

static void tick_dates(Axis *axis, double least_step)
{
    static const int steps[] = {1,        5,        15,        60,  300,     900,     3600,
                                3 * 3600, 6 * 3600, 12 * 3600, DAY, 2 * DAY, 7 * DAY, 14 * DAY};
    static const int month_steps[] = {1, 2, 3, 6, 12, 24, 60, 120, 1200, 12000};
    size_t i = 0, j = 0;
    while (i < COUNT_OF(steps) && steps[i] < least_step)
        i++;
    while (j + 1 < COUNT_OF(month_steps) && month_steps[j] * 30.0 * DAY < least_step)
        j++;
    const bool monthly = i == COUNT_OF(steps);
    const char *shape = monthly           ? "YYYY-MM"
                        : steps[i] >= DAY ? "YYYY-MM-DD"
                        : steps[i] >= 60  ? "MM-DD hh:mm"
                                          : "hh:mm:ss";
    time_t at = (time_t)(monthly ? axis->low : floor(axis->low / steps[i]) * steps[i]);
    for (struct tm date; gmtime_r(&at, &date) && (double)at <= axis->high;) {
        add_tick(axis, (double)at, date_part(at, shape));
        const int month =
            ((date.tm_year + 1900) * 12 + date.tm_mon) / month_steps[j] * month_steps[j] +
            month_steps[j];
        struct tm next = {.tm_year = month / 12 - 1900, .tm_mon = month % 12, .tm_mday = 1};
        at = monthly ? timegm(&next) : at + steps[i];
    }
}

static void place_ticks(Axis *axis, double low, double high, double gap_px)
{
    const double share = fmin(gap_px / fabs(axis->high_px - axis->low_px), 0.5);
    axis->low = low;
    axis->high = high;
    axis->count = 0;
    if (axis->scale == SCALE_LOG)
        tick_log(axis, pow(2 * high / low, 0.7 * share));
    else if (axis->scale == SCALE_DOUBLING)
        tick_doubling(axis, pow(high / low, 0.7 * share));
    else if (axis->scale == SCALE_DATES)
        tick_dates(axis, (high - low) * share);
    else
        tick_linear(axis, (high - low) * share);
}

static bool labels_fit(const Axis *axis)
{
    const double needed =
        axis->low_px > axis->high_px ? 1.5 * SMALL_TEXT : axis_widest_label(axis) + LABEL_GAP;
    for (size_t i = 1; i < axis->count; i++)
        if (fabs(axis_px(axis, axis->ticks[i].value) - axis_px(axis, axis->ticks[i - 1].value)) <
            needed)
            return false;
    return true;
}

void axis_make(Axis *axis, Scale scale, double low, double high, double low_px, double high_px)
{
    axis->scale = scale;
    axis->low_px = low_px;
    axis->high_px = high_px;
    if (!(high - low > 1e-13 * fabs(high)) || high - low < 1e-200) {
        const double room = scale == SCALE_DATES ? DAY : fabs(high) > 1e-100 ? fabs(high) / 2 : 1;
        low -= low != 0 && scale != SCALE_EXACT ? room : 0;
        high += room;
    }
    const double length = fabs(high_px - low_px);
    double gap = fmax(low_px > high_px ? LEAST_UP : LEAST_ACROSS, 1.5 * length / MOST_TICKS);
    for (place_ticks(axis, low, high, gap); !labels_fit(axis) && gap < length;) {
        gap *= 1.25;
        place_ticks(axis, low, high, gap);
    }
    if (!labels_fit(axis))
        axis->count = 1;
}

void axis_draw_grid(Buf *out, const Axis *axis, double top, double bottom)
{
    for (size_t i = 0; i < axis->count; i++) {
        const double x = floor(axis_px(axis, axis->ticks[i].value)) + 0.5;
        svg_line(out, x, top, x, bottom, RULE_GREY, 1);
    }
}

void axis_draw_below(Buf *out, const Axis *axis, double y, Str title)
{
    Font font = {.size = SMALL_TEXT, .colour = SOFT_INK, .align = ALIGN_CENTRE};
    y = floor(y) + 0.5;
    svg_line(out, axis->low_px, y, axis->high_px + 1, y, AXIS_GREY, 1);
    for (size_t i = 0; i < axis->count; i++) {
        const Str label = figure_str(&axis->ticks[i].label);
        const double x = floor(axis_px(axis, axis->ticks[i].value)) + 0.5;
        const double overhang = x + text_px(label, SMALL_TEXT) / 2 - (axis->high_px + MARGIN);
        svg_line(out, x, y, x, y + 4, AXIS_GREY, 1);
        svg_text(out, x - fmax(overhang, 0), y + 13, font, label);
    }
    font = (Font){.size = BODY_TEXT,
                  .colour = INK,
                  .align = ALIGN_CENTRE,
                  .room = axis->high_px - axis->low_px + 2 * MARGIN};
    if (title.n)
        svg_text(out, (axis->low_px + axis->high_px) / 2, y + 31, font, title);
}

void axis_draw_upright(Buf *out, double left, double top, double bottom, Str title)
{
    const Font font = {.size = BODY_TEXT,
                       .colour = INK,
                       .align = ALIGN_CENTRE,
                       .room = bottom - top + AXIS_HEIGHT,
                       .upright = true};
    svg_text(out, left + 6, (top + bottom) / 2, font, title);
}
