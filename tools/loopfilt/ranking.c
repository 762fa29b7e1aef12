#include "tools/loopfilt/ranking.h"

#include "lib/io/blocks.h"
#include "lib/tables/seen_loops.h"

enum { FIRST_PRUNING = 20000 };
#define SUM_SLACK 1e-9 /* so that 0.1 + 0.7 reaches 0.8 */

typedef struct {
    double coverage_pct, saved_pct;
    size_t row; /* in the grid, which keeps the order of the input */
} Entry;

typedef struct {
    double coverage_pct, saved_pct, rows;
    SeenLoops seen;
    bool pasted; /* its loops are those of several profiles */
} RunTotals;

typedef struct {
    _Alignas(CACHE_LINE) Grid grid;
    Entry *entries;
    size_t count, capacity;
    Buf scratch;
    Groups runs; /* of RunTotals, over all that was added, held or not */
} HeldLoops;

struct Ranking {
    const Selection *selection;
    Where where;
    const Place *places;
    Names names;
    HeldLoops *held; /* by worker, and last the committed rows */
    size_t prune_at;
    int64_t top;               /* how many rows of a --gain ranking can be shown, or -1 */
    _Atomic double least_gain; /* a loop that saves less cannot be among them */
    Arena memory;
};

void *run_entry(Groups *runs, Str source, Str run)
{
    runs->scratch.n = 0;
    key_add(&runs->scratch, source);
    key_add(&runs->scratch, run);
    return groups_at(runs, buf_str(&runs->scratch));
}

static bool is_known_later(const Common *common, Str column)
{
    for (size_t i = 0; i < common->tag_count; i++)
        if (names_find((Names){&common->tags[i].key, 1}, column) != NO_COLUMN)
            return true;
    return names_find((Names){&STR(RUNNING_SPEEDUP), 1}, column) != NO_COLUMN;
}

Ranking *ranking_open(const Selection *selection, Common *common)
{
    Ranking *ranking = allocate_lasting(1, sizeof *ranking);
    ranking->selection = selection;
    ranking->prune_at = FIRST_PRUNING;
    ranking->least_gain = -INFINITY;
    ranking->held = allocate_aligned(thread_count() + 1, sizeof *ranking->held);
    Where *early = &ranking->where, *late = &common->where;
    const size_t count = late->count;
    early->each = allocate(count, sizeof *early->each);
    late->count = 0;
    for (size_t i = 0; i < count; i++) {
        Where *to = is_known_later(common, late->each[i].column.name) ? late : early;
        memmove(&to->each[to->count++], &late->each[i], sizeof *to->each);
    }
    const bool final = isnan(selection->cumulative) && !late->count && !common->sort;
    ranking->top = final ? common->top : -1;
    return ranking;
}

void ranking_columns(Ranking *ranking, Names names)
{
    ranking->names = names;
    ranking->places = where_place(&ranking->where, names, &ranking->memory);
    for (size_t i = 0; i <= thread_count(); i++) {
        grid_name_columns(&ranking->held[i].grid, names);
        ranking->held[i].runs.size = sizeof(RunTotals);
    }
}

static void hold(HeldLoops *held, const Str *cells, Entry entry)
{
    entry.row = held->grid.rows;
    RESERVE(held->entries, held->capacity, held->count + 1);
    held->entries[held->count++] = entry;
    for (size_t i = 0; i < held->grid.names.count; i++)
        grid_text(&held->grid, cells[i]);
}

void ranking_add(Ranking *ranking, size_t worker, const Str *cells, double coverage_pct,
                 double saved_pct)
{
    HeldLoops *held = &ranking->held[worker];
    if (!where_keeps_cells(&ranking->where, ranking->places, cells, &held->scratch))
        return;
    if (ranking->selection->gain && coverage_pct > 0) {
        RunTotals *run = run_entry(&held->runs, cells[LOOP_SOURCE], cells[LOOP_RUN]);
        run->coverage_pct += coverage_pct;
        run->rows++;
        if (coverage_pct >= SEEN_LEAST_PCT)
            seen_loops_add(&run->seen, cells[LOOP_ID], cells[LOOP_MODULE], cells[LOOP_FUNCTION]);
    }
    if (!(saved_pct < ranking->least_gain))
        hold(held, cells, (Entry){coverage_pct, saved_pct, 0});
}

/* Larger first and missing last, or 0. */
static int compare_shares(double a, double b)
{
    return isnan(a) || isnan(b) ? !!isnan(a) - !!isnan(b) : (a < b) - (a > b);
}

static int hottest_first(const void *left, const void *right)
{
    const Entry *a = left, *b = right;
    const int order = compare_shares(a->coverage_pct, b->coverage_pct);
    return order ? order : (a->row > b->row) - (a->row < b->row);
}

static int best_gain_first(const void *left, const void *right)
{
    const Entry *a = left, *b = right;
    const int order = compare_shares(a->saved_pct, b->saved_pct);
    return order ? order : hottest_first(left, right);
}

