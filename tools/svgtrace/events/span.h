/* Span: one event as a reader found it. Its texts are the reader's. */
#ifndef SVGTRACE_EVENTS_SPAN_H
#define SVGTRACE_EVENTS_SPAN_H

#include "lib/csv/columns.h"

/* Where an input's other columns go in the events table: see listing_carry(). */
typedef struct {
    Names names;
    const int *targets; /* a column of the events table, NO_COLUMN, or one of the next two */
} Carry;
enum { CARRY_AS_KEY = -2, CARRY_EXTRA = -3 };

typedef struct {
    Str lane, name;
    Str class;  /* empty if the input has none */
    Str detail; /* follows the name in a picture */
    int64_t start_ns, end_ns;
    bool idle;          /* not work: only --all keeps it */
    const Carry *carry; /* may be NULL */
    const Str *others;  /* one cell for each of carry->names */
} Span;

#endif
