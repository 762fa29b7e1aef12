/* Looking into the lines of a log, and splitting the ones that are rows. A line needs a scan's
 * slack (see scan.h). */
#ifndef CSVNORM_LINES_H
#define CSVNORM_LINES_H

#include "tools/csvnorm/log.h"

/* The offset of `needle`, which is in lower case and has two bytes or more, or line.n. */
size_t find_fold(Str line, const char *needle);
/* Whether `name`, in any letter case, is a whole cell of a delimited line that has others. */
bool has_cell(Str line, const char *name);
/* A banner line without the quotes and empty cells that a spreadsheet puts around it. */
Str unpadded(Str line);
/* Without the % that starts a tester's preamble. */
Str uncommented(Str line);
/* If `line` starts with `label`, what follows it. */
bool labelled(Str line, const char *label, Str *value);

/* Whether a line reads like an error message. `log` is not used. */
bool is_complaint(const Log *log, Str line);
/* How many lines of input_head() pass `test` once they are bare, counting up to `most`. */
size_t count_head_lines(const Input *input, bool (*test)(const Log *log, Str line), size_t most);

/* Whether a line has all the separators of a row and ends in a number. This is the quick test. */
bool is_plainly_row(const Header *header, Str line);
/* Whether a line is a row, or a damaged one, rather than prose with a few commas. */
bool looks_like_row(const Header *header, Str line);

/* Splits a delimited row, and reports one of the wrong shape. Commas in parentheses do not split.
 * The Row lasts until the draft's next one. */
bool entry_split(Draft *draft, const Entry *entry, Row *row);
/* The same for cells that were made from the entry in draft->scratch. */
bool entry_split_scratch(Draft *draft, const Entry *entry, Row *row);

/* Appends `line` with a tab for each run of `gap` or more blanks, to give at most `most` cells.
 * Returns how many it gave. */
size_t tabs_for_gaps(Buf *out, Str line, size_t gap, size_t most);

#endif
