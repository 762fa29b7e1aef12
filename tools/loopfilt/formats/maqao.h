/* What MAQAO's tables have in common. */
#ifndef LOOPFILT_FORMATS_MAQAO_H
#define LOOPFILT_FORMATS_MAQAO_H

#include "tools/loopfilt/format.h"

/* The column in which the HTML reader passes on a location's tooltip. */
#define SOURCE_RANGES "source_ranges"

/* Whether a line is some of the page that was copied along with the table. */
bool maqao_is_furniture(Str line, char separator);
/* "Loop 118", with or without a bullet, is 118. */
Str maqao_loop_id(Str cell);
/* The first end of a range such as "8.68 - 7.23". */
Str maqao_first_of_range(Str cell);

/* What to call a file of MAQAO's that holds no loop table, by its start; NULL for any other. */
const char *maqao_other_file(Str head);
/* Says which of MAQAO's files to give instead. Returns false. */
bool fail_no_loop_table(const char *source, const char *what);

#endif
