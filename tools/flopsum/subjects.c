#include "tools/flopsum/subject.h"

extern const Subject counters_subject, loops_subject, events_subject, results_subject;

const Subject *const subjects[] = {
    &counters_subject,
    &loops_subject,
    &events_subject,
    &results_subject,
};
const size_t subject_count = COUNT_OF(subjects);

Grouping grouping_requested(const Request *request, const char *defaults)
{
    if (!request->by)
        return grouping_of(request->total ? "" : defaults);
    Grouping grouping;
    grouping.columns = wanted_list(str_of(request->by), "--by", &grouping.count);
    return grouping;
}

Verdict verdict_of(const Request *request, double old_time, double new_time)
{
    const double factor = 1 + request->threshold_pct / 100;
    if (new_time > old_time * factor)
        return VERDICT_SLOWER;
    return old_time > new_time * factor ? VERDICT_FASTER : VERDICT_SAME;
}

Grouping grouping_with(const Grouping *grouping, const char *column)
{
    Grouping wider = {allocate(grouping->count + 1, sizeof(Wanted)), grouping->count};
    bool has_it = false;
    for (size_t i = 0; i < grouping->count; i++) {
        wider.columns[i].name = grouping->columns[i].name;
        has_it |= str_is_fold(grouping->columns[i].name, column);
    }
    wider.columns[wider.count].name = str_of(column);
    wider.count += !has_it;
    return wider;
}
