#include "tools/loopfilt/ranking.h"

#include "lib/io/blocks.h"
#include "tools/loopfilt/runs.h"

enum { FIRST_PRUNING = 20000 };
#define SUM_SLACK 1e-9 /* so that 0.1 + 0.7 reaches 0.8 */

typedef struct {
    double coverage_pct, saved_pct;
    size_t row; /* in the grid, which keeps the order of the input */
} Entry;

typedef struct {
    _Alignas(CACHE_LINE) Grid grid;
    Entry *entries;
    size_t count, capacity;
    Buf scratch;
    Runs runs; /* the coverage of all that was added, held or not */
} Held;

struct Ranking {
    const Selection *selection;
    Where where;
    const Place *places;
    Names names;
    Held *held; /* by worker, and last the committed rows */
    size_t prune_at;
    int64_t top;               /* how many rows of a --gain ranking can be shown, or -1 */
    _Atomic double least_gain; /* a loop that saves less cannot be among them */
    Arena memory;
};

static bool is_known_later(const Common *common, Str column)
{
    for (size_t i = 0; i < common->tag_count; i++)
        if (names_find((Names){&common->tags[i].key, 1}, column) != NO_COLUMN)
            return true;
    return names_find((Names){&STR(RUNNING_SPEEDUP), 1}, column) != NO_COLUMN;
}

Ranking *ranking_open(const Selection *selection, Common *common)
{
    Ranking *ranking = allocate(1, sizeof *ranking);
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

static void name_columns(Grid *grid, Names names)
{
    for (size_t i = 0; i < names.count; i++)
        grid_column(grid, names.name[i]);
}

void ranking_columns(Ranking *ranking, Names names)
{
    ranking->names = names;
    ranking->places = where_place(&ranking->where, names, &ranking->memory);
    for (size_t i = 0; i <= thread_count(); i++)
        name_columns(&ranking->held[i].grid, names);
}

static void hold(Held *held, const Str *cells, Entry entry)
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
    Held *held = &ranking->held[worker];
    if (!where_keeps_cells(&ranking->where, ranking->places, cells, &held->scratch))
        return;
    if (ranking->selection->gain && coverage_pct > 0) {
        Run *run = runs_find(&held->runs, cells[LOOP_SOURCE], cells[LOOP_RUN]);
        run->coverage_pct += coverage_pct;
        if (coverage_pct >= SEEN_LEAST_PCT && !coverage_over_100(run->coverage_pct))
            seen_loops_add(&run->seen, cells[LOOP_ID], cells[LOOP_MODULE], cells[LOOP_FUNCTION]);
    }
    if (!(saved_pct < ranking->least_gain))
        hold(held, cells, (Entry){coverage_pct, saved_pct, 0});
}

static void held_free(Held *held)
{
    grid_free(&held->grid);
    free(held->entries);
    buf_free(&held->scratch);
    runs_free(&held->runs);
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

static Run *run_of(Runs *runs, const Held *held, Entry entry, Str *cells)
{
    grid_row(&held->grid, entry.row, cells);
    return runs_find(runs, cells[LOOP_SOURCE], cells[LOOP_RUN]);
}

/* Leaves, in order, the entries of each run's hottest loops until they reach --cumulative. */
static void keep_hottest(const Ranking *ranking, Held *all, Str *cells)
{
    Runs runs = {0};
    size_t kept = 0;
    qsort(all->entries, all->count, sizeof *all->entries, hottest_first);
    for (size_t i = 0; i < all->count && !isnan(all->entries[i].coverage_pct); i++) {
        Run *run = run_of(&runs, all, all->entries[i], cells);
        if (run->coverage_pct + SUM_SLACK < ranking->selection->cumulative) {
            run->coverage_pct += all->entries[i].coverage_pct;
            all->entries[kept++] = all->entries[i];
        }
    }
    all->count = kept;
    runs_free(&runs);
}

static void keep_best_gains(Ranking *ranking, Held *all)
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
    Held *all = &ranking->held[thread_count()], kept = {0};
    Str *cells = allocate(ranking->names.count, sizeof *cells);
    if (ranking->top > 0)
        keep_best_gains(ranking, all);
    else
        keep_hottest(ranking, all, cells);
    name_columns(&kept.grid, ranking->names);
    for (size_t i = 0; i < all->count; i++) {
        grid_row(&all->grid, all->entries[i].row, cells);
        hold(&kept, cells, all->entries[i]);
    }
    held_free(all);
    *all = kept;
    ranking->prune_at = FIRST_PRUNING + 4 * kept.count;
    free(cells);
}

void ranking_commit(Ranking *ranking, size_t worker)
{
    Held *all = &ranking->held[thread_count()], *held = &ranking->held[worker];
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

static void write_loops(Ranking *ranking, Writer *writer)
{
    Held *all = &ranking->held[thread_count()];
    const bool gain = ranking->selection->gain != NULL;
    Runs runs = {0};
    Str *cells = allocate(ranking->names.count, sizeof *cells);
    for (size_t i = 0; i < thread_count(); i++)
        runs_merge(&runs, &ranking->held[i].runs);
    for (size_t i = 0; i < runs.keys.count; i++) {
        Run *run = &runs.each[i];
        run->pasted = coverage_over_100(run->coverage_pct) || seen_loops_repeat(&run->seen);
    }
    if (!isnan(ranking->selection->cumulative))
        keep_hottest(ranking, all, cells);
    if (gain)
        keep_best_gains(ranking, all);
    for (size_t i = 0; i < all->count; i++) {
        const Entry entry = all->entries[i];
        Run *run = run_of(&runs, all, entry, cells);
        Figure running;
        if (gain && !isnan(entry.saved_pct) && !run->pasted) {
            run->saved_pct += entry.saved_pct;
            running = figure_places(gain_app_speedup(run->saved_pct), 4);
            cells[SLOT_RUNNING] = figure_str(&running);
        }
        writer_row(writer, cells);
    }
    runs_free(&runs);
    free(cells);
}

void ranking_close(Ranking *ranking, Writer *writer)
{
    const bool valid = ranking->names.count && where_check(&ranking->where, ranking->names);
    if (valid && ranking->held[thread_count()].count)
        write_loops(ranking, writer);
    for (size_t i = 0; i <= thread_count(); i++)
        held_free(&ranking->held[i]);
    where_free(&ranking->where);
    arena_free(&ranking->memory);
    free(ranking->held);
    free(ranking);
}
