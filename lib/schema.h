/* The four tables that flow between the tools, and how a header tells which one it starts. */
#ifndef LIB_SCHEMA_H
#define LIB_SCHEMA_H

#include "lib/columns.h"

typedef enum {
    LOOP_SOURCE,
    LOOP_RUN,
    LOOP_ID,
    LOOP_MODULE,
    LOOP_FILE,
    LOOP_LINE_FIRST,
    LOOP_LINE_LAST,
    LOOP_FUNCTION,
    LOOP_LEVEL,
    LOOP_COVERAGE_PCT,
    LOOP_INCL_COVERAGE_PCT,
    LOOP_TIME_S,
    LOOP_MAX_THREAD_TIME_S,
    LOOP_THREADS,
    LOOP_VEC_RATIO_PCT,
    LOOP_VEC_LEN_USE_PCT,
    LOOP_SPEEDUP_NO_SCALAR_INT,
    LOOP_SPEEDUP_FP_VEC,
    LOOP_SPEEDUP_FULL_VEC,
    LOOP_SPEEDUP_BALANCE,
    LOOP_STRIDE_0,
    LOOP_STRIDE_1,
    LOOP_STRIDE_N,
    LOOP_STRIDE_UNKNOWN,
    LOOP_STRIDE_INDIRECT,
    LOOP_COLUMNS
} LoopColumn;
extern const Str loop_columns[LOOP_COLUMNS];

typedef enum {
    RESULT_SOURCE,
    RESULT_LINE,
    RESULT_PRODUCER,
    RESULT_DEVICE,
    RESULT_FUNCTION,
    RESULT_TYPE,
    RESULT_IMPL,
    RESULT_M,
    RESULT_N,
    RESULT_K,
    RESULT_BATCH,
    RESULT_UPLO,
    RESULT_TRANS_A,
    RESULT_TRANS_B,
    RESULT_SIDE,
    RESULT_DIAG,
    RESULT_CALLS,
    RESULT_TIME_US,
    RESULT_GFLOPS,
    RESULT_GBPS,
    RESULT_ERROR,
    RESULT_STATUS,
    RESULT_COLUMNS
} ResultColumn;
extern const Str result_columns[RESULT_COLUMNS];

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

typedef enum {
    EVENT_LANE,
    EVENT_NAME,
    EVENT_CLASS,
    EVENT_START_NS,
    EVENT_END_NS,
    EVENT_COLUMNS
} EventColumn;
extern const Str event_columns[EVENT_COLUMNS];

typedef enum {
    TABLE_UNKNOWN,
    TABLE_LOOPS,
    TABLE_RESULTS,
    TABLE_COUNTERS,
    TABLE_EVENTS,
    /* What flopsum writes. */
    TABLE_LOOP_SUMMARY,
    TABLE_RESULT_SUMMARY,
    TABLE_SHAPE_SUMMARY,
    TABLE_EVENT_SUMMARY,
    TABLE_COMPARISON,
    TABLE_TIMERS,
    TABLE_TREND,
} TableKind;

TableKind table_kind(Names names);
/* "loops", "results-summary" and so on. */
const char *table_kind_name(TableKind kind);

/* Whether the column of this name holds text even where a cell looks like a number. */
bool column_is_text(Str name);

#endif
