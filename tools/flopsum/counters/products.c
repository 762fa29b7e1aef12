/* The summary of counters: its columns, and reading it back, also with some of them cut away. */
#include "tools/flopsum/counters/counters.h"

static Figure share_cell(const SummaryCell *cell)
{
    const Products *products = cell->totals, *total = cell->context;
    if (cell->column == PRODUCTS_SHARE_OF_ALL)
        return figure_significant(percent(products->flops, total->flops), 9);
    return figure_places(cell->column == PRODUCTS_SHARE ? percent(products->flops, total->flops)
                                                        : products->cumulative_pct,
                         1);
}

static Figure backend_cell(const SummaryCell *cell)
{
    const Products *products = cell->totals;
    const bool share = cell->column < PRODUCTS_BACKEND_FLOPS;
    const size_t backend = cell->column - (share ? PRODUCTS_BACKEND_PCT : PRODUCTS_BACKEND_FLOPS);
    if (!backend_is_known(products->on, backend))
        return (Figure){0};
    if (!share)
        return figure_count(products->on[backend]);
    /* Halves go to even, as in DBCSR's table. */
    return figure_places(nearbyint(10 * percent(products->on[backend], products->flops)) / 10, 1);
}

static Figure untuned_cell(const SummaryCell *cell)
{
    const Products *products = cell->totals;
    if (!untuned_is_known(products))
        return (Figure){0};
    return figure_count(cell->column == PRODUCTS_UNTUNED ? (products->marks & UNTUNED) != 0
                                                         : products->untuned_flops);
}

static Figure average_cell(const SummaryCell *cell)
{
    const Products *products = cell->totals;
    const double average = (double)products->matmuls * (double)STACK_ONE / (double)products->stacks;
    return figure_places(products->marks & STACKS_UNKNOWN ? NAN : average, 1);
}

static Figure basis_cell(const SummaryCell *cell)
{
    const uint32_t marks = ((const Products *)cell->totals)->marks;
    return word_cell(marks & ROUNDED ? "rounded" : marks & PRINTED ? "printed" : "counted");
}

static const SummaryColumn columns[PRODUCTS_COLUMNS] = {
    [PRODUCTS_FLOPS] = {"flops", SUM_IN(Products, flops)},
    [PRODUCTS_SHARE] = {"share_pct", .cell = share_cell},
    [PRODUCTS_CUMULATIVE] = {"cumulative_pct", .cell = share_cell},
    [PRODUCTS_MATMULS] = {"matmuls", SUM_IN(Products, matmuls)},
    [PRODUCTS_BACKEND_PCT] = {"blas_pct", .cell = backend_cell},
    {"smm_pct", .cell = backend_cell},
    {"acc_pct", .cell = backend_cell},
    [PRODUCTS_UNTUNED] = {"untuned", .cell = untuned_cell},
    [PRODUCTS_AVERAGE] = {"avg_stack_size", .cell = average_cell},
    [PRODUCTS_BACKEND_FLOPS] = {"blas_flops", SUM_IN(Products, on[BACKEND_BLAS]),
                                .cell = backend_cell},
    {"smm_flops", SUM_IN(Products, on[BACKEND_SMM]), .cell = backend_cell},
    {"acc_flops", SUM_IN(Products, on[BACKEND_ACC]), .cell = backend_cell},
    {NULL, SUM_IN(Products, on[BACKEND_CPU])},
    {NULL, SUM_IN(Products, on[BACKEND_UNKNOWN])},
    [PRODUCTS_FALLBACK] = {"fallback_flops", SUM_IN(Products, fallback), .empty = EMPTY_IF_MARKED},
    [PRODUCTS_UNTUNED_FLOPS] = {"untuned_flops", SUM_IN(Products, untuned_flops),
                                .cell = untuned_cell},
    [PRODUCTS_STACKS] = {"prorated_stacks", SUM_IN(Products, stacks), STACK_PLACES,
                         .empty = EMPTY_IF_MARKED},
    [PRODUCTS_BASIS] = {"basis", .cell = basis_cell},
    [PRODUCTS_SHARE_OF_ALL] = {"share_pct", .only_for_programs = true, .cell = share_cell},
    [PRODUCTS_EARLINESS] = {NULL, SUM_IN(Products, earliness), .is_maximum = true},
};
const SummaryTable products_table = {COLUMNS_OF(Products, columns), .ranked_by = {PRODUCTS_FLOPS},
                                     1};

