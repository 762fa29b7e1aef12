/* The tables within a CP2K log, a line at a time. For cp2k*.c only.
 * Lines come without prefixes and outer blanks, and have a scan's slack (see scan.h). */
#ifndef FLOPSUM_FORMATS_CP2K_TABLES_H
#define FLOPSUM_FORMATS_CP2K_TABLES_H

#include "lib/base/message.h"
#include "lib/base/short_figure.h"
#include "tools/flopsum/formats/cp2k.h"

typedef struct {
    const char *source;
    uint64_t number;
    Str text;
    bool unterminated; /* the input ends within it */
    bool padded;       /* it ended with the blanks that stand for no (*) */
} LogLine;

#define line_fail(line, ...) fail_at((line)->source, (line)->number, __VA_ARGS__)

enum { MOST_WORDS = 16 };
typedef struct {
    Str each[MOST_WORDS];
    size_t count; /* no more than were asked for */
} Words;

/* CP2K pads its columns with many blanks, so this finds the words' edges 64 bytes at a time. */
static inline void split_words(Str text, Words *words, size_t most)
{
    const char *start = NULL;
    size_t count = 0;
    for (size_t at = 0; at <= text.n && count < most; at += SCAN_WIDTH) {
        const uint64_t inside = ~scan_match(text.p + at, ' ', '\t', '\r') & scan_first(text.n - at);
        uint64_t edges = inside ^ (inside << 1 | (start != NULL));
        for (; edges && count < most; edges &= edges - 1) {
            const char *edge = text.p + at + scan_lowest(edges);
            if (start)
                words->each[count++] = (Str){start, (size_t)(edge - start)};
            start = start ? NULL : edge;
        }
    }
    words->count = count;
}

/* What Fortran prints for a value that does not fit its field. */
static inline bool is_overflow_mark(Str word)
{
    return word.n >= 4 && word.p[0] == '*' && word.p[word.n - 1] == '*';
}

ALWAYS_INLINE bool read_count(Str word, int64_t *count)
{
    return short_count(word, (uint64_t *)count) && *count >= 0;
}

typedef enum { ROW_BAD, ROW_FOREIGN, ROW_TAKEN, ROW_LAST } RowOutcome;

/* The state of one statistics block. Set `by_device` and zero the rest. */
typedef struct {
    bool by_device;     /* CP2K 2.5 and 2.6: columns for the CPU and the GPU */
    double flops_error; /* how far the printed flops total may be from the true one */
    /* Nearly every row repeats the percentages of the one above. */
    char shares_text[SCAN_WIDTH];
    size_t shares_size;
    float shares[PRINTED_BACKENDS];
} BlockLayout;

/* After ROW_LAST, the statistics have been checked, and hold what an older layout implies. */
RowOutcome cp2k_block_row(Statistics *statistics, BlockLayout *layout, const LogLine *line);

/* The state of a T I M I N G table. Set `width` and zero the rest. */
typedef struct {
    size_t width;  /* of the header or the last row: the same, unless a paste squeezed the blanks */
    size_t strays; /* lines since the last row */
    bool adrift;   /* a pasted table may have ended, so what is almost a row is no error */
} TimingLayout;

RowOutcome cp2k_timing_row(Cp2kRun *run, TimingLayout *layout, const LogLine *line, bool wanted);
RowOutcome cp2k_message_row(Cp2kRun *run, const LogLine *line);

/* Reports that `table` is cut off at this line. Returns false. */
bool fail_cut_off(const LogLine *line, const char *table);
/* Reports a row of `table` that cannot be read, or one too many. Both return ROW_BAD. */
RowOutcome reject_row(const LogLine *line, const char *table);
RowOutcome reject_long_table(const LogLine *line, const char *table);

#define BLOCK_TITLE "the DBCSR STATISTICS block"
#define TIMING_TITLE "the T I M I N G table"

#endif
