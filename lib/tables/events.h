/* The events table: a row for each span of time, whose start_, end_ and dur_ columns may be in any
 * unit. Profilers' tables are read as it is, and so by the same rules for which rows count. */
#ifndef LIB_TABLES_EVENTS_H
#define LIB_TABLES_EVENTS_H

#include "lib/csv/binder.h"
#include "lib/tables/totals.h"

typedef enum {
    EVENT_LANE,
    EVENT_NAME,
    EVENT_CLASS,
    EVENT_START_NS,
    EVENT_END_NS,
    EVENT_COLUMNS
} EventColumn;
extern const Str event_columns[EVENT_COLUMNS];

/* What to add, for people, to one of MAGMA's terser words: " (copy to GPU)" for set. */
const char *class_meaning(Str class);

/* The fields of a ColumnSpec. A profiler's lane may come in parts: "GPU " 0 " queue " 2. */
typedef enum {
    SPAN_START,
    SPAN_END, /* used where both it and the duration are there */
    SPAN_DURATION,
    SPAN_NAME,
    SPAN_CLASS,
    SPAN_LANE,
    SPAN_LANE_2,
    SPAN_LANE_3,
    SPAN_FIELDS
} SpanField;
extern const ColumnSpecs event_specs;

typedef struct {
    BoundField fields[SPAN_FIELDS];
    RowLabels labels;
} SpanColumns;

/* As columns_bind(). */
Names span_columns_bind(ColumnSpecs specs, Header *header, SpanColumns *columns);

/* Why a span is left out. One bad event does not lose a trace: it is counted. */
typedef enum {
    FAULT_NONE,
    FAULT_NO_KIND,
    FAULT_NO_START,
    FAULT_NO_END,
    FAULT_NO_BEGINNING,
    FAULT_BACKWARDS,
    FAULT_TOO_LATE,
    FAULT_LOST_STAMP,
    FAULT_TOTALS,
    SPAN_FAULTS
} SpanFault;

static inline SpanFault span_fault(Wide start_ns, Wide end_ns)
{
    if (end_ns < start_ns)
        return FAULT_BACKWARDS;
    return start_ns < INT64_MIN || end_ns > INT64_MAX || end_ns - start_ns > INT64_MAX
               ? FAULT_TOO_LATE
               : FAULT_NONE;
}

/* The spans of one file that were left out. Start from {0}. */
typedef struct {
    uint64_t counts[SPAN_FAULTS], first_lines[SPAN_FAULTS]; /* a line is 0 if unknown */
} LeftOut;

void left_out_add(LeftOut *left_out, SpanFault fault, uint64_t count, uint64_t line);
/* Empties `from`. */
void left_out_merge(LeftOut *into, LeftOut *from);
/* A warning for each fault, or an error if the file has no good span at all. */
bool left_out_report(const LeftOut *left_out, const char *source, bool any_good);

/* A spreadsheet saves a long number as 1.23457E+11 or 1.69583554251426E+018, and awk and C++ as
 * 1.69584e+18. A program that means it writes 1.5e+12, or all 17 digits of a double. */
bool time_is_rounded(Str cell);

/* CELL_MISSING for a row that it adds to `left_out`. CELL_BAD after reporting a damaged file: a
 * time that is no number or was rounded by a spreadsheet, or a last row that was cut. */
CellState span_read(const Row *row, const SpanColumns *columns, LeftOut *left_out,
                    int64_t *start_ns, int64_t *end_ns);

/* True for a time below 2^62 ns that needs no respelling or rounding, as programs write it. */
ALWAYS_INLINE bool plain_time(const Row *row, BoundField field, int64_t *ns)
{
    static const uint64_t powers[] = {1,      10,      100,      1000,      10000,
                                      100000, 1000000, 10000000, 100000000, 1000000000};
    Decimal value;
    uint64_t scaled;
    if (field.column == NO_COLUMN ||
        !decimal_parse(csv_raw(row->text, row->starts, (size_t)field.column), &value) ||
        value.digits >> 64 || value.exponent > 0 || value.exponent < -field.places ||
        !row_reads_plainly(row, value) ||
        __builtin_mul_overflow((uint64_t)value.digits, powers[value.exponent + field.places],
                               &scaled))
        return false;
    *ns = (int64_t)scaled;
    return scaled >> 62 == 0;
}

/* A short cut past span_read(), for plain times in a `lane` whose name could not mean totals. */
ALWAYS_INLINE bool span_is_plain(const Row *row, const SpanColumns *columns, Str lane,
                                 int64_t *start_ns, int64_t *end_ns)
{
    const BoundField *fields = columns->fields;
    const bool lasts = fields[SPAN_END].column == NO_COLUMN;
    return lane.n && !may_be_totals_word(lane) &&
           (!fields[SPAN_LANE].column || !may_be_totals_word(row_text(row, 0))) &&
           plain_time(row, fields[SPAN_START], start_ns) &&
           plain_time(row, lasts ? fields[SPAN_DURATION] : fields[SPAN_END], end_ns) &&
           (*end_ns += lasts ? *start_ns : 0) >= *start_ns;
}

/* The time that some spans cover. Profilers write 0 for a time stamp that they lost, weeks before
 * the rest of the trace, so the spans that start at 0 count apart until their file has been read.
 */
typedef struct {
    int64_t first, last, zero_end;
    uint64_t zero_count;
} Extent;
#define EMPTY_EXTENT ((Extent){INT64_MAX, INT64_MIN, 0, 0})

static inline void extent_widen(Extent *extent, int64_t start, int64_t end)
{
    extent->first = start < extent->first ? start : extent->first;
    extent->last = end > extent->last ? end : extent->last;
}

static inline void extent_add(Extent *extent, int64_t start, int64_t end)
{
    if (start) {
        extent_widen(extent, start, end);
    } else {
        extent->zero_end = end > extent->zero_end ? end : extent->zero_end;
        extent->zero_count++;
    }
}

void extent_merge(Extent *into, Extent from);
/* For a whole file's extent. */
bool stamps_are_lost(Extent extent);
/* Takes in the spans that start at 0, unless their stamps were `lost`. */
void extent_settle(Extent *extent, bool lost);

#endif
