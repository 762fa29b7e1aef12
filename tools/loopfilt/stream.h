/* Stream: the loops table on its way out. Formats bind each header to it and then hand it rows,
 * in the stages of table.h; it converts, selects, ranks and writes them. */
#ifndef LOOPFILT_STREAM_H
#define LOOPFILT_STREAM_H

#include "tools/loopfilt/binding.h"
#include "tools/loopfilt/ranking.h"
#include "tools/loopfilt/runs.h"

/* What one thread needs to convert rows. The arrays have an item for each output column. */
typedef struct {
    _Alignas(CACHE_LINE) Str *cells;
    Figure *figures;
    Buf *texts;
    Buf extra, scratch;
    Runs runs; /* for the note on serial loops */
    size_t rows_read;
} Workspace;

typedef struct {
    /* For rows that do not name their own. An empty source stands for the input's name. */
    Str source, run;
    size_t bound_runs; /* in the last header */
    /* The rest is for stream.c and convert.c. */
    const Selection *selection;
    Writer *writer;
    Ranking *ranking; /* or NULL */
    Interner columns; /* of the output, with `extra` last */
    size_t first_other;
    Where gates; /* conditions that can drop a row early; it does not own their patterns */
    Place *gate_places;
    Workspace *spaces; /* by worker */
} Stream;

/* All arguments must outlive the Stream. It may take conditions out of `common`. */
Stream stream_open(const Selection *selection, Common *common, Output *output);
/* header->binding must be a zeroed Binding. Reports a table that lacks what an option needs. */
bool stream_bind(Stream *stream, const Dialect *dialect, Header *header);
void stream_commit(Stream *stream, size_t worker);
/* How many rows all inputs have had so far, selected or not. */
size_t stream_rows_read(const Stream *stream);
void stream_close(Stream *stream);

#endif
