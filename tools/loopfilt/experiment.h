/* Reads a directory of MAQAO experiments: of each run, only its richest table. */
#ifndef LOOPFILT_EXPERIMENT_H
#define LOOPFILT_EXPERIMENT_H

#include "tools/loopfilt/stream.h"

/* The source of each loop is its experiment's directory. Reports a directory with no table. */
void experiments_read(Stream *stream, const char *directory);

#endif