static RunTotals *run_of(Groups *runs, const HeldLoops *held, Entry entry, Str *cells)
{
    grid_row(&held->grid, entry.row, cells);
    return run_entry(runs, cells[LOOP_SOURCE], cells[LOOP_RUN]);
}

/* Leaves, in order, the entries of each run's hottest loops until they reach --cumulative. */
static void keep_hottest(const Ranking *ranking, HeldLoops *all, Str *cells)
{
    Groups runs = {.size = sizeof(RunTotals)};
    size_t kept = 0;
    qsort(all->entries, all->count, sizeof *all->entries, hottest_first);
    for (size_t i = 0; i < all->count && !isnan(all->entries[i].coverage_pct); i++) {
        RunTotals *run = run_of(&runs, all, all->entries[i], cells);
        if (run->coverage_pct + SUM_SLACK < ranking->selection->cumulative) {
            run->coverage_pct += all->entries[i].coverage_pct;
            all->entries[kept++] = all->entries[i];
        }
    }
    all->count = kept;
    groups_free(&runs);
}

static void keep_best_gains(Ranking *ranking, HeldLoops *all)
{
    if (!all->count)
        return;
    qsort(all->entries, all->count, sizeof *all->entries, best_gain_first);
    if (ranking->top > 0 && all->count >= (uint64_t)ranking->top) {
        all->count = (size_t)ranking->top;
        ranking->least_gain = all->entries[all->count - 1].saved_pct;
    }
}

/* A loop that is cut now could not come back, so cutting early bounds the memory. */
static void prune(Ranking *ranking)
{
    HeldLoops *all = &ranking->held[thread_count()], kept = {0};
    Str *cells = allocate(ranking->names.count, sizeof *cells);
    if (ranking->top > 0)
        keep_best_gains(ranking, all);
    else
        keep_hottest(ranking, all, cells);
    grid_name_columns(&kept.grid, ranking->names);
    for (size_t i = 0; i < all->count; i++) {
        grid_row(&all->grid, all->entries[i].row, cells);
        hold(&kept, cells, all->entries[i]);
    }
    grid_free(&all->grid);
    free(all->entries);
    *all = kept;
    ranking->prune_at = FIRST_PRUNING + 4 * kept.count;
    free(cells);
}

void ranking_commit(Ranking *ranking, size_t worker)
{
    HeldLoops *all = &ranking->held[thread_count()], *held = &ranking->held[worker];
    RESERVE(all->entries, all->capacity, all->count + held->count);
    for (size_t i = 0; i < held->count; i++) {
        all->entries[all->count] = held->entries[i];
        all->entries[all->count++].row += all->grid.rows;
    }
    grid_append(&all->grid, &held->grid);
    grid_truncate(&held->grid, 0);
    held->count = 0;
    if (all->count >= ranking->prune_at &&
        (ranking->top > 0 || !isnan(ranking->selection->cumulative)))
        prune(ranking);
}

void ranking_discard(Ranking *ranking)
{
    for (size_t i = 0; i < thread_count(); i++) {
        grid_truncate(&ranking->held[i].grid, 0);
        ranking->held[i].count = 0;
    }
}

static bool merge_run(void *into, void *from)
{
    RunTotals *sum = into;
    const RunTotals *part = from;
    sum->coverage_pct += part->coverage_pct;
    sum->rows += part->rows;
    seen_loops_merge(&sum->seen, &part->seen);
    return true;
}

void ranking_write(Ranking *ranking, Writer *writer)
{
    HeldLoops *all = &ranking->held[thread_count()];
    if (!ranking->names.count || !where_check(&ranking->where, ranking->names) || !all->count)
        return;
    const bool gain = ranking->selection->gain != NULL;
    Groups *runs = &ranking->held[0].runs;
    Str *cells = allocate(ranking->names.count, sizeof *cells);
    for (size_t i = 1; i < thread_count(); i++)
        groups_merge(runs, &ranking->held[i].runs, merge_run, NULL);
    for (size_t i = 0; i < groups_count(runs); i++) {
        RunTotals *run = groups_totals(runs, i);
        run->pasted =
            coverage_over_100(run->coverage_pct, run->rows) || seen_loops_repeat(&run->seen);
    }
    if (!isnan(ranking->selection->cumulative))
        keep_hottest(ranking, all, cells);
    if (gain)
        keep_best_gains(ranking, all);
    for (size_t i = 0; i < all->count; i++) {
        const Entry entry = all->entries[i];
        RunTotals *run = run_of(runs, all, entry, cells);
        Figure running;
        if (gain && !isnan(entry.saved_pct) && !run->pasted) {
            run->saved_pct += entry.saved_pct;
            running = figure_places(gain_app_speedup(run->saved_pct), 4);
            cells[SLOT_RUNNING] = figure_str(&running);
        }
        writer_row(writer, cells);
    }
    free(cells);
}