SummaryRows products_rows(const CountersTally *tally)
{
    const Request *request = counters_plan.request;
    SummaryRows rows = summary_rows(&products_table, &request->grouping, &tally->base.groups);
    rows.context = &tally->total;
    if (wants_report(request) && !request->common.columns && !request->common.sort)
        rows.hidden = ~(MARK(PRODUCTS_BACKEND_FLOPS) - 1) |
                      (tally->total.marks & UNTUNED ? 0 : MARK(PRODUCTS_UNTUNED));
    if (!wants_report(request) || rows.count < 2)
        rows.hidden |= MARK(PRODUCTS_SHARE) | MARK(PRODUCTS_CUMULATIVE);
    if (request->common.top < 0 || (size_t)request->common.top >= rows.count)
        rows.hidden |= MARK(PRODUCTS_SHARE_OF_ALL);
    Wide so_far = 0;
    for (size_t rank = 0; wants_report(request) && rank < rows.count; rank++) {
        Products *products = summary_totals(&rows, rank);
        products->cumulative_pct = percent(so_far += products->flops, tally->total.flops);
    }
    return rows;
}

/* A back end's flops, or else its percentage of them. */
static CellState read_backend(const int *at, const Row *row, size_t backend, Products *products)
{
    const int column = at[PRODUCTS_BACKEND_PCT + backend];
    Wide tenths;
    if (!is_missing(row_text(row, at[PRODUCTS_BACKEND_FLOPS + backend])))
        return CELL_FILLED;
    const CellState state = row_scaled(row, column, 1, &tenths);
    if (tenths < 0 || tenths > 1000)
        return row_reject(row, column, "which is not from 0 to 100");
    products->on[backend] =
        products->flops / 1000 * tenths + products->flops % 1000 * tenths / 1000;
    products->marks |= state == CELL_FILLED ? PRINTED : 0;
    return state;
}

static bool read_backends(const int *at, const Row *row, Products *products)
{
    bool known[PRINTED_BACKENDS];
    Wide rest = products->flops;
    size_t largest = 0;
    for (size_t i = 0; i < PRINTED_BACKENDS; i++) {
        const CellState state = read_backend(at, row, i, products);
        if (state == CELL_BAD)
            return false;
        known[i] = state == CELL_FILLED;
        rest -= products->on[i];
        largest = products->on[i] > products->on[largest] ? i : largest;
    }
    const bool all_known = known[BACKEND_BLAS] && known[BACKEND_SMM] && known[BACKEND_ACC];
    /* Only percentages, which are rounded, may miss the total. */
    const Wide slack = products->marks & PRINTED ? products->flops / 400 + PRINTED_BACKENDS : 0;
    const size_t taker = all_known ? largest : known[BACKEND_ACC] ? BACKEND_CPU : BACKEND_UNKNOWN;
    products->on[taker] += rest;
    return (products->on[taker] >= 0 && (!all_known || (rest >= -slack && rest <= slack))) ||
           row_fail(row, "the back ends' flops do not add up to the row's flops");
}

bool products_read(const SummaryPlaces *places, const Row *row, Products *products)
{
    const int *at = places->at;
    double average;
    Wide untuned;
    if (!totals_read(&products_table, places, row, products) || !read_backends(at, row, products) ||
        row_double(row, at[PRODUCTS_AVERAGE], &average) == CELL_BAD)
        return false;
    const double stacks = (double)products->matmuls / average * (double)STACK_ONE;
    if (products->marks & STACKS_UNKNOWN && stacks >= 0 && stacks < 1e30) {
        products->stacks = (Wide)stacks;
        products->marks = (products->marks & ~(uint32_t)STACKS_UNKNOWN) | PRINTED;
    }
    const CellState mark = row_count(row, at[PRODUCTS_UNTUNED], &untuned);
    if (untuned && is_missing(row_text(row, at[PRODUCTS_UNTUNED_FLOPS])))
        products->untuned_flops = products->on[BACKEND_ACC];
    const Str basis = row_text(row, at[PRODUCTS_BASIS]);
    /* Without it, the row of mixed-shape stacks would be dropped as a row of totals. */
    if (!basis.n && at[PRODUCTS_BASIS] != NO_COLUMN)
        return row_fail(row, "basis is missing: restore it, or delete the whole column");
    products->marks |= (untuned ? UNTUNED : 0U) | (mark == CELL_FILLED ? 0U : MAYBE_UNTUNED) |
                       (str_is_fold(basis, "counted") ? 0U : PRINTED) |
                       (str_is_fold(basis, "rounded") ? ROUNDED : 0U);
    return mark != CELL_BAD &&
           ((products->fallback <= products->flops && products->untuned_flops <= products->flops) ||
            row_fail(row, "fallback_flops and untuned_flops cannot exceed the row's flops"));
}
