/* What launchers, CI systems and pagers put around the lines of a log: rank labels, time stamps,
 * line numbers and colours. Every reader of logs takes them off here. */
#ifndef LIB_IO_PREFIX_H
#define LIB_IO_PREFIX_H

#include "lib/base/buf.h"

/* The state of one pass over a log's lines. Start from {0}, and free `scratch`. */
typedef struct {
    Str rank;        /* of the last line, without leading zeros; empty if it had no label */
    bool unnumbered; /* some line lacked its `cat -n` number. Set it to start below line 1 */
    Buf scratch;
} Prefixes;

/* Line `number` as its program printed it, indentation and all, less the blanks and CR at its end:
 * "[1,0]<stdout>:  a[1,0]<stdout>: b " is "  a b", of rank 0. The result and the rank point into
 * `line`, or into `scratch` until the next call. */
Str without_prefixes(Prefixes *prefixes, Str line, uint64_t number);

/* A quick test of a line without its indent. Every prefix but a line number starts with a bracket,
 * with a colour, or with digits and then a colon or a dash. */
static inline bool may_have_prefix(Str text)
{
    size_t n = 0;
    while (n < text.n && is_digit(text.p[n]))
        n++;
    return n < text.n &&
           (n ? text.p[n] == ':' || text.p[n] == '-' : *text.p == '[' || *text.p == '\033');
}

/* Tabs stay, since they may part empty cells. */
static inline Str without_line_end(Str line)
{
    while (line.n && (line.p[line.n - 1] == ' ' || line.p[line.n - 1] == '\r'))
        line.n--;
    return line;
}

/* Takes off the number that `cat -n` or a code browser gives line `number`, if it is there. */
bool strip_gutter(Str *line, uint64_t number);

#endif
