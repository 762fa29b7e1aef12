/* The counters table: DBCSR's counts of multiplications. CP2K's timers go with it. */
#ifndef LIB_TABLES_COUNTERS_H
#define LIB_TABLES_COUNTERS_H

#include "lib/tables/kinds.h"

typedef enum {
    COUNTER_KIND,
    COUNTER_M,
    COUNTER_N,
    COUNTER_K,
    COUNTER_BACKEND,
    COUNTER_MATMULS,
    COUNTER_STACKS,
    COUNTER_FLOPS,
    COUNTER_UNTUNED,
    COUNTER_COLUMNS
} CounterColumn;
extern const Str counter_columns[COUNTER_COLUMNS];

#endif
