#include "lib/tables/work.h"
#include "tools/csvnorm/sheet.h"

#include <math.h>

void draft_start(Draft *draft, Str source, uint64_t line)
{
    const Sheet *sheet = draft->sheet;
    memcpy(draft->cells, sheet->blank, sheet->names.count * sizeof(Str));
    draft->source = source.p;
    draft->line = line;
    draft->extra.n = 0;
    if (sheet->kind != SHEET_RESULTS)
        return;
    draft->cells[RESULT_SOURCE] = source;
    draft->cells[RESULT_FUNCTION] = sheet->function;
    draft->cells[RESULT_TYPE] = sheet->type;
    draft->cells[RESULT_STATUS] = STR("ok");
    draft_set_figure(draft, RESULT_LINE, figure_count(line));
}

void draft_write(Draft *draft)
{
    const Sheet *sheet = draft->sheet;
    if (!sheet->fixed)
        return;
    if (sheet->has_extra)
        draft->cells[sheet->names.count - 1] = buf_str(&draft->extra);
    writer_add(sheet->writer, draft->worker, draft->cells);
}

void draft_set_figure(Draft *draft, ResultColumn column, Figure figure)
{
    draft->spare[column] = figure;
    draft->cells[column] = figure_str(&draft->spare[column]);
}

static bool is_not_finite(Str text)
{
    if (!str_skip(&text, "-"))
        str_skip(&text, "+");
    return str_is_fold(text, "inf") || str_is_fold(text, "infinity") || str_is_fold(text, "nan") ||
           str_starts_fold(text, "nan(");
}

/* A negative rate is how ROCm says that it has no model. */
static bool put_measure(Draft *draft, int column, Str text)
{
    Decimal value;
    const bool finite = decimal_parse(text, &value);
    if (finite && value.digits >= 0) {
        draft->cells[column] = text;
        return true;
    }
    if (!finite && !is_not_finite(text))
        return is_missing(text);
    draft->cells[column] = STR("");
    const bool unavailable = column != RESULT_TIME_US && *text.p == '-' && finite;
    if (!unavailable && str_is(draft->cells[RESULT_STATUS], "ok"))
        draft->cells[RESULT_STATUS] = STR("invalid");
    return true;
}

/* Keeps the largest of a row's errors. */
static bool put_error(Draft *draft, Str text)
{
    Decimal value, largest;
    if (is_not_finite(text))
        draft->cells[RESULT_STATUS] = STR("failed");
    if (!decimal_parse(text, &value) || text.n >= sizeof draft->spare->text)
        return is_not_finite(text) || is_missing(text);
    if (!decimal_parse(draft->cells[RESULT_ERROR], &largest) || decimal_compare(value, largest) > 0)
        draft->cells[RESULT_ERROR] =
            (Str){memcpy(draft->spare[RESULT_ERROR].text, text.p, text.n), text.n};
    return true;
}

static bool put_whole(Draft *draft, int column, Str text)
{
    size_t digits = 0;
    while (digits < text.n && is_digit(text.p[digits]))
        digits++;
    int64_t value;
    if (digits == text.n)
        draft->cells[column] = text;
    else if (parse_int64(text, &value))
        draft_set_figure(draft, (ResultColumn)column, figure_count(value));
    else
        return is_missing(text);
    return true;
}

static Str in_lower_case(Figure *spare, Str text)
{
    bool lower = true;
    for (size_t i = 0; i < text.n; i++)
        lower &= text.p[i] == to_lower(text.p[i]);
    if (lower || text.n > sizeof spare->text)
        return text;
    for (size_t i = 0; i < text.n; i++)
        spare->text[i] = to_lower(text.p[i]);
    return (Str){spare->text, text.n};
}

static Str type_name(Str text)
{
    if (text.n == 5 && text.p[0] == 'f' && text.p[3] == '_' && text.p[4] >= 'a')
        return text;
    const ElementType *type = type_find(text);
    return type ? str_of(type->name) : text;
}

