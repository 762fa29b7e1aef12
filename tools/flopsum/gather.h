/* Reads all inputs into one tally. The first readable input settles the subject. A bad file is
 * reported and adds nothing, not even the rows before its fault. */
#ifndef FLOPSUM_GATHER_H
#define FLOPSUM_GATHER_H

#include "lib/base/intern.h"
#include "tools/flopsum/subject.h"

/* Start from {.request = ...}. */
typedef struct {
    Request *request;
    const Subject *subject; /* NULL until an input has been recognised */
    size_t files;
    Interner columns; /* every column name seen, for messages */
    bool overflowed;
} Gathering;

/* NULL if no file could be read. The caller frees the tally. */
Tally *gather_files(Gathering *gathering, const char *const *paths, size_t count);
/* The same for one open input. */
Tally *gather_input(Gathering *gathering, Input *input);
/* Reports columns that options named and no input had. */
bool gathering_check(const Gathering *gathering);
/* Takes over `part`. Either may be NULL. */
Tally *gather_absorb(Gathering *gathering, Tally *whole, Tally *part);
/* Prints the subject's answer, if that check passes. `baseline` may be NULL. */
void gathering_answer(const Gathering *gathering, Tally *tally, Tally *baseline, Output *output);
/* `tally` may be NULL. */
void tally_free(const Gathering *gathering, Tally *tally);
void gathering_free(Gathering *gathering);

/* All of --detect. */
void gather_detect(const Common *common);

#endif
