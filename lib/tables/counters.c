#include "lib/tables/counters.h"

const Str counter_columns[COUNTER_COLUMNS] = {
    STR_INIT("kind"),   STR_INIT("m"),       STR_INIT("n"),
    STR_INIT("k"),      STR_INIT("backend"), STR_INIT("matmuls"),
    STR_INIT("stacks"), STR_INIT("flops"),   STR_INIT("untuned")};

const TableKind counters_table = {.name = "counters",
                                  .needs = {"kind", "backend", "matmuls"},
                                  .columns = {counter_columns, COUNTER_COLUMNS},
                                  .labels = "kind backend"};
const TableKind counters_summary = {
    .name = "counters-summary",
    .needs = {"matmuls", "flops"},
    .columns = {counter_columns, COUNTER_COLUMNS},
    .figures = "blas_pct smm_pct acc_pct avg_stack_size blas_flops smm_flops acc_flops "
               "fallback_flops untuned_flops prorated_stacks basis",
    .labels = "basis kind backend m source"};
const TableKind timers_table = {
    .name = "timers",
    .needs = {"routine", "self_s"},
    .figures = "routine self_s self_max_s total_s total_max_s runs calls partial",
    .labels = "routine"};
