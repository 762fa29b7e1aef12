/* What the readers of counters tables and of their summaries share. For tables.c and
 * summary_rows.c only. An Adding borrows all that it points to. */
#ifndef FLOPSUM_COUNTERS_TABLES_H
#define FLOPSUM_COUNTERS_TABLES_H

#include "lib/tables/counters.h"
#include "tools/flopsum/counters/print.h"

typedef struct {
    const TableKind *kind;
    KeyColumns key, shape;
    size_t source; /* the key's cell that the file's name fills, or SIZE_MAX */
    int counter[COUNTER_COLUMNS], summary[SUMMARY_COLUMNS], timer[TIMER_FIGURES];
    int routine, partial;
} Binding;
_Static_assert(sizeof(Binding) <= TABLE_BINDING_SIZE, "the subject reserves room for a Binding");

typedef struct {
    const CountersPlan *plan;
    CountersTally *tally;
    const Binding *binding;
    const Row *row;
} Adding;

/* All of these report a bad row. */
bool need_counter(const Adding *adding, CounterColumn column, Wide *value);
bool check_no_sizes(const Adding *adding);
/* Sets the flops from the sizes and products->matmuls, and checks them against the row's. */
bool read_shape_flops(const Adding *adding, Products *products);
bool add_row_products(const Adding *adding, Products *products);
bool add_summary_row(const Adding *adding);

#endif
