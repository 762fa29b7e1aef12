/* Reads flopsum's own summaries of counters back, also with some of their columns cut away. */
#include "tools/flopsum/counters/tables.h"

/* A back end's flops, or else its percentage of them. */
static CellState read_backend(const Adding *adding, size_t backend, Products *products)
{
    const int *columns = adding->binding->summary;
    Wide *flops = &products->on[backend], tenths;
    CellState state = row_count(adding->row, columns[SUMMARY_BLAS_FLOPS + backend], flops);
    if (state != CELL_MISSING)
        return state;
    state = row_scaled(adding->row, columns[SUMMARY_BLAS_PCT + backend], 1, &tenths);
    if (tenths < 0 || tenths > 1000)
        return row_reject(adding->row, columns[SUMMARY_BLAS_PCT + backend],
                          "which is not from 0 to 100");
    *flops = products->flops / 1000 * tenths + products->flops % 1000 * tenths / 1000;
    products->printed |= state == CELL_FILLED;
    return state;
}

static bool read_backends(const Adding *adding, Products *products)
{
    bool known[PRINTED_BACKENDS];
    Wide rest = products->flops;
    size_t largest = 0;
    for (size_t i = 0; i < PRINTED_BACKENDS; i++) {
        const CellState state = read_backend(adding, i, products);
        if (state == CELL_BAD)
            return false;
        known[i] = state == CELL_FILLED;
        rest -= products->on[i];
        largest = products->on[i] > products->on[largest] ? i : largest;
    }
    const bool all_known = known[BACKEND_BLAS] && known[BACKEND_SMM] && known[BACKEND_ACC];
    /* Only percentages, which are rounded, may miss the total. */
    const Wide slack = products->printed ? products->flops / 400 + PRINTED_BACKENDS : 0;
    const size_t taker = all_known ? largest : known[BACKEND_ACC] ? BACKEND_CPU : BACKEND_UNKNOWN;
    products->on[taker] += rest;
    return (products->on[taker] >= 0 && (!all_known || (rest >= -slack && rest <= slack))) ||
           row_fail(adding->row, "the back ends' flops do not add up to the row's flops");
}

static bool read_stacks(const Adding *adding, Products *products)
{
    const int *columns = adding->binding->summary;
    double average;
    const CellState state =
        row_scaled(adding->row, columns[SUMMARY_STACKS], STACK_PLACES, &products->stacks);
    if (products->stacks < 0)
        return row_reject(adding->row, columns[SUMMARY_STACKS], "but a count cannot be negative");
    if (state != CELL_MISSING)
        return state == CELL_FILLED;
    if (row_double(adding->row, columns[SUMMARY_AVERAGE], &average) == CELL_BAD)
        return false;
    const double stacks = (double)products->matmuls / average * (double)STACK_ONE;
    products->stacks_unknown = !(stacks >= 0 && stacks < 1e30);
    products->stacks = products->stacks_unknown ? 0 : (Wide)stacks;
    products->printed |= !products->stacks_unknown;
    return true;
}

static bool read_weights(const Adding *adding, Products *products)
{
    const Row *row = adding->row;
    const int *columns = adding->binding->summary;
    Wide untuned;
    const CellState mark = row_count(row, columns[SUMMARY_UNTUNED], &untuned);
    const CellState weight =
        row_count(row, columns[SUMMARY_UNTUNED_FLOPS], &products->untuned_flops);
    const CellState fallback = row_count(row, columns[SUMMARY_FALLBACK], &products->fallback);
    if (mark == CELL_BAD || weight == CELL_BAD || fallback == CELL_BAD)
        return false;
    products->untuned = untuned ? UNTUNED_YES : mark == CELL_FILLED ? UNTUNED_NO : UNTUNED_UNKNOWN;
    if (untuned && weight == CELL_MISSING)
        products->untuned_flops = products->on[BACKEND_ACC];
    products->fallback_unknown = fallback == CELL_MISSING;
    return (products->fallback <= products->flops && products->untuned_flops <= products->flops) ||
           row_fail(row, "fallback_flops and untuned_flops cannot exceed the row's flops");
}

bool add_summary_row(const Adding *adding)
{
    const Row *row = adding->row;
    const int *columns = adding->binding->summary, *sizes = adding->binding->counter;
    CountersTally *tally = adding->tally;
    Products products = {0};
    if (!need_counter(adding, COUNTER_FLOPS, &products.flops) ||
        !need_counter(adding, COUNTER_MATMULS, &products.matmuls) ||
        !read_backends(adding, &products) || !read_stacks(adding, &products) ||
        !read_weights(adding, &products))
        return false;
    const Str basis = row_text(row, columns[SUMMARY_BASIS]);
    products.printed |= !str_is_fold(basis, "counted");
    products.rounded = str_is_fold(basis, "rounded");
    const bool sized = sizes[COUNTER_M] != NO_COLUMN && sizes[COUNTER_N] != NO_COLUMN &&
                       sizes[COUNTER_K] != NO_COLUMN;
    const bool mixed = sized && is_missing(row_text(row, sizes[COUNTER_M]));
    if (sized && !(mixed ? check_no_sizes(adding) : read_shape_flops(adding, &products)))
        return false;
    if (!add_row_products(adding, &products))
        return false;
    tally->has_shapes |= sized;
    tally->has_shapeless |= !sized;
    tally->gpu |= products.fallback || products.on[BACKEND_ACC];
    Footer *footer = &tally->footer;
    size_t sole = 0;
    while (sole < BACKEND_UNKNOWN && products.on[sole] != products.flops)
        sole++;
    footer->mixed_matmuls[sole] += mixed ? products.matmuls : 0;
    footer->stacks_lost = footer->max_lost = true;
    return true;
}
