/* Holds each lane's spans, and sweeps them in order of start to find the busy times. */
#include "tools/flopsum/events/events.h"

void lane_start(Lane *lane)
{
    lane->piles = allocate(1, sizeof *lane->piles);
    lane->pile_count = 1;
}

void lane_absorb(Lane *lane, Lane *from, const uint32_t *groups)
{
    enum { WORTH_A_PILE = 1024 };
    for (Pile *pile = from->piles; pile < from->piles + from->pile_count; pile++) {
        const bool kept = pile->count >= WORTH_A_PILE && lane->pile_count < MOST_PILES;
        for (size_t i = 0; i < pile->count; i++) {
            pile->spans[i].tag = groups[pile->spans[i].tag];
            if (!kept)
                lane_add(lane, pile->spans[i]);
        }
        if (kept) {
            lane->piles = reallocate(lane->piles, lane->pile_count + 1, sizeof *pile);
            lane->piles[lane->pile_count++] = *pile;
            pile->spans = NULL;
        }
    }
    lane_free(from);
}

void lane_free(Lane *lane)
{
    for (size_t i = 0; i < lane->pile_count; i++)
        free(lane->piles[i].spans);
    free(lane->piles);
    *lane = (Lane){0};
}

/* One group, as the thread that sweeps a lane sees it. */
typedef struct {
    int64_t reach;       /* how far it is covered in that lane */
    uint32_t lane_after; /* the lane's number + 1 */
    bool marked, unknown;
    Wide busy; /* in all the thread's lanes */
} Cover;

/* Covers the spans of `*pile` that start by `limit`, and takes them off it. */
static inline void sweep_pile(Pile *pile, int64_t limit, Lane *lane, uint32_t number,
                              int64_t *reach, Cover *covers)
{
    enum { AHEAD = 16 };
    const Interval *span = pile->spans, *end = span + pile->count;
    uint64_t busy = 0;
    for (; span < end && span->start <= limit; span++) {
        if (end - span > AHEAD)
            __builtin_prefetch(&covers[span[AHEAD].tag], 1);
        Cover *cover = &covers[span->tag];
        const bool met = cover->lane_after == number + 1;
        cover->unknown |= met & (cover->marked | (span->mark != 0));
        cover->marked = span->mark;
        cover->lane_after = number + 1;
        cover->reach = met ? cover->reach : INT64_MIN;
        cover->busy += interval_uncovered(*span, &cover->reach);
        busy += interval_uncovered(*span, reach);
    }
    lane->busy += busy;
    pile->spans += span - pile->spans;
    pile->count = (size_t)(end - span);
}

static void sweep_lane(Lane *lane, uint32_t number, Cover *covers)
{
    Pile left[MOST_PILES];
    size_t count = 0;
    for (size_t i = 0; i < lane->pile_count; i++) {
        intervals_sort(lane->piles[i].spans, lane->piles[i].count);
        lane->count += lane->piles[i].count;
        left[count++] = lane->piles[i];
    }
    for (int64_t reach = INT64_MIN; count;) {
        size_t first = 0;
        int64_t limit = INT64_MAX; /* where the next pile starts */
        for (size_t i = 1; i < count; i++) {
            const size_t later = left[i].spans->start < left[first].spans->start ? first : i;
            first = later == first ? i : first;
            limit = left[later].spans->start < limit ? left[later].spans->start : limit;
        }
        sweep_pile(&left[first], limit, lane, number, &reach, covers);
        if (!left[first].count)
            left[first] = left[--count];
    }
}

void events_settle(EventsTally *tally)
{
    enum { ROWS_WORTH_THREADS = 100000 };
    const size_t lanes = tally->lanes.keys.count, groups = tally->groups.keys.count;
    uint64_t rows = 0;
    for (size_t i = 0; i < groups; i++) {
        EventTotals *totals = groups_totals(&tally->groups, i);
        totals->busy_unknown |= totals->laneless && totals->rows > 1;
        rows += totals->rows;
    }
#pragma omp parallel num_threads((int)thread_count()) if (rows > ROWS_WORTH_THREADS && lanes > 1)
    {
        Cover *covers =
            memset(reallocate(NULL, groups, sizeof *covers), 0, groups * sizeof *covers);
#pragma omp for schedule(dynamic) nowait
        for (size_t i = 0; i < lanes; i++)
            sweep_lane(groups_totals(&tally->lanes, i), (uint32_t)i, covers);
#pragma omp critical(busy_times)
        for (size_t i = 0; i < groups; i++) {
            EventTotals *totals = groups_totals(&tally->groups, i);
            totals->busy += covers[i].busy;
            totals->busy_unknown |= covers[i].unknown;
        }
        free(covers);
    }
}
