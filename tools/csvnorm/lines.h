/* Looking into the lines of a log, and splitting the ones that are headers and rows. A line needs
 * a scan's slack (see scan.h). */
#ifndef CSVNORM_LINES_H
#define CSVNORM_LINES_H

#include "tools/csvnorm/tidy.h"

/* The offset of `needle`, which has two bytes or more, in any letter case; or line.n. */
size_t find_fold(Str line, const char *needle);
/* Whether `name`, in any letter case, is a whole cell of a delimited line that has others. */
bool has_cell(Str line, const char *name);
/* A banner line without the quotes and empty cells that a spreadsheet puts around it. */
Str unpadded(Str line);
/* Without the % that starts a tester's preamble. */
Str uncommented(Str line);
/* If `line` starts with `label`, what follows it. */
bool labelled(Str line, const char *label, Str *value);
static inline Str first_word(Str text)
{
    return str_word(&text);
}

/* Whether a line reads like an error message. */
bool is_complaint(Str line);
/* How many figures a line has, if they are most of its words; else 0. */
size_t count_figures(Str line);
/* Whether three words follow each other, as in "no such device", or two in "Warning: none". */
bool has_prose(Str text);
/* Reports a line as cut off, or as torn. Returns false. */
bool fail_torn(const char *source, uint64_t line, bool cut);

/* Whether a line has all the separators of a row and ends in a number. This is the quick test. */
bool is_plainly_row(const Header *header, Str line);
/* Whether a line is a row, or a damaged one, rather than prose with a few commas. */
bool looks_like_row(const Header *header, Str line);

/* Appends `line` with a tab for each run of `gap` or more blanks, to give at most `most` cells.
 * Returns how many it gave. */
size_t tabs_for_gaps(Buf *out, Str line, size_t gap, size_t most);
/* These two split at `gap` or more blanks, or else at a separator, and report what does not fit.
 * Commas in parentheses do not split a row. Its `text` may lie in worker->scratch if `gap` is 0. */
bool header_of_line(Header *header, Str text, size_t gap, const char *source, uint64_t line);
bool split_row(Worker *worker, const Header *header, Str text, size_t gap, bool cut, Row *row);

#endif
