#include "tools/flopsum/comparison.h"

enum { OLD, NEW, RATIO, VERDICT, AT_MOST, OLD_EVENTS, NEW_EVENTS, UNIT, CHANGE };

static bool is_matched(const MeasurePair *pair)
{
    return pair->sides[OLD_RUN].state == MEASURE_KNOWN &&
           pair->sides[NEW_RUN].state == MEASURE_KNOWN;
}

static Figure value_cell(const SummaryCell *cell)
{
    const Measure *sides = ((const MeasurePair *)cell->totals)->sides;
    const bool bound = cell->column == AT_MOST;
    const Measure *measure =
        &sides[bound ? sides[NEW_RUN].state == MEASURE_AT_MOST : cell->column == NEW];
    if (measure->state != (bound ? MEASURE_AT_MOST : MEASURE_KNOWN))
        return (Figure){0};
    if (((const GroupComparison *)cell->context)->of_flops)
        return figure_count(measure->value);
    return cell->rounded ? figure_significant(fixed_double(measure->value), 4)
                         : figure_scaled(measure->value, FIXED_PLACES);
}

static Figure ratio_cell(const SummaryCell *cell)
{
    const MeasurePair *pair = cell->totals;
    const double old = (double)pair->sides[OLD_RUN].value, now = (double)pair->sides[NEW_RUN].value;
    return figure_places(is_matched(pair) ? now / old : NAN, 4);
}

static Figure verdict_cell(const SummaryCell *cell)
{
    const Verdict verdict = ((const MeasurePair *)cell->totals)->verdict;
    if (((const GroupComparison *)cell->context)->of_flops && verdict <= VERDICT_FASTER)
        return word_cell(verdict == VERDICT_SLOWER ? "more" : "fewer");
    return word_cell(verdict_names[verdict]);
}

static Figure unit_cell(const SummaryCell *cell)
{
    return word_cell(((const GroupComparison *)cell->context)->of_flops ? "flops" : "s");
}

static const SummaryColumn columns[] = {
    [OLD] = {"old", .cell = value_cell},
    [NEW] = {"new", .cell = value_cell},
    [RATIO] = {"ratio", .cell = ratio_cell},
    [VERDICT] = {"verdict", .cell = verdict_cell},
    [AT_MOST] = {"at_most", .cell = value_cell},
    [OLD_EVENTS] = {"old_events", SUM_IN(MeasurePair, sides[OLD_RUN].count)},
    [NEW_EVENTS] = {"new_events", SUM_IN(MeasurePair, sides[NEW_RUN].count)},
    [UNIT] = {"unit", .only_for_programs = true, .cell = unit_cell},
    [CHANGE] = {NULL, SUM_IN(MeasurePair, change)},
};
static const SummaryTable table = {COLUMNS_OF(MeasurePair, columns), .ranked_by = {CHANGE}, 1};

void comparison_add(GroupComparison *comparison, RunSide side, Str key, Measure measure)
{
    comparison->pairs.size = sizeof(MeasurePair);
    ((MeasurePair *)groups_at(&comparison->pairs, key))->sides[side] = measure;
}

Verdict verdict_of(const Request *request, double old_time, double new_time)
{
    const double factor = 1 + request->threshold_pct / 100;
    if (new_time > old_time * factor)
        return VERDICT_SLOWER;
    return old_time > new_time * factor ? VERDICT_FASTER : VERDICT_SAME;
}

/* A bound can show a change only in one direction: from at most 1 s, 5 s is slower, but 0.5 s may
 * be anything. */
