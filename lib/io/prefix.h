/* What launchers, CI systems and pagers put around the lines of a log. */
#ifndef LIB_IO_PREFIX_H
#define LIB_IO_PREFIX_H

#include "lib/base/str.h"

/* Removes terminal control sequences in place, and returns the size that is left. */
size_t strip_colours(char *text, size_t size);

/* Tabs stay, since they may part empty cells. */
static inline Str without_line_end(Str line)
{
    while (line.n && (line.p[line.n - 1] == ' ' || line.p[line.n - 1] == '\r'))
        line.n--;
    return line;
}

/* Takes blanks, time stamps and rank labels off the front. Returns the rank, which is empty if
 * none. */
Str strip_prefixes(Str *line);

/* Takes off the number that `cat -n` or a code browser gives line `number`, if it is there. */
bool strip_gutter(Str *line, uint64_t number);

#endif