/* Lower, notrans and Non-unit all go by their first letter. */
static Str first_letter(Str text)
{
    static const char capitals[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return is_letter(*text.p) ? (Str){capitals + (to_lower(*text.p) - 'a'), 1} : text;
}

bool draft_put_tidied(Draft *draft, Slot slot, Str text)
{
    if (!text.n) {
        if (slot.index != NO_COLUMN && slot.role <= ROLE_OTHER)
            draft->cells[slot.index] = text;
        return true;
    }
    switch (slot.role) {
    case ROLE_WHOLE:
        return put_whole(draft, slot.index, text);
    case ROLE_MEASURE:
        return put_measure(draft, slot.index, text);
    case ROLE_ERROR:
        return put_error(draft, text);
    case ROLE_EXTRA:
        return draft_set_notes(draft, text);
    case ROLE_LETTER:
        text = first_letter(text);
        break;
    case ROLE_LOWER:
        /* A row that says "ok" may still hold a rate that is not finite. */
        if (slot.index == RESULT_STATUS && str_is_fold(text, "ok"))
            return true;
        text = in_lower_case(&draft->spare[slot.index], text);
        break;
    case ROLE_TYPE:
        text = type_name(text);
        break;
    default:
        break;
    }
    if (slot.index == NO_COLUMN)
        extra_add(&draft->extra, slot.name, text);
    else
        draft->cells[slot.index] = text;
    return true;
}

bool draft_put_figure(Draft *draft, Slot slot, Figure figure)
{
    if (slot.index == NO_COLUMN || slot.role == ROLE_ERROR)
        return draft_put(draft, slot, figure_str(&figure));
    draft->spare[slot.index] = figure;
    return draft_put(draft, slot, figure_str(&draft->spare[slot.index]));
}

static bool put_or_report(Draft *draft, Slot slot, Str text)
{
    return draft_put(draft, slot, text) ||
           fail_at(draft->source, draft->line, "%.*s is '%.*s', which is not a %snumber",
                   STR_ARG(slot.name), STR_ARG(str_excerpt(text)),
                   slot.role == ROLE_WHOLE ? "whole " : "");
}

bool draft_set(Draft *draft, ResultColumn column, Str text)
{
    return put_or_report(draft, result_slot(column), text);
}

static Slot slot_of_title(Draft *draft, Str title)
{
    draft->name.n = 0;
    snake_case(&draft->name, title);
    if (!draft->name.n || str_is(buf_str(&draft->name), "extra"))
        buf_char(&draft->name, '_');
    return sheet_slot(draft->sheet, buf_str(&draft->name));
}

bool draft_set_named(Draft *draft, Str title, Str text)
{
    return put_or_report(draft, slot_of_title(draft, title), text);
}

bool draft_set_notes(Draft *draft, Str notes)
{
    for (Str key, escaped; extra_next(&notes, &key, &escaped);) {
        Slot slot = slot_of_title(draft, key);
        const Str value = extra_unescape(escaped, &draft->value);
        /* The cell could not point at an unescaped copy, so that one stays in `extra`. */
        if (value.n != escaped.n)
            slot = (Slot){slot.name, NO_COLUMN, ROLE_TEXT};
        if (!put_or_report(draft, slot, value))
            return false;
    }
    return true;
}

bool draft_set_scaled(Draft *draft, ResultColumn column, Str text, int shift, double factor)
{
    enum { DIGITS = 7 };
    Decimal value;
    if (!decimal_parse(text, &value) || value.digits < 0)
        return draft_set(draft, column, text);
    const Decimal shifted = {value.digits, value.exponent + shift};
    draft_set_figure(draft, column,
                     factor == 1 ? figure_decimal(value, shift)
                                 : figure_significant(decimal_double(shifted) * factor, DIGITS));
    return true;
}

bool draft_set_coarse_time(Draft *draft, Str text, int shift)
{
    Decimal value;
    const Figure step = decimal_parse(text, &value)
                            ? figure_decimal((Decimal){1, value.exponent}, shift)
                            : (Figure){{0}, 0};
    draft_put_figure(draft, sheet_slot(draft->sheet, STR("time_step_us")), step);
    return draft_set_scaled(draft, RESULT_TIME_US, text, shift, 1);
}

static int64_t size_in(const Draft *draft, ResultColumn column)
{
    int64_t size;
    return parse_int64(draft->cells[column], &size) ? size : NO_SIZE;
}

double draft_flops(const Draft *draft)
{
    const Str *cells = draft->cells;
    const Problem problem = {
        .m = size_in(draft, RESULT_M),
        .n = size_in(draft, RESULT_N),
        .k = size_in(draft, RESULT_K),
        .kl = NO_SIZE,
        .batch = size_in(draft, RESULT_BATCH),
        .transposed = cells[RESULT_TRANS_A].n && !str_is(cells[RESULT_TRANS_A], "N"),
        .right = str_is(cells[RESULT_SIDE], "R"),
    };
    const Work work = work_count(routine_find(cells[RESULT_FUNCTION], false),
                                 type_find(cells[RESULT_TYPE]), &problem);
    return work.flops > 0 ? (double)work.flops : NAN;
}

DraftMark draft_mark(const Draft *draft)
{
    return (DraftMark){draft->cells[RESULT_STATUS], draft->extra.n};
}

void draft_return(Draft *draft, DraftMark mark)
{
    Str *cells = draft->cells;
    cells[RESULT_TIME_US] = cells[RESULT_GFLOPS] = cells[RESULT_GBPS] = STR("");
    cells[RESULT_ERROR] = STR("");
    cells[RESULT_STATUS] = mark.status;
    draft->extra.n = mark.extra;
}
