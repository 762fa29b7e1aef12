#include "tools/flopsum/compare.h"

#include "tools/flopsum/present.h"

enum { OLD, NEW };

typedef struct {
    bool present[2], known[2];
    Wide value[2];
} Pair;

static Wide change(const Pair *pair)
{
    const Wide difference = pair->value[NEW] - pair->value[OLD];
    return difference < 0 ? -difference : difference;
}

static int largest_change_first(const void *a, const void *b)
{
    return (change(a) < change(b)) - (change(a) > change(b));
}

static Verdict judge(const Request *request, const Comparison *comparison, const Pair *pair)
{
    if (pair->known[OLD] && pair->known[NEW] && change(pair) < comparison->least_change)
        return VERDICT_SAME;
    if (pair->known[OLD] && pair->known[NEW])
        return verdict_of(request, (double)pair->value[OLD], (double)pair->value[NEW]);
    if (comparison->absent_is_unknown || pair->present[OLD] == pair->present[NEW])
        return VERDICT_UNKNOWN;
    return pair->present[OLD] ? VERDICT_MISSING : VERDICT_NEW;
}

static void add_row(const Request *request, Comparison *comparison, const Pair *pair, Grid *grid)
{
    for (size_t side = OLD; side <= NEW; side++) {
        const Decimal value = {pair->value[side], -comparison->places};
        if (!pair->known[side])
            grid_text(grid, STR(""));
        else if (for_people(request) && comparison->places)
            grid_figure(grid, figure_significant(decimal_double(value), 4));
        else
            grid_figure(grid, figure_scaled(value.digits, comparison->places));
    }
    const bool matched = pair->known[OLD] && pair->known[NEW];
    if (matched && pair->value[OLD])
        grid_figure(grid, figure_places((double)pair->value[NEW] / (double)pair->value[OLD], 4));
    else
        grid_text(grid, STR(""));
    const Verdict verdict = judge(request, comparison, pair);
    grid_text(grid, str_of(verdict_names[verdict]));
    comparison->verdicts[verdict]++;
    if (matched && add_checked(&comparison->old_matched, pair->value[OLD], "the baseline"))
        add_checked(&comparison->new_matched, pair->value[NEW], "the new run");
}

void compare_groups(const Request *request, Comparison *comparison, Grid *grid)
{
    Groups pairs = {.size = sizeof(Pair)};
    const Groups *sides[] = {comparison->old_groups, comparison->new_groups};
    for (size_t side = OLD; side <= NEW; side++) {
        for (size_t i = 0; i < sides[side]->keys.count; i++) {
            Pair *pair = groups_at(&pairs, sides[side]->keys.keys[i]);
            pair->present[side] = true;
            pair->known[side] =
                comparison->figure(groups_totals(sides[side], i), &pair->value[side]);
        }
    }
    grid_columns(grid, "old,new,ratio,verdict");
    uint32_t *order = groups_order(&pairs, largest_change_first);
    for (size_t i = 0; i < pairs.keys.count; i++) {
        grid_key(grid, pairs.keys.keys[order[i]]);
        add_row(request, comparison, groups_totals(&pairs, order[i]), grid);
    }
    if (request->threshold_given && comparison->verdicts[VERDICT_SLOWER])
        note_failed_check();
    free(order);
    groups_free(&pairs);
}
