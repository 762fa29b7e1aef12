/* Stream: the loops table on its way out. Formats bind each header to it and then hand it rows,
 * in the stages of table.h; it converts, selects, ranks and writes them. */
#ifndef LOOPFILT_STREAM_H
#define LOOPFILT_STREAM_H

#include "tools/loopfilt/bound.h"
#include "tools/loopfilt/ranking.h"

/* What one thread needs to convert rows. */
typedef struct {
    _Alignas(CACHE_LINE) OutputRow row;
    Buf scratch;
    Groups runs; /* of SerialLoops, by source and run */
    size_t rows_read;
} Worker;

/* What the note on the serial loops that --min-cov dropped needs to know of a run. */
typedef struct {
    double most_threads, seconds;
    size_t count;
} SerialLoops;

struct Stream {
    const Selection *selection;
    /* For rows that do not name their own. An empty source stands for the input's name. */
    Str source, run;
    size_t bound_runs; /* in the last header */
    /* The rest is for stream.c and convert.c. */
    bool several_inputs;
    Writer *writer;
    Ranking *ranking; /* or NULL */
    OutputColumns columns;
    Where early; /* the conditions that can drop a row before all of it is read */
    Place *early_places;
    Worker *workers;
};

/* It lasts until exit, as its arguments must. It may take conditions out of `common`. */
Stream *stream_open(const Selection *selection, Common *common, Output *output);
/* header->binding must be a BoundTable. Reports a table that lacks what an option needs. */
bool stream_bind(Stream *stream, const ProfileFormat *format, Header *header);
/* Turns rows into loops, one for each run, and passes on those that are selected. These two are
 * stages of a TableReader, whose job is the Stream. */
bool stream_convert(void *stream, const Row *rows, size_t count, size_t worker);
bool stream_commit(void *stream, size_t worker);
/* After a failed read: drops what was converted and not committed. */
void stream_discard(Stream *stream);
/* How many rows all inputs have had so far, selected or not. */
size_t stream_rows_read(const Stream *stream);
void stream_close(Stream *stream);

/* The likely cause of a loop's slowness, from its figures by LoopColumn (NaN where missing). Empty
 * if nothing promises 5%. */
Str advice_for(const double *figure);

#endif
