/* Source locations as profilers print them: "f.c", "f.c:12", "f.c:12-40", or a comma list. */
#ifndef LOOPFILT_LOCATION_H
#define LOOPFILT_LOCATION_H

#include "lib/base/str.h"

/* All three point into the location's text, and may be empty. */
typedef struct {
    Str file, line_first, line_last;
} Location;

/* Of a list, the first file that is not a header (inlined code often comes first), from its
 * lowest line to its highest. */
Location location_parse(Str text);

#endif
