/* Reads a benchmark log: lines of results among banners and noise, perhaps behind prefixes, from
 * several ranks and from several producers.
 *
 * A Producer sees the lines of each rank in order, as a Stream. There it notes facts and headers,
 * and queues the lines that are rows. Those are then parsed in parallel, each with the header and
 * the facts that were in force. All text given to a Producer has a scan's slack (see scan.h).
 *
 * A message on standard error, or a terminal's edge, may tear any line in two. That must change no
 * figure: a line that is taken must hold no prose, and a clue must not start in the line above. */
#ifndef CSVNORM_LOG_H
#define CSVNORM_LOG_H

#include "lib/io/input.h"
#include "tools/csvnorm/lines.h"

/* What lines other than rows say about the rows that follow them. */
typedef enum {
    FACT_PRODUCER,
    FACT_DEVICE,
    FACT_FUNCTION,
    FACT_TYPE,
    FACT_IMPL,
    FACT_STATUS,
    FACT_N,
    FACT_VERSION,
    FACT_RANK,
    FACT_THREADS,
    FACT_NOTES, /* more columns, spelt as `extra` */
    FACT_OWN,   /* for the producer itself */
    FACTS
} Fact;

/* One distinct header. header.binding is the producer's. */
typedef struct {
    Header header;
    Bound bound;
    Str key;
    size_t gap; /* the blanks that part two cells; 0 in delimited text */
} LogHeader;

typedef struct Producer Producer;
enum { STATE_WORDS = 8 };

typedef struct {
    const LogHeader *header; /* NULL until there is one */
    uint64_t line;           /* the line being framed */
    bool cut;                /* it is the last, and has no line end */
    bool lists_calls;        /* command lines are calls here, and not echoes */
    /* The producer's own, which are empty when it takes over. */
    uint64_t state[STATE_WORDS];
    uint32_t mark;  /* each row takes a copy */
    Buf text, held; /* for the second, see stream_hold() */
    const Producer *producer;
    /* The rest is private. */
    struct Log *log;
    Buf facts[FACTS];
    const struct Setting *setting;
    uint64_t stamp;
} Stream;

/* A row that waits to be parsed. */
typedef struct {
    Str text;
    uint64_t line;
    const LogHeader *header;
    const struct Setting *setting;
    uint32_t mark;
    bool cut;
} Entry;

typedef enum { LINE_BAD, LINE_NOISE, LINE_NOTED, LINE_DATA /* a header or a row */ } LineUse;

/* What a line shows. An echoed command, say, starts a part of a log, but makes no file a log. */
enum { OPENS_FILE = 1, OPENS_PART = 2, OPENS = 3, OPENS_CALLS = 4 };

struct Producer {
    const char *name; /* as --detect prints it */
    Str program;      /* for the column `producer` */
    /* Texts of four bytes or more, in any letter case, and then NULL. Every line that opens holds
     * one. The labels of other lines that matter belong here too. */
    const char *const *clues;
    unsigned (*opens)(Str line);
    LineUse (*frame)(Stream *stream, Str line);
    bool (*finish)(Stream *stream); /* optional: there are no more lines for this producer */
    Dialect dialect;
    size_t binding_size;
    bool (*row)(Worker *worker, const Entry *entry); /* the worker's cells hold the facts */
};

/* `expected` is the producer that was recognised, or NULL. */
bool log_read(Input *input, const Producer *expected, bool lists_calls);

/* Facts are copied. Those from lines with no rank hold for each rank that has none of its own. */
void stream_set(Stream *stream, Fact fact, Str value);
void stream_add_note(Stream *stream, Str key, Str value);
Str stream_fact(const Stream *stream, Fact fact);
Str entry_fact(const Entry *entry, Fact fact);
/* Whether the line above may end in a message. */
bool stream_below_prose(const Stream *stream);
/* For a line that was noted: reports it as torn if `value`, which is from it, holds prose. */
LineUse stream_check(const Stream *stream, Str value);

/* Puts the header `key` in force if this producer has met it before. */
bool stream_recall_header(Stream *stream, Str key);
/* Puts a header in force. `titles` is the line `key`, or a plainer spelling of it. */
LineUse stream_take_header(Stream *stream, Str key, Str titles, size_t gap);
/* Queues the current line as a row. */
LineUse stream_take_row(Stream *stream, Str line);
/* Keeps it back, where later lines will say more about it, until stream_release(). That is always
 * true, so that it can be a finish(). */
LineUse stream_hold(Stream *stream, Str line);
bool stream_release(Stream *stream);
/* Queues pairs that are spelt as `extra` as a row of line `line`, under a header of their keys. */
LineUse stream_take_pairs(Stream *stream, Str pairs, uint64_t line);

LineUse stream_fail(const Stream *stream, Reason reason, uint64_t line, const char *problem);
/* Reports the current line as cut off if it is the last, and else as torn. */
LineUse stream_fail_torn(const Stream *stream);
LineUse stream_fail_unheaded(const Stream *stream);
void stream_warn(const Stream *stream, uint64_t line, const char *problem);
/* For a line that reads well as it is, but may have gone on: warns if it has no line end. */
void stream_warn_if_cut(const Stream *stream);

/* Splits an entry, and fills the worker's cells from it. The Row lasts until the worker's next. */
bool entry_fill(Worker *worker, const Entry *entry, Row *row);

static inline int entry_column(const Entry *entry, int field)
{
    return entry->header->bound.at[field].column;
}

#endif
