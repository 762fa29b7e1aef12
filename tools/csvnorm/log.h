/* Reads a benchmark log: lines of results among banners and noise, perhaps behind prefixes, from
 * several ranks and from several producers.
 *
 * A Producer sees the lines of each rank in order, as a Stream. There it notes facts and headers,
 * and queues the lines that are rows. Those are then parsed in parallel, each with the Layout and
 * the facts that were in force. All text given to a Producer has a scan's slack (see scan.h). */
#ifndef CSVNORM_LOG_H
#define CSVNORM_LOG_H

#include "lib/cli/formats.h"
#include "tools/csvnorm/mapping.h"

typedef struct Log Log;
typedef struct Producer Producer;

/* What lines other than rows say about the rows that follow them. */
typedef enum {
    FACT_PRODUCER,
    FACT_DEVICE,
    FACT_FUNCTION,
    FACT_TYPE,
    FACT_IMPL,
    FACT_STATUS,
    FACT_VERSION,
    FACT_RANK,
    FACT_NOTES, /* more columns, spelt as `extra` */
    FACT_OWN,   /* for the producer's row() */
    FACTS
} Fact;

/* One distinct header. The Log owns it. header.binding is the producer's. */
typedef struct {
    Header header;
    Mapping mapping;
    Str key;
} LogLayout;

typedef struct Setting Setting;

typedef struct {
    Log *log;
    const LogLayout *layout; /* NULL until there is a header */
    uint64_t line;           /* the line being framed */
    bool cut;                /* it is the last, and has no line end */
    /* The producer's own, zeroed when it takes over. */
    uint64_t awaited, unanswered, held_line, command_line, idle_commands;
    int64_t number;
    bool flags[3];
    Buf held;
    /* The rest is private. */
    const Producer *producer;
    Buf facts[FACTS];
    const Setting *setting;
    uint64_t stamp;
} Stream;

typedef struct {
    Str text;
    uint64_t line;
    const LogLayout *layout;
    const Setting *setting;
    bool cut;
} Entry;

typedef enum { LINE_BAD, LINE_NOISE, LINE_TAKEN } LineUse;

struct Producer {
    Format format; /* with log_read() as its reader */
    /* Whether this line shows that what follows is this producer's. */
    bool (*opens)(const Log *log, Str line);
    LineUse (*frame)(Stream *stream, Str line);
    /* Optional: the stream has no more lines for this producer. */
    bool (*finish)(Stream *stream);
    /* Fills a new header's binding, and may change `names`, which come from `aliases`. */
    void (*bind)(Header *header, Str *names);
    size_t binding_size;
    const Alias *aliases;
    /* The draft has been started, and holds the facts. */
    bool (*row)(Draft *draft, const Entry *entry);
};

/* `sheet` is a Sheet. The second also takes rocblas-bench command lines as calls. */
bool log_read(Input *input, void *sheet);
bool log_read_calls(Input *input, void *sheet);
/* `log` is NULL while a format is being recognised. */
bool log_lists_calls(const Log *log);

/* Facts are copied. Those from lines with no rank hold for each rank that has none of its own. */
void stream_set(Stream *stream, Fact fact, Str value);
void stream_add_note(Stream *stream, Str key, Str value);
Str stream_fact(const Stream *stream, Fact fact);
Str entry_fact(const Entry *entry, Fact fact);

/* Puts the header `key` in force if this producer has met it before. */
bool stream_recall_header(Stream *stream, Str key);
/* Puts a header in force. `titles` is the line `key`, or the same made into delimited text. */
LineUse stream_take_header(Stream *stream, Str key, Str titles);
/* Queues the current line as a row; or a copy of an earlier one, which is `held`. */
LineUse stream_take_row(Stream *stream, Str line);
void stream_take_held_row(Stream *stream);
/* Reports a fault in the line `line`. */
LineUse stream_fail(const Stream *stream, uint64_t line, const char *problem);
/* For a line that reads well as it is, but may have gone on: warns if it has no line end. */
void stream_warn_if_cut(const Stream *stream);
void stream_warn(const Stream *stream, uint64_t line, const char *problem);

#endif
