/* Span: one event as a reader found it. Its texts are the reader's. */
#ifndef SVGTRACE_EVENTS_SPAN_H
#define SVGTRACE_EVENTS_SPAN_H

#include "lib/cli/output_row.h"

typedef struct {
    Str lane, name;
    Str class;  /* empty if the input has none */
    Str detail; /* follows the name in a picture */
    int64_t start_ns, end_ns;
    bool idle; /* not work: only --all keeps it */
    /* The input's other columns, or NULL. Their cells are in `row`, or else one each in `others`.
     */
    const PassedColumns *passed;
    const Row *row;
    const Str *others;
} Span;

#endif
