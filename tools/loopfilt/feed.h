/* Feed: gives a Stream a table that is not delimited text, one cell at a time.
 * Start from {.stream, .source}; the first row is the header. Cells are copied. */
#ifndef LOOPFILT_FEED_H
#define LOOPFILT_FEED_H

#include "tools/loopfilt/stream.h"

typedef struct {
    Stream *stream;
    const char *source;
    Header header;
    size_t cells; /* of the row in hand */
    /* The rest is private. */
    BoundTable table;
    size_t profiles;
    uint64_t profile_line;
    Buf text;
    uint32_t *starts;
    size_t capacity;
} Feed;

void feed_cell(Feed *feed, Str cell);
/* Makes `header` from the cells so far, in place of any earlier one. False if they cannot be one.
 * Bind it before adding a row. */
bool feed_header(Feed *feed, uint64_t line);
/* Whether a table goes on with the profile of the one before it, as perf's next event does. */
typedef enum { SAME_PROFILE, NEW_PROFILE } Sequel;
bool feed_bind(Feed *feed, const ProfileFormat *format, Sequel sequel);
/* Converts the cells so far as a row. */
bool feed_row(Feed *feed, uint64_t line);
void feed_free(Feed *feed);

/* Where the columns of an aligned table start. */
enum { RULER_COLUMNS = 256 };
typedef struct {
    size_t starts[RULER_COLUMNS], count;
} Ruler;

/* From a rule such as "# ....  ......", which has a run of `mark` under each title. */
Ruler ruler_of(Str rule, char mark);
Str ruler_cell(const Ruler *ruler, Str line, size_t column);
/* Adds the cells of `line`. Reports one that does not line up. */
bool feed_ruled(Feed *feed, const Ruler *ruler, Str line, uint64_t number);

/* Reports that the input's last line is a part of a row. Returns false. */
bool fail_cut_row(const Input *input);

#endif