static void judge(const Request *request, Wide noise_floor, MeasurePair *pair)
{
    const Measure *old = &pair->sides[OLD_RUN], *now = &pair->sides[NEW_RUN];
    const Wide growth = now->value - old->value;
    pair->change = growth < 0 ? -growth : growth;
    pair->verdict = pair->change < noise_floor
                        ? VERDICT_SAME
                        : verdict_of(request, (double)old->value, (double)now->value);
    if (old->state == MEASURE_ABSENT || now->state == MEASURE_ABSENT) {
        pair->verdict = old->state == MEASURE_ABSENT ? VERDICT_NEW : VERDICT_MISSING;
    } else if (old->state == MEASURE_UNKNOWN || now->state == MEASURE_UNKNOWN) {
        pair->verdict = VERDICT_UNKNOWN;
    } else if ((old->state == MEASURE_AT_MOST && pair->verdict != VERDICT_SLOWER) ||
               (now->state == MEASURE_AT_MOST && pair->verdict != VERDICT_FASTER)) {
        pair->verdict = VERDICT_UNKNOWN;
        pair->change = 0;
    }
}

void comparison_judge(const Request *request, GroupComparison *comparison, const Grouping *grouping)
{
    bool bounded = false;
    for (size_t id = 0; id < comparison->pairs.keys.count; id++) {
        MeasurePair *pair = groups_totals(&comparison->pairs, id);
        judge(request, comparison->noise_floor, pair);
        comparison->verdicts[pair->verdict]++;
        for (RunSide side = OLD_RUN; side < RUN_SIDES; side++) {
            bounded |= pair->sides[side].state == MEASURE_AT_MOST;
            if (is_matched(pair))
                add_checked(&comparison->matched[side], pair->sides[side].value, "a comparison");
        }
    }
    if (request->threshold_given && comparison->verdicts[VERDICT_SLOWER])
        note_failed_check();
    comparison->rows = summary_rows(&table, grouping, &comparison->pairs);
    comparison->rows.context = comparison;
    comparison->rows.hidden = (bounded ? 0 : MARK(AT_MOST)) |
                              (comparison->of_events ? 0 : MARK(OLD_EVENTS) | MARK(NEW_EVENTS));
}

Topic verdict_topic(const Request *request, Verdict verdict)
{
    if (verdict != VERDICT_SLOWER)
        return (Topic){"Against the baseline", TONE_INFO};
    return (Topic){"Slower than the baseline", request->threshold_given ? TONE_BAD : TONE_WARN};
}

/* "solve (1.5 to 2.25 s)", "halo (at most 0.1 to 4 s)". */
static void name_pair(Buf *out, Str key, const MeasurePair *pair)
{
    name_key(out, key);
    const char *joint = " (";
    for (const Measure *side = pair->sides; side < pair->sides + RUN_SIDES; side++) {
        if (side->state < MEASURE_AT_MOST)
            continue;
        buf_printf(out, "%s%s%s", joint, side->state == MEASURE_AT_MOST ? "at most " : "",
                   figure_significant(fixed_double(side->value), 4).text);
        joint = " to ";
    }
    buf_put(out, joint[1] == '(' ? "" : " s)");
}

void comparison_finding(const Request *request, const GroupComparison *comparison, Verdict verdict,
                        const char *title, Fixed whole, Report *report)
{
    enum { NAMES_LISTED = 5 };
    const SummaryRows *rows = &comparison->rows;
    if (!comparison->verdicts[verdict] || !rows->grouping->count)
        return;
    Buf text = {0};
    size_t listed = 0;
    double change = 0;
    for (size_t rank = 0; rank < rows->count; rank++) {
        const MeasurePair *pair = summary_totals(rows, rank);
        if (pair->verdict != verdict)
            continue;
        change += (double)pair->change;
        if (listed++ < NAMES_LISTED) {
            buf_put(&text, listed > 1 ? ", " : "");
            name_pair(&text, summary_key(rows, rank), pair);
        }
    }
    if (listed > NAMES_LISTED)
        buf_printf(&text, " and %zu more", listed - NAMES_LISTED);
    report_finding(report, verdict_topic(request, verdict),
                   whole ? 100 * change / (double)whole : 0, "%s: %s.", title, buf_text(&text));
    buf_free(&text);
}

void comparison_free(GroupComparison *comparison)
{
    free(comparison->rows.order);
    groups_free(&comparison->pairs);
}
