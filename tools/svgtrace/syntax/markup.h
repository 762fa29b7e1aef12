/* Reads the SVG that tracers write, tag by tag. */
#ifndef SVGTRACE_SYNTAX_MARKUP_H
#define SVGTRACE_SYNTAX_MARKUP_H

#include "lib/io/tags.h"
#include "tools/svgtrace/events/intake.h"

/* Its texts last for one call. */
typedef struct {
    MarkupTag tag;
    const char *source;
    uint64_t line;
} Markup;

/* Calls `take` for each tag, in order. Reports a file that ends before </svg>. */
bool markup_read(Input *input, bool (*take)(void *job, const Markup *markup), void *job);

/* Whether the input starts as an SVG file does. */
bool markup_is_svg(const Input *input);
/* Appends the trimmed and decoded value. */
bool markup_attribute(const Markup *markup, const char *name, Buf *out);
/* Reports an attribute that is missing or no number. */
bool markup_number(const Markup *markup, const char *name, double *value);
/* Gives the span these times, and commits it; or counts it as a bad event. */
bool markup_deliver(Intake *intake, Span *span, uint64_t line, double start_s, double length_s);

#endif
