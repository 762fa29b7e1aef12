/* Reads the SVG that tracers write, tag by tag. They do not escape their labels, so it is not
 * always XML, and an XML parser would refuse it. */
#ifndef SVGTRACE_SYNTAX_MARKUP_H
#define SVGTRACE_SYNTAX_MARKUP_H

#include "lib/io/input.h"

/* Its texts last for one call. */
typedef struct {
    Str name;   /* "rect", "/g", or "!--" for a comment */
    Str inside; /* the attributes, or the comment's words */
    Str before; /* the text since the last tag */
    const char *source;
    uint64_t line;
} Markup;

/* Calls `take` for each tag, in order. Reports a file that ends before </svg>. */
bool markup_read(Input *input, bool (*take)(void *job, const Markup *tag), void *job);

/* Whether the input starts as an SVG file does. */
bool markup_is_svg(const Input *input);
/* The trimmed value, with XML's five entities resolved. It may lie in `scratch`. */
bool markup_attribute(const Markup *tag, const char *name, Buf *scratch, Str *value);
/* Reports an attribute that is missing or no number. */
bool markup_number(const Markup *tag, const char *name, double *value);
/* Rounds seconds to a span in nanoseconds. Reports one that is backwards or out of range. */
bool markup_span(const char *source, uint64_t line, double start_s, double length_s,
                 int64_t *start_ns, int64_t *end_ns);

#endif
